//! The mesh's corners as a graph, for engines that search one themselves.

use muster_geom::Point;

use super::queue::Table;
use super::sight::{self, Jut};
use crate::Mesh;

/// The corners that jut into a mesh, and the straight legs between them that a shortest way could
/// take. With a start and a goal joined to the waypoints that they see, it holds every shortest way.
/// It knows nothing of costs and links.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaypointGraph {
    /// The waypoints.
    pub points: Vec<Point>,
    /// Pairs of indices into `points`, the lower first. Each can be walked both ways.
    pub legs: Vec<[usize; 2]>,
}

impl Mesh {
    /// Builds the graph of its corners.
    pub fn waypoint_graph(&self) -> WaypointGraph {
        let juts: Vec<Jut> = Jut::all(self).collect();
        let index_of: Table<_, usize> = juts.iter().map(|jut| jut.wall).zip(0..).collect();
        let mut legs = Vec::new();
        for (index, from) in juts.iter().enumerate() {
            sight::juts_seen_from(self, from.place(), |to| {
                let is_taut = [from, &to].iter().all(|end| end.is_grazed(to.point - from.point));
                let other = index_of.get(&to.wall).filter(|_| is_taut);
                legs.extend(other.map(|&other| [index.min(other), index.max(other)]));
            });
        }
        legs.sort_unstable();
        legs.dedup();
        WaypointGraph { points: juts.iter().map(|jut| self.point_of(jut.place())).collect(), legs }
    }
}
