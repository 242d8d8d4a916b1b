//! The path of an agent that walks from tile to tile: a Bresenham line on a grid.

use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, dvec2};
use muster_nav::Ground;
use serde::{Deserialize, Serialize};

use super::stall_timer::StallTimer;

pub(crate) type Tile = [i32; 2];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TileStepper {
    /// The middle of tile (0, 0).
    pub origin: DVec2,
    /// The width of a tile, in metres.
    pub side: f64,
    /// The agent's formation steps in time, so that no member takes another's tile.
    pub is_in_step: bool,
    /// The tile that the agent is walking to.
    pub next: Option<Tile>,
    /// The two ends of the agent's line, and how many steps of that line it has begun.
    pub line: ([Tile; 2], i32),
    /// The length of all steps that the agent has begun, in metres.
    pub walked: f64,
    /// Measures progress towards `path_end`.
    pub stall: StallTimer,
    pub path_end: DVec2,
    /// The agent has stalled, and walks freely for now.
    pub is_off_tiles: bool,
}

impl TileStepper {
    /// On the ground's own tiles, or else on tiles of 1 m, one of which is centred on `anchor`.
    pub fn on(ground: &Ground, anchor: DVec2) -> Box<Self> {
        let (origin, side) =
            ground.tile().map_or((anchor, 1.0), |side| (DVec2::splat(side / 2.0), side));
        Box::new(Self { origin, side, ..Self::default() })
    }

    /// For a member that keeps this offset from its formation's centre.
    pub fn in_step(self, offset: DVec2) -> Box<Self> {
        Box::new(Self { origin: self.origin + offset, is_in_step: true, ..self })
    }

    /// Whether an agent that is `here` is walking to the point's tile, or stands on that tile.
    pub fn is_bound_for(&self, here: DVec2, point: DVec2) -> bool {
        self.next.unwrap_or(self.tile_of(here)) == self.tile_of(point)
    }

    pub fn tile_of(&self, point: DVec2) -> Tile {
        ((point - self.origin) / self.side + 0.5).floor().to_array().map(|index| index as i32)
    }

    pub fn middle(&self, [x, y]: Tile) -> DVec2 {
        self.origin + dvec2(x.into(), y.into()) * self.side
    }

    pub(super) fn is_sound(&self) -> bool {
        self.side > 0.0
            && are_moderate(&[&self.origin, &self.side, &self.walked])
            && (0..1 << 29).contains(&self.line.1)
    }
}

/// The tile after this many steps from one end towards the other.
pub(crate) fn bresenham([from, to]: [Tile; 2], steps: i32) -> Tile {
    let offset = [0, 1].map(|axis| i64::from(to[axis]) - i64::from(from[axis]));
    let length = offset[0].abs().max(offset[1].abs()).max(1);
    [0, 1].map(|axis| {
        let gone = (2 * i64::from(steps) * offset[axis].abs() + length - 1) / (2 * length);
        from[axis].saturating_add((gone * offset[axis].signum()) as i32)
    })
}
