//! How figures are drawn: their actions, their riders, their step, and their feet on a level.

use glam::DVec3;
use muster::{Action, Lanes};
use muster_scene::{Player, Scene};
use muster_shot::{AgentSample, Frame, Overlays, ShotInfo};

use crate::recording::{Files, Recording, scene};
use crate::statistics::{max, min};

fn frames_of(scene: &Scene) -> Vec<Frame> {
    let mut player = Player::new(scene, Lanes::Widest, Overlays::default());
    std::iter::from_fn(|| player.next_frame().unwrap().cloned()).collect()
}

/// A figure's vertices in the world.
fn drawn(shot: &ShotInfo, agent: &AgentSample) -> Vec<DVec3> {
    let (model, body) = (&shot.models[agent.appearance.model as usize], agent.body());
    let footing = shot.level.as_ref().map(|level| model.footing(level, agent.animation, body));
    let vertices =
        model.morph_mesh.vertices(&model.morph_weights(agent.animation, footing.as_ref()));
    vertices.into_iter().map(|at| body.translation + body.rotation * (at * body.scale)).collect()
}

fn top(shot: &ShotInfo, agent: &AgentSample) -> f64 {
    max(drawn(shot, agent).iter().map(|at| at.z))
}

fn acting(keys: &str, act: &str) -> Recording {
    Recording::of(&format!(
        "duration = 7\ngroup = [{{ name = 'a', count = 12, at = [0, 0], {keys} }}]
        order = [{{ group = 'a', time = 1, act = {act} }}, {{ group = 'a', time = 5, halt = true }}]"
    ))
}

#[test]
fn each_action_shows_without_a_jump_and_gives_way_to_standing() {
    for (action, heights) in [
        ("fight", 1.4..1.9),
        ("fall", 0.1..0.5),
        ("cheer", 1.75..2.3),
        ("wave", 1.85..2.2),
        ("talk", 1.7..1.85),
        ("sit", 0.8..1.1),
    ] {
        let act = format!("{{ action = '{action}', duration = 4 }}");
        let Recording { info, frames, warnings } = acting("kind = 'crowd'", &act);
        assert_eq!(warnings, [""; 0]);
        let local =
            |frame: usize, row: usize| info.models[1].vertices(frames[frame][row].animation);
        let change =
            |a: Vec<DVec3>, b: Vec<DVec3>| max(a.iter().zip(b).map(|(a, b)| a.distance(b)));
        for row in 0..12 {
            let tops = frames[90..140].iter().map(|agents| top(&info, &agents[row]));
            let mean = tops.sum::<f64>() / 50.0;
            assert!(heights.contains(&mean), "{action}: {mean}");
            assert!(change(local(0, row), local(120, row)) > 0.1, "{action}");
            assert!(change(local(0, row), local(210, row)) < 0.02, "{action}");
            let jump = max((0..210).map(|it| change(local(it, row), local(it + 1, row))));
            assert!(jump < 0.25, "{action}: {jump}");
        }
        let spread = max((1..12).map(|row| change(local(42, 0), local(42, row))));
        assert!(spread > 0.03, "{action} is played in unison");
    }
}

#[test]
fn an_action_that_no_model_shows_is_named_in_the_rows_and_in_a_warning() {
    let text = "duration = 2\ngroup = [{ name = 'a', kind = 'crowd', count = 2, at = [0, 0] }]
        order = [{ group = 'a', time = 1, act = { action = 'chear' } }]";
    let scene = scene(text).unwrap();
    assert!(scene.warnings()[0].to_string().contains("did you mean `cheer`?"));
    let frame = &frames_of(&scene)[45];
    assert_eq!(frame.action_name(frame.agents[1].action), "chear");
    assert!((frame.agents[1].action_time - 0.5).abs() < 0.04);
}

#[test]
fn a_rider_sits_on_its_mount_and_falls_with_it() {
    let text = "duration = 8
        group = [{ name = 'a', kind = 'crowd', count = 3, at = [0, 0], radius = 0.5, length = 2.4, speed = 6, model = { rider = 'soldier' } }]
        order = [{ group = 'a', go = { to = [0, 90] } }, { group = 'a', time = 4, act = { action = 'fall' } }]";
    let scene = scene(text).unwrap();
    let (shot, frames) = (scene.shot_info(), frames_of(&scene));
    assert!(frames.iter().all(|frame| (frame.agents.len(), frame.riders.len()) == (3, 3)));
    for frame in &frames[..120] {
        for (mount, rider) in frame.agents.iter().zip(&frame.riders) {
            assert_eq!(rider.mount_id(), Some(mount.id));
            let apart = DVec3::from(rider.position) - DVec3::from(mount.position);
            assert!(apart.truncate().length() < 0.25 && (2.0..2.4).contains(&top(&shot, rider)));
        }
    }
    for figure in frames[240].figures() {
        assert_eq!(figure.action, Action::FALL);
        let heights = drawn(&shot, figure).into_iter().map(|at| at.z);
        assert!(min(heights.clone()) > -0.2 && max(heights) < 0.8);
    }
}

#[test]
fn the_animal_is_as_long_as_its_body_and_a_longer_model_gets_a_warning() {
    let herd = |keys: &str| {
        Recording::of(&format!(
            "duration = 0\ngroup = [{{ name = 'a', kind = 'herd', count = 5, at = [0, 0], {keys} }}]"
        ))
    };
    for keys in ["radius = [0.3, 0.6]", "length = 2.4", "radius = 0.4, length = 2.6, height = 1.4"]
    {
        let Recording { info, frames, warnings } = herd(keys);
        assert_eq!(warnings, [""; 0]);
        for agent in &frames[0] {
            let ahead = agent.body().rotation * DVec3::X;
            let along = drawn(&info, agent).into_iter();
            let along = along.map(|at| (at - DVec3::from(agent.position)).dot(ahead));
            for end in [max(along.clone()), -min(along)] {
                assert!((end / agent.length - 0.5).abs() < 0.02, "{keys}: {end}");
            }
        }
    }
    let warnings = herd("model = { figure = 'animal', size = 1.6 }").warnings;
    assert!(warnings[0].contains("`length = 2.4`"), "{warnings:?}");
}

#[test]
fn a_tight_formation_is_drawn_in_step_and_a_loose_one_is_not() {
    let coherence = |looseness: f64| {
        let recording = Recording::of(&format!(
            "duration = 20
            group = [{{ name = 'a', kind = 'formation', count = 60, at = [0, 0], looseness = {looseness} }}]
            order = [{{ group = 'a', go = {{ via = [[12, 0]], to = [12, -40] }} }}]"
        ));
        let beat = |agent: &AgentSample| {
            muster_geom::plane::direction(std::f64::consts::TAU * agent.animation.strides)
        };
        let of_frame =
            |agents: &Vec<AgentSample>| muster_geom::plane::mean(agents.iter().map(beat));
        Vec::from_iter(recording.frames[90..].iter().map(|agents| of_frame(agents).length()))
    };
    assert!(min(coherence(0.0).into_iter()) > 0.95);
    assert!(max(coherence(0.9).into_iter()) < 0.5);
}

/// A strip 8 m wide along x, whose height at each x is interpolated from these corners.
fn on_profile(profile: &[[f64; 2]], rest: &str) -> Scene {
    let corners = profile.iter().map(|[x, z]| format!("v {x} -4 {z}\nv {x} 4 {z}\n"));
    let faces = (1..profile.len()).map(|k| 2 * k - 1);
    let faces = faces.map(|k| format!("f {k} {} {} {}\n", k + 2, k + 3, k + 1));
    let (obj, text) = (
        String::from_iter(corners.chain(faces)),
        format!("ground = {{ level = 'strip.obj', up = 'z' }}\n{rest}"),
    );
    Files(&[("scene.toml", text.as_bytes()), ("strip.obj", obj.as_bytes())]).scene(None).unwrap()
}

#[test]
fn on_a_slope_animals_and_the_fallen_lie_along_it_and_walkers_stay_upright() {
    let scene = on_profile(
        &[[-20.0, -6.0], [20.0, 6.0]],
        "duration = 3
        group = [
          { name = 'up', kind = 'crowd', positions = [[-9, 0]], length = 1.5, model = 'animal' },
          { name = 'down', kind = 'crowd', positions = [[9, 0]], facing = 180, length = 1.5, model = 'animal' },
          { name = 'man', kind = 'crowd', positions = [[0, 2]] },
          { name = 'dead', kind = 'crowd', positions = [[0, -2]], facing = 50 },
        ]
        order = [{ group = 'dead', act = { action = 'fall' } }]",
    );
    let (shot, last) = (scene.shot_info(), frames_of(&scene).pop().unwrap());
    let slope = libm::atan(0.3).to_degrees();
    for (agent, pitch) in last.agents.iter().zip([slope, -slope, 0.0]) {
        assert!((agent.attitude[1] - pitch).abs() < 0.1, "{:?}", agent.attitude);
    }
    let heights = drawn(&shot, &last.agents[3]).into_iter().map(|at| at.z - 0.3 * at.x);
    assert!(min(heights.clone()) > -0.12 && max(heights) < 0.45);
}

#[test]
fn feet_meet_slopes_and_stairs() {
    let treads = (0..20).map(f64::from);
    let stairs = treads.flat_map(|k| [[0.3 * k, 0.16 * k], [0.3 * k, 0.16 * (k + 1.0)]]);
    let stairs: Vec<_> = [[-6.0, 0.0]].into_iter().chain(stairs).chain([[12.0, 3.2]]).collect();
    let ramp = [[-6.0, 0.0], [0.0, 0.0], [6.0, 3.0], [12.0, 3.0]];
    for (profile, [from, to]) in [(&stairs[..], [-2, 9]), (&stairs, [8, -4]), (&ramp, [-2, 9])] {
        let scene = on_profile(
            profile,
            &format!(
                "duration = 7\ngroup = [{{ name = 'a', kind = 'crowd', positions = [[{from}, 0]] }}]
                order = [{{ group = 'a', go = {{ to = [{to}, 0] }} }}]"
            ),
        );
        let (shot, frames) = (scene.shot_info(), frames_of(&scene));
        let floor = |x: f64| {
            let [[a, low], [b, high]] =
                *profile.array_windows().find(|[_, end]| x < end[0]).unwrap();
            low + (high - low) * (x - a) / (b - a)
        };
        let climbing =
            frames.iter().map(|it| it.agents[0]).filter(|it| (0.5..5.5).contains(&it.position[0]));
        let clearance =
            |agent: AgentSample| min(drawn(&shot, &agent).iter().map(|at| at.z - floor(at.x)));
        let mut errors: Vec<f64> = climbing.map(|agent| clearance(agent).abs()).collect();
        errors.sort_by(f64::total_cmp);
        assert!(errors.len() > 60 && errors[errors.len() / 2] < 0.03, "{errors:.2?}");
    }
}

#[test]
fn a_perched_bird_stands_on_its_roof_with_folded_wings_and_spreads_them_to_fly() {
    let Recording { info, frames, warnings } = Recording::of(
        "duration = 5\nobstacle = [{ box = { at = [0, 0], size = [8, 8] }, height = 4 }]
        order = [{ group = 'a', time = 1, go = { to = [90, 0] } }]
        [[group]]\nname = 'a'\nkind = 'flock'\ncount = 6\nspeed = 6\naltitude = [8, 12]
        at = [0, 0]\nperched = true\nscale = 1.4",
    );
    assert_eq!(warnings, [""; 0]);
    let width = |agent: &AgentSample| {
        let model = &info.models[agent.appearance.model as usize];
        2.0 * max(model.vertices(agent.animation).iter().map(|at| at.y))
    };
    for (row, bird) in frames[0].iter().enumerate() {
        assert!((min(drawn(&info, bird).iter().map(|at| at.z)) - 4.0).abs() < 0.02);
        assert!(width(bird) < 0.2 && max(frames[120..].iter().map(|it| width(&it[row]))) > 0.9);
    }
}

#[test]
fn a_fish_swings_its_tail_to_both_sides_and_hardly_its_head() {
    let Recording { info, frames, .. } = Recording::of(
        "duration = 6\ngroup = [{ name = 'a', kind = 'flock', model = 'fish', count = 3, at = [0, 0], altitude = [2, 4] }]",
    );
    let model = &info.models[frames[0][0].appearance.model as usize];
    let vertices: Vec<DVec3> =
        frames.iter().flatten().flat_map(|fish| model.vertices(fish.animation)).collect();
    let sideways = |end: f64| vertices.iter().filter(move |at| at.x * end > 0.45).map(|at| at.y);
    assert!(min(sideways(-1.0)) < -0.09 && max(sideways(-1.0)) > 0.09);
    assert!(max(sideways(1.0).map(f64::abs)) < 0.03);
    assert!((frames[0][0].appearance.size - 0.9).abs() < 1e-6);
}
