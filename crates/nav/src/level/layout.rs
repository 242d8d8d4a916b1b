//! What a level's meshes are built from beside its own triangles, and which tiles a change of that
//! touches.

use std::collections::BTreeSet;
use std::sync::Arc;

use muster_geom::{Bounds, DVec2, check, dvec2};
use serde::{Deserialize, Serialize};

use super::tiling::{TileKey, Tiling};
use super::{Geometry, Level, Pieces};

const SQUARE_METRES: f64 = 8.0;

/// A square of the ground. A vast level is visited square by square, for bodies of all sizes at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Square([i16; 2]);

impl Square {
    /// The square that holds a point.
    pub fn at(point: DVec2) -> Self {
        let limit = DVec2::splat(check::MAX_LENGTH_METRES);
        let place = (point.max(-limit).min(limit) / SQUARE_METRES).floor();
        Self(place.to_array().map(|index| index as i16))
    }

    /// The squares that touch the bounds.
    pub fn all_in(bounds: Bounds) -> impl Iterator<Item = Self> {
        let (Self([west, south]), Self([east, north])) =
            (Self::at(bounds.min), Self::at(bounds.max));
        (south..=north).flat_map(move |row| (west..=east).map(move |column| Self([column, row])))
    }

    /// The squares that a line passes through, in its order and each once.
    pub fn all_along(points: impl Iterator<Item = DVec2>) -> impl Iterator<Item = Self> {
        let legs = points.scan(None, |last, to| Some((last.replace(to).unwrap_or(to), to)));
        let squares = legs.flat_map(|(from, to)| {
            let count = (from.distance(to) / SQUARE_METRES).ceil().max(1.0);
            (0..count as u32).flat_map(move |k| {
                let [a, b] = [k, k + 1].map(|k| from.lerp(to, f64::from(k) / count));
                Self::all_in(Bounds::of([a, b]).grown(1e-3))
                    .filter(move |square| square.bounds().grown(1e-3).meets(a, b))
            })
        });
        let mut seen = BTreeSet::new();
        squares.filter(move |&square| seen.insert(square))
    }

    /// Its extent, in metres.
    pub fn bounds(self) -> Bounds {
        let min = dvec2(self.0[0].into(), self.0[1].into()) * SQUARE_METRES;
        Bounds { min, max: min + SQUARE_METRES }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Layout {
    pub pieces: Arc<Pieces>,
    /// Where the level is baked, for the bodies for which it is vast.
    pub visited: BTreeSet<Square>,
}

impl Layout {
    pub fn geometry<'a>(&'a self, level: &'a Level) -> Geometry<'a> {
        Geometry::of(level).with(&self.pieces)
    }

    pub(super) fn is_vast(&self, level: &Level, tiling: &Tiling) -> bool {
        tiling.is_vast(self.geometry(level).bounds())
    }

    pub(super) fn has_visited(&self, tile: Bounds) -> bool {
        Square::all_in(inside_of(tile)).any(|square| self.visited.contains(&square))
    }

    /// The tiles that a mesh may hold.
    pub(super) fn all_tiles(&self, level: &Level, tiling: &Tiling) -> BTreeSet<TileKey> {
        if self.is_vast(level, tiling) {
            return self.visited.iter().flat_map(|&square| tiles_of(square, tiling)).collect();
        }
        let geometry = self.geometry(level);
        geometry.grids(geometry.bounds()).flat_map(|grid| tiling.keys_in(grid.bounds())).collect()
    }

    /// The tiles that may differ between the meshes of two layouts.
    pub(super) fn tiles_that_differ(
        &self,
        other: &Self,
        level: &Level,
        tiling: &Tiling,
    ) -> BTreeSet<TileKey> {
        let is_vast = self.is_vast(level, tiling);
        if is_vast != other.is_vast(level, tiling) {
            return &self.all_tiles(level, tiling) | &other.all_tiles(level, tiling);
        }
        let mut tiles = BTreeSet::new();
        for piece in self.pieces.differences(&other.pieces) {
            let area = piece.grid().bounds().grown(tiling.reach());
            let is_reached = |&key: &TileKey| {
                piece.grid().near(tiling.bounds(key).grown(tiling.reach())).next().is_some()
            };
            if is_vast {
                let near = area.grown(tiling.width);
                let columns = Square::at(near.min)..=Square::at(near.max);
                let squares = self.visited.range(columns).filter(|it| it.bounds().touches(near));
                tiles.extend(squares.flat_map(|&it| tiles_of(it, tiling)).filter(is_reached));
            } else {
                tiles.extend(tiling.keys_in(area).filter(is_reached));
            }
        }
        if is_vast {
            let squares = self.visited.symmetric_difference(&other.visited);
            tiles.extend(squares.flat_map(|&square| tiles_of(square, tiling)));
        }
        tiles
    }
}

fn tiles_of(square: Square, tiling: &Tiling) -> impl Iterator<Item = TileKey> + use<> {
    tiling.keys_in(inside_of(square.bounds()))
}

/// Bounds that no longer touch the squares or tiles next to them.
fn inside_of(bounds: Bounds) -> Bounds {
    bounds.grown(-1e-3)
}
