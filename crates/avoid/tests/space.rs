//! The sums of a flock's rules against brute force.

use muster_avoid::{FlockSums, Flocking, Lanes, Particle, ParticleGrid};
use muster_geom::{Random, Vec3};

const UNCAPPED: Flocking =
    Flocking { separation: 3.0, alignment: 5.0, cohesion: 6.0, min_cosine: -0.5, neighbours: 1e6 };

/// A dense core in a thin halo, and a second such cluster far off. One particle in three does not
/// search.
fn clustered_grid(seed: u64) -> ParticleGrid {
    let (mut random, mut grid) = (Random::keyed(&[seed]), ParticleGrid::default());
    let mut within =
        |size: f64| Vec3::from_array([0; 3].map(|_| random.between(-size, size) as f32));
    for index in 0..900 {
        let position =
            within([3.0, 25.0][index % 2]) + Vec3::Y * if index % 5 == 0 { 4000.0 } else { 0.0 };
        let (velocity, is_looking) = (within(4.0), index % 3 > 0);
        grid.particles.push(Particle {
            position,
            velocity,
            facing: velocity.normalize(),
            radius: 0.2,
            reach: 3.0,
            is_looking,
        });
    }
    grid.sort();
    grid
}

/// Checks the sums, and returns how many neighbours are within the searched radius.
fn check(particles: &[Particle], sums: &FlockSums) -> usize {
    let own = particles[sums.particle];
    let offsets = particles.iter().map(|other| (other.position - own.position, other.velocity));
    let near: Vec<_> = offsets
        .filter(|(offset, _)| *offset != Vec3::ZERO && offset.length() < sums.reach)
        .collect();
    let away: Vec3 = near
        .iter()
        .map(|(offset, _)| -offset.normalize() * (3.0 / offset.length() - 1.0).max(0.0))
        .sum();
    let mean = |radius: f32, part: fn(&(Vec3, Vec3)) -> Vec3| {
        let is_seen = |(offset, _): &&(Vec3, Vec3)| {
            offset.length() < radius && offset.angle_between(own.facing).to_degrees() <= 120.0
        };
        let count = near.iter().filter(is_seen).count() as f32;
        near.iter().filter(is_seen).map(part).sum::<Vec3>() / count.max(1.0)
    };
    assert!(sums.away.abs_diff_eq(away, 1e-3 * (1.0 + away.length())), "{sums:?} against {away}");
    assert!(sums.velocity.unwrap_or_default().abs_diff_eq(mean(5.0, |it| it.1), 1e-3));
    assert!(sums.centre.abs_diff_eq(mean(6.0, |it| it.0), 1e-3));
    let distance = mean(6.0, |it| Vec3::splat(it.0.length())).x;
    assert!((sums.distance - distance).abs() < 1e-3);
    near.len()
}

#[test]
fn without_a_cap_sums_cover_all_neighbours_within_the_radii() {
    let mut grid = clustered_grid(1);
    let all: Vec<_> = grid.flock_sums(Lanes::Widest, UNCAPPED).collect();
    assert_eq!(all.len(), 600);
    assert!(all.iter().all(|sums| sums.reach == 6.0));
    assert!(all.iter().map(|sums| check(&grid.particles, sums)).max() > Some(300));
}

#[test]
fn with_a_cap_sums_cover_only_the_nearest_neighbours() {
    let mut grid = clustered_grid(2);
    let all: Vec<_> =
        grid.flock_sums(Lanes::Widest, Flocking { neighbours: 20.0, ..UNCAPPED }).collect();
    let counts: Vec<_> =
        all.iter().map(|sums| (check(&grid.particles, sums), sums.reach)).collect();
    assert!(counts.iter().all(|&(count, _)| count <= 20));
    let too_narrow = counts.iter().filter(|&&(count, reach)| count < 6 && reach < 6.0).count();
    assert!(too_narrow < 12, "{too_narrow} found few neighbours, and could have searched farther");
}

#[test]
fn sums_are_the_same_at_any_vector_width() {
    let sums = |lanes| {
        format!(
            "{:?}",
            clustered_grid(3)
                .flock_sums(lanes, Flocking { neighbours: 20.0, ..UNCAPPED })
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(sums(Lanes::Four), sums(Lanes::Widest));
}

#[test]
fn a_radius_query_finds_exactly_the_particles_within_reach() {
    let grid = clustered_grid(4);
    for (point, reach) in [
        (Vec3::ZERO, 2.0),
        (Vec3::splat(30.0), 20.0),
        (Vec3::Y * 2000.0, 1990.0),
        (Vec3::Z * 99.0, 1.0),
    ] {
        let mut found = Vec::new();
        grid.near(point, reach, |index| found.push(index));
        found.sort_unstable();
        let expected: Vec<_> = (0..900)
            .filter(|&index| grid.particles[index].position.distance(point) <= reach)
            .collect();
        assert_eq!(found, expected);
    }
}
