//! The `patrol` order, for agents that each find their own path.

use std::sync::Arc;

use muster_avoid::Course;
use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, Point};
use serde::{Deserialize, Serialize};

use super::dispatch::{Dispatch, Recipients};
use super::gathering;
use super::steering::Steering;
use super::task::{Activity, Task};
use crate::path::{RouteBuilder, TileStepper};
use crate::spec::{Kind, Patrol};
use crate::state::{Compliance, OrderProgress, Seniority};

/// An agent that has been held up for this long counts a stop as reached from this far off.
const MAX_HELD_UP_BODY_TIMES: f64 = 4.5;
const NEAR_STOP_RADII: f64 = 5.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PatrolState {
    #[serde(with = "muster_store::shared")]
    stops: Arc<[Point]>,
    /// How far the agent's own pattern lies from `stops`.
    offset: DVec2,
    /// The radius of the crowd that shares the stops, if one does.
    crowd_radius: Option<f64>,
    leg: usize,
}

impl Dispatch<'_> {
    /// A formation gets here only on tiles, where its members keep their places about the pattern.
    pub(super) fn patrol(&mut self, to: Recipients<'_>, patrol: &Patrol) {
        let (agents, ground) = (self.context.agents, self.context.terrain.ground());
        let is_in_step = to.whole_group.is_some_and(|group| group.kind == Kind::Formation);
        let (stops, centre): (Arc<[Point]>, _) =
            (patrol.points[..].into(), agents.mean_point(to.rows));
        let is_shared = to.rows.len() > 1 && !patrol.normalised && !is_in_step;
        for &row in to.rows {
            let point = agents.point(row);
            let (start, from_centre) =
                if is_in_step { (centre, point - centre) } else { (point, DVec2::ZERO) };
            let shift = patrol.shift_for(start);
            let crowd_radius = is_shared
                .then(|| gathering::crowd_radius(to.rows.len() as f64, agents.traits(row).radius));
            let (stops, offset) = (Arc::clone(&stops), shift + from_centre);
            self.assign(
                row,
                Task::Patrol(Box::new(PatrolState { stops, offset, crowd_radius, leg: 0 })),
            );
            if patrol.tiles {
                let stepper = TileStepper::on(ground, patrol.points[0].xy() + shift);
                let stepper = if is_in_step { stepper.in_step(from_centre) } else { stepper };
                self.paths.tile_steppers.set(row, Some(stepper));
            }
        }
    }
}

impl PatrolState {
    /// One round, from the next stop on.
    fn stops(&self) -> impl Iterator<Item = Point> {
        let stops = self.stops[self.leg..].iter().chain(&self.stops[..self.leg]);
        stops.map(|stop| Point::on(stop.xy() + self.offset, stop.z()))
    }

    fn is_at_stop(&self, steering: &Steering<'_>, row: usize) -> bool {
        let (agents, path) = (steering.agents, steering.path(row));
        let (traits, distance) = (agents.traits(row), path.distance_from(agents.point(row)));
        // The agent turns just so early that the middle of its bend is at the stop.
        let braking = traits.speed * traits.speed / traits.acceleration / 2.0;
        let is_near = match steering.tile_stepper(row) {
            Some(stepper) => stepper.is_bound_for(agents.point(row), path.end()),
            None => distance < self.crowd_radius.unwrap_or(0.0) + traits.radius.max(braking),
        };
        let gives_up = agents.is_held_up_for(row, MAX_HELD_UP_BODY_TIMES)
            && distance < NEAR_STOP_RADII * traits.radius;
        path.is_planned() && (is_near || (path.is_straight() && gives_up))
    }
}

impl Activity for PatrolState {
    fn pursue(&mut self, steering: &mut Steering<'_>, row: usize) -> Option<Course> {
        if self.is_at_stop(steering, row) {
            self.leg = (self.leg + 1) % self.stops.len();
            steering.clear_path(row);
        }
        let waypoint = steering.next_waypoint(row, self.stops().next()?, self.crowd_radius)?;
        let agents = steering.agents;
        Some(steering.path(row).course(agents.point(row), waypoint, agents.traits(row).speed))
    }

    fn priority(&self) -> (Seniority, Compliance) {
        (Seniority::LAST, Compliance::Normal)
    }

    fn extend_route(&self, _: f64, route: &mut RouteBuilder<'_>) {
        self.stops().for_each(|stop| route.add_stop(stop));
    }

    fn progress(&self) -> OrderProgress {
        let (leg, leg_count) = (self.leg, self.stops.len());
        OrderProgress { leg, leg_count, offset: self.offset, ..OrderProgress::default() }
    }

    fn resume(&mut self, progress: &OrderProgress) {
        (self.leg, self.offset) = (progress.leg_of(self.stops.len()), progress.offset);
    }

    fn is_sound(&self) -> bool {
        self.leg < self.stops.len() && are_moderate(&[&self.offset, &self.crowd_radius])
    }
}

/// Moves stops that lie `offset` from their order's points, so that they lie `new_offset` from them.
pub(super) fn shift_stops(stops: &mut [Point], offset: &mut DVec2, new_offset: DVec2) {
    let shift = new_offset - std::mem::replace(offset, new_offset);
    stops.iter_mut().for_each(|stop| *stop = Point::on(stop.xy() + shift, stop.z()));
}
