//! `[[group]]`.

use muster::{Group, Point, Settings, World};
use muster_geom::{Random, check};

use super::entry::Entry;
use super::orders::cast_named;
use super::{drawing, table};
use crate::scene::Cast;
use crate::{Fault, Resolver};

/// Adds the groups to the world.
pub(super) fn read(
    top: Entry<'_>,
    resolver: &dyn Resolver,
    world: &mut World,
) -> Result<Vec<Cast>, Fault> {
    let mut casts: Vec<Cast> = Vec::new();
    for table in top.tables("group")? {
        table.allow("a group", &[&["name"], Group::KEYS, Settings::KEYS, super::looks::KEYS])?;
        let entry = table.required("name", "\"legion\"")?;
        let name: String = entry.parse()?;
        if casts.iter().any(|cast| cast.name == name) {
            return Err(entry.fault("an earlier group has this name", "give each its own"));
        }
        let mut group = group(table, resolver)?;
        if table.get("seed").is_none() {
            group =
                group.seed(Random::keyed(&name.bytes().map(u64::from).collect::<Vec<_>>()).bits());
        }
        if group.size() == 0 && (table.get("rate").is_none() || table.get("count").is_some()) {
            let entry = table.get("count").or(table.get("positions")).unwrap_or(table);
            return Err(entry.fault(
                "the group has no members",
                "give a `count` of 1 or more, or list `positions`",
            ));
        }
        let group = world.add_group(group).map_err(|error| table.blame(error))?;
        casts.push(Cast { name, group, cues: Vec::new() });
    }
    // A group may fear one that comes later in the file.
    for (table, cast) in top.tables("group")?.into_iter().zip(&casts) {
        if table.get("fears").is_some() {
            world
                .order(cast.group, with_fears(Settings::new(), table, &casts)?)
                .map_err(|error| table.blame(error))?;
        }
    }
    Ok(casts)
}

/// The settings that a table gives, but for `fears`.
pub(super) fn settings(table: Entry<'_>) -> Result<Settings, Fault> {
    table.parse_keys(
        &Settings::KEYS.iter().copied().filter(|&key| key != "fears").collect::<Vec<_>>(),
    )
}

/// `fears` is one name, or a list of them.
pub(super) fn with_fears(
    settings: Settings,
    table: Entry<'_>,
    casts: &[Cast],
) -> Result<Settings, Fault> {
    let Some(names) = table.get("fears") else { return Ok(settings) };
    let names = if names.value.get_ref().is_array() { table.tables("fears")? } else { vec![names] };
    let groups = names.into_iter().map(|name| Ok(casts[cast_named(name, casts)?].group));
    Ok(settings.fears(groups.collect::<Result<Vec<_>, Fault>>()?))
}

pub(super) fn group(table: Entry<'_>, resolver: &dyn Resolver) -> Result<Group, Fault> {
    table.required("kind", "\"crowd\"")?;
    let file = table.get("positions").filter(|positions| positions.value.get_ref().is_str());
    let keys: Vec<&str> =
        Group::KEYS.iter().copied().filter(|&key| key != "positions" || file.is_none()).collect();
    let mut group = table.parse_keys::<Group>(&keys)?.settings(settings(table)?);
    if let Some(file) = file {
        group = group.positions(positions(file, resolver)?);
    }
    drawing::open(group.shape_mut(), table, resolver)?;
    Ok(group)
}

pub(super) fn positions(file: Entry<'_>, resolver: &dyn Resolver) -> Result<Vec<Point>, Fault> {
    let source = file.open(resolver)?;
    let point = |row: table::Row| {
        let fault = |cause: &str, remedy: &str| source.fault(row.bytes.clone(), cause, remedy);
        let point = Point::try_from(row.numbers).map_err(|cause| fault(&cause, "give x and y"))?;
        check::point("positions", point)
            .map_err(|invalid| fault(invalid.cause(), invalid.remedy()))?;
        Ok(point)
    };
    table::read(&source, &["x", "y"], &["z"])?.into_iter().map(point).collect()
}
