//! Checks that a terrain read from a snapshot is safe to use.
//!
//! Each type checks itself in a method named `is_sound`. This file has the limits that they share.

use muster_geom::DVec2;

/// Whether a corner fits on the mesh's grid, with room for any body around it.
pub(crate) fn fits_grid(corner: DVec2) -> bool {
    corner.abs().cmple(DVec2::splat(500_000.0)).all()
}

/// Whether a counter is far from overflowing.
pub fn counter_has_room(counter: u64) -> bool {
    counter < 1 << 62
}
