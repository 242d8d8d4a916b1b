//! The sums behind Reynolds's three rules.

use std::ops::RangeInclusive;

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use muster_geom::Vec3;

use super::ParticleGrid;
use super::neighbour_sums::{MAX_SUMS, NeighbourSum, WideNeighbour, WideParticle, dot};
use crate::Lanes;

/// The radii and the field of view of a flock's rules.
#[derive(Clone, Copy, Debug)]
pub struct Flocking {
    /// The radius of separation, in metres. Separation ignores the field of view.
    pub separation: f32,
    /// The radius of alignment, in metres.
    pub alignment: f32,
    /// The radius of cohesion, in metres.
    pub cohesion: f32,
    /// The cosine of half the field of view.
    pub min_cosine: f32,
    /// The most neighbours that one member reacts to.
    pub neighbours: f32,
}

/// The sums over one member's neighbours.
#[derive(Clone, Copy, Debug)]
pub struct FlockSums {
    /// The index of the member's particle.
    pub particle: usize,
    /// The radius that was searched, in metres.
    pub reach: f32,
    /// The particle's `reach` for the next search.
    pub next_reach: f32,
    /// The sum, over the neighbours within the radius of separation, of the unit vector away from
    /// the neighbour times `radius / distance - 1`.
    pub away: Vec3,
    /// The mean velocity of the visible neighbours within the radius of alignment, if there are
    /// any.
    pub velocity: Option<Vec3>,
    /// The mean offset of the visible neighbours within the radius of cohesion; zero if there are
    /// none.
    pub centre: Vec3,
    /// The mean distance of the neighbours that make up `centre`.
    pub distance: f32,
}

impl NeighbourSum for Flocking {
    fn limits(&self) -> (RangeInclusive<f32>, f32) {
        (1e-3..=self.separation.max(self.alignment).max(self.cohesion).max(1e-3), self.neighbours)
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        simd: S,
        own: &WideParticle<S>,
        other: &WideNeighbour<S>,
        sums: &mut [S::f32s; MAX_SUMS],
    ) {
        let WideNeighbour { offset, distance, is_near, .. } = *other;
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let squared = (distance * distance).max(1e-12);
        let push = is_near.select((-distance + self.separation).max(0.0) / squared, zero);
        let is_seen = is_near & dot::<S>(offset, own.facing).simd_ge(distance * self.min_cosine);
        let aligns = (is_seen & distance.simd_lt(self.alignment)).select(one, zero);
        let coheres = (is_seen & distance.simd_lt(self.cohesion)).select(one, zero);
        for axis in 0..3 {
            sums[axis] -= offset[axis] * push;
            sums[3 + axis] += aligns * other.velocity[axis];
            sums[6 + axis] += coheres * offset[axis];
        }
        sums[9] += aligns;
        sums[10] += coheres;
        sums[11] += coheres * distance;
    }
}

impl ParticleGrid {
    /// The sums for each particle that `is_looking`.
    pub fn flock_sums(
        &mut self,
        lanes: Lanes,
        flocking: Flocking,
    ) -> impl Iterator<Item = FlockSums> {
        self.sum_neighbours(lanes, &flocking).iter().map(|query| {
            let sum = |first: usize| Vec3::from_slice(&query.sums[first..]);
            FlockSums {
                particle: query.particle as usize,
                reach: query.reach,
                next_reach: query.next_reach,
                away: sum(0),
                velocity: (query.sums[9] > 0.0).then(|| sum(3) / query.sums[9]),
                centre: sum(6) / query.sums[10].max(1.0),
                distance: query.sums[11] / query.sums[10].max(1.0),
            }
        })
    }
}
