//! A crowd that is sent to one point: each gets a spot round it, so that no one has to shove.

use std::sync::Arc;

use muster_geom::{DVec2, Point, assignment, plane};
use muster_nav::Mesh;
use muster_nav::internal::{MeshPoint, SharedSearch};

use super::move_order::MoveState;
use super::steering::Steering;
use super::task::Task;
use crate::path::{Path, PathRequest};

/// The share of the ground that a gathered crowd covers.
const COVER: f64 = 0.4;
/// In radians. Spots that far apart on a spiral lie evenly, and in no visible rows.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
/// Among walls, the spiral is followed for at most this many spots for each that is wanted.
const TRIES_PER_SPOT: usize = 300;
const MOST_TRIES_IN_VAIN: usize = 300_000;

/// The radius of the disc that this many bodies fill.
pub(super) fn crowd_radius(count: f64, body_radius: f64) -> f64 {
    body_radius * (count / COVER).sqrt()
}

/// For each who starts at one of the `starts`, a spot near the `centre`, if there is room.
pub(super) fn assign_spots(
    mesh: &Mesh,
    centre: MeshPoint,
    starts: &[Point],
    body_radius: f64,
) -> Vec<Option<Point>> {
    let mut search = SharedSearch::new(mesh, centre, centre.point, None);
    let spots = nearest_spots(mesh, centre, &mut search, starts.len(), body_radius);
    let mut dealt = vec![None; starts.len()];
    // Seen from the centre, each comes from as far away as its way is long.
    let unrolled = |&start: &Point| {
        let way =
            mesh.locate(start).and_then(|place| way_between(mesh, &mut search, place, centre));
        way.map_or(start.xy(), |(length, last)| {
            centre.point + (last - centre.point).normalize_or_zero() * length
        })
    };
    let approaches: Vec<DVec2> = starts[..spots.len()].iter().map(unrolled).collect();
    let flat: Vec<DVec2> = spots.iter().map(|spot| spot.point).collect();
    for (member, spot) in assignment::assign_roughly(&approaches, &flat).into_iter().enumerate() {
        dealt[member] = Some(mesh.point_of(spots[spot as usize]));
    }
    dealt
}

/// The length of the way from a place to the centre, and the point from which its last leg starts.
fn way_between(
    mesh: &Mesh,
    search: &mut SharedSearch,
    place: MeshPoint,
    centre: MeshPoint,
) -> Option<(f64, DVec2)> {
    if mesh.region_of(place) != mesh.region_of(centre) {
        return None;
    }
    let corners = search.path(mesh, place, f64::INFINITY)?.1.map(|corner| corner.point.xy());
    let (length, last) =
        corners.fold((0.0, place.point), |(length, from), to| (length + from.distance(to), to));
    Some((length + last.distance(centre.point), last))
}

fn nearest_spots(
    mesh: &Mesh,
    centre: MeshPoint,
    search: &mut SharedSearch,
    count: usize,
    body_radius: f64,
) -> Vec<MeshPoint> {
    let (mut found, z) = (Vec::new(), mesh.point_of(centre).z());
    for turn in 0..(TRIES_PER_SPOT * count).min(count + MOST_TRIES_IN_VAIN) {
        let reach = crowd_radius(turn as f64 + 0.5, body_radius);
        let spot = centre.point + plane::direction(turn as f64 * GOLDEN_ANGLE) * reach;
        let place = mesh.locate(Point::on(spot, z)).or_else(|| mesh.locate(spot));
        found.extend(
            place.and_then(|place| Some((way_between(mesh, search, place, centre)?.0, place))),
        );
        let is_round_over = (turn + 1).is_multiple_of(count);
        if is_round_over
            && found.iter().filter(|&&(length, _)| length <= reach + body_radius).count() >= count
        {
            break;
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().take(count).map(|(_, spot)| spot).collect()
}

/// Whether it is time to leave the common way for the agent's own spot.
pub(super) fn is_time_to_fan_out(state: &MoveState, way: &Path, walker: &PathRequest<'_>) -> bool {
    let Some(spot) = state.spot() else { return false };
    let is_near = way.distance_from(walker.mesh_point.point)
        < 1.5 * state.order.crowd_radius.max(spot.xy().distance(way.end()));
    way.end().distance(state.order.centre) < walker.radius
        && (is_near
            || (way.is_straight() && walker.mesh.has_line_of_sight(walker.mesh_point, spot)))
}

/// Trades spots with a neighbour if their ways would cross, as when it came later than planned.
pub(super) fn trade_spots(steering: &mut Steering<'_>, row: usize, state: &mut MoveState) {
    let Some(own) = state.spot() else { return };
    let agents = steering.agents;
    let (point, radius) = (agents.point(row), agents.traits(row).radius);
    for other in steering.avoidance.neighbours(row) {
        let offset = agents.point(other) - point;
        if let Task::Go(theirs) = &mut steering.tasks[other]
            && let Some(spot) = theirs.spot()
            && theirs.has_fanned_out
            && Arc::ptr_eq(&theirs.order, &state.order)
            && offset.dot(spot.xy() - own.xy()) < -radius * radius
        {
            (state.extras_mut().spot, theirs.extras_mut().spot) = (Some(spot), Some(own));
            theirs.is_settled = false;
            steering.paths.of_agent[row].clear();
            steering.paths.of_agent[other].clear();
            return;
        }
    }
}
