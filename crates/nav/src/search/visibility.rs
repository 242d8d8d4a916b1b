//! Visibility from a point of the mesh, as cones that spread from polygon to polygon.
//!
//! Each cone is bounded by directions between points of the mesh's grid, so that every side test is
//! exact.

use muster_geom::DVec2;

use crate::Mesh;
use crate::mesh::{EdgeId, MeshPoint, PolygonId};

const MAX_POLYGONS_AT_CORNER: u32 = 1 << 16;

/// The directions from `right` anticlockwise to `left`, less than a half turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cone {
    pub right: DVec2,
    pub left: DVec2,
}

impl Cone {
    /// Every direction: both sides are zero, so every side test passes.
    pub const FULL_CIRCLE: Self = Self { right: DVec2::ZERO, left: DVec2::ZERO };

    #[inline]
    pub fn contains(self, direction: DVec2) -> bool {
        self.right.perp_dot(direction) >= 0.0 && direction.perp_dot(self.left) >= 0.0
    }

    /// The intersection of two cones, if it has any width.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let side = |theirs: DVec2, ours: DVec2| {
            if self.contains(theirs) { Some(theirs) } else { other.contains(ours).then_some(ours) }
        };
        let (right, left) = (side(other.right, self.right)?, side(other.left, self.left)?);
        (right.perp_dot(left) > 0.0).then_some(Self { right, left })
    }
}

/// A reflex corner of the walkable area, where a wall juts into the mesh. A taut path bends around
/// walls only at such corners.
#[derive(Clone, Copy, Debug)]
pub(super) struct ReflexCorner {
    /// The wall that starts at the corner.
    pub wall: EdgeId,
    pub point: DVec2,
    /// The directions back along the previous wall, and ahead along `wall`.
    back: DVec2,
    ahead: DVec2,
}

impl ReflexCorner {
    /// The corner at which an edge starts, if that corner is reflex.
    pub fn at(mesh: &Mesh, edge: EdgeId) -> Option<Self> {
        // The walk around a corner can be endless only in a damaged bake, whose floors overlap.
        let (mut wall, mut steps) = (edge, 0..MAX_POLYGONS_AT_CORNER);
        while let Some(twin) = mesh.polygons[wall.polygon].edges[wall.edge()].twin {
            wall = EdgeId::new(twin.polygon, mesh.polygons[twin.polygon].after(twin.edge()));
            if wall == edge || steps.next().is_none() {
                return None;
            }
        }
        let mut last = edge;
        let behind = loop {
            let polygon = &mesh.polygons[last.polygon];
            let arriving = polygon.edges[polygon.before(last.edge())];
            match arriving.twin {
                Some(twin) => last = steps.next().map(|_| twin)?,
                None => break arriving.from,
            }
        };
        let polygon = &mesh.polygons[wall.polygon];
        let point = polygon.edges[wall.edge()].from;
        let (back, ahead) = (behind - point, polygon.end_of(wall.edge()) - point);
        (back.perp_dot(ahead) > 0.0).then_some(Self { wall, point, back, ahead })
    }

    pub fn all(mesh: &Mesh) -> impl Iterator<Item = Self> {
        mesh.polygons.ids().flat_map(move |polygon| {
            let walls = mesh.polygons[polygon]
                .edges
                .iter()
                .enumerate()
                .filter(|(_, edge)| edge.twin.is_none());
            walls.filter_map(move |(index, _)| Self::at(mesh, EdgeId::new(polygon, index)))
        })
    }

    pub fn mesh_point(&self) -> MeshPoint {
        MeshPoint { point: self.point, polygon: self.wall.polygon }
    }

    /// The cone that the corner hides from a viewer who looks at it along `direction`.
    #[inline]
    pub fn shadow(&self, direction: DVec2) -> Option<Cone> {
        match (direction.perp_dot(self.back), direction.perp_dot(self.ahead)) {
            (b, a) if b > 0.0 && a >= 0.0 => Some(Cone { right: direction, left: self.back }),
            (b, a) if b <= 0.0 && a < 0.0 => Some(Cone { right: self.ahead, left: direction }),
            _ => None,
        }
    }

    /// Whether a line through the corner along `direction` stays out of its walls.
    pub fn is_grazed(&self, direction: DVec2) -> bool {
        direction.perp_dot(self.back) * direction.perp_dot(self.ahead) >= 0.0
    }

    /// The unit vector that points away from the corner's walls.
    pub fn outward(&self) -> DVec2 {
        (self.ahead.normalize().perp() - self.back.normalize().perp()).normalize_or_zero()
    }
}

/// Lists the polygons that a mesh point lies in or on.
pub(super) fn polygons_around(mesh: &Mesh, mesh_point: MeshPoint, touching: &mut Vec<PolygonId>) {
    touching.clear();
    touching.push(mesh_point.polygon);
    let mut done = 0;
    while let Some(&polygon) = touching.get(done) {
        done += 1;
        for (edge, to) in mesh.polygons[polygon].sides() {
            let (a, b) = (edge.from - mesh_point.point, to - mesh_point.point);
            if a.perp_dot(b) <= 0.0 && a.dot(b) <= 0.0 {
                touching.extend(
                    edge.twin.map(|twin| twin.polygon).filter(|other| !touching.contains(other)),
                );
            }
        }
    }
}

/// What a cone meets in a polygon.
pub(super) enum ConeHit {
    /// The start of this edge.
    Corner(EdgeId),
    /// An edge with these ends, the part of the cone that passes through it, and the polygon
    /// beyond.
    Opening([DVec2; 2], Cone, PolygonId),
}

#[inline]
pub(super) fn cast_cone(
    mesh: &Mesh,
    polygon: PolygonId,
    eye: DVec2,
    cone: Cone,
    mut visit: impl FnMut(ConeHit),
) {
    for (index, (edge, to)) in mesh.polygons[polygon].sides().enumerate() {
        let whole = Cone { right: edge.from - eye, left: to - eye };
        if whole.right != DVec2::ZERO && cone.contains(whole.right) {
            visit(ConeHit::Corner(EdgeId::new(polygon, index)));
        }
        if let Some(twin) = edge.twin.filter(|_| whole.right.perp_dot(whole.left) > 0.0)
            && let Some(part) = cone.intersection(whole)
        {
            visit(ConeHit::Opening([edge.from, to], part, twin.polygon));
        }
    }
}

/// Visits each polygon that is visible from a mesh point, once for each cone in which it is.
pub(super) fn polygons_seen_from(
    mesh: &Mesh,
    mesh_point: MeshPoint,
    mut visit: impl FnMut(PolygonId, Cone),
) {
    let mut touching = Vec::new();
    polygons_around(mesh, mesh_point, &mut touching);
    let mut open: Vec<_> =
        touching.into_iter().map(|polygon| (polygon, Cone::FULL_CIRCLE)).collect();
    while let Some((polygon, cone)) = open.pop() {
        visit(polygon, cone);
        cast_cone(mesh, polygon, mesh_point.point, cone, |hit| {
            if let ConeHit::Opening(_, part, beyond) = hit {
                open.push((beyond, part));
            }
        });
    }
}

/// The reflex corners of a polygon that lie in a cone.
pub(super) fn reflex_corners_in(
    mesh: &Mesh,
    polygon: PolygonId,
    eye: DVec2,
    cone: Cone,
) -> impl Iterator<Item = ReflexCorner> {
    let edges = mesh.polygons[polygon].edges.iter().enumerate();
    let seen = edges.filter(move |(_, edge)| edge.from != eye && cone.contains(edge.from - eye));
    seen.filter_map(move |(index, _)| ReflexCorner::at(mesh, EdgeId::new(polygon, index)))
}
