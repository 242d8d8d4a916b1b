//! How a formation's members steer.

use std::f64::consts::TAU;

use muster_geom::{DVec2, Random, plane};

use super::frame::Formation;
use super::springs::Springs;
use super::{field, lloyd};
use crate::goal::{FormationGoal, SlotErrors, Steering, Task};
use crate::state::{DesiredMotion, GroupState};

/// Within this many spacings of its slot, a member stands.
const DRESSED: f64 = 0.005;
/// Within this many spacings of its slot, it makes way for one who is farther from its own.
const DISPLACED: f64 = 0.45;
/// Farther than this many spacings from its slot, a member may need a way round something.
const ASTRAY: f64 = 1.0;
/// It looks for that way to where its slot will be in this many seconds.
const FORESIGHT: f64 = 1.5;
/// From this many spacings off its slot, Lloyd's iteration alone brings it back.
const BLEND: f64 = 0.25;
/// The rate, per second, at which it closes on its slot: standing, and on the march.
const STANDING_GAIN: f64 = 3.5;
const MARCHING_GAIN: f64 = 1.5;
/// In a mob, each sways round its slot by this many spacings, and faces up to this many degrees aside.
const SWAY: f64 = 0.12;
const SLOUCH: f64 = 40.0;

impl Formation {
    pub(super) fn steer(
        &mut self,
        steering: &mut Steering<'_>,
        group: &GroupState,
        goal: &mut FormationGoal,
    ) {
        let members = &group.members;
        if self.is_dismissed || self.is_asleep(steering, members, goal) {
            return;
        }
        self.move_slots(steering, members);
        let spacing = self.ranks.spacing;
        let dressed = DRESSED * spacing;
        let is_strained =
            self.errors.iter().any(|error| error.length_squared() > dressed * dressed);
        let stiffness = if is_strained { group.settings.stiffness_or_default() } else { 0.0 };
        self.springs.resize(members.len(), Springs::default());
        for (member, &row) in members.iter().enumerate() {
            if !matches!(steering.task(row), Task::InFormation) {
                continue;
            }
            if !self.springs[member].are_orderly && steering.is_review_step(row) {
                self.tie(steering, members, member);
            }
            let marching = steering.desired_velocity(row);
            let velocity = self.follow_slot(steering, member, row, marching, stiffness);
            let is_idle =
                marching == DVec2::ZERO && self.errors[member].length() < DISPLACED * spacing;
            let facing = Some(self.facing_of(member, marching));
            steering.desire(row, DesiredMotion::at(velocity).facing(facing).idle_if(is_idle));
        }
        let front = self.ranks.extent.max.x.max(0.0) + spacing;
        if goal.file_out(steering, members, (self.stance.pose.centre, front), self.march.is_some())
        {
            self.dismiss(goal);
        }
        self.wait_for_laggards(steering, members);
        let is_marching = self.is_under_way(goal) || (self.march.is_some() && self.pace > 0.0);
        let slots = SlotErrors { members, errors: &self.errors, spacing };
        goal.track_arrival(steering, slots, !is_marching && !self.ranks.is_busy());
    }

    /// Finds each member's offset from its slot, and gives it the slot's velocity to start from.
    fn move_slots(&mut self, steering: &mut Steering<'_>, members: &[usize]) {
        let (mut errors, dt) = (std::mem::take(&mut self.errors), steering.dt);
        errors.clear();
        let (now, next) = (self.placer(self.stance), self.placer(self.next_stance));
        for (member, &row) in members.iter().enumerate() {
            if matches!(steering.task(row), Task::InFormation) {
                let (slot, soon) = (self.slot(member, now, 0.0), self.slot(member, next, dt));
                errors.push(steering.agents.point(row) - slot);
                steering.set_desired_velocity(row, (soon - slot) / dt);
            } else {
                errors.push(DVec2::ZERO);
            }
        }
        self.errors = errors;
    }

    /// Slows the march for members that lag, but not for those that are cut off.
    fn wait_for_laggards(&mut self, steering: &Steering<'_>, members: &[usize]) {
        let far = SlotErrors::PRESENT_SPACINGS * self.ranks.spacing;
        let errors = self.errors.iter().map(|error| error.length()).zip(members);
        let lags =
            errors.filter(|&(error, &row)| error < far || steering.path(row).shortfall() < far);
        let lag = lags.map(|(error, _)| error).sum::<f64>() / self.errors.len().max(1) as f64;
        self.bearable_pace = (1.5 - lag / self.ranks.spacing).clamp(0.25, 1.0);
    }

    /// Whether the formation stands in shape with no agent moving near it. It wakes now and then to make sure.
    fn is_asleep(&self, steering: &Steering<'_>, members: &[usize], goal: &FormationGoal) -> bool {
        let mut locations = members.iter().map(|&row| steering.agents.location(row));
        goal.is_idle()
            && self.march.is_none()
            && self.intruders.is_empty()
            && !self.ranks.is_busy()
            && members.first().is_some_and(|&row| !steering.is_replan_step(row))
            && locations.all(|location| location.is_asleep && location.is_resting)
    }

    /// Where a member belongs, this many seconds from now.
    #[inline]
    fn slot(&self, member: usize, place: impl Fn(DVec2) -> DVec2, later: f64) -> DVec2 {
        let mut offset = self.ranks.offset(member, later);
        if let Some(march) = self.march.as_ref().filter(|_| self.ranks.looseness > 0.0) {
            let (mut random, clock) =
                (Random::keyed(&[member as u64]), march.clock + self.pace * later);
            let sway = plane::ease(clock.min(march.time_left()) / 3.0)
                * SWAY
                * self.ranks.looseness
                * self.ranks.spacing;
            offset +=
                plane::direction(random.between(0.0, TAU) + random.between(-0.8, 0.8) * clock)
                    * sway;
        }
        let slot = place(offset);
        self.intruders.iter().fold(slot, |moved, intruder| moved + intruder.shift(slot, later))
    }

    /// In degrees. In a column that winds, each faces the way that it goes.
    fn facing_of(&self, member: usize, marching: DVec2) -> f64 {
        let ahead = if self.stance.flow > 0.0 && marching != DVec2::ZERO {
            plane::angle_of(marching)
        } else {
            self.heading()
        };
        ahead.to_degrees()
            + self.ranks.looseness * Random::keyed(&[member as u64]).between(-SLOUCH, SLOUCH)
    }

    fn tie(&mut self, steering: &Steering<'_>, members: &[usize], member: usize) {
        let (agents, row, slots) = (steering.agents, members[member], &self.ranks.slots);
        let fellows =
            steering.neighbours(row).filter_map(|other| members.binary_search(&other).ok());
        let neighbours: Vec<_> = fellows
            .map(|other| {
                (
                    other,
                    [
                        agents.point(members[other]) - agents.point(row),
                        slots[other] - slots[member],
                    ],
                )
            })
            .collect();
        let is_orderly = !neighbours.is_empty()
            && !self.ranks.is_busy()
            && self.errors[member].length() < BLEND * self.ranks.spacing;
        self.springs[member] = Springs::tied(&neighbours, self.ranks.spacing, is_orderly);
    }

    fn follow_slot(
        &self,
        steering: &mut Steering<'_>,
        member: usize,
        row: usize,
        marching: DVec2,
        stiffness: f64,
    ) -> DVec2 {
        let (traits, point) = (steering.agents.traits(row), steering.agents.point(row));
        let mut to_slot = -self.errors[member];
        let wall = steering.walls(row).first();
        let is_astray = to_slot.length() > ASTRAY * self.ranks.spacing;
        let mut side = marching;
        if is_astray || wall.is_some() {
            let lookahead = marching * FORESIGHT;
            if let Some(aim) = steering.next_waypoint(
                row,
                steering.on_own_storey(row, point + to_slot + lookahead),
                None,
            ) {
                let way = steering.path(row);
                if !way.is_straight() {
                    side = aim - point;
                    if is_astray || marching == DVec2::ZERO {
                        return (aim - point).normalize_or_zero()
                            * traits.speed.max(1.3 * marching.length());
                    }
                } else if marching == DVec2::ZERO {
                    to_slot = way.end() - point;
                }
            }
        } else if steering.is_review_step(row) {
            steering.clear_path(row);
        }
        if marching == DVec2::ZERO && to_slot.length() < DRESSED * self.ranks.spacing {
            return DVec2::ZERO;
        }
        let agents = steering.agents;
        let disorder = plane::ease(to_slot.length() / (BLEND * self.ranks.spacing));
        let mut correction = to_slot;
        // One with a role may have to pass through the ranks, which Lloyd's iteration never does.
        if self.ranks.deals()
            && agents.role(row).is_none()
            && to_slot.length() > SlotErrors::IN_PLACE_SPACINGS * self.ranks.spacing
        {
            let others = steering.neighbours(row).map(|other| agents.point(other));
            correction =
                to_slot.lerp(lloyd::step(point, to_slot, self.ranks.spacing, others), disorder);
        }
        let gain = if marching == DVec2::ZERO { STANDING_GAIN } else { MARCHING_GAIN };
        let braking = (traits.acceleration * to_slot.length()).sqrt().min(traits.speed);
        let mut velocity = marching + plane::cap(correction * gain, braking);
        if marching != DVec2::ZERO && stiffness > 0.0 {
            velocity += plane::cap(
                self.springs[member].pull(member, &self.errors, self.ranks.spacing, stiffness),
                traits.speed,
            );
        }
        if let Some(wall) = wall {
            velocity += field::push(wall, marching, side, self.ranks.spacing);
        }
        velocity
    }
}
