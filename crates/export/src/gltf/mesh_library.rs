//! The meshes and materials that agents share.

use std::collections::BTreeMap;

use glam::DVec3;
use muster_shot::model::{MorphMesh, Submesh};
use muster_shot::{Appearance, ShotInfo};
use serde_json::{Value, json};

use super::character::add_character;
use super::document::GltfBuilder;
use crate::colours::{TRIM, linear};
use crate::tracks::MODEL_TO_GLTF;

#[derive(Default)]
pub(super) struct MeshLibrary {
    materials: BTreeMap<(String, u32), usize>,
    /// For each model: its primitives, and the accessor of its inverse bind matrices if it is
    /// skinned.
    geometries: BTreeMap<u32, (Vec<Value>, Option<usize>)>,
    /// The mesh for each model, group and colour.
    meshes: BTreeMap<[u32; 3], usize>,
}

impl MeshLibrary {
    pub fn material(&mut self, document: &mut GltfBuilder, name: &str, colour: u32) -> usize {
        *self.materials.entry((name.into(), colour)).or_insert_with(|| {
            let [red, green, blue] = linear(colour);
            let pbr = json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0, "roughnessFactor": 0.85 });
            document.add("materials", json!({ "name": name, "doubleSided": true, "pbrMetallicRoughness": pbr }))
        })
    }

    /// A model's mesh in an agent's colour, and the accessor of its inverse bind matrices if it is
    /// skinned.
    pub fn mesh(
        &mut self,
        document: &mut GltfBuilder,
        shot: &ShotInfo,
        Appearance { model: model_index, home_group: group, colour, .. }: Appearance,
    ) -> (usize, Option<usize>) {
        let model = &shot.models[model_index as usize];
        if !self.geometries.contains_key(&model_index) {
            let geometry = match &model.character {
                Some(character) => add_character(document, character),
                None => {
                    let trim = self.material(document, "trim", TRIM);
                    (add_morph_mesh(document, &model.morph_mesh, trim), None)
                }
            };
            self.geometries.insert(model_index, geometry);
        }
        let inverse_binds = self.geometries[&model_index].1;
        if let Some(&mesh) = self.meshes.get(&[model_index, group, colour]) {
            return (mesh, inverse_binds);
        }
        let mut primitives = self.geometries[&model_index].0.clone();
        for primitive in
            primitives.iter_mut().filter(|primitive| primitive.get("material").is_none())
        {
            primitive["material"] = self.material(document, shot.group_name(group), colour).into();
        }
        let mesh = document.add("meshes", json!({ "name": model.name, "primitives": primitives }));
        self.meshes.insert([model_index, group, colour], mesh);
        (mesh, inverse_binds)
    }
}

pub(super) fn add_positions(
    document: &mut GltfBuilder,
    points: impl Iterator<Item = DVec3>,
) -> usize {
    document.add_floats(&points.flat_map(|point| point.as_vec3().to_array()).collect::<Vec<_>>(), 3)
}

/// Returns the primitives. They have no normals, so that viewers shade them flat.
fn add_morph_mesh(document: &mut GltfBuilder, morph_mesh: &MorphMesh, trim: usize) -> Vec<Value> {
    let primitive = |submesh: Submesh<'_>| {
        let (used, triangles) = submesh.compacted();
        let indices = document.add_indices(&triangles);
        let mut poses = morph_mesh.poses.iter().enumerate().map(|(index, pose)| {
            let rest = |k: usize| if index > 0 { morph_mesh.poses[0][k] } else { DVec3::ZERO };
            let offsets = used.iter().map(|&k| MODEL_TO_GLTF * (pose[k] - rest(k)));
            json!({ "POSITION": add_positions(document, offsets) })
        });
        let (attributes, targets) = (poses.next(), Value::from_iter(poses));
        let mut primitive =
            json!({ "attributes": attributes, "indices": indices, "targets": targets });
        if submesh.is_trim {
            primitive["material"] = trim.into();
        }
        primitive
    };
    morph_mesh.submeshes().map(primitive).into()
}
