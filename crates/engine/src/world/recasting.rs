//! Changes, in a world that is under way, the groups that are yet to enter.

use super::World;
use crate::groups::GroupState;

impl World {
    /// This world, which started as `old`, as if it had started as `new`. None unless those differ
    /// only in groups that have had no part in it so far.
    #[doc(hidden)]
    pub fn recast(&self, old: &Self, new: &Self) -> Option<Self> {
        if (Self { groups: new.groups.clone(), ..old.clone() }).state_hash() != new.state_hash() {
            return None;
        }
        let hash = |world: &Self, index: usize| world.groups.all.get(index).map(muster_store::hash);
        let is_to_come = |group: &GroupState| {
            group.is_yet_to_enter() && group.entrance.iter().all(|it| it.is_after(self.time))
        };
        let mut world = Self { groups: new.groups.clone(), ..self.clone() };
        for index in 0..self.groups.all.len().max(new.groups.all.len()) {
            let (had, group) = (self.groups.all.get(index), world.groups.all.get_mut(index));
            if hash(old, index) == hash(new, index) {
                group?.clone_from(had?);
            } else if hash(self, index) != hash(old, index) || !had.is_none_or(is_to_come) {
                return None;
            } else if let Some(group) = group {
                let body = is_to_come(group).then(|| new.terrain.current(group.traits.mesh).body());
                group.traits.mesh = world.terrain.mesh_id(body?).ok()?;
            }
        }
        Some(world)
    }
}
