//! What length changes in the desired motion: long bodies keep off walls, and others go round them.

use muster_avoid::map_rows;
use muster_geom::{DVec2, Spine};

use crate::state::{Agents, State, StepBuffers};

/// A long body steers away from a wall within this gap, so that it has room to swing its tail.
const WALL_COMFORT_RADII: f32 = 0.6;
/// It does so at up to this share of its desired speed.
const WALL_SHYNESS_SHARE: f32 = 0.4;
/// An agent walks round a body whose spine reaches this far from its middle, in the agent's radii.
const MIN_BARRING_SPINE_RADII: f64 = 1.5;
/// It looks this far ahead for one, which has to be slower than this share of the agent's speed.
const LOOKAHEAD_SECONDS: f64 = 3.0;
const MAX_BARRING_SPEED_SHARE: f64 = 0.5;
/// It passes the body's end at this distance between the two spines.
const PASSING_RADIUS_SUMS: f64 = 1.2;
/// How much the direction of its goal counts in the choice of an end, against 1 for the nearer end.
const GOAL_WEIGHT: f64 = 0.4;

pub(super) fn adjust(State { agents, groups, .. }: &State, buffers: &mut StepBuffers) {
    let StepBuffers { avoidance, movers, desired, walls, active_chunks, .. } = buffers;
    let Agents { location, traits, .. } = agents;
    let longest = groups.all.iter().map(|group| group.traits.half_spine()).fold(0.0, f64::max);
    let spine = |row: usize| avoidance.hulls()[row].spine_at(movers[row].position());
    map_rows!(desired reading [location, traits] where active_chunks => |rows|
    for (row, desired, location, traits) in rows {
        let (course, barring_length) = (movers[row].course(), MIN_BARRING_SPINE_RADII * traits.radius);
        if longest > barring_length && course.speed > 0.0 {
            let ahead = course.direction.as_dvec2() * (LOOKAHEAD_SECONDS * traits.speed).min(course.distance.into());
            let way = Spine::between(spine(row).centre, spine(row).centre + ahead);
            let bars = |&other: &usize| {
                spine(other).half_length > barring_length
                    && f64::from(movers[other].velocity().length()) < MAX_BARRING_SPEED_SHARE * traits.speed
            };
            let radius_sum = |other: usize| traits.radius + agents.traits[other].radius;
            let mut barring = avoidance.neighbours(row).filter(bars);
            if let Some(turn) = barring.find_map(|other| turn_round(&way, &spine(other), radius_sum(other))) {
                desired.velocity = turn.rotate(desired.velocity);
            }
        }
        if location.is_by_wall() && traits.is_long() {
            let comfort = WALL_COMFORT_RADII * traits.radius as f32;
            let nearness = |distance: f32| (1.0 - distance / comfort).clamp(0.0, 1.0);
            let away = walls.of(row).iter().map(|it| it.normal * nearness(it.distance));
            let away: DVec2 = away.map(|it| (it * WALL_SHYNESS_SHARE).as_dvec2()).sum();
            let (direction, speed) = desired.velocity.normalize_and_length();
            desired.velocity = (direction + away).normalize_or_zero() * speed;
        }
    });
}

/// The turn, as a unit vector, that takes a way past an end of a body that lies across it. Avoidance
/// sees only the body's nearest point, and would stop in front of that.
fn turn_round(way: &Spine, body: &Spine, radius_sum: f64) -> Option<DVec2> {
    let ([start, goal], [_, ahead]) = (way.ends(), way.nearest(body));
    let is_clear_of = |point: DVec2| {
        Spine { centre: point, ..Spine::POINT }.offset_to(body).length() > radius_sum
    };
    let lies_across = way.forward.perp_dot(body.forward).abs() > 0.5
        && way.forward.dot(body.at(ahead) - start) > 0.0;
    let is_beyond = body.forward.perp_dot(start - body.centre)
        * body.forward.perp_dot(goal - body.centre)
        < 0.0;
    if !(lies_across
        && way.offset_to(body).length() < radius_sum
        && (is_beyond || is_clear_of(goal)))
    {
        return None;
    }
    let side = (start - body.centre).dot(body.forward) / body.half_length
        + GOAL_WEIGHT * way.forward.dot(body.forward);
    let (to_end, distance) =
        (body.at(body.half_length.copysign(side)) - start).normalize_and_length();
    let sine = (PASSING_RADIUS_SUMS * radius_sum / distance).min(1.0);
    let outward = DVec2::new(
        (1.0 - sine * sine).sqrt(),
        sine.copysign(side * way.forward.perp_dot(body.forward)),
    );
    let tangent = outward.rotate(to_end);
    Some(DVec2::new(way.forward.dot(tangent), way.forward.perp_dot(tangent)))
}
