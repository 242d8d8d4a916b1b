//! The potential field that bends marching members round fixed obstacles.

use muster_avoid::Wall;
use muster_geom::DVec2;

use crate::knob;

/// The velocity that the nearest wall adds to a member's. `to_slot` picks the side on which it
/// passes, and `range` is the distance at which the field starts.
pub(super) fn push(wall: &Wall, marching: DVec2, side: DVec2, range: f64) -> DVec2 {
    let (normal, distance) = (wall.normal.as_dvec2(), f64::from(wall.distance));
    let nearness = (1.0 - distance / range).max(0.0);
    let approach = (-marching.dot(normal)).max(0.0);
    let along = normal.perp() * if normal.perp_dot(side) < 0.0 { -1.0 } else { 1.0 };
    (normal * knob("FN", 1.0) * nearness + along * knob("FT", 1.5)) * (approach * nearness)
        + normal * knob("FR", 0.3) * nearness * nearness * marching.length()
}
