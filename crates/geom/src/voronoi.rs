//! Delaunay triangulations and Voronoi cells.

use glam::DVec2;
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};

struct IndexedPoint(Point2<f64>, u32);

impl HasPosition for IndexedPoint {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.0
    }
}

/// The edges of the points' Delaunay triangulation, as sorted pairs of indices with the lower index
/// first. Of points that coincide, only one gets edges.
pub fn delaunay_edges(points: impl IntoIterator<Item = DVec2>) -> Vec<[u32; 2]> {
    let site = |(p, index): (DVec2, u32)| {
        IndexedPoint(spade::mitigate_underflow(Point2::new(p.x, p.y)), index)
    };
    let sites = points.into_iter().zip(0..).map(site).collect();
    let Ok(triangulation) = DelaunayTriangulation::<IndexedPoint>::bulk_load(sites) else {
        return Vec::new();
    };
    let mut edges: Vec<[u32; 2]> = triangulation
        .undirected_edges()
        .map(|edge| edge.vertices().map(|end| end.data().1))
        .map(|[a, b]| [a.min(b), a.max(b)])
        .collect();
    edges.sort_unstable();
    edges
}

const MAX_CELL_CORNERS: usize = 32;
const COS_30: f64 = 0.866_025_403_784_438_6;
const QUARTER_DISC: [DVec2; 3] = [DVec2::X, DVec2::new(COS_30, 0.5), DVec2::new(0.5, COS_30)];

/// The part of a site's Voronoi cell that lies within a disc.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    corners: [DVec2; MAX_CELL_CORNERS],
    count: usize,
}

impl Cell {
    /// The whole disc, as a polygon of twelve sides.
    pub fn disc(centre: DVec2, radius: f64) -> Self {
        let mut cell = Self { corners: [DVec2::ZERO; MAX_CELL_CORNERS], count: 0 };
        for quarter in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            for spoke in QUARTER_DISC {
                cell.push(centre + quarter.rotate(spoke) * radius);
            }
        }
        cell
    }

    /// Cuts off the part of the cell that is nearer to `other` than to `site`.
    pub fn clip_at_bisector(&mut self, site: DVec2, other: DVec2) {
        let beyond = |p: DVec2| (p - site.midpoint(other)).dot(other - site);
        if self.corners().iter().all(|&corner| beyond(corner) <= 0.0) {
            return;
        }
        let whole = *self;
        self.count = 0;
        for (a, b) in crate::plane::edges(whole.corners()) {
            let (from, to) = (beyond(a), beyond(b));
            if from <= 0.0 {
                self.push(a);
            }
            if (from <= 0.0) != (to <= 0.0) {
                self.push(a + (b - a) * (from / (from - to)));
            }
        }
    }

    /// Whether the cell reaches the bisector of `site` and `other`, which makes the two neighbours
    /// in the Delaunay triangulation.
    pub fn borders(&self, site: DVec2, other: DVec2) -> bool {
        let offset = other - site;
        self.corners()
            .iter()
            .any(|&corner| (corner - site).dot(offset) > 0.499 * offset.length_squared())
    }

    /// The corners, anticlockwise; none if the whole cell was cut off.
    pub fn corners(&self) -> &[DVec2] {
        &self.corners[..self.count]
    }

    fn push(&mut self, corner: DVec2) {
        if let Some(free) = self.corners.get_mut(self.count) {
            *free = corner;
            self.count += 1;
        }
    }
}
