//! One agent's rounds on a patrol.

use std::sync::Arc;

use muster_avoid::Course;
use muster_geom::{DVec2, Point};
use serde::{Deserialize, Serialize};

use crate::step::Steering;

/// One who is held up makes do with a point this many radii from its stop.
const NEAR_ENOUGH: f64 = 5.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rounds {
    #[serde(with = "muster_store::shared")]
    pub stops: Arc<[Point]>,
    /// How far its own pattern lies from that.
    pub shift: DVec2,
    /// The radius of the crowd that shares its stops, if one does.
    pub throng: Option<f64>,
    pub leg: usize,
}

impl Rounds {
    /// Once round, from the next.
    pub fn stops(&self) -> impl Iterator<Item = Point> {
        let stops = self.stops[self.leg..].iter().chain(&self.stops[..self.leg]);
        stops.map(|stop| Point::on(stop.xy() + self.shift, stop.z()))
    }

    pub(super) fn pursue(&mut self, steering: &mut Steering<'_>, row: usize) -> Option<Course> {
        if self.is_at_stop(steering, row) {
            self.leg = (self.leg + 1) % self.stops.len();
            steering.agents.way[row].forget();
        }
        let aim = steering.aim(row, self.stops().next()?, self.throng)?;
        let agents = &*steering.agents;
        Some(super::bearing(&agents.way[row], agents.point(row), aim, agents.traits[row].speed))
    }

    fn is_at_stop(&self, steering: &Steering<'_>, row: usize) -> bool {
        let agents = &*steering.agents;
        let (way, traits) = (&agents.way[row], &agents.traits[row]);
        let distance = way.distance_from(agents.point(row));
        let is_near = match agents.tread.get(row) {
            Some(tread) => tread.is_bound_for(agents.point(row), way.end()),
            // It turns just so early that the bend's middle is at the stop.
            None => {
                distance
                    < self.throng.unwrap_or(0.0)
                        + traits.radius.max(traits.speed * traits.speed / traits.acceleration / 2.0)
            }
        };
        let gives_up =
            agents.precedence[row].is_held_up_for(1.0) && distance < NEAR_ENOUGH * traits.radius;
        way.is_planned() && (is_near || (way.is_straight() && gives_up))
    }
}
