use muster::{Area, Error, EventKind, Go, Ground, Group, Level, PieceId, Settings, Shape, World};
use muster_geom::{Random, dvec2};

use crate::{STEP, at, centre, run, spots, walker, watch};

type Triangles = Vec<[[f64; 3]; 3]>;

fn slab([west, east]: [f64; 2], [south, north]: [f64; 2], z: f64) -> Triangles {
    let [a, b, c, d] = [[west, south, z], [east, south, z], [east, north, z], [west, north, z]];
    vec![[a, b, c], [a, c, d]]
}

/// An upright wall across the x axis.
fn wall(x: f64, [south, north]: [f64; 2], top: f64) -> Triangles {
    let [a, b, c, d] = [[x, south, -9.0], [x, north, -9.0], [x, north, top], [x, south, top]];
    vec![[a, b, c], [a, c, d]]
}

fn on(triangles: Triangles) -> World {
    World::new(Ground::level(Level::new(triangles).unwrap())).unwrap()
}

fn banks() -> Triangles {
    [slab([-20.0, -6.0], [-6.0, 6.0], 0.0), slab([6.0, 20.0], [-6.0, 6.0], 0.0)].concat()
}

fn bridge() -> Triangles {
    slab([-6.0, 6.0], [-1.5, 1.5], 0.0)
}

fn kinds(events: Vec<muster::Event>) -> Vec<EventKind> {
    events.iter().map(|event| event.kind).collect()
}

#[test]
fn one_who_waits_at_a_gorge_crosses_when_a_bridge_is_dropped() {
    let mut world = on(banks());
    let agent = walker(&mut world, [-9.0, 4.0]);
    world.order(agent, Go::to([9.0, 4.0])).unwrap();
    assert_eq!(kinds(run(&mut world, 8.0)), [EventKind::Blocked]);
    let id = world.add_piece(bridge()).unwrap();
    let (hash, group) = (world.state_hash(), world.memberships()[0]);
    assert!(world.mesh(group).unwrap().connected([-9.0, 0.0], [9.0, 0.0]));
    assert!(world.is_baking() && world.state_hash() == hash);
    assert_eq!(kinds(run(&mut world, 20.0)), [EventKind::Arrived]);
    assert!(!world.is_baking() && world.pieces().eq([id]));
    assert_eq!(world.level().unwrap().triangles().len(), 6);
    world.remove_piece(id).unwrap();
    assert_eq!(world.replace_piece(id, bridge()), Err(Error::StalePiece(id)));
    assert_eq!(world.remove_piece(id), Err(Error::StalePiece(id)));
}

#[test]
fn those_whose_floor_goes_drop_to_the_next_or_hurry_off() {
    let mut world = on([banks(), slab([-6.0, 0.0], [-6.0, 6.0], -4.0)].concat());
    let id = world.add_piece(bridge()).unwrap();
    let [faller, runner] = [-3.0, 3.0].map(|x| {
        let agent = walker(&mut world, [-9.0, x]);
        world.teleport(agent, [x, 0.0, 0.0]).map(|()| agent).unwrap()
    });
    run(&mut world, 1.0);
    assert!(spots(&world).iter().all(|spot| spot.z == 0.0));
    world.remove_piece(id).unwrap();
    run(&mut world, 6.0);
    assert_eq!(world.position(faller).unwrap(), [-3.0, 0.0, -4.0]);
    assert!(at(&world, runner).x > 6.0 && world.position(runner).unwrap()[2] == 0.0);
}

#[test]
fn those_who_stand_follow_a_floor_that_is_replaced_in_every_step() {
    let mut world = World::new(Ground::level(Level::empty())).unwrap();
    let deck = |z: f64| slab([1.0, 6.0], [1.0, 6.0], z);
    let id = world.add_piece(deck(0.0)).unwrap();
    let agent = walker(&mut world, [3.0, 3.0]);
    for step in 1..=30 {
        world.replace_piece(id, deck(0.02 * f64::from(step))).unwrap();
        world.step(STEP);
    }
    assert!((0.5..=0.6).contains(&world.position(agent).unwrap()[2]));
    world.replace_piece(id, deck(5.0)).unwrap();
    world.finish_baking();
    assert_eq!(world.position(agent).unwrap(), [3.0, 3.0, 5.0]);
}

#[test]
fn flyers_keep_clear_of_a_piece_until_it_is_removed() {
    let mut world = on(slab([-30.0, 30.0], [-14.0, 14.0], 0.0));
    let id = world.add_piece(wall(0.0, [-6.0, 6.0], 30.0)).unwrap();
    let bird = Group::flock().positions([[-20.0, 0.0, 5.0]]);
    let bird = world.add_group(bird.settings(Settings::new().altitude([4.0, 6.0]))).unwrap();
    world.order(bird, Go::to([20.0, 0.0, 5.0])).unwrap();
    let mut open = world.clone();
    open.remove_piece(id).unwrap();
    let [round, through] = [world, open].map(|mut world| {
        let mut crossing = None;
        watch(&mut world, 30.0, |world| {
            crossing = crossing.or(Some(centre(world)).filter(|it| it.x > 0.0))
        });
        crossing.unwrap().y.abs()
    });
    assert!(round > 6.0 && through < 2.0, "{round} {through}");
}

/// The edits of one step, which follow from the step alone.
fn edit(world: &mut World, step: u64) {
    let mut random = Random::keyed(&[step]);
    let ids: Vec<PieceId> = world.pieces().collect();
    let (x, y) = (random.between(-14.0, 14.0), random.between(-6.0, 2.0));
    let new = [wall(x, [y, y + 4.0], 2.0), slab([x, x + 6.0], [y, y + 4.0], 0.2)];
    match (random.below(24), ids.get(random.below(ids.len() + 1))) {
        (kind @ 0..2, _) => _ = world.add_piece(new[kind].clone()).unwrap(),
        (2, Some(&id)) => world.replace_piece(id, new[1].clone()).unwrap(),
        (3, Some(&id)) => world.remove_piece(id).unwrap(),
        _ => {}
    }
}

#[test]
fn pieces_roll_back_and_what_is_already_baked_changes_no_result() {
    for ground in [[banks(), bridge()].concat(), slab([-2000.0, 2000.0], [-2000.0, 2000.0], 0.0)] {
        let mut world = on(ground.clone());
        let band = world.add_group(Group::crowd().count(12).at([-14.0, 0.0])).unwrap();
        world.order(band, Go::to([16.0, 0.0])).unwrap();
        let (mut past, mut hashes) = (Vec::new(), Vec::new());
        let advance = |world: &mut World, step: usize| {
            edit(world, step as u64);
            world.step(STEP);
            world.state_hash()
        };
        for step in 0..150 {
            past.push((world.snapshot_without_level(), (step == 80).then(|| world.snapshot())));
            hashes.push(advance(&mut world, step));
            if step % 11 == 10 {
                world.restore(&past[step - 7].0).unwrap();
                (step - 7..=step).for_each(|it| assert_eq!(advance(&mut world, it), hashes[it]));
            }
        }
        let mut unbaked = on(ground);
        unbaked.restore(&past[80].0).unwrap();
        for mut other in [unbaked, World::from_snapshot(past[80].1.as_ref().unwrap()).unwrap()] {
            (80..150).for_each(|step| assert_eq!(advance(&mut other, step), hashes[step]));
        }
        assert!(world.pieces().len() > 2);
    }
}

/// Rolling ground 4 km square, with a wall 80 m long across the way from x = 0 to x = 150.
fn vast_terrain() -> World {
    let corner =
        |x: i32, y: i32| [50.0 * f64::from(x), 50.0 * f64::from(y), f64::from((x + 2 * y) % 3)];
    let square = |(x, y): (i32, i32)| {
        let [a, b, c, d] = [corner(x, y), corner(x + 1, y), corner(x + 1, y + 1), corner(x, y + 1)];
        [[a, b, c], [a, c, d]]
    };
    let squares = (-40..40).flat_map(|y| (-40..40).map(move |x| (x, y)));
    on(squares.flat_map(square).chain(wall(120.0, [-40.0, 40.0], 9.0)).collect())
}

#[test]
fn groups_on_a_vast_terrain_go_round_a_wall_that_was_not_baked_when_they_set_off() {
    let herd = Group::herd().count(9).area(Area::circle([0.0, 0.0], 5.0));
    let ranks = Group::formation(Shape::block(4)).count(16).at([0.0, 0.0]);
    for group in [Group::crowd().count(16).at([0.0, 0.0]), ranks, herd] {
        let mut world = vast_terrain();
        let group = world.add_group(group.settings(Settings::new().speed(3.0))).unwrap();
        world.order(group, Go::to([150.0, 0.0])).unwrap();
        let mut side = None;
        let events = watch(&mut world, 90.0, |world| {
            let aside =
                || spots(world).iter().map(|it| it.y.abs()).sum::<f64>() / world.ids().len() as f64;
            side = side.or((centre(world).x > 60.0).then(aside));
        });
        let kind = world.kind(group).unwrap();
        assert!(side.unwrap() > 7.0, "{kind:?} saw the wall late: {side:?}");
        assert!(!kinds(events).contains(&EventKind::Blocked), "{kind:?}");
        assert!(centre(&world).truncate().distance(dvec2(150.0, 0.0)) < 8.0, "{kind:?}");
        let mesh = world.mesh(group).unwrap();
        assert!(mesh.is_vast() && mesh.polygons().count() < 1000);
    }
}

#[test]
fn one_under_a_wide_roof_of_a_vast_level_finds_out() {
    let roof = slab([-50.0, 50.0], [-50.0, 50.0], 4.0);
    let mut world = on([slab([-2000.0, 2000.0], [-2000.0, 2000.0], 0.0), roof].concat());
    let agent = walker(&mut world, [3.0, 3.0]);
    world.order(agent, Go::to([80.0, 3.0])).unwrap();
    let events = watch(&mut world, 70.0, |world| assert_eq!(centre(world).z, 0.0));
    assert_eq!(kinds(events).last(), Some(&EventKind::Arrived));
}
