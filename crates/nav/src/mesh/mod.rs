//! The navigation mesh, and finding one's place on it.

mod polygons;

use std::sync::Arc;

use muster_geom::{Bounds, DVec2, Point, plane};

pub use self::polygons::Region;
pub(crate) use self::polygons::{Edge, Link, PolygonId, Polygons};
use crate::build::tiles::{Content, Site, Tile};
use crate::solid::Solid;
use crate::{Body, Ground, ObstacleId, build};

/// Where the centre of a body can be: convex polygons that keep its radius from every wall.
#[derive(Clone, Debug)]
pub struct Mesh {
    body: Body,
    edge: Option<Vec<DVec2>>,
    root: Tile,
    pub(crate) polygons: Polygons,
}

/// A point and the polygon that holds it. It is void once the mesh is rebuilt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// Where it is.
    pub point: DVec2,
    pub(crate) polygon: PolygonId,
}

impl Mesh {
    /// Whether a body centred on the point is clear of all walls.
    pub fn contains(&self, point: impl Into<Point>) -> bool {
        self.locate(point.into().xy()).is_some()
    }

    /// The nearest point of the mesh, unless the mesh is empty.
    pub fn nearest(&self, point: impl Into<Point>) -> Option<Point> {
        self.nearest_place(point.into().xy(), None).map(|place| place.point.into())
    }

    /// The corners of each polygon, anticlockwise.
    pub fn polygons(&self) -> impl Iterator<Item = Vec<Point>> {
        self.polygons.iter().map(|polygon| polygon.edges.iter().map(|e| e.from.into()).collect())
    }

    /// The body that it is for.
    pub fn body(&self) -> Body {
        self.body
    }

    #[doc(hidden)]
    pub fn locate(&self, point: DVec2) -> Option<Place> {
        let mut found = None;
        self.root.leaves(Bounds { min: point, max: point }, &mut |_, ids| {
            found = found.or_else(|| ids.iter().find(|&&id| self.polygons[id].contains(point)));
        });
        found.map(|&polygon| Place { point, polygon })
    }

    /// The nearest place of the whole mesh, or of one region.
    #[doc(hidden)]
    pub fn nearest_place(&self, point: DVec2, region: Option<Region>) -> Option<Place> {
        let here = self.locate(point);
        here.filter(|&place| region.is_none_or(|wanted| wanted == self.region(place))).or_else(
            || {
                let mut best = (f64::INFINITY, None);
                self.nearest_edge(&self.root, point, region, &mut best);
                best.1.map(|place| self.just_inside(place))
            },
        )
    }

    #[doc(hidden)]
    pub fn region(&self, place: Place) -> Region {
        self.polygons[place.polygon].region
    }

    pub(crate) fn just_inside(&self, place: Place) -> Place {
        Place { point: self.polygons[place.polygon].just_inside(place.point), ..place }
    }

    fn nearest_edge(
        &self,
        tile: &Tile,
        point: DVec2,
        region: Option<Region>,
        best: &mut (f64, Option<Place>),
    ) {
        if tile.bounds.distance(point) >= best.0 {
            return;
        }
        match &tile.content {
            Content::Quarters(quarters) => {
                let mut by_distance = quarters.each_ref().map(|q| (q.bounds.distance(point), q));
                by_distance.sort_by(|a, b| a.0.total_cmp(&b.0));
                by_distance.iter().for_each(|(_, q)| self.nearest_edge(q, point, region, best));
            }
            Content::Polygons(ids) => {
                let wanted =
                    |id: &&PolygonId| region.is_none_or(|r| r == self.polygons[**id].region);
                for &polygon in ids.iter().filter(wanted) {
                    for (edge, to) in self.polygons[polygon].sides() {
                        let near = plane::nearest_on_segment(point, edge.from, to);
                        if near.distance(point) < best.0 {
                            *best = (near.distance(point), Some(Place { point: near, polygon }));
                        }
                    }
                }
            }
        }
    }

    /// A mesh that has yet to be built by `rebuild`.
    pub(crate) fn new(ground: &Ground, body: Body) -> Self {
        let (root, polygons) = (Tile::root(), Polygons::default());
        let mut mesh = Self { body, edge: ground.edge(), root, polygons };
        ground.solids().iter().for_each(|solid| mesh.add(None, solid));
        mesh
    }

    pub(crate) fn add(&mut self, owner: impl Into<Option<ObstacleId>>, solid: &Solid) {
        if solid.blocks(self.body) {
            for piece in build::pieces(owner.into(), solid, self.body.radius) {
                self.root.add(&Arc::new(piece));
            }
        }
    }

    pub(crate) fn remove(&mut self, owner: ObstacleId) {
        self.root.remove(owner);
    }

    pub(crate) fn rebuild(&mut self) {
        let (edge, radius) = (self.edge.as_deref(), self.body.radius);
        if self.root.rebuild(&mut Site { edge, radius, polygons: &mut self.polygons }) {
            self.polygons.number_regions();
        }
    }
}
