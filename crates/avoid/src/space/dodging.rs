//! How flyers miss each other: each bends its path away from where it would pass another too closely.
//!
//! A velocity obstacle would have a flyer brake, which it cannot.

use std::ops::RangeInclusive;

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use muster_geom::Vec3;

use super::ParticleGrid;
use super::look::{Lookers, SUMS, Sense, Sighting, dot};
use crate::Lanes;

/// A flyer looks this many seconds ahead.
const HORIZON: f32 = 0.8;
/// It likes to pass at this many times the distance at which two would touch.
const BERTH: f32 = 1.7;
/// It takes at least this many seconds to make room, so that a dodge is no jerk.
const EASING: f32 = 0.2;
const MAX_NEIGHBOURS: f32 = 16.0;
/// Two who meet exactly head on both turn right, as if off by this many seconds of their flight.
const KEEPING_RIGHT: f32 = 0.002;

/// What flyers look out for.
#[derive(Clone, Copy, Debug)]
pub struct Dodging {
    /// The distance between centres within which none may be missed, in metres.
    pub min_reach: f32,
    /// The farthest that one looks, in metres.
    pub max_reach: f32,
    /// The step, in seconds.
    pub dt: f32,
    /// Two are close if a step could leave them with less than this gap, in metres.
    pub margin: f32,
}

/// What one flyer does about the others.
#[derive(Clone, Copy, Debug)]
pub struct Dodge {
    /// The index of its mote.
    pub particle: usize,
    /// The mote's `reach` for its next look.
    pub next_reach: f32,
    /// In m/s².
    pub acceleration: Vec3,
    /// Whether it could touch another in this step.
    pub is_close: bool,
}

impl Sense for Dodging {
    fn limits(&self) -> (RangeInclusive<f32>, f32) {
        (self.min_reach..=self.max_reach.max(self.min_reach), MAX_NEIGHBOURS)
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        simd: S,
        own: &Lookers<S>,
        other: &Sighting<S>,
        sums: &mut [S::f32s; SUMS],
    ) {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let (offset, [vx, vy, vz]) = (other.offset, other.velocity);
        let drift = [-own.velocity[0] + vx, -own.velocity[1] + vy, -own.velocity[2] + vz];
        let (touching, closing) = (own.radius + other.radius, -dot::<S>(offset, drift));
        let soonest = (closing / dot::<S>(drift, drift).max(1e-6)).max(0.0).min(HORIZON);
        let miss = [
            offset[0] + drift[0] * soonest + drift[1] * KEEPING_RIGHT,
            offset[1] + drift[1] * soonest - drift[0] * KEEPING_RIGHT,
            offset[2] + drift[2] * soonest,
        ];
        let (apart, time) = (dot::<S>(miss, miss).sqrt().max(1e-6), soonest + EASING);
        let push = (touching * BERTH - apart).max(0.0) * 2.0 / (apart * time * time);
        let push = other.is_near.select(push, zero);
        for axis in 0..3 {
            sums[axis] -= miss[axis] * push;
        }
        let gap = other.distance - touching - self.margin;
        let is_close = (gap * other.distance).simd_lt(closing.max(0.0) * self.dt);
        sums[3] += (other.is_near & is_close).select(one, zero);
    }
}

impl ParticleGrid {
    /// How each mote that looks gets out of the others' way.
    pub fn dodges(&mut self, lanes: Lanes, dodging: Dodging) -> impl Iterator<Item = Dodge> {
        self.look(lanes, &dodging).iter().map(|look| Dodge {
            particle: look.particle as usize,
            next_reach: look.next_reach,
            acceleration: Vec3::from_slice(&look.sums),
            is_close: look.sums[3] > 0.0,
        })
    }
}
