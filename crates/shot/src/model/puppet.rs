//! A simple figure that moves by blending a few poses of one mesh.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use super::{AnimationState, Submesh};

/// The poses of one stride. A planted foot moves evenly from each to the next, and so stays put.
pub const POSES: usize = 6;
/// A rough puppet has no tube that is shorter, in sizes.
const SLIGHT: f64 = 0.14;

/// A mesh, and its poses.
#[derive(Clone, Debug)]
pub struct MorphMesh {
    /// The vertices at rest, and then in each pose of each gait.
    pub poses: Vec<Vec<DVec3>>,
    coat: Vec<[u32; 3]>,
    trim: Vec<[u32; 3]>,
}

impl MorphMesh {
    /// All sculptures have the same tubes in the same order, and the first is at rest.
    pub(super) fn new(sculptures: &[Sculpture]) -> Self {
        let (mut poses, mut triangles) = (Vec::new(), Default::default());
        for Sculpture(tubes) in sculptures {
            triangles = Default::default();
            let vertices = poses.push_mut(Vec::new());
            tubes.iter().for_each(|tube| tube.carve(vertices, &mut triangles));
        }
        let [coat, trim] = triangles;
        Self { poses, coat, trim }
    }

    /// The same with a fifth of the triangles.
    pub(super) fn rough(sculptures: &[Sculpture]) -> Self {
        let rough = |Sculpture(tubes): &Sculpture| {
            let pairs = tubes.iter().zip(&sculptures[0].0);
            Sculpture(pairs.filter_map(|(tube, at_rest)| tube.rough(at_rest)).collect())
        };
        Self::new(&sculptures.iter().map(rough).collect::<Vec<_>>())
    }

    /// What has the group's colour, and what is dark.
    pub fn submeshes(&self) -> [Submesh<'_>; 2] {
        [(&self.coat, false), (&self.trim, true)].map(|(triangles, is_trim)| Submesh {
            triangles,
            first_vertex: 0,
            is_trim,
        })
    }

    /// The poses that it blends, and their weights, which add up to 1. A pose may come twice.
    pub fn weights(&self, animation: AnimationState) -> [(usize, f64); 4] {
        let beat = animation.strides.rem_euclid(1.0) * POSES as f64;
        let pose = |clip: usize, later: usize| match clip {
            0 => 0,
            _ => 1 + (clip - 1) * POSES + (beat as usize + later) % POSES,
        };
        let clips = animation.weights(1 + self.poses.len() / POSES);
        std::array::from_fn(|k| {
            let (clip, weight) = clips[k / 2];
            (pose(clip, k % 2), weight * [1.0 - beat.fract(), beat.fract()][k % 2])
        })
    }

    /// Its vertices at this point of its clips.
    pub fn vertices(&self, animation: AnimationState) -> Vec<DVec3> {
        let weights = self.weights(animation).map(|(pose, weight)| (&self.poses[pose], weight));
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

/// A closed tube, whose widths are measured along `across`.
pub(super) struct Tube {
    paint: Paint,
    sides: u32,
    across: DVec3,
    stations: Vec<Station>,
}

/// One pose of a figure.
#[derive(Default)]
pub(super) struct Sculpture(Vec<Tube>);

impl Sculpture {
    pub fn tube(&mut self, paint: Paint, sides: u32, across: DVec3, stations: &[Station]) {
        self.0.push(Tube { paint, sides, across, stations: stations.into() });
    }
}

impl Tube {
    /// Straight, and with three sides; none if it is too short to be seen from afar.
    fn rough(&self, at_rest: &Self) -> Option<Self> {
        let ends = |tube: &Self| [tube.stations[0].0, tube.stations[tube.stations.len() - 1].0];
        let sizes = self.stations.iter().map(|&(_, width, depth)| DVec2::new(width, depth));
        // Three sides reach farther round a circle than four or six.
        let size = 0.8 * sizes.sum::<DVec2>() / self.stations.len() as f64;
        let stations = ends(self).map(|end| (end, size.x, size.y)).into();
        let [start, end] = ends(at_rest);
        (start.distance(end) > SLIGHT).then_some(Self { sides: 3, stations, ..*self })
    }

    fn carve(&self, vertices: &mut Vec<DVec3>, triangles: &mut [Vec<[u32; 3]>; 2]) {
        let Self { paint, sides, across, ref stations } = *self;
        let (first, last) = (vertices.len() as u32, stations.len() - 1);
        let half_side = PI / f64::from(sides);
        for (k, &(centre, width, depth)) in stations.iter().enumerate() {
            let along = stations[last.min(k + 1)].0 - stations[k.saturating_sub(1)].0;
            let deep = along.cross(across).normalize();
            vertices.extend((0..sides).map(|side| {
                let (sine, cosine) = libm::sincos(f64::from(2 * side + 1) * half_side);
                centre + (across * width * cosine + deep * depth * sine) / libm::cos(half_side)
            }));
        }
        let corner = |station: usize, side: u32| first + station as u32 * sides + side % sides;
        let triangles = &mut triangles[paint as usize];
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
