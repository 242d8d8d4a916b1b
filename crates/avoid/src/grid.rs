//! The spatial grid. It stores only the sorted agents, so empty ground costs nothing.
//!
//! Agents of similar radius form a tier. A tier is cut into strips along x, and a strip into narrow
//! cells. The agents of a strip, in the order of their cells, fill blocks. An agent's slot is
//! `block * BLOCK + lane`.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use muster_geom::Vec2;

use crate::Collider;
use crate::lanes::{WideVec2, load};
use crate::radix::RadixSort;

/// Agents in a block: the lanes of the widest vector.
pub(crate) const BLOCK: usize = 16;
/// The slot of an agent that is left out.
const NO_SLOT: u32 = u32::MAX;
/// The coordinate of vacant slots: far from every agent, yet with a finite square.
pub(crate) const FAR_AWAY_METRES: f32 = 1e18;

/// Each tier's radii are four times those of the one before, from 1/128 m up.
const TIER_COUNT: usize = 12;
/// A strip's height in mean radii. At walking density this makes blocks about square.
const STRIP_HEIGHT_RADII: f32 = 13.0;
const CELLS_PER_STRIP_HEIGHT: f32 = 8.0;
const TWO_TO_THE_23: f32 = (1 << 23) as f32;
/// The bits of a sort entry that hold the agent's index. Its tier, strip and cell take the rest of
/// the 64.
const AGENT_BITS: u32 = 22;
const MAX_CELLS_PER_AXIS: f32 = 500_000.0;

/// Arrays by block or by slot. Each strip starts a new block, and the last block is vacant.
#[derive(Clone, Debug, Default)]
pub(crate) struct AgentGrid {
    /// By block and lane. A vacant slot repeats an agent, so that loading it is safe, and lies at
    /// [`FAR_AWAY_METRES`].
    pub agents: Vec<[u32; BLOCK]>,
    pub slot_of: Vec<u32>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// By block, whether all of its agents rest.
    pub is_resting: Vec<bool>,
    /// By block, two radii from a centre to a neighbour's edge: the largest search radius of its
    /// agents, and the largest radius that they needed at the last search. The second only saves
    /// time, and changes no result.
    pub reaches: Vec<[f32; 2]>,
    /// By block and lane, the radius that the last search needed, as the upper 16 bits of an `f32`.
    pub needed_reach: Vec<[u16; BLOCK]>,
    /// Whether all agents have the same radius, and none could pass over another.
    pub is_uniform: bool,
    pub min_sight: f32,
    /// By block, the cells of its first and last agent.
    cells: Vec<[u32; 2]>,
    tiers: Vec<Tier>,
    strips: Vec<Strip>,
}

/// Consecutive blocks, and an upper bound on the radii in them.
pub(crate) type BlockRun = (Range<usize>, f32);

#[derive(Clone, Debug)]
struct Tier {
    min: Vec2,
    max: Vec2,
    largest_radius: f32,
    radius_sum: f32,
    count: u32,
    /// Cells along x and strips along y, per metre.
    scale: Vec2,
    strips: Range<usize>,
}

impl Tier {
    const EMPTY: Self = Self {
        min: Vec2::INFINITY,
        max: Vec2::NEG_INFINITY,
        largest_radius: 0.0,
        radius_sum: 0.0,
        count: 0,
        scale: Vec2::ZERO,
        strips: 0..0,
    };

    /// The cell and the strip of a point.
    #[inline]
    fn locate(&self, point: Vec2) -> [u32; 2] {
        // Adding 2²³ leaves the rounded index in the lowest bits, and is quicker than a cast.
        let rounded = |index: f32| {
            (index.clamp(0.0, TWO_TO_THE_23 - 1.0) + TWO_TO_THE_23).to_bits() & 0x7F_FFFF
        };
        ((point - self.min) * self.scale).to_array().map(rounded)
    }
}

#[derive(Clone, Debug)]
struct Strip {
    index: u32,
    blocks: Range<usize>,
}

fn tier_of(radius: f32) -> usize {
    let doublings = (radius.to_bits() >> 23).saturating_sub(127 - 7);
    (doublings as usize / 2).min(TIER_COUNT - 1)
}

impl AgentGrid {
    pub fn blocks(&self) -> usize {
        self.is_resting.len()
    }

    /// A slot that is always vacant.
    pub fn vacant_slot(&self) -> u32 {
        (self.blocks() * BLOCK) as u32
    }

    pub fn fill(&mut self, colliders: &[Collider]) {
        self.measure_tiers(colliders);
        let bits = |axis: usize| {
            let last = self
                .tiers
                .iter()
                .filter(|tier| tier.count > 0)
                .map(|tier| tier.locate(tier.max)[axis])
                .max();
            u32::BITS - last.unwrap_or(0).leading_zeros()
        };
        let (cell_bits, strip_bits) = (bits(0), bits(1));
        let lowest = self.tiers.iter().position(|tier| tier.count > 0).unwrap_or(0);
        let mut sorted = Vec::with_capacity(colliders.len());
        self.slot_of.resize(colliders.len(), NO_SLOT);
        let mut agents = 0..;
        let tier_index =
            |collider: &Collider| (collider.radius > 0.0).then(|| tier_of(collider.radius));
        for same_size in colliders.chunk_by(|a, b| tier_index(a) == tier_index(b)) {
            if same_size[0].radius == 0.0 {
                self.slot_of[agents.start..][..same_size.len()].fill(NO_SLOT);
                agents.start += same_size.len();
                continue;
            }
            let rank = tier_of(same_size[0].radius);
            let (tier, first_key) =
                (self.tiers[rank].clone(), ((rank - lowest) as u64) << strip_bits);
            sorted.extend(same_size.iter().zip(&mut agents).map(|(collider, agent)| {
                let [cell, strip] = tier.locate(collider.position).map(u64::from);
                ((first_key | strip) << cell_bits | cell) << AGENT_BITS | agent as u64
            }));
        }
        let highest = self.tiers.iter().rposition(|tier| tier.count > 0).unwrap_or(0);
        let bits = usize::BITS - (highest - lowest).leading_zeros() + strip_bits + cell_bits;
        RadixSort::default().sort(&mut sorted, bits, |entry| entry >> AGENT_BITS);
        self.assign_slots(colliders, &sorted, cell_bits);
    }

    /// Adds the next agent, in a block that no search of the grid finds. False if the agent is left out.
    pub fn add_block_for(&mut self, agent: u32, collider: &Collider) -> bool {
        let takes_part = collider.radius > 0.0;
        self.slot_of.push(if takes_part { self.vacant_slot() } else { NO_SLOT });
        if takes_part {
            let (first, mut x, mut y) =
                (self.vacant_slot() as usize, VACANT_X, [FAR_AWAY_METRES; BLOCK]);
            [x[0], y[0]] = collider.position.to_array();
            self.x.splice(first..first, x);
            self.y.splice(first..first, y);
            self.agents.insert(self.blocks(), [agent; BLOCK]);
            self.is_resting.push(false);
            self.min_sight = self.min_sight.min(collider.sight);
        }
        takes_part
    }

    /// Vacates the agent's slot. Later agents move up by one in `slot_of`, and not yet in `agents`.
    pub fn vacate(&mut self, agent: usize) {
        let slot = self.slot_of.remove(agent) as usize;
        self.y.get_mut(slot).into_iter().for_each(|y| *y = FAR_AWAY_METRES);
    }

    /// How far the agents of the vector from this slot on have moved since the grid was filled, and the
    /// lanes that are not vacant.
    #[inline(always)]
    pub fn displacement<S: Simd>(
        &self,
        simd: S,
        slot: usize,
        position: WideVec2<S>,
    ) -> (WideVec2<S>, S::mask32s) {
        let anchor = WideVec2 { x: load(simd, &self.x, slot), y: load(simd, &self.y, slot) };
        (position.minus(anchor), anchor.y.simd_lt(FAR_AWAY_METRES))
    }

    /// The first block of the largest tiers that together hold at most `count` agents.
    pub fn first_block_of_largest(&self, count: u32) -> usize {
        let mut total = 0;
        let is_too_many = |tier: &&Tier| {
            total += tier.count;
            total > count
        };
        let below = self.tiers.iter().rev().find(is_too_many);
        below.map_or(0, |tier| self.strips[tier.strips.end - 1].blocks.end)
    }

    /// Lists runs of blocks that hold every collider within `reach` of the rectangle.
    #[inline(always)]
    pub fn runs_near(&self, [min, max]: [Vec2; 2], reach: f32, runs: &mut Vec<BlockRun>) {
        runs.clear();
        for tier in self.tiers.iter().filter(|tier| tier.count > 0) {
            let margin = reach + tier.largest_radius;
            let ([west, south], [east, north]) =
                (tier.locate(min - margin), tier.locate(max + margin));
            let strips = &self.strips[tier.strips.clone()];
            let first = strips.partition_point(|strip| strip.index < south);
            for strip in strips[first..].iter().take_while(|strip| strip.index <= north) {
                let cells = &self.cells[strip.blocks.clone()];
                let before = cells.partition_point(|&[_, last]| last < west);
                let count = cells[before..].iter().take_while(|&&[first, _]| first <= east).count();
                let first = strip.blocks.start + before;
                runs.push((first..first + count, tier.largest_radius));
            }
        }
    }

    fn measure_tiers(&mut self, colliders: &[Collider]) {
        self.tiers.clear();
        self.tiers.resize(TIER_COUNT, Tier::EMPTY);
        self.min_sight = f32::INFINITY;
        let (mut highest_foot, mut lowest_head) = (f32::NEG_INFINITY, f32::INFINITY);
        let (mut has_one_radius, mut first_radius) = (true, None);
        for same_size in
            colliders.chunk_by(|a, b| (a.radius, a.sight, a.span) == (b.radius, b.sight, b.span))
        {
            let Collider { radius, sight, span: [foot, head], .. } = same_size[0];
            if radius == 0.0 {
                continue;
            }
            let tier = &mut self.tiers[tier_of(radius)];
            (tier.min, tier.max) =
                same_size.iter().fold((tier.min, tier.max), |(min, max), collider| {
                    (collider.position.min(min), collider.position.max(max))
                });
            tier.largest_radius = tier.largest_radius.max(radius);
            tier.radius_sum += radius * same_size.len() as f32;
            tier.count += same_size.len() as u32;
            self.min_sight = self.min_sight.min(sight);
            has_one_radius &= radius == *first_radius.get_or_insert(radius);
            (highest_foot, lowest_head) = (highest_foot.max(foot), lowest_head.min(head));
        }
        self.is_uniform = has_one_radius && highest_foot < lowest_head;
        for tier in self.tiers.iter_mut().filter(|tier| tier.count > 0) {
            let height = STRIP_HEIGHT_RADII * tier.radius_sum / tier.count as f32;
            tier.scale = Vec2::new(CELLS_PER_STRIP_HEIGHT, 1.0) / height;
            tier.scale = tier.scale.min(MAX_CELLS_PER_AXIS / (tier.max - tier.min));
        }
    }

    fn assign_slots(&mut self, colliders: &[Collider], sorted: &[u64], cell_bits: u32) {
        self.strips.clear();
        self.cells.clear();
        self.is_resting.clear();
        self.reaches.clear();
        self.agents.clear();
        self.x.clear();
        self.y.clear();
        let strip_of = |entry: u64| entry >> (AGENT_BITS + cell_bits);
        let cell_of = |entry: u64| ((entry >> AGENT_BITS) & ((1 << cell_bits) - 1)) as u32;
        let mut rest = sorted;
        while let Some(&first) = rest.first() {
            let strip;
            (strip, rest) =
                rest.split_at(rest.partition_point(|&other| strip_of(other) == strip_of(first)));
            let (collider, start) = (&colliders[agent_of(first) as usize], self.blocks());
            let tier = &mut self.tiers[tier_of(collider.radius)];
            let blocks = start..start + strip.len().div_ceil(BLOCK);
            self.strips.push(Strip { index: tier.locate(collider.position)[1], blocks });
            tier.strips = self.strips.len() - tier.strips.len() - 1..self.strips.len();
            for block in strip.chunks(BLOCK) {
                self.push_block(colliders, block);
                self.cells.push([cell_of(block[0]), cell_of(block[block.len() - 1])]);
            }
        }
        self.agents.push([0; BLOCK]);
        self.x.extend(VACANT_X);
        self.y.extend([FAR_AWAY_METRES; BLOCK]);
        self.needed_reach.resize(self.blocks(), [0; BLOCK]);
    }

    #[inline]
    fn push_block(&mut self, colliders: &[Collider], entries: &[u64]) {
        let (mut agents, mut x, mut y) =
            ([agent_of(entries[0]); BLOCK], VACANT_X, [FAR_AWAY_METRES; BLOCK]);
        let (first, mut is_resting, mut max_reach, mut hint) = (self.vacant_slot(), true, 0, 0);
        let needed_reach = self.needed_reach.as_flattened();
        for (lane, &entry) in entries.iter().enumerate().take(BLOCK) {
            let agent = agent_of(entry);
            let collider = &colliders[agent as usize];
            (agents[lane], x[lane], y[lane]) = (agent, collider.position.x, collider.position.y);
            let last_slot =
                std::mem::replace(&mut self.slot_of[agent as usize], first + lane as u32);
            hint = hint.max(needed_reach.get(last_slot as usize).copied().unwrap_or(0));
            max_reach = max_reach.max((collider.radius + collider.sight).to_bits());
            is_resting &= collider.is_resting;
        }
        self.agents.push(agents);
        self.x.extend(x);
        self.y.extend(y);
        self.is_resting.push(is_resting);
        self.reaches.push([max_reach, u32::from(hint) << 16].map(f32::from_bits));
    }
}

#[inline]
fn agent_of(entry: u64) -> u32 {
    (entry & ((1 << AGENT_BITS) - 1)) as u32
}

/// Vacant slots lie apart, so that they do not find each other as neighbours.
const VACANT_X: [f32; BLOCK] = {
    let (mut x, mut lane) = ([0.0; BLOCK], 0);
    while lane < BLOCK {
        x[lane] = FAR_AWAY_METRES * (1.0 + lane as f32 / BLOCK as f32);
        lane += 1;
    }
    x
};
