//! `[[order]]`.

use std::ops::Range;

use muster::{Area, Order, Part, Settings, World};
use serde::Deserialize;

use super::entry::Entry;
use super::{LONGEST, drawing, groups};
use crate::fault::suggest;
use crate::play::out_of_reach;
use crate::scene::{Cast, Cue};
use crate::{Fault, Resolver};

/// The verbs that name groups or members, which the engine knows by their ids.
pub(super) const NAMING: &[&str] = &["split", "merge", "role", "drive", "chase", "follow"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Split {
    #[serde(rename = "into")]
    _into: String,
    count: usize,
    part: Part,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Role {
    part: Option<Part>,
    #[serde(default)]
    first: usize,
    count: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Drive {
    #[serde(rename = "herd")]
    _herd: String,
    into: Area,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Follow {
    #[serde(rename = "group")]
    _group: String,
    #[serde(default)]
    member: usize,
    distance: Option<f64>,
}

/// Hands each order to its group, and returns the warnings. If the ground changes, only playing
/// the scene tells whether a goal can be reached.
pub(super) fn read(
    top: Entry<'_>,
    resolver: &dyn Resolver,
    world: &mut World,
    casts: &mut Vec<Cast>,
    duration: f64,
    ground_changes: bool,
) -> Result<Vec<Fault>, Fault> {
    add_offshoots(top, world, casts)?;
    // The engine checks an order as it takes it, so a copy of the world takes them all.
    let mut rehearsal = world.clone();
    let mut warnings = Vec::new();
    for table in top.tables("order")? {
        let verbs = [Order::VERBS, NAMING].concat();
        table.allow("an order", &[&["group", "time"], &verbs])?;
        let index = cast_named(table.required("group", "\"legion\"")?, casts)?;
        let missing = || table.fault("the order has no verb", suggest("", &verbs));
        let (word, verb) = table.one_of(&verbs)?.ok_or_else(missing)?;
        let (mut order, members) = order_of(table, word, verb, casts)?;
        drawing::open(order.shape_mut(), verb, resolver)?;
        let cue = Cue {
            time: table.number("time", 0.0..=LONGEST, "s")?,
            order,
            members,
            bytes: verb.value.span(),
        };
        let cast = &mut casts[index];
        cue.give(&mut rehearsal, cast.group, cue.order.clone())
            .map_err(|error| table.blame(error))?;
        if let Some(time) = table.get("time").filter(|_| cue.time > Some(duration)) {
            warnings.push(time.fault(
                "this order comes after the scene's end",
                "give it sooner, or raise `duration`",
            ));
        } else if cue.order.interrupts()
            && !ground_changes
            && rehearsal.is_cut_off(cast.group) == Ok(true)
        {
            warnings.push(out_of_reach(top.source, &cast.name, &cue));
        }
        cast.cues.push(cue);
    }
    Ok(warnings)
}

/// The order, and the members that it is for if not all.
pub(super) fn order_of(
    table: Entry<'_>,
    word: &str,
    verb: Entry<'_>,
    casts: &[Cast],
) -> Result<(Order, Option<Range<usize>>), Fault> {
    let group = |name: Entry<'_>| Ok::<_, Fault>(casts[cast_named(name, casts)?].group);
    let into = || group(verb.required("into", "\"reserve\"")?);
    Ok(match word {
        "split" => {
            let Split { count, part, .. } = verb.parse()?;
            (Order::split(into()?, count, part), None)
        }
        "merge" => {
            verb.allow("a merge", &[&["into"]]).and_then(|()| Ok((Order::merge(into()?), None)))?
        }
        "role" => {
            let Role { part, first, count } = verb.parse()?;
            (Order::role(part), Some(first..first.saturating_add(count)))
        }
        "drive" => {
            let Drive { into, .. } = verb.parse()?;
            (Order::drive(group(verb.required("herd", "\"sheep\"")?)?, into), None)
        }
        "chase" => (Order::chase(group(verb)?), None),
        "follow" => {
            let Follow { member, distance, .. } = verb.parse()?;
            let leaders = group(verb.required("group", "\"hero\"")?)?;
            (Order::follow_member(leaders, member, distance.unwrap_or(2.0)), None)
        }
        "set" => {
            verb.allow("`set`", &[Settings::KEYS])?;
            (groups::with_fears(groups::settings(verb)?, verb, casts)?.into(), None)
        }
        _ => (table.parse_keys(Order::VERBS)?, None),
    })
}

/// A split into a new name makes a group of that name, which is empty until then.
fn add_offshoots(top: Entry<'_>, world: &mut World, casts: &mut Vec<Cast>) -> Result<(), Fault> {
    for table in top.tables("order")? {
        let Some(into) = table.get("split").and_then(|split| split.get("into")) else { continue };
        if cast_named(into, casts).is_err() {
            let parent = casts[cast_named(table.required("group", "\"legion\"")?, casts)?].group;
            let group = world.add_group_like(parent).map_err(|error| table.blame(error))?;
            casts.push(Cast { name: into.parse()?, group, cues: Vec::new() });
        }
    }
    Ok(())
}

pub(super) fn cast_named(entry: Entry<'_>, casts: &[Cast]) -> Result<usize, Fault> {
    let name: String = entry.parse()?;
    let known: Vec<&str> = casts.iter().map(|cast| cast.name.as_str()).collect();
    known
        .iter()
        .position(|&other| other == name)
        .ok_or_else(|| entry.fault(format!("no group is named `{name}`"), suggest(&name, &known)))
}
