//! Brings movers into lanes.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::Mover;
use crate::grid::BLOCK;
use crate::lanes::{Quad, transposed};

/// A mover for each lane of one vector.
pub(crate) struct Fetched<'a>([&'a Mover; BLOCK]);

impl<'a> Fetched<'a> {
    /// The agents of a block's lanes, from `lane` on.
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
