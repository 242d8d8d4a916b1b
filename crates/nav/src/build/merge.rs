//! Joins triangles into convex polygons, after Hertel and Mehlhorn.

use muster_geom::DVec2;

/// A polygon's corner, and the twin of the edge that starts there: the index of a polygon of the
/// same tile, and of its edge.
pub(super) type LinkedCorner = (DVec2, Option<(usize, usize)>);

#[derive(Clone, Copy)]
struct HalfEdge {
    from: DVec2,
    before: usize,
    after: usize,
    twin: Option<usize>,
    is_removed: bool,
}

pub(super) fn convex_polygons(triangles: &[[DVec2; 3]]) -> Vec<Vec<LinkedCorner>> {
    let mut edges = half_edges(triangles);
    let length = |edges: &[HalfEdge], e: usize| edges[e].from.distance(edges[edges[e].after].from);
    let mut inner: Vec<(f64, usize, usize)> = (0..edges.len())
        .filter_map(|e| edges[e].twin.filter(|&t| e < t).map(|t| (length(&edges, e), e, t)))
        .collect();
    // Long edges are removed first, because most searches would have to cross them.
    inner.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, edge, twin) in inner {
        let joins = [(edge, twin), (twin, edge)].map(|(a, b)| (edges[a].before, edges[b].after));
        let stays_convex = |&(into, out): &(usize, usize)| {
            let corner = edges[out].from;
            (corner - edges[into].from).perp_dot(edges[edges[out].after].from - corner) >= 0.0
        };
        if joins.iter().all(stays_convex) {
            for (into, out) in joins {
                (edges[into].after, edges[out].before) = (out, into);
            }
            (edges[edge].is_removed, edges[twin].is_removed) = (true, true);
        }
    }
    collect(&edges)
}

fn half_edges(triangles: &[[DVec2; 3]]) -> Vec<HalfEdge> {
    let corners = triangles.as_flattened();
    let in_triangle = |e: usize, steps: usize| e - e % 3 + (e + steps) % 3;
    let key = |a: usize, b: usize| [corners[a], corners[b]].map(|c| c.to_array().map(f64::to_bits));
    let mut by_ends: Vec<_> = (0..corners.len()).map(|e| (key(e, in_triangle(e, 1)), e)).collect();
    by_ends.sort_unstable();
    let half_edge = |e: usize| {
        let reversed = key(in_triangle(e, 1), e);
        let twin = by_ends.binary_search_by_key(&reversed, |entry| entry.0).ok();
        let twin = twin.map(|found| by_ends[found].1);
        HalfEdge {
            from: corners[e],
            before: in_triangle(e, 2),
            after: in_triangle(e, 1),
            twin,
            is_removed: false,
        }
    };
    (0..corners.len()).map(half_edge).collect()
}

fn collect(edges: &[HalfEdge]) -> Vec<Vec<LinkedCorner>> {
    let mut address = vec![None; edges.len()];
    let mut loops: Vec<Vec<usize>> = Vec::new();
    for first in (0..edges.len()).filter(|&e| !edges[e].is_removed) {
        let (mut ring, mut edge) = (Vec::new(), first);
        while address[edge].is_none() {
            address[edge] = Some((loops.len(), ring.len()));
            ring.push(edge);
            edge = edges[edge].after;
        }
        if !ring.is_empty() {
            loops.push(ring);
        }
    }
    let side = |&e: &usize| (edges[e].from, edges[e].twin.and_then(|twin| address[twin]));
    loops.iter().map(|ring| ring.iter().map(side).collect()).collect()
}
