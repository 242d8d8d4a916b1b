//! A file of the wrong kind is named as what it is.

use muster_scene::{LevelOptions, Survey};

use super::samples::{MAP, OBJ, SCEN, SVG, picture};
use super::{archives, assert_says};
use crate::recording::Files;

const FBX: &[u8] = b"Kaydara FBX Binary  \0\x1A\0\xE8\x1C\0\0";

#[test]
fn a_scene_or_a_ground_of_another_kind_is_named() {
    let wide: Vec<u8> = "duration = 1".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&str, &[u8], &str); 8] = [
        ("a.blend", b"BLENDER-v402", "it is a Blender file"),
        ("a.obj", FBX, "it is FBX"),
        ("a.dae", b"<?xml version='1.0'?><COLLADA/>", "it is Collada"),
        ("a.toml", b"{\\rtf1 duration = 1}", "it is rich text"),
        ("a.toml", &wide, "UTF-16 without a byte order mark"),
        ("a.toml", &archives::zipped(&[("b", b"c")]), "it is a .zip file"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.bin", b"\x01\x02\0\0\xFE", "it is binary data"),
    ];
    for (name, bytes, words) in cases {
        let files = Files(&[(name, bytes)]);
        assert_says(files.scene(None), words);
        assert_says(Survey::read(name, &files, &LevelOptions::default()), words);
    }
    assert_says(
        Files(&[("a.obj", OBJ.as_bytes())]).scene(None),
        "not a scene: it is Wavefront OBJ",
    );
}

#[test]
fn a_file_that_a_scene_names_is_named_if_it_is_of_another_kind() {
    let group = |keys: &str| format!("group = [{{ name = 'a', kind = 'formation', {keys} }}]");
    let placed = |keys: &str| group(&format!("count = 4, at = [0, 0], {keys}"));
    let (png, glb) = (picture(image::ImageFormat::Png), crate::levels::glb());
    let cases: [(String, &str, &[u8], &str); 9] = [
        ("ground = { level = 'F' }".into(), "a.obj", &glb, "end its name in .glb"),
        ("ground = { level = 'F' }".into(), "a.obj", b"", "it is empty"),
        ("ground = { level = 'F' }".into(), "a.map", MAP.as_bytes(), "it is a tile map"),
        ("ground = { map = 'F' }".into(), "a.png", &png, "not a tile map: it is PNG"),
        (
            placed("model = 'F'"),
            "a.abc",
            b"Ogawa\xFF\0",
            "not a model that Muster reads: it is Alembic",
        ),
        (placed("shape = { kind = 'svg', file = 'F' }"), "a.svg", &png, "it is PNG"),
        (placed("shape = { kind = 'image', file = 'F' }"), "a.png", SVG.as_bytes(), "it is SVG"),
        (
            placed("shape = { kind = 'image', file = 'F' }"),
            "a.png",
            b"RIFF\x1A\0\0\0WEBPVP8L\0",
            "a .webp file",
        ),
        (group("positions = 'F'"), "a.xls", b"\xD0\xCF\x11\xE0\0", "it is a workbook"),
    ];
    for (keys, name, bytes, words) in cases {
        let text = format!("duration = 0\n{}", keys.replace('F', name));
        assert_says(Files(&[("scene.toml", text.as_bytes()), (name, bytes)]).scene(None), words);
    }
}

#[test]
fn a_map_of_another_type_and_queries_for_another_size_are_refused() {
    let survey = |text: &str| {
        Survey::read("a.map", &Files(&[("a.map", text.as_bytes())]), &LevelOptions::default())
    };
    assert_says(survey(&MAP.replace("octile", "hex")), "of the type `hex`");
    let map = survey(MAP).unwrap();
    let queries =
        |text: &str| Survey::queries("a", &Files(&[("a", text.as_bytes())]), map.tile_map());
    assert_eq!(queries(SCEN).unwrap().len(), 1);
    assert_says(queries(&SCEN.replace("5\t3", "10\t6")), "10 by 6 tiles, and the map has 5 by 3");
}
