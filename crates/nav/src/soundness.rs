//! What must hold of a terrain that was read from a snapshot, so that it can be used.
//!
//! Each part answers for itself, in a method named `is_sound`. These are their common measures.

use muster_geom::DVec2;

/// Whether a corner is one that the mesh's grid can hold, with room for any body round it.
pub(crate) fn is_in_reach(corner: DVec2) -> bool {
    corner.abs().cmple(DVec2::splat(500_000.0)).all()
}

/// Whether a counter can go on counting.
pub fn counter_has_room(counter: u64) -> bool {
    counter < 1 << 62
}
