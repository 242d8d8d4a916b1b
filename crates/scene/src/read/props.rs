//! `[[obstacle]]`, `[[edit]]`, `[[zone]]` and `[[link]]`.

use std::collections::BTreeMap;

use muster::{Area, Link, Obstacle, Point, Zone};
use muster_shot::{Fixture, Prop};

use super::LONGEST;
use super::entry::Entry;
use crate::Fault;
use crate::fault::suggest;

const AREAS: &[&str] = &["circle", "box", "polygon"];

pub(super) fn read(top: Entry<'_>) -> Result<Vec<Prop>, Fault> {
    let name_of = |group: &Entry<'_>| {
        group.get("name").and_then(|name| name.parse().ok()).unwrap_or_default()
    };
    let groups: Vec<String> = top.tables("group")?.iter().map(name_of).collect();
    let zones = top.tables("zone")?.into_iter().map(|table| timed(table, zone(table, &groups)?));
    let links = top.tables("link")?.into_iter().map(|table| timed(table, link(table)?));
    obstacles(top)?.into_iter().map(Ok).chain(zones).chain(links).collect()
}

/// An obstacle that is edited becomes one prop for each of its areas.
fn obstacles(top: Entry<'_>) -> Result<Vec<Prop>, Fault> {
    let (mut props, mut named) = (Vec::new(), BTreeMap::new());
    for table in top.tables("obstacle")? {
        if let Some(name) = table.get("name")
            && named.insert(name.parse::<String>()?, props.len()).is_some()
        {
            return Err(name.fault("an earlier obstacle has this name", "give each its own"));
        }
        props.push(timed(table, obstacle(table)?)?);
    }
    let edits = top.tables("edit")?.into_iter().map(|table| {
        table.allow("an edit", &[&["time", "obstacle"], AREAS])?;
        table.required("time", "5")?;
        Ok((table.number("time", 0.0..=LONGEST, "s")?.unwrap_or_default(), table))
    });
    let mut edits: Vec<(f64, Entry<'_>)> = edits.collect::<Result<_, Fault>>()?;
    edits.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (time, table) in edits {
        let entry = table.required("obstacle", "\"gate\"")?;
        let name: String = entry.parse()?;
        let Some(latest) = named.get_mut(&name) else {
            let known: Vec<&str> = named.keys().map(String::as_str).collect();
            return Err(
                entry.fault(format!("no obstacle is named `{name}`"), suggest(&name, &known))
            );
        };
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

pub(super) fn zone(table: Entry<'_>, groups: &[String]) -> Result<Fixture, Fault> {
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
    if let Some(list) = table.get("closed_to") {
        for name in list.parse::<Vec<String>>()? {
            let known: Vec<&str> = groups.iter().map(String::as_str).collect();
            let unknown =
                || list.fault(format!("no group is named `{name}`"), suggest(&name, &known));
            zone = zone.closed_to(
                groups.iter().position(|group| *group == name).ok_or_else(unknown)? as u32,
            );
        }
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
    let mut link = Link::new(from, to).cost(table.get("cost").map_or(Ok(1.0), Entry::parse)?);
    if table.get("one_way").map_or(Ok(false), Entry::parse)? {
        link = link.one_way();
    }
    link.check().map_err(|invalid| table.blame(invalid))?;
    Ok(Fixture::Link(link))
}

fn timed(table: Entry<'_>, fixture: Fixture) -> Result<Prop, Fault> {
    let from = table.number("from", 0.0..=LONGEST, "s")?.unwrap_or(0.0);
    let until = table.number("until", from..=LONGEST, "s")?.unwrap_or(f64::INFINITY);
    Ok(Prop { name: table.get("name").map(Entry::parse).transpose()?, fixture, from, until })
}

fn area(table: Entry<'_>) -> Result<Area, Fault> {
    let missing = || table.fault("this has no area", "add a `circle`, a `box` or a `polygon`");
    table.one_of(AREAS)?.ok_or_else(missing)?;
    let area: Area = table.parse_keys(AREAS)?;
    area.check().map_err(|invalid| table.blame(invalid))?;
    Ok(area)
}
