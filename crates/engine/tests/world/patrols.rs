//! Patrols, and walking from tile to tile.

use muster::{Area, Go, Ground, Group, Order, Patrol, Settings, Shape, TileMap, World};
use muster_geom::{DVec2, dvec2, plane};

use crate::{STEP, at, centre, loner, plain, run, spots, walker, watch};

/// Where the centre of all is after each step.
fn trail(world: &mut World, seconds: f64) -> Vec<DVec2> {
    let mut trail = Vec::new();
    watch(world, seconds, |world| trail.push(centre(world).truncate()));
    trail
}

/// The indices of the points in the order in which the trail comes this near to them.
fn visits(trail: &[DVec2], points: &[[f64; 2]], reach: f64) -> Vec<usize> {
    let near = |at: &DVec2| points.iter().position(|&point| at.distance(point.into()) < reach);
    let mut visits: Vec<usize> = trail.iter().filter_map(near).collect();
    visits.dedup();
    visits
}

/// The tiles, 1 m wide and centred on whole metres, whose middles the trail passes.
fn tiles(trail: impl IntoIterator<Item = DVec2>) -> Vec<[i32; 2]> {
    let middles = trail.into_iter().filter(|at| at.distance(at.round()) < 0.2);
    let mut tiles: Vec<_> = middles.map(|at| at.round().to_array().map(|it| it as i32)).collect();
    tiles.dedup();
    tiles
}

fn is_king_move(pair: &[[i32; 2]]) -> bool {
    (0..2).all(|axis| pair[0][axis].abs_diff(pair[1][axis]) <= 1)
}

#[test]
fn one_agent_repeats_its_pattern_round_what_is_in_the_way() {
    let (mut world, points) = (plain(), [[0.0, 0.0], [10.0, 0.0], [10.0, 8.0]]);
    world.add_obstacle(Area::circle([5.0, 0.0], 1.0)).unwrap();
    let guard = walker(&mut world, [-4.0, 0.0]);
    world.order(guard, Patrol::through(points)).unwrap();
    assert_eq!(visits(&trail(&mut world, 60.0), &points, 0.3), [0, 1, 2, 0, 1, 2, 0, 1]);
    assert_eq!(world.is_done(guard), Ok(false));
    assert!(world.order(guard, Patrol::through([[1.0, 1.0]; 2])).is_err());
}

#[test]
fn a_normalised_pattern_runs_from_where_the_agent_stands() {
    let mut world = plain();
    let guard = walker(&mut world, [50.0, 70.0]);
    world.order(guard, Patrol::through([[1.0, 1.0], [7.0, 1.0], [7.0, 5.0]]).normalised()).unwrap();
    let moved = [[50.0, 70.0], [56.0, 70.0], [56.0, 74.0]];
    assert_eq!(visits(&trail(&mut world, 22.0), &moved, 0.3), [0, 1, 2, 0, 1, 2]);
}

#[test]
fn a_formation_a_herd_and_a_flock_patrol_as_a_whole() {
    let square = [[0.0, 0.0], [30.0, 0.0], [30.0, 30.0], [0.0, 30.0]];
    let to_and_fro = [[0.0, 0.0], [40.0, 0.0]];
    for group in [Group::formation(Shape::block(4)), Group::herd(), Group::flock(), Group::crowd()]
    {
        for points in [&square[..], &to_and_fro] {
            let mut world = plain();
            let id = world.add_group(group.clone().count(16).at([100.0, 100.0])).unwrap();
            world.order(id, Patrol::through(points.iter().copied()).normalised()).unwrap();
            let trail: Vec<_> = trail(&mut world, 170.0).into_iter().map(|at| at - 100.0).collect();
            let visits = visits(&trail, points, 8.0);
            assert!(visits.len() > points.len() + 1, "{group:?} {visits:?}");
            assert!(visits.iter().enumerate().all(|(k, &index)| index == k % points.len()));
            assert_eq!(world.is_done(id), Ok(false));
        }
    }
}

#[test]
fn on_tiles_the_legs_are_bresenham_lines_walked_at_the_set_pace() {
    let mut world = plain();
    let guard = loner(&mut world, [0.0, 0.0], Settings::new().speed(1.2));
    world.order(guard, Patrol::through([[0.0, 0.0], [7.0, 3.0], [6.0, -2.0]]).tiles()).unwrap();
    let trail = trail(&mut world, 40.0);
    // Each is the tile nearest to the true line, along the leg's longer axis.
    let lap = [
        [0, 0],
        [1, 0],
        [2, 1],
        [3, 1],
        [4, 2],
        [5, 2],
        [6, 3],
        [7, 3],
        [7, 2],
        [7, 1],
        [6, 0],
        [6, -1],
        [6, -2],
        [5, -2],
        [4, -1],
        [3, -1],
        [2, -1],
        [1, 0],
    ];
    assert_eq!(tiles(trail.clone())[..36], [lap, lap].concat());
    assert!((plane::length(&trail) / 40.0 / 1.2 - 1.0).abs() < 0.08);
}

#[test]
fn a_formation_keeps_its_shape_on_tiles() {
    let mut world = plain();
    let group = world.add_group(Group::formation(Shape::block(3)).count(9).at([0.0, 0.0])).unwrap();
    let shape = spots(&world);
    world.order(group, Patrol::through([[0.0, 0.0], [9.0, 4.0], [0.0, 8.0]]).tiles()).unwrap();
    let tiles = tiles(trail(&mut world, 30.0));
    assert!(tiles.len() > 25 && tiles.windows(2).all(is_king_move), "{tiles:?}");
    assert!(
        spots(&world)
            .iter()
            .zip(shape)
            .all(|(spot, slot)| slot.distance(spot - centre(&world)) < 0.3)
    );
}

/// Tiles of 2 m, and a wall that leaves a way only at the top.
fn walled_map() -> World {
    World::new(Ground::map(
        TileMap::new(30, 20, |column, row| column != 10 || row > 15).unwrap(),
        2.0,
    ))
    .unwrap()
}

#[test]
fn a_chaser_on_a_map_goes_round_a_wall_from_tile_to_tile() {
    let [on_tiles, free] = [true, false].map(|tiles| {
        let mut world = walled_map();
        let chaser = loner(&mut world, [3.0, 3.0], Settings::new().speed(3.0).tiles(tiles));
        let prey = world.add_group(Group::crowd().positions([[45.0, 25.0]])).unwrap();
        world.order(prey, Go::to([55.0, 5.0])).unwrap();
        world.order(chaser, Order::chase(prey)).unwrap();
        let mut trail = Vec::new();
        watch(&mut world, 35.0, |world| trail.push((at(world, chaser) - 1.0) / 2.0));
        assert!(at(&world, chaser).distance(dvec2(55.0, 5.0)) < 3.0);
        self::tiles(trail)
    });
    assert!(on_tiles.len() > 30 && on_tiles.windows(2).all(is_king_move), "{on_tiles:?}");
    assert!(!free.windows(2).all(is_king_move));
}

#[test]
fn a_flock_on_a_map_goes_from_tile_to_tile() {
    let mut world = walled_map();
    let rats = Group::flock().count(8).area(Area::circle([8.0, 10.0], 6.0));
    let rats = world.add_group(rats.settings(Settings::new().speed(2.0).tiles(true))).unwrap();
    world.order(rats, Go::to([44.0, 20.0])).unwrap();
    run(&mut world, 2.0);
    let (mut askew, mut steps) = (0.0, 0.0);
    watch(&mut world, 45.0, |world| {
        let courses = world
            .velocities()
            .iter()
            .map(|&[x, y, _]| plane::angle_of(dvec2(x, y)).to_degrees() / 45.0);
        askew += courses.filter(|course| (course - course.round()).abs() > 0.2).count() as f64;
        steps += 8.0;
    });
    assert!(
        askew / steps < 0.25,
        "{} of steps of {STEP} s are askew, against 0.6 by chance",
        askew / steps
    );
    assert!(spots(&world).iter().all(|spot| spot.x > 22.0));
}
