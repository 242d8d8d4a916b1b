//! Separation, alignment and cohesion.

use muster_avoid::parallel::{self, CHUNK_ROWS};
use muster_avoid::{Flocking, Particle, ParticleGrid};
use muster_geom::{DVec2, DVec3, Random, Vec3, plane};
use serde::{Deserialize, Serialize};

use super::{Boid, FlockMember};
use crate::goal::Steering;
use crate::state::{GroupState, Sparse};

/// Multiples of this spread the members' looks evenly over the think time.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

/// The wander noise that a whole flock shares, in cruise speeds per second.
const SHARED_WANDER_FORCE: f64 = 0.1;
const SHARED_WANDER_PERIOD_SECONDS: f64 = 5.0;

/// Above this mean cosine, the visible neighbours all lie ahead, and a member falls in line.
const IN_LINE_COSINE: f64 = 0.75;
// Forces are in cruise speeds per second. A pair is the force along the heading, and across it.
const SEPARATION_FORCE: [f64; 2] = [0.9, 0.73];
const COHESION_FORCE: [f64; 2] = [0.63, 0.7];
/// A member in line keeps its distance by changing speed, and keeps the line by steering.
const IN_LINE_SEPARATION_FORCE: [f64; 2] = [2.8, 0.38];
const IN_LINE_COHESION_FORCE: [f64; 2] = [0.4, 4.8];
const ALIGNMENT_FORCE: f64 = 1.95;
/// Caps the summed pushes of the neighbours that are too near.
const MAX_SEPARATION_SUM: f64 = 2.2;

/// A flock's settings, with the defaults filled in.
pub(super) struct FlockParams {
    pub flocking: Flocking,
    pub separation: f64,
    pub alignment: f64,
    pub cohesion: f64,
    pub mass: f64,
    pub altitude: Option<[f64; 2]>,
    pub has_leader: bool,
    /// Seeds the random numbers that all members share.
    pub seed: u64,
    /// The force, leftward and upward, with which the whole flock wanders now.
    pub wander_noise: DVec2,
    think_seconds: f64,
    /// The radius of the ball or the disc that the flock would fill, in metres.
    pub radius: f64,
}

impl FlockParams {
    pub fn of(group: &GroupState, count: usize, time: f64) -> Self {
        let settings = &group.settings;
        let [separation, alignment, cohesion] = settings.rules_or_default(group.traits.radius);
        let flocking = Flocking {
            separation: separation.0 as f32,
            alignment: alignment.0 as f32,
            cohesion: cohesion.0 as f32,
            // Rounding must not hide a neighbour that is right behind from a view of 360°.
            min_cosine: plane::direction(settings.view_or_default().to_radians() / 2.0).x as f32
                - 1e-5,
            neighbours: settings.neighbours_or_default() as f32,
        };
        let members_across =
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
            wander_noise: Random::smooth_noise(
                group.first_seed.rotate_left(32),
                time / SHARED_WANDER_PERIOD_SECONDS,
            ) * SHARED_WANDER_FORCE,
            think_seconds: settings.think_or_default(),
            radius: 0.45 * separation.0.max(4.0 * group.traits.radius) * members_across,
        }
    }

    /// Tells by its seed whether a member looks at its neighbours in this step.
    fn lookers(&self, time: f64, dt: f64) -> impl Fn(u64) -> bool + Sync {
        let (now, step, is_always) =
            (time / self.think_seconds, dt / self.think_seconds, self.think_seconds <= dt);
        move |seed| {
            let start = now + f64::from(seed as u16) * GOLDEN_RATIO;
            is_always | ((start + step) as i64 > start as i64)
        }
    }
}

/// What a member saw at its last look at its neighbours. See [`muster_avoid::FlockSums`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct NeighbourSummary {
    away: Vec3,
    velocity: Option<Vec3>,
    centroid: Vec3,
    distance: f32,
    /// The search radius for the next look, in metres; zero before the first look.
    pub reach: f32,
}

impl NeighbourSummary {
    /// In cruise speeds per second. Each rule's force has its own cap, so that no rule drowns the
    /// others.
    #[inline]
    pub fn force(
        &self,
        params: &FlockParams,
        member: FlockMember,
        cruise_speed: f64,
        is_leader: bool,
    ) -> DVec3 {
        let split = |force: DVec3, [along, aside]: [f64; 2]| {
            force * aside + member.forward * (force.dot(member.forward) * (along - aside))
        };
        let cosine =
            self.centroid.as_dvec3().dot(member.forward) / f64::from(self.distance).max(1e-6);
        let in_line = plane::ease((cosine - IN_LINE_COSINE) / (1.0 - IN_LINE_COSINE));
        let gains = |[in_crowd, in_file]: [[f64; 2]; 2]| {
            [0, 1].map(|k| in_crowd[k] + (in_file[k] - in_crowd[k]) * in_line)
        };
        let separation = split(
            self.away.as_dvec3().clamp_length_max(MAX_SEPARATION_SUM),
            gains([SEPARATION_FORCE, IN_LINE_SEPARATION_FORCE]),
        ) * params.separation;
        if is_leader {
            return separation / 4.0;
        }
        let alignment = self.velocity.map_or(DVec3::ZERO, |mean| {
            ((mean.as_dvec3() - member.forward * member.speed) / cruise_speed).clamp_length_max(1.0)
        });
        let cohesion = self.centroid.as_dvec3()
            / f64::from(params.flocking.cohesion.min(self.reach).max(1e-3));
        separation
            + alignment * (ALIGNMENT_FORCE * params.alignment)
            + split(cohesion, gains([COHESION_FORCE, IN_LINE_COHESION_FORCE])) * params.cohesion
    }
}

/// Updates the neighbour summary of each member whose think time has passed.
pub(super) fn update_neighbours(
    params: &FlockParams,
    rows: &[usize],
    steering: &Steering<'_>,
    boids: &mut Sparse<Boid>,
    grid: &mut ParticleGrid,
) {
    let (agents, is_looker) = (steering.agents, params.lookers(steering.time, steering.dt));
    let origin = agents.xyz(rows[0]);
    grid.particles.resize(rows.len(), Particle::default());
    let chunks = grid.particles.chunks_mut(CHUNK_ROWS).zip(rows.chunks(CHUNK_ROWS));
    let have_lookers = parallel::map(chunks, |_, (particles, rows)| {
        let mut has_lookers = false;
        for (particle, &row) in particles.iter_mut().zip(rows) {
            let reach = boids.get(row).map_or(0.0, |boid| boid.neighbours.reach);
            let (is_new, velocity) = (reach == 0.0, agents.velocity(row).as_vec3());
            let heading = || agents.forward(row).as_vec2().extend(0.0);
            *particle = Particle {
                position: (agents.xyz(row) - origin).as_vec3(),
                velocity,
                facing: velocity.try_normalize().unwrap_or_else(heading),
                radius: 0.0,
                reach: if is_new { params.flocking.separation.max(0.1) } else { reach },
                is_looking: is_new | is_looker(agents.seed(row)),
            };
            has_lookers |= particle.is_looking;
        }
        has_lookers
    });
    if have_lookers.contains(&true) {
        grid.sort();
        for sums in grid.flock_sums(steering.lanes(), params.flocking) {
            if let Some(boid) = boids.get_mut(rows[sums.particle]) {
                let (away, velocity, centroid) = (sums.away, sums.velocity, sums.centre);
                boid.neighbours = NeighbourSummary {
                    away,
                    velocity,
                    centroid,
                    distance: sums.distance,
                    reach: sums.next_reach,
                };
            }
        }
    }
}
