//! A simple figure that moves by blending a few poses of one mesh.

use std::f64::consts::PI;

use glam::DVec3;

use super::{Footwork, Surface};

/// The poses of one stride. A planted foot moves evenly from each to the next, and so stays put.
pub const POSES: usize = 6;

/// A mesh, and its poses.
#[derive(Clone, Debug)]
pub struct Puppet {
    /// The vertices at rest, and then in each pose of each gait.
    pub poses: Vec<Vec<DVec3>>,
    coat: Vec<[u32; 3]>,
    trim: Vec<[u32; 3]>,
}

impl Puppet {
    /// All sculptures have the same tubes in the same order.
    pub(super) fn new(mut sculptures: Vec<Sculpture>) -> Self {
        let [coat, trim] = std::mem::take(&mut sculptures[0].triangles);
        Self { poses: sculptures.into_iter().map(|pose| pose.vertices).collect(), coat, trim }
    }

    /// What has the group's colour, and what is dark.
    pub fn surfaces(&self) -> [Surface<'_>; 2] {
        [(&self.coat, false), (&self.trim, true)].map(|(triangles, is_trim)| Surface {
            triangles,
            first_vertex: 0,
            is_trim,
        })
    }

    /// The poses that it blends, and their weights, which add up to 1. A pose may come twice.
    pub fn weights(&self, footwork: Footwork) -> [(usize, f64); 4] {
        let beat = footwork.strides.rem_euclid(1.0) * POSES as f64;
        let pose = |clip: usize, later: usize| match clip {
            0 => 0,
            _ => 1 + (clip - 1) * POSES + (beat as usize + later) % POSES,
        };
        let clips = footwork.weights(1 + self.poses.len() / POSES);
        std::array::from_fn(|k| {
            let (clip, weight) = clips[k / 2];
            (pose(clip, k % 2), weight * [1.0 - beat.fract(), beat.fract()][k % 2])
        })
    }

    /// Its vertices at this point of its clips.
    pub fn vertices(&self, footwork: Footwork) -> Vec<DVec3> {
        let weights = self.weights(footwork).map(|(pose, weight)| (&self.poses[pose], weight));
        let blended = |k: usize| weights.iter().map(|(pose, weight)| pose[k] * *weight).sum();
        (0..self.poses[0].len()).map(blended).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Paint {
    Coat,
    Trim,
}

/// A place along a tube: its centre, and half its width and depth.
pub(super) type Station = (DVec3, f64, f64);

/// One pose in the making.
#[derive(Default)]
pub(super) struct Sculpture {
    vertices: Vec<DVec3>,
    triangles: [Vec<[u32; 3]>; 2],
}

impl Sculpture {
    /// Adds a closed tube, whose widths are measured along `across`.
    pub fn tube(&mut self, paint: Paint, sides: u32, across: DVec3, stations: &[Station]) {
        let (first, last) = (self.vertices.len() as u32, stations.len() - 1);
        let half_side = PI / f64::from(sides);
        for (k, &(centre, width, depth)) in stations.iter().enumerate() {
            let along = stations[last.min(k + 1)].0 - stations[k.saturating_sub(1)].0;
            let deep = along.cross(across).normalize();
            self.vertices.extend((0..sides).map(|side| {
                let (sine, cosine) = libm::sincos(f64::from(2 * side + 1) * half_side);
                centre + (across * width * cosine + deep * depth * sine) / libm::cos(half_side)
            }));
        }
        let corner = |station: usize, side: u32| first + station as u32 * sides + side % sides;
        let triangles = &mut self.triangles[paint as usize];
        for (k, side) in (0..last).flat_map(|k| (0..sides).map(move |side| (k, side))) {
            triangles.push([corner(k, side), corner(k, side + 1), corner(k + 1, side + 1)]);
            triangles.push([corner(k, side), corner(k + 1, side + 1), corner(k + 1, side)]);
        }
        for side in 1..sides - 1 {
            triangles.push([corner(0, 0), corner(0, side + 1), corner(0, side)]);
            triangles.push([corner(last, 0), corner(last, side), corner(last, side + 1)]);
        }
    }
}
