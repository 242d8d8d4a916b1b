//! Changes of agents and groups that every layer has to follow.

use std::sync::Arc;

use super::World;
use crate::behaviour::interface::Change;
use crate::goal::{GroupGoal, Task};
use crate::state::{AgentRow, ColumnStorage, GroupState, IssuedOrder, Traits};
use crate::types::{AgentId, Error};

impl World {
    pub(super) fn rows_of(&self, agents: &[AgentId]) -> Result<Vec<usize>, Error> {
        agents.iter().map(|&agent| self.state.agents.row_of(agent)).collect()
    }

    /// Call this when the agent in this row, and perhaps later ones, have entered, left, moved or grown.
    pub(super) fn forget_positions_from(&mut self, row: usize) {
        self.proximity = Default::default();
        self.row_bounds.forget_from(row);
    }

    /// Adds a group that has no members yet.
    pub(crate) fn insert_group(&mut self, group: GroupState) {
        let index = self.state.groups.all.partition_point(|other| other.id < group.id);
        self.goals.of_group.insert(group.id, GroupGoal::new(group.kind));
        self.state.groups.all.insert(index, group);
        self.notify(index, Change::Added);
    }

    /// Removes the group with this index, and its members.
    pub(crate) fn delete_group(&mut self, index: usize) {
        self.notify(index, Change::Removed);
        let group = self.state.groups.all.remove(index);
        self.goals.of_group.remove(&group.id);
        self.remove_rows(&group.everyone());
    }

    /// Tells the behaviours of a change to the group with this index.
    pub(super) fn notify(&mut self, index: usize, change: Change<'_>) {
        let (agents, group) = (self.state.agents.view(), &self.state.groups.all[index]);
        let Some(goal) = self.goals.of_group.get_mut(&group.id) else { return };
        self.behaviours.each_mut().for_each(|it| it.notice(agents, group, goal, change));
    }

    /// Adds an agent to the group with this index, and returns its row. It is not on its mesh yet.
    pub(crate) fn push_agent(&mut self, group: usize, entries: AgentRow) -> usize {
        let row = self.state.agents.len();
        self.goals.tasks.push(self.goals.member_task(entries.group, self.state.time));
        self.paths.add_agent(&entries.traits, self.state.terrain.ground());
        self.solver.add_agent();
        self.state.groups.all[group].note_member(&entries.traits);
        self.state.agents.push(entries);
        self.state.groups.all[group].members.push(row);
        self.restart(row, None);
        row
    }

    pub(super) fn remove_rows(&mut self, sorted_rows: &[usize]) {
        if sorted_rows.is_empty() {
            return;
        }

        self.forget_positions_from(0);
        self.state.agents.remove_rows(sorted_rows);
        self.paths.remove_rows(sorted_rows);
        self.goals.tasks.remove_rows(sorted_rows);
        self.behaviours.each_mut().for_each(|behaviour| behaviour.remove_rows(sorted_rows));
        self.solver.remove_rows(sorted_rows);
        for index in 0..self.state.groups.all.len() {
            let group = &mut self.state.groups.all[index];
            let gone = group.remove_rows(sorted_rows);
            if !gone.is_empty() {
                group.update_traits(&self.state.agents);
                self.notify(index, Change::MembersLeft(&gone));
            }
        }
    }

    /// Gives an agent a task that comes from no order of its own.
    pub(crate) fn assign(&mut self, row: usize, task: Task) {
        self.goals.tasks[row] = task;
        self.paths.restart(row, &self.state.agents.traits[row]);
        self.restart(row, None);
    }

    /// Call this once an agent has a new task, with the order that the task came from.
    pub(super) fn restart(&mut self, row: usize, order: Option<&Arc<IssuedOrder>>) {
        let (task, agents) = (&self.goals.tasks[row], &mut self.state.agents);
        agents.order[row] = order.filter(|_| task.has_own_order()).cloned();
        let group = || self.state.groups.get(agents.group[row]).ok();
        let swarm = matches!(task, Task::InSwarm(_)).then(group).flatten().map(|group| group.kind);
        self.behaviours.each_mut().for_each(|behaviour| behaviour.restart(row, swarm));
        self.solver.drop_manoeuvre(row);
        self.solver.wake(&mut self.state, row);
    }

    pub(super) fn set_traits(&mut self, row: usize, traits: Traits) {
        let agents = &mut self.state.agents;
        if agents.traits[row] != traits {
            agents.traits.set(row, traits);
            agents.location[row].is_resting = false;
            self.forget_positions_from(row);
            self.solver.drop_neighbour_lists();
        }
    }

    /// Finds an agent on its mesh again, after a jump or a change of its size, and drops its path.
    pub(crate) fn relocate(&mut self, row: usize) {
        self.state.agents.relocate(row, &self.state.terrain);
        self.forget_positions_from(row);
        self.solver.stir();
        self.solver.drop_manoeuvre(row);
        self.goals.tasks[row].reconsider();
        self.paths.of_agent[row].clear();
    }
}
