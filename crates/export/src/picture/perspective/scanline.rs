//! Rasterises a triangle of any size, by finding where each row of samples enters and leaves it.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16};
use glam::{DVec2, DVec3};
use muster_shot::Camera;

use super::block::{BLOCK_SIDE, Block, LANE_COLUMNS, LANE_ROWS, Paint};

pub(super) struct ScanTriangle {
    /// The highest and the middle corner, as x, y and inverse depth.
    top: DVec3,
    middle: DVec3,
    /// The change of x per row along the long edge, the upper edge and the lower edge.
    edge_slopes: [f64; 3],
    depth_gradient: DVec2,
    rows: Range<usize>,
    width: usize,
    paint: Paint,
}

/// Clips a triangle in homogeneous screen coordinates to the near plane. The corners of the up to
/// two triangles that remain are x, y and inverse depth.
pub(super) fn clip_to_near_plane(corners: [DVec3; 3]) -> impl Iterator<Item = [DVec3; 3]> {
    let clearance = |corner: DVec3| corner.z - Camera::CLIP_RANGE_METRES[0];
    let (mut kept, mut count) = ([DVec3::ZERO; 4], 0);
    for (a, b) in (0..3).map(|k| (corners[k], corners[(k + 1) % 3])) {
        let crossing = ((clearance(a) > 0.0) != (clearance(b) > 0.0))
            .then(|| a.lerp(b, clearance(a) / (clearance(a) - clearance(b))));
        for point in [(clearance(a) > 0.0).then_some(a), crossing].into_iter().flatten() {
            kept[count] = point.with_z(1.0) / point.z;
            count += 1;
        }
    }
    (2..count).map(move |k| [kept[0], kept[k - 1], kept[k]])
}

impl ScanTriangle {
    /// From corners as x, y and inverse depth; `None` if the triangle misses a screen of this size.
    pub fn new(mut corners: [DVec3; 3], paint: Paint, [width, height]: [usize; 2]) -> Option<Self> {
        for (k, other) in [(0, 1), (1, 2), (0, 1)] {
            if corners[k].y > corners[other].y {
                corners.swap(k, other);
            }
        }
        let [top, middle, bottom] = corners;
        let rows = sample_range(top.y, bottom.y, height);
        let (left, right) = (top.x.min(middle.x).min(bottom.x), top.x.max(middle.x).max(bottom.x));
        if rows.is_empty() || sample_range(left, right, width).is_empty() {
            return None;
        }
        let normal = (middle - top).cross(bottom - top);
        let x_per_row = |from: DVec3, to: DVec3| (to.x - from.x) / (to.y - from.y);
        let edge_slopes =
            [x_per_row(top, bottom), x_per_row(top, middle), x_per_row(middle, bottom)];
        let depth_gradient = -normal.truncate() / normal.z;
        Some(Self { top, middle, edge_slopes, depth_gradient, rows, width, paint })
    }

    /// The rows of blocks that the triangle touches.
    pub fn strips(&self) -> Range<usize> {
        self.rows.start / BLOCK_SIDE..self.rows.end.div_ceil(BLOCK_SIDE)
    }

    /// Draws the triangle's part in one row of blocks.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, strip: usize, blocks: &mut [Block]) {
        let lane_rows = f32x16::simd_from(simd, LANE_ROWS);
        let (mut starts, mut ends) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        let (mut first, mut end) = (usize::MAX, 0);
        for k in 0..BLOCK_SIDE {
            let columns = self.columns(strip * BLOCK_SIDE + k);
            if !columns.is_empty() {
                let is_in_row = lane_rows.simd_eq(k as f32);
                starts = is_in_row.select(f32x16::splat(simd, columns.start as i32 as f32), starts);
                ends = is_in_row.select(f32x16::splat(simd, columns.end as i32 as f32), ends);
                (first, end) = (first.min(columns.start), end.max(columns.end));
            }
        }
        let Some(blocks) = blocks.get_mut(first / BLOCK_SIDE..end.div_ceil(BLOCK_SIDE)) else {
            return;
        };
        let left = (first - first % BLOCK_SIDE) as f64;
        let origin = DVec2::new(left, (strip * BLOCK_SIDE) as f64) + 0.5 - self.top.truncate();
        let gradient = self.depth_gradient.as_vec2();
        let at_left =
            lane_rows * gradient.y + (self.top.z + self.depth_gradient.dot(origin)) as f32;
        let (starts, ends) = (starts - left as f32, ends - left as f32);
        let mut x = f32x16::simd_from(simd, LANE_COLUMNS);
        for block in blocks {
            block.paint(self.paint, x.simd_ge(starts) & x.simd_lt(ends), at_left + x * gradient.x);
            x += BLOCK_SIDE as f32;
        }
    }

    #[inline(always)]
    fn columns(&self, row: usize) -> Range<usize> {
        if !self.rows.contains(&row) {
            return 0..0;
        }
        let (Self { top, middle, edge_slopes: [long, upper, lower], .. }, y) =
            (self, f64::from(row as u32) + 0.5);
        let one = top.x + long * (y - top.y);
        let other = middle.x + (y - middle.y) * if y < middle.y { upper } else { lower };
        sample_range(one.min(other), one.max(other), self.width)
    }
}

/// The samples, of a row or column of `count`, whose centres lie between `from` and `to`.
#[inline(always)]
fn sample_range(from: f64, to: f64, count: usize) -> Range<usize> {
    let index = |at: f64| ((at + 0.5) as u32 as usize).min(count);
    index(from)..index(to)
}
