//! Cheapest any-angle paths from anywhere to one goal.
//!
//! The search spreads cones of visibility from the goal, and from each corner that a taut path can
//! bend around, in the order of A*. This is the idea of Cui, Harabor and Grastien's Polyanya. Here
//! the cones are kept, so the search can continue for the next start. The ends of links and the
//! sample points on the edges of zones are roots of cones too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use muster_geom::{DVec2, Point, plane};

use super::funnel::best_crossing;

use super::queue::{CostQueue, FastMap};
use super::visibility::{self, Cone, ConeHit, ReflexCorner};
use super::{CornerChain, FoundPath, SearchOutcome};
use crate::mesh::{EdgeId, MeshPoint, PolygonId, ViaPoint};
use crate::{LinkId, Mesh};

/// Spreading a cone over a polygon takes this many times as long as the coarse search takes to enter one.
const WORK_PER_SPREAD: u32 = 2;

/// The search has done all the work that it was allowed.
struct OutOfWork;

/// A point at which a path turns.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Corner {
    /// The corner's position.
    pub point: Point,
    /// The unit vector that points away from the corner's walls, or to the cheaper side of a zone's
    /// edge.
    pub outward: DVec2,
    /// The farthest along `outward` that an agent should pass the corner, in metres.
    pub room: f64,
    /// The link that leads from this corner to the next.
    pub link: Option<LinkId>,
}

impl Corner {
    /// A point just off the corner.
    #[inline]
    pub fn tight_point(&self) -> Point {
        Point::on(self.point.xy() + self.outward * 1e-3, self.point.z())
    }
}

/// The goal, or a corner from which the path to the goal is known.
#[derive(Clone, Copy, Debug)]
struct SearchRoot {
    corner: Corner,
    polygon: PolygonId,
    /// The cost of the path from here to the goal.
    cost: f64,
    /// The next root on that path; `None` at the goal.
    next: Option<u32>,
}

/// The part of a polygon that is visible from a root.
#[derive(Clone, Copy, Debug)]
struct PolygonView {
    root: u32,
    cone: Cone,
    polygon: PolygonId,
}

#[derive(Clone, Copy, Debug)]
enum OpenNode {
    Spread(PolygonView),
    /// Bend around the corner at which `wall` starts, on the path to the root `next`.
    Bend {
        wall: EdgeId,
        next: u32,
        cost: f64,
    },
    /// Pass through the via point with this index, on the path to the root `next`.
    Pass {
        via_index: u32,
        polygon: PolygonId,
        next: u32,
        cost: f64,
    },
}

/// One search that serves every start with the same goal. A rebuild of the mesh invalidates it.
#[derive(Clone, Debug)]
pub struct SharedSearch {
    /// The point that the A* heuristic measures to: normally the first start.
    aim: DVec2,
    barrier: Option<[DVec2; 2]>,
    least_cost: f64,
    open: CostQueue<OpenNode>,
    roots: Vec<SearchRoot>,
    /// The cheapest known cost to the goal from each corner, keyed by the wall that starts there.
    from_corner: FastMap<EdgeId, f64>,
    /// The same from each via point, keyed by its index.
    from_via: FastMap<u32, f64>,
    /// Each view, with the index of the previous view of the same polygon.
    views: Vec<(PolygonView, Option<u32>)>,
    latest_view: FastMap<PolygonId, u32>,
    /// A buffer for `spread_from_root`.
    root_polygons: Vec<PolygonId>,
    /// By root, the path from there, once a start has needed it.
    chains: FastMap<u32, CornerChain>,
    /// In the units of [`SearchProgress`](super::SearchProgress).
    pub(super) work: u32,
}

impl SharedSearch {
    /// A search for paths to `goal` that do not cross the `barrier`. It is quickest for starts near
    /// `aim`.
    pub fn new(mesh: &Mesh, goal: MeshPoint, aim: DVec2, barrier: Option<[DVec2; 2]>) -> Self {
        let (open, least_cost) = (CostQueue::new(), mesh.least_cost());
        let (roots, from_corner, from_via, views, latest_view, root_polygons, chains) =
            Default::default();
        let mut search = Self {
            aim,
            barrier,
            least_cost,
            open,
            roots,
            from_corner,
            from_via,
            views,
            latest_view,
            root_polygons,
            chains,
            work: 0,
        };
        search.roots.push(SearchRoot::at(mesh, mesh.on_grid(goal), 0.0, None));
        search.spread_from_root(mesh, Cone::FULL_CIRCLE);
        search
    }

    /// The cost and the corners of the cheapest path from `start`, if the cost is below `limit`.
    pub fn path<'a>(
        &'a mut self,
        mesh: &Mesh,
        start: MeshPoint,
        limit: f64,
    ) -> Option<(f64, impl Iterator<Item = Corner> + use<'a>)> {
        let (cost, first) = self.first_root(mesh, start, limit, u32::MAX).ok()??;
        let roots = &self.roots;
        let chain =
            std::iter::successors(roots.get(first as usize), |r| roots.get(r.next? as usize));
        Some((cost, chain.filter(|root| root.next.is_some()).map(|root| root.corner)))
    }

    /// As [`Self::path`], for a path that ends at `end`, and only until the work reaches `max_work`.
    pub(super) fn chain(
        &mut self,
        mesh: &Mesh,
        start: MeshPoint,
        end: Point,
        limit: f64,
        max_work: u32,
    ) -> SearchOutcome {
        let (cost, mut root) = match self.first_root(mesh, start, limit, max_work) {
            Ok(Some(found)) => found,
            Ok(None) => return SearchOutcome::NoPath,
            Err(OutOfWork) => return SearchOutcome::Unfinished,
        };
        let mut unchained = Vec::new();
        while let Some(next) =
            self.roots[root as usize].next.filter(|_| !self.chains.contains_key(&root))
        {
            unchained.push(std::mem::replace(&mut root, next));
        }
        let mut corners = self.chains.get(&root).cloned().unwrap_or_default();
        for root in unchained.into_iter().rev() {
            corners.push(self.roots[root as usize].corner, end);
            self.chains.insert(root, corners.clone());
        }
        SearchOutcome::Found(FoundPath { cost, corners })
    }

    pub(super) fn work_until(&mut self, mesh: &Mesh, work: u32) {
        while self.work < work && self.open.least_cost().is_some() {
            self.expand_next(mesh);
        }
    }

    /// The polygons that the search has reached, in order.
    pub(super) fn visited(&self) -> impl Iterator<Item = PolygonId> {
        self.views.iter().filter(|(_, earlier)| earlier.is_none()).map(|(view, _)| view.polygon)
    }

    /// Runs the search to its end. Returns the cost from each corner, by the wall that starts there.
    pub(super) fn corner_costs(mut self, mesh: &Mesh) -> FastMap<EdgeId, f64> {
        self.work_until(mesh, u32::MAX);
        self.from_corner
    }

    /// The cost of the cheapest path below `limit`, and the first root on it.
    fn first_root(
        &mut self,
        mesh: &Mesh,
        start: MeshPoint,
        limit: f64,
        max_work: u32,
    ) -> Result<Option<(f64, u32)>, OutOfWork> {
        let (mut best, mut seen) = ((limit, None), 0);
        let detour = self.least_cost * start.point.distance(self.aim);
        loop {
            best = self.best_view(mesh, start, seen, best);
            seen = self.views.len();
            // An open node cannot beat `best` if its cost to the aim exceeds the cost by way of
            // `start`.
            while self.views[seen..].iter().all(|(view, _)| view.polygon != start.polygon) {
                seen = self.views.len();
                if self.open.least_cost().is_none_or(|cost| cost > best.0 + detour) {
                    return Ok(best.1.map(|root| (best.0, root)));
                } else if self.work >= max_work {
                    return Err(OutOfWork);
                }
                self.expand_next(mesh);
            }
        }
    }

    /// The cost and the root of the cheapest path through a view from index `first` on, or else `best`.
    fn best_view(
        &self,
        mesh: &Mesh,
        start: MeshPoint,
        first: usize,
        mut best: (f64, Option<u32>),
    ) -> (f64, Option<u32>) {
        let indices =
            std::iter::successors(self.latest_view.get(&start.polygon).copied(), |&index| {
                self.views[index as usize].1
            });
        let views = indices
            .take_while(|&index| index as usize >= first)
            .map(|index| self.views[index as usize].0);
        let better = |best: (f64, Option<u32>), view: PolygonView| {
            let offer = (self.cost_through_view(mesh, view, start), Some(view.root));
            if offer < best { offer } else { best }
        };
        if mesh.has_uniform_cost() {
            return views.fold(best, better);
        }
        // A leg through zones is slow to price, so the most promising go first and rule out the rest.
        let mut bounded: Vec<_> = views
            .filter(|view| self.sees(*view, start.point))
            .map(|view| (self.least_cost_from(start.point, view.root), view))
            .collect();
        bounded.retain(|&(bound, _)| bound < best.0);
        let mut queue: BinaryHeap<_> =
            bounded.iter().zip(0..).map(|(it, index)| Reverse((it.0.to_bits(), index))).collect();
        while let Some(Reverse((_, index))) =
            queue.pop().filter(|it| f64::from_bits(it.0.0) < best.0)
        {
            best = better(best, bounded[index].1);
        }
        best
    }

    /// A lower bound on the cost from a point by way of a root.
    #[inline]
    fn least_cost_from(&self, point: DVec2, root: u32) -> f64 {
        let SearchRoot { corner, cost, .. } = &self.roots[root as usize];
        cost + self.least_cost * point.distance(corner.point.xy())
    }

    fn cost_through_view(&self, mesh: &Mesh, view: PolygonView, mesh_point: MeshPoint) -> f64 {
        if self.sees(view, mesh_point.point) {
            self.cost_from(mesh, mesh_point, view.root)
        } else {
            f64::INFINITY
        }
    }

    #[inline]
    fn sees(&self, view: PolygonView, point: DVec2) -> bool {
        let offset = point - self.roots[view.root as usize].corner.point.xy();
        // The point may be off the mesh's grid, so rounding could put it between two cones.
        let slack = |side: DVec2| -1e-9 * side.abs().element_sum();
        let Cone { right, left } = view.cone;
        right.perp_dot(offset) >= slack(right) && offset.perp_dot(left) >= slack(left)
    }

    /// The cost of the path that goes from a mesh point straight to a root, and on to the goal.
    #[inline]
    fn cost_from(&self, mesh: &Mesh, mesh_point: MeshPoint, root: u32) -> f64 {
        let SearchRoot { corner, cost, .. } = &self.roots[root as usize];
        if self.barrier.is_some_and(|[a, b]| {
            plane::segments_meet((a, b), (mesh_point.point, corner.point.xy()))
        }) {
            f64::INFINITY
        } else if mesh.has_uniform_cost() {
            cost + mesh_point.point.distance(corner.point.xy())
        } else {
            cost + mesh.cost(mesh.point_of(mesh_point), corner.point)
        }
    }

    fn expand_next(&mut self, mesh: &Mesh) {
        self.work = self.work.saturating_add(1);
        match self.open.pop() {
            Some(OpenNode::Spread(view)) => self.spread(mesh, view),
            Some(OpenNode::Bend { wall, next, cost })
                if self.from_corner.get(&wall) == Some(&cost) =>
            {
                let Some(reflex) = ReflexCorner::at(mesh, wall) else { return };
                let Some(shadow) =
                    reflex.shadow(reflex.point - self.roots[next as usize].corner.point.xy())
                else {
                    return;
                };
                let mut root = SearchRoot::at(mesh, reflex.mesh_point(), cost, Some(next));
                (root.corner.outward, root.corner.room) = (reflex.outward(), f64::INFINITY);
                self.roots.push(root);
                self.spread_from_root(mesh, shadow);
            }
            Some(OpenNode::Pass { via_index, polygon, next, cost })
                if self.from_via.get(&via_index) == Some(&cost) =>
            {
                let via =
                    mesh.passages.via_points_in(polygon).find(|&(other, _)| other == via_index);
                via.into_iter().for_each(|(_, via)| self.pass_via_point(mesh, via, next, cost));
            }
            _ => {}
        }
    }

    fn pass_via_point(&mut self, mesh: &Mesh, via: &ViaPoint, next: u32, cost: f64) {
        let mut root = SearchRoot::at(mesh, via.mesh_point, cost, Some(next));
        (root.corner.outward, root.corner.room) =
            (via.leeway.normalize_or_zero(), via.leeway.length());
        self.roots.push(root);
        if let Some((id, entry, link_cost)) = via.link {
            let mut root =
                SearchRoot::at(mesh, entry, cost + link_cost, Some(self.roots.len() as u32 - 1));
            root.corner.link = Some(id);
            self.roots.push(root);
        }
        self.spread_from_root(mesh, Cone::FULL_CIRCLE);
    }

    /// Spreads a cone from the newest root over each polygon that the root lies in or on.
    fn spread_from_root(&mut self, mesh: &Mesh, cone: Cone) {
        let root = self.roots.len() as u32 - 1;
        let SearchRoot { corner, polygon, .. } = self.roots[root as usize];
        let mut root_polygons = std::mem::take(&mut self.root_polygons);
        visibility::polygons_around(
            mesh,
            MeshPoint { point: corner.point.xy(), polygon },
            &mut root_polygons,
        );
        root_polygons
            .iter()
            .for_each(|&polygon| self.spread(mesh, PolygonView { root, cone, polygon }));
        self.root_polygons = root_polygons;
    }

    fn spread(&mut self, mesh: &Mesh, view: PolygonView) {
        self.work = self.work.saturating_add(WORK_PER_SPREAD);
        let earlier = self.latest_view.insert(view.polygon, self.views.len() as u32);
        self.views.push((view, earlier));
        let SearchRoot { corner, cost, .. } = self.roots[view.root as usize];
        let eye = corner.point.xy();
        visibility::cast_cone(mesh, view.polygon, eye, view.cone, |hit| match hit {
            ConeHit::Corner(edge) => self.reach_corner(mesh, edge, view.root),
            ConeHit::Opening([from, to], cone, polygon) => {
                let edge_crossing = |offset: DVec2| {
                    eye + offset * ((from - eye).perp_dot(to - eye) / offset.perp_dot(to - from))
                };
                let window = [edge_crossing(cone.right), edge_crossing(cone.left)];
                let crossing = best_crossing(eye, window, self.aim);
                let remaining =
                    self.least_cost * (eye.distance(crossing) + crossing.distance(self.aim));
                self.open.push(
                    cost + remaining,
                    OpenNode::Spread(PolygonView { cone, polygon, ..view }),
                );
            }
        });
        for (via_index, via) in mesh.passages.via_points_in(view.polygon) {
            let known = self.from_via.get(&via_index).copied().unwrap_or(f64::INFINITY);
            if self.least_cost_from(via.mesh_point.point, view.root) >= known {
                continue;
            }
            self.work = self.work.saturating_add(1);
            let cost = self.cost_through_view(mesh, view, via.mesh_point);
            if cost < known - 1e-9 {
                self.from_via.insert(via_index, cost);
                let remaining = self.least_cost * via.mesh_point.point.distance(self.aim);
                self.open.push(
                    cost + remaining,
                    OpenNode::Pass { via_index, polygon: view.polygon, next: view.root, cost },
                );
            }
        }
    }

    /// Records that a root sees the start of an edge. If that corner hides ground from the root,
    /// queues a bend around it.
    fn reach_corner(&mut self, mesh: &Mesh, edge: EdgeId, next: u32) {
        let Some(reflex) = ReflexCorner::at(mesh, edge) else { return };
        let cost = self.cost_from(mesh, reflex.mesh_point(), next);
        let known = self.from_corner.entry(reflex.wall).or_insert(f64::INFINITY);
        if cost >= *known {
            return;
        }
        *known = cost;
        if reflex.shadow(reflex.point - self.roots[next as usize].corner.point.xy()).is_some() {
            let remaining = self.least_cost * reflex.point.distance(self.aim);
            self.open.push(cost + remaining, OpenNode::Bend { wall: reflex.wall, next, cost });
        }
    }
}

impl SearchRoot {
    fn at(mesh: &Mesh, mesh_point: MeshPoint, cost: f64, next: Option<u32>) -> Self {
        let corner = Corner {
            point: mesh.point_of(mesh_point),
            outward: DVec2::ZERO,
            room: 0.0,
            link: None,
        };
        Self { corner, polygon: mesh_point.polygon, cost, next }
    }
}
