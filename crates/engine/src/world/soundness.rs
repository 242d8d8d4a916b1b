//! What must hold of a world that was read from a snapshot, so that it can take a step.
//!
//! A checksum catches damage. These catch what a faulty or forged writer gets wrong in the parts
//! that everything else indexes: the columns, the groups and the meshes.

use muster_nav::internal::counter_has_room;

use super::World;
use crate::groups::GroupState;
use crate::traits::Traits;

/// No sound length, speed or angle is larger, and squares of it still fit the lanes.
const LARGEST: f64 = 1e9;
/// In seconds: thousands of years.
const LATEST: f64 = 1e12;

impl World {
    /// The first part that cannot be as it is. Each check relies on those before it.
    pub(super) fn unsound_part(&self) -> Option<&'static str> {
        let checks: [(&str, &dyn Fn() -> bool); 5] = [
            ("clock", &|| {
                self.time.abs() <= LATEST
                    && counter_has_room(self.steps)
                    && counter_has_room(self.orders)
            }),
            ("ground", &|| self.terrain.is_sound()),
            ("columns", &|| self.are_columns_sound()),
            ("agents", &|| (0..self.agents.len()).all(|row| self.is_agent_sound(row))),
            ("groups", &|| self.are_groups_sound()),
        ];
        checks.into_iter().find(|(_, holds)| !holds()).map(|(part, _)| part)
    }

    fn are_columns_sound(&self) -> bool {
        let agents = &self.agents;
        // A world that was empty has no origin.
        agents.is_whole()
            && agents.anchors.is_sound(agents.len())
            && (agents.anchors.is_empty() || agents.origin.to_array().iter().all(is_moderate))
    }

    fn is_agent_sound(&self, row: usize) -> bool {
        let (agents, traits) = (&self.agents, &self.agents.traits[row]);
        let attitude =
            [agents.heading[row], agents.pitch[row], agents.roll[row], agents.phase[row]];
        let mut numbers = agents.position[row].iter().chain(&agents.velocity[row]).chain(&attitude);
        numbers.all(is_moderate)
            && counter_has_room(agents.lot[row])
            && self.are_traits_sound(traits)
            && agents
                .place(row)
                .is_none_or(|place| self.terrain.current(traits.mesh).can_index(place))
    }

    fn are_traits_sound(&self, traits: &Traits) -> bool {
        let Traits { radius, height, speed, max_speed, acceleration, turn_rate, give, .. } =
            *traits;
        let amounts = [radius, height, speed, max_speed, acceleration, turn_rate, give.into()];
        amounts.iter().all(|&amount| amount > 0.0 && amount <= LARGEST)
            && (0.0..=1.0).contains(&traits.steepest)
            && self.terrain.get(traits.mesh).is_some()
    }

    /// Each agent is a member of its own group, and of no other.
    fn are_groups_sound(&self) -> bool {
        let all = &self.groups.all;
        let is_sound = |group: &GroupState| {
            let GroupState { id, members, traits, formation, entrance, .. } = group;
            members.is_sorted_by(|a, b| a < b)
                && members.iter().all(|&row| self.agents.group.get(row) == Some(id))
                && formation.iter().all(|formation| formation.has_slots_for(members.len()))
                && self.are_traits_sound(traits)
                && entrance.iter().all(|entrance| entrance.is_sound())
                && counter_has_room(group.first_lot.max(group.next_lot))
        };
        all.is_sorted_by(|a, b| a.id < b.id)
            && all.last().is_none_or(|last| last.id < self.groups.upcoming_id())
            && all.iter().all(is_sound)
            && all.iter().map(|group| group.members.len()).sum::<usize>() == self.agents.len()
    }
}

fn is_moderate(number: &f64) -> bool {
    number.abs() <= LARGEST
}
