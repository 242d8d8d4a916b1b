//! What a body that cannot stop or turn on the spot can do in one step.

use muster_geom::DVec3;

use super::traits::Traits;

/// A flyer keeps at least this share of its pace.
const STALLING: f64 = 0.6;

impl Traits {
    #[inline]
    pub fn flies(&self) -> bool {
        self.max_climb_sine > 0.0
    }

    #[inline]
    pub fn least_speed(&self) -> f64 {
        if self.flies() { STALLING * self.speed } else { 0.0 }
    }

    /// The radius of its tightest turn at its pace, in metres.
    #[inline]
    pub fn turning_radius(&self) -> f64 {
        self.speed / self.turn_rate.to_radians().min(self.acceleration / self.speed)
    }

    /// The course and the speed after a step with as much of the acceleration as the body can take.
    #[inline]
    pub fn bend(&self, (ahead, speed): (DVec3, f64), acceleration: DVec3, dt: f64) -> (DVec3, f64) {
        let acceleration = acceleration.clamp_length_max(self.acceleration);
        let (along, most_turn) = (acceleration.dot(ahead), self.turn_rate.to_radians() * dt);
        let aside = (acceleration - ahead * along) * (dt / speed.max(0.2 * self.speed));
        let mut course = (ahead + aside.clamp_length_max(most_turn)).normalize();
        // One whom a contact has put beyond a limit comes back within it, but not at once.
        let max_climb_sine = f64::from(self.max_climb_sine).max(ahead.z.abs() - most_turn);
        if course.z.abs() > max_climb_sine {
            let level = course.truncate().normalize_or(muster_geom::DVec2::X);
            course = (level * (1.0 - max_climb_sine * max_climb_sine).sqrt())
                .extend(max_climb_sine.copysign(course.z));
        }
        let least = self.least_speed().min(speed + self.acceleration * dt);
        (course, (speed + along * dt).min(self.max_speed).max(least))
    }
}

/// The acceleration, at most 1, that turns one unit vector towards another. It does not fade when
/// the other points behind.
#[inline]
pub(crate) fn turn_towards(ahead: DVec3, wanted: DVec3) -> DVec3 {
    let along = wanted.dot(ahead);
    let aside = wanted - ahead * along;
    if along >= 0.0 {
        return aside;
    }
    let left = ahead.truncate().perp().normalize_or_zero().extend(0.0);
    // In an about-turn all go left, or those on its two flanks would cancel each other.
    (left * (wanted.dot(left) + 0.3).signum())
        .with_z((wanted.z - ahead.z) / 2.0)
        .clamp_length_max(1.0)
}
