//! The agents' models: built-in figures, and users' skinned characters and USD assets.
//!
//! In model space a model faces +x with z up. A walker is 1 high with its feet at the origin. A
//! flyer is 1 wide, or as a fish 1 long, with its centre at the origin.

mod acting;
mod animator;
mod baked_poses;
mod character;
mod character_actions;
mod figures;
mod fitting;
mod flyers;
mod foot_contacts;
mod foot_lock;
mod foot_paths;
mod footing;
mod leg;
mod locomotion;
mod morph_mesh;
mod morph_targets;
mod morph_weights;
mod pose;
mod riding;

use glam::{DQuat, DVec3};

pub use self::acting::{Acting, ActionClips, ActionLayer, ActionTime, Repertoire, is_held};
pub use self::animator::Animator;
pub use self::baked_poses::{BAKED_BLENDS_PER_CLIP, BAKED_POSES_PER_STRIDE};
pub use self::character::{Bone, Character, SkinnedPrimitive, Texture};
use self::figures::FigurePoses;
pub use self::figures::{BuiltinFigure, Role};
pub use self::foot_lock::FootLock;
pub use self::foot_paths::FootPaths;
pub use self::footing::Footing;
pub use self::locomotion::{AnimationState, ClipTiming, Locomotion};
pub use self::morph_mesh::{MorphMesh, POSES_PER_ACTION, POSES_PER_STRIDE};
pub use self::morph_targets::MorphTarget;
pub use self::morph_weights::{MorphLayout, MorphWeights};
pub use self::pose::{Clip, Pose, Transform};
pub use self::riding::{RIDER_ID_BIT, RIDING_POSE, Rider};

/// A model that is longer than this many heights lies along the ground, as an animal or a cart does.
const MIN_LONG_LENGTH: f64 = 0.8;

/// An agent's meshes and animation clips.
#[derive(Clone, Debug)]
pub struct Model {
    /// Names the model's meshes and prims in exported files.
    pub name: String,
    /// The built-in figure that `morph_mesh` and `lod_mesh` show.
    pub figure: BuiltinFigure,
    /// The built-in figure's mesh, which is drawn unless there is a character.
    pub morph_mesh: MorphMesh,
    /// A low-detail mesh for distant agents, with or without a character.
    pub lod_mesh: MorphMesh,
    /// The user's skinned model.
    pub character: Option<Character>,
    /// The user's USD file.
    pub asset: Option<UsdAsset>,
    /// How the clips are chosen and advanced.
    pub locomotion: Locomotion,
    /// The clips of the scene's actions.
    pub repertoire: Repertoire,
    /// From its tail to its nose as it stands, in heights.
    pub length: f64,
    /// The model that sits on it.
    pub rider: Option<Rider>,
    /// For a rider, the point that rests on its mount.
    pub seat: Option<DVec3>,
    /// The clips of `morph_mesh` and `lod_mesh`, which differ from a character's.
    figure_repertoire: Repertoire,
    /// The figure's soles in each pose of its gaits, if it stands on a level.
    soles: Vec<Vec<DVec3>>,
}

/// A USD file that replaces a model's mesh in USD exports.
#[derive(Clone, Debug)]
pub struct UsdAsset {
    /// The path, relative to the scene file.
    pub file: String,
    /// The prim to reference; `None` for the file's default prim.
    pub prim: Option<String>,
    /// From the asset's axes to model space.
    pub rotation: DQuat,
    /// The height or wingspan, in the asset's units.
    pub size: f64,
}

/// The triangles of a model that share one material.
#[derive(Clone, Copy, Debug)]
pub struct Submesh<'a> {
    /// Vertex indices, anticlockwise and relative to `first_vertex`.
    pub triangles: &'a [[u32; 3]],
    /// The index of the submesh's first vertex among the model's vertices.
    pub first_vertex: usize,
    /// Whether the submesh has the dark trim colour instead of the group's colour.
    pub is_trim: bool,
}

impl Submesh<'_> {
    /// The model's vertices that the submesh uses, and the triangles as indices into that list.
    pub fn compacted(self) -> (Vec<usize>, Vec<[u32; 3]>) {
        let mut used = self.triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let new_index = |corner: u32| used.partition_point(|&other| other < corner) as u32;
        let triangles = self.triangles.iter().map(|corners| corners.map(new_index)).collect();
        (used.iter().map(|&vertex| self.first_vertex + vertex as usize).collect(), triangles)
    }
}

impl Model {
    /// A model that shows a built-in figure.
    pub fn builtin(figure: BuiltinFigure, role: Role<'_>) -> Self {
        let FigurePoses { locomotion, repertoire, tubes, soles } = figure.poses(role);
        let layout = MorphLayout::new(locomotion.clips.len(), repertoire.clips.len());
        let morph_mesh = MorphMesh::new(&tubes, layout);
        Self {
            name: figure.name().into(),
            figure,
            length: fitting::length_of(morph_mesh.poses[0].iter().copied()),
            morph_mesh,
            lod_mesh: MorphMesh::low_detail(&tubes, layout),
            character: None,
            asset: None,
            locomotion: Locomotion { flies: role.flies, ..locomotion },
            figure_repertoire: repertoire.clone(),
            repertoire,
            rider: None,
            seat: role.rides.then_some(DVec3::Z * riding::SEAT_HEIGHT),
            soles,
        }
    }

    /// Whether it lies along the ground as an animal or a cart does, instead of standing upright.
    pub fn is_long(&self) -> bool {
        let is_biped = self.character.as_ref().is_some_and(|it| it.foot_paths.leg_count() == 2);
        !self.locomotion.flies && !is_biped && self.length > MIN_LONG_LENGTH
    }

    /// The clips of the gaits, and then those of the actions.
    pub fn clips(&self) -> impl Iterator<Item = &ClipTiming> {
        self.locomotion.clips.iter().chain(&self.repertoire.clips)
    }

    /// The dominant clip among [`Model::clips`], and the time in that clip.
    #[inline]
    pub fn playing(&self, animation: AnimationState) -> (usize, f64) {
        let Some(layer) = self.repertoire.dominant(animation.acting) else {
            return self.locomotion.playing(animation);
        };
        let ClipTiming { start, duration, .. } = self.repertoire.clips[layer.clip];
        (self.locomotion.clips.len() + layer.clip, start + duration * layer.progress)
    }

    /// The submeshes, which index into [`Model::vertices`].
    pub fn submeshes(&self) -> Vec<Submesh<'_>> {
        let Some(character) = &self.character else { return self.morph_mesh.submeshes().into() };
        let mut next = 0;
        let submeshes = character.primitives.iter().map(|part| {
            let first_vertex = next;
            next += part.positions.len();
            Submesh { triangles: &part.triangles, first_vertex, is_trim: false }
        });
        submeshes.collect()
    }

    /// The posed vertices in model space, for an agent that goes straight over flat ground.
    pub fn vertices(&self, animation: AnimationState) -> Vec<DVec3> {
        match &self.character {
            Some(it) => it.vertices(&it.pose(self, animation, None, |_| DVec3::ZERO)),
            None => self.morph_mesh.vertices(&self.morph_weights(animation, None)),
        }
    }

    /// The posed vertices that have these indices, which must ascend.
    pub fn some_vertices(
        &self,
        animation: AnimationState,
        footing: Option<&Footing>,
        indices: &[usize],
    ) -> Vec<DVec3> {
        match &self.character {
            Some(it) => {
                it.some_vertices(&it.pose(self, animation, footing, |_| DVec3::ZERO), indices)
            }
            None => {
                let all = self.morph_mesh.vertices(&self.morph_weights(animation, footing));
                indices.iter().filter_map(|&index| all.get(index).copied()).collect()
            }
        }
    }
}

/// The rotation from model space to world space, for a heading, pitch and roll in degrees.
pub fn orientation([heading, pitch, roll]: [f64; 3]) -> DQuat {
    let about = |axis: DVec3, degrees: f64| {
        let (sine, cosine) = libm::sincos(degrees.to_radians() / 2.0);
        DQuat::from_vec4((axis * sine).extend(cosine))
    };
    about(DVec3::Z, heading) * about(DVec3::Y, -pitch) * about(DVec3::X, roll)
}
