//! Manoeuvres: when a body that cannot step aside needs one, and how far it has come with it.

use std::f64::consts::PI;

use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, Spine, plane};
use serde::{Deserialize, Serialize};

use super::driver::backing_range;
use super::planner::{Problem, planning_range};
use super::{HullSolver, max_turn};
use crate::path::Path;
use crate::state::{Agents, State, StepBuffers, Traits};

/// A body is stuck while it moves, or swings its ends, at less than this share of its cruise speed
/// and turns at less than this share of its rate.
const STUCK_SPEED_SHARE: f64 = 0.04;
/// It plans a manoeuvre after being stuck for this long, and gives one up after as long again.
const STUCK_BODY_TIMES: f64 = 1.5;
/// A plan that has failed is not tried again for this long.
const RETRY_BODY_TIMES: f64 = 6.0;
/// A body that needs room to turn plans how to, if its path leads more than this far off its heading.
const SHARP_TURN_DEGREES: f64 = 60.0;
/// No manoeuvre is worth it for a goal this near.
const MIN_GOAL_DISTANCE_RADII: f64 = 0.5;
/// After this much effort without a gain, a body counts as held up, and is in time reported as blocked.
/// It then plans again only after being stuck for this long.
const MAX_EFFORT: f64 = 4.0;
const WEARY_BODY_TIMES: f64 = 30.0;
/// A plan can take much of a frame.
const MAX_PLANS_PER_STEP: usize = 2;

/// An arc, a straight run or a turn on the spot.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Leg {
    /// In metres; below 0 in reverse.
    pub length: f64,
    /// In radians, anticlockwise.
    pub turn: f64,
}

/// The state of a body that cannot step aside.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Manoeuvre {
    /// What is left of the plan, last leg first.
    legs: Vec<Leg>,
    /// In body times. Below 0 while the body waits to plan again.
    stuck_time: f64,
    /// The heading after the last step, in degrees.
    heading: f64,
    /// The shortest that its path has been, in metres, and its effort since: the half turns that it has
    /// turned, and the planning ranges that it has driven.
    least_distance: Option<f64>,
    effort: f64,
}

impl Manoeuvre {
    /// The present leg, and the speed for it, which is below 0 in reverse.
    pub(super) fn next(&self, traits: &Traits) -> Option<(Leg, f64)> {
        let leg = *self.legs.last()?;
        let in_gear = self.legs.iter().rev().take_while(|it| it.length * leg.length > 0.0);
        let (count, run) =
            in_gear.fold((0, 0.0), |(count, run), it| (count + 1, run + it.length.abs()));
        let braking = if count < self.legs.len() {
            traits.approach_speed(run + traits.radius / 20.0)
        } else {
            traits.speed
        };
        let radius = (leg.length / leg.turn).abs();
        let cornering = (traits.turn_rate.to_radians() * radius)
            .min((traits.acceleration * radius / 2.0).sqrt());
        Some((leg, traits.speed.min(braking).min(cornering).copysign(leg.length)))
    }

    pub fn is_sound(&self) -> bool {
        are_moderate(&[&self.stuck_time, &self.heading, &self.least_distance, &self.effort])
            && self.legs.iter().all(|leg| {
                are_moderate(&[&leg.length, &leg.turn]) && [leg.length, leg.turn] != [0.0; 2]
            })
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

impl HullSolver {
    /// Starts and drops manoeuvres, and has each body that is in one desire what its plan says.
    pub(super) fn plan_manoeuvres(
        &mut self,
        state: &State,
        buffers: &mut StepBuffers,
        paths: &[Path],
    ) {
        let mut plans_left = MAX_PLANS_PER_STEP;
        let groups = state.groups.all.iter().filter(|group| group.has_hulls);
        for &row in groups.flat_map(|group| &group.members) {
            let (hull, wish) = (buffers.avoidance.hulls()[row], buffers.desired[row].velocity);
            let drives =
                hull.is_on_rails() && wish != DVec2::ZERO && state.agents.location[row].is_active();
            let is_new = self.manoeuvres.get(row).is_none();
            let Some(own) = self.manoeuvres.keep_or_insert_if(row, drives) else { continue };
            if is_new {
                own.heading = state.agents.heading[row];
            }
            let is_stuck = own.stuck_time > STUCK_BODY_TIMES;
            let rests = own.effort >= MAX_EFFORT && own.stuck_time < WEARY_BODY_TIMES;
            let may_plan = own.stuck_time >= 0.0 && !rests;
            if is_stuck && !own.legs.is_empty() {
                (own.legs, own.stuck_time) = (Vec::new(), 0.0);
            } else if own.legs.is_empty()
                && may_plan
                && plans_left > 0
                && (is_stuck || self.faces_sharp_turn(state, buffers, row, &paths[row]))
            {
                plans_left -= 1;
                let legs = self.plan(state, buffers, row, &paths[row]);
                let stuck_time = if legs.is_empty() { -RETRY_BODY_TIMES } else { 0.0 };
                if let Some(own) = self.manoeuvres.get_mut(row) {
                    (own.legs, own.stuck_time) = (legs, stuck_time);
                }
            }
            if let Some((_, speed)) =
                self.manoeuvres.get(row).and_then(|it| it.next(&state.agents.traits[row]))
            {
                // On the spot, a desire of zero would let the body rest and drop its plan.
                buffers.desired[row].velocity = hull.forward().as_dvec2() * (speed + 1e-6);
            }
        }
    }

    /// Call this once the bodies have moved and turned.
    pub(super) fn follow_manoeuvres(
        &mut self,
        agents: &mut Agents,
        buffers: &StepBuffers,
        dt: f64,
    ) {
        for row in self.manoeuvres.rows() {
            let Some(own) = self.manoeuvres.get_mut(row) else { continue };
            let (traits, heading) = (&agents.traits[row], agents.heading[row]);
            let turned = plane::wrapped(
                (heading - std::mem::replace(&mut own.heading, heading)).to_radians(),
            );
            let speed =
                agents.velocity_xy(row).dot(buffers.avoidance.hulls()[row].forward().as_dvec2());
            let wanted = buffers.desired[row].velocity.length().min(traits.speed);
            let is_stuck = (self.bearings[row].is_trying || !own.legs.is_empty())
                && speed.abs() <= STUCK_SPEED_SHARE * wanted
                && turned.abs() < STUCK_SPEED_SHARE * max_turn(traits, dt);
            let elapsed = own.stuck_time + dt / traits.body_time();
            own.stuck_time = if is_stuck { elapsed } else { elapsed.min(0.0) };
            own.advance(speed * dt, turned);
            let distance = self.bearings[row].distance.map(f64::from);
            if distance
                .zip(own.least_distance)
                .is_none_or(|(now, least)| now < least - traits.radius)
            {
                (own.least_distance, own.effort) = (distance, 0.0);
            }
            own.effort += turned.abs() / PI + (speed * dt).abs() / planning_range(traits);
            // A body makes no headway while it turns or manoeuvres, and would else settle for where it is.
            let is_busy = !own.legs.is_empty() || turned.abs() > max_turn(traits, dt) / 2.0;
            if is_busy && !is_stuck && own.effort < MAX_EFFORT {
                agents.held_up_time[row] = 0.0;
            }
        }
    }

    /// Whether turning straight towards the path would fail for want of room.
    fn faces_sharp_turn(
        &self,
        state: &State,
        buffers: &StepBuffers,
        row: usize,
        path: &Path,
    ) -> bool {
        let (agents, traits) = (&state.agents, &state.agents.traits[row]);
        let Some((distance, at)) = self.bearings[row].distance.zip(agents.mesh_point(row)) else {
            return false;
        };
        let forward = buffers.avoidance.hulls()[row].forward().as_dvec2();
        let (offset, turn_radius) = (path.waypoint() - at.point, f64::from(traits.turn_radius));
        let is_inside_circle =
            offset.length_squared() < 2.0 * turn_radius * forward.perp_dot(offset).abs();
        if is_inside_circle && path.is_straight() {
            return f64::from(distance) > MIN_GOAL_DISTANCE_RADII * traits.radius;
        }
        let ahead = forward.dot(offset.normalize_or_zero());
        let is_sharp = ahead < plane::direction(SHARP_TURN_DEGREES.to_radians()).x;
        if !is_sharp || (ahead < -0.9 && f64::from(distance) < backing_range(traits)) {
            return false;
        }
        let (mut is_hemmed_in, room) = (false, traits.half_spine() + 2.0 * turn_radius);
        state.terrain.current(traits.mesh).walls_near(at, room, |_, _| is_hemmed_in = true);
        is_hemmed_in && room > 0.0
    }

    fn plan(&self, state: &State, buffers: &StepBuffers, row: usize, path: &Path) -> Vec<Leg> {
        let (agents, traits) = (&state.agents, &state.agents.traits[row]);
        let Some(start) = agents.mesh_point(row) else { return Vec::new() };
        let range = planning_range(traits);
        let (mut guide, mut left, mut ends_at_goal) = (vec![start.point], range, false);
        if self.bearings[row].distance.is_some() {
            for point in path.points() {
                let last = guide[guide.len() - 1];
                guide.push(last + plane::cap(point - last, left));
                left -= point.distance(last);
                if left <= 0.0 {
                    break;
                }
            }
            ends_at_goal = left > 0.0;
        } else {
            let ahead = start.point + buffers.desired[row].velocity.normalize_or_zero() * range;
            guide.push(state.terrain.current(traits.mesh).raycast_from(start, ahead).end.point);
        }
        let is_standing = |&other: &usize| agents.velocity_xy(other).length() < 0.2 * traits.speed;
        let body =
            |other: usize| -> (Spine, f64) { (agents.spine(other), agents.traits[other].radius) };
        let bodies: Vec<_> =
            buffers.avoidance.neighbours(row).filter(is_standing).map(body).collect();
        let (mesh, heading) =
            (state.terrain.current(traits.mesh), agents.heading[row].to_radians());
        let onward = (guide[guide.len() - 1] - guide[guide.len() - 2]).normalize_or_zero();
        Problem { mesh, traits, guide: &guide[1..], onward, ends_at_goal, bodies: &bodies }
            .solve(start, heading)
    }
}
