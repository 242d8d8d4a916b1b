//! Each agent's nearest others.
//!
//! A block gathers one list of candidates, and every lane keeps the nearest of them in a sorting
//! network. The block looks only as far as sufficed in the last step, and again if that falls short.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use muster_geom::Vec2;

use crate::grid::{BLOCK, Grid};
use crate::lanes::{Lanes, Row, load, store, vectors};
use crate::{Body, NEIGHBOURS, parallel};

/// A key is a distance whose lowest bits are replaced by the candidate's index.
const INDEX_MASK: u32 = 1023;
/// The index of no candidate.
const UNFILLED: usize = INDEX_MASK as usize;
/// Covers what a key has lost of its distance.
const KEY_SLACK: f32 = 1.001;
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

/// What a block knows of its own agents.
struct Seekers {
    first_seat: usize,
    bounds: [Vec2; 2],
    /// The farthest that each looks, from its centre to another's edge.
    limit: Row,
    foot: Row,
    head: Row,
}

struct Candidates {
    seats: [u32; UNFILLED + 1],
    count: usize,
}

type Keys = [Row; NEIGHBOURS];

impl Search<'_> {
    #[inline(always)]
    fn blocks<S: Simd>(
        &self,
        simd: S,
        first: usize,
        part: &mut [Nearest],
        runs: &mut Vec<Range<usize>>,
    ) {
        let mut candidates = Candidates { seats: [self.grid.nobody(); UNFILLED + 1], count: 0 };
        let mut keys = [[0.0; BLOCK]; NEIGHBOURS];
        for (block, nearest) in (first..).zip(part) {
            let (seekers, hint) = self.seekers(block);
            let limit = greatest(&seekers.limit);
            (nearest.nobody, nearest.ranks) = (self.grid.nobody(), 0);
            if self.grid.rests[block] {
                self.grid.runs_near(seekers.bounds, limit, runs);
                let blocks = |run: &Range<usize>| run.start / BLOCK..run.end.div_ceil(BLOCK);
                if runs.iter().flat_map(blocks).all(|other| self.grid.rests[other]) {
                    continue;
                }
            }
            let mut reach = limit.min(hint * 1.04);
            loop {
                self.grid.runs_near(seekers.bounds, reach * KEY_SLACK, runs);
                self.gather(simd, &seekers, reach * KEY_SLACK, runs, &mut candidates);
                self.select(simd, &seekers, &candidates, &mut keys);
                let needed = limit.min(greatest(&keys[NEIGHBOURS - 1]));
                if needed <= reach {
                    break;
                }
                reach = needed;
            }
            nearest.reach = keys[NEIGHBOURS - 1];
            for (seats, keys) in nearest.seats.iter_mut().zip(&keys) {
                *seats = keys.map(|key| candidates.seats[index_in(key)]);
                nearest.ranks += usize::from(*seats != [nearest.nobody; BLOCK]);
            }
        }
    }

    /// A block's agents, and the farthest that any of them had to look in the last step.
    #[inline(always)]
    fn seekers(&self, block: usize) -> (Seekers, f32) {
        let mut seekers = Seekers {
            first_seat: block * BLOCK,
            bounds: [Vec2::INFINITY, Vec2::NEG_INFINITY],
            limit: [0.0; BLOCK],
            foot: [0.0; BLOCK],
            head: [0.0; BLOCK],
        };
        let mut hints = [0.0; BLOCK];
        for (lane, &agent) in self.grid.agent_at[block * BLOCK..][..BLOCK].iter().enumerate() {
            let Some(body) = self.bodies.get(agent as usize) else { break };
            let [min, max] = seekers.bounds;
            seekers.bounds = [min.min(body.position), max.max(body.position)];
            seekers.limit[lane] = body.radius + body.sight;
            [seekers.foot[lane], seekers.head[lane]] = body.span;
            hints[lane] = self.hints[agent as usize];
        }
        (seekers, greatest(&hints))
    }

    /// Lists the seats in the runs whose bodies are within `reach` of the block.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        seekers: &Seekers,
        reach: f32,
        runs: &[Range<usize>],
        candidates: &mut Candidates,
    ) {
        let [min, max] = seekers.bounds;
        let zero = S::f32s::splat(simd, 0.0);
        candidates.count = 0;
        for run in runs {
            for start in run.clone().step_by(BLOCK) {
                if candidates.count + BLOCK > UNFILLED {
                    self.weed(simd, seekers, candidates);
                }
                let mut near = 0;
                for lane in vectors::<S>() {
                    let (x, y) = (
                        load(simd, &self.grid.x, start + lane),
                        load(simd, &self.grid.y, start + lane),
                    );
                    let dx = (-x + min.x).max(x - max.x).max(zero);
                    let dy = (-y + min.y).max(y - max.y).max(zero);
                    let within = load(simd, &self.grid.radius, start + lane) + reach;
                    near |= (dx * dx + dy * dy).simd_le(within * within).to_bitmask() << lane;
                }
                near &= (1 << (run.end - start).min(BLOCK)) - 1;
                for lane in 0..BLOCK {
                    candidates.seats[(candidates.count) & UNFILLED] = (start + lane) as u32;
                    candidates.count += (near >> lane) as usize & 1;
                }
            }
        }
    }

    /// Makes room in a full list: keeps only those that some lane would choose.
    #[inline(always)]
    fn weed<S: Simd>(&self, simd: S, seekers: &Seekers, candidates: &mut Candidates) {
        let mut keys = [[0.0; BLOCK]; NEIGHBOURS];
        self.select(simd, seekers, candidates, &mut keys);
        let mut is_chosen = [false; UNFILLED + 1];
        keys.as_flattened().iter().for_each(|&key| is_chosen[index_in(key)] = true);
        let listed = std::mem::take(&mut candidates.count);
        for index in (0..listed).filter(|&index| is_chosen[index]) {
            candidates.seats[candidates.count] = candidates.seats[index];
            candidates.count += 1;
        }
    }

    #[inline(always)]
    fn select<S: Simd>(
        &self,
        simd: S,
        seekers: &Seekers,
        candidates: &Candidates,
        keys: &mut Keys,
    ) {
        let grid = self.grid;
        for lane in vectors::<S>() {
            let first = seekers.first_seat + lane;
            let (x, y) = (load(simd, &grid.x, first), load(simd, &grid.y, first));
            let (foot, head) = (load(simd, &seekers.foot, lane), load(simd, &seekers.head, lane));
            let own_seat = S::u32s::from_fn(simd, |k| (first + k) as u32);
            let unfilled = key::<S>(load(simd, &seekers.limit, lane), INDEX_MASK);
            let mut best = [unfilled; NEIGHBOURS];
            for (index, &seat) in (0..).zip(&candidates.seats[..candidates.count]) {
                let other = seat as usize;
                let (dx, dy) = (x - grid.x[other], y - grid.y[other]);
                let mut is_ignored = own_seat.simd_eq(seat);
                if grid.has_storeys {
                    let [low, high] = self.bodies[grid.agent_at[other] as usize].span;
                    is_ignored = is_ignored | foot.simd_ge(high) | head.simd_le(low);
                }
                let distance = (dx * dx + dy * dy).sqrt() - grid.radius[other];
                let mut rising = is_ignored.select(unfilled, key::<S>(distance, index));
                for kept in &mut best {
                    (*kept, rising) = (kept.min(rising), kept.max(rising));
                }
            }
            for (row, kept) in keys.iter_mut().zip(best) {
                store::<S>(kept, row, lane);
            }
        }
    }
}

#[inline(always)]
fn key<S: Simd>(distance: S::f32s, index: u32) -> S::f32s {
    S::f32s::from_bits((distance.to_bits() & !INDEX_MASK) | index)
}

#[inline(always)]
fn index_in(key: f32) -> usize {
    (key.to_bits() & INDEX_MASK) as usize
}

/// The greatest number of a row, or 0. Bits compare as positive numbers do, and in one instruction.
#[inline(always)]
fn greatest(row: &Row) -> f32 {
    f32::from_bits(row.iter().fold(0, |most, number| most.max(number.to_bits() as i32)) as u32)
}
