//! `[[obstacle]]`, `[[edit]]`, `[[zone]]` and `[[link]]`.

use std::sync::LazyLock;

use muster::{Area, Ground, Link, Obstacle, Point, Zone};
use muster_geom::check::{COORDINATE, Quantity, SIZE};
use muster_keys::{Keys, Table, ValueType, area_table, keys};
use muster_nav::internal::{DEFAULT_COST, DEFAULT_OBSTACLE_HEIGHT_METRES, LINK_COST, ZONE_COST};
use muster_shot::{Fixture, Prop};
use serde::Deserialize;

use super::deserialize::NameScope;
use super::entry::Entry;
use super::names::Names;
use crate::limits::SCENE_TIME;
use crate::{Fault, Resolver};

keys! {
    /// Something solid that stands on an area.
    #[derive(Deserialize)]
    pub(super) struct ObstacleKeys as "an obstacle" [extends(area_table())] {
        /// For a scene's edits, and in glTF and USD.
        name: Option<String>;
        /// The height of its foot.
        base: Option<f64> [quantity(COORDINATE), default_note("on the ground")];
        /// Its height above its foot. Walkers pass under what is above their heads.
        height: Option<f64> [quantity(SIZE)] height_or_default = DEFAULT_OBSTACLE_HEIGHT_METRES;
    }
}

keys! {
    #[derive(Deserialize)]
    pub(super) struct EditKeys as "an edit" [extends(area_table())] {
        /// When the obstacle gets its new area.
        time: f64 [quantity(SCENE_TIME), required("5")];
        /// The obstacle's name.
        obstacle: String [required("\"gate\"")];
    }
}

keys! {
    /// An area that paths avoid, prefer or may not enter.
    #[derive(Deserialize)]
    pub(super) struct ZoneKeys as "a zone" [extends(area_table())] {
        /// Each metre in the zone counts as this many.
        cost: Option<f64> [quantity(ZONE_COST), default(DEFAULT_COST)];
        /// The groups for which the zone is an obstacle.
        closed_to: Option<Vec<u32>> [written_as(ValueType::Group), one_or_many()];
    }
}

keys! {
    /// Joins two points that the ground does not.
    #[derive(Deserialize)]
    pub(super) struct LinkKeys as "a link" {
        /// Its two points.
        ends: [Point; 2] [required("[[0, 0, 0], [1, 0, 3]]")];
        /// If true, it leads only from the first end to the second.
        one_way: Option<bool> [] one_way_or_default = false;
        /// Each metre of the link counts as this many.
        cost: Option<f64> [quantity(LINK_COST)] cost_or_default = DEFAULT_COST;
    }
}

keys! {
    #[derive(Deserialize)]
    pub(super) struct LifetimeKeys as "a lifetime" {
        /// The time at which it is added.
        from: Option<f64> [quantity(SCENE_TIME)] from_or_default = 0.0;
        /// The time at which it is removed.
        until: Option<f64> [quantity(SCENE_TIME), default_note("never")];
    }
}

pub(super) static SCENE_OBSTACLE: LazyLock<Table> = LazyLock::new(with_lifetime::<ObstacleKeys>);
pub(super) static SCENE_ZONE: LazyLock<Table> = LazyLock::new(with_lifetime::<ZoneKeys>);
pub(super) static SCENE_LINK: LazyLock<Table> = LazyLock::new(with_lifetime::<LinkKeys>);

fn with_lifetime<K: Keys>() -> Table {
    K::table().clone().extends(LifetimeKeys::table())
}

pub(super) fn read(
    root: Entry<'_>,
    resolver: &dyn Resolver,
    ground: &Ground,
) -> Result<Vec<Prop>, Fault> {
    // The groups are not in the world yet, but their numbers follow from their order in the file.
    let name_of = |group: Entry<'_>| group.get("name").map_or("", Entry::text).to_owned();
    let groups = Names::of("group", root.items_of("group").into_iter().map(name_of).zip(0..));
    let scope = NameScope { resolver, find_group: Some(&|name| groups.find(name)) };
    let mut props = obstacles(root, ground)?;
    for table in root.items_of("zone") {
        props.push(prop(table, Fixture::Zone(zone(table, scope)?))?);
    }
    for table in root.items_of("link") {
        props.push(prop(table, Fixture::Link(link(table)?))?);
    }
    Ok(props)
}

/// An obstacle that is edited becomes one prop for each of its areas.
fn obstacles(root: Entry<'_>, ground: &Ground) -> Result<Vec<Prop>, Fault> {
    let (mut props, mut names) = (Vec::new(), Names::of("obstacle", []));
    let tables = root.items_of("obstacle");
    for &table in &tables {
        if let Some(name) = table.get("name") {
            names.add(name, name.text(), props.len())?;
        }
        props.push(prop(table, Fixture::Obstacle(obstacle(table)?.set_on(ground)))?);
    }
    let edits = root.items_of("edit").into_iter().map(|table| Ok((table.parse()?, table)));
    let mut edits: Vec<(EditKeys, Entry<'_>)> = edits.collect::<Result<_, Fault>>()?;
    edits.sort_by(|a, b| a.0.time.total_cmp(&b.0.time));
    // For each obstacle, the index of the prop with its latest area.
    let mut latest_props: Vec<usize> = (0..props.len()).collect();
    for (EditKeys { time, obstacle: name }, table) in edits {
        let index = names.find(table.get("obstacle").unwrap_or(table))?;
        let latest = &mut latest_props[index];
        let previous = &mut props[*latest];
        if !previous.stands_at(time) {
            let cause = format!("`{name}` does not stand at {time} s");
            let remedy = "edit it between its `from` and `until`";
            return Err(table.get("time").unwrap_or(table).fault(cause, remedy));
        }
        let fixture = Fixture::Obstacle(obstacle_on(area(table)?, tables[index])?.set_on(ground));
        let until = std::mem::replace(&mut previous.until, time);
        *latest = props.len();
        props.push(Prop { name: Some(name), fixture, from: time, until });
    }
    Ok(props)
}

pub(super) fn obstacle(table: Entry<'_>) -> Result<Obstacle, Fault> {
    obstacle_on(area(table)?, table)
}

fn obstacle_on(area: Area, table: Entry<'_>) -> Result<Obstacle, Fault> {
    let keys: ObstacleKeys = table.parse()?;
    Ok(keys
        .base
        .into_iter()
        .fold(Obstacle::new(area).height(keys.height_or_default()), Obstacle::base))
}

pub(super) fn zone(table: Entry<'_>, scope: NameScope<'_>) -> Result<Zone, Fault> {
    let ZoneKeys { cost, closed_to } = table.parse_in(scope)?;
    if cost.is_none() && closed_to.is_none() {
        let remedy = "give it a `cost`, or list the groups that it is `closed_to`";
        return Err(table.fault("the zone changes nothing", remedy));
    }
    let zone = cost.into_iter().fold(Zone::new(area(table)?), Zone::cost);
    Ok(closed_to.into_iter().flatten().fold(zone, Zone::closed_to))
}

pub(super) fn link(table: Entry<'_>) -> Result<Link, Fault> {
    let keys: LinkKeys = table.parse()?;
    let link = Link::new(keys.ends[0], keys.ends[1]).cost(keys.cost_or_default());
    Ok(if keys.one_way_or_default() { link.one_way() } else { link })
}

fn prop(table: Entry<'_>, fixture: Fixture) -> Result<Prop, Fault> {
    let keys: LifetimeKeys = table.parse()?;
    let from = keys.from_or_default();
    if let Some(until) = keys.until {
        let after_from = Quantity { min: from, ..SCENE_TIME };
        after_from.check("until", until).map_err(|invalid| table.blame(invalid))?;
    }
    let name = table.get("name").map(|name| name.text().into());
    Ok(Prop { name, fixture, from, until: keys.until.unwrap_or(f64::INFINITY) })
}

fn area(table: Entry<'_>) -> Result<Area, Fault> {
    let area: Area = table.parse()?;
    area.check().map_err(|invalid| table.blame(invalid))?;
    Ok(area)
}
