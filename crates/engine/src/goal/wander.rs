//! The `wander` order: a walk to a random point of an area, perhaps a pause, and again.

use std::sync::Arc;

use muster_avoid::Course;
use muster_geom::{Area, Bounds, DVec2, Point, plane};
use serde::{Deserialize, Serialize};

use super::steering::Steering;
use super::task::{Activity, Task};
use crate::path::RouteBuilder;
use crate::spec::Patrol;
use crate::state::{Compliance, Context, Seniority};

/// The share of its goals at which an agent pauses.
const PAUSE_CHANCE: f64 = 0.5;
const MAX_PAUSE_SECONDS: f64 = 5.0;
/// A party has things to talk about, and pauses this many times as long.
const PARTY_PAUSE_RATIO: f64 = 3.0;
/// A party has reached a goal once its middle is this near.
const PARTY_NEAR_GOAL_RADII: f64 = 5.0;
/// An agent has reached a goal from this far off.
const NEAR_GOAL_RADII: f64 = 2.0;
/// An agent that is held up this long chooses another goal.
const MAX_HELD_UP_BODY_TIMES: f64 = 9.0;
/// How many random points an agent tries in one step, to find one that it can reach.
const TRIES_PER_STEP: usize = 12;
/// How many points the patrol has that a group or a flyer follows in place of wandering.
const PATROL_POINTS: usize = 48;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WanderState {
    #[serde(with = "muster_store::shared")]
    outline: Arc<[DVec2]>,
    z: Option<f64>,
    goal: Option<Point>,
    /// The pause that the agent will make at its goal, or has left there.
    pause_seconds: f64,
}

impl WanderState {
    pub(super) fn task(area: &Area) -> Task {
        let outline = area.ring().into();
        Task::Wander(Box::new(Self { outline, z: area.z(), goal: None, pause_seconds: 0.0 }))
    }

    /// Draws a point that the agent can reach, and the pause that it will make there.
    fn choose_goal(&mut self, context: &Context<'_>, row: usize) -> Option<Point> {
        let (mesh, mut random) = (context.mesh(row), context.random(row));
        let region = mesh.region_of(context.agents.mesh_point(row)?);
        let bounds = Bounds::of(self.outline.iter().copied());
        let pause_share = random.unit() / PAUSE_CHANCE - (1.0 - PAUSE_CHANCE) / PAUSE_CHANCE;
        self.pause_seconds = MAX_PAUSE_SECONDS * pause_share.max(0.0);
        if context.party_of(row).is_some_and(|party| party.len() > 1) {
            self.pause_seconds *= PARTY_PAUSE_RATIO;
        }
        let is_reachable = |&point: &Point| {
            plane::encloses(&self.outline, point.xy())
                && mesh.region(point).is_some_and(|there| mesh.leads(region, there))
        };
        (0..TRIES_PER_STEP).map(|_| Point::on(random.inside(bounds), self.z)).find(is_reachable)
    }
}

impl Activity for WanderState {
    fn pursue(&mut self, steering: &mut Steering<'_>, row: usize) -> Option<Course> {
        if self.goal.is_none() && self.pause_seconds > 0.0 {
            self.pause_seconds -= steering.dt;
            return None;
        }
        self.goal = self.goal.or_else(|| self.choose_goal(steering, row));
        let waypoint = steering.next_waypoint(row, self.goal?, None)?;
        let (agents, path) = (steering.agents, steering.path(row));
        let (point, traits) = (agents.point(row), agents.traits(row));
        let distance = path.distance_from(point);
        let speed = if self.pause_seconds > 0.0 {
            traits.approach_speed(distance).min(traits.speed)
        } else {
            traits.speed
        };
        let course = path.course(point, waypoint, speed);
        let is_held_up = agents.is_held_up_for(row, MAX_HELD_UP_BODY_TIMES);
        // A party that stopped to talk in a jam would make the jam last, and one that changed its goal
        // in every step would lose its members.
        let is_jammed_party = is_held_up && steering.party_of(row).is_some();
        if is_jammed_party {
            self.pause_seconds = 0.0;
        }
        if distance < NEAR_GOAL_RADII * traits.radius
            || (is_held_up && (!is_jammed_party || steering.is_replan_step(row)))
        {
            self.goal = None;
            steering.clear_path(row);
        }
        Some(course)
    }

    fn priority(&self) -> (Seniority, Compliance) {
        (Seniority::LAST, Compliance::Normal)
    }

    fn extend_route(&self, _: f64, route: &mut RouteBuilder<'_>) {
        route.add_own_path();
    }
}

impl Steering<'_> {
    /// Has those of a party who wander take the goal of the first. Tells whether they pause.
    pub(super) fn wander_together(&mut self, mates: &[usize]) -> bool {
        let (agents, [first, others @ ..]) = (self.agents, mates) else { return false };
        let Task::Wander(lead) = &mut self.tasks[*first] else { return false };
        let near = PARTY_NEAR_GOAL_RADII * agents.traits(*first).radius;
        let is_reached = |goal: &mut Point| goal.xy().distance(agents.mean_point(mates)) < near;
        if !others.is_empty() && lead.goal.take_if(is_reached).is_some() {
            self.paths.of_agent[*first].clear();
        }
        let (goal, pause_seconds) = (lead.goal, lead.pause_seconds);
        for &row in others {
            if let Task::Wander(state) = &mut self.tasks[row] {
                // With a pause ahead, the agent chooses no goal of its own.
                state.pause_seconds = MAX_PAUSE_SECONDS;
                if std::mem::replace(&mut state.goal, goal) != goal {
                    self.paths.of_agent[row].clear();
                }
            }
        }
        goal.is_none() && pause_seconds > 0.0
    }
}

/// A patrol through random points of the area, for a group that wanders as one body or for a flyer.
/// The points keep `margin` from the area's edge where there is room for that.
pub(super) fn as_patrol(context: Context<'_>, area: &Area, row: usize, margin: f64) -> Patrol {
    let (outline, flies) = (area.ring(), context.agents.traits(row).flies());
    let (mesh, mut random) = (context.mesh(row), context.random(row));
    let draws = std::iter::repeat_with(|| Point::on(random.inside(area.bounds()), area.z()));
    let is_open =
        |&point: &Point| plane::encloses(&outline, point.xy()) && (flies || mesh.contains(point));
    let mut points: Vec<Point> =
        draws.take(200 * PATROL_POINTS).filter(is_open).take(8 * PATROL_POINTS).collect();
    let depth = |point: &Point| plane::depth(&outline, point.xy());
    let deepest = points.iter().map(depth).fold(0.0, f64::max);
    points.retain(|point| depth(point) >= margin.min(0.6 * deepest));
    points.truncate(PATROL_POINTS);
    if points.len() < 2 {
        points = outline.into_iter().map(Point::from).collect();
    }
    Patrol::through(points)
}
