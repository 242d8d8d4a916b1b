//! The ground that a marching formation takes up.

use muster_geom::{Bounds, DVec2};

use super::pose::Pose;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    pub pose: Pose,
    /// In the formation's frame, with the members' bodies.
    pub extent: Bounds,
    /// The z of the lowest feet and of the highest head.
    pub span: [f64; 2],
    pub velocity: DVec2,
}
