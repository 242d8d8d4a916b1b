//! What a formation's members do when it turns, is split, or is sent through other ranks.

use muster_geom::{DVec2, plane};

use crate::recording::{Recording, point};
use crate::statistics::{max, min};

#[test]
fn a_formation_that_is_given_a_time_to_turn_wheels_as_one_body_and_ends_on_time() {
    for (shape, degrees) in [("ring", 90.0_f64), ("disc", -60.0), ("block", 170.0), ("wedge", 45.0)]
    {
        let recording = Recording::of(&format!(
            "duration = 23\nfps = 2
group = [{{ name = 'a', kind = 'formation', count = 60, at = [0, 0], shape = {{ kind = '{shape}' }} }}]
order = [{{ group = 'a', time = 1, form = {{ facing = {degrees}, duration = 20 }} }}]"
        ));
        for (seconds, share) in [(11.0, 0.5), (21.0, 1.0), (23.0, 1.0)] {
            let turn = plane::direction(degrees.to_radians() * share);
            let miss =
                |k: usize| recording.at(seconds, k).distance(turn.rotate(recording.at(0.0, k)));
            assert!(
                max((0..60).map(miss)) < 0.15,
                "{shape} at {seconds} s: {}",
                max((0..60).map(miss))
            );
        }
        assert_eq!(recording.warnings, Vec::<String>::new());
    }
}

#[test]
fn a_split_moves_no_one_who_stands_and_changes_no_colour() {
    for (shape, part, time) in [("block", "left", 2), ("wedge", "rear", 0), ("ring", "front", 1)] {
        let recording = Recording::of(&format!(
            "duration = 6\nfps = 1
group = [{{ name = 'a', kind = 'formation', count = 16, at = [0, 0], shape = {{ kind = '{shape}' }} }}]
order = [{{ group = 'a', time = {time}, split = {{ into = 'wing', count = 8, part = '{part}' }} }}]"
        ));
        assert!(
            max((0..16).map(|k| recording.at(6.0, k).distance(recording.at(0.0, k)))) < 0.02,
            "{shape}"
        );
        let last = &recording.frames[6];
        assert_eq!(last.iter().filter(|agent| agent.group == 1).count(), 8);
        assert!(last.iter().all(|agent| agent.appearance.home_group == 0));
    }
}

#[test]
fn the_part_that_a_split_left_takes_its_own_shape_as_it_marches() {
    let recording = Recording::of(
        "duration = 40\nfps = 1
group = [{ name = 'a', kind = 'formation', count = 18, at = [0, 0], shape = { kind = 'block', files = 6 } }]
order = [
  { group = 'a', split = { into = 'wing', count = 12, part = 'left' } },
  { group = 'a', time = 2, go = { to = [25, -2], facing = 0 } },
]",
    );
    let rest = recording.frames[40].iter().filter(|agent| agent.group == 0);
    assert!(max(rest.map(|agent| (point(agent).x - 25.0).abs())) < 0.1, "six make one rank");
}

#[test]
fn a_formation_passes_its_via_though_other_ranks_stand_on_it() {
    for (via, yields) in [([0.0, 0.0], false), ([0.0, 6.0], false), ([1.0, -3.0], true)] {
        let recording = Recording::of(&format!(
            "duration = 14\nfps = 10
group = [
  {{ name = 'horse', kind = 'formation', count = 10, at = [-30, 0], shape = {{ kind = 'wedge' }}, radius = 0.7, speed = 6, yields = {yields} }},
  {{ name = 'foot', kind = 'formation', count = 64, at = [0, 0], shape = {{ kind = 'block', files = 16 }} }},
]
order = [{{ group = 'horse', go = {{ to = [40, 0], via = [{via:?}] }} }}]"
        ));
        let centres =
            recording.frames.iter().map(|frame| plane::mean(frame[..10].iter().map(point)));
        let miss = min(centres.map(|centre| centre.distance(DVec2::from(via))));
        assert!(miss < 2.0, "{via:?}: {miss}");
    }
}
