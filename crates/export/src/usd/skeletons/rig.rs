//! A model as a skeleton and its skin. A built-in figure has one joint, and moves by blend shapes.

use std::borrow::Cow;
use std::io::{self, Write};

use glam::{DAffine3, DMat4, DVec3};
use muster_shot::model::{
    Bone, Character, Model, MorphMesh, MorphTarget, Pose, SkinnedPrimitive, Submesh, Transform,
};

use super::{meshes, shaders};
use crate::ExportOptions;
use crate::colours::trim_material;
use crate::tracks::{MODEL_TO_GLTF, root_in_gltf_axes};
use crate::usd::instancer::MAX_MODEL_RADIUS;
use crate::usd::text::{PrimNames, quoted};

const INDENT: &str = "                ";

pub(super) struct Rig<'a> {
    pub character: Cow<'a, Character>,
    /// The attribute `joints`: each joint's path.
    pub joints: String,
    /// For each joint, the scale of its inverse bind matrix. Blender drops the scale of a bind pose,
    /// so it is moved into the animation.
    bind_scales: Vec<f64>,
}

impl<'a> Rig<'a> {
    /// `None` for a model that is only a USD asset, whose insides are not known.
    pub fn of(model: &'a Model) -> Option<Self> {
        let character = match (&model.character, &model.asset) {
            (Some(character), _) => Cow::Borrowed(character),
            (None, None) => Cow::Owned(character_of(&model.morph_mesh)),
            (None, Some(_)) => return None,
        };
        let (mut names, mut paths) = (PrimNames::default(), Vec::<String>::new());
        for bone in &character.bones {
            let above = paths.get(bone.parent).map_or(String::new(), |path| format!("{path}/"));
            paths.push(above + &names.unique(&bone.name));
        }
        let joints = paths.iter().map(|path| quoted(path)).collect::<Vec<_>>().join(", ");
        let scale = |bone: &Bone| {
            let scale = libm::cbrt(bone.bind.matrix3.determinant().abs());
            if scale.is_normal() { scale } else { 1.0 }
        };
        let bind_scales = character.bones.iter().map(scale).collect();
        Some(Self {
            character,
            joints: format!("uniform token[] joints = [{joints}]"),
            bind_scales,
        })
    }

    pub fn blend_shape_count(&self) -> usize {
        self.character.clips[0][0].weights.len()
    }

    /// A joint's transform in the character, as the stage's skeleton needs it.
    pub fn local(&self, joint: usize, transform: Transform) -> Transform {
        let parent = self.character.bones[joint].parent;
        let above = if joint > 0 { self.bind_scales[parent] } else { 1.0 };
        Transform {
            translation: transform.translation / above,
            scale: transform.scale * self.bind_scales[joint] / above,
            ..transform
        }
    }

    pub fn write(
        &self,
        name: &str,
        model_index: u32,
        options: &ExportOptions,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        let (path, reach) = (format!("/Shot/Characters/{name}"), MAX_MODEL_RADIUS);
        write!(sink, "        def SkelRoot \"{name}\"")?;
        if let Some(copyright) = &self.character.copyright {
            write!(sink, " (customData = {{ string copyright = {} }})", quoted(copyright))?;
        }
        writeln!(sink, "\n        {{")?;
        let corner = |sign: &str| format!("({sign}{reach}, {sign}{reach}, {sign}{reach})");
        writeln!(sink, "            float3[] extent = [{}, {}]", corner("-"), corner(""))?;
        self.write_skeleton(sink)?;
        let materials = shaders::write(&self.character, &path, model_index, options, sink)?;
        for (number, primitive) in self.character.primitives.iter().enumerate() {
            let material = primitive.material.map(|index| &*materials[index]);
            meshes::write(primitive, &path, number, material, sink)?;
        }
        writeln!(sink, "        }}")
    }

    fn write_skeleton(&self, sink: &mut dyn Write) -> io::Result<()> {
        let mut standing = self.character.clips[0][0].transforms.clone();
        if self.character.bones.len() > 1 {
            standing[0] = root_in_gltf_axes(standing[0]);
        }
        let standing: Vec<Transform> =
            standing.into_iter().enumerate().map(|(joint, it)| self.local(joint, it)).collect();
        let rest = standing.iter().map(|it| {
            DAffine3::from_scale_rotation_translation(it.scale, it.rotation, it.translation)
        });
        writeln!(sink, "            def Skeleton \"skeleton\"\n            {{")?;
        writeln!(sink, "{INDENT}{}", self.joints)?;
        write_matrices("bindTransforms", self.bind_pose(&standing), sink)?;
        write_matrices("restTransforms", rest, sink)?;
        writeln!(sink, "            }}")
    }

    /// Each joint's frame in mesh space. A joint that moves no skin has none of its own, and hangs
    /// from its parent.
    fn bind_pose(&self, standing: &[Transform]) -> Vec<DAffine3> {
        let mut moves_skin = vec![false; standing.len()];
        for primitive in &self.character.primitives {
            let weights = primitive.weights.as_flattened();
            for (&joint, &weight) in primitive.joints.as_flattened().iter().zip(weights) {
                moves_skin[usize::from(joint)] |= weight > 0.0;
            }
        }
        let mut frames: Vec<DAffine3> = Vec::new();
        for (joint, bone) in self.character.bones.iter().enumerate() {
            let own =
                bone.bind.inverse() * DAffine3::from_scale(DVec3::splat(self.bind_scales[joint]));
            let Transform { translation, rotation, .. } = standing[joint];
            let hung = |parent: &DAffine3| {
                *parent * DAffine3::from_rotation_translation(rotation, translation)
            };
            frames.push(match moves_skin[joint] && own.is_finite() {
                true => own,
                false => frames.get(bone.parent).map_or(DAffine3::IDENTITY, hung),
            });
        }
        frames
    }
}

fn write_matrices(
    name: &str,
    matrices: impl IntoIterator<Item = DAffine3>,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let row = |row: [f64; 4]| format!("({})", row.map(|it| (it as f32).to_string()).join(", "));
    let matrix = |it| format!("({})", DMat4::from(it).to_cols_array_2d().map(row).join(", "));
    let matrices: Vec<String> = matrices.into_iter().map(matrix).collect();
    writeln!(sink, "{INDENT}uniform matrix4d[] {name} = [{}]", matrices.join(", "))
}

fn character_of(figure: &MorphMesh) -> Character {
    let primitive = |submesh: Submesh<'_>| {
        let (used, triangles) = submesh.compacted();
        let points = |point: &dyn Fn(usize) -> DVec3| -> Vec<[f32; 3]> {
            used.iter().map(|&k| (MODEL_TO_GLTF * point(k)).as_vec3().into()).collect()
        };
        let target = |(weight, pose): (usize, &Vec<DVec3>)| {
            let positions = points(&|k| pose[k] - figure.poses[0][k]);
            MorphTarget { weight, positions, normals: Vec::new() }
        };
        SkinnedPrimitive {
            positions: points(&|k| figure.poses[0][k]),
            joints: vec![[0; 4]; used.len()],
            weights: vec![[1.0, 0.0, 0.0, 0.0]; used.len()],
            targets: figure.poses[1..].iter().enumerate().map(target).collect(),
            triangles,
            material: submesh.is_trim.then_some(0),
            ..SkinnedPrimitive::default()
        }
    };
    let submeshes = figure.submeshes().into_iter().filter(|it| !it.triangles.is_empty());
    let weights = vec![0.0; figure.poses.len() - 1];
    Character {
        bones: vec![Bone { name: "model".into(), parent: 0, bind: DAffine3::IDENTITY }],
        primitives: submeshes.map(primitive).collect(),
        materials: vec![trim_material()],
        clips: vec![vec![Pose { transforms: vec![Transform::IDENTITY], weights }]],
        ..Character::default()
    }
}
