//! A user's skinned model.

use glam::{DAffine3, DVec3};
use serde_json::Value;

use super::foot_contacts::PHASE_SAMPLES;
use super::pose::sample;
use super::{
    AnimationState, Clip, FootPaths, Footing, Locomotion, Model, MorphTarget, Pose, Transform,
};

/// A skeleton, its skin and its clips.
#[derive(Clone, Debug, Default)]
pub struct Character {
    /// Parents come before their children. Bone 0 is the root, and transforms the file's axes to
    /// model space.
    pub bones: Vec<Bone>,
    /// The skinned mesh, one primitive for each material.
    pub primitives: Vec<SkinnedPrimitive>,
    /// glTF materials, with indices into `textures`.
    pub materials: Vec<Value>,
    /// The textures that the materials use.
    pub textures: Vec<Texture>,
    /// One for each of [`Locomotion::clips`].
    pub clips: Vec<Clip>,
    /// One for each of [`Repertoire::clips`](super::Repertoire::clips).
    pub action_clips: Vec<Clip>,
    /// For each bone, whether it is of a leg or carries one. Set like `foot_paths`.
    pub lower_body: Vec<bool>,
    /// The scene's key and the file's name for each clip that was taken from the file.
    pub clip_names: Vec<(&'static str, String)>,
    /// The paths that keep planted feet from sliding. Set by
    /// [`Model::with_character`](super::Model::with_character).
    pub foot_paths: FootPaths,
    /// The file's copyright notice.
    pub copyright: Option<String>,
}

/// A joint of a skeleton.
#[derive(Clone, Debug)]
pub struct Bone {
    /// The node's name in the file.
    pub name: String,
    /// The parent's index. Bone 0 is its own parent.
    pub parent: usize,
    /// The inverse bind matrix, from mesh space to bone space.
    pub bind: DAffine3,
}

/// A primitive's index, and a vertex index within the primitive.
pub(super) type SkinVertex = (usize, usize);

/// Skinned triangles of one material. `positions`, `joints` and `weights` have an entry for each
/// vertex.
#[derive(Clone, Debug, Default)]
pub struct SkinnedPrimitive {
    /// In mesh space.
    pub positions: Vec<[f32; 3]>,
    /// The bones that move each vertex.
    pub joints: Vec<[u16; 4]>,
    /// The weights of `joints`, which add up to 1.
    pub weights: Vec<[f32; 4]>,
    /// Other glTF attributes, such as normals: the name, and the flattened values.
    pub attributes: Vec<(String, Vec<f32>)>,
    /// The morph targets that move these vertices.
    pub targets: Vec<MorphTarget>,
    /// Vertex indices.
    pub triangles: Vec<[u32; 3]>,
    /// An index into [`Character::materials`]; `None` for the group's colour.
    pub material: Option<usize>,
}

/// An image and its sampler.
#[derive(Clone, Debug)]
pub struct Texture {
    /// The bytes of an image file.
    pub image: Vec<u8>,
    /// The image's MIME type.
    pub media_type: &'static str,
    /// The glTF extension that an image of this type needs, if it is neither PNG nor JPEG.
    pub extension: Option<&'static str>,
    /// A glTF sampler.
    pub sampler: Value,
}

impl Character {
    /// The vertices that have these ascending indices among the vertices of all primitives.
    pub(super) fn some_vertices(&self, pose: &Pose, mut indices: &[usize]) -> Vec<DVec3> {
        let skin_matrices = self.skin_matrices(&pose.transforms);
        let (mut vertices, mut first) = (Vec::with_capacity(indices.len()), 0);
        for (number, primitive) in self.primitives.iter().enumerate() {
            let end = first + primitive.positions.len();
            let (own, later) = indices.split_at(indices.partition_point(|&index| index < end));
            let skinned = |&index: &usize| {
                self.skin_vertex((number, index - first), &skin_matrices, &pose.weights)
            };
            vertices.extend(own.iter().map(skinned));
            (indices, first) = (later, end);
        }
        vertices
    }

    /// The walk with its feet planted, the actions over it, and the feet then fitted to the ground.
    /// `foot_offset` gives each leg's offset from its foot path.
    pub(super) fn pose(
        &self,
        model: &Model,
        animation: AnimationState,
        footing: Option<&Footing>,
        foot_offset: impl Fn(usize) -> DVec3,
    ) -> Pose {
        let mut pose = self.blend(&model.locomotion, animation);
        self.foot_paths.plant(self, &mut pose.transforms, animation, foot_offset);
        if animation.acting.is_active() {
            self.act(&mut pose, model.repertoire.layers(animation.acting), animation.blend);
        }
        if let Some(footing) = footing {
            self.foot_paths.fit(self, &mut pose.transforms, footing);
        }
        pose
    }

    /// The skinned vertices of all primitives.
    pub(super) fn vertices(&self, pose: &Pose) -> Vec<DVec3> {
        let skin_matrices = self.skin_matrices(&pose.transforms);
        self.all_vertices()
            .map(|vertex| self.skin_vertex(vertex, &skin_matrices, &pose.weights))
            .collect()
    }

    /// The plain blend of the clips, before the feet are planted.
    fn blend(&self, locomotion: &Locomotion, animation: AnimationState) -> Pose {
        let [(lower, _), (upper, fraction)] = animation.weights(self.clips.len());
        let pose_of = |clip: usize| sample(&self.clips[clip], locomotion.progress(clip, animation));
        if fraction > 0.0 { pose_of(lower).lerp(&pose_of(upper), fraction) } else { pose_of(lower) }
    }

    /// The blended skeleton at each of a stride's `PHASE_SAMPLES` phases.
    pub(super) fn stride_poses(&self, locomotion: &Locomotion, blend: f64) -> Vec<Vec<Transform>> {
        let at = |phase: usize| AnimationState {
            blend,
            strides: phase as f64 / PHASE_SAMPLES as f64,
            ..AnimationState::default()
        };
        (0..PHASE_SAMPLES).map(|phase| self.blend(locomotion, at(phase)).transforms).collect()
    }

    pub(super) fn all_vertices(&self) -> impl Iterator<Item = SkinVertex> {
        let of_primitive = |primitive: usize| {
            (0..self.primitives[primitive].positions.len()).map(move |k| (primitive, k))
        };
        (0..self.primitives.len()).flat_map(of_primitive)
    }

    /// The vertices as the bones alone move them.
    pub(super) fn skin_vertices(&self, vertices: &[SkinVertex], pose: &[Transform]) -> Vec<DVec3> {
        let skin_matrices = self.skin_matrices(pose);
        vertices.iter().map(|&vertex| self.skin_vertex(vertex, &skin_matrices, &[])).collect()
    }

    /// The bone with the largest weight in a vertex.
    pub(super) fn dominant_bone(&self, vertex: SkinVertex) -> usize {
        self.influences(vertex).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(bone, _)| bone)
    }

    /// A bone, its parent, and so on to the root.
    pub(super) fn ancestors(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| (bone > 0).then(|| self.bones[bone].parent))
    }

    /// Whether `bone` is `other` or one of its ancestors.
    pub(super) fn is_ancestor_of(&self, bone: usize, other: usize) -> bool {
        self.ancestors(other).any(|ancestor| ancestor == bone)
    }

    /// From bone space to model space.
    pub(super) fn global_transform(&self, pose: &[Transform], bone: usize) -> DAffine3 {
        self.ancestors(bone).fold(DAffine3::IDENTITY, |global, bone| pose[bone].matrix() * global)
    }

    /// For each bone, the matrix from mesh space to model space.
    fn skin_matrices(&self, pose: &[Transform]) -> Vec<DAffine3> {
        let mut globals: Vec<DAffine3> = Vec::with_capacity(pose.len());
        for (bone, local) in self.bones.iter().zip(pose.iter().map(|at| at.matrix())) {
            globals.push(globals.get(bone.parent).map_or(local, |parent| *parent * local));
        }
        globals.iter().zip(&self.bones).map(|(global, bone)| *global * bone.bind).collect()
    }

    /// The bones that move a vertex, and their weights.
    fn influences(&self, (primitive, vertex): SkinVertex) -> impl Iterator<Item = (usize, f64)> {
        let SkinnedPrimitive { joints, weights, .. } = &self.primitives[primitive];
        let influences =
            joints[vertex].map(usize::from).into_iter().zip(weights[vertex].map(f64::from));
        influences.filter(|&(_, weight)| weight > 0.0)
    }

    fn skin_vertex(
        &self,
        vertex: SkinVertex,
        skin_matrices: &[DAffine3],
        morph_weights: &[f64],
    ) -> DVec3 {
        let point = self.primitives[vertex.0].morphed(vertex.1, morph_weights).as_dvec3();
        let SkinnedPrimitive { joints, weights, .. } = &self.primitives[vertex.0];
        let mut sum = DVec3::ZERO;
        for (&bone, &weight) in joints[vertex.1].iter().zip(&weights[vertex.1]) {
            if weight > 0.0 {
                sum += skin_matrices[usize::from(bone)].transform_point3(point) * f64::from(weight);
            }
        }
        sum
    }
}
