//! A model's triangles in batches of sixteen, and their posing.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16};
use glam::{DVec3, Vec3};
use muster_shot::model::{AnimationState, Model, MorphMesh, Submesh};

use super::lanes::{LANES, PackedVectors, Vec3x16};

/// An agent that is smaller than this on screen is drawn with its low-detail mesh.
const LOD_BELOW_SAMPLES: f64 = 44.0;
/// A character may reach this many times as far from its origin as in its baked poses.
const CHARACTER_REACH_MARGIN: f64 = 1.25;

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

/// Which vertices form the triangles of each batch.
struct Topology {
    triangles: Vec<[usize; 3]>,
    faces: Vec<Faces>,
}

impl Topology {
    fn new(submeshes: &[Submesh], is_closed: bool) -> Self {
        let (mut triangles, mut faces) = (Vec::new(), Vec::<Faces>::new());
        for submesh in submeshes {
            for triangle in submesh.triangles {
                let (batch, lane) = (triangles.len() / LANES, triangles.len() % LANES);
                faces.resize(batch + 1, Faces::default());
                faces[batch].trim |= u16::from(submesh.is_trim) << lane;
                faces[batch].two_sided |= u16::from(!is_closed) << lane;
                triangles.push(triangle.map(|vertex| submesh.first_vertex + vertex as usize));
            }
        }
        Self { triangles, faces }
    }

    fn gather(&self, vertices: &[DVec3], batches: &mut Vec<Corners>) {
        batches.clear();
        for triangles in self.triangles.chunks(LANES) {
            let Corners(corners) = batches.push_mut(Corners::default());
            for (triangle, lane) in triangles.iter().zip(0..LANES) {
                for ([x, y, z], &vertex) in corners.iter_mut().zip(triangle) {
                    [x[lane], y[lane], z[lane]] = vertices[vertex].as_vec3().to_array();
                }
            }
        }
    }
}

/// A morph mesh with its poses in batches, so that blending them looks up no vertices.
struct MorphBatches {
    faces: Vec<Faces>,
    poses: Vec<Vec<Corners>>,
}

impl MorphBatches {
    fn new(mesh: &MorphMesh) -> Self {
        let (topology, mut poses) = (Topology::new(&mesh.submeshes(), true), Vec::new());
        mesh.poses.iter().for_each(|pose| topology.gather(pose, poses.push_mut(Vec::new())));
        Self { faces: topology.faces, poses }
    }

    #[inline(always)]
    fn blend<S: Simd>(&self, simd: S, weights: [(usize, f64); 4], batches: &mut Vec<Corners>) {
        batches.resize(self.faces.len(), Corners::default());
        for (batch, Corners(corners)) in batches.iter_mut().enumerate() {
            for (k, corner) in corners.iter_mut().enumerate() {
                let mut sum = Vec3x16::splat(simd, Vec3::ZERO);
                for &(pose, weight) in &weights {
                    let target = Vec3x16::load(simd, &self.poses[pose][batch].0[k]);
                    sum = sum.plus(target.times(f32x16::splat(simd, weight as f32)));
                }
                *corner = sum.packed();
            }
        }
    }
}

pub(super) struct AgentMesh {
    model: Arc<Model>,
    /// No vertex is farther from the origin than this, in model space.
    pub reach: f64,
    full_detail: MorphBatches,
    low_detail: MorphBatches,
    character: Option<Topology>,
}

impl AgentMesh {
    pub fn new(model: &Arc<Model>) -> Self {
        let figure = [&model.morph_mesh, &model.lod_mesh].map(|mesh| mesh.poses.iter().flatten());
        let mut reach = figure.into_iter().flatten().map(|at| at.length()).fold(0.0, f64::max);
        if model.character.is_some() {
            let poses = (0..model.locomotion.baked_pose_count()).map(AnimationState::of_baked_pose);
            let vertices = poses.flat_map(|animation| model.vertices(animation));
            reach = vertices.map(|at| CHARACTER_REACH_MARGIN * at.length()).fold(reach, f64::max);
        }
        Self {
            model: model.clone(),
            reach,
            full_detail: MorphBatches::new(&model.morph_mesh),
            low_detail: MorphBatches::new(&model.lod_mesh),
            character: model.character.as_ref().map(|_| Topology::new(&model.submeshes(), false)),
        }
    }

    /// Fills `batches` for an agent whose size on screen is `samples`, and returns their faces.
    #[inline(always)]
    pub fn pose<S: Simd>(
        &self,
        simd: S,
        animation: AnimationState,
        samples: f64,
        batches: &mut Vec<Corners>,
    ) -> &[Faces] {
        let is_small = samples < LOD_BELOW_SAMPLES;
        if let Some(character) = self.character.as_ref().filter(|_| !is_small) {
            character.gather(&self.model.vertices(animation), batches);
            return &character.faces;
        }
        let mesh = if is_small { &self.low_detail } else { &self.full_detail };
        mesh.blend(simd, self.model.morph_mesh.weights(animation), batches);
        &mesh.faces
    }
}
