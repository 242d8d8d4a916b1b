//! The crowd rule, by which agents that follow paths get past each other: queue, push and dodge.
//!
//! ORCA alone lets a crowd press on from behind until it locks into a crystal. Here an agent slows
//! down behind those who go its way, keeps a little off everyone, and steps across the velocity at
//! which it closes on others. Lanes and stripes follow from those three sums.
//!
//! Processors disagree on the sign of `min(0, -0)`. No such zero divides here, so its sign reaches
//! only a result that is zero too, and adding 0 to the results makes them the same everywhere.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use itertools::izip;
use muster_geom::Vec2;

use crate::fetch::{MoverRefs, agents_in, prefetch};
use crate::grid::BLOCK;
use crate::lanes::{WideVec2, bits_of_vector, load, set_bits, vectors};
use crate::neighbours::NeighbourLists;
use crate::{
    Avoidance, BLOCKS_PER_TASK, MAX_NEIGHBOURS, Mover, UNYIELDING_WEIGHT, Wall, Walls, parallel,
};

/// An agent feels the bodies and walls that are within this much walking time of its own body.
const ROOM_SECONDS: f32 = 0.33;
/// The limits of that gap, so that slow and fast bodies pack alike.
const MIN_ROOM_RADII: f32 = 1.0;
const MAX_ROOM_RADII: f32 = 3.0;

/// A queue answers to the gap that there will be after this time.
const QUEUE_FORESIGHT_SECONDS: f32 = 0.35;
/// An agent gives up this share of its speed for each neighbour that it touches straight ahead.
const QUEUE_GAIN: f32 = 0.93;
/// An agent in a queue still wants this share of its speed, so that every gap gets filled.
const MIN_QUEUE_SPEED_SHARE: f32 = 0.15;

/// The share of its speed at which an agent moves off a neighbour, or a wall, that it touches.
const PUSH_GAIN: f32 = 0.55;
const WALL_PUSH_GAIN: f32 = 1.0;

/// The sideways speed for each unit of closing speed.
const DODGE_GAIN: f32 = 5.0;
/// The share of actual velocities in the closing velocity. They damp the dodge, and the preferred
/// velocities that make up the rest keep it alive in a standstill.
const ACTUAL_VELOCITY_SHARE: f32 = 0.65;
/// The dodge fades out over this much walking time, or over this distance if that is more.
const DODGE_RANGE_SECONDS: f32 = 3.0;
const MIN_DODGE_RANGE_RADII: f32 = 10.0;
/// A neighbour that would pass farther than this from the agent's centre is not dodged.
const DODGE_WIDTH_RADII: f32 = 3.0;
/// An agent dodges to the right, unless the neighbour would pass this far to its right.
const KEEP_RIGHT_RADII: f32 = 0.15;

/// A body that covers its radius in less time than this would overshoot with each push and dodge.
const MIN_AGILE_BODY_SECONDS: f32 = 0.12;

/// Two agents with different goals oppose each other if the cosine between their courses is below this.
const OPPOSED_COSINE: f32 = 0.5;
/// Wariness falls by this much each time that it is handed on, so it reaches through a long stream.
const WARINESS_LOSS: f32 = 1.0 / 128.0;
/// An agent that is not wary needs no more than this walking time from centre to centre, if that leaves this gap.
const CLOSE_HEADWAY_SECONDS: f32 = 0.635;
const MIN_CLOSE_ROOM_RADII: f32 = 0.75;
/// With the full gain, such an agent would fidget in a queue.
const CALM_DODGE_GAIN: f32 = 3.5;
/// The share of the queue's brake that turns such an agent towards the freer side, where no wall is near.
const SPREAD_GAIN: f32 = 1.0;

/// What the crowd rule makes of an agent's course.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reaction {
    /// The velocity in shares of the course's speed: x runs along the course and y to its left.
    pub swerve: Vec2,
    /// The agent's next [wariness](Mover::set_wariness).
    pub wariness: f32,
}

impl Avoidance {
    /// Applies the crowd rule to each agent that has a course.
    pub fn apply_crowd_rules(&mut self, movers: &[Mover], walls: &Walls) {
        let Self { lanes, grid, nearest, reactions, .. } = self;
        let lanes_by_walls = walls.lanes_in(grid);
        reactions.resize(nearest.len(), Default::default());
        parallel::for_each_chunk(reactions, BLOCKS_PER_TASK, |first, chunk| {
            prefetch(movers, &grid.agents[first..][..chunk.len()], &nearest[first..]);
            dispatch!(lanes.level(), simd => {
                let mut encounters = [Encounter::none(simd); MAX_NEIGHBOURS];
                for (block, reactions) in (first..).zip(chunk) {
                    if !nearest[block].is_asleep {
                        let (lists, walls) = ((&grid.agents[block], &nearest[block]), (walls, lanes_by_walls[block]));
                        apply_to_block(simd, movers, lists, walls, &mut encounters, reactions);
                    }
                }
            });
        });
    }

    /// The latest result of the crowd rule, for an agent that had a course and was awake.
    #[inline]
    pub fn reaction(&self, agent: usize) -> Reaction {
        let slot = self.grid.slot_of[agent] as usize;
        self.reactions
            .as_flattened()
            .get(slot)
            .copied()
            .unwrap_or(Reaction { swerve: Vec2::X, wariness: 0.0 })
    }
}

#[inline(always)]
fn apply_to_block<S: Simd>(
    simd: S,
    movers: &[Mover],
    (agents, nearest): (&[u32; BLOCK], &NeighbourLists),
    (walls, lanes_by_walls): (&Walls, u16),
    encounters: &mut [Encounter<S>; MAX_NEIGHBOURS],
    reactions: &mut [Reaction; BLOCK],
) {
    for lane in vectors::<S>() {
        let own = WideCourse::new(simd, &MoverRefs::new::<S>(movers, agents, lane));
        if !own.has_course().any_true() {
            continue;
        }
        let (own_agent, mut sums) = (agents_in(simd, agents, lane), Sums::new(simd, &own));
        let (mut wall_pushes, by_walls) = ([0.0; BLOCK], bits_of_vector::<S>(lanes_by_walls, lane));
        if by_walls != 0 {
            let (mut is_in_the_open, inverse_room) = ([1.0; BLOCK], sums.inverse_room);
            for k in set_bits(by_walls) {
                let agent = agents[lane + k] as usize;
                is_in_the_open[k] = f32::from(walls.of(agent).is_empty());
                wall_pushes[k] =
                    wall_push(walls.of(agent), &movers[agent], inverse_room.as_slice()[k]);
            }
            sums.spread_gain *= load(simd, &is_in_the_open, 0);
        }
        // In a loop of their own, the slow square roots run beside the loads, and nothing waits for them.
        for (encounter, others) in encounters.iter_mut().zip(nearest.ranks()) {
            let other = WideCourse::new(simd, &MoverRefs::new::<S>(movers, others, lane));
            let is_present = agents_in(simd, others, lane).simd_ne(own_agent) & other.has_course();
            *encounter = Encounter::of(simd, &own, &other, is_present);
        }
        for encounter in &encounters[..nearest.ranks().len()] {
            sums.add(simd, &own, encounter);
        }
        let WideVec2 { x, y } = sums.relative_velocity(simd, &own, load(simd, &wall_pushes, 0));
        let [x, y, wariness] = [x + 0.0, y + 0.0, sums.wariness + 0.0];
        for (reaction, &x, &y, &wariness) in
            izip!(&mut reactions[lane..], x.as_slice(), y.as_slice(), wariness.as_slice())
        {
            *reaction = Reaction { swerve: Vec2::new(x, y), wariness };
        }
    }
}

/// The push to the left. Walls push only sideways, or a narrow door would stop a lone walker.
#[inline(always)]
fn wall_push(walls: &[Wall], mover: &Mover, inverse_room: f32) -> f32 {
    let push = |wall: &Wall| {
        let nearness = (1.0 - wall.distance * inverse_room).clamp(0.0, 1.0);
        WALL_PUSH_GAIN * nearness * nearness * mover.course().direction.perp_dot(wall.normal)
    };
    walls.iter().fold(0.0, |sum, wall| sum + push(wall))
}

struct WideCourse<S: Simd> {
    position: WideVec2<S>,
    velocity: WideVec2<S>,
    preferred: WideVec2<S>,
    cruise_speed: S::f32s,
    radius: S::f32s,
    avoidance_weight: S::f32s,
    direction: WideVec2<S>,
    distance: S::f32s,
    goal: S::f32s,
    wariness: S::f32s,
}

impl<S: Simd> WideCourse<S> {
    #[inline(always)]
    fn new(simd: S, fetched: &MoverRefs<'_>) -> Self {
        let [x, y, radius, _] = fetched.quad(simd, |mover| &mover.body);
        let [vx, vy, _, avoidance_weight] = fetched.quad(simd, |mover| &mover.motion);
        let (position, velocity) = (WideVec2 { x, y }, WideVec2 { x: vx, y: vy });
        let [x, y, wariness, cruise_speed] = fetched.quad(simd, |mover| &mover.desired);
        let preferred = WideVec2 { x, y };
        let [x, y, distance, goal] = fetched.quad(simd, |mover| &mover.course_or_intent);
        let direction = WideVec2 { x, y };
        Self {
            position,
            velocity,
            preferred,
            cruise_speed,
            radius,
            avoidance_weight,
            direction,
            distance,
            goal,
            wariness,
        }
    }

    #[inline(always)]
    fn has_course(&self) -> S::mask32s {
        self.direction.dot(self.direction).simd_gt(0.0)
    }
}

/// How an agent stands to one neighbour. Velocities are the agent's own less the neighbour's.
#[derive(Clone, Copy)]
struct Encounter<S: Simd> {
    offset: WideVec2<S>,
    distance: S::f32s,
    radius_sum: S::f32s,
    actual_velocity: WideVec2<S>,
    /// A blend of the actual and the preferred velocities, in m/s.
    closing: WideVec2<S>,
    closing_speed: S::f32s,
    /// One over the product of the distance and the closing speed: one division serves for both.
    inverse_product: S::f32s,
    /// One over the mean of the two radii.
    per_radius: S::f32s,
    /// The sum of the two directions, times half the cosine between them; zero if they diverge.
    common_direction: WideVec2<S>,
    /// The weights decide which of the two makes room; equals have a share of 1 each.
    share: S::f32s,
    wariness: S::f32s,
}

impl<S: Simd> Encounter<S> {
    #[inline(always)]
    fn none(simd: S) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        let nought = WideVec2 { x: zero, y: zero };
        Self {
            offset: nought,
            distance: zero,
            radius_sum: zero,
            actual_velocity: nought,
            closing: nought,
            closing_speed: zero,
            inverse_product: zero,
            per_radius: zero,
            common_direction: nought,
            share: zero,
            wariness: zero,
        }
    }

    /// Where the neighbour is not present, the encounter adds nothing to any sum.
    #[inline(always)]
    fn of(simd: S, own: &WideCourse<S>, other: &WideCourse<S>, is_present: S::mask32s) -> Self {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let (offset, radius_sum) = (other.position.minus(own.position), own.radius + other.radius);
        let (actual_velocity, preferred) =
            (own.velocity.minus(other.velocity), own.preferred.minus(other.preferred));
        let closing =
            preferred.plus(actual_velocity.minus(preferred).times(one * ACTUAL_VELOCITY_SHARE));
        let (distance, closing_speed) =
            ((offset.dot(offset) + 1e-18).sqrt(), (closing.dot(closing) + 1e-12).sqrt());
        let weight_sum = own.avoidance_weight + other.avoidance_weight;
        let per_both = one * 2.0 / (radius_sum * weight_sum);
        let cosine = own.direction.dot(other.direction);
        let is_opposed = own.goal.simd_ne(other.goal) & cosine.simd_lt(OPPOSED_COSINE);
        let alike = is_present.select(cosine.max(zero) * 0.5, zero);
        Self {
            offset,
            distance,
            radius_sum,
            actual_velocity,
            closing,
            closing_speed,
            inverse_product: one / (distance * closing_speed),
            per_radius: per_both * weight_sum,
            common_direction: own.direction.plus(other.direction).times(alike),
            share: is_present.select(per_both * (own.avoidance_weight * radius_sum), zero),
            wariness: is_present
                .select(is_opposed.select(one, other.wariness - WARINESS_LOSS), zero),
        }
    }
}

/// The rule's sums over one agent's neighbours, in shares of the agent's speed.
struct Sums<S: Simd> {
    queue: S::f32s,
    /// The pushes and the dodges.
    aside: WideVec2<S>,
    inverse_room: S::f32s,
    inverse_dodge_range: S::f32s,
    /// Below 1 for a body that is too fast for its size to shuffle and sidestep in proportion.
    agility: S::f32s,
    /// For each m/s of closing speed.
    dodge_gain: S::f32s,
    spread_gain: S::f32s,
    wariness: S::f32s,
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn new(simd: S, own: &WideCourse<S>) -> Self {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let room = (own.cruise_speed * ROOM_SECONDS)
            .max(own.radius * MIN_ROOM_RADII)
            .min(own.radius * MAX_ROOM_RADII);
        let close_room = (own.cruise_speed * CLOSE_HEADWAY_SECONDS - own.radius * 2.0)
            .max(own.radius * MIN_CLOSE_ROOM_RADII);
        let is_wary = own.wariness.simd_gt(0.0);
        let dodge_range =
            (own.cruise_speed * DODGE_RANGE_SECONDS).max(own.radius * MIN_DODGE_RANGE_RADII);
        let head_on_speed = own.cruise_speed * 2.0;
        Self {
            queue: zero,
            dodge_gain: is_wary.select(one * DODGE_GAIN, one * CALM_DODGE_GAIN) / head_on_speed,
            spread_gain: is_wary.select(zero, one * SPREAD_GAIN),
            wariness: zero,
            aside: WideVec2 { x: zero, y: zero },
            inverse_room: one / is_wary.select(room, close_room.min(room)),
            // Those who are beyond the agent's goal are not in its way.
            inverse_dodge_range: one / dodge_range.min(own.distance + own.radius * 2.0),
            agility: (own.radius / (own.cruise_speed * MIN_AGILE_BODY_SECONDS)).min(one),
        }
    }

    #[inline(always)]
    fn add(&mut self, simd: S, own: &WideCourse<S>, encounter: &Encounter<S>) {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let Encounter { offset, distance, closing, inverse_product, per_radius, .. } = *encounter;
        let (towards, per_speed) =
            (offset.times(inverse_product * encounter.closing_speed), inverse_product * distance);
        self.wariness = self.wariness.max(encounter.wariness);

        // Of any two that go the same way, only one is ahead of the other.
        let ahead = towards.dot(encounter.common_direction).max(zero);
        let gap = distance - encounter.radius_sum;
        let gap_to_come = gap - encounter.actual_velocity.dot(towards) * QUEUE_FORESIGHT_SECONDS;
        let queue = ahead * (one - gap_to_come * self.inverse_room).max(zero).min(one);
        self.queue += queue;
        let across = own.direction.left();
        let spread = across.times(queue * (across.dot(towards) * self.spread_gain));

        let nearness = (one - gap * self.inverse_room).max(zero).min(one);
        let push = towards.times(nearness * nearness * PUSH_GAIN);

        let (along, miss) =
            (offset.dot(closing) * per_speed, closing.cross(offset) * per_radius * per_speed);
        let fade = (along * per_radius).max(zero).min(one)
            * (one - along * self.inverse_dodge_range).max(zero);
        let side = (miss + KEEP_RIGHT_RADII).max(-one).min(one)
            * (one - miss.abs() * (1.0 / DODGE_WIDTH_RADII)).max(zero);
        let dodge = closing.left().times(fade * self.dodge_gain * side);

        self.aside = self.aside.minus(push.plus(spread).plus(dodge).times(encounter.share));
    }

    #[inline(always)]
    fn relative_velocity(&self, simd: S, own: &WideCourse<S>, wall_push: S::f32s) -> WideVec2<S> {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        // Stepping aside fades out in the last second before the goal.
        let seconds_left = (own.distance / own.cruise_speed).min(one);
        let fade = seconds_left * seconds_left * (seconds_left * -2.0 + 3.0) * self.agility;
        let forward = (one - self.queue * QUEUE_GAIN).max(self.agility * MIN_QUEUE_SPEED_SHARE);
        let velocity = WideVec2::<S> {
            x: forward + own.direction.dot(self.aside) * fade,
            y: (own.direction.cross(self.aside) + wall_push) * fade,
        };
        let capped = velocity.times(one / velocity.dot(velocity).sqrt().max(one));
        WideVec2 { x: one, y: zero }.select(own.avoidance_weight.simd_eq(UNYIELDING_WEIGHT), capped)
    }
}
