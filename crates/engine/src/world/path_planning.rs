//! What a game can do about the time and the memory that paths take.

use std::collections::BTreeSet;

use super::World;
use crate::spec::Group;
use crate::state::Traits;
use crate::types::{AgentId, Error};

/// Meshes that have lost their users are looked for once in this many steps.
const STEPS_PER_MESH_SWEEP: u64 = 256;

impl World {
    /// Builds the navigation meshes for a group's members, and keeps them, without adding the group.
    /// Call it while a game loads: else the first agent of a new size builds its mesh as it is added.
    /// The motion is the same either way.
    pub fn prepare(&mut self, group: &Group) -> Result<(), Error> {
        let settings = &group.settings;
        settings.check(group.kind)?;
        self.apply_edits();
        Ok(Traits::bodies(settings)?
            .into_iter()
            .try_for_each(|body| self.state.terrain.prepare_mesh(body))?)
    }

    /// Sets how many polygons the path searches of one step may enter. Agents whose searches do not
    /// fit wait for a later step. `None` restores the default: 5 for each agent, and 20,000 at least.
    pub fn set_path_budget(&mut self, polygons: Option<u32>) {
        self.paths.planner.budget = polygons.map(|polygons| polygons.max(1));
    }

    /// Whether the last step had no budget left for the search that this agent needs. Meanwhile the
    /// agent stands, or follows its old path if an edit of the ground has spoilt that.
    pub fn is_path_pending(&self, agent: AgentId) -> Result<bool, Error> {
        Ok(self.paths.of_agent[self.state.agents.row_of(agent)?].is_pending())
    }

    pub(super) fn free_unused_meshes(&mut self) {
        let state = &mut self.state;
        if state.step_count.is_multiple_of(STEPS_PER_MESH_SWEEP) {
            let of_groups = state.groups.all.iter().map(|group| &group.traits);
            let mut used = BTreeSet::new();
            used.extend(of_groups.chain(state.agents.traits.iter()).map(|traits| traits.mesh));
            state.terrain.keep_meshes(|id| used.contains(&id));
            self.paths.planner.keep_searches_on(&state.terrain);
        }
    }
}
