//! Ways over a mesh.

mod funnel;
mod queue;
mod shortest;

use muster_geom::{DVec2, Point, plane};

pub use self::shortest::{Corner, SharedSearch};
use crate::Mesh;

/// How a way is searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The truly shortest way, at any angle.
    #[default]
    Shortest,
    /// A* from polygon to polygon, pulled taut by the funnel algorithm. It may pass an obstacle on
    /// the longer side.
    Funnel,
}

/// A way from a start to a goal, in straight legs.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    points: Vec<DVec2>,
}

impl Route {
    /// The start, each turn, and the goal.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Point> {
        self.points.iter().map(|&point| point.into())
    }

    /// Its length in metres.
    pub fn length(&self) -> f64 {
        plane::length(&self.points)
    }

    #[doc(hidden)]
    pub fn through(points: Vec<DVec2>) -> Self {
        Self { points }
    }
}

impl Mesh {
    /// A way between two points, if both are on the mesh and connected.
    pub fn route(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        method: Method,
    ) -> Option<Route> {
        let (start, goal) = (self.locate(from.into().xy())?, self.locate(to.into().xy())?);
        if self.region(start) != self.region(goal) {
            return None;
        }
        let mut points = vec![start.point];
        match method {
            Method::Shortest => {
                let mut search = SharedSearch::new(self, goal, start.point);
                points.extend(search.corners(self, start)?.map(|corner| corner.point));
            }
            Method::Funnel => points.extend(funnel::turns(self, start, goal)?),
        }
        points.push(goal.point);
        points.dedup();
        Some(Route { points })
    }
}
