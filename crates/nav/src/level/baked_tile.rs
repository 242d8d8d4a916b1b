//! One tile of a level's walkable surface, before obstacles, and the height of the ground on it.

use std::sync::Arc;

use muster_geom::{Bounds, DVec2};
use serde::Serialize;

use super::triangle_grid::{Facet, TriangleGrid};
use super::{Level, Piece, Triangle};

/// Carving moves an edge of the surface by less than this.
const EDGE_SLACK_METRES: f64 = 0.01;

/// One convex polygon of a bake.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Patch {
    /// Anticlockwise, on the mesh's grid.
    pub ring: Vec<DVec2>,
    /// By corner, its height.
    pub heights: Vec<f64>,
    /// By corner, the patch of the same tile across the edge that starts there.
    pub beyond: Vec<Option<u32>>,
    pub(super) detail: Vec<Triangle>,
}

/// The result of one tile's bake.
#[derive(Debug)]
pub(super) struct BakedTile {
    pub patches: Vec<Patch>,
    /// Why the tile could not be baked. Then it has no patches.
    pub fault: Option<String>,
    /// A hash of the patches, which identifies the bake.
    pub fingerprint: u64,
    detail: TriangleGrid,
}

impl BakedTile {
    pub fn new(result: Result<Vec<Patch>, String>) -> Arc<Self> {
        let (fault, patches) = (result.as_ref().err().cloned(), result.unwrap_or_default());
        let detail = (0..)
            .zip(&patches)
            .flat_map(|(index, patch)| patch.detail.iter().map(move |&triangle| (index, triangle)));
        let (detail, fingerprint) = (TriangleGrid::new(detail), muster_store::hash(&patches));
        Arc::new(Self { patches, fault, fingerprint, detail })
    }
}

/// A baked tile, with the triangles that it was baked from.
#[derive(Debug)]
pub(crate) struct SurfaceTile {
    pub(super) baked: Arc<BakedTile>,
    pub(super) level: Level,
    pub(super) pieces: Vec<Piece>,
    /// How far the detail mesh may be from the level's own triangles, in metres.
    pub(super) max_detail_error: f64,
}

impl SurfaceTile {
    pub fn patch(&self, index: u32) -> &Patch {
        &self.baked.patches[index as usize]
    }

    /// The sorted indices of the patches near the bounds.
    pub fn patches_near(&self, bounds: Bounds) -> Vec<u32> {
        let mut near: Vec<u32> = self.facets_near(bounds).map(|facet| facet.patch).collect();
        near.sort_unstable();
        near.dedup();
        near
    }

    fn facets_near(&self, bounds: Bounds) -> impl Iterator<Item = &Facet> {
        self.baked.detail.near(bounds.grown(EDGE_SLACK_METRES))
    }
}

/// Some patches of one tile that hang together, and do not lie over each other.
#[derive(Debug)]
pub(crate) struct Floor {
    tile: Arc<SurfaceTile>,
    sorted_patches: Vec<u32>,
}

impl Floor {
    pub fn new(tile: &Arc<SurfaceTile>, sorted_patches: Vec<u32>) -> Self {
        Self { tile: Arc::clone(tile), sorted_patches }
    }

    pub fn patches(&self) -> impl ExactSizeIterator<Item = &Patch> {
        self.sorted_patches.iter().map(|&index| self.tile.patch(index))
    }

    /// The height of the level's own triangle under a point.
    pub fn height(&self, point: DVec2) -> f64 {
        let (rough, tile) = (self.rough_height(point), &self.tile);
        let grids = [tile.level.grid()].into_iter().chain(tile.pieces.iter().map(Piece::grid));
        let heights = grids.flat_map(|grid| grid.heights_at(point));
        let near = heights.filter(|height| (height - rough).abs() < tile.max_detail_error);
        near.reduce(f64::max).unwrap_or(rough)
    }

    /// The height of the bake's detail mesh at a point.
    pub fn rough_height(&self, point: DVec2) -> f64 {
        let near = self
            .facets_near(Bounds::of([point]))
            .map(|facet| (facet.distance(point), facet.height(point)));
        near.reduce(|a, b| if b < a { b } else { a }).map_or_else(
            || self.patches().next().map_or(0.0, |patch| patch.heights[0]),
            |(_, height)| height,
        )
    }

    /// The lowest and the highest point within these bounds, roughly.
    pub fn heights_in(&self, bounds: Bounds) -> [f64; 2] {
        let heights = self.facets_near(bounds).flat_map(|facet| {
            facet.bounds.intersection(bounds).corners().map(|corner| facet.height(corner))
        });
        heights.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], z| [low.min(z), high.max(z)])
    }

    fn facets_near(&self, bounds: Bounds) -> impl Iterator<Item = &Facet> {
        let is_own = |facet: &&Facet| self.sorted_patches.binary_search(&facet.patch).is_ok();
        self.tile.facets_near(bounds).filter(is_own)
    }
}
