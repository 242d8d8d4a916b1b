//! A USD asset that a model refers to, and the axis that it or a character faces.

use glam::{DMat3, DQuat, DVec3};
use muster_keys::{Raw, keys};
use muster_shot::model::UsdAsset;
use serde::Deserialize;

use super::entry::Entry;
use super::level::Up;
use crate::fault::suggest;
use crate::limits::MAX_FILE_MEGABYTES;
use crate::{Fault, Resolver};

keys! {
    #[derive(Default, Deserialize)]
    pub(super) struct UsdAssetKeys as "a USD asset" {
        /// The file's name.
        file: Option<Raw> [required("\"soldier.usd\"")];
        /// As in "/World/Soldier".
        prim: Option<Raw> [default_note("the file's default prim")];
        /// The asset's height or wingspan, in its own units.
        size: Option<f64> [range(1e-6, 1e6, "")] size_or_default = 1.8;
        /// The axis that is up in the file.
        up: Option<Up> [] up_or_default = Up::default();
        /// The axis that the asset faces.
        forward: Option<Raw> [default_note("\"+z\", or \"-y\" with z up")];
    }
}

/// `entry` is the asset's table, or just the file's name.
pub(super) fn read(entry: Entry<'_>, resolver: &dyn Resolver) -> Result<UsdAsset, Fault> {
    let keys = if entry.as_text().is_some() { UsdAssetKeys::default() } else { entry.parse()? };
    let file = entry.get("file").unwrap_or(entry);
    file.bytes(resolver, MAX_FILE_MEGABYTES)?;
    if file.text().contains(|letter: char| letter.is_control() || letter == '@') {
        return Err(file.fault("USD cannot refer to a file of this name", "rename it, without `@`"));
    }
    let (up, default_forward) = match keys.up_or_default() {
        Up::Z => (DVec3::Z, DVec3::NEG_Y),
        Up::Y => (DVec3::Y, DVec3::Z),
    };
    let forward =
        entry.get("forward").map_or(Ok(default_forward), |entry| forward_axis(entry, up))?;
    Ok(UsdAsset {
        file: file.text().into(),
        prim: entry.get("prim").map(prim_path).transpose()?,
        rotation: DQuat::from_mat3(&DMat3::from_cols(forward, up.cross(forward), up).transpose()),
        size: keys.size_or_default(),
    })
}

fn prim_path(entry: Entry<'_>) -> Result<String, Fault> {
    let path = entry.text();
    let is_name = |name: &str| {
        name.starts_with(|first: char| !first.is_numeric())
            && name.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    match path.strip_prefix('/').is_some_and(|names| names.split('/').all(is_name)) {
        true => Ok(path.into()),
        false => {
            Err(entry.fault("this is not the path of a prim", "write it as in \"/World/Soldier\""))
        }
    }
}

/// The axis that a string such as "+x" names, which must be at right angles to `up`.
pub(super) fn forward_axis(entry: Entry<'_>, up: DVec3) -> Result<DVec3, Fault> {
    let name = entry.text().to_lowercase();
    let both_ways = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let all = ["+x", "-x", "+y", "-y", "+z", "-z"].into_iter().zip(both_ways);
    let (names, axes): (Vec<&str>, Vec<DVec3>) =
        all.filter(|(_, axis)| axis.dot(up) == 0.0).unzip();
    let found =
        names.iter().position(|own| own.trim_start_matches('+') == name.trim_start_matches('+'));
    found
        .map(|k| axes[k])
        .ok_or_else(|| entry.fault(format!("a model cannot face `{name}`"), suggest("", &names)))
}
