//! The public queries on a mesh, other than path searches.

use muster_geom::{Point, Random, plane};

use super::{Mesh, MeshPoint, PolygonId, Region};

/// Where a ray along the mesh meets a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Where the body's centre stops.
    pub point: Point,
    /// The unit vector out of the wall; zero if the ray starts off the mesh.
    pub normal: [f64; 2],
}

impl Mesh {
    /// Whether a body centred on the point is clear of all walls.
    pub fn contains(&self, point: impl Into<Point>) -> bool {
        self.locate(point).is_some()
    }

    /// The nearest point of the mesh, unless the mesh is empty.
    pub fn nearest(&self, point: impl Into<Point>) -> Option<Point> {
        self.nearest_mesh_point(point, None).map(|mesh_point| self.point_of(mesh_point))
    }

    /// Moves straight from one point towards another, and returns the first wall that is hit, if
    /// any.
    pub fn raycast(&self, from: impl Into<Point>, to: impl Into<Point>) -> Option<Hit> {
        let (from, to) = (from.into(), to.into().xy());
        let Some(start) = self.locate(from).filter(|_| to.is_finite()) else {
            return Some(Hit { point: from, normal: [0.0; 2] });
        };
        let ray = self.raycast_from(start, to);
        ray.wall.map(|wall| Hit {
            point: self.point_of(ray.end),
            normal: wall.perp().normalize_or_zero().into(),
        })
    }

    /// An endless series of evenly distributed points on the mesh. The same seed gives the same
    /// points.
    pub fn random_points(&self, seed: u64) -> impl Iterator<Item = Point> {
        let (mut triangles, mut total) = (Vec::new(), 0.0);
        for polygon in self.polygons.ids() {
            let apex = self.polygons[polygon].edges[0].from;
            for (edge, to) in self.polygons[polygon].sides().skip(1) {
                total += plane::signed_area(&[apex, edge.from, to]);
                triangles.push((total, polygon, [apex, edge.from - apex, to - apex]));
            }
        }
        let mut random = Random::keyed(&[seed]);
        std::iter::from_fn(move || {
            let share = random.unit() * total;
            let &(_, polygon, [apex, first, second]) =
                triangles.get(triangles.partition_point(|triangle| triangle.0 <= share))?;
            let point = apex + first.lerp(second, random.unit()) * random.unit().sqrt();
            Some(self.point_of(MeshPoint { point, polygon }))
        })
    }

    /// The region that a point lies in.
    pub fn region(&self, point: impl Into<Point>) -> Option<Region> {
        self.locate(point).map(|mesh_point| self.region_of(mesh_point))
    }

    /// Whether a path leads from one region to another, perhaps over links. This takes constant
    /// time.
    #[inline]
    pub fn leads(&self, from: Region, to: Region) -> bool {
        from == to || self.passages.leads(from, to)
    }

    /// Whether a path leads from one point to another. This compares their regions, and runs no
    /// search.
    pub fn connected(&self, from: impl Into<Point>, to: impl Into<Point>) -> bool {
        self.region(from).zip(self.region(to)).is_some_and(|(from, to)| self.leads(from, to))
    }

    /// The corners of each polygon, anticlockwise.
    pub fn polygons(&self) -> impl Iterator<Item = Vec<Point>> {
        self.polygons.ids().map(|polygon| self.corners_of(polygon))
    }

    pub(crate) fn corners_of(&self, polygon: PolygonId) -> Vec<Point> {
        self.polygons[polygon]
            .edges
            .iter()
            .map(|edge| self.point_of(MeshPoint { point: edge.from, polygon }))
            .collect()
    }
}
