//! Carries a world that is under way over to an edited scene, by comparing states.

use crate::state::GroupState;
use crate::world::World;

impl World {
    /// This world, which started as `old`, as if it had started as `new`. None unless those two differ
    /// only in groups that have had no part in this world so far.
    #[doc(hidden)]
    pub fn recast(&self, old: &Self, new: &Self) -> Option<Self> {
        let count = [self, old, new].map(|world| world.state.groups.all.len()).into_iter().max()?;
        let edited: Vec<usize> =
            (0..count).filter(|&index| old.group_hash(index) != new.group_hash(index)).collect();
        let is_to_come = |group: &GroupState| {
            group.is_yet_to_enter()
                && group.spawner.iter().all(|it| it.starts_after(self.state.time))
        };
        let can_be_replaced = |&index: &usize| {
            self.group_hash(index) == old.group_hash(index)
                && [old, new].iter().all(|it| it.state.groups.all.get(index).is_none_or(is_to_come))
        };
        let ids = |world: &Self| world.groups().collect::<Vec<_>>();
        let is_only_edit = ids(self) == ids(old)
            && edited.iter().all(can_be_replaced)
            && old.with_groups_of(new, &edited)?.state_hash() == new.state_hash();
        is_only_edit.then(|| self.with_groups_of(new, &edited)).flatten()
    }

    fn group_hash(&self, index: usize) -> Option<u64> {
        let group = self.state.groups.all.get(index)?;
        Some(muster_store::hash(&(group, self.goals.of_group.get(&group.id))))
    }

    /// This world, with the other's groups at these rising indices. None of them has members.
    fn with_groups_of(&self, other: &Self, indices: &[usize]) -> Option<Self> {
        let mut world = self.clone();
        let own = indices.iter().rev().filter(|&&index| index < self.state.groups.all.len());
        own.for_each(|&index| world.delete_group(index));
        for mut group in
            indices.iter().filter_map(|&index| other.state.groups.all.get(index).cloned())
        {
            let body = other.state.terrain.current(group.traits.mesh).body();
            group.traits.mesh = world.state.terrain.mesh_id(body).ok()?;
            world.insert_group(group);
        }
        world.state.groups.next_id = other.state.groups.next_id;
        Some(world)
    }
}
