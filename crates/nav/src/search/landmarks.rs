//! Lower bounds on the length of a path, after Goldberg and Harrelson: two points are at least as
//! far apart as their distances from any landmark differ.

use super::shortest::SharedSearch;
use super::visibility::ReflexCorner;
use crate::Mesh;

const LANDMARK_COUNT: usize = 16;
/// Covers the rounding of a distance to 32 bits.
const ROUNDING_SHARE: f32 = 4.0 * f32::EPSILON;

/// A point's distances from the landmarks. Distances across regions are infinite.
pub(super) type Distances = [f32; LANDMARK_COUNT];

/// The distances of each corner.
#[derive(Debug)]
pub(super) struct Landmarks(Vec<Distances>);

impl Landmarks {
    /// Picks the landmarks in the region with the most corners. Each landmark is the corner
    /// farthest from the earlier landmarks.
    pub fn of(mesh: &Mesh, corners: &[ReflexCorner]) -> Self {
        let region = |&index: &usize| mesh.region_of(corners[index].mesh_point());
        let mut indices: Vec<usize> = (0..corners.len()).collect();
        indices.sort_by_key(region);
        let regions = indices.chunk_by(|a, b| region(a) == region(b));
        let candidates = regions.max_by_key(|indices| indices.len()).unwrap_or(&[]);
        let mut distances = vec![[f32::INFINITY; LANDMARK_COUNT]; corners.len()];
        for landmark in 0..LANDMARK_COUNT {
            let nearest = |index: usize| distances[index].into_iter().fold(f32::INFINITY, f32::min);
            let Some(&farthest) =
                candidates.iter().max_by(|&&a, &&b| nearest(a).total_cmp(&nearest(b)))
            else {
                break;
            };
            let farthest = corners[farthest];
            let mut found = SharedSearch::new(mesh, farthest.mesh_point(), farthest.point, None)
                .corner_costs(mesh);
            found.insert(farthest.wall, 0.0);
            for (corner, distances) in corners.iter().zip(&mut distances) {
                distances[landmark] =
                    found.get(&corner.wall).map_or(f32::INFINITY, |&it| it as f32);
            }
        }
        Self(distances)
    }

    /// The distances of a point that sees just these corners, each from this far.
    pub fn distances_to(&self, seen: impl Iterator<Item = (u32, f64)>) -> Distances {
        seen.fold([f32::INFINITY; LANDMARK_COUNT], |least, (corner, leg)| {
            std::array::from_fn(|k| least[k].min(self.0[corner as usize][k] + leg as f32))
        })
    }

    /// A lower bound on the path from a corner to the point with these distances.
    #[inline]
    pub fn least_distance(&self, corner: usize, other: &Distances) -> f64 {
        let own = &self.0[corner];
        let bounds: Distances = std::array::from_fn(|k| {
            (own[k] - other[k]).abs() - ROUNDING_SHARE * (own[k] + other[k])
        });
        // An infinite distance makes its bound NaN, which is skipped. Positive floats compare as
        // their bits do, and integer comparisons vectorise.
        let max_bits =
            bounds.iter().map(|&bound| if bound > 0.0 { bound.to_bits() as i32 } else { 0 }).max();
        f32::from_bits(max_bits.unwrap_or(0) as u32).into()
    }
}
