//! A* over the polygons, and then the funnel algorithm through the crossed edges, or portals.

use muster_geom::{DVec2, plane};

use super::queue::{CostQueue, FastMap};
use crate::Mesh;
use crate::mesh::{EdgeId, MeshPoint, PolygonId};

/// The turns of a path from `start` to `goal`. Calls `visit` for each polygon that the search
/// enters.
pub(super) fn turns(
    mesh: &Mesh,
    start: MeshPoint,
    goal: MeshPoint,
    visit: impl FnMut(PolygonId),
) -> Option<Vec<MeshPoint>> {
    let mut portals = corridor(mesh, start, goal, visit)?;
    portals.push([goal; 2]);
    Some(pull_taut(start, &portals))
}

#[derive(Clone, Copy)]
struct CorridorNode {
    /// The edge by which the polygon is entered, and the edge crossed before; `None` at the start.
    entry: Option<EdgeId>,
    previous: Option<EdgeId>,
    mesh_point: MeshPoint,
    cost: f64,
}

/// The right and left ends of each portal to cross.
fn corridor(
    mesh: &Mesh,
    start: MeshPoint,
    goal: MeshPoint,
    mut visit: impl FnMut(PolygonId),
) -> Option<Vec<[MeshPoint; 2]>> {
    let mut came_from: FastMap<Option<EdgeId>, Option<EdgeId>> = FastMap::default();
    let mut open = CostQueue::new();
    open.push(0.0, CorridorNode { entry: None, previous: None, mesh_point: start, cost: 0.0 });
    let last = loop {
        let here = open.pop()?;
        if came_from.contains_key(&here.entry) {
            continue;
        }
        came_from.insert(here.entry, here.previous);
        visit(here.mesh_point.polygon);
        if here.mesh_point.polygon == goal.polygon {
            break here.entry;
        }
        for (edge, to) in mesh.polygons[here.mesh_point.polygon].sides() {
            if let Some(twin) = edge
                .twin
                .filter(|twin| Some(twin.polygon) != here.previous.map(|previous| previous.polygon))
            {
                let point = best_crossing(here.mesh_point.point, [edge.from, to], goal.point);
                let cost = here.cost + here.mesh_point.point.distance(point);
                let mesh_point = MeshPoint { point, polygon: twin.polygon };
                let next =
                    CorridorNode { entry: Some(twin), previous: here.entry, mesh_point, cost };
                open.push(cost + point.distance(goal.point), next);
            }
        }
    };
    let entries = std::iter::successors(last, |&entry| *came_from.get(&Some(entry))?);
    let ends = |entry: EdgeId| {
        let polygon = &mesh.polygons[entry.polygon];
        [polygon.end_of(entry.edge()), polygon.edges[entry.edge()].from]
            .map(|point| MeshPoint { point, polygon: entry.polygon })
    };
    let mut portals: Vec<_> = entries.map(ends).collect();
    portals.reverse();
    Some(portals)
}

/// The point of an edge through which the path from `from` to `to` is shortest.
#[inline]
pub(super) fn best_crossing(from: DVec2, [a, b]: [DVec2; 2], to: DVec2) -> DVec2 {
    let [near, far] = [from, to].map(|point| (b - a).perp_dot(point - a).abs());
    let share = if near + far > 0.0 { near / (near + far) } else { 0.0 };
    plane::nearest_on_segment(from + (to - from) * share, a, b)
}

fn pull_taut(start: MeshPoint, portals: &[[MeshPoint; 2]]) -> Vec<MeshPoint> {
    let (mut turns, mut apex, mut next) = (Vec::new(), start.point, 0);
    let ends = |index: usize| (portals[index].map(|end| end.point), index);
    while let Some((point, side, index)) = first_turn(apex, (next..portals.len()).map(ends)) {
        turns.push(portals[index][side]);
        (apex, next) = (point, index + 1);
    }
    turns
}

/// Where a taut path from `apex` through the portals first turns: the point, 0 if it is a portal's right
/// end or 1 if its left, and that portal's tag.
#[inline]
pub(super) fn first_turn<T: Copy>(
    apex: DVec2,
    mut portals: impl Iterator<Item = ([DVec2; 2], T)>,
) -> Option<(DVec2, usize, T)> {
    let (ends, tag) = portals.next()?;
    // The funnel's right and left sides.
    let mut bounds = ends.map(|end| (end, tag));
    for (ends, tag) in portals {
        for (side, inward) in [(0, 1.0), (1, -1.0)] {
            let inside_of = |bound: DVec2| inward * plane::side(apex, bound, ends[side]);
            if inside_of(bounds[side].0) < 0.0 {
                continue;
            }
            let (other, other_tag) = bounds[1 - side];
            if inside_of(other) > 0.0 {
                return Some((other, 1 - side, other_tag));
            }
            bounds[side] = (ends[side], tag);
        }
    }
    None
}
