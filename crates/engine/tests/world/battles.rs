//! Fighting, fleeing and panic.

use muster::{
    Act, Action, Area, Gait, Go, Group, GroupId, Obstacle, Order, Settings, Shape, World,
};
use muster_geom::DVec3;

use crate::{plain, run, watch};

fn block(world: &mut World, [files, ranks]: [usize; 2], at: [f64; 2], facing: f64) -> GroupId {
    let group = Group::formation(Shape::block(files)).count(files * ranks);
    world.add_group(group.at(at).facing(facing)).unwrap()
}

/// Where those members of a group are who play an action.
fn playing(world: &World, group: GroupId, action: Action) -> Vec<DVec3> {
    let agents = world.actions().zip(world.memberships()).zip(world.positions());
    agents.filter(|it| it.0 == (action, &group)).map(|it| DVec3::from(*it.1)).collect()
}

fn duel(seed: u64, losses: [f64; 2]) -> (World, [GroupId; 2]) {
    let mut world = plain().with_seed(seed);
    let sides = [
        block(&mut world, [10, 5], [-15.0, 0.0], 0.0),
        block(&mut world, [10, 5], [15.0, 0.4], 180.0),
    ];
    world.order(sides[0], Order::fight(sides[1], losses[0])).unwrap();
    world.order(sides[1], Order::fight(sides[0], losses[1])).unwrap();
    (world, sides)
}

#[test]
fn two_formations_meet_at_a_front_where_only_the_first_ranks_fight() {
    let (mut world, sides) = duel(0, [0.0; 2]);
    run(&mut world, 30.0);
    for (side, sign) in sides.into_iter().zip([-1.0, 1.0]) {
        let (front, behind) =
            (playing(&world, side, Action::FIGHT), playing(&world, side, Action::NONE));
        assert!((9..=13).contains(&front.len()), "{} fight", front.len());
        assert!(front.iter().all(|it| it.x.abs() < 2.0));
        assert!(behind.iter().all(|it| sign * it.x > 0.0 && it.y.abs() < 7.0));
        assert!(!world.is_done(side).unwrap());
    }
}

#[test]
fn files_step_up_until_one_side_has_no_one_standing() {
    let (mut world, [strong, weak]) = duel(1, [0.01, 0.3]);
    let mut graves: Vec<DVec3> = Vec::new();
    watch(&mut world, 60.0, |world| {
        let lying = world.performances().zip(world.positions());
        let lying =
            lying.filter(|it| it.0.is_some_and(|it| it.action == Action::FALL && it.time > 0.5));
        let now: Vec<DVec3> = lying.map(|it| DVec3::from(*it.1)).collect();
        assert!(graves.iter().all(|grave| now.contains(grave)));
        graves = now;
    });
    assert_eq!(playing(&world, weak, Action::FALL).len(), 50);
    assert!(playing(&world, strong, Action::NONE).len() > 40);
    assert!(world.is_done(strong).unwrap() && world.is_done(weak).unwrap());
    world.order(strong, Go::to([0.0, 30.0])).unwrap();
    run(&mut world, 45.0);
    assert!(world.is_done(strong).unwrap());
}

#[test]
fn losses_are_the_chance_a_second_of_those_who_fight_and_follow_from_the_seed() {
    let fallen = |seed| {
        let ((mut world, [side, _]), mut seconds) = (duel(seed, [0.1; 2]), 0.0);
        watch(&mut world, 35.0, |it| {
            seconds += crate::STEP * playing(it, side, Action::FIGHT).len() as f64
        });
        (playing(&world, side, Action::FALL), seconds)
    };
    let runs = [1, 2, 3, 4, 1].map(fallen);
    assert!(runs[0] == runs[4] && runs[0] != runs[1]);
    let (count, seconds) =
        runs[..4].iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.0.len() as f64, sum.1 + it.1));
    assert!((0.075..0.125).contains(&(count / seconds)), "{count} in {seconds} s");
}

#[test]
fn a_wider_line_turns_both_flanks() {
    let mut world = plain();
    let (line, column) = (
        block(&mut world, [22, 3], [-12.0, 0.0], 0.0),
        block(&mut world, [6, 8], [4.0, 0.0], 180.0),
    );
    world.order(line, Order::fight(column, 0.0)).unwrap();
    run(&mut world, 30.0);
    for side in [-1.0, 1.0] {
        let fighters = playing(&world, line, Action::FIGHT);
        assert!(fighters.iter().filter(|it| it.x > 1.0 && side * it.y > 3.0).count() >= 3);
    }
}

#[test]
fn horses_strike_at_a_gallop_and_ride_into_the_ranks() {
    let mut world = plain();
    let foot = block(&mut world, [14, 8], [0.0, 0.0], 180.0);
    let horses = Group::formation(Shape::block(6)).count(12).at([-50.0, 0.0]);
    let horses = world
        .add_group(
            horses.settings(
                Settings::new()
                    .radius(0.5)
                    .length(2.4)
                    .sidestep(0.0)
                    .spacing(3.0)
                    .height(2.4)
                    .speed(8.0),
            ),
        )
        .unwrap();
    world.order(horses, Order::fight(foot, 0.0)).unwrap();
    let (front, mut impact, mut deepest) = (-3.5 * 1.2, 0.0, f64::MIN);
    watch(&mut world, 12.0, |world| {
        for (position, velocity) in world.positions().iter().zip(world.velocities()).skip(112) {
            if deepest < front - 3.0 && position[0] > deepest {
                impact = velocity[0];
            }
            deepest = deepest.max(position[0]);
        }
    });
    assert!(impact > 6.0 && deepest > front, "at {impact} m/s, to {deepest}");
}

#[test]
fn those_of_any_kind_who_flee_run_apart_and_are_never_done() {
    for group in [Group::crowd(), Group::formation(Shape::block(6)), Group::herd(), Group::flock()]
    {
        let mut world = plain();
        let group = world.add_group(group.count(36).at([0.0, 0.0])).unwrap();
        world.order(group, Order::flee_point([-10.0, 0.0])).unwrap();
        run(&mut world, 12.0);
        let [low, high] =
            [f64::min, f64::max].map(|it| world.positions().iter().map(|at| at[1]).fold(0.0, it));
        assert!(
            crate::spots(&world).iter().all(|at| at.x > -5.0 && at.length() > 15.0)
                && high - low > 20.0
        );
        assert!(world.gaits().iter().filter(|&&gait| gait == Gait::Run).count() > 30);
        assert!(!world.is_done(group).unwrap());
    }
}

#[test]
fn those_who_flee_leave_a_yard_by_its_gate() {
    let mut world = plain();
    let walls = [
        ([0.0, 6.0], [13.0, 1.0]),
        ([0.0, -6.0], [13.0, 1.0]),
        ([-6.0, 0.0], [1.0, 13.0]),
        ([6.0, 2.0], [1.0, 9.0]),
    ];
    for (at, size) in walls {
        world.add_obstacle(Obstacle::new(Area::rectangle(at, size, 0.0))).unwrap();
    }
    let group =
        world.add_group(Group::crowd().count(20).area(Area::circle([0.0, 0.0], 4.0))).unwrap();
    world.order(group, Order::flee_point([-3.0, -3.0])).unwrap();
    run(&mut world, 25.0);
    assert!(crate::spots(&world).iter().all(|spot| spot.length() > 10.0));
}

#[test]
fn alarm_spreads_beyond_the_fear_and_the_calm_go_back_to_their_order() {
    for group in [
        Group::crowd().area(Area::rectangle([0.0, 0.0], [14.0, 6.0], 0.0)),
        Group::formation(Shape::block(5)).at([0.0, 0.0]),
    ] {
        let mut world = plain();
        let wolf = world.add_group(Group::crowd()).unwrap();
        let group = world
            .add_group(group.count(60).settings(Settings::new().fears([wolf]).fear(5.0)))
            .unwrap();
        world.order(group, Order::from(Act::new("sit")).share(0.3)).unwrap();
        let (start, mut first_runs) = (crate::spots(&world), [f64::MAX; 60]);
        world.add_agent(wolf, [-8.5, 0.0]).unwrap();
        watch(&mut world, 5.0, |world| {
            let runs = first_runs.iter_mut().zip(world.gaits()).filter(|it| *it.1 == Gait::Run);
            runs.for_each(|(first, _)| *first = first.min(world.time()));
        });
        let beyond = start.iter().zip(first_runs).filter(|it| it.0.x > 0.0 && it.1 < 5.0);
        assert!(beyond.clone().count() > 15, "{first_runs:?}");
        assert!(
            beyond.map(|it| it.1).fold(f64::MAX, f64::min)
                > first_runs.into_iter().fold(f64::MAX, f64::min) + 0.2
        );
        world.remove_group(wolf).unwrap();
        world.order(group, Go::to([0.0, 20.0])).unwrap();
        run(&mut world, 45.0);
        assert!(world.is_done(group).unwrap());
    }
}
