//! Draws a mesh with flat shading, and its shadow on the floor.

use glam::{DVec3, Vec3};
use muster_shot::model::Submesh;

use super::framebuffer::{FLOOR_FLAG, Framebuffer, ProjectedVertex};
use crate::colours::TRIM;

/// The direction towards the sun, which is in the south-east.
const SUN_DIRECTION: DVec3 = DVec3::new(0.36, -0.48, 0.8);

/// Red, green and blue, from 0 to 255.
pub(super) fn rgb_of(colour: u32) -> Vec3 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Vec3::new(red.into(), green.into(), blue.into())
}

fn lit(colour: u32, normal: DVec3) -> u32 {
    let light = 0.62 + 0.1 * normal.z + 0.42 * normal.dot(SUN_DIRECTION).max(0.0) + 0.06 * normal.x;
    let [red, green, blue] =
        (rgb_of(colour) * light as f32).to_array().map(|channel| channel as u8);
    u32::from_be_bytes([0, red, green, blue])
}

/// Where a point's shadow falls on a floor at this height.
pub(super) fn shadow_point(floor: f64, point: DVec3) -> DVec3 {
    point - SUN_DIRECTION * ((point.z - floor).max(0.0) / SUN_DIRECTION.z)
}

pub(super) struct LitMesh<'a> {
    pub points: &'a [DVec3],
    pub submeshes: &'a [Submesh<'a>],
    pub colour: u32,
    pub is_ground: bool,
    /// Whether the mesh is closed, so that its back faces can be culled.
    pub is_closed: bool,
}

impl LitMesh<'_> {
    /// Draws the mesh, and its shadow if the height of a `floor` is given.
    pub fn draw(&self, framebuffer: &mut Framebuffer, floor: Option<f64>) {
        let corners: Vec<ProjectedVertex> =
            self.points.iter().map(|&point| framebuffer.project(point)).collect();
        let shadow = |floor: f64| {
            self.points
                .iter()
                .map(|&point| framebuffer.project(shadow_point(floor, point)))
                .collect()
        };
        let shadow: Option<Vec<ProjectedVertex>> = floor.map(shadow);
        for submesh in self.submeshes {
            for triangle in submesh.triangles {
                let vertices = triangle.map(|vertex| submesh.first_vertex + vertex as usize);
                let [a, b, c] = vertices.map(|vertex| self.points[vertex]);
                let normal = (b - a).cross(c - a);
                if let Some(shadow) =
                    shadow.as_ref().filter(|_| !self.is_closed || normal.dot(SUN_DIRECTION) > 0.0)
                {
                    framebuffer.draw_shadow(vertices.map(|vertex| shadow[vertex]));
                }
                let facing = normal.dot(framebuffer.eye - a);
                if facing > 0.0 || !self.is_closed {
                    let normal = normal.normalize_or_zero() * facing.signum();
                    let flag = if self.is_ground && normal.z > 0.7 { FLOOR_FLAG } else { 0 };
                    let colour = lit(if submesh.is_trim { TRIM } else { self.colour }, normal);
                    framebuffer
                        .draw_triangle(vertices.map(|vertex| corners[vertex]), colour | flag);
                }
            }
        }
    }
}
