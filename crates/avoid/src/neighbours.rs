//! Each agent's nearest others.
//!
//! A block gathers one list of candidates, and every lane keeps the nearest of them in a sorting
//! network. The block looks only as far as sufficed the last time, and again if that falls short.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use itertools::{Itertools, izip};
use muster_geom::Vec2;

use crate::grid::{BLOCK, Grid, NOWHERE, Run};
use crate::lanes::{Row, load, store, vectors};
use crate::shortlist::{BATCH, Shortlist};
use crate::{Avoidance, BLOCKS_PER_TASK, Collider, MAX_NEIGHBOURS, parallel};

/// A key is the bits of a distance, with the candidate's index in the lowest of them.
const INDEX_MASK: u32 = 1023;
/// The index of no candidate.
const UNFILLED: usize = INDEX_MASK as usize;
/// Covers what a key has lost of its distance.
const KEY_SLACK: f32 = 1.001;
/// A block first looks this much farther than it had to the last time.
const HINT_SLACK: f32 = 1.08;
/// The leeway between this many large bodies among smaller ones is worked out pair by pair.
const FEW_GIANTS: u32 = 64;

/// The neighbours of a block's agents.
#[derive(Clone, Debug, Default)]
pub(crate) struct Nearest {
    /// By rank and lane. The lane's own agent stands for a missing neighbour.
    agents: [[u32; BLOCK]; MAX_NEIGHBOURS],
    /// The least gap between any of its agents and one who is not on that agent's list.
    leeway: f32,
    /// How many ranks are filled in any lane.
    filled: u8,
    pub is_asleep: bool,
}

impl Nearest {
    #[inline]
    pub fn ranks(&self) -> &[[u32; BLOCK]] {
        &self.agents[..self.filled.into()]
    }
}

impl Avoidance {
    /// Finds each body's nearest others.
    pub fn find_neighbours(&mut self, bodies: &[Collider]) {
        let Self { lanes, grid, nearest, .. } = self;
        grid.fill(bodies);
        nearest.resize_with(grid.blocks(), Nearest::default);
        let mut needed = std::mem::take(&mut grid.needed);
        let parts = nearest.chunks_mut(BLOCKS_PER_TASK).zip(needed.chunks_mut(BLOCKS_PER_TASK));
        parallel::map(parts, |part, (nearest, needed)| {
            let (search, first) = (Search { grid, bodies }, part * BLOCKS_PER_TASK);
            dispatch!(lanes.level(), simd => search.blocks(simd, first, nearest, needed));
        });
        grid.needed = needed;
        // Their memory serves the contacts until the next search.
        (grid.x, grid.y) = Default::default();
        self.velocities.resize(grid.blocks(), [Vec2::ZERO; BLOCK]);
        self.leeways.clear();
        self.leeways.extend(self.nearest.iter().map(|block| block.leeway));
        self.excuse_giants(bodies);
    }

    /// The smaller of two minds their contact, so a giant's list matters only for other giants.
    fn excuse_giants(&mut self, bodies: &[Collider]) {
        let first = self.grid.first_block_of_largest(FEW_GIANTS);
        if first > 0 {
            let giants =
                self.grid.agents[first..self.grid.blocks()].as_flattened().iter().sorted().dedup();
            let gap =
                |[a, b]: [&Collider; 2]| a.position.distance(b.position) - a.radius - b.radius;
            let apart =
                least(giants.map(|&giant| &bodies[giant as usize]).array_combinations().map(gap));
            self.leeways[first..].iter_mut().for_each(|leeway| *leeway = leeway.max(apart));
        }
    }
}

fn least(numbers: impl Iterator<Item = f32>) -> f32 {
    numbers.fold(f32::INFINITY, f32::min)
}

struct Search<'a> {
    grid: &'a Grid,
    bodies: &'a [Collider],
}

/// The bodies of a block's own agents, by lane.
struct Own {
    block: usize,
    radius: Row,
    /// How far each looks, from its centre to another's edge; 0 in a vacant seat.
    limit: Row,
    span: [Row; 2],
}

/// The block's own seats come first, and then the others in order, so that ties fall the same way
/// however far it looks.
struct Candidates {
    seats: [u32; UNFILLED + 1],
    count: usize,
}

type Keys = [[u32; BLOCK]; MAX_NEIGHBOURS];

/// For each set of eight bits, the positions of those that are set.
static SET_BITS: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (bits, position) = (entry / 8, entry % 8);
        table[bits][(bits & ((1 << position) - 1)).count_ones() as usize] = position as u32;
        entry += 1;
    }
    table
};

impl Search<'_> {
    #[inline(always)]
    fn blocks<S: Simd>(
        &self,
        simd: S,
        first: usize,
        part: &mut [Nearest],
        needed: &mut [[u16; BLOCK]],
    ) {
        let (grid, mut runs) = (self.grid, Vec::new());
        let mut candidates = Candidates { seats: [grid.nobody(); UNFILLED + 1], count: 0 };
        let (mut keys, mut reaches) = ([[0; BLOCK]; MAX_NEIGHBOURS], [0.0; BLOCK]);
        for (block, nearest, needed) in izip!(first.., part, needed) {
            let (bounds, [limit, hint]) = (self.bounds(simd, block), grid.sights[block]);
            nearest.is_asleep = grid.rests[block] && {
                grid.runs_near(bounds, limit, &mut runs);
                runs.iter().all(|(blocks, _)| grid.rests[blocks.clone()].iter().all(|&rests| rests))
            };
            if nearest.is_asleep {
                (nearest.filled, nearest.leeway) = (0, grid.least_sight);
                continue;
            }
            let (own, mut reach) = (self.own(block), limit.min(hint * HINT_SLACK));
            loop {
                grid.runs_near(bounds, reach * KEY_SLACK, &mut runs);
                self.gather(simd, &own, bounds, reach * KEY_SLACK, &runs, &mut candidates);
                self.select(simd, &own, &mut candidates, &mut keys);
                self.measure(simd, &own, &keys[MAX_NEIGHBOURS - 1], &mut reaches);
                let farthest = limit.min(greatest(&reaches));
                if farthest <= reach {
                    break;
                }
                reach = farthest;
            }
            *needed = reaches.map(|reach| (reach.to_bits() >> 16) as u16);
            let leeways = izip!(reaches, own.radius, own.limit).filter(|&(.., limit)| limit > 0.0);
            nearest.leeway = least(leeways.map(|(reach, radius, _)| reach - radius));
            self.list(block, &mut candidates, &keys, nearest);
        }
    }

    #[inline(always)]
    fn own(&self, block: usize) -> Own {
        let empty = [0.0; BLOCK];
        let mut own = Own { block, radius: empty, limit: empty, span: [empty; 2] };
        for (lane, &agent) in self.grid.agents[block].iter().enumerate() {
            if self.grid.y[block * BLOCK + lane] < NOWHERE {
                let body = &self.bodies[agent as usize];
                (own.radius[lane], own.limit[lane]) = (body.radius, body.radius + body.sight);
                [own.span[0][lane], own.span[1][lane]] = body.span;
            }
        }
        own
    }

    /// Turns the keys into agents.
    #[inline(always)]
    fn list(&self, block: usize, candidates: &mut Candidates, keys: &Keys, nearest: &mut Nearest) {
        let (own, seated) = (&self.grid.agents[block], self.grid.agents.as_flattened());
        let agents = &mut candidates.seats;
        agents[..candidates.count].iter_mut().for_each(|seat| *seat = seated[*seat as usize]);
        for (rank, keys) in nearest.agents.iter_mut().zip(keys) {
            for lane in 0..BLOCK {
                rank[lane] = agents[index_in(keys[lane])];
            }
            for lane in 0..BLOCK {
                rank[lane] = if index_in(keys[lane]) == UNFILLED { own[lane] } else { rank[lane] };
            }
        }
        let is_filled = |rank: &[u32; BLOCK]| rank.iter().any(|&key| index_in(key) != UNFILLED);
        nearest.filled = keys.iter().rposition(is_filled).map_or(0, |last| last as u8 + 1);
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, block: usize) -> [Vec2; 2] {
        let mut bounds = [Vec2::ZERO; 2];
        for (axis, column) in [&self.grid.x, &self.grid.y].into_iter().enumerate() {
            let first = S::f32s::splat(simd, column[block * BLOCK]);
            let (mut min, mut max) = (first, first);
            for lane in vectors::<S>() {
                let values = load(simd, column, block * BLOCK + lane);
                (min, max) =
                    (min.min(values), max.max(values.simd_lt(NOWHERE).select(values, first)));
            }
            (bounds[0][axis], bounds[1][axis]) = (min.reduce_min(), max.reduce_max());
        }
        bounds
    }

    /// Lists the seats in the runs of blocks whose bodies are within `reach` of the bounds.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        own: &Own,
        [min, max]: [Vec2; 2],
        reach: f32,
        runs: &[Run],
        candidates: &mut Candidates,
    ) {
        let (grid, block, zero) = (self.grid, own.block, S::f32s::splat(simd, 0.0));
        for (seat, own) in candidates.seats[..BLOCK].iter_mut().zip(block * BLOCK..) {
            *seat = own as u32;
        }
        let mut count = BLOCK;
        for (run, radius) in runs {
            let within = (radius + reach) * (radius + reach);
            for start in run.clone().filter(|&other| other != block).map(|other| other * BLOCK) {
                if count + BLOCK + BATCH > UNFILLED {
                    candidates.count = count;
                    count = self.weed(simd, own, candidates);
                }
                let mut near = 0;
                for lane in vectors::<S>() {
                    let (x, y) =
                        (load(simd, &grid.x, start + lane), load(simd, &grid.y, start + lane));
                    let dx = (-x + min.x).max(x - max.x).max(zero);
                    let dy = (-y + min.y).max(y - max.y).max(zero);
                    near |= (dx * dx + dy * dy).simd_le(within).to_bitmask() << lane;
                }
                for lane in [0, 8] {
                    let bits = (near >> lane) as u8;
                    let free = &mut candidates.seats[count..count + 8];
                    for (seat, position) in free.iter_mut().zip(SET_BITS[usize::from(bits)]) {
                        *seat = (start + lane) as u32 + position;
                    }
                    count += bits.count_ones() as usize;
                }
            }
        }
        candidates.count = count;
    }

    /// Makes room in a full list: keeps only those that some lane would choose. Returns how many.
    #[inline(always)]
    fn weed<S: Simd>(&self, simd: S, own: &Own, candidates: &mut Candidates) -> usize {
        let mut keys = [[0; BLOCK]; MAX_NEIGHBOURS];
        self.select(simd, own, candidates, &mut keys);
        let mut is_chosen = [false; UNFILLED + 1];
        keys.as_flattened().iter().for_each(|&key| is_chosen[index_in(key)] = true);
        let mut count = BLOCK;
        for index in (BLOCK..candidates.count).filter(|&index| is_chosen[index]) {
            candidates.seats[count] = candidates.seats[index];
            count += 1;
        }
        count
    }

    #[inline(always)]
    fn select<S: Simd>(&self, simd: S, own: &Own, candidates: &mut Candidates, keys: &mut Keys) {
        let count = candidates.count.next_multiple_of(BATCH);
        candidates.seats[candidates.count..count].fill(self.grid.nobody());
        let seats = &candidates.seats[..count];
        for lane in vectors::<S>() {
            let best = if self.grid.is_plain {
                self.shortlist::<S, true>(simd, own, lane, seats)
            } else {
                self.shortlist::<S, false>(simd, own, lane, seats)
            };
            for (row, kept) in keys.iter_mut().zip(best.0) {
                kept.bitcast::<S::u32s>().store_slice(&mut row[lane..lane + S::f32s::LEN]);
            }
        }
    }

    #[inline(always)]
    fn shortlist<S: Simd, const IS_PLAIN: bool>(
        &self,
        simd: S,
        own: &Own,
        lane: usize,
        seats: &[u32],
    ) -> Shortlist<S> {
        let (grid, first) = (self.grid, own.block * BLOCK + lane);
        let (xs, ys) = (&grid.x[..], &grid.y[..grid.x.len()]);
        let (x, y) = (load(simd, xs, first), load(simd, ys, first));
        let mut limit = load(simd, &own.limit, lane);
        let (foot, head) = (load(simd, &own.span[0], lane), load(simd, &own.span[1], lane));
        if IS_PLAIN {
            let to_centre = limit + load(simd, &own.radius, lane);
            limit = to_centre * to_centre;
        }
        let unfilled = key::<S>(limit, S::u32s::splat(simd, INDEX_MASK));
        let own_index = S::u32s::from_fn(simd, |k| (lane + k) as u32);
        let (mut best, mut index) =
            (Shortlist([unfilled; MAX_NEIGHBOURS]), S::u32s::splat(simd, 0));
        let (fellows, others) = seats.as_chunks::<BATCH>().0.split_at(BLOCK / BATCH);
        for (batches, holds_self) in [(fellows, true), (others, false)] {
            for batch in batches {
                let mut keys = [unfilled; BATCH];
                for (offer, &seat) in keys.iter_mut().zip(batch) {
                    let (dx, dy) = (x - xs[seat as usize], y - ys[seat as usize]);
                    let mut distance = dx * dx + dy * dy;
                    if !IS_PLAIN {
                        let agent = grid.agents.as_flattened()[seat as usize];
                        let Collider { radius, span: [low, high], .. } =
                            self.bodies[agent as usize];
                        let to_edge = in_order::<S>(distance.sqrt() - radius);
                        distance = (foot.simd_ge(high) | head.simd_le(low))
                            .select(S::f32s::splat(simd, NOWHERE), to_edge);
                    }
                    *offer = key::<S>(distance, index);
                    if holds_self {
                        *offer = own_index.simd_eq(index).select(unfilled, *offer);
                    }
                    index += 1;
                }
                best.offer(keys);
            }
        }
        best
    }

    /// Turns keys back into distances from a centre to an edge.
    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, own: &Own, keys: &[u32; BLOCK], reach: &mut Row) {
        for lane in vectors::<S>() {
            let keys: S::i32s =
                S::u32s::from_slice(simd, &keys[lane..lane + S::f32s::LEN]).bitcast();
            let mut distance: S::f32s = keys.max(0).bitcast();
            if self.grid.is_plain {
                distance = distance.sqrt() - load(simd, &own.radius, lane);
            }
            store::<S>(distance.max(0.0), reach, lane);
        }
    }
}

/// Among bodies of one size, the square of the distance between centres serves as the distance.
#[inline(always)]
fn key<S: Simd>(distance: S::f32s, index: S::u32s) -> S::i32s {
    ((distance.to_bits() & !INDEX_MASK) | index).bitcast()
}

/// Makes the bits of negative numbers compare as the numbers do.
#[inline(always)]
fn in_order<S: Simd>(distance: S::f32s) -> S::f32s {
    let bits = distance.to_bits();
    S::f32s::from_bits(distance.simd_lt(0.0).select(bits ^ (u32::MAX >> 1), bits))
}

#[inline(always)]
fn index_in(key: u32) -> usize {
    (key & INDEX_MASK) as usize
}

/// The greatest number of a row, or 0. Bits compare as positive numbers do, and in one instruction.
#[inline(always)]
fn greatest(row: &[f32]) -> f32 {
    f32::from_bits(row.iter().fold(0, |most, number| most.max(number.to_bits() as i32)) as u32)
}
