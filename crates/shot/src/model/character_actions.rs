//! A character's actions, laid over its walk.

use glam::DVec3;

use super::pose::sample;
use super::{ActionLayer, Character, Clip, ClipTiming, Pose, Transform, orientation};

/// From this blend on, the legs belong to the walk alone.
const STEPPING_BLEND: f64 = 0.4;
const TOPPLE_SECONDS: f64 = 0.8;
const TOPPLE_POSES: u32 = 16;
/// This share of a toppled character's vertices may be under the ground, so that it does not rest
/// on the tip of a sword or a tail.
const BURIED_SHARE: f64 = 0.06;

impl Character {
    /// Blends the layers into a pose of the walk at this `blend`.
    pub(super) fn act(
        &self,
        pose: &mut Pose,
        layers: impl Iterator<Item = ActionLayer>,
        blend: f64,
    ) {
        let layers: Vec<ActionLayer> = layers.collect();
        let standing = 1.0 - (blend / STEPPING_BLEND).min(1.0);
        let weights = |layer: &ActionLayer| {
            [layer.weight, if layer.is_held { layer.weight } else { layer.weight * standing }]
        };
        // For the upper and the lower body, the weight that is in the pose so far.
        let mut blended =
            [0, 1].map(|part| 1.0 - layers.iter().map(|it| weights(it)[part]).sum::<f64>());
        for layer in &layers {
            let action = sample(&self.action_clips[layer.clip], layer.progress);
            let fractions = [0, 1].map(|part| {
                let weight = weights(layer)[part];
                blended[part] += weight;
                weight / blended[part].max(weight).max(f64::EPSILON)
            });
            let bones = pose.transforms.iter_mut().zip(action.transforms).zip(&self.lower_body);
            for ((bone, acted), &is_lower) in bones {
                *bone = bone.lerp(acted, fractions[usize::from(is_lower)]);
            }
            for (weight, acted) in pose.weights.iter_mut().zip(action.weights) {
                *weight += (acted - *weight) * fractions[0];
            }
        }
    }

    /// The vertices in one pose of an action's clip.
    pub(super) fn action_vertices(&self, clip: usize, progress: f64) -> Vec<DVec3> {
        self.vertices(&sample(&self.action_clips[clip], progress))
    }

    /// Marks the legs and the bones that carry them.
    pub(super) fn find_lower_body(&mut self) {
        let legs = self.foot_paths.legs();
        let is_lower = |bone: usize| {
            let is_of_leg =
                |foot| self.is_ancestor_of(bone, foot) || self.is_ancestor_of(foot, bone);
            legs.iter().any(|leg| is_of_leg(leg.foot))
        };
        self.lower_body = (0..self.bones.len()).map(is_lower).collect();
    }

    /// A stand-in for a clip of falling: the idle pose keels over, backwards or onto its side.
    pub(super) fn topple(&self, sideways: bool) -> (Clip, ClipTiming) {
        let idle = &self.clips[0][0];
        let standing = self.vertices(idle);
        let pose = |k: u32| {
            let fallen = (f64::from(k) / f64::from(TOPPLE_POSES)).powi(2);
            let degrees = 90.0 * fallen;
            let rotation =
                orientation(if sideways { [0.0, 0.0, degrees] } else { [0.0, degrees, 0.0] });
            let mut heights: Vec<f64> = standing.iter().map(|&at| (rotation * at).z).collect();
            let rank = (BURIED_SHARE * fallen * heights.len() as f64) as usize;
            let ground = *heights.select_nth_unstable_by(rank, f64::total_cmp).1;
            let shift = (-0.4 * (rotation * DVec3::Z)).with_z(-ground);
            let (mut pose, root) = (idle.clone(), idle.transforms[0]);
            pose.transforms[0] = Transform {
                translation: rotation * root.translation + shift,
                rotation: rotation * root.rotation,
                ..root
            };
            pose
        };
        ((0..=TOPPLE_POSES).map(pose).collect(), ClipTiming::new("topple", TOPPLE_SECONDS))
    }
}
