//! A user's skinned model.

use glam::{DAffine3, DQuat, DVec3, Vec3};
use serde_json::Value;

use super::stance::LOOKS;
use super::{AnimationState, Footing, Locomotion};

/// A skeleton, its skin and its clips.
#[derive(Clone, Debug, Default)]
pub struct Character {
    /// Parents come first. Bone 0 is the root of all, and leads from the file's axes to a model's.
    pub bones: Vec<Bone>,
    /// The skin, a material at a time.
    pub primitives: Vec<SkinnedPrimitive>,
    /// As glTF describes them, with indices into `textures`.
    pub materials: Vec<Value>,
    /// Those that the materials use.
    pub textures: Vec<Texture>,
    /// One for each of [`Locomotion::clips`].
    pub clips: Vec<Clip>,
    /// Where its feet belong, once it is a model.
    pub footing: Footing,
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
pub struct Transform {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

/// Poses at even intervals, from a clip's start to its end; at least one.
pub type Clip = Vec<Vec<Transform>>;

/// A part, and a vertex of it.
pub(super) type Vertex = (usize, usize);

/// Triangles of one material. The lists have an entry for each vertex.
#[derive(Clone, Debug, Default)]
pub struct SkinnedPrimitive {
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

impl Transform {
    /// Right on its parent.
    pub const IDENTITY: Self =
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    pub(super) fn matrix(self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// A share of the way to another.
    #[must_use]
    pub fn lerp(self, other: Self, share: f64) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: self.rotation.lerp(other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }
}

pub(super) fn blended(from: &[Transform], to: &[Transform], share: f64) -> Vec<Transform> {
    from.iter().zip(to).map(|(from, to)| from.lerp(*to, share)).collect()
}

/// The pose at a share of a clip's length.
pub(super) fn sample(clip: &Clip, progress: f64) -> Vec<Transform> {
    let (last, at) = (clip.len() - 1, progress * (clip.len() - 1) as f64);
    blended(&clip[last.min(at as usize)], &clip[last.min(at as usize + 1)], at.fract())
}

impl Character {
    /// The vertices of all parts at this point of its clips, on a straight and even way.
    pub(super) fn vertices_at(
        &self,
        locomotion: &Locomotion,
        animation: AnimationState,
    ) -> Vec<DVec3> {
        self.vertices(&self.pose_with(locomotion, animation, |_| DVec3::ZERO))
    }

    /// Each bone's placement, with each leg's foot shifted from its path.
    pub(super) fn pose_with(
        &self,
        locomotion: &Locomotion,
        animation: AnimationState,
        shift: impl Fn(usize) -> DVec3,
    ) -> Vec<Transform> {
        let mut pose = self.blend(locomotion, animation);
        self.footing.plant(self, &mut pose, animation, shift);
        pose
    }

    /// The vertices of all parts, in a pose.
    pub(super) fn vertices(&self, pose: &[Transform]) -> Vec<DVec3> {
        let matrices = self.matrices(pose);
        self.all_vertices().map(|vertex| self.skinned(vertex, &matrices)).collect()
    }

    /// As the clips have it, wherever that leaves the feet.
    fn blend(&self, locomotion: &Locomotion, animation: AnimationState) -> Vec<Transform> {
        let [(lower, _), (upper, share)] = animation.weights(self.clips.len());
        let of = |clip: usize| sample(&self.clips[clip], locomotion.progress(clip, animation));
        if share > 0.0 { blended(&of(lower), &of(upper), share) } else { of(lower) }
    }

    /// The clips' poses at each look of one stride of this blend.
    pub(super) fn stride(&self, locomotion: &Locomotion, blend: f64) -> Vec<Vec<Transform>> {
        let at =
            |look: usize| AnimationState { blend, strides: look as f64 / LOOKS as f64, clock: 0.0 };
        (0..LOOKS).map(|look| self.blend(locomotion, at(look))).collect()
    }

    pub(super) fn all_vertices(&self) -> impl Iterator<Item = Vertex> {
        let of_part =
            |part: usize| (0..self.primitives[part].positions.len()).map(move |k| (part, k));
        (0..self.primitives.len()).flat_map(of_part)
    }

    pub(super) fn places(&self, vertices: &[Vertex], pose: &[Transform]) -> Vec<DVec3> {
        let matrices = self.matrices(pose);
        vertices.iter().map(|&vertex| self.skinned(vertex, &matrices)).collect()
    }

    /// The bone that moves a vertex most.
    pub(super) fn owner(&self, vertex: Vertex) -> usize {
        self.pulls(vertex).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(bone, _)| bone)
    }

    /// A bone, its parent, and so on to the root.
    pub(super) fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| (bone > 0).then(|| self.bones[bone].parent))
    }

    /// Whether a bone is another, or above it.
    pub(super) fn carries(&self, bone: usize, other: usize) -> bool {
        self.lineage(other).any(|above| above == bone)
    }

    /// From a bone's coordinates to the model's.
    pub(super) fn frame(&self, pose: &[Transform], bone: usize) -> DAffine3 {
        self.lineage(bone).fold(DAffine3::IDENTITY, |frame, bone| pose[bone].matrix() * frame)
    }

    /// By bone, from the skin's coordinates to the model's.
    fn matrices(&self, pose: &[Transform]) -> Vec<DAffine3> {
        let mut frames: Vec<DAffine3> = Vec::with_capacity(pose.len());
        for (bone, own) in self.bones.iter().zip(pose.iter().map(|at| at.matrix())) {
            frames.push(frames.get(bone.parent).map_or(own, |parent| *parent * own));
        }
        frames.iter().zip(&self.bones).map(|(frame, bone)| *frame * bone.bind).collect()
    }

    /// The bones that move a vertex, and their shares.
    fn pulls(&self, (part, vertex): Vertex) -> impl Iterator<Item = (usize, f64)> {
        let SkinnedPrimitive { joints, weights, .. } = &self.primitives[part];
        let pulls = joints[vertex].map(usize::from).into_iter().zip(weights[vertex].map(f64::from));
        pulls.filter(|&(_, weight)| weight > 0.0)
    }

    fn skinned(&self, vertex: Vertex, matrices: &[DAffine3]) -> DVec3 {
        let point = Vec3::from(self.primitives[vertex.0].positions[vertex.1]).as_dvec3();
        let pull = |(bone, weight): (usize, f64)| matrices[bone].transform_point3(point) * weight;
        self.pulls(vertex).map(pull).sum()
    }
}
