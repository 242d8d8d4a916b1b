//! An FBX file's materials, and the images that are in the file or beside it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use ufbx::{Material, MaterialMap, Scene, Texture, WrapMode};

use super::Document;

/// Reads a file by its name relative to the FBX file.
pub(super) type FetchFile<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

const CLAMP_TO_EDGE: u32 = 33071;
const REPEAT: u32 = 10497;
const DEFAULT_ROUGHNESS: f64 = 0.8;

struct Textures<'a> {
    fetch: FetchFile<'a>,
    /// By the index of an image's file, the document's texture, unless the image cannot be used.
    indices: BTreeMap<u32, Option<usize>>,
}

/// A material keeps its index in the file.
pub(super) fn add_all(
    scene: &Scene,
    fetch: FetchFile<'_>,
    document: &mut Document,
) -> Result<(), String> {
    let mut textures = Textures { fetch, indices: BTreeMap::new() };
    for material in &scene.materials {
        let entry = material_entry(material, &mut textures, document)?;
        document.add("materials", entry);
    }
    Ok(())
}

fn material_entry(
    material: &Material,
    textures: &mut Textures<'_>,
    document: &mut Document,
) -> Result<Value, String> {
    let pbr = &material.pbr;
    let share = |number: f64| if number > 0.0 { number.min(1.0) } else { 0.0 };
    let factor = |map: &MaterialMap, default: f64| {
        if map.has_value { share(map.value_vec4.x) } else { default }
    };
    let mut surface = json!({
        "metallicFactor": factor(&pbr.metalness, 0.0),
        "roughnessFactor": factor(&pbr.roughness, DEFAULT_ROUGHNESS),
    });
    let mut entry = json!({ "name": &*material.element.name, "doubleSided": true });
    // In FBX a texture replaces the colour, and in glTF it would be multiplied by it.
    if let Some(index) = textures.index_of(&pbr.base_color, document)? {
        surface["baseColorTexture"] = json!({ "index": index });
        if pbr.opacity.texture.is_some() || material.fbx.transparency_color.texture.is_some() {
            entry["alphaMode"] = "MASK".into();
        }
    } else if pbr.base_color.has_value {
        let (colour, strength) = (pbr.base_color.value_vec4, factor(&pbr.base_factor, 1.0));
        let [red, green, blue] = [colour.x, colour.y, colour.z].map(|it| share(it * strength));
        surface["baseColorFactor"] = json!([red, green, blue, 1.0]);
    }
    if let Some(index) = textures.index_of(&pbr.normal_map, document)? {
        entry["normalTexture"] = json!({ "index": index });
    }
    entry["pbrMetallicRoughness"] = surface;
    Ok(entry)
}

impl Textures<'_> {
    fn index_of(
        &mut self,
        map: &MaterialMap,
        document: &mut Document,
    ) -> Result<Option<usize>, String> {
        let Some(texture) = map.texture.as_ref().and_then(|it| it.file_textures.first()) else {
            return Ok(None);
        };
        if let Some(&known) = self.indices.get(&texture.file_index).filter(|_| texture.has_file) {
            return Ok(known);
        }
        let index = self.add(texture, document)?;
        self.indices.insert(texture.file_index, index);
        Ok(index)
    }

    fn add(&self, texture: &Texture, document: &mut Document) -> Result<Option<usize>, String> {
        let path = texture.relative_filename.replace('\\', "/");
        let name = texture.filename.rsplit(['/', '\\']).next().unwrap_or_default();
        let embedded = Some(texture.content.to_vec()).filter(|bytes| !bytes.is_empty());
        // The path is often that of the author's machine.
        let image = embedded.or_else(|| [&path, name].into_iter().find_map(self.fetch));
        let image = match image {
            Some(image) if infer::image::is_png(&image) || infer::image::is_jpeg(&image) => image,
            other => {
                let fault = match other {
                    Some(_) => "is not PNG or JPEG",
                    None => "is neither in the file nor beside it",
                };
                document.warnings.push(format!("its texture `{name}` {fault}"));
                return Ok(None);
            }
        };
        let view = document.add_view(image.into_iter())?;
        let source = document.add("images", json!({ "bufferView": view }));
        let [wrap_s, wrap_t] = [texture.wrap_u, texture.wrap_v]
            .map(|mode| if mode == WrapMode::Clamp { CLAMP_TO_EDGE } else { REPEAT });
        let sampler = document.add("samplers", json!({ "wrapS": wrap_s, "wrapT": wrap_t }));
        Ok(Some(document.add("textures", json!({ "source": source, "sampler": sampler }))))
    }
}
