//! 3D levels: OBJ, glTF, FBX, and what `muster bake` writes.

mod faces;
mod gltf;
mod obj;

use std::collections::BTreeSet;
use std::str::FromStr;

use muster::{Doubt, Invalid, Level};
use muster_geom::DVec3;
use muster_geom::check::Quantity;
use muster_keys::choices;
use serde::Deserialize;

use super::gltf::{GltfFile, GltfUse};
use super::names::check_left_out;
use crate::Resolver;
use crate::file_kind::{self, Purpose};
use crate::resolver::extension_of;

pub(super) const LEVEL_SCALE: Quantity = Quantity::new(1e-6, 1e6, "");
pub(super) const DEFAULT_LEVEL_SCALE: f64 = 1.0;

choices! {
    /// The axis that is up in a file.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
    pub enum Up {
        /// As in glTF, and in most OBJ files.
        #[default]
        Y,
        /// As in Muster.
        Z,
    }
}

/// How a level's file is to be read.
#[derive(Clone, Debug, Default)]
pub struct LevelOptions {
    /// Without this, a level that seems to lie on its side is refused.
    pub up: Option<Up>,
    /// Metres for each of the file's units. Without this, a level that seems to be in
    /// centimetres is refused.
    pub scale: Option<f64>,
    /// The names of nodes, objects or groups that are no part of the level.
    pub leave_out: Vec<String>,
}

impl FromStr for Up {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "y" | "Y" => Ok(Self::Y),
            "z" | "Z" => Ok(Self::Z),
            _ => Err("write y or z"),
        }
    }
}

impl LevelOptions {
    pub(crate) fn inward(&self, point: DVec3) -> DVec3 {
        let turned =
            if self.up == Some(Up::Z) { point } else { DVec3::new(point.x, -point.z, point.y) };
        turned * self.scale.unwrap_or(DEFAULT_LEVEL_SCALE)
    }

    pub(crate) fn outward(&self, point: DVec3) -> DVec3 {
        let turned =
            if self.up == Some(Up::Z) { point } else { DVec3::new(point.x, point.z, -point.y) };
        turned / self.scale.unwrap_or(DEFAULT_LEVEL_SCALE)
    }
}

/// What a file holds, in its own coordinates.
#[derive(Default)]
struct LevelContents {
    triangles: Vec<[DVec3; 3]>,
    /// The names of all parts, including those that were left out.
    names: Vec<String>,
    reserved_triangles: usize,
    /// Clauses that name what was not honoured.
    warnings: Vec<String>,
}

impl LevelContents {
    /// Counts triangles that are to come, so that too many are refused before they take memory.
    fn reserve(&mut self, triangles: usize) -> Result<(), String> {
        self.reserved_triangles = self.reserved_triangles.saturating_add(triangles);
        if self.reserved_triangles > Level::MOST_TRIANGLES {
            return Err(format!("it has more than {} triangles", Level::MOST_TRIANGLES));
        }
        Ok(())
    }
}

pub(crate) const EXTENSIONS: [&str; 5] = ["obj", "glb", "gltf", "fbx", "navmesh"];

/// The level, and the warnings about it.
pub(crate) fn read(
    bytes: &[u8],
    name: &str,
    resolver: &dyn Resolver,
    options: &LevelOptions,
) -> Result<(Level, Vec<Invalid>), Invalid> {
    options.scale.map_or(Ok(()), |scale| LEVEL_SCALE.check("scale", scale))?;
    read_by_extension(bytes, name, resolver, options)
        .map_err(|invalid| file_kind::mismatch(name, bytes, Purpose::Level).unwrap_or(invalid))
}

fn read_by_extension(
    bytes: &[u8],
    name: &str,
    resolver: &dyn Resolver,
    options: &LevelOptions,
) -> Result<(Level, Vec<Invalid>), Invalid> {
    let leave_out: BTreeSet<&str> = options.leave_out.iter().map(String::as_str).collect();
    let contents = match extension_of(name).as_str() {
        "obj" => obj::read(bytes, &leave_out),
        "glb" | "gltf" | "fbx" => GltfFile::open(bytes, name, resolver, GltfUse::Level)
            .and_then(|file| gltf::read(&file, &leave_out)),
        "navmesh" if options.leave_out.is_empty() && options.scale.is_none() => {
            return Ok((Level::from_bytes(bytes)?, Vec::new()));
        }
        "navmesh" => {
            return Err(Invalid::new(
                "level",
                "a baked level cannot be scaled, nor lose a node",
                "do that when you bake it",
            ));
        }
        _ => {
            return Err(Invalid::new(
                "level",
                "this is no kind of level that Muster reads",
                "export it as .obj, .glb, .gltf or .fbx",
            ));
        }
    };
    let LevelContents { triangles, names, warnings, .. } = contents.map_err(|cause| {
        Invalid::new(
            "level",
            format!("`{name}` cannot be read: {cause}"),
            "export it again as plain glTF or OBJ, uncompressed and within docs/limits.md",
        )
    })?;
    check_left_out(&leave_out, &names, "level")?;
    let level = Level::new(
        triangles.into_iter().map(|triangle| triangle.map(|corner| options.inward(corner).into())),
    )?;
    let warning = |clause: String| {
        let cause = format!("`{name}` may not be read as it is meant: {clause}");
        Invalid::new(
            "level",
            cause,
            "look at its mesh with `muster bake`, or export it without that",
        )
    };
    let mut warnings: Vec<Invalid> = warnings.into_iter().map(warning).collect();
    for &doubt in level.doubts() {
        match doubt {
            Doubt::Centimetres if options.scale.is_some() => {}
            Doubt::Centimetres => return Err(doubt.explained()),
            Doubt::WrongAxis if options.up.is_none() => return Err(doubt.explained()),
            _ => warnings.push(doubt.explained()),
        }
    }
    Ok((level, warnings))
}
