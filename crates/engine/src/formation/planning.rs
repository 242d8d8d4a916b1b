//! What a formation decides as a whole, before its members steer.

use muster_geom::{DVec2, assignment, plane};
use muster_nav::Terrain;

use super::course::Surveyor;
use super::march::{Gear, March};
use super::{Formation, traffic};
use crate::agents::{Agents, Traits};
use crate::task::Task;
use crate::{EventKind, Recovery, World};

/// Seconds between two deals of the slots, while the ranks are in disorder.
const DEAL_EVERY: f64 = 0.5;
/// The share of its reserve of speed that an outer file uses in a wheel.
const HURRY: f64 = 0.6;
/// The share of its members' acceleration with which the whole sets off and halts.
const GENTLY: f64 = 0.5;
/// The ranks are in disorder if a member is this many spacings from its place among the others.
const DISORDER: f64 = 0.5;
/// Slots change hands only if that saves this many square spacings.
const WORTH_A_DEAL: f64 = 0.1;

pub(crate) fn plan(world: &mut World, dt: f64) {
    let World { agents, groups, terrain, events, .. } = world;
    let mut has_new_plans = false;
    for group in &mut groups.all {
        let (Some(formation), Some(&first)) = (&mut group.formation, group.members.first()) else {
            continue;
        };
        let (traits, recovery) =
            (agents.traits[first], group.settings.recovery.unwrap_or_default());
        formation.pose = formation.next_pose;
        if std::mem::take(&mut formation.needs_plan) {
            let was_blocked = formation.is_blocked;
            formation.plan_march(terrain, traits, recovery);
            if formation.is_blocked && !was_blocked {
                events
                    .extend(group.members.iter().map(|&row| agents.event(row, EventKind::Blocked)));
            }
            has_new_plans = true;
        }
        formation.end_march();
        formation.next_deal -= dt;
        if formation.next_deal <= 0.0 && !formation.is_dismissed {
            formation.next_deal = DEAL_EVERY;
            formation.review_ranks(agents, &group.members, recovery);
        }
    }
    if has_new_plans || world.steps.is_multiple_of(traffic::STEPS_PER_LOOK) {
        traffic::give_way(&mut groups.all, agents, terrain);
    }
    for group in &mut groups.all {
        if let (Some(formation), Some(&first)) = (&mut group.formation, group.members.first()) {
            formation.keep_pace(&agents.traits[first], dt);
        }
    }
}

impl Formation {
    fn plan_march(&mut self, terrain: &mut Terrain, traits: Traits, recovery: Recovery) {
        let Some(destination) = &mut self.destination else { return };
        let old_velocity = self.march.as_ref().map_or(DVec2::ZERO, |march| march.velocity_in(0.0));
        let half_width = self.extent.max.y.max(-self.extent.min.y);
        let mut surveyor = Surveyor { terrain, traits, half_width, spacing: self.spacing };
        let course = surveyor.course(self.pose.centre, &destination.stops);
        let hurry = traits.speed + HURRY * (traits.max_speed - traits.speed);
        let gear = Gear { extent: self.extent, speed: traits.speed, hurry };
        let march = March::new(
            &course,
            self.pose.heading,
            destination.facing,
            recovery == Recovery::Lloyd,
            gear,
        );
        self.pace *= old_velocity
            .normalize_or_zero()
            .dot(march.velocity_in(0.0).normalize_or_zero())
            .max(0.0);
        self.is_blocked = course.is_blocked;
        self.face(march.pose_in(0.0).heading);
        self.march = Some(march);
        self.unsettle();
    }

    /// Turns the frame at once. Members face the new way, and take whichever slots are then nearest.
    fn face(&mut self, heading: f64) {
        self.pose.heading = heading;
        self.next_pose = self.pose;
        self.next_deal = 0.0;
    }

    fn end_march(&mut self) {
        let Some(march) = &mut self.march else { return };
        if let Some(destination) = &mut self.destination {
            destination.stops.drain(..march.forget_stops_passed());
        }
        if march.time_left() <= 0.0 || (self.destination.is_none() && self.pace == 0.0) {
            (self.march, self.pace) = (None, 0.0);
            let facing = self.destination.as_ref().and_then(|destination| destination.facing);
            self.face(facing.unwrap_or(self.pose.heading));
        }
    }

    fn keep_pace(&mut self, traits: &Traits, dt: f64) {
        let Some(march) = &mut self.march else { return };
        let change = GENTLY * traits.acceleration / traits.speed;
        let wanted =
            if self.is_waiting || self.destination.is_none() { 0.0 } else { self.bearable_pace };
        let braking = (2.0 * change * march.time_left()).sqrt();
        self.pace = wanted.clamp(self.pace - change * dt, self.pace + change * dt).min(braking);
        march.clock += self.pace * dt + if march.time_left() < 1e-3 { 1e-3 } else { 0.0 };
        self.next_pose = march.pose_in(0.0);
    }

    /// If the ranks are in disorder, deals out the slots and ties the springs anew.
    fn review_ranks(&mut self, agents: &Agents, members: &[usize], recovery: Recovery) {
        let place = self.pose.placer();
        // One who is away on its own order counts as standing in its slot, which keeps that free.
        let point = |(&row, &slot): (&usize, &DVec2)| match agents.task[row] {
            Task::Ranks => agents.point(row),
            _ => place(slot),
        };
        let offsets = members.iter().zip(&self.slots).map(|pair| point(pair) - place(*pair.1));
        let drift = plane::mean(offsets.clone());
        let disorder = offsets.map(|offset| offset.distance(drift)).fold(0.0, f64::max);
        let is_orderly = disorder < DISORDER * self.spacing;
        if is_orderly && (self.springs.are_orderly || self.is_formed) {
            return;
        }
        let points: Vec<DVec2> = members.iter().zip(&self.slots).map(point).collect();
        if recovery == Recovery::Lloyd && !is_orderly {
            let places: Vec<DVec2> = self.slot_points().collect();
            let dealt = assignment::assign(&points, &places, 1e-3 * self.spacing * self.spacing);
            let cost = |k: usize, slot: usize| points[k].distance_squared(places[slot]);
            let saving: f64 = dealt
                .iter()
                .enumerate()
                .map(|(k, &slot)| cost(k, k) - cost(k, slot as usize))
                .sum();
            if saving > WORTH_A_DEAL * self.spacing * self.spacing {
                self.slots = dealt.iter().map(|&slot| self.slots[slot as usize]).collect();
            }
        }
        self.springs.tie(&points, &self.slots, self.spacing, is_orderly);
    }
}
