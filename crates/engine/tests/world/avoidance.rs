use muster::{Area, EventKind, Go, Ground, Group, Settings, World};
use muster_geom::DVec2;

use crate::{STEP, at, loner, plain, run, watch};

/// How far each of two who meet head on swerves.
fn swerves(settings: [Settings; 2]) -> [f64; 2] {
    let (mut world, mut swerves) = (plain(), [0.0; 2]);
    let agents = [0, 1].map(|k| {
        let x = [-6.0, 6.0][k];
        let agent = loner(&mut world, [x, 0.0], settings[k].clone());
        world.order(agent, Go::to([-x, 0.0])).unwrap();
        agent
    });
    watch(&mut world, 11.0, |world| {
        swerves = [0, 1].map(|k| at(world, agents[k]).y.abs().max(swerves[k]))
    });
    assert!(world.is_done(&agents).unwrap());
    swerves
}

#[test]
fn the_lower_priority_gives_more_of_the_way() {
    let [first, second] = swerves([Settings::new(), Settings::new()]);
    assert!(first > 0.29 && (first - second).abs() < 0.01);
    let [high, low] = swerves([Settings::new().priority(3.0), Settings::new()]);
    assert!(low > 2.0 * high, "{low} and {high}");
    let [cart, walker] = swerves([Settings::new().yields(false), Settings::new()]);
    assert!(cart < 1e-6 && walker > 0.6);
}

#[test]
fn two_who_do_not_yield_both_stop_short_of_each_other() {
    for (aside, speed) in [(0.0, 1.4), (0.5, 1.4), (0.2, 6.0)] {
        let (mut world, settings) =
            (plain(), Settings::new().yields(false).radius(0.5).speed(speed));
        let carts = [[-15.0, 0.0], [15.0, aside]].map(|[x, y]| {
            let cart = loner(&mut world, [x, y], settings.clone());
            world.order(cart, Go::to([-x, y])).unwrap();
            cart
        });
        let events = watch(&mut world, 45.0, |world| {
            let [west, east] = carts.map(|cart| at(world, cart));
            assert!(west.distance(east) > 1.1 && west.x < 0.0 && east.x > 0.0);
            assert!(west.y.abs() < 0.01 && (east.y - aside).abs() < 0.01, "{west} and {east}");
        });
        assert!(at(&world, carts[0]).distance(at(&world, carts[1])) < 1.5);
        assert!(world.velocities().iter().flatten().all(|part| part.abs() < 0.01));
        assert_eq!(
            events.iter().map(|event| event.kind).collect::<Vec<_>>(),
            [EventKind::Blocked; 2]
        );
        world.remove_agent(carts[1]).unwrap();
        assert_eq!(run(&mut world, 20.0)[0].kind, EventKind::Arrived);
    }
}

#[test]
fn a_walker_finds_its_way_out_from_between_two_carts() {
    let mut world = plain();
    for y in [-0.9, 0.9] {
        loner(&mut world, [0.0, y], Settings::new().yields(false).radius(0.8));
    }
    let walker = loner(&mut world, [-1.0, 0.0], Settings::new());
    world.order(walker, Go::to([6.0, 0.0])).unwrap();
    run(&mut world, 25.0);
    assert!(world.is_done(walker).unwrap());
}

#[test]
fn the_acceleration_is_limited() {
    let mut world = plain();
    let agent = loner(&mut world, [0.0, 0.0], Settings::new().acceleration(0.5));
    world.order(agent, Go::to([10.0, 0.0]).via([[5.0, 5.0]])).unwrap();
    let mut before = DVec2::ZERO;
    watch(&mut world, 30.0, |world| {
        let now = DVec2::from_slice(&world.velocities()[0]);
        assert!(now.distance(std::mem::replace(&mut before, now)) < 0.5 * STEP + 0.003);
    });
    assert!(world.is_done(agent).unwrap());
}

#[test]
fn mixed_sizes_and_speeds_pass_in_a_street_without_overlap() {
    let mut world = World::new(Ground::size(60.0, 10.0)).unwrap();
    for (count, radius, speed, x) in
        [(8, 0.8, 0.9, 15.0), (60, 0.3, 1.4, -15.0), (40, 0.15, 2.5, 15.0)]
    {
        let (area, settings) = (
            Area::rectangle([x, 0.0], [14.0, 10.0], 0.0),
            Settings::new().radius(radius).speed(speed),
        );
        let group =
            world.add_group(Group::crowd().count(count).area(area).settings(settings)).unwrap();
        world.order(group, Go::to([-1.8 * x, 0.0]).leave(4.0)).unwrap();
    }
    watch(&mut world, 80.0, |world| {
        let bodies: Vec<_> =
            world.positions().iter().map(|at| DVec2::from_slice(at)).zip(world.radii()).collect();
        for (k, &(a, radius)) in bodies.iter().enumerate() {
            assert!(a.y.abs() + radius < 5.001);
            assert!(bodies[..k].iter().all(|&(b, other)| a.distance(b) > 0.99 * (radius + other)));
        }
    });
    assert!(world.ids().is_empty());
}

#[test]
fn one_who_goes_round_a_jam_turns_back_once_it_has_cleared() {
    let mut world = plain();
    for (y, length) in [(-50.5, 100.0), (15.25, 29.5)] {
        world.add_obstacle(Area::rectangle([0.0, y], [1.0, length], 0.0)).unwrap();
    }
    let crowd = world.add_group(Group::crowd().count(300).at([-14.0, 0.0])).unwrap();
    world.order(crowd, Go::to([14.0, 0.0])).unwrap();
    let goes_round = |world: &World, agent| {
        let route = world.route(agent).unwrap();
        at(world, agent).y < 12.0 && route.points().any(|point| point.y() > 29.0)
    };
    let walker = (0..120).find_map(|_| {
        run(&mut world, 1.0);
        world.ids().iter().copied().find(|&agent| goes_round(&world, agent))
    });
    let walker = walker.unwrap();
    for other in world.ids().to_vec().into_iter().filter(|&other| other != walker) {
        world.remove_agent(other).unwrap();
    }
    watch(&mut world, 40.0, |world| assert!(at(world, walker).y < 17.0));
    assert!(world.is_done(walker).unwrap());
}
