//! The crowd rule, on cases that can be worked out by hand, and under the symmetries that it must have.

#![allow(clippy::unwrap_used)]

use muster_avoid::{
    Avoidance, Collider, Course, GoalKey, Lanes, Mover, MoverParams, Reaction, Walls,
};
use muster_geom::{Bounds, DVec2, Random, Vec2, plane, vec2};

/// A position, and the direction in which the agent walks at full speed.
type Walker = (Vec2, Vec2);

fn reactions(walkers: &[Walker], lanes: Lanes) -> Vec<Reaction> {
    let (radius, speed) = (0.3, 1.5);
    let collider = |&(position, _): &Walker| Collider {
        position,
        radius,
        sight: 3.4,
        span: [0.0, 1.8],
        is_resting: false,
    };
    let mover = |&(position, direction): &Walker| {
        let params =
            MoverParams { radius, avoidance_weight: 1.0, cruise_speed: speed, max_speed: speed };
        let mut mover = Mover::new(position, direction * speed, params);
        mover.set_course(Course {
            direction,
            speed,
            distance: 100.0,
            goal: GoalKey::at(100.0 * direction.as_dvec2()),
        });
        mover
    };
    let mut avoidance = Avoidance::default();
    avoidance.set_lanes(lanes);
    avoidance.find_neighbours(&walkers.iter().map(collider).collect::<Vec<_>>());
    avoidance.apply_crowd_rules(&walkers.iter().map(mover).collect::<Vec<_>>(), &Walls::default());
    (0..walkers.len()).map(|agent| avoidance.reaction(agent)).collect()
}

/// The reactions of an agent at the origin that walks east, and of one other.
fn pair(other: Walker) -> [Reaction; 2] {
    reactions(&[(Vec2::ZERO, Vec2::X), other], Lanes::Widest).try_into().unwrap()
}

#[test]
fn of_two_in_a_file_only_the_second_slows_down_and_more_the_nearer_it_is() {
    let speeds = [2.0, 0.9, 0.8, 0.7].map(|x| pair((vec2(x, 0.0), Vec2::X)).map(|it| it.swerve.x));
    assert_eq!(speeds[0], [1.0, 1.0]);
    assert!(speeds.iter().all(|[_, first]| (first - 1.0).abs() < 1e-5), "{speeds:?}");
    assert!(speeds.is_sorted_by(|far, near| far[0] > near[0]) && speeds[3][0] < 0.2, "{speeds:?}");
}

#[test]
fn two_who_meet_step_apart_and_to_the_right_if_they_are_in_line() {
    for (offset, left) in [(0.0, -1.0), (0.3, -1.0), (-0.3, 1.0)] {
        let reactions = pair((vec2(2.5, offset), Vec2::NEG_X));
        assert!(
            reactions.iter().all(|it| it.swerve.y * left > 0.1 && it.wariness == 1.0),
            "{reactions:?}"
        );
    }
    assert_eq!(pair((vec2(2.5, 1.0), Vec2::NEG_X))[0].swerve, Vec2::X, "they would miss");
    assert_eq!(pair((vec2(-1.5, 0.0), Vec2::NEG_X))[0].swerve, Vec2::X, "they have passed");
}

#[test]
fn reactions_depend_on_neither_the_vector_width_nor_the_compass() {
    let (mut random, square) = (Random::keyed(&[1]), Bounds::of([DVec2::ZERO]).grown(12.0));
    let walker =
        |_| (random.inside(square).as_vec2(), plane::direction(random.between(0.0, 6.3)).as_vec2());
    let walkers: Vec<Walker> = (0..500).map(walker).collect();
    let expected = reactions(&walkers, Lanes::Widest);
    assert!(expected.iter().filter(|it| it.swerve.distance(Vec2::X) > 0.1).count() > 250);
    for lanes in [Lanes::Eight, Lanes::Four] {
        assert!(reactions(&walkers, lanes) == expected, "{lanes:?}");
    }
    let turned: Vec<Walker> =
        walkers.iter().map(|(at, direction)| (at.perp(), direction.perp())).collect();
    let is_alike = |(a, b): &(Reaction, Reaction)| a.swerve.distance(b.swerve) < 1e-3;
    // The tenth neighbour may differ where two are equally near.
    assert!(
        reactions(&turned, Lanes::Widest).into_iter().zip(expected).filter(is_alike).count() > 490
    );
}
