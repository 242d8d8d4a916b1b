//! The square tiles in which a level is baked for one body. They are nodes of the mesh's quadtree, and
//! so lie where they do whatever the level's extent.

use std::ops::Range;

use muster_geom::{Bounds, DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::params::BakeParams;
use crate::build::tiles::ROOT_HALF_WIDTH_METRES;

/// A tile is at least this many voxels wide, and this many times as wide as its border.
const MIN_TILE_CELLS: f64 = 48.0;
const MIN_TILE_BORDERS: f64 = 4.0;
const MIN_TILE_METRES: f64 = 0.125;
/// Beyond the body's radius, a border has one voxel that counts as a ledge, and one to link to.
const SPARE_BORDER_CELLS: f64 = 2.0;
/// A level with more columns of voxels than this, or more along one side, is vast.
pub(super) const MAX_WHOLE_COLUMNS: f64 = 40e6;
const MAX_WHOLE_SIDE_CELLS: f64 = 32_000.0;

/// A tile's column and row with their bits interleaved, so that the tiles of any node of the quadtree
/// form one range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct TileKey(u64);

impl TileKey {
    const BITS_PER_AXIS: u64 = 22;

    fn of(place: [u64; 2]) -> Self {
        let spread = |index: u64| -> u64 {
            (0..Self::BITS_PER_AXIS).map(|bit| ((index >> bit) & 1) << (2 * bit)).sum()
        };
        Self(spread(place[0]) | (spread(place[1]) << 1))
    }

    fn place(self) -> [u64; 2] {
        [self.0, self.0 >> 1]
            .map(|bits| (0..Self::BITS_PER_AXIS).map(|bit| ((bits >> (2 * bit)) & 1) << bit).sum())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tiling {
    pub params: BakeParams,
    /// A tile's width in metres, which is a power of two.
    pub width: f64,
    /// A voxel's width, which divides the tile's, and its height.
    pub voxel: DVec2,
    /// How many voxels a bake reaches beyond its tile, so that it ends as its neighbours begin.
    pub border: u16,
}

impl Tiling {
    pub fn of(params: BakeParams) -> Self {
        let voxel = params.voxel();
        let border = (params.radius / voxel.x - 1e-6).ceil() + SPARE_BORDER_CELLS;
        let mut width = MIN_TILE_METRES;
        while width < voxel.x * MIN_TILE_CELLS.max(MIN_TILE_BORDERS * border) {
            width *= 2.0;
        }
        let voxel = voxel.with_x(width / (width / voxel.x + 1e-6).floor());
        Self { params, width, voxel, border: border as u16 }
    }

    /// The columns of voxels in one tile's bake, which measure its work.
    pub fn columns(&self) -> u64 {
        ((self.width / self.voxel.x).round() as u64 + 2 * u64::from(self.border)).pow(2)
    }

    /// Whether a level of this extent is baked only where it is visited.
    pub fn is_vast(&self, extent: Bounds) -> bool {
        let cells = extent.size().max(DVec2::ZERO) / self.params.voxel().x;
        cells.element_product() > MAX_WHOLE_COLUMNS || cells.max_element() > MAX_WHOLE_SIDE_CELLS
    }

    pub fn key_at(&self, point: DVec2) -> TileKey {
        TileKey::of(self.place_at(point))
    }

    pub fn bounds(&self, key: TileKey) -> Bounds {
        let [column, row] = key.place();
        let min = dvec2(column as f64, row as f64) * self.width - ROOT_HALF_WIDTH_METRES;
        Bounds { min, max: min + self.width }
    }

    /// How far beyond a tile the triangles lie that its bake depends on, in metres.
    pub fn reach(&self) -> f64 {
        f64::from(self.border + 1) * self.voxel.x
    }

    /// The tiles that touch the bounds.
    pub fn keys_in(&self, bounds: Bounds) -> impl Iterator<Item = TileKey> + use<> {
        let ([west, south], [east, north]) = (self.place_at(bounds.min), self.place_at(bounds.max));
        (south..=north).flat_map(move |row| (west..=east).map(move |it| TileKey::of([it, row])))
    }

    /// The tiles of a node of the quadtree that is at least as wide as a tile.
    pub fn keys_of_node(&self, node: Bounds) -> Range<TileKey> {
        let first = self.key_at(node.min);
        first..TileKey(first.0 + ((node.size().x / self.width) as u64).pow(2))
    }

    fn place_at(&self, point: DVec2) -> [u64; 2] {
        let within =
            (point + ROOT_HALF_WIDTH_METRES).min(DVec2::splat(2.0 * ROOT_HALF_WIDTH_METRES));
        (within / self.width).to_array().map(|index| index as u64)
    }
}
