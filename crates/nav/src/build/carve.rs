//! One tile's walkable ground, as triangles.

use std::borrow::Cow;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use muster_geom::{Bounds, DVec2, dvec2, plane};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::UNITS_PER_METRE;
use super::erode::BlockedRing;

type IntRing = Vec<IntPoint<i32>>;

/// A ring with more corners is simplified for each tile. Otherwise a long coastline would take
/// quadratic time.
const MAX_UNSIMPLIFIED_CORNERS: usize = 128;

/// Anticlockwise triangles that cover the tile, limited to the rings of `floor` if there is one,
/// and without the blocked rings.
pub(super) fn triangles(
    tile: Bounds,
    floor: Option<&[&[DVec2]]>,
    blocked_rings: &[&BlockedRing],
) -> Vec<[DVec2; 3]> {
    let mut ground = vec![to_units(&tile.corners())];
    if let Some(floor) = floor {
        let floor: Vec<IntRing> =
            floor.iter().map(|ring| to_units(&simplified_outside(ring, tile))).collect();
        ground = combine(&ground, &floor, OverlayRule::Intersect);
    }
    if !ground.is_empty() && !blocked_rings.is_empty() {
        let blocked_units: Vec<IntRing> = blocked_rings
            .iter()
            .map(|blocked| to_units(&simplified_outside(&blocked.ring, tile)))
            .collect();
        ground = combine(&ground, &blocked_units, OverlayRule::Difference);
    }
    let rings: Vec<Vec<DVec2>> = ground.iter().map(|ring| straightened(ring, tile)).collect();
    triangulate(&rings).or_else(|| triangulate(&in_metres(&ground))).unwrap_or_default()
}

/// A ring that covers the same part of the tile, and takes short cuts outside the tile.
pub(super) fn simplified_outside(ring: &[DVec2], tile: Bounds) -> Cow<'_, [DVec2]> {
    if ring.len() <= MAX_UNSIMPLIFIED_CORNERS {
        return ring.into();
    }
    let Bounds { min, max } = tile.grown(1.0);
    let sides = |corner: DVec2| corner.cmplt(min).bitmask() << 2 | corner.cmpgt(max).bitmask();
    let (mut kept, mut before, mut own) = (Vec::new(), 0, sides(ring[0]));
    for (index, &corner) in ring.iter().enumerate() {
        let after = sides(*ring.get(index + 1).unwrap_or(&ring[0]));
        if before & own & after == 0 {
            kept.push(corner);
            before = own;
        }
        own = after;
    }
    kept.into()
}

fn to_units(ring: &[DVec2]) -> IntRing {
    let units = ring.iter().map(|&corner| (corner * UNITS_PER_METRE).round());
    units.map(|corner| IntPoint::new(corner.x as i32, corner.y as i32)).collect()
}

fn to_metres(corner: &IntPoint<i32>) -> DVec2 {
    dvec2(corner.x.into(), corner.y.into()) / UNITS_PER_METRE
}

fn in_metres(rings: &[IntRing]) -> Vec<Vec<DVec2>> {
    rings.iter().map(|ring| ring.iter().map(to_metres).collect()).collect()
}

fn combine(subject: &[IntRing], clip: &[IntRing], rule: OverlayRule) -> Vec<IntRing> {
    let mut overlay = Overlay::new(subject.iter().chain(clip).map(Vec::len).sum());
    subject.iter().for_each(|ring| overlay.add_contour(ring, ShapeType::Subject));
    clip.iter().for_each(|ring| overlay.add_contour(ring, ShapeType::Clip));
    overlay.overlay(rule, FillRule::NonZero).into_iter().flatten().collect()
}

/// The ring without the kinks that rounding leaves where two bands meet in a straight wall.
fn straightened(ring: &IntRing, tile: Bounds) -> Vec<DVec2> {
    let mut kept: Vec<DVec2> = Vec::with_capacity(ring.len());
    let mut after_kink = false;
    for (k, corner) in ring.iter().map(to_metres).enumerate() {
        let before = kept.last().copied().unwrap_or(to_metres(&ring[ring.len() - 1]));
        let after = to_metres(&ring[(k + 1) % ring.len()]);
        let inside = corner.cmpgt(tile.min).all() && corner.cmplt(tile.max).all();
        let offset = plane::nearest_on_segment(corner, before, after).distance(corner);
        after_kink = inside && !after_kink && offset < 1.0 / UNITS_PER_METRE;
        if !after_kink {
            kept.push(corner);
        }
    }
    if kept.len() < 3 { Vec::new() } else { kept }
}

/// The triangles inside the rings, unless rings cross or run along each other.
pub fn triangulate(rings: &[Vec<DVec2>]) -> Option<Vec<[DVec2; 3]>> {
    let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut walls = Vec::new();
    for ring in rings {
        let handles: Option<Vec<_>> =
            ring.iter().map(|c| mesh.insert(Point2::new(c.x, c.y)).ok()).collect();
        let handles = handles?;
        walls.extend(handles.iter().copied().zip(handles.iter().copied().cycle().skip(1)));
    }
    for (from, to) in walls {
        let before = mesh.num_constraints();
        let added = mesh.try_add_constraint(from, to).len();
        if added == 0 || mesh.num_constraints() != before + added {
            return None;
        }
    }
    // Flood fill from the outside: each wall that is crossed switches between solid and free.
    let mut is_free = vec![None; mesh.num_all_faces()];
    let mut entries: Vec<_> = mesh.convex_hull().map(|edge| (edge.rev(), false)).collect();
    let mut triangles = Vec::new();
    while let Some((edge, from_free)) = entries.pop() {
        let Some(face) = edge.face().as_inner() else { continue };
        if is_free[face.index()].is_none() {
            let free = from_free != edge.is_constraint_edge();
            is_free[face.index()] = Some(free);
            entries.extend(face.adjacent_edges().map(|side| (side.rev(), free)));
            triangles.extend(free.then(|| face.positions().map(|p| dvec2(p.x, p.y))));
        }
    }
    Some(triangles)
}
