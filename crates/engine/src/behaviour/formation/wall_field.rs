//! The potential field that bends marching members round fixed obstacles.

use muster_avoid::Wall;
use muster_geom::DVec2;

/// The field acts within this distance of a wall.
const RANGE_SPACINGS: f64 = 0.83;
/// At a wall, each m/s of approach adds this many m/s away from the wall, and this many along it.
const BRAKING_GAIN: f64 = 1.0;
const DEFLECTION_GAIN: f64 = 1.5;
/// At a wall, each m/s of the slot's speed adds this many m/s away from the wall.
const REPULSION_GAIN: f64 = 0.3;

/// The velocity that the nearest wall adds to a member's, deflecting the member towards `side`.
pub(super) fn push(wall: &Wall, slot_velocity: DVec2, side: DVec2, spacing: f64) -> DVec2 {
    let (normal, distance) = (wall.normal.as_dvec2(), f64::from(wall.distance));
    let nearness = (1.0 - distance / (RANGE_SPACINGS * spacing)).max(0.0);
    let approach = (-slot_velocity.dot(normal)).max(0.0);
    let along = normal.perp() * if normal.perp_dot(side) < 0.0 { -1.0 } else { 1.0 };
    (normal * BRAKING_GAIN * nearness + along * DEFLECTION_GAIN) * (approach * nearness)
        + normal * REPULSION_GAIN * nearness * nearness * slot_velocity.length()
}
