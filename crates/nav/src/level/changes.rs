//! Changes of a level on their way into the meshes. They are baked over several steps, and then take
//! effect together. How many steps follows from the tiles that they touch, and not from what the cache
//! holds, so every copy of a world changes in the same step.

use std::sync::{Arc, OnceLock};

use muster_geom::Bounds;

use super::params::BakeParams;
use super::tiling::{TileKey, Tiling};
use super::{Geometry, Layout, Level, Piece, PieceId, Pieces, Square};
use crate::Body;

/// A step bakes about this many columns of voxels, which are two tiles for a person.
const COLUMNS_PER_STEP: u64 = 7500;
/// A mesh's walls stand out from a piece's by less than the body's radius and this.
const PIECE_MARGIN_METRES: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub(crate) struct LevelChanges {
    /// What the meshes are built from.
    pub(super) built: Arc<Layout>,
    pub(super) batch: Option<Batch>,
    /// The pieces after all edits so far.
    pub(super) latest: Arc<Pieces>,
}

/// The changes that are being baked. Later edits wait for the next batch, or a piece that is replaced
/// in every step would never take effect.
#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub pieces: Arc<Pieces>,
    pub squares: Vec<Square>,
    pub steps: u32,
    pub steps_done: u32,
    /// The tiles to bake. They only fill the cache, so a snapshot leaves them out.
    pub tiles: Arc<OnceLock<Vec<(Tiling, TileKey)>>>,
}

impl LevelChanges {
    pub fn built(&self) -> &Arc<Layout> {
        &self.built
    }

    pub fn latest(&self) -> &Pieces {
        &self.latest
    }

    /// The layout once all edits of pieces have taken effect.
    pub fn latest_layout(&self) -> Layout {
        self.layout_with(&self.latest, &[])
    }

    pub fn put(&mut self, id: PieceId, piece: Option<Piece>) {
        Arc::make_mut(&mut self.latest).put(id, piece);
    }

    pub fn is_idle(&self) -> bool {
        self.batch.is_none()
    }

    /// Whether an edit of a piece has yet to take effect.
    pub fn has_pending_pieces(&self) -> bool {
        self.pending_pieces().next().is_some()
    }

    pub fn has_pending_pieces_in(&self, areas: &[Bounds]) -> bool {
        self.pending_pieces().any(|piece| areas.iter().any(|&it| it.touches(reach_of(piece))))
    }

    /// Whether the level is vast for any of the bodies.
    pub fn is_vast(&self, level: &Level, mut bodies: impl Iterator<Item = Body>) -> bool {
        bodies.any(|body| self.built.is_vast(level, &Tiling::of(BakeParams::of(body))))
    }

    /// Starts a batch of the edits so far and of these squares, unless one is under way.
    pub fn start(
        &mut self,
        level: &Level,
        bodies: impl Iterator<Item = Body>,
        squares: Vec<Square>,
    ) {
        if !self.is_idle() || (squares.is_empty() && !self.has_pending_pieces()) {
            return;
        }
        let pieces = Arc::clone(&self.latest);
        let tiles = self.tiles_for(&self.layout_with(&pieces, &squares), level, bodies);
        let columns: u64 = tiles.iter().map(|(tiling, _)| tiling.columns()).sum();
        let steps = columns.div_ceil(COLUMNS_PER_STEP).min(tiles.len() as u64) as u32;
        self.batch =
            Some(Batch { pieces, squares, steps, steps_done: 0, tiles: Arc::new(tiles.into()) });
    }

    /// Bakes one step's share of the batch, or lets it take effect if all is baked. Returns the areas
    /// that have changed.
    pub fn advance(&mut self, level: &Level, bodies: impl Iterator<Item = Body>) -> Vec<Bounds> {
        let Some(mut batch) = self.batch.take() else { return Vec::new() };
        if batch.steps_done >= batch.steps {
            return self.switch_to(self.layout_with(&batch.pieces, &batch.squares));
        }
        let layout = || self.layout_with(&batch.pieces, &batch.squares);
        let tiles = batch.tiles.get_or_init(|| self.tiles_for(&layout(), level, bodies));
        let [first, end] = [batch.steps_done, batch.steps_done + 1]
            .map(|step| (tiles.len() as u64 * u64::from(step) / u64::from(batch.steps)) as usize);
        Geometry::of(level).with(&batch.pieces).tiles(&tiles[first..end]);
        batch.steps_done += 1;
        self.batch = Some(batch);
        Vec::new()
    }

    /// Lets all edits of pieces take effect now. Returns the areas that have changed.
    pub fn finish(&mut self) -> Vec<Bounds> {
        if !self.has_pending_pieces() {
            return Vec::new();
        }
        self.batch = None;
        self.switch_to(self.latest_layout())
    }

    /// Lets these squares be visited now. Returns the areas that have changed.
    pub fn visit(&mut self, squares: impl Iterator<Item = Square>) -> Vec<Bounds> {
        let new: Vec<Square> = squares.filter(|it| !self.built.visited.contains(it)).collect();
        if new.is_empty() {
            return Vec::new();
        }
        self.switch_to(self.layout_with(&self.built.pieces, &new))
    }

    pub fn ids_are_below(&self, number: u64) -> bool {
        self.piece_sets().all(|pieces| pieces.iter().all(|(id, _)| id.0 < number))
    }

    pub(super) fn piece_sets(&self) -> impl Iterator<Item = &Arc<Pieces>> {
        [&self.built.pieces, &self.latest].into_iter().chain(self.batch.iter().map(|it| &it.pieces))
    }

    fn pending_pieces(&self) -> impl Iterator<Item = &Piece> {
        self.piece_sets().flat_map(|pieces| pieces.differences(&self.built.pieces))
    }

    fn layout_with(&self, pieces: &Arc<Pieces>, squares: &[Square]) -> Layout {
        let mut visited = self.built.visited.clone();
        visited.extend(squares);
        Layout { pieces: Arc::clone(pieces), visited }
    }

    fn switch_to(&mut self, layout: Layout) -> Vec<Bounds> {
        let pieces = self.built.pieces.differences(&layout.pieces).map(reach_of);
        let squares = layout.visited.difference(&self.built.visited).map(|it| it.bounds());
        let areas = pieces.chain(squares).collect();
        self.built = Arc::new(layout);
        areas
    }

    /// The tiles that have to be baked for the bodies' meshes to follow a layout.
    fn tiles_for(
        &self,
        layout: &Layout,
        level: &Level,
        bodies: impl Iterator<Item = Body>,
    ) -> Vec<(Tiling, TileKey)> {
        let mut sizes: Vec<[u64; 4]> = bodies.map(|body| BakeParams::of(body).to_bits()).collect();
        sizes.sort_unstable();
        sizes.dedup();
        let tiles_of = |tiling: Tiling| {
            let is_vast = layout.is_vast(level, &tiling);
            let needs_bake = move |&key: &TileKey| {
                let tile = tiling.bounds(key);
                (!is_vast || layout.has_visited(tile))
                    && layout.geometry(level).has_triangles_in(tile)
            };
            let keys = self.built.tiles_that_differ(layout, level, &tiling).into_iter();
            keys.filter(needs_bake).map(move |key| (tiling, key))
        };
        sizes.into_iter().map(BakeParams::from_bits).map(Tiling::of).flat_map(tiles_of).collect()
    }
}

fn reach_of(piece: &Piece) -> Bounds {
    piece.grid().bounds().grown(PIECE_MARGIN_METRES)
}
