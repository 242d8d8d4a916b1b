//! The groups of a world.

use serde::{Deserialize, Serialize};

use crate::agents::Agents;
use crate::band::Band;
use crate::formation::Formation;
use crate::task::Task;
use crate::traits::Traits;
use crate::world::Entrance;
use crate::{Error, GroupId, Kind, Settings};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GroupState {
    pub id: GroupId,
    pub kind: Kind,
    pub settings: Settings,
    /// What its members can all keep to.
    pub traits: Traits,
    /// Where a new member faces, in degrees.
    pub facing: f64,
    /// Rows, in rising order.
    pub members: Vec<usize>,
    pub formation: Option<Formation>,
    pub band: Option<Box<Band>>,
    pub entrance: Option<Box<Entrance>>,
    /// Those of its first member, and of its next new one.
    pub first_lot: u64,
    pub next_lot: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Groups {
    /// In the order of their ids.
    pub all: Vec<GroupState>,
    next_id: u32,
}

impl Groups {
    pub fn upcoming_id(&self) -> GroupId {
        GroupId(self.next_id)
    }

    pub fn use_up_id(&mut self) {
        self.next_id += 1;
    }

    pub fn index_of(&self, id: GroupId) -> Result<usize, Error> {
        self.all.binary_search_by_key(&id, |group| group.id).map_err(|_| Error::StaleGroup(id))
    }

    pub fn get(&self, id: GroupId) -> Result<&GroupState, Error> {
        Ok(&self.all[self.index_of(id)?])
    }

    /// Drops the members in these sorted rows, and follows the rest to their new rows.
    pub fn forget_rows(&mut self, rows: &[usize], agents: &Agents) {
        for group in &mut self.all {
            let (mut remain, before) = (Vec::new(), group.members.len());
            let has_lost = rows.iter().any(|row| group.members.binary_search(row).is_ok());
            if has_lost && group.formation.is_some() {
                remain.extend(
                    (0..before)
                        .filter(|&member| rows.binary_search(&group.members[member]).is_err()),
                );
            }
            group.members.retain_mut(|row| rows.binary_search(row).map_err(|k| *row -= k).is_err());
            if has_lost {
                group
                    .formation
                    .iter_mut()
                    .for_each(|formation| formation.reseat(remain.iter().copied().map(Ok)));
                group.find_traits(agents);
            }
        }
    }
}

impl GroupState {
    /// What its members' traits come from.
    pub fn make(&self) -> (GroupId, Kind, &Settings) {
        (self.id, self.kind, &self.settings)
    }

    /// Until it does, nothing that happens may leave a trace in it, so that it can be recast.
    pub fn is_yet_to_enter(&self) -> bool {
        self.entrance.is_some() && self.members.is_empty() && self.next_lot == self.first_lot
    }

    /// The task of one who joins it.
    pub fn task(&self, time: f64) -> Task {
        match &self.band {
            Some(band) => band.task(self.kind, time),
            None if self.formation.is_some() => Task::Ranks,
            None => Task::Stand,
        }
    }

    pub fn find_traits(&mut self, agents: &Agents) {
        let each = self.members.iter().map(|&row| agents.traits[row]);
        self.traits = each.reduce(|all, one| all.with(&one)).unwrap_or(self.traits);
    }

    /// Makes these rows, which are sorted, its members.
    pub fn set_members(&mut self, rows: Vec<usize>, agents: &Agents) {
        if let Some(formation) = &mut self.formation {
            formation.reseat(
                rows.iter()
                    .map(|row| self.members.binary_search(row).map_err(|_| agents.point(*row))),
            );
        }
        self.members = rows;
        self.find_traits(agents);
    }
}
