//! The verb of an `[[order]]`.

use std::ops::Range;

use muster::{Form, Go, GroupId, Order, Patrol};

use super::entry::Entry;
use super::names::Names;
use super::{drawing, groups, table};
use crate::fault::suggest;
use crate::{Fault, Resolver};

pub(super) const VERBS: &[&str] = &[
    "go", "track", "set", "halt", "form", "patrol", "wander", "split", "merge", "role", "drive",
    "chase", "follow",
];
/// How far behind one follows, in metres.
const USUAL_DISTANCE: f64 = 2.0;

/// An order, and the members that it is for if not all.
pub(super) type Addressed = (Order, Option<Range<usize>>);

/// The value of a table's verb, and what it orders.
pub(super) fn read<'a>(
    table: Entry<'a>,
    resolver: &dyn Resolver,
    groups: &Names<GroupId>,
) -> Result<(Entry<'a>, Addressed), Fault> {
    let missing = || table.fault("the order has no verb", suggest("", VERBS));
    let (word, verb) = table.one_of(VERBS)?.ok_or_else(missing)?;
    let (mut order, members) = match word {
        "role" => role(verb)?,
        _ => (order_of(word, verb, resolver, groups)?, None),
    };
    drawing::open(order.shape_mut(), verb, resolver)?;
    Ok((verb, (table.optional("speed")?.into_iter().fold(order, Order::speed), members)))
}

fn role(verb: Entry<'_>) -> Result<Addressed, Fault> {
    verb.allow("a role", &[&["part", "first", "count"]])?;
    let first: usize = verb.optional("first")?.unwrap_or(0);
    let end = first.saturating_add(verb.required("count", "4")?.parse()?);
    Ok((Order::role(verb.optional("part")?), Some(first..end)))
}

fn order_of(
    word: &str,
    verb: Entry<'_>,
    resolver: &dyn Resolver,
    groups: &Names<GroupId>,
) -> Result<Order, Fault> {
    let group = |key: &str| groups.find(verb.required(key, "\"legion\"")?);
    Ok(match word {
        "split" => {
            verb.allow("a split", &[&["into", "count", "part"]])?;
            let count = verb.required("count", "20")?.parse()?;
            Order::split(group("into")?, count, verb.required("part", "\"rear\"")?.parse()?)
        }
        "merge" => {
            verb.allow("a merge", &[&["into"]])?;
            Order::merge(group("into")?)
        }
        "drive" => {
            verb.allow("a drive", &[&["herd", "into"]])?;
            let pen = verb.required("into", "{ circle = { at = [0, 0], radius = 8 } }")?;
            Order::drive(group("herd")?, pen.parse()?)
        }
        "chase" => Order::chase(groups.find(verb)?),
        "follow" => {
            verb.allow("`follow`", &[&["group", "member", "distance"]])?;
            let distance = verb.optional("distance")?.unwrap_or(USUAL_DISTANCE);
            Order::follow_member(group("group")?, verb.optional("member")?.unwrap_or(0), distance)
        }
        "set" => {
            verb.allow("`set`", &[muster::Settings::KEYS])?;
            groups::with_fears(groups::settings(verb)?, verb, groups)?.into()
        }
        "go" => go(verb, resolver)?.into(),
        "form" => verb.parse::<Form>()?.into(),
        "patrol" => verb.parse::<Patrol>()?.into(),
        "wander" => Order::wander(verb.parse()?),
        "track" if verb.is_text() => Order::track(table::track(&verb.open(resolver)?)?),
        "track" => Order::track(verb.parse::<Vec<_>>()?),
        _ if verb.parse()? => Order::halt(),
        _ => {
            let remedy = "write `true`, or remove the order";
            return Err(verb.fault("`halt = false` orders nothing", remedy));
        }
    })
}

/// `along` may name a table of points.
fn go(verb: Entry<'_>, resolver: &dyn Resolver) -> Result<Go, Fault> {
    let Some(file) = verb.get("along").filter(|along| along.is_text()) else { return verb.parse() };
    let go: Go = verb.parse_where(|key| key != "along")?;
    Ok(go.with_curve(table::points(&file.open(resolver)?)?))
}
