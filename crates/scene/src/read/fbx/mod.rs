//! FBX, which the library ufbx reads. A file is restated as a glTF document in metres with y up, so
//! that levels, characters and clips have one reader and one set of limits.

mod clips;
mod document;
mod materials;
mod meshes;

use serde_json::{Value, json};
use ufbx::{AllocatorOpts, ErrorType, LoadOpts, Node};

pub(super) use self::document::Document;
use self::materials::FetchFile;
use self::meshes::Meshes;
use super::gltf::GltfUse;
use crate::limits::MAX_EXPANDED_GLTF_MEGABYTES;
use crate::source::text_of;

const BINARY_START: &[u8] = b"Kaydara FBX";

/// The error is a clause such as "it is cut short". `fetch` reads a file beside this one.
pub(super) fn to_gltf(
    bytes: &[u8],
    purpose: GltfUse,
    fetch: FetchFile<'_>,
) -> Result<Document, String> {
    let has_looks = purpose == GltfUse::Character;
    let text = (!bytes.starts_with(BINARY_START)).then(|| text_of(bytes));
    let bytes = text.as_ref().map_or(bytes, String::as_bytes);
    let scene = ufbx::load_memory(bytes, load_options(has_looks)).map_err(clause)?;
    let (mut document, mut meshes) = (Document::default(), Meshes::new(has_looks));
    for node in &scene.nodes {
        let mut entry = node_entry(node);
        meshes.attach(node, &mut entry, &mut document)?;
        document.add("nodes", entry);
    }
    let roots: Value = scene.root_node.children.iter().map(|it| it.element.typed_id).collect();
    document.add("scenes", json!({ "nodes": roots }));
    if has_looks {
        materials::add_all(&scene, fetch, &mut document)?;
        clips::add_all(&scene, &mut document)?;
    }
    Ok(document)
}

fn load_options(has_looks: bool) -> LoadOpts<'static> {
    LoadOpts {
        temp_allocator: bounded_allocator(),
        result_allocator: bounded_allocator(),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        // glTF has neither a transform for a node's mesh alone, nor other ways to inherit a scale.
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        ignore_animation: !has_looks,
        ignore_embedded: !has_looks,
        generate_missing_normals: has_looks,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        ..LoadOpts::default()
    }
}

fn bounded_allocator() -> AllocatorOpts {
    AllocatorOpts { memory_limit: MAX_EXPANDED_GLTF_MEGABYTES << 20, ..AllocatorOpts::default() }
}

fn clause(error: ufbx::Error) -> String {
    match error.type_ {
        ErrorType::TruncatedFile => "it is cut short".into(),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => document::too_large(),
        ErrorType::UnsupportedVersion => "its version of FBX is not known".into(),
        _ => format!("it is damaged, or not FBX ({})", error.description.to_lowercase()),
    }
}

/// A node keeps its index in the file.
fn node_entry(node: &Node) -> Value {
    let ufbx::Transform { translation, rotation, scale } = node.local_transform;
    let children: Value = node.children.iter().map(|child| child.element.typed_id).collect();
    json!({
        "name": &*node.element.name,
        "translation": xyz(translation),
        "rotation": xyzw(rotation),
        "scale": xyz(scale),
        "children": children,
    })
}

fn xyz(vector: ufbx::Vec3) -> [f64; 3] {
    [vector.x, vector.y, vector.z]
}

fn xyzw(rotation: ufbx::Quat) -> [f64; 4] {
    [rotation.x, rotation.y, rotation.z, rotation.w]
}
