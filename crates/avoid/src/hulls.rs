//! Bodies whose heading matters: long ones, and those that cannot move every way.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use muster_geom::{Spine, Vec2, plane};

use crate::grid::BLOCK;
use crate::lanes::{Quad, WideVec2, at_least, at_most, transposed};
use crate::{Avoidance, Mover, parallel};

/// The share of its cruise speed at which a body without a hull moves across or against its heading.
pub const SIDESTEP_SPEED_SHARE: f32 = 0.5;

/// A capsule's spine, and the limits on its motion in one step. The default is a disc without limits.
#[derive(Clone, Copy, Debug)]
pub struct Hull {
    /// The unit vector along the heading, half the spine's length, and the most that an end swings in a step.
    spine: Quad,
    /// The most speed across the heading, in m/s.
    pub max_sidestep: f32,
    /// The most speed against the heading, in m/s.
    pub max_reverse: f32,
    /// The turn that the body takes after it has moved, in radians.
    pub turn: f32,
}

impl Default for Hull {
    fn default() -> Self {
        Self::new(Vec2::X, 0.0, 0.0)
    }
}

impl Hull {
    /// A hull without limits, which turns by `max_turn` radians in a step at most.
    #[inline]
    pub fn new(forward: Vec2, half_length: f32, max_turn: f32) -> Self {
        let spine = [forward.x, forward.y, half_length, half_length * max_turn];
        Self { spine, max_sidestep: f32::INFINITY, max_reverse: f32::INFINITY, turn: 0.0 }
    }

    /// The unit vector along the heading.
    #[inline]
    pub fn forward(&self) -> Vec2 {
        Vec2::from_slice(&self.spine)
    }

    /// Whether the body moves only along its heading.
    #[inline]
    pub fn is_on_rails(&self) -> bool {
        self.max_sidestep == 0.0
    }

    /// The spine of the body when it is at `centre`.
    #[inline]
    pub fn spine_at(&self, centre: Vec2) -> Spine {
        let (centre, forward) = (centre.as_dvec2(), self.forward().as_dvec2());
        Spine { centre, forward, half_length: self.spine[2].into() }
    }

    /// The shortest vector from one agent's spine to another's. `hulls` is by agent, or empty.
    #[inline]
    pub fn offset_between(hulls: &[Self], agents: [usize; 2], between_centres: Vec2) -> Vec2 {
        let [Some(own), Some(other)] = agents.map(|agent| hulls.get(agent)) else {
            return between_centres;
        };
        own.spine_at(Vec2::ZERO).offset_to(&other.spine_at(between_centres)).as_vec2()
    }

    /// The nearest velocity within the limits.
    #[inline]
    pub fn limit(&self, velocity: Vec2) -> Vec2 {
        let forward = self.forward();
        let (along, across) = (forward.dot(velocity), forward.perp_dot(velocity));
        let along = if along < -self.max_reverse { -self.max_reverse } else { along };
        let is_too_fast = across.abs() > self.max_sidestep;
        let across = if is_too_fast { self.max_sidestep.copysign(across) } else { across };
        forward * along + forward.perp() * across
    }

    /// The share of a velocity that is within the limits.
    #[inline]
    pub fn allowed_share(&self, velocity: Vec2) -> f32 {
        let share_of = |speed: f32, limit: f32| if speed > 0.0 { speed / limit } else { 0.0 };
        let excess = Vec2::new(
            share_of(-self.forward().dot(velocity), self.max_reverse),
            share_of(self.forward().perp_dot(velocity).abs(), self.max_sidestep),
        );
        excess.length().max(1.0).recip()
    }
}

/// The velocity of a body without a hull, slowed where it runs across or against a heading in degrees.
/// A heading that is not a number slows nothing.
#[inline(always)]
pub(crate) fn slowed_by_heading<S: Simd>(
    velocity: WideVec2<S>,
    heading: S::f32s,
    cruise_speed: S::f32s,
) -> WideVec2<S> {
    // The cosine of the heading is the sine of this angle, whose series is short.
    let to_side = (-heading.abs() + 90.0) * 1.0_f32.to_radians();
    let to_front = (-(heading.abs() - 90.0).abs() + 90.0) * 1.0_f32.to_radians();
    let (x, y) = (sine::<S>(to_side), sine::<S>(to_front));
    let along = velocity.dot(WideVec2 { x, y: heading.simd_lt(0.0).select(-y, y) });
    let (squared, limit) = (velocity.dot(velocity), cruise_speed * SIDESTEP_SPEED_SHARE);
    let off_heading = along.simd_gt(0.0).select(squared - along * along, squared);
    let is_too_fast = off_heading.simd_gt(limit * limit) & heading.simd_eq(heading);
    if !is_too_fast.any_true() {
        return velocity;
    }
    velocity.times(limit / off_heading.sqrt()).select(is_too_fast, velocity)
}

/// Within 0.0002, for an angle in radians of a quarter turn at most.
#[inline(always)]
fn sine<S: Simd>(angle: S::f32s) -> S::f32s {
    let squared = angle * angle;
    angle * ((squared * 0.007_61 - 0.166_05) * squared + 1.0)
}

/// One spine in each lane.
#[derive(Clone, Copy)]
pub(crate) struct WideSpine<S: Simd> {
    forward: WideVec2<S>,
    pub half_length: S::f32s,
    pub swing: S::f32s,
}

impl<S: Simd> WideSpine<S> {
    /// The spines of a block's agents, for the vector that starts at `lane`.
    #[inline(always)]
    pub fn load(simd: S, hulls: &[Hull], agents: &[u32; BLOCK], lane: usize) -> Self {
        let [x, y, half_length, swing] =
            transposed(simd, |k| &hulls[agents[lane + k] as usize].spine);
        Self { forward: WideVec2 { x, y }, half_length, swing }
    }

    /// As [`Spine::offset_to`], for spines whose middles are `offset` apart.
    #[inline(always)]
    pub fn offset_to(&self, other: &Self, offset: WideVec2<S>) -> WideVec2<S> {
        let cosine = self.forward.dot(other.forward);
        let (along_own, along_other) = (offset.dot(self.forward), offset.dot(other.forward));
        let meeting = (along_own - cosine * along_other) / (-(cosine * cosine) + (1.0 + 1e-5));
        let theirs = other.within(self.within(meeting) * cosine - along_other);
        let own = self.within(theirs * cosine + along_own);
        offset.plus(other.forward.times(theirs)).minus(self.forward.times(own))
    }

    #[inline(always)]
    fn within(&self, ahead: S::f32s) -> S::f32s {
        at_least::<S>(at_most::<S>(ahead, self.half_length), -self.half_length)
    }
}

impl Avoidance {
    /// Cuts the hulls' turns short, so that they stay within the gaps that are left after a step of `dt`.
    pub(crate) fn limit_turns(&mut self, movers: &[Mover], dt: f32) {
        let (agents, velocities) =
            (self.grid.agents.as_flattened(), self.velocities.as_flattened());
        let hulls = &self.hulls;
        let cuts = parallel::map(self.pairs.iter(), |_, pairs| {
            let mut cuts = Vec::new();
            for pair in pairs {
                let bodies = pair.slots().map(|slot| {
                    let agent = agents[slot] as usize;
                    (agent, hulls[agent].spine_at(movers[agent].position() + velocities[slot] * dt))
                });
                let distance = bodies[0].1.offset_to(&bodies[1].1).length();
                let radii = bodies.map(|(agent, _)| movers[agent].params().radius);
                let gap = (distance - f64::from(radii[0] + radii[1])).max(0.0);
                let wanted = bodies.map(|(agent, _)| f64::from(hulls[agent].turn));
                if let Some(turns) = turns_within(gap, distance, bodies.map(|it| it.1), wanted) {
                    cuts.extend([0, 1].map(|k| (bodies[k].0, turns[k] as f32)));
                }
            }
            cuts
        });
        for (agent, turn) in cuts.into_iter().flatten() {
            let held = &mut self.hulls[agent].turn;
            *held = if turn.abs() < held.abs() { turn } else { *held };
        }
    }
}

/// How far two spines that are `distance` apart may turn without coming nearer by more than `gap`.
/// None if they are too far apart to care. Something else may cut either turn further, so each has
/// to be safe alone as well as with the other.
fn turns_within(gap: f64, distance: f64, spines: [Spine; 2], turns: [f64; 2]) -> Option<[f64; 2]> {
    if turns[0].abs() * spines[0].half_length + turns[1].abs() * spines[1].half_length <= gap {
        return None;
    }
    let safe_share = |turns: [f64; 2]| {
        let [own, other] = [0, 1].map(|k| Spine {
            forward: plane::direction(turns[k]).rotate(spines[k].forward),
            ..spines[k]
        });
        // An end moves on an arc, so part of a turn can lose more than its share.
        let bulge = |k: usize| spines[k].half_length * turns[k] * turns[k] / 2.0;
        let loss = distance - own.offset_to(&other).length() + bulge(0) + bulge(1);
        if loss > gap { gap / loss } else { 1.0 }
    };
    let alone = [turns[0] * safe_share([turns[0], 0.0]), turns[1] * safe_share([0.0, turns[1]])];
    let share = safe_share(alone);
    Some(alone.map(|turn| turn * share))
}
