//! The search for each agent's nearest neighbours.
//!
//! A block gathers one list of candidates, and every lane keeps its nearest candidates in a sorting
//! network. The block first searches the radius that was enough at the last search, and searches
//! again if that falls short.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use itertools::{Itertools, izip};
use muster_geom::Vec2;

use crate::grid::{AgentGrid, BLOCK, BlockRun, FAR_AWAY_METRES};
use crate::lanes::{BlockFloats, load, store, vectors};
use crate::shortlist::{BATCH_KEYS, Shortlist};
use crate::{Avoidance, BLOCKS_PER_TASK, Collider, MAX_NEIGHBOURS, parallel};

/// A key is the bits of a distance, with the lowest bits replaced by the candidate's index.
const INDEX_MASK: u32 = 1023;
/// The index in a key that stands for no candidate.
const NO_CANDIDATE: usize = INDEX_MASK as usize;
/// Widens the search radius to cover the precision that a key loses to its index.
const KEY_ROUNDING_FACTOR: f32 = 1.001;
/// A block starts with the radius that the last search needed, times this factor.
const REACH_HINT_FACTOR: f32 = 1.08;
/// Up to this many of the largest colliders get their list margin from their pairwise gaps.
const MAX_PAIRWISE_COLLIDERS: u32 = 64;

/// The neighbours of a block's agents.
#[derive(Clone, Debug, Default)]
pub(crate) struct NeighbourLists {
    /// By rank and lane. The lane's own agent stands for a missing neighbour.
    agents: [[u32; BLOCK]; MAX_NEIGHBOURS],
    /// The least gap between an agent of the block and an agent not on that agent's list.
    margin: f32,
    /// By rank, at most the least gap to a neighbour of that rank, as of the search.
    pub gaps: [f32; MAX_NEIGHBOURS],
    /// Runs of blocks that hold all neighbours that the search has found, and this block.
    pub blocks_near: Vec<Range<usize>>,
    /// How many ranks are filled in any lane.
    filled_ranks: u8,
    pub is_asleep: bool,
}

impl NeighbourLists {
    #[inline]
    pub fn ranks(&self) -> &[[u32; BLOCK]] {
        &self.agents[..self.filled_ranks.into()]
    }

    #[inline]
    pub fn ranks_mut(&mut self) -> &mut [[u32; BLOCK]] {
        &mut self.agents[..self.filled_ranks.into()]
    }

    /// Replaces the list of one lane of the block of these agents.
    pub fn set_list(&mut self, own: &[u32; BLOCK], lane: usize, list: &[usize]) {
        let filled = usize::from(self.filled_ranks);
        self.agents[filled..].fill(*own);
        self.gaps = [f32::NEG_INFINITY; MAX_NEIGHBOURS];
        self.filled_ranks = list.len().clamp(filled, MAX_NEIGHBOURS) as u8;
        for (index, rank) in self.agents.iter_mut().enumerate() {
            rank[lane] = list.get(index).map_or(own[lane], |&other| other as u32);
        }
    }
}

impl Avoidance {
    /// Finds each collider's nearest neighbours.
    pub fn find_neighbours(&mut self, colliders: &[Collider]) {
        self.patches = 0;
        let Self { lanes, grid, nearest, .. } = self;
        grid.fill(colliders);
        nearest.resize_with(grid.blocks(), NeighbourLists::default);
        let mut needed_reach = std::mem::take(&mut grid.needed_reach);
        let chunks =
            nearest.chunks_mut(BLOCKS_PER_TASK).zip(needed_reach.chunks_mut(BLOCKS_PER_TASK));
        parallel::map(chunks, |chunk, (nearest, needed_reach)| {
            let (search, first) = (NeighbourSearch { grid, colliders }, chunk * BLOCKS_PER_TASK);
            dispatch!(lanes.level(), simd => search.search_blocks(simd, first, nearest, needed_reach));
        });
        grid.needed_reach = needed_reach;
        self.velocities.resize(grid.blocks(), [Vec2::ZERO; BLOCK]);
        self.margins.clear();
        self.margins.extend(self.nearest.iter().map(|block| block.margin));
        self.widen_margins_of_largest(colliders);
    }

    /// The smaller agent of a pair handles the contact. So the list of one of the largest agents
    /// need only stay valid for the other largest agents.
    fn widen_margins_of_largest(&mut self, colliders: &[Collider]) {
        let first = self.grid.first_block_of_largest(MAX_PAIRWISE_COLLIDERS);
        if first > 0 {
            let largest =
                self.grid.agents[first..self.grid.blocks()].as_flattened().iter().sorted().dedup();
            let gap =
                |[a, b]: [&Collider; 2]| a.position.distance(b.position) - a.radius - b.radius;
            let min_gap = minimum(
                largest.map(|&agent| &colliders[agent as usize]).array_combinations().map(gap),
            );
            self.margins[first..].iter_mut().for_each(|margin| *margin = margin.max(min_gap));
        }
    }
}

fn minimum(numbers: impl Iterator<Item = f32>) -> f32 {
    numbers.fold(f32::INFINITY, f32::min)
}

struct NeighbourSearch<'a> {
    grid: &'a AgentGrid,
    colliders: &'a [Collider],
}

/// The colliders of one block's agents, by lane.
struct BlockColliders {
    block: usize,
    radius: BlockFloats,
    /// Each agent's search radius, from its centre to a neighbour's edge; 0 in a vacant slot.
    max_reach: BlockFloats,
    span: [BlockFloats; 2],
}

/// The block's own slots come first, and then the other slots in order, so that ties break the same
/// way at any search radius.
struct Candidates {
    slots: [u32; NO_CANDIDATE + 1],
    count: usize,
}

type RankedKeys = [[u32; BLOCK]; MAX_NEIGHBOURS];

/// For each byte, the positions of its set bits.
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

impl NeighbourSearch<'_> {
    #[inline(always)]
    fn search_blocks<S: Simd>(
        &self,
        simd: S,
        first: usize,
        chunk: &mut [NeighbourLists],
        needed_reach: &mut [[u16; BLOCK]],
    ) {
        let (grid, mut runs) = (self.grid, Vec::new());
        let mut candidates = Candidates { slots: [grid.vacant_slot(); NO_CANDIDATE + 1], count: 0 };
        let (mut keys, mut reaches) = ([[0; BLOCK]; MAX_NEIGHBOURS], [0.0; BLOCK]);
        for (block, nearest, needed_reach) in izip!(first.., chunk, needed_reach) {
            let (bounds, [max_reach, hint]) = (self.bounds(simd, block), grid.reaches[block]);
            nearest.is_asleep = grid.is_resting[block] && {
                grid.runs_near(bounds, max_reach, &mut runs);
                runs.iter().all(|(blocks, _)| {
                    grid.is_resting[blocks.clone()].iter().all(|&is_resting| is_resting)
                })
            };
            if nearest.is_asleep {
                (nearest.filled_ranks, nearest.margin) = (0, grid.min_sight);
                continue;
            }
            let (own, mut reach) =
                (self.colliders_of(block), max_reach.min(hint * REACH_HINT_FACTOR));
            loop {
                grid.runs_near(bounds, reach * KEY_ROUNDING_FACTOR, &mut runs);
                self.gather(
                    simd,
                    &own,
                    bounds,
                    reach * KEY_ROUNDING_FACTOR,
                    &runs,
                    &mut candidates,
                );
                self.select(simd, &own, &mut candidates, &mut keys);
                self.key_distances(simd, &own, &keys[MAX_NEIGHBOURS - 1], &mut reaches);
                let farthest = max_reach.min(maximum(&reaches));
                if farthest <= reach {
                    break;
                }
                reach = farthest;
            }
            *needed_reach = reaches.map(|reach| (reach.to_bits() >> 16) as u16);
            let margins = izip!(reaches, own.radius, own.max_reach)
                .filter(|&(.., max_reach)| max_reach > 0.0);
            nearest.margin = minimum(margins.map(|(reach, radius, _)| reach - radius));
            self.write_lists(block, &mut candidates, &keys, nearest);
            let largest_radius = maximum(&own.radius);
            for (gap, keys) in nearest.gaps.iter_mut().zip(&keys) {
                *gap = self.least_gap(simd, keys, largest_radius);
            }
            nearest.blocks_near.clear();
            nearest.blocks_near.extend(runs.iter().map(|(blocks, _)| blocks.clone()));
        }
    }

    #[inline(always)]
    fn colliders_of(&self, block: usize) -> BlockColliders {
        let empty = [0.0; BLOCK];
        let mut own = BlockColliders { block, radius: empty, max_reach: empty, span: [empty; 2] };
        for (lane, &agent) in self.grid.agents[block].iter().enumerate() {
            if self.grid.y[block * BLOCK + lane] < FAR_AWAY_METRES {
                let collider = &self.colliders[agent as usize];
                (own.radius[lane], own.max_reach[lane]) =
                    (collider.radius, collider.radius + collider.sight);
                [own.span[0][lane], own.span[1][lane]] = collider.span;
            }
        }
        own
    }

    /// Turns the keys into the block's lists of agents.
    #[inline(always)]
    fn write_lists(
        &self,
        block: usize,
        candidates: &mut Candidates,
        keys: &RankedKeys,
        nearest: &mut NeighbourLists,
    ) {
        let (own, agent_in_slot) = (&self.grid.agents[block], self.grid.agents.as_flattened());
        let agents = &mut candidates.slots;
        agents[..candidates.count]
            .iter_mut()
            .for_each(|slot| *slot = agent_in_slot[*slot as usize]);
        for (rank, keys) in nearest.agents.iter_mut().zip(keys) {
            for lane in 0..BLOCK {
                rank[lane] = agents[index_in(keys[lane])];
            }
            for lane in 0..BLOCK {
                rank[lane] =
                    if index_in(keys[lane]) == NO_CANDIDATE { own[lane] } else { rank[lane] };
            }
        }
        let is_filled = |rank: &[u32; BLOCK]| rank.iter().any(|&key| index_in(key) != NO_CANDIDATE);
        nearest.filled_ranks = keys.iter().rposition(is_filled).map_or(0, |last| last as u8 + 1);
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, block: usize) -> [Vec2; 2] {
        let mut bounds = [Vec2::ZERO; 2];
        for (axis, column) in [&self.grid.x, &self.grid.y].into_iter().enumerate() {
            let first = S::f32s::splat(simd, column[block * BLOCK]);
            let (mut min, mut max) = (first, first);
            for lane in vectors::<S>() {
                let values = load(simd, column, block * BLOCK + lane);
                (min, max) = (
                    min.min(values),
                    max.max(values.simd_lt(FAR_AWAY_METRES).select(values, first)),
                );
            }
            (bounds[0][axis], bounds[1][axis]) = (min.reduce_min(), max.reduce_max());
        }
        bounds
    }

    /// Lists the slots in `runs` whose colliders are within `reach` of the block's bounds.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        own: &BlockColliders,
        [min, max]: [Vec2; 2],
        reach: f32,
        runs: &[BlockRun],
        candidates: &mut Candidates,
    ) {
        let (grid, block, zero) = (self.grid, own.block, S::f32s::splat(simd, 0.0));
        for (slot, own) in candidates.slots[..BLOCK].iter_mut().zip(block * BLOCK..) {
            *slot = own as u32;
        }
        let mut count = BLOCK;
        for (run, radius) in runs {
            let within = (radius + reach) * (radius + reach);
            for start in run.clone().filter(|&other| other != block).map(|other| other * BLOCK) {
                if count + BLOCK + BATCH_KEYS > NO_CANDIDATE {
                    candidates.count = count;
                    count = self.prune(simd, own, candidates);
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
                    let free = &mut candidates.slots[count..count + 8];
                    for (slot, position) in free.iter_mut().zip(SET_BITS[usize::from(bits)]) {
                        *slot = (start + lane) as u32 + position;
                    }
                    count += bits.count_ones() as usize;
                }
            }
        }
        candidates.count = count;
    }

    /// Makes room in a full list, by keeping only the candidates that some lane would choose.
    /// Returns how many are left.
    #[inline(always)]
    fn prune<S: Simd>(&self, simd: S, own: &BlockColliders, candidates: &mut Candidates) -> usize {
        let mut keys = [[0; BLOCK]; MAX_NEIGHBOURS];
        self.select(simd, own, candidates, &mut keys);
        let mut is_chosen = [false; NO_CANDIDATE + 1];
        keys.as_flattened().iter().for_each(|&key| is_chosen[index_in(key)] = true);
        let mut count = BLOCK;
        for index in (BLOCK..candidates.count).filter(|&index| is_chosen[index]) {
            candidates.slots[count] = candidates.slots[index];
            count += 1;
        }
        count
    }

    #[inline(always)]
    fn select<S: Simd>(
        &self,
        simd: S,
        own: &BlockColliders,
        candidates: &mut Candidates,
        keys: &mut RankedKeys,
    ) {
        let count = candidates.count.next_multiple_of(BATCH_KEYS);
        candidates.slots[candidates.count..count].fill(self.grid.vacant_slot());
        let slots = &candidates.slots[..count];
        for lane in vectors::<S>() {
            let best = if self.grid.is_uniform {
                self.shortlist::<S, true>(simd, own, lane, slots)
            } else {
                self.shortlist::<S, false>(simd, own, lane, slots)
            };
            for (row, kept) in keys.iter_mut().zip(best.0) {
                kept.bitcast::<S::u32s>().store_slice(&mut row[lane..lane + S::f32s::LEN]);
            }
        }
    }

    #[inline(always)]
    fn shortlist<S: Simd, const IS_UNIFORM: bool>(
        &self,
        simd: S,
        own: &BlockColliders,
        lane: usize,
        slots: &[u32],
    ) -> Shortlist<S> {
        let (grid, first) = (self.grid, own.block * BLOCK + lane);
        let (xs, ys) = (&grid.x[..], &grid.y[..grid.x.len()]);
        let (x, y) = (load(simd, xs, first), load(simd, ys, first));
        let mut max_reach = load(simd, &own.max_reach, lane);
        let (foot, head) = (load(simd, &own.span[0], lane), load(simd, &own.span[1], lane));
        if IS_UNIFORM {
            let to_centre = max_reach + load(simd, &own.radius, lane);
            max_reach = to_centre * to_centre;
        }
        let unfilled = key::<S>(max_reach, S::u32s::splat(simd, INDEX_MASK));
        let own_index = S::u32s::from_fn(simd, |k| (lane + k) as u32);
        let (mut best, mut index) =
            (Shortlist([unfilled; MAX_NEIGHBOURS]), S::u32s::splat(simd, 0));
        let (own_batches, others) = slots.as_chunks::<BATCH_KEYS>().0.split_at(BLOCK / BATCH_KEYS);
        for (batches, holds_self) in [(own_batches, true), (others, false)] {
            for batch in batches {
                let mut keys = [unfilled; BATCH_KEYS];
                for (new_key, &slot) in keys.iter_mut().zip(batch) {
                    let (dx, dy) = (x - xs[slot as usize], y - ys[slot as usize]);
                    let mut distance = dx * dx + dy * dy;
                    if !IS_UNIFORM {
                        let agent = grid.agents.as_flattened()[slot as usize];
                        let Collider { radius, span: [low, high], .. } =
                            self.colliders[agent as usize];
                        let to_edge = sortable::<S>(distance.sqrt() - radius);
                        distance = (foot.simd_ge(high) | head.simd_le(low))
                            .select(S::f32s::splat(simd, FAR_AWAY_METRES), to_edge);
                    }
                    *new_key = key::<S>(distance, index);
                    if holds_self {
                        *new_key = own_index.simd_eq(index).select(unfilled, *new_key);
                    }
                    index += 1;
                }
                best.insert(keys);
            }
        }
        best
    }

    /// At most the least gap that these keys stand for, where the block's largest radius is given.
    #[inline(always)]
    fn least_gap<S: Simd>(&self, simd: S, keys: &[u32; BLOCK], radius: f32) -> f32 {
        let mut least = S::i32s::splat(simd, f32::MAX.to_bits() as i32);
        for lane in vectors::<S>() {
            let keys = S::u32s::from_slice(simd, &keys[lane..lane + S::f32s::LEN]);
            least = (keys & INDEX_MASK)
                .simd_eq(INDEX_MASK)
                .select(least, least.min(keys.bitcast::<S::i32s>()));
        }
        let distance = f32::from_bits(least.reduce_min().max(0) as u32) / KEY_ROUNDING_FACTOR;
        if self.grid.is_uniform { distance.sqrt() - 2.0 * radius } else { distance - radius }
    }

    /// Turns keys back into distances from a centre to an edge.
    #[inline(always)]
    fn key_distances<S: Simd>(
        &self,
        simd: S,
        own: &BlockColliders,
        keys: &[u32; BLOCK],
        reach: &mut BlockFloats,
    ) {
        for lane in vectors::<S>() {
            let keys: S::i32s =
                S::u32s::from_slice(simd, &keys[lane..lane + S::f32s::LEN]).bitcast();
            let mut distance: S::f32s = keys.max(0).bitcast();
            if self.grid.is_uniform {
                distance = distance.sqrt() - load(simd, &own.radius, lane);
            }
            store::<S>(distance.max(0.0), reach, lane);
        }
    }
}

/// A sort key. If the grid `is_uniform`, `distance` is the squared distance between centres, which
/// spares a square root.
#[inline(always)]
fn key<S: Simd>(distance: S::f32s, index: S::u32s) -> S::i32s {
    ((distance.to_bits() & !INDEX_MASK) | index).bitcast()
}

/// Flips the bits of negative numbers, so that they compare correctly as integers.
#[inline(always)]
fn sortable<S: Simd>(distance: S::f32s) -> S::f32s {
    let bits = distance.to_bits();
    S::f32s::from_bits(distance.simd_lt(0.0).select(bits ^ (u32::MAX >> 1), bits))
}

#[inline(always)]
fn index_in(key: u32) -> usize {
    (key & INDEX_MASK) as usize
}

/// The greatest number, or 0. Positive floats compare as their bits do, which takes one
/// instruction.
#[inline(always)]
fn maximum(row: &[f32]) -> f32 {
    f32::from_bits(row.iter().fold(0, |max, number| max.max(number.to_bits() as i32)) as u32)
}
