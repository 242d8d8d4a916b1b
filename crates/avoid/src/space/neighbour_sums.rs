//! Sums over each particle's neighbours, with one particle's query in each SIMD lane.
//!
//! A query that finds too many neighbours shrinks its radius, so a particle reacts to its nearest
//! neighbours, as starlings do. Neighbours are added in the order of their slots, and other
//! candidates add zero. So a result does not depend on which queries share a vector.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use muster_geom::Vec3;

use super::ParticleGrid;
use crate::grid::BLOCK;
use crate::lanes::{Lanes, load, set_bits};
use crate::parallel::{self, CHUNK_ROWS};

pub(super) const MAX_SUMS: usize = 12;
/// A query adjusts its radius to find this share of its cap on neighbours.
const TARGET_NEIGHBOUR_SHARE: f32 = 0.75;
/// A query that finds less than this share of its cap retries with a wider radius.
const MIN_NEIGHBOUR_SHARE: f32 = 0.3;
/// A query may retry with a wider radius only in the first rounds, so that the rounds end.
const WIDENING_ROUNDS: u32 = 6;
/// Only a heap of particles on one point needs more rounds.
const MAX_ROUNDS: u32 = 40;

/// A 3D vector in each lane.
pub(super) type WideVec3<S> = [<S as Simd>::f32s; 3];

#[inline(always)]
pub(super) fn dot<S: Simd>(a: WideVec3<S>, b: WideVec3<S>) -> S::f32s {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The same for vectors whose later axes add nothing.
#[inline(always)]
pub(super) fn dot_in<S: Simd, const AXES: usize>(a: WideVec3<S>, b: WideVec3<S>) -> S::f32s {
    if AXES == 2 { a[0] * b[0] + a[1] * b[1] } else { dot::<S>(a, b) }
}

/// The querying particles of one vector.
pub(super) struct WideParticle<S: Simd> {
    pub velocity: WideVec3<S>,
    pub facing: WideVec3<S>,
    pub radius: S::f32s,
}

/// One candidate, relative to the querying particle of each lane.
pub(super) struct WideNeighbour<S: Simd> {
    pub offset: WideVec3<S>,
    pub distance: S::f32s,
    pub is_near: S::mask32s,
    pub velocity: [f32; 3],
    pub radius: f32,
}

/// What is summed, and over which neighbours.
pub(super) trait NeighbourSum: Sync {
    /// The range of search radii, in metres, and the cap on neighbours. At the smallest radius the
    /// cap may be exceeded.
    fn limits(&self) -> (RangeInclusive<f32>, f32);

    /// Adds one candidate to the sums. Must add exactly zero in the lanes where `other.is_near` is
    /// unset. `AXES` is 2 if no particle differs from another in height or climbs, and else 3.
    fn add<S: Simd, const AXES: usize>(
        &self,
        simd: S,
        own: &WideParticle<S>,
        other: &WideNeighbour<S>,
        sums: &mut [S::f32s; MAX_SUMS],
    );
}

#[derive(Clone, Copy, Debug)]
pub(super) struct NeighbourQuery {
    pub particle: u32,
    column: u32,
    /// The radius that was searched, and the radius to start from next time.
    pub reach: f32,
    pub next_reach: f32,
    pub sums: [f32; MAX_SUMS],
}

thread_local! {
    static CANDIDATES: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

impl ParticleGrid {
    pub(super) fn sum_neighbours<R: NeighbourSum>(
        &mut self,
        lanes: Lanes,
        rule: &R,
    ) -> impl Iterator<Item = &NeighbourQuery> + use<'_, R> {
        let (mut queries, (range, _)) = (std::mem::take(&mut self.queries), rule.limits());
        queries.resize_with(self.sorted.len().div_ceil(CHUNK_ROWS), Vec::new);
        parallel::map(
            queries.iter_mut().zip(self.sorted.chunks(CHUNK_ROWS)),
            |_, (queries, sorted)| {
                let query = |&(key, particle): &(u64, u32)| {
                    let querying = &self.particles[particle as usize];
                    querying.is_looking.then(|| {
                        let reach = querying.reach.min(*range.end()).max(*range.start());
                        let column = (key >> self.cell_bits) as u32;
                        NeighbourQuery {
                            particle,
                            column,
                            reach,
                            next_reach: reach,
                            sums: [0.0; MAX_SUMS],
                        }
                    })
                };
                queries.clear();
                queries.extend(sorted.iter().filter_map(query));
                CANDIDATES.with_borrow_mut(|candidates| {
                dispatch!(lanes.level(), simd => self.run_queries(simd, rule, queries, candidates));
            });
            },
        );
        self.queries = queries;
        self.queries.iter().flatten()
    }

    #[inline(always)]
    fn run_queries<S: Simd>(
        &self,
        simd: S,
        rule: &impl NeighbourSum,
        queries: &mut [NeighbourQuery],
        candidates: &mut Vec<u32>,
    ) {
        let (range, cap) = rule.limits();
        let (min_reach, max_reach) = range.into_inner();
        for column in queries.chunk_by_mut(|a, b| a.column == b.column) {
            for vector in column.chunks_mut(S::f32s::LEN) {
                let mut pending: u64 = (1 << vector.len()) - 1;
                for round in 1..=MAX_ROUNDS {
                    self.gather(simd, vector, pending, candidates);
                    let (counts, sums) = if self.is_flat {
                        self.sum::<S, 2>(simd, rule, vector, candidates)
                    } else {
                        self.sum::<S, 3>(simd, rule, vector, candidates)
                    };
                    let target = S::f32s::splat(simd, TARGET_NEIGHBOUR_SHARE * cap);
                    let growths = (target / (counts + 0.5)).sqrt().sqrt();
                    for lane in set_bits(pending) {
                        let (query, count) = (&mut vector[lane], counts.as_slice()[lane]);
                        let grown = query.reach * growths.as_slice()[lane];
                        query.next_reach = grown.min(max_reach).max(min_reach);
                        let needs_retry = count > cap
                            || (count < MIN_NEIGHBOUR_SHARE * cap && round < WIDENING_ROUNDS);
                        if needs_retry && query.next_reach != query.reach && round < MAX_ROUNDS {
                            query.reach = query.next_reach;
                        } else {
                            pending &= !(1 << lane);
                            for (own, all) in query.sums.iter_mut().zip(&sums) {
                                *own = all.as_slice()[lane];
                            }
                        }
                    }
                    if pending == 0 {
                        break;
                    }
                }
            }
        }
    }

    /// Lists the slots that could be within the radius of a query in one of the `pending` lanes.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        queries: &[NeighbourQuery],
        pending: u64,
        candidates: &mut Vec<u32>,
    ) {
        let (mut min, mut max, mut reach) = (Vec3::INFINITY, Vec3::NEG_INFINITY, 0.0_f32);
        for query in set_bits(pending).map(|lane| &queries[lane]) {
            let position = self.particles[query.particle as usize].position;
            (min, max, reach) = (min.min(position), max.max(position), reach.max(query.reach));
        }
        // The extra reach covers the rounding error of coordinates this large.
        let reach = 1.001 * reach + 1e-6 * min.abs().max(max.abs()).max_element();
        candidates.clear();
        self.runs_near(
            [min - reach, max + reach],
            #[inline(always)]
            |slots| {
                for first in slots.clone().step_by(S::f32s::LEN) {
                    let mut squared = S::f32s::splat(simd, 0.0);
                    for axis in 0..3 {
                        let at = load(simd, &self.coordinates[axis], first);
                        let outside = (-at + min[axis]).max(at - max[axis]).max(0.0);
                        squared += outside * outside;
                    }
                    let in_run = (1 << (slots.end - first).min(BLOCK)) - 1;
                    for lane in set_bits(squared.simd_le(reach * reach).to_bitmask() & in_run) {
                        candidates.push((first + lane) as u32);
                    }
                }
            },
        );
    }

    /// For each query, the number of its neighbours and the sums over them.
    #[inline(always)]
    fn sum<S: Simd, const AXES: usize>(
        &self,
        simd: S,
        rule: &impl NeighbourSum,
        queries: &[NeighbourQuery],
        candidates: &[u32],
    ) -> (S::f32s, [S::f32s; MAX_SUMS]) {
        let zero = S::f32s::splat(simd, 0.0);
        let (mut position, mut reach) = ([zero; 3], zero);
        let mut own = WideParticle::<S> { velocity: [zero; 3], facing: [zero; 3], radius: zero };
        for (lane, query) in queries.iter().enumerate() {
            let particle = &self.particles[query.particle as usize];
            let columns = [&mut position, &mut own.velocity, &mut own.facing];
            for (wide, vector) in
                columns.into_iter().zip([particle.position, particle.velocity, particle.facing])
            {
                wide.iter_mut()
                    .zip(vector.to_array())
                    .for_each(|(axis, value)| axis.as_mut_slice()[lane] = value);
            }
            own.radius.as_mut_slice()[lane] = particle.radius;
            reach.as_mut_slice()[lane] = query.reach;
        }
        let (mut count, mut sums) = (zero, [zero; MAX_SUMS]);
        for &slot in candidates {
            let [x, y, z, radius, vx, vy, vz, _] = self.packed[slot as usize];
            let offset = [-position[0] + x, -position[1] + y, -position[2] + z];
            let distance = dot_in::<S, AXES>(offset, offset).sqrt();
            let is_near = distance.simd_lt(reach) & distance.simd_gt(0.0);
            count = is_near.select(count + 1.0, count);
            let other = WideNeighbour { offset, distance, is_near, velocity: [vx, vy, vz], radius };
            rule.add::<S, AXES>(simd, &own, &other, &mut sums);
        }
        (count, sums)
    }
}
