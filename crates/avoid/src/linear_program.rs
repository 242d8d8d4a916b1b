//! ORCA's linear programs, which pick a velocity, with one agent in each lane.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::half_planes::HalfPlane;
use crate::lanes::{WideVec2, at_least, at_most};
use crate::{MAX_NEIGHBOURS, MAX_WALLS};

pub(crate) const MAX_PLANES: usize = MAX_WALLS + MAX_NEIGHBOURS;
/// Lines at a smaller angle count as parallel.
const PARALLEL_RADIANS: f32 = 1e-5;

#[inline(always)]
pub(crate) fn capped<S: Simd>(velocity: WideVec2<S>, max_speed: S::f32s) -> WideVec2<S> {
    let speed = velocity.dot(velocity).sqrt();
    velocity.times(max_speed / speed).select(speed.simd_gt(max_speed), velocity)
}

/// The allowed velocity nearest to `preferred`, and the lanes in which none is allowed. The search
/// starts from the [`capped`] preferred velocity.
#[inline(always)]
pub(crate) fn nearest_allowed<S: Simd>(
    simd: S,
    planes: &[HalfPlane<S>],
    [preferred, mut velocity]: [WideVec2<S>; 2],
    max_speed: S::f32s,
) -> (WideVec2<S>, S::mask32s) {
    let mut has_failed = S::mask32s::splat(simd, false);
    for (index, plane) in planes.iter().enumerate() {
        let must_move = plane.violation(velocity).simd_gt(0.0) & !has_failed;
        if must_move.any_true() {
            let (low, high, is_feasible) = allowed_interval(plane, &planes[..index], max_speed);
            let along = at_most::<S>(at_least::<S>(plane.normal.cross(preferred), low), high);
            velocity = on_line(plane, along).select(must_move & is_feasible, velocity);
            has_failed |= must_move & !is_feasible;
        }
    }
    (velocity, has_failed)
}

/// The velocity that obeys the `walls` wall planes, and whose worst violation of a neighbour's
/// plane is least. The given `velocity` must obey the walls.
#[inline(always)]
pub(crate) fn least_violating<S: Simd>(
    simd: S,
    planes: &[HalfPlane<S>; MAX_PLANES],
    walls: usize,
    mut velocity: WideVec2<S>,
    max_speed: S::f32s,
) -> WideVec2<S> {
    let mut worst = S::f32s::splat(simd, 0.0);
    let mut limits = *planes;
    for index in MAX_WALLS..MAX_PLANES {
        let plane = planes[index];
        let is_worse = plane.violation(velocity).simd_gt(worst);
        if !is_worse.any_true() {
            continue;
        }
        // Moves as far into this plane as is possible without violating an earlier plane by more
        // than this one.
        for earlier in MAX_WALLS..index {
            let difference = planes[earlier].normal.minus(plane.normal);
            let length = difference.dot(difference).sqrt();
            let scale = S::f32s::splat(simd, 1.0) / length;
            let offset = (planes[earlier].offset - plane.offset) * scale;
            limits[earlier] = HalfPlane { normal: difference.times(scale), offset }
                .only(simd, length.simd_gt(PARALLEL_RADIANS));
        }
        let limits = &limits[MAX_WALLS - walls..index];
        let mut farthest = plane.normal.times(max_speed);
        let mut is_found = is_worse;
        for (rank, limit) in limits.iter().enumerate() {
            let must_move = limit.violation(farthest).simd_gt(0.0) & is_found;
            if must_move.any_true() {
                let (low, high, is_feasible) = allowed_interval(limit, &limits[..rank], max_speed);
                let along = limit.normal.cross(plane.normal).simd_gt(0.0).select(high, low);
                farthest = on_line(limit, along).select(must_move, farthest);
                is_found &= is_feasible | !must_move;
            }
        }
        velocity = farthest.select(is_found, velocity);
        worst = is_worse.select(plane.violation(velocity), worst);
    }
    velocity
}

/// The interval of a plane's boundary line that the speed limit and the earlier planes allow, and
/// the lanes in which that interval is not empty.
#[inline(always)]
fn allowed_interval<S: Simd>(
    plane: &HalfPlane<S>,
    earlier: &[HalfPlane<S>],
    max_speed: S::f32s,
) -> (S::f32s, S::f32s, S::mask32s) {
    let half_chord_squared = max_speed * max_speed - plane.offset * plane.offset;
    let mut is_feasible = half_chord_squared.simd_ge(0.0);
    let mut high = half_chord_squared.abs().sqrt();
    let mut low = -high;
    for other in earlier {
        let slope = plane.normal.cross(other.normal);
        let needed = other.offset - plane.offset * plane.normal.dot(other.normal);
        let bound = needed / slope;
        let (rises, falls) = (slope.simd_gt(PARALLEL_RADIANS), slope.simd_lt(-PARALLEL_RADIANS));
        low = (rises & bound.simd_gt(low)).select(bound, low);
        high = (falls & bound.simd_lt(high)).select(bound, high);
        is_feasible &= rises | falls | needed.simd_le(PARALLEL_RADIANS);
    }
    (low, high, is_feasible & low.simd_le(high))
}

#[inline(always)]
fn on_line<S: Simd>(plane: &HalfPlane<S>, along: S::f32s) -> WideVec2<S> {
    plane.normal.times(plane.offset).plus(plane.normal.left().times(along))
}
