//! Separation, alignment and cohesion.

use muster_avoid::{Flocking, Particle, ParticleGrid};
use muster_geom::{DVec2, DVec3, Random, Vec3, plane};
use serde::{Deserialize, Serialize};

use super::{Body, Boid};
use crate::goal::Steering;
use crate::state::{GroupState, Sparse};

/// Steps of this size round a circle leave no two ids with the same moment to look.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

/// The whim that all share, in paces a second, and the seconds after which they have another.
const MEANDER: [f64; 2] = [0.1, 5.0];

/// Above this mean cosine, those in view all lie ahead, and a member falls in behind them.
const FOCUSED: f64 = 0.75;
/// Forces in paces a second, along its course and across it: among others, and when falling in. One
/// who falls in keeps its distance by its pace, and its line by steering.
const SEPARATION: [[f64; 2]; 2] = [[0.9, 0.73], [2.8, 0.38]];
const COHESION: [[f64; 2]; 2] = [[0.63, 0.7], [0.4, 4.8]];
const ALIGNMENT: f64 = 1.95;
/// The sum behind separation counts up to this.
const MOST_CROWDED: f64 = 2.2;

/// A flock's settings, with the defaults filled in.
pub(super) struct Manners {
    pub flocking: Flocking,
    pub separation: f64,
    pub alignment: f64,
    pub cohesion: f64,
    pub mass: f64,
    pub altitude: Option<[f64; 2]>,
    pub has_leader: bool,
    /// Keys the draws that all share.
    pub seed: u64,
    /// The force, leftward and upward, with which the whole flock meanders now.
    pub whim: DVec2,
    think: f64,
    /// The radius of the ball or the disc that the flock would fill, in metres.
    pub radius: f64,
}

impl Manners {
    pub fn of(group: &GroupState, count: usize, time: f64) -> Self {
        let settings = &group.settings;
        let [separation, alignment, cohesion] = settings.rules_or_default(group.traits.radius);
        let flocking = Flocking {
            separation: separation.0 as f32,
            alignment: alignment.0 as f32,
            cohesion: cohesion.0 as f32,
            // Rounding must not hide one who is right behind from a view of 360°.
            min_cosine: plane::direction(settings.view_or_default().to_radians() / 2.0).x as f32
                - 1e-5,
            neighbours: settings.neighbours_or_default() as f32,
        };
        let across =
            if group.traits.flies() { libm::cbrt(count as f64) } else { (count as f64).sqrt() };
        Self {
            flocking,
            separation: separation.1,
            alignment: alignment.1,
            cohesion: cohesion.1,
            mass: settings.mass_or_default(),
            altitude: settings.altitude,
            has_leader: settings.leader_or_default(),
            seed: group.first_seed,
            whim: Random::smooth_noise(group.first_seed.rotate_left(32), time / MEANDER[1])
                * MEANDER[0],
            think: settings.think_or_default(),
            radius: 0.45 * separation.0.max(4.0 * group.traits.radius) * across,
        }
    }

    fn is_time_to_look(&self, seed: u64, time: f64, dt: f64) -> bool {
        let start = time / self.think + f64::from(seed as u16) * GOLDEN_RATIO;
        self.think <= dt || (start + dt / self.think).floor() > start.floor()
    }
}

/// What a member saw at its last look.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Urges {
    away: Vec3,
    velocity: Option<Vec3>,
    centre: Vec3,
    distance: f32,
    /// In metres; zero before its first look.
    pub reach: f32,
}

impl Urges {
    /// In paces a second. Each rule's force has a bound of its own, so that none drowns the others.
    #[inline]
    pub fn force(&self, manners: &Manners, body: Body, pace: f64, is_leader: bool) -> DVec3 {
        let split = |force: DVec3, [along, aside]: [f64; 2]| {
            force * aside + body.ahead * (force.dot(body.ahead) * (along - aside))
        };
        let cosine = self.centre.as_dvec3().dot(body.ahead) / f64::from(self.distance).max(1e-6);
        let focus = plane::ease((cosine - FOCUSED) / (1.0 - FOCUSED));
        let gains =
            |[loose, keen]: [[f64; 2]; 2]| [0, 1].map(|k| loose[k] + (keen[k] - loose[k]) * focus);
        let separation =
            split(self.away.as_dvec3().clamp_length_max(MOST_CROWDED), gains(SEPARATION))
                * manners.separation;
        if is_leader {
            return separation / 4.0;
        }
        let alignment = self.velocity.map_or(DVec3::ZERO, |mean| {
            ((mean.as_dvec3() - body.ahead * body.speed) / pace).clamp_length_max(1.0)
        });
        let cohesion =
            self.centre.as_dvec3() / f64::from(manners.flocking.cohesion.min(self.reach).max(1e-3));
        separation
            + alignment * (ALIGNMENT * manners.alignment)
            + split(cohesion, gains(COHESION)) * manners.cohesion
    }
}

/// Lets those look whose time has come.
pub(super) fn look(
    manners: &Manners,
    rows: &[usize],
    steering: &Steering<'_>,
    boids: &mut Sparse<Boid>,
    cloud: &mut ParticleGrid,
) {
    let (agents, mut anyone_looks) = (steering.agents, false);
    let origin = agents.xyz(rows[0]);
    cloud.particles.clear();
    for &row in rows {
        let Some(boid) = boids.get(row) else { continue };
        let is_new = boid.urges.reach == 0.0;
        let is_looking =
            is_new || manners.is_time_to_look(agents.seed(row), steering.time, steering.dt);
        let velocity = agents.velocity(row).as_vec3();
        let heading = || agents.forward(row).as_vec2().extend(0.0);
        anyone_looks |= is_looking;
        cloud.particles.push(Particle {
            position: (agents.xyz(row) - origin).as_vec3(),
            velocity,
            facing: velocity.try_normalize().unwrap_or_else(heading),
            radius: 0.0,
            reach: if is_new { manners.flocking.separation.max(0.1) } else { boid.urges.reach },
            is_looking,
        });
    }
    if anyone_looks {
        cloud.sort();
        for seen in cloud.flock_sums(steering.lanes(), manners.flocking) {
            if let Some(boid) = boids.get_mut(rows[seen.particle]) {
                let (away, velocity, centre) = (seen.away, seen.velocity, seen.centre);
                boid.urges = Urges {
                    away,
                    velocity,
                    centre,
                    distance: seen.distance,
                    reach: seen.next_reach,
                };
            }
        }
    }
}
