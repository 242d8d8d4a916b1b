//! Wandering in an area: a walk to some point of it, a pause, and again.

use std::sync::Arc;

use muster_avoid::Course;
use muster_geom::{Area, Bounds, DVec2, Point, plane};
use serde::{Deserialize, Serialize};

use crate::step::Steering;

/// It pauses at this share of its goals, for up to this many seconds.
const PAUSING: f64 = 0.5;
const LONGEST_PAUSE: f64 = 5.0;
/// It has reached a goal within this many radii, and gives one up when held up for this many seconds.
const NEAR_ENOUGH: f64 = 2.0;
const PATIENCE: f64 = 2.0;
const TRIES: usize = 12;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stroll {
    #[serde(with = "muster_store::shared")]
    ring: Arc<[DVec2]>,
    z: Option<f64>,
    pub goal: Option<Point>,
    /// In seconds.
    pause: f64,
}

impl Stroll {
    pub fn within(area: &Area) -> Box<Self> {
        Box::new(Self { ring: area.ring().into(), z: area.z(), goal: None, pause: 0.0 })
    }

    pub(super) fn pursue(&mut self, steering: &mut Steering<'_>, row: usize) -> Option<Course> {
        if self.goal.is_none() && self.pause > 0.0 {
            self.pause -= steering.dt;
            return None;
        }
        self.goal = self.goal.or_else(|| self.choose(steering, row));
        let aim = steering.aim(row, self.goal?, None)?;
        let agents = &mut *steering.agents;
        let (point, traits, way) = (agents.point(row), &agents.traits[row], &mut agents.way[row]);
        let distance = way.distance_from(point);
        let speed = if self.pause > 0.0 {
            traits.approach_speed(distance).min(traits.speed)
        } else {
            traits.speed
        };
        let bearing = super::bearing(way, point, aim, speed);
        if distance < NEAR_ENOUGH * traits.radius || agents.precedence[row].is_held_up_for(PATIENCE)
        {
            self.goal = None;
            way.forget();
        }
        Some(bearing)
    }

    /// A point that it can reach, and the pause that it will make there.
    fn choose(&mut self, steering: &Steering<'_>, row: usize) -> Option<Point> {
        let (mesh, mut random) = (steering.mesh(row), steering.random(row));
        let (region, bounds) =
            (mesh.region_of(steering.agents.place(row)?), Bounds::of(self.ring.iter().copied()));
        self.pause = LONGEST_PAUSE * (random.unit() / PAUSING - (1.0 - PAUSING) / PAUSING).max(0.0);
        let is_open = |&point: &Point| {
            plane::encloses(&self.ring, point.xy())
                && mesh.region(point).is_some_and(|there| mesh.leads(region, there))
        };
        (0..TRIES).map(|_| Point::on(random.inside(bounds), self.z)).find(is_open)
    }
}
