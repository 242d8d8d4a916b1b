//! Patches the neighbour lists when a few agents come or go, as a stream's do in every step.
//!
//! The anchors record each change. So a restored world can repeat the search and then the changes,
//! and gets the very same lists.

use serde::{Deserialize, Serialize};

use crate::grid::BLOCK;
use crate::neighbours::NeighbourLists;
use crate::{Anchors, Avoidance, Collider, MAX_NEIGHBOURS};

/// Each change takes a quick pass over all agents. For more in one step, a new search is quicker.
const MAX_CHANGES_AT_ONCE: usize = 12;
/// Bounds the record in a world that sleeps, and so never searches again.
const MAX_CHANGES: usize = 128;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Turnover {
    /// The agent became the last.
    Came(Collider),
    /// Later agents moved up by one.
    Went(u32, Collider),
}

impl Anchors {
    /// Call this when agents are removed.
    pub fn remove(&mut self, sorted_agents: &[usize]) {
        if !self.has_room_for(sorted_agents.len()) {
            return self.clear();
        }
        let anchored = sorted_agents.partition_point(|&agent| agent < self.colliders.len());
        for &agent in sorted_agents[..anchored].iter().rev() {
            self.turnover.push(Turnover::Went(agent as u32, self.colliders.remove(agent)));
        }
    }

    fn has_room_for(&self, changes: usize) -> bool {
        changes <= MAX_CHANGES_AT_ONCE && self.turnover.len() + changes <= MAX_CHANGES
    }

    /// The colliders that the search was given. None if the record contradicts itself.
    pub(crate) fn searched_colliders(&self) -> Option<Vec<Collider>> {
        let mut colliders = self.colliders.clone();
        for change in self.turnover.iter().rev() {
            match *change {
                Turnover::Came(collider) => _ = colliders.pop().filter(|last| *last == collider)?,
                Turnover::Went(agent, _) if agent as usize > colliders.len() => return None,
                Turnover::Went(agent, collider) => colliders.insert(agent as usize, collider),
            }
        }
        Some(colliders)
    }
}

impl Avoidance {
    /// Recomputes the lists from stored anchors, as after reading a snapshot.
    pub fn restore_lists(&mut self, anchors: &Anchors) {
        let mut colliders = anchors.searched_colliders().unwrap_or_default();
        self.find_neighbours(&colliders);
        for &change in &anchors.turnover {
            match change {
                Turnover::Came(collider) => {
                    colliders.push(collider);
                    self.list_last(&colliders);
                }
                Turnover::Went(agent, _) => {
                    colliders.remove(agent as usize);
                    self.unlist(agent);
                }
            }
        }
        self.patches = anchors.turnover.len();
    }

    /// Unlists the agents that have gone, and lists those that have come, so that there are `count`.
    /// Tells whether any list has changed; none if only a new search will do.
    pub fn patch_lists(
        &mut self,
        anchors: &mut Anchors,
        count: usize,
        collider_of: impl Fn(usize) -> Collider,
    ) -> Option<bool> {
        let newcomers = anchors.colliders.len()..count;
        if anchors.is_empty() || !anchors.has_room_for(newcomers.len()) {
            return None;
        }
        for change in &anchors.turnover[self.patches..] {
            if let Turnover::Went(agent, _) = *change {
                self.unlist(agent);
            }
        }
        for collider in newcomers.map(collider_of) {
            anchors.colliders.push(collider);
            anchors.turnover.push(Turnover::Came(collider));
            self.list_last(&anchors.colliders).then_some(())?;
        }
        Some(std::mem::replace(&mut self.patches, anchors.turnover.len()) < self.patches)
    }

    /// The agent's lane is left to repeat the first agent, without neighbours, as a vacant lane does.
    fn unlist(&mut self, gone: u32) {
        self.grid.vacate(gone as usize);
        let Self { grid, nearest, .. } = self;
        self.lanes.vectorise(
            #[inline(always)]
            || {
                for (own, nearest) in grid.agents.iter_mut().zip(nearest) {
                    let former = *own;
                    for agent in own.iter_mut() {
                        *agent = if *agent == gone { 0 } else { *agent - u32::from(*agent > gone) };
                    }
                    let own = *own;
                    for rank in nearest.ranks_mut() {
                        for lane in 0..BLOCK {
                            let other = rank[lane];
                            let is_gone = (other == gone) | (former[lane] == gone);
                            rank[lane] =
                                if is_gone { own[lane] } else { other - u32::from(other > gone) };
                        }
                    }
                }
            },
        );
    }

    /// Gives the last agent a block of its own, and enters it in the lists of the agents near it.
    /// False if one of those is asleep, and so has no list.
    fn list_last(&mut self, colliders: &[Collider]) -> bool {
        let Some((newcomer, others)) = colliders.split_last() else { return true };
        let agent = others.len();
        if !self.grid.add_block_for(agent as u32, newcomer) {
            return true;
        }
        self.nearest.push(NeighbourLists::default());
        self.margins.push(newcomer.sight);
        self.velocities.push(Default::default());
        let is_near = |other: &Collider| {
            let reach = newcomer.radius + other.radius + newcomer.sight + other.sight;
            newcomer.position.distance_squared(other.position) < reach * reach
        };
        for (index, other) in others.iter().enumerate().filter(|(_, other)| is_near(other)) {
            if other.radius > 0.0
                && other.span[0] < newcomer.span[1]
                && newcomer.span[0] < other.span[1]
            {
                if self.is_asleep(index) {
                    return false;
                }
                self.enter(colliders, [agent, index]);
                self.enter(colliders, [index, agent]);
            }
        }
        true
    }

    /// Enters `other` in the agent's list if it is near enough, and narrows the margin to whoever is left out.
    fn enter(&mut self, colliders: &[Collider], [agent, other]: [usize; 2]) {
        let own = &colliders[agent];
        let gap = |other: usize| {
            own.position.distance(colliders[other].position) - own.radius - colliders[other].radius
        };
        if gap(other) >= own.sight {
            return;
        }
        let mut listed: Vec<usize> = self.neighbours(agent).collect();
        listed.insert(listed.iter().take_while(|&&it| gap(it) <= gap(other)).count(), other);
        let slot = self.grid.slot_of[agent] as usize;
        if let Some(&left_out) = listed.get(MAX_NEIGHBOURS) {
            self.margins[slot / BLOCK] = self.margins[slot / BLOCK].min(gap(left_out));
        }
        self.nearest[slot / BLOCK].set_list(&self.grid.agents[slot / BLOCK], slot % BLOCK, &listed);
    }
}
