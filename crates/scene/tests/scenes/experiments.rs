//! The four experiments of the Voronoi method. With `--nocapture` they print the figures of
//! `docs/formation-experiments.md`.

use muster_geom::{DVec2, Random, assignment, plane};

use crate::metrics::slots;
use crate::motion::Motion;
use crate::recording::example;

fn print_row(title: &str, motion: &Motion, group: &str) {
    let [done, strain, stretch, pieces, brushes, kept] =
        ["done", "strain", "stretch", "pieces", "brushes", "kept"]
            .map(|name| motion.metric(name, group));
    println!(
        "| {title} | {done:.1} | {strain:.1} | {stretch:.2} | {pieces} | {brushes:.0} | {kept:.0} |"
    );
}

#[test]
fn springs_spread_a_push_over_the_ranks() {
    let text = example("formations/trees.toml");
    let [with, without] = ["stiffness = 1", "stiffness = 0"].map(|key| {
        let motion = Motion::of(&text.replace("[[group]]", &format!("[[group]]\n{key}")));
        print_row(key, &motion, "legion");
        motion
    });
    assert!(with.metric("strain", "legion") < 0.9 * without.metric("strain", "legion"));
    assert_eq!(with.metric("pieces", "legion"), 1.0);
}

/// A start for each member, up to `throw` metres from its slot and clear of the other starts.
fn thrown(block: &[DVec2], throw: f64, seed: u64) -> Vec<DVec2> {
    let (mut random, mut starts) = (Random::keyed(&[seed]), Vec::<DVec2>::new());
    while let Some(&slot) = block.get(starts.len()) {
        let start = slot
            + plane::direction(random.between(0.0, std::f64::consts::TAU))
                * throw
                * random.unit().sqrt();
        starts.extend(starts.iter().all(|other| other.distance(start) > 0.75).then_some(start));
    }
    starts
}

#[test]
fn lloyd_recovers_sooner_and_with_fewer_brushes_than_fixed_slots() {
    let text = example("formations/rally.toml").replace("duration = 12", "duration = 40");
    let shape = &text.parse::<toml::Table>().unwrap()["group"][0]["shape"];
    let block: Vec<DVec2> = slots(shape, 100).into_iter().map(|slot| slot * 1.2).collect();
    let recover = |starts: &[DVec2], recovery: &str| {
        let starts: Vec<[f64; 2]> = starts.iter().map(DVec2::to_array).collect();
        let keys = format!("positions = {starts:?}\nrecovery = {recovery:?}");
        let motion =
            Motion::of(&text.replace("area = { circle = { at = [0, 0], radius = 8 } }", &keys));
        DVec2::from(["done", "brushes"].map(|name| motion.metric(name, "legion")))
    };
    for throw in [3.0, 8.0] {
        let mut means = [DVec2::ZERO; 3];
        for seed in 1..=10 {
            let starts = thrown(&block, throw, seed);
            let afresh: Vec<DVec2> = assignment::assign(&block, &starts, 1e-4)
                .iter()
                .map(|&k| starts[k as usize])
                .collect();
            let results =
                [recover(&starts, "lloyd"), recover(&starts, "slots"), recover(&afresh, "slots")];
            means.iter_mut().zip(results).for_each(|(mean, result)| *mean += result / 10.0);
        }
        for (title, mean) in ["Lloyd", "fixed slots", "slots assigned afresh"].iter().zip(means) {
            println!("| {throw} m | {title} | {:.1} | {:.1} |", mean.x, mean.y);
        }
        let [lloyd, fixed, _] = means;
        assert!(fixed.is_finite(), "the baseline has to get there too");
        assert!(lloyd.x <= 0.8 * fixed.x && lloyd.y <= 0.1 * fixed.y);
    }
}

#[test]
fn two_blocks_that_meet_pass_whole_and_apart() {
    let motion = Motion::of(&example("formations/meeting.toml"));
    for group in ["red", "blue"] {
        print_row(group, &motion, group);
        assert!(motion.metric("stretch", group) < 1.1 && motion.metric("brushes", group) == 0.0);
    }
}

#[test]
fn on_each_ground_the_shape_at_the_end_is_that_of_the_start() {
    for (name, group) in
        [("tower", "legion"), ("trees", "legion"), ("wedge", "legion"), ("ring", "guard")]
    {
        let motion = Motion::of(&example(&format!("formations/{name}.toml")));
        print_row(name, &motion, group);
        assert!(
            motion.metric("done", group).is_finite() && motion.metric("kept", group) == 100.0,
            "{name}"
        );
    }
}
