//! An agent that others keep from its path for long skips a stop, settles where it is, or is reported
//! as blocked. It goes on trying.

use muster_avoid::UNYIELDING_WEIGHT;

use super::moving;
use super::steering::Steering;
use super::task::Task;
use crate::state::STEPS_PER_REPLAN;
use crate::types::EventKind;

/// Getting this much nearer counts as progress.
const MIN_GAIN_RADII: f64 = 2.0;
/// After this long without progress, an agent near its stop takes the stop as reached.
const SETTLE_FOR_NEAR_SECONDS: f64 = 4.0;
/// How far from the stop, or from the crowd at the stop, counts as near.
const NEAR_RADII: f64 = 6.0;
/// After this long, an agent skips a stop in sight if a fellow that is back from there is in its way.
const TURN_BACK_SECONDS: f64 = 20.0;
/// After this long, an agent is blocked: behind a body that does not yield, and in any other jam.
const BLOCKED_BY_UNYIELDING_SECONDS: f64 = 8.0;
const BLOCKED_BY_JAM_SECONDS: f64 = 90.0;

/// Call this in each replan step of an agent that has waited long. `head` is the first of its queue.
pub(super) fn update(steering: &mut Steering<'_>, row: usize, head: usize) {
    let (agents, path, dt) = (steering.agents, steering.path(row), steering.dt);
    let radius = agents.traits(row).radius;
    let (distance, is_straight) = (path.distance_from(agents.point(row)), path.is_straight());
    let stops_the_head = |other: usize| {
        let touching = agents.traits(head).radius + agents.traits(other).radius;
        agents.traits(other).avoidance_weight == UNYIELDING_WEIGHT
            && agents.point(other).distance(agents.point(head)) < 2.0 * touching
    };
    let max_stalled = if steering.neighbours(head).any(stops_the_head) {
        BLOCKED_BY_UNYIELDING_SECONDS
    } else {
        BLOCKED_BY_JAM_SECONDS
    };
    let head_stalled = match steering.task(head) {
        Task::Go(state) => state.extras.as_ref().map_or(0.0, |extras| extras.stall.seconds),
        _ => 0.0,
    };
    let is_turned_back = is_straight && meets_returning_fellow(steering, row);
    let Task::Go(state) = &mut steering.tasks[row] else { return };
    let stall = &mut state.extras_mut().stall;
    stall.update(distance, MIN_GAIN_RADII * radius, dt * STEPS_PER_REPLAN as f64);
    let stalled = stall.seconds;
    let settles_for_near = stalled > SETTLE_FOR_NEAR_SECONDS
        && is_straight
        && distance < NEAR_RADII * radius + state.crowd_at_stop().unwrap_or(0.0);
    let skips_stop = settles_for_near || (stalled > TURN_BACK_SECONDS && is_turned_back);
    if skips_stop && !state.is_on_last_leg() {
        state.pass_stop();
        steering.clear_path(row);
    } else if settles_for_near && distance < NEAR_RADII * radius {
        moving::settle_here(state);
    } else {
        let is_barred =
            stalled.min(head_stalled) > max_stalled && !state.has_arrived && !state.is_blocked;
        let was_barred = &mut state.extras_mut().is_barred;
        let is_news = is_barred && !*was_barred;
        *was_barred = is_barred || (*was_barred && stalled > 0.0);
        if is_news {
            steering.report(row, EventKind::Blocked);
        }
    }
}

/// Whether a neighbour with the same order is on a later leg, and comes the other way.
fn meets_returning_fellow(steering: &Steering<'_>, row: usize) -> bool {
    let Task::Go(own) = steering.task(row) else { return false };
    let direction = |row: usize| steering.course(row).direction;
    steering.neighbours(row).any(|other| {
        matches!(steering.task(other), Task::Go(theirs)
            if theirs.order.number == own.order.number && theirs.leg > own.leg)
            && direction(other).dot(direction(row)) < 0.0
    })
}
