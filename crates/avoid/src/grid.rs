//! The cell grid. It stores only the agents, sorted, so empty ground costs nothing.
//!
//! Agents of like size form a tier. A tier is cut into strips along x, a strip into narrow cells,
//! and the agents of a strip, in the order of their cells, into blocks.

use std::ops::Range;

use muster_geom::Vec2;

use crate::Collider;
use crate::radix::RadixSort;

/// Agents in a block: the lanes of the widest vector.
pub(crate) const BLOCK: usize = 16;
/// The seat of one who takes no part.
const UNSEATED: u32 = u32::MAX;
/// Where vacant seats are: far from everything, yet its square is finite.
pub(crate) const NOWHERE: f32 = 1e18;

/// Each tier's radii are four times those of the one before, from 1/128 m up.
const TIERS: usize = 12;
/// A strip's height in mean radii. At walking density, it makes blocks about square.
const STRIP_RADII: f32 = 13.0;
const CELLS_PER_STRIP_HEIGHT: f32 = 8.0;
const TWO_TO_THE_23: f32 = (1 << 23) as f32;
/// An agent's tier, strip, cell and index have to fit into 64 bits.
const AGENT_BITS: u32 = 22;
const MOST_CELLS: f32 = 500_000.0;

/// Columns by block or seat. Each strip starts a new block, and the last block is vacant.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    /// A vacant seat repeats an agent, so that it can be fetched, and lies [`NOWHERE`].
    pub agents: Vec<[u32; BLOCK]>,
    pub seat_of: Vec<u32>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// By block, whether all in it rest.
    pub rests: Vec<bool>,
    /// By block: the farthest that any in it looks, from its centre to another's edge, and the
    /// farthest that any had to the last time. The latter saves time, and changes no result.
    pub sights: Vec<[f32; 2]>,
    /// By block and lane, how far each had to look, as the upper half of a number's bits.
    pub needed: Vec<[u16; BLOCK]>,
    /// Whether all have one radius, and none could pass over the head of another.
    pub is_plain: bool,
    pub least_sight: f32,
    /// By block, the cells of its first and last agent.
    cells: Vec<[u32; 2]>,
    tiers: Vec<Tier>,
    strips: Vec<Strip>,
}

/// Blocks next to each other, and the largest radius that is in them at most.
pub(crate) type Run = (Range<usize>, f32);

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
        // Added to 2²³, a number leaves its whole part in the lowest bits, sooner than a cast does.
        let whole = |index: f32| {
            (index.clamp(0.0, TWO_TO_THE_23 - 1.0) + TWO_TO_THE_23).to_bits() & 0x7F_FFFF
        };
        ((point - self.min) * self.scale).to_array().map(whole)
    }
}

#[derive(Clone, Debug)]
struct Strip {
    index: u32,
    blocks: Range<usize>,
}

fn tier_of(radius: f32) -> usize {
    let doublings = (radius.to_bits() >> 23).saturating_sub(127 - 7);
    (doublings as usize / 2).min(TIERS - 1)
}

impl Grid {
    pub fn blocks(&self) -> usize {
        self.rests.len()
    }

    /// A seat that is always vacant.
    pub fn nobody(&self) -> u32 {
        (self.blocks() * BLOCK) as u32
    }

    pub fn fill(&mut self, bodies: &[Collider]) {
        self.measure(bodies);
        let bits = |axis: usize| {
            let most = self
                .tiers
                .iter()
                .filter(|tier| tier.count > 0)
                .map(|tier| tier.locate(tier.max)[axis])
                .max();
            u32::BITS - most.unwrap_or(0).leading_zeros()
        };
        let (cell_bits, strip_bits) = (bits(0), bits(1));
        let lowest = self.tiers.iter().position(|tier| tier.count > 0).unwrap_or(0);
        let mut sorted = Vec::with_capacity(bodies.len());
        self.seat_of.resize(bodies.len(), UNSEATED);
        let mut agents = 0..;
        let kind = |body: &Collider| (body.radius > 0.0).then(|| tier_of(body.radius));
        for like_sized in bodies.chunk_by(|a, b| kind(a) == kind(b)) {
            if like_sized[0].radius == 0.0 {
                self.seat_of[agents.start..][..like_sized.len()].fill(UNSEATED);
                agents.start += like_sized.len();
                continue;
            }
            let rank = tier_of(like_sized[0].radius);
            let (tier, first_key) =
                (self.tiers[rank].clone(), ((rank - lowest) as u64) << strip_bits);
            sorted.extend(like_sized.iter().zip(&mut agents).map(|(body, agent)| {
                let [cell, strip] = tier.locate(body.position).map(u64::from);
                ((first_key | strip) << cell_bits | cell) << AGENT_BITS | agent as u64
            }));
        }
        let highest = self.tiers.iter().rposition(|tier| tier.count > 0).unwrap_or(0);
        let bits = usize::BITS - (highest - lowest).leading_zeros() + strip_bits + cell_bits;
        RadixSort::default().sort(&mut sorted, bits, |entry| entry >> AGENT_BITS);
        self.seat(bodies, &sorted, cell_bits);
    }

    /// The first block of the largest tiers that hold no more than `count` between them.
    pub fn first_block_of_largest(&self, count: u32) -> usize {
        let mut total = 0;
        let is_too_many = |tier: &&Tier| {
            total += tier.count;
            total > count
        };
        let below = self.tiers.iter().rev().find(is_too_many);
        below.map_or(0, |tier| self.strips[tier.strips.end - 1].blocks.end)
    }

    /// Lists runs of blocks that hold everyone whose body is within `reach` of the rectangle.
    #[inline(always)]
    pub fn runs_near(&self, [min, max]: [Vec2; 2], reach: f32, runs: &mut Vec<Run>) {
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

    fn measure(&mut self, bodies: &[Collider]) {
        self.tiers.clear();
        self.tiers.resize(TIERS, Tier::EMPTY);
        self.least_sight = f32::INFINITY;
        let (mut highest_foot, mut lowest_head) = (f32::NEG_INFINITY, f32::INFINITY);
        let (mut has_one_radius, mut first_radius) = (true, None);
        for like_sized in
            bodies.chunk_by(|a, b| (a.radius, a.sight, a.span) == (b.radius, b.sight, b.span))
        {
            let Collider { radius, sight, span: [foot, head], .. } = like_sized[0];
            if radius == 0.0 {
                continue;
            }
            let tier = &mut self.tiers[tier_of(radius)];
            (tier.min, tier.max) =
                like_sized.iter().fold((tier.min, tier.max), |(min, max), body| {
                    (body.position.min(min), body.position.max(max))
                });
            tier.largest_radius = tier.largest_radius.max(radius);
            tier.radius_sum += radius * like_sized.len() as f32;
            tier.count += like_sized.len() as u32;
            self.least_sight = self.least_sight.min(sight);
            has_one_radius &= radius == *first_radius.get_or_insert(radius);
            (highest_foot, lowest_head) = (highest_foot.max(foot), lowest_head.min(head));
        }
        self.is_plain = has_one_radius && highest_foot < lowest_head;
        for tier in self.tiers.iter_mut().filter(|tier| tier.count > 0) {
            let height = STRIP_RADII * tier.radius_sum / tier.count as f32;
            tier.scale = Vec2::new(CELLS_PER_STRIP_HEIGHT, 1.0) / height;
            tier.scale = tier.scale.min(MOST_CELLS / (tier.max - tier.min));
        }
    }

    fn seat(&mut self, bodies: &[Collider], sorted: &[u64], cell_bits: u32) {
        self.strips.clear();
        self.cells.clear();
        self.rests.clear();
        self.sights.clear();
        self.agents.clear();
        [self.x, self.y] =
            [(); 2].map(|()| Vec::with_capacity(sorted.len() + sorted.len() / 8 + BLOCK));
        let strip_of = |entry: u64| entry >> (AGENT_BITS + cell_bits);
        let cell_of = |entry: u64| ((entry >> AGENT_BITS) & ((1 << cell_bits) - 1)) as u32;
        let mut rest = sorted;
        while let Some(&first) = rest.first() {
            let strip;
            (strip, rest) =
                rest.split_at(rest.partition_point(|&other| strip_of(other) == strip_of(first)));
            let (body, start) = (&bodies[agent_of(first) as usize], self.blocks());
            let tier = &mut self.tiers[tier_of(body.radius)];
            let blocks = start..start + strip.len().div_ceil(BLOCK);
            self.strips.push(Strip { index: tier.locate(body.position)[1], blocks });
            tier.strips = self.strips.len() - tier.strips.len() - 1..self.strips.len();
            for block in strip.chunks(BLOCK) {
                self.seat_block(bodies, block);
                self.cells.push([cell_of(block[0]), cell_of(block[block.len() - 1])]);
            }
        }
        self.agents.push([0; BLOCK]);
        self.x.extend(VACANT_X);
        self.y.extend([NOWHERE; BLOCK]);
        self.needed.resize(self.blocks(), [0; BLOCK]);
    }

    #[inline]
    fn seat_block(&mut self, bodies: &[Collider], entries: &[u64]) {
        let (mut agents, mut x, mut y) =
            ([agent_of(entries[0]); BLOCK], VACANT_X, [NOWHERE; BLOCK]);
        let (first, mut rests, mut limit, mut hint) = (self.nobody(), true, 0, 0);
        let needed = self.needed.as_flattened();
        for (lane, &entry) in entries.iter().enumerate().take(BLOCK) {
            let agent = agent_of(entry);
            let body = &bodies[agent as usize];
            (agents[lane], x[lane], y[lane]) = (agent, body.position.x, body.position.y);
            let last_seat =
                std::mem::replace(&mut self.seat_of[agent as usize], first + lane as u32);
            hint = hint.max(needed.get(last_seat as usize).copied().unwrap_or(0));
            limit = limit.max((body.radius + body.sight).to_bits());
            rests &= body.is_resting;
        }
        self.agents.push(agents);
        self.x.extend(x);
        self.y.extend(y);
        self.rests.push(rests);
        self.sights.push([limit, u32::from(hint) << 16].map(f32::from_bits));
    }
}

#[inline]
fn agent_of(entry: u64) -> u32 {
    (entry & ((1 << AGENT_BITS) - 1)) as u32
}

/// Vacant seats lie apart, so that none takes another for its neighbour.
const VACANT_X: [f32; BLOCK] = {
    let (mut x, mut lane) = ([0.0; BLOCK], 0);
    while lane < BLOCK {
        x[lane] = NOWHERE * (1.0 + lane as f32 / BLOCK as f32);
        lane += 1;
    }
    x
};
