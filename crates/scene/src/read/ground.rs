//! `[ground]`.

use muster::{Ground, Level, Point};
use muster_geom::check::{COORDINATE, SIZE};
use muster_keys::{ValueType, keys};
use muster_nav::internal::TILE_WIDTH;
use serde::Deserialize;

use super::entry::Entry;
use super::level::{self, DEFAULT_LEVEL_SCALE, LEVEL_SCALE, LevelOptions, Up};
use super::tile_map;
use crate::file_kind::Purpose;
use crate::limits::MAX_FILE_MEGABYTES;
use crate::{Fault, Resolver};

keys! {
    /// Where agents could walk if there were no obstacles.
    #[derive(Deserialize)]
    pub(super) struct GroundKeys as "the ground" [
        at_most_one_of(&["size", "outline", "map", "level", "triangles"]),
    ] {
        /// A rectangle centred on the origin: `[width, depth]`.
        size: Option<[f64; 2]> [quantity(SIZE)];
        /// A polygon that does not cross itself.
        outline: Option<Vec<Point>> [written_as(ValueType::Polygon)];
        /// A Moving AI tile map.
        map: Option<String>;
        /// The width of the map's tiles.
        tile: Option<f64> [quantity(TILE_WIDTH), needs("map")] tile_or_default = 1.0;
        /// A 3D level: an .obj, .glb, .gltf or .navmesh file.
        level: Option<String>;
        /// The axis that is up in the level's file.
        up: Option<Up> [default(Up::default()), needs("level")];
        /// Metres for each of the level's units.
        scale: Option<f64> [quantity(LEVEL_SCALE), default(DEFAULT_LEVEL_SCALE), needs("level")];
        /// The nodes, objects or groups of the file that are no part of the level.
        #[serde(default)]
        leave_out: Vec<String> [needs("level")];
        /// A 3D level's triangles, wound as is usual for the axes.
        triangles: Option<Vec<[[f64; 3]; 3]>> [calls_only()];
        /// The height below which flyers keep.
        ceiling: Option<f64> [quantity(COORDINATE)];
    }
}

pub(super) fn read(
    table: Entry<'_>,
    resolver: &dyn Resolver,
    warnings: &mut Vec<Fault>,
) -> Result<Ground, Fault> {
    let keys: GroundKeys = table.parse()?;
    let ground = if let Some(file) = table.get("map") {
        Ground::map(
            file.read_text(resolver, Purpose::TileMap, tile_map::read)?,
            keys.tile_or_default(),
        )
    } else if let Some(file) = table.get("level") {
        let options = LevelOptions { up: keys.up, scale: keys.scale, leave_out: keys.leave_out };
        let bytes = file.bytes(resolver, MAX_FILE_MEGABYTES)?;
        let (level, doubts) = level::read(&bytes, file.text(), resolver, &options)
            .map_err(|invalid| table.blame(invalid))?;
        warnings.extend(doubts.into_iter().map(|doubt| table.blame(doubt)));
        Ground::level(resolver.baked(level))
    } else if let Some(triangles) = keys.triangles {
        Ground::level(Level::new(triangles).map_err(|invalid| table.blame(invalid))?)
    } else if let Some([width, depth]) = keys.size {
        Ground::size(width, depth)
    } else {
        keys.outline.map_or(Ground::endless(), Ground::outline)
    };
    Ok(keys.ceiling.into_iter().fold(ground, Ground::ceiling))
}
