//! Flyers among obstacles, levels and each other.

use muster::{Area, EventKind, Go, Ground, Group, Level, Obstacle, Settings, World};
use muster_geom::{DVec3, dvec3};

use crate::flocks::birds;
use crate::{STEP, centre, least_distance, plain, run, spots, watch};

fn slowest(world: &World) -> f64 {
    world
        .velocities()
        .iter()
        .map(|&velocity| DVec3::from(velocity).length())
        .fold(f64::INFINITY, f64::min)
}

/// The distance from a point to a box along the axes.
fn to_box(point: DVec3, [min, max]: [DVec3; 2]) -> f64 {
    point.distance(point.clamp(min, max))
}

#[test]
fn flocks_that_meet_head_on_neither_touch_nor_hover() {
    let mut world = plain();
    for (x, facing) in [(-30.0, 0.0), (30.0, 180.0)] {
        let group = Group::flock().count(250).area(Area::circle([x, 0.0], 6.0)).facing(facing);
        let group = world.add_group(group.settings(birds().altitude([18.0, 22.0]))).unwrap();
        world.order(group, Go::to([-9.0 * x, 0.0])).unwrap();
    }
    watch(&mut world, 9.0, |world| assert!(least_distance(world) > 0.6 && slowest(world) > 2.5));
    assert!(world.positions()[0][0] > 5.0 && world.positions()[499][0] < -5.0);
}

#[test]
fn a_flyer_that_does_not_yield_keeps_its_course_through_a_flock() {
    let end = |yields: bool, count: usize| {
        let mut world = plain();
        let hawk = Group::flock().positions([[-25.0, 0.0, 20.0]]);
        let hawk = world.add_group(hawk.settings(birds().radius(0.8).yields(yields))).unwrap();
        world.order(hawk, Go::to([500.0, 0.0, 20.0])).unwrap();
        let flock = Group::flock().count(count).at([25.0, 0.0]).facing(180.0);
        let flock = world.add_group(flock.settings(birds())).unwrap();
        world.order(flock, Go::to([-500.0, 0.0])).unwrap();
        watch(&mut world, 7.0, |world| {
            let all = spots(world);
            assert!(all[1..].iter().all(|bird| bird.distance(all[0]) > 1.09));
        });
        spots(&world)[0]
    };
    let [yielding, firm] = [true, false].map(|yields| end(yields, 200).distance(end(yields, 0)));
    assert!(firm < 0.25 * yielding, "{firm} {yielding}");
}

#[test]
fn flyers_that_start_on_one_spot_part() {
    let mut world = plain();
    world.add_group(Group::flock().positions([[0.0, 0.0, 20.0]; 40]).settings(birds())).unwrap();
    run(&mut world, 3.0);
    assert!(least_distance(&world) > 0.6);
}

#[test]
fn low_flyers_miss_the_walkers() {
    let mut world = plain();
    let group = Group::flock().count(30).at([-25.0, 0.0]).settings(birds().altitude([0.5, 1.5]));
    let group = world.add_group(group).unwrap();
    world.add_group(Group::crowd().count(60).at([0.0, 0.0])).unwrap();
    world.order(group, Go::to([200.0, 0.0])).unwrap();
    watch(&mut world, 10.0, |world| {
        let all = spots(world);
        for (bird, feet) in
            all[..30].iter().flat_map(|bird| all[30..].iter().map(move |feet| (bird, feet)))
        {
            assert!(to_box(*bird, [*feet, *feet + DVec3::Z * 1.8]) > 0.6);
        }
    });
    assert!(spots(&world)[..30].iter().all(|spot| spot.x > 5.0));
}

/// Without an order, so that only the feelers can turn them.
#[test]
fn feelers_turn_a_flock_from_a_wall_in_time() {
    // Runners who meet head on in a corner have to brake for a moment.
    for (settings, crawl, most_crawls) in [(birds(), 2.5, 0), (Settings::new().speed(4.0), 1.0, 45)]
    {
        let mut world = World::new(Ground::size(70.0, 70.0).ceiling(24.0)).unwrap();
        world
            .add_obstacle(
                Obstacle::new(Area::rectangle([15.0, 0.0], [4.0, 30.0], 0.0)).height(50.0),
            )
            .unwrap();
        world.add_group(Group::flock().count(20).at([-15.0, 0.0]).settings(settings)).unwrap();
        run(&mut world, 2.0);
        let (mut grazes, mut crawls) = (0, 0);
        watch(&mut world, 60.0, |world| {
            for spot in spots(world) {
                let wall = to_box(spot, [dvec3(13.0, -15.0, 0.0), dvec3(17.0, 15.0, 50.0)]);
                let gap = wall.min(35.0 - spot.x.abs().max(spot.y.abs())).min(24.0 - spot.z);
                assert!(gap > 0.299);
                grazes += usize::from(gap < 0.4);
            }
            crawls += usize::from(slowest(world) < crawl);
        });
        assert!(grazes < 100 && crawls <= most_crawls, "{grazes} and {crawls}");
    }
}

#[test]
fn flyers_pass_over_what_is_low_and_round_what_is_high() {
    let [(low_z, low_y), (high_z, high_y)] = [12.0, 200.0].map(|height| {
        let mut world = plain();
        world
            .add_obstacle(
                Obstacle::new(Area::rectangle([0.0, 0.0], [4.0, 90.0], 0.0)).height(height),
            )
            .unwrap();
        let group =
            Group::flock().count(30).at([-60.0, 0.0]).settings(birds().altitude([5.0, 9.0]));
        let group = world.add_group(group).unwrap();
        world.order(group, Go::to([60.0, 0.0])).unwrap();
        let mut crossing = None;
        watch(&mut world, 45.0, |world| {
            crossing = crossing.or(Some(centre(world)).filter(|it| it.x > 0.0))
        });
        assert_eq!(world.is_done(group), Ok(true));
        assert!(centre(&world).z < 10.0, "they come down again");
        crossing.map(|it| (it.z, it.y.abs())).unwrap()
    });
    assert!(
        low_z > 12.0 && low_y < 15.0 && high_z < 20.0 && high_y > 40.0,
        "{low_z} {low_y} {high_z} {high_y}"
    );
}

#[test]
fn flyers_get_out_of_a_new_building_and_find_a_way_round_it() {
    let mut world = plain();
    let group = world.add_group(Group::flock().count(30).at([0.0, 0.0]).settings(birds())).unwrap();
    world.order(group, Go::to([120.0, 0.0])).unwrap();
    run(&mut world, STEP);
    world
        .add_obstacle(Obstacle::new(Area::rectangle([8.0, 0.0], [30.0, 14.0], 0.0)).height(90.0))
        .unwrap();
    run(&mut world, 3.0);
    let building = [dvec3(-7.0, -7.0, 0.0), dvec3(23.0, 7.0, 90.0)];
    watch(&mut world, 30.0, |world| {
        assert!(spots(world).iter().all(|&spot| to_box(spot, building) > 0.29))
    });
    assert_eq!(world.is_done(group), Ok(true));
}

/// A closed hall of three rooms. The first wall has a window high on the left, and the second, if
/// it has any, one low on the right.
fn hall(is_open: bool) -> Vec<[DVec3; 2]> {
    let slab = |min: [f64; 3], max: [f64; 3]| [DVec3::from(min), DVec3::from(max)];
    let mut slabs =
        vec![slab([0.0, 0.0, 0.0], [72.0, 24.0, 0.0]), slab([0.0, 0.0, 14.0], [72.0, 24.0, 14.0])];
    slabs.extend([0.0, 24.0].map(|y| slab([0.0, y, 0.0], [72.0, y, 14.0])));
    slabs.extend([0.0, 72.0].map(|x| slab([x, 0.0, 0.0], [x, 24.0, 14.0])));
    for (x, y, z, size) in
        [(24.0, 18.0, 9.0, 3.0), (48.0, 3.0, 2.0, if is_open { 3.0 } else { 0.01 })]
    {
        slabs
            .extend([slab([x, 0.0, 0.0], [x, y, 14.0]), slab([x, y + size, 0.0], [x, 24.0, 14.0])]);
        slabs.extend([
            slab([x, y, 0.0], [x, y + size, z]),
            slab([x, y, z + size], [x, y + size, 14.0]),
        ]);
    }
    slabs
}

fn world_in(slabs: &[[DVec3; 2]]) -> World {
    let triangles = slabs.iter().flat_map(|&[min, max]| {
        let (b, d) = if min.z == max.z {
            (min.with_x(max.x), max.with_x(min.x))
        } else {
            (max.with_z(min.z), min.with_z(max.z))
        };
        [[min, b, max], [min, max, d]].map(|corners| corners.map(Into::into))
    });
    World::new(Ground::level(Level::new(triangles).unwrap())).unwrap()
}

#[test]
fn a_flock_finds_the_windows_of_a_level_or_tells_that_there_is_no_way() {
    for (is_open, leader) in [(true, false), (true, true), (false, false)] {
        let slabs = hall(is_open);
        let mut world = world_in(&slabs);
        let bats = Settings::new().radius(0.15).speed(4.0).altitude([3.0, 8.0]).leader(leader);
        let group =
            world.add_group(Group::flock().count(25).at([8.0, 8.0]).settings(bats)).unwrap();
        world.order(group, Go::to([60.0, 12.0, 7.0])).unwrap();
        let events = watch(&mut world, 70.0, |world| {
            assert!(
                spots(world)
                    .iter()
                    .all(|&spot| slabs.iter().all(|&slab| to_box(spot, slab) > 0.149))
            );
            assert!(least_distance(world) > 0.297 && slowest(world) > 1.0, "{}", slowest(world));
        });
        let xs: Vec<f64> = spots(&world).iter().map(|spot| spot.x).collect();
        assert!(xs.iter().all(|&x| (x > 48.0) == is_open), "{xs:?}");
        assert_eq!(events.iter().any(|event| event.kind == EventKind::Blocked), !is_open);
        assert_eq!(world.is_done(group), Ok(true));
    }
}

#[test]
fn a_flock_passes_over_a_nearer_exit_that_lies_in_a_tower() {
    let mut world = plain();
    let group = Group::flock().count(6).at([0.0, 0.0]).settings(birds().altitude([4.0, 8.0]));
    let group = world.add_group(group).unwrap();
    world.add_obstacle(Obstacle::new(Area::circle([20.0, 0.0], 5.0)).height(30.0)).unwrap();
    world.order(group, Go::nearest([[20.0, 0.0], [-50.0, 0.0]]).leave(2.0)).unwrap();
    let events = run(&mut world, 30.0);
    assert_eq!(events.iter().filter(|event| event.kind == EventKind::Left).count(), 6);
}
