//! Flocks that land, perch and take off.

use muster::{
    Area, EventKind, Gait, Go, Ground, Group, GroupId, Level, Obstacle, Order, Settings, World,
};
use muster_geom::{DVec3, dvec3};

use crate::flocks::birds;
use crate::{STEP, centre, least_distance, plain, run, spots, walker, watch};

const RADIUS: f64 = 0.3;
const HOUSE: [DVec3; 2] = [dvec3(-6.0, -4.0, 0.0), dvec3(6.0, 4.0, 7.0)];

fn with_house(seed: u64) -> World {
    let mut world = plain().with_seed(seed);
    world.add_obstacle(Obstacle::new(roof()).height(HOUSE[1].z)).unwrap();
    world
}

fn roof() -> Area {
    Area::rectangle([0.0, 0.0], [12.0, 8.0], 0.0)
}

fn yard() -> Area {
    Area::circle([0.0, 0.0], 11.0)
}

fn add_perched(world: &mut World, count: usize, area: Area, settings: Settings) -> GroupId {
    world.add_group(Group::flock().count(count).area(area).perched().settings(settings)).unwrap()
}

fn add_landing(world: &mut World, count: usize, from: [f64; 2], area: Area) -> GroupId {
    let flock = world.add_group(Group::flock().count(count).at(from).settings(birds())).unwrap();
    world.order(flock, Order::land(area)).unwrap();
    flock
}

fn is_down(gait: &Gait) -> bool {
    matches!(gait, Gait::Stand | Gait::Walk)
}

/// How many of the first `count` agents sit or hop.
fn down(world: &World, count: usize) -> usize {
    world.gaits()[..count].iter().filter(|gait| is_down(gait)).count()
}

fn to_box(point: DVec3, [min, max]: [DVec3; 2]) -> f64 {
    point.distance(point.clamp(min, max))
}

fn count_of(kind: EventKind, events: &[muster::Event]) -> usize {
    events.iter().filter(|event| event.kind == kind).count()
}

/// When each of the first `count` agents was first in the air, in seconds from now.
fn take_off_times(world: &mut World, count: usize, seconds: f64) -> Vec<f64> {
    let (mut times, start) = (vec![f64::INFINITY; count], world.time());
    watch(world, seconds, |world| {
        for (time, _) in times.iter_mut().zip(world.gaits()).filter(|(_, gait)| !is_down(gait)) {
            *time = time.min(world.time() - start);
        }
    });
    times
}

/// The mean of the times of those who were west of the origin, and of the others.
fn west_and_east(times: &[f64], starts: &[DVec3]) -> [f64; 2] {
    [true, false].map(|is_west| {
        let half = times.iter().zip(starts).filter(|(_, at)| (at.x < 0.0) == is_west);
        half.clone().map(|(time, _)| time).sum::<f64>() / half.count() as f64
    })
}

#[test]
fn two_flocks_land_on_a_roof_and_round_it_each_bird_on_its_own_spot() {
    let mut world = with_house(1);
    let flocks = [-50.0, 40.0].map(|x| add_landing(&mut world, 60, [x, 10.0], yard()));
    let (mut landed, mut before) = ([false; 120], world.velocities().to_vec());
    let events = watch(&mut world, 32.0, |world| {
        assert!(least_distance(world) > 1.98 * RADIUS);
        for (row, spot) in spots(world).into_iter().enumerate() {
            assert!(to_box(spot, HOUSE).min(spot.z) >= RADIUS);
            let is_touchdown = is_down(&world.gaits()[row]) && !landed[row];
            assert!(!is_touchdown || DVec3::from(before[row]).length() < 1.0, "it brakes first");
            landed[row] |= is_touchdown;
        }
        before = world.velocities().to_vec();
        assert_eq!(world.is_done(flocks[0]), Ok(landed[..60] == [true; 60]));
    });
    assert_eq!((down(&world, 120), count_of(EventKind::Arrived, &events)), (120, 120));
    let sitting = spots(&world).into_iter().zip(world.gaits()).filter(|it| *it.1 == Gait::Stand);
    let mut on_roof = 0;
    for (spot, _) in sitting {
        let floor = if roof().contains(spot.truncate()) { HOUSE[1].z } else { 0.0 };
        assert!(
            yard().contains(spot.truncate()) && (spot.z - floor - RADIUS).abs() < 0.02,
            "{spot}"
        );
        on_roof += usize::from(floor > 0.0);
    }
    assert!((25..95).contains(&on_roof), "{on_roof}");
}

#[test]
fn perched_birds_mostly_sit_still_and_hop_without_leaving_their_roof() {
    let mut world = with_house(2);
    let flock = add_perched(&mut world, 40, roof(), birds());
    let (starts, mut hopping, mut still) = (spots(&world), 0, 0);
    assert_eq!(down(&world, 40), 40);
    watch(&mut world, 30.0, |world| {
        assert_eq!(down(world, 40), 40);
        assert!(spots(world).iter().all(|&spot| (RADIUS..0.5).contains(&to_box(spot, HOUSE))));
        hopping += world.gaits().iter().filter(|&&gait| gait == Gait::Walk).count();
        still += world.velocities().iter().filter(|&&velocity| velocity == [0.0; 3]).count();
    });
    assert!(hopping > 100 && still > 34_000, "{hopping} {still}");
    assert!(spots(&world).iter().zip(starts).filter(|(now, then)| *now != then).count() > 15);
    assert_eq!(world.is_done(flock), Ok(true));
}

#[test]
fn a_hop_that_is_held_up_still_ends_on_a_spot() {
    let mut world = with_house(2);
    let flock = add_perched(&mut world, 40, roof(), birds());
    while !world.gaits().contains(&Gait::Walk) {
        assert!(world.time() < 9.0);
        world.step(STEP);
    }
    world.pause(flock).unwrap();
    run(&mut world, 2.0);
    world.resume(flock).unwrap();
    run(&mut world, 3.0);
    assert!(down(&world, 40) == 40 && world.headings().iter().all(|it| it.is_finite()));
}

#[test]
fn an_order_puts_a_flock_up_in_a_wave_from_the_side_of_its_goal() {
    for x in [-150.0, 150.0] {
        let mut world = with_house(3);
        let flock = add_perched(&mut world, 80, yard(), birds());
        run(&mut world, 1.0);
        let starts = spots(&world);
        world.order(flock, Go::to([x, 0.0])).unwrap();
        let times = take_off_times(&mut world, 80, 3.0);
        let [west, east] = west_and_east(&times, &starts);
        assert!((west - east) * x.signum() > 0.3 && west + east < 4.0, "{west} {east}");
        run(&mut world, 9.0);
        assert!(centre(&world).x * x.signum() > 40.0 && centre(&world).z > 10.0);
    }
}

#[test]
fn birds_that_halt_circle_at_their_altitude_and_those_sent_to_land_elsewhere_move_there() {
    let (mut world, field) = (with_house(4), Area::circle([40.0, 0.0], 6.0));
    let flock = add_perched(&mut world, 30, yard(), birds());
    let some = world.ids()[..10].to_vec();
    world.order(&some, Order::land(field.clone())).unwrap();
    run(&mut world, 25.0);
    let is_moved: Vec<bool> =
        spots(&world).iter().map(|it| field.contains(it.truncate())).collect();
    assert!(
        down(&world, 30) == 30 && is_moved[..10] == [true; 10] && is_moved[10..] == [false; 20]
    );
    world.order(flock, Order::halt()).unwrap();
    run(&mut world, 15.0);
    assert!(spots(&world).iter().all(|spot| spot.z > 8.0));
}

#[test]
fn a_fright_puts_the_flock_up_from_the_near_side_and_it_settles_again() {
    let mut world = with_house(5);
    let cats = world.add_group(Group::crowd()).unwrap();
    add_perched(&mut world, 80, yard(), birds().fears([cats]).fear(4.0));
    run(&mut world, 1.0);
    let (starts, cat) = (spots(&world), world.add_agent(cats, [-11.0, 0.0]).unwrap());
    let times = take_off_times(&mut world, 80, 3.0);
    let [west, east] = west_and_east(&times, &starts);
    assert!(east - west > 0.3 && east < 3.0, "{west} {east}");
    watch(&mut world, 5.0, |world| assert_eq!(down(world, 80), 0));
    run(&mut world, 20.0);
    assert_eq!(down(&world, 80), 80);
    let cat = DVec3::from(world.position(cat).unwrap());
    assert!(spots(&world)[..80].iter().all(|spot| spot.distance(cat) > 4.0));
}

#[test]
fn only_the_birds_in_a_walkers_way_fly_up_and_none_is_trodden_on() {
    let mut world = plain();
    add_perched(&mut world, 100, yard(), birds());
    let man = walker(&mut world, [-14.0, 0.0]);
    world.order(man, Go::to([30.0, 0.0])).unwrap();
    let mut fewest = 100;
    watch(&mut world, 35.0, |world| {
        let all = spots(world);
        let body = [all[100], all[100] + DVec3::Z * 1.8];
        assert!(all[..100].iter().all(|&bird| to_box(bird, body) > 2.0 * RADIUS));
        fewest = fewest.min(down(world, 100));
    });
    assert!((70..97).contains(&fewest) && down(&world, 100) == 100, "{fewest}");
}

#[test]
fn birds_leave_a_roof_that_is_taken_away_and_land_where_it_stood() {
    let mut world = with_house(6);
    add_perched(&mut world, 20, roof(), birds());
    run(&mut world, 1.0);
    let house = world.obstacles().next().unwrap().0;
    world.remove_obstacle(house).unwrap();
    run(&mut world, 3.0 * STEP);
    assert_eq!(down(&world, 20), 0);
    run(&mut world, 20.0);
    assert!(down(&world, 20) == 20 && spots(&world).iter().all(|spot| spot.z < 0.5));
}

#[test]
fn birds_for_whom_there_is_no_room_are_blocked_and_fly_on() {
    let mut world = plain();
    let flock = add_landing(&mut world, 30, [10.0, 0.0], Area::circle([0.0, 0.0], 1.0));
    let events = run(&mut world, 35.0);
    let (sitting, blocked) = (down(&world, 30), count_of(EventKind::Blocked, &events));
    assert!((4..12).contains(&sitting) && sitting + blocked == 30, "{sitting} {blocked}");
    assert_eq!(world.is_done(flock), Ok(true));
}

#[test]
fn a_flock_that_is_to_land_off_the_ground_is_blocked() {
    let mut world = World::new(Ground::size(60.0, 60.0)).unwrap();
    add_landing(&mut world, 10, [0.0, 0.0], Area::circle([90.0, 0.0], 5.0));
    assert_eq!(count_of(EventKind::Blocked, &run(&mut world, 25.0)), 10);
}

/// A floor, a wall with a ledge at z = 5 under an eave, and a pitched roof behind the wall.
fn facade() -> World {
    let quads = [
        [[-40.0, -40.0, 0.0], [40.0, -40.0, 0.0], [40.0, 40.0, 0.0], [-40.0, 40.0, 0.0]],
        [[-10.0, 0.0, 0.0], [10.0, 0.0, 0.0], [10.0, 0.0, 9.0], [-10.0, 0.0, 9.0]],
        [[-10.0, -0.6, 5.0], [10.0, -0.6, 5.0], [10.0, 0.0, 5.0], [-10.0, 0.0, 5.0]],
        [[-10.0, -1.0, 8.5], [10.0, -1.0, 8.5], [10.0, 5.0, 11.5], [-10.0, 5.0, 11.5]],
    ];
    let triangles = quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    World::new(Ground::level(Level::new(triangles).unwrap())).unwrap()
}

#[test]
fn in_a_level_birds_take_the_top_unless_a_z_picks_a_ledge() {
    let mut world = facade();
    add_landing(&mut world, 12, [0.0, -25.0], Area::rectangle([0.0, 0.0, 5.0], [20.0, 4.0], 0.0));
    add_landing(&mut world, 25, [0.0, 25.0], Area::rectangle([0.0, 2.0], [19.0, 5.0], 0.0));
    run(&mut world, 30.0);
    assert_eq!(down(&world, 37), 37);
    let all = spots(&world);
    assert!(all[..12].iter().all(|it| (5.3..5.5).contains(&it.z) && (-0.6..=-0.3).contains(&it.y)));
    assert!(all[12..].iter().all(|it| (0.3..0.5).contains(&(it.z - 9.0 - it.y / 2.0))), "{all:?}");
}

#[test]
fn birds_that_are_built_over_in_a_level_do_not_sink_through_its_floor() {
    let floor = [[-40.0, -40.0, 0.0], [40.0, -40.0, 0.0], [0.0, 60.0, 0.0]];
    let cellar = floor.map(|[x, y, _]| [x, y, -3.0]);
    let mut world = World::new(Ground::level(Level::new([floor, cellar]).unwrap())).unwrap();
    add_perched(&mut world, 10, Area::circle([0.0, 0.0], 3.0), birds());
    world.add_obstacle(Obstacle::new(Area::circle([0.0, 0.0], 4.0)).base(0.0).height(3.0)).unwrap();
    watch(&mut world, 20.0, |world| assert!(spots(world).iter().all(|spot| spot.z > 0.0)));
    assert!(down(&world, 10) == 10 && spots(&world).iter().all(|spot| spot.z > 3.0));
}

#[test]
fn a_flock_starts_perched_at_its_positions_or_round_its_centre_or_later() {
    let mut world = with_house(7);
    let perched = Group::flock().perched().settings(birds().radius([0.2, 0.3]));
    world.add_group(perched.clone().positions([[5.0, 3.0], [8.0, 0.0]])).unwrap();
    world.add_group(perched.clone().count(20).at([30.0, 0.0])).unwrap();
    world.add_group(perched.clone().count(10).area(roof()).enters_at(1.0)).unwrap();
    world.add_group(perched.count(20).at([-30.0, 0.0]).rate(5.0)).unwrap();
    let all = spots(&world);
    assert!(all[0].distance(dvec3(5.0, 3.0, 7.25)) < 0.06 && all[1].z < 0.31);
    watch(&mut world, 5.0, |world| assert!(world.gaits().iter().all(is_down)));
    assert_eq!(world.ids().len(), 52);
}

#[test]
fn what_cannot_land_or_perch_is_refused() {
    let mut world = plain();
    let runners = Group::flock().count(3).at([0.0, 0.0]);
    let refusal = |result: Result<GroupId, muster::Error>| result.unwrap_err().to_string();
    assert!(refusal(world.add_group(runners.clone().perched())).contains("flies"));
    let crammed = Group::flock().count(50).area(Area::circle([0.0, 0.0], 1.0)).settings(birds());
    assert!(refusal(world.add_group(crammed.perched())).contains("find a spot"));
    let runners = world.add_group(runners).unwrap();
    assert!(world.order(runners, Order::land(yard())).unwrap_err().to_string().contains("flyers"));
}

#[test]
fn a_landing_and_a_fright_go_on_bit_for_bit_from_any_snapshot() {
    let mut original = with_house(8);
    let man = walker(&mut original, [-32.0, 6.0]);
    let flock = add_landing(&mut original, 25, [15.0, 0.0], yard());
    let men = original.memberships()[0];
    original.order(flock, Settings::new().fears([men]).fear(6.0)).unwrap();
    original.order(man, Go::to([-8.0, 6.0])).unwrap();
    let (mut relay, mut counts) = (original.clone(), Vec::new());
    for step in 0..700 {
        if step % 7 == 0 {
            relay = World::from_snapshot(&relay.snapshot()).unwrap();
        }
        original.step(STEP);
        relay.step(STEP);
        assert_eq!(relay.state_hash(), original.state_hash(), "at step {step}");
        counts.push(original.gaits()[1..].iter().filter(|gait| is_down(gait)).count());
    }
    let mut after_landing = counts.iter().skip_while(|&&count| count < 20);
    assert!(after_landing.any(|&count| count == 0), "{counts:?}");
}
