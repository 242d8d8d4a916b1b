//! Looks, cameras, the pre-roll and the choice of frames.

use muster::{Gait, Lanes};
use muster_scene::Player;
use muster_shot::model::BuiltinFigure;
use muster_shot::{AgentSample, Overlays};

use crate::recording::{Recording, point, scene};
use crate::statistics;

const TOWN: &str = r#"
[[group]]
name = "town"
kind = "crowd"
count = 400
at = [0, 0]
scale = [0.8, 1.2]
model = [{ figure = "walker", share = 3 }, { figure = "animal", size = 1 }]
"#;

const WALK: &str = r#"
duration = 4
obstacle = [{ box = { at = [0, 9], size = [1, 1] }, from = 2 }]
group = [{ name = "a", kind = "crowd", positions = [[0, 0]] }]
order = [{ group = "a", time = 0, go = { to = [90, 0] } }, { group = "a", time = 2, halt = true }]
camera = [{ follow = "a", offset = [0, -5, 2] }]
"#;

fn appearances(text: &str, seed: u64) -> Vec<(BuiltinFigure, f32)> {
    let recording = Recording::seeded(&format!("duration = 0\n{text}"), Some(seed));
    let town =
        recording.frames[0].iter().filter(|agent| recording.info.group_name(agent.group) == "town");
    town.map(|agent| {
        (recording.info.models[agent.appearance.model as usize].figure, agent.appearance.size)
    })
    .collect()
}

#[test]
fn models_come_by_their_shares_and_sizes_fill_their_range() {
    let (walkers, animals): (Vec<_>, Vec<_>) =
        appearances(TOWN, 1).into_iter().partition(|agent| agent.0 == BuiltinFigure::Walker);
    assert!((270..330).contains(&walkers.len()), "{}", walkers.len());
    for (appearances, size) in [(walkers, 1.8), (animals, 1.0)] {
        let scales = appearances.iter().map(|appearance| f64::from(appearance.1) / size);
        let (min, max) = (statistics::min(scales.clone()), statistics::max(scales));
        assert!((0.8..0.82).contains(&min) && (1.18..1.2).contains(&max), "{min} {max}");
    }
}

#[test]
fn a_member_keeps_its_looks_whatever_else_changes() {
    let expected = appearances(TOWN, 1);
    let other = "[[group]]\nname = 'other'\nkind = 'crowd'\ncount = 7\nat = [90, 0]\n";
    assert_eq!(appearances(&format!("{other}{TOWN}"), 1), expected);
    assert_eq!(appearances(&TOWN.replace("400", "500"), 1)[..400], expected);
    assert_ne!(appearances(TOWN, 2), expected);
}

#[test]
fn a_preroll_starts_the_first_orders_early_and_moves_no_later_time() {
    let (still, rolling) = (Recording::of(WALK), Recording::of(&format!("preroll = 3{WALK}")));
    assert_eq!((still.frames[0][0].gait, rolling.frames[0][0].gait), (Gait::Stand, Gait::Walk));
    for seconds in [1.0, 2.0, 4.0] {
        let lead = rolling.at(seconds, 0).x - still.at(seconds, 0).x;
        assert!((lead - 3.0 * 1.4).abs() < 0.01, "{lead}");
    }
    assert_eq!((rolling.frames.len(), rolling.info.props[0].from), (121, 2.0));
}

#[test]
fn a_preroll_moves_no_track() {
    let group = "group = [{ name = 'a', kind = 'crowd', positions = [[0, 0]] }]";
    let order = "order = [{ group = 'a', track = [[1, 0, 0], [5, 4, 0]] }]";
    let recording = Recording::of(&format!("duration = 5\npreroll = 7\n{group}\n{order}"));
    assert!((recording.at(3.0, 0).x - 2.0).abs() < 0.1, "{}", recording.at(3.0, 0));
}

#[test]
fn animation_and_cameras_are_the_same_at_any_rate_and_in_any_range() {
    let at_two_seconds = |fps: f64, first: u64| {
        let mut scene = scene(WALK).unwrap();
        scene.set_fps(fps).and_then(|()| scene.set_frames(first, Some(2 * fps as u64))).unwrap();
        let (mut player, mut count) = (Player::new(&scene, Lanes::Widest, Overlays::default()), 0);
        while player.next_frame().unwrap().is_some() {
            count += 1;
        }
        assert_eq!(count, scene.shot_info().frames);
        let (agent, camera): (AgentSample, _) =
            (player.frame().agents[0], player.frame().cameras[0]);
        (player.frame().time, point(&agent), agent.animation.strides, camera.eye)
    };
    let expected = at_two_seconds(30.0, 0);
    assert_eq!([at_two_seconds(7.0, 0), at_two_seconds(100.0, 190)], [expected; 2]);
    let trail = expected.1.x - expected.3.x;
    assert!((trail - 0.5 * 1.4).abs() < 0.02, "the camera is {trail} m behind");
}

#[test]
fn each_fault_has_its_remedy() {
    let sound = format!("duration = 1\ncamera = [{{ at = [9, 9, 2], look_at = 'town' }}]{TOWN}");
    assert!(scene(&sound).is_ok());
    for (right, wrong, remedy) in [
        ("[0.8, 1.2]", "[1.2, 0.8]", "the lower number first"),
        ("[0.8, 1.2]", "nan", "from 0.01 to 100"),
        ("scale = [0.8, 1.2]", "colour = 'red'", "as in \"#C8402B\""),
        ("share = 3", "share = 0", "from 0.001"),
        ("size = 1", "sise = 1", "did you mean `size`?"),
        ("'town' }", "'twon' }", "did you mean `town`?"),
        ("'town' }", "[9, 9, 2] }", "move it away"),
        ("'town' }", "'town', lens = 0 }", "from 4 to 2000 mm"),
        (", look_at = 'town'", "", "as in `look_at"),
        ("at = [9, 9, 2], ", "", "a group to `follow`"),
        ("duration = 1", "duration = 1\npreroll = -1", "from 0 to"),
    ] {
        let said = scene(&sound.replace(right, wrong)).unwrap_err().to_string();
        assert!(said.contains(remedy) && said.contains("scene.toml:"), "{said}");
    }
}

#[test]
fn a_camera_passes_smoothly_through_its_keys() {
    let keys = "keys = [{ time = 0.5, at = [0, -9, 1] }, { time = 1.5, at = [6, -9, 1] }, { time = 3, at = [20, 0, 9] }]";
    let cameras = format!(
        "camera = [{{ look_at = 'a', {keys} }}, {{ follow = 'a', {} }}, {{ follow = 'a', offset = [0, 0, 0], look_at = [0, 0] }}]",
        keys.replace("at =", "offset =")
    );
    let text = WALK.replace("camera = ", &format!("{cameras}\n#"));
    let keyed = scene(&text).unwrap();
    let mut player = Player::new(&keyed, Lanes::Widest, Overlays::default());
    let frames: Vec<_> =
        std::iter::from_fn(|| player.next_frame().unwrap().map(|it| it.cameras.clone())).collect();
    for (frame, at) in [(0, [0, -9, 1]), (15, [0, -9, 1]), (45, [6, -9, 1]), (120, [20, 0, 9])] {
        let ([fixed, following, centre], at) =
            (frames[frame].as_array().unwrap(), at.map(f64::from));
        assert!(fixed.eye.distance(at.into()) < 1e-9);
        assert!((following.eye - centre.eye).distance(at.into()) < 1e-9);
        assert!(fixed.target.distance(centre.eye) < 1e-9);
    }
    for [a, b, c] in frames.array_windows().map(|all| all.each_ref().map(|it| it[0].eye)) {
        assert!(b.z >= 1.0 - 1e-9 && (a - 2.0 * b + c).length() < 0.05);
    }
    let fault = scene(&text.replace("time = 3", "time = 1")).unwrap_err();
    assert!(fault.to_string().contains("list keys by time"));
}
