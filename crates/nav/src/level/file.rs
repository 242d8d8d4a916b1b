//! The file format of a level and its bakes.
//!
//! The bytes start with `MAGIC`, then the version and a CRC-32 of the rest, each as 4 bytes in
//! little-endian order. The rest is a `LevelFile` in the postcard format.

use muster_geom::{DVec2, DVec3, Invalid, check};
use serde::{Deserialize, Serialize};

use super::Level;
use super::bake::MAX_PATCH_CORNERS;
use super::baked_tile::{BakedTile, Patch};
use super::params::BakeParams;
use super::tiling::{TileKey, Tiling};
use crate::build::snap;

const MAGIC: &[u8] = b"MUSTERNAV";
const VERSION: u32 = 2;

/// A bake extends beyond its tile by less than this.
const MAX_OVERHANG_VOXELS: f64 = 8.0;

type Corners = [[f64; 3]; 3];

#[derive(Serialize, Deserialize)]
struct LevelFile {
    triangles: Vec<Corners>,
    tiles: Vec<(BakeParams, TileKey, Vec<StoredPatch>)>,
}

#[derive(Serialize, Deserialize)]
struct StoredPatch {
    corners: Vec<([f64; 3], Option<u32>)>,
    detail: Vec<Corners>,
}

impl Level {
    /// The level and the tiles that have been baked of it, in a format that later releases read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let tiles = self.0.baked.without_pieces().into_iter().map(|(params, key, tile)| {
            (params, key, tile.patches.iter().map(StoredPatch::of).collect())
        });
        let stored = LevelFile { triangles: self.triangles().collect(), tiles: tiles.collect() };
        let body = postcard::to_allocvec(&stored).unwrap_or_default();
        [MAGIC, &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    /// Reads what [`Level::to_bytes`] wrote. A body that the level was baked for needs no new bake.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Invalid> {
        Self::read(bytes, Self::new)
    }

    /// Reads exactly the level that was written. [`Level::from_bytes`] searches for stray triangles
    /// again, and could drop more.
    pub(crate) fn from_own_bytes(bytes: &[u8]) -> Result<Self, Invalid> {
        Self::read(bytes, |triangles| {
            let is_in_range = |length: &f64| length.abs() <= check::MAX_LENGTH_METRES;
            if !triangles.as_flattened().as_flattened().iter().all(is_in_range) {
                return Err(damaged());
            }
            let triangles = triangles.into_iter().map(|corners| corners.map(DVec3::from));
            Ok(Self::from_usable(triangles.collect(), Vec::new()))
        })
    }

    fn read(
        bytes: &[u8],
        make: fn(Vec<Corners>) -> Result<Self, Invalid>,
    ) -> Result<Self, Invalid> {
        let rest =
            bytes.strip_prefix(MAGIC).ok_or_else(|| unreadable("this is not a baked level"))?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let version = u32::from_le_bytes(*version);
        if version > VERSION {
            return Err(Invalid::new(
                "level",
                "the level was baked by a newer Muster",
                "upgrade Muster, or bake it again",
            ));
        }
        let (_, body) = rest
            .split_first_chunk()
            .filter(|(sum, body)| u32::from_le_bytes(**sum) == crc32fast::hash(body))
            .ok_or_else(damaged)?;
        // Version 1 also starts with the triangles. Its bakes are not in tiles, and so of no use.
        let stored = match version {
            VERSION => postcard::from_bytes(body),
            _ => {
                postcard::from_bytes(body).map(|it| LevelFile { triangles: it, tiles: Vec::new() })
            }
        };
        let stored = stored.map_err(|_| damaged())?;
        let level = make(stored.triangles)?;
        for (params, key, patches) in stored.tiles {
            let tiling = params.is_sound().then(|| Tiling::of(params)).ok_or_else(damaged)?;
            let tile = tiling.bounds(key).grown(MAX_OVERHANG_VOXELS * tiling.voxel.x);
            let top = 2.0 * check::MAX_LENGTH_METRES;
            let patches = patches
                .iter()
                .map(|patch| {
                    patch.restored(&patches, [tile.min.extend(-top), tile.max.extend(top)])
                })
                .collect::<Option<_>>()
                .ok_or_else(damaged)?;
            level.0.baked.insert((&tiling, key, None), BakedTile::new(Ok(patches)));
        }
        Ok(level)
    }
}

fn unreadable(cause: &str) -> Invalid {
    Invalid::new("level", cause, "bake the level again")
}

fn damaged() -> Invalid {
    unreadable("the baked level is damaged")
}

impl StoredPatch {
    fn of(patch: &Patch) -> Self {
        let points =
            patch.ring.iter().zip(&patch.heights).map(|(point, &z)| point.extend(z).into());
        let detail = patch.detail.iter().map(|triangle| triangle.map(Into::into));
        Self {
            corners: points.zip(patch.beyond.iter().copied()).collect(),
            detail: detail.collect(),
        }
    }

    /// Each edge's ends, and the patch across it.
    fn edges(&self) -> impl Iterator<Item = ([[f64; 3]; 2], Option<u32>)> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).map(|(from, to)| ([from.0, to.0], from.1))
    }

    /// A patch is linked only to those that share an edge with it. Floors that lay on each other and
    /// were linked would split the mesh into a multitude of tiles.
    fn restored(&self, all: &[Self], [min, max]: [DVec3; 2]) -> Option<Patch> {
        let mut points =
            self.corners.iter().map(|(point, _)| point).chain(self.detail.iter().flatten());
        let is_sound = (3..=MAX_PATCH_CORNERS.into()).contains(&self.corners.len())
            && points.all(|&point| min.cmple(point.into()).all() && max.cmpge(point.into()).all())
            && self
                .corners
                .iter()
                .filter_map(|corner| corner.1)
                .all(|other| (other as usize) < all.len());
        let neighbour = |([from, to], beyond): ([[f64; 3]; 2], Option<u32>)| {
            beyond.filter(|&other| all[other as usize].edges().any(|(ends, _)| ends == [to, from]))
        };
        is_sound.then(|| Patch {
            ring: self.corners.iter().map(|(point, _)| snap(DVec2::from_slice(point))).collect(),
            heights: self.corners.iter().map(|(point, _)| point[2]).collect(),
            beyond: self.edges().map(neighbour).collect(),
            detail: self.detail.iter().map(|triangle| triangle.map(DVec3::from)).collect(),
        })
    }
}
