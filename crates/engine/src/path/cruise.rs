//! What an agent needs to walk on between two reviews of its path. It lies beside the other agents' in
//! memory, while its order and its corridor are scattered.

use muster_avoid::{Course, GoalKey};
use muster_geom::DVec2;
use muster_geom::moderate::are_moderate;
use serde::{Deserialize, Serialize};

use super::planner::{FAR_WAYPOINT_RADII, STEPS_PER_FAR_RAYCAST};
use crate::state::{Location, STEPS_PER_REVIEW, Seniority, Tick};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Cruise {
    waypoint: DVec2,
    /// The length of the path from the waypoint on, in metres.
    distance_beyond: f32,
    /// Nearer to the waypoint than this, the agent may have something to decide.
    min_distance: f32,
    goal: GoalKey,
    /// Beyond this distance from the waypoint and away from walls, most reviews have nothing to do.
    far_distance: f32,
    pub seniority: Seniority,
}

impl Cruise {
    /// A cruise that has ended.
    pub const NONE: Self = Self {
        waypoint: DVec2::ZERO,
        distance_beyond: 0.0,
        min_distance: f32::MAX,
        goal: GoalKey::NONE,
        far_distance: f32::MAX,
        seniority: Seniority::FIRST,
    };

    /// For an agent at `point` with this course. It can walk on for `free_distance`, though no nearer to
    /// the waypoint than its `radius`.
    #[inline]
    pub fn new(
        [point, waypoint]: [DVec2; 2],
        course: Course,
        [free_distance, radius]: [f64; 2],
        seniority: Seniority,
    ) -> Self {
        let distance = (waypoint - point).as_vec2().length();
        let min_distance = (distance - free_distance as f32).max(radius as f32);
        Self {
            waypoint,
            distance_beyond: course.distance - distance,
            min_distance,
            goal: course.goal,
            far_distance: (FAR_WAYPOINT_RADII * radius) as f32,
            seniority,
        }
    }

    /// Whether a cruise that was read from a snapshot gives usable courses.
    pub(super) fn is_sound(&self) -> bool {
        are_moderate(&[&self.waypoint, &f64::from(self.distance_beyond)]) && self.min_distance > 0.0
    }

    /// For an agent that has more than its path to look at in a review.
    pub fn ending_at_every_review(self) -> Self {
        Self { far_distance: f32::MAX, ..self }
    }

    /// None once the agent has something to decide.
    #[inline]
    pub fn course(
        &self,
        (point, location): (DVec2, &Location),
        tick: Tick,
        speed: f64,
    ) -> Option<Course> {
        let offset = (self.waypoint - point).as_vec2();
        let distance = offset.length();
        let is_review_due = tick.is_every(STEPS_PER_REVIEW)
            && (tick.is_every(STEPS_PER_FAR_RAYCAST)
                || distance < self.far_distance
                || location.is_by_wall());
        (distance > self.min_distance && !is_review_due && location.polygon.is_some()).then(|| {
            Course {
                direction: offset / distance,
                speed: speed as f32,
                distance: distance + self.distance_beyond,
                goal: self.goal,
            }
        })
    }
}

impl Default for Cruise {
    fn default() -> Self {
        Self::NONE
    }
}
