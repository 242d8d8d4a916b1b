use muster::{Area, EventKind, Gait, Go, Ground, Group, Order, Settings, Shape, World};
use muster_geom::dvec2;

use crate::{at, loner, plain, run, walker, watch};

#[test]
fn events_tell_once_who_arrived_left_or_is_blocked() {
    let mut world = plain();
    world.add_obstacle(Area::circle([10.0, 20.0], 3.0)).unwrap();
    let agents = [0.0, 10.0, 20.0].map(|y| walker(&mut world, [0.0, y]));
    let orders = [Go::to([10.0, 0.0]), Go::to([10.0, 10.0]).leave(2.0), Go::to([9.0, 20.0])];
    agents.into_iter().zip(orders).for_each(|(agent, go)| world.order(agent, go).unwrap());
    let events: Vec<_> =
        run(&mut world, 15.0).iter().map(|event| (event.agent, event.kind)).collect();
    assert_eq!(
        events,
        [
            (agents[2], EventKind::Blocked),
            (agents[1], EventKind::Left),
            (agents[0], EventKind::Arrived)
        ]
    );
    assert_eq!(world.ids(), [agents[0], agents[2]]);
    assert!(at(&world, agents[2]).distance(dvec2(6.7, 20.0)) < 0.5);
    assert_eq!((world.velocities(), world.gaits()), (&[[0.0; 3]; 2][..], &[Gait::Stand; 2][..]));
}

#[test]
fn the_route_goes_round_and_the_distance_left_runs_down() {
    let mut world = plain();
    world.add_obstacle(Area::rectangle([5.0, 1.0], [0.1, 8.0], 0.0)).unwrap();
    let agent = walker(&mut world, [0.0, 0.0]);
    world.order(agent, Go::to([10.0, 0.0])).unwrap();
    assert!(world.route(agent).unwrap().points().any(|turn| turn.y() < -3.29));
    let mut left = world.distance_left(agent).unwrap();
    assert!((left - 2.0 * dvec2(5.0, 3.3).length()).abs() < 0.2);
    watch(&mut world, 12.0, |world| {
        let now = world.distance_left(agent).unwrap();
        assert!(now <= std::mem::replace(&mut left, now) + 1e-3);
    });
    assert!(left == 0.0 && world.is_done(agent).unwrap());
}

#[test]
fn a_player_is_steered_and_another_follows_at_a_distance() {
    let mut world = plain();
    let (player, dog) = (walker(&mut world, [0.0, 0.0]), walker(&mut world, [-5.0, 0.0]));
    world.order(player, Order::steer([0.0, 1.0])).unwrap();
    world.order(dog, Order::follow(player, 2.0)).unwrap();
    run(&mut world, 20.0);
    assert!(
        (world.velocities()[0][1] - 1.0).abs() < 1e-6 && (world.headings()[0] - 90.0).abs() < 0.1
    );
    assert!((at(&world, dog).distance(at(&world, player)) - 2.0).abs() < 0.1);
    world.remove_agent(player).unwrap();
    run(&mut world, 1.0);
    assert_eq!(world.velocities(), [[0.0; 3]]);
}

#[test]
fn a_selection_leaves_the_ranks_and_is_called_back() {
    let mut world = plain();
    let legion =
        world.add_group(Group::formation(Shape::block(3)).count(9).at([0.0, 0.0])).unwrap();
    let members = world.members(legion).unwrap();
    let rest = world.positions()[3..].to_vec();
    world.order(&members[..3], Go::to([12.0, 0.0])).unwrap();
    run(&mut world, 12.0);
    assert_eq!(
        (world.agents_near([12.0, 0.0], 1.5).len(), &world.positions()[3..]),
        (3, &rest[..])
    );
    world.order(legion, Go::to([0.0, 20.0])).unwrap();
    run(&mut world, 30.0);
    assert!(world.agents_near([0.0, 20.0], 1.8).len() == 9 && world.is_done(legion).unwrap());
}

#[test]
fn a_formation_of_points_halts_in_shape() {
    let mut world = plain();
    let group = world
        .add_group(
            Group::formation(Shape::points([[2.0, 0.0], [-1.0, 1.0], [-1.0, -1.0]])).at([0.0, 0.0]),
        )
        .unwrap();
    world.order(group, Go::to([50.0, 0.0])).unwrap();
    run(&mut world, 5.0);
    world.order(group, Order::halt()).unwrap();
    run(&mut world, 3.0);
    let [tip, left, right] = [0, 1, 2].map(|k| at(&world, world.ids()[k]));
    assert!((8.0..10.0).contains(&tip.x) && world.velocities() == [[0.0; 3]; 3]);
    assert!(
        (tip - left).distance(dvec2(3.0, -1.0)) < 0.03
            && (left - right).distance(dvec2(0.0, 2.0)) < 0.03
    );
}

#[test]
fn a_change_of_settings_leaves_a_merged_member_what_it_does_not_name() {
    let mut world = plain();
    let legion =
        world.add_group(Group::formation(Shape::block(2)).count(4).at([0.0, 0.0])).unwrap();
    let giant = loner(&mut world, [9.0, 0.0], Settings::new().radius(1.5).speed(0.5));
    world.order(giant, Order::merge(legion)).unwrap();
    for settings in [
        Settings::new().priority(2.0),
        Settings::new().height(2.0),
        Settings::new().turn_rate(90.0),
    ] {
        world.order(legion, settings).unwrap();
    }
    assert_eq!(Vec::from_iter(world.radii()), [0.3, 0.3, 0.3, 0.3, 1.5]);
    world.order(giant, Go::to([90.0, 0.0])).unwrap();
    run(&mut world, 3.0);
    assert!((world.velocities()[4][0] - 0.5).abs() < 0.01);
    world.order(legion, Settings::new().radius(0.4)).unwrap();
    assert_eq!(Vec::from_iter(world.radii()), [0.4; 5]);
}

#[test]
fn a_chase_of_a_group_behind_a_wall_is_blocked_until_the_wall_goes() {
    for hunters in
        [Group::crowd(), Group::formation(Shape::block(2)), Group::herd(), Group::flock()]
    {
        let mut world = World::new(Ground::size(60.0, 20.0)).unwrap();
        let wall = world.add_obstacle(Area::rectangle([0.0, 0.0], [2.0, 30.0], 0.0)).unwrap();
        let hunters = world.add_group(hunters.count(4).at([-10.0, 0.0])).unwrap();
        let prey = world.add_group(Group::crowd().count(2).at([15.0, 0.0])).unwrap();
        world.order(hunters, Order::chase(prey)).unwrap();
        let (kind, events) = (world.kind(hunters), run(&mut world, 15.0));
        assert_eq!(
            Vec::from_iter(events.iter().map(|it| it.kind)),
            [EventKind::Blocked; 4],
            "{kind:?}"
        );
        assert_eq!(world.is_cut_off(hunters), Ok(true), "{kind:?}");
        world.remove_obstacle(wall).unwrap();
        assert!(run(&mut world, 15.0).is_empty(), "{kind:?}");
        assert!(
            world.is_cut_off(hunters) == Ok(false) && world.positions()[0][0] > 5.0,
            "{kind:?}"
        );
    }
}
