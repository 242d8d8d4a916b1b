//! Going to a goal, and knowing when one is there.

use muster_avoid::Course;
use muster_geom::{DVec2, Point};
use muster_nav::Terrain;

use super::gathering;
use crate::EventKind;
use crate::agents::Agents;
use crate::routing::{Router, Walker, Way, end_of_way};
use crate::step::Steering;
use crate::task::{Task, Trip};
use crate::traits::Traits;

/// This near to its goal, in radii, an agent is on it.
const ON_THE_SPOT: f64 = 0.05;
/// Pushed this far from its goal, in radii, it goes back.
const DISPLACED: f64 = 0.3;
/// Bodies with a smaller gap than this, in radii, stand together.
const TOGETHER: f64 = 0.6;
/// Kept just off its goal for this many seconds, an agent makes do with where it is.
const PATIENCE: f32 = 3.0;

/// Whether one who has settled and rests has nothing to reconsider.
#[inline]
pub(super) fn is_over(trip: &Trip, way: &Way) -> bool {
    let may_choose_anew = trip.is_blocked && !trip.errand.other_goals.is_empty();
    !(may_choose_anew || way.is_stale())
}

/// The bearing of one on the mesh who has nothing to decide in this step. It touches no other agent.
#[inline(always)]
pub(super) fn walk_on(
    (agents, terrain, router): (&Agents, &Terrain, &Router),
    (row, lot, traits, point): (usize, u64, &Traits, DVec2),
    trip: &Trip,
    way: &mut Way,
) -> Option<Course> {
    let errand = &*trip.errand;
    if trip.is_blocked || errand.width.is_some() {
        return None;
    }
    if router.is_review_due(way, lot, point, traits.radius) {
        let walker = Walker::of(agents, terrain, row, throng_of(trip))?;
        if !passes_review(router, trip, way, &walker) {
            return None;
        }
    }
    let bearing = super::bearing(way, point, way.aim(), traits.speed);
    let is_in_company = !trip.is_on_last_leg() || (errand.is_common && trip.own.is_none());
    let company = if is_in_company { 2.0 * errand.throng } else { 0.0 };
    let nearest =
        errand.leave.filter(|_| trip.is_on_last_leg()).unwrap_or(company) + 8.0 * traits.radius;
    let left = way.end().distance_squared(point);
    (left > nearest * nearest
        && traits.is_at_full_pace(bearing.distance.into())
        && way.shortfall() == 0.0)
        .then_some(bearing)
}

fn passes_review(router: &Router, trip: &Trip, way: &mut Way, walker: &Walker<'_>) -> bool {
    // Now and then, one who is held up looks whether those ahead have settled, and a jam has cleared.
    let looks_round =
        router.is_time_to_plan(walker.lot) && (walker.is_jostled || way.barrier().is_some());
    if looks_round || trip.has_fanned_out {
        return false;
    }
    let way_holds =
        !router.is_worth_a_look(way, walker) || router.mends(way, walker, trip.next_stop());
    way_holds && !(trip.is_on_last_leg() && gathering::is_time_to_fan_out(trip, way, walker))
}

/// The radius of the crowd that shares the agent's way.
fn throng_of(trip: &Trip) -> Option<f64> {
    trip.company().filter(|_| !trip.has_fanned_out)
}

/// The way that the agent goes now; none while it stands.
pub(super) fn pursue(steering: &mut Steering<'_>, row: usize, trip: &mut Trip) -> Option<Course> {
    let (traits, point) = (steering.agents.traits[row], steering.agents.point(row));
    if trip.is_on_last_leg() && is_at_exit(steering, row, trip) {
        steering.leave(row);
    }
    if trip.has_fanned_out && !trip.is_settled && steering.is_turn_of(row) {
        gathering::trade_spots(steering, row, trip);
    }
    super::curve::advance(steering, row, trip);
    let aim = steering.aim(row, trip.next_stop(), throng_of(trip))?;
    let way = &steering.agents.way[row];
    let (bearing, distance) =
        (super::bearing(way, point, aim, traits.speed), way.distance_from(point));
    if !trip.is_on_last_leg() {
        let reach = if trip.in_lane().is_some() {
            2.0 * traits.radius
        } else {
            trip.errand.throng + traits.radius
        };
        if way.is_straight() && distance < reach {
            trip.pass_stop();
            steering.agents.way[row].forget();
        }
        return Some(bearing);
    }
    if !trip.has_fanned_out {
        notice_blockage(steering, row, trip);
        if steering.is_turn_of(row)
            && let Some(walker) = Walker::of(steering.agents, steering.terrain, row, None)
            && gathering::is_time_to_fan_out(trip, &steering.agents.way[row], &walker)
        {
            trip.has_fanned_out = true;
            steering.agents.way[row].forget();
        }
    }
    if stays(steering, row, trip, distance, bearing.direction.as_dvec2()) {
        steering.wishes[row].facing = trip.facing().into();
        return None;
    }
    let walks_through =
        !trip.is_blocked && trip.errand.leave.is_some_and(|exit| exit > traits.radius);
    let speed = if walks_through {
        traits.speed
    } else {
        traits.approach_speed(distance).min(traits.speed)
    };
    Some(Course { speed: speed as f32, ..bearing })
}

fn is_at_exit(steering: &Steering<'_>, row: usize, trip: &Trip) -> bool {
    let (agents, way) = (&*steering.agents, &steering.agents.way[row]);
    let is_on_its_storey = || {
        way.end_z().is_some_and(|z| (z - agents.position[row][2]).abs() < agents.traits[row].height)
    };
    trip.errand.leave.is_some_and(|exit| agents.point(row).distance(trip.goal.xy()) <= exit)
        && (!steering.mesh(row).is_level()
            || (way.shortfall() <= trip.reach(agents.traits[row].radius) && is_on_its_storey()))
}

fn notice_blockage(steering: &mut Steering<'_>, row: usize, trip: &mut Trip) {
    let is_blocked =
        steering.agents.way[row].shortfall() > trip.reach(steering.agents.traits[row].radius);
    if is_blocked
        && !trip.errand.other_goals.is_empty()
        && (!trip.is_blocked || steering.is_time_to_plan(row))
        && takes_another_goal(steering, row, trip)
    {
        return;
    }
    if is_blocked != trip.is_blocked {
        (trip.is_blocked, trip.is_settled, trip.has_arrived) = (is_blocked, false, false);
        if is_blocked {
            steering.report(row, EventKind::Blocked);
        }
    }
}

/// Turns to the nearest of the order's goals that is not cut off, if there is one.
fn takes_another_goal(steering: &mut Steering<'_>, row: usize, trip: &mut Trip) -> bool {
    let Some(place) = steering.agents.place(row) else { return false };
    let reach = trip.reach(steering.agents.traits[row].radius);
    let open = trip
        .errand
        .other_goals
        .iter()
        .filter(|&&goal| end_of_way(steering.mesh(row), place, goal).1 <= reach);
    let apart = |goal: &Point| goal.xy().distance(place.point);
    let Some(&goal) = open.min_by(|a, b| apart(a).total_cmp(&apart(b))) else { return false };
    (trip.goal, trip.own_mut().spot, trip.is_settled) = (goal, None, false);
    steering.agents.way[row].forget();
    true
}

/// The agent takes where it is for the end of its trip.
pub(super) fn make_do(trip: &mut Trip) {
    trip.held_up = 2.0 * PATIENCE;
}

/// Whether the agent stands where it is, at the end of its trip.
fn stays(
    steering: &mut Steering<'_>,
    row: usize,
    trip: &mut Trip,
    distance: f64,
    ahead: DVec2,
) -> bool {
    let radius = steering.agents.traits[row].radius;
    if trip.is_settled {
        trip.is_settled = distance < f64::from(trip.settled_at) + DISPLACED * radius;
        return trip.is_settled;
    }
    let is_held_up = distance < 4.0 * radius
        && steering.agents.way[row].next_link().is_none()
        && steering.agents.motion(row).dot(ahead) < 0.2 * distance;
    trip.held_up =
        (trip.held_up + steering.dt as f32 * if is_held_up { 1.0 } else { -0.5 }).max(0.0);
    let is_on_spot = distance < ON_THE_SPOT * radius && steering.agents.way[row].is_straight();
    if !(is_on_spot || trip.held_up > PATIENCE || stands_behind_others(steering, row, trip, ahead))
    {
        return false;
    }
    (trip.is_settled, trip.settled_at, trip.held_up) = (true, distance as f32, 0.0);
    if !trip.is_blocked {
        if trip.errand.leave.is_some() {
            steering.leave(row);
        } else if !std::mem::replace(&mut trip.has_arrived, true) {
            steering.report(row, EventKind::Arrived);
        }
    }
    true
}

/// Whether someone whose way ends where the agent's does has settled right in front of it.
fn stands_behind_others(steering: &Steering<'_>, row: usize, trip: &Trip, ahead: DVec2) -> bool {
    if trip.errand.leave.is_some() && !trip.is_blocked {
        return false;
    }
    let agents = &*steering.agents;
    let (point, traits) = (agents.point(row), &agents.traits[row]);
    steering.avoidance.neighbours(row).any(|other| {
        if !matches!(&agents.task[other], Task::Go(theirs) if theirs.is_settled) {
            return false;
        }
        let (offset, touching) =
            (agents.point(other) - point, traits.radius + agents.traits[other].radius);
        let braking = agents.motion(row).length_squared() / (2.0 * traits.acceleration);
        agents.way[other].end().distance(agents.way[row].end()) < 0.9 * touching
            && offset.length() < touching + TOGETHER * traits.radius + braking
            && offset.dot(ahead) > 0.7 * offset.length()
    })
}
