//! Each of a flock's rules and knobs, against the same flock without it.

use muster::{Area, EventKind, Gait, Go, Group, GroupId, Order, Patrol, Rule, Settings, World};
use muster_geom::{DVec3, plane};

use crate::{STEP, centre, least_distance, loner, plain, run, spots, watch};

pub fn birds() -> Settings {
    Settings::new().speed(6.0).altitude([10.0, 30.0])
}

fn flock(count: usize, settings: Settings) -> (World, GroupId) {
    let mut world = plain().with_seed(1);
    let group =
        world.add_group(Group::flock().count(count).at([0.0, 0.0]).settings(settings)).unwrap();
    (world, group)
}

fn off() -> Rule {
    Rule::new().weight(0.0)
}

fn no_rules() -> Settings {
    birds().separation(off()).alignment(off()).cohesion(off())
}

/// How the second of two birds side by side moves away from the first, in m/s after a moment, beyond
/// what it would with no rules.
fn parting(apart: f64, settings: Settings) -> f64 {
    let [with, without] = [settings, no_rules()].map(|settings| {
        let mut world = plain();
        let pair = Group::flock().positions([[0.0, 0.0, 20.0], [0.0, apart, 20.0]]);
        world.add_group(pair.settings(settings)).unwrap();
        run(&mut world, 0.3);
        world.velocities()[1][1] - world.velocities()[0][1]
    });
    with - without
}

#[test]
fn separation_grows_as_the_distance_shrinks_and_follows_its_radius_and_weight() {
    let only = |rule: Rule| no_rules().separation(rule);
    let usual = Rule::new().weight(1.0);
    let pushes = [1.2, 1.8, 2.6].map(|apart| parting(apart, only(usual)));
    assert!(
        pushes[0] > 1.5 * pushes[1] && pushes[1] > 1.5 * pushes[2] && pushes[2] > 0.0,
        "{pushes:?}"
    );
    assert_eq!(parting(4.0, only(usual)), 0.0);
    assert!(parting(4.0, only(usual.radius(6.0))) > 0.1);
    assert!(parting(2.6, only(usual.weight(2.0))) > 1.7 * pushes[2]);
}

#[test]
fn cohesion_follows_its_radius_and_weight() {
    let only = |rule: Rule| no_rules().cohesion(rule);
    let (usual, pull) = (Rule::new().weight(1.0), parting(5.0, only(Rule::new().weight(1.0))));
    assert!(pull < -0.5);
    assert!(parting(5.0, only(usual.weight(0.5))) > 0.7 * pull);
    assert_eq!(parting(9.0, only(usual)), 0.0);
    assert!(parting(9.0, only(usual.radius(12.0))) < -0.5);
}

/// The angle between two birds' courses, in degrees, a while after they set off 60° apart.
fn divergence(settings: Settings) -> f64 {
    let mut world = plain();
    let [first, second] = [(0.0, 0.0), (4.0, 60.0)].map(|(y, facing)| {
        world
            .add_group(
                Group::flock()
                    .positions([[0.0, y, 20.0]])
                    .facing(facing)
                    .settings(settings.clone()),
            )
            .unwrap()
    });
    world.order(second, Order::merge(first)).unwrap();
    run(&mut world, 0.6);
    world.headings()[1] - world.headings()[0]
}

#[test]
fn alignment_follows_its_radius_and_weight() {
    let angle = |rule: Rule| divergence(no_rules().alignment(rule).view(360.0));
    let [none, weak, usual] = [0.0, 0.3, 1.0].map(|weight| angle(Rule::new().weight(weight)));
    assert!(none > 55.0 && weak < none - 5.0 && usual < weak - 10.0, "{none} {weak} {usual}");
    assert_eq!(angle(Rule::new().weight(1.0).radius(3.0)), none);
}

#[test]
fn no_rule_drowns_the_others() {
    let (mut world, _) = flock(150, birds());
    run(&mut world, 20.0);
    let courses = world.velocities().iter().map(|&velocity| DVec3::from(velocity).normalize());
    assert!(courses.sum::<DVec3>().length() / 150.0 > 0.95, "they align");
    assert!(least_distance(&world) > 1.0, "they keep apart");
    let middle = centre(&world);
    assert!(spots(&world).iter().all(|spot| spot.distance(middle) < 18.0), "they keep together");
}

#[test]
fn one_outside_the_field_of_view_draws_no_one() {
    let seen = |view| parting(5.0, no_rules().cohesion(Rule::new().weight(1.0)).view(view));
    assert!(seen(200.0) < -0.5);
    assert_eq!(seen(160.0), 0.0);
}

#[test]
fn a_cap_on_neighbours_shortens_the_sight() {
    let [capped, free] = [8, 1000].map(|most| {
        let (mut world, group) = flock(300, birds().neighbours(most));
        run(&mut world, 0.5);
        world.flock(group).unwrap().unwrap().boids.iter().map(|boid| boid.reach).sum::<f64>()
            / 300.0
    });
    assert!(capped < 4.0 && free == 6.0, "{capped} {free}");
}

#[test]
fn members_look_once_in_each_think_time_and_not_all_at_once() {
    let looks = |think: f64| {
        let (mut world, group) = flock(600, birds().think(think).neighbours(12));
        let reaches = |world: &World| -> Vec<f64> {
            world.flock(group).unwrap().unwrap().boids.iter().map(|boid| boid.reach).collect()
        };
        run(&mut world, STEP);
        let (mut before, mut counts) = (reaches(&world), Vec::new());
        // Under a cap, each look changes the reach a little.
        watch(&mut world, 1.0, |world| {
            let now = reaches(world);
            counts.push(now.iter().zip(&before).filter(|(now, before)| now != before).count());
            before = now;
        });
        counts
    };
    assert!(looks(0.5).iter().all(|count| (30..=50).contains(count)), "{:?}", looks(0.5));
    assert!(looks(0.0).iter().all(|&count| count > 560));
}

/// The seconds that a lone bird takes to turn by 150°, and its fastest turn in degrees a second.
fn about_turn(settings: Settings) -> (f64, f64) {
    let (mut world, group) = flock(1, settings);
    world.order(group, Go::to([-500.0, 20.0])).unwrap();
    let (mut seconds, mut fastest, mut before) = (0.0, 0.0_f64, 0.0);
    watch(&mut world, 20.0, |world| {
        let course = plane::angle_of(DVec3::from(world.velocities()[0]).truncate());
        fastest = fastest.max(plane::wrapped(course - before).abs().to_degrees() / STEP);
        seconds += if course.to_degrees().abs() < 150.0 { STEP } else { 0.0 };
        before = course;
    });
    (seconds, fastest)
}

#[test]
fn mass_and_turn_rate_slow_a_turn() {
    let ((usual, fastest), (heavy, _)) = (about_turn(birds()), about_turn(birds().mass(3.0)));
    assert!(heavy > 2.0 * usual, "{usual} {heavy}");
    assert!(fastest > 40.0 && about_turn(birds().turn_rate(20.0)).1 < 20.5);
}

#[test]
fn a_flock_comes_back_to_its_cruising_speed() {
    let (mut world, group) = flock(30, birds());
    let pace = |world: &World| {
        world.velocities().iter().map(|&it| DVec3::from(it).length()).sum::<f64>() / 30.0
    };
    for speed in [9.0, 4.0] {
        world.order(group, Settings::new().speed(speed)).unwrap();
        run(&mut world, 5.0);
        assert!((pace(&world) / speed - 1.0).abs() < 0.05);
    }
}

#[test]
fn flyers_bank_into_turns_by_the_angle_that_balances_them() {
    let (mut world, group) = flock(1, birds());
    world.order(group, Go::to([-100.0, 100.0])).unwrap();
    run(&mut world, 1.0);
    let before = world.headings()[0];
    run(&mut world, STEP);
    let inward = DVec3::from(world.velocities()[0]).length()
        * (world.headings()[0] - before).to_radians()
        / STEP;
    let balanced = -libm::atan(inward / 9.81).to_degrees();
    assert!(
        balanced < -20.0 && (world.rolls()[0] - balanced).abs() < 3.0,
        "{balanced} {:?}",
        world.rolls()
    );
}

#[test]
fn flyers_limit_their_climb_and_keep_to_their_heights() {
    for slope in [10.0, 30.0] {
        let (mut world, group) = flock(20, birds().slope(slope));
        world.order(group, Settings::new().altitude([50.0, 60.0])).unwrap();
        let (mut steepest, mut pitch) = (0.0_f64, 0.0_f64);
        watch(&mut world, 45.0, |world| {
            let climbs =
                world.velocities().iter().map(|&it| libm::asin(DVec3::from(it).normalize().z));
            (steepest, pitch) = (climbs.fold(steepest, f64::max), pitch.max(world.pitches()[0]));
        });
        assert!(
            (0.7 * slope..slope + 0.5).contains(&steepest.to_degrees()),
            "{}",
            steepest.to_degrees()
        );
        assert!(pitch > 0.6 * slope);
        assert!(spots(&world).iter().all(|spot| (49.0..61.0).contains(&spot.z)));
    }
}

#[test]
fn each_has_a_wing_beat_of_its_own_and_glides_at_times() {
    let (mut world, _) = flock(100, birds());
    run(&mut world, 10.0);
    let beats = world.phases().iter().map(|phase| plane::direction(phase * std::f64::consts::TAU));
    assert!(plane::mean(beats).length() < 0.25);
    let gliders = world.gaits().iter().filter(|&&gait| gait == Gait::Glide).count();
    let flappers = world.gaits().iter().filter(|&&gait| gait == Gait::Flap).count();
    assert!(gliders > 5 && flappers > 30 && gliders + flappers == 100);
}

#[test]
fn a_moving_agent_is_flown_to_and_circled() {
    for settings in [birds(), Settings::new().speed(4.0)] {
        let (mut world, group) = flock(25, settings);
        let walker = loner(&mut world, [80.0, 30.0], Settings::new());
        world.order(walker, Order::steer([0.0, 1.0])).unwrap();
        world.order(group, Order::follow(walker, 0.0)).unwrap();
        run(&mut world, 30.0);
        let bearing = |world: &World| (spots(world)[0] - spots(world)[25]).truncate();
        let (mut turned, mut before) = (0.0, plane::angle_of(bearing(&world)));
        watch(&mut world, 45.0, |world| {
            assert!(bearing(world).length() < 30.0);
            turned += plane::wrapped(
                plane::angle_of(bearing(world))
                    - std::mem::replace(&mut before, plane::angle_of(bearing(world))),
            );
        });
        assert!(turned.abs() > 10.0, "{turned}");
    }
}

#[test]
fn a_flock_keeps_off_what_it_fears_as_far_as_it_fears_it() {
    let nearest = |fear: Option<f64>| {
        let (mut world, group) = flock(30, birds().altitude([4.0, 6.0]));
        let scarecrow = world.add_group(Group::crowd().positions([[60.0, 0.0]])).unwrap();
        world.order(group, Go::to([200.0, 0.0])).unwrap();
        fear.into_iter().for_each(|fear| {
            world.order(group, Settings::new().fears([scarecrow]).fear(fear)).unwrap()
        });
        let mut nearest = f64::INFINITY;
        watch(&mut world, 16.0, |world| {
            nearest = spots(world)[..30]
                .iter()
                .map(|spot| spot.distance(spots(world)[30]))
                .fold(nearest, f64::min);
        });
        nearest
    };
    let [bold, wary, timid] = [None, Some(15.0), Some(30.0)].map(nearest);
    assert!(bold < 6.0 && wary > bold + 1.5 && timid > wary + 5.0, "{bold} {wary} {timid}");
}

#[test]
fn chasers_catch_up_with_another_group() {
    let (mut world, hunters) = flock(3, birds().speed(8.0));
    let prey = world
        .add_group(Group::flock().count(20).at([0.0, 90.0]).facing(180.0).settings(birds()))
        .unwrap();
    let mut idle = world.clone();
    world.order(hunters, Order::chase(prey)).unwrap();
    let [hunting, idle] = [&mut world, &mut idle].map(|world| {
        run(world, 35.0);
        let mut nearest = f64::INFINITY;
        watch(world, 10.0, |world| {
            let all = spots(world);
            nearest = all[3..].iter().map(|spot| spot.distance(all[0])).fold(nearest, f64::min);
        });
        nearest
    });
    assert!(hunting < 5.0 && idle > 60.0, "{hunting} {idle}");
}

#[test]
fn the_foremost_leads_and_another_takes_over_when_it_is_lost() {
    let (mut world, group) = flock(40, birds().leader(true));
    world.order(group, Go::to([0.0, 900.0])).unwrap();
    let foremost = |world: &World| {
        let near =
            (0..world.ids().len()).filter(|&index| world.positions()[index][0].abs() < 100.0);
        world.ids()[near
            .max_by(|&a, &b| world.positions()[a][1].total_cmp(&world.positions()[b][1]))
            .unwrap()]
    };
    for loss in 0..3 {
        let expected = foremost(&world);
        run(&mut world, 12.0);
        assert_eq!(world.leader(group), Ok(Some(expected)));
        assert_eq!(
            foremost(&world),
            expected,
            "the rest keep behind it, after loss {loss}: {:?} {:?}",
            world.position(expected),
            world.position(foremost(&world))
        );
        match loss {
            0 => world.remove_agent(expected).unwrap(),
            _ => world.teleport(expected, [300.0, 0.0]).unwrap(),
        }
    }
    world.order(group, Settings::new().leader(false)).unwrap();
    run(&mut world, STEP);
    assert_eq!(world.leader(group), Ok(None));
}

#[test]
fn the_rest_follow_wherever_the_leader_goes() {
    let [led, free] = [true, false].map(|leader| {
        let (mut world, _) = flock(2, no_rules().leader(leader));
        run(&mut world, 120.0);
        spots(&world)[0].distance(spots(&world)[1])
    });
    assert!(led < 12.0 && free > 25.0, "{led} {free}");
}

#[test]
fn a_flock_passes_its_stops_arrives_and_can_leave() {
    let (mut world, group) = flock(30, birds());
    world.order(group, Go::to([0.0, 80.0]).via([[80.0, 40.0]])).unwrap();
    let mut farthest = 0.0_f64;
    assert_eq!(world.is_done(group), Ok(false));
    let events = watch(&mut world, 35.0, |world| farthest = farthest.max(centre(world).x));
    assert!(farthest > 65.0 && world.is_done(group) == Ok(true));
    assert_eq!(events.iter().filter(|event| event.kind == EventKind::Arrived).count(), 30);
    world.order(group, Go::to([0.0, 0.0, 12.0]).leave(1.5)).unwrap();
    run(&mut world, 45.0);
    assert_eq!(world.ids(), []);
}

#[test]
fn one_flyer_can_have_an_order_of_its_own() {
    let (mut world, group) = flock(10, birds());
    world.order(group, Order::halt()).unwrap();
    world.order(world.ids()[3], Patrol::through([[100.0, 0.0], [100.0, 40.0]])).unwrap();
    run(&mut world, 30.0);
    let far: Vec<bool> = spots(&world).iter().map(|spot| spot.x > 60.0).collect();
    assert_eq!(far, (0..10).map(|index| index == 3).collect::<Vec<_>>());
    assert!(world.order(group, Order::drive(group, Area::circle([0.0, 0.0], 5.0))).is_err());
}
