//! The file format of a level and its bakes.
//!
//! The bytes start with `MAGIC`, then the version and a CRC-32 of the rest, each as 4 bytes in
//! little-endian order. The rest is a `LevelFile` in the postcard format.

use std::sync::{Arc, PoisonError};

use muster_geom::{DVec2, DVec3, Invalid, check};
use serde::{Deserialize, Serialize};

use super::bake::{BakeParams, MAX_PATCH_CORNERS, check_size};
use super::surface::{Patch, Surface};
use super::{Level, bounding_box};
use crate::build::snap;

const MAGIC: &[u8] = b"MUSTERNAV";
const VERSION: u32 = 1;

/// A bake extends beyond its level by less than this.
const MAX_OVERHANG_VOXELS: f64 = 8.0;

type Corners = [[f64; 3]; 3];

#[derive(Serialize, Deserialize)]
struct LevelFile {
    triangles: Vec<Corners>,
    bakes: Vec<(BakeParams, Vec<StoredPatch>)>,
}

#[derive(Serialize, Deserialize)]
struct StoredPatch {
    corners: Vec<([f64; 3], Option<u32>)>,
    detail: Vec<Corners>,
}

impl Level {
    /// The level and all its bakes, in a format that later releases read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let baked = self.0.baked.lock().unwrap_or_else(PoisonError::into_inner);
        let bakes = baked.iter().map(|(params, surface)| {
            (*params, surface.patches.iter().map(StoredPatch::of).collect())
        });
        let stored = LevelFile { triangles: self.triangles().collect(), bakes: bakes.collect() };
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
            if triangles.is_empty()
                || !triangles.as_flattened().as_flattened().iter().all(is_in_range)
            {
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
        if u32::from_le_bytes(*version) > VERSION {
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
        let stored: LevelFile = postcard::from_bytes(body).map_err(|_| damaged())?;
        let level = make(stored.triangles)?;
        for (params, patches) in stored.bakes {
            // The limit on a bake's size also bounds the cost of its mesh, as long as the patches
            // stay within the level's box.
            if !params.is_sound() || check_size(&level.0.triangles, params).is_err() {
                return Err(damaged());
            }
            let margin = MAX_OVERHANG_VOXELS * params.voxel().max_element() + params.height;
            let [min, max] = bounding_box(&level.0.triangles);
            let patches = patches
                .iter()
                .map(|patch| patch.restored(&patches, [min - margin, max + margin]))
                .collect::<Option<_>>()
                .ok_or_else(damaged)?;
            let surface = Arc::new(Surface::new(patches, &level.0.upward_faces, params));
            level.0.baked.lock().unwrap_or_else(PoisonError::into_inner).push((params, surface));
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
