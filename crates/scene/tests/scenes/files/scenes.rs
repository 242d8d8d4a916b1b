//! The scene file itself.

use muster_scene::{Folder, Scene};

use super::samples::read;
use super::{assert_says, saved_variants};
use crate::recording::examples;

const SCENE: &str = r#"duration = 1
[ground]
size = [20.5, 10]
[[group]]
name = "Légion"
kind = "formation"
shape = { kind = "wedge" }
count = 3
at = [2, 0]
speed = 1.5
"#;

#[test]
fn a_scene_is_the_same_however_it_is_saved_and_in_any_letter_case() {
    let shouted = SCENE.to_uppercase().replace("LÉGION", "Légion");
    let clean = read(SCENE.as_bytes()).unwrap().world().state_hash();
    for bytes in saved_variants(SCENE).into_iter().chain([shouted.into()]) {
        let scene = read(&bytes).unwrap();
        assert_eq!(
            (scene.world().state_hash(), scene.shot_info().groups),
            (clean, vec!["Légion".into()])
        );
    }
}

#[test]
fn a_slip_of_the_keyboard_is_named() {
    for (right, wrong, remedy) in [
        ("speed = 1.5", "speed = 1,5", "decimals with a point"),
        ("speed = 1.5", "speed\u{a0}= 1.5", "special space"),
        ("speed = 1.5", "speed = 1.5\nSpeed = 2", "`speed` is given twice"),
        ("[2, 0]", "[−2, 0]", "plain `-`"),
        ("\"Légion\"", "“Légion”", "straight quotes"),
        ("duration", "My first scene\nduration", "start the line with `#`"),
        ("size = [20.5, 10]", r#"map = "maps\one.map""#, "`/` between folders"),
        ("size = [20.5, 10]", r#"map = "maps\town.map""#, "`/` between folders"),
    ] {
        assert_says(read(SCENE.replace(right, wrong).as_bytes()), remedy);
    }
}

#[test]
fn a_file_is_found_by_its_name_on_windows() {
    let found = Scene::read(r"crowds\face_to_face.toml", &Folder::new(examples()), None);
    assert_eq!(found.unwrap().world().ids().len(), 2);
}

#[test]
fn a_scene_in_the_code_page_of_a_windows_keeps_its_names() {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
    for (encoding, comment, name) in [
        (GBK, "士兵站在广场中间", "军队"),
        (BIG5, "士兵站在廣場中間", "軍隊"),
        (SHIFT_JIS, "兵士が広場に立っている", "軍隊"),
        (EUC_KR, "병사들이 광장에 서 있다", "군대"),
        (WINDOWS_1251, "Солдаты стоят на площади", "Армия"),
        (WINDOWS_1250, "Żołnierze stoją na placu", "Oddział"),
        (WINDOWS_1252, "90° – Straße, 3 × 4 m²", "Fußvolk"),
        (WINDOWS_1252, "", "Bürger"),
        (WINDOWS_1252, "", "Niños"),
    ] {
        let text = format!("# {comment}\r\n{}", SCENE.replace("Légion", name));
        assert_eq!(read(&encoding.encode(&text).0).unwrap().shot_info().groups, [name]);
    }
}
