//! The world, and the calls that a game makes on it.

mod acting;
mod colours;
mod control;
mod cues;
mod exploring;
mod ground;
mod lookout;
mod order_speed;
mod orders;
mod path_planning;
mod pieces;
mod placement;
mod population;
mod proximity;
mod pushing;
mod queries;
mod queue;
mod regrouping;
mod rows;
mod settings;
mod spawning;
mod squads;
mod standing;
mod step;
mod timing;

use muster_avoid::Lanes;
use muster_nav::{Ground, Terrain};

pub use self::orders::Who;
pub use self::step::Stage;
use crate::behaviour::Behaviours;
use crate::goal::Goals;
use crate::path::{GroundEdit, Paths};
use crate::solver::Solver;
use crate::state::State;
use crate::types::{Error, Event};

/// A ground, its obstacles, and the groups of agents that move on it.
///
/// Units are metres, seconds and degrees, with z up. The same calls give the same bits on any
/// number of threads and any processor. With the `threads` feature, a step runs on the current
/// `rayon` pool.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) state: State,
    pub(crate) paths: Paths,
    pub(crate) goals: Goals,
    pub(crate) behaviours: Behaviours,
    pub(crate) solver: Solver,
    /// The edits of the ground that have not taken effect yet.
    pub(crate) edits: Vec<GroundEdit>,
    pub(crate) events: Vec<Event>,
    pub(crate) proximity: proximity::Proximity,
    pub(crate) row_bounds: placement::RowBounds,
}

/// An empty world on endless ground.
impl Default for World {
    fn default() -> Self {
        Self::of(State::new(Terrain::default()))
    }
}

impl World {
    /// An empty world on this ground.
    pub fn new(ground: Ground) -> Result<Self, Error> {
        Ok(Self::of(State::new(Terrain::new(ground)?)))
    }

    /// A world for a state that has no agents and no groups.
    pub(crate) fn of(state: State) -> Self {
        let (paths, goals, behaviours, solver, edits, events, proximity, row_bounds) =
            Default::default();
        Self { state, paths, goals, behaviours, solver, edits, events, proximity, row_bounds }
    }

    /// Sets the seed of all that is random from here on, such as where a group starts. It is 0
    /// unless given.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.state.seed = seed;
        self
    }

    /// Sets the clock, which a scene with a pre-roll starts before 0.
    #[doc(hidden)]
    #[must_use]
    pub fn with_time(mut self, time: f64) -> Self {
        self.state.time = time;
        self
    }

    /// Limits the width of the vectors that avoidance uses. The motion stays the same.
    #[doc(hidden)]
    pub fn set_lanes(&mut self, lanes: Lanes) {
        self.solver.buffers.avoidance.set_lanes(lanes);
    }
}
