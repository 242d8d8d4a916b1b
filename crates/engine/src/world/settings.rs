//! Changing a group's settings.

use super::World;
use crate::crowd::Tread;
use crate::traits::Traits;
use crate::{Error, Invalid, Settings};

impl World {
    pub(super) fn set(&mut self, group: Option<usize>, changes: &Settings) -> Result<(), Error> {
        let remedy = "give them to a whole group; one agent can be a group of its own";
        let group =
            group.ok_or_else(|| Invalid::new("set", "settings belong to a group", remedy))?;
        let group = &mut self.groups.all[group];
        let settings = group.settings.updated(changes);
        settings.check(group.kind).map_err(|fault| fault.within("set"))?;
        if settings.altitude.is_some() != group.traits.flies() {
            let remedy = "give the flock its `altitude` from the start";
            return Err(Invalid::new(
                "set.altitude",
                "a flock on the ground cannot take off",
                remedy,
            )
            .into());
        }
        let make = (group.id, group.kind, &settings);
        let traits = Traits::new(make, None, &mut self.terrain)?;
        let rows = if changes.concerns_members() { &group.members[..] } else { &[] };
        let each = rows
            .iter()
            .map(|&row| Traits::new(make, Some(self.agents.lot[row]), &mut self.terrain));
        let each = each.collect::<Result<Vec<_>, _>>()?;
        if let Some(formation) = &mut group.formation {
            formation
                .shape()
                .check(group.members.len(), traits.radius)
                .map_err(|f| f.within("set"))?;
            formation.resettle(&settings);
        }
        group.settings = settings;
        if changes.concerns_members() {
            group.traits = traits;
        }
        for (&row, mut traits) in group.members.iter().zip(each) {
            let old = self.agents.traits[row];
            // An order's own speed outlasts all but a new `speed`.
            if self.agents.own_pace.take(row).is_some() && changes.speed.is_none() {
                let own = [traits.speed, traits.max_speed, traits.acceleration];
                self.agents.own_pace.set(row, Some(Box::new(own)));
                [traits.speed, traits.max_speed, traits.acceleration] =
                    Traits::pace(&group.settings, old.speed);
            }
            self.agents.set_traits(row, traits);
            if (old.mesh != traits.mesh || traits.flies() || old.flies())
                && !self.agents.footing[row].is_on_link
            {
                self.agents.relocate(row, &self.terrain);
            }
            if old.keeps_to_tiles != traits.keeps_to_tiles {
                self.agents.tread.set(row, Tread::of(&traits, self.terrain.ground()));
            }
        }
        group.find_traits(&self.agents);
        Ok(())
    }
}
