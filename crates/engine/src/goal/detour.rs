//! An agent whose path stays jammed tries another.
//!
//! The agent takes a detour that costs no more than it has waited already, nor more than it expects to
//! wait yet. So no jam costs it more than about twice what foresight would have.

use muster_avoid::Mover;
use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use super::impasse;
use super::steering::Steering;
use super::task::Task;
use crate::path::PathRequest;

/// An agent below this share of its speed is in a jam.
const JAMMED_SPEED_SHARE: f32 = 0.3;
/// An agent looks for a detour once it has been in a jam this long.
const MAX_WAIT_SECONDS: f32 = 6.0;
/// An agent's recent speed is a mean over about this time.
const SPEED_MEMORY_SECONDS: f32 = 5.0;
/// A wider passage is no bottleneck, as agents can walk round the jam in it.
const MAX_NECK_WIDTH_RADII: f64 = 40.0;
/// How far ahead of a queue's head the neck is looked for.
const NECK_SEARCH_RADII: u32 = 8;
/// A jam has cleared once no agent within this distance of its neck is slow.
const CLEARED_RADII: f64 = 8.0;

/// How an agent has got on lately.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Delay {
    jammed_seconds: f32,
    /// Along the agent's path, in m/s.
    recent_speed: f32,
}

impl Delay {
    /// Counts this step, and tells whether the agent has waited long enough to look for a detour.
    #[inline]
    pub fn update(&mut self, mover: &Mover, dt: f32) -> bool {
        let course = mover.course();
        let speed = mover.velocity().dot(course.direction);
        self.recent_speed += (speed - self.recent_speed) * (dt * (1.0 / SPEED_MEMORY_SECONDS));
        let change = dt.copysign(JAMMED_SPEED_SHARE * course.speed - speed);
        self.jammed_seconds = (self.jammed_seconds + change).clamp(0.0, f32::MAX);
        self.jammed_seconds >= MAX_WAIT_SECONDS
    }
}

/// The necks that have been checked in this step, and whether each is still jammed.
#[derive(Default)]
pub(super) struct JamChecks(Vec<([DVec2; 2], bool)>);

impl JamChecks {
    /// An agent on a detour takes the shortest path again once the jam has cleared.
    pub fn end_detour_if_cleared(&mut self, steering: &mut Steering<'_>, row: usize) {
        let agents = steering.agents;
        let barrier = steering.path(row).barrier().filter(|_| steering.is_replan_step(row));
        let Some(neck @ [left, right]) = barrier else { return };
        let jams_the_neck = |other: usize| {
            let (point, traits) = (agents.point(other), agents.traits(other));
            let distance = plane::nearest_on_segment(point, left, right).distance(point);
            distance < CLEARED_RADII * traits.radius
                && agents.velocity_xy(other).length() < f64::from(JAMMED_SPEED_SHARE) * traits.speed
                && steering.path(other).barrier().is_none()
        };
        let known = self.0.iter().find(|check| check.0 == neck).map(|check| check.1);
        let is_jammed = known.unwrap_or_else(|| (0..agents.len()).any(jams_the_neck));
        self.0.extend(known.is_none().then_some((neck, is_jammed)));
        if !is_jammed {
            steering.clear_path(row);
        }
    }
}

/// Sends an agent that has waited long round its jam, if that pays.
pub(crate) fn consider_detour(steering: &mut Steering<'_>, row: usize, delay: &mut Delay) {
    let head = head_of_queue(steering, row);
    impasse::update(steering, row, head);
    let Task::Go(state) = steering.task(row) else { return };
    let Some(neck @ [left, right]) = neck_ahead_of(steering, head) else { return };
    let Some(request) = PathRequest::of(steering, row, state.crowd_at_stop()) else { return };
    let to_neck = steering.agents.point(row).distance(left.midpoint(right));
    let seconds_to_wait = to_neck / f64::from(delay.recent_speed.max(1e-3));
    let max_extra_length =
        steering.agents.traits(row).speed * seconds_to_wait.min(delay.jammed_seconds.into());
    let paths = &mut *steering.paths;
    if paths.planner.plan_detour(&mut paths.of_agent[row], &request, neck, max_extra_length) {
        delay.jammed_seconds = 0.0;
    }
}

/// Goes from each agent to its jammed neighbour that is nearest to the same goal.
fn head_of_queue(steering: &Steering<'_>, row: usize) -> usize {
    let distance = |row: usize| steering.course(row).distance;
    let next_in_queue = |&behind: &usize| {
        let goes_first = |&other: &usize| {
            let (theirs, own) = (steering.course(other), steering.course(behind));
            theirs.goal == own.goal
                && theirs.distance < own.distance
                && steering.movers[other].velocity().length() < JAMMED_SPEED_SHARE * theirs.speed
        };
        let ahead = steering.neighbours(behind).filter(goes_first);
        ahead.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    };
    std::iter::successors(Some(row), next_in_queue).last().unwrap_or(row)
}

/// The shortest line from wall to wall across the path just ahead of an agent, or a line across the
/// foot of the link that the agent waits for.
fn neck_ahead_of(steering: &Steering<'_>, row: usize) -> Option<[DVec2; 2]> {
    let radius = steering.agents.traits(row).radius;
    let ahead = steering.course(row).direction.as_dvec2();
    let (mesh, start) = (steering.mesh(row), steering.agents.mesh_point(row)?);
    if let Some((_, [entry, _])) = steering.path(row).next_link() {
        return Some([1.0, -1.0].map(|side| entry.xy() + DVec2::X * side * radius));
    }
    let chord = |(radii, slant): (u32, i32)| {
        let middle = mesh.raycast_from(start, start.point + ahead * radius * f64::from(radii)).end;
        let across = plane::direction(0.4 * f64::from(slant)).rotate(ahead.perp()) * radius;
        let ends = [across, -across].map(|side| {
            let ray = mesh.raycast_from(middle, middle.point + side * MAX_NECK_WIDTH_RADII);
            // A line that only grazes a corner is no neck.
            let is_square = ray.wall?.normalize_or_zero().dot(side).abs() < 0.5 * radius;
            is_square.then_some(ray.end.point + side / 2.0)
        });
        Some([ends[0]?, ends[1]?])
    };
    let chords = (1..=NECK_SEARCH_RADII)
        .flat_map(|radii| (-3..=3).map(move |slant| (radii, slant)))
        .filter_map(chord);
    chords.min_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d)))
}
