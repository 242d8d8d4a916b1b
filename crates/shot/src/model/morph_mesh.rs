//! A mesh that is animated by blending a few morph targets, and is modelled from tubes.

use std::f64::consts::PI;

use glam::{DAffine3, DVec2, DVec3};

use super::{MorphLayout, MorphWeights, Submesh};

/// A planted foot moves linearly from each pose to the next, and so does not slide.
pub const POSES_PER_STRIDE: usize = 6;
/// The poses from the start to the end of an action's clip.
pub const POSES_PER_ACTION: usize = 8;
/// The low-detail mesh leaves out tubes shorter than this fraction of the model's size.
const MIN_LOD_TUBE_LENGTH: f64 = 0.14;

/// A mesh and its morph targets.
#[derive(Clone, Debug)]
pub struct MorphMesh {
    /// The vertices at rest, and then in each other pose of the layout.
    pub poses: Vec<Vec<DVec3>>,
    pub(super) layout: MorphLayout,
    main_triangles: Vec<[u32; 3]>,
    trim_triangles: Vec<[u32; 3]>,
}

impl MorphMesh {
    /// Every pose has the same tubes in the same order. The first is the rest pose.
    pub(super) fn new(tube_poses: &[TubeModel], layout: MorphLayout) -> Self {
        let (mut poses, mut triangles) = (Vec::new(), Default::default());
        for TubeModel(tubes) in tube_poses {
            triangles = Default::default();
            let vertices = poses.push_mut(Vec::new());
            tubes.iter().for_each(|tube| tube.tessellate(vertices, &mut triangles));
        }
        let [main_triangles, trim_triangles] = triangles;
        Self { poses, layout, main_triangles, trim_triangles }
    }

    /// Like `new`, with about a fifth of the triangles.
    pub(super) fn low_detail(tube_poses: &[TubeModel], layout: MorphLayout) -> Self {
        let low_detail = |TubeModel(tubes): &TubeModel| {
            let pairs = tubes.iter().zip(&tube_poses[0].0);
            TubeModel(pairs.filter_map(|(tube, at_rest)| tube.low_detail(at_rest)).collect())
        };
        Self::new(&tube_poses.iter().map(low_detail).collect::<Vec<_>>(), layout)
    }

    /// The submesh in the group's colour, and the dark trim.
    pub fn submeshes(&self) -> [Submesh<'_>; 2] {
        [(&self.main_triangles, false), (&self.trim_triangles, true)]
            .map(|(triangles, is_trim)| Submesh { triangles, first_vertex: 0, is_trim })
    }

    /// The posed vertices, in model space.
    pub fn vertices(&self, weights: &MorphWeights) -> Vec<DVec3> {
        (0..self.poses[0].len()).map(|k| weights.blend(|pose| self.poses[pose][k])).collect()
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

    /// Moves the tubes' centre lines. The tubes keep their thickness.
    pub fn transformed(mut self, transform: DAffine3) -> Self {
        for tube in &mut self.0 {
            tube.width_axis = transform.transform_vector3(tube.width_axis).normalize();
            tube.sections.iter_mut().for_each(|it| it.0 = transform.transform_point3(it.0));
        }
        self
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
