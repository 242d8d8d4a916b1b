//! The tiles that have been baked of a level. What the cache holds changes no result.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::baked_tile::BakedTile;
use super::params::BakeParams;
use super::tiling::{TileKey, Tiling};

/// Of the tiles that pieces reach, this many are kept for a rollback, or for a piece that comes back.
const MAX_TILES_WITH_PIECES: usize = 16_384;

/// A tile, and a hash of the pieces that reach it, if any do.
pub(super) type Recipe<'a> = (&'a Tiling, TileKey, Option<u64>);
type Entry = ([u64; 4], TileKey, Option<u64>);

#[derive(Debug, Default)]
pub(super) struct TileCache(Mutex<Tiles>);

#[derive(Debug, Default)]
struct Tiles {
    all: BTreeMap<Entry, Arc<BakedTile>>,
    /// Oldest first.
    with_pieces: VecDeque<Entry>,
}

impl TileCache {
    pub fn get(&self, (tiling, key, pieces): Recipe<'_>) -> Option<Arc<BakedTile>> {
        self.lock().all.get(&(tiling.params.to_bits(), key, pieces)).cloned()
    }

    pub fn insert(&self, (tiling, key, pieces): Recipe<'_>, tile: Arc<BakedTile>) {
        let (entry, mut tiles) = ((tiling.params.to_bits(), key, pieces), self.lock());
        if tiles.all.insert(entry, tile).is_none() && pieces.is_some() {
            tiles.with_pieces.push_back(entry);
        }
        if tiles.with_pieces.len() > MAX_TILES_WITH_PIECES
            && let Some(oldest) = tiles.with_pieces.pop_front()
        {
            tiles.all.remove(&oldest);
        }
    }

    /// The sound tiles of the level's own triangles.
    pub fn without_pieces(&self) -> Vec<(BakeParams, TileKey, Arc<BakedTile>)> {
        (self.lock().all.iter())
            .filter(|((.., pieces), tile)| pieces.is_none() && tile.fault.is_none())
            .map(|(&(bits, key, _), tile)| (BakeParams::from_bits(bits), key, Arc::clone(tile)))
            .collect()
    }

    fn lock(&self) -> MutexGuard<'_, Tiles> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
