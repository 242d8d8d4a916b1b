//! One whom others keep from its way for long gives up a stop, makes do with where it is, or is
//! reported as blocked. It goes on trying.

use muster_avoid::UNYIELDING_WEIGHT;

use super::trip;
use crate::EventKind;
use crate::routing::STEPS_PER_PLAN;
use crate::step::Steering;
use crate::task::Task;

/// Headway is getting this many radii nearer.
const GAIN: f64 = 2.0;
/// After this many seconds without any it makes do, if it is this many radii from its stop or from
/// the throng there.
const MAKING_DO: f64 = 4.0;
const NEAR: f64 = 6.0;
/// After this many it gives up a stop that is in sight, if a fellow who is back from it is in its way.
const TURNING_BACK: f64 = 20.0;
/// After this many it is blocked: behind one who does not yield, and in any jam that stands still.
const BEHIND_THE_FIRM: f64 = 8.0;
const GIVING_UP: f64 = 90.0;

/// Call it whenever one who has waited long may plan. `head` is the first of its queue.
pub(super) fn note(steering: &mut Steering<'_>, row: usize, head: usize) {
    let agents = &*steering.agents;
    let (way, radius) = (&agents.way[row], agents.traits[row].radius);
    let (left, is_straight) = (way.distance_from(agents.point(row)), way.is_straight());
    let is_firm = |other: usize| {
        let touching = agents.traits[head].radius + agents.traits[other].radius;
        agents.traits[other].give == UNYIELDING_WEIGHT
            && agents.point(other).distance(agents.point(head)) < 2.0 * touching
    };
    let is_behind_the_firm = steering.avoidance.neighbours(head).any(is_firm);
    let patience = if is_behind_the_firm { BEHIND_THE_FIRM } else { GIVING_UP };
    let head_stalled = match &agents.task[head] {
        Task::Go(trip) => trip.own.as_ref().map_or(0.0, |own| own.headway.stalled),
        _ => 0.0,
    };
    let is_turned_back = is_straight && meets_a_fellow_on_its_return(steering, row);
    let Task::Go(trip) = &mut steering.agents.task[row] else { return };
    let headway = &mut trip.own_mut().headway;
    headway.note(left, GAIN * radius, steering.dt * STEPS_PER_PLAN as f64);
    let stalled = headway.stalled;
    let is_near = is_straight && left < NEAR * radius + trip.company().unwrap_or(0.0);
    let gives_up = (stalled > MAKING_DO && is_near) || (stalled > TURNING_BACK && is_turned_back);
    if gives_up && !trip.is_on_last_leg() {
        trip.pass_stop();
        steering.agents.way[row].forget();
    } else if stalled > MAKING_DO && is_near && left < NEAR * radius {
        trip::make_do(trip);
    } else {
        let is_barred =
            stalled.min(head_stalled) > patience && !trip.has_arrived && !trip.is_blocked;
        let was_barred = &mut trip.own_mut().is_barred;
        let is_news = is_barred && !*was_barred;
        *was_barred = is_barred || (*was_barred && stalled > 0.0);
        if is_news {
            steering.report(row, EventKind::Blocked);
        }
    }
}

fn meets_a_fellow_on_its_return(steering: &Steering<'_>, row: usize) -> bool {
    let Task::Go(own) = &steering.agents.task[row] else { return false };
    let ahead = |row: usize| steering.movers[row].course().direction;
    steering.avoidance.neighbours(row).any(|other| {
        matches!(&steering.agents.task[other], Task::Go(theirs)
            if theirs.errand.issued == own.errand.issued && theirs.leg > own.leg)
            && ahead(other).dot(ahead(row)) < 0.0
    })
}
