//! What people do before avoidance has to act: keep right, queue, and keep their elbows free.
//!
//! ORCA alone lets a crowd press on from behind until it locks into an arch. Here each keeps a time
//! gap to those who go first, so no pressure builds up, and the first never waits.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use muster_geom::Vec2;

use crate::fetch::{Fetched, agents_in, warm_up};
use crate::grid::BLOCK;
use crate::lanes::{Wide, at_least, at_most, vectors};
use crate::neighbours::Nearest;
use crate::{Avoidance, BLOCKS_PER_TASK, MAX_NEIGHBOURS, Mover, UNYIELDING_WEIGHT, parallel};

/// Another is oncoming if the cosine between their ways is below this.
const ONCOMING: f32 = -0.5;
/// An agent makes way for the oncoming this many seconds' walk ahead.
const FORESIGHT: f32 = 2.5;
// The next five are in units of two radii.
/// Those within this of its line are oncoming in its lane.
const LANE: f32 = 1.5;
/// It passes on the right, unless the other is farther than this to the right.
const KEEPING_RIGHT: f32 = 0.4;
/// It queues behind those within this of its line.
const FILE: f32 = 0.75;
/// The gap that it leaves in a queue that stands.
const STANDING_GAP: f32 = 0.05;
/// The gap that it likes to have on each side.
const ELBOW_ROOM: f32 = 1.0;
/// In seconds.
const TIME_GAP: f32 = 0.3;
/// The least share of its speed that it wants in a queue, and among people bound elsewhere.
const SHUFFLE: f32 = 0.1;
const WEAVE: f32 = 0.7;
// The tangents of the angles by which it turns aside, at most.
const VEER: f32 = 0.5;
const SWIRL: f32 = 1.0;
const SPREAD: f32 = 0.4;

impl Avoidance {
    /// Finds how each who has a bearing keeps it among others. The [result](Self::velocity) is a
    /// velocity in shares of its own, along the bearing and to its left.
    pub fn apply_crowd_rules(&mut self, movers: &[Mover]) {
        let Self { lanes, grid, nearest, velocities, .. } = self;
        parallel::for_each_chunk(velocities, BLOCKS_PER_TASK, |first, part| {
            warm_up(movers, &grid.agents[first..][..part.len()], &nearest[first..]);
            dispatch!(lanes.level(), simd => {
                for (block, velocities) in (first..).zip(part) {
                    if !nearest[block].is_asleep {
                        in_block(simd, movers, &grid.agents[block], &nearest[block], velocities);
                    }
                }
            });
        });
    }
}

#[inline(always)]
fn in_block<S: Simd>(
    simd: S,
    movers: &[Mover],
    agents: &[u32; BLOCK],
    nearest: &Nearest,
    velocities: &mut [Vec2; BLOCK],
) {
    let mut fetches = [const { None }; MAX_NEIGHBOURS];
    for lane in vectors::<S>() {
        let fetched = Fetched::new::<S>(movers, agents, lane);
        let own = Walkers::new(simd, &fetched);
        if !own.is_going().any_true() {
            continue;
        }
        let [x, y, _, usual_speed] = fetched.quad(simd, |mover| &mover.wish);
        let speed = own.direction.dot(Wide { x, y });
        let (zero, is_crossed) = (S::f32s::splat(simd, 0.0), S::mask32s::splat(simd, false));
        let mut urge = Urge { rightward: zero, crowding: zero, pace: speed, is_crossed };
        let (own_agent, foresight) = (agents_in(simd, agents, lane), usual_speed * FORESIGHT);
        // Short loops of their own let the processor overlap the loads, and then the roots.
        for (other, others) in fetches.iter_mut().zip(nearest.ranks()) {
            *other = Some(Walkers::new(simd, &Fetched::new::<S>(movers, others, lane)));
        }
        for (other, others) in fetches.iter().flatten().zip(nearest.ranks()) {
            let is_present = agents_in(simd, others, lane).simd_ne(own_agent) & other.is_going();
            urge.mind(simd, &own, other, foresight, is_present);
        }
        let swerve = urge.swerve(simd, &own, speed, usual_speed);
        Wide { x: zero + 1.0, y: zero }
            .or(own.avoidance_weight.simd_eq(UNYIELDING_WEIGHT) | speed.simd_le(0.0), swerve)
            .store(velocities, lane);
    }
}

struct Walkers<S: Simd> {
    position: Wide<S>,
    velocity: Wide<S>,
    radius: S::f32s,
    avoidance_weight: S::f32s,
    direction: Wide<S>,
    distance: S::f32s,
    goal: S::f32s,
}

impl<S: Simd> Walkers<S> {
    #[inline(always)]
    fn new(simd: S, fetched: &Fetched<'_>) -> Self {
        let [x, y, vx, vy] = fetched.quad(simd, |mover| &mover.motion);
        let (position, velocity) = (Wide { x, y }, Wide { x: vx, y: vy });
        let [radius, _, avoidance_weight, _] = fetched.quad(simd, |mover| &mover.params);
        let [x, y, distance, goal] = fetched.quad(simd, |mover| &mover.plan);
        Self {
            position,
            velocity,
            radius,
            avoidance_weight,
            direction: Wide { x, y },
            distance,
            goal,
        }
    }

    #[inline(always)]
    fn is_going(&self) -> S::mask32s {
        self.direction.dot(self.direction).simd_gt(0.0)
    }
}

/// What the neighbours so far make an agent want.
struct Urge<S: Simd> {
    rightward: S::f32s,
    crowding: S::f32s,
    pace: S::f32s,
    /// Whether the one who sets that pace is bound elsewhere.
    is_crossed: S::mask32s,
}

impl<S: Simd> Urge<S> {
    #[inline(always)]
    fn mind(
        &mut self,
        simd: S,
        own: &Walkers<S>,
        other: &Walkers<S>,
        foresight: S::f32s,
        is_present: S::mask32s,
    ) {
        let zero = S::f32s::splat(simd, 0.0);
        let (offset, touching) = (other.position.minus(own.position), own.radius + other.radius);
        let (along, left) = (offset.dot(own.direction), own.direction.cross(offset));
        let apart = (offset.dot(offset) + 1e-18).sqrt();
        let (gap, room) = (apart - touching, touching * ELBOW_ROOM);
        let pinch = at_most::<S>(at_least::<S>(room - gap, zero), room);
        self.crowding += is_present.select(left * pinch / (apart * room), zero);

        let is_ahead = is_present & along.simd_gt(0.0) & along.simd_le(own.distance + touching);
        let is_fellow = other.goal.simd_eq(own.goal);
        let is_oncoming = !is_fellow & other.direction.dot(own.direction).simd_lt(ONCOMING);
        let veer = at_least::<S>(foresight - along, zero)
            * (own.avoidance_weight + own.avoidance_weight)
            / (foresight * (own.avoidance_weight + other.avoidance_weight));
        let veer = left.simd_lt(touching * -KEEPING_RIGHT).select(-veer, veer);
        let is_in_lane = is_ahead & is_oncoming & left.abs().simd_lt(touching * LANE);
        self.rightward += is_in_lane.select(veer, zero);

        let goes_first = (is_fellow & other.distance.simd_lt(own.distance))
            | (!is_fellow & offset.dot(own.direction.plus(other.direction)).simd_gt(0.0));
        let limit = at_least::<S>(other.velocity.dot(own.direction), zero)
            + (gap - touching * STANDING_GAP) * (1.0 / TIME_GAP);
        let is_in_file = is_ahead & !is_oncoming & left.abs().simd_lt(touching * FILE);
        let sets_pace = is_in_file & goes_first & limit.simd_lt(self.pace);
        self.pace = sets_pace.select(limit, self.pace);
        self.is_crossed = (sets_pace & !is_fellow) | (!sets_pace & self.is_crossed);
    }

    #[inline(always)]
    fn swerve(&self, simd: S, own: &Walkers<S>, speed: S::f32s, usual_speed: S::f32s) -> Wide<S> {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let pace = self.pace / speed;
        // Held up by those bound elsewhere, all go round to the right, which turns a knot into a whirl.
        let swirl = self.is_crossed.select(at_most::<S>(one - pace, one), zero);
        let seconds_left = at_most::<S>(own.distance / usual_speed, one);
        let freedom = seconds_left * seconds_left * (seconds_left * -2.0 + 3.0);
        let rightward = at_most::<S>(at_least::<S>(self.rightward, -one), one);
        let crowding = at_most::<S>(at_least::<S>(self.crowding, -one), one);
        let aside = (rightward * VEER + swirl * SWIRL + crowding * SPREAD) * freedom;
        let least = self.is_crossed.select(one * WEAVE, one * SHUFFLE);
        Wide { x: one, y: -aside }.times(at_least::<S>(pace, least) / (aside * aside + 1.0).sqrt())
    }
}
