//! Which of a glTF file's extensions are honoured, and which must be named to the user.

use serde_json::Value;

use super::list;

/// What a file is read for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::read) enum GltfUse {
    Level,
    Character,
}

/// The starts of the names of the extensions that are read, passed on, or have no bearing on shapes.
const HONOURED: [&str; 17] = [
    "EXT_mesh_gpu_instancing",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_materials_",
    "KHR_texture_transform",
    "KHR_texture_basisu",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_audio",
    "KHR_xmp",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "MSFT_lod",
    "FB_ngon_encoding",
    "CESIUM_primitive_outline",
];
/// A level has no looks and is at rest, so these words mark more extensions that do not change it.
const NO_PART_OF_A_LEVEL: [&str; 3] = ["_materials_", "_texture_", "_animation_"];

const DRACO: &str = "KHR_draco_mesh_compression";

/// Refuses a file that needs an extension that is not honoured. Returns a clause for each other
/// extension that is not.
pub(super) fn check(json: &Value, purpose: GltfUse) -> Result<Vec<String>, String> {
    let is_honoured = |name: &str| {
        HONOURED.iter().any(|start| name.starts_with(start))
            || (purpose == GltfUse::Level && NO_PART_OF_A_LEVEL.iter().any(|it| name.contains(it)))
    };
    let unknown = |key: &str| {
        list(&json[key]).iter().filter_map(Value::as_str).filter(|name| !is_honoured(name))
    };
    match unknown("extensionsRequired").next().or(has_only_draco_data(json).then_some(DRACO)) {
        Some(name) if name.contains("compression") => Err(format!("it is compressed with {name}")),
        Some(name) => Err(format!("it needs the extension {name}, which Muster does not know")),
        // Where compression is optional, the file also holds the plain data.
        None => Ok(unknown("extensionsUsed")
            .filter(|name| !name.contains("compression"))
            .map(|name| format!("its extension {name} is ignored"))
            .collect()),
    }
}

/// Some exporters do not declare that they need Draco. Their positions would read as zeros.
fn has_only_draco_data(json: &Value) -> bool {
    let mut primitives = list(&json["meshes"]).iter().flat_map(|mesh| list(&mesh["primitives"]));
    primitives.any(|primitive| {
        let positions = super::index(&primitive["attributes"]["POSITION"]).unwrap_or(0);
        primitive["extensions"][DRACO].is_object()
            && json["accessors"][positions]["bufferView"].is_null()
    })
}
