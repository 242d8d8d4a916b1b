//! The lanes against the scalar reference.

mod scalar;

use muster_avoid::{
    Anchors, Avoidance, Collider, Intent, Lanes, MAX_WALLS, Mover, MoverParams, Wall, Walls,
};
use muster_geom::{Bounds, DVec2, Random, Vec2, plane};

const DT: f32 = 1.0 / 30.0;

#[derive(Default)]
struct Throng {
    bodies: Vec<Collider>,
    intents: Vec<Intent>,
    max_speeds: Vec<f32>,
    walls: Vec<Vec<Wall>>,
}

impl Throng {
    fn movers(&self) -> Vec<Mover> {
        let mover = |k: usize| {
            let (body, intent) = (self.bodies[k], self.intents[k]);
            let params = MoverParams {
                radius: body.radius,
                avoidance_weight: 1.0,
                cruise_speed: 1.0,
                max_speed: self.max_speeds[k],
            };
            let mut mover = Mover::new(body.position, intent.velocity, params);
            mover.set_intent(intent);
            mover
        };
        (0..self.bodies.len()).map(mover).collect()
    }
}

/// Odd seeds mix sizes, storeys and priorities, and put a part of the throng far away.
fn throng(seed: u64, count: usize, width: f64) -> Throng {
    let mut random = Random::keyed(&[seed]);
    let mut throng = Throng::default();
    let square = |half: f64| Bounds::of([DVec2::ZERO]).grown(half);
    for agent in 0..count {
        let mut pick = |choices: &[f32]| choices[random.below(choices.len()) * (seed as usize % 2)];
        let radius =
            if agent == 0 { pick(&[0.3, 6.0]) } else { pick(&[0.3, 0.3, 0.05, 0.45, 0.8]) };
        let (foot, shift) = (pick(&[0.0, 0.0, 1.0, 4.0]), pick(&[0.0, 0.0, 0.0, 300.0]));
        let (avoidance_weight, max_speed) = (pick(&[1.0, 0.25]), pick(&[1.5, 3.0]));
        let position = random.inside(square(width / 2.0)).as_vec2() + shift;
        let span = [foot, foot + 1.8];
        throng.bodies.push(Collider { position, radius, sight: 3.4, span, is_resting: false });
        let count = random.below(4 * MAX_WALLS).saturating_sub(3 * MAX_WALLS - 1);
        let wall = |_| {
            let normal = plane::direction(random.between(0.0, 6.3)).as_vec2();
            Wall { normal, distance: random.between(0.0, 0.5) as f32 }
        };
        throng.walls.push((0..count).map(wall).collect());
        throng.max_speeds.push(max_speed);
        let [velocity, preferred] = [1.0, 1.5].map(|half| random.inside(square(half)).as_vec2());
        let padded_radius = radius + 0.05;
        throng.intents.push(Intent {
            velocity,
            preferred,
            padded_radius,
            avoidance_weight,
            horizon: 2.0,
            max_velocity_change: f32::INFINITY,
        });
    }
    throng
}

fn avoid(throng: &Throng, avoidance: &mut Avoidance) -> Vec<Vec2> {
    let mut walls = Walls::default();
    let parts = walls.start(throng.bodies.len());
    for (agent, own) in throng.walls.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
        parts[agent / muster_avoid::parallel::CHUNK_ROWS].add(agent, own.iter().copied());
    }
    avoidance.find_neighbours(&throng.bodies);
    avoidance.avoid(&throng.movers(), &walls, DT);
    (0..throng.bodies.len()).map(|agent| avoidance.velocity(agent)).collect()
}

#[test]
fn neighbours_are_the_nearest_by_brute_force() {
    let mut avoidance = Avoidance::default();
    for (seed, (count, width)) in (0..).zip([
        (0, 1.0),
        (1, 1.0),
        (700, 25.0),
        (700, 25.0),
        (1500, 2.0),
        (300, 90.0),
        (300, 90.0),
    ]) {
        let Throng { bodies, .. } = throng(seed, count, width);
        avoidance.find_neighbours(&bodies);
        for agent in 0..count {
            let gap = |other: usize| scalar::gap(&bodies[agent], &bodies[other]);
            let found: Vec<f32> = avoidance.neighbours(agent).map(gap).collect();
            let expected: Vec<f32> =
                scalar::neighbours(&bodies, agent).into_iter().map(gap).collect();
            assert_eq!(found.len(), expected.len(), "seed {seed}, agent {agent}");
            assert!(
                found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 2e-3),
                "{found:?} {expected:?}"
            );
        }
    }
}

#[test]
fn velocities_are_those_of_the_scalar_reference() {
    let (mut free, mut cornered) = (0, 0);
    for seed in 0..6 {
        let throng = throng(seed, 400, 24.0);
        let mut avoidance = Avoidance::default();
        let safe = avoid(&throng, &mut avoidance);
        let agent = |k: usize| (&throng.bodies[k], &throng.intents[k]);
        for (k, intent) in throng.intents.iter().enumerate() {
            let own_walls = &throng.walls[k];
            let walls: Vec<_> =
                own_walls.iter().map(|wall| scalar::wall_plane(wall, intent)).collect();
            let others: Vec<_> = avoidance
                .neighbours(k)
                .map(|j| scalar::neighbour_plane(agent(k), agent(j)))
                .collect();
            let (velocity, max_speed) = (safe[k].as_dvec2(), throng.max_speeds[k].into());
            assert!(
                scalar::worst_violation(&walls, velocity) < 1e-3
                    && velocity.length() < max_speed + 1e-3
            );
            let all = [&walls[..], &others].concat();
            if let Some(expected) =
                scalar::nearest_allowed(&all, intent.preferred.as_dvec2(), max_speed)
            {
                assert!(
                    velocity.distance(expected) < 2e-3,
                    "seed {seed}, agent {k}: {velocity} {expected}"
                );
                free += 1;
            } else {
                let least = scalar::least_violation(&walls, &others, max_speed);
                assert!(
                    scalar::worst_violation(&others, velocity) < least + 2e-3,
                    "seed {seed}, agent {k}"
                );
                cornered += 1;
            }
        }
    }
    assert!(free > 300 && cornered > 300, "both programs are tried: {free}, {cornered}");
}

#[test]
fn neither_the_vector_width_nor_the_step_before_changes_a_bit() {
    let mut used = Avoidance::default();
    for seed in 0..6 {
        let throng = throng(seed, 1500, 30.0 + 10.0 * seed as f64);
        let bits = |avoidance: &mut Avoidance| format!("{:?}", avoid(&throng, avoidance));
        let expected = bits(&mut used);
        for lanes in [Lanes::Widest, Lanes::Eight, Lanes::Four] {
            let mut fresh = Avoidance::default();
            fresh.set_lanes(lanes);
            assert!(bits(&mut fresh) == expected, "seed {seed}, {lanes:?}");
        }
    }
}

#[test]
fn a_crush_that_ignores_orca_still_does_not_overlap() {
    let mut throng = throng(0, 225, 1.0);
    for (k, body) in throng.bodies.iter_mut().enumerate() {
        body.position = Vec2::new((k % 15) as f32 - 7.1, (k / 15) as f32 - 7.3) * 0.7;
    }
    let (mut avoidance, walls) = (Avoidance::default(), Walls::default());
    for _ in 0..200 {
        for (body, intent) in throng.bodies.iter().zip(&mut throng.intents) {
            (intent.velocity, intent.max_velocity_change) =
                (-body.position.normalize_or_zero() * 1.5, 0.0);
        }
        avoidance.find_neighbours(&throng.bodies);
        avoidance.avoid(&throng.movers(), &walls, DT);
        avoidance.separate(&throng.movers(), &walls, DT);
        let bodies = &mut throng.bodies;
        bodies
            .iter_mut()
            .enumerate()
            .for_each(|(k, body)| body.position += avoidance.velocity(k) * DT);
        for (k, body) in bodies.iter().enumerate() {
            assert!(bodies[..k].iter().all(|other| scalar::gap(body, other) > -0.006));
        }
    }
    assert!(throng.bodies.iter().all(|body| body.position.length() < 6.2), "it does close up");
}

#[test]
fn kept_lists_miss_no_one_who_could_touch() {
    let (mut kept, mut pairs) = (0, 0);
    // The bodies pass through each other, at any speed up to their greatest.
    for (seed, width, speed) in
        [(0, 20.0, 1.0), (0, 30.0, 6.0), (2, 45.0, 12.0), (1, 40.0, 2.0), (3, 60.0, 5.0)]
    {
        let Throng { mut bodies, intents, .. } = throng(seed, 300, width);
        let (mut avoidance, mut anchors) = (Avoidance::default(), Anchors::default());
        for _ in 0..40 {
            let holds =
                avoidance.lists_are_valid(&mut anchors, 300, DT, |k| Some((bodies[k], speed)));
            if !holds {
                avoidance.rebuild_lists(&mut anchors, 300, |k| bodies[k]);
            }
            kept += usize::from(holds);
            for (k, body) in bodies.iter().enumerate().filter(|_| holds) {
                for other in scalar::neighbours(&bodies, k) {
                    if bodies[other].radius >= body.radius
                        && scalar::gap(body, &bodies[other]) < 2.0 * speed * DT
                    {
                        assert!(
                            avoidance.neighbours(k).any(|listed| listed == other),
                            "seed {seed}"
                        );
                        pairs += 1;
                    }
                }
            }
            for (body, intent) in bodies.iter_mut().zip(&intents) {
                body.position += intent.preferred.clamp_length_max(1.0) * speed * DT;
            }
        }
    }
    assert!(kept > 50 && pairs > 1000, "lists are kept, and bodies meet: {kept}, {pairs}");
}
