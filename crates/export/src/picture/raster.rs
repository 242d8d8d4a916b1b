//! Triangles into a depth buffer, as a camera sees them.

use std::ops::Range;

use glam::{DMat3, DVec3};
use muster_shot::{Camera, CameraPose};

/// Marks beside a sample's `0xRRGGBB`: it is of the floor, and it lies in shadow.
pub(super) const FLOOR: u32 = 1 << 24;
pub(super) const SHADED: u32 = 1 << 25;
/// A shadow falls on a floor that is within this share of its own distance.
const SHADOW_SLACK: f32 = 0.04;

pub(super) struct Raster {
    pub size: [usize; 2],
    /// Row by row: one over the distance along the camera's axis, which is 0 for the sky.
    pub nearness: Vec<f32>,
    pub colours: Vec<u32>,
    /// In samples.
    focal_length: f64,
    pub eye: DVec3,
    /// From the world's axes to the picture's: x right, y down, z ahead.
    inward: DMat3,
}

/// A point in the camera's frame, and where it falls in the picture with its nearness.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    seen: DVec3,
    shown: DVec3,
}

impl Raster {
    pub fn new(size: [usize; 2], camera: &Camera) -> Self {
        let (count, focal_length) =
            (size[0] * size[1], size[0] as f64 * camera.lens / Camera::FILM_WIDTH_MM);
        let (eye, inward) = Default::default();
        Self {
            size,
            nearness: vec![0.0; count],
            colours: vec![0; count],
            focal_length,
            eye,
            inward,
        }
    }

    /// Empties it, and moves its camera.
    pub fn aim(&mut self, view: &CameraPose, backdrop: u32) {
        let axes = DMat3::from_quat(view.rotation());
        (self.eye, self.inward) =
            (view.eye, DMat3::from_cols(axes.x_axis, -axes.y_axis, -axes.z_axis).transpose());
        self.nearness.fill(0.0);
        self.colours.fill(backdrop);
    }

    /// From the eye through a place in the picture, to a distance of 1 along the camera's axis.
    pub fn ray(&self, x: f64, y: f64) -> DVec3 {
        let [right, down] =
            [(x, 0), (y, 1)].map(|(at, k)| (at - self.size[k] as f64 / 2.0) / self.focal_length);
        self.inward.transpose() * DVec3::new(right, down, 1.0)
    }

    /// How many samples wide a ball is, unless it is out of the picture.
    pub fn width_of(&self, centre: DVec3, radius: f64) -> Option<f64> {
        let seen = self.inward * (centre - self.eye);
        let is_within = |k: usize| {
            let slope = self.size[k] as f64 / 2.0 / self.focal_length;
            seen[k].abs() - slope * seen.z < radius * (1.0 + slope)
        };
        (is_within(0) && is_within(1))
            .then(|| 2.0 * radius * self.focal_length / seen.z.max(radius))
    }

    pub fn corner(&self, point: DVec3) -> Corner {
        self.projected(self.inward * (point - self.eye))
    }

    fn projected(&self, seen: DVec3) -> Corner {
        let nearness = 1.0 / seen.z;
        let [x, y] =
            [0, 1].map(|k| self.size[k] as f64 / 2.0 + seen[k] * self.focal_length * nearness);
        Corner { seen, shown: DVec3::new(x, y, nearness) }
    }

    /// Paints a triangle where nothing is nearer.
    pub fn paint(&mut self, triangle: [Corner; 3], colour: u32) {
        self.cover(triangle, |nearness, held, own| {
            if own > *nearness {
                (*nearness, *held) = (own, colour);
            }
        });
    }

    /// Darkens the floor that a triangle lies on.
    pub fn shade(&mut self, triangle: [Corner; 3]) {
        self.cover(triangle, |nearness, held, own| {
            if *held & FLOOR != 0 && (own - *nearness).abs() < SHADOW_SLACK * own {
                *held |= SHADED;
            }
        });
    }

    /// Cuts off what is behind the camera.
    fn cover(&mut self, triangle: [Corner; 3], touch: impl Fn(&mut f32, &mut u32, f32) + Copy) {
        let beyond = |corner: Corner| corner.seen.z - Camera::CLIP_RANGE_METRES[0];
        if triangle.iter().all(|&corner| beyond(corner) > 0.0) {
            return self.scan(triangle.map(|corner| corner.shown), touch);
        }
        let mut kept = Vec::new();
        for (a, b) in (0..3).map(|k| (triangle[k], triangle[(k + 1) % 3])) {
            kept.extend((beyond(a) > 0.0).then_some(a.shown));
            if (beyond(a) > 0.0) != (beyond(b) > 0.0) {
                kept.push(
                    self.projected(a.seen.lerp(b.seen, beyond(a) / (beyond(a) - beyond(b)))).shown,
                );
            }
        }
        (2..kept.len()).for_each(|k| self.scan([kept[0], kept[k - 1], kept[k]], touch));
    }

    fn scan(&mut self, mut corners: [DVec3; 3], touch: impl Fn(&mut f32, &mut u32, f32)) {
        for (k, other) in [(0, 1), (1, 2), (0, 1)] {
            if corners[k].y > corners[other].y {
                corners.swap(k, other);
            }
        }
        let [top, middle, bottom] = corners;
        let rows = samples(top.y, bottom.y, self.size[1]);
        let (left, right) = (top.x.min(middle.x).min(bottom.x), top.x.max(middle.x).max(bottom.x));
        if rows.is_empty() || samples(left, right, self.size[0]).is_empty() {
            return;
        }
        let normal = (middle - top).cross(bottom - top);
        let slopes = -normal.truncate() / normal.z;
        let lean = |from: DVec3, to: DVec3| (to.x - from.x) / (to.y - from.y);
        let (long, upper, lower) = (lean(top, bottom), lean(top, middle), lean(middle, bottom));
        for row in rows {
            let y = row as f64 + 0.5;
            let one = top.x + long * (y - top.y);
            let other = middle.x + (y - middle.y) * if y < middle.y { upper } else { lower };
            let columns = samples(one.min(other), one.max(other), self.size[0]);
            let first =
                top.z + slopes.x * (columns.start as f64 + 0.5 - top.x) + slopes.y * (y - top.y);
            let span = row * self.size[0] + columns.start..row * self.size[0] + columns.end;
            let (first, step) = (first as f32, slopes.x as f32);
            for (k, (nearness, colour)) in
                (0i32..).zip(self.nearness[span.clone()].iter_mut().zip(&mut self.colours[span]))
            {
                touch(nearness, colour, first + step * k as f32);
            }
        }
    }
}

/// Those of `count` whose centres lie between two places.
fn samples(from: f64, to: f64, count: usize) -> Range<usize> {
    let [from, to] = [from, to].map(|at| ((at + 0.5) as u32 as usize).min(count));
    from..to.max(from)
}
