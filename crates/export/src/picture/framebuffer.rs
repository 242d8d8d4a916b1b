//! Rasterises triangles into a colour and depth buffer, through a perspective camera.

use std::ops::Range;

use glam::{DMat3, DVec3};
use muster_shot::{Camera, CameraPose};

/// Flags above a sample's `0xRRGGBB`: the sample shows the floor, and the sample is in shadow.
pub(super) const FLOOR_FLAG: u32 = 1 << 24;
pub(super) const SHADOW_FLAG: u32 = 1 << 25;
/// A shadow darkens a floor sample whose inverse depth is within this fraction of the shadow's.
const SHADOW_DEPTH_TOLERANCE: f32 = 0.04;

pub(super) struct Framebuffer {
    pub size: [usize; 2],
    /// Row by row: one over the distance along the camera's axis, which is 0 for the sky.
    pub inverse_depth: Vec<f32>,
    pub colours: Vec<u32>,
    /// The focal length in samples.
    focal_length: f64,
    pub eye: DVec3,
    /// From world axes to view axes: x right, y down, z ahead.
    world_to_view: DMat3,
}

/// A vertex in view space, and on screen as x, y and inverse depth.
#[derive(Clone, Copy)]
pub(super) struct ProjectedVertex {
    view_position: DVec3,
    screen_position: DVec3,
}

impl Framebuffer {
    pub fn new(size: [usize; 2], camera: &Camera) -> Self {
        let (count, focal_length) =
            (size[0] * size[1], size[0] as f64 * camera.lens / Camera::FILM_WIDTH_MM);
        let (eye, world_to_view) = Default::default();
        Self {
            size,
            inverse_depth: vec![0.0; count],
            colours: vec![0; count],
            focal_length,
            eye,
            world_to_view,
        }
    }

    /// Clears the buffers, and moves the camera.
    pub fn begin_frame(&mut self, pose: &CameraPose, background: u32) {
        let axes = DMat3::from_quat(pose.rotation());
        (self.eye, self.world_to_view) =
            (pose.eye, DMat3::from_cols(axes.x_axis, -axes.y_axis, -axes.z_axis).transpose());
        self.inverse_depth.fill(0.0);
        self.colours.fill(background);
    }

    /// The ray from the eye through a screen position, scaled to a depth of 1.
    pub fn ray(&self, x: f64, y: f64) -> DVec3 {
        let [right, down] =
            [(x, 0), (y, 1)].map(|(at, k)| (at - self.size[k] as f64 / 2.0) / self.focal_length);
        self.world_to_view.transpose() * DVec3::new(right, down, 1.0)
    }

    /// A sphere's width on screen in samples, or `None` if the sphere is out of view.
    pub fn projected_width(&self, centre: DVec3, radius: f64) -> Option<f64> {
        let view_position = self.world_to_view * (centre - self.eye);
        let is_within = |k: usize| {
            let slope = self.size[k] as f64 / 2.0 / self.focal_length;
            view_position[k].abs() - slope * view_position.z < radius * (1.0 + slope)
        };
        (is_within(0) && is_within(1))
            .then(|| 2.0 * radius * self.focal_length / view_position.z.max(radius))
    }

    pub fn project(&self, point: DVec3) -> ProjectedVertex {
        self.project_view(self.world_to_view * (point - self.eye))
    }

    fn project_view(&self, view_position: DVec3) -> ProjectedVertex {
        let inverse_depth = 1.0 / view_position.z;
        let [x, y] = [0, 1].map(|k| {
            self.size[k] as f64 / 2.0 + view_position[k] * self.focal_length * inverse_depth
        });
        ProjectedVertex { view_position, screen_position: DVec3::new(x, y, inverse_depth) }
    }

    /// Draws a triangle with a depth test.
    pub fn draw_triangle(&mut self, triangle: [ProjectedVertex; 3], colour: u32) {
        self.clip_and_scan(triangle, |inverse_depth, stored, incoming| {
            if incoming > *inverse_depth {
                (*inverse_depth, *stored) = (incoming, colour);
            }
        });
    }

    /// Flags the floor samples that a triangle lies on as shadowed.
    pub fn draw_shadow(&mut self, triangle: [ProjectedVertex; 3]) {
        self.clip_and_scan(triangle, |inverse_depth, stored, incoming| {
            if *stored & FLOOR_FLAG != 0
                && (incoming - *inverse_depth).abs() < SHADOW_DEPTH_TOLERANCE * incoming
            {
                *stored |= SHADOW_FLAG;
            }
        });
    }

    /// Clips a triangle to the near plane, and scan-converts the rest.
    fn clip_and_scan(
        &mut self,
        triangle: [ProjectedVertex; 3],
        write_sample: impl Fn(&mut f32, &mut u32, f32) + Copy,
    ) {
        let past_near_plane =
            |corner: ProjectedVertex| corner.view_position.z - Camera::CLIP_RANGE_METRES[0];
        if triangle.iter().all(|&corner| past_near_plane(corner) > 0.0) {
            return self.scan(triangle.map(|corner| corner.screen_position), write_sample);
        }
        let mut kept = Vec::new();
        for (a, b) in (0..3).map(|k| (triangle[k], triangle[(k + 1) % 3])) {
            kept.extend((past_near_plane(a) > 0.0).then_some(a.screen_position));
            if (past_near_plane(a) > 0.0) != (past_near_plane(b) > 0.0) {
                kept.push(
                    self.project_view(a.view_position.lerp(
                        b.view_position,
                        past_near_plane(a) / (past_near_plane(a) - past_near_plane(b)),
                    ))
                    .screen_position,
                );
            }
        }
        (2..kept.len()).for_each(|k| self.scan([kept[0], kept[k - 1], kept[k]], write_sample));
    }

    fn scan(&mut self, mut corners: [DVec3; 3], write_sample: impl Fn(&mut f32, &mut u32, f32)) {
        for (k, other) in [(0, 1), (1, 2), (0, 1)] {
            if corners[k].y > corners[other].y {
                corners.swap(k, other);
            }
        }
        let [top, middle, bottom] = corners;
        let rows = sample_range(top.y, bottom.y, self.size[1]);
        let (left, right) = (top.x.min(middle.x).min(bottom.x), top.x.max(middle.x).max(bottom.x));
        if rows.is_empty() || sample_range(left, right, self.size[0]).is_empty() {
            return;
        }
        let normal = (middle - top).cross(bottom - top);
        let slopes = -normal.truncate() / normal.z;
        let x_per_row = |from: DVec3, to: DVec3| (to.x - from.x) / (to.y - from.y);
        let (long, upper, lower) =
            (x_per_row(top, bottom), x_per_row(top, middle), x_per_row(middle, bottom));
        for row in rows {
            let y = row as f64 + 0.5;
            let one = top.x + long * (y - top.y);
            let other = middle.x + (y - middle.y) * if y < middle.y { upper } else { lower };
            let columns = sample_range(one.min(other), one.max(other), self.size[0]);
            let first =
                top.z + slopes.x * (columns.start as f64 + 0.5 - top.x) + slopes.y * (y - top.y);
            let span = row * self.size[0] + columns.start..row * self.size[0] + columns.end;
            let (first, step) = (first as f32, slopes.x as f32);
            for (k, (inverse_depth, colour)) in (0i32..)
                .zip(self.inverse_depth[span.clone()].iter_mut().zip(&mut self.colours[span]))
            {
                write_sample(inverse_depth, colour, first + step * k as f32);
            }
        }
    }
}

/// The samples, of a row or column of `count`, whose centres lie between `from` and `to`.
fn sample_range(from: f64, to: f64, count: usize) -> Range<usize> {
    let [from, to] = [from, to].map(|at| ((at + 0.5) as u32 as usize).min(count));
    from..to.max(from)
}
