//! Alarm: an agent catches it from a threat or from its neighbours, and slowly calms down.

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use super::steering::Steering;
use super::threats::Danger;

/// An agent catches this share of a neighbour's alarm. Less than all, so that alarm dies out.
const CONTAGION_SHARE: f64 = 0.92;
/// An agent catches alarm from neighbours within this distance.
const CONTAGION_RANGE_SPACINGS: f64 = 2.5;
/// How fast the alarm level rises and decays.
const RISE_PER_SECOND: f64 = 5.0;
const DECAY_PER_SECOND: f64 = 0.4;
const MIN_ALARM_LEVEL: f64 = 0.01;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Alarm {
    /// From 0 to 1.
    pub level: f64,
    /// The direction away from the danger; at most 1 long.
    pub away: DVec2,
}

impl Alarm {
    /// `alarm_of` gives the alarm that the agent in a row has to pass on.
    #[inline]
    pub fn update(
        &mut self,
        danger: Danger,
        steering: &Steering<'_>,
        alarm_of: impl Fn(usize) -> Option<Self>,
        row: usize,
        spacing: f64,
    ) {
        let agents = steering.agents;
        let away = danger.away.truncate().normalize_or_zero();
        let mut cause = Self { level: plane::ease(2.0 * danger.nearness), away };
        for other in steering.neighbours(row) {
            if let Some(theirs) = alarm_of(other)
                && CONTAGION_SHARE * theirs.level > cause.level
                && agents.point(other).distance(agents.point(row))
                    < CONTAGION_RANGE_SPACINGS * spacing
            {
                cause = Self { level: CONTAGION_SHARE * theirs.level, ..theirs };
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
