//! What length changes in the desired motion: long bodies keep off walls, and others go round them.

use muster_avoid::map_rows;
use muster_geom::DVec2;

use crate::state::{Agents, StepBuffers};

/// A long body steers away from a wall within this gap, so that it has room to swing its tail.
const WALL_COMFORT_RADII: f32 = 0.6;
/// It does so at up to this share of its desired speed.
const WALL_SHYNESS_SHARE: f32 = 0.4;
/// An agent walks round a body whose spine reaches this far from its middle, in the agent's radii.
const MIN_BARRING_SPINE_RADII: f64 = 1.5;
/// It does so within this gap, once it has been held up for this long.
const BARRED_GAP_RADII: f64 = 3.0;
const BARRED_BODY_TIMES: f32 = 1.0;
/// How much the direction of its goal counts in the choice of an end, against 1 for the nearer end.
const GOAL_WEIGHT: f64 = 0.4;

pub(super) fn adjust(agents: &Agents, buffers: &mut StepBuffers) {
    let StepBuffers { avoidance, movers, desired, walls, active_chunks, .. } = buffers;
    let Agents { location, held_up_time, traits, .. } = agents;
    let spine = |row: usize| avoidance.hulls()[row].spine_at(movers[row].position());
    map_rows!(desired reading [location, held_up_time, traits] where active_chunks => |rows|
    for (row, desired, location, &held_up, traits) in rows {
        if held_up > BARRED_BODY_TIMES && location.is_active() {
            let is_long = |&other: &usize| spine(other).half_length > MIN_BARRING_SPINE_RADII * traits.radius;
            let way_round = avoidance.neighbours(row).filter(is_long).find_map(|other| {
                let (own, theirs, wish) = (spine(row), spine(other), desired.velocity);
                let [own_ahead, ahead] = own.nearest(&theirs);
                let (towards, distance) = (theirs.at(ahead) - own.at(own_ahead)).normalize_and_length();
                let gap = distance - traits.radius - agents.traits[other].radius;
                let is_barred = ahead.abs() < theirs.half_length
                    && gap < BARRED_GAP_RADII * traits.radius
                    && towards.dot(wish) > 0.5 * wish.length()
                    && f64::from(movers[row].course().distance) > distance;
                let end = ahead / theirs.half_length + GOAL_WEIGHT * wish.normalize_or_zero().dot(theirs.forward);
                is_barred.then(|| theirs.forward * wish.length().copysign(end))
            });
            desired.velocity = way_round.unwrap_or(desired.velocity);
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
