//! A model's levels of detail, and their posing.

use std::sync::Arc;

use fearless_simd::Simd;
use glam::DVec3;
use muster::Level;
use muster_shot::AgentSample;
use muster_shot::model::{Model, MorphMesh, Submesh};

use super::batches::{Corners, Faces, MorphBatches, gather};
use super::decimation::Decimator;
use super::inflation::{inflate, surface_area};
use super::welding::{closed_vertices, weld};

/// Below this size on screen, a built-in figure has its low-detail mesh, and a character blends
/// morph targets instead of being skinned. Neither has its feet fitted to a level.
const SMALL_BELOW_SAMPLES: f64 = 44.0;
/// The sizes on screen below which a character's levels of detail are drawn, in multiples of
/// [`SMALL_BELOW_SAMPLES`].
const CHARACTER_LEVELS: [f64; 11] = [16.0, 8.0, 4.0, 2.8, 2.0, 1.4, 1.0, 0.7, 0.5, 0.35, 0.25];
/// How far a level's vertices may be from the surface that they stand for, as a root mean square.
const MAX_ERROR_SAMPLES: f64 = 0.5;
/// How far a small character's surface may be moved outwards, to make up for its simplification.
const MAX_INFLATION_SAMPLES: f64 = 1.0;
/// A character may reach this many times as far from its origin as in its morph targets.
const CHARACTER_REACH_MARGIN: f64 = 1.4;

pub(super) struct AgentMesh {
    model: Arc<Model>,
    /// No vertex is farther from the origin than this, in model space.
    pub reach: f64,
    /// From the finest to the coarsest.
    levels: Vec<DetailLevel>,
}

struct DetailLevel {
    /// The level is fine enough for an agent that is smaller than this on screen.
    below_samples: f64,
    faces: Vec<Faces>,
    posing: Posing,
}

enum Posing {
    Morphed(MorphBatches),
    /// The model's vertices that are in use, and the triangles as indices into that list.
    Skinned(Vec<usize>, Vec<[usize; 3]>),
}

impl AgentMesh {
    pub fn new(model: &Arc<Model>) -> Self {
        let (reach, levels) = if model.character.is_some() {
            let poses = model.morph_poses();
            (CHARACTER_REACH_MARGIN * reach(&poses), character_levels(model, &poses))
        } else {
            let levels = vec![
                figure_level(&model.morph_mesh, f64::INFINITY),
                figure_level(&model.lod_mesh, SMALL_BELOW_SAMPLES),
            ];
            (reach(&model.morph_mesh.poses).max(reach(&model.lod_mesh.poses)), levels)
        };
        Self { model: model.clone(), reach, levels }
    }

    /// Fills `batches` for an agent whose size on screen is `samples`, and returns their faces.
    #[inline(always)]
    pub fn pose<S: Simd>(
        &self,
        simd: S,
        agent: &AgentSample,
        ground: Option<&Level>,
        samples: f64,
        batches: &mut Vec<Corners>,
    ) -> &[Faces] {
        let coarsest = self.levels.iter().rfind(|level| samples < level.below_samples);
        let level = coarsest.unwrap_or(&self.levels[0]);
        let (model, animation) = (&self.model, agent.animation);
        let ground = ground.filter(|_| samples >= SMALL_BELOW_SAMPLES);
        let footing = ground.map(|ground| model.footing(ground, animation, agent.body()));
        match &level.posing {
            Posing::Morphed(targets) => {
                let weights = model.morph_weights(animation, footing.as_ref());
                targets.blend(simd, weights.entries(), batches);
            }
            Posing::Skinned(used, triangles) => {
                gather(triangles, &model.some_vertices(animation, footing.as_ref(), used), batches);
            }
        }
        &level.faces
    }
}

fn reach(poses: &[Vec<DVec3>]) -> f64 {
    poses.iter().flatten().map(|vertex| vertex.length()).fold(0.0, f64::max)
}

fn triangles_of(submesh: &Submesh) -> impl Iterator<Item = [usize; 3]> {
    let triangles = submesh.triangles.iter();
    triangles.map(|triangle| triangle.map(|vertex| submesh.first_vertex + vertex as usize))
}

fn figure_level(mesh: &MorphMesh, below_samples: f64) -> DetailLevel {
    let submeshes = mesh.submeshes();
    let triangles: Vec<_> = submeshes.iter().flat_map(triangles_of).collect();
    let flags = submeshes.iter().flat_map(|part| triangles_of(part).map(|_| (part.is_trim, false)));
    let posing = Posing::Morphed(MorphBatches::new(&triangles, &mesh.poses));
    DetailLevel { below_samples, faces: Faces::batched(flags), posing }
}

fn character_levels(model: &Model, poses: &[Vec<DVec3>]) -> Vec<DetailLevel> {
    let triangles = weld(model.submeshes().iter().flat_map(triangles_of), poses);
    let is_closed = closed_vertices(&triangles, &poses[0]);
    let area = surface_area(&triangles, &poses[0]);
    let level = |triangles: &[[usize; 3]], below_samples: f64| {
        let faces = Faces::batched(triangles.iter().map(|&[a, ..]| (false, !is_closed[a])));
        let posing = if below_samples <= SMALL_BELOW_SAMPLES {
            let poses = inflate(triangles, poses, area, MAX_INFLATION_SAMPLES / below_samples);
            Posing::Morphed(MorphBatches::new(triangles, &poses))
        } else {
            let mut used = triangles.as_flattened().to_vec();
            used.sort_unstable();
            used.dedup();
            let new_index = |vertex: usize| used.partition_point(|&other| other < vertex);
            let triangles = triangles.iter().map(|triangle| triangle.map(new_index)).collect();
            Posing::Skinned(used, triangles)
        };
        DetailLevel { below_samples, faces, posing }
    };
    let mut levels = vec![level(&triangles, f64::INFINITY)];
    // The rest pose and a pose of the fastest gait, in which the joints are bent.
    let bent = &poses[model.morph_layout().first_action_pose() - 1];
    let mut decimator = Decimator::new(triangles, [&poses[0], bent]);
    for below_samples in CHARACTER_LEVELS.map(|multiple| multiple * SMALL_BELOW_SAMPLES) {
        levels.push(level(decimator.decimate(MAX_ERROR_SAMPLES / below_samples), below_samples));
    }
    levels
}
