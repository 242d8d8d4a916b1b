//! A level's own triangles and its pieces, as one set.

use std::sync::Arc;

use muster_avoid::parallel;
use muster_geom::{Bounds, DVec2};

use super::baked_tile::{BakedTile, SurfaceTile};
use super::tiling::{TileKey, Tiling};
use super::triangle_grid::TriangleGrid;
use super::{Level, Piece, Pieces, Triangle, bake};

#[derive(Clone, Copy)]
pub(crate) struct Geometry<'a> {
    level: &'a Level,
    pieces: Option<&'a Pieces>,
}

impl<'a> Geometry<'a> {
    pub fn of(level: &'a Level) -> Self {
        Self { level, pieces: None }
    }

    pub fn with(self, pieces: &'a Pieces) -> Self {
        Self { pieces: Some(pieces), ..self }
    }

    /// A level of all the triangles.
    pub fn merged(self) -> Level {
        let Some(pieces) = self.pieces.filter(|pieces| pieces.triangle_count() > 0) else {
            return self.level.clone();
        };
        let added = pieces.iter().flat_map(|(_, piece)| piece.triangles());
        Level::from_usable(
            self.level.grid().triangles().chain(added).copied().collect(),
            Vec::new(),
        )
    }

    pub(super) fn bounds(self) -> Bounds {
        self.level.grid().bounds().union(self.pieces.map_or(Bounds::EMPTY, Pieces::bounds))
    }

    /// The level's own grid and those of its pieces, as far as they touch the bounds.
    pub(super) fn grids(self, bounds: Bounds) -> impl Iterator<Item = &'a TriangleGrid> {
        let own = Some(self.level.grid()).filter(|grid| grid.bounds().touches(bounds));
        own.into_iter().chain(self.pieces_near(bounds).map(Piece::grid))
    }

    /// The heights of the triangles that face up at a point.
    pub fn heights_at(self, point: DVec2) -> impl Iterator<Item = f64> {
        self.grids(Bounds::of([point])).flat_map(move |grid| grid.heights_at(point))
    }

    pub(super) fn has_triangles_in(self, bounds: Bounds) -> bool {
        self.grids(bounds).any(|grid| grid.near(bounds).next().is_some())
    }

    /// These tiles. Those that the level's cache lacks are baked, in parallel.
    pub(super) fn tiles(self, wanted: &[(Tiling, TileKey)]) -> Vec<SurfaceTile> {
        // `parallel::map` would leave two tiles on one thread, as its chunks are usually cheaper.
        if let [first, second] = wanted {
            let (mut one, mut other) = (None, None);
            parallel::join(|| one = Some(self.tile(first)), || other = Some(self.tile(second)));
            return one.into_iter().chain(other).collect();
        }
        parallel::map(wanted.iter(), |_, tile| self.tile(tile))
    }

    fn tile(self, &(ref tiling, key): &(Tiling, TileKey)) -> SurfaceTile {
        let (tile, cache) = (tiling.bounds(key), &self.level.0.baked);
        let reach = tile.grown(tiling.reach());
        let reaches = |piece: &&Piece| piece.grid().near(reach).next().is_some();
        let pieces: Vec<Piece> = self.pieces_near(reach).filter(reaches).cloned().collect();
        let fingerprints: Vec<u64> = pieces.iter().map(Piece::fingerprint).collect();
        let recipe = (tiling, key, (!pieces.is_empty()).then(|| muster_store::hash(&fingerprints)));
        let baked = cache.get(recipe).unwrap_or_else(|| {
            let triangles: Vec<Triangle> =
                self.grids(reach).flat_map(|grid| grid.triangles_near(reach)).collect();
            if triangles.is_empty() {
                return BakedTile::new(Ok(Vec::new()));
            }
            let patches = bake::patches(&triangles, tile, tiling);
            let baked = BakedTile::new(patches.map_err(|fault| fault.to_string()));
            cache.insert(recipe, Arc::clone(&baked));
            baked
        });
        let (level, max_detail_error) = (self.level.clone(), tiling.params.height / 2.0);
        SurfaceTile { baked, level, pieces, max_detail_error }
    }

    fn pieces_near(self, bounds: Bounds) -> impl Iterator<Item = &'a Piece> {
        self.pieces.into_iter().flat_map(move |pieces| pieces.near(bounds))
    }
}
