//! The meshes and materials that agents share.

use std::collections::BTreeMap;

use glam::{DMat4, DVec3};
use muster_shot::ShotInfo;
use muster_shot::model::{Character, MorphMesh, Submesh};
use serde_json::{Value, json};

use super::FROM_MODEL;
use super::document::Document;
use crate::colours::{TRIM, linear};

#[derive(Default)]
pub(super) struct Wardrobe {
    materials: BTreeMap<(String, u32), usize>,
    /// By model, its primitives, and the accessor of its bind matrices if it is skinned.
    shapes: BTreeMap<u32, (Vec<Value>, Option<usize>)>,
    /// By model and group.
    meshes: BTreeMap<(u32, u32), usize>,
}

impl Wardrobe {
    pub fn material(&mut self, document: &mut Document, name: &str, colour: u32) -> usize {
        *self.materials.entry((name.into(), colour)).or_insert_with(|| {
            let [red, green, blue] = linear(colour);
            let surface = json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0, "roughnessFactor": 0.85 });
            document.add("materials", json!({ "name": name, "doubleSided": true, "pbrMetallicRoughness": surface }))
        })
    }

    /// A model's mesh in a group's colour, and the accessor of its bind matrices if it is skinned.
    pub fn mesh(
        &mut self,
        document: &mut Document,
        set: &ShotInfo,
        number: u32,
        group: u32,
    ) -> (usize, Option<usize>) {
        let model = &set.models[number as usize];
        if !self.shapes.contains_key(&number) {
            let shape = match &model.character {
                Some(character) => skinned(document, character),
                None => {
                    let trim = self.material(document, "trim", TRIM);
                    (morphing(document, &model.morph_mesh, trim), None)
                }
            };
            self.shapes.insert(number, shape);
        }
        let binds = self.shapes[&number].1;
        if let Some(&mesh) = self.meshes.get(&(number, group)) {
            return (mesh, binds);
        }
        let mut primitives = self.shapes[&number].0.clone();
        for primitive in
            primitives.iter_mut().filter(|primitive| primitive.get("material").is_none())
        {
            primitive["material"] =
                self.material(document, set.group_name(group), set.group_colour(group)).into();
        }
        let mesh = document.add("meshes", json!({ "name": model.name, "primitives": primitives }));
        self.meshes.insert((number, group), mesh);
        (mesh, binds)
    }
}

pub(super) fn points(document: &mut Document, points: impl Iterator<Item = DVec3>) -> usize {
    document.floats(&points.flat_map(|point| point.as_vec3().to_array()).collect::<Vec<_>>(), 3)
}

/// Without normals, so that viewers shade it flat.
fn morphing(document: &mut Document, puppet: &MorphMesh, trim: usize) -> Vec<Value> {
    let primitive = |surface: Submesh<'_>| {
        let (used, triangles) = surface.compacted();
        let indices = document.triangles(&triangles);
        let mut poses = puppet.poses.iter().enumerate().map(|(number, pose)| {
            let rest = |k: usize| if number > 0 { puppet.poses[0][k] } else { DVec3::ZERO };
            let offsets = used.iter().map(|&k| FROM_MODEL * (pose[k] - rest(k)));
            json!({ "POSITION": points(document, offsets) })
        });
        let (attributes, targets) = (poses.next(), Value::from_iter(poses));
        let mut primitive =
            json!({ "attributes": attributes, "indices": indices, "targets": targets });
        if surface.is_trim {
            primitive["material"] = trim.into();
        }
        primitive
    };
    puppet.submeshes().map(primitive).into()
}

fn skinned(document: &mut Document, character: &Character) -> (Vec<Value>, Option<usize>) {
    document.credits.extend(character.copyright.clone());
    let (first_texture, first_material) = (document.next("textures"), document.next("materials"));
    for texture in &character.textures {
        let view = document.view(texture.image.iter().copied(), None);
        let source =
            document.add("images", json!({ "bufferView": view, "mimeType": texture.media_type }));
        let sampler = document
            .add("samplers", texture.sampler.as_object().cloned().unwrap_or_default().into());
        document.add("textures", json!({ "source": source, "sampler": sampler }));
    }
    for mut material in character.materials.iter().cloned() {
        adopt(document, &mut material, first_texture);
        document.add("materials", material);
    }
    let primitives = character.primitives.iter().map(|part| {
        let mut attributes = json!({
            "POSITION": document.floats(part.positions.as_flattened(), 3),
            "JOINTS_0": document.joints(&part.joints),
            "WEIGHTS_0": document.floats(part.weights.as_flattened(), 4),
        });
        for (name, numbers) in &part.attributes {
            attributes[name] =
                document.floats(numbers, numbers.len() / part.positions.len()).into();
        }
        let mut primitive =
            json!({ "attributes": attributes, "indices": document.triangles(&part.triangles) });
        part.material
            .into_iter()
            .for_each(|own| primitive["material"] = (first_material + own).into());
        primitive
    });
    let primitives = primitives.collect();
    let binds =
        character.bones.iter().flat_map(|bone| DMat4::from(bone.bind).as_mat4().to_cols_array());
    (primitives, Some(document.floats(&binds.collect::<Vec<_>>(), 16)))
}

/// Numbers a material's textures as the document does, and declares its extensions.
fn adopt(document: &mut Document, value: &mut Value, first_texture: usize) {
    for (key, inner) in value.as_object_mut().into_iter().flatten() {
        if let Some(extensions) = inner.as_object().filter(|_| key == "extensions") {
            document.extensions.extend(extensions.keys().cloned());
        }
        if let Some(own) = inner["index"].as_u64().filter(|_| key.ends_with("Texture")) {
            inner["index"] = (own + first_texture as u64).into();
        }
        adopt(document, inner, first_texture);
    }
}
