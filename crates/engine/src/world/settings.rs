//! Changing the settings of a group, or of some agents.

use std::collections::BTreeMap;

use muster_geom::Invalid;
use muster_keys::Keys;

use super::World;
use crate::behaviour::interface::Change;
use crate::spec::Settings;
use crate::state::{State, Traits};
use crate::types::{Error, GroupId};

impl World {
    /// `whole` is the index of the agents' group, if the order is for that group.
    pub(super) fn set(
        &mut self,
        rows: &[usize],
        whole: Option<usize>,
        changes: &Settings,
    ) -> Result<(), Error> {
        let within = |fault: Invalid| fault.within("set");
        let mut groups = self.groups_of(rows)?;
        groups.extend(whole.filter(|index| !groups.contains(index)));
        if let Some(key) = changes.given_keys().find(|key| whole.is_none() && !key.is_per_member) {
            let cause = format!("`{}` belongs to a whole group", key.name);
            return Err(within(Invalid::new(key.name, cause, "give it to the group")).into());
        }
        let State { groups: all, agents, terrain, .. } = &mut self.state;
        let mut merged = BTreeMap::new();
        for &index in &groups {
            let group = &all.all[index];
            let settings = group.settings.updated(changes);
            match whole {
                Some(whole) if whole == index => settings.check(group.kind).map_err(within)?,
                _ => changes.check_for_members(group.kind, &group.settings).map_err(within)?,
            }
            if settings.altitude.is_some() != group.traits.flies() {
                let remedy = "give the flock its `altitude` from the start";
                let cause = "a flock on the ground cannot take off";
                return Err(Invalid::new("set.altitude", cause, remedy).into());
            }
            merged.insert(group.id, (group.kind, settings));
        }
        let spec_of = |id: GroupId| (id, merged[&id].0, &merged[&id].1);
        let changed_rows = if changes.concerns_members() { rows } else { &[] };
        let each = changed_rows.iter().map(|&row| {
            let mut own = agents.traits[row];
            agents
                .own_speeds
                .get(row)
                .into_iter()
                .for_each(|speeds| _ = own.replace_speeds(*speeds));
            Ok((row, own.changed(spec_of(agents.group[row]), changes, agents.seed[row], terrain)?))
        });
        let each = each.collect::<Result<Vec<_>, Invalid>>()?;
        if let Some(index) = whole {
            let group = &mut all.all[index];
            let traits = Traits::new(spec_of(group.id), None, terrain)?;
            group
                .shape
                .iter()
                .try_for_each(|it| it.check(group.members.len(), traits.radius))
                .map_err(within)?;
            group.settings = spec_of(group.id).2.clone();
            if changes.concerns_members() {
                group.traits = traits;
            }
            if !changes.is_only_colour() {
                self.notify(index, Change::SettingsChanged);
            }
        }
        self.paint(rows, changes);
        if changes.is_only_colour() {
            return Ok(());
        }
        for (row, mut traits) in each {
            let agents = &mut self.state.agents;
            // An order's own speed outlasts every change but a new `speed`.
            if agents.own_speeds.take(row).is_some() && changes.speed.is_none() {
                let settings = spec_of(agents.group[row]).2;
                let own = traits.replace_speeds(Traits::speeds(settings, agents.traits[row].speed));
                agents.own_speeds.set(row, Some(Box::new(own)));
            }
            self.change_body(row, traits);
        }
        groups
            .into_iter()
            .for_each(|index| self.state.groups.all[index].update_traits(&self.state.agents));
        Ok(())
    }

    fn change_body(&mut self, row: usize, traits: Traits) {
        let old = self.state.agents.traits[row];
        self.set_traits(row, traits);
        if (old.mesh != traits.mesh || traits.flies())
            && !self.state.agents.location[row].is_on_link
        {
            self.relocate(row);
        }
        if old.keeps_to_tiles != traits.keeps_to_tiles {
            self.paths.follow_tiles_setting(row, &traits, self.state.terrain.ground());
        }
    }
}
