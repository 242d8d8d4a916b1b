//! No one starts in mid-air or in a wall, and what has no z stands on the ground.

use muster_geom::DVec3;
use muster_scene::{Fault, Scene};

use crate::recording::{Files, Recording, point, scene};
use crate::statistics::{max, min};

/// An OBJ file with z up, of rectangles `[west, south, east, north]` with their z at west and east.
fn floors(rectangles: &[([f64; 4], [f64; 2])]) -> String {
    let face = |&([w, s, e, n], [west, east]): &([f64; 4], [f64; 2])| {
        format!(
            "v {w} {s} {west}\nv {e} {s} {east}\nv {e} {n} {east}\nv {w} {n} {west}\nf -4 -3 -2 -1\n"
        )
    };
    rectangles.iter().map(face).collect()
}

fn on_level(level: &str, keys: &str) -> Result<Scene, Fault> {
    let text = format!("ground = {{ level = 'a.obj', up = 'z' }}\n{keys}");
    Files(&[("scene.toml", text.as_bytes()), ("a.obj", level.as_bytes())]).scene(None)
}

/// Its z is 12 + x / 2.
fn hill() -> String {
    floors(&[([-20.0, -20.0, 20.0, 20.0], [2.0, 22.0])])
}

fn group(keys: &str) -> String {
    format!("duration = 0\ngroup = [{{ name = 'a', {keys} }}]\n")
}

#[test]
fn any_kind_of_start_off_the_ground_is_refused() {
    for keys in [
        "kind = 'formation', count = 25, at = [-60, 0]",
        "kind = 'formation', count = 25, at = [-60, 0], from = 2",
        "kind = 'crowd', count = 25, at = [-60, 0]",
        "kind = 'herd', count = 1, at = [-60, 0]",
        "kind = 'crowd', positions = [[0, 0], [-60, 0]]",
    ] {
        for scene in [
            scene(&(group(keys) + "ground = { size = [40, 40] }")),
            on_level(&hill(), &group(keys)),
        ] {
            assert!(scene.unwrap_err().remedy().contains("onto open ground"), "{keys}");
        }
    }
    let too_many =
        group("kind = 'formation', count = 400, at = [0, 0]") + "ground = { size = [6, 6] }";
    assert!(scene(&too_many).unwrap_err().cause().contains("no free room for 400"));
}

#[test]
fn a_start_in_an_obstacle_moves_out_of_it() {
    for keys in [
        "kind = 'crowd', positions = [[1, 0], [0, -1]]",
        "kind = 'crowd', count = 1, at = [0.1, 0]",
        "kind = 'formation', count = 100, at = [0.1, 0]",
        "kind = 'flock', positions = [[1, 0, 4]], altitude = [2, 6]",
    ] {
        let text =
            group(keys) + "obstacle = [{ circle = { at = [0, 0], radius = 3 }, height = 20 }]";
        let distances =
            Recording::of(&text).frames[0].iter().map(|it| point(it).length()).collect::<Vec<_>>();
        assert!((3.29..4.0).contains(&min(distances.into_iter())), "{keys}");
    }
}

#[test]
fn a_formation_that_is_larger_than_its_hall_starts_on_the_hall_s_floor() {
    // An L of two halls, a floor that cannot be reached beside them, and a cellar under all.
    let level = floors(&[
        ([-4.0, -4.0, 4.0, 4.0], [10.0; 2]),
        ([0.0, 4.0, 4.0, 14.0], [10.0; 2]),
        ([5.0, -9.0, 12.0, 9.0], [10.0; 2]),
        ([-20.0, -20.0, 20.0, 20.0], [0.0; 2]),
    ]);
    let scene =
        on_level(&level, &group("kind = 'formation', count = 110, at = [0, 0, 10]")).unwrap();
    let starts: Vec<DVec3> = scene.world().positions().iter().map(|&it| it.into()).collect();
    for (index, start) in starts.iter().enumerate() {
        let is_in_halls = start.abs().truncate().max_element() < 4.0
            || ((0.0..4.0).contains(&start.x) && (0.0..14.0).contains(&start.y));
        assert!(is_in_halls && start.z == 10.0, "{start}");
        assert!(starts[..index].iter().all(|other| other.distance(*start) > 0.59), "{start}");
    }
}

#[test]
fn a_formation_starts_on_a_slope_with_every_foot_on_it() {
    for at in ["[0, 0]", "[0, 0, 12]"] {
        let scene =
            on_level(&hill(), &group(&format!("kind = 'formation', count = 400, at = {at}")))
                .unwrap();
        assert!(
            max(scene.world().positions().iter().map(|[x, _, z]| (z - 12.0 - x / 2.0).abs()))
                < 0.01
        );
    }
}

#[test]
fn an_obstacle_and_a_camera_without_a_z_stand_on_a_hill() {
    let keys = "duration = 12
obstacle = [{ name = 'o', circle = { at = [0, 0], radius = 2 } }, { box = { at = [0, 12], size = [30, 1] } }]
edit = [{ time = 11.9, obstacle = 'o', circle = { at = [-12, -9], radius = 2 } }]
group = [{ name = 'a', kind = 'crowd', positions = [[-5, 0]] }]
order = [{ group = 'a', go = { to = [5, 0] } }]
camera = [{ at = [4, -9], look_at = [-4, 0] }, { at = [-30, 0], look_at = 'a' }]";
    let scene = on_level(&hill(), keys).unwrap();
    let recording = Recording::play(&scene);
    assert!(min(recording.frames.iter().map(|frame| point(&frame[0]).length())) > 2.29);
    assert!(recording.at(12.0, 0).x > 4.9);
    let spans = recording.info.props.iter().map(|prop| prop.obstacle().unwrap().span());
    let rounded = |z: f64| (z * 10.0).round() / 10.0;
    assert_eq!(
        Vec::from_iter(spans.map(|it| it.map(rounded))),
        [[11.0, 16.0], [4.5, 22.5], [5.0, 10.0]]
    );
    let cameras = scene.play().camera_poses();
    assert_eq!(
        [cameras[0].eye.z, cameras[0].target.z, cameras[1].eye.z].map(rounded),
        [15.7, 11.7, 3.7]
    );
}

#[test]
fn an_obstacle_stands_on_the_storey_that_its_z_picks_and_else_on_the_lowest() {
    let level = floors(&[([-9.0, -9.0, 9.0, 9.0], [5.0; 2]), ([-9.0, -1.0, 9.0, 1.0], [10.0; 2])]);
    let span = |obstacle: muster::Obstacle| {
        let mut world = on_level(&level, "duration = 0").unwrap().world().clone();
        world.add_obstacle(obstacle).unwrap();
        world.obstacles().next().unwrap().1.span()
    };
    let at = |at: muster::Point| muster::Obstacle::new(muster::Area::circle(at, 3.0));
    assert_eq!(span(at([0.0, 0.0].into())), [5.0, 8.0]);
    assert_eq!(span(at([0.0, 0.0, 10.0].into())), [10.0, 13.0]);
    assert_eq!(span(at([0.0, 0.0].into()).base(0.0)), [0.0, 3.0]);
}

#[test]
fn a_stream_that_is_too_fast_for_its_area_enters_as_fast_as_fits_and_warns() {
    let run = |rate: u32| {
        let recording = Recording::of(&format!(
            "duration = 10\nfps = 1
group = [{{ name = 'a', kind = 'crowd', count = 6000, rate = {rate}, area = {{ box = {{ at = [0, 0], size = [3, 3] }} }} }}]
order = [{{ group = 'a', go = {{ to = [90, 0] }} }}]"
        ));
        (recording.frames[10].len(), recording.warnings)
    };
    assert_eq!(run(2), (20, Vec::new()));
    for (entered, warnings) in [50, 200, 1000].map(run) {
        assert!(entered > 80, "{entered}");
        assert!(warnings.len() == 1 && warnings[0].contains("too little room"), "{warnings:?}");
    }
}
