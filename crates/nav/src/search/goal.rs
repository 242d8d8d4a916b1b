//! The search that a world runs for its agents. It can be paused, and on a large mesh it trades a little
//! length for speed.

use muster_geom::DVec2;
use serde::{Deserialize, Serialize};

use super::coarse::CoarseSearch;
use super::{CornerChain, SharedSearch};
use crate::Mesh;
use crate::mesh::MeshPoint;

/// On a mesh with fewer polygons, an exact search of all of it takes only a few steps. Its paths spread a
/// crowd over more streets than the coarse search's do.
const MIN_POLYGONS_FOR_COARSE_SEARCH: usize = 8192;
/// The same for a search that serves one agent, as thousands of those may be waiting.
const MIN_POLYGONS_FOR_OWN_COARSE_SEARCH: usize = 2048;
/// On a larger mesh, the exact search serves the starts that it reaches with this much work.
const MAX_EXACT_WORK: u32 = 256;

/// A path from a start to a search's goal.
#[derive(Clone, Debug)]
pub struct FoundPath {
    /// The length, weighted by the costs of zones and links.
    pub cost: f64,
    /// The corners between the start and the goal.
    pub corners: CornerChain,
}

/// The answer to a request for a path.
#[derive(Clone, Debug)]
pub enum SearchOutcome {
    /// The search has found this path.
    Found(FoundPath),
    /// No path costs less than the limit.
    NoPath,
    /// The search has used up its work, and can go on later.
    Unfinished,
}

impl SearchOutcome {
    /// The path, if one was found.
    pub fn found(self) -> Option<FoundPath> {
        if let Self::Found(path) = self { Some(path) } else { None }
    }
}

/// How far a search has got. A search that is brought this far again gives the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchProgress {
    exact: u32,
    coarse: u32,
}

impl SearchProgress {
    /// In units of about what it takes to enter one polygon.
    pub fn work(self) -> u32 {
        self.exact.saturating_add(self.coarse)
    }
}

/// One search that serves every start with the same goal. A rebuild of the mesh invalidates it.
#[derive(Clone, Debug)]
pub struct GoalSearch {
    goal: MeshPoint,
    aim: DVec2,
    exact: SharedSearch,
    max_exact_work: u32,
    coarse: Option<CoarseSearch>,
}

impl GoalSearch {
    /// A search for paths to `goal` that do not cross the `barrier`. It is quickest for starts near
    /// `aim`.
    pub fn new(mesh: &Mesh, goal: MeshPoint, aim: DVec2, barrier: Option<[DVec2; 2]>) -> Self {
        Self::coarse_from(MIN_POLYGONS_FOR_COARSE_SEARCH, mesh, goal, aim, barrier)
    }

    /// As [`Self::new`], for one of many agents that each have their own goal.
    pub fn own(mesh: &Mesh, goal: MeshPoint, aim: DVec2, barrier: Option<[DVec2; 2]>) -> Self {
        Self::coarse_from(MIN_POLYGONS_FOR_OWN_COARSE_SEARCH, mesh, goal, aim, barrier)
    }

    fn coarse_from(
        min_polygons: usize,
        mesh: &Mesh,
        goal: MeshPoint,
        aim: DVec2,
        barrier: Option<[DVec2; 2]>,
    ) -> Self {
        // The coarse search knows nothing of costs, links and barriers.
        let may_be_coarse = mesh.polygons.count() >= min_polygons
            && mesh.has_no_costs_or_links()
            && barrier.is_none();
        let max_exact_work = if may_be_coarse { MAX_EXACT_WORK } else { u32::MAX };
        Self {
            goal,
            aim,
            exact: SharedSearch::new(mesh, goal, aim, barrier),
            max_exact_work,
            coarse: None,
        }
    }

    /// The work done so far.
    pub fn progress(&self) -> SearchProgress {
        SearchProgress {
            exact: self.exact.work,
            coarse: self.coarse.as_ref().map_or(0, |it| it.work),
        }
    }

    /// Repeats the work of an earlier search with the same goal, aim and barrier.
    pub fn catch_up(&mut self, mesh: &Mesh, progress: SearchProgress) {
        self.exact.work_until(mesh, progress.exact);
        if progress.coarse > 0 {
            self.coarse(mesh).work_until(mesh, progress.coarse);
        }
    }

    /// A path from `start` that costs less than `limit`, if about `budget` more work finds one.
    pub fn path_within(
        &mut self,
        mesh: &Mesh,
        start: MeshPoint,
        limit: f64,
        budget: u32,
    ) -> SearchOutcome {
        let before = self.exact.work;
        let max_work = before.saturating_add(budget).min(self.max_exact_work);
        match self.exact.chain(mesh, start, mesh.point_of(self.goal), limit, max_work) {
            SearchOutcome::Unfinished if self.exact.work >= self.max_exact_work => {
                let budget = budget.saturating_sub(self.exact.work - before);
                let coarse = self.coarse(mesh);
                coarse.path(mesh, start, limit, coarse.work.saturating_add(budget))
            }
            outcome => outcome,
        }
    }

    /// As [`Self::path_within`], however much work it takes.
    pub fn path(&mut self, mesh: &Mesh, start: MeshPoint, limit: f64) -> Option<FoundPath> {
        self.path_within(mesh, start, limit, u32::MAX).found()
    }

    fn coarse(&mut self, mesh: &Mesh) -> &mut CoarseSearch {
        self.coarse.get_or_insert_with(|| CoarseSearch::new(mesh, self.goal, self.aim))
    }
}
