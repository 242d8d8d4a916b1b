use muster::{AgentId, Area, EventKind, Go, Ground, Group, Order, Settings, Shape, World};
use muster_geom::{DVec2, Random, dvec2, plane};

use crate::{STEP, at, loner, plain, run, walker, watch};

fn car() -> Settings {
    Settings::new().radius(0.9).length(4.5).turn_radius(5.0).speed(5.0)
}

fn horse() -> Settings {
    Settings::new().radius(0.45).length(2.4).sidestep(0.0).speed(3.0)
}

/// Points along each body's middle line, with its radius.
fn bodies(world: &World) -> Vec<(Vec<DVec2>, f64)> {
    let body = |(row, (radius, length)): (usize, (f64, f64))| {
        let half = plane::direction(world.headings()[row].to_radians()) * (length / 2.0 - radius);
        let centre = DVec2::from_slice(&world.positions()[row]);
        ((-10..=10).map(|k| centre + half * f64::from(k) / 10.0).collect(), radius)
    };
    world.radii().zip(world.lengths()).enumerate().map(body).collect()
}

/// As a share of two radii.
pub fn deepest_overlap(world: &World) -> f64 {
    let (all, mut deepest) = (bodies(world), 0.0_f64);
    for (index, (own, radius)) in all.iter().enumerate() {
        for (theirs, other) in all[..index].iter().filter(|it| it.0[10].distance(own[10]) < 12.0) {
            let apart = |&point: &DVec2| {
                plane::nearest_on_segment(point, theirs[0], theirs[20]).distance(point)
            };
            deepest = own
                .iter()
                .map(apart)
                .fold(deepest, |deepest, it| deepest.max(1.0 - it / (radius + other)));
        }
    }
    deepest
}

/// In metres.
fn depth_in_obstacles(world: &World) -> f64 {
    let mut deepest = 0.0_f64;
    for ((points, radius), (_, obstacle)) in
        bodies(world).iter().flat_map(|it| world.obstacles().map(move |all| (it, all)))
    {
        deepest = points
            .iter()
            .fold(deepest, |deepest, &it| deepest.max(obstacle.area().depth(it) + radius));
    }
    deepest
}

/// Plays until all have arrived, holding each body to its wheels and clear of walls and others.
/// Returns how far they have gone backwards.
fn drive(world: &mut World, turn_radius: f64, seconds: f64) -> f64 {
    let (mut headings, mut reversed) = (world.headings().to_vec(), 0.0);
    let events = watch(world, seconds, |world| {
        for (row, before) in headings.iter_mut().enumerate() {
            let forward = plane::direction(before.to_radians());
            let moved = DVec2::from_slice(&world.positions()[row])
                - DVec2::from_slice(&world.previous_positions()[row]);
            let turn = plane::wrapped((world.headings()[row] - *before).to_radians());
            assert!(forward.perp_dot(moved).abs() < 0.01 * STEP, "{row} skids at {}", world.time());
            assert!(turn.abs() * turn_radius <= moved.length() + 1e-4, "{row} turns too tightly");
            reversed += (-forward.dot(moved)).max(0.0);
            *before = world.headings()[row];
        }
        assert!(deepest_overlap(world) < 0.01, "an overlap at {}", world.time());
        assert!(depth_in_obstacles(world) < 0.01, "in a wall at {}", world.time());
    });
    let arrivals = events.iter().filter(|event| event.kind == EventKind::Arrived);
    assert_eq!(arrivals.count(), world.ids().len());
    reversed
}

/// Walls and a body that are all turned by `degrees` about the origin.
fn turned(
    degrees: f64,
    walls: &[[f64; 4]],
    start: [f64; 2],
    settings: Settings,
    goal: [f64; 2],
) -> (World, AgentId, DVec2) {
    let (mut world, turn) =
        (plain(), |point: [f64; 2]| plane::direction(degrees.to_radians()).rotate(point.into()));
    for &[x, y, width, depth] in walls {
        world.add_obstacle(Area::rectangle(turn([x, y]), [width, depth], degrees)).unwrap();
    }
    let group = world
        .add_group(Group::crowd().positions([turn(start)]).facing(degrees).settings(settings))
        .unwrap();
    world.order(group, Go::to(turn(goal))).unwrap();
    let agent = world.ids()[0];
    (world, agent, turn(goal))
}

#[test]
fn by_default_a_body_goes_against_or_across_its_heading_at_half_its_speed() {
    for goal in [[-30.0, 0.5], [0.0, 30.0]] {
        let mut world = plain();
        let tank = loner(&mut world, [0.0, 0.0], Settings::new().turn_rate(30.0).speed(4.0));
        world.order(tank, Go::to(goal)).unwrap();
        let mut top_speed = 0.0_f64;
        watch(&mut world, 9.0, |world| {
            let velocity = DVec2::from_slice(&world.velocities()[0]);
            let own = plane::direction(-world.headings()[0].to_radians()).rotate(velocity);
            assert!(dvec2(own.x.min(0.0), own.y).length() < 2.05, "{own}");
            top_speed = top_speed.max(own.x);
        });
        assert!(top_speed > 3.9);
    }
}

#[test]
fn a_car_reaches_goals_all_round_it_and_within_its_turning_circle() {
    for (k, distance) in (0..12).zip([3.0, 7.0, 20.0].into_iter().cycle()) {
        let goal = plane::direction(f64::from(k) * 0.53 + 0.2) * distance;
        let (mut world, car, goal) =
            turned(f64::from(k) * 37.0, &[], [0.0, 0.0], car(), goal.into());
        drive(&mut world, 5.0, 20.0);
        assert!(at(&world, car).distance(goal) < 0.6, "goal {k}");
    }
}

#[test]
fn vehicles_back_out_of_an_alley_that_is_too_narrow_to_turn_in() {
    let alley = [[0.0, 3.5, 30.0, 4.0], [0.0, -3.5, 30.0, 4.0], [16.0, 0.0, 2.0, 11.0]];
    for (degrees, turn_radius) in [(0.0, 5.0), (113.0, 5.0), (-58.0, 0.0)] {
        let settings = car().turn_radius(turn_radius).sidestep(0.0);
        let (mut world, car, goal) = turned(degrees, &alley, [12.0, 0.0], settings, [0.0, 14.0]);
        assert!(drive(&mut world, turn_radius, 40.0) > 24.0);
        assert!(at(&world, car).distance(goal) < 0.6);
    }
}

#[test]
fn a_bus_gets_round_a_corner_with_its_nose_and_tail_clear() {
    let streets = [[-3.5, 3.5, 53.0, 53.0], [0.0, -31.0, 62.0, 2.0], [31.0, 0.0, 2.0, 62.0]];
    for degrees in [0.0, 71.0] {
        let bus = Settings::new().radius(1.2).length(10.0).turn_radius(7.0).speed(6.0);
        let (mut world, ..) = turned(degrees, &streets, [-20.0, -26.5], bus, [26.5, 20.0]);
        drive(&mut world, 7.0, 40.0);
    }
}

#[test]
fn a_bus_that_cannot_get_round_a_corner_is_reported_as_blocked() {
    let streets = [
        [-1.5, 1.5, 57.0, 57.0],
        [0.0, -31.0, 62.0, 2.0],
        [31.0, 0.0, 2.0, 62.0],
        [-31.0, -28.0, 2.0, 8.0],
        [28.0, 31.0, 8.0, 2.0],
    ];
    let bus = Settings::new().radius(1.2).length(12.0).turn_radius(7.0).speed(6.0);
    let (mut world, ..) = turned(0.0, &streets, [0.0, -28.5], bus, [28.5, 20.0]);
    let events = watch(&mut world, 150.0, |world| assert!(depth_in_obstacles(world) < 0.01));
    assert_eq!(Vec::from_iter(events.iter().map(|event| event.kind)), [EventKind::Blocked]);
}

#[test]
fn horses_pass_a_gate_and_each_other_without_sidestepping() {
    let mut world = plain();
    for y in [-17.0, 17.0] {
        world.add_obstacle(Area::rectangle([0.0, y], [1.0, 29.0], 0.0)).unwrap();
    }
    for (count, x, facing) in [(16, -18.0, 0.0), (6, 18.0, 180.0)] {
        let group = Group::crowd().count(count).at([x, 0.0]).facing(facing).settings(horse());
        let group = world.add_group(group).unwrap();
        world.order(group, Go::to([-x, 0.0])).unwrap();
    }
    drive(&mut world, 0.0, 120.0);
}

#[test]
fn cavalry_wheels_and_ends_facing_its_front() {
    let mut world = plain();
    let troop = world
        .add_group(Group::formation(Shape::block(4)).count(12).at([0.0, 0.0]).settings(horse()))
        .unwrap();
    world.order(troop, Go::to([20.0, 20.0]).via([[20.0, 0.0]]).facing(180.0)).unwrap();
    drive(&mut world, 0.0, 35.0);
    assert!(world.headings().iter().all(|heading| heading.abs() > 178.0));
}

#[test]
fn a_herd_is_long_by_default_and_its_animals_keep_out_of_each_other() {
    let mut world = World::new(Ground::size(30.0, 14.0)).unwrap();
    let herd = Group::herd().count(30).at([-8.0, 0.0]).settings(Settings::new().radius(0.4));
    let herd = world.add_group(herd).unwrap();
    assert!(world.lengths().all(|length| (length - 1.4).abs() < 1e-9));
    world.order(herd, Go::to([9.0, 0.0])).unwrap();
    watch(&mut world, 30.0, |world| assert!(deepest_overlap(world) < 0.01));
    assert!(world.is_done(herd).unwrap());
}

#[test]
fn people_walk_round_a_bus_that_stands_across_their_way() {
    for yields in [true, false] {
        let mut world = plain();
        let bus =
            Settings::new().radius(1.2).length(12.0).turn_radius(8.0).priority(8.0).yields(yields);
        world.add_group(Group::crowd().positions([[0.0, 0.0]]).facing(90.0).settings(bus)).unwrap();
        let people =
            Vec::from_iter([-4.0, -2.0, 0.0, 1.0, 3.0, 5.0].map(|y| walker(&mut world, [-8.0, y])));
        world.order(&people, Go::to([8.0, 0.0])).unwrap();
        watch(&mut world, 26.0, |world| assert!(deepest_overlap(world) < 0.01));
        assert!(world.is_done(&people).unwrap(), "yields = {yields}");
    }
}

#[test]
fn a_nose_that_is_built_over_comes_out_of_the_wall() {
    let mut world = plain();
    let car = loner(&mut world, [0.0, 0.0], car());
    world.order(car, Order::halt()).unwrap();
    run(&mut world, 2.0);
    world.add_obstacle(Area::rectangle([3.2, 0.0], [4.0, 8.0], 0.0)).unwrap();
    assert!(depth_in_obstacles(&world) > 0.9);
    run(&mut world, 3.0);
    assert!(depth_in_obstacles(&world) < 0.01);
}

#[test]
fn a_packed_herd_starts_without_overlap_and_is_round_only_if_it_has_to_be() {
    for (count, length) in [(90, 1.75), (200, 1.0)] {
        let mut world = plain();
        let herd = Group::herd().count(count).area(Area::circle([3.0, 4.0], 8.0)).facing(33.0);
        world.add_group(herd.settings(Settings::new().radius(0.5))).unwrap();
        assert!(world.lengths().all(|it| it == length), "{count}");
        assert!(deepest_overlap(&world) < 1e-3, "{count}");
    }
}

#[test]
fn vehicles_that_start_on_one_point_come_apart() {
    for settings in [car(), horse()] {
        let mut world = plain();
        for facing in [0.0, 0.0, 50.0, 90.0] {
            let pile = Group::crowd().positions([[0.0, 0.0]; 3]).facing(facing);
            world.add_group(pile.settings(settings.clone())).unwrap();
        }
        run(&mut world, 4.0);
        assert!(deepest_overlap(&world) < 0.01);
    }
}

#[test]
fn a_car_whose_nose_grazes_a_gatepost_backs_off_and_gets_through() {
    for (degrees, y) in [(0.0, -3.2), (40.0, -3.17), (-125.0, -3.135)] {
        let mut world = plain();
        let turn = |point: DVec2| plane::direction(f64::to_radians(degrees)).rotate(point);
        world.add_obstacle(Area::rectangle(turn(dvec2(0.0, -24.0)), [2.0, 40.0], degrees)).unwrap();
        let group = Group::crowd().positions([turn(dvec2(-2.8, y))]).facing(degrees + 4.8);
        let group = world.add_group(group.settings(car())).unwrap();
        world.order(group, Go::to(turn(dvec2(35.0, -3.0)))).unwrap();
        drive(&mut world, 5.0, 25.0);
    }
}

#[test]
fn an_animal_that_meets_a_tight_gate_at_a_slant_lines_up_and_gets_through() {
    for (width, thickness, y) in
        [(1.15, 0.05, 7.0), (1.2, 0.5, -6.0), (1.3, 0.5, 5.5), (1.25, 0.05, -9.0)]
    {
        let mut world = plain();
        for side in [1.0, -1.0] {
            let fence = Area::rectangle([0.0, side * (20.0 + width / 2.0)], [thickness, 40.0], 0.0);
            world.add_obstacle(fence).unwrap();
        }
        let group = Group::herd().positions([[-6.0, y]]).settings(Settings::new().radius(0.5));
        let group = world.add_group(group).unwrap();
        world.order(group, Go::to([8.0, y / 2.0])).unwrap();
        watch(&mut world, 25.0, |world| assert!(depth_in_obstacles(world) < 0.01));
        assert!(world.positions()[0][0] > 4.0, "a gate of {width} m: {:?}", world.positions());
    }
}

#[test]
fn a_parked_body_stands_in_the_meshes_whole_and_unchanged() {
    for facing in [-139.84, 17.3, 101.01] {
        let mut world = plain();
        let parked = loner(&mut world, [0.0, 0.0], horse().yields(false));
        world.order(parked, Go::to([6.0, 1.0]).facing(facing)).unwrap();
        // A passer-by keeps it awake.
        let other = walker(&mut world, [3.0, 4.0]);
        world.order(other, muster::Patrol::through([[3.0, 4.0], [9.0, 4.0]])).unwrap();
        run(&mut world, 15.0);
        let heading = world.headings()[0];
        assert!((heading - facing).abs() < 0.01, "{heading}");
        let discs = world.terrain().standing_bodies().clone();
        // A spine of 1.5 m takes five discs that are no more than a radius apart.
        assert_eq!(discs.len(), 5);
        watch(&mut world, 5.0, |world| assert_eq!(*world.terrain().standing_bodies(), discs));
    }
}

/// A wall along the y axis, with a gate at the origin.
fn gate(width: f64, thickness: f64) -> [[f64; 4]; 2] {
    [1.0, -1.0].map(|side| [0.0, side * (100.0 + width / 2.0), thickness, 200.0])
}

#[test]
fn a_vehicle_lines_up_with_a_gate_that_is_a_fifth_wider_than_itself() {
    let bus = Settings::new().radius(1.2).length(10.0).turn_radius(7.0).speed(6.0);
    let bodies = [(horse(), 0.9, 2.4, 0.0), (car(), 1.8, 4.5, 5.0), (bus, 2.4, 10.0, 7.0)];
    let mut random = Random::keyed(&[1]);
    for (settings, width, length, turn_radius) in bodies {
        for thickness in [0.1, 0.5, 2.0, 6.0] {
            let [start, goal] = [-1.0, 1.0].map(|side| {
                [side * (thickness / 2.0 + 2.5 * length), random.between(-4.0, 4.0) * length]
            });
            let (degrees, walls) = (random.between(-180.0, 180.0), gate(1.2 * width, thickness));
            let (mut world, ..) = turned(degrees, &walls, start, settings.clone(), goal);
            drive(&mut world, turn_radius, 50.0);
        }
    }
}

#[test]
fn vehicles_take_turns_at_a_tight_gate_from_both_sides() {
    for (settings, width, length, turn_radius) in [(horse(), 1.3, 2.4, 0.0), (car(), 2.6, 4.5, 5.0)]
    {
        let mut world = plain();
        for [x, y, across, along] in gate(width, 1.0) {
            world.add_obstacle(Area::rectangle([x, y], [across, along], 0.0)).unwrap();
        }
        for (count, side, facing) in [(9, -1.0, 0.0), (3, 1.0, 180.0)] {
            let group =
                Group::crowd().count(count).at([side * 8.0 * length, 2.0 * length]).facing(facing);
            let group = world.add_group(group.settings(settings.clone())).unwrap();
            world.order(group, Go::to([-side * 8.0 * length, -3.0 * length])).unwrap();
        }
        drive(&mut world, turn_radius, 130.0);
    }
}

#[test]
fn cars_park_facing_as_they_are_told_and_then_stand() {
    for (count, facing) in [(1, 90.0), (1, 180.0), (1, -35.0), (4, -120.0)] {
        let mut world = plain();
        let starts = (0..count).map(|k| dvec2(-25.0, 7.0 * f64::from(k)));
        let goals = Vec::from_iter(starts.clone().map(|start| dvec2(0.0, start.y)));
        let cars = world.add_group(Group::crowd().positions(starts).settings(car())).unwrap();
        world.order(cars, Go::each(goals.iter().copied()).facing(facing)).unwrap();
        drive(&mut world, 5.0, 45.0);
        for (row, goal) in goals.iter().enumerate() {
            let error = plane::wrapped((world.headings()[row] - facing).to_radians());
            assert!(error.abs() < 0.02, "{row} of {count} is {error} off {facing}");
            assert!(at(&world, world.ids()[row]).distance(*goal) < 0.6);
            assert_eq!(world.velocities()[row], [0.0; 3]);
        }
    }
}
