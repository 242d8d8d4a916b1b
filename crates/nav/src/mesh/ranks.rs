//! Numbers for polygons that a snapshot can hold. A polygon's index depends on the order of past edits.
//! Its rank in the order of the tiles is the same in every mesh of that body on that terrain.

use muster_geom::DVec2;

use super::{Mesh, MeshPoint, PolygonId};

#[derive(Debug)]
pub(super) struct Ranks {
    in_order: Vec<PolygonId>,
    /// By a polygon's index.
    of_polygon: Vec<u32>,
}

#[doc(hidden)]
impl Mesh {
    pub fn rank_of(&self, mesh_point: MeshPoint) -> u32 {
        self.ranks().of_polygon.get(mesh_point.polygon.index()).copied().unwrap_or(u32::MAX)
    }

    /// The mesh point at a position in the polygon of this rank, if there is such a polygon.
    pub fn at_rank(&self, rank: u32, point: DVec2) -> Option<MeshPoint> {
        Some(MeshPoint { point, polygon: *self.ranks().in_order.get(rank as usize)? })
    }

    fn ranks(&self) -> &Ranks {
        self.ranks.get_or_init(|| {
            let (mut in_order, mut of_polygon) =
                (Vec::new(), vec![u32::MAX; self.polygons.index_count()]);
            self.root.leaves(self.root.bounds, &mut |_, leaf| in_order.extend(&leaf.polygons));
            (0..)
                .zip(&in_order)
                .for_each(|(rank, id): (u32, &PolygonId)| of_polygon[id.index()] = rank);
            Ranks { in_order, of_polygon }
        })
    }
}
