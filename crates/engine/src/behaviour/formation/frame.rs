//! One formation: the frame that carries its slots, and how the frame follows changes of the group.

use muster_geom::moderate::{are_moderate, are_shares};
use muster_geom::{DVec2, Point, plane};
use muster_nav::Mesh;
use serde::{Deserialize, Serialize};

use super::centre_line::PassingLine;
use super::intruders::Intruder;
use super::layout::{SlotContext, SlotLayout, Transition};
use super::participant::Bypassed;
use super::slot_context::slot_context_of;
use super::springs::Springs;
use super::sweep::Sweep;
use super::trajectory::{self, FrameState, Trajectory};
use crate::goal::FormationGoal;
use crate::path::{GroundEdit, StallTimer};
use crate::spec::{Form, Settings};
use crate::state::{AgentView, GroupState, Pose};
use crate::types::GroupId;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Formation {
    pub(super) layout: SlotLayout,
    /// The frame now, and at the end of this step.
    pub(super) frame: FrameState,
    pub(super) next_frame: FrameState,
    pub(super) trajectory: Option<Trajectory>,
    /// A frame behind the formation, from which the next plan should start: that of the trajectory which
    /// a snapshot has lost, or that of the rear ranks.
    pub(super) resumed_start: Option<FrameState>,
    /// The time at which the trajectory passes each stop before the last.
    pub(super) stop_times: Vec<f64>,
    /// The formations that this one is passing, and the line that it keeps clear of for each.
    pub(super) passing_lines: Vec<(GroupId, PassingLine)>,
    pub(super) intruders: Vec<Intruder>,
    /// How fast the trajectory's clock runs, from 0 to 1.
    pub(super) pace: f64,
    /// The pace that the members can keep up.
    pub(super) sustainable_pace: f64,
    /// Measures whether members that lag far behind their slots catch up.
    pub(super) lag: StallTimer,
    /// Where members that are far off head for; near the centre.
    pub(super) rally_point: Point,
    /// The time of the trajectory at which the formation has to halt, to let another pass.
    pub(super) halt_clock: Option<f64>,
    /// The formation has slowed down for that.
    pub(super) is_held: bool,
    /// Measures for how long it has been held.
    pub(super) wait: StallTimer,
    /// The formations that go first where their sweeps overlap this one's.
    pub(super) awaited: Vec<GroupId>,
    pub(super) sweep: Option<Sweep>,
    /// The formations that the trajectory is planned round.
    pub(super) bypassed: Vec<Bypassed>,
    /// Each member's springs.
    pub(super) springs: Vec<Springs>,
    /// Each member's offset from its slot.
    pub(super) slot_errors: Vec<DVec2>,
    /// Seconds until the slots are assigned again, if the ranks are in disorder then.
    pub(super) seconds_to_reassign: f64,
    pub(super) needs_plan: bool,
    /// The members have orders that take them out of the ranks.
    pub(super) is_dismissed: bool,
}

/// What a formation needs, beside its order, to plan anew from where it is.
#[derive(Clone, Debug)]
pub(crate) struct FormationStatus {
    pub pose: Pose,
    /// From 0 for a formation in its own shape, to 1 for one that has narrowed or bent to fit.
    pub flow: f64,
    /// The pose and the flow from which the present trajectory started.
    pub start: Option<(Pose, f64)>,
    pub passing_lines: Vec<(GroupId, PassingLine)>,
    /// From 0 at a standstill to 1 at full speed.
    pub pace: f64,
    /// The seconds that a change of shape under way has left.
    pub change_left: Option<f64>,
    pub is_formed: bool,
    pub is_dismissed: bool,
}

impl Formation {
    /// A formation in the group's shape, with slots for `count` members.
    pub(super) fn new(group: &GroupState, count: usize, pose: Pose) -> Self {
        let mut layout =
            SlotLayout::new(group.shape.clone().unwrap_or_default(), count, &group.settings);
        layout.refit(Transition::Independent);
        let (stop_times, passing_lines, intruders, springs, slot_errors) = Default::default();
        Self {
            layout,
            frame: pose.into(),
            next_frame: pose.into(),
            trajectory: None,
            resumed_start: None,
            stop_times,
            passing_lines,
            intruders,
            pace: 0.0,
            sustainable_pace: 1.0,
            lag: StallTimer::default(),
            rally_point: pose.centre.into(),
            halt_clock: None,
            is_held: false,
            wait: StallTimer::default(),
            awaited: Vec::new(),
            sweep: None,
            bypassed: Vec::new(),
            springs,
            slot_errors,
            seconds_to_reassign: 0.0,
            needs_plan: false,
            is_dismissed: false,
        }
    }

    pub fn status(&self, goal: &FormationGoal) -> FormationStatus {
        let trajectory = self.trajectory.as_ref().filter(|_| !self.needs_plan);
        let start = trajectory.map(Trajectory::start).or(self.resumed_start);
        FormationStatus {
            pose: self.frame.pose,
            flow: self.frame.flow,
            start: start.map(|frame| (frame.pose, frame.flow)),
            passing_lines: self.passing_lines.clone(),
            pace: self.pace,
            change_left: self.layout.change_left(),
            is_formed: goal.is_done(),
            is_dismissed: self.is_dismissed,
        }
    }

    /// Restores a formation from its status. The group has just been given its order again.
    pub fn resume(
        &mut self,
        group: &GroupState,
        goal: &mut FormationGoal,
        status: FormationStatus,
    ) {
        *self = Self::new(group, group.members.len(), status.pose);
        self.frame = FrameState::new(status.pose, status.flow);
        self.next_frame = self.frame;
        self.passing_lines = status.passing_lines;
        if status.is_dismissed {
            self.dismiss(goal);
        }
        self.extend_patrol(goal, group.traits.speed);
        self.needs_plan = goal.destination().is_some();
        self.pace = if self.needs_plan { status.pace } else { 0.0 };
        let start = status.start.filter(|_| self.needs_plan);
        self.resumed_start = start.map(|(pose, flow)| FrameState::new(pose, flow));
        self.layout.refit(Transition::Resumed(status.change_left));
        if status.is_formed {
            goal.resume_formed();
        }
    }

    /// In radians.
    pub fn heading(&self) -> f64 {
        self.frame.pose.heading
    }

    /// Each item is a present member: `Ok` with its former index, or `Err` with a newcomer's
    /// position. The ranks close up.
    pub(super) fn remap_members(
        &mut self,
        members: impl Iterator<Item = Result<usize, DVec2>>,
        goal: &mut FormationGoal,
    ) {
        let pose = self.frame.pose;
        self.layout
            .remap_members(members.map(|member| member.map_err(|point| pose.offset_of(point))));
        self.springs.clear();
        self.unsettle(goal);
    }

    pub(super) fn add_member(&mut self, point: DVec2, goal: &mut FormationGoal) {
        self.layout.add(self.frame.pose.offset_of(point));
        self.unsettle(goal);
    }

    pub(super) fn apply_settings(&mut self, settings: &Settings, goal: &mut FormationGoal) {
        if self.layout.apply_settings(settings) {
            self.layout.lay_out(Transition::Synchronised(None));
            self.unsettle(goal);
        }
        self.needs_plan |= self.is_under_way(goal);
    }

    /// Assigns the slots anew, as when roles have changed.
    pub(super) fn reassign_slots(&mut self, goal: &mut FormationGoal) {
        self.needs_plan |= self.is_under_way(goal);
        self.layout.refit(Transition::Synchronised(None));
        self.unsettle(goal);
    }

    /// Forms up round the members that a split has left, and goes on from there.
    pub(super) fn regroup_at(&mut self, centre: DVec2, goal: &mut FormationGoal) {
        let shift = self.frame.pose.offset_of(centre);
        self.halt_at(self.frame.pose);
        self.halt_at(Pose { centre, ..self.frame.pose });
        self.layout.slots.iter_mut().for_each(|slot| *slot -= shift);
        self.needs_plan = goal.destination().is_some();
        self.reassign_slots(goal);
    }

    pub(super) fn reshape(&mut self, form: &Form, goal: &mut FormationGoal) {
        let keeps_shape = form.shape.as_ref().is_none_or(|shape| *shape == self.layout.shape);
        let wheel = form.facing.zip(form.duration).filter(|_| keeps_shape && !form.marching);
        if let Some((facing, seconds)) = wheel.filter(|_| self.is_at_rest()) {
            return self.wheel(facing.to_radians(), seconds, goal);
        }
        self.layout.shape = form.shape.clone().unwrap_or_else(|| self.layout.shape.clone());
        if !form.marching {
            let heading = form.facing.map_or(self.heading(), f64::to_radians);
            self.halt_at(Pose { heading, ..self.frame.pose });
        }
        self.layout.lay_out(Transition::Synchronised(form.duration));
        self.unsettle(goal);
    }

    /// Turns on the spot as one body, in which each member keeps its slot.
    fn wheel(&mut self, heading: f64, seconds: f64, goal: &mut FormationGoal) {
        let turn = plane::wrapped(heading - self.heading());
        self.layout.refit(Transition::Wheeling { turn, seconds });
        let mut frame = FrameState::from(Pose { heading, ..self.frame.pose });
        frame.z = self.frame.z;
        (self.frame, self.next_frame) = (frame, frame);
        self.unsettle(goal);
    }

    /// Whether the formation has no march and no change of shape under way.
    pub fn is_at_rest(&self) -> bool {
        self.trajectory.is_none()
            && !self.needs_plan
            && !self.is_dismissed
            && self.layout.is_settled()
    }

    /// Ends any trajectory. The members stay where they are until slots are assigned.
    pub(super) fn halt_at(&mut self, pose: Pose) {
        let turn = plane::direction(self.heading() - pose.heading);
        let to_world = trajectory::slot_to_world(self.trajectory.as_ref(), self.frame);
        let is_moved = turn != DVec2::X || self.frame.flow > 0.0;
        if is_moved && self.layout.reassigns_slots() {
            self.layout.refit(Transition::Synchronised(None));
            self.layout.slots.iter_mut().for_each(|slot| *slot = pose.offset_of(to_world(*slot)));
        }
        let mut frame = FrameState::from(pose);
        frame.z = self.frame.z.filter(|_| pose.centre == self.frame.pose.centre);
        (self.frame, self.next_frame, self.pace) = (frame, frame, 0.0);
        self.trajectory = None;
    }

    /// Marches to the goal's new destination, or halts. Members that are away from their slots fall in
    /// round their own centre.
    pub(super) fn take_order(&mut self, members_centre: DVec2, goal: &mut FormationGoal) {
        let slots_centre = plane::mean(self.slot_points());
        let is_astray = members_centre.distance(slots_centre) > 2.0 * self.layout.spacing;
        if std::mem::take(&mut self.is_dismissed) || is_astray {
            let centre = members_centre - slots_centre + self.frame.pose.centre;
            self.halt_at(Pose { centre, ..self.frame.pose });
        }
        self.needs_plan = goal.destination().is_some();
        if self.needs_plan || goal.is_endless() {
            self.layout.release_slots();
        }
        self.resumed_start = None;
        self.passing_lines.clear();
        self.bypassed.clear();
        self.unsettle(goal);
    }

    pub(super) fn dismiss(&mut self, goal: &mut FormationGoal) {
        (self.trajectory, self.needs_plan, self.is_dismissed) = (None, false, true);
        goal.dismiss();
    }

    /// Plans again if an edit lies near the trajectory, or could open a shorter one.
    pub(super) fn notice_edits(&mut self, edits: &[GroundEdit], goal: &FormationGoal) {
        let margin = self.layout.extent.size().length() + self.layout.spacing;
        let ahead = self.trajectory.iter().flat_map(Trajectory::frames_ahead);
        let line: Vec<DVec2> =
            [self.frame].into_iter().chain(ahead).map(|frame| frame.pose.centre).collect();
        let is_near =
            |edit: &GroundEdit| line.iter().any(|&point| edit.bounds.distance(point) < margin);
        let could_gain = |edit: &GroundEdit| {
            (edit.may_shorten && goal.is_blocked())
                || edit.could_shorten([line[0], line[line.len() - 1]], plane::length(&line), margin)
        };
        if goal.destination().is_some() && (self.trajectory.is_some() || goal.is_blocked()) {
            self.needs_plan |= edits.iter().any(|edit| is_near(edit) || could_gain(edit));
        }
        if self.trajectory.is_none() && edits.iter().any(is_near) {
            self.layout.refit(Transition::Independent);
        }
    }

    pub(super) fn slot_points(&self) -> impl Iterator<Item = DVec2> {
        (0..self.layout.slots.len())
            .map(|member| self.layout.offset(member, 0.0))
            .map(self.slot_to_world(self.frame))
    }

    /// The slots in the world, with those that lie in walls moved to open ground. `z` picks the storey.
    pub(super) fn fitted_slot_points(
        &self,
        agents: AgentView<'_>,
        mesh: &Mesh,
        z: Option<f64>,
    ) -> Vec<Point> {
        let (mut frame, mut slots) = (self.frame, self.layout.slots.clone());
        frame.z = z;
        let context =
            slot_context_of((agents, &[]), (&[], false), mesh, None, frame, self.layout.spacing);
        context.fit(&mut slots);
        slots.into_iter().map(|slot| Point::on(context.to_world(slot), z)).collect()
    }

    /// Whether a formation that was read from a snapshot fits its group, and can take a step.
    pub(super) fn is_sound(&self, group: &GroupState) -> bool {
        let linked_count = group.members.len().min(self.slot_errors.len());
        self.layout.is_sound(group.members.len(), &group.settings)
            && are_moderate(&[&self.frame, &self.next_frame, &self.resumed_start])
            && are_moderate(&[&self.rally_point, &self.slot_errors, &self.stop_times])
            && are_shares([self.pace, self.sustainable_pace])
            && self.halt_clock.is_none_or(|time| !time.is_nan())
            && self.trajectory.iter().all(Trajectory::is_sound)
            && self.sweep.iter().all(Sweep::is_sound)
            && self.passing_lines.iter().all(|(_, line)| line.is_sound())
            && self.springs.len() <= linked_count
            && self.springs.iter().all(|springs| springs.are_sound(linked_count))
    }

    /// The points that a member's slot has yet to pass.
    pub(super) fn path_of_slot(&self, member: usize) -> impl Iterator<Item = DVec2> {
        let frames = self.trajectory.iter().flat_map(Trajectory::frames_ahead);
        frames.map(move |frame| self.slot_to_world(frame)(self.layout.slots[member]))
    }

    /// Whether the formation has a destination, and a trajectory to that destination.
    pub(super) fn is_under_way(&self, goal: &FormationGoal) -> bool {
        goal.destination().is_some() && self.trajectory.is_some()
    }

    /// Turns slots into points of the world.
    pub(super) fn slot_to_world(&self, frame: FrameState) -> impl Fn(DVec2) -> DVec2 + Copy {
        trajectory::slot_to_world(self.trajectory.as_ref(), frame)
    }

    pub(super) fn unsettle(&mut self, goal: &mut FormationGoal) {
        self.seconds_to_reassign = 0.0;
        goal.unsettle();
    }
}
