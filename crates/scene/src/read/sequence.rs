//! An order's `after`: which order of another group it waits for.

use super::entry::Entry;
use super::names::Names;
use crate::Fault;
use crate::scene::SceneGroup;

/// An order's table, its group's index, and its index among that group's orders.
pub(super) type ListedOrder<'a> = (Entry<'a>, [usize; 2]);

#[derive(Clone, Copy)]
enum Awaited {
    Group(usize),
    Order([usize; 2]),
}

/// Links each of the file's orders to the one that it waits for.
pub(super) fn link(orders: &[ListedOrder<'_>], groups: &mut [SceneGroup]) -> Result<(), Fault> {
    let group_names =
        groups.iter().enumerate().map(|(k, group)| (group.name.clone(), Awaited::Group(k)));
    let mut names = Names::of("group or order", group_names);
    // For each group, the positions in the file of its orders that can be waited for.
    let mut awaitable = vec![Vec::new(); groups.len()];
    for (position, &(table, [group, order_index])) in orders.iter().enumerate() {
        if let Some(entry) = table.get("name") {
            names.add(entry, entry.text(), Awaited::Order([group, order_index]))?;
        }
        awaitable[group]
            .extend(groups[group].orders[order_index].order.interrupts().then_some(position));
    }
    for (position, &(table, [group, order_index])) in orders.iter().enumerate() {
        let Some(entry) = table.get("after") else { continue };
        let awaited @ [other, order] = match names.find(entry)? {
            Awaited::Order(place) => place,
            Awaited::Group(named) => {
                let cause = format!("`{}` has no order to wait for", groups[named].name);
                let none = || entry.fault(cause, "give it one, or remove `after`");
                orders[nearest(&awaitable[named], position).ok_or_else(none)?].1
            }
        };
        groups[group].orders[order_index].after = Some(awaited);
        groups[other].orders[order].is_awaited = true;
    }
    let reachable = reachable_orders(groups);
    let is_stuck = |[group, order_index]: [usize; 2]| !reachable[group][order_index];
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

/// For each group and each of its orders, whether all orders that it waits for can be given.
fn reachable_orders(groups: &[SceneGroup]) -> Vec<Vec<bool>> {
    let mut reachable: Vec<Vec<bool>> =
        groups.iter().map(|group| vec![false; group.orders.len()]).collect();
    let mut waiting: Vec<Vec<Vec<[usize; 2]>>> =
        groups.iter().map(|group| vec![Vec::new(); group.orders.len()]).collect();
    let all = groups
        .iter()
        .enumerate()
        .flat_map(|(k, group)| (0..group.orders.len()).map(move |order_index| [k, order_index]));
    let mut open: Vec<[usize; 2]> = all.collect();
    while let Some([group, index]) = open.pop() {
        let scheduled = &groups[group].orders[index];
        let unmet = scheduled.time.is_none().then(|| {
            let before = groups[group].orders[..index].iter().rposition(|it| it.is_in_sequence);
            let needs = [before.map(|before| [group, before]), scheduled.after];
            needs.into_iter().flatten().find(|&[other, order]| !reachable[other][order])
        });
        match unmet.flatten() {
            Some([other, order]) => waiting[other][order].push([group, index]),
            None => {
                reachable[group][index] = true;
                open.append(&mut waiting[group][index]);
            }
        }
    }
    reachable
}
