//! What paths cost a game: the budget of a step, meshes, and the size of a snapshot.

use muster::{Area, Go, Ground, Group, Settings, Shape, TileMap, World, Zone};
use muster_geom::{DVec3, Random};

use crate::{STEP, plain, run};

/// A map of scattered blocks whose meshes are large enough for coarse searches, and a crowd of two sizes.
fn army_in_rubble() -> World {
    let is_free = |x: usize, y: usize| Random::keyed(&[x as u64 / 2, y as u64 / 2]).unit() > 0.12;
    let mut world = World::new(Ground::map(TileMap::new(320, 320, is_free).unwrap(), 1.0)).unwrap();
    for radius in [0.3, 0.5] {
        let start = Area::circle([30.0, 30.0], 25.0);
        let settings = Settings::new().radius(radius).speed(5.0);
        world.add_group(Group::crowd().count(150).area(start).settings(settings)).unwrap();
    }
    let (all, last) = (world.ids().to_vec(), world.groups().last().unwrap());
    assert!(world.mesh(last).unwrap().polygons().count() > 8192);
    let goal = world.mesh(last).unwrap().nearest([225.0, 220.0]).unwrap();
    world.order(&all, Go::to(goal)).unwrap();
    world
}

fn pending(world: &World) -> usize {
    world.ids().iter().filter(|&&agent| world.is_path_pending(agent).unwrap()).count()
}

#[test]
fn a_small_budget_delays_paths_and_all_still_arrive() {
    let mut world = army_in_rubble();
    world.set_path_budget(Some(300));
    run(&mut world, 0.1);
    assert!(pending(&world) > 250);
    run(&mut world, 5.0);
    assert_eq!(pending(&world), 0);
    world.set_path_budget(None);
    run(&mut world, 220.0);
    assert!(world.is_done(world.ids()).unwrap());
}

#[test]
fn a_snapshot_without_meshes_and_searches_goes_on_bit_for_bit() {
    let mut world = army_in_rubble();
    world.set_path_budget(Some(2000));
    let (first, mut at_hand) = (world.groups().next().unwrap(), world.clone());
    let mut building = None;
    for step in 0..40 {
        let site = Area::rectangle([40.0 + f64::from(step), 45.0], [5.0, 9.0], 20.0);
        match (step % 8, building) {
            (3, None) => building = Some(world.add_obstacle(site).unwrap()),
            (3, Some(id)) => world.replace_obstacle(id, site).unwrap(),
            (6, _) => _ = world.add_zone(Zone::new(site).closed_to(first)).unwrap(),
            _ => {}
        }
        let bytes = world.snapshot();
        assert!(bytes.len() < 1000 * world.ids().len(), "{}", bytes.len());
        at_hand.restore(&bytes).unwrap();
        let mut fresh = (step % 16 == 11).then(|| World::from_snapshot(&bytes).unwrap());
        world.step(STEP);
        for copy in fresh.iter_mut().chain([&mut at_hand]) {
            copy.step(STEP);
            assert_eq!(copy.state_hash(), world.state_hash(), "step {step}");
        }
        // The next restore has to undo this.
        at_hand.add_obstacle(Area::circle([30.0, 30.0], 6.0)).unwrap();
        at_hand.step(STEP);
    }
}

#[test]
fn meshes_are_freed_unless_they_are_used_or_prepared() {
    let sized = |group: Group, radius: f64| group.settings(Settings::new().radius(radius));
    let mut world = plain();
    for y in [-22.0, 22.0] {
        world.add_obstacle(Area::rectangle([20.0, y], [1.0, 40.0], 0.0)).unwrap();
    }
    let mut unprepared = world.clone();
    world.prepare(&sized(Group::crowd(), 0.9)).unwrap();
    for world in [&mut world, &mut unprepared] {
        for side in [5, 7, 9] {
            let block = Group::formation(Shape::block(side)).count(side * side).at([0.0, 0.0]);
            let group = world.add_group(sized(block, 0.05 * side as f64)).unwrap();
            world.order(group, Go::to([40.0, 0.0])).unwrap();
            run(world, 0.5);
            world.remove_group(group).unwrap();
        }
        assert!(world.terrain().mesh_count() > 5);
        world.add_group(Group::crowd().count(3).at([0.0, 0.0])).unwrap();
        run(world, 60.0);
    }
    assert_eq!([&world, &unprepared].map(|it| it.terrain().mesh_count()), [2, 1]);
    assert_eq!(world.state_hash(), unprepared.state_hash());
}

#[test]
fn many_queries_for_agents_near_agree_with_a_scan_as_agents_move_and_leave() {
    let (mut world, mut random) = (plain(), Random::keyed(&[7]));
    let crowd = Group::crowd().count(300).area(Area::circle([0.0, 0.0], 30.0));
    let crowd = world.add_group(crowd).unwrap();
    world.order(crowd, Go::to([40.0, -30.0])).unwrap();
    for round in 0..8 {
        for _ in 0..40 {
            let [x, y] = [(); 2].map(|()| random.between(-35.0, 35.0));
            let (at, reach) = (DVec3::new(x, y, 1.0), [0.0, 3.0, 9.0, 1e12][random.below(4)]);
            let distances = world.positions().iter().map(|&it| at.distance(it.into()));
            let mut scan: Vec<_> = distances.zip(world.ids()).filter(|it| it.0 <= reach).collect();
            scan.sort_by(|a, b| a.0.total_cmp(&b.0));
            assert!(world.agents_near(at.to_array(), reach).iter().eq(scan.iter().map(|it| it.1)));
        }
        match round % 4 {
            0 => world.step(1.0),
            1 => world.teleport(world.ids()[5], [3.0, 70.0]).unwrap(),
            2 => world.remove_agent(world.ids()[0]).unwrap(),
            _ => _ = world.add_agent(crowd, [1.0, 1.0]).unwrap(),
        }
    }
}

/// Rocks and thickets of tiles, with room for a formation between most of them.
fn badlands(seed: u64) -> World {
    let is_free = |x: usize, y: usize| {
        let is_open = |size: u64, share: f64| {
            Random::keyed(&[seed, size, x as u64 / size, y as u64 / size]).unit() > share
        };
        is_open(9, 0.14) && is_open(1, 0.004)
    };
    World::new(Ground::map(TileMap::new(360, 300, is_free).unwrap(), 1.0)).unwrap()
}

#[test]
fn formations_cross_a_large_map_stretch_by_stretch() {
    let mut world = badlands(1);
    let settings = Settings::new().speed(4.0);
    let scouts = world.add_group(Group::crowd().settings(settings.clone())).unwrap();
    let mesh = world.mesh(scouts).unwrap().clone();
    assert!(mesh.is_large());
    let open = |x: f64, y: f64| mesh.nearest([x, y]).unwrap();
    let marches = [(5, 40.0), (8, 250.0)].map(|(side, y)| {
        let block = Group::formation(Shape::block(side)).count(side * side).at(open(30.0, y));
        let group = world.add_group(block.settings(settings.clone())).unwrap();
        let stops = [open(170.0, y + 20.0), open(330.0, y)];
        world.order(group, Go::to(stops[1]).via([stops[0]])).unwrap();
        (group, side * side, stops)
    });
    let events = run(&mut world, 1.0);
    assert!(events.is_empty(), "one that waits for its plan has not arrived: {events:?}");
    let route = world.route(world.ids()[0]).unwrap();
    assert!(route.points().last().unwrap().xy().distance(marches[0].2[1].xy()) < 1.0);

    let (mut nearest_to_via, mut copy) = ([f64::MAX; 2], world.clone());
    for second in 0..200 {
        let before = world.snapshot();
        run(&mut world, 1.0);
        copy.restore(&before).unwrap();
        run(&mut copy, 1.0);
        assert_eq!(copy.state_hash(), world.state_hash(), "second {second}");
        let (first, second) = world.positions().split_at(marches[0].1);
        for (k, members) in [first, second].into_iter().enumerate() {
            let centre =
                members.iter().map(|&it| DVec3::from(it)).sum::<DVec3>() / members.len() as f64;
            nearest_to_via[k] =
                nearest_to_via[k].min(centre.truncate().distance(marches[k].2[0].xy()));
        }
    }
    assert!(nearest_to_via.iter().all(|&miss| miss < 8.0), "{nearest_to_via:?}");
    for (group, _, [_, goal]) in marches {
        assert!(world.is_done(group).unwrap());
        let members = world.members(group).unwrap();
        assert!(members.into_iter().all(|it| crate::at(&world, it).distance(goal.xy()) < 16.0));
    }
}
