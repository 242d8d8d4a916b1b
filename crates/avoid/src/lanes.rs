//! The choice of vector width, and plane vectors with one agent in each lane.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd};

use crate::grid::BLOCK;

/// How many agents are worked on at once. Every choice gives the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lanes {
    /// As many as the processor can.
    #[default]
    Widest,
    /// At most eight, as with AVX2.
    Eight,
    /// Four, as with SSE2, NEON and WebAssembly.
    Four,
}

impl Lanes {
    pub(crate) fn level(self) -> Level {
        let widest = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let narrower = match self {
            Self::Widest => None,
            Self::Eight => widest.as_avx2().map(Level::Avx2),
            Self::Four => widest.as_sse2().map(Level::Sse2),
        };
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let narrower = None;
        narrower.unwrap_or(widest)
    }
}

/// One number for each agent of a block.
pub(crate) type Row = [f32; BLOCK];

/// The first lane of each vector in a block.
#[inline(always)]
pub(crate) fn vectors<S: Simd>() -> impl Iterator<Item = usize> {
    (0..BLOCK / S::f32s::LEN).map(|k| k * S::f32s::LEN)
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, numbers: &[f32], first: usize) -> S::f32s {
    S::f32s::from_slice(simd, &numbers[first..first + S::f32s::LEN])
}

#[inline(always)]
pub(crate) fn store<S: Simd>(vector: S::f32s, numbers: &mut [f32], first: usize) {
    vector.store_slice(&mut numbers[first..first + S::f32s::LEN]);
}

/// Turns four numbers for each lane into four vectors.
#[inline(always)]
pub(crate) fn transposed<S: Simd>(simd: S, quads: &[[f32; 4]], first: usize) -> [S::f32s; 4] {
    let (numbers, width) = (quads[first..first + S::f32s::LEN].as_flattened(), S::f32s::LEN);
    let (even_low, odd_low) = load(simd, numbers, 0).deinterleave(load(simd, numbers, width));
    let (even_high, odd_high) =
        load(simd, numbers, 2 * width).deinterleave(load(simd, numbers, 3 * width));
    let ((a, c), (b, d)) = (even_low.deinterleave(even_high), odd_low.deinterleave(odd_high));
    [a, b, c, d]
}

/// A plane vector in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Simd> {
    pub x: S::f32s,
    pub y: S::f32s,
}

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline(always)]
    pub fn times(self, factor: S::f32s) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> S::f32s {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> S::f32s {
        self.x * other.y - self.y * other.x
    }

    /// A quarter turn anticlockwise.
    #[inline(always)]
    pub fn left(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// This where the mask is set, and `other` elsewhere.
    #[inline(always)]
    pub fn or(self, mask: S::mask32s, other: Self) -> Self {
        Self { x: mask.select(self.x, other.x), y: mask.select(self.y, other.y) }
    }
}
