//! A glTF level is what a viewer shows at rest. Each feature is held against plain triangles.

use base64::Engine;
use muster_scene::{Fault, LevelOptions, Survey};
use serde_json::{Value, json};

use super::assert_says;
use crate::recording::Files;

/// A triangle that faces up.
const FLOOR: [f32; 9] = [0.0, 0.0, 0.0, 0.0, 0.0, 4.0, 4.0, 0.0, 0.0];

/// A file that shows `FLOOR`, whose accessor is the first.
struct Document(Value);

impl Document {
    fn new() -> Self {
        let mut document = Self(json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [], "bufferViews": [], "buffers": [],
        }));
        document.floats(&FLOOR, 3);
        document
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.0[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    fn view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let bytes = Vec::from_iter(bytes);
        let uri =
            format!("data:;base64,{}", base64::prelude::BASE64_STANDARD_NO_PAD.encode(&bytes));
        let buffer = self.push("buffers", json!({ "uri": uri, "byteLength": bytes.len() }));
        self.push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }))
    }

    fn accessor(&mut self, view: usize, component: u32, count: usize, width: usize) -> usize {
        let kind = format!("VEC{width}");
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }),
        )
    }

    fn floats(&mut self, numbers: &[f32], width: usize) -> usize {
        let view = self.view(numbers.iter().flat_map(|number| number.to_le_bytes()));
        self.accessor(view, 5126, numbers.len() / width, width)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    fn survey(&self) -> Result<Survey, Fault> {
        let options = LevelOptions { up: Some(muster_scene::Up::Y), ..LevelOptions::default() };
        Survey::read("a.gltf", &Files(&[("a.gltf", self.0.to_string().as_bytes())]), &options)
    }

    /// The corners of all triangles, in the file's axes.
    #[track_caller]
    fn assert_shows(&self, expected: &[[f64; 3]]) {
        let level = self.survey().unwrap().shot_info.level.unwrap();
        let rounded = |[x, y, z]: [f64; 3]| [x, z, -y].map(|it| (it * 1e4).round() / 1e4);
        assert_eq!(Vec::from_iter(level.triangles().flatten().map(rounded)), expected);
    }
}

const PLAIN: [[f64; 3]; 3] = [[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [4.0, 0.0, 0.0]];

fn instanced() -> Document {
    let (mut file, half) = (Document::new(), 0.5_f32.sqrt());
    let attributes = json!({
        "TRANSLATION": file.floats(&[5.0, 0.0, 0.0, 0.0, 0.0, 0.0], 3),
        "ROTATION": file.floats(&[0.0, half, 0.0, half, 0.0, 0.0, 0.0, 1.0], 4),
        "SCALE": file.floats(&[1.0, 1.0, 1.0, -2.0, 1.0, 1.0], 3),
    });
    file.0["nodes"][0]["translation"] = json!([0, 1, 0]);
    file.0["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    file.0["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    file
}

fn sparse() -> Document {
    let mut file = Document::new();
    let (indices, values) = (
        file.view([1, 2]),
        file.view([0.0_f32, 0.0, 6.0, 7.0, 0.0, 0.0].map(f32::to_le_bytes).concat()),
    );
    file.0["accessors"][0]["sparse"] = json!({
        "count": 2, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values },
    });
    file
}

fn morphed() -> Document {
    let mut file = Document::new();
    let target = file.floats(&[0.0, 2.0, 0.0].repeat(3), 3);
    file.primitive()["targets"] = json!([{ "POSITION": target }]);
    file.0["meshes"][0]["weights"] = json!([0.5]);
    file
}

/// The first corner has a joint in each of two sets.
fn skinned() -> Document {
    let mut file = Document::new();
    for (set, weights) in [[0.5, 1.0, 1.0], [0.5, 0.0, 0.0]].into_iter().enumerate() {
        let view = file.view([set as u8, 0, 0, 0].repeat(3));
        file.primitive()["attributes"][format!("JOINTS_{set}")] =
            file.accessor(view, 5121, 3, 4).into();
        let weights = weights.map(|weight| [weight, 0.0, 0.0, 0.0]).concat();
        file.primitive()["attributes"][format!("WEIGHTS_{set}")] = file.floats(&weights, 4).into();
    }
    file.0["skins"] = json!([{ "joints": [1, 2] }]);
    file.0["scenes"][0]["nodes"] = json!([0, 1]);
    file.0["nodes"] = json!([
        { "mesh": 0, "skin": 0, "translation": [9, 9, 9] },
        { "translation": [0, 1, 0], "children": [2] },
        { "translation": [-2, 0, 0] },
    ]);
    file
}

/// For the fuzz tests.
pub fn samples() -> [String; 4] {
    [instanced(), sparse(), morphed(), skinned()].map(|file| file.0.to_string())
}

#[test]
fn each_instance_is_placed_under_its_node_and_a_mirrored_one_still_faces_up() {
    let turned = [[5.0, 1.0, 0.0], [9.0, 1.0, 0.0], [5.0, 1.0, -4.0]];
    let mirrored = [[0.0, 1.0, 0.0], [-8.0, 1.0, 0.0], [0.0, 1.0, 4.0]];
    instanced().assert_shows(&[turned, mirrored].concat());
}

#[test]
fn a_hidden_node_hides_all_below_it() {
    let mut file = Document::new();
    let shown = |visible: bool| json!({ "KHR_node_visibility": { "visible": visible } });
    file.0["nodes"] = json!([
        { "mesh": 0, "children": [1] },
        { "mesh": 0, "children": [2], "extensions": shown(false) },
        { "mesh": 0, "extensions": shown(true) },
    ]);
    file.assert_shows(&PLAIN);
}

#[test]
fn a_sparse_accessor_replaces_elements_of_a_buffer_or_of_zeros() {
    let (mut file, expected) = (sparse(), [[0.0, 0.0, 0.0], [0.0, 0.0, 6.0], [7.0, 0.0, 0.0]]);
    file.assert_shows(&expected);
    file.0["accessors"][0]["bufferView"] = Value::Null;
    file.assert_shows(&expected);
    file.0["accessors"][0]["count"] = 2.into();
    assert!(file.survey().is_err());
}

#[test]
fn quantised_positions_are_normalised_and_clamped() {
    let mut file = Document::new();
    let view = file.view([-128_i8, 0, 0, 0, 0, 127, 127, 0, 0].map(i8::cast_unsigned));
    let accessor = file.accessor(view, 5120, 3, 3);
    file.0["accessors"][accessor]["normalized"] = true.into();
    file.primitive()["attributes"]["POSITION"] = accessor.into();
    file.0["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.assert_shows(&[[-1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);
}

#[test]
fn morph_targets_have_the_weights_of_the_node_or_else_of_the_mesh() {
    let (mut file, raised) = (morphed(), |y: f64| PLAIN.map(|[x, _, z]| [x, y, z]));
    file.assert_shows(&raised(1.0));
    file.0["nodes"][0]["weights"] = json!([1.5]);
    file.assert_shows(&raised(3.0));
}

#[test]
fn joints_alone_place_a_skinned_mesh() {
    skinned().assert_shows(&[[-1.0, 1.0, 0.0], [0.0, 1.0, 4.0], [4.0, 1.0, 0.0]]);
}

#[test]
fn a_file_without_scenes_shows_its_nodes_and_a_primitive_without_positions_shows_nothing() {
    let mut file = Document::new();
    file.0["scenes"] = Value::Null;
    file.0["nodes"] = json!([{ "mesh": 0 }, { "children": [0] }]);
    file.0["meshes"][0]["primitives"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "attributes": { "NORMAL": 0 } }));
    file.assert_shows(&PLAIN);
}

#[test]
fn what_is_not_honoured_is_named() {
    let with = |key: &str, value: Value| {
        let mut file = Document::new();
        file.0[key] = value;
        file.survey()
    };
    assert_says(
        with("extensionsRequired", json!(["ACME_portals"])),
        "needs the extension ACME_portals",
    );
    assert_says(
        with("extensionsRequired", json!(["EXT_meshopt_compression"])),
        "compressed with EXT_meshopt",
    );
    assert_says(with("asset", json!({ "version": "1.0" })), "it is glTF 1.0");
    assert_says(with("asset", json!({ "version": "2.1", "minVersion": "2.1" })), "it is glTF 2.1");
    let used =
        json!(["KHR_materials_sheen", "ACME_portals", "KHR_lights_punctual", "MSFT_texture_dds"]);
    let warnings = with("extensionsUsed", used).unwrap().warnings;
    assert!(warnings.len() == 1 && warnings[0].cause().contains("ACME_portals"), "{warnings:?}");

    let mut undeclared = Document::new();
    undeclared.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": {} });
    undeclared.assert_shows(&PLAIN);
    undeclared.0["accessors"][0]["bufferView"] = Value::Null;
    assert_says(undeclared.survey(), "compressed with KHR_draco");
}
