//! What a formation decides as a whole, before its members steer.

use std::collections::BTreeMap;

use muster_geom::plane;
use muster_nav::Terrain;

use super::frame::Formation;
use super::intruders::Intruder;
use super::layout::Transition;
use super::participant::Participant;
use super::place;
use super::plan_meshes::PlanMeshes;
use super::slot_context::{centre_of, slot_context_of};
use super::stretch::Stretch;
use super::traffic::{self, Traffic};
use super::trajectory::{FrameState, MotionLimits, Trajectory};
use super::trajectory_planner::{TrajectoryPlanner, open_body};
use crate::behaviour::interface::Planning;
use crate::goal::{Destination, FormationGoal, GroupGoal, Task};
use crate::path::Resort;
use crate::spec::Kind;
use crate::state::{AgentView, GroupState, Pose, Traits};
use crate::types::GroupId;

/// The time between two assignments of the slots, while the formation is in disorder.
const REASSIGN_INTERVAL_SECONDS: f64 = 0.5;
/// The share of the reserve between `speed` and `max_speed` that a member uses in a wheel, a gate
/// or a hurried change of shape.
const HURRY_RESERVE_SHARE: f64 = 0.6;
/// The share of its members' acceleration with which a formation starts and halts.
const ACCELERATION_SHARE: f64 = 0.5;
/// A formation is in disorder if a member's slot error differs from the mean by this much.
const DISORDER_SPACINGS: f64 = 0.5;
/// A marching formation slows to this pace while it changes shape.
const MAX_PACE_IN_SHAPE_CHANGE: f64 = 0.5;

/// A formation that has to keep below this pace for another is held up by it.
const HELD_PACE: f64 = 0.5;
/// Marching for this long ends a wait.
const MIN_GAIN_SECONDS: f64 = 3.0;
/// A restored formation takes up its former trajectory if that passes this near to the formation.
const MAX_RESUME_MISS_SPACINGS: f64 = 0.5;

/// A patrol is planned this many of the formation's diagonals ahead, and this many seconds more.
const PATROL_HORIZON_DIAGONALS: f64 = 1.0;
const PATROL_HORIZON_SECONDS: f64 = 3.0;

struct Plan {
    trajectory: Trajectory,
    /// The time at which the trajectory passes each stop before the last.
    stop_times: Vec<f64>,
    /// The march ends short of the last stop.
    is_blocked: bool,
    /// Walls have cut the formation apart, so the trajectory starts at its foremost member.
    is_cut: bool,
}

pub(super) fn plan(
    formations: &mut BTreeMap<GroupId, Formation>,
    traffic: &mut Traffic,
    planning: &mut Planning<'_>,
) {
    let Planning { agents, groups, ref mut terrain, ref mut goals, ref mut commands, dt, step } =
        *planning;
    let is_check_step = step.is_multiple_of(traffic::STEPS_PER_DECISION);
    let with_goals = groups.all.iter().zip(goals.of_group.values_mut());
    let with_goals = with_goals.filter_map(|(group, goal)| match goal {
        GroupGoal::Formation(goal) => Some((group, &mut **goal)),
        _ => None,
    });
    let mut formations_with_goals: Vec<_> = formations.values_mut().zip(with_goals).collect();
    let is_active = |formation: &Formation, group: &GroupState| {
        !group.members.is_empty() && !formation.is_dismissed
    };
    let mut has_new_plans = false;
    if is_check_step || formations_with_goals.iter().any(|(formation, _)| formation.needs_plan) {
        place::deal(&mut formations_with_goals, (agents, &goals.tasks), terrain);
    }
    let planner_on_large_map = next_to_plan_on_large_map(&formations_with_goals, terrain, step);
    for (formation, (group, goal)) in &mut formations_with_goals {
        if !is_active(formation, group) {
            formation.sweep = None;
            continue;
        }
        formation.frame = formation.next_frame;
        // Without a trajectory, a patrol would take the stops that await their plan for passed.
        if is_check_step && (formation.trajectory.is_some() || !formation.needs_plan) {
            formation.extend_patrol(goal, group.traits.speed);
        }
        if goal.destination().is_some() {
            formation.look_ahead(group.traits.speed, step);
        }
        let may_plan = planner_on_large_map == Some(group.id)
            || !terrain.current(group.traits.mesh).is_large();
        if may_plan && std::mem::take(&mut formation.needs_plan) {
            if let Some(is_blocked) = formation.plan_trajectory(terrain, agents, group, goal) {
                goal.set_blocked(is_blocked, agents, &group.members, commands);
            }
            has_new_plans = true;
        }
        if formation.lag.calls_for(Resort::BreakAway) && formation.frame.flow > 0.0 {
            formation.rally_ahead(0.0);
        }
        formation.finish_trajectory(goal);
        if let Some((member, seconds)) =
            formation.update_slots(terrain, (agents, &goals.tasks), group, goal, dt)
        {
            commands.report_late(agents, group.members[member], seconds);
        }
    }
    if has_new_plans || step.is_multiple_of(traffic::STEPS_PER_HALT_UPDATE) {
        let participants = formations_with_goals
            .iter_mut()
            .filter(|(formation, (group, _))| is_active(formation, group));
        let participants = participants.map(|(formation, (group, goal))| {
            Participant::new(formation, (agents, group), goal, terrain)
        });
        traffic.direct(&mut participants.collect::<Vec<_>>(), is_check_step);
    }
    let unyielding_rows: Vec<usize> = groups
        .all
        .iter()
        .filter(|group| group.kind != Kind::Formation)
        .flat_map(|group| group.unyielding(agents))
        .filter(|&row| !matches!(goals.tasks[row], Task::InSquad(_)))
        .collect();
    for (formation, (group, goal)) in formations_with_goals {
        formation.update_pace(&group.traits, goal, dt);
        formation.find_intruders(agents, &unyielding_rows, &group.traits, dt);
    }
}

/// A plan on a large map takes much of a frame, so one formation plans in each step. Each step has
/// another of them first in line.
fn next_to_plan_on_large_map(
    all: &[place::WithGoal<'_>],
    terrain: &Terrain,
    step: u64,
) -> Option<GroupId> {
    let (earlier, later) = all.split_at(step.checked_rem(all.len() as u64)? as usize);
    let waits = |(formation, (group, _)): &&place::WithGoal<'_>| {
        formation.needs_plan
            && !group.members.is_empty()
            && !formation.is_dismissed
            && terrain.current(group.traits.mesh).is_large()
    };
    later.iter().chain(earlier).find(waits).map(|(_, (group, _))| group.id)
}

fn hurry_speed(traits: &Traits) -> f64 {
    traits.speed + HURRY_RESERVE_SHARE * (traits.max_speed - traits.speed)
}

impl Formation {
    pub(super) fn extend_patrol(&mut self, goal: &mut FormationGoal, speed: f64) {
        let horizon = PATROL_HORIZON_DIAGONALS * self.layout.extent.size().length()
            + PATROL_HORIZON_SECONDS * speed;
        let distance_left = self
            .trajectory
            .as_ref()
            .map(|it| if it.is_partial { f64::MAX } else { it.time_left() * speed });
        self.needs_plan |=
            goal.extend_patrol(self.frame.pose.centre, self.layout.spacing, horizon, distance_left);
    }

    /// Plans a trajectory to the goal's destination, if there is one, and tells whether the
    /// trajectory ends short of the destination.
    fn plan_trajectory(
        &mut self,
        terrain: &mut Terrain,
        agents: AgentView<'_>,
        group: &GroupState,
        goal: &mut FormationGoal,
    ) -> Option<bool> {
        let destination = goal.destination()?;
        let resumed_start = self.resumed_start.take();
        let mut plan_from = |start, may_be_cut| {
            self.plan_from((start, may_be_cut), terrain, agents, group, destination)
        };
        let resumed = resumed_start.and_then(|start| self.take_up(plan_from(start, false)));
        let Plan { trajectory, stop_times, is_blocked, is_cut } =
            resumed.unwrap_or_else(|| plan_from(self.frame, resumed_start.is_none()));
        (self.stop_times, self.sweep) = (stop_times, None);
        // Only a formation that was restored from a snapshot has a pace and no trajectory.
        let former_velocity = self.trajectory.as_ref().unwrap_or(&trajectory).velocity();
        let frame = trajectory.frame_in(0.0);
        self.pace *= former_velocity
            .normalize_or_zero()
            .dot(trajectory.velocity().normalize_or_zero())
            .max(0.0);
        let has_faced_about = plane::wrapped(frame.pose.heading - self.heading()).abs() > 1.0;
        if has_faced_about && !is_cut {
            self.halt_at(frame.pose);
        } else if self.trajectory.is_none() && !self.layout.is_undisturbed() {
            self.layout.refit(Transition::Synchronised(None));
        }
        (self.frame, self.next_frame, self.trajectory) = (frame, frame, Some(trajectory));
        if is_cut {
            self.rally_ahead(0.5 * self.layout.extent.size().length());
        }
        self.unsettle(goal);
        Some(is_blocked)
    }

    fn plan_from(
        &self,
        (start, may_be_cut): (FrameState, bool),
        terrain: &mut Terrain,
        agents: AgentView<'_>,
        GroupState { members, traits, .. }: &GroupState,
        destination: &Destination,
    ) -> Plan {
        let layout = &self.layout;
        let Stretch { stops, window, is_blocked_later } = self.stretch_from(
            centre_of(agents, members, start),
            destination,
            terrain.current(traits.mesh),
        );
        let mut meshes = PlanMeshes::new(terrain, traits.mesh, window);
        let cut_start = destination.stops.first().filter(|_| may_be_cut).and_then(|&stop| {
            let open_mesh = meshes.get(open_body(meshes.own_body(), layout.spacing), &[])?;
            self.start_if_cut(open_mesh, (agents, members), stop)
        });
        let start = cut_start.unwrap_or(start);
        let limits = MotionLimits {
            extent: layout.extent,
            hull: &layout.hull,
            speed: traits.speed,
            hurry_speed: hurry_speed(traits),
            start,
            facing: destination.facing.filter(|_| is_blocked_later.is_none()),
            may_face_about: layout.reassigns_slots(),
            wheels_at_once: self.trajectory.is_some() && self.pace > 0.0,
        };
        let passing_lines: Vec<_> =
            self.passing_lines.iter().map(|&(_, passing_line)| passing_line).collect();
        let mut planner = TrajectoryPlanner {
            meshes,
            passing_lines: &passing_lines,
            bypassed: &self.bypassed,
            limits,
            spacing: layout.spacing,
        };
        let (mut trajectory, is_blocked) = planner.plan(centre_of(agents, members, start), &stops);
        trajectory.is_partial = is_blocked_later.is_some();
        let stop_times =
            trajectory.times_at(stops.iter().rev().skip(1).rev().map(|stop| stop.xy()));
        Plan {
            trajectory,
            stop_times,
            is_blocked: is_blocked_later.unwrap_or(is_blocked),
            is_cut: cut_start.is_some(),
        }
    }

    /// Sets a plan's clock to where the formation is; none if the plan does not pass there before its
    /// first stop. A plan from the centre would lose the bends that the rear ranks are still in.
    fn take_up(&self, mut plan: Plan) -> Option<Plan> {
        let lever = self.layout.extent.size().length() / 2.0 + self.layout.spacing;
        let until = plan.stop_times.first().copied().unwrap_or(f64::INFINITY);
        let (time, miss) = plan.trajectory.time_nearest(self.frame.pose, lever, until)?;
        plan.trajectory.clock = time;
        (miss < MAX_RESUME_MISS_SPACINGS * self.layout.spacing).then_some(plan)
    }

    fn finish_trajectory(&mut self, goal: &mut FormationGoal) {
        let Some(trajectory) = &self.trajectory else { return };
        if goal.destination().is_some() {
            let passed = self.stop_times.partition_point(|&time| time <= trajectory.clock);
            goal.pass_stops(self.stop_times.drain(..passed).len());
        }
        let is_at_goal = trajectory.time_left() <= 0.0 && !trajectory.is_partial;
        // A formation that halts in a gate keeps its trajectory, and so stays a column.
        if is_at_goal
            || (goal.destination().is_none() && self.pace == 0.0 && self.frame.flow == 0.0)
        {
            let facing = goal.destination().and_then(|destination| destination.facing);
            let turn = facing
                .map(|facing| plane::wrapped(facing - self.heading()))
                .filter(|turn| turn.abs() > 1e-6);
            self.halt_at(Pose { heading: self.heading() + turn.unwrap_or(0.0), ..self.frame.pose });
            self.layout.refit(Transition::Independent);
            self.passing_lines.clear();
            self.bypassed.clear();
            self.wait = Default::default();
        }
    }

    /// Does a step's work on the slots. If a change of shape will be late, returns the member with
    /// the longest walk and the seconds needed.
    fn update_slots(
        &mut self,
        terrain: &Terrain,
        agents: (AgentView<'_>, &[Task]),
        group: &GroupState,
        goal: &FormationGoal,
        dt: f64,
    ) -> Option<(usize, f64)> {
        let GroupState { members, traits, .. } = group;
        self.seconds_to_reassign -= dt;
        let is_disordered = self.seconds_to_reassign <= 0.0 && self.intruders.is_empty() && {
            let (drift, max_error) = (
                plane::mean(self.slot_errors.iter().copied()),
                DISORDER_SPACINGS * self.layout.spacing,
            );
            self.seconds_to_reassign = REASSIGN_INTERVAL_SECONDS;
            self.slot_errors
                .iter()
                .any(|error| error.distance_squared(drift) > max_error * max_error)
        };
        if !is_disordered && !self.layout.is_busy() {
            return None;
        }
        let slot_context = slot_context_of(
            agents,
            (members, group.is_squad),
            terrain.current(traits.mesh),
            self.trajectory.as_ref(),
            self.frame,
            self.layout.spacing,
        );
        if is_disordered {
            self.layout.reassign(&slot_context);
        }
        let update = self.layout.advance(&slot_context, traits, hurry_speed(traits), dt);
        self.needs_plan |= update.has_new_shape && self.is_under_way(goal);
        if update.has_assigned_slots {
            self.springs.iter_mut().for_each(|springs| springs.are_settled = false);
        }
        update.late
    }

    fn update_pace(&mut self, traits: &Traits, goal: &FormationGoal, dt: f64) {
        let Some(trajectory) = &mut self.trajectory else { return };
        let pace_rate = ACCELERATION_SHARE * traits.acceleration / traits.speed;
        let desired_pace = match () {
            () if goal.destination().is_none() || goal.is_waiting => 0.0,
            () if self.layout.is_changing() => self.sustainable_pace.min(MAX_PACE_IN_SHAPE_CHANGE),
            () => self.sustainable_pace,
        };
        let halting_pace = self
            .halt_clock
            .map_or(1.0, |clock| (2.0 * pace_rate * (clock - trajectory.clock).max(0.0)).sqrt());
        self.is_held = halting_pace < HELD_PACE;
        // A formation that has lost its patience does not regain it on this march.
        if !self.wait.calls_for(Resort::SkipStop) {
            self.wait.update(trajectory.time_left(), MIN_GAIN_SECONDS, dt / traits.body_time());
            if self.halt_clock.is_none() {
                self.wait = Default::default();
            }
        }
        let desired_pace = desired_pace.min(halting_pace).min(goal.speed_share.unwrap_or(1.0));
        let braking_pace = (2.0 * pace_rate * trajectory.time_left()).sqrt();
        self.pace = desired_pace
            .clamp(self.pace - pace_rate * dt, self.pace + pace_rate * dt)
            .min(braking_pace);
        let last_bit = if trajectory.time_left() < 1e-3 { 1e-3 } else { 0.0 };
        self.next_frame = trajectory.advance(self.pace * dt + last_bit);
    }

    fn find_intruders(
        &mut self,
        agents: AgentView<'_>,
        unyielding_rows: &[usize],
        traits: &Traits,
        dt: f64,
    ) {
        let (centre, spacing) = (self.frame.pose.centre, self.layout.spacing);
        let velocity = (self.next_frame.pose.centre - centre) / dt;
        let is_near = |&&row: &&usize| {
            agents.point(row).distance(centre)
                < self.layout.extent.size().length()
                    + 5.0 * (agents.traits(row).speed + traits.speed)
        };
        self.intruders = unyielding_rows
            .iter()
            .filter(is_near)
            .filter_map(|&row| Intruder::of(agents, row, velocity, [traits.radius, spacing]))
            .collect();
    }
}
