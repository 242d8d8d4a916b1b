//! Muster's neighbour search and rules on their own, doing just what krabmaga's flockers do.

use muster_avoid::{Flocking, Lanes, Particle, ParticleGrid};
use muster_geom::{Random, Vec3};

pub struct FlockKernel {
    grid: ParticleGrid,
    flocking: Flocking,
    /// For each particle, its next steering and search radius.
    next: Vec<(Vec3, f32)>,
    random: Random,
}

impl FlockKernel {
    pub fn new(points: &[[f64; 3]], flocking: Flocking) -> Self {
        let particle = |point: &[f64; 3]| Particle {
            position: point.map(|coordinate| coordinate as f32).into(),
            velocity: Vec3::X,
            facing: Vec3::X,
            reach: flocking.separation,
            is_looking: true,
            ..Particle::default()
        };
        let mut grid = ParticleGrid::default();
        grid.particles.extend(points.iter().map(particle));
        Self {
            grid,
            flocking,
            next: vec![(Vec3::X, 0.0); points.len()],
            random: Random::keyed(&[1]),
        }
    }

    /// Each boid finds its neighbours, turns, and moves `step_metres`.
    pub fn step(&mut self, step_metres: f32) {
        self.grid.sort();
        for sums in self.grid.flock_sums(Lanes::Widest, self.flocking) {
            let noise =
                Vec3::new(self.random.unit() as f32 - 0.5, self.random.unit() as f32 - 0.5, 0.0);
            let rules = sums.away.clamp_length_max(2.0)
                + sums.velocity.unwrap_or_default()
                + sums.centre / sums.reach;
            self.next[sums.particle] = (rules + 0.05 * noise.normalize_or_zero(), sums.next_reach);
        }
        for (particle, &(turn, reach)) in self.grid.particles.iter_mut().zip(&self.next) {
            let direction = (particle.velocity + turn / 10.0).normalize_or_zero();
            *particle = Particle {
                position: particle.position + direction * step_metres,
                velocity: direction,
                facing: direction,
                reach,
                ..*particle
            };
        }
    }
}
