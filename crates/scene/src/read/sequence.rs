//! An order's `after`: which order of another group it waits for.

use super::entry::Entry;
use super::names::Names;
use crate::Fault;
use crate::scene::SceneGroup;

/// An order's table, and the indices of its group and of itself there.
pub(super) type Listed<'a> = (Entry<'a>, [usize; 2]);

#[derive(Clone, Copy)]
enum Named {
    Group(usize),
    Order([usize; 2]),
}

/// Links each of the file's orders to the one that it comes after.
pub(super) fn link(orders: &[Listed<'_>], casts: &mut [SceneGroup]) -> Result<(), Fault> {
    let groups = casts.iter().enumerate().map(|(k, cast)| (cast.name.clone(), Named::Group(k)));
    let mut names = Names::of("group or order", groups);
    // By group, where in the file those of its orders stand that can be waited for.
    let mut awaitable = vec![Vec::new(); casts.len()];
    for (position, &(table, [cast, cue])) in orders.iter().enumerate() {
        if let Some(entry) = table.get("name") {
            names.add(entry, entry.parse()?, Named::Order([cast, cue]))?;
        }
        awaitable[cast].extend(casts[cast].orders[cue].order.interrupts().then_some(position));
    }
    for (position, &(table, [cast, cue])) in orders.iter().enumerate() {
        let Some(entry) = table.get("after") else { continue };
        let awaited @ [other, order] = match names.find(entry)? {
            Named::Order(place) => place,
            Named::Group(group) => {
                let cause = format!("`{}` has no order to wait for", casts[group].name);
                let none = || entry.fault(cause, "give it one, or remove `after`");
                orders[nearest(&awaitable[group], position).ok_or_else(none)?].1
            }
        };
        casts[cast].orders[cue].after = Some(awaited);
        casts[other].orders[order].is_awaited = true;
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

/// A group's name means its nearest order above this one, or else its first below.
fn nearest(positions: &[usize], own: usize) -> Option<usize> {
    let (above, rest) = positions.split_at(positions.partition_point(|&other| other < own));
    above.last().or_else(|| rest.iter().find(|&&other| other != own)).copied()
}

/// By group and order, whether all that it waits for can happen.
fn turns_that_come(casts: &[SceneGroup]) -> Vec<Vec<bool>> {
    let mut comes: Vec<Vec<bool>> =
        casts.iter().map(|cast| vec![false; cast.orders.len()]).collect();
    let mut waiting: Vec<Vec<Vec<[usize; 2]>>> =
        casts.iter().map(|cast| vec![Vec::new(); cast.orders.len()]).collect();
    let all = casts
        .iter()
        .enumerate()
        .flat_map(|(k, cast)| (0..cast.orders.len()).map(move |cue| [k, cue]));
    let mut open: Vec<[usize; 2]> = all.collect();
    while let Some([cast, index]) = open.pop() {
        let cue = &casts[cast].orders[index];
        let needs = [index.checked_sub(1).map(|before| [cast, before]), cue.after];
        let unmet = needs.into_iter().flatten().find(|&[other, order]| !comes[other][order]);
        match unmet.filter(|_| cue.time.is_none()) {
            Some([other, order]) => waiting[other][order].push([cast, index]),
            None => {
                comes[cast][index] = true;
                open.append(&mut waiting[cast][index]);
            }
        }
    }
    comes
}
