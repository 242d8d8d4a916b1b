//! How a formation's members steer.

use std::f64::consts::TAU;

use muster_avoid::{MAX_NEIGHBOURS, parallel};
use muster_geom::{DVec2, Random, plane};

use super::frame::Formation;
use super::layout::{SlotLayout, bids_per_step};
use super::rally::catch_up_speed;
use super::slot_context::span_of;
use super::springs::Springs;
use super::trajectory::Trajectory;
use super::{lloyd, wall_field};
use crate::goal::{
    Chunk, ChunkSteering, FormationBody, FormationGoal, MIN_CHUNKED_MEMBERS, SlotErrors, States,
    Steering,
};
use crate::state::{Context, DesiredMotion, Footprint, GroupState, Traits};

/// A member this near to a resting slot stands still.
const AT_SLOT_SPACINGS: f64 = 0.005;
/// A member this near to a resting slot is idle, and makes way for members that are still walking.
const IDLE_SPACINGS: f64 = 0.45;
/// A member farther than this from its slot may need a path round an obstacle.
const ASTRAY_SPACINGS: f64 = 1.0;
/// A member's path leads to where its slot will be after this time.
const LOOKAHEAD_SECONDS: f64 = 1.5;
/// From this distance off its slot, a member returns by Lloyd's iteration alone.
const FULL_LLOYD_SPACINGS: f64 = 0.25;
/// The rate at which a member closes on a resting slot, and on a moving slot.
const STANDING_GAIN_PER_SECOND: f64 = 3.5;
const MARCHING_GAIN_PER_SECOND: f64 = 1.5;
/// At full looseness, a member sways round its slot and faces aside by up to these amounts.
const MAX_SWAY_SPACINGS: f64 = 0.12;
const MAX_FACING_JITTER_DEGREES: f64 = 40.0;

/// A formation slows down to this pace, at the least, for members that lag.
const MIN_WAITING_PACE: f64 = 0.25;
/// Members that lag by more than this on average are stuck, unless they keep gaining this much.
const STUCK_LAG_SPACINGS: f64 = 0.9;
const MIN_LAG_GAIN_SPACINGS: f64 = 0.2;

impl Formation {
    pub(super) fn steer(
        &mut self,
        steering: &mut Steering<'_>,
        group: &GroupState,
        goal: &mut FormationGoal,
    ) {
        let members = &group.members;
        if let Some(&row) =
            members.first().filter(|&&row| goal.is_on_mission() && steering.is_review_step(row))
        {
            let SlotLayout { extent, spacing, .. } = self.layout;
            let (front, diagonal) = (extent.max.x + group.traits.radius, extent.size().length());
            let body = FormationBody {
                centre: self.frame.pose.centre,
                front,
                diagonal,
                spacing,
                speed: group.traits.speed,
                row,
            };
            self.needs_plan |= goal.pursue_mission(steering, body);
        }
        if goal.release_files(steering, group, self.heading(), self.layout.spacing) {
            self.dismiss(goal);
        }
        if let Some(trajectory) = &self.trajectory {
            let stops = goal.destination().map_or(&[][..], |it| &it.stops[..]);
            let unplanned = stops
                .last()
                .filter(|_| trajectory.is_partial)
                .map_or(0.0, |goal| trajectory.frame_in(f64::MAX).pose.centre.distance(goal.xy()));
            goal.keep_time(steering.time, trajectory.time_left() + unplanned / group.traits.speed);
        }
        if self.is_dismissed || self.is_asleep(steering, members, goal) {
            return;
        }
        self.update_rally_point();
        if self.pace > 0.0 && self.frame.flow < 0.5 && !members.is_empty() {
            steering.footprints.push(self.footprint(steering, group));
        }
        let spacing = self.layout.spacing;
        // An auction has one bidder at a time, but its next step can run beside the members.
        let running =
            self.layout.running_assignment().filter(|_| members.len() >= MIN_CHUNKED_MEMBERS);
        if let Some(mut assignment) = running.map(std::mem::take) {
            parallel::join(
                || assignment.run_ahead(bids_per_step(members.len())),
                || self.steer_members(steering, group),
            );
            if let Some(lent) = self.layout.running_assignment() {
                *lent = assignment;
            }
        } else {
            self.steer_members(steering, group);
        }
        let front = self.layout.extent.max.x.max(0.0) + spacing;
        let awaits_plan = self.needs_plan && goal.destination().is_some() && !goal.is_on_mission();
        if goal.file_out(
            steering,
            group,
            (self.frame.pose.centre, front),
            self.trajectory.is_some() || awaits_plan,
        ) {
            self.dismiss(goal);
        }
        self.wait_for_laggards(steering, members);
        let is_marching = awaits_plan
            || self.is_under_way(goal)
            || (self.trajectory.is_some() && self.pace > 0.0);
        let slots = SlotErrors { group, errors: &self.slot_errors, spacing };
        goal.track_arrival(steering, slots, !is_marching && !self.layout.is_busy());
    }

    fn steer_members(&mut self, steering: &mut Steering<'_>, group: &GroupState) {
        let members = &group.members;
        let is_strained = self.move_slots(steering, group);
        let stiffness = if is_strained { group.settings.stiffness_or_default() } else { 0.0 };
        let mut springs = std::mem::take(&mut self.springs);
        springs.resize(members.len(), Springs::default());
        let steer = |chunk: &mut Chunk<'_, Springs, ()>| {
            let Chunk { steering, tasks, states: springs, .. } = chunk;
            for (member, row) in chunk.members.clone() {
                if !tasks[row].is_in_ranks(group.is_squad) {
                    continue;
                }
                let (springs, slot_velocity) =
                    (&mut springs[member], steering.desired_velocity(row));
                if !springs.are_settled && steering.is_review_step(row) {
                    *springs = self.connect_springs(steering, members, member);
                }
                if let Some(velocity) =
                    self.keep_slot(steering, (member, row), slot_velocity, (springs, stiffness))
                {
                    let facing = Some(self.facing_of(member, slot_velocity));
                    steering.desire(row, DesiredMotion::at(velocity).facing(facing));
                    continue;
                }
                if !self.rejoin(steering, member, row, slot_velocity) {
                    let velocity = self.follow_slot(
                        steering,
                        member,
                        row,
                        slot_velocity,
                        (springs, stiffness),
                    );
                    let is_idle = slot_velocity == DVec2::ZERO
                        && self.slot_errors[member].length() < IDLE_SPACINGS * self.layout.spacing;
                    let facing = Some(self.facing_of(member, slot_velocity));
                    steering
                        .desire(row, DesiredMotion::at(velocity).facing(facing).idle_if(is_idle));
                }
                if steering.is_deferred(row) {
                    steering.set_desired_velocity(row, slot_velocity);
                }
            }
        };
        steering.steer_in_chunks(members, (States::ByMember(&mut springs), &mut ()), steer, drop);
        self.springs = springs;
    }

    fn footprint(&self, context: &Context<'_>, group: &GroupState) -> Footprint {
        let velocity = (self.next_frame.pose.centre - self.frame.pose.centre) / context.dt;
        let extent = self.layout.extent.grown(group.traits.radius);
        Footprint { pose: self.frame.pose, extent, span: span_of(context.agents, group), velocity }
    }

    /// Finds each member's offset from its slot, and sets its desired velocity to the slot's
    /// velocity. Tells whether any member is off its slot.
    fn move_slots(&mut self, steering: &mut Steering<'_>, group: &GroupState) -> bool {
        let members = &group.members;
        let (mut slot_errors, dt) = (std::mem::take(&mut self.slot_errors), steering.dt);
        slot_errors.resize(members.len(), DVec2::ZERO);
        let (now, next) = (self.slot_to_world(self.frame), self.slot_to_world(self.next_frame));
        let (at_slot, per_second) = (AT_SLOT_SPACINGS * self.layout.spacing, 1.0 / dt);
        let move_slots = |chunk: &mut Chunk<'_, DVec2, ()>| {
            let mut is_strained = false;
            for (member, row) in chunk.members.clone() {
                let mut error = DVec2::ZERO;
                if chunk.tasks[row].is_in_ranks(group.is_squad) {
                    let (slot, next_slot) =
                        (self.slot(member, &now, 0.0), self.slot(member, &next, dt));
                    error = chunk.steering.agents.point(row) - slot;
                    chunk.steering.set_desired_velocity(row, (next_slot - slot) * per_second);
                }
                chunk.states[member] = error;
                is_strained |= error.length_squared() > at_slot * at_slot;
            }
            is_strained
        };
        let (errors, mut is_strained) = (States::ByMember(&mut slot_errors), false);
        steering.steer_in_chunks(members, (errors, &mut ()), move_slots, |it| is_strained |= it);
        self.slot_errors = slot_errors;
        is_strained
    }

    /// Slows the formation for members that lag, but not for members that are cut off.
    fn wait_for_laggards(&mut self, steering: &Steering<'_>, members: &[usize]) {
        let far = SlotErrors::PRESENT_SPACINGS * self.layout.spacing;
        let counts = |(error, &row): (&DVec2, &usize)| {
            error.length_squared() < far * far || steering.path(row).shortfall() < far
        };
        let errors = self.slot_errors.iter().zip(members).filter(|&it| counts(it)).map(|it| *it.0);
        // While a rigid shape is laid out anew, only the error that members have in common is lag.
        let total = if self.layout.is_busy() && self.frame.flow == 0.0 {
            errors.sum::<DVec2>().length()
        } else {
            errors.map(|error| f64::from(error.as_vec2().length())).sum()
        };
        let lag = total / self.slot_errors.len().max(1) as f64 / self.layout.spacing;
        self.sustainable_pace = (1.5 - lag).clamp(MIN_WAITING_PACE, 1.0);
        match members.first().filter(|_| lag > STUCK_LAG_SPACINGS && self.frame.flow > 0.0) {
            Some(&row) => drop(self.lag.update(lag, MIN_LAG_GAIN_SPACINGS, steering.body_dt(row))),
            None => self.lag = Default::default(),
        }
    }

    /// Whether the formation stands in shape with no agent moving near it. It wakes now and then to make sure.
    fn is_asleep(&self, steering: &Steering<'_>, members: &[usize], goal: &FormationGoal) -> bool {
        let mut locations = members.iter().map(|&row| steering.agents.location(row));
        goal.is_idle()
            && self.trajectory.is_none()
            && self.intruders.is_empty()
            && !self.layout.is_busy()
            && members.first().is_some_and(|&row| !steering.is_replan_step(row))
            && locations.all(|location| location.is_asleep && location.is_resting)
    }

    /// The point of the world at which a member should be, `seconds_ahead` from now.
    #[inline(always)]
    fn slot(&self, member: usize, to_world: &impl Fn(DVec2) -> DVec2, seconds_ahead: f64) -> DVec2 {
        let mut offset = self.layout.offset(member, seconds_ahead);
        if let Some(trajectory) = self.trajectory.as_ref().filter(|_| self.layout.looseness > 0.0) {
            offset += self.sway(member, trajectory, seconds_ahead);
        }
        let slot = to_world(offset);
        self.intruders
            .iter()
            .fold(slot, |moved, intruder| moved + intruder.shift(slot, seconds_ahead))
    }

    fn sway(&self, member: usize, trajectory: &Trajectory, seconds_ahead: f64) -> DVec2 {
        let (mut random, clock) =
            (Random::keyed(&[member as u64]), trajectory.clock + self.pace * seconds_ahead);
        let sway = plane::ease(clock.min(trajectory.time_left()) / 3.0)
            * MAX_SWAY_SPACINGS
            * self.layout.looseness
            * self.layout.spacing;
        plane::direction(random.between(0.0, TAU) + random.between(-0.8, 0.8) * clock) * sway
    }

    /// In degrees. In a flowing formation, each member faces along its slot's velocity.
    #[inline]
    fn facing_of(&self, member: usize, slot_velocity: DVec2) -> f64 {
        let ahead = if self.frame.flow > 0.0 && slot_velocity != DVec2::ZERO {
            plane::angle_of(slot_velocity)
        } else {
            self.heading()
        };
        if self.layout.looseness == 0.0 {
            return ahead.to_degrees();
        }
        ahead.to_degrees()
            + self.layout.looseness
                * Random::keyed(&[member as u64])
                    .between(-MAX_FACING_JITTER_DEGREES, MAX_FACING_JITTER_DEGREES)
    }

    fn connect_springs(
        &self,
        steering: &ChunkSteering<'_>,
        members: &[usize],
        member: usize,
    ) -> Springs {
        let (agents, row, slots) = (steering.agents, members[member], &self.layout.slots);
        // Most groups fill a run of rows.
        let member_in = |row: usize| {
            let guess = row.wrapping_sub(members[0]);
            if members.get(guess) == Some(&row) {
                Some(guess)
            } else {
                members.binary_search(&row).ok()
            }
        };
        let (mut neighbours, mut count) = ([(0, [DVec2::ZERO; 2]); MAX_NEIGHBOURS], 0);
        for (entry, other) in
            neighbours.iter_mut().zip(steering.neighbours(row).filter_map(member_in))
        {
            let offset = agents.point(members[other]) - agents.point(row);
            (*entry, count) = ((other, [offset, slots[other] - slots[member]]), count + 1);
        }
        let is_settled = count > 0
            && !self.layout.is_busy()
            && self.slot_errors[member].length() < FULL_LLOYD_SPACINGS * self.layout.spacing;
        Springs::connect(&neighbours[..count], self.layout.spacing, is_settled)
    }

    /// The velocity of a member that marches in its place, away from walls; none for any other. Most
    /// members do, and this is the little of [`Self::follow_slot`] that they need.
    #[inline(always)]
    fn keep_slot(
        &self,
        steering: &mut ChunkSteering<'_>,
        (member, row): (usize, usize),
        slot_velocity: DVec2,
        (springs, stiffness): (&Springs, f64),
    ) -> Option<DVec2> {
        let (error, agents, spacing) =
            (self.slot_errors[member], steering.agents, self.layout.spacing);
        let in_place = SlotErrors::IN_PLACE_SPACINGS * spacing;
        let is_on_storey =
            self.frame.z.is_none_or(|z| (z - agents.xyz(row).z).abs() <= agents.traits(row).height);
        if error.length_squared() > in_place * in_place
            || slot_velocity == DVec2::ZERO
            || agents.location(row).is_by_wall()
            || !is_on_storey
        {
            return None;
        }
        if steering.is_review_step(row) {
            steering.clear_path(row);
        }
        let velocity = slot_velocity - error * MARCHING_GAIN_PER_SECOND;
        Some(if stiffness > 0.0 {
            velocity + self.spring_pull(member, (springs, stiffness), agents.traits(row))
        } else {
            velocity
        })
    }

    #[inline]
    fn spring_pull(
        &self,
        member: usize,
        (springs, stiffness): (&Springs, f64),
        traits: &Traits,
    ) -> DVec2 {
        plane::cap(
            springs.pull(member, &self.slot_errors, self.layout.spacing, stiffness),
            traits.speed,
        )
    }

    #[inline(never)]
    fn follow_slot(
        &self,
        steering: &mut ChunkSteering<'_>,
        member: usize,
        row: usize,
        slot_velocity: DVec2,
        (springs, stiffness): (&Springs, f64),
    ) -> DVec2 {
        let (traits, point) = (steering.agents.traits(row), steering.agents.point(row));
        let mut to_slot = -self.slot_errors[member];
        let wall = steering.walls(row).first();
        let is_astray = to_slot.length() > ASTRAY_SPACINGS * self.layout.spacing;
        let mut side = slot_velocity;
        if is_astray || wall.is_some() {
            let goal =
                steering.on_own_storey(row, point + to_slot + slot_velocity * LOOKAHEAD_SECONDS);
            if let Some(waypoint) = steering.next_waypoint(row, goal, None) {
                let path = steering.path(row);
                if !path.is_straight() {
                    side = waypoint - point;
                    if is_astray || slot_velocity == DVec2::ZERO {
                        return (waypoint - point).normalize_or_zero()
                            * catch_up_speed(traits, slot_velocity);
                    }
                } else if slot_velocity == DVec2::ZERO {
                    to_slot = path.end() - point;
                }
            }
        } else if steering.is_review_step(row) {
            steering.clear_path(row);
        }
        if slot_velocity == DVec2::ZERO && to_slot.length() < AT_SLOT_SPACINGS * self.layout.spacing
        {
            return DVec2::ZERO;
        }
        let agents = steering.agents;
        let mut correction = to_slot;
        // A member with a role may have to pass through the ranks, which Lloyd's iteration never
        // does.
        if self.layout.reassigns_slots()
            && agents.role(row).is_none()
            && to_slot.length() > SlotErrors::IN_PLACE_SPACINGS * self.layout.spacing
        {
            let disorder =
                plane::ease(to_slot.length() / (FULL_LLOYD_SPACINGS * self.layout.spacing));
            let others = steering.neighbours(row).map(|other| agents.point(other));
            correction =
                to_slot.lerp(lloyd::step(point, to_slot, self.layout.spacing, others), disorder);
        }
        let gain = if slot_velocity == DVec2::ZERO {
            STANDING_GAIN_PER_SECOND
        } else {
            MARCHING_GAIN_PER_SECOND
        };
        let (mut closing, braking_squared) =
            (correction * gain, traits.acceleration * to_slot.length());
        // Most members are far below the cap, and need not wait for its roots.
        if closing.length_squared() > 0.99 * braking_squared.min(traits.speed * traits.speed) {
            closing = plane::cap(closing, braking_squared.sqrt().min(traits.speed));
        }
        let mut velocity = slot_velocity + closing;
        if slot_velocity != DVec2::ZERO && stiffness > 0.0 {
            velocity += self.spring_pull(member, (springs, stiffness), traits);
        }
        if let Some(wall) = wall {
            velocity += wall_field::push(wall, slot_velocity, side, self.layout.spacing);
        }
        velocity
    }
}
