//! `[[order]]`: whose it is and when it comes, and a rehearsal of it.

use muster::{GroupId, Settings, World};

use super::entry::Entry;
use super::names::Names;
use super::verbs::{self, VERBS};
use super::{Warnings, sequence};
use crate::play::out_of_reach;
use crate::scene::{SceneGroup, ScheduledOrder};
use crate::{Fault, Resolver};

const KEYS: &[&str] = &["group", "time", "name", "wait", "after", "speed"];

/// The engine checks an order as it takes it, so a copy of the world takes them all.
pub(super) struct Rehearsal<'a> {
    pub world: World,
    pub duration: f64,
    /// If so, only playing the scene tells whether a goal can be reached.
    pub ground_changes: bool,
    pub warnings: &'a mut Warnings,
}

/// Hands each order to its group.
pub(super) fn read(
    top: Entry<'_>,
    resolver: &dyn Resolver,
    groups: &Names<GroupId>,
    casts: &mut [SceneGroup],
    rehearsal: &mut Rehearsal<'_>,
) -> Result<(), Fault> {
    let mut listed = Vec::new();
    for table in top.tables("order")? {
        table.allow("an order", &[KEYS, VERBS])?;
        let index = groups.find(table.required("group", "\"legion\"")?)?.number() as usize;
        let cue = cue(table, resolver, groups)?;
        rehearsal.order(table, &casts[index], &cue)?;
        listed.push((table, [index, casts[index].orders.len()]));
        casts[index].orders.push(cue);
    }
    sequence::link(&listed, casts)
}

fn cue(
    table: Entry<'_>,
    resolver: &dyn Resolver,
    groups: &Names<GroupId>,
) -> Result<ScheduledOrder, Fault> {
    table.one_of(&["time", "after"]).and(table.one_of(&["time", "wait"]))?;
    let is_pause = VERBS.iter().chain(&["speed"]).all(|key| table.get(key).is_none());
    let (verb, (order, members)) = match table.get("wait").filter(|_| is_pause) {
        Some(wait) => (wait, (Settings::new().into(), None)),
        None => verbs::read(table, resolver, groups)?,
    };
    Ok(ScheduledOrder {
        time: table.time("time")?,
        wait: table.time("wait")?.unwrap_or(0.0),
        after: None,
        is_awaited: false,
        order,
        members,
        bytes: verb.value.span(),
    })
}

impl Rehearsal<'_> {
    /// A group that enters later must have room, if no one of the `start` is in its way by then.
    pub fn entrances(
        &mut self,
        top: Entry<'_>,
        casts: &[SceneGroup],
        start: &World,
    ) -> Result<(), Fault> {
        let mut emptied = None;
        for (table, cast) in top.tables("group")?.into_iter().zip(casts) {
            if table.optional("from")? > Some(self.duration) {
                let remedy = "let it enter sooner, or raise `duration`";
                let from = table.get("from").unwrap_or(table);
                self.warnings.add(|| from.fault("this group enters after the scene's end", remedy));
            }
            if self.world.rehearse_entrance(cast.id).is_err() {
                let alone = emptied.get_or_insert_with(|| start.clone());
                let others = alone.ids().to_vec();
                alone
                    .remove_agents(&others)
                    .and_then(|()| alone.rehearse_entrance(cast.id))
                    .map_err(|error| table.blame(error))?;
            }
        }
        Ok(())
    }

    fn order(
        &mut self,
        table: Entry<'_>,
        cast: &SceneGroup,
        cue: &ScheduledOrder,
    ) -> Result<(), Fault> {
        cue.give(&mut self.world, cast.id, cue.order.clone())
            .map_err(|error| table.blame(error))?;
        if let Some(time) = table.get("time").filter(|_| cue.time > Some(self.duration)) {
            let remedy = "give it sooner, or raise `duration`";
            self.warnings.add(|| time.fault("this order comes after the scene's end", remedy));
        } else if cue.order.interrupts()
            && !self.ground_changes
            && self.world.is_cut_off(cast.id) == Ok(true)
        {
            self.warnings.add(|| out_of_reach(table.source, &cast.name, cue));
        }
        Ok(())
    }
}
