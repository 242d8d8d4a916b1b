//! Herds and their shepherds.

use muster::{Area, EventKind, Go, Group, GroupId, Order, Settings, World};
use muster_geom::{DVec2, DVec3, dvec2, plane};

use crate::{centre, least_distance, plain, run, spots, watch};

const COUNT: usize = 40;

fn sheep(settings: Settings) -> (World, GroupId) {
    let mut world = plain().with_seed(2);
    let herd = Group::herd().count(COUNT).area(Area::circle([0.0, 0.0], 14.0));
    let herd = herd.settings(Settings::new().radius(0.45).speed(1.0)).settings(settings);
    let group = world.add_group(herd).unwrap();
    (world, group)
}

fn dogs(world: &mut World, count: usize) -> GroupId {
    world
        .add_group(
            Group::crowd().count(count).at([-30.0, -10.0]).settings(Settings::new().speed(4.0)),
        )
        .unwrap()
}

fn herd_points(world: &World) -> Vec<DVec2> {
    spots(world)[..COUNT].iter().map(|spot| spot.truncate()).collect()
}

fn speed(world: &World, index: usize) -> f64 {
    DVec3::from(world.velocities()[index]).length()
}

/// Fences a square of 14 m round (50, 0), with a gate this wide on its north side.
fn fold(world: &mut World, gate: f64) -> Area {
    let post = 7.0 - gate / 2.0;
    let sides =
        [([43.0, 0.0], [0.2, 14.2]), ([57.0, 0.0], [0.2, 14.2]), ([50.0, -7.0], [14.0, 0.2])];
    let north = [43.0 + post / 2.0, 57.0 - post / 2.0].map(|x| ([x, 7.0], [post + 0.1, 0.2]));
    for (at, size) in sides.into_iter().chain(north) {
        world.add_obstacle(Area::rectangle(at, size, 0.0)).unwrap();
    }
    Area::rectangle([50.0, 0.0], [14.0, 14.0], 0.0)
}

/// The seconds until the shepherds are done.
fn drive(world: &mut World, dogs: GroupId, herd: GroupId, pen: &Area) -> f64 {
    world.order(dogs, Order::drive(herd, pen.clone())).unwrap();
    let started = world.time();
    while world.is_done(dogs) == Ok(false) && world.time() < started + 400.0 {
        run(world, 0.5);
    }
    world.time() - started
}

#[test]
fn a_herd_starts_clear_draws_together_and_keeps_its_least_distance() {
    for (spacing, length) in [(1.2, 0.9), (2.0, 1.6)] {
        let (mut world, _) = sheep(Settings::new().spacing(spacing).length(length));
        assert!(least_distance(&world) > 0.9);
        run(&mut world, 40.0);
        watch(&mut world, 20.0, |world| {
            assert!(least_distance(world) > 0.88 * spacing, "{}", least_distance(world))
        });
        let middle = centre(&world);
        assert!(spots(&world).iter().all(|spot| spot.distance(middle) < 5.2 * spacing));
    }
}

#[test]
fn jostle_sets_how_restless_it_is() {
    let [still, usual, restless] = [0.0, 1.0, 3.0].map(|jostle| {
        let (mut world, _) = sheep(Settings::new().jostle(jostle));
        run(&mut world, 60.0);
        let mut sum = 0.0;
        watch(&mut world, 20.0, |world| {
            sum += (0..COUNT).map(|index| speed(world, index)).sum::<f64>()
        });
        sum / (600 * COUNT) as f64
    });
    assert!(usual > 2.0 * still && restless > 1.5 * usual, "{still} {usual} {restless}");
}

#[test]
fn an_animal_takes_on_some_of_its_nearest_neighbours_speed() {
    let mut world = plain();
    let pair =
        Group::herd().positions([[0.0, 0.0], [-1.0, 1.2]]).settings(Settings::new().jostle(0.0));
    world.add_group(pair).unwrap();
    world.order(world.ids()[1], Order::steer([1.4, 0.0])).unwrap();
    run(&mut world, 1.5);
    assert!(world.velocities()[0][0] > 0.2);
}

#[test]
fn alarm_spreads_beyond_the_fear_and_fades() {
    let (mut world, herd) = sheep(Settings::new().fear(3.0));
    run(&mut world, 40.0);
    let west = herd_points(&world).into_iter().min_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
    let wolf = world.add_group(Group::crowd().positions([west - dvec2(1.2, 0.0)])).unwrap();
    let alarms = |world: &World| -> Vec<f64> {
        world.ids()[..COUNT].iter().map(|&id| world.alarm(id).unwrap()).collect()
    };
    run(&mut world, 0.5);
    assert_eq!(alarms(&world), [0.0; COUNT], "it is not feared yet");
    world.order(herd, Settings::new().fears([wolf])).unwrap();
    let far = (0..COUNT)
        .max_by(|&a, &b| world.positions()[a][0].total_cmp(&world.positions()[b][0]))
        .unwrap();
    run(&mut world, 0.2);
    assert!(alarms(&world)[far] < 0.05 && alarms(&world).iter().any(|&alarm| alarm > 0.3));
    run(&mut world, 2.3);
    assert!(
        world.positions()[far][0] > west.x + 7.0 && alarms(&world)[far] > 0.1,
        "{:?}",
        alarms(&world)
    );
    world.remove_group(wolf).unwrap();
    run(&mut world, 60.0);
    assert_eq!(alarms(&world), [0.0; COUNT]);
}

#[test]
fn a_player_can_be_the_shepherd_and_a_fence_holds() {
    let (mut world, herd) = sheep(Settings::new());
    world.add_obstacle(Area::rectangle([25.0, 0.0], [0.05, 400.0], 0.0)).unwrap();
    let player = dogs(&mut world, 1);
    world.order(herd, Settings::new().fears([player]).fear(14.0)).unwrap();
    let mut farthest = 0.0_f64;
    for _ in 0..200 {
        let way =
            plane::mean(herd_points(&world)) - dvec2(8.0, 0.0) - spots(&world)[COUNT].truncate();
        world.order(player, Order::steer(plane::cap(way, 3.0).into())).unwrap();
        watch(&mut world, 0.3, |world| {
            farthest = herd_points(world).iter().fold(farthest, |most, it| most.max(it.x))
        });
    }
    assert!((24.0..24.53).contains(&farthest), "{farthest}");
}

#[test]
fn shepherds_bring_the_herd_round_to_a_narrow_gate_and_keep_it_in() {
    for count in [1, 3] {
        let (mut world, herd) = sheep(Settings::new());
        let (pen, dogs) = (fold(&mut world, 3.0), dogs(&mut world, count));
        let seconds = drive(&mut world, dogs, herd, &pen);
        assert!(seconds < 200.0, "{count} take {seconds} s");
        watch(&mut world, 60.0, |world| {
            assert!(herd_points(world).iter().all(|&it| pen.contains(it)))
        });
    }
}

#[test]
fn several_shepherds_fetch_different_strays() {
    let mut world = plain();
    let core = (0..18).map(|k| [f64::from(k % 6), f64::from(k / 6)]);
    let herd = world
        .add_group(Group::herd().positions([[0.0, 45.0], [0.0, -45.0]].into_iter().chain(core)))
        .unwrap();
    let dogs = dogs(&mut world, 2);
    world.order(dogs, Order::drive(herd, Area::circle([60.0, 0.0], 8.0))).unwrap();
    let mut nearest = [f64::INFINITY; 2];
    watch(&mut world, 16.0, |world| {
        let all = spots(world);
        nearest = [0, 1].map(|stray| {
            all[20..].iter().map(|dog| dog.distance(all[stray])).fold(nearest[stray], f64::min)
        });
    });
    assert!(nearest.iter().all(|&nearest| nearest < 9.0), "{nearest:?}");
}

#[test]
fn a_flock_on_the_ground_can_be_driven_too() {
    let mut world = plain();
    let geese = world.add_group(Group::flock().count(COUNT).at([0.0, 0.0]).facing(90.0)).unwrap();
    let (pen, dogs) = (Area::circle([60.0, -20.0], 16.0), dogs(&mut world, 2));
    assert!(drive(&mut world, dogs, geese, &pen) < 150.0);
    assert!(herd_points(&world).iter().all(|&it| pen.contains(it)));
}

#[test]
fn a_drive_into_a_closed_pen_is_blocked() {
    let (mut world, herd) = sheep(Settings::new());
    let (pen, dogs) = (fold(&mut world, 0.0), dogs(&mut world, 1));
    world.order(dogs, Order::drive(herd, pen)).unwrap();
    assert_eq!(
        run(&mut world, 1.0).iter().filter(|event| event.kind == EventKind::Blocked).count(),
        1
    );
    assert!(world.order(herd, Order::drive(dogs, Area::circle([0.0, 0.0], 5.0))).is_err());
}

#[test]
fn a_herd_goes_where_it_is_told_by_itself() {
    let (mut world, herd) = sheep(Settings::new());
    world.add_obstacle(Area::rectangle([25.0, 0.0], [2.0, 20.0], 0.0)).unwrap();
    world.order(herd, Go::to([50.0, 5.0])).unwrap();
    let events = run(&mut world, 100.0);
    assert_eq!(events.iter().filter(|event| event.kind == EventKind::Arrived).count(), COUNT);
    assert!(centre(&world).truncate().distance(dvec2(50.0, 5.0)) < 2.5);
}
