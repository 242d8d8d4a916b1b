//! The groups of a world.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::agents::Agents;
use super::columns::ColumnStorage;
use super::context::AgentView;
use super::orders::IssuedOrder;
use super::spawner::Spawner;
use super::traits::Traits;
use crate::spec::{Kind, Settings, Shape};
use crate::types::{Error, GroupId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GroupState {
    pub id: GroupId,
    pub kind: Kind,
    /// A formation for one order, which users do not see. Its members also belong to their own groups.
    pub is_squad: bool,
    pub settings: Settings,
    /// A formation's present shape; none for any other kind.
    pub shape: Option<Shape>,
    /// The largest body and the slowest speeds among the members.
    pub traits: Traits,
    /// Whether any member has a hull, and whether any walker does not yield. These spare a step a look at all.
    pub has_hulls: bool,
    pub has_unyielding: bool,
    /// Where a new member faces, in degrees.
    pub facing: f64,
    /// The rows of those who stand, and of those who have fallen, each in rising order. Goals and
    /// behaviours know only the first.
    pub members: Vec<usize>,
    pub fallen: Vec<usize>,
    /// The last order that the group took as one body.
    #[serde(with = "muster_store::shared")]
    pub order: Option<Arc<IssuedOrder>>,
    /// None once every member has entered.
    pub spawner: Option<Box<Spawner>>,
    /// Members get consecutive seeds, from `first_seed` on.
    pub first_seed: u64,
    pub next_seed: u64,
}

impl GroupState {
    /// A group without members, which faces +x.
    pub fn new(id: GroupId, kind: Kind, settings: Settings, traits: Traits) -> Self {
        Self {
            id,
            kind,
            is_squad: false,
            settings,
            shape: None,
            traits,
            has_hulls: false,
            has_unyielding: false,
            facing: 0.0,
            members: Vec::new(),
            fallen: Vec::new(),
            order: None,
            spawner: None,
            first_seed: 0,
            next_seed: 0,
        }
    }

    /// What the members' traits come from.
    pub fn spec(&self) -> (GroupId, Kind, &Settings) {
        (self.id, self.kind, &self.settings)
    }

    /// The rows of the members and of the fallen, in rising order.
    pub fn everyone(&self) -> Vec<usize> {
        let mut rows = [&self.members[..], &self.fallen].concat();
        if !self.fallen.is_empty() {
            rows.sort_unstable();
        }
        rows
    }

    /// Nothing may leave a trace in such a group, so that an edited scene can still replace it.
    pub fn is_yet_to_enter(&self) -> bool {
        self.spawner.is_some() && self.members.is_empty() && self.next_seed == self.first_seed
    }

    /// Call this after the members or their traits have changed.
    pub fn update_traits(&mut self, agents: &Agents) {
        let each = agents.traits.distinct_runs(&self.members).copied();
        self.traits = each.reduce(|all, one| all.combined_with(&one)).unwrap_or(self.traits);
        let members = std::mem::take(&mut self.members);
        (self.has_hulls, self.has_unyielding) = (false, false);
        agents.traits.distinct_runs(&members).for_each(|traits| self.note_member(traits));
        self.members = members;
    }

    /// Call this for a new member.
    pub fn note_member(&mut self, traits: &Traits) {
        self.has_hulls |= traits.has_hull && !self.is_squad;
        self.has_unyielding |= !(traits.yields() || traits.flies() || self.is_squad);
    }

    /// The rows of the members on the ground that do not yield.
    pub fn unyielding<'a>(&'a self, agents: AgentView<'a>) -> impl Iterator<Item = usize> + 'a {
        let members = if self.has_unyielding { &self.members[..] } else { &[] };
        members
            .iter()
            .copied()
            .filter(move |&row| !agents.traits(row).yields() && !agents.location(row).flies)
    }

    /// Drops the members in these rows, and follows the rest to their new rows. Returns the indices
    /// that the dropped members had.
    pub fn remove_rows(&mut self, sorted_rows: &[usize]) -> Vec<usize> {
        remove_from(&mut self.fallen, sorted_rows);
        remove_from(&mut self.members, sorted_rows)
    }
}

fn remove_from(rows: &mut Vec<usize>, sorted_rows: &[usize]) -> Vec<usize> {
    if rows.is_empty() {
        return Vec::new();
    }
    let dropped: Vec<usize> =
        sorted_rows.iter().filter_map(|row| rows.binary_search(row).ok()).collect();
    rows.remove_rows(&dropped);
    let mut rest = &mut rows[..];
    for (index, removed) in sorted_rows.iter().enumerate().rev() {
        let later;
        (rest, later) = rest.split_at_mut(rest.partition_point(|row| row < removed));
        later.iter_mut().for_each(|row| *row -= index + 1);
    }
    dropped
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Groups {
    /// In the order of their ids.
    pub all: Vec<GroupState>,
    pub next_id: u32,
}

impl Groups {
    pub fn index_of(&self, id: GroupId) -> Result<usize, Error> {
        self.all.binary_search_by_key(&id, |group| group.id).map_err(|_| Error::StaleGroup(id))
    }

    pub fn get(&self, id: GroupId) -> Result<&GroupState, Error> {
        Ok(&self.all[self.index_of(id)?])
    }

    /// The rows of the members of all groups that fly.
    pub fn flyers(&self) -> impl Iterator<Item = usize> {
        let flying = self.all.iter().filter(|group| group.traits.flies());
        flying.flat_map(|group| group.members.iter().copied())
    }
}
