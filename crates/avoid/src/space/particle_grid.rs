//! A 3D grid of particles, sorted into columns that run along x. The columns' width follows the
//! particles' search radii. Only the particles are stored, so empty air costs nothing.
//!
//! A particle's slot is its index in the sorted order.

use std::ops::Range;

use muster_geom::Vec3;

use super::Particle;
use super::neighbour_sums::NeighbourQuery;
use crate::grid::{BLOCK, FAR_AWAY_METRES};
use crate::izip;
use crate::parallel::{self, CHUNK_ROWS};
use crate::radix::RadixSort;

/// A column's cells are this many times shorter than the column is wide.
const CELLS_PER_WIDTH: f32 = 8.0;
/// Three indices must fit into a 64-bit key. Particles beyond this index share the last cell.
const MAX_CELL_INDEX: f32 = ((1 << 21) - 1) as f32;

/// A spatial index of particles, which keeps its buffers from one use to the next.
#[derive(Clone, Debug, Default)]
pub struct ParticleGrid {
    /// In the caller's order.
    pub particles: Vec<Particle>,
    /// By slot, the cell's key and the particle's index.
    pub(super) sorted: Vec<(u64, u32)>,
    /// By slot: position, radius and velocity.
    pub(super) packed: Vec<[f32; 8]>,
    /// By axis and slot, with a vacant block at the end.
    pub(super) coordinates: [Vec<f32>; 3],
    columns: Vec<GridColumn>,
    /// By chunk of slots.
    pub(super) queries: Vec<Vec<NeighbourQuery>>,
    /// All particles are at one height, and none climbs.
    pub(super) is_flat: bool,
    bounds: [Vec3; 2],
    scale: Vec3,
    pub(super) cell_bits: u32,
    sorter: RadixSort<(u64, u32)>,
}

#[derive(Clone, Debug)]
struct GridColumn {
    /// The column's layer along z, and its row along y.
    layer_and_row: [u32; 2],
    slots: Range<usize>,
}

impl ParticleGrid {
    /// Sorts the particles into the grid. Call this before any query.
    pub fn sort(&mut self) {
        let empty = (Vec3::INFINITY, Vec3::NEG_INFINITY, 0.0);
        let add = |all: (Vec3, Vec3, f64), (min, max, sum): (Vec3, Vec3, f64)| {
            (all.0.min(min), all.1.max(max), all.2 + sum)
        };
        let chunks = parallel::map(self.particles.chunks(CHUNK_ROWS), |_, particles| {
            particles.iter().fold(empty, |all, it| {
                add(all, (it.position, it.position, f64::from(1.0 / it.reach.max(1e-3))))
            })
        });
        let (min, max, inverse_reach_sum) = chunks.into_iter().fold(empty, add);
        // The width is the harmonic mean of the search radii. That mean suits the densest part,
        // where a poor fit would cost most.
        let per_width = (inverse_reach_sum / self.particles.len().max(1) as f64) as f32;
        (self.bounds, self.scale) = ([min, max], Vec3::new(CELLS_PER_WIDTH, 1.0, 1.0) * per_width);
        let [cell_bits, row_bits, layer_bits] =
            self.locate(max).map(|last| u32::BITS - last.leading_zeros());
        let mut sorted = std::mem::take(&mut self.sorted);
        sorted.resize(self.particles.len(), (0, 0));
        parallel::for_each_chunk(&mut sorted, CHUNK_ROWS, |first, entries| {
            for (entry, particle, index) in izip!(entries, &self.particles[first..], first..) {
                let [cell, row, layer] = self.locate(particle.position);
                let column = u64::from(layer) << row_bits | u64::from(row);
                *entry = (column << cell_bits | u64::from(cell), index as u32);
            }
        });
        self.sorter.sort(&mut sorted, cell_bits + row_bits + layer_bits, |(key, _)| key);
        (self.sorted, self.cell_bits) = (sorted, cell_bits);
        self.fill_slots(row_bits);
    }

    /// Visits the index of each particle whose centre is within `reach` of the point.
    pub fn near(&self, point: Vec3, reach: f32, mut visit: impl FnMut(usize)) {
        self.runs_near([point - reach, point + reach], |slots| {
            for slot in slots {
                if Vec3::from_slice(&self.packed[slot]).distance_squared(point) <= reach * reach {
                    visit(self.sorted[slot].1 as usize);
                }
            }
        });
    }

    /// Visits, in order, runs of slots that hold every particle in the box.
    #[inline(always)]
    pub(super) fn runs_near(&self, [min, max]: [Vec3; 2], mut visit: impl FnMut(Range<usize>)) {
        if min.cmpgt(self.bounds[1]).any() || max.cmplt(self.bounds[0]).any() {
            return;
        }
        let ([west, south, bottom], [east, north, top]) = (self.locate(min), self.locate(max));
        let cell = |&(key, _): &(u64, u32)| (key & ((1 << self.cell_bits) - 1)) as u32;
        let (mut rest, mut layer) = (&self.columns[..], bottom);
        while layer <= top {
            rest = &rest[rest.partition_point(|column| column.layer_and_row < [layer, south])..];
            while let Some((column, later)) = rest.split_first()
                && column.layer_and_row <= [layer, north]
            {
                let (first, keys) = (column.slots.start, &self.sorted[column.slots.clone()]);
                let start = keys.partition_point(|key| cell(key) < west);
                visit(first + start..first + keys.partition_point(|key| cell(key) <= east));
                rest = later;
            }
            layer = rest.first().map_or(u32::MAX, |next| next.layer_and_row[0].max(layer + 1));
        }
    }

    #[inline]
    fn locate(&self, point: Vec3) -> [u32; 3] {
        let index = ((point - self.bounds[0]) * self.scale).min(Vec3::splat(MAX_CELL_INDEX));
        [index.x as u32, index.y as u32, index.z as u32]
    }

    fn fill_slots(&mut self, row_bits: u32) {
        let count = self.sorted.len();
        self.packed.resize(count, [0.0; 8]);
        let [xs, ys, zs] = self.coordinates.each_mut().map(|coordinates| {
            coordinates.resize(count, 0.0);
            coordinates.extend([FAR_AWAY_METRES; BLOCK]);
            coordinates[..count].chunks_mut(CHUNK_ROWS)
        });
        let chunks =
            izip!(self.sorted.chunks(CHUNK_ROWS), self.packed.chunks_mut(CHUNK_ROWS), xs, ys, zs);
        let have_climbers = parallel::map(chunks, |_, (sorted, packed, xs, ys, zs)| {
            let mut has_climbers = false;
            for (&(_, index), packed, x, y, z) in izip!(sorted, packed, xs, ys, zs) {
                let Particle { position: p, velocity: v, radius, .. } =
                    self.particles[index as usize];
                (*packed, *x, *y, *z) =
                    ([p.x, p.y, p.z, radius, v.x, v.y, v.z, 0.0], p.x, p.y, p.z);
                has_climbers |= v.z != 0.0;
            }
            has_climbers
        });
        self.is_flat = self.bounds[0].z == self.bounds[1].z && !have_climbers.contains(&true);
        self.columns.clear();
        let (cell_bits, mut start) = (self.cell_bits, 0);
        for column in self.sorted.chunk_by(|a, b| a.0 >> cell_bits == b.0 >> cell_bits) {
            let key = column[0].0 >> cell_bits;
            let layer_and_row =
                [key >> row_bits, key & ((1 << row_bits) - 1)].map(|index| index as u32);
            self.columns.push(GridColumn { layer_and_row, slots: start..start + column.len() });
            start += column.len();
        }
    }
}
