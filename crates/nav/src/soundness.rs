//! Checks that a terrain read from a snapshot is safe to use.
//!
//! Each type checks itself in a method named `is_sound`. This file has the limits that they share.

/// Whether a counter is far from overflowing.
pub fn counter_has_room(counter: u64) -> bool {
    counter < 1 << 62
}
