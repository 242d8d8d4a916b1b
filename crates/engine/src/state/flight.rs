//! What a body that cannot stop or turn on the spot can do in one step.

use muster_geom::DVec3;

use super::traits::Traits;

/// A flyer keeps at least this share of its cruise speed.
const STALL_SPEED_SHARE: f64 = 0.6;

/// In m/s².
pub(crate) const GRAVITY: f64 = 9.81;

/// How a flyer is to move in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flight {
    /// It keeps its flying speed, and the limits of its turns and climbs.
    Cruise,
    /// It lands or takes off, at any speed and in any direction.
    Hover,
    /// It jumps from one spot to the next.
    Hop,
    /// It sits still.
    Perch,
}

impl Traits {
    #[inline]
    pub fn flies(&self) -> bool {
        self.max_climb_sine > 0.0
    }

    #[inline]
    pub fn min_speed(&self) -> f64 {
        if self.flies() { STALL_SPEED_SHARE * self.speed } else { 0.0 }
    }

    /// The radius of the agent's tightest turn at its cruise speed, in metres.
    #[inline]
    pub fn turning_radius(&self) -> f64 {
        self.speed / self.turn_rate.to_radians().min(self.acceleration / self.speed)
    }

    /// The direction and the speed after a step with as much of the acceleration as the body can
    /// take.
    #[inline]
    pub fn accelerate(
        &self,
        (forward, speed): (DVec3, f64),
        acceleration: DVec3,
        dt: f64,
    ) -> (DVec3, f64) {
        let acceleration = acceleration.clamp_length_max(self.acceleration);
        let (along, max_turn) = (acceleration.dot(forward), self.turn_rate.to_radians() * dt);
        let aside = (acceleration - forward * along) * (dt / speed.max(0.2 * self.speed));
        let mut direction = (forward + aside.clamp_length_max(max_turn)).normalize();
        // A body that a contact has pushed beyond a limit returns within the limit gradually.
        let max_climb_sine = f64::from(self.max_climb_sine).max(forward.z.abs() - max_turn);
        if direction.z.abs() > max_climb_sine {
            let horizontal = direction.truncate().normalize_or(muster_geom::DVec2::X);
            direction = (horizontal * (1.0 - max_climb_sine * max_climb_sine).sqrt())
                .extend(max_climb_sine.copysign(direction.z));
        }
        let min_speed = self.min_speed().min(speed + self.acceleration * dt);
        (direction, (speed + along * dt).min(self.max_speed).max(min_speed))
    }
}

/// The acceleration, at most 1, that turns one unit vector towards another. It does not fade when
/// `desired` points backwards.
#[inline]
pub(crate) fn turn_towards(forward: DVec3, desired: DVec3) -> DVec3 {
    let along = desired.dot(forward);
    let aside = desired - forward * along;
    if along >= 0.0 {
        return aside;
    }
    let left = forward.truncate().perp().normalize_or_zero().extend(0.0);
    // In an about-turn most members go left, or a flock's two flanks would turn into each other.
    (left * (desired.dot(left) + 0.3).signum())
        .with_z((desired.z - forward.z) / 2.0)
        .clamp_length_max(1.0)
}
