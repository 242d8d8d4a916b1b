//! Triangles, looked up from above.

use muster_geom::{Bounds, DVec2, plane};
use rstar::{AABB, RTree, RTreeObject};

use super::{Triangle, normal_of};

#[derive(Debug)]
pub(super) struct Relief(RTree<Facet>);

#[derive(Debug)]
pub(super) struct Facet {
    /// The index of the patch that it belongs to, if it does.
    pub patch: u32,
    pub bounds: Bounds,
    corners: Triangle,
}

impl RTreeObject for Facet {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        envelope_of(self.bounds)
    }
}

fn envelope_of(bounds: Bounds) -> AABB<[f64; 2]> {
    AABB::from_corners(bounds.min.into(), bounds.max.into())
}

impl Relief {
    pub fn new(facets: impl Iterator<Item = (u32, Triangle)>) -> Self {
        Self(RTree::bulk_load(
            facets
                .map(|(patch, corners)| Facet {
                    patch,
                    bounds: Bounds::of(corners.map(|corner| corner.truncate())),
                    corners,
                })
                .collect(),
        ))
    }

    /// Those whose bounds touch these, in no order.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = &Facet> {
        self.0.locate_in_envelope_intersecting(&envelope_of(bounds))
    }
}

impl Facet {
    /// How far outside it a point lies, as seen from above.
    pub fn distance(&self, point: DVec2) -> f64 {
        let ring = self.ring();
        let sides = [0, 1, 2].map(|k| (ring[(k + 1) % 3] - ring[k]).perp_dot(point - ring[k]));
        if sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0) {
            return 0.0;
        }
        plane::edges(&ring)
            .map(|(a, b)| plane::nearest_on_segment(point, a, b).distance(point))
            .fold(f64::INFINITY, f64::min)
    }

    /// The height of its plane, kept between that of its lowest and its highest corner.
    pub fn height(&self, point: DVec2) -> f64 {
        let (normal, [a, b, c]) = (normal_of(&self.corners), self.corners);
        let on_plane = a.z - normal.truncate().dot(point - a.truncate()) / normal.z;
        on_plane.max(a.z.min(b.z).min(c.z)).min(a.z.max(b.z).max(c.z))
    }

    fn ring(&self) -> [DVec2; 3] {
        self.corners.map(|corner| corner.truncate())
    }
}
