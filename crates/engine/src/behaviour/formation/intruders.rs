//! The ranks open a gap for an agent that does not yield, such as a cart, and close behind that
//! agent.

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use crate::state::AgentView;

/// The gap is fully open, and starts to open, this long before the intruder arrives.
const FULLY_OPEN_SECONDS: f64 = 0.7;
const START_OPENING_SECONDS: f64 = 3.5;
/// The files beside the gap close up to this share of their spacing, if members' radii allow.
const MIN_SPACING_SHARE: f64 = 0.65;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Intruder {
    position: DVec2,
    /// The intruder's velocity less the formation's.
    relative_velocity: DVec2,
    velocity: DVec2,
    /// Half the width of the gap.
    half_width: f64,
    /// Slots within this distance of the intruder's line move aside.
    influence_width: f64,
}

impl Intruder {
    /// None if the agent is at rest relative to the formation. `radius` and `spacing` are the
    /// members'.
    pub fn of(
        agents: AgentView<'_>,
        row: usize,
        formation_velocity: DVec2,
        [radius, spacing]: [f64; 2],
    ) -> Option<Self> {
        let velocity = agents.velocity_xy(row);
        let (relative_velocity, half_width) =
            (velocity - formation_velocity, agents.traits(row).radius + 1.7 * radius);
        let spacing_share = MIN_SPACING_SHARE.max(2.6 * radius / spacing).min(0.95);
        (relative_velocity.length() > 0.05).then_some(Self {
            position: agents.point(row),
            relative_velocity,
            velocity,
            half_width,
            influence_width: half_width / (1.0 - spacing_share),
        })
    }

    /// The sideways offset of a slot, `seconds_ahead` from now.
    pub fn shift(&self, slot: DVec2, seconds_ahead: f64) -> DVec2 {
        let (offset, speed) =
            (slot - self.position - self.velocity * seconds_ahead, self.relative_velocity.length());
        let along = offset.dot(self.relative_velocity) / speed;
        let left = self.relative_velocity.perp_dot(offset) / speed;
        let ahead = (along - self.half_width) / speed - FULLY_OPEN_SECONDS;
        let behind = (-along - self.half_width) / speed;
        let openness =
            plane::ease(1.0 - ahead.max(behind) / (START_OPENING_SECONDS - FULLY_OPEN_SECONDS));
        // The threshold keeps rounding errors from flipping a slot that is on the intruder's line.
        let side = if left > 0.05 * self.half_width { 1.0 } else { -1.0 };
        self.relative_velocity.perp() / speed
            * side
            * openness
            * self.half_width
            * (1.0 - left.abs() / self.influence_width).max(0.0)
    }
}
