//! One whose way stays jammed tries another.
//!
//! It takes a detour that costs no more than it has waited already, nor than it expects to wait yet.
//! So no jam costs it more than about twice what foresight would have.

use muster_avoid::Mover;
use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use crate::step::Steering;
use crate::task::Task;

/// At less than this share of its pace, an agent is in a jam.
const JAMMED: f32 = 0.3;
/// It looks for another way once it has waited this many seconds.
const PATIENCE: f32 = 6.0;
/// Its recent headway is a mean over about this many seconds.
const MEMORY: f32 = 5.0;
/// A place that is wider than this many radii is no bottleneck: one can walk round the jam.
const WIDEST_NECK: f64 = 40.0;
/// The neck is looked for up to this many radii ahead of the queue's head.
const NECK_AHEAD: u32 = 8;
/// A jam has cleared once no one is slow within this many radii of its neck.
const CLEARING: f64 = 8.0;

/// How an agent has got on lately.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Delay {
    /// For how long it has been in a jam, in seconds.
    waited: f32,
    /// Its recent speed along its way.
    headway: f32,
}

impl Delay {
    /// Counts this step, and tells whether the agent has run out of patience.
    #[inline]
    pub(super) fn is_long(&mut self, mover: &Mover, dt: f32) -> bool {
        let bearing = mover.course();
        let headway = mover.velocity().dot(bearing.direction);
        self.headway += (headway - self.headway) * (dt * (1.0 / MEMORY));
        self.waited =
            (self.waited + dt.copysign(JAMMED * bearing.speed - headway)).clamp(0.0, f32::MAX);
        self.waited >= PATIENCE
    }
}

/// The necks that have been looked at in this step, and whether each is still jammed.
#[derive(Default)]
pub(super) struct Jams(Vec<([DVec2; 2], bool)>);

impl Jams {
    /// One who keeps clear of a jam that has cleared takes the shortest way again.
    pub fn forget_if_cleared(&mut self, steering: &mut Steering<'_>, row: usize) {
        let agents = &*steering.agents;
        let barrier = agents.way[row].barrier().filter(|_| steering.is_time_to_plan(row));
        let Some(neck @ [left, right]) = barrier else { return };
        let blocks = |other: usize| {
            let (point, traits) = (agents.point(other), &agents.traits[other]);
            plane::nearest_on_segment(point, left, right).distance(point) < CLEARING * traits.radius
                && agents.motion(other).length() < f64::from(JAMMED) * traits.speed
                && agents.way[other].barrier().is_none()
        };
        let known = self.0.iter().find(|it| it.0 == neck).map(|it| it.1);
        let is_jammed = known.unwrap_or_else(|| (0..agents.len()).any(blocks));
        self.0.extend(known.is_none().then_some((neck, is_jammed)));
        if !is_jammed {
            steering.agents.way[row].forget();
        }
    }
}

/// Sends one who has waited long round its jam, if that pays.
pub(super) fn consider(steering: &mut Steering<'_>, row: usize) {
    let head = head_of_queue(steering, row);
    super::impasse::note(steering, row, head);
    let agents = &*steering.agents;
    let Task::Go(trip) = &agents.task[row] else { return };
    let Some([left, right]) = neck_ahead_of(steering, head) else { return };
    let Delay { waited, headway } = agents.conduct[row].delay;
    let to_wait = agents.point(row).distance(left.midpoint(right)) / f64::from(headway.max(1e-3));
    let detour = agents.traits[row].speed * to_wait.min(waited.into());
    if steering.go_round(row, trip.company(), [left, right], detour) {
        steering.agents.conduct[row].delay.waited = 0.0;
    }
}

/// Goes from each to the neighbour who is nearest to the same goal, while they too are jammed.
fn head_of_queue(steering: &Steering<'_>, row: usize) -> usize {
    let bearing = |row: usize| steering.movers[row].course();
    let before = |&behind: &usize| {
        let goes_first = |&other: &usize| {
            let (theirs, own) = (bearing(other), bearing(behind));
            theirs.goal == own.goal
                && theirs.distance < own.distance
                && steering.movers[other].velocity().length() < JAMMED * theirs.speed
        };
        steering
            .avoidance
            .neighbours(behind)
            .filter(goes_first)
            .min_by(|&a, &b| bearing(a).distance.total_cmp(&bearing(b).distance))
    };
    std::iter::successors(Some(row), before).last().unwrap_or(row)
}

/// The shortest line from wall to wall across the way just ahead of an agent, or one across
/// the foot of the link that it waits for.
fn neck_ahead_of(steering: &Steering<'_>, row: usize) -> Option<[DVec2; 2]> {
    let (traits, ahead) =
        (&steering.agents.traits[row], steering.movers[row].course().direction.as_dvec2());
    let (mesh, place) = (steering.terrain.current(traits.mesh), steering.agents.place(row)?);
    if let Some((_, [entry, _])) = steering.agents.way[row].next_link() {
        return Some([1.0, -1.0].map(|side| entry.xy() + DVec2::X * side * traits.radius));
    }
    let chord = |(steps, slant): (u32, i32)| {
        let middle =
            mesh.raycast_from(place, place.point + ahead * traits.radius * f64::from(steps)).end;
        let across = plane::direction(0.4 * f64::from(slant)).rotate(ahead.perp()) * traits.radius;
        let ends = [across, -across].map(|way| {
            let sight = mesh.raycast_from(middle, middle.point + way * WIDEST_NECK);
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
