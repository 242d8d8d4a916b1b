//! Alarm: an animal takes it from a threat or from its neighbours, and slowly calms down.

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use super::Animal;
use crate::goal::{Danger, Steering};
use crate::state::Sparse;

/// It takes this share of a neighbour's alarm, so that none goes round for ever.
const CATCHING: f64 = 0.92;
/// It minds the alarm of those within this many spacings.
const EARSHOT: f64 = 2.5;
/// The rates, a second, at which alarm rises and fades.
const RISING: f64 = 5.0;
const FADING: f64 = 0.4;
const FAINTEST: f64 = 0.01;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Alarm {
    /// From 0 to 1.
    pub level: f64,
    /// The way from the danger; at most 1 long.
    pub(super) away: DVec2,
}

impl Alarm {
    pub(super) fn follow(
        &mut self,
        danger: Danger,
        steering: &Steering<'_>,
        animals: &Sparse<Animal>,
        row: usize,
        spacing: f64,
    ) {
        let agents = steering.agents;
        let away = danger.away.truncate().normalize_or_zero();
        let mut cause = Self { level: plane::ease(2.0 * danger.nearness), away };
        for other in steering.neighbours(row) {
            if let Some(animal) = animals.get(other)
                && CATCHING * animal.alarm.level > cause.level
                && agents.point(other).distance(agents.point(row)) < EARSHOT * spacing
            {
                cause = Self { level: CATCHING * animal.alarm.level, ..animal.alarm };
            }
        }
        let trust = cause.level / self.level.max(cause.level).max(FAINTEST);
        self.away += (cause.away - self.away) * (trust * RISING * steering.dt);
        let risen = self.level + (cause.level - self.level) * (RISING * steering.dt);
        self.level = risen.max(self.level * (1.0 - FADING * steering.dt));
        if self.level.max(cause.level) < FAINTEST {
            *self = Self::default();
        }
    }
}
