//! Plans agents' ways, with the searches that they share, and a few in each step.

mod way;

use muster_geom::{DVec2, Point, Random};
use muster_nav::internal::{MeshId, Place, SharedSearch};
use muster_nav::{Mesh, Region};
use serde::{Deserialize, Serialize};

pub(crate) use self::way::{Edit, Way};

/// The searches that are kept for the next who asks.
const KEPT_SEARCHES: usize = 32;
/// The searches that a step may start. Others wait their turn.
const SEARCHES_PER_STEP: u32 = 64;
/// An agent checks its way once in this many steps.
const STEPS_PER_REVIEW: u64 = 8;
/// One who is jostled plans again after this many checks: the crowd may have carried it to where
/// another way is shorter.
const REVIEWS_PER_PLAN: u64 = 8;
/// An agent rounds corners at this many radii. In a crowd each adds up to this share of the
/// throng's radius, so that a stream keeps its width.
const BERTH: f64 = 1.0;
const STREAM: f64 = 0.6;

/// Who asks the way.
pub(crate) struct Walker<'a> {
    pub lot: u64,
    pub radius: f64,
    pub place: Place,
    pub mesh: &'a Mesh,
    pub mesh_id: MeshId,
    /// The radius of the crowd that has the same goal, if one has.
    pub throng: Option<f64>,
    pub is_jostled: bool,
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
pub(crate) struct Router {
    /// The most recently used is the last.
    #[serde(serialize_with = "muster_store::unhashed")]
    kept: Vec<Kept>,
    step: u64,
    searches: u32,
    /// How many ways it has ever planned.
    pub plans: u64,
}

/// The point nearest to a goal that can be reached from a place, and how far short of it that is.
pub(crate) fn end_of_way(mesh: &Mesh, from: Place, goal: Point) -> (Place, f64) {
    let end = mesh.nearest_place(goal, Some(mesh.region_of(from))).unwrap_or(from);
    let meant = goal.z().filter(|_| mesh.is_level()).and_then(|_| mesh.nearest_place(goal, None));
    let storey =
        meant.map(|meant| mesh.height(meant)).filter(|&z| !mesh.is_on_storey(end, Some(z)));
    (end, (goal.xy() - end.point).extend(storey.map_or(0.0, |z| z - mesh.height(end))).length())
}

impl Router {
    pub fn start_step(&mut self, step: u64) {
        (self.step, self.searches) = (step, 0);
    }

    pub fn is_turn_of(&self, lot: u64) -> bool {
        (self.step + lot).is_multiple_of(STEPS_PER_REVIEW)
    }

    /// True in each of the agent's turns, and halfway between them.
    pub fn is_half_turn_of(&self, lot: u64) -> bool {
        (self.step + lot).is_multiple_of(STEPS_PER_REVIEW / 2)
    }

    /// The agent's random numbers for this step.
    pub fn random(&self, lot: u64) -> Random {
        Random::keyed(&[lot, self.step])
    }

    /// True in one of every few of the agent's turns.
    pub fn is_time_to_plan(&self, lot: u64) -> bool {
        (self.step + lot).is_multiple_of(STEPS_PER_REVIEW * REVIEWS_PER_PLAN)
    }

    pub fn forget_searches(&mut self) {
        self.kept.clear();
    }

    /// The point to walk towards now; none while the walker waits for a search. The goal may move.
    #[inline]
    pub fn aim(&mut self, way: &mut Way, walker: &Walker<'_>, goal: Point) -> Option<DVec2> {
        let is_at_turn = !way.is_straight() && walker.place.point.distance(way.aim) < walker.radius;
        if way.goal.is_none() || self.is_turn_of(walker.lot) || is_at_turn {
            self.review(way, walker, goal);
        }
        if way.is_straight() && way.goal == Some(way.end) {
            (way.goal, way.end, way.aim) = (Some(goal), goal, goal.xy());
        }
        way.goal.map(|_| way.aim)
    }

    /// Takes a way that does not cross the barrier, if there is one that is at most `detour` longer.
    pub fn go_round(
        &mut self,
        way: &mut Way,
        walker: &Walker<'_>,
        barrier: [DVec2; 2],
        detour: f64,
    ) -> bool {
        let Some(goal) = way.goal else { return false };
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
        let limit = way.distance_from(walker.place.point) + detour;
        self.plan(way, walker, goal, Some(known.unwrap_or(barrier)), limit)
            && way.advance(walker.mesh, walker.place)
    }

    fn review(&mut self, way: &mut Way, walker: &Walker<'_>, goal: Point) {
        let Walker { mesh, place, .. } = *walker;
        let slack = 0.1 * way.distance_from(place.point);
        let still_serves =
            way.goal.is_some_and(|planned| planned.xyz().distance(goal.xyz()) <= slack);
        let is_due = walker.is_jostled
            && walker.throng.is_some()
            && !way.is_straight()
            && self.is_time_to_plan(walker.lot);
        if still_serves && !is_due && !way.is_stale && way.advance(mesh, place) {
            return;
        }
        let is_plain_sailing = way.barrier.is_none()
            && mesh.has_even_costs()
            && (goal.z().is_some() || !mesh.is_level());
        if is_plain_sailing && mesh.sees(place, goal) {
            way.lay(goal, (goal, 0.0), place.point.distance(goal.xy()), std::iter::empty(), 0.0);
        } else if self.plan(way, walker, goal, way.barrier, f64::INFINITY) {
            way.advance(mesh, place);
        } else {
            way.barrier = None;
        }
    }

    /// Tells whether there was time to, and a way that costs less than `limit`.
    fn plan(
        &mut self,
        way: &mut Way,
        walker: &Walker<'_>,
        goal: Point,
        barrier: Option<[DVec2; 2]>,
        limit: f64,
    ) -> bool {
        let Walker { mesh, place, .. } = *walker;
        let key = (walker.mesh_id, mesh.region_of(place), goal);
        let mut kept =
            match self.kept.iter().rposition(|kept| (kept.key, kept.barrier) == (key, barrier)) {
                Some(index) => self.kept.remove(index),
                None if self.searches == SEARCHES_PER_STEP => return false,
                None => {
                    self.searches += 1;
                    let (end, shortfall) = end_of_way(mesh, place, goal);
                    Kept {
                        key,
                        barrier,
                        end: (mesh.point_of(end), shortfall),
                        search: SharedSearch::new(mesh, end, place.point, barrier),
                    }
                }
            };
        let berth = BERTH * walker.radius
            + STREAM * walker.throng.unwrap_or(0.0) * Random::keyed(&[walker.lot]).unit();
        let found = kept
            .search
            .way(mesh, place, limit)
            .map(|(cost, corners)| way.lay(goal, kept.end, cost, corners, berth));
        if found.is_some() {
            way.barrier = barrier;
            self.plans += 1;
        }
        // One agent's own search must not push out those that many use.
        let is_full = self.kept.len() >= KEPT_SEARCHES;
        if is_full && walker.throng.is_some() {
            self.kept.remove(0);
        }
        if !is_full || walker.throng.is_some() {
            self.kept.push(kept);
        }
        found.is_some()
    }
}
