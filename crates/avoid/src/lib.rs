//! Neighbour search, manners, ORCA and contacts in SIMD lanes, for the Muster crowd engine.
//!
//! Agents are sorted into compact blocks of sixteen, and each takes one lane of its block. No lane
//! reads another's result, and the blocks are the same at any vector width and thread count, so the
//! bits are too.
//!
//! This crate is a part of Muster's insides, and may change in any release.

mod anchors;
mod contacts;
mod fetch;
mod grid;
mod half_planes;
mod lanes;
mod manners;
mod mover;
mod neighbours;
mod orca;
pub mod parallel;
mod program;
mod radix;
mod shortlist;
mod space;
mod walls;

pub use itertools::izip;
use muster_geom::Vec2;
use serde::{Deserialize, Serialize};

pub use self::anchors::Anchors;
use self::contacts::Pair;
use self::grid::{BLOCK, Grid};
pub use self::lanes::Lanes;
pub use self::mover::{Course, GoalKey, Intent, Mover, MoverParams};
use self::neighbours::Nearest;
pub use self::space::{Dodge, Dodging, FlockSums, Flocking, Particle, ParticleGrid};
pub use self::walls::{Wall, Walls, WallsOfChunk};

/// How many neighbours each agent minds.
pub const MAX_NEIGHBOURS: usize = 10;
/// How many walls each agent minds.
pub const MAX_WALLS: usize = 3;
/// The `avoidance_weight` of one who keeps its course.
pub const UNYIELDING_WEIGHT: f32 = 1e-20;

const BLOCKS_PER_TASK: usize = 32;

/// Where an agent is.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Collider {
    /// In metres from any origin nearby.
    pub position: Vec2,
    /// In metres. One with a radius of 0 takes no part, and its safe velocity is zero.
    pub radius: f32,
    /// The widest gap across which it minds another, in metres.
    pub sight: f32,
    /// The z of its feet and its head. It minds only those whom it could touch.
    pub span: [f32; 2],
    /// It stands and means to go on standing. Where all do, they are asleep, and nothing is computed.
    pub is_resting: bool,
}

/// The stages of avoidance, and their buffers.
#[derive(Clone, Debug, Default)]
pub struct Avoidance {
    lanes: Lanes,
    grid: Grid,
    nearest: Vec<Nearest>,
    /// By block, the least gap between any of its agents and one whom it could miss, in metres.
    leeways: Vec<f32>,
    /// By block and lane, what the latest stage found.
    velocities: Vec<[Vec2; BLOCK]>,
    /// Those who could touch in this step, in the parts that found them.
    pairs: Vec<Vec<Pair>>,
}

impl Avoidance {
    /// Limits the width of the vectors.
    pub fn set_lanes(&mut self, lanes: Lanes) {
        self.lanes = lanes;
    }

    /// The limit on the width of the vectors.
    pub fn lanes(&self) -> Lanes {
        self.lanes
    }

    /// The indices of an agent's neighbours, by the gap between them when they were found, least
    /// first. One who is asleep has none.
    #[inline]
    pub fn neighbours(&self, agent: usize) -> impl Iterator<Item = usize> {
        let seat = self.grid.seat_of[agent] as usize;
        let ranks = self.nearest.get(seat / BLOCK).map_or(&[][..], Nearest::ranks);
        ranks.iter().map(move |rank| rank[seat % BLOCK] as usize).take_while(move |&k| k != agent)
    }

    /// Whether the agent and all round it rested when the lists were found.
    #[inline]
    pub fn is_asleep(&self, agent: usize) -> bool {
        self.nearest.get(self.grid.seat_of[agent] as usize / BLOCK).is_some_and(|it| it.is_asleep)
    }

    /// Overrules the latest stage.
    pub fn set_velocity(&mut self, agent: usize, velocity: Vec2) {
        let seat = self.grid.seat_of[agent] as usize;
        if let Some(found) = self.velocities.as_flattened_mut().get_mut(seat) {
            *found = velocity;
        }
    }

    /// The velocity that the latest stage found for an agent.
    #[inline]
    pub fn velocity(&self, agent: usize) -> Vec2 {
        let seat = self.grid.seat_of[agent] as usize;
        self.velocities.as_flattened().get(seat).copied().unwrap_or_default()
    }
}
