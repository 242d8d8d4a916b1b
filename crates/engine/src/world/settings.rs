//! Changing a group's settings.

use muster_geom::Invalid;

use super::World;
use crate::behaviour::interface::Change;
use crate::spec::Settings;
use crate::state::{State, Traits};
use crate::types::Error;

impl World {
    pub(super) fn set(&mut self, group: Option<usize>, changes: &Settings) -> Result<(), Error> {
        let remedy = "give them to a whole group; one agent can be a group of its own";
        let index =
            group.ok_or_else(|| Invalid::new("set", "settings belong to a group", remedy))?;
        let State { groups, agents, terrain, .. } = &mut self.state;
        let group = &mut groups.all[index];
        let settings = group.settings.updated(changes);
        settings.check(group.kind).map_err(|fault| fault.within("set"))?;
        if settings.altitude.is_some() != group.traits.flies() {
            let remedy = "give the flock its `altitude` from the start";
            let cause = "a flock on the ground cannot take off";
            return Err(Invalid::new("set.altitude", cause, remedy).into());
        }
        let spec = (group.id, group.kind, &settings);
        let traits = Traits::new(spec, None, terrain)?;
        let rows = if changes.concerns_members() { &group.members[..] } else { &[] };
        let each = rows.iter().map(|&row| {
            let mut own = agents.traits[row];
            agents
                .own_speeds
                .get(row)
                .into_iter()
                .for_each(|speeds| _ = own.replace_speeds(*speeds));
            Ok((row, own.changed(spec, changes, agents.seed[row], terrain)?))
        });
        let each = each.collect::<Result<Vec<_>, Invalid>>()?;
        let shape_fits =
            group.shape.iter().try_for_each(|it| it.check(group.members.len(), traits.radius));
        shape_fits.map_err(|fault| fault.within("set"))?;
        group.settings = settings.clone();
        if changes.concerns_members() {
            group.traits = traits;
        }
        self.notify(index, Change::SettingsChanged);
        for (row, mut traits) in each {
            let agents = &mut self.state.agents;
            // An order's own speed outlasts every change but a new `speed`.
            if agents.own_speeds.take(row).is_some() && changes.speed.is_none() {
                let own =
                    traits.replace_speeds(Traits::speeds(&settings, agents.traits[row].speed));
                agents.own_speeds.set(row, Some(Box::new(own)));
            }
            self.change_body(row, traits);
        }
        self.state.groups.all[index].update_traits(&self.state.agents);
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
