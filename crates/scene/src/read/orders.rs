//! `[[order]]`: its verb, its group and its time, and a dry run of it.

use std::ops::Range;

use muster::{Order, OrderKeys, Settings, VerbKeys, World};
use muster_keys::{Keys, Raw, ValueType, keys};
use serde::Deserialize;

use super::deserialize::NameScope;
use super::entry::Entry;
use super::names::Names;
use super::{Warnings, sequence, shape_files};
use crate::limits::SCENE_TIME;
use crate::play::out_of_reach;
use crate::scene::{SceneGroup, ScheduledOrder};
use crate::{Fault, Resolver};

keys! {
    #[derive(Deserialize)]
    pub(super) struct ScheduleKeys as "an order" [extends(OrderKeys::table())] {
        /// The group that the order is for.
        group: u32 [written_as(ValueType::Group), required("\"legion\"")];
        /// The order replaces what the group does at this time.
        time: Option<f64> [quantity(SCENE_TIME), default_note("when the group's last order is done")];
        /// For another order's `after`.
        name: Option<Raw>;
        /// The order also waits for the order, or the group's order, of this name.
        after: Option<Raw>;
        /// The order then waits this long. Without a verb, it is a pause.
        wait: Option<f64> [quantity(SCENE_TIME), sufficient()] wait_or_default = 0.0;
    }
}

/// The engine checks an order as it takes it, so a copy of the world takes all the scene's orders.
pub(super) struct DryRun<'a> {
    pub world: World,
    pub duration: f64,
    /// If the ground changes, only playing the scene tells whether a goal can be reached.
    pub ground_changes: bool,
    pub warnings: &'a mut Warnings,
}

/// Adds each order to its group's list.
pub(super) fn read(
    root: Entry<'_>,
    resolver: &dyn Resolver,
    group_names: &Names<u32>,
    groups: &mut [SceneGroup],
    dry_run: &mut DryRun<'_>,
) -> Result<(), Fault> {
    let scope = NameScope { resolver, find_group: Some(&|name| group_names.find(name)) };
    let mut listed = Vec::new();
    for table in root.items_of("order") {
        let keys: ScheduleKeys = table.parse_in(scope)?;
        let (index, scheduled) = (keys.group as usize, scheduled_order(table, &keys, scope)?);
        dry_run.give(table, &groups[index], &scheduled)?;
        listed.push((table, [index, groups[index].orders.len()]));
        groups[index].orders.push(scheduled);
    }
    sequence::link(&listed, groups)
}

fn scheduled_order(
    table: Entry<'_>,
    keys: &ScheduleKeys,
    scope: NameScope<'_>,
) -> Result<ScheduledOrder, Fault> {
    table.one_of(&["time", "after"]).and(table.one_of(&["time", "wait"]))?;
    let is_pause = OrderKeys::table().all_keys().all(|key| table.get(key.name).is_none());
    let (order, members) =
        if is_pause { (Settings::new().into(), None) } else { order(table, scope)? };
    let verb = verb_of(table).or(table.get("wait")).unwrap_or(table);
    let is_adjustment = ["set", "form"].contains(&verb.key) && !order.interrupts();
    Ok(ScheduledOrder {
        time: keys.time,
        wait: keys.wait_or_default(),
        after: None,
        is_awaited: false,
        is_in_sequence: keys.time.is_none() || !is_adjustment,
        order,
        members,
        bytes: verb.node.span.clone().unwrap_or_default(),
    })
}

fn verb_of(table: Entry<'_>) -> Option<Entry<'_>> {
    VerbKeys::table().all_keys().find_map(|key| table.get(key.name))
}

/// The order, and the indices of the members that it is for unless it is for all.
pub(super) fn order(
    table: Entry<'_>,
    scope: NameScope<'_>,
) -> Result<(Order, Option<Range<usize>>), Fault> {
    let verb: VerbKeys = table.parse_in(scope)?;
    let members = verb.members();
    let no_verb =
        || table.fault("the order has no verb", "add one, or keep only `wait` for a pause");
    let mut order = table.parse_in::<OrderKeys>(scope)?.into_order(verb).ok_or_else(no_verb)?;
    shape_files::open(order.shape_mut(), verb_of(table).unwrap_or(table), scope.resolver)?;
    Ok((order, members))
}

impl DryRun<'_> {
    /// A group that enters later must have room, at least once the agents of `start` are gone.
    pub fn check_entrances(
        &mut self,
        root: Entry<'_>,
        groups: &[SceneGroup],
        start: &World,
    ) -> Result<(), Fault> {
        let mut emptied = None;
        for (table, group) in root.items_of("group").into_iter().zip(groups) {
            let is_late = |from: &Entry<'_>| from.value().as_number() > Some(self.duration);
            if let Some(from) = table.get("from").filter(is_late) {
                let remedy = "let it enter sooner, or raise `duration`";
                self.warnings.add(|| from.fault("this group enters after the scene's end", remedy));
            }
            if self.world.rehearse_entrance(group.id).is_err() {
                let empty_world = emptied.get_or_insert_with(|| start.clone());
                let agents = empty_world.ids().to_vec();
                empty_world
                    .remove_agents(&agents)
                    .and_then(|()| empty_world.rehearse_entrance(group.id))
                    .map_err(|error| table.blame(error))?;
            }
        }
        Ok(())
    }

    fn give(
        &mut self,
        table: Entry<'_>,
        group: &SceneGroup,
        scheduled: &ScheduledOrder,
    ) -> Result<(), Fault> {
        scheduled
            .give(&mut self.world, group.id, scheduled.order.clone().without_delay())
            .map_err(|error| table.blame(error))?;
        if let Some(time) = table.get("time").filter(|_| scheduled.time > Some(self.duration)) {
            let remedy = "give it sooner, or raise `duration`";
            self.warnings.add(|| time.fault("this order comes after the scene's end", remedy));
        } else if scheduled.order.interrupts()
            && !self.ground_changes
            && self.world.is_cut_off(group.id) == Ok(true)
        {
            self.warnings.add(|| out_of_reach(table.source, &group.name, scheduled));
        }
        Ok(())
    }
}
