//! A perspective camera's projection onto a grid of samples.

use glam::{DMat3, DVec2, DVec3};
use muster_shot::{Camera, CameraPose};

pub(super) struct View {
    /// The width and height in samples.
    pub size: [usize; 2],
    pub eye: DVec3,
    /// From an offset in the world to homogeneous screen coordinates: x and y times the depth, and
    /// the depth.
    pub world_to_screen: DMat3,
    /// In samples.
    focal_length: f64,
    /// From world axes to view axes: x right, y down, z ahead.
    world_to_view: DMat3,
}

impl View {
    pub fn new(size: [usize; 2], camera: &Camera, pose: &CameraPose) -> Self {
        let focal_length = size[0] as f64 * camera.lens / Camera::FILM_WIDTH_MM;
        let axes = DMat3::from_quat(pose.rotation());
        let world_to_view = DMat3::from_cols(axes.x_axis, -axes.y_axis, -axes.z_axis).transpose();
        let centre = DVec2::from(size.map(|samples| samples as f64 / 2.0)).extend(1.0);
        let intrinsics = DMat3::from_cols(DVec3::X * focal_length, DVec3::Y * focal_length, centre);
        let world_to_screen = intrinsics * world_to_view;
        Self { size, eye: pose.eye, world_to_screen, focal_length, world_to_view }
    }

    /// A point in homogeneous screen coordinates.
    pub fn project(&self, point: DVec3) -> DVec3 {
        self.world_to_screen * (point - self.eye)
    }

    /// The ray from the eye through a screen position, scaled to a depth of 1.
    pub fn ray(&self, x: f64, y: f64) -> DVec3 {
        let [right, down] =
            [(x, 0), (y, 1)].map(|(at, k)| (at - self.size[k] as f64 / 2.0) / self.focal_length);
        self.world_to_view.transpose() * DVec3::new(right, down, 1.0)
    }

    /// The samples that a metre covers at a point's depth.
    pub fn samples_per_metre(&self, point: DVec3) -> f64 {
        self.focal_length / self.project(point).z.max(Camera::CLIP_RANGE_METRES[0])
    }

    /// A row of samples that a sphere does not rise above, or `None` if the sphere is out of view.
    pub fn top_row(&self, centre: DVec3, radius: f64) -> Option<usize> {
        let at = self.world_to_view * (centre - self.eye);
        let is_within = |k: usize| {
            let slope = self.size[k] as f64 / 2.0 / self.focal_length;
            at[k].abs() - slope * at.z < radius * (1.0 + slope)
        };
        let top = at.y - radius;
        let depth = if top < 0.0 { at.z - radius } else { at.z + radius };
        let slope = top / depth.max(Camera::CLIP_RANGE_METRES[0]);
        (is_within(0) && is_within(1))
            .then_some((self.size[1] as f64 / 2.0 + slope * self.focal_length) as usize)
    }
}
