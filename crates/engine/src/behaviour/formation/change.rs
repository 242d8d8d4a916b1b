//! The walk from one shape to the next: all set off together, go straight, and arrive together.

use muster_geom::DVec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Change {
    /// By member, in the formation's frame.
    from: Vec<DVec2>,
    clock: f64,
    pub duration: f64,
    /// The share of the duration that setting off takes, and halting.
    ramp: f64,
}

impl Change {
    /// It takes the time that is `wanted` as far as a hurry allows. With none, all go at the usual speed.
    /// Also returns the member with the farthest to go.
    pub fn new(
        from: Vec<DVec2>,
        to: &[DVec2],
        wanted: Option<f64>,
        [speed, hurry, acceleration]: [f64; 3],
    ) -> (Self, usize) {
        let walks = from.iter().zip(to).map(|(from, to)| from.distance(*to));
        let (farthest, member) =
            walks.zip(0..).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let setting_off = 2.0 * hurry / acceleration;
        let time_at = |speed: f64| {
            let cruising = farthest / speed;
            if cruising > setting_off {
                cruising + setting_off
            } else {
                2.0 * (cruising * setting_off).sqrt().max(5e-4)
            }
        };
        let duration = wanted.map_or(time_at(speed), |wanted| wanted.max(time_at(hurry)));
        (Self { from, clock: 0.0, duration, ramp: (setting_off / duration).min(0.5) }, member)
    }

    pub fn time_left(&self) -> f64 {
        self.duration - self.clock
    }

    pub fn walkers(&self) -> usize {
        self.from.len()
    }

    /// Tells whether it is over.
    pub fn advance(&mut self, dt: f64) -> bool {
        self.clock += dt;
        self.clock >= self.duration
    }

    /// Where a member who is bound for `slot` belongs, this many seconds from now.
    #[inline]
    pub fn offset(&self, member: usize, slot: DVec2, later: f64) -> DVec2 {
        let (time, ramp) = (((self.clock + later) / self.duration).min(1.0), self.ramp);
        let covered = |time: f64| {
            (if time < ramp { time * time / (2.0 * ramp) } else { time - ramp / 2.0 })
                / (1.0 - ramp)
        };
        self.from[member]
            .lerp(slot, if time < 0.5 { covered(time) } else { 1.0 - covered(1.0 - time) })
    }
}
