use muster::{Area, Go, Ground, Group, Lanes, Settings, Shape, World};
use muster_geom::Random;

use crate::run;

/// Enough agents, of mixed kinds and among walls, for the work to be shared out.
fn hash_of_a_busy_square(lanes: Lanes, seed: u64) -> u64 {
    let mut world = World::new(Ground::size(120.0, 60.0)).unwrap().with_seed(seed);
    world.set_lanes(lanes);
    world.add_obstacle(Area::rectangle([0.0, 3.0], [6.0, 20.0], 20.0)).unwrap();
    let legion = Group::formation(Shape::wedge()).count(120).at([30.0, 0.0]).facing(180.0);
    let crowd = |count, radius, x| {
        Group::crowd()
            .count(count)
            .area(Area::circle([x, 0.0], 28.0))
            .settings(Settings::new().radius(radius))
    };
    let birds = Group::flock()
        .count(1100)
        .at([-20.0, 0.0])
        .settings(Settings::new().speed(5.0).altitude([2.0, 20.0]));
    let beasts =
        [Group::herd(), Group::flock()].map(|group| (group.count(30).at([45.0, 20.0]), 0.0));
    let walkers =
        [(legion, -40.0), (crowd(1200, 0.3, -25.0), 40.0), (crowd(300, 0.5, 25.0), -40.0)];
    for (group, x) in walkers.into_iter().chain(beasts).chain([(birds, 30.0)]) {
        let group = world.add_group(group).unwrap();
        world.order(group, Go::to([x, 0.0])).unwrap();
    }
    run(&mut world, 8.0);
    let numbers =
        world.positions().as_flattened().iter().chain(world.headings()).chain(world.rolls());
    Random::keyed(&numbers.map(|number| number.to_bits()).collect::<Vec<_>>()).bits()
}

#[test]
fn the_bits_are_the_same_on_any_threads_and_lanes() {
    let hash_on = |threads, lanes, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| hash_of_a_busy_square(lanes, seed))
    };
    let alone = hash_on(1, Lanes::Widest, 1);
    for (threads, lanes) in [(2, Lanes::Eight), (7, Lanes::Four), (7, Lanes::Widest)] {
        assert_eq!(hash_on(threads, lanes, 1), alone, "{threads} threads, {lanes:?}");
    }
    assert_ne!(hash_on(2, Lanes::Widest, 2), alone);
}

/// A group that is steered in chunks, sent past a wall so that its members need searches.
fn large_group_behind_a_wall(group: Group) -> World {
    let mut world = World::new(Ground::endless()).unwrap();
    world.add_obstacle(Area::rectangle([42.0, 0.0], [2.0, 60.0], 0.0)).unwrap();
    let group = world.add_group(group.count(2200).area(Area::circle([0.0, 0.0], 38.0))).unwrap();
    world.order(group, Go::to([300.0, 0.0])).unwrap();
    run(&mut world, 3.0);
    world
}

#[test]
fn large_groups_set_off_alike_on_any_threads() {
    let birds = Group::flock().settings(Settings::new().speed(5.0).altitude([2.0, 20.0]));
    for group in [Group::formation(Shape::wedge()), Group::herd(), Group::flock(), birds] {
        let [alone, shared] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| large_group_behind_a_wall(group.clone()))
        });
        assert!(alone.positions() == shared.positions(), "{group:?}");
        let is_moving = |velocity: &&[f64; 3]| velocity[0].abs() + velocity[1].abs() > 0.01;
        assert!(alone.velocities().iter().filter(is_moving).count() > 2100, "{group:?}");
    }
}
