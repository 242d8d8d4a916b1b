//! Whom an agent follows or chases.

use crate::AgentId;
use crate::groups::Groups;
use crate::spec::FollowTarget;
use crate::step::Steering;

/// A chaser weighs up this many of the other group at a time.
const GLANCE: usize = 32;
/// It turns to another who is at most this share as far off as its prey.
const FICKLENESS: f64 = 0.8;

impl FollowTarget {
    /// Its row, if it is in the world. `prey` is whom the hunter in `row` has picked so far.
    pub fn find(
        self,
        steering: &Steering<'_>,
        groups: &Groups,
        row: usize,
        prey: &mut Option<AgentId>,
    ) -> Option<usize> {
        let agents = &*steering.agents;
        let group = match self {
            Self::Agent(id) => return agents.row_of(id).ok(),
            Self::Member(group, index) => {
                return groups.get(group).ok()?.members.get(index).copied();
            }
            Self::Nearest(group) => groups.get(group).ok()?,
        };
        let mut held = prey.and_then(|id| agents.row_of(id).ok());
        if held.is_none() || steering.is_turn_of(row) {
            let apart = |other: usize| agents.xyz(other).distance(agents.xyz(row));
            let count = group.members.len();
            let first = steering.random(row).below(count);
            let glanced = (0..GLANCE.min(count)).map(|k| group.members[(first + k) % count]);
            let nearest = glanced
                .filter(|&other| other != row)
                .min_by(|&a, &b| apart(a).total_cmp(&apart(b)));
            let is_better =
                |&new: &usize| held.is_none_or(|old| apart(new) < FICKLENESS * apart(old));
            held = nearest.filter(is_better).or(held);
            *prey = held.map(|other| agents.id[other]);
        }
        held
    }
}
