//! Each agent's nearest others.
//!
//! A block gathers one list of candidates, and every lane keeps the nearest of them in a sorting
//! network. The block looks only as far as sufficed in the last step, and again if that falls short.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use muster_geom::Vec2;

use crate::grid::{BLOCK, Grid, NOWHERE};
use crate::lanes::{Lanes, Row, load, store, vectors};
use crate::shortlist::{BATCH, Shortlist};
use crate::{Body, NEIGHBOURS, parallel};

/// A key is the bits of a distance, with the candidate's index in the lowest of them.
const INDEX_MASK: u32 = 1023;
/// The index of no candidate.
const UNFILLED: usize = INDEX_MASK as usize;
/// Covers what a key has lost of its distance.
const KEY_SLACK: f32 = 1.001;
/// A block first looks this much farther than it had to in the last step.
const HINT_SLACK: f32 = 1.04;
const BLOCKS_PER_TASK: usize = 32;

/// The seats of a block's neighbours, by rank and lane.
#[derive(Clone, Debug, Default)]
pub(crate) struct Nearest {
    pub seats: [[u32; BLOCK]; NEIGHBOURS],
    /// The seat that stands for a missing neighbour.
    pub nobody: u32,
    /// How many ranks are filled in any lane.
    pub ranks: usize,
    /// How far each lane had to look, from its centre to another's edge.
    reach: Row,
}

impl Nearest {
    pub const NONE: Self =
        Self { seats: [[0; BLOCK]; NEIGHBOURS], nobody: 0, ranks: 0, reach: [0.0; BLOCK] };

    #[inline]
    pub fn of_lane(&self, lane: usize) -> impl Iterator<Item = u32> {
        let seats = self.seats[..self.ranks].iter().map(move |rank| rank[lane]);
        seats.take_while(|&seat| seat != self.nobody)
    }
}

thread_local! {
    static RUNS: RefCell<Vec<Range<usize>>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn find(
    lanes: Lanes,
    grid: &Grid,
    bodies: &[Body],
    hints: &mut Vec<f32>,
    nearest: &mut Vec<Nearest>,
) {
    hints.resize(bodies.len(), 0.0);
    nearest.resize_with(grid.blocks(), Nearest::default);
    parallel::for_each_part(nearest, BLOCKS_PER_TASK, |first, part| {
        RUNS.with_borrow_mut(|runs| {
            let search = Search { grid, bodies, hints };
            dispatch!(lanes.level(), simd => search.blocks(simd, first, part, runs));
        });
    });
    for (agents, found) in grid.agent_at.chunks(BLOCK).zip(nearest.iter()) {
        for (&agent, &reach) in agents.iter().zip(&found.reach) {
            if let Some(hint) = hints.get_mut(agent as usize) {
                *hint = reach;
            }
        }
    }
}

struct Search<'a> {
    grid: &'a Grid,
    bodies: &'a [Body],
    hints: &'a [f32],
}

/// The block's own seats come first, and then the others in order, so that ties fall the same way
/// however far it looks.
struct Candidates {
    seats: [u32; UNFILLED + 1],
    count: usize,
}

type Keys = [[u32; BLOCK]; NEIGHBOURS];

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
        runs: &mut Vec<Range<usize>>,
    ) {
        let grid = self.grid;
        let mut candidates = Candidates { seats: [grid.nobody(); UNFILLED + 1], count: 0 };
        let mut keys = [[0; BLOCK]; NEIGHBOURS];
        for (block, nearest) in (first..).zip(part) {
            let seats = block * BLOCK..(block + 1) * BLOCK;
            let (bounds, limit) = (self.bounds(simd, block), greatest(&grid.limit[seats.clone()]));
            (nearest.nobody, nearest.ranks) = (grid.nobody(), 0);
            if grid.rests[block] {
                grid.runs_near(bounds, limit, runs);
                if runs.iter().cloned().flatten().all(|other| grid.rests[other]) {
                    continue;
                }
            }
            let hint =
                |&agent: &u32| self.hints.get(agent as usize).map_or(0, |hint| hint.to_bits());
            let hint = f32::from_bits(grid.agent_at[seats].iter().map(hint).max().unwrap_or(0));
            let mut reach = limit.min(hint * HINT_SLACK);
            loop {
                grid.runs_near(bounds, reach * KEY_SLACK, runs);
                self.gather(simd, block, bounds, reach * KEY_SLACK, runs, &mut candidates);
                self.select(simd, block, &mut candidates, &mut keys);
                self.measure(simd, block, &keys[NEIGHBOURS - 1], &mut nearest.reach);
                let needed = limit.min(greatest(&nearest.reach));
                if needed <= reach {
                    break;
                }
                reach = needed;
            }
            for (seats, keys) in nearest.seats.iter_mut().zip(&keys) {
                for lane in 0..BLOCK {
                    seats[lane] = candidates.seats[index_in(keys[lane])];
                }
            }
            let is_filled = |rank: &[u32; BLOCK]| rank.iter().any(|&key| index_in(key) != UNFILLED);
            nearest.ranks = keys.iter().rposition(is_filled).map_or(0, |last| last + 1);
        }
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
        block: usize,
        [min, max]: [Vec2; 2],
        reach: f32,
        runs: &[Range<usize>],
        candidates: &mut Candidates,
    ) {
        let (grid, zero) = (self.grid, S::f32s::splat(simd, 0.0));
        for (seat, own) in candidates.seats[..BLOCK].iter_mut().zip(block * BLOCK..) {
            *seat = own as u32;
        }
        let mut count = BLOCK;
        for run in runs {
            for start in run.clone().filter(|&other| other != block).map(|other| other * BLOCK) {
                if count + BLOCK + BATCH > UNFILLED {
                    candidates.count = count;
                    count = self.weed(simd, block, candidates);
                }
                let mut near = 0;
                for lane in vectors::<S>() {
                    let (x, y) =
                        (load(simd, &grid.x, start + lane), load(simd, &grid.y, start + lane));
                    let dx = (-x + min.x).max(x - max.x).max(zero);
                    let dy = (-y + min.y).max(y - max.y).max(zero);
                    let within = load(simd, &grid.radius, start + lane) + reach;
                    near |= (dx * dx + dy * dy).simd_le(within * within).to_bitmask() << lane;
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
    fn weed<S: Simd>(&self, simd: S, block: usize, candidates: &mut Candidates) -> usize {
        let mut keys = [[0; BLOCK]; NEIGHBOURS];
        self.select(simd, block, candidates, &mut keys);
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
    fn select<S: Simd>(&self, simd: S, block: usize, candidates: &mut Candidates, keys: &mut Keys) {
        let count = candidates.count.next_multiple_of(BATCH);
        candidates.seats[candidates.count..count].fill(self.grid.nobody());
        let seats = &candidates.seats[..count];
        for lane in vectors::<S>() {
            let first = block * BLOCK + lane;
            let best = if self.grid.is_plain {
                self.shortlist::<S, true>(simd, first, seats)
            } else {
                self.shortlist::<S, false>(simd, first, seats)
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
        first: usize,
        seats: &[u32],
    ) -> Shortlist<S> {
        let grid = self.grid;
        let (xs, ys) = (&grid.x[..], &grid.y[..grid.x.len()]);
        let (x, y) = (load(simd, xs, first), load(simd, ys, first));
        let mut limit = load(simd, &grid.limit, first);
        let [mut foot, mut head] = [limit; 2];
        if IS_PLAIN {
            let to_centre = limit + load(simd, &grid.radius, first);
            limit = to_centre * to_centre;
        } else {
            foot = S::f32s::from_fn(simd, |k| self.span(first + k)[0]);
            head = S::f32s::from_fn(simd, |k| self.span(first + k)[1]);
        }
        let unfilled = key::<S>(limit, S::u32s::splat(simd, INDEX_MASK));
        let own_index = S::u32s::from_fn(simd, |k| (first % BLOCK + k) as u32);
        let (mut best, mut index) = (Shortlist([unfilled; NEIGHBOURS]), S::u32s::splat(simd, 0));
        let (own, others) = seats.as_chunks::<BATCH>().0.split_at(BLOCK / BATCH);
        for (batches, holds_self) in [(own, true), (others, false)] {
            for batch in batches {
                let mut keys = [unfilled; BATCH];
                for (offer, &seat) in keys.iter_mut().zip(batch) {
                    let (dx, dy) = (x - xs[seat as usize], y - ys[seat as usize]);
                    let mut distance = dx * dx + dy * dy;
                    if !IS_PLAIN {
                        let [low, high] = self.span(seat as usize);
                        let to_edge = in_order::<S>(distance.sqrt() - grid.radius[seat as usize]);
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

    #[inline(always)]
    fn span(&self, seat: usize) -> [f32; 2] {
        self.bodies.get(self.grid.agent_at[seat] as usize).map_or([0.0; 2], |body| body.span)
    }

    /// Turns keys back into distances from a centre to an edge.
    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, block: usize, keys: &[u32; BLOCK], reach: &mut Row) {
        for lane in vectors::<S>() {
            let keys: S::i32s =
                S::u32s::from_slice(simd, &keys[lane..lane + S::f32s::LEN]).bitcast();
            let mut distance: S::f32s = keys.max(0).bitcast();
            if self.grid.is_plain {
                distance = distance.sqrt() - load(simd, &self.grid.radius, block * BLOCK + lane);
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
