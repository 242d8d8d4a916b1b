//! Lower bounds on the length of a way, after Goldberg and Harrelson: two points are at least as far
//! apart as their distances from any landmark differ.

use std::sync::Arc;

use super::queue::Table;
use super::shortest::SharedSearch;
use super::sight::{self, Jut};
use crate::Mesh;
use crate::mesh::{EdgeId, Place};

const COUNT: usize = 16;
/// Covers the rounding of a distance to 32 bits, as a share of it.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

type Distances = [f32; COUNT];

/// Each corner's distances, by the wall that starts at it. They are infinite across regions.
#[derive(Debug)]
pub(crate) struct Landmarks(Table<EdgeId, Distances>);

/// The distances of one point.
#[derive(Clone, Debug)]
pub(super) struct Bearings {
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
        for landmark in 0..COUNT {
            let nearest =
                distances.iter().map(|all| all.iter().copied().fold(f32::INFINITY, f32::min));
            let Some((_, &farthest)) = nearest.zip(juts).max_by(|a, b| a.0.total_cmp(&b.0)) else {
                break;
            };
            let mut found =
                SharedSearch::new(mesh, farthest.place(), farthest.point, None).finish(mesh);
            found.insert(farthest.wall, 0.0);
            for (jut, all) in juts.iter().zip(&mut distances) {
                all[landmark] =
                    found.get(&jut.wall).map_or(f32::INFINITY, |&distance| distance as f32);
            }
        }
        Self(juts.iter().map(|jut| jut.wall).zip(distances).collect())
    }

    pub(super) fn bearings(self: &Arc<Self>, mesh: &Mesh, place: Place) -> Bearings {
        let mut own = [f32::INFINITY; COUNT];
        sight::juts_seen_from(mesh, place, |jut| {
            let leg = jut.point.distance(place.point) as f32;
            for (own, theirs) in own.iter_mut().zip(self.0.get(&jut.wall).into_iter().flatten()) {
                *own = own.min(theirs + leg);
            }
        });
        // A corner does not see itself, so at a landmark its own distance would be too long.
        let corners = (0..mesh.polygons[place.polygon].edges.len())
            .filter_map(|edge| Jut::at(mesh, EdgeId::new(place.polygon, edge)));
        let here =
            corners.filter(|jut| jut.point == place.point).find_map(|jut| self.0.get(&jut.wall));
        Bearings { landmarks: Arc::clone(self), own: here.copied().unwrap_or(own) }
    }
}

impl Bearings {
    /// No way from the point to the corner at which this wall starts is shorter.
    pub fn least_distance(&self, wall: EdgeId) -> f64 {
        let pairs = self.own.iter().zip(self.landmarks.0.get(&wall).into_iter().flatten());
        // With an infinite distance the bound is not a number, and is passed over.
        let bounds = pairs.map(|(own, theirs)| (own - theirs).abs() - ROUNDING * (own + theirs));
        bounds.fold(0.0, |most, bound| if bound > most { bound } else { most }).into()
    }
}
