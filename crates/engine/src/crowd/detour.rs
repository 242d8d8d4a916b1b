//! One whose way stays jammed tries another.
//!
//! It takes a detour that costs no more than it has waited already, nor than it expects to wait yet.
//! So no jam costs it more than about twice what foresight would have.

use muster_geom::{DVec2, plane};

use crate::step::Steering;
use crate::task::Task;

/// At less than this share of its pace, an agent is in a jam.
const JAMMED: f64 = 0.3;
/// It looks for another way once it has waited this many seconds.
const PATIENCE: f64 = 6.0;
/// Its recent headway is a mean over about this many seconds.
const MEMORY: f64 = 5.0;
/// A place that is wider than this many radii is no bottleneck: one can walk round the jam.
const WIDEST_NECK: f64 = 40.0;
/// The neck is looked for up to this many radii ahead of the queue's head.
const NECK_AHEAD: u32 = 8;
/// A jam has cleared once no one is slow within this many radii of its neck.
const CLEARING: f64 = 8.0;

/// Those who keep clear of a jam that has cleared take the shortest way again.
pub(super) fn forget_cleared_jams(steering: &mut Steering<'_>) {
    let mut known: Vec<([DVec2; 2], bool)> = Vec::new();
    for row in 0..steering.agents.len() {
        if !steering.is_time_to_plan(row) {
            continue;
        }
        let agents = &*steering.agents;
        let Some(neck @ [left, right]) = agents.way[row].barrier() else { continue };
        let blocks = |other: usize| {
            let (point, traits) = (agents.point(other), &agents.traits[other]);
            plane::nearest_on_segment(point, left, right).distance(point) < CLEARING * traits.radius
                && agents.motion(other).length() < JAMMED * traits.speed
                && agents.way[other].barrier().is_none()
        };
        let is_jammed = known.iter().find(|it| it.0 == neck).map(|it| it.1).unwrap_or_else(|| {
            known.push((neck, (0..agents.len()).any(blocks)));
            known[known.len() - 1].1
        });
        if !is_jammed {
            steering.agents.way[row].forget();
        }
    }
}

pub(super) fn consider(steering: &mut Steering<'_>, row: usize) {
    let (bearing, agents, dt) = (steering.bearings[row], &mut *steering.agents, steering.dt);
    let (headway, speed) = (agents.motion(row).dot(bearing.ahead), agents.traits[row].speed);
    let Task::Go(trip) = &mut agents.task[row] else { return };
    trip.headway += (headway - trip.headway) * dt / MEMORY;
    trip.waited = (trip.waited + if headway < JAMMED * bearing.speed { dt } else { -dt }).max(0.0);
    let (waited, headway, company) = (trip.waited, trip.headway, trip.company());
    if waited < PATIENCE || !steering.is_time_to_plan(row) {
        return;
    }
    let Some([left, right]) = neck_ahead_of(steering, head_of_queue(steering, row)) else { return };
    let to_wait = steering.agents.point(row).distance(left.midpoint(right)) / headway.max(1e-3);
    if steering.go_round(row, company, [left, right], speed * to_wait.min(waited))
        && let Task::Go(trip) = &mut steering.agents.task[row]
    {
        trip.waited = 0.0;
    }
}

/// Goes from each to the neighbour who is nearest to the same goal, while they too are jammed.
fn head_of_queue(steering: &Steering<'_>, row: usize) -> usize {
    let (bearings, agents) = (&*steering.bearings, &*steering.agents);
    let before = |&behind: &usize| {
        let goes_first = |&other: &usize| {
            let (theirs, own) = (&bearings[other], &bearings[behind]);
            theirs.end == own.end
                && theirs.distance < own.distance
                && agents.motion(other).length() < JAMMED * theirs.speed
        };
        steering
            .avoidance
            .neighbours(behind)
            .filter(goes_first)
            .min_by(|&a, &b| bearings[a].distance.total_cmp(&bearings[b].distance))
    };
    std::iter::successors(Some(row), before).last().unwrap_or(row)
}

/// The shortest line from wall to wall across the way just ahead of an agent, or one across
/// the foot of the link that it waits for.
fn neck_ahead_of(steering: &Steering<'_>, row: usize) -> Option<[DVec2; 2]> {
    let (traits, ahead) = (&steering.agents.traits[row], steering.bearings[row].ahead);
    let (mesh, place) =
        (steering.terrain.current(traits.mesh), steering.agents.footing[row].place?);
    if let Some((_, [entry, _])) = steering.agents.way[row].next_link() {
        return Some([1.0, -1.0].map(|side| entry.xy() + DVec2::X * side * traits.radius));
    }
    let chord = |(steps, slant): (u32, i32)| {
        let middle = mesh.look(place, place.point + ahead * traits.radius * f64::from(steps)).end;
        let across = plane::direction(0.4 * f64::from(slant)).rotate(ahead.perp()) * traits.radius;
        let ends = [across, -across].map(|way| {
            let sight = mesh.look(middle, middle.point + way * WIDEST_NECK);
            // A line that only grazes a corner is no neck.
            let is_square = sight.wall?.normalize_or_zero().dot(way).abs() < 0.5 * traits.radius;
            is_square.then_some(sight.end.point + way / 2.0)
        });
        Some([ends[0]?, ends[1]?])
    };
    let chords = (1..=NECK_AHEAD)
        .flat_map(|steps| (-3..=3).map(move |slant| (steps, slant)))
        .filter_map(chord);
    chords.min_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d)))
}
