//! Sums over each looker's neighbours, with one looker in each lane.
//!
//! A looker that has too many neighbours looks less far, so it minds the nearest, as starlings do.
//! Neighbours are added in the order of their seats and all others add zero, so it changes no bit
//! with whom a looker shares a vector.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use muster_geom::Vec3;

use super::ParticleGrid;
use crate::grid::BLOCK;
use crate::lanes::{Lanes, load, set_bits};
use crate::parallel;

/// The most sums that a sense keeps.
pub(super) const SUMS: usize = 12;
/// A looker aims to see this share of its cap, and looks again if it sees less than the next.
const AIM: f32 = 0.75;
const TOO_FEW: f32 = 0.3;
/// It may look farther in the first rounds only, so that the rounds end. Only a heap of motes on
/// one spot outlasts the last.
const WIDENING_ROUNDS: u32 = 6;
const MOST_ROUNDS: u32 = 40;
const LOOKS_PER_TASK: usize = 512;

/// A vector of space in each lane.
pub(super) type Triple<S> = [<S as Simd>::f32s; 3];

#[inline(always)]
pub(super) fn dot<S: Simd>(a: Triple<S>, b: Triple<S>) -> S::f32s {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The lookers of one vector.
pub(super) struct Lookers<S: Simd> {
    pub velocity: Triple<S>,
    pub facing: Triple<S>,
    pub radius: S::f32s,
}

/// One mote, as each looker sees it.
pub(super) struct Sighting<S: Simd> {
    pub offset: Triple<S>,
    pub distance: S::f32s,
    pub is_near: S::mask32s,
    pub velocity: [f32; 3],
    pub radius: f32,
}

/// What is summed, and over whom.
pub(super) trait Sense: Sync {
    /// How far a looker may see, in metres, and how many at most unless they are nearer than that.
    fn limits(&self) -> (RangeInclusive<f32>, f32);

    /// Must add exactly zero where the mote is not near.
    fn add<S: Simd>(
        &self,
        simd: S,
        own: &Lookers<S>,
        other: &Sighting<S>,
        sums: &mut [S::f32s; SUMS],
    );
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    pub particle: u32,
    column: u32,
    /// How far it saw, and how far it should start next time.
    pub reach: f32,
    pub next_reach: f32,
    pub sums: [f32; SUMS],
}

thread_local! {
    static CANDIDATES: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

impl ParticleGrid {
    pub(super) fn look(&mut self, lanes: Lanes, sense: &impl Sense) -> &[Look] {
        let (mut looks, (range, _)) = (std::mem::take(&mut self.looks), sense.limits());
        looks.clear();
        for (column, seats) in (0..).zip(self.columns.iter().map(|column| column.seats.clone())) {
            for &(_, particle) in &self.sorted[seats] {
                let looker = &self.particles[particle as usize];
                if looker.is_looking {
                    let reach = looker.reach.min(*range.end()).max(*range.start());
                    looks.push(Look {
                        particle,
                        column,
                        reach,
                        next_reach: reach,
                        sums: [0.0; SUMS],
                    });
                }
            }
        }
        parallel::for_each_chunk(&mut looks, LOOKS_PER_TASK, |_, part| {
            CANDIDATES.with_borrow_mut(|candidates| {
                dispatch!(lanes.level(), simd => self.look_from(simd, sense, part, candidates));
            });
        });
        self.looks = looks;
        &self.looks
    }

    #[inline(always)]
    fn look_from<S: Simd>(
        &self,
        simd: S,
        sense: &impl Sense,
        looks: &mut [Look],
        candidates: &mut Vec<u32>,
    ) {
        let (range, cap) = sense.limits();
        let (least, most) = range.into_inner();
        for column in looks.chunk_by_mut(|a, b| a.column == b.column) {
            for vector in column.chunks_mut(S::f32s::LEN) {
                let mut open: u64 = (1 << vector.len()) - 1;
                for round in 1..=MOST_ROUNDS {
                    self.gather(simd, vector, open, candidates);
                    let (counts, sums) = self.sum(simd, sense, vector, candidates);
                    for lane in set_bits(open) {
                        let (look, count) = (&mut vector[lane], counts.as_slice()[lane]);
                        let growth = (AIM * cap / (count + 0.5)).sqrt().sqrt();
                        look.next_reach = (look.reach * growth).min(most).max(least);
                        let is_off =
                            count > cap || (count < TOO_FEW * cap && round < WIDENING_ROUNDS);
                        if is_off && look.next_reach != look.reach && round < MOST_ROUNDS {
                            look.reach = look.next_reach;
                        } else {
                            open &= !(1 << lane);
                            for (own, all) in look.sums.iter_mut().zip(&sums) {
                                *own = all.as_slice()[lane];
                            }
                        }
                    }
                    if open == 0 {
                        break;
                    }
                }
            }
        }
    }

    /// Lists the seats that a looker in one of the open lanes could see.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, looks: &[Look], open: u64, candidates: &mut Vec<u32>) {
        let (mut min, mut max, mut reach) = (Vec3::INFINITY, Vec3::NEG_INFINITY, 0.0_f32);
        for look in set_bits(open).map(|lane| &looks[lane]) {
            let position = self.particles[look.particle as usize].position;
            (min, max, reach) = (min.min(position), max.max(position), reach.max(look.reach));
        }
        // The slack covers the rounding of coordinates as large as these.
        let reach = 1.001 * reach + 1e-6 * min.abs().max(max.abs()).max_element();
        candidates.clear();
        self.runs_near(
            [min - reach, max + reach],
            #[inline(always)]
            |seats| {
                for first in seats.clone().step_by(S::f32s::LEN) {
                    let mut squared = S::f32s::splat(simd, 0.0);
                    for axis in 0..3 {
                        let at = load(simd, &self.coordinates[axis], first);
                        let outside = (-at + min[axis]).max(at - max[axis]).max(0.0);
                        squared += outside * outside;
                    }
                    let in_run = (1 << (seats.end - first).min(BLOCK)) - 1;
                    for lane in set_bits(squared.simd_le(reach * reach).to_bitmask() & in_run) {
                        candidates.push((first + lane) as u32);
                    }
                }
            },
        );
    }

    /// How many each looker sees, and its sums over them.
    #[inline(always)]
    fn sum<S: Simd>(
        &self,
        simd: S,
        sense: &impl Sense,
        looks: &[Look],
        candidates: &[u32],
    ) -> (S::f32s, [S::f32s; SUMS]) {
        let zero = S::f32s::splat(simd, 0.0);
        let (mut position, mut reach) = ([zero; 3], zero);
        let mut own = Lookers::<S> { velocity: [zero; 3], facing: [zero; 3], radius: zero };
        for (lane, look) in looks.iter().enumerate() {
            let particle = &self.particles[look.particle as usize];
            let columns = [&mut position, &mut own.velocity, &mut own.facing];
            for (triple, vector) in
                columns.into_iter().zip([particle.position, particle.velocity, particle.facing])
            {
                triple
                    .iter_mut()
                    .zip(vector.to_array())
                    .for_each(|(axis, value)| axis.as_mut_slice()[lane] = value);
            }
            own.radius.as_mut_slice()[lane] = particle.radius;
            reach.as_mut_slice()[lane] = look.reach;
        }
        let (mut count, mut sums, one) = (zero, [zero; SUMS], S::f32s::splat(simd, 1.0));
        for &seat in candidates {
            let [x, y, z, radius, vx, vy, vz, _] = self.seated[seat as usize];
            let offset = [-position[0] + x, -position[1] + y, -position[2] + z];
            let distance = dot::<S>(offset, offset).sqrt();
            let is_near = distance.simd_lt(reach) & distance.simd_gt(0.0);
            count += is_near.select(one, zero);
            let other = Sighting { offset, distance, is_near, velocity: [vx, vy, vz], radius };
            sense.add(simd, &own, &other, &mut sums);
        }
        (count, sums)
    }
}
