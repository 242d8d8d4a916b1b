//! Orders and frames come when the scene says.

use muster_geom::dvec2;

use crate::recording::{Files, Recording, example, point};

fn walker(rest: &str) -> Recording {
    Recording::of(&format!(
        "duration = 20\ngroup = [{{ name = 'a', kind = 'crowd', positions = [[0, 0]] }}]\n{rest}"
    ))
}

#[test]
fn an_order_without_a_time_waits_for_the_one_before() {
    let recording = walker(
        "order = [{ group = 'a', go = { to = [7, 0] } }, { group = 'a', go = { to = [7, 7] } }]",
    );
    assert!(
        recording.frames.iter().map(|frame| point(&frame[0])).all(|at| at.y < 0.01 || at.x > 6.9)
    );
    assert!(recording.at(20.0, 0).distance(dvec2(7.0, 7.0)) < 0.05);
}

#[test]
fn an_order_with_a_time_replaces_the_one_before() {
    let recording = walker(
        "order = [{ group = 'a', go = { to = [50, 0] } }, { group = 'a', time = 5, halt = true }]",
    );
    assert!((6.5..7.5).contains(&recording.at(6.0, 0).x));
    assert_eq!(recording.at(6.0, 0), recording.at(20.0, 0));
}

#[test]
fn set_changes_the_pace_and_interrupts_nothing() {
    let recording = walker(
        "order = [{ group = 'a', go = { to = [90, 0] } }, { group = 'a', time = 5, set = { speed = 3 } }]",
    );
    let pace = |from: f64| recording.at(from + 1.0, 0).x - recording.at(from, 0).x;
    assert!((pace(3.0) - 1.4).abs() < 1e-3 && (pace(9.0) - 3.0).abs() < 1e-3);
}

#[test]
fn an_order_without_a_time_does_not_wait_for_a_timed_set() {
    let recording = walker(
        "order = [{ group = 'a', go = { to = [3, 0] } }, { group = 'a', time = 18, set = { speed = 3 } }, { group = 'a', go = { to = [3, 7] } }]",
    );
    assert!(recording.at(15.0, 0).distance(dvec2(3.0, 7.0)) < 0.05);
}

#[test]
fn an_order_without_a_time_is_given_once() {
    let recording = walker(
        "order = [{ group = 'a', time = 10, go = { to = [0, 0] } }, { group = 'a', time = 1, go = { to = [2, 0] } }, { group = 'a', go = { to = [2, 2] } }]",
    );
    assert!(recording.at(9.0, 0).distance(dvec2(2.0, 2.0)) < 0.05);
    assert!(recording.at(20.0, 0).length() < 0.05);
}

#[test]
fn a_formation_marches_whatever_else_it_is_told_in_the_same_step() {
    for change in ["set = { speed = 2 }", "form = { shape = { kind = 'line' }, marching = true }"] {
        let recording = Recording::of(&format!(
            "duration = 20\ngroup = [{{ name = 'a', kind = 'formation', count = 4, at = [0, 0] }}]\norder = [{{ group = 'a', time = 1, go = {{ to = [12, 0] }} }}, {{ group = 'a', time = 1, {change} }}]"
        ));
        assert!(recording.at(20.0, 0).distance(dvec2(12.0, 0.0)) < 2.0, "{change}");
    }
}

#[test]
fn via_is_passed_and_a_track_is_kept_to() {
    let recording = walker("order = [{ group = 'a', go = { to = [10, 0], via = [[5, 8]] } }]");
    assert!(recording.frames.iter().any(|frame| point(&frame[0]).distance(dvec2(5.0, 8.0)) < 0.8));
    let recording = walker("order = [{ group = 'a', track = [[0, 0, 0], [8, 8, 0], [16, 8, 4]] }]");
    for (time, expected) in
        [(4.0, dvec2(4.0, 0.0)), (12.0, dvec2(8.0, 2.0)), (19.0, dvec2(8.0, 4.0))]
    {
        assert!(recording.at(time, 0).distance(expected) < 0.05, "at {time} s");
    }
}

#[test]
fn the_motion_does_not_depend_on_fps() {
    let text = example("crowds/gather.toml").replace("duration = 45", "duration = 10");
    let [slow, odd, fast] =
        [2, 25, 60].map(|fps| Recording::of(&text.replace("fps = 10", &format!("fps = {fps}"))));
    for (second, index) in
        (0..=10).flat_map(|second| (0..200).map(move |index| (f64::from(second), index)))
    {
        assert_eq!([odd.at(second, index), fast.at(second, index)], [slow.at(second, index); 2]);
    }
    let between = fast.at(5.0, 0).midpoint(fast.at(5.0 + 1.0 / 30.0, 0));
    assert!(fast.at(5.0 + 1.0 / 60.0, 0).distance(between) < 1e-9);
}

#[test]
fn a_goal_out_of_reach_is_a_warning() {
    let recording = Recording::of(&example("building/island.toml"));
    assert!(
        matches!(&recording.warnings[..], [only] if only.contains("`walker` cannot reach") && only.contains("go = "))
    );
    assert!(Recording::of(&example("building/slit.toml")).warnings.is_empty());
}

#[test]
fn a_map_lies_north_up_and_a_spreadsheet_gives_positions() {
    let text = "duration = 9\nground = { map = 'yard.map', tile = 2 }\ngroup = [{ name = 'a', kind = 'crowd', positions = 'a.csv' }]\norder = [{ group = 'a', go = { to = [5, 1] } }]";
    let map = b"type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n...\r\n.@.";
    let table: Vec<u8> =
        "\u{feff}Y;X\r\n1,5;1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = Files(&[("scene.toml", text.as_bytes()), ("yard.map", map), ("a.csv", &table)]);
    let recording = Recording::play(&files.scene(None).unwrap());
    assert_eq!(recording.at(0.0, 0), dvec2(1.0, 1.5));
    assert!(recording.frames.iter().any(|frame| frame[0].position[1] > 2.29));
    assert!(recording.at(9.0, 0).distance(dvec2(5.0, 1.0)) < 0.05);
}
