//! The area into which a herd is driven.

use muster_geom::{Area, DVec2, Point, dvec2, plane};
use muster_nav::{Mesh, Method};
use serde::{Deserialize, Serialize};

use crate::path::StallTimer;

/// Its middle is looked for on a grid with this many points a side.
const SAMPLES: u32 = 25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pen {
    ring: Vec<DVec2>,
    /// Its roomiest point that is on the mesh, and how deep inside that lies.
    pub middle: Point,
    pub(super) roominess: f64,
    /// The last start and result of `lure`.
    lured: Option<[Point; 2]>,
    /// Of all the animals that are not in yet, together.
    pub(super) stall: StallTimer,
}

impl Pen {
    pub fn new(area: &Area, mesh: &Mesh) -> Self {
        let (ring, bounds) = (area.ring(), area.bounds());
        let sample = |k: u32| {
            let share =
                (dvec2((k % SAMPLES).into(), (k / SAMPLES).into()) + 0.5) / f64::from(SAMPLES);
            Point::on(bounds.min + bounds.size() * share, area.z())
        };
        // Of the equally deep points along a long pen, the one nearest to its centre is taken.
        let worth = |point: &Point| {
            plane::depth(&ring, point.xy()) - 0.01 * point.xy().distance(bounds.centre())
        };
        let open = (0..SAMPLES * SAMPLES).map(sample).filter(|&point| mesh.contains(point));
        let middle = open.max_by(|a, b| worth(a).total_cmp(&worth(b)));
        let middle = middle.unwrap_or(Point::on(bounds.centre(), area.z()));
        let roominess = plane::depth(&ring, middle.xy()).max(1e-3);
        Self { middle, roominess, ring, lured: None, stall: StallTimer::default() }
    }

    /// The point `distance` along the way in. If each animal took its own way, the herd would part
    /// at every barn.
    pub(super) fn lure(&mut self, mesh: &Mesh, from: Point, distance: f64) -> Point {
        if let Some([_, lure]) = self.lured.filter(|[start, _]| *start == from) {
            return lure;
        }
        let start = mesh.nearest(from).unwrap_or(from);
        let route = mesh.route(start, self.middle, Method::Shortest);
        let (mut lure, mut left) = (if route.is_some() { start } else { self.middle }, distance);
        for turn in route.iter().flat_map(|route| route.points()) {
            let length = lure.xyz().distance(turn.xyz());
            if length > left {
                let point = lure.xyz().move_towards(turn.xyz(), left);
                lure = Point::on(point.truncate(), turn.z().and(Some(point.z)));
                break;
            }
            (lure, left) = (turn, left - length);
        }
        self.lured = Some([from, lure]);
        lure
    }

    pub(super) fn clear_path(&mut self) {
        (self.lured, self.stall) = (None, StallTimer::default());
    }

    /// How far inside it a point lies; negative outside.
    pub(super) fn depth(&self, point: DVec2) -> f64 {
        plane::depth(&self.ring, point)
    }
}
