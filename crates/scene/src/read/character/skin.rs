//! A character's meshes. A mesh that is not skinned, such as a sword, is bound wholly to its node.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DAffine3, Vec3};
use muster_shot::model::{MorphTarget, SkinnedPrimitive, Transform};
use serde_json::Value;

use super::skeleton::Skeleton;
use crate::limits::{MAX_MORPH_TARGETS, MAX_VERTICES};
use crate::read::gltf::{GltfFile, PlacedNode, as_matrix, damaged, index, list};

/// How the names of the attributes that are carried over start, and the widths that glTF allows them.
const ATTRIBUTES: [(&str, &[usize]); 4] =
    [("NORMAL", &[3]), ("TANGENT", &[4]), ("TEXCOORD_", &[2]), ("COLOR_", &[3, 4])];

/// The meshes of the nodes that have been added.
#[derive(Default)]
pub(super) struct Skin {
    pub primitives: Vec<SkinnedPrimitive>,
    /// The weight of each morph target when no clip plays.
    pub rest_weights: Vec<f64>,
    pub weights_of_node: BTreeMap<usize, Range<usize>>,
    pub has_points_or_lines: bool,
    vertices: usize,
}

impl Skin {
    pub fn add(
        &mut self,
        file: &GltfFile<'_>,
        node: &PlacedNode<'_>,
        skeleton: &mut Skeleton,
    ) -> Result<(), String> {
        if file.primitives(node.json).is_empty() {
            return Ok(());
        }
        let first_weight = self.rest_weights.len();
        self.rest_weights.extend(file.rest_weights(node.json));
        if self.rest_weights.len() > MAX_MORPH_TARGETS {
            return Err(format!("it has more than {MAX_MORPH_TARGETS} morph targets"));
        }
        let weights = first_weight..self.rest_weights.len();
        self.weights_of_node.insert(node.number, weights.clone());
        for copy in file.copies(node.json).ok_or_else(|| file.failure("mesh"))? {
            let bones = bones_of(file, node, copy, skeleton)?;
            for primitive in file.primitives(node.json) {
                self.count_vertices(file, primitive)?;
                if file.count_triangles(primitive) == 0 {
                    self.has_points_or_lines |= !primitive["attributes"]["POSITION"].is_null();
                    continue;
                }
                let skinned = read_primitive(file, [node.json, primitive], &bones, weights.clone());
                let skinned =
                    self.primitives.push_mut(skinned.ok_or_else(|| file.failure("mesh"))?);
                if (node.frame * as_matrix(copy)).determinant() < 0.0 {
                    mirror(skinned);
                }
            }
        }
        Ok(())
    }

    fn count_vertices(&mut self, file: &GltfFile<'_>, primitive: &Value) -> Result<(), String> {
        let positions = file.entry("accessors", &primitive["attributes"]["POSITION"]);
        self.vertices =
            self.vertices.saturating_add(index(&positions["count"]).unwrap_or(0).max(1));
        if self.vertices > MAX_VERTICES {
            return Err(format!("it has more than {MAX_VERTICES} vertices"));
        }
        Ok(())
    }
}

/// The bone for each joint of a node's skin, or the one bone that carries this copy of its mesh.
fn bones_of(
    file: &GltfFile<'_>,
    node: &PlacedNode<'_>,
    copy: Transform,
    skeleton: &mut Skeleton,
) -> Result<Vec<u16>, String> {
    if node.json["skin"].is_null() {
        let own = skeleton.bone_of_node[&node.number];
        let bone = if copy == Transform::IDENTITY { own } else { skeleton.add_child(own, copy)? };
        return Ok(vec![skeleton.bind(bone, DAffine3::IDENTITY)?]);
    }
    let bone_of = |(joint, bind)| {
        let bone = *skeleton.bone_of_node.get(&joint).ok_or_else(|| damaged("skin"))?;
        skeleton.bind(bone, bind)
    };
    file.joints(node.json).ok_or_else(|| file.failure("skin"))?.into_iter().map(bone_of).collect()
}

fn read_primitive(
    file: &GltfFile<'_>,
    [node, primitive]: [&Value; 2],
    bones: &[u16],
    target_weights: Range<usize>,
) -> Option<SkinnedPrimitive> {
    let given = &primitive["attributes"];
    let positions = file.elements::<3>(&given["POSITION"])?;
    let count = positions.len();
    let (joints, weights) = match node["skin"] {
        Value::Null => (vec![[bones[0], 0, 0, 0]; count], vec![[1.0, 0.0, 0.0, 0.0]; count]),
        _ => file.influences(primitive, count, bones)?.into_iter().unzip(),
    };
    let target = |(target, weight): (&Value, usize)| {
        let has_normals = !target["NORMAL"].is_null() && !given["NORMAL"].is_null();
        let offsets = |name: &str| file.elements_or(&target[name], [0.0; 3], count);
        let normals = if has_normals { offsets("NORMAL")? } else { Vec::new() };
        Some(MorphTarget { weight, positions: offsets("POSITION")?, normals })
    };
    let targets = list(&primitive["targets"]).iter().zip(target_weights).map(target);
    Some(SkinnedPrimitive {
        positions,
        joints,
        weights,
        attributes: read_attributes(file, given, count)?,
        targets: targets.collect::<Option<_>>()?,
        triangles: file.triangles(primitive, count)?,
        material: index(&primitive["material"]),
    })
}

fn read_attributes(
    file: &GltfFile<'_>,
    given: &Value,
    count: usize,
) -> Option<Vec<(String, Vec<f32>)>> {
    let mut attributes = Vec::new();
    for (name, accessor) in given.as_object()? {
        let Some((_, widths)) = ATTRIBUTES.iter().find(|(start, _)| name.starts_with(start)) else {
            continue;
        };
        let (mut numbers, width) = file.numbers(accessor)?;
        (widths.contains(&width) && numbers.len() == count * width).then_some(())?;
        if name == "NORMAL" || name == "TANGENT" {
            let unit = |vector: &mut [f32]| {
                Vec3::from_slice(vector).normalize_or(Vec3::Y).write_to_slice(vector)
            };
            numbers.chunks_mut(width).for_each(unit);
        }
        attributes.push((name.clone(), numbers));
    }
    Some(attributes)
}

/// A viewer flips the triangles of a mirrored node, but not those that a mirrored joint moves.
fn mirror(primitive: &mut SkinnedPrimitive) {
    primitive.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    let tangents = primitive.attributes.iter_mut().filter(|(name, _)| name == "TANGENT");
    for [.., handedness] in tangents.flat_map(|(_, numbers)| numbers.as_chunks_mut::<4>().0) {
        *handedness = -*handedness;
    }
}
