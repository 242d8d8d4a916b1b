//! How those who have a bearing get on among others: by the manners that the lanes work out, and
//! in the end by a detour.

use muster_avoid::map_rows;
use muster_geom::Vec2;
use serde::{Deserialize, Serialize};

use super::detour::{self, Delay};
use crate::step::Steering;

/// People take a moment to react, so they look at the others only once in this many steps.
const STEPS_PER_GLANCE: u64 = 2;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Conduct {
    /// Its velocity in shares of its bearing's, along that and to its left.
    swerve: Vec2,
    pub(super) delay: Delay,
}

impl Default for Conduct {
    fn default() -> Self {
        Self { swerve: Vec2::X, delay: Delay::default() }
    }
}

/// Turns bearings into wishes.
pub(crate) fn apply_crowd_rules(steering: &mut Steering<'_>) {
    if !steering.has_bearings {
        return;
    }
    let is_glance = steering.router.step().is_multiple_of(STEPS_PER_GLANCE);
    if is_glance {
        steering.avoidance.apply_crowd_rules(steering.movers);
    }
    let mut conducts = std::mem::take(&mut steering.agents.conduct);
    let Steering { agents, router, avoidance, movers, wishes, underway, dt, .. } = steering;
    let (agents, router, avoidance, movers) = (&**agents, &**router, &**avoidance, &**movers);
    let dt = *dt as f32;
    let parts = map_rows!(wishes, conducts reading [agents.footing, movers] where underway => |rows| {
        let mut impatient = Vec::new();
        for (row, wish, conduct, footing, mover) in rows {
            if footing.is_asleep || mover.course().direction == Vec2::ZERO {
                continue;
            }
            if is_glance {
                conduct.swerve = avoidance.velocity(row);
            }
            wish.velocity = conduct.swerve.rotate(mover.preferred()).as_dvec2();
            if conduct.delay.is_long(mover, dt) && router.is_time_to_plan(agents.lot[row]) {
                impatient.push(row);
            }
        }
        impatient
    });
    steering.agents.conduct = conducts;
    parts.into_iter().flatten().for_each(|row| detour::consider(steering, row));
}
