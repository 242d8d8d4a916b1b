//! The crowd rule, by which agents that follow paths get past each other: queue, push and dodge.
//!
//! ORCA alone lets a crowd press on from behind until it locks into a crystal. Here an agent slows
//! down behind those who go its way, keeps a little off everyone, and steps across the velocity at
//! which it closes on others. Lanes and stripes follow from those three sums.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use itertools::izip;
use muster_geom::Vec2;

use crate::fetch::{MoverRefs, agents_in, prefetch};
use crate::grid::BLOCK;
use crate::lanes::{WideVec2, at_least, at_most, clamped, vectors};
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
        let walls = (!walls.is_empty()).then_some(walls);
        reactions.resize(nearest.len(), Default::default());
        parallel::for_each_chunk(reactions, BLOCKS_PER_TASK, |first, chunk| {
            prefetch(movers, &grid.agents[first..][..chunk.len()], &nearest[first..]);
            dispatch!(lanes.level(), simd => {
                for (block, reactions) in (first..).zip(chunk) {
                    if !nearest[block].is_asleep {
                        apply_to_block(simd, (movers, walls), &grid.agents[block], &nearest[block], reactions);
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
    (movers, walls): (&[Mover], Option<&Walls>),
    agents: &[u32; BLOCK],
    nearest: &NeighbourLists,
    reactions: &mut [Reaction; BLOCK],
) {
    let mut neighbours = [const { None }; MAX_NEIGHBOURS];
    for lane in vectors::<S>() {
        let own = WideCourse::new(simd, &MoverRefs::new::<S>(movers, agents, lane));
        if !own.has_course().any_true() {
            continue;
        }
        let walls_of =
            |k: usize| walls.map_or(&[][..], |walls| walls.of(agents[lane + k] as usize));
        let is_in_the_open = S::f32s::from_fn(simd, |k| f32::from(walls_of(k).is_empty()));
        let (own_agent, mut sums) =
            (agents_in(simd, agents, lane), Sums::new(simd, &own, is_in_the_open));
        // Separate short loops let the processor overlap the loads, and then the square roots.
        for (other, others) in neighbours.iter_mut().zip(nearest.ranks()) {
            *other = Some(WideCourse::new(simd, &MoverRefs::new::<S>(movers, others, lane)));
        }
        for (other, others) in neighbours.iter().flatten().zip(nearest.ranks()) {
            let is_present = agents_in(simd, others, lane).simd_ne(own_agent) & other.has_course();
            sums.add_neighbour(simd, &own, other, is_present);
        }
        let wall_push = S::f32s::from_fn(simd, |k| {
            wall_push(
                walls_of(k),
                &movers[agents[lane + k] as usize],
                sums.inverse_room.as_slice()[k],
            )
        });
        let WideVec2 { x, y } = sums.relative_velocity(simd, &own, wall_push);
        for (reaction, &x, &y, &wariness) in
            izip!(&mut reactions[lane..], x.as_slice(), y.as_slice(), sums.wariness.as_slice())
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
        let [x, y, vx, vy] = fetched.quad(simd, |mover| &mover.motion);
        let (position, velocity) = (WideVec2 { x, y }, WideVec2 { x: vx, y: vy });
        let [radius, _, avoidance_weight, _] = fetched.quad(simd, |mover| &mover.params);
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

/// The rule's sums over one agent's neighbours, in shares of the agent's speed.
struct Sums<S: Simd> {
    queue: S::f32s,
    /// The pushes and the dodges.
    aside: WideVec2<S>,
    inverse_room: S::f32s,
    inverse_dodge_range: S::f32s,
    /// Turns a difference of velocities into a closing velocity, which is 1 head on.
    closing_scale: S::f32s,
    /// Below 1 for a body that is too fast for its size to shuffle and sidestep in proportion.
    agility: S::f32s,
    dodge_gain: S::f32s,
    spread_gain: S::f32s,
    wariness: S::f32s,
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    /// `is_in_the_open` is 1 or 0.
    fn new(simd: S, own: &WideCourse<S>, is_in_the_open: S::f32s) -> Self {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let room = clamped::<S>(
            own.cruise_speed * ROOM_SECONDS,
            own.radius * MIN_ROOM_RADII,
            own.radius * MAX_ROOM_RADII,
        );
        let close_room = at_least::<S>(
            own.cruise_speed * CLOSE_HEADWAY_SECONDS - own.radius * 2.0,
            own.radius * MIN_CLOSE_ROOM_RADII,
        );
        let is_wary = own.wariness.simd_gt(0.0);
        let room = is_wary.select(room, at_most::<S>(close_room, room));
        let dodge_range = at_least::<S>(
            own.cruise_speed * DODGE_RANGE_SECONDS,
            own.radius * MIN_DODGE_RANGE_RADII,
        );
        Self {
            queue: zero,
            dodge_gain: is_wary.select(one * DODGE_GAIN, one * CALM_DODGE_GAIN),
            spread_gain: is_wary.select(zero, is_in_the_open * SPREAD_GAIN),
            wariness: zero,
            aside: WideVec2 { x: zero, y: zero },
            inverse_room: one / room,
            // Those who are beyond the agent's goal are not in its way.
            inverse_dodge_range: one / at_most::<S>(dodge_range, own.distance + own.radius * 2.0),
            closing_scale: one * 0.5 / own.cruise_speed,
            agility: at_most::<S>(own.radius / (own.cruise_speed * MIN_AGILE_BODY_SECONDS), one),
        }
    }

    #[inline(always)]
    fn add_neighbour(
        &mut self,
        simd: S,
        own: &WideCourse<S>,
        other: &WideCourse<S>,
        is_present: S::mask32s,
    ) {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let (offset, radius_sum) = (other.position.minus(own.position), own.radius + other.radius);
        let distance = (offset.dot(offset) + 1e-18).sqrt();
        let (towards, gap) = (offset.times(one / distance), distance - radius_sum);
        let actual = own.velocity.minus(other.velocity);

        let cosine = own.direction.dot(other.direction);
        let is_opposed = own.goal.simd_ne(other.goal) & cosine.simd_lt(OPPOSED_COSINE);
        let wariness =
            is_present.select(is_opposed.select(one, other.wariness - WARINESS_LOSS), zero);
        self.wariness = at_least::<S>(self.wariness, wariness);

        // Of any two that go the same way, only one is ahead of the other.
        let alike = at_least::<S>(cosine, zero);
        let ahead =
            alike * at_least::<S>(towards.dot(own.direction.plus(other.direction)) * 0.5, zero);
        let gap_to_come = gap - actual.dot(towards) * QUEUE_FORESIGHT_SECONDS;
        let queue = ahead * clamped::<S>(one - gap_to_come * self.inverse_room, zero, one);
        self.queue += is_present.select(queue, zero);
        let across = own.direction.left();
        let spread = across.times(queue * across.dot(towards) * self.spread_gain);

        let nearness = clamped::<S>(one - gap * self.inverse_room, zero, one);
        let push = towards.times(nearness * nearness * PUSH_GAIN);

        let preferred = own.preferred.minus(other.preferred);
        let closing = preferred
            .plus(actual.minus(preferred).times(one * ACTUAL_VELOCITY_SHARE))
            .times(self.closing_scale);
        let (per_speed, per_radius) =
            (one / (closing.dot(closing) + 1e-12).sqrt(), one * 2.0 / radius_sum);
        let (along, miss) =
            (offset.dot(closing) * per_speed, closing.cross(offset) * per_speed * per_radius);
        let fade = clamped::<S>(along * per_radius, zero, one)
            * at_least::<S>(one - along * self.inverse_dodge_range, zero);
        let side = clamped::<S>(miss + KEEP_RIGHT_RADII, -one, one)
            * at_least::<S>(one - miss.abs() * (1.0 / DODGE_WIDTH_RADII), zero);
        let dodge = closing.left().times(fade * side * self.dodge_gain);

        // The weights decide which of the two makes room; equals have a share of 1 each.
        let share = own.avoidance_weight * 2.0 / (own.avoidance_weight + other.avoidance_weight);
        self.aside = self
            .aside
            .minus(push.plus(dodge).plus(spread).times(share))
            .select(is_present, self.aside);
    }

    #[inline(always)]
    fn relative_velocity(&self, simd: S, own: &WideCourse<S>, wall_push: S::f32s) -> WideVec2<S> {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        // Stepping aside fades out in the last second before the goal.
        let seconds_left = at_most::<S>(own.distance / own.cruise_speed, one);
        let fade = seconds_left * seconds_left * (seconds_left * -2.0 + 3.0) * self.agility;
        let forward =
            at_least::<S>(one - self.queue * QUEUE_GAIN, self.agility * MIN_QUEUE_SPEED_SHARE);
        let velocity = WideVec2::<S> {
            x: forward + own.direction.dot(self.aside) * fade,
            y: (own.direction.cross(self.aside) + wall_push) * fade,
        };
        let capped = velocity.times(one / at_least::<S>(velocity.dot(velocity).sqrt(), one));
        WideVec2 { x: one, y: zero }.select(own.avoidance_weight.simd_eq(UNYIELDING_WEIGHT), capped)
    }
}
