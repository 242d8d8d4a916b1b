//! Path searches over a mesh, and over tiles.

mod chain;
mod coarse;
mod corner_graph;
mod funnel;
mod goal;
mod landmarks;
mod queue;
mod shortest;
mod tiles;
mod visibility;
mod waypoints;

use muster_geom::Point;

pub use self::chain::{CornerChain, KnownTails};
pub(crate) use self::corner_graph::CornerGraph;
pub use self::goal::{FoundPath, GoalSearch, SearchOutcome, SearchProgress};
pub(crate) use self::queue::{CostQueue, FastMap};
pub use self::shortest::{Corner, SharedSearch};
pub use self::tiles::{Estimate, TileMethod};
pub use self::waypoints::WaypointGraph;
use crate::mesh::PolygonId;
use crate::{LinkId, Mesh};

/// How a mesh is searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The exact shortest path at any angle, as seen from above. Where zones have costs, the path
    /// is the cheapest among those that bend on a zone's edge only at points about a metre apart.
    #[default]
    Shortest,
    /// A* from polygon to polygon, pulled taut by the funnel algorithm. The path may pass an
    /// obstacle on the longer side. On a mesh with costs or links, this is the same as `Shortest`.
    Funnel,
}

/// A path from a start to a goal, in straight legs.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    points: Vec<Point>,
    links: Vec<(usize, LinkId)>,
}

/// A route, and the work that it took to find.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Search {
    /// `None` if there is no path.
    pub route: Option<Route>,
    /// The corners of each polygon or tile that the search visited, in the order of its visits.
    pub visited: Vec<Vec<Point>>,
}

impl Route {
    /// The start, each turn, and the goal. In a level they have a z.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Point> {
        self.points.iter().copied()
    }

    /// Each link that the route takes, with the index of the point at which the link starts.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (usize, LinkId)> {
        self.links.iter().copied()
    }

    /// The length in metres.
    pub fn length(&self) -> f64 {
        self.points.windows(2).fold(0.0, |length, leg| length + leg[0].xyz().distance(leg[1].xyz()))
    }

    #[doc(hidden)]
    pub fn through(points: Vec<Point>) -> Self {
        Self { points, links: Vec::new() }
    }

    #[doc(hidden)]
    pub fn push(&mut self, point: Point, link: Option<LinkId>) {
        if self.points.last() != Some(&point) {
            self.points.push(point);
        }
        self.links.extend(link.map(|link| (self.points.len() - 1, link)));
    }
}

impl Mesh {
    /// A route between two points, if both are on the mesh and connected.
    pub fn route(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        method: Method,
    ) -> Option<Route> {
        self.find([from.into(), to.into()], method, self.corner_graph.as_deref(), |_| {})
    }

    /// As [`Mesh::route`], with the polygons that were visited.
    pub fn search(&self, from: impl Into<Point>, to: impl Into<Point>, method: Method) -> Search {
        let (mut seen, mut visited) = (FastMap::default(), Vec::new());
        let route = self.find([from.into(), to.into()], method, None, |polygon| {
            visited.extend(seen.insert(polygon, ()).is_none().then(|| self.corners_of(polygon)));
        });
        Search { route, visited }
    }

    fn find(
        &self,
        [from, to]: [Point; 2],
        method: Method,
        graph: Option<&CornerGraph>,
        visit: impl FnMut(PolygonId),
    ) -> Option<Route> {
        let (start, goal) = (self.locate(from)?, self.locate(to)?);
        if !self.leads(self.region_of(start), self.region_of(goal)) {
            return None;
        }
        let mut route = Route::through(vec![self.point_of(start)]);
        if method == Method::Funnel && self.has_no_costs_or_links() {
            let turns = funnel::turns(self, start, goal, visit)?;
            turns.into_iter().for_each(|turn| route.push(self.point_of(turn), None));
        } else if let Some(graph) = graph {
            graph
                .turns(self, start, goal)?
                .into_iter()
                .for_each(|turn| route.push(self.point_of(turn), None));
        } else {
            let mut search = SharedSearch::new(self, goal, start.point, None);
            search
                .path(self, start, f64::INFINITY)?
                .1
                .for_each(|corner| route.push(corner.point, corner.link));
            search.visited().for_each(visit);
        }
        route.push(self.point_of(goal), None);
        Some(route)
    }
}
