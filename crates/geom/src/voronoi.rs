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
const DISC: [DVec2; 12] = [
    DVec2::X,
    DVec2::new(COS_30, 0.5),
    DVec2::new(0.5, COS_30),
    DVec2::Y,
    DVec2::new(-0.5, COS_30),
    DVec2::new(-COS_30, 0.5),
    DVec2::NEG_X,
    DVec2::new(-COS_30, -0.5),
    DVec2::new(-0.5, -COS_30),
    DVec2::NEG_Y,
    DVec2::new(0.5, -COS_30),
    DVec2::new(COS_30, -0.5),
];

/// The part of a site's Voronoi cell that lies within a disc.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    corners: [DVec2; MAX_CELL_CORNERS],
    count: usize,
}

impl Cell {
    /// The whole disc, as a polygon of twelve sides.
    #[inline]
    pub fn disc(centre: DVec2, radius: f64) -> Self {
        let mut corners = [DVec2::ZERO; MAX_CELL_CORNERS];
        for (corner, spoke) in corners.iter_mut().zip(DISC) {
            *corner = centre + spoke * radius;
        }
        Self { corners, count: DISC.len() }
    }

    /// Cuts off the part of the cell that is nearer to `other` than to `site`.
    pub fn clip_at_bisector(&mut self, site: DVec2, other: DVec2) {
        let (middle, normal) = (site.midpoint(other), other - site);
        let beyond = |p: DVec2| (p - middle).dot(normal);
        let mark = |marks: u32, &corner: &DVec2| marks << 1 | u32::from(beyond(corner) > 0.0);
        let cut = self.corners().iter().rev().fold(0, mark);
        if cut == 0 {
            return;
        }
        let Self { corners: whole, count } = *self;
        // Bit k tells whether the edge from corner k crosses the bisector.
        let crossing = cut ^ (cut >> 1 | (cut & 1) << (count - 1));
        let (mut kept, mut start) = (0, 0);
        // The corners up to the next crossing are all kept or all cut off.
        while start < count {
            let last = (start + (crossing >> start).trailing_zeros() as usize).min(count - 1);
            if cut >> start & 1 == 0 {
                let run = (last + 1 - start).min(MAX_CELL_CORNERS - kept);
                self.corners[kept..kept + run].copy_from_slice(&whole[start..start + run]);
                kept += run;
            }
            if crossing >> last & 1 == 1 && kept < MAX_CELL_CORNERS {
                let (a, b) = (whole[last], whole[if last + 1 == count { 0 } else { last + 1 }]);
                self.corners[kept] = a + (b - a) * (beyond(a) / (beyond(a) - beyond(b)));
                kept += 1;
            }
            start = last + 1;
        }
        self.count = kept;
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
    #[inline]
    pub fn corners(&self) -> &[DVec2] {
        &self.corners[..self.count]
    }
}
