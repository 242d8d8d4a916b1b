//! What a formation decides as a whole, before its members steer.

use std::collections::BTreeMap;

use muster_geom::plane;
use muster_nav::Terrain;

use super::course::Surveyor;
use super::frame::Formation;
use super::intruders::Intruder;
use super::march::Gear;
use super::parade::{centre_of, on_parade};
use super::ranks::Occasion;
use super::traffic::{self, Party};
use crate::behaviour::interface::Planning;
use crate::goal::{FormationGoal, GroupGoal, Task};
use crate::spec::Kind;
use crate::state::{AgentView, GroupState, Pose, Traits};
use crate::types::GroupId;

/// Seconds between two deals of the slots, while the ranks are in disorder.
const DEAL_EVERY: f64 = 0.5;
/// The share of its reserve of speed that a member uses in a wheel, a gate or a hurried change.
const HURRY: f64 = 0.6;
/// The share of its members' acceleration with which the whole sets off and halts.
const GENTLY: f64 = 0.5;
/// The ranks are in disorder if a member is this many spacings from its place among the others.
const DISORDER: f64 = 0.5;
/// While it changes shape on the march, it keeps this share of its pace.
const PACE_IN_A_CHANGE: f64 = 0.5;

/// A patrol is planned this many of the formation's diagonals ahead, and this many seconds more.
const PATROL_HORIZON_DIAGONALS: f64 = 1.0;
const PATROL_HORIZON_SECONDS: f64 = 3.0;

pub(super) fn plan(formations: &mut BTreeMap<GroupId, Formation>, planning: &mut Planning<'_>) {
    let Planning { agents, groups, ref mut terrain, ref mut goals, ref mut commands, dt, step } =
        *planning;
    let is_time_to_look = step.is_multiple_of(traffic::STEPS_PER_LOOK);
    let with_goals = groups.all.iter().zip(goals.of_group.values_mut());
    let with_goals = with_goals.filter_map(|(group, goal)| match goal {
        GroupGoal::Formation(goal) => Some((group, &mut **goal)),
        _ => None,
    });
    let mut all: Vec<_> = formations.values_mut().zip(with_goals).collect();
    let is_in_ranks = |formation: &Formation, group: &GroupState| {
        !group.members.is_empty() && !formation.is_dismissed
    };
    let mut has_new_plans = false;
    for (formation, (group, goal)) in &mut all {
        if !is_in_ranks(formation, group) {
            continue;
        }
        formation.stance = formation.next_stance;
        if is_time_to_look {
            formation.extend_patrol(goal, group.traits.speed);
        }
        if std::mem::take(&mut formation.needs_plan) {
            if let Some(is_blocked) = formation.plan_march(terrain, agents, group, goal) {
                goal.set_blocked(is_blocked, agents, &group.members, commands);
            }
            has_new_plans = true;
        }
        formation.end_march(goal);
        if let Some((member, seconds)) =
            formation.dress(terrain, (agents, &goals.tasks), group, goal, dt)
        {
            commands.report_late(agents, group.members[member], seconds);
        }
    }
    if has_new_plans || is_time_to_look {
        all.iter_mut().for_each(|(formation, _)| formation.is_waiting = false);
        let parties =
            all.iter_mut().filter(|(formation, (group, _))| is_in_ranks(formation, group));
        let parties =
            parties.map(|(formation, (group, goal))| Party::new(formation, group, goal, terrain));
        traffic::give_way(&mut parties.collect::<Vec<_>>());
    }
    let is_firm = |group: &&GroupState| {
        group.traits.avoidance_weight == muster_avoid::UNYIELDING_WEIGHT
            && group.kind != Kind::Formation
    };
    let firm: Vec<usize> =
        groups.all.iter().filter(is_firm).flat_map(|group| group.members.iter().copied()).collect();
    for (formation, (group, goal)) in all {
        formation.keep_pace(&group.traits, goal, dt);
        formation.watch(agents, &firm, &group.traits, dt);
    }
}

fn hurry(traits: &Traits) -> f64 {
    traits.speed + HURRY * (traits.max_speed - traits.speed)
}

impl Formation {
    pub(super) fn extend_patrol(&mut self, goal: &mut FormationGoal, speed: f64) {
        let horizon = PATROL_HORIZON_DIAGONALS * self.ranks.extent.size().length()
            + PATROL_HORIZON_SECONDS * speed;
        let march_left = self.march.as_ref().map(|march| march.time_left() * speed);
        self.needs_plan |=
            goal.extend_patrol(self.stance.pose.centre, self.ranks.spacing, horizon, march_left);
    }

    /// Plans a march to the goal's destination, if it has one, and tells whether that ends short.
    fn plan_march(
        &mut self,
        terrain: &mut Terrain,
        agents: AgentView<'_>,
        group: &GroupState,
        goal: &mut FormationGoal,
    ) -> Option<bool> {
        let (GroupState { members, traits, .. }, destination) = (group, goal.destination()?);
        let ranks = &self.ranks;
        let gear = Gear {
            extent: ranks.extent,
            hull: &ranks.hull,
            speed: traits.speed,
            hurry: hurry(traits),
            start: self.stance,
            facing: destination.facing,
            may_face_about: ranks.deals(),
        };
        let fences: Vec<_> = self.fences.iter().map(|&(_, fence)| fence).collect();
        let mut surveyor = Surveyor {
            body: terrain.current(traits.mesh).body(),
            terrain,
            fences: &fences,
            gear,
            spacing: ranks.spacing,
        };
        let (march, is_blocked) =
            surveyor.plan(centre_of(agents, members, self.stance.pose.centre), &destination.stops);
        self.stop_times =
            march.times_at(destination.stops.iter().rev().skip(1).rev().map(|stop| stop.xy()));
        // Only a formation that was restored from a snapshot has a pace and no march.
        let before = self.march.as_ref().unwrap_or(&march).velocity();
        let stance = march.stance_in(0.0);
        self.pace *= before.normalize_or_zero().dot(march.velocity().normalize_or_zero()).max(0.0);
        let has_faced_about = plane::wrapped(stance.pose.heading - self.heading()).abs() > 1.0;
        if has_faced_about {
            self.stand(stance.pose);
        } else if self.march.is_none() && !self.ranks.is_ideal() {
            self.ranks.refit(Occasion::Change(None));
        }
        (self.stance, self.next_stance, self.march) = (stance, stance, Some(march));
        self.unsettle(goal);
        Some(is_blocked)
    }

    fn end_march(&mut self, goal: &mut FormationGoal) {
        let Some(march) = &self.march else { return };
        if goal.destination().is_some() {
            let passed = self.stop_times.partition_point(|&time| time <= march.clock);
            goal.pass_stops(self.stop_times.drain(..passed).len());
        }
        // Halted in a gate, it stays a column.
        if march.time_left() <= 0.0
            || (goal.destination().is_none() && self.pace == 0.0 && self.stance.flow == 0.0)
        {
            let facing = goal.destination().and_then(|destination| destination.facing);
            let turn = facing
                .map(|facing| plane::wrapped(facing - self.heading()))
                .filter(|turn| turn.abs() > 1e-6);
            self.stand(Pose { heading: self.heading() + turn.unwrap_or(0.0), ..self.stance.pose });
            self.ranks.refit(Occasion::Disorder);
            self.fences.clear();
        }
    }

    /// Works on the slots. Returns the member who will be late for a change, and the time that it needs.
    fn dress(
        &mut self,
        terrain: &Terrain,
        agents: (AgentView<'_>, &[Task]),
        group: &GroupState,
        goal: &FormationGoal,
        dt: f64,
    ) -> Option<(usize, f64)> {
        let GroupState { members, traits, .. } = group;
        self.next_deal -= dt;
        let is_disordered = self.next_deal <= 0.0 && self.intruders.is_empty() && {
            let (drift, most) =
                (plane::mean(self.errors.iter().copied()), DISORDER * self.ranks.spacing);
            self.next_deal = DEAL_EVERY;
            self.errors.iter().any(|error| error.distance_squared(drift) > most * most)
        };
        if !is_disordered && !self.ranks.is_busy() {
            return None;
        }
        let parade = on_parade(
            agents,
            members,
            terrain.current(traits.mesh),
            self.march.as_ref(),
            self.stance,
            self.ranks.spacing,
        );
        if is_disordered {
            self.ranks.redeal(&parade);
        }
        let news = self.ranks.advance(&parade, traits, hurry(traits), dt);
        self.needs_plan |= news.has_new_shape && self.is_under_way(goal);
        if news.has_dealt {
            self.springs.iter_mut().for_each(|springs| springs.are_orderly = false);
        }
        news.late
    }

    fn keep_pace(&mut self, traits: &Traits, goal: &FormationGoal, dt: f64) {
        let Some(march) = &mut self.march else { return };
        let change = GENTLY * traits.acceleration / traits.speed;
        let wanted = match () {
            () if self.is_waiting || goal.destination().is_none() => 0.0,
            () if self.ranks.is_changing() => self.bearable_pace.min(PACE_IN_A_CHANGE),
            () => self.bearable_pace,
        };
        let braking = (2.0 * change * march.time_left()).sqrt();
        self.pace = wanted.clamp(self.pace - change * dt, self.pace + change * dt).min(braking);
        march.clock += self.pace * dt + if march.time_left() < 1e-3 { 1e-3 } else { 0.0 };
        self.next_stance = march.stance_in(0.0);
    }

    fn watch(&mut self, agents: AgentView<'_>, firm: &[usize], traits: &Traits, dt: f64) {
        let (centre, spacing) = (self.stance.pose.centre, self.ranks.spacing);
        let velocity = (self.next_stance.pose.centre - centre) / dt;
        let is_near = |&&row: &&usize| {
            agents.point(row).distance(centre)
                < self.ranks.extent.size().length()
                    + 5.0 * (agents.traits(row).speed + traits.speed)
        };
        self.intruders = firm
            .iter()
            .filter(is_near)
            .filter_map(|&row| Intruder::of(agents, row, velocity, [traits.radius, spacing]))
            .collect();
    }
}
