//! Where a scene places its cameras. Cameras have no effect on the motion.

use glam::DVec3;
use muster_shot::Camera;

use crate::camera_path::KeyedPath;

/// A camera and its placement.
#[derive(Clone, Debug)]
pub(crate) struct CameraRig {
    pub camera: Camera,
    /// The eye and the target.
    pub anchors: [CameraAnchor; 2],
    /// What its keys add to each anchor.
    pub paths: [KeyedPath; 2],
    /// The seconds by which the camera trails a group, which smooths the camera's path.
    pub lag: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CameraAnchor {
    Point(DVec3),
    /// Offset from a group's centroid. `home` stands in for the centroid until the group has members.
    Group {
        group: usize,
        home: DVec3,
        offset: DVec3,
    },
}
