//! The potential field that bends marching members round fixed obstacles.

use muster_avoid::Wall;
use muster_geom::DVec2;

/// The field starts this many spacings from a wall.
const RANGE: f64 = 0.83;
/// At the wall, each m/s of approach adds this much away from it, and this much along it.
const BRAKING: f64 = 1.0;
const DEFLECTION: f64 = 1.5;
/// At the wall, each m/s of the march adds this much away from it.
const REPULSION: f64 = 0.3;

/// The velocity that the nearest wall adds to a member's. It passes on the `side` that is given.
pub(super) fn push(wall: &Wall, marching: DVec2, side: DVec2, spacing: f64) -> DVec2 {
    let (normal, distance) = (wall.normal.as_dvec2(), f64::from(wall.distance));
    let nearness = (1.0 - distance / (RANGE * spacing)).max(0.0);
    let approach = (-marching.dot(normal)).max(0.0);
    let along = normal.perp() * if normal.perp_dot(side) < 0.0 { -1.0 } else { 1.0 };
    (normal * BRAKING * nearness + along * DEFLECTION) * (approach * nearness)
        + normal * REPULSION * nearness * nearness * marching.length()
}
