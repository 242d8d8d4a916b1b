//! The shape of a large flock that circles.

use muster::{Go, Group, Settings, World};
use muster_geom::{DVec3, plane};

use crate::{centre, plain, run, spots};

/// As seen from above: the length over the width, and how far the ends bend aside, in widths.
fn elongation_and_bend(world: &World) -> (f64, f64) {
    let middle = centre(world);
    let offsets: Vec<DVec3> = spots(world).iter().map(|spot| spot - middle).collect();
    let mean = |value: &dyn Fn(DVec3) -> f64| {
        offsets.iter().map(|&offset| value(offset)).sum::<f64>() / offsets.len() as f64
    };
    let spread = |axis| mean(&|offset| offset.truncate().dot(axis).powi(2)).sqrt();
    let axes = (0..36).map(|step| plane::direction(f64::from(5 * step).to_radians()));
    let along = axes.max_by(|&a, &b| spread(a).total_cmp(&spread(b))).unwrap();
    let (length, width) = (spread(along), spread(along.perp()));
    let bend =
        mean(&|it| (it.truncate().dot(along) / length).powi(2) * along.perp_dot(it.truncate()));
    (length / width, bend.abs() / width)
}

/// The least and the most elongation in 30 s of circling, and the most bend.
fn shapes(count: usize, settings: Settings, seed: u64) -> [f64; 3] {
    let mut world = plain().with_seed(seed);
    let flock =
        Group::flock().count(count).at([0.0, 0.0]).settings(settings.altitude([15.0, 45.0]));
    let flock = world.add_group(flock).unwrap();
    world.order(flock, Go::to([20.0, 0.0])).unwrap();
    run(&mut world, 5.0);
    (0..30).fold([f64::MAX, 0.0, 0.0], |[least, most, most_bend], _| {
        run(&mut world, 1.0);
        let (elongation, bend) = elongation_and_bend(&world);
        assert!(centre(&world).truncate().distance([20.0, 0.0].into()) < 30.0);
        [least.min(elongation), most.max(elongation), most_bend.max(bend)]
    })
}

#[test]
fn a_thousand_birds_stretch_and_fold_where_a_few_hundred_stay_round() {
    let starlings = Settings::new().radius(0.15).speed(10.0);
    for (count, settings, seed) in [(1000, Settings::new().speed(6.0), 1), (1500, starlings, 2)] {
        let [least, most, bend] = shapes(count, settings, seed);
        assert!(most > 2.0 * least && bend > 0.3, "{count}: {least} to {most}, bent by {bend}");
    }
    let [_, most, bend] = shapes(400, Settings::new().speed(6.0), 3);
    assert!(most < 1.5 && bend < 0.3, "{most} {bend}");
}
