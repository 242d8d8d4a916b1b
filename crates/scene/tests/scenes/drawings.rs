//! Shapes from files.

use muster_scene::{Fault, Scene};

use crate::recording::{Files, Recording};
use crate::statistics::max;

pub fn formation_from_file(shape: &str, name: &str, bytes: &[u8]) -> Result<Scene, Fault> {
    let text = format!(
        "duration = 0\ngroup = [{{ name = 'a', kind = 'formation', count = 90, at = [0, 0], shape = {shape} }}]"
    );
    Files(&[("scene.toml", text.as_bytes()), (name, bytes)]).scene(None)
}

/// How many agents stand in the north-east, north-west, south-west and south-east.
pub fn quadrant_counts(scene: Result<Scene, Fault>) -> [usize; 4] {
    let scene = scene.unwrap();
    [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(|[east, north]| {
        scene
            .world()
            .positions()
            .iter()
            .filter(|[x, y, _]| x * east > 0.0 && y * north > 0.0)
            .count()
    })
}

#[test]
fn a_drawing_and_an_image_lie_as_they_are_seen_and_white_is_paper() {
    let svg = br#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="8" height="8" fill="red"/>
        <g transform="translate(4 0)"><rect width="4" height="4" fill="white"/></g></svg>"#;
    let mut png = Vec::new();
    let pixels =
        image::GrayImage::from_fn(8, 8, |x, y| [if x >= 4 && y < 4 { 255 } else { 40 }].into());
    pixels.write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png).unwrap();
    for (kind, bytes) in [("svg", &svg[..]), ("image", &png)] {
        let shape = format!("{{ kind = '{kind}', file = 'f' }}");
        let [empty, rest @ ..] = quadrant_counts(formation_from_file(&shape, "f", bytes));
        assert!(
            empty == 0 && rest.iter().all(|count| (26..=34).contains(count)),
            "{kind}: {rest:?}"
        );
        assert!(
            formation_from_file(&shape, "f", &bytes[..50])
                .unwrap_err()
                .to_string()
                .contains("cannot be read")
        );
    }
}

#[test]
fn text_can_be_set_in_another_font() {
    let shape = "{ kind = 'text', text = 'I', font = 'f.ttf' }";
    let width = |scene: Result<Scene, Fault>| {
        max(scene.unwrap().world().positions().iter().map(|at| at[0]))
    };
    assert!(
        width(formation_from_file(shape, "f.ttf", dejavu::serif::bold()))
            > 1.3 * width(formation_from_file("{ kind = 'text', text = 'I' }", "", b""))
    );
    assert!(
        formation_from_file(shape, "f.ttf", b"no font")
            .unwrap_err()
            .to_string()
            .contains("TrueType")
    );
}

/// The letter yod is a short stroke at the top of the line, and a final nun reaches below the line.
#[test]
fn hebrew_reads_from_the_right() {
    let shape = "{ kind = 'text', text = '\u{5D9} \u{5DF}' }";
    let [north_east, _, south_west, south_east] =
        quadrant_counts(formation_from_file(shape, "", b""));
    assert!(north_east > 10 && south_west > 10 && south_east == 0);
}

#[test]
fn a_change_that_is_too_quick_is_a_warning_with_the_least_time() {
    let text = "duration = 3\ngroup = [{ name = 'a', kind = 'formation', count = 50, at = [0, 0] }]\norder = [{ group = 'a', form = { shape = { kind = 'ring' }, duration = 1 } }]";
    let warning = Recording::of(text).warnings.concat();
    let least = warning.split("give a `duration` of ").nth(1).unwrap().split(' ').next().unwrap();
    assert!(
        Recording::of(&text.replace("duration = 1", &format!("duration = {least}")))
            .warnings
            .is_empty()
    );
}
