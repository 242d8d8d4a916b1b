//! An agent that others keep from its path for long skips a stop, or is reported as blocked. It goes
//! on trying, and the report is withdrawn when it gets on.

use super::moving::NEAR_RADII;
use super::steering::Steering;
use super::task::Task;
use crate::path::{Resort, StallTimer};
use crate::types::EventKind;

/// Getting this much nearer counts as progress.
const MIN_GAIN_RADII: f64 = 2.0;

/// An agent at this share of its speed is getting on.
const MIN_HEADWAY_SHARE: f32 = 0.4;

/// Counts `steps` for an agent that is held up. `head` is the first of its queue, and has been counted.
pub(super) fn update(steering: &mut Steering<'_>, row: usize, head: usize, steps: u64) {
    let (agents, path) = (steering.agents, steering.path(row));
    let (radius, body_times) = (agents.traits(row).radius, steering.body_dt(row) * steps as f64);
    let (distance, is_straight) = (path.distance_from(agents.point(row)), path.is_straight());
    let Task::Go(state) = &mut steering.tasks[row] else { return };
    if state.is_on_last_leg() && distance < NEAR_RADII * radius && is_straight {
        return;
    }
    state.extras_mut().stall.update(distance, MIN_GAIN_RADII * radius, body_times);
    let stall = state.stall();
    // The neighbours matter only after a long stall, and a look at them is slow.
    let is_long = stall.calls_for(Resort::SkipStop);
    let is_turned_back = is_long && is_straight && meets_returning_fellow(steering, row);
    let is_overtaken = is_long && is_overtaken(steering, row);
    let is_queue_stuck = stall.calls_for(Resort::BreakAway) && is_stuck(steering, head);
    let Task::Go(state) = &mut steering.tasks[row] else { return };
    let is_near =
        is_straight && distance < NEAR_RADII * radius + state.crowd_at_stop().unwrap_or(0.0);
    let skips_stop = (is_near && stall.calls_for(Resort::SettleForNear)) || is_turned_back;
    if skips_stop && !state.is_on_last_leg() {
        state.pass_stop();
        return steering.clear_path(row);
    }
    // While others get on, the agent only waits for its turn.
    if is_overtaken {
        state.extras_mut().stall = StallTimer::default();
    }
    let is_barred = is_queue_stuck && !state.has_arrived && !state.is_blocked;
    let was_barred = &mut state.extras_mut().is_barred;
    let is_news = is_barred && !*was_barred;
    *was_barred = is_barred || (*was_barred && stall.elapsed() > 0.0);
    if is_news {
        steering.report(row, EventKind::Blocked);
    }
}

/// Whether the head of a queue has stalled for so long that the queue is no mere queue.
fn is_stuck(steering: &Steering<'_>, head: usize) -> bool {
    let (agents, Task::Go(state)) = (steering.agents, steering.task(head)) else { return false };
    let is_in_the_way = |other: usize| {
        let touching = agents.traits(head).radius + agents.traits(other).radius;
        !agents.traits(other).yields()
            && agents.point(other).distance(agents.point(head)) < 2.0 * touching
    };
    if steering.neighbours(head).any(is_in_the_way) {
        return state.stall().calls_for(Resort::BreakAway);
    }
    // An impasse on a link is reported there.
    state.stall().calls_for(Resort::Report) && steering.path(head).next_link().is_none()
}

/// Whether a neighbour that goes the same way is getting on.
fn is_overtaken(steering: &Steering<'_>, row: usize) -> bool {
    steering.neighbours(row).any(|other| {
        let course = steering.course(other);
        let headway = steering.agents.velocity_xy(other).as_vec2().dot(course.direction);
        course.direction.dot(steering.course(row).direction) > 0.0
            && headway > MIN_HEADWAY_SHARE * course.speed
    })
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
