//! The `follow` and `chase` orders: keeping up with another agent.

use muster_avoid::Course;
use muster_geom::DVec2;
use serde::{Deserialize, Serialize};

use super::steering::Steering;
use super::task::{Activity, Task};
use crate::path::RouteBuilder;
use crate::spec::FollowTarget;
use crate::state::{Context, DesiredMotion};
use crate::types::AgentId;

/// A chaser compares this many members of the other group at a time.
const CANDIDATES_PER_REVIEW: usize = 32;
/// A chaser switches to a candidate that is at most this share as far off as its present prey.
const SWITCHING_SHARE: f64 = 0.8;
/// A follower that would go slower than this, in m/s, stands.
const MIN_SPEED: f64 = 0.04;
/// With less than this to go, a follower makes way for others. Else many would hem their leader in.
const AT_HEEL_RADII: f64 = 10.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FollowState {
    target: FollowTarget,
    distance: f64,
    prey: Option<AgentId>,
    /// The agent that was to be followed has left the world.
    is_over: bool,
}

impl FollowState {
    pub(super) fn task(target: FollowTarget, distance: f64) -> Task {
        Task::Follow(Box::new(Self { target, distance, prey: None, is_over: false }))
    }

    fn keep_up(&self, steering: &mut Steering<'_>, row: usize, leader: usize) {
        let agents = steering.agents;
        let Some(waypoint) = steering.next_waypoint(row, agents.feet(leader), None) else { return };
        let (traits, point, path) = (agents.traits(row), agents.point(row), steering.path(row));
        let gap = self.distance.max(1.2 * (traits.radius + agents.traits(leader).radius));
        let lag = path.distance_from(point) + path.shortfall() - gap;
        let ahead = (waypoint - point).normalize_or_zero();
        let receding = agents.velocity_xy(leader).dot(ahead).max(0.0);
        let closing = if lag > 0.0 { traits.approach_speed(lag) } else { 2.0 * lag };
        let speed = (receding + closing).min(traits.speed.max(1.3 * receding));
        let speed = speed.min(traits.approach_speed(path.distance_from(point)));
        let velocity = if speed < MIN_SPEED { DVec2::ZERO } else { ahead * speed };
        let is_at_heel = lag < AT_HEEL_RADII * traits.radius;
        steering.desire(row, DesiredMotion::at(velocity).idle_if(is_at_heel));
    }
}

impl Activity for FollowState {
    fn pursue(&mut self, steering: &mut Steering<'_>, row: usize) -> Option<Course> {
        match find_followed(steering, self.target, row, &mut self.prey) {
            Some(leader) if leader != row => self.keep_up(steering, row, leader),
            Some(_) => {}
            None => self.is_over = matches!(self.target, FollowTarget::Agent(_)),
        }
        None
    }

    fn is_done(&self, _: f64) -> bool {
        self.is_over
    }

    fn extend_route(&self, _: f64, route: &mut RouteBuilder<'_>) {
        if !self.is_over {
            route.add_own_path();
        }
    }
}

/// The row of the agent that the one in `row` follows, if that is in the world. `prey` is the member
/// that a chaser has picked so far.
pub(crate) fn find_followed(
    context: &Context<'_>,
    target: FollowTarget,
    row: usize,
    prey: &mut Option<AgentId>,
) -> Option<usize> {
    let agents = context.agents;
    let members = match target {
        FollowTarget::Agent(id) => return agents.row_of(id).ok(),
        FollowTarget::Member(group, index) => {
            return context.groups.get(group).ok()?.members.get(index).copied();
        }
        FollowTarget::Nearest(group) => &context.groups.get(group).ok()?.members,
    };
    let mut chosen = prey.and_then(|id| agents.row_of(id).ok());
    if chosen.is_none() || context.is_review_step(row) {
        let distance = |other: usize| agents.xyz(other).distance(agents.xyz(row));
        let (count, first) = (members.len(), context.random(row).below(members.len()));
        let candidates =
            (0..CANDIDATES_PER_REVIEW.min(count)).map(|k| members[(first + k) % count]);
        let nearest = candidates
            .filter(|&other| other != row)
            .min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let is_better =
            |&new: &usize| chosen.is_none_or(|old| distance(new) < SWITCHING_SHARE * distance(old));
        chosen = nearest.filter(is_better).or(chosen);
        *prey = chosen.map(|other| agents.id(other));
    }
    chosen
}
