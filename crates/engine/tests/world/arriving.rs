//! Everyone with a way arrives, and anyone else is reported as blocked.

use muster::EventKind::{self, Arrived, Blocked, Left};
use muster::{Area, Event, Go, Group, Link, ObstacleId, Order, Part, Settings, Shape, World};
use muster_geom::{DVec2, dvec2};

use crate::{at, centre, least_distance, plain, run, spots, watch};

fn count(events: &[Event], kind: EventKind) -> usize {
    events.iter().filter(|event| event.kind == kind).count()
}

/// Four walls round a point, the western one first.
fn fence_in(world: &mut World, middle: [f64; 2], side: f64) -> [ObstacleId; 4] {
    [DVec2::NEG_X, DVec2::X, DVec2::Y, DVec2::NEG_Y].map(|way| {
        let size = way.perp().abs() * side + 0.2;
        let wall = Area::rectangle(DVec2::from(middle) + way * side / 2.0, size.into(), 0.0);
        world.add_obstacle(wall).unwrap()
    })
}

#[test]
fn runners_get_through_a_gate_that_is_far_narrower_than_their_turns() {
    for has_leader in [false, true] {
        let mut world = plain();
        for y in [-20.5, 20.5] {
            world.add_obstacle(Area::rectangle([0.0, y], [1.0, 40.0], 0.0)).unwrap();
        }
        let settings = Settings::new().speed(10.0).leader(has_leader);
        let pack = Group::flock().count(8).at([-6.0, 5.0]).facing(90.0).settings(settings);
        let pack = world.add_group(pack).unwrap();
        world.order(pack, Go::to([6.0, -3.0]).leave(1.0)).unwrap();
        assert_eq!(count(&run(&mut world, 90.0), Left), 8);
    }
}

#[test]
fn a_band_leaves_by_no_exit_that_lies_beyond_a_fence() {
    let flyers = Settings::new().speed(5.0).altitude([1.0, 2.0]);
    for group in [Group::herd(), Group::flock(), Group::flock().settings(flyers)] {
        let mut world = plain();
        world.add_obstacle(Area::circle([12.0, 0.0], 2.5)).unwrap();
        let band = world.add_group(group.count(12).at([0.0, 0.0])).unwrap();
        world.order(band, Go::to([12.0, 0.0, 0.5]).leave(0.1)).unwrap();
        let events = run(&mut world, 30.0);
        assert_eq!([Left, Blocked].map(|kind| count(&events, kind)), [0, 12]);
    }
}

#[test]
fn a_herd_does_not_take_its_last_stop_for_its_goal() {
    let mut world = plain();
    fence_in(&mut world, [10.0, 0.0], 3.0);
    let herd = world.add_group(Group::herd().count(6).at([0.0, 0.0])).unwrap();
    world.order(herd, Go::to([10.0, 25.0]).via([[10.0, 0.0]])).unwrap();
    let events = run(&mut world, 50.0);
    assert_eq!(count(&events, Arrived), 6);
    assert!(events.iter().all(|event| event.at.y() > 20.0));
}

#[test]
fn a_soldier_who_is_shut_in_is_blocked_and_arrives_once_he_is_let_out() {
    let mut world = plain();
    let [gate, ..] = fence_in(&mut world, [-8.0, 8.0], 3.0);
    let starts = (0..8).map(|k| [f64::from(k / 3), f64::from(k % 3)]).chain([[-8.0, 8.0]]);
    let company = world.add_group(Group::formation(Shape::block(3)).positions(starts)).unwrap();
    world.order(company, Go::to([15.0, 0.0])).unwrap();
    let events = run(&mut world, 50.0);
    assert_eq!([Arrived, Blocked].map(|kind| count(&events, kind)), [8, 1]);
    world.remove_obstacle(gate).unwrap();
    assert_eq!(count(&run(&mut world, 30.0), Arrived), 1);
    assert!(at(&world, world.ids()[8]).distance(dvec2(15.0, 0.0)) < 2.0);
}

#[test]
fn a_formation_arrives_in_the_midst_of_a_restless_herd() {
    let mut world = plain();
    let restless = Settings::new().jostle(3.0).priority(3.0);
    world.add_group(Group::herd().count(30).at([10.0, 0.0]).settings(restless)).unwrap();
    let company = Group::formation(Shape::block(4)).count(16).at([-5.0, 0.0]);
    let company = world.add_group(company).unwrap();
    world.order(company, Go::to([10.0, 0.0])).unwrap();
    assert_eq!(count(&run(&mut world, 50.0), Arrived), 16);
}

#[test]
fn a_split_in_a_gate_sends_no_one_back() {
    let mut world = plain();
    for y in [-21.5, 21.5] {
        world.add_obstacle(Area::rectangle([0.0, y], [4.0, 40.0], 0.0)).unwrap();
    }
    let company = Group::formation(Shape::block(8)).count(48).at([-14.0, 0.0]);
    let company = world.add_group(company).unwrap();
    let van = world.add_group_like(company).unwrap();
    world.order(company, Go::to([30.0, 0.0])).unwrap();
    while centre(&world).x < 0.0 {
        run(&mut world, 0.1);
    }
    world.order(company, Order::split(van, 24, Part::Front)).unwrap();
    let slots = world.formation(company).unwrap().unwrap().slots;
    let members = world.members(company).unwrap();
    let errors = members.iter().zip(slots).map(|(&id, slot)| slot.xy() - at(&world, id));
    assert!(errors.sum::<DVec2>().length() / 24.0 < 0.5);
}

#[test]
fn the_quick_and_the_slow_share_a_link_both_ways() {
    let mut world = plain();
    fence_in(&mut world, [0.0, 0.0], 12.0);
    world.add_link(Link::new([4.5, 0.0], [7.5, 0.5])).unwrap();
    for (x, goal, speed) in [(0.0, 14.0, 1.0), (-3.0, 14.0, 4.0), (13.0, -2.0, 2.0)] {
        let crowd = Group::crowd().count(6).at([x, 0.0]).settings(Settings::new().speed(speed));
        let crowd = world.add_group(crowd).unwrap();
        world.order(crowd, Go::to([goal, 2.0]).leave(1.0)).unwrap();
    }
    let events = watch(&mut world, 90.0, |world| assert!(least_distance(world) > 0.99 * 0.6));
    assert_eq!(count(&events, Left), 18);
}

#[test]
fn a_drive_brings_in_runners_who_had_orders_of_their_own() {
    let mut world = plain();
    let pack = Group::flock().count(6).at([0.0, 0.0]).settings(Settings::new().speed(6.0));
    let pack = world.add_group(pack).unwrap();
    world.order(pack, Go::each((0..6).map(|k| [0.0, 2.0 * f64::from(k)]))).unwrap();
    let dog = crate::loner(&mut world, [-12.0, 0.0], Settings::new().speed(10.0));
    world.order(dog, Order::drive(pack, Area::circle([30.0, 0.0], 5.0))).unwrap();
    run(&mut world, 60.0);
    assert!(world.is_done(dog).unwrap());
    assert!(spots(&world)[..6].iter().all(|spot| spot.truncate().distance(dvec2(30.0, 0.0)) < 5.0));
}

#[test]
fn a_crowd_on_tiles_gathers_beyond_a_gap_that_no_tile_lies_in() {
    let mut world = plain();
    for y in [-20.0, 21.0] {
        world.add_obstacle(Area::rectangle([0.0, y], [3.0, 40.0], 0.0)).unwrap();
    }
    let crowd = Group::crowd().count(15).at([-8.0, 0.0]).settings(Settings::new().tiles(true));
    let crowd = world.add_group(crowd).unwrap();
    world.order(crowd, Go::to([8.0, 3.0])).unwrap();
    assert_eq!(count(&run(&mut world, 150.0), Arrived), 15);
}

#[test]
fn a_crowd_gives_up_a_stop_in_a_corner_that_holds_only_one() {
    let mut world =
        World::new(muster::Ground::outline([[0.0, 0.0], [30.0, -4.0], [30.0, 4.0]])).unwrap();
    let crowd = world.add_group(Group::crowd().count(20).at([24.0, 0.0])).unwrap();
    world.order(crowd, Go::to([26.0, 0.0]).via([[-3.0, 0.0]])).unwrap();
    assert_eq!(count(&run(&mut world, 200.0), Arrived), 20);
}
