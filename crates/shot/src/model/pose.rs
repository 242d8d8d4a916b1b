//! A character's poses and clips.

use glam::{DAffine3, DQuat, DVec3};

/// A translation, rotation and scale, relative to a parent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Transform {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

/// A character at one moment.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    /// One for each bone.
    pub transforms: Vec<Transform>,
    /// One for each morph target.
    pub weights: Vec<f64>,
}

/// One or more poses at even intervals, from a clip's start to its end.
pub type Clip = Vec<Pose>;

impl Transform {
    /// No translation, rotation or scaling.
    pub const IDENTITY: Self =
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    pub(super) fn matrix(self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Interpolates linearly: 0 gives `self`, and 1 gives `other`.
    #[must_use]
    pub fn lerp(self, other: Self, fraction: f64) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, fraction),
            rotation: self.rotation.lerp(other.rotation, fraction),
            scale: self.scale.lerp(other.scale, fraction),
        }
    }
}

impl Pose {
    pub(super) fn lerp(&self, other: &Self, fraction: f64) -> Self {
        let transforms = self.transforms.iter().zip(&other.transforms);
        let weights = self.weights.iter().zip(&other.weights);
        Self {
            transforms: transforms.map(|(from, to)| from.lerp(*to, fraction)).collect(),
            weights: weights.map(|(from, to)| from + (to - from) * fraction).collect(),
        }
    }
}

/// The pose at `progress`, from 0 at the clip's start to 1 at its end.
pub(super) fn sample(clip: &Clip, progress: f64) -> Pose {
    let (last, at) = (clip.len() - 1, progress * (clip.len() - 1) as f64);
    clip[last.min(at as usize)].lerp(&clip[last.min(at as usize + 1)], at.fract())
}
