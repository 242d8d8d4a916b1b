//! A character's meshes. A mesh that is not skinned, such as a sword, is bound wholly to its node.

use glam::{DAffine3, Mat4, Vec3, Vec4};
use muster_shot::model::{SkinnedPrimitive, Transform};
use serde_json::Value;

use super::Rig;
use crate::limits::MAX_VERTICES;
use crate::read::gltf::{GltfFile, index, list};

/// The attributes that are carried over, with the widths that glTF allows them.
const ATTRIBUTES: [(&str, &[usize]); 5] = [
    ("NORMAL", &[3]),
    ("TANGENT", &[4]),
    ("TEXCOORD_0", &[2]),
    ("TEXCOORD_1", &[2]),
    ("COLOR_0", &[3, 4]),
];

impl Rig<'_> {
    pub(super) fn add_skin(&mut self, node: usize, bone: usize) -> Result<(), String> {
        let (number, node) = (node, &self.file.json["nodes"][node]);
        if self.file.primitives(node).is_empty() {
            return Ok(());
        }
        let is_skinned = !node["skin"].is_null();
        let joints = match is_skinned {
            true => self
                .joints(self.file.entry("skins", &node["skin"]))
                .ok_or_else(|| self.file.failure("skin"))?,
            false => vec![(bone, DAffine3::IDENTITY)],
        };
        let bones = joints.into_iter().map(|(bone, bind)| self.bind(bone, bind));
        let bones: Vec<u16> = bones.collect::<Result<_, _>>()?;
        let file = &self.file;
        for primitive in file.primitives(&file.json["nodes"][number]) {
            let positions = file.entry("accessors", &primitive["attributes"]["POSITION"]);
            let vertices = index(&positions["count"]).unwrap_or(0).max(1);
            self.vertices = self.vertices.saturating_add(vertices);
            if self.vertices > MAX_VERTICES {
                return Err(format!("it has more than {MAX_VERTICES} vertices"));
            }
            if file.count_triangles(primitive) > 0 {
                let skinned = skinned_primitive(file, primitive, &bones, is_skinned);
                self.character.primitives.push(skinned.ok_or_else(|| file.failure("mesh"))?);
            }
        }
        Ok(())
    }

    fn joints(&self, skin: &Value) -> Option<Vec<(usize, DAffine3)>> {
        self.file.charge(list(&skin["joints"]).len() * size_of::<DAffine3>())?;
        let binds = match &skin["inverseBindMatrices"] {
            Value::Null => vec![Mat4::IDENTITY.to_cols_array(); list(&skin["joints"]).len()],
            accessor => self.file.elements::<16>(accessor)?,
        };
        let joint = |(k, node): (usize, &Value)| {
            let bind = DAffine3::from_mat4(Mat4::from_cols_array(binds.get(k)?).as_dmat4());
            Some((*self.bone_of_node.get(&index(node)?)?, bind))
        };
        list(&skin["joints"]).iter().enumerate().map(joint).collect()
    }

    /// A bone has one `bind`, so a skin that needs another gets a new child bone without an offset.
    fn bind(&mut self, mut bone: usize, bind: DAffine3) -> Result<u16, String> {
        if self.bound.contains(&bone) && !self.character.bones[bone].bind.abs_diff_eq(bind, 1e-6) {
            let name = format!("{} skin", self.character.bones[bone].name);
            bone = self.add_bone(&name, bone, Transform::IDENTITY)?;
        }
        self.character.bones[bone].bind = bind;
        self.bound.insert(bone);
        Ok(bone as u16)
    }
}

fn skinned_primitive(
    file: &GltfFile<'_>,
    primitive: &Value,
    bones: &[u16],
    is_skinned: bool,
) -> Option<SkinnedPrimitive> {
    let given = &primitive["attributes"];
    let positions = file.elements::<3>(&given["POSITION"])?;
    let count = positions.len();
    let (joints, weights) = match is_skinned {
        true => (file.elements::<4>(&given["JOINTS_0"])?, file.elements::<4>(&given["WEIGHTS_0"])?),
        false => (vec![[0.0; 4]; count], vec![[1.0, 0.0, 0.0, 0.0]; count]),
    };
    let influences = (0..count).map(|k| influences(*joints.get(k)?, *weights.get(k)?, bones));
    let (joints, weights) = influences.collect::<Option<_>>()?;
    let mut attributes = Vec::new();
    for (name, widths) in ATTRIBUTES.into_iter().filter(|(name, _)| !given[name].is_null()) {
        let (mut numbers, width) = file.numbers(&given[name])?;
        (widths.contains(&width) && numbers.len() == count * width).then_some(())?;
        if matches!(name, "NORMAL" | "TANGENT") {
            let unit = |vector: &mut [f32]| {
                Vec3::from_slice(vector).normalize_or(Vec3::Y).write_to_slice(vector)
            };
            numbers.chunks_mut(width).for_each(unit);
        }
        attributes.push((name, numbers));
    }
    let (triangles, material) = (file.triangles(primitive, count)?, index(&primitive["material"]));
    Some(SkinnedPrimitive { positions, joints, weights, attributes, triangles, material })
}

/// A vertex's bones and weights as glTF wants them: each bone once, and a sum of 1.
fn influences(joints: [f32; 4], weights: [f32; 4], bones: &[u16]) -> Option<([u16; 4], [f32; 4])> {
    let (mut own, mut shares, mut count) = ([0; 4], Vec4::ZERO, 0);
    for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight > 1e-6) {
        let bone = *bones.get(joint as usize)?;
        let slot = own[..count].iter().position(|&other| other == bone).unwrap_or(count);
        (own[slot], count) = (bone, count.max(slot + 1));
        shares[slot] += weight;
    }
    if count == 0 {
        (own[0], shares.x) = (*bones.first()?, 1.0);
    }
    Some((own, (shares / shares.to_array().iter().sum::<f32>()).into()))
}
