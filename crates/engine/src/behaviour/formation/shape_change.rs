//! The walk from one shape to the next: members start together, go straight, and arrive together.
//! In a wheel, the whole shape turns meanwhile.

use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ShapeChange {
    /// Each member's starting point, in the formation's frame and turned by `turn`.
    from: Vec<DVec2>,
    /// In radians.
    turn: f64,
    elapsed: f64,
    pub duration: f64,
    /// The share of the duration spent on speeding up, and again on slowing down.
    ramp_share: f64,
}

impl ShapeChange {
    /// The change takes `wanted_seconds`, or longer if `hurry_speed` is too slow for that. With no
    /// duration given, the longest walk is made at `speed`. Also returns the member with the
    /// longest walk.
    pub fn new(
        mut from: Vec<DVec2>,
        to: &[DVec2],
        turn: f64,
        wanted_seconds: Option<f64>,
        [speed, hurry_speed, acceleration]: [f64; 3],
    ) -> (Self, usize) {
        let rotation = plane::direction(turn);
        from.iter_mut().for_each(|point| *point = rotation.rotate(*point));
        let distances =
            from.iter().zip(to).map(|(from, to)| from.distance(*to) + (turn * to.length()).abs());
        let (farthest, member) =
            distances.zip(0..).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let ramp_seconds = 2.0 * hurry_speed / acceleration;
        let duration_at = |speed: f64| {
            let cruise_seconds = farthest / speed;
            if cruise_seconds > ramp_seconds {
                cruise_seconds + ramp_seconds
            } else {
                2.0 * (cruise_seconds * ramp_seconds).sqrt().max(5e-4)
            }
        };
        let duration = wanted_seconds.map_or(duration_at(speed), |wanted_seconds| {
            wanted_seconds.max(duration_at(hurry_speed))
        });
        (
            Self {
                from,
                turn,
                elapsed: 0.0,
                duration,
                ramp_share: (ramp_seconds / duration).min(0.5),
            },
            member,
        )
    }

    pub fn time_left(&self) -> f64 {
        self.duration - self.elapsed
    }

    /// Whether a change that was read from a snapshot can go on.
    pub fn is_sound(&self) -> bool {
        are_moderate(&[&self.from, &self.turn, &self.elapsed, &self.duration])
            && (0.0..self.duration).contains(&self.elapsed)
            && self.ramp_share > 0.0
            && self.ramp_share <= 0.5
    }

    /// Tells whether the change is over.
    pub fn advance(&mut self, dt: f64) -> bool {
        self.elapsed += dt;
        self.elapsed >= self.duration
    }

    /// Where a member that is walking to `slot` should be, `seconds_ahead` from now.
    #[inline]
    pub fn offset(&self, member: usize, slot: DVec2, seconds_ahead: f64) -> DVec2 {
        let (time, ramp_share) =
            (((self.elapsed + seconds_ahead) / self.duration).min(1.0), self.ramp_share);
        let covered = |time: f64| {
            (if time < ramp_share {
                time * time / (2.0 * ramp_share)
            } else {
                time - ramp_share / 2.0
            }) / (1.0 - ramp_share)
        };
        let share = if time < 0.5 { covered(time) } else { 1.0 - covered(1.0 - time) };
        let offset = self.from.get(member).map_or(slot, |from| from.lerp(slot, share));
        if self.turn == 0.0 {
            offset
        } else {
            plane::direction(self.turn * (share - 1.0)).rotate(offset)
        }
    }
}
