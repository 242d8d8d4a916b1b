//! A character's morph targets, which move its vertices before they are skinned.

use glam::Vec3;

use super::{Character, SkinnedPrimitive};

/// What one morph target does to one primitive.
#[derive(Clone, Debug)]
pub struct MorphTarget {
    /// An index into [`Pose::weights`](super::Pose::weights).
    pub weight: usize,
    /// For each vertex, its offset at a weight of 1.
    pub positions: Vec<[f32; 3]>,
    /// The same for the normals; empty if the target leaves them alone.
    pub normals: Vec<[f32; 3]>,
}

impl SkinnedPrimitive {
    /// A vertex in mesh space. A target that `weights` does not reach has no effect.
    pub(super) fn morphed(&self, vertex: usize, weights: &[f64]) -> Vec3 {
        let offset = |target: &MorphTarget| {
            Some(Vec3::from(target.positions[vertex]) * *weights.get(target.weight)? as f32)
        };
        self.targets.iter().filter_map(offset).fold(self.positions[vertex].into(), |a, b| a + b)
    }

    fn bake(&mut self, target: &MorphTarget, weight: f32) {
        let moved =
            |base: &[f32; 3], offset: &[f32; 3]| Vec3::from(*base) + Vec3::from(*offset) * weight;
        for (position, offset) in self.positions.iter_mut().zip(&target.positions) {
            *position = moved(position, offset).into();
        }
        let normals = self.attributes.iter_mut().filter(|(name, _)| name == "NORMAL");
        let normals = normals.flat_map(|(_, numbers)| numbers.as_chunks_mut().0);
        for (normal, offset) in normals.zip(&target.normals) {
            *normal = moved(normal, offset).normalize_or(Vec3::Y).into();
        }
    }
}

impl Character {
    /// Makes each morph target that no clip moves a part of the mesh. A face has dozens of those.
    pub(super) fn bake_still_morph_targets(&mut self) {
        let poses = || self.clips.iter().chain(&self.action_clips).flatten();
        let Some(first) = poses().next().map(|pose| pose.weights.clone()) else { return };
        let moves = |&index: &usize| poses().any(|pose| pose.weights[index] != first[index]);
        let moving: Vec<usize> = (0..first.len()).filter(moves).collect();
        for primitive in &mut self.primitives {
            for target in std::mem::take(&mut primitive.targets) {
                match moving.binary_search(&target.weight) {
                    Ok(weight) => primitive.targets.push(MorphTarget { weight, ..target }),
                    Err(_) => primitive.bake(&target, first[target.weight] as f32),
                }
            }
        }
        for pose in self.clips.iter_mut().chain(&mut self.action_clips).flatten() {
            pose.weights = moving.iter().map(|&index| pose.weights[index]).collect();
        }
    }
}
