use muster::{Area, EventKind, Go, Ground, Group, Link, Shape, World, Zone};
use muster_geom::dvec2;

use crate::{at, plain, run, walker, watch};

#[test]
fn a_formation_turns_aside_for_what_is_built_on_its_way() {
    let mut world = plain();
    let legion =
        world.add_group(Group::formation(Shape::block(6)).count(36).at([0.0, 0.0])).unwrap();
    world.order(legion, Go::to([50.0, 0.0])).unwrap();
    run(&mut world, 5.0);
    world.add_obstacle(Area::circle([28.0, 0.5], 4.0)).unwrap();
    watch(&mut world, 45.0, |world| assert!(world.agents_near([28.0, 0.5], 4.4).is_empty()));
    assert!(world.is_done(legion).unwrap() && world.agents_near([50.0, 0.0], 4.3).len() == 36);
}

#[test]
fn one_who_is_shut_in_is_blocked_and_goes_on_when_the_door_opens() {
    let mut world = World::new(Ground::size(30.0, 6.0)).unwrap();
    let (sheep, dog) = (walker(&mut world, [-10.0, 0.0]), walker(&mut world, [-10.0, 2.0]));
    world.order(&[sheep, dog], Go::each([[10.0, 0.0], [10.0, 2.0]])).unwrap();
    run(&mut world, 1.0);
    let door = world
        .add_zone(
            Zone::new(Area::rectangle([0.0, 0.0], [1.0, 6.0], 0.0))
                .closed_to(world.memberships()[0]),
        )
        .unwrap();
    let kinds = |events: Vec<muster::Event>| {
        events.iter().map(|event| (event.agent, event.kind)).collect::<Vec<_>>()
    };
    assert_eq!(
        kinds(run(&mut world, 20.0)),
        [(sheep, EventKind::Blocked), (dog, EventKind::Arrived)]
    );
    assert!(at(&world, sheep).distance(dvec2(-0.8, 0.0)) < 0.05);
    world.remove_zone(door).unwrap();
    assert_eq!(kinds(run(&mut world, 10.0)), [(sheep, EventKind::Arrived)]);
}

#[test]
fn crowds_take_a_link_both_ways_and_report_it() {
    let mut world = World::new(Ground::size(30.0, 10.0)).unwrap();
    world.add_obstacle(Area::rectangle([0.0, 0.0], [3.0, 10.0], 0.0)).unwrap();
    let plank = world.add_link(Link::new([-2.0, 2.0], [2.0, 2.0])).unwrap();
    for x in [-9.0, 9.0] {
        let party = world.add_group(Group::crowd().count(6).at([x, 0.0])).unwrap();
        world.order(party, Go::to([-x, 0.0]).leave(1.0)).unwrap();
    }
    let mut steps_on_it = 0;
    let events = watch(&mut world, 80.0, |world| {
        for &agent in world.ids() {
            assert_eq!(world.agents_near(at(world, agent), 0.59), [agent]);
            let crossing = world.crossing(agent).unwrap();
            assert!(
                at(world, agent).x.abs() > 1.79
                    || crossing.is_some_and(
                        |crossing| crossing.link() == plank && crossing.progress() < 1.0
                    )
            );
            steps_on_it += usize::from(crossing.is_some());
        }
    });
    for kind in [EventKind::EnteredLink, EventKind::LeftLink] {
        assert_eq!(
            events.iter().filter(|event| (event.kind, event.link) == (kind, Some(plank))).count(),
            12
        );
    }
    assert!(world.ids().is_empty() && steps_on_it > 12 * 80);
}
