//! From solids to linked convex polygons: erode, sort into tiles, carve, merge, stitch.

mod carve;
mod erode;
mod floors;
mod merge;
mod stitch;
pub(crate) mod tiles;

use muster_geom::DVec2;

pub use carve::triangulate;
pub(crate) use erode::blocked_rings;

/// Corners lie on a grid this fine, so that sums and products of their coordinates are exact.
const UNITS_PER_METRE: f64 = 2048.0;

/// The nearest point of the grid.
pub(crate) fn snap(point: DVec2) -> DVec2 {
    // Adding zero turns -0 into 0, so that equal points have equal bits.
    (point * UNITS_PER_METRE).round() / UNITS_PER_METRE + 0.0
}
