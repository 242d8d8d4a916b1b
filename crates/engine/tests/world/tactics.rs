use muster::{AgentId, Area, Event, EventKind, Go, Group, Order, Settings, Shape, World};
use muster_geom::{DVec2, dvec2, plane};

use crate::{at, plain, run, walker, watch};

fn go(to: [f64; 2]) -> Order {
    Go::to(to).into()
}

fn arrivals(events: &[Event], agent: AgentId) -> Vec<DVec2> {
    let own =
        events.iter().filter(|event| (event.kind, event.agent) == (EventKind::Arrived, agent));
    own.map(|event| event.at.xy().round()).collect()
}

#[test]
fn queued_goals_are_reached_in_turn_with_an_event_at_each() {
    let mut world = plain();
    let scout = walker(&mut world, [0.0, 0.0]);
    let goals = [[5.0, 0.0], [5.0, 5.0], [0.0, 5.0]];
    goals.into_iter().for_each(|goal| world.order(scout, go(goal).queued()).unwrap());
    let mut events = run(&mut world, 1.0);
    assert_eq!(world.queue_length(scout), Ok(2));
    let mut times_done = 0;
    events.extend(watch(&mut world, 9.0, |world| {
        times_done += u32::from(world.is_done(scout).unwrap())
    }));
    events.extend(run(&mut world, 6.0));
    assert_eq!((arrivals(&events, scout), times_done), (goals.map(DVec2::from).to_vec(), 0));
    assert!(world.is_done(scout).unwrap());
}

#[test]
fn an_order_that_is_not_queued_empties_the_queue_of_its_own_agents_alone() {
    let mut world = plain();
    let pair = [[0.0, 0.0], [0.0, 3.0]].map(|at| walker(&mut world, at));
    world.order(&pair, Go::each([[4.0, 0.0], [4.0, 3.0]])).unwrap();
    world.order(&pair, Order::from(Go::each([[8.0, 0.0], [8.0, 3.0]])).queued()).unwrap();
    world
        .order(&pair, Settings::new().speed(2.0))
        .and(world.order(pair[0], go([-3.0, 0.0])))
        .unwrap();
    let events = run(&mut world, 10.0);
    assert_eq!(arrivals(&events, pair[0]), [dvec2(-3.0, 0.0)]);
    assert_eq!(arrivals(&events, pair[1]), [dvec2(4.0, 3.0), dvec2(8.0, 3.0)]);
}

#[test]
fn a_dead_id_in_a_selection_is_skipped_with_its_goal() {
    let mut world = plain();
    let all = [0.0, 2.0, 4.0].map(|y| walker(&mut world, [0.0, y]));
    world.remove_agent(all[1]).unwrap();
    world.order(&all, Go::each([[3.0, 0.0], [3.0, 2.0], [3.0, 4.0]])).unwrap();
    let events = run(&mut world, 5.0);
    assert_eq!(arrivals(&events, all[2]), [dvec2(3.0, 4.0)]);
    assert!(world.is_done(&all).unwrap() && world.order(&all[1..2], go([0.0, 0.0])).is_ok());
}

#[test]
fn a_selection_of_any_groups_marches_in_ranks_and_keeps_its_groups() {
    let mut world = plain();
    let groups = [Group::crowd(), Group::formation(Shape::block(4)), Group::herd()];
    for (group, y) in groups.into_iter().zip([-7.0, 0.0, 7.0]) {
        world.add_group(group.count(8).at([0.0, y]).settings(Settings::new().length(0.6))).unwrap();
    }
    let (memberships, picked) =
        (world.memberships().to_vec(), Vec::from_iter(world.ids().iter().copied().step_by(2)));
    world
        .order(&picked, Order::from(Go::to([50.0, 0.0]).facing(0.0)).in_formation(Shape::block(4)))
        .unwrap();
    let is_in_ranks = |world: &World| {
        let centre = plane::mean(picked.iter().map(|&id| at(world, id)));
        let slots =
            (0..12).map(|k| centre + dvec2(f64::from(k / 4) - 1.0, f64::from(k % 4) - 1.5) * 1.2);
        slots.into_iter().all(|slot| picked.iter().any(|&id| at(world, id).distance(slot) < 0.2))
    };
    run(&mut world, 22.0);
    assert!(is_in_ranks(&world) && at(&world, picked[0]).x < 40.0);
    let mut copy = World::from_snapshot(&world.snapshot()).unwrap();
    let events = run(&mut world, 30.0);
    assert!(is_in_ranks(&world) && world.is_done(&picked).unwrap());
    assert!(
        picked
            .iter()
            .all(|&id| arrivals(&events, id).len() == 1 && (at(&world, id).x - 50.0).abs() < 1.3)
    );
    assert!(
        events.iter().all(|event| event.group == memberships[world.index_of(event.agent).unwrap()])
    );
    assert_eq!((world.memberships(), world.groups().len()), (&memberships[..], 3));
    run(&mut copy, 30.0);
    assert_eq!(copy.state_hash(), world.state_hash());

    world.order(memberships[8], Go::to([20.0, 20.0])).unwrap();
    run(&mut world, 45.0);
    assert!(
        world
            .members(memberships[8])
            .unwrap()
            .iter()
            .all(|&id| at(&world, id).distance(dvec2(20.0, 20.0)) < 2.5)
    );
}

#[test]
fn an_attack_move_stops_within_range_and_goes_on_when_the_enemy_is_gone() {
    for in_formation in [false, true] {
        let mut world = plain();
        let enemy = world.add_group(Group::crowd().positions([[15.0, 3.0]])).unwrap();
        let ours = world.add_group(Group::crowd().count(6).at([0.0, 0.0])).unwrap();
        let (foe, order) = (world.ids()[0], go([30.0, 0.0]).stop_for(enemy, 7.0));
        world
            .order(ours, if in_formation { order.in_formation(Shape::block(3)) } else { order })
            .unwrap();
        let events = run(&mut world, 30.0);
        assert!(
            !events.is_empty()
                && events.iter().all(|it| (it.kind, it.other) == (EventKind::Sighted, Some(foe)))
        );
        let nearest = world.ids()[1..].iter().map(|&id| at(&world, id).distance(at(&world, foe)));
        assert!((5.5..=7.0).contains(&nearest.fold(f64::INFINITY, f64::min)));
        assert!(
            !world.is_done(ours).unwrap() && world.velocities().iter().all(|it| it[0].abs() < 0.01)
        );
        world.remove_agent(foe).unwrap();
        assert_eq!(
            run(&mut world, 25.0).iter().filter(|it| it.kind == EventKind::Arrived).count(),
            6
        );
    }
}

#[test]
fn what_cannot_be_carried_out_so_is_refused_and_changes_nothing() {
    let mut world = plain();
    let crowd = world.add_group(Group::crowd().count(3).at([0.0, 0.0])).unwrap();
    let hash = world.state_hash();
    let refused = [
        Order::from(Go::each([[1.0, 1.0]; 3])).in_formation(Shape::wedge()),
        go([9.0, 0.0]).in_formation(Shape::points([[0.0, 0.0]])),
        go([9.0, 0.0]).stop_for(crowd, f64::NAN),
        Order::from(Settings::new()).stop_for(crowd, 3.0),
        Order::wander(Area::circle([0.0, 0.0], -1.0)).queued(),
    ];
    assert!(refused.into_iter().all(|order| world.order(crowd, order).is_err()));
    assert_eq!(world.state_hash(), hash);
}
