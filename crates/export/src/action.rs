//! Where a shot takes place.

use muster_geom::{Bounds, DVec3};
use muster_shot::Frame;

/// A shot farther from the origin than this, in metres, is moved there by its root.
const FAR: f64 = 1000.0;

#[derive(Clone, Copy)]
pub(crate) struct Action {
    /// Holds all bodies so far.
    pub bounds: Bounds,
    origin: Option<DVec3>,
}

impl Action {
    pub const NONE: Self = Self { bounds: Bounds::EMPTY, origin: None };

    pub fn record(&mut self, frame: &Frame) {
        self.bounds = self.bounds.union(frame.bounds());
        if self.origin.is_none() && !frame.agents.is_empty() {
            self.origin = Some((self.bounds.centre() / FAR).trunc().extend(0.0) * FAR + 0.0);
        }
    }

    /// The point that positions are given from, so that 32 bits keep their millimetres. It is
    /// settled once anyone has appeared.
    pub fn origin(&self) -> DVec3 {
        self.origin.unwrap_or_default()
    }
}
