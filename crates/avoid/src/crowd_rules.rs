//! The crowd rules, which act before ORCA: keep right, queue, and keep some room at the sides.
//!
//! ORCA alone lets a crowd press on from behind until it locks into an arch. Here each agent keeps
//! a time gap to the agents ahead of it, so no pressure builds up, and the agent in front never
//! waits.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use muster_geom::Vec2;

use crate::fetch::{MoverRefs, agents_in, prefetch};
use crate::grid::BLOCK;
use crate::lanes::{WideVec2, at_least, at_most, vectors};
use crate::neighbours::NeighbourLists;
use crate::{Avoidance, BLOCKS_PER_TASK, MAX_NEIGHBOURS, Mover, UNYIELDING_WEIGHT, parallel};

/// A neighbour is oncoming if the cosine between the two directions is below this.
const ONCOMING_COSINE: f32 = -0.5;
/// An agent sidesteps oncoming neighbours that are within this much walking time.
const LOOKAHEAD_SECONDS: f32 = 2.5;
// Lengths named `_DIAMETERS` are in units of the sum of the two agents' radii.
/// An agent sidesteps an oncoming neighbour that is within this distance of its line of travel.
const ONCOMING_OFFSET_DIAMETERS: f32 = 1.5;
/// An agent sidesteps to the right, unless the neighbour is farther than this to its right.
const KEEP_RIGHT_DIAMETERS: f32 = 0.4;
/// An agent queues behind a neighbour that is within this distance of its line of travel.
const QUEUE_OFFSET_DIAMETERS: f32 = 0.75;
/// The gap between two agents in a standing queue.
const STANDING_GAP_DIAMETERS: f32 = 0.05;
/// The gap that an agent tries to keep on each side.
const SIDE_GAP_DIAMETERS: f32 = 1.0;
/// The time gap that an agent keeps to the agent that it queues behind.
const TIME_GAP_SECONDS: f32 = 0.3;
/// The least share of its speed that an agent keeps behind a neighbour with the same goal.
const MIN_QUEUE_SPEED_SHARE: f32 = 0.1;
/// The least share of its speed that an agent keeps behind a neighbour with another goal.
const MIN_CROSSING_SPEED_SHARE: f32 = 0.7;
// The tangents of the largest angles by which an agent turns aside: for oncoming neighbours, for
// crossing neighbours, and for room at its sides.
const ONCOMING_TURN_TANGENT: f32 = 0.5;
const CROSSING_TURN_TANGENT: f32 = 1.0;
const CROWDING_TURN_TANGENT: f32 = 0.4;

impl Avoidance {
    /// Applies the crowd rules to each agent that has a course. The [result](Self::velocity) is
    /// relative to the course: x runs along it and y to its left, in shares of the course's speed.
    pub fn apply_crowd_rules(&mut self, movers: &[Mover]) {
        let Self { lanes, grid, nearest, velocities, .. } = self;
        parallel::for_each_chunk(velocities, BLOCKS_PER_TASK, |first, chunk| {
            prefetch(movers, &grid.agents[first..][..chunk.len()], &nearest[first..]);
            dispatch!(lanes.level(), simd => {
                for (block, velocities) in (first..).zip(chunk) {
                    if !nearest[block].is_asleep {
                        apply_to_block(simd, movers, &grid.agents[block], &nearest[block], velocities);
                    }
                }
            });
        });
    }
}

#[inline(always)]
fn apply_to_block<S: Simd>(
    simd: S,
    movers: &[Mover],
    agents: &[u32; BLOCK],
    nearest: &NeighbourLists,
    velocities: &mut [Vec2; BLOCK],
) {
    let mut neighbours = [const { None }; MAX_NEIGHBOURS];
    for lane in vectors::<S>() {
        let fetched = MoverRefs::new::<S>(movers, agents, lane);
        let own = WideCourse::new(simd, &fetched);
        if !own.has_course().any_true() {
            continue;
        }
        let [x, y, _, cruise_speed] = fetched.quad(simd, |mover| &mover.desired);
        let speed = own.direction.dot(WideVec2 { x, y });
        let (zero, is_crossed) = (S::f32s::splat(simd, 0.0), S::mask32s::splat(simd, false));
        let mut effects =
            RuleEffects { rightward: zero, crowding: zero, speed_limit: speed, is_crossed };
        let (own_agent, lookahead) =
            (agents_in(simd, agents, lane), cruise_speed * LOOKAHEAD_SECONDS);
        // Separate short loops let the processor overlap the loads, and then the square roots.
        for (other, others) in neighbours.iter_mut().zip(nearest.ranks()) {
            *other = Some(WideCourse::new(simd, &MoverRefs::new::<S>(movers, others, lane)));
        }
        for (other, others) in neighbours.iter().flatten().zip(nearest.ranks()) {
            let is_present = agents_in(simd, others, lane).simd_ne(own_agent) & other.has_course();
            effects.add_neighbour(simd, &own, other, lookahead, is_present);
        }
        let relative_velocity = effects.relative_velocity(simd, &own, speed, cruise_speed);
        WideVec2 { x: zero + 1.0, y: zero }
            .select(
                own.avoidance_weight.simd_eq(UNYIELDING_WEIGHT) | speed.simd_le(0.0),
                relative_velocity,
            )
            .store(velocities, lane);
    }
}

struct WideCourse<S: Simd> {
    position: WideVec2<S>,
    velocity: WideVec2<S>,
    radius: S::f32s,
    avoidance_weight: S::f32s,
    direction: WideVec2<S>,
    distance: S::f32s,
    goal: S::f32s,
}

impl<S: Simd> WideCourse<S> {
    #[inline(always)]
    fn new(simd: S, fetched: &MoverRefs<'_>) -> Self {
        let [x, y, vx, vy] = fetched.quad(simd, |mover| &mover.motion);
        let (position, velocity) = (WideVec2 { x, y }, WideVec2 { x: vx, y: vy });
        let [radius, _, avoidance_weight, _] = fetched.quad(simd, |mover| &mover.params);
        let [x, y, distance, goal] = fetched.quad(simd, |mover| &mover.course_or_intent);
        Self {
            position,
            velocity,
            radius,
            avoidance_weight,
            direction: WideVec2 { x, y },
            distance,
            goal,
        }
    }

    #[inline(always)]
    fn has_course(&self) -> S::mask32s {
        self.direction.dot(self.direction).simd_gt(0.0)
    }
}

/// The rules' effect on an agent, accumulated over its neighbours.
struct RuleEffects<S: Simd> {
    rightward: S::f32s,
    crowding: S::f32s,
    speed_limit: S::f32s,
    /// Whether the neighbour that sets `speed_limit` has another goal.
    is_crossed: S::mask32s,
}

impl<S: Simd> RuleEffects<S> {
    #[inline(always)]
    fn add_neighbour(
        &mut self,
        simd: S,
        own: &WideCourse<S>,
        other: &WideCourse<S>,
        lookahead: S::f32s,
        is_present: S::mask32s,
    ) {
        let zero = S::f32s::splat(simd, 0.0);
        let (offset, radius_sum) = (other.position.minus(own.position), own.radius + other.radius);
        let (along, lateral) = (offset.dot(own.direction), own.direction.cross(offset));
        let distance = (offset.dot(offset) + 1e-18).sqrt();
        let (gap, side_gap) = (distance - radius_sum, radius_sum * SIDE_GAP_DIAMETERS);
        let intrusion = at_most::<S>(at_least::<S>(side_gap - gap, zero), side_gap);
        self.crowding += is_present.select(lateral * intrusion / (distance * side_gap), zero);

        let is_ahead = is_present & along.simd_gt(0.0) & along.simd_le(own.distance + radius_sum);
        let has_same_goal = other.goal.simd_eq(own.goal);
        let is_oncoming =
            !has_same_goal & other.direction.dot(own.direction).simd_lt(ONCOMING_COSINE);
        let sidestep = at_least::<S>(lookahead - along, zero)
            * (own.avoidance_weight + own.avoidance_weight)
            / (lookahead * (own.avoidance_weight + other.avoidance_weight));
        let sidestep =
            lateral.simd_lt(radius_sum * -KEEP_RIGHT_DIAMETERS).select(-sidestep, sidestep);
        let is_head_on =
            is_ahead & is_oncoming & lateral.abs().simd_lt(radius_sum * ONCOMING_OFFSET_DIAMETERS);
        self.rightward += is_head_on.select(sidestep, zero);

        let goes_first = (has_same_goal & other.distance.simd_lt(own.distance))
            | (!has_same_goal & offset.dot(own.direction.plus(other.direction)).simd_gt(0.0));
        let limit = at_least::<S>(other.velocity.dot(own.direction), zero)
            + (gap - radius_sum * STANDING_GAP_DIAMETERS) * (1.0 / TIME_GAP_SECONDS);
        let is_in_queue =
            is_ahead & !is_oncoming & lateral.abs().simd_lt(radius_sum * QUEUE_OFFSET_DIAMETERS);
        let limits_speed = is_in_queue & goes_first & limit.simd_lt(self.speed_limit);
        self.speed_limit = limits_speed.select(limit, self.speed_limit);
        self.is_crossed = (limits_speed & !has_same_goal) | (!limits_speed & self.is_crossed);
    }

    #[inline(always)]
    fn relative_velocity(
        &self,
        simd: S,
        own: &WideCourse<S>,
        speed: S::f32s,
        cruise_speed: S::f32s,
    ) -> WideVec2<S> {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let speed_share = self.speed_limit / speed;
        // Agents held up by crossing neighbours all turn right, which makes a roundabout of a jam.
        let crossing_turn = self.is_crossed.select(at_most::<S>(one - speed_share, one), zero);
        // The turn fades out in the last second before the goal.
        let seconds_left = at_most::<S>(own.distance / cruise_speed, one);
        let turn_share = seconds_left * seconds_left * (seconds_left * -2.0 + 3.0);
        let rightward = at_most::<S>(at_least::<S>(self.rightward, -one), one);
        let crowding = at_most::<S>(at_least::<S>(self.crowding, -one), one);
        let aside = (rightward * ONCOMING_TURN_TANGENT
            + crossing_turn * CROSSING_TURN_TANGENT
            + crowding * CROWDING_TURN_TANGENT)
            * turn_share;
        let min_share =
            self.is_crossed.select(one * MIN_CROSSING_SPEED_SHARE, one * MIN_QUEUE_SPEED_SHARE);
        WideVec2 { x: one, y: -aside }
            .times(at_least::<S>(speed_share, min_share) / (aside * aside + 1.0).sqrt())
    }
}
