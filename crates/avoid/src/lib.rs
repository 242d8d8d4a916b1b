//! Neighbour search, crowd rules, ORCA and contacts in SIMD lanes, for the Muster crowd engine.
//!
//! Agents are sorted into compact blocks of sixteen, and each agent takes one lane of its block. No
//! lane reads another lane's result, and the blocks do not depend on the vector width or the thread
//! count, so neither do the results.
//!
//! This crate is internal to Muster, and may change in any release.

mod anchors;
mod contacts;
mod crowd_rules;
mod fetch;
mod grid;
mod half_planes;
mod hulls;
mod lanes;
mod linear_program;
mod motion_bounds;
mod mover;
mod neighbours;
mod orca;
pub mod parallel;
mod radix;
mod shortlist;
mod space;
mod turnover;
mod walls;

pub use itertools::izip;
use muster_geom::Vec2;
use serde::{Deserialize, Serialize};

pub use self::anchors::Anchors;
use self::contacts::ContactPair;
pub use self::crowd_rules::Reaction;
use self::grid::{AgentGrid, BLOCK};
pub use self::hulls::{Hull, SIDESTEP_SPEED_SHARE};
pub use self::lanes::Lanes;
pub use self::mover::{Course, GoalKey, Intent, Mover, MoverParams};
use self::neighbours::NeighbourLists;
pub use self::space::{Dodge, Dodging, FlockSums, Flocking, Particle, ParticleGrid};
pub use self::walls::{Wall, Walls, WallsOfChunk};

/// The most neighbours that one agent avoids.
pub const MAX_NEIGHBOURS: usize = 10;
/// The most walls that one agent avoids.
pub const MAX_WALLS: usize = 3;
/// The `avoidance_weight` of an agent that never moves aside.
pub const UNYIELDING_WEIGHT: f32 = 1e-20;

const BLOCKS_PER_TASK: usize = 32;

/// An agent's position and extent, as the neighbour search needs them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Collider {
    /// In metres from any origin nearby.
    pub position: Vec2,
    /// In metres. An agent with a radius of 0 is left out, and its safe velocity is zero.
    pub radius: f32,
    /// The widest gap to another agent that still counts as a neighbour, in metres.
    pub sight: f32,
    /// The z of the feet and of the head. Agents are neighbours only if their spans overlap.
    pub span: [f32; 2],
    /// The agent stands and wants to stay. A block is asleep, and skipped, if its agents and the
    /// agents near it all rest.
    pub is_resting: bool,
}

/// The stages of avoidance, and their buffers.
#[derive(Debug, Default)]
pub struct Avoidance {
    lanes: Lanes,
    grid: AgentGrid,
    nearest: Vec<NeighbourLists>,
    /// By block, the least gap between one of its agents and an agent not on that agent's list, in
    /// metres.
    margins: Vec<f32>,
    /// How much of the anchors' turnover the lists show.
    patches: usize,
    /// By block and lane, the result of the latest stage.
    velocities: Vec<[Vec2; BLOCK]>,
    /// By block and lane, the result of the crowd rule.
    reactions: Vec<[Reaction; BLOCK]>,
    /// The pairs of agents that could touch in this step, by the parallel task that found them.
    pairs: Vec<Vec<ContactPair>>,
    /// By block, the lanes whose agents may have walls in this step.
    lanes_by_walls: Vec<u16>,
    /// By agent; empty if all are discs without limits of their own.
    hulls: Vec<Hull>,
}

impl Avoidance {
    /// Limits the width of the SIMD vectors.
    pub fn set_lanes(&mut self, lanes: Lanes) {
        self.lanes = lanes;
    }

    /// The limit on the width of the SIMD vectors.
    pub fn lanes(&self) -> Lanes {
        self.lanes
    }

    /// One for each agent, or none at all.
    #[inline]
    pub fn hulls(&self) -> &[Hull] {
        &self.hulls
    }

    /// Fill this before [`Self::avoid`]. The radius of a long body's [`Collider`] has to hold all of it.
    #[inline]
    pub fn hulls_mut(&mut self) -> &mut Vec<Hull> {
        &mut self.hulls
    }

    /// The indices of an agent's neighbours, nearest first as of the last search. A sleeping agent
    /// has none.
    #[inline]
    pub fn neighbours(&self, agent: usize) -> impl Iterator<Item = usize> {
        let slot = self.grid.slot_of[agent] as usize;
        let ranks = self.nearest.get(slot / BLOCK).map_or(&[][..], NeighbourLists::ranks);
        ranks.iter().map(move |rank| rank[slot % BLOCK] as usize).filter(move |&k| k != agent)
    }

    /// Whether a neighbour of the agent is marked. `marks` is by agent. An agent that is marked itself
    /// may get true in any case.
    #[inline]
    pub fn has_neighbour_among(&self, agent: usize, marks: &[bool]) -> bool {
        let slot = self.grid.slot_of[agent] as usize;
        let ranks = self.nearest.get(slot / BLOCK).map_or(&[][..], NeighbourLists::ranks);
        ranks.iter().fold(false, |any, rank| any | marks[rank[slot % BLOCK] as usize])
    }

    /// Whether the agent's block and the blocks near it rested at the last neighbour search.
    #[inline]
    pub fn is_asleep(&self, agent: usize) -> bool {
        self.nearest.get(self.grid.slot_of[agent] as usize / BLOCK).is_some_and(|it| it.is_asleep)
    }

    /// Replaces the velocity that the latest stage found for an agent.
    pub fn set_velocity(&mut self, agent: usize, velocity: Vec2) {
        let slot = self.grid.slot_of[agent] as usize;
        if let Some(found) = self.velocities.as_flattened_mut().get_mut(slot) {
            *found = velocity;
        }
    }

    /// The velocity that the latest stage found for an agent.
    #[inline]
    pub fn velocity(&self, agent: usize) -> Vec2 {
        let slot = self.grid.slot_of[agent] as usize;
        self.velocities.as_flattened().get(slot).copied().unwrap_or_default()
    }
}
