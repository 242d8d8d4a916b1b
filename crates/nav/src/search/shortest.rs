//! Cheapest ways at any angle, from anywhere to one goal.
//!
//! The search spreads cones of sight from the goal, and from each corner that a taut way can bend
//! round, in the order of A*. This is the idea of Cui, Harabor and Grastien's Polyanya. Here the
//! cones are kept, so the search can go on for the next who asks. The ends of links and the posts
//! on the edges of zones are roots of cones too.

use muster_geom::{DVec2, Point, plane};
use serde::{Deserialize, Serialize};

use super::funnel::best_crossing;
use super::landmarks::Bearings;
use super::queue::{Queue, Table};
use super::sight::{self, Cone, Jut, Met};
use crate::mesh::{EdgeId, MeshPoint, PolygonId, Post};
use crate::{LinkId, Mesh};

/// A point at which a way turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Corner {
    /// Where it is.
    pub point: Point,
    /// The unit vector that points away from its walls, or to the cheaper side of a zone's edge.
    pub outward: DVec2,
    /// How far that way it makes sense to pass it.
    pub room: f64,
    /// The link that leads from it to the next corner.
    pub link: Option<LinkId>,
}

/// The goal, or a corner from which the way is known.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Root {
    corner: Corner,
    polygon: PolygonId,
    /// Of the way from it to the goal.
    cost: f64,
    /// The root to go to next; the goal has none.
    next: Option<u32>,
}

/// What a root sees of a polygon.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct View {
    root: u32,
    cone: Cone,
    polygon: PolygonId,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Work {
    Spread(View),
    /// Bend round the corner at which `wall` starts, on the way to the root `next`.
    Bend {
        wall: EdgeId,
        next: u32,
        cost: f64,
    },
    Pass {
        number: u32,
        polygon: PolygonId,
        next: u32,
        cost: f64,
    },
}

/// One search that serves everyone with the same goal. It is void once the mesh is rebuilt.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SharedSearch {
    /// The search is drawn towards the first who asked.
    aim: DVec2,
    bearings: Option<Bearings>,
    barrier: Option<[DVec2; 2]>,
    least_cost: f64,
    open: Queue<Work>,
    roots: Vec<Root>,
    /// The cheapest known ways from the corner at which a wall starts, and from a post.
    #[serde(serialize_with = "muster_store::sorted")]
    from_corner: Table<EdgeId, f64>,
    #[serde(serialize_with = "muster_store::sorted")]
    from_post: Table<u32, f64>,
    /// Each view, and the one of the same polygon before it.
    views: Vec<(View, Option<u32>)>,
    #[serde(serialize_with = "muster_store::sorted")]
    latest_view: Table<PolygonId, u32>,
    touching: Vec<PolygonId>,
}

impl SharedSearch {
    /// A search for ways to `goal` that do not cross the `barrier`. It is quickest for starts near
    /// `aim`.
    pub fn new(mesh: &Mesh, goal: MeshPoint, aim: DVec2, barrier: Option<[DVec2; 2]>) -> Self {
        Self::begin(mesh, goal, aim, barrier, None)
    }

    /// A search that only this start will ask, so that it can steer by the mesh's landmarks.
    pub(super) fn for_one(mesh: &Mesh, goal: MeshPoint, start: MeshPoint) -> Self {
        let bearings = mesh.landmarks.as_ref().map(|landmarks| landmarks.bearings(mesh, start));
        Self::begin(mesh, goal, start.point, None, bearings)
    }

    /// The cost and the corners of the cheapest way from `start`, if it costs less than `limit`.
    pub fn path<'a>(
        &'a mut self,
        mesh: &Mesh,
        start: MeshPoint,
        limit: f64,
    ) -> Option<(f64, impl Iterator<Item = Corner> + use<'a>)> {
        let (cost, first) = self.first_root(mesh, start, limit)?;
        let roots = &self.roots;
        let chain =
            std::iter::successors(roots.get(first as usize), |r| roots.get(r.next? as usize));
        Some((cost, chain.filter(|root| root.next.is_some()).map(|root| root.corner)))
    }

    /// The polygons that it has looked into, in order.
    pub(super) fn visited(&self) -> impl Iterator<Item = PolygonId> {
        self.views.iter().filter(|(_, earlier)| earlier.is_none()).map(|(view, _)| view.polygon)
    }

    /// The cost from each of these places, and from each corner by the wall that starts at it.
    pub(super) fn finish(
        mut self,
        mesh: &Mesh,
        places: &[MeshPoint],
    ) -> (Vec<f64>, Table<EdgeId, f64>) {
        while self.open.least_cost().is_some() {
            self.work(mesh);
        }
        let cost = |&place| {
            self.first_root(mesh, place, f64::INFINITY).map_or(f64::INFINITY, |(cost, _)| cost)
        };
        (places.iter().map(cost).collect(), self.from_corner)
    }

    fn begin(
        mesh: &Mesh,
        goal: MeshPoint,
        aim: DVec2,
        barrier: Option<[DVec2; 2]>,
        bearings: Option<Bearings>,
    ) -> Self {
        let (open, least_cost) = (Queue::new(), mesh.least_cost());
        let (roots, from_corner, from_post, views, latest_view, touching) = Default::default();
        let mut search = Self {
            aim,
            bearings,
            barrier,
            least_cost,
            open,
            roots,
            from_corner,
            from_post,
            views,
            latest_view,
            touching,
        };
        search.roots.push(Root::at(mesh, mesh.on_grid(goal), 0.0, None));
        search.shine(mesh, Cone::ALL_ROUND);
        search
    }

    fn first_root(&mut self, mesh: &Mesh, start: MeshPoint, limit: f64) -> Option<(f64, u32)> {
        let (mut best, mut seen) = ((limit, None), 0);
        let detour = self.least_cost * start.point.distance(self.aim);
        loop {
            let mut next = self.latest_view.get(&start.polygon).copied();
            while let Some(index) = next.filter(|&index| index as usize >= seen) {
                let (view, earlier) = self.views[index as usize];
                let offer = (self.cost_by(mesh, view, start), Some(view.root));
                if offer < best {
                    best = offer;
                }
                next = earlier;
            }
            seen = self.views.len();
            // No open work can beat the best once its cost to the aim exceeds that by way of start.
            while self.views[seen..].iter().all(|(view, _)| view.polygon != start.polygon) {
                seen = self.views.len();
                if self.open.least_cost().is_none_or(|cost| cost > best.0 + detour) {
                    return Some((best.0, best.1?));
                }
                self.work(mesh);
            }
        }
    }

    fn cost_by(&self, mesh: &Mesh, view: View, place: MeshPoint) -> f64 {
        let way = place.point - self.roots[view.root as usize].corner.point.xy();
        // The place may not be on the grid, so rounding could put it between two cones.
        let slack = |side: DVec2| -1e-9 * side.abs().element_sum();
        let Cone { right, left } = view.cone;
        let is_seen = right.perp_dot(way) >= slack(right) && way.perp_dot(left) >= slack(left);
        if is_seen { self.cost_from(mesh, place, view.root) } else { f64::INFINITY }
    }

    /// The cost of the way from a place that goes straight to a root.
    #[inline]
    fn cost_from(&self, mesh: &Mesh, place: MeshPoint, root: u32) -> f64 {
        let Root { corner, cost, .. } = &self.roots[root as usize];
        if self
            .barrier
            .is_some_and(|[a, b]| plane::segments_meet((a, b), (place.point, corner.point.xy())))
        {
            f64::INFINITY
        } else if mesh.has_uniform_cost() {
            cost + place.point.distance(corner.point.xy())
        } else {
            cost + mesh.cost(mesh.point_of(place), corner.point)
        }
    }

    fn work(&mut self, mesh: &Mesh) {
        match self.open.pop() {
            Some(Work::Spread(view)) => self.spread(mesh, view),
            Some(Work::Bend { wall, next, cost }) if self.from_corner.get(&wall) == Some(&cost) => {
                let Some(jut) = Jut::at(mesh, wall) else { return };
                let Some(shadow) =
                    jut.shadow(jut.point - self.roots[next as usize].corner.point.xy())
                else {
                    return;
                };
                let mut root = Root::at(mesh, jut.place(), cost, Some(next));
                (root.corner.outward, root.corner.room) = (jut.outward(), f64::INFINITY);
                self.roots.push(root);
                self.shine(mesh, shadow);
            }
            Some(Work::Pass { number, polygon, next, cost })
                if self.from_post.get(&number) == Some(&cost) =>
            {
                let post = mesh.passages.posts_in(polygon).find(|&(other, _)| other == number);
                post.into_iter().for_each(|(_, post)| self.pass(mesh, post, next, cost));
            }
            _ => {}
        }
    }

    fn pass(&mut self, mesh: &Mesh, post: &Post, next: u32, cost: f64) {
        let mut root = Root::at(mesh, post.place, cost, Some(next));
        (root.corner.outward, root.corner.room) =
            (post.leeway.normalize_or_zero(), post.leeway.length());
        self.roots.push(root);
        if let Some((id, entry, toll)) = post.link {
            let mut root = Root::at(mesh, entry, cost + toll, Some(self.roots.len() as u32 - 1));
            root.corner.link = Some(id);
            self.roots.push(root);
        }
        self.shine(mesh, Cone::ALL_ROUND);
    }

    /// Spreads a cone from the newest root over each polygon that the root lies in or on.
    fn shine(&mut self, mesh: &Mesh, cone: Cone) {
        let root = self.roots.len() as u32 - 1;
        let Root { corner, polygon, .. } = self.roots[root as usize];
        let mut touching = std::mem::take(&mut self.touching);
        sight::polygons_round(mesh, MeshPoint { point: corner.point.xy(), polygon }, &mut touching);
        touching.iter().for_each(|&polygon| self.spread(mesh, View { root, cone, polygon }));
        self.touching = touching;
    }

    fn spread(&mut self, mesh: &Mesh, view: View) {
        let earlier = self.latest_view.insert(view.polygon, self.views.len() as u32);
        self.views.push((view, earlier));
        let Root { corner, cost, .. } = self.roots[view.root as usize];
        let eye = corner.point.xy();
        sight::look_across(mesh, view.polygon, eye, view.cone, |met| match met {
            Met::Corner(edge) => self.reach_corner(mesh, edge, view.root),
            Met::Opening([from, to], cone, polygon) => {
                let hit = |way: DVec2| {
                    eye + way * ((from - eye).perp_dot(to - eye) / way.perp_dot(to - from))
                };
                let window = [hit(cone.right), hit(cone.left)];
                let crossing = best_crossing(eye, window, self.aim);
                let rest = self.least_cost * (eye.distance(crossing) + crossing.distance(self.aim));
                let by_landmarks = self
                    .bearings
                    .as_ref()
                    .map_or(0.0, |bearings| bearings.through(eye, window, polygon));
                self.open.push(
                    cost + rest.max(by_landmarks),
                    Work::Spread(View { cone, polygon, ..view }),
                );
            }
        });
        for (number, post) in mesh.passages.posts_in(view.polygon) {
            let known = self.from_post.get(&number).copied().unwrap_or(f64::INFINITY);
            if cost + self.least_cost * eye.distance(post.place.point) >= known {
                continue;
            }
            let cost = self.cost_by(mesh, view, post.place);
            if cost < known - 1e-9 {
                self.from_post.insert(number, cost);
                let rest = self.least_cost * post.place.point.distance(self.aim);
                self.open.push(
                    cost + rest,
                    Work::Pass { number, polygon: view.polygon, next: view.root, cost },
                );
            }
        }
    }

    /// Notes that a root sees the start of an edge, and plans to bend round it if it hides ground.
    fn reach_corner(&mut self, mesh: &Mesh, edge: EdgeId, next: u32) {
        let Some(jut) = Jut::at(mesh, edge) else { return };
        let cost = self.cost_from(mesh, jut.place(), next);
        let known = self.from_corner.entry(jut.wall).or_insert(f64::INFINITY);
        if cost >= *known {
            return;
        }
        *known = cost;
        if jut.shadow(jut.point - self.roots[next as usize].corner.point.xy()).is_some() {
            let by_landmarks =
                self.bearings.as_ref().map_or(0.0, |bearings| bearings.of_corner(jut.wall));
            let rest = by_landmarks.max(self.least_cost * jut.point.distance(self.aim));
            self.open.push(cost + rest, Work::Bend { wall: jut.wall, next, cost });
        }
    }
}

impl Root {
    fn at(mesh: &Mesh, place: MeshPoint, cost: f64, next: Option<u32>) -> Self {
        let corner =
            Corner { point: mesh.point_of(place), outward: DVec2::ZERO, room: 0.0, link: None };
        Self { corner, polygon: place.polygon, cost, next }
    }
}
