//! How every body on the ground turns towards where it goes.

/// Below this share of its cruise speed, an agent steps aside or back without turning.
pub(crate) const STRIDING_SPEED_SHARE: f32 = 0.4;
/// How fast a heading closes on its target. This smooths the jostling out of the heading.
pub(crate) const TURN_SMOOTHING_PER_SECOND: f32 = 8.0;
/// A heading this near to its target snaps to the target.
pub(crate) const SNAP_TURN_DEGREES: f32 = 0.05;
