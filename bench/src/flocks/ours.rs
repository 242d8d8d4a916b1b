//! Muster's neighbour search and rules on their own, doing just what krabmaga's flockers do.

use muster_avoid::{Flocking, Lanes, Particle, ParticleGrid};
use muster_geom::{Random, Vec3};

pub struct Boids {
    cloud: ParticleGrid,
    flocking: Flocking,
    /// By mote, its next course and reach.
    next: Vec<(Vec3, f32)>,
    random: Random,
}

impl Boids {
    pub fn new(points: &[[f64; 3]], flocking: Flocking) -> Self {
        let mote = |point: &[f64; 3]| Particle {
            position: point.map(|it| it as f32).into(),
            velocity: Vec3::X,
            facing: Vec3::X,
            reach: flocking.separation,
            is_looking: true,
            ..Particle::default()
        };
        let mut cloud = ParticleGrid::default();
        cloud.particles.extend(points.iter().map(mote));
        Self {
            cloud,
            flocking,
            next: vec![(Vec3::X, 0.0); points.len()],
            random: Random::keyed(&[1]),
        }
    }

    /// Each looks, turns, and goes `jump` metres.
    pub fn step(&mut self, jump: f32) {
        self.cloud.sort();
        for seen in self.cloud.flock_sums(Lanes::Widest, self.flocking) {
            let whim =
                Vec3::new(self.random.unit() as f32 - 0.5, self.random.unit() as f32 - 0.5, 0.0);
            let rules = seen.away.clamp_length_max(2.0)
                + seen.velocity.unwrap_or_default()
                + seen.centre / seen.reach;
            self.next[seen.particle] = (rules + 0.05 * whim.normalize_or_zero(), seen.next_reach);
        }
        for (mote, &(turn, reach)) in self.cloud.particles.iter_mut().zip(&self.next) {
            let course = (mote.velocity + turn / 10.0).normalize_or_zero();
            *mote = Particle {
                position: mote.position + course * jump,
                velocity: course,
                facing: course,
                reach,
                ..*mote
            };
        }
    }
}
