//! One step of the world: a list of stages, each of which reads the results of the one before.

use super::World;
use crate::behaviour::interface::Planning;
use crate::goal::{self, Command, Commands, Steering};
use crate::state::Agents;
use crate::types::EventKind;

/// A longer step is cut into equal parts.
const MAX_STEP_SECONDS: f64 = 1.0 / 20.0;
/// Time beyond this is dropped, so that a game that has stalled does not stall again.
const MAX_CALL_SECONDS: f64 = 1.0;
/// In a shorter step, rounding would outweigh the motion.
const MIN_STEP_SECONDS: f64 = 1e-5;

/// The parts of a step, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Edits of the ground take effect, agents that are due enter, and formations plan.
    Orders,
    /// Each agent finds its nearest neighbours and walls.
    Neighbours,
    /// Goals and behaviours write each agent's desired velocity.
    Steer,
    /// Desired velocities become safe velocities.
    Avoid,
    /// Bodies push each other, move, and stay on the mesh.
    Move,
    /// Headings and gaits follow the motion, and agents at their exits leave.
    Pose,
}

impl World {
    /// Advances the world by `dt` seconds, and by one at most. A `dt` that is zero, negative or not
    /// a number moves nothing. Equal steps, such as 1/30, give the same motion every time.
    pub fn step(&mut self, dt: f64) {
        self.step_observed(dt, |_| {});
    }

    /// Steps, and calls `finished` after each stage, so that the caller can time them.
    pub fn step_observed(&mut self, dt: f64, mut finished: impl FnMut(Stage)) {
        self.events.clear();
        if dt >= MIN_STEP_SECONDS {
            let dt = dt.min(MAX_CALL_SECONDS);
            let parts = (dt / MAX_STEP_SECONDS - 1e-9).ceil();
            self.keep_previous_positions();
            (0..parts as u32).for_each(|_| self.advance(dt / parts, &mut finished));
            self.forget_own_steering();
        }
    }

    fn advance(&mut self, dt: f64, finished: &mut dyn FnMut(Stage)) {
        let mut leavers = Vec::new();
        self.update_standing_bodies();
        self.bake_level();
        self.apply_edits();
        self.free_unused_meshes();
        self.spawn_due();
        self.start_due_cues();
        self.start_queued_orders();
        self.thin_out_squads();
        self.look_out();
        self.events.append(&mut self.state.events_due);
        let suspended = self.suspend_tasks();
        self.plan(dt, &mut leavers);
        finished(Stage::Orders);
        self.solver.find_neighbours(&mut self.state, dt);
        finished(Stage::Neighbours);
        self.steer(dt, &mut leavers);
        self.solver.adjust_desired(&mut self.state, &mut self.paths.of_agent, &mut self.events, dt);
        let report = |row: usize| self.goals.tasks[row].bar(self.state.agents.view(), row);
        self.events.extend(self.solver.entombed().filter_map(report));
        finished(Stage::Steer);
        self.solver.avoid(&self.state, dt);
        finished(Stage::Avoid);
        self.solver.integrate(&mut self.state, dt);
        self.cross_links(dt);
        self.restore_tasks(suspended);
        self.forget_positions_from(0);
        finished(Stage::Move);
        self.solver.update_poses(&mut self.state, dt);
        self.remove_leavers(leavers);
        finished(Stage::Pose);
        self.state.time += dt;
        self.state.step_count += 1;
        self.update_actors();
    }

    fn plan(&mut self, dt: f64, leavers: &mut Vec<usize>) {
        let (state, mut commands) = (&mut self.state, Commands::default());
        state.update_air();
        let mut planning = Planning {
            agents: state.agents.view(),
            groups: &state.groups,
            terrain: &mut state.terrain,
            goals: &mut self.goals,
            commands: &mut commands,
            dt,
            step: state.step_count,
        };
        self.behaviours.each_mut().for_each(|behaviour| behaviour.plan(&mut planning));
        self.apply(commands, leavers);
    }

    fn steer(&mut self, dt: f64, leavers: &mut Vec<usize>) {
        let (context, mut commands) = (self.state.context(dt), Commands::default());
        let (tasks, buffers) = (&mut self.goals.tasks, &mut self.solver.buffers);
        let mut steering = Steering::new(context, tasks, &mut self.paths, buffers, &mut commands);
        goal::pursue_tasks(&mut steering);
        self.behaviours.steer(&mut steering, &mut self.goals.of_group);
        goal::root_actors(&mut steering);
        self.apply(commands, leavers);
    }

    fn apply(&mut self, commands: Commands, leavers: &mut Vec<usize>) {
        let mut actions = Vec::new();
        for command in commands {
            match command {
                Command::Report(event) => self.events.push(event),
                Command::Leave(row) => leavers.push(row),
                Command::Restart(row, order) => self.restart(row, Some(&order)),
                Command::Act(row, acting) => actions.push((row, acting)),
            }
        }
        self.set_actions(actions);
    }

    fn cross_links(&mut self, dt: f64) {
        let report_impasse =
            |agents: &Agents, row: usize| self.goals.tasks[row].bar(agents.view(), row);
        for row in
            self.solver.advance_on_links(&mut self.state, &mut self.events, dt, report_impasse)
        {
            self.relocate(row);
        }
    }

    fn remove_leavers(&mut self, mut rows: Vec<usize>) {
        rows.sort_unstable();
        rows.dedup();
        self.events.extend(rows.iter().map(|&row| self.state.agents.event(row, EventKind::Left)));
        self.remove_rows(&rows);
    }
}
