//! Colour and depth, in strips that are one block high.
//!
//! A frame is drawn from the top down. A strip is opened when something is first drawn into it, and
//! its memory is reused once it is closed. So the samples in use stay in the processor's cache.

use fearless_simd::Simd;

use super::block::{BLOCK_SIDE, Block};
use super::scanline::ScanTriangle;

/// A strip's length is a multiple of this many blocks, which have a pixel for each lane.
pub(super) const BLOCKS_PER_RUN: usize = 4;

pub(super) struct Framebuffer {
    /// The width and height in samples, both multiples of [`BLOCK_SIDE`].
    pub size: [usize; 2],
    /// A strip that is not open has no blocks.
    pub strips: Vec<Vec<Block>>,
    /// How many strips have been opened in this frame.
    opened: usize,
    spare_strips: Vec<Vec<Block>>,
    background: Vec<ScanTriangle>,
    /// For each strip, the indices of the background's triangles that touch it.
    background_bins: Vec<Vec<usize>>,
}

impl Framebuffer {
    pub fn new(size: [usize; 2]) -> Self {
        let count = size[1] / BLOCK_SIDE;
        Self {
            size,
            strips: vec![Vec::new(); count],
            opened: 0,
            spare_strips: Vec::new(),
            background: Vec::new(),
            background_bins: vec![Vec::new(); count],
        }
    }

    /// Starts a frame, with the triangles that are drawn into each strip as it is opened.
    pub fn begin_frame(&mut self, background: Vec<ScanTriangle>) {
        self.background_bins.iter_mut().for_each(Vec::clear);
        for (index, triangle) in background.iter().enumerate() {
            self.background_bins[triangle.strips()].iter_mut().for_each(|bin| bin.push(index));
        }
        (self.background, self.opened) = (background, 0);
    }

    /// Opens the strips above `end`.
    #[inline(always)]
    pub fn open_until<S: Simd>(&mut self, simd: S, end: usize) {
        while self.opened < end {
            self.open_next(simd);
        }
    }

    #[inline(never)]
    fn open_next<S: Simd>(&mut self, simd: S) {
        let mut blocks = self.spare_strips.pop().unwrap_or_default();
        let length = (self.size[0] / BLOCK_SIDE).next_multiple_of(BLOCKS_PER_RUN);
        simd.vectorize(
            #[inline(always)]
            || {
                blocks.clear();
                blocks.resize(length, Block::default());
                for &index in &self.background_bins[self.opened] {
                    self.background[index].draw(simd, self.opened, &mut blocks);
                }
            },
        );
        self.strips[self.opened] = blocks;
        self.opened += 1;
    }

    /// Closes a strip, and returns its finished blocks.
    pub fn close<S: Simd>(&mut self, simd: S, strip: usize) -> &[Block] {
        self.open_until(simd, strip + 1);
        self.spare_strips.push_mut(std::mem::take(&mut self.strips[strip]))
    }

    #[inline(never)]
    pub fn scan<S: Simd>(&mut self, simd: S, triangle: &ScanTriangle) {
        self.open_until(simd, triangle.strips().end);
        simd.vectorize(
            #[inline(always)]
            || {
                for strip in triangle.strips() {
                    triangle.draw(simd, strip, &mut self.strips[strip]);
                }
            },
        );
    }
}
