use muster::{Area, Error, Go, Group, Order, Shape, World};
use muster_geom::{dvec2, plane};

use crate::{STEP, at, plain, run, spots, walker, watch};

#[test]
fn a_stale_id_is_an_error() {
    let mut world = plain();
    let (agent, other) = (walker(&mut world, [0.0, 0.0]), walker(&mut world, [3.0, 0.0]));
    let (group, tower) =
        (world.memberships()[0], world.add_obstacle(Area::circle([9.0, 9.0], 1.0)).unwrap());
    world.remove_group(group).unwrap();
    world.remove_obstacle(tower).unwrap();
    walker(&mut world, [0.0, 0.0]);
    assert_eq!(world.position(agent), Err(Error::StaleAgent(agent)));
    assert_eq!(world.order(agent, Order::halt()), Err(Error::StaleAgent(agent)));
    assert_eq!(world.order(other, Order::follow(agent, 1.0)), Err(Error::StaleAgent(agent)));
    assert_eq!(world.remove_agents(&[other, agent]), Err(Error::StaleAgent(agent)));
    assert_eq!(world.order(group, Order::halt()), Err(Error::StaleGroup(group)));
    assert_eq!(world.remove_obstacle(tower), Err(Error::StaleObstacle(tower)));
    assert_eq!(at(&world, other), dvec2(3.0, 0.0));
}

#[test]
fn a_zero_or_huge_step_does_no_harm() {
    let mut world = plain();
    world.add_obstacle(Area::rectangle([1.0, 0.0], [0.1, 400.0], 0.0)).unwrap();
    let agent = walker(&mut world, [0.0, 0.0]);
    world.order(agent, Order::steer([2.0, 0.0])).unwrap();
    [0.0, -1.0, f64::NAN, 1e-300].into_iter().for_each(|dt| world.step(dt));
    assert_eq!((world.time(), at(&world, agent)), (0.0, dvec2(0.0, 0.0)));
    [1e9, f64::INFINITY, 5.0].into_iter().for_each(|dt| world.step(dt));
    assert!((0.6..0.651).contains(&at(&world, agent).x), "it stands at the wall");
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut world = plain();
    let agent = walker(&mut world, [0.0, 0.0]);
    assert!(world.add_group(Group::crowd().count(50).area(Area::circle([0.0, 0.0], 1.0))).is_err());
    assert!(world.teleport(agent, [f64::NAN, 0.0]).is_err());
    assert!(world.order(agent, Go::to([f64::INFINITY, 0.0])).is_err());
    run(&mut world, 1.0);
    assert_eq!((world.groups().len(), world.positions()), (1, &[[0.0; 3]][..]));
}

#[test]
fn one_who_is_put_into_a_house_walks_out_without_a_jump() {
    let mut world = plain();
    world.add_obstacle(Area::rectangle([0.0, 0.0], [10.0, 10.0], 0.0)).unwrap();
    let agent = walker(&mut world, [20.0, 0.0]);
    world.teleport(agent, [1.0, 3.0]).unwrap();
    let mut before = at(&world, agent);
    watch(&mut world, 4.0, |world| {
        assert!(
            std::mem::replace(&mut before, at(world, agent)).distance(at(world, agent))
                <= 1.61 * 1.4 * STEP
        );
    });
    assert!(before.distance(dvec2(1.0, 5.4)) < 0.15, "{before}");
}

#[test]
fn those_near_a_point_come_nearest_first() {
    let mut world = plain();
    let agents = [4.0, 1.0, 9.0, -2.0].map(|x| walker(&mut world, [x, 0.0]));
    assert_eq!(world.agents_near([0.0, 0.0], 5.0), [agents[1], agents[3], agents[0]]);
}

#[test]
fn ranks_close_when_members_go_and_open_for_new_ones() {
    let mut world = plain();
    let legion =
        world.add_group(Group::formation(Shape::block(4)).count(16).at([0.0, 0.0])).unwrap();
    let members = world.members(legion).unwrap();
    world.remove_agents(&members[3..8]).unwrap();
    world.add_agent(legion, [9.0, 9.0]).unwrap();
    run(&mut world, 15.0);
    let points: Vec<_> = world.ids().iter().map(|&id| at(&world, id)).collect();
    let centre = plane::mean(points.iter().copied());
    for slot in (0..12).map(|k| dvec2(f64::from(k / 4) - 1.0, f64::from(k % 4) - 1.5) * 1.2) {
        assert!(points.iter().any(|point| point.distance(centre + slot) < 0.05), "{slot} is empty");
    }
}

#[test]
fn a_new_group_keeps_clear_of_agents_wherever_they_have_got_to() {
    let mut world = plain();
    let crowd_at = |x: f64| Group::crowd().count(150).at([x, 0.0]);
    let [first, walkers, _] = [-90.0, 0.0, 90.0].map(|x| world.add_group(crowd_at(x)).unwrap());
    world.order(walkers, Order::steer([1.0, 0.0])).unwrap();
    run(&mut world, 20.0);
    let assert_clear_at = |world: &mut World, x: f64| {
        let before = spots(world);
        world.add_group(crowd_at(x)).unwrap();
        for new in &spots(world)[before.len()..] {
            assert!(before.iter().all(|old| old.distance(*new) >= 0.5), "{x}");
        }
    };
    assert_clear_at(&mut world, 20.0);
    world.remove_group(first).unwrap();
    assert_clear_at(&mut world, 90.0);
    assert_clear_at(&mut world, 90.0);
}
