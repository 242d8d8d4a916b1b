//! A block of 4 × 4 samples, which is drawn into as one vector.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16, mask32x16, u32x16};

use super::lanes::LANES;

pub(super) const BLOCK_SIDE: usize = 4;
/// The column and the row of each lane's sample. A pixel's 2 × 2 samples are in adjacent lanes.
pub(super) const LANE_COLUMNS: [f32; LANES] =
    [0., 1., 0., 1., 2., 3., 2., 3., 0., 1., 0., 1., 2., 3., 2., 3.];
pub(super) const LANE_ROWS: [f32; LANES] =
    [0., 0., 1., 1., 0., 0., 1., 1., 2., 2., 3., 3., 2., 2., 3., 3.];

/// Flags above a sample's `0xRRGGBB`: the sample shows the floor, and the sample is in shadow.
pub(super) const FLOOR_FLAG: u32 = 1 << 24;
pub(super) const SHADOW_FLAG: u32 = FLOOR_FLAG << 1;
/// A shadow darkens a floor sample whose inverse depth is within this fraction of the shadow's.
const SHADOW_DEPTH_TOLERANCE: f32 = 0.04;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Block {
    /// One over the distance along the camera's axis, which is 0 for the sky.
    pub inverse_depths: [f32; LANES],
    pub colours: [u32; LANES],
}

/// What a triangle does to the samples that it covers.
#[derive(Clone, Copy)]
pub(super) enum Paint {
    /// Sets this colour and its flags, with a depth test.
    Surface(u32),
    /// Flags the floor that the triangle lies on as shadowed.
    Shadow,
}

impl Block {
    #[inline(always)]
    pub fn paint<S: Simd>(&mut self, paint: Paint, covered: mask32x16<S>, incoming: f32x16<S>) {
        let simd = incoming.simd;
        let inverse_depths = f32x16::simd_from(simd, self.inverse_depths);
        let colours = u32x16::simd_from(simd, self.colours);
        match paint {
            Paint::Surface(colour) => {
                let is_nearer = covered & incoming.simd_gt(inverse_depths);
                self.inverse_depths = *is_nearer.select(incoming, inverse_depths);
                self.colours = *is_nearer.select(u32x16::splat(simd, colour), colours);
            }
            Paint::Shadow => {
                let gap = (incoming - inverse_depths).abs();
                let is_on_it = covered & gap.simd_lt(incoming * SHADOW_DEPTH_TOLERANCE);
                let shadowed = colours | ((colours & FLOOR_FLAG) << 1);
                self.colours = *is_on_it.select(shadowed, colours);
            }
        }
    }
}
