//! Keeps bodies from overlapping where ORCA cannot, as in a crush.
//!
//! Close pairs push each other until none closes more than its gap. If that does not settle, those
//! who would still overlap hold back, to a stop if need be, which is always safe.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use itertools::izip;
use muster_geom::{Random, Vec2};

use crate::fetch::Fetched;
use crate::grid::{BLOCK, Grid};
use crate::lanes::{Wide, set_bits, vectors};
use crate::sweep::Sweep;
use crate::{Avoidance, BLOCKS_PER_TASK, Mover, Wall, Walls, parallel};

const MOST_PASSES: usize = 8;
/// The overlap that a push may leave, as a share of two radii.
const SETTLED: f32 = 0.001;
/// The overlap that no step may bring about, as a share of two radii.
const DEEPEST: f32 = 0.005;
/// A deeper overlap comes from where the two were put, and is left to the pushes.
const PLACED: f32 = 0.02;
/// Those who overlap part at this share of the overlap in each step.
const PARTING: f32 = 0.3;
/// Those on the move push apart from this gap on, as a share of two radii. It takes up what the
/// pushes leave unsettled.
const SKIN: f32 = 0.02;
const ROUNDS_BEFORE_A_STOP: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Contacts {
    pairs: Vec<Pair>,
    sweep: Sweep,
}

#[derive(Clone, Copy, Debug)]
struct Pair {
    seats: [u32; 2],
    /// From the first towards the second.
    normal: Vec2,
    /// The first's share of a push.
    share: f32,
    /// The speed at which they would close their gap, and their two radii, in one step.
    gap: f32,
    size: f32,
    /// The speed at which pushes let them close.
    allowed: f32,
    is_pushed: bool,
}

impl Pair {
    #[inline]
    fn new(agents: [u32; 2], seats: [u32; 2], movers: &[Mover], per_second: f32) -> Self {
        let [a, b] = agents.map(|agent| &movers[agent as usize]);
        let (own, other) = (a.build(), b.build());
        let (offset, size) =
            (b.position() - a.position(), (own.radius + other.radius) * per_second);
        let distance = offset.length();
        let normal = if distance > 1e-6 { offset / distance } else { any_direction(agents) };
        let (gap, share) = (distance * per_second - size, own.give / (own.give + other.give));
        let both_stand = a.preferred().abs() + b.preferred().abs() == Vec2::ZERO;
        let spare = gap - size * if both_stand { -SETTLED } else { SKIN };
        let allowed = spare * if spare > 0.0 { 1.0 } else { PARTING };
        Self { seats, normal, share, gap, size, allowed, is_pushed: false }
    }

    #[inline]
    fn closing(&self, velocities: &[Vec2]) -> f32 {
        (velocities[self.seats[0] as usize] - velocities[self.seats[1] as usize]).dot(self.normal)
    }
}

/// What limits each seat's velocity.
struct Limits<'a> {
    grid: &'a Grid,
    movers: &'a [Mover],
    walls: Option<&'a Walls>,
    dt: f32,
}

impl Limits<'_> {
    #[inline(always)]
    fn short_of_walls(&self, seat: usize, velocity: Vec2) -> Vec2 {
        let Some(walls) = self.walls else { return velocity };
        short_of(walls.of(self.grid.agents.as_flattened()[seat] as usize), velocity, self.dt)
    }

    /// The velocity within the agent's top speed, and short of its walls.
    #[inline]
    fn confine(&self, seat: usize, velocity: Vec2) -> Vec2 {
        let (agent, velocity) =
            (self.grid.agents.as_flattened()[seat] as usize, self.short_of_walls(seat, velocity));
        let excess = velocity.length() / self.movers[agent].build().max_speed;
        velocity / if excess > 1.0 { excess } else { 1.0 }
    }
}

impl Avoidance {
    /// Changes the [velocities](Self::velocity) to ones that bodies can reach, so that a step of `dt`
    /// brings none to overlap and no one through a wall, and so that those who overlap part.
    pub fn separate(&mut self, movers: &[Mover], walls: &Walls, dt: f32) {
        let Self { lanes, grid, nearest, velocities, close, contacts, .. } = self;
        let has_walls = !walls.is_empty();
        let limits = Limits { grid, movers, walls: has_walls.then_some(walls), dt };
        let parts = parallel::map(velocities.chunks_mut(BLOCKS_PER_TASK), |part, velocities| {
            let mut pairs = Vec::new();
            let first = part * BLOCKS_PER_TASK;
            dispatch!(lanes.level(), simd => {
                for (velocities, agents, nearest) in izip!(&mut *velocities, &grid.agents[first..], &nearest[first..]) {
                    if !nearest.is_asleep {
                        within_reach(simd, movers, agents, velocities);
                    }
                }
            });
            let blocks = (first..).zip(velocities);
            for (block, velocities) in blocks.filter(|(block, _)| !nearest[*block].is_asleep) {
                let agents = &grid.agents[block];
                for (velocity, &agent) in velocities.iter_mut().zip(agents).filter(|_| has_walls) {
                    *velocity = short_of(walls.of(agent as usize), *velocity, dt);
                }
                for first_rank in [0, 4, 8] {
                    // Four ranks in one word spare most of the branches that would be mispredicted.
                    let marks = close[block][first_rank..].iter().take(4).rev();
                    for bit in
                        set_bits(marks.fold(0, |word, &marks| word << BLOCK | u64::from(marks)))
                    {
                        let lane = bit % BLOCK;
                        let other = nearest[block].ranks()[first_rank + bit / BLOCK][lane];
                        let seats = [(block * BLOCK + lane) as u32, grid.seat_of[other as usize]];
                        pairs.push(Pair::new([agents[lane], other], seats, movers, 1.0 / dt));
                    }
                }
            }
            pairs
        });
        contacts.pairs.clear();
        parts.into_iter().for_each(|pairs| contacts.pairs.extend(pairs));
        let velocities = velocities.as_flattened_mut();
        contacts.sweep.link(velocities.len(), contacts.pairs.iter().map(|pair| pair.seats));
        contacts.push(&limits, velocities);
        contacts.hold_back_the_unsettled(&limits, velocities);
    }
}

impl Contacts {
    fn push(&mut self, limits: &Limits<'_>, velocities: &mut [Vec2]) {
        self.sweep.call_all();
        for _ in 0..MOST_PASSES {
            self.sweep.visit(|index| {
                let pair = &mut self.pairs[index];
                let excess = pair.closing(velocities) - pair.allowed;
                if excess > 0.1 * SETTLED * pair.size {
                    let ([a, b], push) =
                        (pair.seats.map(|seat| seat as usize), pair.normal * excess);
                    velocities[a] = limits.short_of_walls(a, velocities[a] - push * pair.share);
                    velocities[b] =
                        limits.short_of_walls(b, velocities[b] + push * (1.0 - pair.share));
                    pair.is_pushed = true;
                }
                (excess > SETTLED * pair.size).then_some(pair.seats)
            });
        }
        for seat in self.pairs.iter().filter(|pair| pair.is_pushed).flat_map(|pair| pair.seats) {
            velocities[seat as usize] = limits.confine(seat as usize, velocities[seat as usize]);
        }
    }

    /// Ends because each of the last rounds stops someone who was moving.
    fn hold_back_the_unsettled(&mut self, limits: &Limits<'_>, velocities: &mut [Vec2]) {
        self.sweep.call_all();
        let mut round = 0;
        while self.sweep.visit(|index| {
            let pair = &self.pairs[index];
            let is_unsafe = pair.closing(velocities) > (pair.gap + DEEPEST * pair.size).max(0.0)
                && pair.gap > -PLACED * pair.size;
            if !is_unsafe {
                return None;
            }
            let excess = pair.closing(velocities) - pair.gap.max(0.0);
            let [a, b] = pair.seats.map(|seat| seat as usize);
            let approaches = [velocities[a], -velocities[b]].map(|v| v.dot(pair.normal).max(0.0));
            let cut = pair.normal * (excess / (approaches[0] + approaches[1]));
            (velocities[a], velocities[b]) = if round < ROUNDS_BEFORE_A_STOP && cut.is_finite() {
                (
                    limits.confine(a, velocities[a] - cut * approaches[0]),
                    limits.confine(b, velocities[b] + cut * approaches[1]),
                )
            } else {
                (Vec2::ZERO, Vec2::ZERO)
            };
            Some(pair.seats)
        }) {
            round += 1;
        }
    }
}

/// Limits each change of velocity to what the body can do in one step.
#[inline(always)]
fn within_reach<S: Simd>(
    simd: S,
    movers: &[Mover],
    agents: &[u32; BLOCK],
    velocities: &mut [Vec2; BLOCK],
) {
    for lane in vectors::<S>() {
        let [x, y, most, _] =
            Fetched::new::<S>(movers, agents, lane).quad(simd, |mover| &mover.plan);
        let (before, wanted) = (Wide { x, y }, Wide::load(simd, velocities, lane));
        let change = wanted.minus(before);
        let share = most / change.dot(change).sqrt();
        before.plus(change.times(share)).or(share.simd_lt(1.0), wanted).store(velocities, lane);
    }
}

#[inline]
fn short_of(walls: &[Wall], mut velocity: Vec2, dt: f32) -> Vec2 {
    for wall in walls {
        velocity += wall.normal * (-velocity.dot(wall.normal) - wall.distance / dt).max(0.0);
    }
    // In a sharp corner one wall turns the velocity into another, and only slowing down helps.
    for wall in walls {
        let approach = -velocity.dot(wall.normal);
        if approach > wall.distance / dt + 1e-3 {
            velocity *= wall.distance / dt / approach;
        }
    }
    velocity
}

/// The way in which two on the very same spot part.
fn any_direction(agents: [u32; 2]) -> Vec2 {
    let angle = Random::keyed(&agents.map(u64::from)).between(0.0, std::f64::consts::TAU);
    muster_geom::plane::direction(angle).as_vec2()
}
