//! Keeps bodies from overlapping where ORCA cannot, as in a crush.
//!
//! Close pairs push each other until none closes more than its gap. If that does not settle, those
//! who would still overlap hold back, to a stop if need be, which is always safe.

use muster_geom::{Random, Vec2};

use crate::grid::{BLOCK, Grid};
use crate::lanes::set_bits;
use crate::neighbours::Nearest;
use crate::{Avoidance, MAX_NEIGHBOURS, Mover, Walls};

/// Pushes spread to further pairs in each round, and settle in its passes.
const ROUNDS: usize = 4;
const PASSES: usize = 2;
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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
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
}

impl Pair {
    #[inline]
    fn new(agents: [u32; 2], seats: [u32; 2], movers: &[Mover], per_second: f32) -> Self {
        let [a, b] = agents.map(|agent| &movers[agent as usize]);
        let (own, other) = (a.params(), b.params());
        let (offset, size) =
            (b.position() - a.position(), (own.radius + other.radius) * per_second);
        let distance = offset.length();
        let normal = if distance > 1e-6 { offset / distance } else { any_direction(agents) };
        let (gap, share) = (
            distance * per_second - size,
            own.avoidance_weight / (own.avoidance_weight + other.avoidance_weight),
        );
        let both_stand = a.preferred().abs() + b.preferred().abs() == Vec2::ZERO;
        let spare = gap - size * if both_stand { -SETTLED } else { SKIN };
        let allowed = spare * if spare > 0.0 { 1.0 } else { PARTING };
        Self { seats, normal, share, gap, size, allowed }
    }

    #[inline]
    fn seats(&self) -> [usize; 2] {
        self.seats.map(|seat| seat as usize)
    }

    #[inline]
    fn excess(&self, velocities: &[Vec2]) -> f32 {
        self.closing(velocities) - self.allowed
    }

    #[inline]
    fn closing(&self, velocities: &[Vec2]) -> f32 {
        (velocities[self.seats[0] as usize] - velocities[self.seats[1] as usize]).dot(self.normal)
    }
}

/// The pairs that ORCA has marked in the blocks from `first` on.
pub(crate) fn pairs(
    grid: &Grid,
    nearest: &[Nearest],
    movers: &[Mover],
    (first, close): (usize, &[[u16; MAX_NEIGHBOURS]]),
    dt: f32,
) -> Vec<Pair> {
    let count = close.as_flattened().iter().map(|marks| marks.count_ones() as usize).sum();
    let mut pairs = Vec::with_capacity(count);
    for (block, close) in (first..).zip(close).filter(|_| count > 0) {
        // Four ranks in one word spare most of the branches that would be mispredicted.
        for (marks, ranks) in close.chunks(4).zip(nearest[block].ranks().chunks(4)) {
            let word = marks.iter().rev().fold(0, |word, &marks| word << BLOCK | u64::from(marks));
            for (rank, lane) in set_bits(word).map(|bit| (bit / BLOCK, bit % BLOCK)) {
                let agents = [grid.agents[block][lane], ranks[rank][lane]];
                let seats = [(block * BLOCK + lane) as u32, grid.seat_of[agents[1] as usize]];
                pairs.push(Pair::new(agents, seats, movers, 1.0 / dt));
            }
        }
    }
    pairs
}

impl Avoidance {
    /// Changes the [velocities](Self::velocity) so that a step of `dt` brings no bodies to overlap and
    /// no one through a wall, and so that those who overlap part.
    pub fn separate(&mut self, movers: &[Mover], walls: &Walls, dt: f32) {
        let parts = std::mem::take(&mut self.pairs);
        let mut pairs = Vec::with_capacity(parts.iter().map(Vec::len).sum());
        parts.iter().for_each(|part| pairs.extend(part.iter().map(|pair| (pair.seats, pair))));
        if pairs.is_empty() {
            return;
        }
        let velocities = self.velocities.as_flattened_mut();
        let mut crush = Crush {
            agents: self.grid.agents.as_flattened(),
            movers,
            walls: (!walls.is_empty()).then_some(walls),
            dt,
            due: pairs.iter().map(|&(_, pair)| pair).collect(),
            pairs,
            changes: vec![0; velocities.len()],
            velocities,
        };
        crush.push();
        crush.hold_back_the_unsettled();
    }
}

/// A seat's velocity has changed: in this round, and in this step.
const NOW: u8 = 1;
const EVER: u8 = 2;

struct Crush<'a> {
    agents: &'a [u32],
    movers: &'a [Mover],
    walls: Option<&'a Walls>,
    dt: f32,
    /// Their seats stand beside them, so that a search of all reads little.
    pairs: Vec<([u32; 2], &'a Pair)>,
    /// Those that this round visits.
    due: Vec<&'a Pair>,
    changes: Vec<u8>,
    velocities: &'a mut [Vec2],
}

impl Crush<'_> {
    fn push(&mut self) {
        let velocities = &*self.velocities;
        keep(&mut self.due, |pair| pair.excess(velocities) > 0.1 * SETTLED * pair.size);
        let mut pushed = Vec::new();
        for round in 1..=ROUNDS {
            for _ in 0..PASSES {
                for index in 0..self.due.len() {
                    let pair = self.due[index];
                    let excess = pair.excess(self.velocities);
                    let push = pair.normal * if excess > 0.0 { excess } else { 0.0 };
                    let change = u8::from(excess > SETTLED * pair.size) * NOW;
                    for (seat, share) in
                        pair.seats().into_iter().zip([-pair.share, 1.0 - pair.share])
                    {
                        self.velocities[seat] =
                            self.short_of_walls(seat, self.velocities[seat] + push * share);
                        if self.changes[seat] & EVER == 0 {
                            pushed.push(seat);
                        }
                        self.changes[seat] |= change | EVER;
                    }
                }
            }
            if round < ROUNDS {
                self.call_the_changed();
            }
        }
        for seat in pushed {
            (self.velocities[seat], self.changes[seat]) =
                (self.confine(seat, self.velocities[seat]), NOW);
        }
    }

    /// Ends because each of the last rounds stops someone who was moving.
    fn hold_back_the_unsettled(&mut self) {
        for round in 0.. {
            self.call_the_changed();
            if self.due.is_empty() {
                break;
            }
            for index in 0..self.due.len() {
                let pair = self.due[index];
                let closing = pair.closing(self.velocities);
                if closing > (pair.gap + DEEPEST * pair.size).max(0.0)
                    && pair.gap > -PLACED * pair.size
                {
                    self.hold_back(pair, closing - pair.gap.max(0.0), round < ROUNDS_BEFORE_A_STOP);
                }
            }
        }
    }

    fn hold_back(&mut self, pair: &Pair, excess: f32, may_move: bool) {
        let [a, b] = pair.seats();
        let approaches =
            [self.velocities[a], -self.velocities[b]].map(|v| v.dot(pair.normal).max(0.0));
        let cut = pair.normal * (excess / (approaches[0] + approaches[1]));
        for (seat, share) in [(a, -approaches[0]), (b, approaches[1])] {
            self.velocities[seat] = if may_move && cut.is_finite() {
                self.confine(seat, self.velocities[seat] + cut * share)
            } else {
                Vec2::ZERO
            };
            self.changes[seat] |= NOW;
        }
    }

    /// Starts a round for the pairs of which one has changed in the last.
    fn call_the_changed(&mut self) {
        let Self { pairs, due, changes, .. } = self;
        due.resize(pairs.len(), pairs[0].1);
        let mut count = 0;
        for &([a, b], pair) in pairs.iter() {
            due[count] = pair;
            count += usize::from((changes[a as usize] | changes[b as usize]) & NOW);
        }
        due.truncate(count);
        due.iter().flat_map(|pair| pair.seats()).for_each(|seat| changes[seat] &= EVER);
    }

    #[inline(always)]
    fn short_of_walls(&self, seat: usize, velocity: Vec2) -> Vec2 {
        self.walls
            .map_or(velocity, |walls| walls.short_of(self.agents[seat] as usize, velocity, self.dt))
    }

    /// The velocity within the agent's top speed, and short of its walls.
    #[inline]
    fn confine(&self, seat: usize, velocity: Vec2) -> Vec2 {
        let velocity = self.short_of_walls(seat, velocity);
        let excess = velocity.length() / self.movers[self.agents[seat] as usize].params().max_speed;
        velocity / if excess > 1.0 { excess } else { 1.0 }
    }
}

/// `retain`, without a branch that would be mispredicted.
#[inline]
fn keep<T: Copy>(items: &mut Vec<T>, is_kept: impl Fn(T) -> bool) {
    let mut count = 0;
    for index in 0..items.len() {
        items[count] = items[index];
        count += usize::from(is_kept(items[index]));
    }
    items.truncate(count);
}

/// The way in which two on the very same spot part.
fn any_direction(agents: [u32; 2]) -> Vec2 {
    let angle = Random::keyed(&agents.map(u64::from)).between(0.0, std::f64::consts::TAU);
    muster_geom::plane::direction(angle).as_vec2()
}
