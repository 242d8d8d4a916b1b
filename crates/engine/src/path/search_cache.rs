//! The searches that are kept for later requests. A snapshot holds only what each is for and how far it
//! has got, and the search is repeated from that when it is next needed.

use std::sync::Arc;

use muster_geom::{DVec2, Point};
use muster_nav::internal::{GoalSearch, MeshId, MeshPoint, SearchOutcome, SearchProgress};
use muster_nav::{Mesh, Terrain};
use serde::{Deserialize, Serialize};

use super::planner::{PathRequest, nearest_reachable};

/// The most searches that are kept.
const MAX_SEARCHES: usize = 32;
/// A search that no one has asked for this many steps is dropped.
const MAX_IDLE_STEPS: u32 = 256;
/// An unfinished search goes on for an agent whose goal has moved by this share of its distance.
const MAX_GOAL_DRIFT_SHARE: f64 = 0.1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SearchCache {
    /// The most recently used is the last.
    searches: Vec<CachedSearch>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct CachedSearch {
    pub query: SearchQuery,
    pub progress: SearchProgress,
    /// The seed of the agent that waits for the search to go on.
    waiter: Option<u64>,
    idle_steps: u32,
    /// Clones of a world share the search until one of them uses it.
    #[serde(skip)]
    live: Option<Arc<LiveSearch>>,
}

/// All that a search follows from, beside its mesh.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SearchQuery {
    mesh: MeshId,
    pub goal: Point,
    barrier: Option<[DVec2; 2]>,
    /// The first start, and the rank of its polygon.
    start: (DVec2, u32),
    /// Whether a crowd has this goal.
    is_shared: bool,
}

#[derive(Clone, Debug)]
struct LiveSearch {
    search: GoalSearch,
    end: (Point, f64),
}

impl SearchCache {
    pub fn start_step(&mut self) {
        self.searches.retain_mut(|cached| {
            cached.idle_steps = cached.idle_steps.saturating_add(1);
            cached.idle_steps <= MAX_IDLE_STEPS
        });
    }

    pub fn clear(&mut self) {
        self.searches.clear();
    }

    /// Drops the searches on meshes that are gone.
    pub fn keep_those_on(&mut self, terrain: &Terrain) {
        self.searches.retain(|cached| terrain.get(cached.query.mesh).is_some());
    }

    /// Spares a restored world the searches that the world at hand has brought just as far.
    pub fn reuse(&mut self, at_hand: &Self, is_same_mesh: impl Fn(MeshId) -> bool) {
        for cached in self.searches.iter_mut().filter(|cached| is_same_mesh(cached.query.mesh)) {
            let is_same = |other: &&CachedSearch| {
                (other.query, other.progress) == (cached.query, cached.progress)
            };
            cached.live =
                at_hand.searches.iter().find(is_same).and_then(|other| other.live.clone());
        }
    }

    /// Takes out the search that serves the request, or starts one.
    pub fn take(
        &mut self,
        request: &PathRequest<'_>,
        goal: Point,
        barrier: Option<[DVec2; 2]>,
    ) -> CachedSearch {
        let PathRequest { mesh, mesh_point, .. } = *request;
        // Else a chaser far from its prey would start a new search in every step, and finish none.
        let has_drifted = |cached: &CachedSearch| {
            cached.waiter == Some(request.seed)
                && cached.query.goal.xyz().distance(goal.xyz())
                    < MAX_GOAL_DRIFT_SHARE * mesh_point.point.distance(goal.xy())
        };
        let serves = |cached: &CachedSearch| {
            (cached.query.mesh, cached.query.barrier) == (request.mesh_id, barrier)
                && (cached.query.goal == goal || has_drifted(cached))
                && cached
                    .start_on(mesh)
                    .is_some_and(|it| mesh.region_of(it) == mesh.region_of(mesh_point))
        };
        match self.searches.iter().rposition(serves) {
            Some(index) => self.searches.remove(index),
            None => CachedSearch {
                query: SearchQuery {
                    mesh: request.mesh_id,
                    goal,
                    barrier,
                    start: (mesh_point.point, mesh.rank_of(mesh_point)),
                    is_shared: request.crowd_radius.is_some(),
                },
                progress: SearchProgress::default(),
                waiter: None,
                idle_steps: 0,
                live: None,
            },
        }
    }

    /// One agent's finished search must not evict the searches that crowds share.
    pub fn put_back(&mut self, search: CachedSearch, is_shared: bool) {
        let is_full = self.searches.len() >= MAX_SEARCHES;
        if is_full && !is_shared && search.waiter.is_none() {
            return;
        }
        if is_full {
            self.searches.remove(0);
        }
        self.searches.push(CachedSearch { idle_steps: 0, ..search });
    }
}

impl CachedSearch {
    fn start_on(&self, mesh: &Mesh) -> Option<MeshPoint> {
        mesh.at_rank(self.query.start.1, self.query.start.0)
    }

    /// Goes on searching for the request's start. Also returns where the search's paths end, and how
    /// far short of the goal that point is.
    pub fn path(
        &mut self,
        request: &PathRequest<'_>,
        limit: f64,
        budget: u32,
    ) -> (SearchOutcome, (Point, f64)) {
        let (mesh, start) =
            (request.mesh, self.start_on(request.mesh).unwrap_or(request.mesh_point));
        let live = Arc::make_mut(self.live.get_or_insert_with(|| {
            let (end, shortfall) = nearest_reachable(mesh, start, self.query.goal);
            let begin = if self.query.is_shared { GoalSearch::new } else { GoalSearch::own };
            let mut search = begin(mesh, end, start.point, self.query.barrier);
            search.catch_up(mesh, self.progress);
            Arc::new(LiveSearch { search, end: (mesh.point_of(end), shortfall) })
        }));
        let outcome = live.search.path_within(mesh, request.mesh_point, limit, budget);
        self.progress = live.search.progress();
        self.waiter = matches!(outcome, SearchOutcome::Unfinished).then_some(request.seed);
        (outcome, live.end)
    }
}
