//! A* over the polygons, and the funnel algorithm through the edges that it crosses.

use muster_geom::{DVec2, plane};

use super::queue::{Queue, Table};
use crate::Mesh;
use crate::mesh::{EdgeId, MeshPoint, PolygonId};

/// The turns of a way from `start` to `goal`. It tells `visit` of each polygon that it enters.
pub(super) fn turns(
    mesh: &Mesh,
    start: MeshPoint,
    goal: MeshPoint,
    visit: impl FnMut(PolygonId),
) -> Option<Vec<MeshPoint>> {
    let mut gates = corridor(mesh, start, goal, visit)?;
    gates.push([goal; 2]);
    Some(pull_taut(start, &gates))
}

#[derive(Clone, Copy)]
struct Crossing {
    /// The edge by which its polygon is entered, and the one before; none at the start.
    entry: Option<EdgeId>,
    previous: Option<EdgeId>,
    place: MeshPoint,
    cost: f64,
}

/// The right and left ends of each edge to cross.
fn corridor(
    mesh: &Mesh,
    start: MeshPoint,
    goal: MeshPoint,
    mut visit: impl FnMut(PolygonId),
) -> Option<Vec<[MeshPoint; 2]>> {
    let mut came_from: Table<Option<EdgeId>, Option<EdgeId>> = Table::default();
    let mut open = Queue::new();
    open.push(0.0, Crossing { entry: None, previous: None, place: start, cost: 0.0 });
    let last = loop {
        let here = open.pop()?;
        if came_from.contains_key(&here.entry) {
            continue;
        }
        came_from.insert(here.entry, here.previous);
        visit(here.place.polygon);
        if here.place.polygon == goal.polygon {
            break here.entry;
        }
        for (edge, to) in mesh.polygons[here.place.polygon].sides() {
            if let Some(twin) =
                edge.twin.filter(|l| Some(l.polygon) != here.previous.map(|p| p.polygon))
            {
                let point = best_crossing(here.place.point, [edge.from, to], goal.point);
                let cost = here.cost + here.place.point.distance(point);
                let place = MeshPoint { point, polygon: twin.polygon };
                let next = Crossing { entry: Some(twin), previous: here.entry, place, cost };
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
    let mut gates: Vec<_> = entries.map(ends).collect();
    gates.reverse();
    Some(gates)
}

/// The point of an edge by which the way from `from` to `to` is shortest.
#[inline]
pub(super) fn best_crossing(from: DVec2, [a, b]: [DVec2; 2], to: DVec2) -> DVec2 {
    let [near, far] = [from, to].map(|point| (b - a).perp_dot(point - a).abs());
    let share = if near + far > 0.0 { near / (near + far) } else { 0.0 };
    plane::nearest_on_segment(from + (to - from) * share, a, b)
}

fn pull_taut(start: MeshPoint, gates: &[[MeshPoint; 2]]) -> Vec<MeshPoint> {
    let mut turns = Vec::new();
    let (mut apex, mut next) = (start, 0);
    // The funnel's right and left rim: a corner, and the gate that it belongs to.
    let mut rims = [(start, 0); 2];
    while let Some(gate) = gates.get(next) {
        for (side, inward) in [(0, 1.0), (1, -1.0)] {
            let inside_of =
                |rim: MeshPoint| inward * plane::side(apex.point, rim.point, gate[side].point);
            if inside_of(rims[side].0) < 0.0 {
                continue;
            }
            if inside_of(rims[1 - side].0) > 0.0 {
                (apex, next) = rims[1 - side];
                turns.push(apex);
                rims = [(apex, next); 2];
                break;
            }
            rims[side] = (gate[side], next);
        }
        next += 1;
    }
    turns
}
