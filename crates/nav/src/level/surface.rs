//! The walkable surface of a level for one body, before obstacles: its baked tiles. The rest of a vast
//! level counts as open ground.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use muster_geom::{Bounds, DVec2, Invalid};

use super::params::BakeParams;
use super::tiling::{TileKey, Tiling};
use super::triangle_grid::TriangleGrid;
use super::{Floor, Layout, Level, SurfaceTile, bake};
use crate::Body;
use crate::build::snap;

/// Ground that is not baked reaches this far beyond each piece, which closes the cracks between them.
const UNBAKED_MARGIN_METRES: f64 = 0.25;
/// Two floors that meet on a tile's edge are one storey if they are within this many of the body's
/// heights. It is generous, as a bake leaves no floor on the brink of a drop.
const SAME_STOREY_HEIGHTS: f64 = 0.6;

#[derive(Clone, Debug)]
pub(crate) struct Surface {
    level: Level,
    layout: Arc<Layout>,
    tiling: Tiling,
    /// In a vast level, the tiles that have been visited. In another, those with any floor.
    tiles: BTreeMap<TileKey, Arc<SurfaceTile>>,
    pub is_vast: bool,
    /// The sum of the tiles' fingerprints, which identifies the bake.
    pub fingerprint: u64,
}

impl Surface {
    /// A tile that cannot be baked is refused only in a level without pieces that is baked whole.
    /// Otherwise it may turn up in the middle of a step, and so it is a tile without a floor.
    pub fn new(level: &Level, layout: &Arc<Layout>, body: Body) -> Result<Self, Invalid> {
        let tiling = Tiling::of(BakeParams::of(body));
        bake::check_size(level, &tiling)?;
        let mut surface = Self {
            level: level.clone(),
            layout: Arc::clone(layout),
            tiling,
            tiles: BTreeMap::new(),
            is_vast: layout.is_vast(level, &tiling),
            fingerprint: 0,
        };
        match surface.renew(&layout.all_tiles(level, &tiling)) {
            Some(fault) if !surface.is_vast && layout.pieces.triangle_count() == 0 => {
                let cause = format!("the level cannot be baked: {fault}");
                Err(Invalid::new("level", cause, "simplify it, or cut it down"))
            }
            _ => Ok(surface),
        }
    }

    pub fn has_layout(&self, layout: &Arc<Layout>) -> bool {
        Arc::ptr_eq(&self.layout, layout) || self.layout == *layout
    }

    /// Becomes the surface of another layout, and returns the areas that may have changed.
    pub fn follow(&mut self, layout: &Arc<Layout>) -> Vec<Bounds> {
        let old = std::mem::replace(&mut self.layout, Arc::clone(layout));
        let keys = old.tiles_that_differ(layout, &self.level, &self.tiling);
        let was_vast = self.is_vast;
        self.is_vast = layout.is_vast(&self.level, &self.tiling);
        self.renew(&keys);
        let mut areas: Vec<Bounds> = keys.iter().map(|&key| self.tiling.bounds(key)).collect();
        if was_vast != self.is_vast {
            let [before, now] = [&old, layout].map(|it| it.geometry(&self.level).bounds());
            areas.push(before.union(now).grown(2.0 * UNBAKED_MARGIN_METRES));
        } else if self.is_vast {
            let pieces = old.pieces.differences(&layout.pieces);
            areas.extend(pieces.map(|it| it.grid().bounds().grown(2.0 * UNBAKED_MARGIN_METRES)));
        }
        areas
    }

    /// Bakes or drops these tiles, as the layout asks. Returns the fault of the first that has one.
    fn renew(&mut self, keys: &BTreeSet<TileKey>) -> Option<String> {
        for old in keys.iter().filter_map(|key| self.tiles.remove(key)) {
            self.fingerprint = self.fingerprint.wrapping_sub(old.baked.fingerprint);
        }
        let is_wanted =
            |&&key: &&TileKey| !self.is_vast || self.layout.has_visited(self.tiling.bounds(key));
        let wanted: Vec<_> = keys.iter().filter(is_wanted).map(|&key| (self.tiling, key)).collect();
        let tiles = self.layout.geometry(&self.level).tiles(&wanted);
        let fault = tiles.iter().find_map(|tile| tile.baked.fault.clone());
        for ((_, key), tile) in wanted.into_iter().zip(tiles) {
            if self.is_vast || !tile.baked.patches.is_empty() {
                self.fingerprint = self.fingerprint.wrapping_add(tile.baked.fingerprint);
                self.tiles.insert(key, Arc::new(tile));
            }
        }
        fault
    }

    /// The baked tile that a node of the mesh's quadtree lies in.
    pub fn tile_around(&self, node: Bounds) -> Option<&Arc<SurfaceTile>> {
        let fits = node.size().x <= self.tiling.width;
        fits.then(|| self.tiles.get(&self.tiling.key_at(node.centre())))?
    }

    /// Whether a node of the mesh's quadtree holds a baked tile that is smaller than the node.
    pub fn has_tiles_inside(&self, node: Bounds) -> bool {
        node.size().x > self.tiling.width
            && self.tiles.range(self.tiling.keys_of_node(node)).next().is_some()
    }

    /// Rings that cover the ground that counts as open, in a node without baked tiles.
    pub fn unbaked_outlines(&self, node: Bounds) -> Vec<[DVec2; 4]> {
        if !self.is_vast {
            return Vec::new();
        }
        let outline =
            |grid: &TriangleGrid| grid.bounds().grown(UNBAKED_MARGIN_METRES).corners().map(snap);
        let geometry = self.layout.geometry(&self.level);
        geometry.grids(node.grown(UNBAKED_MARGIN_METRES)).map(outline).collect()
    }

    /// Whether a point lies over a triangle, in a tile of a vast level that is not baked.
    pub fn is_unbaked_at(&self, point: DVec2) -> bool {
        self.is_vast
            && !self.tiles.contains_key(&self.tiling.key_at(point))
            && self.top_at(point).is_some()
    }

    /// The height of the highest triangle that faces up, which stands for the ground where it is not
    /// baked.
    pub fn top_at(&self, point: DVec2) -> Option<f64> {
        self.layout.geometry(&self.level).heights_at(point).reduce(f64::max)
    }

    /// Whether a body can step between two floors that meet at a point. None is unbaked ground.
    pub fn are_level(&self, floors: [Option<&Floor>; 2], point: DVec2) -> bool {
        let Tiling { params, voxel, .. } = self.tiling;
        let most = (params.climb + 2.0 * voxel.y).max(SAME_STOREY_HEIGHTS * params.height);
        let height = |floor: Option<&Floor>| match floor {
            Some(floor) => Some(floor.rough_height(point)),
            None => self.top_at(point),
        };
        floors.iter().all(Option::is_none)
            || height(floors[0]).zip(height(floors[1])).is_some_and(|(a, b)| (a - b).abs() <= most)
    }
}
