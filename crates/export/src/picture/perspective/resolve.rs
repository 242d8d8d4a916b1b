//! Turns samples into pixels: adds the floor's squares, shadows and haze, and averages each 2 × 2.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16, i32x16, u32x16};
use glam::{DVec3, Vec3};

use super::block::{BLOCK_SIDE, Block, FLOOR_FLAG, SHADOW_FLAG};
use super::framebuffer::BLOCKS_PER_RUN;
use super::lanes::{LANES, Vec3x16};
use super::shading::rgb_of;
use super::view::View;
use crate::scenery_meshes::SceneryMesh;

pub(super) const HORIZON_COLOUR: u32 = 0xDDE3E8;
const ZENITH_COLOUR: u32 = 0x8FB4DC;
/// The fraction of the light that is left in a shadow.
const SHADOW_BRIGHTNESS: f32 = 0.66;
/// The side of the floor's squares, which make motion visible.
const CHEQUER_METRES: f32 = 2.0;
/// The fraction by which a square is lighter or darker than the floor's colour.
const CHEQUER_CONTRAST: f32 = 0.025;
/// A level's lowest floor is this much darker than its highest, so that storeys stand apart.
const LOWEST_FLOOR_DARKENING: f32 = 0.3;
/// The column and the row of each lane's pixel in a run of blocks.
const PIXEL_COLUMNS: [f32; LANES] =
    [0., 1., 0., 1., 2., 3., 2., 3., 4., 5., 4., 5., 6., 7., 6., 7.];
const PIXEL_ROWS: [f32; LANES] = [0., 0., 1., 1., 0., 0., 1., 1., 0., 0., 1., 1., 0., 0., 1., 1.];

/// How a floor's light depends on its height.
#[derive(Clone, Copy)]
pub(super) struct FloorDarkening {
    /// The height of the highest ground.
    top_z: f32,
    /// The fraction of its light that a floor loses for each metre below `top_z`.
    per_metre: f32,
}

impl FloorDarkening {
    pub fn new(scenery: &[SceneryMesh]) -> Self {
        let ground = scenery.iter().filter(|mesh| mesh.is_ground);
        let heights = ground.flat_map(|mesh| &mesh.points).map(|point| point.z as f32);
        let top_z = heights.clone().fold(f32::MIN, f32::max);
        let depth = top_z - heights.fold(top_z, f32::min);
        Self { top_z, per_metre: LOWEST_FLOOR_DARKENING / depth.max(2.0) }
    }
}

pub(super) struct Resolver<'a> {
    view: &'a View,
    darkening: FloorDarkening,
    /// Haze is 50 % at this distance.
    haze_metres: f32,
    /// The eye, moved by whole squares to near the origin, where single precision suffices.
    eye: Vec3,
    /// The change of the ray from a pixel to the next on the right, and the next below.
    ray_steps: [Vec3; 2],
    /// The squares that a pixel covers at a depth of 1.
    squares_per_pixel: f32,
}

impl<'a> Resolver<'a> {
    pub fn new(view: &'a View, darkening: FloorDarkening, haze_metres: f64) -> Self {
        let eye = view.eye.rem_euclid(DVec3::splat((2.0 * CHEQUER_METRES).into()));
        let ray_steps =
            [(2.0, 0.0), (0.0, 2.0)].map(|(x, y)| (view.ray(x, y) - view.ray(0.0, 0.0)).as_vec3());
        Self {
            view,
            darkening,
            haze_metres: haze_metres as f32,
            eye: eye.with_z(view.eye.z).as_vec3(),
            ray_steps,
            squares_per_pixel: ray_steps[0].length() / CHEQUER_METRES,
        }
    }

    /// Writes a strip's two rows of RGBA pixels.
    #[inline(always)]
    pub fn resolve<S: Simd>(&self, simd: S, strip: usize, blocks: &[Block], pixels: &mut [u8]) {
        let top = (strip * BLOCK_SIDE) as f64;
        let rise = self.view.ray(self.view.size[0] as f64 / 2.0, top + 2.0).normalize().z as f32;
        let sky = rgb_of(HORIZON_COLOUR).lerp(rgb_of(ZENITH_COLOUR), (2.0 * rise).clamp(0.0, 1.0));
        let sky = Vec3x16::splat(simd, sky);
        let first_rays = Vec3x16::splat(simd, self.view.ray(1.0, top + 1.0).as_vec3())
            .plus(Vec3x16::splat(simd, self.ray_steps[1]).times(PIXEL_ROWS.simd_into(simd)));
        let mut columns = f32x16::simd_from(simd, PIXEL_COLUMNS);
        // A block is two pixels, or eight bytes, wide.
        let pairs = pixels.as_chunks_mut::<8>().0;
        let (upper, lower) = pairs.split_at_mut(pairs.len() / 2);
        let rows = upper.chunks_mut(BLOCKS_PER_RUN).zip(lower.chunks_mut(BLOCKS_PER_RUN));
        for (run, (upper, lower)) in blocks.as_chunks::<BLOCKS_PER_RUN>().0.iter().zip(rows) {
            let rays = first_rays.plus(Vec3x16::splat(simd, self.ray_steps[0]).times(columns));
            let rgba = to_rgba(self.average(run, rays, sky)).to_bytes();
            for ((upper, lower), block) in upper.iter_mut().zip(lower).zip(rgba.as_chunks::<16>().0)
            {
                upper.copy_from_slice(&block[..8]);
                lower.copy_from_slice(&block[8..]);
            }
            columns += (2 * BLOCKS_PER_RUN) as f32;
        }
    }

    #[inline(always)]
    fn average<S: Simd>(
        &self,
        [a, b, c, d]: &[Block; BLOCKS_PER_RUN],
        rays: Vec3x16<S>,
        sky: Vec3x16<S>,
    ) -> Vec3x16<S> {
        let simd = sky.x.simd;
        let colours: [u32x16<S>; 4] = by_sample(simd, [a.colours, b.colours, c.colours, d.colours]);
        let inverse_depths: [f32x16<S>; 4] = by_sample(
            simd,
            [a.inverse_depths, b.inverse_depths, c.inverse_depths, d.inverse_depths],
        );
        let [first, second, third, fourth] = colours;
        let is_plain_floor = ((first ^ second) | (first ^ third) | (first ^ fourth)).simd_eq(0)
            & (first & (FLOOR_FLAG | SHADOW_FLAG)).simd_eq(FLOOR_FLAG);
        if is_plain_floor.all_true() {
            let [a, b, c, d] = inverse_depths;
            let nearest = a.max(b).max(c.max(d));
            let lit = to_rgb(first).times(self.floor_light(rays, nearest));
            return sky.plus(lit.minus(sky).times(self.clarity(nearest)));
        }
        // Shading is per pixel: the floor at its nearest sample, and haze at the nearest of all.
        let (mut nearest, mut nearest_floor) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for k in 0..4 {
            let is_floor = (colours[k] & FLOOR_FLAG).simd_eq(FLOOR_FLAG);
            nearest_floor = is_floor.select(nearest_floor.max(inverse_depths[k]), nearest_floor);
            nearest = nearest.max(inverse_depths[k]);
        }
        let (floor_light, one) = (self.floor_light(rays, nearest_floor), f32x16::splat(simd, 1.0));
        let (clarity, floor_clarity) = (self.clarity(nearest), self.clarity(nearest_floor));
        let (mut sum, mut sky_share) = (Vec3x16::splat(simd, Vec3::ZERO), one * 4.0);
        for k in 0..4 {
            let is_floor = (colours[k] & FLOOR_FLAG).simd_eq(FLOOR_FLAG);
            let is_shadowed = (colours[k] & SHADOW_FLAG).simd_eq(SHADOW_FLAG);
            let light = is_shadowed.select(floor_light * SHADOW_BRIGHTNESS, floor_light);
            let share = is_floor.select(floor_clarity, clarity);
            let share = inverse_depths[k].simd_gt(0.0).select(share, f32x16::splat(simd, 0.0));
            sum = sum.plus(to_rgb(colours[k]).times(is_floor.select(light * share, share)));
            sky_share -= share;
        }
        sum.plus(sky.times(sky_share)).times(one * 0.25)
    }

    /// The share of a surface's colour that passes through the haze.
    #[inline(always)]
    fn clarity<S: Simd>(&self, inverse_depth: f32x16<S>) -> f32x16<S> {
        let nearness = inverse_depth * self.haze_metres;
        nearness * nearness / (nearness * nearness + 1.0)
    }

    #[inline(always)]
    fn floor_light<S: Simd>(&self, rays: Vec3x16<S>, inverse_depth: f32x16<S>) -> f32x16<S> {
        let one = f32x16::splat(inverse_depth.simd, 1.0);
        let point = Vec3x16::splat(one.simd, self.eye).plus(rays.times(one / inverse_depth));
        // The squares fade as they shrink to a pixel.
        let pixels_per_square =
            inverse_depth * rays.z.abs().max(0.01) * (1.0 / self.squares_per_pixel);
        let contrast = (one - one / pixels_per_square).max(0.0) * CHEQUER_CONTRAST;
        let chequer =
            square_wave(point.x, pixels_per_square) * square_wave(point.y, pixels_per_square);
        let FloorDarkening { top_z, per_metre } = self.darkening;
        (chequer * contrast + 1.0) * ((point.z - top_z) * per_metre + 1.0)
    }
}

/// From a vector for each block to a vector for each of a pixel's four samples.
#[inline(always)]
fn by_sample<S: Simd, V: SimdBase<S>>(simd: S, [a, b, c, d]: [V::Array; 4]) -> [V; 4] {
    let (even, odd) = V::load_array(simd, a).deinterleave(V::load_array(simd, b));
    let (next_even, next_odd) = V::load_array(simd, c).deinterleave(V::load_array(simd, d));
    let ((first, third), (second, fourth)) =
        (even.deinterleave(next_even), odd.deinterleave(next_odd));
    [first, second, third, fourth]
}

/// 1 and -1 in alternate squares, with edges that are a pixel wide.
#[inline(always)]
fn square_wave<S: Simd>(metres: f32x16<S>, pixels_per_square: f32x16<S>) -> f32x16<S> {
    let periods = metres * (0.5 / CHEQUER_METRES);
    let ramp = (periods - periods.floor() - 0.5).abs() * 4.0 - 1.0;
    (ramp * pixels_per_square).max(-1.0).min(1.0)
}

#[inline(always)]
fn to_rgb<S: Simd>(colours: u32x16<S>) -> Vec3x16<S> {
    let colours = colours.cast_signed();
    Vec3x16 {
        x: ((colours >> 16) & 0xFF).to_float(),
        y: ((colours >> 8) & 0xFF).to_float(),
        z: (colours & 0xFF).to_float(),
    }
}

/// Opaque pixels, whose bytes are red, green, blue and alpha.
#[inline(always)]
fn to_rgba<S: Simd>(Vec3x16 { x, y, z }: Vec3x16<S>) -> u32x16<S> {
    let mut rgba = u32x16::splat(x.simd, 0xFF);
    for channel in [z, y, x] {
        let level: i32x16<S> = channel.max(0.0).min(255.0).to_int();
        rgba = (rgba << 8) | level.cast_unsigned();
    }
    if cfg!(target_endian = "big") { rgba.swap_bytes() } else { rgba }
}
