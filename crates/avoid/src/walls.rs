//! The walls near each agent.

use muster_geom::Vec2;

use crate::MAX_WALLS;
use crate::grid::{AgentGrid, BLOCK};
use crate::parallel::CHUNK_ROWS;

/// A line that an agent's centre must not cross.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wall {
    /// The unit vector from the line towards the agent.
    pub normal: Vec2,
    /// In metres. Below 0, the wall pushes the agent out by this much in a step.
    pub distance: f32,
}

/// The walls of all agents, in chunks that threads can fill side by side.
#[derive(Clone, Debug, Default)]
pub struct Walls(Vec<WallsOfChunk>);

/// The walls of [`CHUNK_ROWS`] agents.
#[derive(Clone, Debug, Default)]
pub struct WallsOfChunk {
    walls: Vec<Wall>,
    /// By agent, the index of its first wall. The list ends at the last agent that has a wall.
    starts: Vec<u16>,
    /// The agents that were added.
    agents: Vec<u32>,
}

impl Walls {
    /// Clears all walls, and returns the empty chunks for this many agents.
    pub fn start(&mut self, agents: usize) -> &mut [WallsOfChunk] {
        self.0.resize_with(agents.div_ceil(CHUNK_ROWS), WallsOfChunk::default);
        for chunk in &mut self.0 {
            chunk.walls.clear();
            chunk.starts.clear();
            chunk.agents.clear();
        }
        &mut self.0
    }

    /// An agent's walls.
    #[inline]
    pub fn of(&self, agent: usize) -> &[Wall] {
        let Some(chunk) = self.0.get(agent / CHUNK_ROWS) else { return &[] };
        match chunk.starts.get(agent % CHUNK_ROWS..) {
            Some(&[first, end, ..]) => &chunk.walls[first.into()..end.into()],
            Some(&[first]) => &chunk.walls[first.into()..],
            _ => &[],
        }
    }

    /// The velocity, limited so that one step takes the agent through none of its walls.
    #[inline]
    pub fn limit_velocity(&self, agent: usize, mut velocity: Vec2, dt: f32) -> Vec2 {
        let walls = self.of(agent);
        for wall in walls {
            velocity += wall.normal * (-velocity.dot(wall.normal) - wall.distance / dt).max(0.0);
        }
        // In a sharp corner one wall deflects the velocity into another wall, and only slowing down
        // helps.
        slowed(walls, velocity, dt)
    }

    /// As [`Self::limit_velocity`], for an agent that cannot be deflected.
    #[inline]
    pub fn slow_velocity(&self, agent: usize, velocity: Vec2, dt: f32) -> Vec2 {
        slowed(self.of(agent), velocity, dt)
    }

    /// By block, a bit for each lane whose agent may have a wall.
    pub(crate) fn lanes_in(&self, grid: &AgentGrid) -> Vec<u16> {
        let mut lanes = vec![0; grid.blocks()];
        for &agent in self.0.iter().flat_map(|chunk| &chunk.agents) {
            let slot = grid.slot_of[agent as usize] as usize;
            lanes.get_mut(slot / BLOCK).into_iter().for_each(|bits| *bits |= 1 << (slot % BLOCK));
        }
        lanes
    }
}

#[inline]
fn slowed(walls: &[Wall], mut velocity: Vec2, dt: f32) -> Vec2 {
    for wall in walls {
        let (approach, allowed) = (-velocity.dot(wall.normal), wall.distance.max(0.0) / dt);
        if approach > allowed + 1e-3 {
            velocity *= allowed / approach;
        }
    }
    velocity
}

impl WallsOfChunk {
    /// Gives an agent up to [`MAX_WALLS`] walls. Agents must be added in rising order.
    #[inline]
    pub fn add(&mut self, agent: usize, walls: impl IntoIterator<Item = Wall>) {
        self.starts.resize(agent % CHUNK_ROWS + 1, self.walls.len() as u16);
        self.agents.push(agent as u32);
        self.walls.extend(walls.into_iter().take(MAX_WALLS));
    }
}
