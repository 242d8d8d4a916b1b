//! Levels as users export them.

use muster_scene::{Fault, Scene};

use crate::recording::{Files, Recording, example};

fn on_level(name: &str, bytes: &[u8], keys: &str) -> Result<Scene, Fault> {
    let text = format!(
        "duration = 0\ngroup = [{{ name = 'a', kind = 'crowd', positions = [[20, 0, 4]] }}]\n[ground]\nlevel = '{name}'\n{keys}"
    );
    Files(&[("scene.toml", text.as_bytes()), (name, bytes)]).scene(None)
}

/// The level `keep.obj`, with each vertex changed.
fn keep_obj(change: impl Fn([f64; 3]) -> [f64; 3]) -> Vec<u8> {
    let line = |line: &str| match line.strip_prefix("v ") {
        Some(rest) => {
            let numbers: Vec<f64> = rest.split(' ').map(|word| word.parse().unwrap()).collect();
            let [x, y, z] = change(numbers.try_into().unwrap());
            format!("v {x} {y} {z}\r\n")
        }
        None => format!("{line}\r\n"),
    };
    example("levels/keep.obj").lines().map(line).collect::<String>().into_bytes()
}

fn spawn_height(scene: Result<Scene, Fault>) -> f64 {
    (scene.unwrap().world().positions()[0][2] * 1e3).round() / 1e3
}

#[test]
fn centimetres_and_the_wrong_axis_are_named() {
    let (y_up, centimetres) = (
        keep_obj(|[x, y, z]| [x, z, -y]),
        keep_obj(|[x, y, z]| [x, z, -y].map(|length| 100.0 * length)),
    );
    assert_eq!(spawn_height(on_level("a.OBJ", &y_up, "")), 3.6);
    assert!(on_level("a.obj", &centimetres, "").unwrap_err().to_string().contains("centimetres"));
    assert_eq!(spawn_height(on_level("a.obj", &centimetres, "scale = 0.01")), 3.6);
    assert!(
        on_level("a.obj", &keep_obj(|point| point), "")
            .unwrap_err()
            .to_string()
            .contains("wrong axis")
    );
    assert!(
        on_level("a.obj", &y_up, "up = 'z'").unwrap().warnings()[0]
            .to_string()
            .contains("wrong axis")
    );
}

#[test]
fn bad_triangles_are_skipped_with_a_warning_and_parts_left_out() {
    let mut bytes = keep_obj(|point| point);
    bytes.extend(b"v 9e4 0 0\nv 9e4 1 0\nv 9e4 0 1\nf -1 -2 -3\nf 1 1 2\n");
    let warnings = format!("{:?}", on_level("a.obj", &bytes, "up = 'z'").unwrap().warnings());
    assert!(
        warnings.contains("1 of the level's triangles lie far")
            && warnings.contains("1 of the level's triangles have no area")
    );
    let bare = on_level("a.obj", &bytes, "up = 'z'\nleave_out = ['terrace', 'stair', 'bridge']");
    assert!(bare.unwrap_err().to_string().contains("no ground"));
    assert!(
        on_level("a.obj", &bytes, "up = 'z'\nleave_out = ['terace']")
            .unwrap_err()
            .to_string()
            .contains("did you mean `terrace`?")
    );
    assert!(
        on_level("a.obj", b"v 0 0 0\nv 1 x 0\nv 0 0 0", "")
            .unwrap_err()
            .to_string()
            .contains("line 2: `v 1 x 0`")
    );
}

/// One square of 2 by 2, scaled and lifted by a node's parent, and once more as a lid.
pub fn glb() -> Vec<u8> {
    let json = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0,2]}],"nodes":[{"translation":[20,2.5,0],"children":[1]},
    {"mesh":0,"scale":[-5,1,5]},{"name":"Lid","mesh":0,"translation":[20,4.5,0],"scale":[5,1,5]}],
    "meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":6}]}],"buffers":[{"byteLength":48}],"bufferViews":[{"buffer":0,"byteLength":48}],
    "accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3","min":[-1,0,-1],"max":[1,0,1]}]}"#;
    let json = format!("{json:width$}", width = json.len().next_multiple_of(4));
    let corners =
        [-1.0_f32, 0.0, -1.0, -1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.0, -1.0].map(f32::to_le_bytes);
    let word = |number: usize| (number as u32).to_le_bytes();
    [
        b"glTF",
        &word(2),
        &word(76 + json.len()),
        &word(json.len()),
        b"JSON",
        json.as_bytes(),
        &word(48),
        b"BIN\0",
        corners.as_flattened(),
    ]
    .concat()
}

#[test]
fn a_glb_is_read_with_its_nodes() {
    assert_eq!(spawn_height(on_level("a.glb", &glb(), "")), 4.5);
    assert_eq!(spawn_height(on_level("a.glb", &glb(), "leave_out = ['Lid']")), 2.5);
}

#[test]
fn feet_stay_on_the_stair_and_storeys_ignore_each_other() {
    let text = example("levels/bridge.toml")
        .replace("ends = [[7, -8, 0]", "until = 0\nends = [[7, -8, 0]");
    let scene = Files(&[("scene.toml", text.as_bytes()), ("keep.obj", &keep_obj(|point| point))])
        .scene(None)
        .unwrap();
    let recording = Recording::play(&scene);
    let on_stair: Vec<[f64; 3]> = recording
        .frames
        .iter()
        .flatten()
        .map(|agent| agent.position)
        .filter(|[x, y, _]| (0.0..8.0).contains(x) && y.abs() < 2.3)
        .collect();
    assert!(
        on_stair.len() > 1000
            && on_stair.iter().all(|[x, _, z]| (z - 0.18 * (x / 0.4).ceil()).abs() <= 0.181)
    );
    assert!(
        recording
            .frames
            .iter()
            .flatten()
            .all(|agent| agent.group == 0 || agent.position[2].abs() < 1e-9)
    );

    let stacked = "duration = 2\nground = { level = 'keep.obj', up = 'z' }\ngroup = [{ name = 'a', kind = 'crowd', positions = [[0, 12], [0, 12, 3.6]] }]";
    let recording = Recording::play(
        &Files(&[("scene.toml", stacked.as_bytes()), ("keep.obj", &keep_obj(|point| point))])
            .scene(None)
            .unwrap(),
    );
    assert_eq!(recording.at(2.0, 0), recording.at(2.0, 1));
}
