//! Those who do not yield. Two of them stop short of each other, and others go round one that stands.

use muster_avoid::UNYIELDING_WEIGHT;
use muster_geom::DVec2;

use crate::state::{State, StepBuffers};

/// They stop with this gap between them, in their two radii.
const SHORT_OF: f64 = 0.3;
/// They would take this many seconds to close the rest. That is too slow for avoidance to turn them.
const CLOSING: f64 = 2.5;
/// One who is held up for this many seconds goes round, and tries the other side after this many.
const PATIENCE: f64 = 1.5;
const TRYING: f64 = 10.0;

pub(super) fn steer(state: &State, buffers: &mut StepBuffers) {
    let (State { agents, groups, time, .. }, StepBuffers { avoidance, desired, .. }) =
        (state, buffers);
    let firm = groups
        .all
        .iter()
        .filter(|it| it.traits.avoidance_weight == UNYIELDING_WEIGHT && !it.traits.flies());
    for &row in firm.flat_map(|group| &group.members) {
        let stands = agents.velocity_xy(row).length() < 0.1 * agents.traits[row].speed;
        for other in avoidance.neighbours(row) {
            let offset = agents.point(other) - agents.point(row);
            let touching = agents.traits[row].radius + agents.traits[other].radius;
            if agents.traits[other].avoidance_weight == UNYIELDING_WEIGHT {
                // Within one group they make way for each other, or it could never gather.
                if agents.group[other] != agents.group[row] {
                    let pair = [row, other].map(|it| desired[it].velocity);
                    desired[row].velocity = short_of(pair, offset, touching);
                }
            } else if stands
                && agents.view().is_held_up_for(other, PATIENCE)
                && offset.length() < (1.0 + SHORT_OF) * touching
                && desired[other].velocity.dot(offset) < 0.0
            {
                // Between two such bodies, avoidance alone finds no way on.
                let side = if time.rem_euclid(2.0 * TRYING) < TRYING { 1.0 } else { -1.0 };
                let speed = desired[other].velocity.length();
                desired[other].velocity = offset.perp().normalize_or_zero() * side * speed;
            }
        }
    }
}

/// The first's velocity, slowed if it would run into the second, who is at this offset.
fn short_of([own, theirs]: [DVec2; 2], offset: DVec2, touching: f64) -> DVec2 {
    let (closing, room) = ((own - theirs).normalize_or_zero(), (1.0 + SHORT_OF) * touching);
    let is_ahead = own.dot(offset) > 0.0 && closing.dot(offset) > 0.0;
    if !is_ahead || closing.perp_dot(offset).abs() > touching.midpoint(room) {
        return own;
    }
    let receding = theirs.dot(own.normalize_or_zero()).max(0.0);
    own.clamp_length_max(receding + (offset.length() - room).max(0.0) / CLOSING)
}
