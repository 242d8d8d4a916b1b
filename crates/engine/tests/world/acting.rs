//! Actions, and the fallen.

use muster::{Act, Action, Go, Group, Order, Playback, Settings, Shape, World};

use crate::{STEP, at, plain, run, walker, watch};

#[test]
fn an_action_plays_once_or_for_its_duration_and_is_then_done() {
    for (act, playback, seconds) in [
        (Act::new("wave"), Playback::Once, 2.0),
        (Act::new("juggle").duration(3.5), Playback::Loop, 3.5),
        (Act::new("sit").duration(3.0), Playback::Hold, 3.0),
    ] {
        let mut world = plain();
        let agent = walker(&mut world, [0.0, 0.0]);
        world.order(agent, act.clone()).unwrap();
        run(&mut world, 1.0);
        let performance = world.performance(agent).unwrap().unwrap();
        assert_eq!((performance.playback, performance.duration), (playback, Some(seconds)));
        assert!((world.action_times().next().unwrap() - 1.0).abs() < 1e-9);
        let name = world.action_name(world.actions().next().unwrap());
        assert_eq!(Act::new(name).duration(1.0), act.duration(1.0));
        run(&mut world, seconds - 1.0 - STEP);
        assert!(!world.is_done(agent).unwrap());
        run(&mut world, STEP);
        assert!(world.is_done(agent).unwrap());
        assert_eq!(world.actions().collect::<Vec<_>>(), [Action::NONE]);
    }
}

#[test]
fn one_who_sits_is_not_shoved_and_gets_up_for_the_next_order() {
    let mut world = plain();
    let sitter = walker(&mut world, [0.0, 0.0]);
    let crowd = world.add_group(Group::crowd().count(40).at([-8.0, 0.0])).unwrap();
    world.order(sitter, Act::new("sit")).unwrap();
    world.order(crowd, Go::to([12.0, 0.0])).unwrap();
    watch(&mut world, 20.0, |world| assert!(at(world, sitter).length() < 0.03));
    assert!(world.is_done(crowd).unwrap() && world.is_done(sitter).unwrap());
    assert_eq!(world.actions().next(), Some(Action::SIT));
    world.order(sitter, Go::to([0.0, 3.0])).unwrap();
    run(&mut world, 4.0);
    assert_eq!(world.actions().next(), Some(Action::NONE));
    assert!(at(&world, sitter).y > 2.9);
}

#[test]
fn a_row_of_those_who_sit_traps_no_one() {
    let mut world = plain();
    let row = Group::crowd().positions((-5..5).map(|it| [0.0, 0.8 * f64::from(it)]));
    let (row, passer) = (world.add_group(row).unwrap(), walker(&mut world, [-5.0, 0.3]));
    world.order(row, Act::new("sit")).unwrap();
    world.order(passer, Go::to([5.0, 0.3])).unwrap();
    run(&mut world, 20.0);
    assert!(at(&world, passer).x > 4.9 && count_of(&world, Action::SIT) == 10);
}

#[test]
fn others_walk_straight_over_the_fallen() {
    let mut world = plain();
    let (fallen, passer) = (walker(&mut world, [0.0, 0.0]), walker(&mut world, [-4.0, 0.0]));
    world.order(fallen, Act::new("fall")).unwrap();
    world.order(passer, Go::to([4.0, 0.0])).unwrap();
    watch(&mut world, 8.0, |world| {
        assert_eq!(at(world, fallen).length(), 0.0);
        assert!(at(world, passer).y.abs() < 0.01);
    });
    assert!(world.is_done(passer).unwrap());
}

fn count_of(world: &World, action: Action) -> usize {
    world.actions().filter(|&it| it == action).count()
}

#[test]
fn a_formation_closes_its_files_and_leaves_behind_those_who_fell_for_good() {
    let mut world = plain();
    let group = Group::formation(Shape::block(6)).count(36).at([0.0, 0.0]);
    let legion = world.add_group(group).unwrap();
    world.order(legion, Go::to([20.0, 0.0])).unwrap();
    run(&mut world, 3.0);
    let victims = [1, 8, 9, 15, 22, 27];
    world.order(legion, Order::from(Act::new("fall").for_good()).members(victims)).unwrap();
    run(&mut world, 1.0);
    let members = world.members(legion).unwrap();
    let graves = victims.map(|victim| at(&world, members[victim]));
    world.order(legion, Go::to([25.0, 0.0])).unwrap();
    run(&mut world, 22.0);
    assert!(world.is_done(legion).unwrap());
    let ranks = members.iter().map(|&it| at(&world, it).x).filter(|&x| x > 15.0);
    let depth = ranks.clone().fold(f64::MIN, f64::max) - ranks.clone().fold(f64::MAX, f64::min);
    assert!(ranks.count() == 30 && (depth - 4.0 * 1.2).abs() < 0.1, "five full ranks: {depth}");

    world.order(legion, Act::new("cheer")).unwrap();
    run(&mut world, 1.0);
    assert_eq!([Action::CHEER, Action::FALL].map(|it| count_of(&world, it)), [30, 6]);
    assert_eq!(victims.map(|victim| at(&world, members[victim])), graves);
    world.order(members[8], Act::new("wave")).unwrap();
    world.order(legion, Go::to([25.0, 0.0])).unwrap();
    run(&mut world, 25.0);
    assert!(count_of(&world, Action::FALL) == 5 && at(&world, members[8]).x > 20.0);
}

#[test]
fn a_group_of_any_kind_that_was_told_to_fall_gets_up_for_its_next_order() {
    for group in [Group::crowd(), Group::formation(Shape::default()), Group::herd(), Group::flock()]
    {
        let mut world = plain();
        let group = world.add_group(group.count(12).at([0.0, 0.0])).unwrap();
        run(&mut world, 1.0);
        world.order(group, Act::new("fall")).unwrap();
        run(&mut world, 1.0);
        let lying = world.positions().to_vec();
        run(&mut world, 1.5);
        assert!(world.positions() == lying && world.is_done(group).unwrap());
        world.order(group, Go::to([15.0, 0.0])).unwrap();
        run(&mut world, 20.0);
        assert!(count_of(&world, Action::FALL) == 0 && crate::centre(&world).x > 9.0);
    }
}

#[test]
fn one_who_stands_over_another_steps_off_before_the_other_gets_up() {
    let mut world = plain();
    let (fallen, passer) = (walker(&mut world, [0.0, 0.0]), walker(&mut world, [-1.0, 0.0]));
    world.order(fallen, Act::new("fall")).unwrap();
    world.order(passer, Go::to([0.1, 0.0])).unwrap();
    run(&mut world, 3.0);
    world.order(fallen, Go::to([0.0, 4.0])).unwrap();
    watch(&mut world, 6.0, |world| {
        assert!(count_of(world, Action::FALL) == 1 || crate::least_distance(world) > 0.595);
    });
    assert!(at(&world, fallen).y > 3.9);
}

#[test]
fn a_group_is_removed_with_its_fallen() {
    let mut world = plain();
    let group = world.add_group(Group::crowd().count(4).at([0.0, 0.0])).unwrap();
    let other = crate::loner(&mut world, [9.0, 0.0], Settings::new());
    world.order(group, Order::from(Act::new("fall")).members([1, 3])).unwrap();
    run(&mut world, 1.0);
    world.remove_agent(world.ids()[0]).unwrap();
    assert_eq!(world.members(group).unwrap(), world.ids()[..3]);
    world.remove_group(group).unwrap();
    assert_eq!(world.ids(), [other]);
}

#[test]
fn a_faulty_action_is_refused() {
    let mut world = plain();
    let agent = walker(&mut world, [0.0, 0.0]);
    for act in [Act::new(""), Act::new("wave").for_good(), Act::new("wave").duration(f64::NAN)] {
        assert!(world.order(agent, act).is_err());
    }
}
