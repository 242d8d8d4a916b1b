//! The mesh of a level that is baked only where it has been visited.

use muster_geom::{DVec2, Point};

use super::{Mesh, Region};
use crate::level::Square;

/// A point this far beyond a polygon's edge tells what lies on the other side.
const PROBE_METRES: f64 = 0.01;

impl Mesh {
    /// Whether the ground is a level that is too large to be baked whole: for a person, more than about
    /// 900 m square. It is baked where agents come, or by
    /// [`Terrain::explore`](crate::Terrain::explore). The rest counts as open ground, at the height of
    /// its highest triangles.
    pub fn is_vast(&self) -> bool {
        self.surface.as_ref().is_some_and(|surface| surface.is_vast)
    }

    /// The squares whose bake may join a region to a goal that it does not lead to, nearest to the
    /// goal first. Only the highest storey is linked to unbaked ground, so the others end there.
    #[doc(hidden)]
    pub fn squares_that_may_join(&self, from: Region, goal: Point) -> Vec<Square> {
        let to = self.nearest_mesh_point(goal, None).map(|at| self.region_of(at));
        let Some((to, surface)) = to.filter(|&to| !self.leads(from, to)).zip(self.surface.as_ref())
        else {
            return Vec::new();
        };
        let (mut loose_ends, mut is_open) = ([Vec::<DVec2>::new(), Vec::new()], [false; 2]);
        for polygon in self.polygons.ids().map(|id| &self.polygons[id]) {
            let Some(side) = [from, to].iter().position(|&it| it == polygon.region) else {
                continue;
            };
            is_open[side] |= polygon.floor.is_none();
            let walls = polygon.sides().filter(|it| it.0.twin.is_none() && polygon.floor.is_some());
            let beyond = walls.map(|(edge, end)| {
                edge.from.midpoint(end)
                    - (end - edge.from).normalize_or_zero().perp() * PROBE_METRES
            });
            loose_ends[side].extend(beyond.filter(|&point| surface.is_unbaked_at(point)));
        }
        // A region that is baked all round has to find its own way out, if it has one.
        let mut points = match is_open.iter().position(|&it| !it) {
            Some(_) if (0..2).any(|side| !is_open[side] && loose_ends[side].is_empty()) => {
                Vec::new()
            }
            Some(side) => std::mem::take(&mut loose_ends[side]),
            None => loose_ends.concat(),
        };
        let rank = |point: &DVec2| (point.distance(goal.xy()).to_bits(), Square::at(*point));
        points.sort_by_key(rank);
        points.into_iter().map(Square::at).collect()
    }
}
