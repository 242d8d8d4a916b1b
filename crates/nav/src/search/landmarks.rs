//! Lower bounds on the length of a path, after Goldberg and Harrelson: two points are at least as
//! far apart as their distances from any landmark differ.

use std::sync::Arc;

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use super::queue::FastMap;
use super::shortest::SharedSearch;
use super::visibility::{self, ReflexCorner};
use crate::Mesh;
use crate::mesh::{EdgeId, MeshPoint, PolygonId};

const LANDMARK_COUNT: usize = 16;
/// Covers the rounding of a distance to 32 bits.
const ROUNDING_SHARE: f32 = 4.0 * f32::EPSILON;

type Distances = [f32; LANDMARK_COUNT];

/// The distances from the landmarks to each corner and polygon. Distances across regions are
/// infinite.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Landmarks {
    /// By corner, keyed by the wall that starts there.
    #[serde(serialize_with = "muster_store::sorted")]
    corners: FastMap<EdgeId, Distances>,
    /// By polygon, its centre and that centre's distances.
    centres: Vec<(DVec2, Distances)>,
}

/// A lower bound on the path length to one start, from that start's distances to the landmarks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LandmarkHeuristic {
    #[serde(with = "muster_store::shared")]
    landmarks: Arc<Landmarks>,
    from_start: Distances,
}

impl Landmarks {
    /// Picks the landmarks in the region with the most corners. Each landmark is the corner
    /// farthest from the earlier landmarks.
    pub fn of(mesh: &Mesh) -> Self {
        let mut reflex_corners: Vec<ReflexCorner> = ReflexCorner::all(mesh).collect();
        reflex_corners.sort_by_key(|reflex| mesh.region_of(reflex.mesh_point()));
        let regions = reflex_corners
            .chunk_by(|a, b| mesh.region_of(a.mesh_point()) == mesh.region_of(b.mesh_point()));
        let reflex_corners =
            regions.max_by_key(|reflex_corners| reflex_corners.len()).unwrap_or(&[]);
        let mut distances = vec![[f32::INFINITY; LANDMARK_COUNT]; reflex_corners.len()];
        let centre = |polygon| MeshPoint {
            point: plane::mean(mesh.polygons[polygon].edges.iter().map(|edge| edge.from)),
            polygon,
        };
        let polygon_centres: Vec<MeshPoint> = mesh.polygons.ids().map(centre).collect();
        let mut centres = vec![
            (DVec2::ZERO, [f32::INFINITY; LANDMARK_COUNT]);
            polygon_centres.last().map_or(0, |last| last.polygon.index() + 1)
        ];
        polygon_centres
            .iter()
            .for_each(|mesh_point| centres[mesh_point.polygon.index()].0 = mesh_point.point);
        for landmark in 0..LANDMARK_COUNT {
            let nearest = distances
                .iter()
                .map(|of_corner| of_corner.iter().copied().fold(f32::INFINITY, f32::min));
            let Some((_, &farthest)) =
                nearest.zip(reflex_corners).max_by(|a, b| a.0.total_cmp(&b.0))
            else {
                break;
            };
            let (costs, mut found) =
                SharedSearch::new(mesh, farthest.mesh_point(), farthest.point, None)
                    .finish(mesh, &polygon_centres);
            polygon_centres.iter().zip(costs).for_each(|(mesh_point, cost)| {
                centres[mesh_point.polygon.index()].1[landmark] = cost as f32
            });
            found.insert(farthest.wall, 0.0);
            for (reflex, of_corner) in reflex_corners.iter().zip(&mut distances) {
                of_corner[landmark] =
                    found.get(&reflex.wall).map_or(f32::INFINITY, |&distance| distance as f32);
            }
        }
        Self {
            corners: reflex_corners.iter().map(|reflex| reflex.wall).zip(distances).collect(),
            centres,
        }
    }

    pub(super) fn heuristic(
        self: &Arc<Self>,
        mesh: &Mesh,
        mesh_point: MeshPoint,
    ) -> LandmarkHeuristic {
        let mut from_start = [f32::INFINITY; LANDMARK_COUNT];
        visibility::reflex_corners_seen_from(mesh, mesh_point, |reflex| {
            let leg = reflex.point.distance(mesh_point.point) as f32;
            for (from_start, other) in
                from_start.iter_mut().zip(self.corners.get(&reflex.wall).into_iter().flatten())
            {
                *from_start = from_start.min(other + leg);
            }
        });
        // A corner is not visible from itself, so at a corner the distances found above would be
        // too long.
        let corners = (0..mesh.polygons[mesh_point.polygon].edges.len())
            .filter_map(|edge| ReflexCorner::at(mesh, EdgeId::new(mesh_point.polygon, edge)));
        let here = corners
            .filter(|reflex| reflex.point == mesh_point.point)
            .find_map(|reflex| self.corners.get(&reflex.wall));
        LandmarkHeuristic {
            landmarks: Arc::clone(self),
            from_start: here.copied().unwrap_or(from_start),
        }
    }
}

impl LandmarkHeuristic {
    /// A lower bound on the path from the start to the corner at which this wall starts.
    pub fn of_corner(&self, wall: EdgeId) -> f64 {
        self.landmarks.corners.get(&wall).map_or(0.0, |other| self.bound(other))
    }

    /// A lower bound on any path to the start that goes straight from `eye` through a window into a
    /// polygon.
    pub fn through(&self, eye: DVec2, [a, b]: [DVec2; 2], polygon: PolygonId) -> f64 {
        let (centre, other) = &self.landmarks.centres[polygon.index()];
        let farthest = a.distance_squared(*centre).max(b.distance_squared(*centre)).sqrt();
        plane::nearest_on_segment(eye, a, b).distance(eye) + self.bound(other) - farthest
    }

    fn bound(&self, other: &Distances) -> f64 {
        let bounds: Distances = std::array::from_fn(|k| {
            (self.from_start[k] - other[k]).abs() - ROUNDING_SHARE * (self.from_start[k] + other[k])
        });
        // An infinite distance makes its bound NaN, which is skipped. Positive floats compare as
        // their bits do, and integer comparisons vectorise.
        let max_bits =
            bounds.iter().map(|&bound| if bound > 0.0 { bound.to_bits() as i32 } else { 0 }).max();
        f32::from_bits(max_bits.unwrap_or(0) as u32).into()
    }
}
