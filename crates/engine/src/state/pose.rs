//! The position and heading of a whole group.

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

/// Where a group's own frame lies: x forward and y left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub centre: DVec2,
    /// In radians, not wrapped, so that poses can be blended.
    pub heading: f64,
}

impl Pose {
    /// Turns points of the frame into points of the world.
    pub fn placer(self) -> impl Fn(DVec2) -> DVec2 + Copy {
        let forward = plane::direction(self.heading);
        move |offset| self.centre + forward.rotate(offset)
    }

    /// Turns a point of the world into one of the frame.
    pub fn offset_of(self, point: DVec2) -> DVec2 {
        plane::direction(-self.heading).rotate(point - self.centre)
    }
}
