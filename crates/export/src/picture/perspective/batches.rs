//! Triangles in batches of sixteen, one for each lane.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16};
use glam::{DVec3, Vec3};

use super::lanes::{LANES, PackedVectors, Vec3x16};

/// The three corners of a batch's triangles. A lane without a triangle is all zeros.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Corners(pub [PackedVectors; 3]);

/// Flags of a batch's triangles, with a bit for each lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Faces {
    /// The face has the dark trim colour instead of the group's.
    pub trim: u16,
    /// The face is not part of a closed surface, so its back may show.
    pub two_sided: u16,
}

impl Faces {
    /// From whether each triangle is trim, and whether it is two-sided.
    pub fn batched(triangles: impl Iterator<Item = (bool, bool)>) -> Vec<Self> {
        let mut faces = Vec::<Self>::new();
        for (index, (is_trim, is_two_sided)) in triangles.enumerate() {
            let (batch, lane) = (index / LANES, index % LANES);
            faces.resize(batch + 1, Self::default());
            faces[batch].trim |= u16::from(is_trim) << lane;
            faces[batch].two_sided |= u16::from(is_two_sided) << lane;
        }
        faces
    }
}

/// Fills `batches` with the triangles' corners.
pub(super) fn gather(triangles: &[[usize; 3]], vertices: &[DVec3], batches: &mut Vec<Corners>) {
    batches.clear();
    for triangles in triangles.chunks(LANES) {
        let Corners(corners) = batches.push_mut(Corners::default());
        for (triangle, lane) in triangles.iter().zip(0..LANES) {
            for ([x, y, z], &vertex) in corners.iter_mut().zip(triangle) {
                let at = vertices[vertex].as_vec3();
                (x[lane], y[lane], z[lane]) = (at.x, at.y, at.z);
            }
        }
    }
}

/// Morph targets in batches, so that blending them looks up no vertices.
pub(super) struct MorphBatches {
    poses: Vec<Vec<Corners>>,
}

impl MorphBatches {
    pub fn new(triangles: &[[usize; 3]], vertices_by_pose: &[Vec<DVec3>]) -> Self {
        let mut poses = Vec::new();
        for vertices in vertices_by_pose {
            gather(triangles, vertices, poses.push_mut(Vec::new()));
        }
        Self { poses }
    }

    #[inline(always)]
    pub fn blend<S: Simd>(&self, simd: S, weights: &[(u32, f32)], batches: &mut Vec<Corners>) {
        batches.resize(self.poses[0].len(), Corners::default());
        for (batch, Corners(corners)) in batches.iter_mut().enumerate() {
            for (k, corner) in corners.iter_mut().enumerate() {
                let mut sum = Vec3x16::splat(simd, Vec3::ZERO);
                for &(pose, weight) in weights {
                    let target = Vec3x16::load(simd, &self.poses[pose as usize][batch].0[k]);
                    sum = sum.plus(target.times(f32x16::splat(simd, weight)));
                }
                *corner = sum.packed();
            }
        }
    }
}
