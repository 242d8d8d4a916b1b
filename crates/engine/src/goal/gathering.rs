//! The crowds that are sent to one point: each agent gets a spot round the point, so that none has to
//! shove.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use muster_avoid::Avoidance;
use muster_geom::{DVec2, DiscGrid, Point, assignment, plane};
use muster_nav::Mesh;
use muster_nav::internal::{CornerChain, GoalSearch, MeshPoint};

use super::dispatch::Dispatch;
use super::move_order::MoveState;
use super::steering::Steering;
use super::task::Task;
use super::{Claim, GroupGoal};
use crate::path::{Path, PathRequest};
use crate::state::{AgentView, Traits};

/// The share of the ground that a gathered crowd covers.
const GROUND_COVER_SHARE: f64 = 0.4;
/// The gap between a spot and the spots and slots of other groups.
const SPARE_ROOM_RADII: f64 = 0.4;
/// Bodies that differ more in size do not share one spiral of spots.
const MAX_RADIUS_RATIO: f64 = 1.35;
/// Spots this far apart on a spiral lie evenly, and in no visible rows.
const GOLDEN_ANGLE_RADIANS: f64 = 2.399_963_229_728_653;
/// Among walls, the spiral is followed for at most this many spots for each that is wanted.
const TRIES_PER_SPOT: usize = 300;
const MAX_FAILED_TRIES: usize = 300_000;
/// An order searches this many polygons for the sides from which its agents will come. Agents from
/// farther off are taken to come straight, and trade their spots later.
const MAX_APPROACH_POLYGONS: u32 = 8_000;

/// The radius of the disc that this many bodies fill.
pub(crate) fn crowd_radius(count: f64, body_radius: f64) -> f64 {
    body_radius * (count / GROUND_COVER_SHARE).sqrt()
}

impl Dispatch<'_> {
    /// Deals the spots round `goal` among `rows`, which come from `starts`, and all others who are on
    /// their way there. Those who have arrived or have other goals keep theirs, as do formations.
    /// Returns the spots of `rows`.
    pub(super) fn deal_spots(
        &mut self,
        (rows, mut starts): (&[usize], Vec<Point>),
        (goal, centre): (Point, MeshPoint),
        widest: &Traits,
    ) -> Vec<Option<Point>> {
        let (agents, mut radius) = (self.context.agents, widest.room());
        let (mut others, mut taken) = (Vec::new(), Vec::new());
        let recipients = OnceCell::new();
        let mesh = self.context.terrain.current(widest.mesh);
        let is_on_storey = |point: Point| {
            point.z().is_none_or(|z| (z - mesh.height(centre)).abs() < widest.height)
        };
        for (&id, group_goal) in &self.goals.of_group {
            if let GroupGoal::Formation(formation) = group_goal
                && rows.iter().all(|&row| agents.group(row) != id)
            {
                let discs = formation
                    .claim
                    .iter()
                    .flat_map(Claim::discs)
                    .filter(|disc| is_on_storey(disc.0));
                taken.extend(discs.map(|(point, radius)| (point.xy(), radius)));
            }
        }
        for (row, task) in self.goals.tasks.iter().enumerate() {
            if let Task::Go(state) = task
                && let Some(spot) = state.spot().filter(|&spot| is_on_storey(spot))
                && !state.is_blocked
                && !recipients.get_or_init(|| BTreeSet::from_iter(rows)).contains(&row)
            {
                let ratio = agents.traits(row).room() / widest.room();
                if state.has_arrived
                    || state.goal != goal
                    || ratio.max(1.0 / ratio) > MAX_RADIUS_RATIO
                {
                    taken.push((spot.xy(), agents.traits(row).room()));
                } else {
                    let last_stop = state.order.via.last().filter(|_| !state.is_on_last_leg());
                    starts.push(last_stop.copied().unwrap_or(agents.feet(row)));
                    radius = radius.max(agents.traits(row).room());
                    others.push(row);
                }
            }
        }
        let mut spots = assign_spots(mesh, centre, &starts, radius, &taken);
        for (row, spot) in others.into_iter().zip(spots.split_off(rows.len())) {
            if let (Task::Go(state), Some(spot)) = (&mut self.goals.tasks[row], spot) {
                (state.extras_mut().spot, state.is_settled) = (Some(spot), false);
                if state.has_fanned_out {
                    self.paths.of_agent[row].clear();
                }
            }
        }
        spots
    }
}

/// For each start, a spot near the centre and clear of the `taken` discs, if there is room.
fn assign_spots(
    mesh: &Mesh,
    centre: MeshPoint,
    starts: &[Point],
    body_radius: f64,
    taken: &[(DVec2, f64)],
) -> Vec<Option<Point>> {
    let mut search = GoalSearch::new(mesh, centre, centre.point, None);
    let mut occupied = DiscGrid::new(body_radius);
    taken.iter().for_each(|&(point, radius)| occupied.add(point, radius));
    let spots = nearest_spots(mesh, centre, &mut search, starts.len(), &occupied);
    let mut assigned = vec![None; starts.len()];
    // Straightens each path: seen from the centre, an agent comes from as far away as its path is
    // long.
    let max_work = search.progress().work().saturating_add(MAX_APPROACH_POLYGONS);
    let unrolled = |&start: &Point| {
        let budget = max_work.saturating_sub(search.progress().work());
        let path = (budget > 0)
            .then(|| mesh.locate(start))
            .flatten()
            .and_then(|start| path_to_centre(mesh, (&mut search, budget), start, centre));
        path.map_or(start.xy(), |(length, corners)| {
            let last = corners.iter().last().map_or(start.xy(), |corner| corner.point.xy());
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

/// The length of the path from a point to the centre, and that path's corners.
fn path_to_centre(
    mesh: &Mesh,
    (search, budget): (&mut GoalSearch, u32),
    mesh_point: MeshPoint,
    centre: MeshPoint,
) -> Option<(f64, CornerChain)> {
    if mesh.region_of(mesh_point) != mesh.region_of(centre) {
        return None;
    }
    let corners = search.path_within(mesh, mesh_point, f64::INFINITY, budget).found()?.corners;
    let (next, beyond) =
        corners.first().map_or((centre.point, 0.0), |(it, beyond)| (it.point.xy(), beyond));
    Some((mesh_point.point.distance(next) + beyond, corners))
}

fn nearest_spots(
    mesh: &Mesh,
    centre: MeshPoint,
    search: &mut GoalSearch,
    count: usize,
    occupied: &DiscGrid,
) -> Vec<MeshPoint> {
    let body_radius = occupied.radius;
    let (mut found, z) = (Vec::new(), mesh.point_of(centre).z());
    for turn in 0..(TRIES_PER_SPOT * count).min(count + MAX_FAILED_TRIES) {
        let reach = crowd_radius(turn as f64 + 0.5, body_radius);
        let spot = centre.point + plane::direction(turn as f64 * GOLDEN_ANGLE_RADIANS) * reach;
        let mesh_point = (occupied.gap(spot) >= SPARE_ROOM_RADII * body_radius)
            .then(|| mesh.locate(Point::on(spot, z)).or_else(|| z.and_then(|_| mesh.locate(spot))))
            .flatten();
        found.extend(mesh_point.and_then(|mesh_point| {
            Some((path_to_centre(mesh, (search, u32::MAX), mesh_point, centre)?.0, mesh_point))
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

/// A neighbour whose path to its spot crosses the agent's, as when the agent came later than planned.
pub(super) fn trading_partner(
    (agents, avoidance, tasks): (AgentView<'_>, &Avoidance, &[Task]),
    row: usize,
    state: &MoveState,
) -> Option<usize> {
    let (own, point, radius) = (state.spot()?, agents.point(row), agents.traits(row).radius);
    avoidance.neighbours(row).find(|&other| {
        let Task::Go(theirs) = &tasks[other] else { return false };
        let crosses = |spot: Point| {
            (agents.point(other) - point).dot(spot.xy() - own.xy()) < -radius * radius
        };
        theirs.has_fanned_out
            && theirs.spot().is_some_and(crosses)
            && theirs.goal.xy().distance(state.goal.xy())
                < theirs.order.crowd_radius.max(state.order.crowd_radius)
            && (theirs.order.number == state.order.number || agents.traits(other).radius == radius)
    })
}

pub(super) fn trade_spots(steering: &mut Steering<'_>, row: usize, state: &mut MoveState) {
    if let Some(other) =
        trading_partner((steering.agents, steering.avoidance, steering.tasks), row, state)
        && let Task::Go(theirs) = &mut steering.tasks[other]
    {
        std::mem::swap(&mut state.extras_mut().spot, &mut theirs.extras_mut().spot);
        theirs.is_settled = false;
        steering.clear_path(row);
        steering.clear_path(other);
    }
}
