//! The lit triangles of the ground and the obstacles, and the obstacles' shadows.

use glam::DVec3;

use super::block::{FLOOR_FLAG, Paint};
use super::scanline::{ScanTriangle, clip_to_near_plane};
use super::shading::{lit, shadow_point};
use super::view::View;
use crate::scenery_meshes::SceneryMesh;

/// A face of the ground is floor if its normal rises more than this.
const MIN_FLOOR_NORMAL_Z: f64 = 0.7;

/// The triangles that show in a frame, in the order in which to draw them.
pub(super) fn triangles(scenery: &[SceneryMesh], frame: u64, view: &View) -> Vec<ScanTriangle> {
    let mut triangles = Vec::new();
    let mut add = |corners: [DVec3; 3], paint: Paint| {
        let parts = clip_to_near_plane(corners.map(|corner| view.project(corner)));
        triangles.extend(parts.filter_map(|part| ScanTriangle::new(part, paint, view.size)));
    };
    for mesh in scenery.iter().filter(|mesh| (mesh.frames[0]..mesh.frames[1]).contains(&frame)) {
        for triangle in &mesh.triangles {
            let corners @ [a, b, c] = triangle.map(|vertex| mesh.points[vertex as usize]);
            if !mesh.is_ground {
                add(corners.map(|corner| shadow_point(0.0, corner)), Paint::Shadow);
            }
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let normal = normal * normal.dot(view.eye - a).signum();
            let flag = if mesh.is_ground && normal.z > MIN_FLOOR_NORMAL_Z { FLOOR_FLAG } else { 0 };
            add(corners, Paint::Surface(lit(mesh.colour(), normal) | flag));
        }
    }
    triangles
}
