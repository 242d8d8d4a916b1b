//! Plans agents' paths. Agents with one goal share a search, and each step has a budget of work for
//! searches.

use muster_geom::{DVec2, Point, Random};
use muster_nav::internal::{GoalSearch, MeshId, MeshPoint, SearchOutcome};
use muster_nav::{Mesh, Terrain};
use serde::{Deserialize, Serialize};

use super::corridor::Path;
use super::search_cache::SearchCache;
use crate::state::{Context, STEPS_PER_REPLAN, STEPS_PER_REVIEW, Tick};

/// The default budget of a step, in polygons that searches enter: this many for each agent, and no less
/// than the minimum.
const BUDGET_POLYGONS_PER_AGENT: u32 = 5;
const MIN_BUDGET_POLYGONS: u32 = 20_000;
/// Handing a path to an agent takes as long as a search takes for this many polygons.
const POLYGONS_PER_PLAN: u32 = 12;
/// An agent this far from its waypoint raycasts only once in this many steps.
pub(super) const FAR_WAYPOINT_RADII: f64 = 15.0;
pub(super) const STEPS_PER_FAR_RAYCAST: u64 = 4 * STEPS_PER_REVIEW;
/// An agent plans anew if the path back to its next corner is this much longer than a straight
/// line.
const MAX_REJOIN_DETOUR_RADII: f64 = 6.0;
/// An agent rounds corners at this distance.
const CORNER_CLEARANCE_RADII: f64 = 1.0;
/// A body adds this share of half its spine, and of its turning radius.
const SWING_SHARE: f64 = 0.5;
/// In a crowd, each agent adds up to this share of the crowd's radius to its clearance at corners,
/// so that a stream keeps its width.
const CROWD_CLEARANCE_SHARE: f64 = 0.6;

/// What the planner needs to know of the agent that asks for a path.
pub(crate) struct PathRequest<'a> {
    pub seed: u64,
    pub tick: Tick,
    pub radius: f64,
    /// The room that a long body, or one that drives arcs, needs at a corner beside its radius.
    pub swing: f64,
    pub mesh_point: MeshPoint,
    pub mesh: &'a Mesh,
    pub mesh_id: MeshId,
    /// The radius of the crowd that shares the agent's goal, if there is such a crowd.
    pub crowd_radius: Option<f64>,
    pub is_held_up: bool,
    pub is_by_wall: bool,
}

impl<'a> PathRequest<'a> {
    /// None for an agent that is off the mesh.
    #[inline]
    pub fn of(context: &Context<'a>, row: usize, crowd_radius: Option<f64>) -> Option<Self> {
        let (agents, traits) = (context.agents, context.agents.traits(row));
        Some(Self {
            seed: agents.seed(row),
            tick: context.tick(row),
            radius: traits.radius,
            swing: if traits.has_hull {
                SWING_SHARE * (traits.half_spine() + f64::from(traits.turn_radius))
            } else {
                0.0
            },
            mesh_point: agents.mesh_point(row)?,
            mesh: context.terrain.current(traits.mesh),
            mesh_id: traits.mesh,
            crowd_radius,
            is_held_up: agents.is_held_up_for(row, 0.0),
            is_by_wall: agents.location(row).is_by_wall(),
        })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PathPlanner {
    #[serde(serialize_with = "muster_store::unhashed")]
    cache: SearchCache,
    /// Replaces the default budget.
    pub budget: Option<u32>,
    /// What is left of this step's budget.
    #[serde(skip)]
    work_left: u32,
    /// How many paths have been planned since the world began.
    pub plan_count: u64,
}

/// The point nearest to a goal that can be reached from `from`, and its distance from the goal.
pub(crate) fn nearest_reachable(mesh: &Mesh, from: MeshPoint, goal: Point) -> (MeshPoint, f64) {
    let end = mesh.nearest_mesh_point(goal, Some(mesh.region_of(from))).unwrap_or(from);
    let goal_on_mesh =
        goal.z().filter(|_| mesh.is_level()).and_then(|_| mesh.nearest_mesh_point(goal, None));
    let storey = goal_on_mesh
        .map(|goal_on_mesh| mesh.height(goal_on_mesh))
        .filter(|&z| !mesh.is_on_storey(end, Some(z)));
    let mut offset = goal.xy() - end.point;
    // A goal that a body stands on is reached beside that body.
    if offset != DVec2::ZERO && offset.length() < mesh.distance_kept_from(goal.xy()) {
        offset = DVec2::ZERO;
    }
    (end, offset.extend(storey.map_or(0.0, |z| z - mesh.height(end))).length())
}

impl PathPlanner {
    pub fn start_step(&mut self, agents: usize) {
        let default = (BUDGET_POLYGONS_PER_AGENT * agents as u32).max(MIN_BUDGET_POLYGONS);
        self.work_left = self.budget.unwrap_or(default);
        self.cache.start_step();
    }

    /// Takes over what it can of the searches of the world that a restored one replaces.
    pub fn reuse_searches(&mut self, at_hand: &Self, terrains: [&Terrain; 2]) {
        self.cache.reuse(&at_hand.cache, |id| {
            matches!(terrains.map(|it| it.get(id)), [Some(own), Some(other)] if std::ptr::eq(own, other))
        });
    }

    /// Call this when meshes have been freed.
    pub fn keep_searches_on(&mut self, terrain: &Terrain) {
        self.cache.keep_those_on(terrain);
    }

    /// Whether this review should raycast along the path. A long raycast is slow, and an agent far
    /// from its waypoint loses little by seeing late what is in sight, unless a wall holds it up.
    #[inline]
    pub fn is_raycast_due(&self, path: &Path, request: &PathRequest<'_>) -> bool {
        let far = FAR_WAYPOINT_RADII * request.radius;
        !path.is_planned()
            || path.is_stale()
            || (request.is_held_up && request.is_by_wall)
            || request.mesh_point.point.distance_squared(path.waypoint()) < far * far
            || request.tick.is_every(STEPS_PER_FAR_RAYCAST)
    }

    pub fn forget_searches(&mut self) {
        self.cache.clear();
    }

    /// The point to walk towards now; none while the agent waits for a search. The goal may move.
    #[inline]
    pub fn next_waypoint(
        &mut self,
        path: &mut Path,
        request: &PathRequest<'_>,
        goal: Point,
    ) -> Option<DVec2> {
        // An agent that waits for a search has looked for a straight line already.
        let waits =
            path.is_pending() && self.work_left == 0 && !request.tick.is_every(STEPS_PER_REPLAN);
        let is_due = !waits
            && self.is_review_due(path, request.tick, request.mesh_point.point, request.radius);
        if is_due && !self.repair(path, request, goal) && !self.rejoin(path, request, goal) {
            match self.plan(path, request, goal, path.barrier(), f64::INFINITY) {
                PlanResult::Done => _ = path.advance(request.mesh, request.mesh_point),
                PlanResult::NoPath => path.drop_barrier(),
                PlanResult::Pending => path.await_search(),
            }
        }
        path.follow_goal(goal);
        path.is_planned().then(|| path.waypoint())
    }

    /// The same point if it can be found without a search.
    #[inline]
    pub fn next_waypoint_without_search(
        &self,
        path: &mut Path,
        request: &PathRequest<'_>,
        goal: Point,
    ) -> Option<DVec2> {
        let is_due =
            self.is_review_due(path, request.tick, request.mesh_point.point, request.radius);
        (!is_due || self.repair(path, request, goal)).then(|| {
            path.follow_goal(goal);
            path.waypoint()
        })
    }

    #[inline]
    pub fn is_review_due(&self, path: &Path, tick: Tick, point: DVec2, radius: f64) -> bool {
        let is_at_corner =
            !path.is_straight() && point.distance_squared(path.waypoint()) < radius * radius;
        !path.is_planned() || tick.is_every(STEPS_PER_REVIEW) || is_at_corner
    }

    /// A path to the goal that does not cross the barrier, if one costs less than `limit`.
    pub fn try_path(
        &mut self,
        request: &PathRequest<'_>,
        goal: Point,
        barrier: Option<[DVec2; 2]>,
        limit: f64,
    ) -> Option<Path> {
        let mut path = Path::default();
        (self.plan(&mut path, request, goal, barrier, limit) == PlanResult::Done
            && path.advance(request.mesh, request.mesh_point))
        .then_some(path)
    }

    /// Brings the path up to date without a search, and tells whether that succeeded.
    pub fn repair(&self, path: &mut Path, request: &PathRequest<'_>, goal: Point) -> bool {
        let PathRequest { mesh, mesh_point, .. } = *request;
        let slack = || 0.1 * path.distance_from(mesh_point.point);
        let is_same_goal = path.goal().is_some_and(|planned| {
            planned == goal || planned.xyz().distance(goal.xyz()) <= slack()
        });
        let is_replan_due = request.is_held_up
            && request.crowd_radius.is_some()
            && !path.is_straight()
            && request.tick.is_every(STEPS_PER_REPLAN);
        if is_same_goal && !is_replan_due && !path.is_stale() && path.advance(mesh, mesh_point) {
            return true;
        }
        let can_go_straight = path.barrier().is_none()
            && (goal.z().is_some() || !mesh.is_level())
            && mesh.has_line_of_sight(mesh_point, goal)
            && mesh.is_cheapest_line(mesh.point_of(mesh_point), goal);
        if can_go_straight {
            *path = Path::straight_to(goal);
        }
        can_go_straight
    }

    /// Plans only the short path back, for an agent that was pushed out of sight of its next
    /// corner.
    fn rejoin(&mut self, path: &mut Path, request: &PathRequest<'_>, goal: Point) -> bool {
        let PathRequest { mesh, mesh_point, .. } = *request;
        let can_rejoin =
            request.crowd_radius.is_none() && path.goal() == Some(goal) && !path.is_stale();
        let corner = path.next_corner().filter(|_| can_rejoin && self.work_left > 0);
        let Some(corner) = corner.and_then(|corner| mesh.locate(corner)) else { return false };
        let limit =
            mesh_point.point.distance(corner.point) + MAX_REJOIN_DETOUR_RADII * request.radius;
        let mut search = GoalSearch::new(mesh, corner, mesh_point.point, path.barrier());
        let found = search.path(mesh, mesh_point, limit);
        self.spend(search.progress().work());
        found.map(|found| path.prepend_corners(&found.corners)).is_some()
            && path.advance(mesh, mesh_point)
    }

    /// Looks for a path that costs less than `limit`, as far as the step's budget goes.
    fn plan(
        &mut self,
        path: &mut Path,
        request: &PathRequest<'_>,
        goal: Point,
        barrier: Option<[DVec2; 2]>,
        limit: f64,
    ) -> PlanResult {
        if self.work_left == 0 {
            return PlanResult::Pending;
        }
        let mut search = self.cache.take(request, goal, barrier);
        let (goal, work_before) = (search.query.goal, search.progress.work());
        let (outcome, end) = search.path(request, limit, self.work_left);
        self.spend(search.progress.work().saturating_sub(work_before));
        self.cache.put_back(search, request.crowd_radius.is_some());
        match outcome {
            SearchOutcome::Found(found) => {
                let clearance = CORNER_CLEARANCE_RADII * request.radius
                    + request.swing
                    + CROWD_CLEARANCE_SHARE
                        * request.crowd_radius.unwrap_or(0.0)
                        * Random::keyed(&[request.seed]).unit();
                path.set_corridor(goal, end, found, (clearance, barrier));
                self.plan_count = self.plan_count.wrapping_add(1);
                PlanResult::Done
            }
            SearchOutcome::NoPath => PlanResult::NoPath,
            SearchOutcome::Unfinished => PlanResult::Pending,
        }
    }

    fn spend(&mut self, search_work: u32) {
        self.work_left =
            self.work_left.saturating_sub(search_work.saturating_add(POLYGONS_PER_PLAN));
    }
}

#[derive(PartialEq)]
enum PlanResult {
    Done,
    NoPath,
    Pending,
}
