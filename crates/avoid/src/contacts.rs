//! Keeps bodies from overlapping where ORCA cannot, as in a crush.
//!
//! Close pairs push each other until none closes more than its gap. If that does not settle, those
//! who would still overlap hold back, to a stop if need be, which is always safe.

use muster_geom::{Random, Vec2};

use crate::{Body, Intent, Wall};

const MOST_PASSES: usize = 24;
/// The overlap that a push may leave, as a share of two radii.
const SETTLED: f32 = 0.001;
/// The overlap that no step may bring about, as a share of two radii.
const DEEPEST: f32 = 0.005;
/// A deeper overlap comes from where the two were put, and is left to the pushes.
const PLACED: f32 = 0.02;
/// Those who overlap part at this share of the overlap in each step.
const PARTING: f32 = 0.3;
/// Those on the move push apart from this gap on, as a share of two radii. It takes up what the
/// pushes leave unsettled.
const SKIN: f32 = 0.02;
const ROUNDS_BEFORE_A_STOP: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Contacts {
    pairs: Vec<Pair>,
}

#[derive(Clone, Copy, Debug)]
struct Pair {
    agents: [u32; 2],
    /// From the first towards the second.
    normal: Vec2,
    /// The first's share of a push.
    share: f32,
    /// The speed at which they would close their gap, and their two radii, in one step.
    gap: f32,
    size: f32,
    /// The speed at which pushes let them close.
    allowed: f32,
}

impl Pair {
    #[inline]
    fn closing(&self, velocities: &[Vec2]) -> f32 {
        (velocities[self.agents[0] as usize] - velocities[self.agents[1] as usize]).dot(self.normal)
    }
}

impl Contacts {
    pub fn collect(
        &mut self,
        close: impl Iterator<Item = [u32; 2]>,
        bodies: &[Body],
        intents: &[Intent],
        dt: f32,
    ) {
        self.pairs.clear();
        close.for_each(|agents| {
            let [a, b] = agents.map(|agent| &bodies[agent as usize]);
            let [give, other_give] = agents.map(|agent| intents[agent as usize].give);
            let (offset, size) = (b.position - a.position, a.radius + b.radius);
            let distance = offset.length();
            let normal = if distance > 1e-6 { offset / distance } else { any_direction(agents) };
            let (gap, share) = ((distance - size) / dt, give / (give + other_give));
            let both_stand =
                agents.iter().all(|&agent| intents[agent as usize].preferred == Vec2::ZERO);
            let spare = gap - size / dt * if both_stand { -SETTLED } else { SKIN };
            let allowed = spare.max(PARTING * spare);
            self.pairs.push(Pair { agents, normal, share, gap, size: size / dt, allowed });
        });
    }

    pub fn solve(&self, intents: &[Intent], walls: &[Wall], dt: f32, velocities: &mut [Vec2]) {
        let confined = |agent: usize, velocity| confine(velocity, &intents[agent], walls, dt);
        for (agent, velocity) in velocities.iter_mut().enumerate() {
            if intents[agent].walls.1 > 0 {
                *velocity = confined(agent, *velocity);
            }
        }
        for _ in 0..MOST_PASSES {
            let mut is_settled = true;
            for pair in &self.pairs {
                let excess = pair.closing(velocities) - pair.allowed;
                if excess > 0.1 * SETTLED * pair.size {
                    is_settled &= excess < SETTLED * pair.size;
                    let [a, b] = pair.agents.map(|agent| agent as usize);
                    let push = pair.normal * excess;
                    velocities[a] = confined(a, velocities[a] - push * pair.share);
                    velocities[b] = confined(b, velocities[b] + push * (1.0 - pair.share));
                }
            }
            if is_settled {
                break;
            }
        }
        self.hold_back_the_unsettled(confined, velocities);
    }

    /// Ends because each of the last rounds stops someone who was moving.
    fn hold_back_the_unsettled(
        &self,
        confined: impl Fn(usize, Vec2) -> Vec2,
        velocities: &mut [Vec2],
    ) {
        for round in 0.. {
            let mut is_safe = true;
            for pair in self.pairs.iter().filter(|pair| pair.gap > -PLACED * pair.size) {
                if pair.closing(velocities) <= (pair.gap + DEEPEST * pair.size).max(0.0) {
                    continue;
                }
                is_safe = false;
                let excess = pair.closing(velocities) - pair.gap.max(0.0);
                let [a, b] = pair.agents.map(|agent| agent as usize);
                let approaches =
                    [velocities[a], -velocities[b]].map(|v| v.dot(pair.normal).max(0.0));
                let cut = pair.normal * (excess / (approaches[0] + approaches[1]));
                (velocities[a], velocities[b]) = if round < ROUNDS_BEFORE_A_STOP && cut.is_finite()
                {
                    (
                        confined(a, velocities[a] - cut * approaches[0]),
                        confined(b, velocities[b] + cut * approaches[1]),
                    )
                } else {
                    (Vec2::ZERO, Vec2::ZERO)
                };
            }
            if is_safe {
                break;
            }
        }
    }
}

/// The velocity within the agent's top speed, and short of its walls.
#[inline]
fn confine(mut velocity: Vec2, intent: &Intent, walls: &[Wall], dt: f32) -> Vec2 {
    let walls = &walls[intent.walls.0 as usize..][..intent.walls.1.into()];
    for wall in walls {
        velocity += wall.normal * (-velocity.dot(wall.normal) - wall.distance / dt).max(0.0);
    }
    // In a sharp corner one wall turns the velocity into another, and only slowing down helps.
    for wall in walls {
        let approach = -velocity.dot(wall.normal);
        if approach > wall.distance / dt + 1e-3 {
            velocity *= wall.distance / dt / approach;
        }
    }
    velocity.clamp_length_max(intent.max_speed)
}

/// The way in which two on the very same spot part.
fn any_direction(agents: [u32; 2]) -> Vec2 {
    let angle = Random::keyed(&agents.map(u64::from)).between(0.0, std::f64::consts::TAU);
    muster_geom::plane::direction(angle).as_vec2()
}
