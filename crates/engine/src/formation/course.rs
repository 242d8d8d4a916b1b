//! The line that a formation's centre follows: round large things as one body, through small ones.

use muster_geom::{DVec2, Point, plane};
use muster_nav::{Body, Mesh, Method, Terrain};

use crate::agents::Traits;

/// Obstacles up to this many spacings across are flowed past.
const SMALL: f64 = 2.0;
/// The room left between the outer files and a wall, in spacings.
const MARGIN: f64 = 0.6;
/// The shares of its half width that a formation tries to keep from walls, the neatest first.
const CLEARANCES: [f64; 5] = [1.0, 0.85, 0.7, 0.45, 0.2];
/// Each share of its half width that it gives up counts as a detour of this many half widths.
const COST_OF_SQUEEZING: f64 = 12.0;

pub(super) struct Course {
    pub line: Vec<DVec2>,
    /// The distance along the line of each stop.
    pub stops: Vec<f64>,
    /// Whether it ends short of the last stop.
    pub is_blocked: bool,
}

pub(super) struct Surveyor<'a> {
    pub terrain: &'a mut Terrain,
    pub traits: Traits,
    pub half_width: f64,
    pub spacing: f64,
}

impl Surveyor<'_> {
    pub fn course(&mut self, start: DVec2, stops: &[Point]) -> Course {
        let mut course = Course { line: vec![start], stops: Vec::new(), is_blocked: false };
        let mut from = start;
        for &stop in stops {
            let (leg, is_blocked) = self.leg(from, stop.xy());
            from = leg.last().copied().unwrap_or(from);
            course.line.extend(leg);
            course.stops.push(plane::length(&course.line));
            course.is_blocked = is_blocked;
        }
        course.line.dedup();
        course
    }

    fn leg(&mut self, from: DVec2, to: DVec2) -> (Vec<DVec2>, bool) {
        let single_file = between(self.terrain.current(self.traits.mesh), from, to);
        let Some(&end) = single_file.last() else { return (vec![from], true) };
        let is_blocked = end.distance(to) > reach(self.traits.radius, self.spacing);
        let to = if is_blocked { end } else { to };
        let least = plane::length(&single_file);
        let mut best = (least + COST_OF_SQUEEZING * self.half_width, single_file);
        for share in CLEARANCES {
            let squeezing = (1.0 - share) * COST_OF_SQUEEZING * self.half_width;
            if least + squeezing > best.0 {
                break;
            }
            let clearance = share * (self.half_width + MARGIN * self.spacing) + self.traits.radius;
            if let Some(line) = self.line_with(clearance, from, to) {
                let cost = plane::length(&line) + squeezing;
                best = if cost <= best.0 + self.spacing { (cost, line) } else { best };
            }
        }
        let mut line = best.1;
        if is_blocked {
            // It stops with its front at the barrier, not its centre.
            let short = (plane::length(&line) - self.half_width - MARGIN * self.spacing).max(0.0);
            line = stretch(&line, 0.0, short);
        } else {
            line.push(to);
        }
        (line, is_blocked)
    }

    fn line_with(&mut self, clearance: f64, from: DVec2, to: DVec2) -> Option<Vec<DVec2>> {
        let body = Body::new(clearance, self.traits.height).ok()?.overlooking(SMALL * self.spacing);
        let line = between(self.terrain.mesh(body).ok()?, from, to);
        let [first, last] = [*line.first()?, *line.last()?];
        // Either end may be nearer to a wall than the clearance, but not beyond that wall.
        let members = self.terrain.current(self.traits.mesh);
        let is_near = |a: DVec2, b: DVec2| {
            a == b
                || (a.distance(b) <= 1.5 * body.radius()
                    && plane::length(&between(members, a, b)) <= 1.6 * body.radius())
        };
        if !is_near(from, first) || !is_near(to, last) {
            return None;
        }
        // It edges onto the line, and off it, at a slant.
        let length = plane::length(&line);
        let [on, off] =
            [from.distance(first), to.distance(last)].map(|side| (3.0 * side).min(length / 2.0));
        Some([vec![from], stretch(&line, on, length - off), vec![to]].concat())
    }
}

/// A way that ends this near to a goal leads there: a formation can stand round a tree.
pub(super) fn reach(radius: f64, spacing: f64) -> f64 {
    radius + SMALL * spacing / 2.0
}

/// The shortest way from the point of the mesh nearest to `from`, as near to `to` as one can get.
fn between(mesh: &Mesh, from: DVec2, to: DVec2) -> Vec<DVec2> {
    let route = mesh.nearest_place(from, None).and_then(|start| {
        let end = mesh.nearest_place(to, Some(mesh.region_of(start)))?;
        mesh.route(start.point, end.point, Method::Shortest)
    });
    route.iter().flat_map(|route| route.points()).map(Point::xy).collect()
}

/// The part of a line between two distances along it.
fn stretch(line: &[DVec2], start: f64, end: f64) -> Vec<DVec2> {
    let mut part = Vec::new();
    let mut passed = 0.0;
    for leg in line.windows(2) {
        let length = leg[0].distance(leg[1]);
        if length > 0.0 && passed <= end && passed + length >= start {
            let at =
                |distance: f64| leg[0].lerp(leg[1], ((distance - passed) / length).clamp(0.0, 1.0));
            part.extend([at(start), at(end)]);
        }
        passed += length;
    }
    if part.is_empty() { line.iter().take(1).copied().collect() } else { part }
}
