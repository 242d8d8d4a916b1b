//! A USD asset that a model refers to, and the axis that it or a character faces.

use glam::{DMat3, DQuat, DVec3};
use muster_shot::model::UsdAsset;

use super::entry::Entry;
use super::level::Up;
use crate::fault::suggest;
use crate::limits::MAX_FILE_MEGABYTES;
use crate::{Fault, Resolver};

pub(super) fn read(entry: Entry<'_>, resolver: &dyn Resolver) -> Result<UsdAsset, Fault> {
    let mut file = entry;
    if !entry.is_text() {
        entry.allow("a USD asset", &[&["file", "prim", "up", "forward", "size"]])?;
        file = entry.required("file", "\"soldier.usd\"")?;
    }
    file.bytes(resolver, MAX_FILE_MEGABYTES)?;
    let name: String = file.parse()?;
    if name.contains(|letter: char| letter.is_control() || letter == '@') {
        return Err(file.fault("USD cannot refer to a file of this name", "rename it, without `@`"));
    }
    let (up, usual_forward) = match entry.optional("up")? {
        Some(Up::Z) => (DVec3::Z, DVec3::NEG_Y),
        Some(Up::Y) | None => (DVec3::Y, DVec3::Z),
    };
    let forward = entry.get("forward").map_or(Ok(usual_forward), |entry| axis(entry, up))?;
    Ok(UsdAsset {
        file: name,
        prim: entry.get("prim").map(prim_path).transpose()?,
        rotation: DQuat::from_mat3(&DMat3::from_cols(forward, up.cross(forward), up).transpose()),
        size: entry.number("size", 1e-6..=1e6, "")?.unwrap_or(1.8),
    })
}

fn prim_path(entry: Entry<'_>) -> Result<String, Fault> {
    let path: String = entry.parse()?;
    let is_name = |name: &str| {
        name.starts_with(|first: char| !first.is_numeric())
            && name.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    match path.strip_prefix('/').is_some_and(|names| names.split('/').all(is_name)) {
        true => Ok(path),
        false => {
            Err(entry.fault("this is not the path of a prim", "write it as in \"/World/Soldier\""))
        }
    }
}

/// An axis that lies level.
pub(super) fn axis(entry: Entry<'_>, up: DVec3) -> Result<DVec3, Fault> {
    let name = entry.parse::<String>()?.to_lowercase();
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
