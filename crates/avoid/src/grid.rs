//! The cell grid. It stores only the agents, sorted, so empty ground costs nothing.
//!
//! Agents of like size form a tier. A tier is cut into strips along x, a strip into narrow cells,
//! and the agents of a strip, in the order of their cells, into blocks.

use std::ops::Range;

use muster_geom::Vec2;

use crate::Body;

/// Agents in a block: the lanes of the widest vector.
pub(crate) const BLOCK: usize = 16;
/// The agent of a seat that only fills up its block.
pub(crate) const VACANT: u32 = u32::MAX;
/// Where vacant seats are: far from everything, yet its square is finite.
const NOWHERE: f32 = 1e18;

/// Each tier's radii are four times those of the one before, from 1/128 m up.
const TIERS: usize = 12;
/// A strip's height in mean radii. At walking density, it makes blocks about square.
const STRIP_RADII: f32 = 13.0;
const CELLS_PER_STRIP_HEIGHT: f32 = 8.0;
const RADIX_BITS: u32 = 11;

/// Columns by seat. Each strip starts a new block, and the last block is vacant.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    pub agent_at: Vec<u32>,
    pub seat_of: Vec<u32>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub radius: Vec<f32>,
    /// By block, whether all in it rest.
    pub rests: Vec<bool>,
    /// Whether some could pass over the heads of others.
    pub has_storeys: bool,
    cell: Vec<u32>,
    tiers: Vec<Tier>,
    strips: Vec<Strip>,
    sorted: Vec<(u64, u32)>,
    spare: Vec<(u64, u32)>,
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
        ((point - self.min) * self.scale).to_array().map(|index| index as u32)
    }
}

#[derive(Clone, Debug)]
struct Strip {
    index: u32,
    seats: Range<usize>,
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
            let most = self.tiers.iter().map(|tier| tier.locate(tier.max)[axis]).max();
            (u32::BITS - most.unwrap_or(0).leading_zeros()).min(30)
        };
        let (cell_bits, strip_bits) = (bits(0), bits(1));
        let lowest = self.tiers.iter().position(|tier| tier.count > 0).unwrap_or(0);
        let mut used = 0;
        self.sorted.clear();
        self.sorted.extend(bodies.iter().zip(0..).map(|(body, agent)| {
            let tier = tier_of(body.radius);
            let [cell, strip] = self.tiers[tier].locate(body.position).map(u64::from);
            let key = (((tier - lowest) as u64) << strip_bits | strip) << cell_bits | cell;
            used |= key;
            (key, agent)
        }));
        radix_sort(&mut self.sorted, &mut self.spare, u64::BITS - used.leading_zeros());
        self.seat(bodies, cell_bits);
    }

    /// Visits runs of seats that hold everyone whose body is within `reach` of the rectangle.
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
                let cells = &self.cell[strip.seats.clone()];
                let start = strip.seats.start + cells.partition_point(|&cell| cell < west);
                let end = strip.seats.start + cells.partition_point(|&cell| cell <= east);
                runs.extend((start < end).then_some(start..end));
            }
        }
    }

    fn measure(&mut self, bodies: &[Body]) {
        self.tiers.clear();
        self.tiers.resize(TIERS, Tier::EMPTY);
        let (mut highest_foot, mut lowest_head) = (f32::NEG_INFINITY, f32::INFINITY);
        for like_sized in bodies.chunk_by(|a, b| a.radius == b.radius && a.span == b.span) {
            let Body { radius, span: [foot, head], .. } = like_sized[0];
            let tier = &mut self.tiers[tier_of(radius)];
            (tier.min, tier.max) =
                like_sized.iter().fold((tier.min, tier.max), |(min, max), body| {
                    (min.min(body.position), max.max(body.position))
                });
            tier.largest_radius = tier.largest_radius.max(radius);
            tier.radius_sum += radius * like_sized.len() as f32;
            tier.count += like_sized.len() as u32;
            (highest_foot, lowest_head) = (highest_foot.max(foot), lowest_head.min(head));
        }
        self.has_storeys = highest_foot >= lowest_head;
        for tier in self.tiers.iter_mut().filter(|tier| tier.count > 0) {
            let height = STRIP_RADII * tier.radius_sum / tier.count as f32;
            tier.scale = Vec2::new(CELLS_PER_STRIP_HEIGHT, 1.0) / height;
        }
    }

    fn seat(&mut self, bodies: &[Body], cell_bits: u32) {
        self.strips.clear();
        self.agent_at.clear();
        self.cell.clear();
        for strip in self.sorted.chunk_by(|a, b| a.0 >> cell_bits == b.0 >> cell_bits) {
            let body = &bodies[strip[0].1 as usize];
            let tier = &mut self.tiers[tier_of(body.radius)];
            let start = self.agent_at.len();
            let seats = start..start + strip.len();
            self.strips.push(Strip { index: tier.locate(body.position)[1], seats });
            tier.strips = self.strips.len() - tier.strips.len() - 1..self.strips.len();
            self.agent_at.extend(strip.iter().map(|&(_, agent)| agent));
            self.cell.extend(strip.iter().map(|&(key, _)| (key & ((1 << cell_bits) - 1)) as u32));
            self.agent_at.resize(self.agent_at.len().next_multiple_of(BLOCK), VACANT);
            self.cell.resize(self.agent_at.len(), 0);
        }
        self.rests.clear();
        self.rests.resize(self.agent_at.len() / BLOCK, true);
        self.agent_at.extend([VACANT; BLOCK]);
        self.seat_of.resize(bodies.len(), 0);
        for column in [&mut self.x, &mut self.y, &mut self.radius] {
            column.resize(self.agent_at.len(), 0.0);
        }
        let columns = self.x.iter_mut().zip(&mut self.y).zip(&mut self.radius);
        for (seat, (&agent, ((x, y), radius))) in self.agent_at.iter().zip(columns).enumerate() {
            (*x, *y, *radius) = (NOWHERE, NOWHERE, 0.0);
            if let Some(body) = bodies.get(agent as usize) {
                (*x, *y, *radius) = (body.position.x, body.position.y, body.radius);
                self.seat_of[agent as usize] = seat as u32;
                if !body.is_resting {
                    self.rests[seat / BLOCK] = false;
                }
            }
        }
    }
}

/// Sorts by the lowest `bits` of the keys, and keeps the order of equal ones.
fn radix_sort(items: &mut Vec<(u64, u32)>, spare: &mut Vec<(u64, u32)>, bits: u32) {
    if items.len() < 128 {
        return items.sort_unstable();
    }
    let passes = bits.div_ceil(RADIX_BITS);
    let width = bits.div_ceil(passes.max(1));
    spare.resize(items.len(), (0, 0));
    for pass in 0..passes {
        let digit =
            |key: u64| ((key >> (pass * width)) as usize & ((1 << width) - 1)) % (1 << RADIX_BITS);
        let mut starts = [0u32; 1 << RADIX_BITS];
        items.iter().for_each(|&(key, _)| starts[digit(key)] += 1);
        let mut total = 0;
        for start in &mut starts[..1 << width] {
            total += std::mem::replace(start, total);
        }
        for &item in items.iter() {
            let start = &mut starts[digit(item.0)];
            spare[*start as usize] = item;
            *start += 1;
        }
        std::mem::swap(items, spare);
    }
}
