//! Sixteen numbers or 3D vectors at once. The width is fixed, so every processor gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16};
use glam::{DVec3, Vec3};

pub(super) const LANES: usize = 16;

/// The x, y and z of a vector in each lane, as stored.
pub(super) type PackedVectors = [[f32; LANES]; 3];

#[derive(Clone, Copy)]
pub(super) struct Vec3x16<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
    pub z: f32x16<S>,
}

impl<S: Simd> Vec3x16<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &PackedVectors) -> Self {
        Self { x: (*x).simd_into(simd), y: (*y).simd_into(simd), z: (*z).simd_into(simd) }
    }

    #[inline(always)]
    pub fn splat(simd: S, Vec3 { x, y, z }: Vec3) -> Self {
        Self { x: x.simd_into(simd), y: y.simd_into(simd), z: z.simd_into(simd) }
    }

    #[inline(always)]
    pub fn packed(self) -> PackedVectors {
        [*self.x, *self.y, *self.z]
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> DVec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane]).as_dvec3()
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }

    #[inline(always)]
    pub fn times(self, factor: f32x16<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x16<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn along(self, axis: Vec3) -> f32x16<S> {
        self.x * axis.x + self.y * axis.y + self.z * axis.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }
}

/// The positions of a mask's set bits, lowest first.
#[inline(always)]
pub(super) fn set_lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then_some(mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
