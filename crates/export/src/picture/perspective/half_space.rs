//! Rasterises sixteen triangles at once. They are set up with one in each lane, and a small one is
//! then drawn by evaluating its three edge functions on each block of its bounding box.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16, i32x16, mask32x16};
use muster_shot::Camera;

use super::block::{BLOCK_SIDE, LANE_COLUMNS, LANE_ROWS, Paint};
use super::framebuffer::Framebuffer;
use super::lanes::{LANES, Vec3x16, set_lanes};
use super::scanline::{ScanTriangle, clip_to_near_plane};

/// Corners are snapped to this many steps. The edge functions are then exact, and leave no cracks.
const STEPS_PER_SAMPLE: f32 = 16.0;
/// A triangle with a larger bounding box is scanned by rows, which skips the box's empty blocks.
const MAX_BOX_BLOCKS: f32 = 32.0;

/// For each lane's triangle, a linear function of a sample's column and row in its bounding box.
struct Planes {
    at_origin: [f32; LANES],
    per_column: [f32; LANES],
    per_row: [f32; LANES],
    /// The change to the next block in a row, and from a row's last block to the next row's first.
    steps: [[f32; LANES]; 2],
}

impl Planes {
    /// For boxes that are `width` blocks wide.
    #[inline(always)]
    fn new<S: Simd>([at_origin, per_column, per_row]: [f32x16<S>; 3], width: f32x16<S>) -> Self {
        let (right, down) = (per_column * BLOCK_SIDE as f32, per_row * BLOCK_SIDE as f32);
        let steps = [*right, *(down - right * (width - 1.0))];
        Self { at_origin: *at_origin, per_column: *per_column, per_row: *per_row, steps }
    }

    /// Positive on the inner side of the edges from `a` to `b`, for a `winding` of 1 or -1.
    #[inline(always)]
    fn of_edge<S: Simd>([a, b]: [Vec3x16<S>; 2], winding: f32x16<S>, width: f32x16<S>) -> Self {
        let at_origin = (a.x * b.y - b.x * a.y) * winding;
        Self::new([at_origin, (a.y - b.y) * winding, (b.x - a.x) * winding], width)
    }

    /// The values at the samples of one triangle's first block.
    #[inline(always)]
    fn first_block<S: Simd>(&self, lane: usize, [columns, rows]: [f32x16<S>; 2]) -> f32x16<S> {
        columns * self.per_column[lane] + rows * self.per_row[lane] + self.at_origin[lane]
    }
}

/// Draws the `wanted` triangles in their colours, or else as shadows. The corners are in
/// homogeneous screen coordinates.
#[inline(always)]
pub(super) fn draw_triangles<S: Simd>(
    framebuffer: &mut Framebuffer,
    corners: [Vec3x16<S>; 3],
    wanted: mask32x16<S>,
    colours: Option<&[u32; LANES]>,
) {
    let simd = corners[0].x.simd;
    let paint = |lane: usize| colours.map_or(Paint::Shadow, |all| Paint::Surface(all[lane]));
    let near = Camera::CLIP_RANGE_METRES[0] as f32;
    let is_whole = corners[0].z.min(corners[1].z).min(corners[2].z).simd_gt(near);
    for lane in set_lanes((wanted & !is_whole).to_bitmask()) {
        let triangle = [corners[0].lane(lane), corners[1].lane(lane), corners[2].lane(lane)];
        for part in clip_to_near_plane(triangle) {
            if let Some(part) = ScanTriangle::new(part, paint(lane), framebuffer.size) {
                framebuffer.scan(simd, &part);
            }
        }
    }

    let [a, b, c] = [on_screen(corners[0]), on_screen(corners[1]), on_screen(corners[2])];
    let columns = BlockRange::of([a.x, b.x, c.x], framebuffer.size[0]);
    let strips = BlockRange::of([a.y, b.y, c.y], framebuffer.size[1]);
    let normal = b.minus(a).cross(c.minus(a));
    let has_area = normal.z.abs().simd_gt(0.0);
    let shows = wanted & is_whole & has_area & columns.has_samples & strips.has_samples;
    let is_small = (columns.unclipped_count * strips.unclipped_count).simd_le(MAX_BOX_BLOCKS);
    for lane in set_lanes((shows & !is_small).to_bitmask()) {
        let triangle = [a.lane(lane), b.lane(lane), c.lane(lane)];
        if let Some(triangle) = ScanTriangle::new(triangle, paint(lane), framebuffer.size) {
            framebuffer.scan(simd, &triangle);
        }
    }

    let origin = Vec3x16 { x: columns.origin, y: strips.origin, z: f32x16::splat(simd, 0.0) };
    let [a, b, c] = [a.minus(origin), b.minus(origin), c.minus(origin)];
    let winding = f32x16::splat(simd, 1.0).copysign(normal.z);
    let width: f32x16<S> = (columns.end - columns.first).to_float();
    let gradient = normal.times(f32x16::splat(simd, -1.0) / normal.z);
    let depth_plane = [a.z - gradient.x * a.x - gradient.y * a.y, gradient.x, gradient.y];
    let planes = [
        Planes::of_edge([a, b], winding, width),
        Planes::of_edge([b, c], winding, width),
        Planes::of_edge([c, a], winding, width),
        Planes::new(depth_plane, width),
    ];
    let samples = [LANE_COLUMNS.simd_into(simd), LANE_ROWS.simd_into(simd)];
    for lane in set_lanes((shows & is_small).to_bitmask()) {
        let (paint, columns, strips) = (paint(lane), columns.get(lane), strips.get(lane));
        framebuffer.open_until(simd, strips.end);
        let mut values = [
            planes[0].first_block(lane, samples),
            planes[1].first_block(lane, samples),
            planes[2].first_block(lane, samples),
            planes[3].first_block(lane, samples),
        ];
        let open_strips = &mut framebuffer.strips[..strips.end];
        let (mut column, mut strip) = (columns.start, strips.start);
        // One loop over the box mispredicts fewer branches than a loop for each row.
        while let Some(blocks) = open_strips.get_mut(strip) {
            let [first, second, third, inverse_depth] = values;
            if let Some(block) = blocks.get_mut(column) {
                block.paint(paint, first.min(second).min(third).simd_ge(0.0), inverse_depth);
            }
            let wraps = column + 1 == columns.end;
            for k in 0..4 {
                values[k] += planes[k].steps[usize::from(wraps)][lane];
            }
            column = std::hint::select_unpredictable(wraps, columns.start, column + 1);
            strip += usize::from(wraps);
        }
    }
}

/// From homogeneous coordinates to a snapped x and y, and the inverse depth.
#[inline(always)]
fn on_screen<S: Simd>(corner: Vec3x16<S>) -> Vec3x16<S> {
    let inverse_depth = f32x16::splat(corner.z.simd, 1.0) / corner.z;
    let steps = corner.times(inverse_depth * STEPS_PER_SAMPLE);
    Vec3x16 {
        x: steps.x.round_ties_even() * (1.0 / STEPS_PER_SAMPLE),
        y: steps.y.round_ties_even() * (1.0 / STEPS_PER_SAMPLE),
        z: inverse_depth,
    }
}

/// The blocks of each triangle's bounding box, along one axis.
struct BlockRange<S: Simd> {
    first: i32x16<S>,
    end: i32x16<S>,
    /// The centre of the first block's first sample.
    origin: f32x16<S>,
    /// The number of blocks, with those beyond the screen.
    unclipped_count: f32x16<S>,
    has_samples: mask32x16<S>,
}

impl<S: Simd> BlockRange<S> {
    #[inline(always)]
    fn of([a, b, c]: [f32x16<S>; 3], screen_samples: usize) -> Self {
        let per_sample = 1.0 / BLOCK_SIDE as f32;
        let (low, high) = ((a.min(b).min(c) - 0.5).ceil(), (a.max(b).max(c) - 0.5).floor());
        let unclipped_count = (high * per_sample).floor() - (low * per_sample).floor() + 1.0;
        let (low, high) = (low.max(0.0), high.min(screen_samples as f32 - 1.0));
        let first = (low * per_sample).floor();
        Self {
            first: first.to_int(),
            end: (high * per_sample + 1.0).to_int(),
            origin: first * BLOCK_SIDE as f32 + 0.5,
            unclipped_count,
            has_samples: low.simd_le(high),
        }
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> std::ops::Range<usize> {
        self.first[lane] as usize..self.end[lane] as usize
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use glam::DVec2;
    use muster_geom::Random;

    use super::*;

    const SIZE: [usize; 2] = [72, 48];

    /// The colour of each sample that shows a triangle, by column and row.
    fn draw(level: Level, corners: &[[[f32; LANES]; 3]; 3]) -> Vec<([f64; 2], u32)> {
        let (mut framebuffer, mut samples) = (Framebuffer::new(SIZE), Vec::new());
        dispatch!(level, simd => {
            let corners = corners.each_ref().map(|corner| Vec3x16::load(simd, corner));
            let colours = std::array::from_fn(|lane| lane as u32 + 1);
            draw_triangles(&mut framebuffer, corners, mask32x16::splat(simd, true), Some(&colours));
            for strip in 0..SIZE[1] / BLOCK_SIDE {
                let blocks = &framebuffer.close(simd, strip)[..SIZE[0] / BLOCK_SIDE];
                for (column, block) in (0..).zip(blocks) {
                    samples.extend((0..LANES).map(|lane| {
                        let x = f64::from(4 * column) + f64::from(LANE_COLUMNS[lane]);
                        ([x, 4.0 * strip as f64 + f64::from(LANE_ROWS[lane])], block.colours[lane])
                    }));
                }
            }
        });
        samples
    }

    #[test]
    fn a_sample_shows_the_nearest_triangle_that_contains_it() {
        let (mut random, mut covered) = (Random::keyed(&[1]), 0);
        for reach in [20.0, 100.0, 300.0, 900.0].repeat(10) {
            // In sixteenths of a sample. A triangle's depth is its lane plus 1.
            let triangles: [[DVec2; 3]; LANES] = std::array::from_fn(|_| {
                let centre = SIZE.map(|samples| random.between(0.0, 16.0 * samples as f64));
                [(); 3]
                    .map(|()| centre.map(|at| (at + random.between(-reach, reach)).round()).into())
            });
            let corners = [0, 1, 2].map(|corner| {
                [0, 1, 2].map(|axis| {
                    std::array::from_fn(|lane| {
                        triangles[lane][corner].extend(16.0)[axis] as f32 / 16.0 * (lane + 1) as f32
                    })
                })
            });
            let samples = draw(Level::new(), &corners);
            assert_eq!(samples, draw(Level::baseline(), &corners));
            for (sample, colour) in samples {
                let centre = DVec2::from(sample) * 16.0 + 8.0;
                let sides = triangles.map(|[a, b, c]| {
                    [(a, b), (b, c), (c, a)]
                        .map(|(a, b)| (b - a).perp_dot(centre - a).clamp(-1.0, 1.0) as i32)
                });
                let nearest = sides.iter().position(|&sides| sides == [1; 3] || sides == [-1; 3]);
                if !sides.as_flattened().contains(&0) {
                    assert_eq!(colour, nearest.map_or(0, |lane| lane as u32 + 1), "at {sample:?}");
                    covered += usize::from(nearest.is_some());
                }
            }
        }
        assert!(covered > 10_000);
    }
}
