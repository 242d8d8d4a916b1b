//! The velocities that keep clear of one neighbour: van den Berg, Guy, Lin and Manocha's optimal
//! reciprocal collision avoidance (ORCA).

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::lanes::WideVec2;

/// Agents inside each other's padding separate at this rate. Agents that truly overlap try to
/// separate within one step.
const PADDING_RECOVERY_PER_SECOND: f32 = 4.0;
/// An agent with a smaller share of the avoidance does not yield at all.
const MIN_AVOIDANCE_SHARE: f32 = 1e-9;

/// A bound that spares work is widened by this factor, so that rounding cannot make it wrong.
pub(crate) const ROUNDING_FACTOR: f32 = 1.01;

/// The velocities v with `normal · v >= offset`.
#[derive(Clone, Copy)]
pub(crate) struct HalfPlane<S: Simd> {
    pub normal: WideVec2<S>,
    pub offset: S::f32s,
}

impl<S: Simd> HalfPlane<S> {
    /// A half-plane that allows every velocity, and counts as parallel to every line.
    #[inline(always)]
    pub fn open(simd: S) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        Self { normal: WideVec2 { x: zero, y: zero }, offset: S::f32s::splat(simd, -1e9) }
    }

    /// `self` where the mask is set, and [open](Self::open) elsewhere.
    #[inline(always)]
    pub fn only(self, simd: S, mask: S::mask32s) -> Self {
        let open = Self::open(simd);
        Self {
            normal: self.normal.select(mask, open.normal),
            offset: mask.select(self.offset, open.offset),
        }
    }

    /// How far the velocity lies on the wrong side.
    #[inline(always)]
    pub fn violation(self, velocity: WideVec2<S>) -> S::f32s {
        self.offset - self.normal.dot(velocity)
    }
}

/// One mover in each lane.
#[derive(Clone, Copy)]
pub(crate) struct WideMover<S: Simd> {
    pub position: WideVec2<S>,
    pub velocity: WideVec2<S>,
    pub radius: S::f32s,
    pub padded_radius: S::f32s,
    pub avoidance_weight: S::f32s,
}

/// The lanes in which `other` is too far off to forbid any velocity within `change` of the agent's own.
/// The agent has half of the spare room.
#[inline(always)]
pub(crate) fn is_out_of_reach<S: Simd>(
    own: &WideMover<S>,
    other: &WideMover<S>,
    horizon: S::f32s,
    change: S::f32s,
) -> S::mask32s {
    let offset = other.position.minus(own.position);
    let speed = own.velocity.minus(other.velocity).length_bound() + change * 2.0;
    let reach = (own.padded_radius + other.padded_radius + speed * horizon) * ROUNDING_FACTOR;
    offset.dot(offset).simd_gt(reach * reach)
}

/// The velocities with which `own` does its share of avoiding `other`.
#[inline(always)]
pub(crate) fn between<S: Simd>(
    simd: S,
    own: &WideMover<S>,
    other: &WideMover<S>,
    inverse_horizon: S::f32s,
    dt: f32,
    is_present: S::mask32s,
) -> HalfPlane<S> {
    let one = S::f32s::splat(simd, 1.0);
    let offset = other.position.minus(own.position);
    let closing = own.velocity.minus(other.velocity);
    let padded_sum = own.padded_radius + other.padded_radius;
    let distance_squared = offset.dot(offset);
    let leg_squared = distance_squared - padded_sum * padded_sum;
    let is_apart = leg_squared.simd_gt(0.0);

    // The velocities that collide within the horizon form a cone with a round tip. The nearest
    // velocity outside the cone lies on the tip or on one of the two legs. Agents that already
    // touch can only back away.
    let from_tip = closing.minus(offset.times(inverse_horizon));
    let ahead = from_tip.dot(offset);
    let by_tip = ahead.simd_lt(0.0)
        & (ahead * ahead).simd_gt(padded_sum * padded_sum * from_tip.dot(from_tip));
    let by_leg = is_apart & !by_tip;
    let radial = from_tip.select(is_apart, offset.times(-one));
    let radial_squared = radial.dot(radial);
    // The square root and the division are slow, so neither depends on the other's result.
    let root = by_leg.select(leg_squared, radial_squared).sqrt();
    let scale = one / by_leg.select(distance_squared, radial_squared);
    // Agents that meet exactly head on both take the right leg.
    let side = offset.cross(from_tip).simd_gt(0.0).select(one, -one);
    let turning = offset.left().times(side).select(by_leg, radial).times(scale);
    let backing = offset.times(by_leg.select(padded_sum * scale, S::f32s::splat(simd, 0.0)));
    let normal = turning.times(root).minus(backing);

    let tip_gap = padded_sum * inverse_horizon - root;
    let (padding_speed, overlap_speed) = (
        (padded_sum - root) * PADDING_RECOVERY_PER_SECOND,
        (own.radius + other.radius - root) * (1.0 / dt),
    );
    let touching_gap = overlap_speed.simd_gt(padding_speed).select(overlap_speed, padding_speed)
        - normal.dot(closing);
    let change = by_leg.select(-normal.dot(closing), is_apart.select(tip_gap, touching_gap));

    // The weights decide which agent makes room. Spare room is split evenly, unless the other agent
    // never yields and so uses none.
    let share = own.avoidance_weight / (own.avoidance_weight + other.avoidance_weight);
    let is_halved = change.simd_lt(0.0) & share.simd_lt(1.0);
    let own_share = is_halved.select(S::f32s::splat(simd, 0.5), share);
    let plane = HalfPlane { normal, offset: normal.dot(own.velocity) + own_share * change };
    plane.only(
        simd,
        is_present & share.simd_gt(MIN_AVOIDANCE_SHARE) & distance_squared.simd_gt(1e-12),
    )
}
