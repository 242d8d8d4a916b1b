//! What can be seen from a point of the mesh, as cones that spread from polygon to polygon.
//!
//! Each cone is bounded by directions between points of the mesh's grid, so that every test of a
//! side is exact.

use muster_geom::DVec2;
use serde::{Deserialize, Serialize};

use crate::Mesh;
use crate::mesh::{EdgeId, MeshPoint, PolygonId};

const MOST_ROUND_A_CORNER: u32 = 1 << 16;

/// The directions from `right` anticlockwise to `left`, less than a half turn.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Cone {
    pub right: DVec2,
    pub left: DVec2,
}

impl Cone {
    /// Both sides are zero, so every test passes.
    pub const ALL_ROUND: Self = Self { right: DVec2::ZERO, left: DVec2::ZERO };

    #[inline]
    pub fn holds(self, way: DVec2) -> bool {
        self.right.perp_dot(way) >= 0.0 && way.perp_dot(self.left) >= 0.0
    }

    /// The part of `other` that lies in this one, if it has any width.
    #[inline]
    pub fn cut(self, other: Self) -> Option<Self> {
        let side = |theirs: DVec2, ours: DVec2| {
            if self.holds(theirs) { Some(theirs) } else { other.holds(ours).then_some(ours) }
        };
        let (right, left) = (side(other.right, self.right)?, side(other.left, self.left)?);
        (right.perp_dot(left) > 0.0).then_some(Self { right, left })
    }
}

/// A corner of a wall that juts into the mesh. Only there does a taut way bend.
#[derive(Clone, Copy, Debug)]
pub(super) struct Jut {
    /// The wall that starts at it.
    pub wall: EdgeId,
    pub point: DVec2,
    /// The directions back along the wall before, and ahead along this one.
    back: DVec2,
    ahead: DVec2,
}

impl Jut {
    /// The corner at which an edge starts, if it juts.
    pub fn at(mesh: &Mesh, edge: EdgeId) -> Option<Self> {
        // Only a damaged bake, whose floors overlap, can make a walk round a corner endless.
        let (mut wall, mut steps) = (edge, 0..MOST_ROUND_A_CORNER);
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

    pub fn place(&self) -> MeshPoint {
        MeshPoint { point: self.point, polygon: self.wall.polygon }
    }

    /// What it hides from one who looks at it along `way`.
    #[inline]
    pub fn shadow(&self, way: DVec2) -> Option<Cone> {
        match (way.perp_dot(self.back), way.perp_dot(self.ahead)) {
            (b, a) if b > 0.0 && a >= 0.0 => Some(Cone { right: way, left: self.back }),
            (b, a) if b <= 0.0 && a < 0.0 => Some(Cone { right: self.ahead, left: way }),
            _ => None,
        }
    }

    /// Whether a line along `way` grazes it.
    pub fn is_grazed(&self, way: DVec2) -> bool {
        way.perp_dot(self.back) * way.perp_dot(self.ahead) >= 0.0
    }

    /// The unit vector that points away from its walls.
    pub fn outward(&self) -> DVec2 {
        (self.ahead.normalize().perp() - self.back.normalize().perp()).normalize_or_zero()
    }
}

/// Lists the polygons that a place lies in or on.
pub(super) fn polygons_round(mesh: &Mesh, place: MeshPoint, touching: &mut Vec<PolygonId>) {
    touching.clear();
    touching.push(place.polygon);
    let mut done = 0;
    while let Some(&polygon) = touching.get(done) {
        done += 1;
        for (edge, to) in mesh.polygons[polygon].sides() {
            let (a, b) = (edge.from - place.point, to - place.point);
            if a.perp_dot(b) <= 0.0 && a.dot(b) <= 0.0 {
                touching.extend(
                    edge.twin.map(|twin| twin.polygon).filter(|other| !touching.contains(other)),
                );
            }
        }
    }
}

/// What a cone meets in a polygon.
pub(super) enum Met {
    /// The start of this edge.
    Corner(EdgeId),
    /// An edge between these ends, and the part of the cone that passes it into the polygon beyond.
    Opening([DVec2; 2], Cone, PolygonId),
}

#[inline]
pub(super) fn look_across(
    mesh: &Mesh,
    polygon: PolygonId,
    eye: DVec2,
    cone: Cone,
    mut meet: impl FnMut(Met),
) {
    for (index, (edge, to)) in mesh.polygons[polygon].sides().enumerate() {
        let whole = Cone { right: edge.from - eye, left: to - eye };
        if whole.right != DVec2::ZERO && cone.holds(whole.right) {
            meet(Met::Corner(EdgeId::new(polygon, index)));
        }
        if let Some(twin) = edge.twin.filter(|_| whole.right.perp_dot(whole.left) > 0.0)
            && let Some(part) = cone.cut(whole)
        {
            meet(Met::Opening([edge.from, to], part, twin.polygon));
        }
    }
}

/// Visits each jutting corner that can be seen from a place, some more than once.
pub(super) fn juts_seen_from(mesh: &Mesh, place: MeshPoint, mut visit: impl FnMut(Jut)) {
    let mut touching = Vec::new();
    polygons_round(mesh, place, &mut touching);
    let mut open: Vec<_> = touching.into_iter().map(|polygon| (polygon, Cone::ALL_ROUND)).collect();
    while let Some((polygon, cone)) = open.pop() {
        look_across(mesh, polygon, place.point, cone, |met| match met {
            Met::Corner(edge) => Jut::at(mesh, edge).into_iter().for_each(&mut visit),
            Met::Opening(_, part, beyond) => open.push((beyond, part)),
        });
    }
}
