//! A level and its bakes as bytes.
//!
//! They start with `MAGIC`, then the version and a CRC-32 of the rest, each as 4 bytes with the
//! lowest first. The rest is `Stored` in the postcard format.

use std::sync::{Arc, PoisonError};

use muster_geom::{DVec2, DVec3, Invalid, check};
use serde::{Deserialize, Serialize};

use super::bake::{Build, check_size};
use super::surface::{Patch, Surface};
use super::{Level, box_round};
use crate::build::snap;

const MAGIC: &[u8] = b"MUSTERNAV";
const VERSION: u32 = 1;

/// A bake stands out from its level by less than this many voxels.
const OVERHANG: f64 = 8.0;

type Corners = [[f64; 3]; 3];

#[derive(Serialize, Deserialize)]
struct Stored {
    triangles: Vec<Corners>,
    bakes: Vec<(Build, Vec<StoredPatch>)>,
}

#[derive(Serialize, Deserialize)]
struct StoredPatch {
    corners: Vec<([f64; 3], Option<u32>)>,
    detail: Vec<Corners>,
}

impl Level {
    /// The level with all that has been baked from it, in a format that later releases read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let baked = self.0.baked.lock().unwrap_or_else(PoisonError::into_inner);
        let bakes = baked.iter().map(|(build, surface)| {
            (*build, surface.patches.iter().map(StoredPatch::of).collect())
        });
        let stored = Stored { triangles: self.triangles().collect(), bakes: bakes.collect() };
        let body = postcard::to_allocvec(&stored).unwrap_or_default();
        [MAGIC, &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    /// Reads what [`Level::to_bytes`] wrote. A body that it was baked for needs no baking.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Invalid> {
        Self::read(bytes, Self::new)
    }

    /// The very level that was written: a second search for strays could drop more.
    pub(crate) fn from_own_bytes(bytes: &[u8]) -> Result<Self, Invalid> {
        Self::read(bytes, |triangles| {
            let is_in_reach = |length: &f64| length.abs() <= check::MAX_LENGTH_METRES;
            if triangles.is_empty()
                || !triangles.as_flattened().as_flattened().iter().all(is_in_reach)
            {
                return Err(damaged());
            }
            let triangles = triangles.into_iter().map(|corners| corners.map(DVec3::from));
            Ok(Self::of_sound(triangles.collect(), Vec::new()))
        })
    }

    fn read(
        bytes: &[u8],
        make: fn(Vec<Corners>) -> Result<Self, Invalid>,
    ) -> Result<Self, Invalid> {
        let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| refuse("this is not a baked level"))?;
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
        let stored: Stored = postcard::from_bytes(body).map_err(|_| damaged())?;
        let level = make(stored.triangles)?;
        for (build, patches) in stored.bakes {
            // What a bake may cost bounds what its mesh does, if the patches keep to the level.
            if !build.is_sound() || check_size(&level.0.triangles, build).is_err() {
                return Err(damaged());
            }
            let margin = OVERHANG * build.voxel().max_element() + build.height;
            let [min, max] = box_round(&level.0.triangles);
            let patches = patches
                .iter()
                .map(|patch| patch.restored(patches.len(), [min - margin, max + margin]))
                .collect::<Option<_>>()
                .ok_or_else(damaged)?;
            let surface = Arc::new(Surface::new(patches, &level.0.treads, build));
            level.0.baked.lock().unwrap_or_else(PoisonError::into_inner).push((build, surface));
        }
        Ok(level)
    }
}

fn refuse(cause: &str) -> Invalid {
    Invalid::new("level", cause, "bake the level again")
}

fn damaged() -> Invalid {
    refuse("the baked level is damaged")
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

    fn restored(&self, count: usize, [min, max]: [DVec3; 2]) -> Option<Patch> {
        let mut points =
            self.corners.iter().map(|(point, _)| point).chain(self.detail.iter().flatten());
        let is_sound = self.corners.len() >= 3
            && points.all(|&point| min.cmple(point.into()).all() && max.cmpge(point.into()).all())
            && self
                .corners
                .iter()
                .filter_map(|corner| corner.1)
                .all(|other| (other as usize) < count);
        is_sound.then(|| Patch {
            ring: self.corners.iter().map(|(point, _)| snap(DVec2::from_slice(point))).collect(),
            heights: self.corners.iter().map(|(point, _)| point[2]).collect(),
            beyond: self.corners.iter().map(|&(_, beyond)| beyond).collect(),
            detail: self.detail.iter().map(|triangle| triangle.map(DVec3::from)).collect(),
        })
    }
}
