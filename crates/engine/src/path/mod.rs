//! Paths: each agent's own, and the searches that agents with one goal share.

mod air;
mod corridor;
mod cruise;
mod planner;
mod roost;
mod route;
mod search_cache;
mod stall_timer;
mod tiles;

use muster_geom::DVec2;
use muster_nav::Ground;
use serde::{Deserialize, Serialize};

pub(crate) use self::air::{AirPaths, Waypoint, goal_in_the_air};
pub(crate) use self::corridor::{GroundEdit, Path};
pub(crate) use self::cruise::Cruise;
pub(crate) use self::planner::{PathPlanner, PathRequest, nearest_reachable};
pub(crate) use self::roost::{
    PERCH_SPACINGS_RADII, Roost, Storey, is_spot, lowered_onto_surface, spot_beside,
};
pub(crate) use self::route::RouteBuilder;
pub(crate) use self::stall_timer::{Resort, StallTimer};
pub(crate) use self::tiles::{Tile, TileStepper, bresenham};
use crate::state::{ColumnStorage, Sparse, Traits};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Paths {
    pub of_agent: Vec<Path>,
    /// Only agents that walk from tile to tile have a stepper.
    pub tile_steppers: Sparse<TileStepper>,
    pub planner: PathPlanner,
}

impl Paths {
    pub fn add_agent(&mut self, traits: &Traits, ground: &Ground) {
        self.of_agent.push(Path::default());
        self.follow_tiles_setting(self.of_agent.len() - 1, traits, ground);
    }

    /// Gives the agent a new tile stepper if it always keeps to tiles, and otherwise none.
    pub fn follow_tiles_setting(&mut self, row: usize, traits: &Traits, ground: &Ground) {
        let stepper = traits.keeps_to_tiles.then(|| TileStepper::on(ground, DVec2::ZERO));
        self.tile_steppers.set(row, stepper);
    }

    /// Drops the path of the agent's last task, and a tile stepper that only that task needed.
    pub fn restart(&mut self, row: usize, traits: &Traits) {
        self.of_agent[row].clear();
        if !traits.keeps_to_tiles {
            self.tile_steppers.take(row);
        }
    }

    pub fn remove_rows(&mut self, sorted_rows: &[usize]) {
        self.of_agent.remove_rows(sorted_rows);
        self.tile_steppers.remove_rows(sorted_rows);
    }

    /// Whether paths that were read from a snapshot fit this many agents.
    pub fn are_sound(&self, count: usize) -> bool {
        self.of_agent.has_rows(count)
            && self.of_agent.iter().all(|path| path.cruise.is_sound())
            && self.tile_steppers.has_rows(count)
            && (0..count).filter_map(|row| self.tile_steppers.get(row)).all(TileStepper::is_sound)
    }
}
