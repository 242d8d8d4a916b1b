//! A user's character in a glTF file: its primitives, materials and textures.

use glam::DMat4;
use muster_shot::model::{Character, SkinnedPrimitive, Texture};
use serde_json::{Value, json};

use super::document::GltfBuilder;

/// Returns the primitives, and the accessor of the inverse bind matrices.
pub(super) fn add_character(
    document: &mut GltfBuilder,
    character: &Character,
) -> (Vec<Value>, Option<usize>) {
    document.copyrights.extend(character.copyright.clone());
    let (first_texture, first_material) =
        (document.next_index("textures"), document.next_index("materials"));
    character.textures.iter().for_each(|texture| add_texture(document, texture));
    for mut material in character.materials.iter().cloned() {
        import_material(document, &mut material, first_texture);
        document.add("materials", material);
    }
    let target_count = character.clips[0][0].weights.len();
    let primitives = character.primitives.iter().map(|source| {
        let mut primitive = add_primitive(document, source);
        if let Some(local) = source.material {
            primitive["material"] = (first_material + local).into();
        }
        if target_count > 0 {
            primitive["targets"] = add_targets(document, source, target_count);
        }
        primitive
    });
    let primitives = primitives.collect();
    let inverse_binds =
        character.bones.iter().flat_map(|bone| DMat4::from(bone.bind).as_mat4().to_cols_array());
    (primitives, Some(document.add_floats(&inverse_binds.collect::<Vec<_>>(), 16)))
}

fn add_texture(document: &mut GltfBuilder, texture: &Texture) {
    let view = document.add_buffer_view(texture.image.iter().copied(), None);
    let source =
        document.add("images", json!({ "bufferView": view, "mimeType": texture.media_type }));
    let sampler = document.add("samplers", texture.sampler.clone());
    let entry = match texture.extension {
        None => json!({ "source": source, "sampler": sampler }),
        Some(extension) => {
            document.extensions.insert(extension.into());
            document.required_extensions.insert(extension.into());
            json!({ "extensions": { extension: { "source": source } }, "sampler": sampler })
        }
    };
    document.add("textures", entry);
}

fn add_primitive(document: &mut GltfBuilder, source: &SkinnedPrimitive) -> Value {
    let mut attributes = json!({
        "POSITION": document.add_floats(source.positions.as_flattened(), 3),
        "JOINTS_0": document.add_joints(&source.joints),
        "WEIGHTS_0": document.add_floats(source.weights.as_flattened(), 4),
    });
    for (name, numbers) in &source.attributes {
        attributes[name] =
            document.add_floats(numbers, numbers.len() / source.positions.len()).into();
    }
    json!({ "attributes": attributes, "indices": document.add_indices(&source.triangles) })
}

/// Each primitive of a mesh must have all of the mesh's targets, even those that leave it alone.
fn add_targets(document: &mut GltfBuilder, source: &SkinnedPrimitive, count: usize) -> Value {
    let moves_normals = source.targets.iter().any(|target| !target.normals.is_empty());
    let zeros = document.add_zeros(source.positions.len());
    let mut add = |offsets: Option<&Vec<[f32; 3]>>| {
        let given = offsets.filter(|offsets| !offsets.is_empty());
        given.map_or(zeros, |offsets| document.add_floats(offsets.as_flattened(), 3))
    };
    let target = |weight: usize| {
        let own = source.targets.iter().find(|target| target.weight == weight);
        let mut target = json!({ "POSITION": add(own.map(|own| &own.positions)) });
        if moves_normals {
            target["NORMAL"] = add(own.map(|own| &own.normals)).into();
        }
        target
    };
    (0..count).map(target).collect()
}

/// Offsets a material's texture indices to the document's, and declares the material's extensions.
fn import_material(document: &mut GltfBuilder, value: &mut Value, first_texture: usize) {
    let entries = value.as_object_mut().into_iter().flatten();
    for (key, inner) in entries.filter(|(key, _)| *key != "extras") {
        if let Some(extensions) = inner.as_object().filter(|_| key == "extensions") {
            document.extensions.extend(extensions.keys().cloned());
        }
        if let Some(local) = inner["index"].as_u64().filter(|_| key.ends_with("Texture")) {
            inner["index"] = (local + first_texture as u64).into();
        }
        import_material(document, inner, first_texture);
    }
}
