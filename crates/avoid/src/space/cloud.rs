//! Motes, sorted into columns along x whose width follows how far they see. Only the motes are
//! stored, so empty air costs nothing.

use std::ops::Range;

use muster_geom::Vec3;

use super::Particle;
use super::look::Look;
use crate::grid::{BLOCK, NOWHERE};
use crate::radix::RadixSort;

/// A column is cut into cells this many times shorter than it is wide.
const CELLS_PER_WIDTH: f32 = 8.0;
/// Three indices fit into a key. Whatever lies beyond shares the last cell.
const LAST_INDEX: f32 = ((1 << 21) - 1) as f32;

/// An index of motes, which keeps its memory from one filling to the next.
#[derive(Clone, Debug, Default)]
pub struct ParticleGrid {
    /// As they were given.
    pub particles: Vec<Particle>,
    /// By seat, a key and the index of its mote.
    pub(super) sorted: Vec<(u64, u32)>,
    /// By seat: position, radius and velocity.
    pub(super) seated: Vec<[f32; 8]>,
    /// By axis and seat, with a vacant block at the end.
    pub(super) coordinates: [Vec<f32>; 3],
    pub(super) columns: Vec<Column>,
    pub(super) looks: Vec<Look>,
    bounds: [Vec3; 2],
    scale: Vec3,
    cell_bits: u32,
    sorter: RadixSort<(u64, u32)>,
}

#[derive(Clone, Debug)]
pub(super) struct Column {
    /// Its layer along z, and its lane along y.
    place: [u32; 2],
    pub seats: Range<usize>,
}

impl ParticleGrid {
    /// Sorts the motes. Nothing can be asked before that.
    pub fn sort(&mut self) {
        let (mut min, mut max, mut keenness) = (Vec3::INFINITY, Vec3::NEG_INFINITY, 0.0);
        for particle in &self.particles {
            (min, max) = (min.min(particle.position), max.max(particle.position));
            keenness += f64::from(1.0 / particle.reach.max(1e-3));
        }
        // The harmonic mean suits the densest part, where a poor fit would cost most.
        let per_width = (keenness / self.particles.len().max(1) as f64) as f32;
        (self.bounds, self.scale) = ([min, max], Vec3::new(CELLS_PER_WIDTH, 1.0, 1.0) * per_width);
        let [cell_bits, lane_bits, layer_bits] =
            self.locate(max).map(|last| u32::BITS - last.leading_zeros());
        let mut sorted = std::mem::take(&mut self.sorted);
        sorted.clear();
        sorted.extend(self.particles.iter().zip(0..).map(|(particle, index)| {
            let [cell, lane, layer] = self.locate(particle.position).map(u64::from);
            ((layer << lane_bits | lane) << cell_bits | cell, index)
        }));
        self.sorter.sort(&mut sorted, cell_bits + lane_bits + layer_bits, |(key, _)| key);
        (self.sorted, self.cell_bits) = (sorted, cell_bits);
        self.seat(lane_bits);
    }

    /// Visits the index of each mote whose centre is within `reach` of the point.
    pub fn near(&self, point: Vec3, reach: f32, mut visit: impl FnMut(usize)) {
        self.runs_near([point - reach, point + reach], |seats| {
            for seat in seats {
                if Vec3::from_slice(&self.seated[seat]).distance_squared(point) <= reach * reach {
                    visit(self.sorted[seat].1 as usize);
                }
            }
        });
    }

    /// Visits, in their order, runs of seats that hold everyone in the box.
    #[inline(always)]
    pub(super) fn runs_near(&self, [min, max]: [Vec3; 2], mut visit: impl FnMut(Range<usize>)) {
        if min.cmpgt(self.bounds[1]).any() || max.cmplt(self.bounds[0]).any() {
            return;
        }
        let ([west, south, bottom], [east, north, top]) = (self.locate(min), self.locate(max));
        let cell = |&(key, _): &(u64, u32)| (key & ((1 << self.cell_bits) - 1)) as u32;
        let (mut rest, mut layer) = (&self.columns[..], bottom);
        while layer <= top {
            rest = &rest[rest.partition_point(|column| column.place < [layer, south])..];
            while let Some((column, later)) = rest.split_first()
                && column.place <= [layer, north]
            {
                let (first, keys) = (column.seats.start, &self.sorted[column.seats.clone()]);
                let start = keys.partition_point(|key| cell(key) < west);
                visit(first + start..first + keys.partition_point(|key| cell(key) <= east));
                rest = later;
            }
            layer = rest.first().map_or(u32::MAX, |next| next.place[0].max(layer + 1));
        }
    }

    #[inline]
    fn locate(&self, point: Vec3) -> [u32; 3] {
        ((point - self.bounds[0]) * self.scale).to_array().map(|index| index.min(LAST_INDEX) as u32)
    }

    fn seat(&mut self, lane_bits: u32) {
        self.seated.clear();
        self.seated.extend(self.sorted.iter().map(|&(_, index)| {
            let Particle { position: p, velocity: v, radius, .. } = self.particles[index as usize];
            [p.x, p.y, p.z, radius, v.x, v.y, v.z, 0.0]
        }));
        for (axis, coordinates) in self.coordinates.iter_mut().enumerate() {
            coordinates.clear();
            coordinates.extend(self.seated.iter().map(|seated| seated[axis]));
            coordinates.extend([NOWHERE; BLOCK]);
        }
        self.columns.clear();
        let (cell_bits, mut start) = (self.cell_bits, 0);
        for column in self.sorted.chunk_by(|a, b| a.0 >> cell_bits == b.0 >> cell_bits) {
            let key = column[0].0 >> cell_bits;
            let place = [key >> lane_bits, key & ((1 << lane_bits) - 1)].map(|index| index as u32);
            self.columns.push(Column { place, seats: start..start + column.len() });
            start += column.len();
        }
    }
}
