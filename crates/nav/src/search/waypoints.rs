//! The mesh's visibility graph, for programs that run their own searches.

use muster_geom::Point;

use super::queue::FastMap;
use super::visibility::{self, ReflexCorner};
use crate::Mesh;

/// The corners that jut into a mesh, and the straight legs between them that a shortest path could
/// take. Once a start and a goal are joined to the waypoints that they see, the graph holds every
/// shortest path. It ignores costs and links.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaypointGraph {
    /// The waypoints.
    pub points: Vec<Point>,
    /// Pairs of indices into `points`, the lower first. Each leg can be walked both ways.
    pub legs: Vec<[usize; 2]>,
}

impl Mesh {
    /// Builds the graph of the mesh's corners.
    pub fn waypoint_graph(&self) -> WaypointGraph {
        let reflex_corners: Vec<ReflexCorner> = ReflexCorner::all(self).collect();
        let index_of: FastMap<_, usize> =
            reflex_corners.iter().map(|reflex| reflex.wall).zip(0..).collect();
        let mut legs = Vec::new();
        for (index, from) in reflex_corners.iter().enumerate() {
            visibility::polygons_seen_from(self, from.mesh_point(), |polygon, cone| {
                for to in visibility::reflex_corners_in(self, polygon, from.point, cone) {
                    let is_taut =
                        [from, &to].iter().all(|end| end.is_grazed(to.point - from.point));
                    let other = index_of.get(&to.wall).filter(|_| is_taut);
                    legs.extend(other.map(|&other| [index.min(other), index.max(other)]));
                }
            });
        }
        legs.sort_unstable();
        legs.dedup();
        WaypointGraph {
            points: reflex_corners
                .iter()
                .map(|reflex| self.point_of(reflex.mesh_point()))
                .collect(),
            legs,
        }
    }
}
