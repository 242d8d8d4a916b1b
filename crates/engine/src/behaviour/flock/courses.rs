//! The courses that an order can ask of a flock's member: past a point, right at it, or round it.

use muster_geom::{DVec2, DVec3, plane};

use super::{Body, Boid};
use crate::goal::Mission;

/// One who has missed a point flies on for this many turning radii.
const GOING_ABOUT: f64 = 5.0;

/// What its order asks of a member.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guide {
    /// A unit vector, or zero.
    pub wanted: DVec3,
    pub weight: f64,
    /// How far it means to go that way, in metres.
    pub distance: f64,
    /// As a share of its own.
    pub pace: f64,
    /// Whether this takes a flyer out of its usual heights.
    pub sets_height: bool,
    /// It has to go this way, even close by a wall or away from the others.
    pub is_urgent: bool,
    /// A runner's velocity, if it goes by its way alone and minds no force.
    pub alone: Option<DVec2>,
}

impl Guide {
    pub const FREE: Self = Self {
        wanted: DVec3::ZERO,
        weight: 1.0,
        distance: f64::INFINITY,
        pace: 1.0,
        sets_height: false,
        is_urgent: false,
        alone: None,
    };

    /// Towards a turn of its way.
    pub fn on_a_way(offset: DVec3) -> Self {
        Self { weight: 2.0, is_urgent: true, ..Self::along(offset, true) }
    }

    pub fn along(offset: DVec3, sets_height: bool) -> Self {
        Self {
            wanted: offset.normalize_or_zero(),
            distance: offset.length(),
            sets_height,
            ..Self::FREE
        }
    }
}

/// A flock of this radius that flew right at a far point would thin to a line. Here each is content
/// to miss it by a little.
pub(super) fn broadly(offset: DVec3, radius: f64, body: Body) -> DVec3 {
    offset
        - offset
            .reject_from_normalized(body.ahead)
            .clamp_length_max((0.8 * radius).min(0.25 * offset.length()))
}

/// Right at a point. One who cannot turn so tightly goes on, and comes round again.
pub(super) fn homing(
    straight: Guide,
    body: Body,
    boid: &mut Boid,
    turning: f64,
    pace: f64,
) -> Guide {
    let (level, ahead) = (straight.wanted.truncate(), body.ahead.truncate());
    let is_too_tight =
        straight.distance * level.length_squared() < 2.5 * turning * ahead.perp_dot(level).abs();
    // If it turned as soon as it could, it would circle the point for ever.
    boid.is_going_about =
        is_too_tight || (boid.is_going_about && straight.distance < GOING_ABOUT * turning);
    let weight = 1.0 + 3.0 * plane::ease(1.0 - straight.distance / (3.0 * pace));
    let onward = ahead.extend(straight.wanted.z).normalize_or_zero();
    let wanted = if boid.is_going_about { onward } else { straight.wanted };
    Guide { weight, wanted, is_urgent: straight.distance < 3.0 * pace, ..straight }
}

/// Towards a circle round the offset, and then along it. `radius` is the flock's.
pub(super) fn circling(
    mission: &mut Mission,
    offset: DVec3,
    has_height: bool,
    [circle, radius]: [f64; 2],
    body: Body,
) -> Guide {
    let (inward, apart) = offset.truncate().normalize_and_length();
    let rise = offset.z - offset.z.clamp(-radius / 3.0, radius / 3.0);
    if apart > 3.0 * circle && mission.spin.is_none() {
        return Guide::along(broadly(offset.with_z(rise), radius, body), has_height);
    }
    let spin = *mission.spin.get_or_insert(body.ahead.truncate().perp_dot(inward).signum());
    // A little inward makes up for the turn that the circle itself asks.
    let pull = 0.55 + (apart - circle) / circle;
    let level = (inward * pull * pull.abs().max(1.0) - inward.perp() * spin).normalize_or_zero();
    let wanted = level.extend(rise / apart.max(circle)).normalize_or_zero();
    Guide { wanted, distance: apart.max(circle), sets_height: has_height, ..Guide::FREE }
}
