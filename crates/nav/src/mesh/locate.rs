//! Locates points on the mesh.

use std::num::NonZeroU32;

use muster_geom::{Bounds, DVec2, Point, plane};

use super::{Mesh, PolygonId, Region};
use crate::build::snap;
use crate::build::tiles::{MeshTile, TileContent};

/// In the search for the nearest mesh point, height counts this many times as much as horizontal
/// distance. So a point beside a bridge's railing belongs to the bridge, and not to the road below.
const HEIGHT_WEIGHT: f64 = 4.0;

/// A point, and the mesh's polygon that contains it. A rebuild of the mesh may invalidate it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshPoint {
    /// The position, as seen from above.
    pub point: DVec2,
    pub(crate) polygon: PolygonId,
}

/// The polygon of a [`MeshPoint`], for callers that store the position separately.
#[derive(Clone, Copy, Debug)]
pub struct PolygonRef {
    /// The polygon's index plus one, so that an `Option<PolygonRef>` is no larger.
    polygon: NonZeroU32,
}

impl PolygonRef {
    /// The polygon of a mesh point.
    #[inline]
    pub fn of(mesh_point: MeshPoint) -> Self {
        Self { polygon: NonZeroU32::MIN.saturating_add(mesh_point.polygon.0) }
    }

    /// The mesh point at a position in this polygon.
    #[inline]
    pub fn at(self, point: DVec2) -> MeshPoint {
        MeshPoint { point, polygon: PolygonId(self.polygon.get() - 1) }
    }
}

#[doc(hidden)]
impl Mesh {
    pub fn locate(&self, point: impl Into<Point>) -> Option<MeshPoint> {
        let point = point.into();
        self.best_at(point, |mesh_point| self.is_on_storey(mesh_point, point.z()))
    }

    /// Finds a mesh point again after a rebuild. `z` is the height that the point had.
    pub fn relocate(&self, mesh_point: MeshPoint, z: f64) -> Option<MeshPoint> {
        // On an edge, the choice between two polygons must not depend on which of them got the old index.
        let still_contains =
            self.polygons.get(mesh_point.polygon).is_some() && self.depth(mesh_point) > 0.0;
        Some(mesh_point)
            .filter(|&mesh_point| still_contains && self.is_on_storey(mesh_point, Some(z)))
            .or_else(|| self.locate(Point::on(mesh_point.point, Some(z))))
    }

    /// The nearest point of the whole mesh, or the nearest point that can be reached `from` a
    /// region.
    pub fn nearest_mesh_point(
        &self,
        point: impl Into<Point>,
        from: Option<Region>,
    ) -> Option<MeshPoint> {
        let point = point.into();
        let is_wanted = |polygon: PolygonId| {
            from.is_none_or(|from| self.leads(from, self.polygons[polygon].region))
        };
        let here = self.best_at(point, |mesh_point| is_wanted(mesh_point.polygon));
        if here.is_some_and(|mesh_point| self.is_on_storey(mesh_point, point.z())) {
            return here;
        }
        let mut best = (
            here.map_or(f64::INFINITY, |mesh_point| self.weighted_distance(mesh_point, point)),
            here,
        );
        self.nearest_edge(&self.root, point, &is_wanted, &mut best);
        best.1.map(|mesh_point| self.just_inside(mesh_point))
    }

    pub fn region_of(&self, mesh_point: MeshPoint) -> Region {
        self.polygons[mesh_point.polygon].region
    }

    #[inline]
    pub fn is_level(&self) -> bool {
        self.surface.is_some()
    }

    /// The z of the ground at a mesh point.
    #[inline]
    pub fn height(&self, mesh_point: MeshPoint) -> f64 {
        let Some(surface) = &self.surface else { return 0.0 };
        match &self.polygons[mesh_point.polygon].floor {
            Some(floor) => floor.height(mesh_point.point),
            None => surface.top_at(mesh_point.point).unwrap_or(0.0),
        }
    }

    /// A mesh point as a [`Point`], with a z if the ground is a level.
    pub fn point_of(&self, mesh_point: MeshPoint) -> Point {
        Point::on(mesh_point.point, self.is_level().then(|| self.height(mesh_point)))
    }

    /// Whether the mesh point is on the storey at height `z`. Storeys are at least a body's height
    /// apart. Flat ground has only one, and ground that is not baked may be any.
    #[inline]
    pub fn is_on_storey(&self, mesh_point: MeshPoint, z: Option<f64>) -> bool {
        !self.is_level()
            || self.polygons[mesh_point.polygon].floor.is_none()
            || z.is_none_or(|z| (self.height(mesh_point) - z).abs() <= self.body.height / 2.0)
    }

    pub(crate) fn just_inside(&self, mesh_point: MeshPoint) -> MeshPoint {
        MeshPoint {
            point: self.polygons[mesh_point.polygon].just_inside(mesh_point.point),
            ..mesh_point
        }
    }

    /// The nearest point of the mesh's grid, or the same point if a wall is in between.
    pub(crate) fn on_grid(&self, mesh_point: MeshPoint) -> MeshPoint {
        let ray = self.raycast_from(mesh_point, snap(mesh_point.point));
        if ray.is_clear() { ray.end } else { mesh_point }
    }

    /// Visits the mesh point of each storey at a position.
    pub(crate) fn mesh_points_at(&self, point: DVec2, mut visit: impl FnMut(MeshPoint)) {
        self.root.leaves(Bounds { min: point, max: point }, &mut |_, leaf| {
            // The margin leaves it to the polygon whether a point that rounding has put just outside counts.
            let near = Bounds { min: point - 1e-6, max: point + 1e-6 };
            let candidates =
                leaf.polygons.iter().zip(&leaf.bounds).filter(|(_, bounds)| bounds.touches(near));
            let containing =
                candidates.map(|(id, _)| id).filter(|&&id| self.polygons[id].contains(point));
            containing
                .take(if self.is_level() { usize::MAX } else { 1 })
                .for_each(|&polygon| visit(MeshPoint { point, polygon }));
        });
    }

    /// Of the wanted mesh points at a position, the nearest to the point's z, or the lowest if
    /// there is no z.
    fn best_at(&self, point: Point, is_wanted: impl Fn(MeshPoint) -> bool) -> Option<MeshPoint> {
        let mut best = (f64::INFINITY, None);
        self.mesh_points_at(point.xy(), |mesh_point| {
            let height = self.height(mesh_point);
            let rank = point.z().map_or(height, |z| (height - z).abs());
            if rank < best.0 && is_wanted(mesh_point) {
                best = (rank, Some(mesh_point));
            }
        });
        best.1
    }

    fn weighted_distance(&self, mesh_point: MeshPoint, point: Point) -> f64 {
        let rise =
            point.z().filter(|_| self.is_level()).map_or(0.0, |z| self.height(mesh_point) - z);
        (mesh_point.point - point.xy()).extend(HEIGHT_WEIGHT * rise).length()
    }

    fn nearest_edge(
        &self,
        tile: &MeshTile,
        point: Point,
        is_wanted: &impl Fn(PolygonId) -> bool,
        best: &mut (f64, Option<MeshPoint>),
    ) {
        if tile.bounds.distance(point.xy()) >= best.0 {
            return;
        }
        match &tile.content {
            TileContent::Quarters(quarters) => {
                let mut by_distance =
                    quarters.each_ref().map(|q| (q.bounds.distance(point.xy()), q));
                by_distance.sort_by(|a, b| a.0.total_cmp(&b.0));
                by_distance.iter().for_each(|(_, q)| self.nearest_edge(q, point, is_wanted, best));
            }
            TileContent::Leaf(leaf) => {
                for (&polygon, bounds) in leaf.polygons.iter().zip(&leaf.bounds) {
                    if bounds.distance(point.xy()) > best.0 || !is_wanted(polygon) {
                        continue;
                    }
                    for (edge, to) in self.polygons[polygon].sides() {
                        let mesh_point = MeshPoint {
                            point: plane::nearest_on_segment(point.xy(), edge.from, to),
                            polygon,
                        };
                        if mesh_point.point.distance(point.xy()) < best.0
                            && self.weighted_distance(mesh_point, point) < best.0
                        {
                            *best = (self.weighted_distance(mesh_point, point), Some(mesh_point));
                        }
                    }
                }
            }
        }
    }
}
