//! A public map of tiles 1 m wide.

use std::path::Path;

use muster::Ground;
use muster_geom::{DVec2, dvec2};
use muster_nav::Body;
use muster_scene::{Folder, LevelOptions, Survey};

use crate::BenchResult;

pub const BERLIN: &str = "movingai/Berlin_0_256.map";

#[derive(Clone)]
pub struct TownMap {
    pub ground: Ground,
    /// The centres of the tiles on which the body fits.
    pub tiles: Vec<DVec2>,
    /// Those of them in the largest connected region.
    pub connected_tiles: Vec<DVec2>,
}

impl TownMap {
    pub fn read(data: &Path, name: &str, radius: f64) -> BenchResult<Self> {
        let mut survey = Survey::read(name, &Folder::new(data), &LevelOptions::default())?;
        let ground = survey.terrain.ground().clone();
        let mesh = survey.terrain.mesh(Body::new(radius, 1.8)?)?;
        let size = ground.rings().concat().into_iter().fold(DVec2::ZERO, DVec2::max);
        let centre =
            |k: usize| dvec2((k % size.x as usize) as f64, (k / size.x as usize) as f64) + 0.5;
        let all = (0..size.element_product() as usize).map(centre);
        let tiles: Vec<DVec2> = all.filter(|&tile| mesh.contains(tile)).collect();
        let joined_to = |&start: &DVec2| -> Vec<DVec2> {
            tiles.iter().copied().filter(|&tile| mesh.connected(start, tile)).collect()
        };
        let regions = tiles.iter().step_by(tiles.len() / 8 + 1).map(joined_to);
        let connected_tiles = regions.max_by_key(Vec::len).ok_or("the map has no free tile")?;
        Ok(Self { ground, tiles, connected_tiles })
    }
}
