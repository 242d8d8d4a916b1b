//! Neighbour search, ORCA and contacts in SIMD lanes, for the Muster crowd engine.
//!
//! Agents are sorted into compact blocks of sixteen, and each takes one lane of its block. No lane
//! reads another's result, and the blocks are the same at any vector width and thread count, so the
//! bits are too.
//!
//! This crate is a part of Muster's insides, and may change in any release.

mod contacts;
mod grid;
mod half_planes;
mod lanes;
mod neighbours;
mod orca;
pub mod parallel;
mod program;
mod radix;
mod shortlist;
mod space;

use muster_geom::Vec2;

use self::contacts::Contacts;
use self::grid::Grid;
pub use self::lanes::Lanes;
use self::neighbours::Nearest;
use self::orca::Outcome;
pub use self::space::{Cloud, Dodge, Dodging, Flocking, Impression, Mote};

/// How many neighbours each agent minds.
pub const NEIGHBOURS: usize = 10;
/// How many walls each agent minds.
pub const WALLS: usize = 3;
/// The `give` of one who keeps its course.
pub const UNYIELDING: f32 = 1e-20;

/// Where an agent is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    /// In metres from any origin nearby.
    pub position: Vec2,
    /// In metres. One with a radius of 0 takes no part, and its safe velocity is zero.
    pub radius: f32,
    /// The widest gap across which it minds another, in metres.
    pub sight: f32,
    /// The z of its feet and its head. It minds only those whom it could touch.
    pub span: [f32; 2],
    /// It stands and means to go on standing. Where all do, nothing is computed.
    pub is_resting: bool,
}

/// What an agent wants.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    /// The velocity that others reckon with, in m/s.
    pub velocity: Vec2,
    /// The velocity that it would like, in m/s.
    pub preferred: Vec2,
    /// In m/s.
    pub max_speed: f32,
    /// Its radius and the room that it likes to keep, in metres.
    pub padded_radius: f32,
    /// How much of the way it gives, relative to another's `give`.
    pub give: f32,
    /// How far it looks ahead, in seconds.
    pub horizon: f32,
    /// The index of its first wall, and how many it has: at most [`WALLS`].
    pub walls: (u32, u8),
}

/// A line that an agent's centre must not cross.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wall {
    /// The unit vector from the line towards the agent.
    pub normal: Vec2,
    /// In metres.
    pub distance: f32,
}

/// The three stages of avoidance, in the order of a step, and their buffers.
#[derive(Clone, Debug, Default)]
pub struct Avoidance {
    lanes: Lanes,
    grid: Grid,
    nearest: Vec<Nearest>,
    /// By agent, how far off its last neighbour was. It saves time, and changes no result.
    reach_hints: Vec<f32>,
    seen: orca::Seen,
    outcomes: Vec<Outcome>,
    contacts: Contacts,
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

    /// Finds each body's nearest others.
    pub fn find_neighbours(&mut self, bodies: &[Body]) {
        self.grid.fill(bodies);
        neighbours::find(self.lanes, &self.grid, bodies, &mut self.reach_hints, &mut self.nearest);
    }

    /// The indices of an agent's neighbours, by the gap between them, least first. There are none
    /// where everyone rests.
    #[inline]
    pub fn neighbours(&self, agent: usize) -> impl Iterator<Item = usize> {
        let seat = self.grid.seat_of[agent] as usize;
        let block = self.nearest.get(seat / grid::BLOCK).unwrap_or(&Nearest::NONE);
        let seats = block.of_lane(seat % grid::BLOCK);
        seats.map(|other| self.grid.agent_at[other as usize] as usize)
    }

    /// Gives each agent the velocity nearest to its preferred one that meets no one within its
    /// horizon, or else the one that comes closest to that.
    pub fn avoid(&mut self, intents: &[Intent], walls: &[Wall], dt: f32, safe: &mut Vec<Vec2>) {
        self.seen.fill(&self.grid, intents);
        let scene = orca::Scene {
            grid: &self.grid,
            nearest: &self.nearest,
            seen: &self.seen,
            intents,
            walls,
            dt,
        };
        orca::solve(self.lanes, &scene, &mut self.outcomes);
        safe.clear();
        safe.extend(self.grid.seat_of.iter().map(|&seat| {
            let outcome = self.outcomes.get(seat as usize / grid::BLOCK);
            outcome.map_or(Vec2::ZERO, |outcome| outcome.velocity(seat as usize % grid::BLOCK))
        }));
    }

    /// Changes the velocities so that a step of `dt` brings no bodies to overlap and no one through
    /// a wall, and so that those who overlap part.
    pub fn separate(
        &mut self,
        bodies: &[Body],
        intents: &[Intent],
        walls: &[Wall],
        dt: f32,
        velocities: &mut [Vec2],
    ) {
        let agent = |seat: u32| self.grid.agent_at[seat as usize];
        let close = self.outcomes.iter().zip(&self.nearest).enumerate().flat_map(
            |(block, (outcome, nearest))| {
                outcome.close_neighbours().map(move |(rank, lane)| {
                    [agent((block * grid::BLOCK + lane) as u32), agent(nearest.seats[rank][lane])]
                })
            },
        );
        self.contacts.collect(close, bodies, intents, dt);
        self.contacts.solve(intents, walls, dt, velocities);
    }
}
