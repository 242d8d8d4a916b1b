//! The ranks open for one who will not yield, such as a cart, and close behind it.

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use crate::state::AgentView;

/// The lane is open this many seconds ahead of the intruder, and starts to open this many.
const OPEN_AHEAD: f64 = 0.7;
const OPENING: f64 = 3.5;
/// The files beside the lane close up to this share of their spacing, if their bodies allow it.
const CLOSING_UP: f64 = 0.65;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Intruder {
    at: DVec2,
    /// Relative to the formation's.
    velocity: DVec2,
    own_velocity: DVec2,
    /// The lane's half width, and how far out files have to move for it.
    half_width: f64,
    reach: f64,
}

impl Intruder {
    /// None if it stands. Members have this radius and spacing.
    pub fn of(
        agents: AgentView<'_>,
        row: usize,
        formation_velocity: DVec2,
        [radius, spacing]: [f64; 2],
    ) -> Option<Self> {
        let own_velocity = agents.velocity_xy(row);
        let (velocity, half_width) =
            (own_velocity - formation_velocity, agents.traits(row).radius + 1.7 * radius);
        let closing_up = CLOSING_UP.max(2.6 * radius / spacing).min(0.95);
        (velocity.length() > 0.05).then_some(Self {
            at: agents.point(row),
            velocity,
            own_velocity,
            half_width,
            reach: half_width / (1.0 - closing_up),
        })
    }

    /// How far aside a slot is moved, this many seconds from now.
    pub fn shift(&self, slot: DVec2, later: f64) -> DVec2 {
        let (offset, speed) = (slot - self.at - self.own_velocity * later, self.velocity.length());
        let (along, left) =
            (offset.dot(self.velocity) / speed, self.velocity.perp_dot(offset) / speed);
        let ahead = (along - self.half_width) / speed - OPEN_AHEAD;
        let behind = (-along - self.half_width) / speed;
        let openness = plane::ease(1.0 - ahead.max(behind) / (OPENING - OPEN_AHEAD));
        // One who is right in its line, but for rounding, keeps to one side.
        let side = if left > 0.05 * self.half_width { 1.0 } else { -1.0 };
        self.velocity.perp() / speed
            * side
            * openness
            * self.half_width
            * (1.0 - left.abs() / self.reach).max(0.0)
    }
}
