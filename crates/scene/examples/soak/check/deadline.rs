//! The time by which every order must be carried out, from the scene's geometry alone.

use muster_geom::{Bounds, DVec3};

use super::bodies::{BodyCheck, TrackedAgent};
use crate::generate::{Archetype, GroupFacts, LAST_EDIT_SECONDS, LastOrder, RandomScene};

/// Others in the way may halve an agent's pace.
const MIN_PACE_SHARE: f64 = 0.5;
/// A driven herd moves in fits and starts, and strays have to be fetched.
const MIN_DRIVEN_PACE_SHARE: f64 = 0.15;
/// Each lane of a gate passes one body in the time that the body walks this far.
const HEADWAY_RADII: f64 = 8.0;
/// A group gets a fixed time to settle or to give up, and the time to walk this far.
const SETTLING_SECONDS: f64 = 20.0;
const SETTLING_RADII: f64 = 100.0;

/// The longest walk of any agent from where it is at the last edit, plus the queue of all agents at the narrowest gate.
pub fn deadline(generated: &RandomScene, bodies: &BodyCheck<'_>) -> f64 {
    let geometry = &generated.geometry;
    // A path goes at most half way round each solid, and a detour at most across the layout and back.
    let solids = geometry.solids.iter().filter(|solid| solid.stands_at(LAST_EDIT_SECONDS));
    let diagonal = Bounds::of(geometry.layout.iter().copied()).size().length();
    let detour = solids.map(|solid| solid.footprint.perimeter() / 2.0).sum::<f64>().min(diagonal);
    let (mut longest_walk, mut queue) = (0.0f64, 0.0);
    for body in bodies.all.iter().filter(|body| body.is_present) {
        let facts = &generated.groups[body.group as usize];
        let is_driven = matches!(facts.last_order, Some(LastOrder::Penned { .. }));
        let pace = facts.speed[0] * if is_driven { MIN_DRIVEN_PACE_SHARE } else { MIN_PACE_SHARE };
        let metres = route_length(body, facts, diagonal) + detour;
        longest_walk =
            longest_walk.max(metres / pace + SETTLING_RADII * body.reach() / facts.speed[0]);
        let lanes = geometry
            .gate_widths
            .iter()
            .map(|width| width / (2.0 * body.radius))
            .filter(|&lanes| lanes >= 1.0);
        if let Some(lanes) = lanes.reduce(f64::min).filter(|_| facts.kind != Archetype::Flyers) {
            queue += HEADWAY_RADII * body.reach() / facts.speed[0] / lanes.floor();
        }
    }
    LAST_EDIT_SECONDS + SETTLING_SECONDS + longest_walk + queue
}

/// The straight lines through the order's points. A pursuit may lead across the whole layout.
fn route_length(body: &TrackedAgent, facts: &GroupFacts, diagonal: f64) -> f64 {
    let through = |points: &[DVec3]| {
        points.iter().fold((body.at, 0.0), |(at, sum), &next| (next, sum + at.distance(next)))
    };
    let (last_stop, so_far) = through(&facts.stops);
    match &facts.last_order {
        Some(LastOrder::Go(goals, _) | LastOrder::Each(goals)) => {
            so_far + goals.iter().map(|goal| goal.distance(last_stop)).fold(0.0, f64::max)
        }
        Some(LastOrder::Penned { middle, .. }) => body.at.distance(*middle),
        Some(LastOrder::Patrol([first, second])) => through(&[*first, *second, *first]).1,
        Some(LastOrder::Pursue(_)) => diagonal,
        None => 0.0,
    }
}
