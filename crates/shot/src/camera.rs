//! Cameras, and what they look at.

use glam::{DMat3, DQuat, DVec3};

/// A camera's optics.
#[derive(Clone, Debug)]
pub struct Camera {
    /// The name in the scene file.
    pub name: String,
    /// The focal length in millimetres, for a film back of [`Camera::FILM_WIDTH_MM`].
    pub lens: f64,
    /// The picture's width over its height.
    pub aspect: f64,
}

impl Camera {
    /// The width of the film back.
    pub const FILM_WIDTH_MM: f64 = 36.0;
    /// The distances of the near and far clipping planes.
    pub const CLIP_RANGE_METRES: [f64; 2] = [0.1, 10_000.0];
}

/// A camera's position and aim in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct CameraPose {
    /// The camera's position.
    pub eye: DVec3,
    /// The point that the camera looks at.
    pub target: DVec3,
}

impl CameraPose {
    /// From the camera's axes (x right, y up, looking along -z) to the world's. The horizon is
    /// level, and north is up for a camera that looks straight down.
    pub fn rotation(&self) -> DQuat {
        let back = (self.eye - self.target).normalize_or(DVec3::Z);
        let right = DVec3::Z.cross(back).normalize_or(DVec3::X);
        DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back))
    }
}
