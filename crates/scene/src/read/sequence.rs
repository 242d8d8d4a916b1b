//! An order's `after`: which order of another group it waits for.

use super::entry::Entry;
use crate::Fault;
use crate::fault::suggest;
use crate::scene::Cast;

/// Links each order to the one that it comes after. `orders` has each table of the file, with the
/// indices of its group and of itself there.
pub(super) fn link(orders: &[(Entry<'_>, [usize; 2])], casts: &mut [Cast]) -> Result<(), Fault> {
    let mut names: Vec<(String, [usize; 2])> = Vec::new();
    for (entry, place) in
        orders.iter().filter_map(|(table, place)| Some((table.get("name")?, *place)))
    {
        let name: String = entry.parse()?;
        if names.iter().any(|other| other.0 == name) || casts.iter().any(|cast| cast.name == name) {
            return Err(
                entry.fault("a group or an earlier order has this name", "give each its own")
            );
        }
        names.push((name, place));
    }
    for (position, &(table, [cast, cue])) in orders.iter().enumerate() {
        let Some(entry) = table.get("after") else { continue };
        let name: String = entry.parse()?;
        let named = names.iter().find(|other| other.0 == name).map(|other| other.1);
        // A group's name means its nearest order above this one, or else its first below.
        let (above, below) = (orders[..position].iter().rev(), &orders[position + 1..]);
        let mut places = above.chain(below).map(|order| order.1);
        let of_group = || {
            places.find(|&[cast, cue]| {
                casts[cast].name == name && casts[cast].cues[cue].order.interrupts()
            })
        };
        let Some(awaited @ [other, order]) = named.or_else(of_group) else {
            let known: Vec<&str> = names
                .iter()
                .map(|other| &*other.0)
                .chain(casts.iter().map(|cast| &*cast.name))
                .collect();
            return Err(if known.contains(&&*name) {
                entry.fault(
                    format!("`{name}` has no order to wait for"),
                    "give it one, or remove `after`",
                )
            } else {
                entry.fault(format!("no group or order is named `{name}`"), suggest(&name, &known))
            });
        };
        casts[cast].cues[cue].after = Some(awaited);
        casts[other].cues[order].is_awaited = true;
    }
    let turns = turns_that_come(casts);
    let is_stuck = |[cast, cue]: [usize; 2]| !turns[cast][cue];
    let stuck =
        orders.iter().filter(|order| is_stuck(order.1)).find_map(|order| order.0.get("after"));
    stuck.map_or(Ok(()), |entry| {
        Err(entry.fault(
            "this order's turn never comes: orders wait for each other in a circle",
            "remove one `after`",
        ))
    })
}

/// By group and order, whether all that it waits for can happen.
fn turns_that_come(casts: &[Cast]) -> Vec<Vec<bool>> {
    let mut comes: Vec<Vec<bool>> = casts.iter().map(|cast| vec![false; cast.cues.len()]).collect();
    let mut has_news = true;
    while std::mem::take(&mut has_news) {
        for (number, cast) in casts.iter().enumerate() {
            for (index, cue) in cast.cues.iter().enumerate() {
                let follows = index == 0 || comes[number][index - 1];
                let can = cue.time.is_some()
                    || (follows && cue.after.is_none_or(|[other, order]| comes[other][order]));
                has_news |= std::mem::replace(&mut comes[number][index], can) != can;
            }
        }
    }
    comes
}
