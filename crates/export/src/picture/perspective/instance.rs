//! Draws one agent's posed mesh with flat shading, and its shadow on the floor.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16, i32x16, mask32x16, u32x16};
use glam::{DMat3, DVec3, Vec3};
use muster_shot::AgentSample;
use muster_shot::model::orientation;

use super::batches::{Corners, Faces};
use super::floor::Floor;
use super::framebuffer::Framebuffer;
use super::half_space::draw_triangles;
use super::lanes::Vec3x16;
use super::shading::{AMBIENT_LIGHT, SKY_LIGHT, SUN_DIRECTION, SUN_LIGHT, rgb_of};
use super::view::View;
use crate::colours::TRIM;

/// An agent's placement. The camera and the lights are in model space, so that no normal has to be
/// transformed.
pub(super) struct Instance {
    /// The rows of the map to homogeneous screen coordinates, and the origin's image.
    to_screen: [Vec3; 3],
    origin_on_screen: Vec3,
    /// The map to the height above the floor, and the origin's height.
    to_height: Vec3,
    origin_height: f32,
    /// From a point to its shadow for each metre of height, in homogeneous screen coordinates.
    shadow_offset: Vec3,
    eye: Vec3,
    sun_direction: Vec3,
    sky_light: Vec3,
    colour: Vec3,
}

impl Instance {
    pub fn new(agent: &AgentSample, colour: u32, floor: Floor, view: &View) -> Self {
        let (position, size) = (DVec3::from(agent.position), f64::from(agent.appearance.size));
        let rotation = DMat3::from_quat(orientation(agent.attitude));
        let (to_screen, to_model) = (view.world_to_screen * rotation * size, rotation.transpose());
        Self {
            to_screen: [0, 1, 2].map(|row| to_screen.row(row).as_vec3()),
            origin_on_screen: view.project(position).as_vec3(),
            to_height: (to_model * floor.up * size).as_vec3(),
            origin_height: floor.height_of(position) as f32,
            shadow_offset: (view.world_to_screen * floor.shadow_offset()).as_vec3(),
            eye: (to_model * (view.eye - position) / size).as_vec3(),
            sun_direction: (to_model * SUN_DIRECTION).as_vec3(),
            sky_light: (to_model * SKY_LIGHT).as_vec3(),
            colour: rgb_of(colour),
        }
    }

    #[inline(always)]
    pub fn draw<S: Simd>(
        &self,
        simd: S,
        Corners([a, b, c]): &Corners,
        faces: Faces,
        framebuffer: &mut Framebuffer,
    ) {
        let [a, b, c] = [Vec3x16::load(simd, a), Vec3x16::load(simd, b), Vec3x16::load(simd, c)];
        let corners = [self.project(a), self.project(b), self.project(c)];
        let normal = b.minus(a).cross(c.minus(a));
        let is_two_sided = mask32x16::from_bitmask(simd, faces.two_sided.into());

        let casts_shadow = is_two_sided | normal.along(self.sun_direction).simd_gt(0.0);
        let shadow = [
            corners[0].plus(self.to_shadow(a)),
            corners[1].plus(self.to_shadow(b)),
            corners[2].plus(self.to_shadow(c)),
        ];
        draw_triangles(framebuffer, shadow, casts_shadow, None);

        let facing = normal.dot(Vec3x16::splat(simd, self.eye).minus(a));
        let length = normal.dot(normal).sqrt();
        let normal = normal.times(f32x16::splat(simd, 1.0) / length.copysign(facing));
        let colours = self.lit(normal, mask32x16::from_bitmask(simd, faces.trim.into()));
        let shows = (is_two_sided | facing.simd_gt(0.0)) & length.simd_gt(0.0);
        draw_triangles(framebuffer, corners, shows, Some(&colours));
    }

    #[inline(always)]
    fn project<S: Simd>(&self, point: Vec3x16<S>) -> Vec3x16<S> {
        let [x, y, z] = self.to_screen;
        let offset = Vec3x16 { x: point.along(x), y: point.along(y), z: point.along(z) };
        offset.plus(Vec3x16::splat(point.x.simd, self.origin_on_screen))
    }

    #[inline(always)]
    fn to_shadow<S: Simd>(&self, point: Vec3x16<S>) -> Vec3x16<S> {
        let height = (point.along(self.to_height) + self.origin_height).max(0.0);
        Vec3x16::splat(height.simd, self.shadow_offset).times(height)
    }

    /// The faces' colours as `0xRRGGBB`.
    #[inline(always)]
    fn lit<S: Simd>(&self, normal: Vec3x16<S>, is_trim: mask32x16<S>) -> u32x16<S> {
        let sunlight = normal.along(self.sun_direction).max(0.0) * SUN_LIGHT as f32;
        let light = sunlight + normal.along(self.sky_light) + AMBIENT_LIGHT as f32;
        let (mut colours, trim) = (u32x16::splat(light.simd, 0), rgb_of(TRIM));
        for channel in 0..3 {
            let level = is_trim.select(light * trim[channel], light * self.colour[channel]);
            let level: i32x16<S> = level.min(255.0).to_int();
            colours = (colours << 8) | level.cast_unsigned();
        }
        colours
    }
}
