//! Nearly shortest paths from anywhere to one goal, for long ways over a large mesh.
//!
//! A* enters each polygon only once, where the exact search enters it once for every corner that sees
//! it. Each node carries the funnel of its corridor, so its cost is close to that of the taut path.

use muster_geom::{DVec2, Point};

use super::funnel::{best_crossing, first_turn};
use super::queue::{CostQueue, FastMap};
use super::visibility::ReflexCorner;
use super::{Corner, CornerChain, FoundPath, SearchOutcome};
use crate::Mesh;
use crate::mesh::{EdgeId, MeshPoint, PolygonId};

#[derive(Clone, Debug)]
pub(super) struct CoarseSearch {
    goal: MeshPoint,
    aim: DVec2,
    open: CostQueue<Arrival>,
    /// By polygon.
    labels: Vec<Label>,
    /// The path onward from each corner that a path has turned at, keyed by the portal that it is an
    /// end of.
    chains: FastMap<(PolygonId, u32), CornerChain>,
    pub work: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Label {
    /// The least estimate with which the polygon is in the queue.
    Open(f32),
    /// The edge through which paths leave the polygon.
    Settled(u32),
}

/// The search's way into a polygon.
#[derive(Clone, Copy, Debug)]
struct Arrival {
    entry: EdgeId,
    funnel: Funnel,
}

#[derive(Clone, Copy, Debug)]
struct Funnel {
    /// The last point at which the path from the goal turns, and the path's length up to there.
    apex: DVec2,
    length: f64,
    /// The corners that bound the view from the apex, on the right and the left.
    sides: [DVec2; 2],
}

impl Funnel {
    /// The funnel beyond a portal with these right and left ends.
    #[inline]
    fn through(self, [right, left]: [DVec2; 2]) -> Self {
        // The funnel only orders the search, so rounding does no harm.
        let side_of =
            |bound: usize, point| (self.sides[bound] - self.apex).perp_dot(point - self.apex);
        let round = |apex: DVec2| Self {
            apex,
            length: self.length + apex.distance(self.apex),
            sides: [right, left],
        };
        if side_of(0, left) < 0.0 && side_of(0, right) < 0.0 {
            round(self.sides[0])
        } else if side_of(1, right) > 0.0 && side_of(1, left) > 0.0 {
            round(self.sides[1])
        } else {
            let right = if side_of(0, right) < 0.0 { self.sides[0] } else { right };
            let left = if side_of(1, left) > 0.0 { self.sides[1] } else { left };
            Self { sides: [right, left], ..self }
        }
    }
}

impl CoarseSearch {
    /// It is quickest for starts near `aim`.
    pub fn new(mesh: &Mesh, goal: MeshPoint, aim: DVec2) -> Self {
        let labels = vec![Label::Open(f32::INFINITY); mesh.polygons.index_count()];
        let mut search =
            Self { goal, aim, open: CostQueue::new(), labels, chains: FastMap::default(), work: 0 };
        let funnel = Funnel { apex: goal.point, length: 0.0, sides: [goal.point; 2] };
        search.settle(mesh, Arrival { entry: EdgeId::new(goal.polygon, 0), funnel });
        search
    }

    /// Searches on until the start is reached, or the work done so far reaches `max_work`.
    pub fn path(
        &mut self,
        mesh: &Mesh,
        start: MeshPoint,
        limit: f64,
        max_work: u32,
    ) -> SearchOutcome {
        let max_estimate = limit + start.point.distance(self.aim);
        while matches!(self.labels[start.polygon.index()], Label::Open(_)) {
            if self.open.least_cost().is_none_or(|estimate| estimate > max_estimate) {
                return SearchOutcome::NoPath;
            } else if self.work >= max_work {
                return SearchOutcome::Unfinished;
            }
            self.expand_next(mesh);
        }
        let corners = self.chain_from(mesh, start);
        let (next, beyond) =
            corners.first().map_or((self.goal.point, 0.0), |it| (it.0.point.xy(), it.1));
        let cost = start.point.distance(next) + beyond;
        if cost < limit {
            SearchOutcome::Found(FoundPath { cost, corners })
        } else {
            SearchOutcome::NoPath
        }
    }

    pub fn work_until(&mut self, mesh: &Mesh, work: u32) {
        while self.work < work && self.open.least_cost().is_some() {
            self.expand_next(mesh);
        }
    }

    fn expand_next(&mut self, mesh: &Mesh) {
        self.work += 1;
        if let Some(arrival) = self.open.pop()
            && matches!(self.labels[arrival.entry.polygon.index()], Label::Open(_))
        {
            self.settle(mesh, arrival);
        }
    }

    fn settle(&mut self, mesh: &Mesh, Arrival { entry, funnel }: Arrival) {
        self.labels[entry.polygon.index()] = Label::Settled(entry.edge() as u32);
        for (edge, to) in mesh.polygons[entry.polygon].sides() {
            let Some(entry) = edge.twin else { continue };
            let Label::Open(least) = &mut self.labels[entry.polygon.index()] else { continue };
            let funnel = funnel.through([edge.from, to]);
            let crossing = best_crossing(funnel.apex, [edge.from, to], self.aim);
            let estimate =
                funnel.length + funnel.apex.distance(crossing) + crossing.distance(self.aim);
            if (estimate as f32) < *least {
                *least = estimate as f32;
                self.open.push(estimate, Arrival { entry, funnel });
            }
        }
    }

    /// The edge through which paths leave a settled polygon; none at the goal.
    #[inline]
    fn exit_of(&self, polygon: PolygonId) -> Option<EdgeId> {
        match self.labels[polygon.index()] {
            Label::Settled(edge) if polygon != self.goal.polygon => {
                Some(EdgeId::new(polygon, edge as usize))
            }
            _ => None,
        }
    }

    /// Pulls the path taut, up to the first corner from which it is known.
    fn chain_from(&mut self, mesh: &Mesh, start: MeshPoint) -> CornerChain {
        let beyond =
            |exit: EdgeId| mesh.polygons[exit.polygon].edges[exit.edge()].twin.map(|it| it.polygon);
        let (mut turns, mut from) = (Vec::new(), (start.point, Some(start.polygon)));
        let mut chain = loop {
            let first = from.1.and_then(|polygon| self.exit_of(polygon));
            let exits = std::iter::successors(first, |&exit| self.exit_of(beyond(exit)?));
            let portal = |exit: EdgeId| {
                let polygon = &mesh.polygons[exit.polygon];
                ([polygon.edges[exit.edge()].from, polygon.end_of(exit.edge())], Some(exit))
            };
            let portals = exits.map(portal).chain([([self.goal.point; 2], None)]);
            let Some((point, side, Some(exit))) = first_turn(from.0, portals) else {
                break CornerChain::default();
            };
            if let Some(known) = self.chains.get(&(exit.polygon, side as u32)) {
                break known.clone();
            }
            turns.push((exit, side));
            from = (point, beyond(exit));
        };
        for (exit, side) in turns.into_iter().rev() {
            let edge = if side == 0 {
                exit.edge()
            } else {
                mesh.polygons[exit.polygon].after(exit.edge())
            };
            turn_at(mesh, EdgeId::new(exit.polygon, edge), &mut chain, mesh.point_of(self.goal));
            self.chains.insert((exit.polygon, side as u32), chain.clone());
        }
        chain
    }
}

/// Puts the corner at which an edge starts before the chain. A corridor also turns at polygons' corners
/// on open ground. Those have no room, and are dropped again where the new corner sees past them.
fn turn_at(mesh: &Mesh, edge: EdgeId, chain: &mut CornerChain, end: Point) {
    let at = MeshPoint {
        point: mesh.polygons[edge.polygon].edges[edge.edge()].from,
        polygon: edge.polygon,
    };
    let inside = mesh.just_inside(at);
    let is_needless = |chain: &CornerChain| {
        let after = chain.iter().nth(1).map_or(end, Corner::tight_point);
        chain.first().is_some_and(|(next, _)| {
            next.point.xy() == at.point
                || (next.room == 0.0 && mesh.has_line_of_sight(inside, after))
        })
    };
    while is_needless(chain) {
        chain.pop();
    }
    let (outward, room) = match ReflexCorner::at(mesh, edge) {
        Some(reflex) => (reflex.outward(), f64::INFINITY),
        None => ((inside.point - at.point).normalize_or_zero(), 0.0),
    };
    chain.push(Corner { point: mesh.point_of(at), outward, room, link: None }, end);
}
