//! `[[order]]`.

use std::ops::Range;

use muster::{Area, Form, Go, Order, Part, Patrol, Settings, World};
use serde::Deserialize;

use super::entry::Entry;
use super::{LONGEST, drawing, groups, sequence};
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
    let (mut warnings, mut places) = (Vec::new(), Vec::new());
    for (table, cast) in top.tables("group")?.into_iter().zip(casts.iter()) {
        rehearse_entrance(table, cast, world, &mut rehearsal, duration, &mut warnings)?;
    }
    for table in top.tables("order")? {
        table.allow(
            "an order",
            &[&["group", "time", "name", "wait", "after", "speed"], Order::VERBS, NAMING],
        )?;
        let index = cast_named(table.required("group", "\"legion\"")?, casts)?;
        table.one_of(&["time", "after"]).and(table.one_of(&["time", "wait"]))?;
        let (verb, order, members) = match table.get("wait") {
            Some(wait)
                if table
                    .one_of(&[Order::VERBS, NAMING, &["speed"]].concat())
                    .is_ok_and(|verb| verb.is_none()) =>
            {
                (wait, Settings::new().into(), None)
            }
            _ => order(table, resolver, casts)?,
        };
        places.push((table, [index, casts[index].cues.len()]));
        let cue = Cue {
            time: table.number("time", 0.0..=LONGEST, "s")?,
            wait: table.number("wait", 0.0..=LONGEST, "s")?.unwrap_or(0.0),
            after: None,
            is_awaited: false,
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
    sequence::link(&places, casts)?;
    Ok(warnings)
}

/// A group that enters later must have room, if no one is in its way by then.
fn rehearse_entrance(
    table: Entry<'_>,
    cast: &Cast,
    world: &World,
    rehearsal: &mut World,
    duration: f64,
    warnings: &mut Vec<Fault>,
) -> Result<(), Fault> {
    if let Some(from) =
        table.get("from").filter(|from| from.parse::<f64>().is_ok_and(|from| from > duration))
    {
        warnings.push(from.fault(
            "this group enters after the scene's end",
            "let it enter sooner, or raise `duration`",
        ));
    }
    if rehearsal.rehearse_entrance(cast.group).is_err() {
        let mut alone = world.clone();
        alone
            .remove_agents(world.ids())
            .and_then(|()| alone.rehearse_entrance(cast.group))
            .map_err(|error| table.blame(error))?;
    }
    Ok(())
}

/// The value of a table's verb, its order, and the members that it is for if not all.
pub(super) fn order<'a>(
    table: Entry<'a>,
    resolver: &dyn Resolver,
    casts: &[Cast],
) -> Result<(Entry<'a>, Order, Option<Range<usize>>), Fault> {
    let verbs = [Order::VERBS, NAMING].concat();
    let missing = || table.fault("the order has no verb", suggest("", &verbs));
    let (word, verb) = table.one_of(&verbs)?.ok_or_else(missing)?;
    let (mut order, members) = order_of(word, verb, resolver, casts)?;
    drawing::open(order.shape_mut(), verb, resolver)?;
    let speed = table.get("speed").map(Entry::parse).transpose()?;
    Ok((verb, speed.into_iter().fold(order, Order::speed), members))
}

fn order_of(
    word: &str,
    verb: Entry<'_>,
    resolver: &dyn Resolver,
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
        "go" => (go(verb, resolver)?.into(), None),
        "form" => (verb.parse::<Form>()?.into(), None),
        "patrol" => (verb.parse::<Patrol>()?.into(), None),
        "wander" => (Order::wander(verb.parse()?), None),
        "track" => (Order::track(verb.parse::<Vec<_>>()?), None),
        _ if verb.parse()? => (Order::halt(), None),
        _ => {
            return Err(
                verb.fault("`halt = false` orders nothing", "write `true`, or remove the order")
            );
        }
    })
}

/// `along` may name a table of points.
fn go(verb: Entry<'_>, resolver: &dyn Resolver) -> Result<Go, Fault> {
    let Some(file) = verb.get("along").filter(|along| along.value.get_ref().is_str()) else {
        return verb.parse();
    };
    let keys = verb.value.get_ref().as_table().into_iter().flat_map(|table| table.keys());
    let others: Vec<&str> =
        keys.map(|key| key.get_ref().as_ref()).filter(|&key| key != "along").collect();
    Ok(verb.parse_keys::<Go>(&others)?.with_curve(groups::positions(file, resolver)?))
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
