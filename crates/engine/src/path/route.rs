//! Builds the route that `World::route` shows for an agent.

use muster_geom::Point;
use muster_nav::{Mesh, Method, Route};

use super::corridor::Path;
use super::planner::nearest_reachable;
use crate::state::Context;

pub(crate) struct RouteBuilder<'a> {
    route: Route,
    path: &'a Path,
    /// None for a flyer.
    mesh: Option<&'a Mesh>,
    /// The z of points that have none; none on flat ground.
    own_z: Option<f64>,
}

impl<'a> RouteBuilder<'a> {
    /// Starts where the agent is.
    pub fn new(context: Context<'a>, row: usize, path: &'a Path) -> Self {
        let mesh = (!context.agents.traits(row).flies()).then(|| context.mesh(row));
        let own_z = mesh.is_none_or(Mesh::is_level).then(|| context.agents.xyz(row).z);
        let route = Route::through(vec![Point::on(context.agents.point(row), own_z)]);
        Self { route, path, mesh, own_z }
    }

    /// Goes straight to a point.
    pub fn add_point(&mut self, point: impl Into<Point>) {
        let point: Point = point.into();
        self.route.push(Point::on(point.xy(), point.z().or(self.own_z)), None);
    }

    /// Follows the agent's present path, and tells whether it has one.
    pub fn add_own_path(&mut self) -> bool {
        self.path.extend(&mut self.route)
    }

    /// Takes the shortest path to a stop, or as near to the stop as the mesh allows.
    pub fn add_stop(&mut self, stop: Point) {
        let Some(mesh) = self.mesh else { return self.add_point(stop) };
        let start = self.route.points().last().and_then(|last| mesh.nearest_mesh_point(last, None));
        let leg = start.and_then(|start| {
            let end = nearest_reachable(mesh, start, stop).0;
            mesh.route(mesh.point_of(start), mesh.point_of(end), Method::Shortest)
        });
        let Some(leg) = leg else { return };
        for (index, point) in leg.points().enumerate() {
            self.route.push(point, leg.links().find(|link| link.0 == index).map(|link| link.1));
        }
    }

    pub fn finish(self) -> Route {
        self.route
    }
}
