//! The stretch of a march that one plan covers. On a large map, a plan of the whole march would freeze a
//! game for a second, so a formation plans some way ahead, and again as it goes.

use muster_geom::{Bounds, Point};
use muster_nav::Mesh;

use super::frame::Formation;
use super::trajectory_planner::CandidatePath;
use crate::goal::Destination;

// A diagonal is that of the formation's extent.
/// A stretch is as long as the greater of these.
const LENGTH_SPACINGS: f64 = 64.0;
const LENGTH_DIAGONALS: f64 = 4.0;
/// A plan may leave the shortest path by the sum of these.
const DETOUR_SPACINGS: f64 = 12.0;
const DETOUR_DIAGONALS: f64 = 0.75;
/// The next stretch is planned when this share is left, as soon as the formation is in shape; and at
/// the second share in any case.
const RENEWAL_SHARE: f64 = 0.55;
const LAST_RENEWAL_SHARE: f64 = 0.3;

/// A formation whose members lag this much may have broken ranks. Each plan would skip ahead again, so
/// it plans only once in this many steps.
const LAGGING_PACE: f64 = 0.3;
const STEPS_PER_LAGGING_RENEWAL: u64 = 128;

pub(super) struct Stretch {
    /// The last is the goal, or else a point on the shortest path to it.
    pub stops: Vec<Point>,
    /// The ground that the plan may use; none for all.
    pub window: Option<Bounds>,
    /// For a stretch that is not the last, whether the march will end short of its goal.
    pub is_blocked_later: Option<bool>,
}

impl Formation {
    fn stretch_length(&self) -> f64 {
        (LENGTH_SPACINGS * self.layout.spacing)
            .max(LENGTH_DIAGONALS * self.layout.extent.size().length())
    }

    /// `mesh` is the members' own.
    pub(super) fn stretch_from(
        &self,
        start: Point,
        destination: &Destination,
        mesh: &Mesh,
    ) -> Stretch {
        let mut stops = destination.stops.clone();
        stops
            .last_mut()
            .into_iter()
            .for_each(|goal| *goal = Point::on(goal.xy() + destination.shift, goal.z()));
        if !mesh.is_large() {
            return Stretch { stops, window: None, is_blocked_later: None };
        }
        let path = CandidatePath::on(mesh, start, &stops, self.layout.spacing);
        let (mut bounds, mut left, mut is_blocked_later) =
            (Bounds::of([start.xy()]), self.stretch_length(), None);
        for (index, leg) in path.points.windows(2).enumerate() {
            let [from, to] = [leg[0].xy(), leg[1].xy()];
            let end = from.move_towards(to, left);
            (bounds, left) = (bounds.union(Bounds::of([end])), left - from.distance(to));
            if left < 0.0 {
                stops.truncate(path.stop_indices.partition_point(|&stop| stop <= index));
                stops.push(end.into());
                is_blocked_later = Some(path.is_blocked);
                break;
            }
        }
        let detour = DETOUR_SPACINGS * self.layout.spacing
            + DETOUR_DIAGONALS * self.layout.extent.size().length();
        Stretch { stops, window: Some(bounds.grown(detour)), is_blocked_later }
    }

    /// Asks for a plan of the next stretch, if it is time.
    pub(super) fn look_ahead(&mut self, speed: f64, step: u64) {
        let Some(trajectory) = self.trajectory.as_ref().filter(|it| it.is_partial) else { return };
        let is_in_shape = self.frame.flow == 0.0;
        let share = if is_in_shape { RENEWAL_SHARE } else { LAST_RENEWAL_SHARE };
        let is_due =
            self.sustainable_pace > LAGGING_PACE || step.is_multiple_of(STEPS_PER_LAGGING_RENEWAL);
        if trajectory.share_left() < share && is_due && !self.needs_plan {
            // A plan from the centre would lose the bends that the rear ranks are still in.
            let at_rear = || trajectory.frame_in(-self.layout.extent.size().length() / speed);
            self.resumed_start = (!is_in_shape).then(at_rear);
            self.needs_plan = true;
        }
    }
}
