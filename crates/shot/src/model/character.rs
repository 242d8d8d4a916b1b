//! A user's skinned model.

use glam::{DAffine3, DQuat, DVec3, Vec3};
use serde_json::Value;

use super::pacing::at_blend;
use super::{Footwork, Pacing};

/// A skeleton, its skin and its clips.
#[derive(Clone, Debug, Default)]
pub struct Character {
    /// Parents come first. Bone 0 is the root of all, and leads from the file's axes to a model's.
    pub bones: Vec<Bone>,
    /// The skin, a material at a time.
    pub parts: Vec<Part>,
    /// As glTF describes them, with indices into `textures`.
    pub materials: Vec<Value>,
    /// Those that the materials use.
    pub textures: Vec<Texture>,
    /// One for each of [`Pacing::clips`].
    pub clips: Vec<Clip>,
    /// At even steps of [`Footwork::blend`], how far it is raised to keep its feet out of the ground.
    pub lifts: Vec<f64>,
    /// Whom the file credits.
    pub copyright: Option<String>,
}

/// A joint of a skeleton.
#[derive(Clone, Debug)]
pub struct Bone {
    /// As the file has it.
    pub name: String,
    /// Bone 0 is its own.
    pub parent: usize,
    /// From the skin's coordinates to its own.
    pub bind: DAffine3,
}

/// Where a bone is in its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Placement {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

/// Poses at even intervals, from a clip's start to its end; at least one.
pub type Clip = Vec<Vec<Placement>>;

/// Triangles of one material. The lists have an entry for each vertex.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// In the skin's coordinates.
    pub positions: Vec<[f32; 3]>,
    /// The bones that move it.
    pub joints: Vec<[u16; 4]>,
    /// Their shares, which add up to 1.
    pub weights: Vec<[f32; 4]>,
    /// Further glTF attributes by name, such as normals, each as one run of numbers.
    pub attributes: Vec<(&'static str, Vec<f32>)>,
    /// Indices of vertices.
    pub triangles: Vec<[u32; 3]>,
    /// An index into [`Character::materials`]; without one it has its group's colour.
    pub material: Option<usize>,
}

/// An image, and how it is sampled.
#[derive(Clone, Debug)]
pub struct Texture {
    /// A PNG or JPEG file.
    pub image: Vec<u8>,
    /// Which of the two.
    pub media_type: &'static str,
    /// As glTF describes it.
    pub sampler: Value,
}

impl Placement {
    /// Right on its parent.
    pub const NONE: Self =
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    /// A share of the way to another.
    #[must_use]
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: self.rotation.lerp(other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }
}

pub(super) fn blended(from: &[Placement], to: &[Placement], share: f64) -> Vec<Placement> {
    from.iter().zip(to).map(|(from, to)| from.towards(*to, share)).collect()
}

/// The pose at a share of a clip's length.
pub(super) fn sample(clip: &Clip, progress: f64) -> Vec<Placement> {
    let (last, at) = (clip.len() - 1, progress * (clip.len() - 1) as f64);
    blended(&clip[last.min(at as usize)], &clip[last.min(at as usize + 1)], at.fract())
}

impl Character {
    /// Each bone's placement at this point of its clips.
    pub fn pose(&self, pacing: &Pacing, footwork: Footwork) -> Vec<Placement> {
        let [(lower, _), (upper, share)] = footwork.weights(self.clips.len());
        let of = |clip: usize| sample(&self.clips[clip], pacing.progress(clip, footwork));
        let mut pose = if share > 0.0 { blended(&of(lower), &of(upper), share) } else { of(lower) };
        pose[0].translation.z += at_blend(&self.lifts, footwork.blend);
        pose
    }

    /// The vertices of all parts, in a pose.
    pub fn vertices(&self, pose: &[Placement]) -> Vec<DVec3> {
        let matrices = &self.matrices(pose);
        let all =
            self.parts.iter().flat_map(|part| (0..part.positions.len()).map(move |k| (part, k)));
        all.map(|(part, vertex)| part.skinned(vertex, matrices)).collect()
    }

    /// By bone, from the skin's coordinates to the model's.
    pub(super) fn matrices(&self, pose: &[Placement]) -> Vec<DAffine3> {
        let mut frames: Vec<DAffine3> = Vec::with_capacity(pose.len());
        for (bone, at) in self.bones.iter().zip(pose) {
            let own =
                DAffine3::from_scale_rotation_translation(at.scale, at.rotation, at.translation);
            frames.push(frames.get(bone.parent).map_or(own, |parent| *parent * own));
        }
        frames.iter().zip(&self.bones).map(|(frame, bone)| *frame * bone.bind).collect()
    }
}

impl Part {
    pub(super) fn skinned(&self, vertex: usize, matrices: &[DAffine3]) -> DVec3 {
        let point = Vec3::from(self.positions[vertex]).as_dvec3();
        let pulls = self.joints[vertex].iter().zip(self.weights[vertex]);
        let pull = |(&joint, weight): (&u16, f32)| {
            matrices[usize::from(joint)].transform_point3(point) * f64::from(weight)
        };
        pulls.filter(|&(_, weight)| weight > 0.0).map(pull).sum()
    }
}
