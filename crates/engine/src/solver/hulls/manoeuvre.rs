//! One body's manoeuvre: when it needs a new plan, and how far it has come with it.

use std::f64::consts::PI;

use muster_geom::moderate::are_moderate;
use muster_geom::plane;
use serde::{Deserialize, Serialize};

use super::gate_queue::Ticket;
use super::leg::Leg;
use super::max_turn;
use super::planner::{Plan, planning_range};
use super::vehicle::Vehicle;
use crate::state::Traits;

/// A body is stuck while it moves, or swings its ends, at less than this share of its cruise speed
/// and turns at less than this share of its rate.
const STUCK_SPEED_SHARE: f64 = 0.04;
/// It plans a manoeuvre after being stuck for this long, and gives one up after as long again.
const STUCK_BODY_TIMES: f64 = 1.5;
/// A plan that has failed is not tried again for this long.
const RETRY_BODY_TIMES: f64 = 6.0;
/// After this much effort without a gain, a body counts as held up, and is in time reported as blocked.
/// It then plans again only after being stuck for this long.
const MAX_EFFORT: f64 = 4.0;
const WEARY_BODY_TIMES: f64 = 30.0;
/// A body that has parked askew this many times stays as it is.
const MAX_PARKING_TRIES: u8 = 3;

/// The state of a body that cannot step aside.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Manoeuvre {
    /// What is left of the plan, last leg first.
    legs: Vec<Leg>,
    /// In body times. Below 0 while the body waits to plan again.
    stuck_time: f64,
    is_stuck: bool,
    /// The heading after the last step, in degrees.
    heading: f64,
    /// The shortest that its path has been, in metres, and its effort since: the half turns that it has
    /// turned, and the planning ranges that it has driven.
    least_distance: Option<f64>,
    effort: f64,
    /// The leg on which the last plan got stuck.
    failed_leg: Option<Leg>,
    parking_tries: u8,
    pub ticket: Option<Ticket>,
}

/// What a body has done in a step.
pub(super) struct Stride {
    /// At the end, in degrees.
    pub heading: f64,
    /// Along the heading, in m/s.
    pub speed: f64,
    pub desired_speed: f64,
    /// The length of the path that is left, in metres.
    pub distance: Option<f64>,
    /// The body wanted to move or to turn.
    pub is_trying: bool,
}

impl Manoeuvre {
    pub fn new(heading: f64) -> Self {
        Self { heading, ..Self::default() }
    }

    pub fn has_plan(&self) -> bool {
        !self.legs.is_empty()
    }

    pub fn is_parking(&self) -> bool {
        self.parking_tries > 0 && self.has_plan()
    }

    pub fn may_park(&self) -> bool {
        self.parking_tries < MAX_PARKING_TRIES
    }

    /// Gives up a plan that has got stuck, or that has lost its turn at a gate.
    pub fn drop_hopeless_plan(&mut self) {
        if self.has_plan() && (self.stuck_time > STUCK_BODY_TIMES || self.is_waiting()) {
            self.failed_leg = self.legs.last().copied().filter(|_| !self.is_waiting());
            (self.legs, self.stuck_time) = (Vec::new(), 0.0);
        }
    }

    /// Plans if the body has cause to, and tells whether it did. Bodies park one at a time, so it parks
    /// only if `is_undisturbed`.
    pub fn plan_if_needed(&mut self, vehicle: &Vehicle<'_>, is_undisturbed: bool) -> bool {
        let is_weary = self.effort >= MAX_EFFORT && self.stuck_time < WEARY_BODY_TIMES;
        if self.has_plan() || self.stuck_time < 0.0 || is_weary || self.is_waiting() {
            return false;
        }
        let if_complete = |plan: Plan| if plan.is_complete { plan.legs } else { Vec::new() };
        self.legs = if let Some(place) = vehicle.parking_place() {
            if !(is_undisturbed && self.may_park()) {
                return false;
            }
            self.parking_tries += 1;
            if_complete(vehicle.plan(Some(place), self.failed_leg))
        } else if self.stuck_time > STUCK_BODY_TIMES || vehicle.faces_sharp_turn() {
            vehicle.plan(vehicle.approach_to_gate(), self.failed_leg).legs
        } else if let Some(Ticket { gate, .. }) =
            self.ticket.filter(|it| !(self.is_stuck || vehicle.has_entered(&it.gate)))
        {
            if_complete(vehicle.plan(Some(gate.approach()), self.failed_leg))
        } else {
            return false;
        };
        self.stuck_time = if self.has_plan() { 0.0 } else { -RETRY_BODY_TIMES };
        self.failed_leg = None;
        true
    }

    /// Takes note of a step, and tells whether the body is busy: it makes no headway while it turns,
    /// manoeuvres or waits its turn, but is not held up.
    pub fn record(&mut self, stride: Stride, traits: &Traits, dt: f64) -> bool {
        let Stride { heading, speed, desired_speed, distance, is_trying } = stride;
        let turned =
            plane::wrapped((heading - std::mem::replace(&mut self.heading, heading)).to_radians());
        self.is_stuck = (is_trying || self.has_plan())
            && speed.abs() <= STUCK_SPEED_SHARE * desired_speed.min(traits.speed)
            && turned.abs() < STUCK_SPEED_SHARE * max_turn(traits, dt);
        let elapsed = self.stuck_time + dt / traits.body_time();
        self.stuck_time = if self.is_stuck { elapsed } else { elapsed.min(0.0) };
        self.advance(speed * dt, turned);
        if distance.zip(self.least_distance).is_none_or(|(now, least)| now < least - traits.radius)
        {
            (self.least_distance, self.effort) = (distance, 0.0);
        }
        self.effort += turned.abs() / PI + (speed * dt).abs() / planning_range(traits);
        let is_at_work = self.has_plan() || turned.abs() > max_turn(traits, dt) / 2.0;
        self.is_waiting() || (is_at_work && !self.is_stuck && self.effort < MAX_EFFORT)
    }

    /// The speed for the present leg, which is below 0 in reverse. None without a plan.
    pub fn speed(&self, traits: &Traits) -> Option<f64> {
        let leg = *self.legs.last()?;
        let in_gear = self.legs.iter().rev().take_while(|it| it.is_in_gear_of(&leg));
        let (count, run) =
            in_gear.fold((0, 0.0), |(count, run), it| (count + 1, run + it.length.abs()));
        let braking = if count < self.legs.len() || self.is_parking() {
            traits.approach_speed(run + traits.radius / 20.0)
        } else {
            traits.speed
        };
        let radius = (leg.length / leg.turn).abs();
        let cornering = (traits.turn_rate.to_radians() * radius)
            .min((traits.acceleration * radius / 2.0).sqrt());
        Some(traits.speed.min(braking).min(cornering).copysign(leg.length))
    }

    /// The turn that goes with driving this far, in radians. A stride may reach into the next leg.
    pub fn turn_over(&self, mut driven: f64) -> f64 {
        let mut turn = 0.0;
        for (index, leg) in self.legs.iter().rev().enumerate() {
            if index == 0 && leg.length == 0.0 {
                return leg.turn;
            } else if index > 0 && leg.length * driven <= 0.0 {
                break;
            }
            let share = (driven / leg.length).min(1.0);
            (turn, driven) =
                (turn + share * leg.turn, if share < 1.0 { 0.0 } else { driven - leg.length });
        }
        turn
    }

    pub fn is_sound(&self) -> bool {
        are_moderate(&[&self.stuck_time, &self.heading, &self.least_distance, &self.effort])
            && self.ticket.is_none_or(|it| it.is_sound())
            && self.legs.iter().chain(&self.failed_leg).all(|leg| {
                are_moderate(&[&leg.length, &leg.turn]) && [leg.length, leg.turn] != [0.0; 2]
            })
    }

    pub fn is_waiting(&self) -> bool {
        self.ticket.is_some_and(|it| it.is_waiting())
    }

    /// Takes what the body has driven and turned off the plan.
    fn advance(&mut self, mut driven: f64, turned: f64) {
        while let Some(leg) = self.legs.last_mut() {
            let share = if leg.length == 0.0 { turned / leg.turn } else { driven / leg.length };
            if share < 0.999 {
                (leg.length, leg.turn) = (leg.length * (1.0 - share), leg.turn * (1.0 - share));
                return;
            }
            driven -= leg.length;
            self.legs.pop();
            if self.legs.last().is_some_and(|next| next.length * driven <= 0.0) {
                return;
            }
        }
    }
}
