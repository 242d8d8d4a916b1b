//! One formation: the frame that carries its slots, and how that follows changes of the group.

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use super::intruders::Intruder;
use super::lane::Fence;
use super::march::{self, March, Stance};
use super::ranks::{Occasion, Ranks};
use super::springs::Springs;
use crate::goal::FormationGoal;
use crate::path::GroundEdit;
use crate::spec::{Form, Settings};
use crate::state::{GroupState, Pose};
use crate::types::GroupId;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Formation {
    pub(super) ranks: Ranks,
    /// Now, and at the end of this step.
    pub(super) stance: Stance,
    pub(super) next_stance: Stance,
    pub(super) march: Option<March>,
    /// When the march passes each stop short of the goal.
    pub(super) stop_times: Vec<f64>,
    /// The formations that this one is passing, and the line that it keeps clear of for each.
    pub(super) fences: Vec<(GroupId, Fence)>,
    pub(super) intruders: Vec<Intruder>,
    /// How fast the march's clock runs, from 0 to 1.
    pub(super) pace: f64,
    /// The pace that the members can keep up.
    pub(super) bearable_pace: f64,
    /// The formation waits for another to pass.
    pub(super) is_waiting: bool,
    /// By member, its springs, and its offset from its slot.
    pub(super) springs: Vec<Springs>,
    pub(super) errors: Vec<DVec2>,
    /// Seconds until the slots are assigned again, if the ranks are in disorder then.
    pub(super) next_deal: f64,
    pub(super) needs_plan: bool,
    /// The members have orders that take them out of the ranks.
    pub(super) is_dismissed: bool,
}

/// What a formation needs, beside its order, to plan anew from where it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FormationStatus {
    pub pose: Pose,
    /// From 0 for a formation in its own shape, to 1 for one that has narrowed or bent to fit.
    pub flow: f64,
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
        let mut ranks = Ranks::new(group.shape.clone().unwrap_or_default(), count, &group.settings);
        ranks.refit(Occasion::Disorder);
        let (stop_times, fences, intruders, springs, errors) = Default::default();
        Self {
            ranks,
            stance: pose.into(),
            next_stance: pose.into(),
            march: None,
            stop_times,
            fences,
            intruders,
            pace: 0.0,
            bearable_pace: 1.0,
            is_waiting: false,
            springs,
            errors,
            next_deal: 0.0,
            needs_plan: false,
            is_dismissed: false,
        }
    }

    pub fn status(&self, goal: &FormationGoal) -> FormationStatus {
        FormationStatus {
            pose: self.stance.pose,
            flow: self.stance.flow,
            pace: self.pace,
            change_left: self.ranks.change_left(),
            is_formed: goal.is_done(),
            is_dismissed: self.is_dismissed,
        }
    }

    /// Becomes a formation with this status. The group has just been given its order again.
    pub fn resume(
        &mut self,
        group: &GroupState,
        goal: &mut FormationGoal,
        status: FormationStatus,
    ) {
        *self = Self::new(group, group.members.len(), status.pose);
        (self.stance.flow, self.next_stance.flow) = (status.flow, status.flow);
        if status.is_dismissed {
            self.dismiss(goal);
        }
        self.extend_patrol(goal, group.traits.speed);
        self.needs_plan = goal.destination().is_some();
        self.pace = if self.needs_plan { status.pace } else { 0.0 };
        status.change_left.into_iter().for_each(|left| self.ranks.refit(Occasion::Resumed(left)));
        if status.is_formed {
            goal.resume_formed();
        }
    }

    /// In radians.
    pub fn heading(&self) -> f64 {
        self.stance.pose.heading
    }

    /// Each present member is an earlier one with this index, or new at this point. The ranks close up.
    pub(super) fn reseat(
        &mut self,
        members: impl Iterator<Item = Result<usize, DVec2>>,
        goal: &mut FormationGoal,
    ) {
        let pose = self.stance.pose;
        self.ranks.reseat(members.map(|member| member.map_err(|point| pose.offset_of(point))));
        self.springs.clear();
        self.unsettle(goal);
    }

    pub(super) fn add(&mut self, point: DVec2, goal: &mut FormationGoal) {
        self.ranks.add(self.stance.pose.offset_of(point));
        self.unsettle(goal);
    }

    pub(super) fn follow_settings(&mut self, settings: &Settings, goal: &mut FormationGoal) {
        if self.ranks.follow(settings) {
            self.ranks.lay_out(Occasion::Change(None));
            self.unsettle(goal);
        }
        self.needs_plan = self.is_under_way(goal);
    }

    /// Assigns the slots anew, as when roles have changed.
    pub(super) fn reform(&mut self, goal: &mut FormationGoal) {
        self.needs_plan |= self.is_under_way(goal);
        self.ranks.refit(Occasion::Change(None));
        self.unsettle(goal);
    }

    /// Forms up round the members that a split has left, and goes on from there.
    pub(super) fn regroup_at(&mut self, centre: DVec2, goal: &mut FormationGoal) {
        let shift = self.stance.pose.offset_of(centre);
        self.stand(self.stance.pose);
        self.stand(Pose { centre, ..self.stance.pose });
        self.ranks.slots.iter_mut().for_each(|slot| *slot -= shift);
        self.needs_plan = goal.destination().is_some();
        self.reform(goal);
    }

    pub(super) fn form(&mut self, form: &Form, goal: &mut FormationGoal) {
        self.ranks.shape = form.shape.clone().unwrap_or_else(|| self.ranks.shape.clone());
        if !form.marching {
            let heading = form.facing.map_or(self.heading(), f64::to_radians);
            self.stand(Pose { heading, ..self.stance.pose });
        }
        self.ranks.lay_out(Occasion::Change(form.duration));
        self.unsettle(goal);
    }

    /// Ends any march. The members stay where they are until slots are assigned.
    pub(super) fn stand(&mut self, pose: Pose) {
        let turn = plane::direction(self.heading() - pose.heading);
        let place = march::placer(self.march.as_ref(), self.stance);
        let is_moved = turn != DVec2::X || self.stance.flow > 0.0;
        if is_moved && self.ranks.deals() {
            self.ranks.refit(Occasion::Change(None));
            self.ranks.slots.iter_mut().for_each(|slot| *slot = pose.offset_of(place(*slot)));
        }
        (self.stance, self.next_stance, self.pace) = (pose.into(), pose.into(), 0.0);
        self.march = None;
    }

    /// Marches to the goal's new destination, or halts. Members that are away from their slots fall in
    /// round their own centre.
    pub(super) fn take_order(&mut self, members_centre: DVec2, goal: &mut FormationGoal) {
        let slots_centre = plane::mean(self.slot_points());
        let is_astray = members_centre.distance(slots_centre) > 2.0 * self.ranks.spacing;
        if std::mem::take(&mut self.is_dismissed) || is_astray {
            let centre = members_centre - slots_centre + self.stance.pose.centre;
            self.stand(Pose { centre, ..self.stance.pose });
        }
        self.needs_plan = goal.destination().is_some();
        self.fences.clear();
        self.unsettle(goal);
    }

    pub(super) fn dismiss(&mut self, goal: &mut FormationGoal) {
        (self.march, self.needs_plan, self.is_dismissed) = (None, false, true);
        goal.dismiss();
    }

    /// Plans again if an edit lies near the march, or could open a shorter one.
    pub(super) fn notice_edits(&mut self, edits: &[GroundEdit], goal: &FormationGoal) {
        let reach = self.ranks.extent.size().length() + self.ranks.spacing;
        let ahead = self.march.iter().flat_map(March::stances_ahead);
        let line: Vec<DVec2> =
            [self.stance].into_iter().chain(ahead).map(|stance| stance.pose.centre).collect();
        let is_near =
            |edit: &GroundEdit| line.iter().any(|&point| edit.bounds.distance(point) < reach);
        let could_gain = |edit: &GroundEdit| {
            (edit.may_shorten && goal.is_blocked())
                || edit.could_shorten([line[0], line[line.len() - 1]], plane::length(&line), reach)
        };
        if goal.destination().is_some() && (self.march.is_some() || goal.is_blocked()) {
            self.needs_plan |= edits.iter().any(|edit| is_near(edit) || could_gain(edit));
        }
        if self.march.is_none() && edits.iter().any(is_near) {
            self.ranks.refit(Occasion::Disorder);
        }
    }

    pub(super) fn slot_points(&self) -> impl Iterator<Item = DVec2> {
        (0..self.ranks.slots.len())
            .map(|member| self.ranks.offset(member, 0.0))
            .map(self.placer(self.stance))
    }

    pub(super) fn has_slots_for(&self, members: usize) -> bool {
        self.ranks.slots.len() >= members && self.ranks.is_sound()
    }

    /// The points that a member's slot has yet to pass.
    pub(super) fn path_of_slot(&self, member: usize) -> impl Iterator<Item = DVec2> {
        let stances = self.march.iter().flat_map(March::stances_ahead);
        stances.map(move |stance| self.placer(stance)(self.ranks.slots[member]))
    }

    /// Whether the formation has a destination, and a march to it.
    pub(super) fn is_under_way(&self, goal: &FormationGoal) -> bool {
        goal.destination().is_some() && self.march.is_some()
    }

    /// Turns slots into points of the world.
    pub(super) fn placer(&self, stance: Stance) -> impl Fn(DVec2) -> DVec2 + Copy {
        march::placer(self.march.as_ref(), stance)
    }

    pub(super) fn unsettle(&mut self, goal: &mut FormationGoal) {
        self.next_deal = 0.0;
        goal.unsettle();
    }
}
