//! Finding one's place on the mesh.

use std::num::NonZeroU32;

use muster_geom::{Bounds, DVec2, Point, plane};
use serde::{Deserialize, Serialize};

use super::{Mesh, PolygonId, Region};
use crate::build::snap;
use crate::build::tiles::{Content, Tile};

/// In looking for the nearest place, a metre up or down counts as this many across: a point beside a
/// bridge's railing belongs to the bridge, and not to the road below it.
const STOREY_BIAS: f64 = 4.0;

/// A point and the polygon that holds it. It may be void once the mesh is rebuilt.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeshPoint {
    /// Where it is.
    pub point: DVec2,
    #[serde(serialize_with = "muster_store::unhashed")]
    pub(crate) polygon: PolygonId,
}

/// The polygon of a [`MeshPoint`], for those who keep its point themselves.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PolygonRef {
    /// One more than the polygon's index, so that an `Option` of it takes no more room.
    #[serde(serialize_with = "muster_store::unhashed")]
    polygon: NonZeroU32,
}

impl PolygonRef {
    /// That of a place.
    #[inline]
    pub fn of(place: MeshPoint) -> Self {
        Self { polygon: NonZeroU32::MIN.saturating_add(place.polygon.0) }
    }

    /// The place again.
    #[inline]
    pub fn at(self, point: DVec2) -> MeshPoint {
        MeshPoint { point, polygon: PolygonId(self.polygon.get() - 1) }
    }
}

#[doc(hidden)]
impl Mesh {
    pub fn locate(&self, point: impl Into<Point>) -> Option<MeshPoint> {
        let point = point.into();
        self.best_at(point, |place| self.is_on_storey(place, point.z()))
    }

    /// The same place after a rebuild, where `z` is its height.
    pub fn relocate(&self, place: MeshPoint, z: f64) -> Option<MeshPoint> {
        let still_holds =
            self.polygons.get(place.polygon).is_some_and(|polygon| polygon.contains(place.point));
        Some(place)
            .filter(|&place| still_holds && self.is_on_storey(place, Some(z)))
            .or_else(|| self.locate(Point::on(place.point, Some(z))))
    }

    /// The nearest place of the whole mesh, or the nearest that can be reached from a region.
    pub fn nearest_mesh_point(
        &self,
        point: impl Into<Point>,
        from: Option<Region>,
    ) -> Option<MeshPoint> {
        let point = point.into();
        let is_wanted = |polygon: PolygonId| {
            from.is_none_or(|from| self.leads(from, self.polygons[polygon].region))
        };
        let here = self.best_at(point, |place| is_wanted(place.polygon));
        if here.is_some_and(|place| self.is_on_storey(place, point.z())) {
            return here;
        }
        let mut best = (here.map_or(f64::INFINITY, |place| self.remoteness(place, point)), here);
        self.nearest_edge(&self.root, point, &is_wanted, &mut best);
        best.1.map(|place| self.just_inside(place))
    }

    pub fn region_of(&self, place: MeshPoint) -> Region {
        self.polygons[place.polygon].region
    }

    #[inline]
    pub fn is_level(&self) -> bool {
        self.surface.is_some()
    }

    /// The z of the ground at a place.
    #[inline]
    pub fn height(&self, place: MeshPoint) -> f64 {
        let floor = self.surface.as_ref().zip(self.polygons[place.polygon].floor.as_ref());
        floor.map_or(0.0, |(surface, floor)| surface.height(floor, place.point))
    }

    /// The place as a point, with a z if this is a level.
    pub fn point_of(&self, place: MeshPoint) -> Point {
        Point::on(place.point, self.is_level().then(|| self.height(place)))
    }

    /// Storeys are at least a body's height apart. Flat ground has only one.
    #[inline]
    pub fn is_on_storey(&self, place: MeshPoint, z: Option<f64>) -> bool {
        !self.is_level()
            || z.is_none_or(|z| (self.height(place) - z).abs() <= self.body.height / 2.0)
    }

    pub(crate) fn just_inside(&self, place: MeshPoint) -> MeshPoint {
        MeshPoint { point: self.polygons[place.polygon].just_inside(place.point), ..place }
    }

    /// The nearest point of the mesh's grid, unless a wall is in between.
    pub(crate) fn on_grid(&self, place: MeshPoint) -> MeshPoint {
        let sight = self.raycast_from(place, snap(place.point));
        if sight.is_clear() { sight.end } else { place }
    }

    /// Visits each polygon that holds the point, on any storey.
    pub(crate) fn places_at(&self, point: DVec2, mut visit: impl FnMut(MeshPoint)) {
        self.root.leaves(Bounds { min: point, max: point }, &mut |_, leaf| {
            let holding = leaf.polygons.iter().filter(|&&id| self.polygons[id].contains(point));
            holding
                .take(if self.is_level() { usize::MAX } else { 1 })
                .for_each(|&polygon| visit(MeshPoint { point, polygon }));
        });
    }

    /// Of the wanted places at a point, the nearest to its z, or else the lowest.
    fn best_at(&self, point: Point, is_wanted: impl Fn(MeshPoint) -> bool) -> Option<MeshPoint> {
        let mut best = (f64::INFINITY, None);
        self.places_at(point.xy(), |place| {
            let height = self.height(place);
            let rank = point.z().map_or(height, |z| (height - z).abs());
            if rank < best.0 && is_wanted(place) {
                best = (rank, Some(place));
            }
        });
        best.1
    }

    fn remoteness(&self, place: MeshPoint, point: Point) -> f64 {
        let rise = point.z().filter(|_| self.is_level()).map_or(0.0, |z| self.height(place) - z);
        (place.point - point.xy()).extend(STOREY_BIAS * rise).length()
    }

    fn nearest_edge(
        &self,
        tile: &Tile,
        point: Point,
        is_wanted: &impl Fn(PolygonId) -> bool,
        best: &mut (f64, Option<MeshPoint>),
    ) {
        if tile.bounds.distance(point.xy()) >= best.0 {
            return;
        }
        match &tile.content {
            Content::Quarters(quarters) => {
                let mut by_distance =
                    quarters.each_ref().map(|q| (q.bounds.distance(point.xy()), q));
                by_distance.sort_by(|a, b| a.0.total_cmp(&b.0));
                by_distance.iter().for_each(|(_, q)| self.nearest_edge(q, point, is_wanted, best));
            }
            Content::Leaf(leaf) => {
                for &polygon in leaf.polygons.iter().filter(|&&polygon| is_wanted(polygon)) {
                    for (edge, to) in self.polygons[polygon].sides() {
                        let place = MeshPoint {
                            point: plane::nearest_on_segment(point.xy(), edge.from, to),
                            polygon,
                        };
                        if place.point.distance(point.xy()) < best.0
                            && self.remoteness(place, point) < best.0
                        {
                            *best = (self.remoteness(place, point), Some(place));
                        }
                    }
                }
            }
        }
    }
}
