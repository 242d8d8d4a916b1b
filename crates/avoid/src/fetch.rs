//! Loads movers into SIMD lanes.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::Mover;
use crate::grid::BLOCK;
use crate::lanes::{Quad, transposed};
use crate::neighbours::NeighbourLists;

const MAX_MOVERS_IN_CACHE: usize = 30_000;

/// A mover for each lane of one vector.
pub(crate) struct MoverRefs<'a>([&'a Mover; BLOCK]);

impl<'a> MoverRefs<'a> {
    /// The movers of a block's agents, for the vector that starts at `lane`.
    #[inline(always)]
    pub fn new<S: Simd>(movers: &'a [Mover], agents: &[u32; BLOCK], lane: usize) -> Self {
        let mut fetched = [&movers[0]; BLOCK];
        for (mover, &agent) in fetched.iter_mut().zip(&agents[lane..lane + S::f32s::LEN]) {
            *mover = &movers[agent as usize];
        }
        Self(fetched)
    }

    #[inline(always)]
    pub fn quad<S: Simd>(&self, simd: S, of: impl Fn(&Mover) -> &Quad) -> [S::f32s; 4] {
        transposed(simd, |lane| of(self.0[lane]))
    }
}

#[inline(always)]
pub(crate) fn agents_in<S: Simd>(simd: S, agents: &[u32; BLOCK], lane: usize) -> S::u32s {
    S::u32s::from_slice(simd, &agents[lane..lane + S::f32s::LEN])
}

/// Loads the movers that these blocks will read into the cache. In a large crowd the movers lie far
/// apart in memory, and a loop this short lets many cache misses overlap.
#[inline]
pub(crate) fn prefetch(movers: &[Mover], agents: &[[u32; BLOCK]], nearest: &[NeighbourLists]) {
    if movers.len() > MAX_MOVERS_IN_CACHE {
        let blocks = agents.iter().zip(nearest).filter(|(_, nearest)| !nearest.is_asleep);
        let outermost =
            blocks.flat_map(|(own, nearest)| nearest.ranks().iter().rev().take(3).chain([own]));
        let touch = |bits: u32, &agent: &u32| bits | movers[agent as usize].body[0].to_bits();
        std::hint::black_box(outermost.fold(0, |bits, agents| agents.iter().fold(bits, touch)));
    }
}
