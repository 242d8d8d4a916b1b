//! The choice of SIMD width, and 2D vectors with one agent in each lane.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};
use muster_geom::Vec2;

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
    /// Four, as with SSE, NEON and WebAssembly.
    Four,
}

impl Lanes {
    /// Lets the compiler vectorise `work` to this width. Only code that is inlined into `work` gains.
    #[inline(always)]
    pub fn vectorise(self, work: impl FnOnce()) {
        dispatch!(self.level(), _ => work());
    }

    pub(crate) fn level(self) -> Level {
        let widest = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let narrower = match self {
            Self::Widest => None,
            Self::Eight => widest.as_avx2().map(Level::Avx2),
            Self::Four => widest.as_sse4_2().map(Level::Sse4_2),
        };
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let narrower = None;
        narrower.unwrap_or(widest)
    }
}

/// One number for each agent of a block.
pub(crate) type BlockFloats = [f32; BLOCK];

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

// Processors disagree on the sign of min(0, -0). A comparison and a select agree everywhere.
#[inline(always)]
pub(crate) fn at_least<S: Simd>(value: S::f32s, low: S::f32s) -> S::f32s {
    value.simd_lt(low).select(low, value)
}

#[inline(always)]
pub(crate) fn at_most<S: Simd>(value: S::f32s, high: S::f32s) -> S::f32s {
    value.simd_gt(high).select(high, value)
}

/// The bits of a block's mask that belong to the vector from `lane` on.
#[inline(always)]
pub(crate) fn bits_of_vector<S: Simd>(mask: u16, lane: usize) -> u64 {
    u64::from(mask) >> lane & ((1 << S::f32s::LEN) - 1)
}

/// The positions of a mask's set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// Four numbers that are loaded together.
pub(crate) type Quad = [f32; 4];

/// Turns one quad for each lane into four vectors. The shuffles stay within groups of four lanes,
/// which takes the fewest instructions.
#[inline(always)]
pub(crate) fn transposed<'a, S: Simd>(
    simd: S,
    of_lane: impl Fn(usize) -> &'a Quad,
) -> [S::f32s; 4] {
    let mut rows = [S::f32s::splat(simd, 0.0); 4];
    for (k, row) in rows.iter_mut().enumerate() {
        for (quarter, numbers) in row.as_mut_slice().as_chunks_mut().0.iter_mut().enumerate() {
            *numbers = *of_lane(4 * quarter + k);
        }
    }
    let [a, b, c, d] = rows;
    let (low, high) = (
        [shuffled(simd, [a, b], [0, 4, 1, 5]), shuffled(simd, [c, d], [0, 4, 1, 5])],
        [shuffled(simd, [a, b], [2, 6, 3, 7]), shuffled(simd, [c, d], [2, 6, 3, 7])],
    );
    let (front, back) = ([0, 1, 4, 5], [2, 3, 6, 7]);
    [
        shuffled(simd, low, front),
        shuffled(simd, low, back),
        shuffled(simd, high, front),
        shuffled(simd, high, back),
    ]
}

/// In each group of four lanes, picks from the eight numbers that the two vectors have there.
#[inline(always)]
fn shuffled<S: Simd>(simd: S, pair: [S::f32s; 2], picks: [usize; 4]) -> S::f32s {
    let bytes = S::u8s::from_fn(simd, |byte| (picks[byte / 4 % 4] % 4 * 4 + byte % 4) as u8);
    let is_first = S::u32s::from_fn(simd, |lane| picks[lane % 4] as u32).simd_lt(4);
    is_first
        .select(pair[0].swizzle_dyn_within_blocks(bytes), pair[1].swizzle_dyn_within_blocks(bytes))
}

/// A 2D vector in each lane.
#[derive(Clone, Copy)]
pub(crate) struct WideVec2<S: Simd> {
    pub x: S::f32s,
    pub y: S::f32s,
}

impl<S: Simd> WideVec2<S> {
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

    /// At least the length, and at most a twelfth more, without a square root.
    #[inline(always)]
    pub fn length_bound(self) -> S::f32s {
        let (x, y) = (self.x.abs(), self.y.abs());
        x.max(y) + x.min(y) * 0.415
    }

    /// A quarter turn anticlockwise.
    #[inline(always)]
    pub fn left(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// Reads the vectors of a block, from `lane` on.
    #[inline(always)]
    pub fn load(simd: S, block: &[Vec2; BLOCK], lane: usize) -> Self {
        let own = &block[lane..lane + S::f32s::LEN];
        Self { x: S::f32s::from_fn(simd, |k| own[k].x), y: S::f32s::from_fn(simd, |k| own[k].y) }
    }

    /// Writes the vectors into a block, from `lane` on.
    #[inline(always)]
    pub fn store(self, block: &mut [Vec2; BLOCK], lane: usize) {
        let (x, y) = (self.x.as_slice(), self.y.as_slice());
        for (k, vector) in block[lane..lane + S::f32s::LEN].iter_mut().enumerate() {
            *vector = Vec2::new(x[k], y[k]);
        }
    }

    /// `self` where the mask is set, and `other` elsewhere.
    #[inline(always)]
    pub fn select(self, mask: S::mask32s, other: Self) -> Self {
        Self { x: mask.select(self.x, other.x), y: mask.select(self.y, other.y) }
    }
}
