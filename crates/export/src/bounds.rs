//! The area that a shot covers, and its local origin.

use muster_geom::{Bounds, DVec3};
use muster_shot::Frame;

/// The local origin lies on a grid of this pitch, so a shot near the world's origin has no offset.
const ORIGIN_GRID_METRES: f64 = 1000.0;

#[derive(Clone, Copy)]
pub(crate) struct ShotBounds {
    /// The bounding box of all agents in the frames so far.
    pub bounds: Bounds,
    origin: Option<DVec3>,
}

impl ShotBounds {
    pub const EMPTY: Self = Self { bounds: Bounds::EMPTY, origin: None };

    pub fn record(&mut self, frame: &Frame) {
        self.bounds = self.bounds.union(frame.bounds());
        if self.origin.is_none() && !frame.agents.is_empty() {
            self.origin = Some(
                (self.bounds.centre() / ORIGIN_GRID_METRES).trunc().extend(0.0)
                    * ORIGIN_GRID_METRES
                    + 0.0,
            );
        }
    }

    /// The local origin, relative to which f32 positions keep millimetre precision. It is fixed in
    /// the first frame that has an agent.
    pub fn origin(&self) -> DVec3 {
        self.origin.unwrap_or_default()
    }
}
