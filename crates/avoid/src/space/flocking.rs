//! The sums behind Reynolds's three rules.

use std::ops::RangeInclusive;

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use muster_geom::Vec3;

use super::ParticleGrid;
use super::look::{Lookers, SUMS, Sense, Sighting, dot};
use crate::Lanes;

/// What a flock's members mind.
#[derive(Clone, Copy, Debug)]
pub struct Flocking {
    /// The radius of separation, in metres. It is felt all round.
    pub separation: f32,
    /// The radius of alignment, in metres.
    pub alignment: f32,
    /// The radius of cohesion, in metres.
    pub cohesion: f32,
    /// The cosine of half the field of view.
    pub min_cosine: f32,
    /// The most neighbours that one minds.
    pub neighbours: f32,
}

/// What one member makes of its neighbours.
#[derive(Clone, Copy, Debug)]
pub struct FlockSums {
    /// The index of its mote.
    pub particle: usize,
    /// How far it saw, in metres.
    pub reach: f32,
    /// The mote's `reach` for its next look.
    pub next_reach: f32,
    /// The sum, over those who are too near, of the unit vector away from each times
    /// `radius / distance - 1`.
    pub away: Vec3,
    /// The mean velocity of those in view, if there are any.
    pub velocity: Option<Vec3>,
    /// The mean offset of those in view; zero if there are none.
    pub centre: Vec3,
    /// Their mean distance.
    pub distance: f32,
}

impl Sense for Flocking {
    fn limits(&self) -> (RangeInclusive<f32>, f32) {
        (1e-3..=self.separation.max(self.alignment).max(self.cohesion).max(1e-3), self.neighbours)
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        simd: S,
        own: &Lookers<S>,
        other: &Sighting<S>,
        sums: &mut [S::f32s; SUMS],
    ) {
        let Sighting { offset, distance, is_near, .. } = *other;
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
    /// What each mote that looks makes of the others.
    pub fn flock_sums(
        &mut self,
        lanes: Lanes,
        flocking: Flocking,
    ) -> impl Iterator<Item = FlockSums> {
        self.look(lanes, &flocking).iter().map(|look| {
            let sum = |first: usize| Vec3::from_slice(&look.sums[first..]);
            FlockSums {
                particle: look.particle as usize,
                reach: look.reach,
                next_reach: look.next_reach,
                away: sum(0),
                velocity: (look.sums[9] > 0.0).then(|| sum(3) / look.sums[9]),
                centre: sum(6) / look.sums[10].max(1.0),
                distance: look.sums[11] / look.sums[10].max(1.0),
            }
        })
    }
}
