//! The velocities that keep clear of one neighbour: van den Berg, Guy, Lin and Manocha's optimal
//! reciprocal collision avoidance (ORCA).

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::lanes::Wide;

/// Those who are inside each other's padding ease apart at this rate, per second. Those who
/// overlap want to part within one step.
const EASING: f32 = 4.0;
/// One whose share of the way would be smaller than this does not yield at all.
const LEAST_SHARE: f32 = 1e-9;

/// The velocities v with `normal · v >= offset`.
#[derive(Clone, Copy)]
pub(crate) struct HalfPlane<S: Simd> {
    pub normal: Wide<S>,
    pub offset: S::f32s,
}

impl<S: Simd> HalfPlane<S> {
    /// It allows every velocity, and is parallel to every line.
    #[inline(always)]
    pub fn open(simd: S) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        Self { normal: Wide { x: zero, y: zero }, offset: S::f32s::splat(simd, -1e9) }
    }

    /// This where the mask is set, and open elsewhere.
    #[inline(always)]
    pub fn only(self, simd: S, mask: S::mask32s) -> Self {
        let open = Self::open(simd);
        Self {
            normal: self.normal.or(mask, open.normal),
            offset: mask.select(self.offset, open.offset),
        }
    }

    /// How far the velocity lies on the wrong side.
    #[inline(always)]
    pub fn violation(self, velocity: Wide<S>) -> S::f32s {
        self.offset - self.normal.dot(velocity)
    }
}

/// An agent in each lane, as others see it.
#[derive(Clone, Copy)]
pub(crate) struct Movers<S: Simd> {
    pub position: Wide<S>,
    pub velocity: Wide<S>,
    pub radius: S::f32s,
    pub padded_radius: S::f32s,
    pub avoidance_weight: S::f32s,
    pub max_speed: S::f32s,
}

/// What `own` may do about `other`. `urgency` is one over the horizon.
#[inline(always)]
pub(crate) fn between<S: Simd>(
    simd: S,
    own: &Movers<S>,
    other: &Movers<S>,
    urgency: S::f32s,
    dt: f32,
    is_present: S::mask32s,
) -> HalfPlane<S> {
    let one = S::f32s::splat(simd, 1.0);
    let offset = other.position.minus(own.position);
    let closing = own.velocity.minus(other.velocity);
    let reach = own.padded_radius + other.padded_radius;
    let distance_squared = offset.dot(offset);
    let leg_squared = distance_squared - reach * reach;
    let is_apart = leg_squared.simd_gt(0.0);

    // The velocities that collide in time are a cone with a round tip. The nearest way out of it is
    // through the tip or through one of its legs. Those who touch can only back away.
    let from_tip = closing.minus(offset.times(urgency));
    let ahead = from_tip.dot(offset);
    let by_tip =
        ahead.simd_lt(0.0) & (ahead * ahead).simd_gt(reach * reach * from_tip.dot(from_tip));
    let by_leg = is_apart & !by_tip;
    let radial = from_tip.or(is_apart, offset.times(-one));
    let radial_squared = radial.dot(radial);
    // The root and the quotient are slow, so neither waits for the other.
    let root = by_leg.select(leg_squared, radial_squared).sqrt();
    let scale = one / by_leg.select(distance_squared, radial_squared);
    // Exactly head on, both take the right leg.
    let side = offset.cross(from_tip).simd_gt(0.0).select(one, -one);
    let turning = offset.left().times(side).or(by_leg, radial).times(scale);
    let backing = offset.times(by_leg.select(reach * scale, S::f32s::splat(simd, 0.0)));
    let normal = turning.times(root).minus(backing);

    let tip_gap = reach * urgency - root;
    let (easing, parting) =
        ((reach - root) * EASING, (own.radius + other.radius - root) * (1.0 / dt));
    let touching_gap = parting.simd_gt(easing).select(parting, easing) - normal.dot(closing);
    let change = by_leg.select(-normal.dot(closing), is_apart.select(tip_gap, touching_gap));

    // Priority decides who makes room. Room to spare is halved, unless the other never uses any.
    let share = own.avoidance_weight / (own.avoidance_weight + other.avoidance_weight);
    let is_halved = change.simd_lt(0.0) & share.simd_lt(1.0);
    let part = is_halved.select(S::f32s::splat(simd, 0.5), share);
    let plane = HalfPlane { normal, offset: normal.dot(own.velocity) + part * change };
    plane.only(simd, is_present & share.simd_gt(LEAST_SHARE) & distance_squared.simd_gt(1e-12))
}
