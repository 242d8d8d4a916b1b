//! Going to a goal, and knowing when one is there.

use muster_geom::DVec2;

use super::manners;
use crate::step::Steering;
use crate::task::{Task, Trip};
use crate::{EventKind, knob};

/// This near to its goal, in radii, an agent is on it.
const ON_THE_SPOT: f64 = 0.05;
/// Pushed this far from a goal of its own, in radii, it goes back.
const DISPLACED: f64 = 0.3;
/// Bodies with a smaller gap than this, in radii, stand together.
const TOGETHER: f64 = 0.6;
/// Held up for this many seconds by those who stand round its goal, an agent joins them.
const PATIENCE: f32 = 1.5;

pub(super) fn pursue(steering: &mut Steering<'_>, row: usize, trip: &mut Trip) -> DVec2 {
    let (traits, point) = (steering.agents.traits[row], steering.agents.point(row));
    let is_last_leg = trip.leg as usize == trip.errand.via.len();
    if is_last_leg && trip.errand.leave.is_some_and(|exit| point.distance(trip.goal) <= exit) {
        steering.leave(row);
        return steering.agents.motion(row);
    }
    let stop = trip.errand.via.get(trip.leg as usize).copied().unwrap_or(trip.goal);
    let has_company = trip.errand.gathering > 0.0 || !is_last_leg;
    let Some(aim) = steering.aim(row, stop, has_company) else { return DVec2::ZERO };
    let way = &steering.agents.way[row];
    let (distance, is_blocked) =
        (way.distance_from(point), way.shortfall() > trip.reach(traits.radius));
    if !is_last_leg && way.is_straight() && distance < trip.errand.throng + traits.radius {
        trip.leg += 1;
        steering.agents.way[row].forget();
    }
    if is_last_leg && is_blocked != trip.is_blocked {
        (trip.is_blocked, trip.is_settled, trip.has_arrived) = (is_blocked, false, false);
        if is_blocked {
            steering.report(row, EventKind::Blocked);
        }
    }
    let ahead = (aim - point).normalize_or_zero();
    if is_last_leg && stays(steering, row, trip, distance, ahead) {
        steering.wishes[row].facing = trip.errand.facing;
        return manners::make_way(steering, row);
    }
    let walks_through =
        !is_last_leg || (!is_blocked && trip.errand.leave.is_some_and(|exit| exit > traits.radius));
    let speed = if walks_through {
        traits.speed
    } else {
        traits.approach_speed(distance).min(traits.speed)
    };
    manners::among_others(steering, row, ahead, speed, distance)
}

/// Whether the agent stands where it is, at the end of its trip.
fn stays(
    steering: &mut Steering<'_>,
    row: usize,
    trip: &mut Trip,
    distance: f64,
    ahead: DVec2,
) -> bool {
    let traits = steering.agents.traits[row];
    if trip.is_settled {
        let has_own_spot = trip.errand.gathering == 0.0;
        trip.is_settled = !has_own_spot
            || distance < DISPLACED * traits.radius
            || is_spot_taken(steering, row, trip);
        trip.held_up = 0.0;
        return trip.is_settled;
    }
    let is_held_up = steering.agents.motion(row).dot(ahead) < knob("HELD", 0.3) * traits.speed;
    trip.held_up = if is_held_up { trip.held_up + steering.dt as f32 } else { 0.0 };
    let is_inside = distance < trip.errand.gathering;
    let would_join = is_inside || trip.held_up > PATIENCE || distance < 3.0 * traits.radius;
    trip.is_settled = distance < ON_THE_SPOT * traits.radius
        || (would_join && stands_behind_others(steering, row, trip, ahead));
    if trip.is_settled && !trip.is_blocked {
        if trip.errand.leave.is_some() {
            steering.leave(row);
        } else if !std::mem::replace(&mut trip.has_arrived, true) {
            steering.report(row, EventKind::Arrived);
        }
    }
    trip.is_settled
}

fn is_spot_taken(steering: &Steering<'_>, row: usize, trip: &Trip) -> bool {
    let agents = &*steering.agents;
    let (end, radius) = (agents.way[row].end(), agents.traits[row].radius);
    let ahead = (end - agents.point(row)).normalize_or_zero();
    agents.footing[row].is_resting
        && steering.avoidance.neighbours(row).next().is_none()
        && radius > 0.0
        && false
        || stands_behind_others(steering, row, trip, ahead)
}

/// Whether someone who has settled at the same goal stands right in front of the agent.
fn stands_behind_others(steering: &Steering<'_>, row: usize, trip: &Trip, ahead: DVec2) -> bool {
    let agents = &*steering.agents;
    let (point, radius) = (agents.point(row), agents.traits[row].radius);
    let braking = agents.motion(row).length_squared() / (2.0 * agents.traits[row].acceleration);
    steering.avoidance.neighbours(row).any(|other| {
        let Task::Go(theirs) = &agents.task[other] else { return false };
        let (offset, touching) =
            (agents.point(other) - point, radius + agents.traits[other].radius);
        theirs.is_settled
            && theirs.goal.distance(trip.goal) < 0.9 * touching
            && offset.length() < touching + TOGETHER * radius + braking
            && offset.dot(ahead) > knob("FRONT", 0.7) * offset.length()
    })
}
