//! Alarm: an animal catches it from a threat or from its neighbours, and slowly calms down.

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use super::Animal;
use crate::goal::{Danger, Steering};
use crate::state::Sparse;

/// An animal catches this share of a neighbour's alarm. Less than all, so that alarm dies out.
const CONTAGION_SHARE: f64 = 0.92;
/// An animal catches alarm from neighbours within this distance.
const CONTAGION_RANGE_SPACINGS: f64 = 2.5;
/// How fast the alarm level rises and decays.
const RISE_PER_SECOND: f64 = 5.0;
const DECAY_PER_SECOND: f64 = 0.4;
const MIN_ALARM_LEVEL: f64 = 0.01;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Alarm {
    /// From 0 to 1.
    pub level: f64,
    /// The direction away from the danger; at most 1 long.
    pub(super) away: DVec2,
}

impl Alarm {
    pub(super) fn update(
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
                && CONTAGION_SHARE * animal.alarm.level > cause.level
                && agents.point(other).distance(agents.point(row))
                    < CONTAGION_RANGE_SPACINGS * spacing
            {
                cause = Self { level: CONTAGION_SHARE * animal.alarm.level, ..animal.alarm };
            }
        }
        let cause_share = cause.level / self.level.max(cause.level).max(MIN_ALARM_LEVEL);
        self.away += (cause.away - self.away) * (cause_share * RISE_PER_SECOND * steering.dt);
        let risen = self.level + (cause.level - self.level) * (RISE_PER_SECOND * steering.dt);
        self.level = risen.max(self.level * (1.0 - DECAY_PER_SECOND * steering.dt));
        if self.level.max(cause.level) < MIN_ALARM_LEVEL {
            *self = Self::default();
        }
    }
}
