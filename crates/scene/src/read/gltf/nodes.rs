//! The nodes of a glTF scene: where each is, whether it is shown, and how often.

use std::collections::BTreeSet;

use glam::{DMat4, DQuat, DVec3, Vec3, Vec4};
use muster_shot::model::Transform;
use serde_json::Value;

use super::{GltfFile, damaged, index, list};

/// A node as a scene places it.
pub(in crate::read) struct PlacedNode<'a> {
    pub number: usize,
    pub json: &'a Value,
    /// The parent's index in the list of placed nodes.
    pub parent: Option<usize>,
    /// From the node's space to the scene's, at rest.
    pub frame: DMat4,
    /// False if the node or one above it is hidden or left out.
    pub is_shown: bool,
}

impl GltfFile<'_> {
    /// The root nodes of each scene, with the default scene first. A file without scenes is shown as
    /// one scene of all its nodes.
    pub fn scenes(&self) -> Vec<Vec<Option<usize>>> {
        let (scenes, nodes) = (list(&self.json["scenes"]), list(&self.json["nodes"]));
        if scenes.is_empty() {
            let children = nodes.iter().flat_map(|node| list(&node["children"]));
            let children: BTreeSet<usize> = children.filter_map(index).collect();
            return vec![(0..nodes.len()).filter(|it| !children.contains(it)).map(Some).collect()];
        }
        let mut all: Vec<Vec<_>> =
            scenes.iter().map(|scene| list(&scene["nodes"]).iter().map(index).collect()).collect();
        let default = index(&self.json["scene"]).filter(|&it| it < all.len()).unwrap_or(0);
        all[..=default].rotate_right(1);
        all
    }

    /// The nodes at and below these roots, each after its parent.
    pub fn place(
        &self,
        roots: &[Option<usize>],
        leave_out: &BTreeSet<&str>,
    ) -> Result<Vec<PlacedNode<'_>>, String> {
        let (mut placed, mut seen) = (Vec::<PlacedNode<'_>>::new(), BTreeSet::new());
        let mut open: Vec<_> = roots.iter().map(|&root| (root, None::<usize>)).collect();
        while let Some((number, parent)) = open.pop() {
            let number = number.ok_or_else(|| damaged("list of nodes"))?;
            let json = &self.json["nodes"][number];
            let local = matrix_of(json).ok_or_else(|| damaged("list of nodes"))?;
            if !seen.insert(number) {
                return Err("a node has two parents".into());
            }
            self.charge(size_of::<PlacedNode<'_>>()).ok_or_else(|| self.failure("scene"))?;
            let above = parent.map(|parent| &placed[parent]);
            let frame = above.map_or(DMat4::IDENTITY, |above| above.frame) * local;
            let is_shown = above.is_none_or(|above| above.is_shown)
                && json["extensions"]["KHR_node_visibility"]["visible"] != false
                && json["name"].as_str().is_none_or(|name| !leave_out.contains(name));
            let children = list(&json["children"]).iter().rev();
            open.extend(children.map(|child| (index(child), Some(placed.len()))));
            placed.push(PlacedNode { number, json, parent, frame, is_shown });
        }
        Ok(placed)
    }

    /// How many copies of its mesh a node shows, as the file counts them.
    pub fn count_copies(&self, node: &Value) -> usize {
        let accessors = instance_attributes(node).as_object().into_iter().flatten();
        let counts = accessors.filter_map(|(_, it)| index(&self.entry("accessors", it)["count"]));
        counts.max().unwrap_or(1)
    }

    /// Where each copy of a node's mesh lies, relative to the node.
    pub fn copies(&self, node: &Value) -> Option<Vec<Transform>> {
        let (given, count) = (instance_attributes(node), self.count_copies(node));
        self.charge(count.saturating_mul(size_of::<Transform>()))?;
        let translations = self.elements_or(&given["TRANSLATION"], [0.0; 3], count)?;
        let rotations = self.elements_or(&given["ROTATION"], [0.0, 0.0, 0.0, 1.0], count)?;
        let scales = self.elements_or(&given["SCALE"], [1.0; 3], count)?;
        let copy = |k: usize| {
            Some(Transform {
                translation: Vec3::from(translations[k]).into(),
                rotation: DQuat::from_vec4(Vec4::from(rotations[k]).as_dvec4().try_normalize()?),
                scale: Vec3::from(scales[k]).into(),
            })
        };
        (0..count).map(copy).collect()
    }

    /// The weights of the morph targets of a node's mesh, at rest.
    pub fn rest_weights(&self, node: &Value) -> Vec<f64> {
        let mesh = self.entry("meshes", &node["mesh"]);
        let given = if node["weights"].is_null() { &mesh["weights"] } else { &node["weights"] };
        let count = list(&mesh["primitives"][0]["targets"]).len();
        (0..count).map(|k| given[k].as_f64().unwrap_or(0.0)).collect()
    }
}

fn instance_attributes(node: &Value) -> &Value {
    &node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]
}

/// A node's transform relative to its parent.
pub(in crate::read) fn transform_of(node: &Value) -> Option<Transform> {
    let (scale, rotation, translation) = match &node["matrix"] {
        Value::Null => (
            DVec3::from(numbers(&node["scale"], [1.0; 3])?),
            DQuat::from_array(numbers(&node["rotation"], [0.0, 0.0, 0.0, 1.0])?),
            DVec3::from(numbers(&node["translation"], [0.0; 3])?),
        ),
        _ => matrix_of(node)?.to_scale_rotation_translation(),
    };
    // A matrix that shrinks a node to nothing has no rotation to recover.
    let rotation = if scale == DVec3::ZERO && !rotation.is_finite() {
        DQuat::IDENTITY
    } else {
        rotation.normalize()
    };
    let fits = scale.as_vec3().is_finite() && translation.as_vec3().is_finite();
    (node.is_object() && fits && rotation.is_finite()).then_some(Transform {
        translation,
        rotation,
        scale,
    })
}

pub(in crate::read) fn as_matrix(Transform { translation, rotation, scale }: Transform) -> DMat4 {
    DMat4::from_scale_rotation_translation(scale, rotation, translation)
}

/// A node's transform as a matrix, which can also shear or flatten.
fn matrix_of(node: &Value) -> Option<DMat4> {
    match &node["matrix"] {
        Value::Null => transform_of(node).map(as_matrix),
        matrix => Some(DMat4::from_cols_array(&numbers(matrix, [0.0; 16])?)),
    }
}

fn numbers<const N: usize>(value: &Value, default: [f64; N]) -> Option<[f64; N]> {
    let given = list(value).iter().map(Value::as_f64).collect::<Option<Vec<_>>>()?;
    if value.is_null() { Some(default) } else { given.try_into().ok() }
}
