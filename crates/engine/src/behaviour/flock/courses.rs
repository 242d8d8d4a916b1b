//! The courses that an order can ask of a flock's member: past a point, right at it, or round it.

use muster_geom::{DVec2, DVec3, plane};

use super::{Boid, FlockMember};
use crate::state::Traits;

/// A flock circles its target at this much travel time, or farther if the flock is large.
const CIRCLE_RADIUS_SECONDS: f64 = 1.8;
/// A member that has missed a point goes on for this many turning radii before turning back.
const OVERFLY_TURNING_RADII: f64 = 5.0;

/// The direction and speed that an order asks of a member.
#[derive(Clone, Copy, Debug)]
pub(super) struct DesiredCourse {
    /// A unit vector, or zero.
    pub direction: DVec3,
    pub weight: f64,
    /// How far the member means to go in that direction, in metres.
    pub distance: f64,
    /// As a share of the member's cruise speed.
    pub speed_share: f64,
    /// Whether the course takes a flyer out of its usual altitudes.
    pub sets_height: bool,
    /// The member must take this course, even close by a wall or away from the flock.
    pub is_urgent: bool,
    /// The velocity of a runner that follows its path alone and ignores all forces.
    pub solo: Option<DVec2>,
}

impl DesiredCourse {
    pub const FREE: Self = Self {
        direction: DVec3::ZERO,
        weight: 1.0,
        distance: f64::INFINITY,
        speed_share: 1.0,
        sets_height: false,
        is_urgent: false,
        solo: None,
    };

    /// Towards a turn of the member's path.
    #[inline]
    pub fn towards_turn(offset: DVec3) -> Self {
        Self { weight: 2.0, is_urgent: true, ..Self::along(offset, true) }
    }

    #[inline]
    pub fn along(offset: DVec3, sets_height: bool) -> Self {
        Self {
            direction: offset.normalize_or_zero(),
            distance: offset.length(),
            sets_height,
            ..Self::FREE
        }
    }
}

/// An offset that may miss the point by a little. A flock whose members all flew right at a far
/// point would thin to a line.
#[inline]
pub(super) fn relaxed_offset(offset: DVec3, flock_radius: f64, member: FlockMember) -> DVec3 {
    offset
        - offset
            .reject_from_normalized(member.forward)
            .clamp_length_max((0.8 * flock_radius).min(0.25 * offset.length()))
}

/// Right at a point. A member that cannot turn so tightly goes on, and comes round again.
pub(super) fn homing(
    straight: DesiredCourse,
    member: FlockMember,
    boid: &mut Boid,
    turning_radius: f64,
    cruise_speed: f64,
) -> DesiredCourse {
    let (horizontal, forward) = (straight.direction.truncate(), member.forward.truncate());
    let is_too_tight = straight.distance * horizontal.length_squared()
        < 2.5 * turning_radius * forward.perp_dot(horizontal).abs();
    // A member that turned back as soon as it could would circle the point for ever.
    boid.is_turning_back = is_too_tight
        || (boid.is_turning_back && straight.distance < OVERFLY_TURNING_RADII * turning_radius);
    let weight = 1.0 + 3.0 * plane::ease(1.0 - straight.distance / (3.0 * cruise_speed));
    let onward = forward.extend(straight.direction.z).normalize_or_zero();
    let direction = if boid.is_turning_back { onward } else { straight.direction };
    DesiredCourse {
        weight,
        direction,
        is_urgent: straight.distance < 3.0 * cruise_speed,
        ..straight
    }
}

/// The radius at which a member of a flock with this radius circles a target, in metres.
#[inline]
pub(super) fn circle_radius(traits: &Traits, flock_radius: f64) -> f64 {
    (CIRCLE_RADIUS_SECONDS * traits.speed)
        .max(2.0 * traits.turning_radius())
        .max(1.2 * flock_radius)
}

/// Towards a circle round the point at `offset`, and then along that circle.
#[inline]
pub(super) fn circling(
    spin: &mut Option<f64>,
    offset: DVec3,
    has_height: bool,
    [circle_radius, flock_radius]: [f64; 2],
    member: FlockMember,
) -> DesiredCourse {
    let (inward, distance) = offset.truncate().normalize_and_length();
    let rise = offset.z - offset.z.clamp(-flock_radius / 3.0, flock_radius / 3.0);
    if distance > 3.0 * circle_radius && spin.is_none() {
        return DesiredCourse::along(
            relaxed_offset(offset.with_z(rise), flock_radius, member),
            has_height,
        );
    }
    let spin = *spin.get_or_insert(member.forward.truncate().perp_dot(inward).signum());
    // Aiming a little inward makes up for the curve of the circle.
    let pull = 0.55 + (distance - circle_radius) / circle_radius;
    let horizontal =
        (inward * pull * pull.abs().max(1.0) - inward.perp() * spin).normalize_or_zero();
    let direction = horizontal.extend(rise / distance.max(circle_radius)).normalize_or_zero();
    DesiredCourse {
        direction,
        distance: distance.max(circle_radius),
        sets_height: has_height,
        ..DesiredCourse::FREE
    }
}
