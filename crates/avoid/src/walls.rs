//! The walls near each agent.

use muster_geom::Vec2;

use crate::MAX_WALLS;
use crate::parallel::CHUNK_ROWS;

/// A line that an agent's centre must not cross.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wall {
    /// The unit vector from the line towards the agent.
    pub normal: Vec2,
    /// In metres.
    pub distance: f32,
}

/// The walls of all agents, in parts that threads can fill.
#[derive(Clone, Debug, Default)]
pub struct Walls(Vec<WallsOfChunk>);

/// Those of [`CHUNK_ROWS`] agents.
#[derive(Clone, Debug, Default)]
pub struct WallsOfChunk {
    walls: Vec<Wall>,
    /// By agent, the index of its first wall; up to the last agent who has any.
    firsts: Vec<u16>,
}

impl Walls {
    /// Empty parts for this many agents.
    pub fn start(&mut self, agents: usize) -> &mut [WallsOfChunk] {
        self.0.resize_with(agents.div_ceil(CHUNK_ROWS), WallsOfChunk::default);
        for part in &mut self.0 {
            part.walls.clear();
            part.firsts.clear();
        }
        &mut self.0
    }

    /// An agent's walls.
    #[inline]
    pub fn of(&self, agent: usize) -> &[Wall] {
        let Some(part) = self.0.get(agent / CHUNK_ROWS) else { return &[] };
        match part.firsts.get(agent % CHUNK_ROWS..) {
            Some(&[first, end, ..]) => &part.walls[first.into()..end.into()],
            Some(&[first]) => &part.walls[first.into()..],
            _ => &[],
        }
    }

    /// The velocity, changed so that it takes the agent through none of its walls in one step.
    #[inline]
    pub(crate) fn short_of(&self, agent: usize, mut velocity: Vec2, dt: f32) -> Vec2 {
        let walls = self.of(agent);
        for wall in walls {
            velocity += wall.normal * (-velocity.dot(wall.normal) - wall.distance / dt).max(0.0);
        }
        // In a sharp corner one wall turns the velocity into another, and only slowing down helps.
        for wall in walls {
            let approach = -velocity.dot(wall.normal);
            if approach > wall.distance / dt + 1e-3 {
                velocity *= wall.distance / dt / approach;
            }
        }
        velocity
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().all(|part| part.walls.is_empty())
    }
}

impl WallsOfChunk {
    /// Gives an agent up to [`MAX_WALLS`] walls. Agents come in rising order.
    #[inline]
    pub fn add(&mut self, agent: usize, walls: impl IntoIterator<Item = Wall>) {
        self.firsts.resize(agent % CHUNK_ROWS + 1, self.walls.len() as u16);
        self.walls.extend(walls.into_iter().take(MAX_WALLS));
    }
}
