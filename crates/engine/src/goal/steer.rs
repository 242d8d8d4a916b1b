//! The `steer` order: a velocity that a game sets.

use muster_avoid::Course;
use muster_geom::DVec2;
use serde::{Deserialize, Serialize};

use super::steering::Steering;
use super::task::{Activity, Task};
use crate::state::{Compliance, Seniority};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SteerState {
    velocity: DVec2,
}

impl SteerState {
    pub(super) fn task(velocity: [f64; 2]) -> Task {
        Task::Steer(Box::new(Self { velocity: velocity.into() }))
    }
}

impl Activity for SteerState {
    fn pursue(&mut self, steering: &mut Steering<'_>, row: usize) -> Option<Course> {
        steering.set_desired_velocity(row, self.velocity);
        None
    }

    fn priority(&self) -> (Seniority, Compliance) {
        (Seniority::FIRST, Compliance::Scripted)
    }
}
