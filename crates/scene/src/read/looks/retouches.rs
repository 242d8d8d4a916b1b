//! `[[retouch]]`.

use std::collections::BTreeSet;

use glam::DVec3;
use muster::{Colour, Point};
use muster_keys::{ValueType, keys};
use serde::Deserialize;

use crate::fault::suggest;
use crate::read::deserialize::NameScope;
use crate::read::entry::Entry;
use crate::retouch::{Retouch, Retouches};
use crate::{Fault, Resolver};

/// A delay keeps each member's every step for its length, at about 200 bytes a step.
const MAX_DELAYED_STEPS: f64 = 4e6;

keys! {
    #[derive(Deserialize)]
    pub(in crate::read) struct RetouchKeys as "a retouch" {
        /// The group in which the members spawn.
        group: u32 [written_as(ValueType::Group), required("\"town\"")];
        /// Their numbers in that group, counted from 0.
        members: Option<Vec<u32>> [one_or_many(), range(0.0, 1e9, ""), default_note("all")];
        /// They are left out of the shot.
        hide: Option<bool> [] hide_or_default = false;
        /// They are moved by this.
        offset: Option<Point>;
        /// They do everything this much later.
        delay: Option<f64> [range(0.0, 600.0, "s")] delay_or_default = 0.0;
        /// As in "#C8402B".
        colour: Option<Colour> [alias("color")];
        /// A factor on their size.
        scale: Option<f64> [range(0.01, 100.0, "")] scale_or_default = 1.0;
    }
}

/// `counts` has the number of members of each `[[group]]`, unless they keep coming.
pub(super) fn read(
    root: Entry<'_>,
    resolver: &dyn Resolver,
    counts: &[Option<usize>],
    step: f64,
) -> Result<Retouches, Fault> {
    let names: Vec<&str> = root.items_of("group").into_iter().map(super::name_of).collect();
    let (mut retouches, mut delayed_steps) = (Retouches::default(), 0.0);
    for table in root.items_of("retouch") {
        let name = table.required("group", "\"town\"")?;
        let group = names.iter().position(|known| *known == name.text()).ok_or_else(|| {
            let cause = format!("no members spawn in a group named `{}`", name.text());
            name.fault(cause, suggest(name.text(), &names))
        })?;
        let find_group = |_: Entry<'_>| Ok(group as u32);
        let keys: RetouchKeys =
            table.parse_in(NameScope { resolver, find_group: Some(&find_group) })?;
        let is_beyond = |entry: &Entry<'_>| {
            entry
                .value()
                .as_number()
                .zip(counts[group])
                .is_some_and(|(it, count)| it >= count as f64)
        };
        if let Some((entry, count)) =
            table.items_of("members").into_iter().find(is_beyond).zip(counts[group])
        {
            let cause = format!("`{}` has only {count} members", name.text());
            let last = count.saturating_sub(1);
            return Err(entry.fault(cause, format!("give a number from 0 to {last}")));
        }
        let members = keys
            .members
            .as_ref()
            .map(|all| Vec::from_iter(BTreeSet::from_iter(all.iter().copied())));
        let retouch = Retouch {
            hides: keys.hide_or_default(),
            offset: keys.offset.map_or(DVec3::ZERO, Point::xyz),
            delay: keys.delay_or_default(),
            colour: keys.colour.map(Colour::rgb),
            scale: keys.scale_or_default(),
        };
        let count = members.as_ref().map(Vec::len).or(counts[group]).unwrap_or(1);
        delayed_steps += count as f64 * retouch.delay / step;
        if delayed_steps > MAX_DELAYED_STEPS {
            let remedy = "delay fewer members, or give their orders a later `time`";
            let delay = table.get("delay").unwrap_or(table);
            return Err(delay.fault("the delays would take too much memory", remedy));
        }
        retouches.add(keys.group, members.as_deref(), retouch);
    }
    Ok(retouches)
}
