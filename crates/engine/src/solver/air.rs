//! Avoidance and movement for flyers: they dodge each other and tall walkers, and never enter an
//! agent or a solid. Walkers ignore flyers.

use muster_avoid::{Dodging, Particle, ParticleGrid};
use muster_geom::{DVec3, Random, plane};
use muster_nav::internal::Airspace;

use super::Solver;
use crate::state::{Agents, DesiredMotion, Flight, State};

/// A flyer looks for agents to dodge within this much travel time.
const DODGE_RANGE_SECONDS: f64 = 1.2;
/// The gap that contacts keep between two bodies.
const SKIN_RADIUS_SUMS: f64 = 0.05;
/// No step may bring about a deeper overlap.
const MAX_OVERLAP_RADIUS_SUMS: f64 = 0.004;
/// Overlapping bodies part by this share of the overlap in each step.
const PUSH_OUT_SHARE_PER_STEP: f64 = 0.3;
const MAX_PUSH_PASSES: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct AirSolver {
    /// By particle: the flyers that move first, and then the walkers and perched flyers near them.
    grid: ParticleGrid,
    rows: Vec<usize>,
    velocities: Vec<DVec3>,
    flyer_count: usize,
    /// Two bodies whose centres are farther apart than this cannot touch in this step.
    reach: f32,
    /// By flyer, whether its contacts are listed.
    is_listed: Vec<bool>,
    /// The flyers whose contacts have yet to be listed.
    unlisted: Vec<usize>,
    contacts: Vec<AirContact>,
}

#[derive(Clone, Copy, Debug)]
struct AirContact {
    particles: [usize; 2],
    /// From the first particle, which is a flyer, towards the second.
    normal: DVec3,
    /// The gap and the sum of the radii, each divided by the step's length to give a speed.
    gap: f64,
    radius_sum: f64,
}

impl Solver {
    pub(super) fn dodge(&mut self, state: &State, dt: f64) {
        let (agents, Self { air, buffers, dodge_ranges, .. }) = (&state.agents, self);
        air.rows.clear();
        let desired = &buffers.desired[..];
        air.rows.extend(state.groups.flyers().filter(|&row| moves_in_air(agents, desired, row)));
        air.flyer_count = air.rows.len();
        if air.flyer_count == 0 {
            return;
        }
        let rows_with_flyers = air.rows.iter().max().map_or(0, |last| last + 1);
        dodge_ranges.resize(dodge_ranges.len().max(rows_with_flyers), 0.0);
        let dodging = air.fill_grid((agents, desired), dodge_ranges, dt);
        air.velocities.clear();
        air.velocities.extend(air.rows.iter().map(|&row| DVec3::from(agents.velocity[row])));
        air.unlisted.clear();
        for dodge in air.grid.dodges(buffers.avoidance.lanes(), dodging) {
            let row = air.rows[dodge.particle];
            let (traits, desired, previous) =
                (&agents.traits[row], &buffers.desired[row], air.velocities[dodge.particle]);
            let desired_velocity = desired.velocity.extend(desired.climb.into());
            let most = if traits.yields() { traits.acceleration } else { 0.0 };
            let swerve = dodge.acceleration.as_dvec3().clamp_length_max(most);
            air.velocities[dodge.particle] = match desired.flight {
                Flight::Cruise => {
                    let acceleration = swerve
                        + (desired_velocity - previous) / dt
                            * (1.0 - swerve.length() / traits.acceleration);
                    let forward = previous
                        .try_normalize()
                        .unwrap_or_else(|| desired_velocity.normalize_or(DVec3::X));
                    let (direction, speed) =
                        traits.accelerate((forward, previous.length()), acceleration, dt);
                    direction * speed
                }
                // The slower a flyer is, the nearer to others it may come.
                Flight::Hover => {
                    let share =
                        (previous.length_squared() / (traits.speed * traits.speed)).min(1.0);
                    let wanted = desired_velocity + swerve * (share * dt);
                    previous.move_towards(wanted, traits.acceleration * dt)
                }
                Flight::Hop | Flight::Perch => desired_velocity,
            };
            // A leap is more than the change of velocity that `is_close` allows for.
            air.unlisted.extend((desired.flight == Flight::Hop).then_some(dodge.particle));
            air.unlisted.extend(dodge.is_close.then_some(dodge.particle));
            dodge_ranges[row] = dodge.next_reach;
        }
    }

    pub(super) fn fly(&mut self, state: &mut State, dt: f64) {
        let State { agents, terrain, .. } = state;
        let Some((air, space)) =
            Some(&mut self.air).filter(|air| air.flyer_count > 0).zip(terrain.air())
        else {
            return;
        };
        let desired = &self.buffers.desired[..];
        for particle in 0..air.flyer_count {
            let (row, wanted) = (air.rows[particle], air.velocities[particle]);
            let (traits, step_length) = (&agents.traits[row], agents.traits[row].max_speed * dt);
            if f64::from(agents.location[row].wall_clearance) < step_length {
                agents.location[row].wall_clearance =
                    (space.gap(agents.xyz(row), traits.radius + 16.0 * step_length).distance
                        - traits.radius) as f32;
            }
            air.velocities[particle] = clear_of_solids(wanted, (agents, desired), row, space, dt);
            air.unlisted.extend((air.velocities[particle] != wanted).then_some(particle));
        }
        air.separate((agents, desired), space, dt);
        for (&row, &velocity) in air.rows.iter().zip(&air.velocities).take(air.flyer_count) {
            agents.position[row] = (agents.xyz(row) + velocity * dt).into();
            agents.velocity[row] = velocity.into();
            agents.location[row].wall_clearance -= (velocity.length() * dt) as f32;
        }
    }
}

/// False for a walker, and for a flyer that sits still.
#[inline]
fn moves_in_air(agents: &Agents, desired: &[DesiredMotion], row: usize) -> bool {
    agents.traits[row].flies()
        && (desired[row].flight != Flight::Perch || agents.velocity[row] != [0.0; 3])
}

impl AirSolver {
    /// Adds the other agents near the moving flyers to `rows`, and fills the grid.
    fn fill_grid(
        &mut self,
        (agents, desired): (&Agents, &[DesiredMotion]),
        dodge_ranges: &[f32],
        dt: f64,
    ) -> Dodging {
        let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        let [mut max_cruise_speed, mut max_speed, mut max_acceleration, mut max_flyer_radius] =
            [0.0_f64; 4];
        for &row in &self.rows {
            let traits = &agents.traits[row];
            (min, max) = (min.min(agents.xyz(row)), max.max(agents.xyz(row)));
            (max_cruise_speed, max_acceleration) =
                (max_cruise_speed.max(traits.speed), max_acceleration.max(traits.acceleration));
            max_flyer_radius = max_flyer_radius.max(traits.radius);
        }
        let (max_range, origin) =
            (DODGE_RANGE_SECONDS * max_cruise_speed + 4.0 * max_flyer_radius, min.midpoint(max));
        let is_near = |&row: &usize| {
            let (centre, radius) = agents.ball(row);
            !moves_in_air(agents, desired, row)
                && (min - centre).max(centre - max).max_element() < max_range + radius
        };
        if self.flyer_count < agents.len() {
            self.rows.extend((0..agents.len()).filter(is_near));
        }
        let mut max_radius = 0.0_f64;
        self.grid.particles.clear();
        for (particle, &row) in self.rows.iter().enumerate() {
            let ((centre, radius), is_looking) = (agents.ball(row), particle < self.flyer_count);
            let dodge_range = dodge_ranges.get(row).copied().unwrap_or(0.0);
            (max_radius, max_speed) =
                (max_radius.max(radius), max_speed.max(agents.traits[row].max_speed));
            self.grid.particles.push(Particle {
                position: (centre - origin).as_vec3(),
                velocity: DVec3::from(agents.velocity[row]).as_vec3(),
                radius: radius as f32,
                reach: if dodge_range > 0.0 { dodge_range } else { (max_range / 2.0) as f32 },
                is_looking,
                ..Particle::default()
            });
        }
        self.grid.sort();
        self.reach = ((1.0 + SKIN_RADIUS_SUMS) * (max_flyer_radius + max_radius)
            + 2.0 * max_speed * dt) as f32;
        let margin =
            (2.0 * SKIN_RADIUS_SUMS * max_flyer_radius + 3.0 * max_acceleration * dt * dt) as f32;
        Dodging { min_reach: self.reach, max_reach: max_range as f32, dt: dt as f32, margin }
    }

    /// Pushes close bodies apart until no pair closes by more than its gap. Flyers that still would
    /// after the last pass stop.
    fn separate(
        &mut self,
        (agents, desired): (&Agents, &[DesiredMotion]),
        space: &Airspace,
        dt: f64,
    ) {
        self.contacts.clear();
        self.is_listed.clear();
        self.is_listed.resize(self.flyer_count, false);
        // The loop ends, because each pass beyond the limit stops a flyer that was moving.
        for pass in 0.. {
            self.list_contacts(agents, dt);
            let mut is_settled = true;
            for &AirContact { particles, normal, gap, radius_sum } in &self.contacts {
                let closing =
                    (self.velocities[particles[0]] - self.velocities[particles[1]]).dot(normal);
                let spare = gap - SKIN_RADIUS_SUMS * radius_sum;
                let excess = closing - spare.max(PUSH_OUT_SHARE_PER_STEP * spare);
                let is_unsafe = gap > -5.0 * MAX_OVERLAP_RADIUS_SUMS * radius_sum
                    && closing > (gap + MAX_OVERLAP_RADIUS_SUMS * radius_sum).max(0.0);
                if if pass < MAX_PUSH_PASSES {
                    excess < MAX_OVERLAP_RADIUS_SUMS * radius_sum
                } else {
                    !is_unsafe
                } {
                    continue;
                }
                let yields = particles.map(|particle| agents.traits[self.rows[particle]].yields());
                // A flyer that does not yield is pushed only if the other has not got clear.
                let sides = match yields {
                    _ if particles[1] >= self.flyer_count => 0..1,
                    [true, false] if pass < MAX_PUSH_PASSES / 2 => 0..1,
                    [false, true] if pass < MAX_PUSH_PASSES / 2 => 1..2,
                    _ => 0..2,
                };
                let pushed_flyers = &particles[sides.clone()];
                for (&particle, sign) in pushed_flyers.iter().zip(&[-1.0, 1.0][sides]) {
                    let pushed = self.velocities[particle]
                        + normal * (sign * excess / pushed_flyers.len() as f64);
                    let velocity = if pass < MAX_PUSH_PASSES {
                        clear_of_solids(pushed, (agents, desired), self.rows[particle], space, dt)
                    } else {
                        DVec3::ZERO
                    };
                    is_settled &= std::mem::replace(&mut self.velocities[particle], velocity)
                        == velocity
                        && pass >= MAX_PUSH_PASSES;
                    self.unlisted.extend((!self.is_listed[particle]).then_some(particle));
                }
            }
            if is_settled {
                break;
            }
        }
    }

    fn list_contacts(&mut self, agents: &Agents, dt: f64) {
        for particle in self.unlisted.drain(..) {
            if std::mem::replace(&mut self.is_listed[particle], true) {
                continue;
            }
            let (centre, radius) = agents.ball(self.rows[particle]);
            self.grid.near(self.grid.particles[particle].position, self.reach, |other| {
                if self.is_listed.get(other) != Some(&true) {
                    let (mut their_centre, their_radius) = agents.ball(self.rows[other]);
                    if other >= self.flyer_count {
                        // There is no room under a walker, so a flyer that low is pushed aside.
                        let feet = agents.position[self.rows[other]][2];
                        their_centre.z = their_centre.z.min(centre.z.max(feet));
                    }
                    let (offset, radius_sum) = (their_centre - centre, radius + their_radius);
                    let normal =
                        offset.try_normalize().unwrap_or_else(|| any_direction([particle, other]));
                    let gap = (offset.length() - radius_sum) / dt;
                    self.contacts.push(AirContact {
                        particles: [particle, other],
                        normal,
                        gap,
                        radius_sum: radius_sum / dt,
                    });
                }
            });
        }
    }
}

/// The direction in which two bodies at the very same point part.
fn any_direction(particles: [usize; 2]) -> DVec3 {
    let mut random = Random::keyed(&particles.map(|particle| particle as u64));
    plane::direction(random.between(0.0, std::f64::consts::TAU))
        .extend(random.between(-1.0, 1.0))
        .normalize()
}

/// The nearest velocity that is within the flyer's speeds and takes it into nothing solid.
fn clear_of_solids(
    velocity: DVec3,
    (agents, desired): (&Agents, &[DesiredMotion]),
    row: usize,
    space: &Airspace,
    dt: f64,
) -> DVec3 {
    let (traits, point) = (&agents.traits[row], agents.xyz(row));
    let min_speed = if desired[row].flight == Flight::Cruise { traits.min_speed() } else { 0.0 };
    let speeds = [min_speed, traits.max_speed];
    let mut velocity = at_flying_speed(velocity, speeds, DVec3::Z);
    if f64::from(agents.location[row].wall_clearance) >= traits.max_speed * dt {
        return velocity;
    }
    let reach = traits.radius + traits.max_speed * dt;
    let mut nearest = space.gap(point, reach);
    if nearest.distance <= 0.0 {
        return (velocity + nearest.normal * traits.acceleration * dt)
            .clamp_length_max(traits.max_speed);
    }
    let (min_clearance, mut moved) = (nearest.distance.min(traits.radius), DVec3::ZERO);
    for _ in 0..6 {
        let gap = nearest.distance - moved.dot(nearest.normal) - 1.01 * traits.radius;
        let excess = -velocity.dot(nearest.normal) - gap.max(PUSH_OUT_SHARE_PER_STEP * gap) / dt;
        if excess > 0.0 {
            velocity = at_flying_speed(velocity + nearest.normal * excess, speeds, nearest.normal);
        }
        moved = velocity * dt;
        nearest = space.gap(point + moved, reach);
        // A long step could pass right through a thin wall.
        if nearest.distance >= min_clearance
            && (moved.length() < min_clearance
                || space.is_clear(point, point + moved, min_clearance / 2.0))
        {
            return velocity;
        }
    }
    // In a crevice, the flyer turns to where there is most room: up, down or back.
    let directions =
        (0..27).map(|k| DVec3::new((k % 3).into(), (k / 3 % 3).into(), (k / 9).into()) - 1.0);
    let step_length = (min_speed * dt).min(min_clearance);
    let moves =
        directions.filter_map(DVec3::try_normalize).map(|direction| direction * step_length);
    let clearances = moves.map(|moved| (space.gap(point + moved, reach).distance, moved / dt));
    let previous = DVec3::from(agents.velocity[row]).normalize_or_zero() * (0.2 * dt);
    let score = |&(clearance, velocity): &(f64, DVec3)| clearance + velocity.dot(previous);
    let free = clearances.filter(|&(clearance, _)| clearance >= min_clearance);
    free.max_by(|a, b| score(a).total_cmp(&score(b))).map_or(DVec3::ZERO, |(_, velocity)| velocity)
}

/// A flyer that was slowed below its least speed makes up for that at right angles to `normal`.
fn at_flying_speed(velocity: DVec3, [min_speed, max_speed]: [f64; 2], normal: DVec3) -> DVec3 {
    let through = velocity.dot(normal);
    if velocity.length_squared() >= 0.98 * min_speed * min_speed {
        return velocity.clamp_length_max(max_speed);
    }
    let across = (velocity - normal * through)
        .try_normalize()
        .unwrap_or_else(|| normal.any_orthonormal_vector());
    normal * through + across * (min_speed * min_speed - through * through).sqrt()
}
