//! A character's materials, and the images that they use.

use std::collections::BTreeMap;

use muster_shot::model::{Character, Texture};
use serde_json::Value;

use crate::read::gltf::{GltfFile, damaged, index};

/// Copies the materials that the character's primitives use, and renumbers them.
pub(super) fn gather(file: &GltfFile<'_>, character: &mut Character) -> Result<(), String> {
    let (mut materials, mut textures) = (BTreeMap::new(), Vec::new());
    for number in character.primitives.iter_mut().filter_map(|part| part.material.as_mut()) {
        let own = *materials.entry(*number).or_insert(character.materials.len());
        if own == character.materials.len() {
            let material = file.json["materials"].get(*number).filter(|it| it.is_object());
            let mut material = material.ok_or_else(|| damaged("material"))?.clone();
            make_standalone(&mut material, &mut textures);
            character.materials.push(material);
        }
        *number = own;
    }
    for number in textures {
        character.textures.push(texture(file, &file.json["textures"][number])?);
    }
    Ok(())
}

/// Drops the extensions that may refer to the rest of the file, and numbers the textures as `used`.
fn make_standalone(value: &mut Value, used: &mut Vec<usize>) {
    for (key, inner) in value.as_object_mut().into_iter().flatten() {
        if let Some(extensions) = inner.as_object_mut().filter(|_| key == "extensions") {
            extensions.retain(|name, _| {
                name.starts_with("KHR_materials_") || name == "KHR_texture_transform"
            });
        }
        if let Some(number) = index(&inner["index"]).filter(|_| key.ends_with("Texture")) {
            used.extend(Some(number).filter(|number| !used.contains(number)));
            inner["index"] = used.iter().position(|&other| other == number).into();
        }
        make_standalone(inner, used);
    }
}

fn texture(file: &GltfFile<'_>, texture: &Value) -> Result<Texture, String> {
    let source = file.entry("images", &texture["source"]);
    let image = match source["uri"].as_str() {
        Some(uri) => file.fetch(uri)?,
        None => file.view(file.entry("bufferViews", &source["bufferView"])).unwrap_or(&[]).into(),
    };
    file.charge(image.len()).ok_or_else(|| file.failure("texture"))?;
    let media_type = match image[..] {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xFF, 0xD8, ..] => "image/jpeg",
        _ => return Err("it has a texture that is neither PNG nor JPEG".into()),
    };
    Ok(Texture { image, media_type, sampler: file.entry("samplers", &texture["sampler"]).clone() })
}
