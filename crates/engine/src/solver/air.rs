//! The flyers' share of the stages: they dodge each other and tall walkers, and move without
//! entering anyone or anything. Walkers do not mind them.

use muster_avoid::{Dodging, Particle, ParticleGrid};
use muster_geom::{DVec3, Random, plane};
use muster_nav::internal::Airspace;

use super::Solver;
use crate::state::{Agents, State, Traits};

/// A flyer looks out for others this many seconds of its pace away.
const LOOKOUT: f64 = 1.2;
/// In units of two radii: the gap that pushes keep, and the overlap that no step may bring about.
const SKIN: f64 = 0.05;
const DEEPEST: f64 = 0.004;
/// Those who overlap part at this share of the overlap in each step.
const PARTING: f64 = 0.3;
const MOST_PASSES: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Air {
    /// By mote: the flyers first, and then the walkers near them.
    cloud: ParticleGrid,
    rows: Vec<usize>,
    velocities: Vec<DVec3>,
    flyers: usize,
    /// The distance between centres beyond which two cannot touch in this step.
    reach: f32,
    /// By flyer, whether its pairs are listed; and those whose pairs have to be.
    is_listed: Vec<bool>,
    unlisted: Vec<usize>,
    pairs: Vec<Pair>,
}

#[derive(Clone, Copy, Debug)]
struct Pair {
    particles: [usize; 2],
    /// From the first, which flies, towards the second.
    normal: DVec3,
    /// The speeds at which they would close their gap, and their two radii, in one step.
    gap: f64,
    size: f64,
}

impl Solver {
    pub(super) fn dodge(&mut self, state: &State, dt: f64) {
        let (agents, Self { air, buffers, lookouts, .. }) = (&state.agents, self);
        air.rows.clear();
        air.rows.extend(state.groups.flyers());
        air.flyers = air.rows.len();
        if air.flyers == 0 {
            return;
        }
        let rows_with_flyers = air.rows.iter().max().map_or(0, |last| last + 1);
        lookouts.resize(lookouts.len().max(rows_with_flyers), 0.0);
        let dodging = air.gather(agents, lookouts, dt);
        air.velocities.clear();
        air.velocities.extend(air.rows.iter().map(|&row| DVec3::from(agents.velocity[row])));
        air.unlisted.clear();
        for dodge in air.cloud.dodges(buffers.avoidance.lanes(), dodging) {
            let row = air.rows[dodge.particle];
            let (traits, desired, before) =
                (&agents.traits[row], &buffers.desired[row], air.velocities[dodge.particle]);
            let wished = desired.velocity.extend(desired.climb.into());
            let swerve = dodge.acceleration.as_dvec3().clamp_length_max(traits.acceleration);
            let acceleration =
                swerve + (wished - before) / dt * (1.0 - swerve.length() / traits.acceleration);
            let ahead = before.try_normalize().unwrap_or_else(|| wished.normalize_or(DVec3::X));
            let (course, speed) = traits.bend((ahead, before.length()), acceleration, dt);
            air.velocities[dodge.particle] = course * speed;
            air.unlisted.extend(dodge.is_close.then_some(dodge.particle));
            lookouts[row] = dodge.next_reach;
        }
    }

    pub(super) fn fly(&mut self, state: &mut State, dt: f64) {
        let State { agents, terrain, .. } = state;
        let Some((air, space)) =
            Some(&mut self.air).filter(|air| air.flyers > 0).zip(terrain.air())
        else {
            return;
        };
        for particle in 0..air.flyers {
            let (row, wanted) = (air.rows[particle], air.velocities[particle]);
            let (traits, stride) = (&agents.traits[row], agents.traits[row].max_speed * dt);
            if f64::from(agents.location[row].wall_clearance) < stride {
                agents.location[row].wall_clearance =
                    (space.gap(agents.xyz(row), traits.radius + 16.0 * stride).distance
                        - traits.radius) as f32;
            }
            air.velocities[particle] = confined(wanted, agents, row, space, dt);
            air.unlisted.extend((air.velocities[particle] != wanted).then_some(particle));
        }
        air.separate(agents, space, dt);
        for (&row, &velocity) in air.rows.iter().zip(&air.velocities).take(air.flyers) {
            agents.position[row] = (agents.xyz(row) + velocity * dt).into();
            agents.velocity[row] = velocity.into();
            agents.location[row].wall_clearance -= (velocity.length() * dt) as f32;
        }
    }
}

impl Air {
    /// Fills the cloud.
    fn gather(&mut self, agents: &Agents, lookouts: &[f32], dt: f64) -> Dodging {
        let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        let [mut pace, mut fastest, mut hardest, mut widest] = [0.0_f64; 4];
        for &row in &self.rows {
            let traits = &agents.traits[row];
            (min, max) = (min.min(agents.xyz(row)), max.max(agents.xyz(row)));
            (pace, hardest) = (pace.max(traits.speed), hardest.max(traits.acceleration));
            widest = widest.max(traits.radius);
        }
        let (sight, origin) = (LOOKOUT * pace + 4.0 * widest, min.midpoint(max));
        let is_near = |&row: &usize| {
            let (centre, radius) = agents.ball(row);
            !agents.traits[row].flies()
                && (min - centre).max(centre - max).max_element() < sight + radius
        };
        if self.flyers < agents.len() {
            self.rows.extend((0..agents.len()).filter(is_near));
        }
        let mut largest = 0.0_f64;
        self.cloud.particles.clear();
        for &row in &self.rows {
            let ((centre, radius), is_looking) = (agents.ball(row), agents.traits[row].flies());
            let lookout = lookouts.get(row).copied().unwrap_or(0.0);
            (largest, fastest) = (largest.max(radius), fastest.max(agents.traits[row].max_speed));
            self.cloud.particles.push(Particle {
                position: (centre - origin).as_vec3(),
                velocity: DVec3::from(agents.velocity[row]).as_vec3(),
                radius: radius as f32,
                reach: if lookout > 0.0 { lookout } else { (sight / 2.0) as f32 },
                is_looking,
                ..Particle::default()
            });
        }
        self.cloud.sort();
        self.reach = ((1.0 + SKIN) * (widest + largest) + 2.0 * fastest * dt) as f32;
        let margin = (2.0 * SKIN * widest + 3.0 * hardest * dt * dt) as f32;
        Dodging { min_reach: self.reach, max_reach: sight as f32, dt: dt as f32, margin }
    }

    /// Close pairs push each other until none closes more than its gap. Those who still would, stop.
    fn separate(&mut self, agents: &Agents, space: &Airspace, dt: f64) {
        self.pairs.clear();
        self.is_listed.clear();
        self.is_listed.resize(self.flyers, false);
        // It ends because each of the last passes stops someone who was moving.
        for pass in 0.. {
            self.list_pairs(agents, dt);
            let mut is_settled = true;
            for &Pair { particles, normal, gap, size } in &self.pairs {
                let closing =
                    (self.velocities[particles[0]] - self.velocities[particles[1]]).dot(normal);
                let spare = gap - SKIN * size;
                let excess = closing - spare.max(PARTING * spare);
                let is_unsafe =
                    gap > -5.0 * DEEPEST * size && closing > (gap + DEEPEST * size).max(0.0);
                if if pass < MOST_PASSES { excess < DEEPEST * size } else { !is_unsafe } {
                    continue;
                }
                let flyers = &particles[..if particles[1] < self.flyers { 2 } else { 1 }];
                for (&particle, sign) in flyers.iter().zip([-1.0, 1.0]) {
                    let pushed =
                        self.velocities[particle] + normal * (sign * excess / flyers.len() as f64);
                    let velocity = if pass < MOST_PASSES {
                        confined(pushed, agents, self.rows[particle], space, dt)
                    } else {
                        DVec3::ZERO
                    };
                    is_settled &= std::mem::replace(&mut self.velocities[particle], velocity)
                        == velocity
                        && pass >= MOST_PASSES;
                    self.unlisted.extend((!self.is_listed[particle]).then_some(particle));
                }
            }
            if is_settled {
                break;
            }
        }
    }

    fn list_pairs(&mut self, agents: &Agents, dt: f64) {
        for particle in self.unlisted.drain(..) {
            if std::mem::replace(&mut self.is_listed[particle], true) {
                continue;
            }
            let (centre, radius) = agents.ball(self.rows[particle]);
            self.cloud.near(self.cloud.particles[particle].position, self.reach, |other| {
                if self.is_listed.get(other) != Some(&true) {
                    let (mut their_centre, their_radius) = agents.ball(self.rows[other]);
                    if other >= self.flyers {
                        // There is no room under a walker, so one who is that low is pushed aside.
                        let feet = agents.position[self.rows[other]][2];
                        their_centre.z = their_centre.z.min(centre.z.max(feet));
                    }
                    let (offset, size) = (their_centre - centre, radius + their_radius);
                    let normal =
                        offset.try_normalize().unwrap_or_else(|| any_direction([particle, other]));
                    let gap = (offset.length() - size) / dt;
                    self.pairs.push(Pair {
                        particles: [particle, other],
                        normal,
                        gap,
                        size: size / dt,
                    });
                }
            });
        }
    }
}

/// The way in which two on the very same spot part.
fn any_direction(particles: [usize; 2]) -> DVec3 {
    let mut random = Random::keyed(&particles.map(|particle| particle as u64));
    plane::direction(random.between(0.0, std::f64::consts::TAU))
        .extend(random.between(-1.0, 1.0))
        .normalize()
}

/// The nearest velocity that is within the flyer's speeds and takes it into nothing solid.
fn confined(velocity: DVec3, agents: &Agents, row: usize, space: &Airspace, dt: f64) -> DVec3 {
    let (traits, point) = (&agents.traits[row], agents.xyz(row));
    let mut velocity = at_flying_speed(velocity, traits, DVec3::Z);
    if f64::from(agents.location[row].wall_clearance) >= traits.max_speed * dt {
        return velocity;
    }
    let reach = traits.radius + traits.max_speed * dt;
    let mut nearest = space.gap(point, reach);
    if nearest.distance <= 0.0 {
        return (velocity + nearest.normal * traits.acceleration * dt)
            .clamp_length_max(traits.max_speed);
    }
    let (least, mut moved) = (nearest.distance.min(traits.radius), DVec3::ZERO);
    for _ in 0..6 {
        let gap = nearest.distance - moved.dot(nearest.normal) - 1.01 * traits.radius;
        let excess = -velocity.dot(nearest.normal) - gap.max(PARTING * gap) / dt;
        if excess > 0.0 {
            velocity = at_flying_speed(velocity + nearest.normal * excess, traits, nearest.normal);
        }
        moved = velocity * dt;
        nearest = space.gap(point + moved, reach);
        // A long stride could pass right through a thin wall.
        if nearest.distance >= least
            && (moved.length() < least || space.is_clear(point, point + moved, least / 2.0))
        {
            return velocity;
        }
    }
    // In a crevice it turns to where there is most room: up, down or back.
    let ways =
        (0..27).map(|k| DVec3::new((k % 3).into(), (k / 3 % 3).into(), (k / 9).into()) - 1.0);
    let stride = (traits.least_speed() * dt).min(least);
    let moves = ways.filter_map(DVec3::try_normalize).map(|way| way * stride);
    let rooms = moves.map(|moved| (space.gap(point + moved, reach).distance, moved / dt));
    let before = DVec3::from(agents.velocity[row]).normalize_or_zero() * (0.2 * dt);
    let worth = |&(room, velocity): &(f64, DVec3)| room + velocity.dot(before);
    let free = rooms.filter(|&(room, _)| room >= least);
    free.max_by(|a, b| worth(a).total_cmp(&worth(b))).map_or(DVec3::ZERO, |(_, velocity)| velocity)
}

/// One who has been slowed too much makes up for it across the normal of what slowed it.
fn at_flying_speed(velocity: DVec3, traits: &Traits, normal: DVec3) -> DVec3 {
    let (least, through) = (traits.least_speed(), velocity.dot(normal));
    if velocity.length_squared() >= 0.98 * least * least {
        return velocity.clamp_length_max(traits.max_speed);
    }
    let across = (velocity - normal * through)
        .try_normalize()
        .unwrap_or_else(|| normal.any_orthonormal_vector());
    normal * through + across * (least * least - through * through).sqrt()
}
