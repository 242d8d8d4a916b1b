//! Chooses a formation's trajectory: builds one along each of a few paths, and takes the cheapest.

use muster_geom::{DVec2, Point, line, plane};
use muster_nav::internal::GoalSearch;
use muster_nav::{Body, Mesh};

use super::centre_line::{CentreLine, PassingLine, Surroundings};
use super::participant::Bypassed;
use super::plan_meshes::PlanMeshes;
use super::trajectory::{MotionLimits, Trajectory};
use crate::goal::FormationGoal;
use crate::path::nearest_reachable;

/// The desired gap between a formation's outer files and a wall.
pub(super) const WALL_MARGIN_SPACINGS: f64 = 0.6;
/// If the shortest path narrows a formation, paths with these shares of its width are tried.
const TRIAL_WIDTH_SHARES: [f64; 2] = [0.85, 0.4];
/// To keep a formation rigid, the clearance from walls is raised by these shares of the bounding
/// radius.
const TRIAL_EXTRA_CLEARANCES_RADII: [f64; 3] = [0.08, 0.2, 0.4];

pub(super) struct TrajectoryPlanner<'a> {
    pub meshes: PlanMeshes<'a>,
    pub passing_lines: &'a [PassingLine],
    pub bypassed: &'a [Bypassed],
    pub limits: MotionLimits<'a>,
    pub spacing: f64,
}

/// A path through all stops.
#[derive(Default)]
pub(super) struct CandidatePath {
    pub points: Vec<Point>,
    /// By stop, the index of its point.
    pub stop_indices: Vec<usize>,
    has_links: bool,
    /// The path ends short of the last stop.
    pub is_blocked: bool,
}

impl CandidatePath {
    fn stuck_at(start: Point) -> Self {
        Self { points: vec![start], is_blocked: true, ..Self::default() }
    }

    /// The shortest path on a mesh.
    pub fn on(mesh: &Mesh, start: Point, stops: &[Point], spacing: f64) -> Self {
        let mut path = Self::stuck_at(start);
        let Some(mut from) = mesh.nearest_mesh_point(start, None) else { return path };
        for &stop in stops {
            let (end, shortfall) = nearest_reachable(mesh, from, stop);
            if let Some(leg) =
                GoalSearch::new(mesh, end, from.point, None).path(mesh, from, f64::INFINITY)
            {
                let corners = leg.corners.iter();
                path.has_links |= corners.clone().any(|corner| corner.link.is_some());
                let mut points = vec![mesh.point_of(from)];
                points.extend(corners.map(|corner| corner.point).chain([mesh.point_of(end)]));
                points.dedup();
                path.points.extend(points);
            }
            path.stop_indices.push(path.points.len() - 1);
            (from, path.is_blocked) =
                (end, shortfall > FormationGoal::reach(mesh.body().radius(), spacing));
        }
        path
    }
}

/// The body that ignores the small obstacles which a formation flows past.
pub(super) fn open_body(member: Body, spacing: f64) -> Body {
    member.ignoring_obstacles_up_to(FormationGoal::SMALL_OBSTACLE_SPACINGS * spacing)
}

impl TrajectoryPlanner<'_> {
    /// The trajectory, and whether it ends short of the last stop.
    pub fn plan(&mut self, start: Point, stops: &[Point]) -> (Trajectory, bool) {
        let body = self.meshes.own_body();
        let open_body = open_body(body, self.spacing);
        // Small obstacles count too where not even one member can pass between them.
        let mut single_file = self.find_path(body, start, stops);
        // Formations that leave no way at all are marched through, as their members make way.
        let is_covered =
            |it: &Bypassed| stops.iter().chain([&start]).any(|stop| it.outline.encloses(stop.xy()));
        if !self.bypassed.is_empty()
            && (single_file.is_blocked || self.bypassed.iter().any(is_covered))
        {
            self.bypassed = &[];
            single_file = self.find_path(body, start, stops);
        }
        let is_blocked = single_file.is_blocked;
        let shortest =
            if is_blocked { single_file } else { self.find_path(open_body, start, stops) };
        let mut best = self.best_along(open_body, &shortest);
        for share in TRIAL_WIDTH_SHARES {
            if is_blocked || best.min_width_share >= share {
                break;
            }
            let wide_body = open_body.with_radius(body.radius() + share * self.limits.half_width());
            let Some(path) = self.wide_path([open_body, wide_body], start, stops) else { continue };
            best = cheaper(best, self.best_along(open_body, &path));
        }
        (best, is_blocked)
    }

    fn mesh(&mut self, body: Body) -> Option<&Mesh> {
        self.meshes.get(body, self.bypassed)
    }

    fn find_path(&mut self, body: Body, start: Point, stops: &[Point]) -> CandidatePath {
        let spacing = self.spacing;
        self.mesh(body).map_or_else(
            || CandidatePath::stuck_at(start),
            |mesh| CandidatePath::on(mesh, start, stops, spacing),
        )
    }

    /// A path for the wide body. A stop may be too near to a wall for that body, so short paths for
    /// the open body join each leg to its stops. None if a joining path is long, as round a wall.
    fn wide_path(
        &mut self,
        [open_body, wide_body]: [Body; 2],
        start: Point,
        stops: &[Point],
    ) -> Option<CandidatePath> {
        let mut path = CandidatePath::default();
        for (&from, &to) in [&start].into_iter().chain(stops).zip(stops) {
            let CandidatePath { points: leg, has_links, .. } =
                self.find_path(wide_body, from, &[to]);
            let (&first, &last) = (leg.get(1)?, leg.last()?);
            let [entry, exit] = [(from, first), (last, to)]
                .map(|(from, to)| self.find_path(open_body, from, &[to]));
            path.has_links |= has_links || entry.has_links || exit.has_links;
            let [entry, exit] = [entry.points, exit.points];
            let is_short =
                |points: &[Point]| plane::length(&xy_points(points)) <= 2.0 * wide_body.radius();
            (is_short(&entry) && is_short(&exit))
                .then(|| path.points.extend([&entry[..], &leg[1..], &exit].concat()))?;
        }
        Some(path)
    }

    fn best_along(&mut self, open_body: Body, path: &CandidatePath) -> Trajectory {
        let mut best = self.trajectory_along(open_body, path, 0.0);
        let all = &TRIAL_EXTRA_CLEARANCES_RADII;
        // On a large map a formation plans again and again, and has to be quick.
        for &extra_clearance in if self.meshes.has_window() { &all[1..2] } else { all } {
            if best.is_rigid() {
                break;
            }
            best = cheaper(best, self.trajectory_along(open_body, path, extra_clearance));
        }
        best
    }

    fn trajectory_along(
        &mut self,
        open_body: Body,
        path: &CandidatePath,
        extra_clearance: f64,
    ) -> Trajectory {
        let Self { limits, spacing, passing_lines, .. } = *self;
        let bounding_radius =
            limits.extent.min.abs().max(limits.extent.max.abs()).length().max(limits.speed);
        let clearance = self.limits.half_width()
            + WALL_MARGIN_SPACINGS * spacing
            + extra_clearance * bounding_radius;
        let mut points = path.points.clone();
        if path.is_blocked {
            // The formation stops with its front at the barrier, and not its centre.
            trim_end(&mut points, limits.extent.max.x + WALL_MARGIN_SPACINGS * spacing);
        }
        let surroundings = self
            .mesh(open_body)
            .filter(|_| !path.has_links && plane::length(&xy_points(&points)) > spacing);
        let surroundings = surroundings.map(|mesh| Surroundings {
            mesh,
            passing_lines,
            clearance,
            bounding_radius,
            spacing,
        });
        let centre_line = surroundings.and_then(|surroundings| {
            Some((CentreLine::along(&points, surroundings)?, surroundings))
        });
        let centres: Vec<Point> = match &centre_line {
            Some((line, surroundings)) => {
                line.stations.iter().map(|&it| surroundings.mesh.point_of(it)).collect()
            }
            None => {
                let resampled = line::resampled(&xy_points(&points), 64).into_iter();
                resampled
                    .map(|(point, leg)| {
                        Point::on(point, points.get(leg + 1).and_then(|end| end.z()))
                    })
                    .collect()
            }
        };
        Trajectory::new(
            &centres,
            centre_line.as_ref().map(|(line, surroundings)| (line, *surroundings)),
            limits,
            bounding_radius,
        )
    }
}

fn cheaper(first: Trajectory, second: Trajectory) -> Trajectory {
    // A short detour looks better than bending and narrowing.
    let cost = |trajectory: &Trajectory| trajectory.time_left() * (1.0 + trajectory.distortion);
    if cost(&second) < cost(&first) { second } else { first }
}

fn xy_points(points: &[Point]) -> Vec<DVec2> {
    points.iter().map(|point| point.xy()).collect()
}

fn trim_end(points: &mut Vec<Point>, mut length: f64) {
    while let [.., before, last] = points[..] {
        points.pop();
        let leg = before.xy().distance(last.xy());
        if leg > length {
            return points.push(Point::on(last.xy().move_towards(before.xy(), length), last.z()));
        }
        length -= leg;
    }
}
