//! A crowd that is sent to one point: each agent gets a spot round the point, so that none has to
//! shove.

use std::sync::Arc;

use muster_geom::{DVec2, Point, assignment, plane};
use muster_nav::Mesh;
use muster_nav::internal::{MeshPoint, SharedSearch};

use super::move_order::MoveState;
use super::steering::Steering;
use super::task::Task;
use crate::path::{Path, PathRequest};

/// The share of the ground that a gathered crowd covers.
const GROUND_COVER_SHARE: f64 = 0.4;
/// Spots this far apart on a spiral lie evenly, and in no visible rows.
const GOLDEN_ANGLE_RADIANS: f64 = 2.399_963_229_728_653;
/// Among walls, the spiral is followed for at most this many spots for each that is wanted.
const TRIES_PER_SPOT: usize = 300;
const MAX_FAILED_TRIES: usize = 300_000;

/// The radius of the disc that this many bodies fill.
pub(super) fn crowd_radius(count: f64, body_radius: f64) -> f64 {
    body_radius * (count / GROUND_COVER_SHARE).sqrt()
}

/// For each start, a spot near the centre, if there is room.
pub(super) fn assign_spots(
    mesh: &Mesh,
    centre: MeshPoint,
    starts: &[Point],
    body_radius: f64,
) -> Vec<Option<Point>> {
    let mut search = SharedSearch::new(mesh, centre, centre.point, None);
    let spots = nearest_spots(mesh, centre, &mut search, starts.len(), body_radius);
    let mut assigned = vec![None; starts.len()];
    // Straightens each path: seen from the centre, an agent comes from as far away as its path is
    // long.
    let unrolled = |&start: &Point| {
        let path = mesh
            .locate(start)
            .and_then(|mesh_point| path_to_centre(mesh, &mut search, mesh_point, centre));
        path.map_or(start.xy(), |(length, last)| {
            centre.point + (last - centre.point).normalize_or_zero() * length
        })
    };
    let approaches: Vec<DVec2> = starts[..spots.len()].iter().map(unrolled).collect();
    let flat: Vec<DVec2> = spots.iter().map(|spot| spot.point).collect();
    for (member, spot) in assignment::assign_roughly(&approaches, &flat).into_iter().enumerate() {
        assigned[member] = Some(mesh.point_of(spots[spot as usize]));
    }
    assigned
}

/// The length of the path from a point to the centre, and the start of that path's last segment.
fn path_to_centre(
    mesh: &Mesh,
    search: &mut SharedSearch,
    mesh_point: MeshPoint,
    centre: MeshPoint,
) -> Option<(f64, DVec2)> {
    if mesh.region_of(mesh_point) != mesh.region_of(centre) {
        return None;
    }
    let corners = search.path(mesh, mesh_point, f64::INFINITY)?.1.map(|corner| corner.point.xy());
    let (length, last) = corners
        .fold((0.0, mesh_point.point), |(length, from), to| (length + from.distance(to), to));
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
    for turn in 0..(TRIES_PER_SPOT * count).min(count + MAX_FAILED_TRIES) {
        let reach = crowd_radius(turn as f64 + 0.5, body_radius);
        let spot = centre.point + plane::direction(turn as f64 * GOLDEN_ANGLE_RADIANS) * reach;
        let mesh_point = mesh.locate(Point::on(spot, z)).or_else(|| mesh.locate(spot));
        found.extend(mesh_point.and_then(|mesh_point| {
            Some((path_to_centre(mesh, search, mesh_point, centre)?.0, mesh_point))
        }));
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

/// Whether it is time to leave the shared path for the agent's own spot.
pub(super) fn is_time_to_fan_out(
    state: &MoveState,
    path: &Path,
    request: &PathRequest<'_>,
) -> bool {
    let Some(spot) = state.spot() else { return false };
    let is_near = path.distance_from(request.mesh_point.point)
        < 1.5 * state.order.crowd_radius.max(spot.xy().distance(path.end()));
    path.end().distance(state.order.centre) < request.radius
        && (is_near
            || (path.is_straight() && request.mesh.has_line_of_sight(request.mesh_point, spot)))
}

/// Trades spots with a neighbour if their paths would cross, as when the agent came later than
/// planned.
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
