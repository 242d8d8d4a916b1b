//! Two agents that do not yield stop short of each other.

use muster_geom::DVec2;

use crate::state::{State, StepBuffers};

/// Two unyielding agents stop with this gap between them.
const STOP_GAP_RADIUS_SUMS: f64 = 0.3;
/// Two unyielding agents approach as if to close the spare gap in this time, which is too slow for
/// avoidance to turn them.
const CLOSING_SECONDS: f64 = 2.5;
pub(super) fn steer(state: &State, buffers: &mut StepBuffers) {
    let (State { agents, groups, .. }, StepBuffers { avoidance, desired, .. }) = (state, buffers);
    for row in groups.all.iter().flat_map(|group| group.unyielding(agents.view())) {
        // Members of one group make way for each other, or the group could never gather.
        let is_in_the_way = |&other: &usize| {
            !agents.traits[other].yields() && agents.group[other] != agents.group[row]
        };
        for other in avoidance.neighbours(row).filter(is_in_the_way) {
            let offset = agents.spine(row).offset_to(&agents.spine(other));
            let radius_sum = agents.traits[row].radius + agents.traits[other].radius;
            desired[row].velocity =
                stop_short([row, other].map(|it| desired[it].velocity), offset, radius_sum);
        }
    }
}

/// An agent's own velocity, slowed if the agent would run into the other one at `offset`.
fn stop_short([own, theirs]: [DVec2; 2], offset: DVec2, radius_sum: f64) -> DVec2 {
    let (closing, stop_distance) =
        ((own - theirs).normalize_or_zero(), (1.0 + STOP_GAP_RADIUS_SUMS) * radius_sum);
    let is_ahead = own.dot(offset) > 0.0 && closing.dot(offset) > 0.0;
    if !is_ahead || closing.perp_dot(offset).abs() > radius_sum.midpoint(stop_distance) {
        return own;
    }
    let receding = theirs.dot(own.normalize_or_zero()).max(0.0);
    own.clamp_length_max(receding + (offset.length() - stop_distance).max(0.0) / CLOSING_SECONDS)
}
