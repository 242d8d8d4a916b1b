//! The cell grid. It stores only the agents, sorted, so empty ground costs nothing.
//!
//! Agents of like size form a tier. A tier is cut into strips along x, a strip into narrow cells,
//! and the agents of a strip, in the order of their cells, into blocks.

use std::ops::Range;

use muster_geom::Vec2;

use crate::Body;
use crate::radix::RadixSort;

/// Agents in a block: the lanes of the widest vector.
pub(crate) const BLOCK: usize = 16;
/// The agent of a seat that only fills up its block.
pub(crate) const VACANT: u32 = u32::MAX;
/// Where vacant seats are: far from everything, yet its square is finite.
pub(crate) const NOWHERE: f32 = 1e18;

/// Each tier's radii are four times those of the one before, from 1/128 m up.
const TIERS: usize = 12;
/// A strip's height in mean radii. At walking density, it makes blocks about square.
const STRIP_RADII: f32 = 13.0;
const CELLS_PER_STRIP_HEIGHT: f32 = 8.0;
const TWO_TO_THE_23: f32 = (1 << 23) as f32;

/// Columns by seat. Each strip starts a new block, and the last block is vacant.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    pub agent_at: Vec<u32>,
    pub seat_of: Vec<u32>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub radius: Vec<f32>,
    /// The farthest that each looks, from its centre to another's edge.
    pub limit: Vec<f32>,
    /// By block, whether all in it rest.
    pub rests: Vec<bool>,
    /// Whether all have one radius, and none could pass over the head of another.
    pub is_plain: bool,
    /// By block, the cells of its first and last agent.
    cells: Vec<[u32; 2]>,
    tiers: Vec<Tier>,
    strips: Vec<Strip>,
    sorted: Vec<(u64, u32)>,
    sorter: RadixSort,
}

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

    pub fn fill(&mut self, bodies: &[Body]) {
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
        self.sorted.clear();
        let mut agents = 0_u32..;
        let kind = |body: &Body| (body.radius > 0.0).then(|| tier_of(body.radius));
        for like_sized in bodies.chunk_by(|a, b| kind(a) == kind(b)) {
            if like_sized[0].radius == 0.0 {
                agents.start += like_sized.len() as u32;
                continue;
            }
            let rank = tier_of(like_sized[0].radius);
            let (tier, first_key) =
                (self.tiers[rank].clone(), ((rank - lowest) as u64) << strip_bits);
            self.sorted.extend(like_sized.iter().zip(&mut agents).map(|(body, agent)| {
                let [cell, strip] = tier.locate(body.position).map(u64::from);
                ((first_key | strip) << cell_bits | cell, agent)
            }));
        }
        let highest = self.tiers.iter().rposition(|tier| tier.count > 0).unwrap_or(0);
        let tier_bits = usize::BITS - (highest - lowest).leading_zeros();
        self.sorter.sort(&mut self.sorted, tier_bits + strip_bits + cell_bits);
        self.seat(bodies, cell_bits);
    }

    /// Lists runs of blocks that hold everyone whose body is within `reach` of the rectangle.
    #[inline(always)]
    pub fn runs_near(&self, [min, max]: [Vec2; 2], reach: f32, runs: &mut Vec<Range<usize>>) {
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
                runs.push(strip.blocks.start + before..strip.blocks.start + before + count);
            }
        }
    }

    fn measure(&mut self, bodies: &[Body]) {
        self.tiers.clear();
        self.tiers.resize(TIERS, Tier::EMPTY);
        let (mut highest_foot, mut lowest_head) = (f32::NEG_INFINITY, f32::INFINITY);
        let (mut has_one_radius, mut first_radius) = (true, None);
        for like_sized in bodies.chunk_by(|a, b| a.radius == b.radius && a.span == b.span) {
            let Body { radius, span: [foot, head], .. } = like_sized[0];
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
            has_one_radius &= radius == *first_radius.get_or_insert(radius);
            (highest_foot, lowest_head) = (highest_foot.max(foot), lowest_head.min(head));
        }
        self.is_plain = has_one_radius && highest_foot < lowest_head;
        for tier in self.tiers.iter_mut().filter(|tier| tier.count > 0) {
            let height = STRIP_RADII * tier.radius_sum / tier.count as f32;
            tier.scale = Vec2::new(CELLS_PER_STRIP_HEIGHT, 1.0) / height;
        }
    }

    fn seat(&mut self, bodies: &[Body], cell_bits: u32) {
        self.strips.clear();
        self.cells.clear();
        self.rests.clear();
        self.seat_of.clear();
        self.seat_of.resize(bodies.len(), VACANT);
        let sorted = std::mem::take(&mut self.sorted);
        let mut rest = &sorted[..];
        while let Some(&(key, agent)) = rest.first() {
            let strip;
            (strip, rest) = rest
                .split_at(rest.partition_point(|other| other.0 >> cell_bits == key >> cell_bits));
            let (body, start) = (&bodies[agent as usize], self.blocks());
            let tier = &mut self.tiers[tier_of(body.radius)];
            let blocks = start..start + strip.len().div_ceil(BLOCK);
            self.strips.push(Strip { index: tier.locate(body.position)[1], blocks });
            tier.strips = self.strips.len() - tier.strips.len() - 1..self.strips.len();
            for block in strip.chunks(BLOCK) {
                let rests = self.seat_block(bodies, block);
                let cell = |(key, _): (u64, u32)| (key & ((1 << cell_bits) - 1)) as u32;
                self.cells.push([cell(block[0]), cell(block[block.len() - 1])]);
                self.rests.push(rests);
            }
        }
        self.seat_block(bodies, &[]);
        self.resize(self.blocks() + 1);
        self.sorted = sorted;
    }

    /// Fills the next block. Tells whether all in it rest.
    #[inline]
    fn seat_block(&mut self, bodies: &[Body], agents: &[(u64, u32)]) -> bool {
        let first = self.blocks() * BLOCK;
        if self.agent_at.len() <= first {
            self.resize(self.blocks() + 1);
        }
        let agent_at = &mut self.agent_at[first..first + BLOCK];
        let [x, y, radius, limit] = [&mut self.x, &mut self.y, &mut self.radius, &mut self.limit]
            .map(|column| &mut column[first..first + BLOCK]);
        let mut rests = true;
        for lane in 0..BLOCK {
            let Some(&(_, agent)) = agents.get(lane) else {
                let apart = NOWHERE * (1.0 + lane as f32 / BLOCK as f32);
                (agent_at[lane], x[lane], y[lane]) = (VACANT, apart, NOWHERE);
                (radius[lane], limit[lane]) = (0.0, 0.0);
                continue;
            };
            let body = &bodies[agent as usize];
            (agent_at[lane], x[lane], y[lane]) = (agent, body.position.x, body.position.y);
            (radius[lane], limit[lane]) = (body.radius, body.radius + body.sight);
            self.seat_of[agent as usize] = (first + lane) as u32;
            rests &= body.is_resting;
        }
        rests
    }

    fn resize(&mut self, blocks: usize) {
        self.agent_at.resize(blocks * BLOCK, VACANT);
        for column in [&mut self.x, &mut self.y, &mut self.radius, &mut self.limit] {
            column.resize(blocks * BLOCK, 0.0);
        }
    }
}
