//! A game that uses every call for units, and rolls back as a peer in lockstep would.

use std::collections::{BTreeSet, VecDeque};

use muster::{
    AgentId, Area, EventKind, Go, Ground, Group, GroupId, Level, Order, Settings, Shape, World,
};
use muster_geom::{DVec2, Random, plane};

use crate::{STEP, at};

const STEPS: u64 = 900;
const ROLLBACK_STEPS: usize = 8;

fn slab([west, east]: [f64; 2], half_depth: f64, z: f64) -> [[[f64; 3]; 3]; 2] {
    let [a, b, c, d] = [
        [west, -half_depth, z],
        [east, -half_depth, z],
        [east, half_depth, z],
        [west, half_depth, z],
    ];
    [[a, b, c], [a, c, d]]
}

/// Two banks of a river, with an army on each. Returns the infantry of each side, and every unit.
fn field() -> (World, [GroupId; 2], Vec<AgentId>) {
    let banks = [[-24.0, -2.0], [2.0, 24.0]].into_iter().flat_map(|bank| slab(bank, 14.0, 0.0));
    let mut world = World::new(Ground::level(Level::new(banks).unwrap())).unwrap();
    let sides = [(-12.0, 0.0), (12.0, 180.0)].map(|(x, facing)| {
        let tank = Settings::new().radius(0.8).length(3.0).turn_rate(60.0).sidestep(0.0).speed(2.5);
        let jeep = Settings::new().radius(0.8).length(3.4).turn_radius(3.0).speed(4.0);
        for (settings, y) in [(tank, -9.0), (jeep, 9.0)] {
            world
                .add_group(Group::crowd().positions([[x, y]]).facing(facing).settings(settings))
                .unwrap();
        }
        world.add_group(Group::crowd().count(14).at([x, 0.0]).facing(facing)).unwrap()
    });
    let units = world.ids().to_vec();
    units.iter().for_each(|&unit| world.set_tag(unit, u64::MAX - unit.number()).unwrap());
    (world, sides, units)
}

/// One step of the game. It decides by the step's number and by what the world tells, and keeps nothing.
fn play(world: &mut World, (sides, units): ([GroupId; 2], &[AgentId]), step: u64) {
    let mut random = Random::keyed(&[step]);
    let side = random.below(2);
    let own = &units[16 * side..][..16];
    // Some of these may be dead.
    let picked = Vec::from_iter(own.iter().copied().filter(|_| random.unit() < 0.6));
    let living =
        Vec::from_iter(picked.iter().copied().filter(|&unit| world.index_of(unit).is_ok()));
    let goal = DVec2::new(random.between(-18.0, 18.0), random.between(-8.0, 8.0));
    let (go, piece) = (Order::from(Go::to(goal)), world.pieces().next());
    match (step, piece) {
        (20 | 700, _) => _ = world.add_piece(slab([-3.0, 3.0], 4.0, 0.0)).unwrap(),
        (300, Some(bridge)) => world.replace_piece(bridge, slab([-3.0, 3.0], 9.0, 0.1)).unwrap(),
        (640, Some(bridge)) => world.remove_piece(bridge).unwrap(),
        (200, _) => {
            world.add_obstacle(Area::rectangle([-8.0, 4.0], [3.0, 3.0], 20.0)).unwrap();
        }
        _ => {}
    }
    match if step.is_multiple_of(10) { step / 10 % 10 } else { u64::MAX } {
        0 => world
            .order(&picked, go.in_formation(Shape::block(3)).stop_for(sides[1 - side], 5.0))
            .unwrap(),
        1 => world.order(&picked, go.queued()).unwrap(),
        2 => world
            .push(
                living
                    .iter()
                    .map(|&it| (it, plane::cap(at(world, it) - goal, 1.5)))
                    .collect::<Vec<_>>(),
            )
            .unwrap(),
        3 => world.pause(&picked[..picked.len() / 3]).unwrap(),
        4 => world
            .order(&picked[..picked.len() / 2], Settings::new().speed(random.between(0.8, 3.0)))
            .unwrap(),
        5 => living
            .last()
            .into_iter()
            .for_each(|&it| world.lift(it, at(world, it).extend(3.0).to_array()).unwrap()),
        6 => world.resume(units).unwrap(),
        7 => world
            .order(&picked[picked.len() * 3 / 4..], Settings::new().radius(0.4).yields(side == 0))
            .unwrap(),
        8 => world.order(&picked[..picked.len() / 2], go.stop_for(sides[1 - side], 4.0)).unwrap(),
        9 => {
            let lifted =
                Vec::from_iter(units.iter().copied().filter(|&it| world.is_lifted(it) == Ok(true)));
            lifted.into_iter().for_each(|it| world.set_down(it, at(world, it)).unwrap());
        }
        _ => {}
    }
    world.add_desired_velocities(own.iter().map(|&unit| (unit, [0.0, 0.05]))).unwrap();
    world.set_desired_velocities(picked.last().map(|&unit| (unit, [0.5, 0.0]))).unwrap();
    world.step(STEP);
    let shot = world.events().iter().filter_map(|event| event.other).next();
    shot.filter(|_| step.is_multiple_of(2))
        .into_iter()
        .for_each(|it| world.remove_agent(it).unwrap());
}

#[test]
fn a_skirmish_rolls_back_eight_steps_at_any_moment_with_no_change_of_hash() {
    let ((mut world, sides, units), mut random) = (field(), Random::keyed(&[7]));
    let mut straight = world.clone();
    let (mut snapshots, mut kinds, mut rollbacks) = (VecDeque::new(), BTreeSet::new(), 0);
    for step in 0..STEPS {
        snapshots.push_back(world.snapshot_without_level());
        play(&mut world, (sides, &units), step);
        play(&mut straight, (sides, &units), step);
        if snapshots.len() == ROLLBACK_STEPS
            && let Some(past) = snapshots.pop_front().filter(|_| random.unit() < 0.1)
        {
            world.restore(&past).unwrap();
            (step + 1 - ROLLBACK_STEPS as u64..=step)
                .for_each(|step| play(&mut world, (sides, &units), step));
            rollbacks += 1;
        }
        assert_eq!(world.state_hash(), straight.state_hash(), "step {step}");
        kinds.extend(world.events().iter().map(|event| event.kind as u8));
    }
    assert!(rollbacks > 50 && (4..units.len()).contains(&world.ids().len()));
    assert!(
        [EventKind::Arrived, EventKind::Sighted].iter().all(|&kind| kinds.contains(&(kind as u8)))
    );
    assert!(world.ids().iter().zip(world.tags()).all(|(id, &tag)| tag == u64::MAX - id.number()));
}
