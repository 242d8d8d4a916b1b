use muster::{
    Area, Error, EventKind, Form, Go, Ground, Group, GroupId, Lanes, Level, Link, Order, Settings,
    Shape, SnapshotError, TileMap, World, Zone,
};

use crate::{STEP, plain, run, walker};

/// Walls, a zone and a link, with agents under every kind of order.
fn busy_yard() -> (World, [GroupId; 2]) {
    let mut world = World::new(Ground::size(80.0, 50.0)).unwrap().with_seed(3);
    world.add_obstacle(Area::rectangle([0.0, 3.0], [4.0, 16.0], 20.0)).unwrap();
    world.add_zone(Zone::new(Area::circle([10.0, -12.0], 4.0)).cost(3.0)).unwrap();
    world.add_link(Link::new([-4.0, 3.0], [4.0, 3.0])).unwrap();
    let legion = Group::formation(Shape::block(6)).count(60).at([20.0, 0.0]);
    let crowd = Group::crowd().count(80).area(Area::circle([-14.0, 3.0], 7.0));
    let [legion, crowd] = [legion, crowd].map(|group| world.add_group(group).unwrap());
    world.order(legion, Go::to([-25.0, -15.0])).unwrap();
    world.order(crowd, Go::to([8.0, 6.0]).via([[-6.0, 3.0]])).unwrap();
    let [hare, hound, drifter] = [18.0, 20.0, 22.0].map(|y| walker(&mut world, [-30.0, y]));
    world.order(hare, Order::track([[0.0, -30.0, 18.0], [30.0, 0.0, 20.0]])).unwrap();
    world.order(hound, Order::follow(hare, 2.0)).unwrap();
    world.order(drifter, Order::steer([0.5, 0.0])).unwrap();
    (world, [legion, crowd])
}

/// What a game does to the yard before a step.
fn meddle(world: &mut World, [legion, crowd]: [GroupId; 2], step: u32) {
    match step {
        40 => drop(world.add_obstacle(Area::circle([10.0, -4.0], 2.0)).unwrap()),
        150 => {
            let disc = Shape::image(20, 20, |x, y| x.abs_diff(10) + y.abs_diff(10) < 9);
            world.order(legion, Form::new().shape(disc).marching()).unwrap();
        }
        220 => world.order(crowd, Settings::new().radius(0.35)).unwrap(),
        _ => {}
    }
}

fn bits(world: &World) -> Vec<u64> {
    let vectors = [world.positions(), world.velocities()].map(<[_]>::as_flattened);
    let columns = vectors.into_iter().chain([world.headings(), world.phases()]);
    columns.flatten().map(|number| number.to_bits()).collect()
}

#[test]
fn a_world_that_is_restored_before_every_step_goes_on_as_the_original() {
    let (mut original, groups) = busy_yard();
    let mut relay = original.clone();
    for step in 0..700 {
        meddle(&mut original, groups, step);
        meddle(&mut relay, groups, step);
        relay = World::from_snapshot(&relay.snapshot()).unwrap();
        relay.set_lanes([Lanes::Four, Lanes::Widest][step as usize % 2]);
        original.step(STEP);
        relay.step(STEP);
        assert!(bits(&relay) == bits(&original), "at step {step}");
        assert_eq!(relay.events(), original.events());
        assert_eq!(relay.state_hash(), original.state_hash(), "at step {step}");
    }
    assert!(relay.snapshot() == original.snapshot());
}

#[test]
fn a_restore_undoes_all_that_came_after() {
    let (mut world, groups) = busy_yard();
    run(&mut world, 2.0);
    let (saved, mut twin) = (world.snapshot(), world.clone());
    world.remove_group(groups[1]).unwrap();
    meddle(&mut world, groups, 40);
    run(&mut world, 2.0);
    world.restore(&saved).unwrap();
    assert_eq!(run(&mut world, 3.0), run(&mut twin, 3.0));
    assert!(bits(&world) == bits(&twin));
}

#[test]
fn the_hash_follows_orders_and_edits_at_once_and_ignores_questions() {
    let (mut world, groups) = busy_yard();
    let mut hashes = vec![world.state_hash()];
    for step in [40, 150, 220] {
        meddle(&mut world, groups, step);
        assert!(!hashes.contains(&world.state_hash()));
        hashes.push(world.state_hash());
    }
    run(&mut world, 1.0);
    let hash = world.state_hash();
    world.route(world.ids()[70]).unwrap();
    assert!(world.mesh(groups[0]).unwrap().connected([-30.0, 0.0], [30.0, 0.0]));
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn every_cut_and_every_changed_byte_is_refused_and_changes_nothing() {
    let mut world = plain();
    walker(&mut world, [1.0, 2.0]);
    let (saved, hash) = (world.snapshot(), world.state_hash());
    for index in 0..saved.len() {
        let mut changed = saved.clone();
        changed[index] ^= 1 << (index % 8);
        let is_in_magic = index < "MUSTERWORLD".len();
        let refusal = if is_in_magic { SnapshotError::Foreign } else { SnapshotError::Damaged };
        for bytes in [&changed[..], &saved[..index]] {
            assert_eq!(world.restore(bytes), Err(refusal.clone().into()), "byte {index}");
        }
    }
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn a_snapshot_of_a_later_release_is_refused() {
    let later = muster_store::Format { magic: b"MUSTERWORLD", version: 900 }.write(&"anything");
    assert_eq!(World::from_snapshot(&later).unwrap_err(), SnapshotError::Newer(900).into());
}

fn ramp(rise: f64) -> Ground {
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [20.0, 0.0, rise], [20.0, 8.0, rise], [0.0, 8.0, 0.0]];
    Ground::level(Level::new([[a, b, c], [a, c, d]]).unwrap())
}

fn walking_on(ground: Ground) -> World {
    let mut world = World::new(ground).unwrap();
    let agent = walker(&mut world, [2.0, 4.0]);
    world.order(agent, Go::to([18.0, 4.0])).unwrap();
    run(&mut world, 1.0);
    world
}

#[test]
fn a_snapshot_holds_its_ground() {
    let map = TileMap::new(20, 8, |column, row| column == 6 && row > 1).unwrap();
    for ground in [ramp(4.0), Ground::map(map, 1.0)] {
        let mut original = walking_on(ground);
        let mut restored = World::new(ramp(1.0)).unwrap();
        restored.restore(&original.snapshot()).unwrap();
        assert_eq!(restored.ground(), original.ground());
        assert_eq!(run(&mut restored, 15.0), run(&mut original, 15.0));
        assert!(bits(&restored) == bits(&original));
    }
}

#[test]
fn a_snapshot_without_its_level_needs_that_level() {
    let original = walking_on(ramp(4.0));
    let light = original.snapshot_without_level();
    assert!(light.len() < original.snapshot().len());
    let refusal = Error::from(SnapshotError::OtherLevel);
    assert_eq!(World::from_snapshot(&light).unwrap_err(), refusal);
    assert_eq!(World::new(ramp(3.0)).unwrap().restore(&light), Err(refusal));
    let mut restored = World::new(ramp(4.0)).unwrap();
    restored.restore(&light).unwrap();
    assert_eq!(restored.state_hash(), original.state_hash());
}

/// A restored world has no lists to patch and skips no agent, so it shows what those short cuts must give.
#[test]
fn sleepers_and_a_stream_go_on_as_in_a_world_that_is_restored_before_every_step() {
    let mut original = plain();
    let grid = (0..2200).map(|k| [f64::from(k / 40), f64::from(k % 40)]);
    let sleepers = original.add_group(Group::crowd().positions(grid)).unwrap();
    let ranks = Group::formation(Shape::block(30)).count(900).at([100.0, 20.0]);
    let ranks = original.add_group(ranks).unwrap();
    let stream = Group::crowd().area(Area::circle([-14.0, 20.0], 3.0)).rate(20.0);
    let stream = original.add_group(stream).unwrap();
    original.order(stream, Go::to([-14.0, 26.0]).leave(2.0)).unwrap();
    let (mut relay, first) = (original.clone(), original.ids()[0]);
    let mut left = 0;
    for step in 0..260 {
        for world in [&mut original, &mut relay] {
            match step {
                90 => world.order(first, Go::to([-3.0, -3.0])).unwrap(),
                130 => drop(world.add_obstacle(Area::circle([40.0, 20.0], 1.0)).unwrap()),
                170 => drop(world.add_agent(sleepers, [20.5, 40.2]).unwrap()),
                210 => world.order(ranks, Go::to([110.0, 20.0])).unwrap(),
                _ => {}
            }
        }
        relay.restore(&relay.snapshot()).unwrap();
        original.step(STEP);
        relay.step(STEP);
        assert!(bits(&relay) == bits(&original), "at step {step}");
        left += original.events().iter().filter(|it| it.kind == EventKind::Left).count();
    }
    assert_eq!(relay.state_hash(), original.state_hash());
    assert!(left > 20 && crate::at(&original, first).x < -2.5, "{left}");
}
