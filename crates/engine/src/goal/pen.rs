//! The area into which a herd is driven.

use muster_geom::moderate::are_moderate;
use muster_geom::{Area, DVec2, Point, dvec2, plane};
use muster_nav::{Mesh, Method};
use serde::{Deserialize, Serialize};

use crate::path::StallTimer;

/// A pen's middle is chosen from a grid with this many points a side.
const SAMPLES_PER_SIDE: u32 = 25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pen {
    ring: Vec<DVec2>,
    /// The pen's deepest point that is on the mesh.
    pub middle: Point,
    /// How far inside the pen `middle` lies, in metres.
    pub(super) middle_depth: f64,
    /// Where animals last came in, while more are to come.
    pub(super) entrance: Option<DVec2>,
    /// The last start and result of `lead_point`.
    cached_lead_point: Option<[Point; 2]>,
    /// Measures the joint progress of the animals that are not in the pen yet.
    pub(super) stall: StallTimer,
}

impl Pen {
    pub fn new(area: &Area, mesh: &Mesh) -> Self {
        let (ring, bounds) = (area.ring(), area.bounds());
        let sample = |k: u32| {
            let share = (dvec2((k % SAMPLES_PER_SIDE).into(), (k / SAMPLES_PER_SIDE).into()) + 0.5)
                / f64::from(SAMPLES_PER_SIDE);
            Point::on(bounds.min + bounds.size() * share, area.z())
        };
        // Of the equally deep points along a long pen, the one nearest to its centre is taken.
        let score = |point: &Point| {
            plane::depth(&ring, point.xy()) - 0.01 * point.xy().distance(bounds.centre())
        };
        let open = (0..SAMPLES_PER_SIDE * SAMPLES_PER_SIDE)
            .map(sample)
            .filter(|&point| mesh.contains(point));
        let middle = open.max_by(|a, b| score(a).total_cmp(&score(b)));
        let middle = middle.unwrap_or(Point::on(bounds.centre(), area.z()));
        let middle_depth = plane::depth(&ring, middle.xy()).max(1e-3);
        Self {
            middle,
            middle_depth,
            ring,
            entrance: None,
            cached_lead_point: None,
            stall: StallTimer::default(),
        }
    }

    /// The point `distance` along the path into the pen. If each animal took its own path, the herd
    /// would part at every obstacle.
    pub(super) fn lead_point(&mut self, mesh: &Mesh, from: Point, distance: f64) -> Point {
        if let Some([_, lead_point]) = self.cached_lead_point.filter(|[start, _]| *start == from) {
            return lead_point;
        }
        let start = mesh.nearest(from).unwrap_or(from);
        let route = mesh.route(start, self.middle, Method::Shortest);
        let (mut lead_point, mut distance_left) =
            (if route.is_some() { start } else { self.middle }, distance);
        for turn in route.iter().flat_map(|route| route.points()) {
            let length = lead_point.xyz().distance(turn.xyz());
            if length > distance_left {
                let point = lead_point.xyz().move_towards(turn.xyz(), distance_left);
                lead_point = Point::on(point.truncate(), turn.z().and(Some(point.z)));
                break;
            }
            (lead_point, distance_left) = (turn, distance_left - length);
        }
        self.cached_lead_point = Some([from, lead_point]);
        lead_point
    }

    pub(super) fn clear_path(&mut self) {
        (self.cached_lead_point, self.stall) = (None, StallTimer::default());
    }

    /// How far inside the pen a point lies; negative outside.
    pub(super) fn depth(&self, point: DVec2) -> f64 {
        plane::depth(&self.ring, point)
    }

    pub(super) fn is_sound(&self) -> bool {
        self.middle_depth > 0.0
            && are_moderate(&[&self.ring, &self.middle, &self.middle_depth, &self.entrance])
    }
}
