//! Chooses a formation's way: it rehearses a march on each of a few routes, and takes the best.

use muster_geom::{DVec2, Point, line, plane};
use muster_nav::{Body, Method, Terrain};

use super::lane::{Fence, Lane, Site};
use super::march::{Gear, March};
use crate::goal::FormationGoal;
use crate::path::nearest_reachable;

/// The room that it likes between its outer files and a wall, in spacings.
pub(super) const MARGIN: f64 = 0.6;
/// If the shortest way makes it narrow, it looks for others with these shares of its width.
const WIDTHS: [f64; 2] = [0.85, 0.4];
/// To stay rigid, it tries giving walls a berth that is wider by these shares of its reach.
const BERTHS: [f64; 3] = [0.08, 0.2, 0.4];

pub(super) struct Surveyor<'a> {
    pub terrain: &'a mut Terrain,
    /// That of its largest member.
    pub body: Body,
    pub fences: &'a [Fence],
    pub gear: Gear<'a>,
    pub spacing: f64,
}

/// A way through all stops.
#[derive(Default)]
struct Route {
    points: Vec<Point>,
    has_links: bool,
    /// Whether it ends short of the last stop.
    is_blocked: bool,
}

impl Surveyor<'_> {
    /// The march, and whether it ends short of the goal.
    pub fn plan(&mut self, start: Point, stops: &[Point]) -> (March, bool) {
        let open = self
            .body
            .ignoring_obstacles_up_to(FormationGoal::SMALL_OBSTACLE_SPACINGS * self.spacing);
        // Where even one member cannot pass between them, small things count too.
        let single_file = self.route(self.body, start, stops);
        let is_blocked = single_file.is_blocked;
        let shortest = if is_blocked { single_file } else { self.route(open, start, stops) };
        let mut best = self.best_along(open, &shortest);
        for share in WIDTHS {
            if is_blocked || best.narrowest >= share {
                break;
            }
            let wide = open.with_radius(self.body.radius() + share * self.gear.half_width());
            let Some(route) = self.wide_route([open, wide], start, stops) else { continue };
            best = better(best, self.best_along(open, &route));
        }
        (best, is_blocked)
    }

    fn route(&mut self, body: Body, start: Point, stops: &[Point]) -> Route {
        let mut route = Route { points: vec![start], has_links: false, is_blocked: true };
        let Ok(mesh) = self.terrain.mesh(body) else { return route };
        let Some(mut from) = mesh.nearest_mesh_point(start, None) else { return route };
        for &stop in stops {
            let (end, shortfall) = nearest_reachable(mesh, from, stop);
            let leg = mesh.route(mesh.point_of(from), mesh.point_of(end), Method::Shortest);
            route.has_links |= leg.as_ref().is_some_and(|leg| leg.links().len() > 0);
            route.points.extend(leg.iter().flat_map(|leg| leg.points()));
            (from, route.is_blocked) =
                (end, shortfall > FormationGoal::reach(body.radius(), self.spacing));
        }
        route
    }

    /// The stops may be nearer to a wall than the wide body could be, but not beyond that wall.
    fn wide_route(
        &mut self,
        [open, wide]: [Body; 2],
        start: Point,
        stops: &[Point],
    ) -> Option<Route> {
        let mut route = Route::default();
        for (&from, &to) in [&start].into_iter().chain(stops).zip(stops) {
            let Route { points: leg, has_links, .. } = self.route(wide, from, &[to]);
            let (&first, &last) = (leg.get(1)?, leg.last()?);
            let [on, off] =
                [(from, first), (last, to)].map(|(from, to)| self.route(open, from, &[to]));
            route.has_links |= has_links || on.has_links || off.has_links;
            let [on, off] = [on.points, off.points];
            let is_short = |points: &[Point]| plane::length(&flat(points)) <= 2.0 * wide.radius();
            (is_short(&on) && is_short(&off))
                .then(|| route.points.extend([&on[..], &leg[1..], &off].concat()))?;
        }
        Some(route)
    }

    fn best_along(&mut self, open: Body, route: &Route) -> March {
        let mut best = self.rehearse(open, route, 0.0);
        for berth in BERTHS {
            if best.is_rigid() {
                break;
            }
            best = better(best, self.rehearse(open, route, berth));
        }
        best
    }

    fn rehearse(&mut self, open: Body, route: &Route, berth: f64) -> March {
        let (gear, spacing) = (self.gear, self.spacing);
        let reach = gear.extent.min.abs().max(gear.extent.max.abs()).length().max(gear.speed);
        let (clearance, mut points) =
            (self.gear.half_width() + MARGIN * spacing + berth * reach, route.points.clone());
        if route.is_blocked {
            // It stops with its front at the barrier, and not its centre.
            cut_short(&mut points, gear.extent.max.x + MARGIN * spacing);
        }
        let site = self
            .terrain
            .mesh(open)
            .ok()
            .filter(|_| !route.has_links && plane::length(&flat(&points)) > spacing);
        let site = site.map(|mesh| Site { mesh, fences: self.fences, clearance, reach, spacing });
        match site.and_then(|site| Some((Lane::along(&points, site)?, site))) {
            Some((lane, site)) => March::new(lane.points(), Some((&lane, site)), gear, reach),
            None => March::new(
                line::resampled(&flat(&points), 64).into_iter().map(|(point, _)| point).collect(),
                None,
                gear,
                reach,
            ),
        }
    }
}

fn better(first: March, second: March) -> March {
    // A little detour is neater than bending and narrowing.
    let cost = |march: &March| march.time_left() * (1.0 + march.untidiness);
    if cost(&second) < cost(&first) { second } else { first }
}

fn flat(points: &[Point]) -> Vec<DVec2> {
    points.iter().map(|point| point.xy()).collect()
}

fn cut_short(points: &mut Vec<Point>, mut length: f64) {
    while let [.., before, last] = points[..] {
        points.pop();
        let leg = before.xy().distance(last.xy());
        if leg > length {
            return points.push(Point::on(last.xy().move_towards(before.xy(), length), last.z()));
        }
        length -= leg;
    }
}
