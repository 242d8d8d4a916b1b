//! The world, and the calls that a game makes on it.

mod orders;
mod population;
mod queries;

use muster_nav::Terrain;

pub use self::orders::Who;
use crate::agents::Agents;
use crate::groups::Groups;
use crate::routing::Router;
use crate::step::Scratch;
use crate::{Error, Event, Ground, Lanes, Obstacle, ObstacleId};

/// A ground, its obstacles, and the groups of agents that move on it.
///
/// Units are metres, seconds and degrees, with z up. The same calls give the same bits on any
/// number of threads and any processor. With the `threads` feature, a step runs on the current
/// `rayon` pool.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) terrain: Terrain,
    /// Whether obstacles have changed since the agents last found their places.
    pub(crate) is_edited: bool,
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
            is_edited: false,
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

    /// Limits the width of the vectors that avoidance uses. The motion stays the same.
    pub fn set_lanes(&mut self, lanes: Lanes) {
        self.scratch.avoidance.set_lanes(lanes);
    }

    /// Puts up an obstacle, or one of the usual height on an [`Area`](crate::Area). Whoever stands
    /// there walks out.
    pub fn add_obstacle(&mut self, obstacle: impl Into<Obstacle>) -> Result<ObstacleId, Error> {
        let id = self.terrain.add_obstacle(obstacle)?;
        self.is_edited = true;
        Ok(id)
    }

    /// Takes an obstacle away.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), Error> {
        self.terrain.remove_obstacle(id).ok_or(Error::StaleObstacle(id))?;
        self.is_edited = true;
        Ok(())
    }

    /// The obstacles that stand, oldest first.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.terrain.obstacles()
    }

    /// The ground that the world was made with.
    pub fn ground(&self) -> &Ground {
        self.terrain.ground()
    }

    /// Lets the edits since the last call take effect. Nothing may use a mesh before that.
    pub(crate) fn settle_ground(&mut self) {
        if std::mem::take(&mut self.is_edited) {
            self.terrain.rebuild();
            self.router.forget_searches();
            (0..self.agents.len()).for_each(|row| self.agents.relocate(row, &self.terrain));
            let formations =
                self.groups.all.iter_mut().filter_map(|group| group.formation.as_mut());
            formations.for_each(|formation| formation.ground_changed());
        }
    }
}
