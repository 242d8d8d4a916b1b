//! A formation keeps going and stays in shape, whatever its order and its losses.

use muster::{Go, Group, GroupId, Order, Settings, Shape, World};
use muster_geom::{DVec2, dvec2, plane};

use crate::{STEP, at, loner, plain, run};

const SPACING: f64 = 1.2;

fn block(world: &mut World, files: usize) -> GroupId {
    let group = Group::formation(Shape::block(files)).count(files * files).at([0.0, 0.0]);
    world.add_group(group.settings(Settings::new().spacing(SPACING))).unwrap()
}

fn points(world: &World, group: GroupId) -> Vec<DVec2> {
    world.members(group).unwrap().iter().map(|&member| at(world, member)).collect()
}

/// Whether each member's nearest fellow is one spacing away.
fn is_in_ranks(points: &[DVec2]) -> bool {
    points.iter().all(|a| {
        let nearest =
            points.iter().filter(|b| *b != a).map(|b| a.distance(*b)).fold(f64::MAX, f64::min);
        (nearest / SPACING - 1.0).abs() < 0.1
    })
}

#[test]
fn a_steered_formation_marches_in_its_ranks_at_that_velocity() {
    let mut world = plain();
    let company = block(&mut world, 5);
    world.order(company, Order::steer([0.6, 0.8])).unwrap();
    run(&mut world, 20.0);
    let start = plane::mean(points(&world, company));
    run(&mut world, 10.0);
    let points = points(&world, company);
    let velocity = (plane::mean(points.clone()) - start) / 10.0;
    assert!(
        is_in_ranks(&points) && velocity.distance(dvec2(0.6, 0.8)) < 0.15,
        "{velocity} {points:.1?}"
    );
}

#[test]
fn a_formation_follows_and_chases_in_its_ranks() {
    for chases in [false, true] {
        let mut world = plain();
        let company = block(&mut world, 5);
        let scout = loner(&mut world, [12.0, 0.0], Settings::new().speed(1.0));
        let scouts = world.groups().last().unwrap();
        world.order(scout, Go::to([30.0, 30.0])).unwrap();
        world
            .order(company, if chases { Order::chase(scouts) } else { Order::follow(scout, 2.0) })
            .unwrap();
        for seconds in [25.0, 25.0] {
            run(&mut world, seconds);
            let points = points(&world, company);
            let lag = plane::mean(points.clone()).distance(at(&world, scout));
            assert!(is_in_ranks(&points) && lag < 8.0, "{chases} {lag} {points:.1?}");
        }
    }
}

#[test]
fn a_formation_that_loses_a_member_in_every_step_marches_on_and_closes_up() {
    let mut world = plain();
    let legion = block(&mut world, 20);
    world.order(legion, Go::to([60.0, 0.0])).unwrap();
    run(&mut world, 5.0);
    let start = plane::mean(points(&world, legion));
    for step in 0..300 {
        let members = world.members(legion).unwrap();
        world.remove_agent(members[step * 37 % members.len()]).unwrap();
        world.step(STEP);
    }
    let gain = plane::mean(points(&world, legion)).x - start.x;
    assert!(gain > 9.0, "it marches {gain} m in 10 s");
    run(&mut world, 50.0);
    let points = points(&world, legion);
    assert!(world.is_done(legion).unwrap() && is_in_ranks(&points), "{points:.1?}");
    assert!(points.iter().all(|point| point.distance(dvec2(60.0, 0.0)) < 13.0), "{points:.1?}");
}
