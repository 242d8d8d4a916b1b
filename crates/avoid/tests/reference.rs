//! The SIMD kernels against the scalar reference.

mod scalar;

use muster_avoid::{
    Anchors, Avoidance, Collider, Intent, Lanes, MAX_WALLS, Mover, MoverParams, Wall, Walls,
};
use muster_geom::{Bounds, DVec2, Random, Vec2, plane};

const DT: f32 = 1.0 / 30.0;

#[derive(Default)]
struct TestCrowd {
    colliders: Vec<Collider>,
    intents: Vec<Intent>,
    max_speeds: Vec<f32>,
    walls: Vec<Vec<Wall>>,
}

impl TestCrowd {
    fn movers(&self) -> Vec<Mover> {
        let mover = |k: usize| {
            let (collider, intent) = (self.colliders[k], self.intents[k]);
            let params = MoverParams {
                radius: collider.radius,
                avoidance_weight: 1.0,
                cruise_speed: 1.0,
                max_speed: self.max_speeds[k],
            };
            let mut mover = Mover::new(collider.position, intent.velocity, params);
            mover.set_intent(intent);
            mover
        };
        (0..self.colliders.len()).map(mover).collect()
    }
}

/// Odd seeds mix sizes, storeys and priorities, and put a part of the crowd far away.
fn random_crowd(seed: u64, count: usize, width: f64) -> TestCrowd {
    let mut random = Random::keyed(&[seed]);
    let mut crowd = TestCrowd::default();
    let square = |half: f64| Bounds::of([DVec2::ZERO]).grown(half);
    for agent in 0..count {
        let mut pick = |choices: &[f32]| choices[random.below(choices.len()) * (seed as usize % 2)];
        let radius =
            if agent == 0 { pick(&[0.3, 6.0]) } else { pick(&[0.3, 0.3, 0.05, 0.45, 0.8]) };
        let (foot, shift) = (pick(&[0.0, 0.0, 1.0, 4.0]), pick(&[0.0, 0.0, 0.0, 300.0]));
        let (avoidance_weight, max_speed) = (pick(&[1.0, 0.25]), pick(&[1.5, 3.0]));
        let position = random.inside(square(width / 2.0)).as_vec2() + shift;
        let span = [foot, foot + 1.8];
        crowd.colliders.push(Collider { position, radius, sight: 3.4, span, is_resting: false });
        let count = random.below(4 * MAX_WALLS).saturating_sub(3 * MAX_WALLS - 1);
        let wall = |_| {
            let normal = plane::direction(random.between(0.0, 6.3)).as_vec2();
            Wall { normal, distance: random.between(0.0, 0.5) as f32 }
        };
        crowd.walls.push((0..count).map(wall).collect());
        crowd.max_speeds.push(max_speed);
        let [velocity, preferred] = [1.0, 1.5].map(|half| random.inside(square(half)).as_vec2());
        let padded_radius = radius + 0.05;
        crowd.intents.push(Intent {
            velocity,
            preferred,
            padded_radius,
            follows_crowd_rule: false,
            avoidance_weight,
            horizon: 2.0,
            max_velocity_change: f32::INFINITY,
            heading: f32::NAN,
        });
    }
    crowd
}

fn avoid(crowd: &TestCrowd, avoidance: &mut Avoidance) -> Vec<Vec2> {
    let mut walls = Walls::default();
    let chunks = walls.start(crowd.colliders.len());
    for (agent, own) in crowd.walls.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
        chunks[agent / muster_avoid::parallel::CHUNK_ROWS].add(agent, own.iter().copied());
    }
    avoidance.find_neighbours(&crowd.colliders);
    avoidance.avoid(&crowd.movers(), &walls, DT);
    (0..crowd.colliders.len()).map(|agent| avoidance.velocity(agent)).collect()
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
        let TestCrowd { colliders, .. } = random_crowd(seed, count, width);
        avoidance.find_neighbours(&colliders);
        for agent in 0..count {
            let gap = |other: usize| scalar::gap(&colliders[agent], &colliders[other]);
            let found: Vec<f32> = avoidance.neighbours(agent).map(gap).collect();
            let expected: Vec<f32> =
                scalar::neighbours(&colliders, agent).into_iter().map(gap).collect();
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
    let (mut feasible, mut infeasible) = (0, 0);
    for seed in 0..6 {
        let crowd = random_crowd(seed, 400, 24.0);
        let mut avoidance = Avoidance::default();
        let safe = avoid(&crowd, &mut avoidance);
        let agent = |k: usize| (&crowd.colliders[k], &crowd.intents[k]);
        for (k, intent) in crowd.intents.iter().enumerate() {
            let own_walls = &crowd.walls[k];
            let walls: Vec<_> =
                own_walls.iter().map(|wall| scalar::wall_plane(wall, intent)).collect();
            let others: Vec<_> = avoidance
                .neighbours(k)
                .map(|j| scalar::neighbour_plane(agent(k), agent(j)))
                .collect();
            let (velocity, max_speed) = (safe[k].as_dvec2(), crowd.max_speeds[k].into());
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
                feasible += 1;
            } else {
                let least = scalar::least_violation(&walls, &others, max_speed);
                assert!(
                    scalar::worst_violation(&others, velocity) < least + 2e-3,
                    "seed {seed}, agent {k}"
                );
                infeasible += 1;
            }
        }
    }
    assert!(
        feasible > 300 && infeasible > 300,
        "both programs are tried: {feasible}, {infeasible}"
    );
}

#[test]
fn results_depend_on_neither_the_vector_width_nor_the_previous_step() {
    let mut used = Avoidance::default();
    for seed in 0..6 {
        let crowd = random_crowd(seed, 1500, 30.0 + 10.0 * seed as f64);
        let bits = |avoidance: &mut Avoidance| format!("{:?}", avoid(&crowd, avoidance));
        let expected = bits(&mut used);
        for lanes in [Lanes::Widest, Lanes::Eight, Lanes::Four] {
            let mut fresh = Avoidance::default();
            fresh.set_lanes(lanes);
            assert!(bits(&mut fresh) == expected, "seed {seed}, {lanes:?}");
        }
    }
}

#[test]
fn contacts_prevent_overlap_in_a_dense_crowd_that_ignores_orca() {
    let mut crowd = random_crowd(0, 225, 1.0);
    for (k, collider) in crowd.colliders.iter_mut().enumerate() {
        collider.position = Vec2::new((k % 15) as f32 - 7.1, (k / 15) as f32 - 7.3) * 0.7;
    }
    let (mut avoidance, walls) = (Avoidance::default(), Walls::default());
    for _ in 0..200 {
        for (collider, intent) in crowd.colliders.iter().zip(&mut crowd.intents) {
            (intent.velocity, intent.max_velocity_change) =
                (-collider.position.normalize_or_zero() * 1.5, 0.0);
        }
        avoidance.find_neighbours(&crowd.colliders);
        avoidance.avoid(&crowd.movers(), &walls, DT);
        avoidance.separate(&crowd.movers(), &walls, DT);
        let colliders = &mut crowd.colliders;
        colliders
            .iter_mut()
            .enumerate()
            .for_each(|(k, collider)| collider.position += avoidance.velocity(k) * DT);
        for (k, collider) in colliders.iter().enumerate() {
            assert!(colliders[..k].iter().all(|other| scalar::gap(collider, other) > -0.006));
        }
    }
    assert!(
        crowd.colliders.iter().all(|collider| collider.position.length() < 6.2),
        "the crowd closes up"
    );
}

/// Keeps the lists if they are still valid, and tells whether they are.
fn update_lists(
    avoidance: &mut Avoidance,
    anchors: &mut Anchors,
    colliders: &[Collider],
    speed: f32,
) -> bool {
    let params = |radius| MoverParams {
        radius,
        avoidance_weight: 1.0,
        cruise_speed: speed,
        max_speed: speed,
    };
    let movers: Vec<Mover> =
        colliders.iter().map(|it| Mover::new(it.position, Vec2::ZERO, params(it.radius))).collect();
    let is_valid = anchors.grow_older(DT)
        && avoidance.patch_lists(anchors, colliders.len(), |k| colliders[k]).is_some()
        && avoidance.have_margins_left(&movers, DT);
    if !is_valid {
        avoidance.rebuild_lists(anchors, (colliders.len(), &[true]), |k| colliders[k]);
    }
    is_valid
}

#[test]
fn reused_lists_miss_no_pair_that_could_touch_as_agents_come_and_go() {
    let (mut reused, mut pairs) = (0, 0);
    // The agents pass through each other, at any speed up to their top speed.
    for (seed, width, speed) in
        [(0, 20.0, 1.0), (0, 30.0, 6.0), (2, 45.0, 12.0), (1, 40.0, 2.0), (3, 60.0, 5.0)]
    {
        let TestCrowd { mut colliders, mut intents, .. } = random_crowd(seed, 420, width);
        let (mut waiting, mut random) = (colliders.split_off(300), Random::keyed(&[seed]));
        let (mut avoidance, mut anchors) = (Avoidance::default(), Anchors::default());
        for _ in 0..40 {
            for _ in 0..random.below(3) {
                let gone = random.below(colliders.len());
                (_, _) = (colliders.remove(gone), intents.remove(gone));
                anchors.remove(&[gone]);
            }
            colliders.extend(waiting.drain(..random.below(4)));
            if update_lists(&mut avoidance, &mut anchors, &colliders, speed) {
                let mut restored = Avoidance::default();
                restored.restore_lists(&anchors);
                reused += 1;
                for (k, collider) in colliders.iter().enumerate() {
                    assert!(restored.neighbours(k).eq(avoidance.neighbours(k)), "seed {seed}");
                    for other in scalar::neighbours(&colliders, k) {
                        if colliders[other].radius >= collider.radius
                            && scalar::gap(collider, &colliders[other]) < 2.0 * speed * DT
                        {
                            assert!(
                                avoidance.neighbours(k).any(|listed| listed == other),
                                "seed {seed}"
                            );
                            pairs += 1;
                        }
                    }
                }
            }
            for (collider, intent) in colliders.iter_mut().zip(&intents) {
                collider.position += intent.preferred.clamp_length_max(1.0) * speed * DT;
            }
        }
    }
    assert!(reused > 50 && pairs > 1000, "lists are reused, and agents meet: {reused}, {pairs}");
}
