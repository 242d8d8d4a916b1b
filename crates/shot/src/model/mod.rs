//! What agents look like: Muster's own puppets, and users' characters.
//!
//! A model faces +x with z up. It is 1 high with its feet at the origin, or if it flies, 1 wide
//! with its centre there.

mod character;
mod fitting;
mod footholds;
mod footing;
mod leg;
mod locomotion;
mod puppet;
mod stance;
mod stills;
mod stock;

use glam::{DQuat, DVec3};

pub use self::character::{Bone, Character, Clip, SkinnedPrimitive, Texture, Transform};
pub use self::footholds::Footholds;
pub use self::footing::Footing;
pub use self::locomotion::{AnimationState, ClipTiming, Locomotion};
pub use self::puppet::{MorphMesh, POSES};
pub use self::stills::{BAKED_BLENDS_PER_CLIP, BAKED_POSES_PER_STRIDE};
pub use self::stock::BuiltinFigure;

/// One way to look and to move.
#[derive(Clone, Debug)]
pub struct Model {
    /// For the names in a file.
    pub name: String,
    /// Which figure its puppet is.
    pub figure: BuiltinFigure,
    /// Shown unless there is a character.
    pub morph_mesh: MorphMesh,
    /// Will do for either, from far away.
    pub lod_mesh: MorphMesh,
    /// The user's skinned model.
    pub character: Option<Character>,
    /// The user's USD file.
    pub asset: Option<UsdAsset>,
    /// How its clips are chosen and advanced.
    pub locomotion: Locomotion,
}

/// A USD file that stands for a model.
#[derive(Clone, Debug)]
pub struct UsdAsset {
    /// Relative to the scene file.
    pub file: String,
    /// Its default prim, unless given.
    pub prim: Option<String>,
    /// From its axes to a model's.
    pub rotation: DQuat,
    /// Its height or wingspan, in its own units.
    pub size: f64,
}

/// Triangles of one colour.
#[derive(Clone, Copy, Debug)]
pub struct Submesh<'a> {
    /// Indices of vertices, anticlockwise.
    pub triangles: &'a [[u32; 3]],
    /// Where its vertices start among the model's.
    pub first_vertex: usize,
    /// Dark, instead of the group's colour.
    pub is_trim: bool,
}

impl Submesh<'_> {
    /// Which of the model's vertices it uses, and its triangles as indices into those.
    pub fn compacted(self) -> (Vec<usize>, Vec<[u32; 3]>) {
        let mut used = self.triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let number = |corner: u32| used.partition_point(|&other| other < corner) as u32;
        let triangles = self.triangles.iter().map(|corners| corners.map(number)).collect();
        (used.iter().map(|&vertex| self.first_vertex + vertex as usize).collect(), triangles)
    }
}

impl Model {
    /// One of Muster's own.
    pub fn builtin(figure: BuiltinFigure, flies: bool) -> Self {
        let (name, locomotion) =
            (figure.name().into(), Locomotion { flies, ..figure.locomotion() });
        let poses = figure.sculptures();
        let (morph_mesh, lod_mesh) = (MorphMesh::new(&poses), MorphMesh::rough(&poses));
        Self { name, figure, morph_mesh, lod_mesh, character: None, asset: None, locomotion }
    }

    /// Its surfaces, whose corners [`Model::vertices`] places.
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

    /// Its vertices at this point of its clips.
    pub fn vertices(&self, animation: AnimationState) -> Vec<DVec3> {
        match &self.character {
            Some(character) => character.vertices_at(&self.locomotion, animation),
            None => self.morph_mesh.vertices(animation),
        }
    }
}

/// From a model's axes to the world's, for a heading, pitch and roll in degrees.
pub fn orientation([heading, pitch, roll]: [f64; 3]) -> DQuat {
    let about = |axis: DVec3, degrees: f64| {
        let (sine, cosine) = libm::sincos(degrees.to_radians() / 2.0);
        DQuat::from_vec4((axis * sine).extend(cosine))
    };
    about(DVec3::Z, heading) * about(DVec3::Y, -pitch) * about(DVec3::X, roll)
}
