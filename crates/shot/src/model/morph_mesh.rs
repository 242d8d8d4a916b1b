//! A mesh that is animated by blending a few morph targets, and is modelled from tubes.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use super::{AnimationState, Submesh};

/// A planted foot moves linearly from each pose to the next, and so does not slide.
pub const POSES_PER_STRIDE: usize = 6;
/// The low-detail mesh leaves out tubes shorter than this fraction of the model's size.
const MIN_LOD_TUBE_LENGTH: f64 = 0.14;

/// A mesh and its morph targets.
#[derive(Clone, Debug)]
pub struct MorphMesh {
    /// The vertices at rest, and then in each pose of each gait.
    pub poses: Vec<Vec<DVec3>>,
    main_triangles: Vec<[u32; 3]>,
    trim_triangles: Vec<[u32; 3]>,
}

impl MorphMesh {
    /// Every pose has the same tubes in the same order. The first is the rest pose.
    pub(super) fn new(tube_poses: &[TubeModel]) -> Self {
        let (mut poses, mut triangles) = (Vec::new(), Default::default());
        for TubeModel(tubes) in tube_poses {
            triangles = Default::default();
            let vertices = poses.push_mut(Vec::new());
            tubes.iter().for_each(|tube| tube.tessellate(vertices, &mut triangles));
        }
        let [main_triangles, trim_triangles] = triangles;
        Self { poses, main_triangles, trim_triangles }
    }

    /// Like `new`, with about a fifth of the triangles.
    pub(super) fn low_detail(tube_poses: &[TubeModel]) -> Self {
        let low_detail = |TubeModel(tubes): &TubeModel| {
            let pairs = tubes.iter().zip(&tube_poses[0].0);
            TubeModel(pairs.filter_map(|(tube, at_rest)| tube.low_detail(at_rest)).collect())
        };
        Self::new(&tube_poses.iter().map(low_detail).collect::<Vec<_>>())
    }

    /// The submesh in the group's colour, and the dark trim.
    pub fn submeshes(&self) -> [Submesh<'_>; 2] {
        [(&self.main_triangles, false), (&self.trim_triangles, true)]
            .map(|(triangles, is_trim)| Submesh { triangles, first_vertex: 0, is_trim })
    }

    /// The indices and weights of the poses to blend. The weights add up to 1, and a pose may
    /// repeat.
    pub fn weights(&self, animation: AnimationState) -> [(usize, f64); 4] {
        Self::pose_weights(1 + self.poses.len() / POSES_PER_STRIDE, animation)
    }

    /// The animation state that each pose shows, for a model with this many `clips`.
    pub fn pose_states(clips: usize) -> impl Iterator<Item = AnimationState> {
        let moving = (POSES_PER_STRIDE..clips * POSES_PER_STRIDE).map(|k| AnimationState {
            blend: (k / POSES_PER_STRIDE) as f64,
            strides: (k % POSES_PER_STRIDE) as f64 / POSES_PER_STRIDE as f64,
            clock: 0.0,
        });
        [AnimationState::default()].into_iter().chain(moving)
    }

    /// Like [`MorphMesh::weights`], for the poses of [`MorphMesh::pose_states`].
    #[inline]
    pub fn pose_weights(clips: usize, animation: AnimationState) -> [(usize, f64); 4] {
        let phase = (animation.strides - animation.strides.floor()) * POSES_PER_STRIDE as f64;
        let pose = |clip: usize, later: usize| match clip {
            0 => 0,
            _ => 1 + (clip - 1) * POSES_PER_STRIDE + (phase as usize + later) % POSES_PER_STRIDE,
        };
        let clips = animation.weights(clips);
        std::array::from_fn(|k| {
            let (clip, weight) = clips[k / 2];
            (pose(clip, k % 2), weight * [1.0 - phase.fract(), phase.fract()][k % 2])
        })
    }

    /// The posed vertices, in model space.
    pub fn vertices(&self, animation: AnimationState) -> Vec<DVec3> {
        let weights = self.weights(animation).map(|(pose, weight)| (&self.poses[pose], weight));
        let blended = |k: usize| weights.iter().map(|(pose, weight)| pose[k] * *weight).sum();
        (0..self.poses[0].len()).map(blended).collect()
    }
}

/// `Main` is the group's colour, and `Trim` is dark.
#[derive(Clone, Copy)]
pub(super) enum TubeMaterial {
    Main,
    Trim,
}

/// A tube's cross-section: the centre, half the width and half the depth.
pub(super) type CrossSection = (DVec3, f64, f64);

/// A tube with capped ends.
pub(super) struct MeshTube {
    material: TubeMaterial,
    sides: u32,
    width_axis: DVec3,
    sections: Vec<CrossSection>,
}

/// One pose of a figure.
#[derive(Default)]
pub(super) struct TubeModel(Vec<MeshTube>);

impl TubeModel {
    pub fn tube(
        &mut self,
        material: TubeMaterial,
        sides: u32,
        width_axis: DVec3,
        sections: &[CrossSection],
    ) {
        self.0.push(MeshTube { material, sides, width_axis, sections: sections.into() });
    }
}

impl MeshTube {
    /// A straight, three-sided copy, or `None` if the tube is too short to see from afar.
    fn low_detail(&self, at_rest: &Self) -> Option<Self> {
        let ends = |tube: &Self| [tube.sections[0].0, tube.sections[tube.sections.len() - 1].0];
        let sizes = self.sections.iter().map(|&(_, width, depth)| DVec2::new(width, depth));
        // A triangle round a circle sticks out farther than a square or hexagon, so it is shrunk.
        let size = 0.8 * sizes.sum::<DVec2>() / self.sections.len() as f64;
        let sections = ends(self).map(|end| (end, size.x, size.y)).into();
        let [start, end] = ends(at_rest);
        (start.distance(end) > MIN_LOD_TUBE_LENGTH).then_some(Self { sides: 3, sections, ..*self })
    }

    fn tessellate(&self, vertices: &mut Vec<DVec3>, triangles: &mut [Vec<[u32; 3]>; 2]) {
        let Self { material, sides, width_axis, ref sections } = *self;
        let (first, last) = (vertices.len() as u32, sections.len() - 1);
        let half_side = PI / f64::from(sides);
        for (k, &(centre, width, depth)) in sections.iter().enumerate() {
            let along = sections[last.min(k + 1)].0 - sections[k.saturating_sub(1)].0;
            let depth_axis = along.cross(width_axis).normalize();
            vertices.extend((0..sides).map(|side| {
                let (sine, cosine) = libm::sincos(f64::from(2 * side + 1) * half_side);
                centre
                    + (width_axis * width * cosine + depth_axis * depth * sine)
                        / libm::cos(half_side)
            }));
        }
        let corner = |section: usize, side: u32| first + section as u32 * sides + side % sides;
        let triangles = &mut triangles[material as usize];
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
