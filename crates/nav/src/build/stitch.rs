//! Joins polygons edge to edge, within a tile and across the borders of tiles.
//!
//! An edge on a border is cut wherever a polygon across the border has a corner, so that every edge
//! has one twin or none.

use std::sync::Arc;

use muster_geom::{Bounds, DVec2};

use super::merge::LinkedCorner;
use super::tiles::{BuildInputs, MeshTile};
use crate::level::Floor;
use crate::mesh::{Edge, EdgeId, PolygonId, Polygons};

pub(super) fn within_tile(
    rings: &[Vec<LinkedCorner>],
    floor: Option<Arc<Floor>>,
    polygons: &mut Polygons,
) -> Vec<PolygonId> {
    let ids: Vec<PolygonId> = rings.iter().map(|_| polygons.insert()).collect();
    for (ring, &id) in rings.iter().zip(&ids) {
        let edge = |&(from, beyond): &LinkedCorner| {
            let twin = beyond.map(|(polygon, edge)| EdgeId::new(ids[polygon], edge));
            Edge { from, twin, is_cut: false }
        };
        (polygons[id].edges, polygons[id].floor) = (ring.iter().map(edge).collect(), floor.clone());
    }
    ids
}

/// The polygons of one tile, and their edges that lie on the tile's border.
#[derive(Clone, Debug, Default)]
pub(crate) struct Leaf {
    pub polygons: Vec<PolygonId>,
    /// Of each polygon.
    pub bounds: Vec<Bounds>,
    border: Vec<BorderEdge>,
}

/// An edge on a tile's border, as it was carved.
#[derive(Clone, Copy, Debug)]
struct BorderEdge {
    polygon: PolygonId,
    from: DVec2,
    to: DVec2,
}

impl Leaf {
    pub(super) fn new(tile: Bounds, ids: Vec<PolygonId>, polygons: &Polygons) -> Self {
        let sides = ids.iter().flat_map(|&polygon| {
            polygons[polygon].sides().map(move |(edge, to)| BorderEdge {
                polygon,
                from: edge.from,
                to,
            })
        });
        Self {
            border: sides.filter(|side| lies_on_border(side.from, side.to, tile)).collect(),
            bounds: ids
                .iter()
                .map(|&id| Bounds::of(polygons[id].edges.iter().map(|edge| edge.from)))
                .collect(),
            polygons: ids,
        }
    }
}

/// Links the polygons of the rebuilt tiles, and relinks the polygons next to them.
pub(super) fn across_tiles(root: &MeshTile, rebuilt: &[Bounds], inputs: &mut BuildInputs<'_>) {
    let (mut changed, mut facing, polygons) = (Vec::new(), Vec::new(), &mut *inputs.polygons);
    for &area in rebuilt {
        root.leaves(area, &mut |tile, leaf| {
            let near =
                leaf.border.iter().filter(|side| Bounds::of([side.from, side.to]).touches(area));
            changed.extend(near.map(|side| (side.polygon, tile)));
        });
    }
    changed.sort_unstable_by_key(|&(id, _)| id);
    changed.dedup();
    for &(id, tile) in &changed {
        let reach = Bounds::of(polygons[id].edges.iter().map(|edge| edge.from));
        facing.clear();
        root.leaves(reach, &mut |other, leaf| {
            facing.extend(
                leaf.border.iter().filter(|side| {
                    other != tile && Bounds::of([side.from, side.to]).touches(reach)
                }),
            );
        });
        let is_level_with = |other: PolygonId, point: DVec2| {
            let floors = [id, other].map(|polygon| polygons[polygon].floor.as_deref());
            inputs.surface.is_none_or(|surface| surface.are_level(floors, point))
        };
        polygons[id].edges = recut(&polygons[id].edges, tile, &facing, is_level_with);
    }
    changed.into_iter().for_each(|(id, _)| pair_edges(id, polygons));
}

fn lies_on_border(from: DVec2, to: DVec2, tile: Bounds) -> bool {
    let on_side = |k: usize| from[k] == to[k] && [tile.min[k], tile.max[k]].contains(&from[k]);
    on_side(0) || on_side(1)
}

/// Each edge as it was carved, and the corner at which it ends.
fn uncut(edges: &[Edge]) -> impl Iterator<Item = (&Edge, DVec2)> {
    let whole = edges.iter().filter(|edge| !edge.is_cut);
    whole.clone().zip(whole.cycle().skip(1).map(|next| next.from))
}

/// The polygon's edges with those on the tile's border cut and linked anew.
fn recut(
    edges: &[Edge],
    tile: Bounds,
    facing: &[BorderEdge],
    is_level_with: impl Fn(PolygonId, DVec2) -> bool,
) -> Vec<Edge> {
    let mut cut = Vec::with_capacity(edges.len());
    for (&edge, to) in uncut(edges) {
        if !lies_on_border(edge.from, to, tile) {
            cut.push(edge);
            continue;
        }
        let (direction, length) =
            ((to - edge.from) / edge.from.distance(to), edge.from.distance(to));
        let is_in_line = |point: DVec2| direction.perp_dot(point - edge.from) == 0.0;
        let along = |point: DVec2| direction.dot(point - edge.from).clamp(0.0, length);
        let mut shared: Vec<(f64, f64, PolygonId)> = facing
            .iter()
            .filter(|other| is_in_line(other.from) && is_in_line(other.to))
            .map(|other| (along(other.to), along(other.from), other.polygon))
            .filter(|&(start, end, other)| {
                start < end && is_level_with(other, edge.from + direction * start.midpoint(end))
            })
            .collect();
        shared.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut start_at = |at: f64, twin| {
            cut.push(Edge { from: edge.from + direction * at, twin, is_cut: at > 0.0 });
        };
        let mut done = 0.0;
        for (start, end, polygon) in shared {
            if start < done {
                continue;
            }
            if start > done {
                start_at(done, None);
            }
            start_at(start, Some(EdgeId::new(polygon, 0)));
            done = end;
        }
        if done < length {
            start_at(done, None);
        }
    }
    cut
}

/// Makes each of the polygon's edges and its twin point to each other.
fn pair_edges(id: PolygonId, polygons: &mut Polygons) {
    for index in 0..polygons[id].edges.len() {
        let Some(twin) = polygons[id].edges[index].twin else { continue };
        let end = polygons[id].end_of(index);
        // Where two storeys meet one edge, only the storey that the edge has chosen is linked.
        let is_facing =
            |edge: &Edge| edge.from == end && edge.twin.is_some_and(|it| it.polygon == id);
        let facing = polygons[twin.polygon].edges.iter().position(is_facing);
        polygons[id].edges[index].twin = facing.map(|facing| EdgeId::new(twin.polygon, facing));
        if let Some(facing) = facing {
            polygons[twin.polygon].edges[facing].twin = Some(EdgeId::new(id, index));
        }
    }
}
