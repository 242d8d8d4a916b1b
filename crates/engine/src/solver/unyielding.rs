//! Unyielding agents. Two of them stop short of each other, and other agents go round one that
//! stands.

use muster_avoid::UNYIELDING_WEIGHT;
use muster_geom::DVec2;

use crate::state::{State, StepBuffers};

/// Two unyielding agents stop with this gap between them.
const STOP_GAP_RADIUS_SUMS: f64 = 0.3;
/// Two unyielding agents approach as if to close the spare gap in this time, which is too slow for
/// avoidance to turn them.
const CLOSING_SECONDS: f64 = 2.5;
/// An agent that an unyielding one has held up for this long goes round.
const SIDESTEP_AFTER_SECONDS: f64 = 1.5;
/// An agent that goes round tries the other side after this long.
const SECONDS_PER_SIDE: f64 = 10.0;

pub(super) fn steer(state: &State, buffers: &mut StepBuffers) {
    let (State { agents, groups, time, .. }, StepBuffers { avoidance, desired, .. }) =
        (state, buffers);
    let unyielding = groups
        .all
        .iter()
        .filter(|it| it.traits.avoidance_weight == UNYIELDING_WEIGHT && !it.traits.flies());
    for &row in unyielding.flat_map(|group| &group.members) {
        let stands = agents.velocity_xy(row).length() < 0.1 * agents.traits[row].speed;
        for other in avoidance.neighbours(row) {
            let offset = agents.point(other) - agents.point(row);
            let radius_sum = agents.traits[row].radius + agents.traits[other].radius;
            if agents.traits[other].avoidance_weight == UNYIELDING_WEIGHT {
                // Members of one group make way for each other, or the group could never gather.
                if agents.group[other] != agents.group[row] {
                    let pair = [row, other].map(|it| desired[it].velocity);
                    desired[row].velocity = stop_short(pair, offset, radius_sum);
                }
            } else if stands
                && agents.view().is_held_up_for(other, SIDESTEP_AFTER_SECONDS)
                && offset.length() < (1.0 + STOP_GAP_RADIUS_SUMS) * radius_sum
                && desired[other].velocity.dot(offset) < 0.0
            {
                // Between two unyielding bodies, avoidance alone finds no way on.
                let side = if time.rem_euclid(2.0 * SECONDS_PER_SIDE) < SECONDS_PER_SIDE {
                    1.0
                } else {
                    -1.0
                };
                let speed = desired[other].velocity.length();
                desired[other].velocity = offset.perp().normalize_or_zero() * side * speed;
            }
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
