//! How a formation's members steer.

use std::f64::consts::TAU;

use muster_geom::{DVec2, Random, plane};

use super::springs::Springs;
use super::{Formation, field, lloyd};
use crate::groups::GroupState;
use crate::step::{Steering, Wish};
use crate::task::Task;

/// Within this many spacings of its slot, a member stands.
const DRESSED: f64 = 0.005;
/// Within this many spacings of its slot, a member is in place.
pub(super) const IN_PLACE: f64 = 0.05;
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

pub(crate) fn steer(group: &mut GroupState, steering: &mut Steering<'_>) {
    let Some(formation) = group.formation.as_mut().filter(|formation| !formation.is_dismissed)
    else {
        return;
    };
    let (members, dt) = (&group.members, steering.dt);
    if formation.is_asleep(steering, members) {
        return;
    }
    let in_ranks =
        |steering: &Steering<'_>, row: usize| matches!(steering.agents.task[row], Task::Ranks);
    formation.springs.resize(members.len(), Springs::default());
    let mut errors = std::mem::take(&mut formation.errors);
    errors.clear();
    let (now, next) = (formation.placer(formation.stance), formation.placer(formation.next_stance));
    for (member, &row) in members.iter().enumerate() {
        let [slot, soon] =
            [(now, 0.0), (next, dt)].map(|(place, later)| formation.slot(member, place, later));
        errors.push(if in_ranks(steering, row) {
            steering.agents.point(row) - slot
        } else {
            DVec2::ZERO
        });
        if in_ranks(steering, row) {
            steering.wishes[row].velocity = (soon - slot) / dt;
        }
    }
    let dressed = DRESSED * formation.ranks.spacing;
    let is_strained = errors.iter().any(|error| error.length_squared() > dressed * dressed);
    let stiffness = if is_strained { group.settings.stiffness_or_default() } else { 0.0 };
    formation.errors = errors;
    for (member, &row) in members.iter().enumerate() {
        if in_ranks(steering, row) {
            if !formation.springs[member].are_orderly && steering.is_turn_of(row) {
                formation.tie(steering, members, member);
            }
            let marching = steering.wishes[row].velocity;
            let velocity = formation.follow_slot(steering, member, row, marching, stiffness);
            let is_idle = marching == DVec2::ZERO
                && formation.errors[member].length() < DISPLACED * formation.ranks.spacing;
            steering.wishes[row] = Wish {
                velocity,
                climb: 0.0,
                facing: Some(formation.facing_of(member, marching)).into(),
                is_idle,
            };
        }
    }
    formation.file_out(steering, members);
    formation.take_stock(steering, members);
}

impl Formation {
    /// Whether it stands in shape with no one stirring near it. Now and then it makes sure.
    fn is_asleep(&self, steering: &Steering<'_>, members: &[usize]) -> bool {
        let footing = &steering.agents.footing;
        self.is_formed
            && self.march.is_none()
            && self.destination.is_none()
            && !self.roll_call.is_waiting()
            && self.intruders.is_empty()
            && !self.ranks.is_busy()
            && members.first().is_some_and(|&row| !steering.is_time_to_plan(row))
            && members.iter().all(|&row| footing[row].is_asleep && footing[row].is_resting)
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
        let (agents, row, slots) = (&*steering.agents, members[member], &self.ranks.slots);
        let fellows = steering
            .avoidance
            .neighbours(row)
            .filter_map(|other| members.binary_search(&other).ok());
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
        let (traits, point) = (steering.agents.traits[row], steering.agents.point(row));
        let mut to_slot = -self.errors[member];
        let wall = steering.walls(row).first();
        let is_astray = to_slot.length() > ASTRAY * self.ranks.spacing;
        let mut side = marching;
        if is_astray || wall.is_some() {
            let lookahead = marching * FORESIGHT;
            if let Some(aim) =
                steering.aim(row, steering.on_own_storey(row, point + to_slot + lookahead), None)
            {
                let way = &steering.agents.way[row];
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
        } else if steering.is_turn_of(row) {
            steering.agents.way[row].forget();
        }
        if marching == DVec2::ZERO && to_slot.length() < DRESSED * self.ranks.spacing {
            return DVec2::ZERO;
        }
        let agents = &*steering.agents;
        let disorder = plane::ease(to_slot.length() / (BLEND * self.ranks.spacing));
        let mut correction = to_slot;
        // One with a role may have to pass through the ranks, which Lloyd's iteration never does.
        if self.ranks.deals()
            && agents.role[row].is_none()
            && to_slot.length() > IN_PLACE * self.ranks.spacing
        {
            let others = steering.avoidance.neighbours(row).map(|other| agents.point(other));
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
