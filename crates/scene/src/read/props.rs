//! `[[obstacle]]`, `[[edit]]`, `[[zone]]` and `[[link]]`.

use muster::{Area, Link, Obstacle, Point, Zone};
use muster_shot::{Fixture, Prop};

use super::entry::Entry;
use super::names::Names;
use crate::Fault;
use crate::limits::MAX_TIME_SECONDS;

const AREAS: &[&str] = &["circle", "box", "polygon"];

pub(super) fn read(top: Entry<'_>) -> Result<Vec<Prop>, Fault> {
    let name_of = |group: &Entry<'_>| {
        group.get("name").and_then(|name| name.parse().ok()).unwrap_or_default()
    };
    let groups = Names::of("group", top.tables("group")?.iter().map(name_of).zip(0..));
    let zones = top.tables("zone")?.into_iter().map(|table| timed(table, zone(table, &groups)?));
    let links = top.tables("link")?.into_iter().map(|table| timed(table, link(table)?));
    obstacles(top)?.into_iter().map(Ok).chain(zones).chain(links).collect()
}

/// An obstacle that is edited becomes one prop for each of its areas.
fn obstacles(top: Entry<'_>) -> Result<Vec<Prop>, Fault> {
    let (mut props, mut names) = (Vec::new(), Names::of("obstacle", []));
    for table in top.tables("obstacle")? {
        if let Some(name) = table.get("name") {
            names.add(name, name.parse()?, props.len())?;
        }
        props.push(timed(table, obstacle(table)?)?);
    }
    let edits = top.tables("edit")?.into_iter().map(|table| {
        table.allow("an edit", &[&["time", "obstacle"], AREAS])?;
        table.required("time", "5")?;
        Ok((table.time("time")?.unwrap_or_default(), table))
    });
    let mut edits: Vec<(f64, Entry<'_>)> = edits.collect::<Result<_, Fault>>()?;
    edits.sort_by(|a, b| a.0.total_cmp(&b.0));
    // By obstacle, the prop of its latest area.
    let mut latests: Vec<usize> = (0..props.len()).collect();
    for (time, table) in edits {
        let entry = table.required("obstacle", "\"gate\"")?;
        let name: String = entry.parse()?;
        let latest = &mut latests[names.find(entry)?];
        let before = &mut props[*latest];
        if !before.stands_at(time) {
            let cause = format!("`{name}` does not stand at {time} s");
            return Err(table
                .get("time")
                .unwrap_or(table)
                .fault(cause, "edit it between its `from` and `until`"));
        }
        let [foot, head] = before.obstacle().map(Obstacle::span).unwrap_or_default();
        let obstacle = Obstacle::new(area(table)?).base(foot).height(head - foot);
        let until = std::mem::replace(&mut before.until, time);
        *latest = props.len();
        props.push(Prop {
            name: Some(name),
            fixture: Fixture::Obstacle(obstacle),
            from: time,
            until,
        });
    }
    Ok(props)
}

pub(super) fn obstacle(table: Entry<'_>) -> Result<Fixture, Fault> {
    table.allow("an obstacle", &[AREAS, &["name", "base", "height", "from", "until"]])?;
    let mut obstacle = Obstacle::new(area(table)?);
    if let Some(base) = table.get("base") {
        obstacle = obstacle.base(base.parse()?);
    }
    if let Some(height) = table.get("height") {
        obstacle = obstacle.height(height.parse()?);
    }
    obstacle.check().map_err(|invalid| table.blame(invalid))?;
    Ok(Fixture::Obstacle(obstacle))
}

pub(super) fn zone(table: Entry<'_>, groups: &Names<u32>) -> Result<Fixture, Fault> {
    table.allow("a zone", &[AREAS, &["cost", "closed_to", "from", "until"]])?;
    let mut zone = Zone::new(area(table)?);
    match (table.get("cost"), table.get("closed_to")) {
        (Some(cost), _) => zone = zone.cost(cost.parse()?),
        (None, None) => {
            return Err(table.fault(
                "the zone changes nothing",
                "give it a `cost`, or list the groups that it is `closed_to`",
            ));
        }
        (None, Some(_)) => {}
    }
    for name in table.get("closed_to").map_or(Vec::new(), Entry::one_or_many) {
        zone = zone.closed_to(groups.find(name)?);
    }
    zone.check().map_err(|invalid| table.blame(invalid))?;
    Ok(Fixture::Zone(zone))
}

pub(super) fn link(table: Entry<'_>) -> Result<Fixture, Fault> {
    table.allow("a link", &[&["ends", "one_way", "cost", "from", "until"]])?;
    let ends = table.required("ends", "[[0, 0, 0], [1, 0, 3]]")?;
    let [from, to] = ends.parse::<Vec<Point>>()?[..] else {
        return Err(ends.fault("a link has 2 ends", "list two points"));
    };
    let mut link = Link::new(from, to).cost(table.optional("cost")?.unwrap_or(1.0));
    if table.optional("one_way")? == Some(true) {
        link = link.one_way();
    }
    link.check().map_err(|invalid| table.blame(invalid))?;
    Ok(Fixture::Link(link))
}

fn timed(table: Entry<'_>, fixture: Fixture) -> Result<Prop, Fault> {
    let from = table.time("from")?.unwrap_or(0.0);
    let until = table.number("until", from..=MAX_TIME_SECONDS, "s")?.unwrap_or(f64::INFINITY);
    Ok(Prop { name: table.optional("name")?, fixture, from, until })
}

fn area(table: Entry<'_>) -> Result<Area, Fault> {
    let missing = || table.fault("this has no area", "add a `circle`, a `box` or a `polygon`");
    table.one_of(AREAS)?.ok_or_else(missing)?;
    let area: Area = table.parse_where(|key| AREAS.contains(&key))?;
    area.check().map_err(|invalid| table.blame(invalid))?;
    Ok(area)
}
