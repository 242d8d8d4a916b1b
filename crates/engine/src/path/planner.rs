//! Plans agents' ways, with the searches that they share, and a few in each step.

use muster_geom::{DVec2, Point, Random};
use muster_nav::internal::{MeshId, MeshPoint, SharedSearch};
use muster_nav::{Mesh, Region};
use serde::{Deserialize, Serialize};

use super::corridor::Path;
use crate::state::{Context, STEPS_PER_REPLAN, STEPS_PER_REVIEW, Tick};

/// The searches that are kept for the next who asks.
const KEPT_SEARCHES: usize = 32;
/// The searches that a step may start. Others wait their turn.
const SEARCHES_PER_STEP: u32 = 64;
/// One who is this many radii from where it aims looks only in one of this many checks.
const FAR_SIGHT: f64 = 15.0;
const REVIEWS_PER_FAR_LOOK: u64 = 4;
/// Once the way back to its next turn is this many radii longer than a straight one, it plans anew.
const STRAYING: f64 = 6.0;
/// An agent rounds corners at this many radii. In a crowd each adds up to this share of the
/// throng's radius, so that a stream keeps its width.
const BERTH: f64 = 1.0;
const STREAM: f64 = 0.6;

/// Who asks the way.
pub(crate) struct PathRequest<'a> {
    pub seed: u64,
    pub tick: Tick,
    pub radius: f64,
    pub mesh_point: MeshPoint,
    pub mesh: &'a Mesh,
    pub mesh_id: MeshId,
    /// The radius of the crowd that has the same goal, if one has.
    pub crowd_radius: Option<f64>,
    pub is_held_up: bool,
}

impl<'a> PathRequest<'a> {
    /// None for one who is off the mesh.
    #[inline]
    pub fn of(context: &Context<'a>, row: usize, crowd_radius: Option<f64>) -> Option<Self> {
        let (agents, traits) = (context.agents, context.agents.traits(row));
        Some(Self {
            seed: agents.seed(row),
            tick: context.tick(row),
            radius: traits.radius,
            mesh_point: agents.mesh_point(row)?,
            mesh: context.terrain.current(traits.mesh),
            mesh_id: traits.mesh,
            crowd_radius,
            is_held_up: agents.is_held_up_for(row, 0.0),
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Kept {
    key: (MeshId, Region, Point),
    barrier: Option<[DVec2; 2]>,
    /// Where its ways end, and how far short of the goal that is.
    end: (Point, f64),
    search: SharedSearch,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PathPlanner {
    /// The most recently used is the last.
    #[serde(serialize_with = "muster_store::unhashed")]
    kept: Vec<Kept>,
    /// How many searches this step has started.
    #[serde(skip)]
    searches: u32,
    /// How many ways it has ever planned.
    pub plan_count: u64,
}

/// The point nearest to a goal that can be reached from a mesh_point, and how far short of it that is.
pub(crate) fn nearest_reachable(mesh: &Mesh, from: MeshPoint, goal: Point) -> (MeshPoint, f64) {
    let end = mesh.nearest_mesh_point(goal, Some(mesh.region_of(from))).unwrap_or(from);
    let meant =
        goal.z().filter(|_| mesh.is_level()).and_then(|_| mesh.nearest_mesh_point(goal, None));
    let storey =
        meant.map(|meant| mesh.height(meant)).filter(|&z| !mesh.is_on_storey(end, Some(z)));
    (end, (goal.xy() - end.point).extend(storey.map_or(0.0, |z| z - mesh.height(end))).length())
}

impl PathPlanner {
    pub fn start_step(&mut self) {
        self.searches = 0;
    }

    /// Whether a way is worth its look along a long line in this turn. One who walks freely towards
    /// a far point loses little by seeing late that the next is in sight.
    #[inline]
    pub fn is_raycast_due(&self, way: &Path, walker: &PathRequest<'_>) -> bool {
        let far = FAR_SIGHT * walker.radius;
        !way.is_planned()
            || way.is_stale()
            || walker.is_held_up
            || walker.mesh_point.point.distance_squared(way.waypoint()) < far * far
            || walker.tick.is_every(STEPS_PER_REVIEW * REVIEWS_PER_FAR_LOOK)
    }

    pub fn forget_searches(&mut self) {
        self.kept.clear();
    }

    /// The point to walk towards now; none while the walker waits for a search. The goal may move.
    #[inline]
    pub fn next_waypoint(
        &mut self,
        way: &mut Path,
        walker: &PathRequest<'_>,
        goal: Point,
    ) -> Option<DVec2> {
        if self.is_review_due(way, walker.tick, walker.mesh_point.point, walker.radius)
            && !self.repair(way, walker, goal)
            && !self.rejoins(way, walker, goal)
        {
            if self.plan(way, walker, goal, way.barrier(), f64::INFINITY) {
                way.advance(walker.mesh, walker.mesh_point);
            } else {
                way.drop_barrier();
            }
        }
        way.follow(goal);
        way.is_planned().then(|| way.waypoint())
    }

    #[inline]
    pub fn is_review_due(&self, way: &Path, tick: Tick, point: DVec2, radius: f64) -> bool {
        let is_at_turn =
            !way.is_straight() && point.distance_squared(way.waypoint()) < radius * radius;
        !way.is_planned() || tick.is_every(STEPS_PER_REVIEW) || is_at_turn
    }

    /// Takes a way that does not cross the barrier, if there is one that is at most `detour` longer.
    pub fn plan_detour(
        &mut self,
        way: &mut Path,
        walker: &PathRequest<'_>,
        barrier: [DVec2; 2],
        detour: f64,
    ) -> bool {
        let Some(goal) = way.goal() else { return false };
        // Each who asks has found the jam a little differently, and one search should serve them all.
        let is_same = |[a, b]: &[DVec2; 2]| {
            a.midpoint(*b).distance(barrier[0].midpoint(barrier[1]))
                < a.distance(*b) + 4.0 * walker.radius
        };
        let known = self
            .kept
            .iter()
            .filter(|kept| kept.key.0 == walker.mesh_id)
            .filter_map(|kept| kept.barrier)
            .find(is_same);
        let limit = way.distance_from(walker.mesh_point.point) + detour;
        self.plan(way, walker, goal, Some(known.unwrap_or(barrier)), limit)
            && way.advance(walker.mesh, walker.mesh_point)
    }

    /// Brings the way up to date, and tells whether that could be done without a search.
    pub fn repair(&self, way: &mut Path, walker: &PathRequest<'_>, goal: Point) -> bool {
        let PathRequest { mesh, mesh_point, .. } = *walker;
        let slack = || 0.1 * way.distance_from(mesh_point.point);
        let still_serves = way.goal().is_some_and(|planned| {
            planned == goal || planned.xyz().distance(goal.xyz()) <= slack()
        });
        let is_due = walker.is_held_up
            && walker.crowd_radius.is_some()
            && !way.is_straight()
            && walker.tick.is_every(STEPS_PER_REPLAN);
        if still_serves && !is_due && !way.is_stale() && way.advance(mesh, mesh_point) {
            return true;
        }
        let is_plain_sailing = way.barrier().is_none()
            && mesh.has_uniform_cost()
            && (goal.z().is_some() || !mesh.is_level())
            && mesh.has_line_of_sight(mesh_point, goal);
        if is_plain_sailing {
            *way = Path::straight_to(goal);
        }
        is_plain_sailing
    }

    /// One who has been pushed out of sight of its next turn needs only the short way back to that.
    fn rejoins(&mut self, way: &mut Path, walker: &PathRequest<'_>, goal: Point) -> bool {
        let PathRequest { mesh, mesh_point, .. } = *walker;
        let is_its_own =
            walker.crowd_radius.is_none() && way.goal() == Some(goal) && !way.is_stale();
        let turn = way.next_turn().filter(|_| is_its_own && self.searches < SEARCHES_PER_STEP);
        let Some(turn) = turn.and_then(|turn| mesh.locate(turn)) else { return false };
        self.searches += 1;
        let limit = mesh_point.point.distance(turn.point) + STRAYING * walker.radius;
        let mut search = SharedSearch::new(mesh, turn, mesh_point.point, way.barrier());
        search.path(mesh, mesh_point, limit).map(|(_, corners)| way.put_first(corners)).is_some()
            && way.advance(mesh, mesh_point)
    }

    /// Tells whether there was time to, and a way that costs less than `limit`.
    fn plan(
        &mut self,
        way: &mut Path,
        walker: &PathRequest<'_>,
        goal: Point,
        barrier: Option<[DVec2; 2]>,
        limit: f64,
    ) -> bool {
        let PathRequest { mesh, mesh_point, .. } = *walker;
        let key = (walker.mesh_id, mesh.region_of(mesh_point), goal);
        let mut kept =
            match self.kept.iter().rposition(|kept| (kept.key, kept.barrier) == (key, barrier)) {
                Some(index) => self.kept.remove(index),
                None if self.searches == SEARCHES_PER_STEP => return false,
                None => {
                    self.searches += 1;
                    let (end, shortfall) = nearest_reachable(mesh, mesh_point, goal);
                    Kept {
                        key,
                        barrier,
                        end: (mesh.point_of(end), shortfall),
                        search: SharedSearch::new(mesh, end, mesh_point.point, barrier),
                    }
                }
            };
        let berth = BERTH * walker.radius
            + STREAM * walker.crowd_radius.unwrap_or(0.0) * Random::keyed(&[walker.seed]).unit();
        let found = kept
            .search
            .path(mesh, mesh_point, limit)
            .map(|(cost, corners)| way.lay(goal, kept.end, cost, corners, (berth, barrier)));
        if found.is_some() {
            self.plan_count += 1;
        }
        // One agent's own search must not push out those that many use.
        let is_full = self.kept.len() >= KEPT_SEARCHES;
        if is_full && walker.crowd_radius.is_some() {
            self.kept.remove(0);
        }
        if !is_full || walker.crowd_radius.is_some() {
            self.kept.push(kept);
        }
        found.is_some()
    }
}
