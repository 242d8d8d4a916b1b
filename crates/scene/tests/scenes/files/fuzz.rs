//! Every reader takes damaged files without a panic. `MUSTER_FUZZ=100` tries 100 times as many.

use std::panic::{AssertUnwindSafe, catch_unwind};

use muster::Lanes;
use muster_geom::Random;
use muster_nav::{Body, Method};
use muster_scene::{Fault, LevelOptions, Player, Scene, Survey};
use muster_shot::Overlays;

use super::samples::{self, MAP, OBJ, SCEN, SVG, TABLE};
use super::{archives, fbx, gltf};
use crate::recording::Files;

const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "5",
    "-1",
    "0.001",
    "0.5",
    "17",
    "255",
    "65536",
    "4294967295",
    "1e-300",
    "1e39",
    "1e308",
    "18446744073709551615",
    "nan",
    "inf",
    "",
];
const TOKENS: &[&str] = &[
    "-", "e9", ".", ",", ";", "\t", " ", "\n", "\"", "'", "\\", "/", "#", "=", "[", "]", "[]", "{",
    "}", "{}", "(", "é", "\0", "null",
];

/// Changes a number, a byte or a range of bytes, from one to three times.
fn mutated(sample: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..=random.below(5) / 2 {
        let at = random.below(bytes.len());
        let range = at..bytes.len().min(at + random.below(40));
        let is_digit = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
        let (place, new): (_, Vec<u8>) = match random.below(10) {
            0 => (range, Vec::new()),
            1 => (at..at, bytes[range].into()),
            2 => (at..at + 1, vec![random.bits() as u8]),
            3 | 4 => (at..at + random.below(2), TOKENS[random.below(TOKENS.len())].into()),
            _ => {
                let start = at + bytes[at..].iter().position(is_digit).unwrap_or(0);
                let length = bytes[start..].iter().take_while(|byte| is_digit(byte)).count();
                (start..start + length, NUMBERS[random.below(NUMBERS.len())].into())
            }
        };
        bytes.splice(place, new);
        bytes.extend(bytes.is_empty().then_some(b' '));
    }
    bytes
}

/// Tries this many seeds, and fails with the seeds that panic. `attempt` returns whether its input was
/// accepted. Both outcomes must occur, or the damage does not reach far into the reader.
pub fn survives(rounds: u64, attempt: impl Fn(&mut Random) -> bool) {
    let times = std::env::var("MUSTER_FUZZ").map_or(1, |times| times.parse().unwrap());
    let (mut panicked, mut outcomes) = (Vec::new(), [0; 2]);
    for seed in 0..rounds * times {
        match catch_unwind(AssertUnwindSafe(|| attempt(&mut Random::keyed(&[seed])))) {
            Ok(is_accepted) => outcomes[usize::from(is_accepted)] += 1,
            Err(_) => panicked.push(seed),
        }
    }
    assert!(panicked.is_empty(), "these seeds panic: {panicked:?}");
    assert!(outcomes.iter().all(|&count| count > rounds / 50), "{outcomes:?}");
}

fn is_accepted<T>(outcome: Result<T, Fault>) -> bool {
    outcome.inspect_err(|fault| assert!(fault.to_string().contains("help: "))).is_ok()
}

fn play_first_frames(scene: Result<Scene, Fault>) -> Result<(), Fault> {
    let scene = scene?;
    let mut player = Player::new(&scene, Lanes::Widest, Overlays::default());
    for _ in 0..4 {
        let figures = player.next_frame()?.into_iter().flat_map(|frame| &frame.agents);
        assert!(figures.flat_map(|figure| figure.position).all(f64::is_finite));
    }
    Ok(())
}

fn fuzz_file_of_scene(rounds: u64, keys: &str, name: &str, sample: &[u8]) {
    let text = format!("duration = 0.1\n[[group]]\nname = 'a'\n{keys}");
    survives(rounds, |random| {
        let files = [("scene.toml", text.as_bytes()), (name, &mutated(sample, random))];
        is_accepted(play_first_frames(Files(&files).scene(None)))
    });
}

/// Reads a ground, and finds a route on it.
fn survey_is_accepted(name: &str, bytes: &[u8]) -> bool {
    let survey = Survey::read(name, &Files(&[(name, bytes)]), &LevelOptions::default());
    is_accepted(survey.map(|mut survey| {
        let mesh = survey.terrain.mesh(body()).ok()?;
        let [from, to] = [[0.5, -0.5], [2.5, 0.5]].map(|point| mesh.nearest(point));
        mesh.route(from?, to?, Method::Shortest)
    }))
}

fn body() -> Body {
    Body::new(0.3, 1.8).unwrap()
}

#[test]
fn scenes() {
    // A large count is valid, and only makes the test slow.
    let is_large = |text: &[u8]| String::from_utf8_lossy(text).contains("count = 65536");
    let scenes = samples::scenes();
    survives(2000, |random| {
        let text = mutated(scenes[random.below(scenes.len())].as_bytes(), random);
        !is_large(&text) && is_accepted(play_first_frames(samples::read(&text)))
    });
}

#[test]
fn tables() {
    let keys = "kind = 'crowd'\npositions = 'a.csv'\n[[order]]\ngroup = 'a'\ntrack = 'a.csv'";
    fuzz_file_of_scene(1000, keys, "a.csv", TABLE.as_bytes());
    for sample in [SCEN, "Start X;start_y;goal_x;goal_y (m)\n1.234,5;1,234;\"3\";4\n# end"] {
        survives(2000, |random| {
            is_accepted(Survey::queries(
                "a",
                &Files(&[("a", &mutated(sample.as_bytes(), random))]),
                None,
            ))
        });
    }
}

#[test]
fn tile_maps() {
    survives(2000, |random| survey_is_accepted("a.map", &mutated(MAP.as_bytes(), random)));
}

#[test]
fn levels() {
    let (gltf, glb) = (samples::gltf(), crate::levels::glb());
    for (name, sample) in [("a.obj", OBJ.as_bytes()), ("a.gltf", gltf.as_bytes()), ("a.glb", &glb)]
    {
        survives(300, |random| survey_is_accepted(name, &mutated(sample, random)));
    }
    for sample in gltf::samples() {
        survives(150, |random| survey_is_accepted("a.gltf", &mutated(sample.as_bytes(), random)));
    }
}

#[test]
fn baked_levels_whose_checksums_are_forged() {
    const BODY: usize = 17;
    let survey =
        Survey::read("a.obj", &Files(&[("a.obj", OBJ.as_bytes())]), &LevelOptions::default());
    let level = survey.unwrap().shot_info.level.unwrap();
    level.bake(body()).unwrap();
    let sample = level.to_bytes();
    survives(1000, |random| {
        let mut bytes = sample.clone();
        for _ in 0..=random.below(3) {
            bytes[BODY + random.below(sample.len() - BODY)] ^= 1 << random.below(8);
        }
        let sum = crc32fast::hash(&bytes[BODY..]);
        bytes[BODY - 4..BODY].copy_from_slice(&sum.to_le_bytes());
        let scene =
            ["duration = 1\nfps = 4\nground = { level = 'a.navmesh' }", samples::WALKER].join("\n");
        let files = Files(&[("scene.toml", scene.as_bytes()), ("a.navmesh", &bytes)]);
        survey_is_accepted("a.navmesh", &bytes) && is_accepted(play_first_frames(files.scene(None)))
    });
}

#[test]
fn characters() {
    let keys = "kind = 'crowd'\npositions = [[0, 0]]\nmodel = 'a.gltf'\n[[order]]\ngroup = 'a'\ngo = { to = [9, 0] }";
    fuzz_file_of_scene(1000, keys, "a.gltf", samples::gltf().as_bytes());
    for sample in gltf::samples() {
        fuzz_file_of_scene(
            300,
            &keys.replace("'a.gltf'", "'a.gltf'\naltitude = [2, 3]").replace("crowd", "flock"),
            "a.gltf",
            sample.as_bytes(),
        );
    }
}

#[test]
fn fbx_files() {
    let (sample, keys) = (fbx::SLAB.as_bytes(), "kind = 'crowd'\npositions = [[0, 0]]\nmodel = ");
    survives(200, |random| survey_is_accepted("a.fbx", &mutated(sample, random)));
    fuzz_file_of_scene(500, &format!("{keys}{{ file = 'a.fbx', run = 'a.fbx' }}"), "a.fbx", sample);
}

#[test]
fn archives() {
    let sample = archives::zipped(&archives::AS_SAVED);
    survives(2000, |random| is_accepted(archives::read(&mutated(&sample, random))));
}

#[test]
fn drawings_and_images() {
    let keys = |kind: &str| {
        let order = format!(
            "group = 'a'\ntime = 0.1\nform = {{ shape = {{ kind = '{kind}', file = 'f' }} }}"
        );
        format!("kind = 'formation'\npositions = [[0, 0]]\n[[order]]\n{order}")
    };
    fuzz_file_of_scene(100, &keys("svg"), "f", SVG.as_bytes());
    let css = "<style>:root { --a: var(--b, 1) } @media print { g { fill: red } } g > path { stroke-width: var(--a) }</style><g ";
    fuzz_file_of_scene(100, &keys("svg"), "f", SVG.replace("<g ", css).as_bytes());
    fuzz_file_of_scene(100, &keys("image"), "f", &samples::picture(image::ImageFormat::Jpeg));
}
