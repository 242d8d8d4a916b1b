//! `[[order]]`.

use muster::{Order, World};

use super::LONGEST;
use super::entry::Entry;
use crate::Fault;
use crate::fault::suggest;
use crate::play::out_of_reach;
use crate::scene::{Cast, Cue};

/// Hands each order to its group, and returns the warnings. If the ground changes, only playing
/// the scene tells whether a goal can be reached.
pub(super) fn read(
    top: Entry<'_>,
    world: &World,
    casts: &mut [Cast],
    duration: f64,
    ground_changes: bool,
) -> Result<Vec<Fault>, Fault> {
    // The engine checks an order as it takes it, so a copy of the world takes them all.
    let mut rehearsal = world.clone();
    let mut warnings = Vec::new();
    for table in top.tables("order")? {
        table.allow("an order", &[&["group", "time"], Order::VERBS])?;
        let cast = cast_of(table, casts)?;
        let missing = || table.fault("the order has no verb", suggest("", Order::VERBS));
        let (_, verb) = table.one_of(Order::VERBS)?.ok_or_else(missing)?;
        let order: Order = table.parse_keys(Order::VERBS)?;
        rehearsal.order(cast.group, order.clone()).map_err(|error| table.blame(error))?;
        let cue = Cue {
            time: table.number("time", 0.0..=LONGEST, "s")?,
            order,
            bytes: verb.value.span(),
        };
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

fn cast_of<'a>(table: Entry<'_>, casts: &'a mut [Cast]) -> Result<&'a mut Cast, Fault> {
    let entry = table.required("group", "\"legion\"")?;
    let name: String = entry.parse()?;
    let known: Vec<&str> = casts.iter().map(|cast| cast.name.as_str()).collect();
    let index = known.iter().position(|&other| other == name);
    let index = index.ok_or_else(|| {
        entry.fault(format!("no group is named `{name}`"), suggest(&name, &known))
    })?;
    Ok(&mut casts[index])
}
