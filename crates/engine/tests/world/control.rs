use muster::{AgentId, Area, EventKind, Go, Group, Order, Settings, Shape, World};
use muster_geom::{DVec2, dvec2, plane};

use crate::{STEP, at, least_distance, plain, run, walker, watch};

fn has_arrived(events: &[muster::Event], agent: AgentId) -> bool {
    events.iter().any(|event| (event.kind, event.agent) == (EventKind::Arrived, agent))
}

#[test]
fn a_push_moves_a_body_by_what_was_given_and_its_order_goes_on() {
    let mut world = plain();
    let (idler, runner) = (walker(&mut world, [0.0, 9.0]), walker(&mut world, [0.0, 0.0]));
    world.order(runner, Go::to([8.0, 0.0])).unwrap();
    run(&mut world, 2.0);
    let before = at(&world, runner);
    world.push([(runner, [-1.5, 2.0]), (idler, [3.0, 0.0])]).unwrap();
    assert!(at(&world, runner).distance(before + dvec2(-1.5, 2.0)) < 1e-9);
    assert!(has_arrived(&run(&mut world, 9.0), runner));
    assert!(at(&world, idler).distance(dvec2(3.0, 9.0)) < 1e-9);
}

#[test]
fn walls_and_bodies_stop_a_push() {
    let mut world = plain();
    world.add_obstacle(Area::rectangle([3.0, 0.0], [0.05, 40.0], 0.0)).unwrap();
    let [first, second, third] =
        [[0.0, 0.0], [0.0, 5.0], [-2.0, 5.0]].map(|at| walker(&mut world, at));
    world.push([(first, [50.0, 1.0]), (second, [-50.0, 0.0])]).unwrap();
    assert!(at(&world, first).distance(dvec2(2.675, 1.0)) < 0.05);
    assert!(at(&world, second).distance(dvec2(-1.4, 5.0)) < 1e-6);
    assert_eq!(at(&world, third), dvec2(-2.0, 5.0));
    assert!(world.push([(first, [f64::NAN, 0.0])]).is_err());
}

#[test]
fn an_explosion_throws_a_packed_crowd_as_far_as_it_asks() {
    let mut world = plain();
    let starts = Vec::from_iter(
        (0..49).map(|k| dvec2(f64::from(k % 7) - 3.0, f64::from(k / 7) - 3.0) * 0.62),
    );
    world.add_group(Group::crowd().positions(starts.clone())).unwrap();
    let ids = world.ids().to_vec();
    world.push(ids.iter().zip(&starts).map(|(&id, &start)| (id, start * 2.0))).unwrap();
    assert!(
        ids.iter().zip(&starts).all(|(&id, &start)| at(&world, id).distance(start * 3.0) < 0.05)
    );
}

#[test]
fn a_paused_agent_stays_in_a_stream_and_then_goes_on() {
    let mut world = plain();
    let hero = walker(&mut world, [0.0, 0.0]);
    let stream = world.add_group(Group::crowd().count(60).at([9.0, 0.0])).unwrap();
    world.order(hero, Go::to([6.0, 0.0])).and(world.order(stream, Go::to([-12.0, 0.0]))).unwrap();
    run(&mut world, 1.0);
    world.pause(hero).unwrap();
    let place = at(&world, hero);
    let events = watch(&mut world, 90.0, |world| {
        assert_eq!(at(world, hero), place);
        assert!(least_distance(world) > 0.594);
    });
    assert!(events.iter().all(|event| event.agent != hero) && world.is_paused(hero).unwrap());
    assert!(!world.is_done(hero).unwrap());
    world.resume(hero).unwrap();
    assert!(has_arrived(&run(&mut world, 6.0), hero));
}

#[test]
fn a_formation_and_a_flock_that_are_paused_go_on_as_they_were() {
    let mut world = plain();
    let guard = world.add_group(Group::formation(Shape::block(3)).count(9).at([0.0, 0.0])).unwrap();
    let flock = Group::flock()
        .count(9)
        .at([0.0, 30.0])
        .settings(Settings::new().altitude([8.0, 12.0]).speed(6.0));
    let flock = world.add_group(flock).unwrap();
    world.order(guard, Go::to([15.0, 0.0])).and(world.order(flock, Go::to([90.0, 30.0]))).unwrap();
    run(&mut world, 2.0);
    world.pause(guard).and(world.pause(flock)).unwrap();
    let places = world.positions().to_vec();
    assert!(run(&mut world, 20.0).is_empty());
    assert_eq!(world.positions(), places);
    world.resume(guard).and(world.resume(flock)).unwrap();
    assert_eq!(run(&mut world, 25.0).iter().filter(|it| it.kind == EventKind::Arrived).count(), 18);
}

#[test]
fn a_lifted_agent_touches_no_one_and_goes_on_from_where_it_is_set_down() {
    let mut world = plain();
    let (rider, passer) = (walker(&mut world, [0.0, 0.0]), walker(&mut world, [0.0, -3.0]));
    world.order(rider, Go::to([20.0, 0.0])).and(world.order(passer, Go::to([0.0, 3.0]))).unwrap();
    world.lift(rider, [0.0, 0.0, 0.2]).unwrap();
    world.add_obstacle(Area::circle([10.0, 9.0], 1.0)).unwrap();
    watch(&mut world, 6.0, |world| {
        assert_eq!((at(world, passer).x, world.positions()[0]), (0.0, [0.0, 0.0, 0.2]))
    });
    world.lift(rider, [5.0, 0.0, 4.0]).unwrap();
    world.step(STEP);
    assert_eq!(
        (world.previous_positions()[0], world.positions()[0]),
        ([0.0, 0.0, 0.2], [5.0, 0.0, 4.0])
    );
    world.set_down(rider, [17.0, 0.0]).unwrap();
    assert!(!world.is_lifted(rider).unwrap() && has_arrived(&run(&mut world, 4.0), rider));
}

#[test]
fn a_game_steers_for_one_step_at_a_time_and_the_order_goes_on() {
    let mut world = plain();
    let (led, blown) = (walker(&mut world, [0.0, 0.0]), walker(&mut world, [0.0, -20.0]));
    world.order(&[led, blown], Go::each([[900.0, 0.0], [900.0, -20.0]])).unwrap();
    for _ in 0..60 {
        world.set_desired_velocities([(led, [0.0, 1.0])]).unwrap();
        world.add_desired_velocities([(blown, [0.0, -0.25]), (blown, [0.0, -0.25])]).unwrap();
        world.step(STEP);
    }
    let velocity = |world: &World, row: usize| DVec2::from_slice(&world.velocities()[row]);
    assert!(velocity(&world, 0).distance(dvec2(0.0, 1.0)) < 0.01);
    assert!(velocity(&world, 1).distance(dvec2(1.4, -0.5)) < 0.01);
    run(&mut world, 2.0);
    assert!([0, 1].iter().all(|&row| velocity(&world, row).distance(dvec2(1.4, 0.0)) < 0.01));
}

#[test]
fn settings_change_only_the_agents_that_are_named() {
    let mut world = plain();
    let crowd =
        world.add_group(Group::crowd().positions([[0.0, 0.0], [0.0, 5.0], [0.0, 10.0]])).unwrap();
    let ids = world.members(crowd).unwrap();
    world.order(crowd, Order::steer([9.0, 0.0])).unwrap();
    world
        .order(ids[0], Settings::new().speed(0.5))
        .and(world.order(&ids[1..2], Settings::new().radius(0.8)))
        .unwrap();
    run(&mut world, 3.0);
    let speeds = Vec::from_iter(world.velocities().iter().map(|it| (it[0] * 100.0).round()));
    assert_eq!(
        (speeds, Vec::from_iter(world.radii())),
        (vec![80.0, 224.0, 224.0], vec![0.3, 0.8, 0.3])
    );
    assert!(
        world
            .order(ids[0], Settings::new().spacing(2.0))
            .unwrap_err()
            .to_string()
            .contains("whole group")
    );
}

#[test]
fn one_member_that_stands_firm_is_walked_round() {
    let mut world = plain();
    let crowd = world.add_group(Group::crowd().count(40).at([-6.0, 0.0])).unwrap();
    let others = world.members(crowd).unwrap();
    let guard = world.add_agent(crowd, [0.0, 0.0]).unwrap();
    world
        .order(guard, Settings::new().yields(false))
        .and(world.order(&others, Go::to([8.0, 0.0])))
        .unwrap();
    watch(&mut world, 25.0, |world| assert!(at(world, guard).length() < 0.01));
    assert!(world.is_done(&others).unwrap());
}

#[test]
fn previous_positions_follow_their_agents_as_others_come_and_go() {
    let mut world = plain();
    // More than two chunks, of which one sleeps.
    let grid = |k: u32| dvec2(f64::from(k % 50), f64::from(k / 50)) * 2.0;
    world.add_group(Group::crowd().positions((0..2100).map(grid))).unwrap();
    let stream = world.add_group(Group::crowd().count(30).rate(10.0).at([-20.0, 0.0])).unwrap();
    world.order(stream, Go::to([-25.0, 0.0]).leave(1.0)).unwrap();
    for step in 0..150 {
        let before = Vec::from_iter(world.ids().iter().copied().zip(world.positions().to_vec()));
        if step % 40 == 39 {
            world.push([(world.ids()[step], plane::direction(step as f64) * 0.5)]).unwrap();
            world.remove_agent(world.ids()[7]).unwrap();
        }
        world.step(if step % 2 == 0 { STEP } else { 0.12 });
        for (id, position) in before {
            if let Ok(row) = world.index_of(id) {
                assert!(
                    muster_geom::DVec3::from(world.previous_positions()[row])
                        .distance(position.into())
                        < 1e-9
                );
            }
        }
    }
}
