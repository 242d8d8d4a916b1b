//! A character's materials, and the images that they use.

use std::collections::BTreeMap;

use muster_shot::model::{Character, Texture};
use serde_json::Value;

use crate::read::gltf::{GltfFile, damaged, index};

/// The types of image that glTF can hold, each with the extension that it needs.
const IMAGE_TYPES: [(&str, Option<&str>); 5] = [
    ("image/png", None),
    ("image/jpeg", None),
    ("image/webp", Some("EXT_texture_webp")),
    ("image/avif", Some("EXT_texture_avif")),
    (KTX2, Some("KHR_texture_basisu")),
];
const KTX2: &str = "image/ktx2";
const KTX2_SIGNATURE: &[u8] = b"\xABKTX 20";
const SAMPLER_KEYS: [&str; 4] = ["magFilter", "minFilter", "wrapS", "wrapT"];

/// Copies the materials that the character's primitives use, and renumbers them.
pub(super) fn gather(file: &GltfFile<'_>, character: &mut Character) -> Result<(), String> {
    let (mut materials, mut textures) = (BTreeMap::new(), Vec::new());
    for number in character.primitives.iter_mut().filter_map(|part| part.material.as_mut()) {
        let own = *materials.entry(*number).or_insert(character.materials.len());
        if own == character.materials.len() {
            let material = file.json["materials"].get(*number).filter(|it| it.is_object());
            let mut material = material.ok_or_else(|| damaged("material"))?.clone();
            make_standalone(file, &mut material, &mut textures);
            character.materials.push(material);
        }
        *number = own;
    }
    for number in textures {
        character.textures.push(texture(file, &file.json["textures"][number])?);
    }
    Ok(())
}

/// Drops the extensions that may refer to the rest of the file and the textures that have no image, and
/// numbers the other textures as `used`.
fn make_standalone(file: &GltfFile<'_>, value: &mut Value, used: &mut Vec<usize>) {
    let Some(entries) = value.as_object_mut() else { return };
    entries.retain(|key, inner| {
        !key.ends_with("Texture")
            || image_of(file, file.entry("textures", &inner["index"])).is_some()
    });
    for (key, inner) in entries.iter_mut().filter(|(key, _)| *key != "extras") {
        if let Some(extensions) = inner.as_object_mut().filter(|_| key == "extensions") {
            extensions.retain(|name, _| {
                name.starts_with("KHR_materials_") || name == "KHR_texture_transform"
            });
        }
        if let Some(number) = index(&inner["index"]).filter(|_| key.ends_with("Texture")) {
            used.extend(Some(number).filter(|number| !used.contains(number)));
            inner["index"] = used.iter().position(|&other| other == number).into();
        }
        make_standalone(file, inner, used);
    }
}

/// The image that every viewer can show, if the texture has one, and else that of an extension.
fn image_of<'a>(file: &'a GltfFile<'_>, texture: &Value) -> Option<&'a Value> {
    let mut sources = IMAGE_TYPES.iter().map(|(_, extension)| match extension {
        None => &texture["source"],
        Some(extension) => &texture["extensions"][extension]["source"],
    });
    sources.find(|source| !source.is_null()).map(|source| file.entry("images", source))
}

fn texture(file: &GltfFile<'_>, texture: &Value) -> Result<Texture, String> {
    let source = image_of(file, texture).unwrap_or(&Value::Null);
    let image = match source["uri"].as_str() {
        Some(uri) => file.fetch(uri)?,
        None => file.view(file.entry("bufferViews", &source["bufferView"])).unwrap_or(&[]).into(),
    };
    file.charge(image.len()).ok_or_else(|| file.failure("texture"))?;
    let found = infer::get(&image).map(|kind| kind.mime_type());
    let found = if image.starts_with(KTX2_SIGNATURE) { Some(KTX2) } else { found };
    let (media_type, extension) = IMAGE_TYPES
        .into_iter()
        .find(|&(media_type, _)| Some(media_type) == found)
        .ok_or("it has a texture that is not PNG, JPEG, WebP, AVIF or KTX2")?;
    let given = file.entry("samplers", &texture["sampler"]);
    let sampler = SAMPLER_KEYS.into_iter().filter_map(|key| Some((key, index(&given[key])?)));
    Ok(Texture { image, media_type, extension, sampler: sampler.collect() })
}
