//! Collision avoidance for flyers: each flyer steers away from the point of closest approach to
//! each neighbour.
//!
//! ORCA is not used, because it would ask flyers to brake, which they cannot.

use std::ops::RangeInclusive;

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use muster_geom::Vec3;

use super::ParticleGrid;
use super::neighbour_sums::{MAX_SUMS, NeighbourSum, WideNeighbour, WideParticle, dot};
use crate::Lanes;

/// How far ahead a flyer predicts the closest approach.
const HORIZON_SECONDS: f32 = 0.8;
/// The distance at which flyers try to pass, in units of the sum of their radii.
const PASSING_DISTANCE_DIAMETERS: f32 = 1.7;
/// Added to the time until the closest approach, so that a late dodge is not a jerk.
const MIN_DODGE_SECONDS: f32 = 0.2;
const MAX_DODGED_NEIGHBOURS: f32 = 16.0;
/// Biases the predicted miss sideways by this much flight time, so that flyers that meet exactly
/// head on both turn right.
const KEEP_RIGHT_SECONDS: f32 = 0.002;

/// The parameters of dodging.
#[derive(Clone, Copy, Debug)]
pub struct Dodging {
    /// No neighbour within this distance between centres is missed, in metres.
    pub min_reach: f32,
    /// The largest search radius, in metres.
    pub max_reach: f32,
    /// The step, in seconds.
    pub dt: f32,
    /// Two flyers are close if one step could leave them with a smaller gap, in metres.
    pub margin: f32,
}

/// One flyer's reaction to its neighbours.
#[derive(Clone, Copy, Debug)]
pub struct Dodge {
    /// The index of the flyer's particle.
    pub particle: usize,
    /// The particle's `reach` for the next search.
    pub next_reach: f32,
    /// In m/s².
    pub acceleration: Vec3,
    /// Whether the flyer could touch another flyer in this step.
    pub is_close: bool,
}

impl NeighbourSum for Dodging {
    fn limits(&self) -> (RangeInclusive<f32>, f32) {
        (self.min_reach..=self.max_reach.max(self.min_reach), MAX_DODGED_NEIGHBOURS)
    }

    #[inline(always)]
    fn add<S: Simd, const AXES: usize>(
        &self,
        simd: S,
        own: &WideParticle<S>,
        other: &WideNeighbour<S>,
        sums: &mut [S::f32s; MAX_SUMS],
    ) {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let (offset, [vx, vy, vz]) = (other.offset, other.velocity);
        let relative_velocity =
            [-own.velocity[0] + vx, -own.velocity[1] + vy, -own.velocity[2] + vz];
        let (radius_sum, closing) =
            (own.radius + other.radius, -dot::<S>(offset, relative_velocity));
        let approach_time = (closing / dot::<S>(relative_velocity, relative_velocity).max(1e-6))
            .max(0.0)
            .min(HORIZON_SECONDS);
        let miss = [
            offset[0]
                + relative_velocity[0] * approach_time
                + relative_velocity[1] * KEEP_RIGHT_SECONDS,
            offset[1] + relative_velocity[1] * approach_time
                - relative_velocity[0] * KEEP_RIGHT_SECONDS,
            offset[2] + relative_velocity[2] * approach_time,
        ];
        let (miss_distance, time) =
            (dot::<S>(miss, miss).sqrt().max(1e-6), approach_time + MIN_DODGE_SECONDS);
        let push = (radius_sum * PASSING_DISTANCE_DIAMETERS - miss_distance).max(0.0) * 2.0
            / (miss_distance * time * time);
        let push = other.is_near.select(push, zero);
        for axis in 0..3 {
            sums[axis] -= miss[axis] * push;
        }
        let gap = other.distance - radius_sum - self.margin;
        let is_close = (gap * other.distance).simd_lt(closing.max(0.0) * self.dt);
        sums[3] += (other.is_near & is_close).select(one, zero);
    }
}

impl ParticleGrid {
    /// The dodge of each particle that `is_looking`.
    pub fn dodges(&mut self, lanes: Lanes, dodging: Dodging) -> impl Iterator<Item = Dodge> {
        self.sum_neighbours(lanes, &dodging).map(|query| Dodge {
            particle: query.particle as usize,
            next_reach: query.next_reach,
            acceleration: Vec3::from_slice(&query.sums),
            is_close: query.sums[3] > 0.0,
        })
    }
}
