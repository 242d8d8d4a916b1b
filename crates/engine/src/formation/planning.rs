//! What a formation decides as a whole, before its members steer.

use muster_geom::{DVec2, plane};
use muster_nav::Terrain;

use super::course::Surveyor;
use super::intruders::Intruder;
use super::march::Gear;
use super::parade::{centre_of, on_parade};
use super::ranks::Occasion;
use super::{Formation, Pose, traffic};
use crate::agents::Agents;
use crate::groups::GroupState;
use crate::traits::Traits;
use crate::{Event, EventKind, World};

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

pub(crate) fn plan(world: &mut World, dt: f64) {
    let World { agents, groups, terrain, events, .. } = world;
    let is_time_to_look = world.steps.is_multiple_of(traffic::STEPS_PER_LOOK);
    let mut has_new_plans = false;
    for GroupState { formation, members, traits, .. } in &mut groups.all {
        let Some(formation) =
            formation.as_mut().filter(|formation| !members.is_empty() && !formation.is_dismissed)
        else {
            continue;
        };
        formation.stance = formation.next_stance;
        if is_time_to_look {
            formation.go_on_patrolling(traits.speed);
        }
        if std::mem::take(&mut formation.needs_plan) {
            let was_blocked = formation.is_blocked;
            formation.plan_march(terrain, agents, members, traits);
            events.extend(
                members
                    .iter()
                    .filter(|_| formation.is_blocked && !was_blocked)
                    .map(|&row| agents.event(row, EventKind::Blocked)),
            );
            has_new_plans = true;
        }
        formation.end_march();
        if let Some((member, seconds)) = formation.dress(terrain, agents, members, traits, dt) {
            events.push(Event {
                seconds: Some(seconds),
                ..agents.event(members[member], EventKind::Late)
            });
        }
    }
    if has_new_plans || is_time_to_look {
        traffic::give_way(&mut groups.all, terrain);
    }
    let is_firm = |group: &&GroupState| {
        group.traits.give == muster_avoid::UNYIELDING_WEIGHT && group.formation.is_none()
    };
    let firm: Vec<usize> =
        groups.all.iter().filter(is_firm).flat_map(|group| group.members.iter().copied()).collect();
    for GroupState { formation, traits, .. } in &mut groups.all {
        if let Some(formation) = formation {
            formation.keep_pace(traits, dt);
            formation.watch(agents, &firm, traits, dt);
        }
    }
}

fn hurry(traits: &Traits) -> f64 {
    traits.speed + HURRY * (traits.max_speed - traits.speed)
}

impl Formation {
    fn plan_march(
        &mut self,
        terrain: &mut Terrain,
        agents: &Agents,
        members: &[usize],
        traits: &Traits,
    ) {
        let Some(destination) = &self.destination else { return };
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
        let (before, stance) = (
            self.march.as_ref().map_or(DVec2::ZERO, |march| march.velocity()),
            march.stance_in(0.0),
        );
        self.pace *= before.normalize_or_zero().dot(march.velocity().normalize_or_zero()).max(0.0);
        let has_faced_about = plane::wrapped(stance.pose.heading - self.heading()).abs() > 1.0;
        if has_faced_about {
            self.stand(stance.pose);
        } else if self.march.is_none() && !self.ranks.is_ideal() {
            self.ranks.refit(Occasion::Change(None));
        }
        (self.stance, self.next_stance, self.march, self.is_blocked) =
            (stance, stance, Some(march), is_blocked);
        self.unsettle();
    }

    fn end_march(&mut self) {
        let Some(march) = &self.march else { return };
        if let Some(destination) = &mut self.destination {
            let passed = self.stop_times.partition_point(|&time| time <= march.clock);
            destination.stops.drain(..self.stop_times.drain(..passed).len());
        }
        // Halted in a gate, it stays a column.
        if march.time_left() <= 0.0
            || (self.destination.is_none() && self.pace == 0.0 && self.stance.flow == 0.0)
        {
            let facing = self.destination.as_ref().and_then(|destination| destination.facing);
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
        agents: &Agents,
        members: &[usize],
        traits: &Traits,
        dt: f64,
    ) -> Option<(usize, f64)> {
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
        self.needs_plan |= news.has_new_shape && self.destination.is_some() && self.march.is_some();
        if news.has_dealt {
            self.springs.iter_mut().for_each(|springs| springs.are_orderly = false);
        }
        news.late
    }

    fn keep_pace(&mut self, traits: &Traits, dt: f64) {
        let Some(march) = &mut self.march else { return };
        let change = GENTLY * traits.acceleration / traits.speed;
        let wanted = match () {
            () if self.is_waiting || self.destination.is_none() => 0.0,
            () if self.ranks.is_changing() => self.bearable_pace.min(PACE_IN_A_CHANGE),
            () => self.bearable_pace,
        };
        let braking = (2.0 * change * march.time_left()).sqrt();
        self.pace = wanted.clamp(self.pace - change * dt, self.pace + change * dt).min(braking);
        march.clock += self.pace * dt + if march.time_left() < 1e-3 { 1e-3 } else { 0.0 };
        self.next_stance = march.stance_in(0.0);
    }

    fn watch(&mut self, agents: &Agents, firm: &[usize], traits: &Traits, dt: f64) {
        let (centre, spacing) = (self.stance.pose.centre, self.ranks.spacing);
        let velocity = (self.next_stance.pose.centre - centre) / dt;
        let is_near = |&&row: &&usize| {
            agents.point(row).distance(centre)
                < self.ranks.extent.size().length()
                    + 5.0 * (agents.traits[row].speed + traits.speed)
        };
        self.intruders = firm
            .iter()
            .filter(is_near)
            .filter_map(|&row| Intruder::of(agents, row, velocity, [traits.radius, spacing]))
            .collect();
    }
}
