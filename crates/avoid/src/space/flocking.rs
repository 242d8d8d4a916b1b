//! The sums behind Reynolds's three rules.

use std::ops::RangeInclusive;

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use muster_geom::Vec3;

use super::ParticleGrid;
use super::neighbour_sums::{MAX_SUMS, NeighbourSum, WideNeighbour, WideParticle, dot_in};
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
    fn add<S: Simd, const AXES: usize>(
        &self,
        _: S,
        own: &WideParticle<S>,
        other: &WideNeighbour<S>,
        sums: &mut [S::f32s; MAX_SUMS],
    ) {
        let WideNeighbour { offset, distance, is_near, .. } = *other;
        let squared = (distance * distance).max(1e-12);
        let push = (-distance + self.separation).max(0.0) / squared;
        let ahead = dot_in::<S, AXES>(offset, own.facing);
        let is_seen = is_near & ahead.simd_ge(distance * self.min_cosine);
        let aligns = is_seen & distance.simd_lt(self.alignment);
        let coheres = is_seen & distance.simd_lt(self.cohesion);
        for axis in 0..AXES {
            sums[axis] = is_near.select(sums[axis] - offset[axis] * push, sums[axis]);
            sums[3 + axis] = aligns.select(sums[3 + axis] + other.velocity[axis], sums[3 + axis]);
            sums[6 + axis] = coheres.select(sums[6 + axis] + offset[axis], sums[6 + axis]);
        }
        sums[9] = aligns.select(sums[9] + 1.0, sums[9]);
        sums[10] = coheres.select(sums[10] + 1.0, sums[10]);
        sums[11] = coheres.select(sums[11] + distance, sums[11]);
    }
}

impl ParticleGrid {
    /// The sums for each particle that `is_looking`.
    pub fn flock_sums(
        &mut self,
        lanes: Lanes,
        flocking: Flocking,
    ) -> impl Iterator<Item = FlockSums> {
        self.sum_neighbours(lanes, &flocking).map(|query| {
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
