//! Marching in step, arriving on the beat, and parties.

use std::f64::consts::TAU;

use muster::{Action, Area, EventKind, Go, Group, Obstacle, Order, Settings, Shape};
use muster_geom::plane;

use crate::{plain, run, spots, watch};

#[test]
fn a_formation_keeps_step_through_a_wheel_and_loses_it_with_looseness() {
    let least_in_step = |looseness: f64| {
        let (mut world, settings) = (plain(), Settings::new().looseness(looseness));
        let group = Group::formation(Shape::block(10)).count(100).at([0.0, 0.0]);
        let group = world.add_group(group.settings(settings)).unwrap();
        world.order(group, Go::to([15.0, -40.0]).via([[15.0, 0.0]])).unwrap();
        run(&mut world, 2.0);
        let mut least: f64 = 1.0;
        watch(&mut world, 25.0, |world| {
            let phases = world.phases().iter().map(|phase| plane::direction(TAU * phase));
            least = least.min(plane::mean(phases).length());
        });
        least
    };
    let [parade, loose, mob] = [0.0, 0.3, 1.0].map(least_in_step);
    assert!(parade > 0.99 && (0.4..0.8).contains(&loose) && mob < 0.2, "{parade} {loose} {mob}");
}

#[test]
fn groups_with_ways_of_any_length_arrive_on_the_beat() {
    for (group, distance) in [Group::crowd(), Group::formation(Shape::block(4))]
        .into_iter()
        .flat_map(|group| [6.0, 20.0, 33.0].map(|distance| (group.clone(), distance)))
    {
        let mut world = plain();
        world.add_obstacle(Obstacle::new(Area::circle([14.0, 0.5], 0.8))).unwrap();
        let group = world.add_group(group.count(12).at([0.0, 0.0])).unwrap();
        world.order(group, Go::to([distance, 0.0]).duration(20.0)).unwrap();
        let early = run(&mut world, 19.0);
        assert!(early.is_empty(), "{:?} over {distance} m: {early:?}", world.kind(group));
        run(&mut world, 2.5);
        assert!(world.is_done(group).unwrap(), "{:?} over {distance} m", world.kind(group));
    }
}

#[test]
fn too_short_a_duration_is_reported() {
    let mut world = plain();
    let group = world.add_group(Group::crowd().positions([[0.0, 0.0]])).unwrap();
    world.order(group, Go::to([30.0, 0.0]).duration(5.0)).unwrap();
    let events = run(&mut world, 15.0);
    assert_eq!(
        events.iter().map(|it| it.kind).collect::<Vec<_>>(),
        [EventKind::Late, EventKind::Arrived]
    );
    assert!((13.4..14.5).contains(&events[0].seconds.unwrap()));
}

#[test]
fn pairs_walk_side_by_side_though_their_speeds_differ_and_get_through_a_door() {
    let mut world = plain();
    for side in [-1.0, 1.0] {
        world
            .add_obstacle(Obstacle::new(Area::rectangle([70.0, side * 20.5], [1.0, 40.0], 0.0)))
            .unwrap();
    }
    let group = Group::crowd().count(24).area(Area::rectangle([0.0, 0.0], [40.0, 16.0], 0.0));
    let group =
        world.add_group(group.settings(Settings::new().party(2.0).speed([1.1, 1.6]))).unwrap();
    world.order(group, Go::to([80.0, 0.0]).leave(2.0)).unwrap();
    assert!(spots(&world).chunks(2).all(|pair| pair[0].distance(pair[1]) < 1.2));
    run(&mut world, 15.0);
    let offsets: Vec<_> = spots(&world).chunks(2).map(|pair| (pair[0] - pair[1]).abs()).collect();
    let abreast = offsets.iter().filter(|it| it.x < 0.35 && it.y < 1.1).count();
    assert!(abreast >= 10, "{offsets:?}");
    run(&mut world, 90.0);
    assert!(world.ids().is_empty());
}

#[test]
fn a_party_that_wanders_stays_together_and_stops_to_talk_face_to_face() {
    let (mut world, square) = (plain(), Area::circle([0.0, 0.0], 12.0));
    let group = Group::crowd().count(18).area(square.clone());
    let group = world.add_group(group.settings(Settings::new().party(3.0))).unwrap();
    world.order(group, Order::wander(square)).unwrap();
    let (mut talking, mut facing) = (0, 0);
    watch(&mut world, 60.0, |world| {
        let (spots, actions): (_, Vec<_>) = (spots(world), world.performances().collect());
        for (row, spot) in spots.iter().enumerate() {
            let party = &spots[row - row % 3..][..3];
            let to_middle = (party.iter().sum::<muster_geom::DVec3>() / 3.0 - spot).truncate();
            assert!(to_middle.length() < 3.0);
            if actions[row].is_some_and(|it| it.action == Action::TALK && it.time > 2.0) {
                let ahead = plane::direction(world.headings()[row].to_radians());
                (talking, facing) =
                    (talking + 1, facing + u32::from(ahead.dot(to_middle.normalize()) > 0.7));
            }
        }
    });
    assert!(talking > 1500 && facing * 10 > talking * 9, "{facing} of {talking}");
}
