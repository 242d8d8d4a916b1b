//! The `follow` and `chase` orders: keeping up with another agent.

use std::collections::BTreeMap;

use muster_avoid::Course;
use muster_geom::{DVec2, Point, plane};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use serde::{Deserialize, Serialize};

use super::steering::Steering;
use super::surround::Place;
use super::task::{Activity, Task};
use crate::path::{RouteBuilder, nearest_reachable};
use crate::spec::FollowTarget;
use crate::state::{
    Compliance, Context, DesiredMotion, OrderProgress, STEPS_PER_REVIEW, Seniority,
};
use crate::types::{AgentId, EventKind, GroupId};

/// A chaser switches to a candidate that is at most this share as far off as its present prey.
const SWITCHING_SHARE: f64 = 0.8;
/// A follower that would go slower than this share of its speed stands.
const MIN_SPEED_SHARE: f64 = 0.03;
/// With less than this to go, a follower makes way for others. Else many would hem their leader in.
const AT_HEEL_RADII: f64 = 10.0;
/// The least gap between a follower and its leader, in the radii of the smaller.
const MIN_GAP_RADII: f64 = 0.25;

/// A follower takes this long to close the gap to the one ahead.
const HEADWAY_BODY_TIMES: f64 = 1.5;
/// Followers keep this far to each side of the line that their leader wants to walk.
const LANE_RADIUS_SUMS: f64 = 1.3;

/// The positions of a group's members, each with its row.
pub(super) type MemberTree = RTree<GeomWithData<[f64; 3], usize>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FollowState {
    target: FollowTarget,
    distance: f64,
    pub(super) prey: Option<AgentId>,
    /// Where a chaser stands round a prey that stands.
    pub(super) place: Option<Place>,
    is_at_heel: bool,
    /// No path leads to within `distance` of the leader.
    is_blocked: bool,
    /// The agent that was to be followed has left the world.
    is_over: bool,
}

impl FollowState {
    pub(super) fn task(target: FollowTarget, distance: f64) -> Task {
        Task::Follow(Box::new(Self {
            target,
            distance,
            prey: None,
            place: None,
            is_at_heel: false,
            is_blocked: false,
            is_over: false,
        }))
    }

    /// The distance from centre to centre at which the agent in `row` follows.
    pub(super) fn distance_to(&self, context: &Context<'_>, row: usize, leader: usize) -> f64 {
        let [own, theirs] = [row, leader].map(|row| context.agents.traits(row).radius);
        self.distance.max(own + theirs + MIN_GAP_RADII * own.min(theirs))
    }

    fn keep_up(&mut self, steering: &mut Steering<'_>, row: usize, leader: usize) {
        let agents = steering.agents;
        let (traits, point, feet) = (agents.traits(row), agents.point(row), agents.feet(leader));
        let (goal, gap) = match self.place {
            Some(place) => (
                Point::on(feet.xy() + place.approach(point - feet.xy(), traits.radius), feet.z()),
                0.0,
            ),
            None => (feet, self.distance_to(steering, row, leader)),
        };
        let Some(waypoint) = steering.next_waypoint(row, goal, None) else { return };
        if steering.is_review_step(row) {
            self.update_blocked(steering, row, leader);
        }
        let path = steering.path(row);
        let lag =
            path.distance_from(point) + path.shortfall().max(path.end().distance(goal.xy())) - gap;
        let ahead = (waypoint - point).normalize_or_zero();
        let receding = agents.velocity_xy(leader).dot(ahead).max(0.0);
        let closing = if lag > 0.0 { traits.approach_speed(lag) } else { 2.0 * lag };
        let speed = (receding + closing).min(traits.speed.max(1.3 * receding));
        let speed = speed.min(traits.approach_speed(path.distance_from(point)));
        let mut velocity =
            if speed < MIN_SPEED_SHARE * traits.speed { DVec2::ZERO } else { ahead * speed };
        if !matches!(self.target, FollowTarget::Nearest(_)) {
            velocity = way_out_for(steering, row, leader)
                .unwrap_or_else(|| without_pressing(steering, row, velocity));
        }
        self.is_at_heel = lag < AT_HEEL_RADII * traits.radius;
        let facing = self.place.map(|_| plane::angle_of(feet.xy() - point).to_degrees());
        steering.desire(row, DesiredMotion::at(velocity).facing(facing).idle_if(self.is_at_heel));
    }

    fn update_blocked(&mut self, steering: &mut Steering<'_>, row: usize, leader: usize) {
        let (agents, Some(start)) = (steering.agents, steering.agents.mesh_point(row)) else {
            return;
        };
        let reach = self.distance_to(steering, row, leader) + agents.traits(row).radius;
        // A leader on a link or in the air is on its way to other ground.
        let is_blocked = (self.is_blocked || steering.path(row).shortfall() > 0.0)
            && agents.mesh_point(leader).is_some()
            && nearest_reachable(steering.mesh(row), start, agents.feet(leader)).1 > reach;
        if !std::mem::replace(&mut self.is_blocked, is_blocked) && is_blocked {
            steering.report(row, EventKind::Blocked);
        }
    }
}

/// The velocity, slowed for the followers just ahead.
fn without_pressing(steering: &Steering<'_>, row: usize, velocity: DVec2) -> DVec2 {
    let (agents, traits, ahead) =
        (steering.agents, steering.agents.traits(row), velocity.normalize_or_zero());
    let limit = |other: usize| {
        let (offset, touching) =
            (agents.point(other) - agents.point(row), traits.radius + agents.traits(other).radius);
        let is_ahead = offset.dot(ahead) > 0.5 * offset.length()
            && offset.perp_dot(ahead).abs() < 0.8 * touching;
        let gap = offset.length() - touching - MIN_GAP_RADII * traits.radius;
        is_ahead.then(|| {
            agents.velocity_xy(other).dot(ahead).max(0.0)
                + gap.max(0.0) / (HEADWAY_BODY_TIMES * traits.body_time())
        })
    };
    let fellows =
        steering.neighbours(row).filter(|&other| matches!(steering.task(other), Task::Follow(_)));
    velocity.clamp_length_max(fellows.filter_map(limit).fold(f64::MAX, f64::min))
}

/// The velocity of a follower that is in its leader's way: aside, and back where walls leave no room.
fn way_out_for(steering: &Steering<'_>, row: usize, leader: usize) -> Option<DVec2> {
    let (agents, path) = (steering.agents, steering.path(leader));
    let is_under_way = path.is_planned() && !steering.task(leader).is_done(steering.time);
    let leg = is_under_way.then(|| path.waypoint() - agents.point(leader))?;
    let ((ahead, length), offset) =
        (leg.normalize_and_length(), agents.point(row) - agents.point(leader));
    let (traits, along, aside) = (agents.traits(row), offset.dot(ahead), ahead.perp_dot(offset));
    let lane = LANE_RADIUS_SUMS * (traits.radius + agents.traits(leader).radius);
    if along <= 0.0 || along > length + lane || aside.abs() > lane {
        return None;
    }
    // The leader's wish is handed on from one follower to the next.
    let is_near = |other: usize| {
        let offset = agents.point(row) - agents.point(other);
        (other == leader || matches!(steering.task(other), Task::Follow(_)))
            && offset.dot(ahead) > 0.0
            && offset.length() < 2.0 * lane
    };
    let is_hemmed_in = steering.walls(row).iter().any(|wall| f64::from(wall.distance) < lane);
    let direction =
        ahead.perp() * aside.signum() * 0.5 + if is_hemmed_in { ahead } else { DVec2::ZERO };
    Some(if steering.neighbours(row).any(is_near) { direction * traits.speed } else { DVec2::ZERO })
}

impl Activity for FollowState {
    fn pursue(&mut self, steering: &mut Steering<'_>, row: usize) -> Option<Course> {
        match find_followed(steering, self.target, row, &mut self.prey) {
            Some(leader) if leader != row => self.keep_up(steering, row, leader),
            Some(_) => {}
            None => {
                (self.is_over, self.is_blocked) =
                    (matches!(self.target, FollowTarget::Agent(_)), false)
            }
        }
        None
    }

    fn is_done(&self, _: f64) -> bool {
        self.is_over
    }

    fn priority(&self) -> (Seniority, Compliance) {
        (Seniority::LAST, if self.is_at_heel { Compliance::AtHeel } else { Compliance::Normal })
    }

    fn extend_route(&self, _: f64, route: &mut RouteBuilder<'_>) {
        if !self.is_over {
            route.add_own_path();
        }
    }

    fn progress(&self) -> OrderProgress {
        OrderProgress { is_blocked: self.is_blocked, ..OrderProgress::default() }
    }

    fn resume(&mut self, progress: &OrderProgress) {
        self.is_blocked = progress.is_blocked;
    }
}

/// The row of the agent or the member that is followed, if it is in the world. None for a chase.
pub(super) fn find_leader(context: &Context<'_>, target: FollowTarget) -> Option<usize> {
    match target {
        FollowTarget::Agent(id) => context.agents.row_of(id).ok(),
        FollowTarget::Member(group, index) => {
            context.groups.get(group).ok()?.members.get(index).copied()
        }
        FollowTarget::Nearest(_) => None,
    }
}

/// The row of the agent that the one in `row` follows or chases, if that is in the world. `prey` is the
/// member that a chaser has picked so far.
pub(crate) fn find_followed(
    steering: &mut Steering<'_>,
    target: FollowTarget,
    row: usize,
    prey: &mut Option<AgentId>,
) -> Option<usize> {
    find_followed_in((&steering.context, &mut steering.member_trees), target, row, prey)
}

pub(super) fn find_followed_in(
    (context, member_trees): (&Context<'_>, &mut BTreeMap<GroupId, MemberTree>),
    target: FollowTarget,
    row: usize,
    prey: &mut Option<AgentId>,
) -> Option<usize> {
    let FollowTarget::Nearest(group) = target else { return find_leader(context, target) };
    let (agents, members) = (context.agents, &context.groups.get(group).ok()?.members);
    let mut chosen = prey
        .and_then(|id| agents.row_of(id).ok())
        .filter(|&other| agents.group(other) == group && !agents.has_fallen(other));
    // All chasers look round in the same step, and so share one tree.
    if chosen.is_none() || context.step.is_multiple_of(STEPS_PER_REVIEW) {
        let entry = |&row: &usize| GeomWithData::new(agents.xyz(row).to_array(), row);
        let tree = member_trees
            .entry(group)
            .or_insert_with(|| RTree::bulk_load(members.iter().map(entry).collect()));
        let nearest = tree
            .nearest_neighbor_iter(agents.xyz(row).to_array())
            .map(|entry| entry.data)
            .find(|&other| other != row);
        let distance = |other: usize| agents.xyz(other).distance(agents.xyz(row));
        let is_better =
            |&new: &usize| chosen.is_none_or(|old| distance(new) < SWITCHING_SHARE * distance(old));
        chosen = nearest.filter(is_better).or(chosen);
        *prey = chosen.map(|other| agents.id(other));
    }
    chosen
}
