//! `[[group]]`.

use std::sync::LazyLock;

use muster::{Group, MOST_AGENTS, Settings, World};
use muster_geom::Random;
use muster_keys::{Keys, Table, ValueType, keys};
use serde::Deserialize;

use super::deserialize::NameScope;
use super::entry::Entry;
use super::looks::LookKeys;
use super::names::Names;
use super::shape_files;
use crate::limits::MAX_GROUPS;
use crate::scene::SceneGroup;
use crate::{Fault, Resolver};

keys! {
    #[derive(Deserialize)]
    pub(super) struct SceneGroupKeys as "a group" [extends(Group::table()), extends(LookKeys::table())] {
        /// For its orders, and in the shot.
        name: String [required("\"legion\"")];
    }
}

static SETTINGS_THAT_NAME_GROUPS: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Settings::table().clone();
    table.keys.retain(|key| key.value_type.names_groups());
    table
});

/// Adds the groups to a world that has none, so that a group's number is its index in the scene.
pub(super) fn read(
    root: Entry<'_>,
    resolver: &dyn Resolver,
    world: &mut World,
) -> Result<(Vec<SceneGroup>, Names<u32>), Fault> {
    let (tables, mut groups, mut names) =
        (root.items_of("group"), Vec::new(), Names::of("group", []));
    let register = |groups: &mut Vec<SceneGroup>, names: &mut Names<u32>, name: Entry<'_>, id| {
        groups.push(SceneGroup {
            name: name.text().into(),
            id,
            entrance: None,
            orders: Vec::new(),
        });
        check_count(name, groups.len())?;
        names.add(name, name.text(), id.number())
    };
    for (&table, group) in tables.iter().zip(read_all(&tables, resolver)?) {
        let id = world.add_group(group).map_err(|error| table.blame(error))?;
        register(&mut groups, &mut names, table.get("name").unwrap_or(table), id)?;
        let entrance = table.get("rate").or(table.get("from"));
        groups[id.number() as usize].entrance =
            entrance.map(|it| it.node.span.clone().unwrap_or_default());
    }
    // A setting such as `fears` may name a group that comes later in the file.
    let scope = NameScope { resolver, find_group: Some(&|name| names.find(name)) };
    let group_settings: &'static Table = &SETTINGS_THAT_NAME_GROUPS;
    for (&table, group) in tables.iter().zip(&groups) {
        if group_settings.keys.iter().any(|key| table.get(key.name).is_some()) {
            let settings: Settings =
                table.parse_as(&ValueType::Table(group_settings), Some(scope))?;
            world.order(group.id, settings).map_err(|error| table.blame(error))?;
        }
    }
    // A split into a new name makes a group of that name, which is empty until the split.
    for table in root.items_of("order") {
        let into = table.get("split").and_then(|split| split.get("into"));
        if let Some((into, parent)) =
            into.filter(|into| !names.has(into.text())).zip(table.get("group"))
        {
            let id = world.add_group_like(groups[names.find(parent)? as usize].id);
            register(&mut groups, &mut names, into, id.map_err(|error| table.blame(error))?)?;
        }
    }
    Ok((groups, names))
}

/// Counts the agents at the start, so that too many are refused before any is placed.
fn read_all(tables: &[Entry<'_>], resolver: &dyn Resolver) -> Result<Vec<Group>, Fault> {
    let mut room = MOST_AGENTS;
    let read = |&table: &Entry<'_>| {
        let group = scene_group(table, resolver)?;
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

pub(super) fn check_table_count(root: Entry<'_>) -> Result<(), Fault> {
    let tables = root.items_of("group");
    tables.last().map_or(Ok(()), |&last| check_count(last, tables.len()))
}

fn check_count(last: Entry<'_>, count: usize) -> Result<(), Fault> {
    if count > MAX_GROUPS {
        let remedy = "join some: a group's members can have goals, sizes and speeds of their own";
        return Err(last.fault(format!("the scene has more than {MAX_GROUPS} groups"), remedy));
    }
    Ok(())
}

/// Leaves out the settings that name groups. Without a `seed`, the group's name decides it.
fn scene_group(table: Entry<'_>, resolver: &dyn Resolver) -> Result<Group, Fault> {
    let group = group(table, NameScope { resolver, find_group: None })?.without_colour();
    if group.size() == 0 && (table.get("rate").is_none() || table.get("count").is_some()) {
        let entry = table.get("count").or(table.get("positions")).unwrap_or(table);
        let remedy = "give a `count` of 1 or more, or list `positions`";
        return Err(entry.fault("the group has no members", remedy));
    }
    if table.get("seed").is_some() {
        return Ok(group);
    }
    let name = table.parse::<SceneGroupKeys>()?.name;
    Ok(group.seed(Random::keyed(&name.bytes().map(u64::from).collect::<Vec<_>>()).bits()))
}

pub(super) fn group(table: Entry<'_>, scope: NameScope<'_>) -> Result<Group, Fault> {
    let mut group: Group = table.parse_in(scope)?;
    shape_files::open(group.shape_mut(), table, scope.resolver)?;
    Ok(group)
}
