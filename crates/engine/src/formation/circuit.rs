//! A formation's patrol. It plans a few stops ahead, so that it wheels through each without halting.

use muster_geom::Point;
use serde::{Deserialize, Serialize};

use super::{Destination, Formation};

/// It halts and faces about at a stop where the cosine of the turn is below this.
const ABOUT: f64 = -0.5;
/// It plans this many of its own diagonals ahead, and this many seconds more.
const HORIZON: [f64; 2] = [1.0, 3.0];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Circuit {
    points: Vec<Point>,
    /// The index of the first that is no stop yet.
    next: usize,
}

impl Formation {
    /// Call it after an order to halt.
    pub fn patrol(&mut self, mut points: Vec<Point>) {
        points.dedup();
        points.truncate(points.len() - usize::from(points.first() == points.last()));
        self.circuit = Some(Circuit { points, next: 0 });
    }

    /// Adds stops when few are left. `speed` is its pace.
    pub(super) fn go_on_patrolling(&mut self, speed: f64) {
        let Some(Circuit { points, next }) = &mut self.circuit else { return };
        let horizon = HORIZON[0] * self.ranks.extent.size().length() + HORIZON[1] * speed;
        let march = self.march.as_ref().filter(|_| self.destination.is_some());
        if march.is_some_and(|march| march.time_left() * speed > horizon) {
            return;
        }
        let left = self.destination.as_ref().filter(|_| march.is_some());
        let mut stops = left.map_or(Vec::new(), |destination| destination.stops.clone());
        let (before, centre, mut added) = (stops.len(), self.stance.pose.centre, 0.0);
        while added < horizon && stops.len() < points.len().max(3) - 1 {
            let mut back = stops.iter().rev().map(|stop| stop.xy()).chain([centre; 2]);
            let (last, earlier) = (back.next().unwrap_or(centre), back.next().unwrap_or(centre));
            let leg = points[*next].xy() - last;
            let is_at_hand = stops.is_empty() && leg.length() < self.ranks.spacing && added == 0.0;
            if (last - earlier).normalize_or_zero().dot(leg.normalize_or_zero()) < ABOUT {
                break;
            }
            stops.extend((!is_at_hand).then_some(points[*next]));
            (*next, added) = ((*next + 1) % points.len(), added + leg.length().max(1e-9));
        }
        if stops.len() > before {
            (self.destination, self.needs_plan) =
                (Some(Destination { stops, facing: None, leave: None }), true);
        }
    }
}
