//! Tile maps, levels and characters.

use muster::{Level, TileMap};
use muster_geom::DVec3;
use muster_scene::{Fault, LevelOptions, Survey};

use super::samples::{MAP, OBJ, gltf};
use super::{assert_says, saved_variants};
use crate::recording::Files;
use crate::statistics::max;

fn survey(name: &str, bytes: &[u8]) -> Result<Survey, Fault> {
    Survey::read(name, &Files(&[(name, bytes)]), &LevelOptions::default())
}

/// How much of a level faces up and how much down, as seen from above, and its highest point.
fn measures(name: &str, bytes: &[u8]) -> [f64; 3] {
    let (level, mut sums) = (survey(name, bytes).unwrap().shot_info.level.unwrap(), [0.0; 3]);
    for [a, b, c] in level.triangles().map(|corners| corners.map(DVec3::from)) {
        let area = (b - a).cross(c - a).z / 2.0;
        sums[usize::from(area < 0.0)] += area.abs();
        sums[2] = a.max(b).max(c).z.max(sums[2]);
    }
    sums
}

#[test]
fn a_tile_map_is_the_same_however_it_is_saved() {
    let expected = TileMap::new(5, 3, |column, row| column != 3 && (column != 1 || row == 0));
    let typed = "Map of the yard\n\nTYPE octile\nWidth: 5\nHeight\t3\nMap\n.@.@. \n\n.T.@g\n...@.";
    for bytes in saved_variants(MAP).into_iter().chain([typed.into()]) {
        assert_eq!(survey("a.MAP", &bytes).unwrap().tile_map(), expected.as_ref().ok());
    }
    assert_says(survey("a.map", format!("{MAP}.....").as_bytes()), "a.map:8:");
}

#[test]
fn an_obj_is_the_same_however_it_is_saved_and_a_face_keeps_its_notch() {
    let others = [
        OBJ.replace('.', ","),
        OBJ.to_uppercase().replace(' ', "\t"),
        OBJ.replace("3//1 ", "3//1 \\\n"),
        OBJ.replace('\n', " # note\n"),
        format!("The yard\nusemtl\nvt 0.5\nvn -1.#IND 0 0\n{OBJ}"),
    ];
    for bytes in saved_variants(OBJ).into_iter().chain(others.map(Vec::from)) {
        assert_eq!(measures("a.obj", &bytes), [36.0 - 3.5 * 3.5 + 0.5, 0.0, 3.0]);
    }
}

#[test]
fn a_gltf_is_the_same_level_and_character_however_it_is_saved() {
    let scene = b"duration = 0\ngroup = [{ name = 'a', kind = 'crowd', at = [0, 0], count = 1, model = 'a.gltf' }]";
    let with_points = gltf().replace(":0,", ":0.0,").replace(":4,", ":4.0,");
    for bytes in saved_variants(&gltf()).into_iter().chain([with_points.into()]) {
        assert_eq!(measures("a.gltf", &bytes), [16.0, 0.0, 3.0]);
        let scene = Files(&[("scene.toml", scene), ("a.gltf", &bytes)]).scene(None).unwrap();
        let models = scene.shot_info().models;
        let character = models[1].character.as_ref().unwrap();
        assert_eq!(character.copyright.as_deref(), Some("René"));
        assert_eq!(character.primitives[0].triangles, [[0, 1, 2], [0, 2, 3]]);
    }
    assert_says(survey("a.gltf", gltf().replace("[0]}],\n", "[0],}],\n").as_bytes()), "at line 1");
}

#[test]
fn a_level_is_the_first_scene_of_which_anything_is_left() {
    let text = gltf()
        .replace(r#""scenes":[{"nodes":[0]}]"#, r#""scenes":[{"nodes":[2]},{"nodes":[2,0]}]"#)
        .replace(r#"[0,0,0,1]}]"#, r#"[0,0,0,1]},{"name":"guide","mesh":0}]"#);
    let top = |leave_out: Vec<String>| {
        let options = LevelOptions { leave_out, ..LevelOptions::default() };
        let survey = Survey::read("a.gltf", &Files(&[("a.gltf", text.as_bytes())]), &options);
        let level = survey.unwrap().shot_info.level.unwrap();
        max(level.triangles().flatten().map(|[.., z]| z))
    };
    assert_eq!([top(Vec::new()), top(vec!["guide".into()])], [1.0, 3.0]);
}

#[test]
fn a_baked_level_that_was_saved_as_text_is_refused() {
    let level: Level = survey("a.obj", OBJ.as_bytes()).unwrap().shot_info.level.unwrap();
    let bytes = level.to_bytes();
    assert_eq!(measures("a.NavMesh", &bytes), measures("a.obj", OBJ.as_bytes()));
    assert_says(survey("a.navmesh", &[&bytes[..20], b"\r", &bytes[20..]].concat()), "damaged");
}
