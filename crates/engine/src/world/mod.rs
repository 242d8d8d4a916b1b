//! The world, and the calls that a game makes on it.

mod bands;
mod entrances;
mod errands;
mod ground;
mod orders;
mod pace;
mod population;
mod queries;
mod recasting;
mod regrouping;
mod settings;
mod snapshot;
mod soundness;

use muster_nav::Terrain;

pub(crate) use self::entrances::Entrance;
pub use self::orders::Who;
use crate::agents::Agents;
use crate::groups::Groups;
use crate::routing::{Edit, Router};
use crate::step::Scratch;
use crate::{Crossing, Error, Event, Ground, Lanes};

/// A ground, its obstacles, and the groups of agents that move on it.
///
/// Units are metres, seconds and degrees, with z up. The same calls give the same bits on any
/// number of threads and any processor. With the `threads` feature, a step runs on the current
/// `rayon` pool.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) terrain: Terrain,
    /// Those since the agents last found their places.
    edits: Vec<Edit>,
    pub(crate) crossings: Vec<Crossing>,
    pub(crate) agents: Agents,
    pub(crate) groups: Groups,
    pub(crate) router: Router,
    pub(crate) events: Vec<Event>,
    pub(crate) scratch: Scratch,
    pub(crate) time: f64,
    pub(crate) steps: u64,
    orders: u64,
    seed: u64,
}

impl World {
    /// An empty world on this ground.
    pub fn new(ground: Ground) -> Result<Self, Error> {
        Ok(Self {
            terrain: Terrain::new(ground)?,
            edits: Vec::new(),
            crossings: Vec::new(),
            agents: Agents::default(),
            groups: Groups::default(),
            router: Router::default(),
            events: Vec::new(),
            scratch: Scratch::default(),
            time: 0.0,
            steps: 0,
            orders: 0,
            seed: 0,
        })
    }

    /// Sets the seed of all that is random from here on, such as where a group starts. It is 0
    /// unless given.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the clock, which a scene with a pre-roll starts before 0.
    #[doc(hidden)]
    #[must_use]
    pub fn with_time(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// Limits the width of the vectors that avoidance uses. The motion stays the same.
    #[doc(hidden)]
    pub fn set_lanes(&mut self, lanes: Lanes) {
        self.scratch.avoidance.set_lanes(lanes);
    }
}
