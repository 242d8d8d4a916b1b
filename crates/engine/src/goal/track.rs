//! The `track` order: being at given points at given times.

use std::sync::Arc;

use muster_avoid::Course;
use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::dispatch::Dispatch;
use super::steering::Steering;
use super::task::{Activity, Task};
use crate::path::RouteBuilder;
use crate::state::{Compliance, OrderProgress, Seniority};

/// An agent this near to a track's point that does not move stands.
const ON_TRACK_METRES: f64 = 0.01;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TrackState {
    /// Each key is a time, an x and a y.
    #[serde(with = "muster_store::shared")]
    keys: Arc<[[f64; 3]]>,
    /// The agent's place about the track.
    offset: DVec2,
}

impl Dispatch<'_> {
    pub(super) fn track(&mut self, rows: &[usize], keys: &[[f64; 3]]) {
        let (agents, time) = (self.context.agents, self.context.time);
        let centre = agents.mean_point(rows);
        let starts_later = keys.first().is_some_and(|first| first[0] > time);
        let lead_in = starts_later.then_some([time, centre.x, centre.y]);
        let keys: Arc<[[f64; 3]]> = lead_in.into_iter().chain(keys.iter().copied()).collect();
        for &row in rows {
            let state = TrackState { keys: Arc::clone(&keys), offset: agents.point(row) - centre };
            self.assign(row, Task::Track(Box::new(state)));
        }
    }
}

impl Activity for TrackState {
    fn pursue(&mut self, steering: &mut Steering<'_>, row: usize) -> Option<Course> {
        let (traits, point) = (steering.agents.traits(row), steering.agents.point(row));
        // Looking ahead by half the time that a stop takes rounds each bend evenly about its key.
        let preview = steering.dt.max(traits.speed / traits.acceleration / 2.0);
        let [now, soon] =
            [0.0, preview].map(|later| point_at(&self.keys, steering.time + later) + self.offset);
        let waypoint = steering.next_waypoint(row, steering.on_own_storey(row, now), None)?;
        let lag = steering.path(row).distance_from(point);
        if lag < ON_TRACK_METRES && now == soon {
            return None;
        }
        let mut velocity = (waypoint - point).normalize_or_zero() * traits.approach_speed(lag);
        if steering.path(row).is_straight() {
            velocity += (soon - now) / preview;
        }
        steering.set_desired_velocity(row, velocity);
        None
    }

    fn is_done(&self, time: f64) -> bool {
        has_ended(&self.keys, time)
    }

    fn priority(&self) -> (Seniority, Compliance) {
        (Seniority::FIRST, Compliance::Scripted)
    }

    fn extend_route(&self, time: f64, route: &mut RouteBuilder<'_>) {
        let ahead = self.keys.iter().filter(|key| key[0] > time);
        ahead.for_each(|&[_, x, y]| route.add_point(dvec2(x, y) + self.offset));
    }

    fn progress(&self) -> OrderProgress {
        OrderProgress { offset: self.offset, ..OrderProgress::default() }
    }

    fn resume(&mut self, progress: &OrderProgress) {
        self.offset = progress.offset;
    }

    fn is_sound(&self) -> bool {
        !self.keys.is_empty() && are_moderate(&[&self.offset])
    }
}

pub(super) fn has_ended(keys: &[[f64; 3]], time: f64) -> bool {
    keys.last().is_none_or(|last| time >= last[0])
}

pub(super) fn point_at(keys: &[[f64; 3]], time: f64) -> DVec2 {
    let next = keys.partition_point(|key| key[0] <= time);
    let ([start, x0, y0], [end, x1, y1]) =
        (keys[next.saturating_sub(1)], keys[next.min(keys.len() - 1)]);
    let share = if end > start { (time - start) / (end - start) } else { 0.0 };
    dvec2(x0, y0) + dvec2(x1 - x0, y1 - y0) * share
}
