//! `[[group]]`.

use muster::{Group, GroupId, MOST_AGENTS, Settings, World};
use muster_geom::Random;

use super::entry::Entry;
use super::names::Names;
use super::{drawing, looks, table};
use crate::limits::MAX_GROUPS;
use crate::scene::SceneGroup;
use crate::{Fault, Resolver};

/// Adds the groups to a world that has none, so that a group's number is its index among the casts.
pub(super) fn read(
    top: Entry<'_>,
    resolver: &dyn Resolver,
    world: &mut World,
) -> Result<(Vec<SceneGroup>, Names<GroupId>), Fault> {
    let (tables, mut casts, mut names) = (top.tables("group")?, Vec::new(), Names::of("group", []));
    let mut enrol = |names: &mut Names<GroupId>, entry: Entry<'_>, group| {
        casts.push(SceneGroup { name: entry.parse()?, id: group, orders: Vec::new() });
        check_count(entry, casts.len())?;
        names.add(entry, entry.parse()?, group)
    };
    tables.last().map_or(Ok(()), |&last| check_count(last, tables.len()))?;
    for (&table, group) in tables.iter().zip(all(&tables, resolver)?) {
        let group = world.add_group(group).map_err(|error| table.blame(error))?;
        enrol(&mut names, table.required("name", "")?, group)?;
    }
    // A group may fear one that comes later in the file.
    for &table in tables.iter().filter(|table| table.get("fears").is_some()) {
        let group = names.find(table.required("name", "")?)?;
        let fears = with_fears(Settings::new(), table, &names)?;
        world.order(group, fears).map_err(|error| table.blame(error))?;
    }
    // A split into a new name makes a group of that name, which is empty until then.
    for table in top.tables("order")? {
        let Some(into) = table.get("split").and_then(|split| split.get("into")) else { continue };
        if names.get(&into.parse::<String>()?).is_none() {
            let group = world.add_group_like(names.find(table.required("group", "\"legion\"")?)?);
            enrol(&mut names, into, group.map_err(|error| table.blame(error))?)?;
        }
    }
    Ok((casts, names))
}

/// Counts the agents at the start, so that too many are refused before any is placed.
fn all(tables: &[Entry<'_>], resolver: &dyn Resolver) -> Result<Vec<Group>, Fault> {
    let mut room = MOST_AGENTS;
    let read = |&table: &Entry<'_>| {
        table.allow("a group", &[&["name"], Group::KEYS, Settings::KEYS, looks::KEYS])?;
        let name: String = table.required("name", "\"legion\"")?.parse()?;
        let group = named_group(table, &name, resolver)?;
        if table.get("from").or(table.get("rate")).is_none() {
            let remedy = format!("give a number from 0 to {room}");
            let cause = format!("the scene would have more than {MOST_AGENTS} agents");
            let too_many = || table.get("count").unwrap_or(table).fault(cause, remedy);
            room = room.checked_sub(group.size()).ok_or_else(too_many)?;
        }
        Ok(group)
    };
    tables.iter().map(read).collect()
}

fn check_count(last: Entry<'_>, count: usize) -> Result<(), Fault> {
    if count > MAX_GROUPS {
        let remedy = "join some: a group's members can have goals, sizes and speeds of their own";
        return Err(last.fault(format!("the scene has more than {MAX_GROUPS} groups"), remedy));
    }
    Ok(())
}

fn named_group(table: Entry<'_>, name: &str, resolver: &dyn Resolver) -> Result<Group, Fault> {
    let group = group(table, resolver)?;
    if group.size() == 0 && (table.get("rate").is_none() || table.get("count").is_some()) {
        let entry = table.get("count").or(table.get("positions")).unwrap_or(table);
        let remedy = "give a `count` of 1 or more, or list `positions`";
        return Err(entry.fault("the group has no members", remedy));
    }
    let of_name = Random::keyed(&name.bytes().map(u64::from).collect::<Vec<_>>()).bits();
    Ok(group.seed(table.optional("seed")?.unwrap_or(of_name)))
}

/// All that a table says of a group, but for its name, its looks and `fears`.
pub(super) fn group(table: Entry<'_>, resolver: &dyn Resolver) -> Result<Group, Fault> {
    table.required("kind", "\"crowd\"")?;
    let file = table.get("positions").filter(|positions| positions.is_text());
    let is_plain = |key: &str| Group::KEYS.contains(&key) && (key != "positions" || file.is_none());
    let mut group = table.parse_where::<Group>(is_plain)?.settings(settings(table)?);
    if let Some(file) = file {
        group = group.positions(table::points(&file.open(resolver)?)?);
    }
    drawing::open(group.shape_mut(), table, resolver)?;
    Ok(group)
}

/// The settings that a table gives, but for `fears`.
pub(super) fn settings(table: Entry<'_>) -> Result<Settings, Fault> {
    table.parse_where(|key| key != "fears" && Settings::KEYS.contains(&key))
}

pub(super) fn with_fears(
    settings: Settings,
    table: Entry<'_>,
    groups: &Names<GroupId>,
) -> Result<Settings, Fault> {
    let Some(names) = table.get("fears") else { return Ok(settings) };
    let feared = names.one_or_many().into_iter().map(|name| groups.find(name));
    Ok(settings.fears(feared.collect::<Result<Vec<_>, _>>()?))
}
