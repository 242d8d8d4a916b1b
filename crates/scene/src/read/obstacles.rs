//! `[[obstacle]]` and `[[edit]]`.

use std::collections::BTreeMap;

use muster::{Area, Obstacle};
use muster_shot::Prop;

use super::LONGEST;
use super::entry::Entry;
use crate::Fault;
use crate::fault::suggest;

const AREAS: &[&str] = &["circle", "box", "polygon"];

/// An obstacle that is edited becomes one prop for each of its areas.
pub(super) fn read(top: Entry<'_>) -> Result<Vec<Prop>, Fault> {
    let (mut props, mut named) = (Vec::new(), BTreeMap::new());
    for table in top.tables("obstacle")? {
        if let Some(name) = table.get("name")
            && named.insert(name.parse::<String>()?, props.len()).is_some()
        {
            return Err(name.fault("an earlier obstacle has this name", "give each its own"));
        }
        props.push(prop(table)?);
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
        let [foot, head] = before.obstacle.span();
        let obstacle = Obstacle::new(area(table)?).base(foot).height(head - foot);
        let until = std::mem::replace(&mut before.until, time);
        *latest = props.len();
        props.push(Prop { obstacle, from: time, until });
    }
    Ok(props)
}

fn prop(table: Entry<'_>) -> Result<Prop, Fault> {
    table.allow("an obstacle", &[AREAS, &["name", "base", "height", "from", "until"]])?;
    let mut obstacle = Obstacle::new(area(table)?);
    if let Some(base) = table.get("base") {
        obstacle = obstacle.base(base.parse()?);
    }
    if let Some(height) = table.get("height") {
        obstacle = obstacle.height(height.parse()?);
    }
    obstacle.check().map_err(|invalid| table.blame(invalid))?;
    let from = table.number("from", 0.0..=LONGEST, "s")?.unwrap_or(0.0);
    let until = table.number("until", from..=LONGEST, "s")?.unwrap_or(f64::INFINITY);
    Ok(Prop { obstacle, from, until })
}

fn area(table: Entry<'_>) -> Result<Area, Fault> {
    let missing = || table.fault("this has no area", "add a `circle`, a `box` or a `polygon`");
    table.one_of(AREAS)?.ok_or_else(missing)?;
    let area: Area = table.parse_keys(AREAS)?;
    area.check().map_err(|invalid| table.blame(invalid))?;
    Ok(area)
}
