//! What only a program can order survives the loss of the cache, as the scenes' orders do.

use muster_geom::Area;
use muster_nav::{Ground, Link, Terrain};

use super::{capture, rebuild};
use crate::spec::{Go, Group, Order, Patrol, Settings, Shape};
use crate::types::{AgentId, Event, EventKind, GroupId};
use crate::world::World;

const STEP_SECONDS: f64 = 1.0 / 30.0;

fn without_cache(world: &World) -> World {
    rebuild::world_of(Terrain::new(world.ground().clone()).unwrap(), capture::core_of(world))
        .unwrap()
}

/// Drops the cache about once a second, and returns all events.
fn run_with_drops(world: &mut World, seconds: f64) -> Vec<Event> {
    let mut events = Vec::new();
    for step in 0..(seconds / STEP_SECONDS) as u32 {
        if step % 37 == 0 {
            *world = without_cache(world);
        }
        world.step(STEP_SECONDS);
        events.extend(world.events());
    }
    events
}

fn count(events: &[Event], kind: EventKind) -> usize {
    events.iter().filter(|event| event.kind == kind).count()
}

fn walker(world: &mut World, at: [f64; 2]) -> AgentId {
    let group = world.add_group(Group::crowd().positions([at])).unwrap();
    world.members(group).unwrap()[0]
}

fn distance(world: &World, agent: AgentId, [x, y]: [f64; 2]) -> f64 {
    let [own_x, own_y, _] = world.position(agent).unwrap();
    libm::hypot(own_x - x, own_y - y)
}

fn add(world: &mut World, group: Group) -> (GroupId, Vec<AgentId>) {
    let group = world.add_group(group).unwrap();
    (group, world.members(group).unwrap())
}

#[test]
fn each_member_of_each_kind_of_group_arrives_once() {
    let mut world = World::new(Ground::endless()).unwrap();
    let flyers = Group::flock().settings(Settings::new().altitude([8.0, 12.0]).speed(5.0));
    let kinds = [Group::crowd(), Group::formation(Shape::block(4)), Group::herd(), flyers];
    for (group, y) in kinds.into_iter().zip([0.0, 40.0, 80.0, 120.0]) {
        let (group, _) = add(&mut world, group.count(12).at([0.0, y]));
        world.order(group, Go::to([30.0, y]).via([[15.0, y + 8.0]])).unwrap();
    }
    let events = run_with_drops(&mut world, 60.0);
    let mut arrived: Vec<AgentId> = events.iter().map(|event| event.agent).collect();
    arrived.sort();
    assert_eq!((count(&events, EventKind::Arrived), &arrived[..]), (48, world.ids()));
    let world = without_cache(&world);
    assert!(world.groups().all(|group| world.is_done(group).unwrap()));
}

#[test]
fn members_keep_orders_of_their_own() {
    let mut world = World::new(Ground::endless()).unwrap();
    let (legion, members) =
        add(&mut world, Group::formation(Shape::line(1)).count(6).at([0.0, 0.0]));
    let sentry_post = world.position(members[0]).unwrap();
    world.order(legion, Go::to([20.0, 0.0])).unwrap();
    world.order(members[0], Order::halt()).unwrap();
    world.order(&members[4..], Go::each([[0.0, 15.0], [-9.0, 9.0]])).unwrap();
    run_with_drops(&mut world, 25.0);
    assert!(distance(&world, members[0], [sentry_post[0], sentry_post[1]]) < 0.3);
    assert!(members[1..4].iter().all(|&member| distance(&world, member, [20.0, 0.0]) < 3.5));
    assert!(distance(&world, members[4], [0.0, 15.0]) < 0.1);
    assert!(distance(&world, members[5], [-9.0, 9.0]) < 0.1);
}

#[test]
fn steering_and_following_go_on_and_an_orders_speed_ends_with_it() {
    let mut world = World::new(Ground::endless()).unwrap();
    let [hare, hound] = [0.0, -5.0].map(|x| walker(&mut world, [x, 0.0]));
    world.order(hare, Order::steer([1.0, 0.0])).unwrap();
    world.order(hound, Order::follow(hare, 2.0).speed(3.0)).unwrap();
    run_with_drops(&mut world, 20.0);
    assert!(
        distance(&world, hare, [20.0, 0.0]) < 0.5 && distance(&world, hound, [18.0, 0.0]) < 0.7
    );
    world.remove_agent(hare).unwrap();
    run_with_drops(&mut world, 2.0);
    assert!(world.is_done(hound).unwrap());
    world.order(hound, Go::to([100.0, 0.0])).unwrap();
    run_with_drops(&mut world, 3.0);
    assert!((world.velocities()[0][0] - 1.4).abs() < 0.01);
}

#[test]
fn an_agent_on_a_link_gets_across_and_one_that_is_cut_off_is_reported_once() {
    let mut world = World::new(Ground::size(40.0, 10.0)).unwrap();
    world.add_obstacle(Area::rectangle([0.0, 0.0], [6.0, 12.0], 0.0)).unwrap();
    world.add_link(Link::new([-4.0, 0.0], [4.0, 0.0]).one_way()).unwrap();
    let [eastward, westward] = [[-9.0, 0.0], [9.0, 3.0]].map(|at| walker(&mut world, at));
    world.order(eastward, Go::to([12.0, -3.0])).unwrap();
    world.order(westward, Go::to([-12.0, 3.0])).unwrap();
    let events = run_with_drops(&mut world, 25.0);
    let kinds =
        [EventKind::EnteredLink, EventKind::LeftLink, EventKind::Arrived, EventKind::Blocked];
    assert_eq!(kinds.map(|kind| count(&events, kind)), [1; 4]);
    assert!(distance(&world, eastward, [12.0, -3.0]) < 0.1);
}

#[test]
fn a_normalised_patrol_stays_where_it_began() {
    let mut world = World::new(Ground::endless()).unwrap();
    let square = Patrol::through([[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]]).normalised();
    let kinds = [
        Group::crowd().count(1),
        Group::formation(Shape::block(2)).count(4),
        Group::herd().count(4),
    ];
    for (group, x) in kinds.into_iter().zip([100.0, 200.0, 300.0]) {
        let (group, _) = add(&mut world, group.at([x, 0.0]));
        world.order(group, square.clone()).unwrap();
    }
    // By agent, the quadrants round its square's middle that it has been in.
    let mut quadrants = vec![[false; 4]; world.ids().len()];
    for _ in 0..40 {
        run_with_drops(&mut world, 2.0);
        for ([x, y, _], seen) in world.positions().iter().zip(&mut quadrants) {
            let [x, y] = [(x + 50.0) % 100.0 - 55.0, y - 5.0];
            assert!(x.abs().max(y.abs()) < 10.0, "an agent has strayed to {x}, {y}");
            seen[usize::from(x > 0.0) + 2 * usize::from(y > 0.0)] = true;
        }
    }
    assert!(quadrants.iter().all(|seen| *seen == [true; 4]), "{quadrants:?}");
}
