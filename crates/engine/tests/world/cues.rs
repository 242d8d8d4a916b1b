//! Whom an order is for, and when each starts.

use muster::{Act, Action, AgentId, Area, Go, Group, GroupId, Order, Settings, Shape, World};
use muster_geom::dvec2;

use crate::{STEP, at, centre, plain, run, spots, watch};

/// Agents stand at x = 0, 2, 4 and so on.
fn row_of(count: u32) -> (World, GroupId) {
    let mut world = plain();
    let positions = (0..count).map(|index| [2.0 * f64::from(index), 0.0]);
    let group = world.add_group(Group::crowd().positions(positions)).unwrap();
    (world, group)
}

fn sit() -> Order {
    Act::new("sit").into()
}

fn actors(world: &World) -> Vec<usize> {
    world.actions().enumerate().filter(|it| it.1 != Action::NONE).map(|it| it.0).collect()
}

/// When each agent that acts has started to.
fn starts(world: &World) -> Vec<f64> {
    world.performances().flatten().map(|it| world.time() - it.time).collect()
}

#[test]
fn an_order_is_for_the_members_the_area_and_the_share_that_it_names() {
    let picked = |order: Order| {
        let (mut world, group) = row_of(40);
        world.order(group, order).unwrap();
        actors(&world)
    };
    let area = || Area::rectangle([10.0, 0.0], [9.0, 2.0], 0.0);
    assert_eq!(picked(sit().members([7, 3])), [3, 7]);
    assert_eq!(picked(sit().within(area())), [3, 4, 5, 6, 7]);
    assert_eq!(picked(sit().within(area()).members([7, 8])), [7]);
    assert_eq!([0.0, 0.3, 1.0].map(|share| picked(sit().share(share)).len()), [0, 12, 40]);
}

#[test]
fn two_shares_are_drawn_apart() {
    let (mut world, group) = row_of(200);
    world.order(group, sit().share(0.5)).unwrap();
    world.order(group, sit().share(0.5)).unwrap();
    assert!((135..165).contains(&actors(&world).len()));
}

#[test]
fn a_stagger_spreads_the_starts_evenly_and_the_order_is_done_after_the_last() {
    let (mut world, group) = row_of(200);
    world.order(group, sit().stagger(3.0)).unwrap();
    run(&mut world, 4.5);
    assert!(!world.is_done(group).unwrap());
    let starts = starts(&world);
    assert!(starts.len() == 200 && starts.iter().all(|&start| start < 3.0 + STEP));
    for second in [0.0, 1.0, 2.0] {
        let count = starts.iter().filter(|&&it| (second..second + 1.0).contains(&it)).count();
        assert!((45..90).contains(&count), "{count}");
    }
    run(&mut world, 0.6);
    assert!(world.is_done(group).unwrap());
}

#[test]
fn a_ripple_reaches_each_at_its_speed() {
    let (mut world, group) = row_of(20);
    world.order(group, sit().ripple([10.0, 0.0], 8.0)).unwrap();
    run(&mut world, 4.0);
    assert_eq!(actors(&world).len(), 20);
    for (start, spot) in starts(&world).into_iter().zip(spots(&world)) {
        assert!((-1e-6..STEP).contains(&(start - (spot.x - 10.0).abs() / 8.0)));
    }
}

#[test]
fn each_starts_when_another_group_comes_near() {
    let (mut world, group) = row_of(10);
    let king = world.add_group(Group::crowd().positions([[-6.0, 2.0]])).unwrap();
    world.order(king, Go::to([9.0, 2.0])).unwrap();
    world.order(group, sit().when_near(king, 3.0)).unwrap();
    let mut nearest = [f64::MAX; 10];
    watch(&mut world, 14.0, |world| {
        let spots = spots(world);
        for (member, action) in world.actions().take(10).enumerate() {
            assert_eq!(action == Action::SIT, nearest[member] < 3.0);
            nearest[member] = nearest[member].min(spots[member].distance(spots[10]));
        }
    });
    assert_eq!(actors(&world), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn some_who_stop_for_an_action_go_on_afterwards() {
    let (mut world, group) = row_of(1);
    world.order(group, Go::to([12.0, 0.0])).unwrap();
    let wave = Order::from(Act::new("wave").duration(3.0));
    world.order(group, wave.when_in(Area::circle([6.0, 0.0], 1.0))).unwrap();
    run(&mut world, 6.0);
    assert!(actors(&world) == [0] && (5.0..5.5).contains(&centre(&world).x));
    assert!(!world.is_done(group).unwrap());
    run(&mut world, 1.0);
    assert!(world.is_done(group).unwrap(), "the wave was its last order");
    run(&mut world, 6.0);
    assert!(centre(&world).x > 11.9);
}

#[test]
fn a_later_order_cancels_a_cue_for_those_who_take_it() {
    let (mut world, group) = row_of(4);
    world.order(group, sit().ripple([-10.0, 0.0], 10.0)).unwrap();
    world.order(group, Order::halt().members([1, 2])).unwrap();
    run(&mut world, 3.0);
    assert_eq!(actors(&world), [0, 3]);
}

#[test]
fn a_staggered_group_of_any_kind_arrives_and_a_formation_does_so_in_shape() {
    let flyers = Group::flock().settings(Settings::new().altitude([8.0, 12.0]).speed(6.0));
    for group in [Group::crowd(), Group::formation(Shape::block(4)), Group::herd(), flyers] {
        let mut world = plain();
        let group = world.add_group(group.count(16).at([0.0, 0.0])).unwrap();
        world.order(group, Order::from(Go::to([25.0, 0.0])).stagger(2.0)).unwrap();
        run(&mut world, 35.0);
        assert!(world.is_done(group).unwrap(), "{:?}", world.kind(group));
        for (slot, spot) in
            world.formation(group).unwrap().iter().flat_map(|it| &it.slots).zip(spots(&world))
        {
            assert!(dvec2(slot.x(), slot.y()).distance(spot.truncate()) < 0.1 && spot.x > 22.0);
        }
    }
}

#[test]
fn listed_members_take_their_own_goals_and_the_rest_stay() {
    let (mut world, group) = row_of(4);
    let go = Order::from(Go::each([[6.0, 4.0], [2.0, -4.0]]));
    world.order(group, go.members([3, 1]).stagger(1.0)).unwrap();
    run(&mut world, 7.0);
    let ends: Vec<f64> = world.ids().iter().map(|&it: &AgentId| at(&world, it).y.round()).collect();
    assert_eq!(ends, [0.0, -4.0, 0.0, 4.0]);
}

#[test]
fn a_stream_takes_up_a_cue_as_it_enters() {
    let mut world = plain();
    let stream = Group::crowd().area(Area::circle([0.0, 0.0], 3.0)).rate(10.0).count(120);
    let group = world.add_group(stream).unwrap();
    world.order(group, Go::to([30.0, 0.0]).leave(2.0)).unwrap();
    world.order(group, Order::from(Go::to([-25.0, 0.0])).share(0.25)).unwrap();
    run(&mut world, 45.0);
    assert!((18..42).contains(&world.ids().len()) && centre(&world).x < -18.0);
}

#[test]
fn a_faulty_cue_is_refused_and_changes_nothing() {
    let (mut world, group) = row_of(4);
    let hash = world.state_hash();
    for order in [
        sit().members([4]),
        sit().share(1.5),
        sit().stagger(-1.0),
        sit().ripple([0.0, 0.0], 0.0),
        sit().when_near(group, 3.0),
        Order::from(muster::Form::new()).stagger(1.0),
        Order::from(Go::each([[0.0, 0.0]])).members([0, 1]),
    ] {
        assert!(world.order(group, order.clone()).is_err(), "{order:?}");
    }
    assert_eq!(world.state_hash(), hash);
}
