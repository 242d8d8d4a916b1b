//! Draws a mesh with flat shading, and its shadow on the floor.

use glam::{DVec3, Vec3};
use muster_shot::model::Submesh;

use super::raster::{Corner, FLOOR, Raster};
use crate::colours::TRIM;

/// Towards the sun, which stands in the south-east.
const SUN: DVec3 = DVec3::new(0.36, -0.48, 0.8);

/// Red, green and blue, from 0 to 255.
pub(super) fn parts(colour: u32) -> Vec3 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Vec3::new(red.into(), green.into(), blue.into())
}

fn lit(colour: u32, normal: DVec3) -> u32 {
    let light = 0.62 + 0.1 * normal.z + 0.42 * normal.dot(SUN).max(0.0) + 0.06 * normal.x;
    let [red, green, blue] = (parts(colour) * light as f32).to_array().map(|part| part as u8);
    u32::from_be_bytes([0, red, green, blue])
}

/// Where a point's shadow falls on a floor at this height.
pub(super) fn onto(floor: f64, point: DVec3) -> DVec3 {
    point - SUN * ((point.z - floor).max(0.0) / SUN.z)
}

pub(super) struct Mesh<'a> {
    pub points: &'a [DVec3],
    pub submeshes: &'a [Submesh<'a>],
    pub colour: u32,
    pub is_ground: bool,
    /// Then its faces are never seen from behind.
    pub is_closed: bool,
}

impl Mesh<'_> {
    /// With its shadow, if there is a floor for that.
    pub fn draw(&self, raster: &mut Raster, floor: Option<f64>) {
        let corners: Vec<Corner> = self.points.iter().map(|&point| raster.corner(point)).collect();
        let shadow = |floor: f64| {
            self.points.iter().map(|&point| raster.corner(onto(floor, point))).collect()
        };
        let shadow: Option<Vec<Corner>> = floor.map(shadow);
        for surface in self.submeshes {
            for triangle in surface.triangles {
                let vertices = triangle.map(|vertex| surface.first_vertex + vertex as usize);
                let [a, b, c] = vertices.map(|vertex| self.points[vertex]);
                let normal = (b - a).cross(c - a);
                if let Some(shadow) =
                    shadow.as_ref().filter(|_| !self.is_closed || normal.dot(SUN) > 0.0)
                {
                    raster.shade(vertices.map(|vertex| shadow[vertex]));
                }
                let facing = normal.dot(raster.eye - a);
                if facing > 0.0 || !self.is_closed {
                    let normal = normal.normalize_or_zero() * facing.signum();
                    let mark = if self.is_ground && normal.z > 0.7 { FLOOR } else { 0 };
                    let colour = lit(if surface.is_trim { TRIM } else { self.colour }, normal);
                    raster.paint(vertices.map(|vertex| corners[vertex]), colour | mark);
                }
            }
        }
    }
}
