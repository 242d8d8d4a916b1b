//! The game's hold on single agents: pausing them, steering them and tagging them.

use muster_avoid::parallel::CHUNK_ROWS;
use muster_geom::check::Quantity;
use muster_geom::{DVec3, Point};

use super::{Who, World};
use crate::goal::{GroupGoal, Task};
use crate::spec::VELOCITY;
use crate::state::{Control, OwnSteering};
use crate::types::{AgentId, Error};

impl World {
    /// Stops agents where they are, until they are resumed. They keep their orders, can be given new
    /// ones, and do not make way. A formation marches on unless all of its members are paused.
    pub fn pause<'a>(&mut self, who: impl Into<Who<'a>>) -> Result<(), Error> {
        self.set_paused(who.into(), true)
    }

    /// Lets paused agents go on with their orders.
    pub fn resume<'a>(&mut self, who: impl Into<Who<'a>>) -> Result<(), Error> {
        self.set_paused(who.into(), false)
    }

    /// Whether the agent has been [paused](World::pause), and not resumed since.
    pub fn is_paused(&self, agent: AgentId) -> Result<bool, Error> {
        let row = self.state.agents.row_of(agent)?;
        Ok(self.state.agents.control.get(row).is_some_and(|control| control.is_paused))
    }

    /// In the next call of [`World::step`], each agent desires this velocity in m/s, instead of what its
    /// order asks for. Avoidance, walls and the body's limits still count, and the order goes on
    /// afterwards. Ids that are no longer in the world are skipped.
    pub fn set_desired_velocities(
        &mut self,
        velocities: impl IntoIterator<Item = (AgentId, impl Into<Point>)>,
    ) -> Result<(), Error> {
        self.steer_by_hand(velocities, |_, velocity| OwnSteering { velocity, replaces: true })
    }

    /// As [`World::set_desired_velocities`], but adds to what the order, or an earlier call, asks for.
    pub fn add_desired_velocities(
        &mut self,
        velocities: impl IntoIterator<Item = (AgentId, impl Into<Point>)>,
    ) -> Result<(), Error> {
        self.steer_by_hand(velocities, |old, added| OwnSteering {
            velocity: old.velocity + added,
            ..old
        })
    }

    /// Gives an agent a number of the game's own, such as its entity. Snapshots keep it.
    pub fn set_tag(&mut self, agent: AgentId, tag: u64) -> Result<(), Error> {
        let row = self.state.agents.row_of(agent)?;
        self.state.agents.tag[row] = tag;
        Ok(())
    }

    fn set_paused(&mut self, who: Who<'_>, is_paused: bool) -> Result<(), Error> {
        for row in self.rows_for(who)? {
            if self.change_control(row, |it| std::mem::replace(&mut it.is_paused, is_paused))
                != is_paused
            {
                self.start_or_stop(row);
            }
        }
        Ok(())
    }

    fn steer_by_hand(
        &mut self,
        velocities: impl IntoIterator<Item = (AgentId, impl Into<Point>)>,
        combine: impl Fn(OwnSteering, DVec3) -> OwnSteering,
    ) -> Result<(), Error> {
        for (row, velocity) in self.vectors_by_row(velocities, (VELOCITY, "velocity"))? {
            self.change_control(row, |it| {
                it.steering = Some(combine(it.steering.unwrap_or_default(), velocity))
            });
            if velocity != DVec3::ZERO {
                self.rouse(row);
            }
        }
        Ok(())
    }

    /// Checks the vectors, and pairs them with the rows of the agents that are still in the world.
    pub(super) fn vectors_by_row(
        &self,
        vectors: impl IntoIterator<Item = (AgentId, impl Into<Point>)>,
        (quantity, key): (Quantity, &str),
    ) -> Result<Vec<(usize, DVec3)>, Error> {
        let mut by_row = Vec::new();
        for (agent, vector) in vectors {
            let vector = vector.into().xyz();
            vector.to_array().into_iter().try_for_each(|part| quantity.check(key, part))?;
            by_row.extend(self.state.agents.row_of(agent).ok().map(|row| (row, vector)));
        }
        Ok(by_row)
    }

    pub(super) fn change_control<T>(
        &mut self,
        row: usize,
        change: impl FnOnce(&mut Control) -> T,
    ) -> T {
        let column = &mut self.state.agents.control;
        let mut control = column.take(row).unwrap_or_default();
        let result = change(&mut control);
        column.set(row, (*control != Control::default()).then_some(control));
        result
    }

    /// Wakes an agent that the game moves. If it is idle, it stays wherever that takes it.
    pub(super) fn rouse(&mut self, row: usize) {
        self.goals.tasks[row].forget_home();
        self.state.agents.location[row].has_just_moved = false;
        self.solver.wake(&mut self.state, row);
    }

    /// Call this when an agent's order is suspended, or goes on again.
    pub(super) fn start_or_stop(&mut self, row: usize) {
        let agents = &mut self.state.agents;
        if agents.is_held(row) {
            agents.velocity[row] = [0.0; 3];
        } else if let Some(formation) = self.goals.formation_of_mut(agents.view(), row) {
            formation.unsettle();
        }
        self.rouse(row);
    }

    /// Takes their tasks from the agents that are to stand still, so that goals and behaviours pass
    /// them over in this step. A formation whose members all stand still waits for them.
    pub(super) fn suspend_tasks(&mut self) -> Vec<(usize, Task)> {
        let (agents, mut suspended) = (&self.state.agents, Vec::new());
        for row in agents.control.rows() {
            let Some(control) = agents.control.get(row) else { continue };
            if !control.is_held() && control.sighted().is_none() {
                continue;
            }
            let id = self.goals.tasks[row].formation(agents.group[row]);
            let group = id.and_then(|id| self.state.groups.get(id).ok());
            if let Some((formation, group)) =
                self.goals.formation_of_mut(agents.view(), row).zip(group)
            {
                if !control.is_held() {
                    formation.is_waiting = true;
                    continue;
                }
                formation.is_waiting |= group.members.first() == Some(&row)
                    && group.members.iter().all(|&member| agents.is_held(member));
            }
            suspended.push((row, std::mem::take(&mut self.goals.tasks[row])));
        }
        suspended
    }

    pub(super) fn restore_tasks(&mut self, suspended: Vec<(usize, Task)>) {
        for (row, task) in suspended {
            self.goals.tasks[row] = task;
        }
        for goal in self.goals.of_group.values_mut() {
            if let GroupGoal::Formation(formation) = goal {
                formation.is_waiting = false;
            }
        }
    }

    /// Notes where the agents are before a call of `step`, and before the game has moved them since the last.
    pub(super) fn keep_previous_positions(&mut self) {
        let (agents, moved) = (&mut self.state.agents, &mut self.solver.buffers.moved_chunks);
        let chunks =
            agents.previous_position.chunks_mut(CHUNK_ROWS).zip(agents.position.chunks(CHUNK_ROWS));
        for (index, (previous, present)) in chunks.enumerate() {
            if moved.get_mut(index).is_none_or(std::mem::take) {
                previous.copy_from_slice(present);
            }
        }
        for row in self.state.agents.control.rows() {
            if let Some(start) = self.state.agents.control.get(row).and_then(|it| it.moved_from) {
                self.change_control(row, |control| control.moved_from = None);
                self.state.agents.previous_position[row] = start.into();
            }
        }
    }

    /// The game's own steering lasts for one call of `step`.
    pub(super) fn forget_own_steering(&mut self) {
        for row in self.state.agents.control.rows() {
            if self.state.agents.control.get(row).is_some_and(|it| it.steering.is_some()) {
                self.change_control(row, |control| control.steering = None);
            }
        }
    }
}
