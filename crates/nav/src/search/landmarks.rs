//! Lower bounds on the length of a way, after Goldberg and Harrelson: two points are at least as far
//! apart as their distances from any landmark differ.

use std::sync::Arc;

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use super::queue::Table;
use super::shortest::SharedSearch;
use super::sight::{self, Jut};
use crate::Mesh;
use crate::mesh::{EdgeId, MeshPoint, PolygonId};

const COUNT: usize = 16;
/// Covers the rounding of a distance to 32 bits, as a share of it.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

type Distances = [f32; COUNT];

/// Distances are infinite across regions.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Landmarks {
    /// By the wall that starts at each.
    #[serde(serialize_with = "muster_store::sorted")]
    corners: Table<EdgeId, Distances>,
    /// By polygon, its middle and the distances of that.
    middles: Vec<(DVec2, Distances)>,
}

/// The distances of one point.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Bearings {
    #[serde(with = "muster_store::shared")]
    landmarks: Arc<Landmarks>,
    own: Distances,
}

impl Landmarks {
    /// Each is the corner farthest from those before it, in the region that has the most corners.
    pub fn of(mesh: &Mesh) -> Self {
        let mut juts: Vec<Jut> = Jut::all(mesh).collect();
        juts.sort_by_key(|jut| mesh.region_of(jut.place()));
        let regions = juts.chunk_by(|a, b| mesh.region_of(a.place()) == mesh.region_of(b.place()));
        let juts = regions.max_by_key(|juts| juts.len()).unwrap_or(&[]);
        let mut distances = vec![[f32::INFINITY; COUNT]; juts.len()];
        let middle = |polygon| MeshPoint {
            point: plane::mean(mesh.polygons[polygon].edges.iter().map(|edge| edge.from)),
            polygon,
        };
        let places: Vec<MeshPoint> = mesh.polygons.ids().map(middle).collect();
        let mut middles = vec![
            (DVec2::ZERO, [f32::INFINITY; COUNT]);
            places.last().map_or(0, |last| last.polygon.index() + 1)
        ];
        places.iter().for_each(|place| middles[place.polygon.index()].0 = place.point);
        for landmark in 0..COUNT {
            let nearest =
                distances.iter().map(|all| all.iter().copied().fold(f32::INFINITY, f32::min));
            let Some((_, &farthest)) = nearest.zip(juts).max_by(|a, b| a.0.total_cmp(&b.0)) else {
                break;
            };
            let (costs, mut found) =
                SharedSearch::new(mesh, farthest.place(), farthest.point, None)
                    .finish(mesh, &places);
            places
                .iter()
                .zip(costs)
                .for_each(|(place, cost)| middles[place.polygon.index()].1[landmark] = cost as f32);
            found.insert(farthest.wall, 0.0);
            for (jut, all) in juts.iter().zip(&mut distances) {
                all[landmark] =
                    found.get(&jut.wall).map_or(f32::INFINITY, |&distance| distance as f32);
            }
        }
        Self { corners: juts.iter().map(|jut| jut.wall).zip(distances).collect(), middles }
    }

    pub(super) fn bearings(self: &Arc<Self>, mesh: &Mesh, place: MeshPoint) -> Bearings {
        let mut own = [f32::INFINITY; COUNT];
        sight::juts_seen_from(mesh, place, |jut| {
            let leg = jut.point.distance(place.point) as f32;
            for (own, theirs) in
                own.iter_mut().zip(self.corners.get(&jut.wall).into_iter().flatten())
            {
                *own = own.min(theirs + leg);
            }
        });
        // A corner does not see itself, so at a landmark its own distance would be too long.
        let corners = (0..mesh.polygons[place.polygon].edges.len())
            .filter_map(|edge| Jut::at(mesh, EdgeId::new(place.polygon, edge)));
        let here = corners
            .filter(|jut| jut.point == place.point)
            .find_map(|jut| self.corners.get(&jut.wall));
        Bearings { landmarks: Arc::clone(self), own: here.copied().unwrap_or(own) }
    }
}

impl Bearings {
    /// No way from the point to the corner at which this wall starts is shorter.
    pub fn of_corner(&self, wall: EdgeId) -> f64 {
        self.landmarks.corners.get(&wall).map_or(0.0, |theirs| self.bound(theirs))
    }

    /// No way to the point is shorter that goes straight from `eye` through a window into a polygon.
    pub fn through(&self, eye: DVec2, [a, b]: [DVec2; 2], polygon: PolygonId) -> f64 {
        let (middle, theirs) = &self.landmarks.middles[polygon.index()];
        let farthest = a.distance_squared(*middle).max(b.distance_squared(*middle)).sqrt();
        plane::nearest_on_segment(eye, a, b).distance(eye) + self.bound(theirs) - farthest
    }

    fn bound(&self, theirs: &Distances) -> f64 {
        let bounds: Distances = std::array::from_fn(|k| {
            (self.own[k] - theirs[k]).abs() - ROUNDING * (self.own[k] + theirs[k])
        });
        // With an infinite distance the bound is not a number, and is passed over. Bits compare as
        // positive numbers do, and in vectors.
        let most =
            bounds.iter().map(|&bound| if bound > 0.0 { bound.to_bits() as i32 } else { 0 }).max();
        f32::from_bits(most.unwrap_or(0) as u32).into()
    }
}
