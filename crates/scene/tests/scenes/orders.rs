//! Ranges, spawning, the sequence of orders, curves, wandering and exits.

use std::collections::BTreeMap;

use muster_geom::{DVec2, DVec3, dvec2};
use muster_shot::AgentSample;

use crate::motion::Motion;
use crate::recording::{Files, Recording, point, scene};

fn speed(agent: &AgentSample) -> f64 {
    DVec3::from(agent.velocity).length()
}

/// For each agent in order of id, the time of its first frame, and its sample in that frame.
fn spawns(recording: &Recording) -> Vec<(f64, AgentSample)> {
    let mut first = BTreeMap::new();
    for (frame, agents) in recording.frames.iter().enumerate() {
        agents.iter().for_each(|agent| {
            _ = first.entry(agent.id).or_insert((frame as f64 / recording.info.fps, *agent))
        });
    }
    first.into_values().collect()
}

/// The times at which the agent with this index sets off.
fn starts(recording: &Recording, index: usize) -> Vec<f64> {
    let frames = recording.frames.windows(2).enumerate();
    let starts =
        frames.filter(|(_, pair)| speed(&pair[0][index]) <= 0.5 && speed(&pair[1][index]) > 0.5);
    starts.map(|(frame, _)| frame as f64 / recording.info.fps).collect()
}

#[test]
fn each_agent_draws_its_own_speed_and_radius_from_a_range() {
    let recording = Recording::of(
        r#"duration = 3
        group = [{ name = "a", kind = "crowd", count = 200, speed = [1, 2], radius = [0.2, 0.4], area = { box = { at = [0, 0], size = [1, 3000] } } }]
        order = [{ group = "a", go = { to = [90000, 0] } }]"#,
    );
    let last = recording.frames.last().unwrap();
    for (mut values, low) in [
        (last.iter().map(speed).collect::<Vec<_>>(), 1.0),
        (last.iter().map(|agent| agent.radius).collect(), 0.2),
    ] {
        values.sort_by(f64::total_cmp);
        let quantiles = [0, 100, 199].map(|rank| values[rank] / low);
        assert!(DVec3::from(quantiles).abs_diff_eq([1.0, 1.5, 2.0].into(), 0.1), "{quantiles:?}");
    }
}

#[test]
fn changing_one_group_reshuffles_no_other() {
    let recording = |before: &str| {
        let recording = Recording::of(&format!(
            r#"duration = 6
            group = [{before}
              {{ name = "town", kind = "crowd", count = 20, speed = [1, 2], radius = [0.2, 0.4], scale = [0.8, 1.2], area = {{ circle = {{ at = [0, 0], radius = 30 }} }} }},
              {{ name = "late", kind = "herd", rate = 2, at = [0, 90] }},
              {{ name = "crows", kind = "flock", count = 9, altitude = [9, 20], at = [0, -90] }}]
            order = [{{ group = "town", wander = {{ circle = {{ at = [0, 0], radius = 30 }} }} }}]"#
        ));
        let own = |agent: &&AgentSample| recording.info.groups[agent.group as usize] != "other";
        recording.frames.last().unwrap().iter().filter(own).copied().collect::<Vec<_>>()
    };
    let (alone, joined) = (
        recording(""),
        recording(r#"{ name = "other", kind = "crowd", count = 13, at = [150, 0] },"#),
    );
    assert_eq!(alone.len(), joined.len());
    for (a, b) in alone.iter().zip(&joined) {
        assert!(
            point(a).distance(point(b)) < 0.01 && (a.phase - b.phase).abs() < 0.01,
            "{a:?} {b:?}"
        );
        assert_eq!((a.radius, a.appearance.size), (b.radius, b.appearance.size));
    }
}

#[test]
fn a_group_enters_at_its_time_and_then_takes_its_orders() {
    for kind in ["crowd", "formation", "herd", "flock"] {
        let recording = Recording::of(&format!(
            r#"duration = 30
            group = [{{ name = "late", kind = "{kind}", count = 9, at = [0, 0], from = 4 }}, {{ name = "early", kind = "crowd", positions = [[0, 50]] }}]
            order = [{{ group = "late", go = {{ to = [20, 0] }} }}]"#
        ));
        let spawns = spawns(&recording);
        assert_eq!(
            (spawns.len(), spawns[0].1.group),
            (10, 1),
            "agents that spawn later get the next ids"
        );
        assert!(spawns[1..].iter().all(|(time, _)| (4.0..4.1).contains(time)));
        assert!(
            recording.frames.last().unwrap()[1..]
                .iter()
                .all(|agent| point(agent).distance(dvec2(20.0, 0.0)) < 11.0),
            "{kind}"
        );
    }
}

#[test]
fn a_stream_enters_at_its_rate_clear_of_others_and_follows_the_order() {
    let stream = |keys: &str| {
        format!(
            r#"duration = 40
            fps = 10
            group = [{{ name = "a", kind = "crowd", rate = 3, area = {{ box = {{ at = [0, 0], size = [2, 8] }} }}, {keys} }}]
            order = [{{ group = "a", go = {{ to = [15, 0], leave = 1.5 }} }}]"#
        )
    };
    for (keys, count, last) in
        [("from = 2, until = 12", 30, 12.0), ("count = 45", 45, 15.0), ("facing = 0", 120, 40.0)]
    {
        let recording = Recording::of(&stream(keys));
        let spawns = spawns(&recording);
        assert_eq!(spawns.len(), count, "{keys}");
        assert!((spawns[count - 1].0 - last).abs() < 0.45);
        assert!(
            spawns.iter().all(|(_, agent)| agent.position[0].abs() < 1.1)
                && Motion::of(&stream(keys)).select(None, 0.0).metric("overlap") < 1.0
        );
        assert_eq!(
            recording.frames.last().unwrap().is_empty(),
            count < 120,
            "they walk to the exit"
        );
    }
}

#[test]
fn a_stream_from_listed_points_takes_the_goal_that_is_listed_for_each() {
    let recording = Recording::of(
        r#"duration = 15
        group = [{ name = "a", kind = "crowd", rate = 1, positions = [[0, 0], [0, 2], [0, 4]] }]
        order = [{ group = "a", go = { each = [[5, 9], [5, 5], [5, 1]] } }]"#,
    );
    assert!(
        [9.0, 5.0, 1.0]
            .iter()
            .enumerate()
            .all(|(index, &y)| recording.at(15.0, index).distance(dvec2(5.0, y)) < 0.1)
    );
}

#[test]
fn an_order_has_its_own_speed_until_the_next() {
    for kind in ["crowd", "formation"] {
        let recording = Recording::of(&format!(
            r#"duration = 14
            group = [{{ name = "a", kind = "{kind}", count = 4, at = [0, 0] }}]
            order = [{{ group = "a", speed = 4, go = {{ to = [90, 0] }} }}, {{ group = "a", time = 8, go = {{ to = [99, 0] }} }}]"#
        ));
        let speeds = [7 * 30, 14 * 30].map(|frame| speed(&recording.frames[frame][0]));
        assert!(DVec2::from(speeds).abs_diff_eq(dvec2(4.0, 1.4), 0.1), "{kind} {speeds:?}");
    }
}

#[test]
fn orders_wait_and_come_after_those_of_other_groups() {
    let recording = Recording::of(
        r#"duration = 30
        group = [
          { name = "a", kind = "crowd", positions = [[0, 0]] },
          { name = "b", kind = "crowd", positions = [[0, 9]] },
          { name = "c", kind = "crowd", positions = [[0, 18]] },
        ]
        order = [
          { group = "c", after = "return", wait = 1, go = { to = [7, 18] } },
          { group = "a", wait = 2, go = { to = [7, 0] } },
          { group = "b", after = "a", go = { to = [7, 9] } },
          { group = "a", wait = 3 },
          { group = "a", name = "return", go = { to = [0, 0] } },
        ]"#,
    );
    let [a, b, c] = [0, 1, 2].map(|index| starts(&recording, index));
    let walk = b[0] - a[0];
    assert!((a[0] - 2.1).abs() < 0.1 && (5.0..6.5).contains(&walk), "{a:?} {b:?}");
    assert!(
        (a[1] - b[0] - 3.0).abs() < 0.15 && (c[0] - a[1] - walk - 1.0).abs() < 0.3,
        "{a:?} {b:?} {c:?}"
    );
}

#[test]
fn orders_that_can_never_start_are_refused_at_their_line() {
    let groups = "duration = 9\ngroup = [{ name = 'a', kind = 'crowd', count = 1, at = [0, 0] }, { name = 'b', kind = 'crowd', count = 1, at = [5, 0] }]\n";
    let cases = [
        (
            "{ group = 'a', after = 'b', halt = true }, { group = 'b', after = 'a', halt = true }",
            "in a circle",
        ),
        ("{ group = 'a', after = 'b', halt = true }", "no order to wait for"),
        ("{ group = 'a', after = 'c', halt = true }", "no group or order is named"),
        ("{ group = 'a', time = 1, wait = 1, halt = true }", "cannot go together"),
        ("{ group = 'a', speed = 2, set = { radius = 1 } }", "has a `speed`"),
    ];
    for (orders, words) in cases {
        let fault = scene(&format!("{groups}order = [{orders}]")).unwrap_err().to_string();
        assert!(fault.contains(words) && fault.contains("scene.toml:3"), "{fault}");
    }
}

#[test]
fn a_crowd_follows_a_curve_and_keeps_its_width() {
    let text = r#"duration = 75
        fps = 5
        group = [{ name = "a", kind = "crowd", count = 40, at = [20, -5] }]
        order = [{ group = "a", go = { along = "arc.csv", width = 4 } }]"#;
    let arc = b"x,y\n20,0\n14.14,14.14\n0,20\n-14.14,14.14\n-20,0\n-14.14,-14.14\n";
    let recording = Recording::play(
        &Files(&[("scene.toml", text.as_bytes()), ("arc.csv", arc)]).scene(None).unwrap(),
    );
    // Straight legs between those points would come 1.5 m nearer to the middle.
    let radii: Vec<f64> = recording
        .frames
        .iter()
        .flatten()
        .map(point)
        .filter(|at| at.y > 14.0)
        .map(DVec2::length)
        .collect();
    let [min, max] = [f64::min, f64::max].map(|pick| radii.iter().copied().reduce(pick).unwrap());
    assert!((17.0..18.5).contains(&min) && (21.5..22.5).contains(&max), "{min} {max}");
    assert!((0..40).all(|index| recording.at(75.0, index).distance(dvec2(-14.14, -14.14)) < 4.0));
}

#[test]
fn wanderers_stay_in_their_area_and_get_all_over_it() {
    for (kind, margin) in [("crowd", 0.5), ("formation", 2.0), ("herd", 3.0), ("flock", 6.0)] {
        let recording = Recording::of(&format!(
            r#"duration = 200
            fps = 1
            obstacle = [{{ circle = {{ at = [3, 3], radius = 2 }} }}]
            group = [{{ name = "a", kind = "{kind}", count = 9, at = [-8, -8] }}]
            order = [{{ group = "a", wander = {{ box = {{ at = [0, 0], size = [40, 40] }} }} }}]"#
        ));
        let points: Vec<DVec2> = recording.frames.iter().flatten().map(point).collect();
        assert!(points.iter().all(|at| at.abs().max_element() < 20.0 + margin), "{kind}");
        let directions = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
        assert!(
            directions.iter().all(|direction| points.iter().any(|at| at.dot(*direction) > 9.0)),
            "{kind}"
        );
    }
}

#[test]
fn each_agent_takes_the_exit_with_the_shortest_path_and_another_when_that_is_shut() {
    let ends = |more: &str| {
        let recording = Recording::of(&format!(
            r#"duration = 60
            obstacle = [{{ box = {{ at = [5, 0], size = [1, 30] }} }}, {more}]
            group = [{{ name = "a", kind = "crowd", positions = [[3, 0], [3, 16], [-9, 0]] }}]
            order = [{{ group = "a", go = {{ nearest = [[8, 0], [-20, 0]], leave = 1 }} }}]"#
        ));
        assert!(
            recording.frames.last().unwrap().is_empty() && recording.warnings.is_empty(),
            "{:?}",
            recording.warnings
        );
        [0, 1, 2].map(|id| {
            recording.frames.iter().flatten().rfind(|agent| agent.id == id).unwrap().position[0]
                > 0.0
        })
    };
    assert_eq!(ends(""), [false, true, false], "the first is nearer to the exit behind the wall");
    assert_eq!(ends("{ circle = { at = [-20, 0], radius = 3 }, from = 2 }"), [true; 3]);
}
