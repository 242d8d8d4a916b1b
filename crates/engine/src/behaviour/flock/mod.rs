//! Flocks, on the ground and in the air, after Reynolds's boids.
//!
//! The three rules, the group's order, fear and the feelers each give a force. Their sum steers a
//! body that has a mass and cannot turn on the spot.

mod courses;
mod feelers;
mod folding;
mod guidance;
mod landing;
mod leader;
mod perching;
mod rules;
mod view;
mod waypoints;

use std::collections::BTreeMap;
use std::mem::take;

use muster_avoid::ParticleGrid;
use muster_geom::moderate::are_moderate;
use muster_geom::{DVec3, Random, plane};
use serde::{Deserialize, Serialize};

use self::courses::DesiredCourse;
use self::feelers::Swerve;
use self::guidance::{CoursePlanner, MissionUpdate, SharedPaths};
use self::landing::{FlockLanding, Landers};
use self::rules::{FlockParams, NeighbourSummary};
pub use self::view::{BoidView, FlockView};
use crate::behaviour::interface::{Behaviour, Change};
use crate::goal::{
    Chunk, Danger, Goals, GroupGoal, HerdingBias, States, Steering, SwarmGoal, SwarmStep, Task,
};
use crate::path::{AirPaths, RouteBuilder, Waypoint};
use crate::spec::Kind;
use crate::state::{
    AgentView, ColumnStorage, Context, DesiredMotion, GroupState, Sparse, turn_towards,
};
use crate::types::{AgentId, GroupId};

// Forces are in cruise speeds per second, on a mass of 1.
const ORDER_FORCE: f64 = 1.1;
const FLEE_FORCE: f64 = 3.0;
const SWERVE_FORCE: f64 = 3.0;
/// The force towards the desired speed, per cruise speed of difference.
const SPEED_CORRECTION_PER_SECOND: f64 = 1.9;
/// A runner stands when asked for less than this share of its cruise speed.
const STANDING_SPEED_SHARE: f64 = 0.02;
/// No rule slows a member below this share of its desired speed.
const MIN_SPEED_SHARE: f64 = 0.5;
/// A driven runner that is not afraid moves at this share of its cruise speed.
const CALM_DRIVEN_SPEED_SHARE: f64 = 0.25;
/// Pulls a flyer towards the climb that brings it within its altitudes.
const ALTITUDE_FORCE: f64 = 0.8;
/// Each member's own wander noise keeps a flock from freezing into a fixed pattern.
const WANDER_FORCE: f64 = 0.11;
const WANDER_PERIOD_SECONDS: f64 = 2.5;
/// Smooths the jumps in force that each new look at the neighbours makes.
const FORCE_SMOOTHING_PER_SECOND: f64 = 7.0;
/// How fast a runner's intended velocity follows the real one, which walls and other agents change.
const VELOCITY_TRACKING_PER_SECOND: f64 = 3.0;
/// A member casts its feelers once in this many steps.
const STEPS_PER_FEELER_CAST: u64 = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FlockBehaviour {
    flocks: BTreeMap<GroupId, Flock>,
    /// For the agents that a flock steers.
    boids: Sparse<Boid>,
    landers: Landers,
    /// Since the last step, a member of some flock has got a task, which may be to land.
    has_new_tasks: bool,
    #[serde(skip)]
    grid: ParticleGrid,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Flock {
    leader: Option<AgentId>,
    /// The paths by which the members find their leader.
    paths_to_leader: AirPaths,
    landing: FlockLanding,
}

/// One member's state between steps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Boid {
    is_turning_back: bool,
    /// The member's path leads to the leader, and not to the target.
    is_following: bool,
    /// The velocity before avoidance.
    intended_velocity: DVec3,
    force: DVec3,
    neighbours: NeighbourSummary,
    swerve: Swerve,
    waypoint: Option<Waypoint>,
}

impl FlockBehaviour {
    pub fn leader(&self, group: GroupId) -> Option<AgentId> {
        self.flocks.get(&group)?.leader
    }

    /// Lets a flock that was restored from a snapshot keep its leader, and its members their velocities.
    pub fn resume(&mut self, agents: AgentView<'_>, group: &GroupState, leader: Option<AgentId>) {
        let Some(flock) = self.flocks.get_mut(&group.id) else { return };
        flock.leader = leader;
        for &row in &group.members {
            self.boids
                .get_mut(row)
                .into_iter()
                .for_each(|boid| boid.intended_velocity = agents.velocity(row));
        }
    }
}

impl Behaviour for FlockBehaviour {
    fn steer_group(
        &mut self,
        steering: &mut Steering<'_>,
        group: &GroupState,
        goal: &mut GroupGoal,
    ) {
        if let GroupGoal::Swarm(goal) = goal {
            let has_landers = self.flocks.get(&group.id).is_some_and(|it| it.landing.is_active);
            if group.traits.flies() && (has_landers || self.has_new_tasks) {
                self.steer_landers(steering, group, goal);
            }
            self.steer(steering, group, goal);
        }
    }

    fn steer_agents(&mut self, _: &mut Steering<'_>) {
        self.has_new_tasks = false;
    }

    fn notice(
        &mut self,
        _: AgentView<'_>,
        group: &GroupState,
        _: &mut GroupGoal,
        change: Change<'_>,
    ) {
        match change {
            Change::Added if group.kind == Kind::Flock => {
                drop(self.flocks.insert(group.id, Flock::default()))
            }
            Change::Removed => drop(self.flocks.remove(&group.id)),
            _ => {}
        }
        let Some(flock) = self.flocks.get_mut(&group.id) else { return };
        match change {
            Change::GroundEdited(_) => {
                flock.paths_to_leader.clear();
                flock.landing.forget_surveys();
            }
            Change::SettingsChanged => flock.landing.forget_surveys(),
            Change::Ordered => flock.landing.wary_until = None,
            _ => {}
        }
    }

    fn restart(&mut self, row: usize, swarm: Option<Kind>) {
        // A member keeps its velocity and its forces, so that a new order makes no jolt.
        if let Some(boid) = self.boids.keep_or_insert_if(row, swarm == Some(Kind::Flock)) {
            (boid.is_turning_back, boid.is_following, boid.waypoint) = (false, false, None);
            self.landers.restart(row);
            self.has_new_tasks = true;
        }
    }

    fn remove_rows(&mut self, sorted_rows: &[usize]) {
        self.boids.remove_rows(sorted_rows);
        self.landers.remove_rows(sorted_rows);
    }

    /// Adds the turns that a flyer has yet to take.
    fn extend_route(
        &self,
        context: Context<'_>,
        goals: &Goals,
        row: usize,
        route: &mut RouteBuilder<'_>,
    ) {
        self.spot(row).into_iter().for_each(|spot| route.add_point(spot.to_array()));
        let group = context.agents.group(row);
        let Some(waypoint) = self.boids.get(row).and_then(|boid| boid.waypoint) else { return };
        let (Some(flock), Task::InSwarm(task), Some(GroupGoal::Swarm(goal))) =
            (self.flocks.get(&group), &goals.tasks[row], goals.of_group.get(&group))
        else {
            return;
        };
        let is_follower = flock.leader.is_some_and(|leader| leader != context.agents.id(row));
        let air_paths = match &task.own_mission {
            Some(own) => &own.air_paths,
            None if is_follower => &flock.paths_to_leader,
            None => &goal.mission.air_paths,
        };
        air_paths.points_from(waypoint).for_each(|point| route.add_point(point.to_array()));
    }

    fn is_sound(&self, context: Context<'_>) -> bool {
        let mut boids = (0..context.agents.len()).filter_map(|row| self.boids.get(row));
        self.boids.has_rows(context.agents.len())
            && boids
                .all(|it| are_moderate(&[&it.intended_velocity, &it.force, &it.swerve.direction]))
            && self.landers.is_sound(context.agents.len())
            && self
                .flocks
                .values()
                .all(|it| it.paths_to_leader.are_sound() && it.landing.is_sound())
    }
}

/// A member's position and motion at the start of this step.
#[derive(Clone, Copy)]
struct FlockMember {
    row: usize,
    position: DVec3,
    /// A unit vector.
    forward: DVec3,
    speed: f64,
}

impl FlockMember {
    #[inline]
    fn of(context: &Context<'_>, row: usize, boid: &Boid) -> Self {
        let agents = context.agents;
        let (traits, mut velocity) = (agents.traits(row), agents.velocity(row));
        if !traits.flies() {
            velocity = boid
                .intended_velocity
                .lerp(velocity.with_z(0.0), VELOCITY_TRACKING_PER_SECOND * context.dt);
        }
        let (mut forward, speed) = velocity.normalize_and_length();
        if speed < 1e-3 * traits.speed {
            forward = agents.forward(row).extend(0.0);
        }
        Self { row, position: agents.xyz(row), forward, speed }
    }
}

impl FlockBehaviour {
    fn steer(&mut self, steering: &mut Steering<'_>, group: &GroupState, goal: &mut SwarmGoal) {
        let SwarmGoal { mission, step, .. } = goal;
        let Some(flock) = self.flocks.get_mut(&group.id).filter(|_| !step.rows.is_empty()) else {
            return;
        };
        let params = FlockParams::of(group, step.rows.len(), steering.time);
        rules::update_neighbours(&params, &step.rows, steering, &mut self.boids, &mut self.grid);
        let (to_target, to_leader) =
            (take(&mut mission.air_paths), take(&mut flock.paths_to_leader));
        let mut paths = SharedPaths { to_target, to_leader };
        let planner = CoursePlanner::new(flock, mission, &params, steering, &step.rows);
        let mut update = planner.update;
        steering.steer_in_chunks(
            &step.rows,
            (States::ByRow(self.boids.entries_mut()), &mut paths),
            |chunk| steer_chunk(chunk, planner.clone(), (&params, flock.leader), step),
            |later| update.merge(later),
        );
        (mission.air_paths, flock.paths_to_leader) = (paths.to_target, paths.to_leader);
        update.apply(mission);
    }
}

fn steer_chunk(
    chunk: &mut Chunk<'_, Option<Box<Boid>>, SharedPaths>,
    mut planner: CoursePlanner<'_>,
    (params, leader): (&FlockParams, Option<AgentId>),
    step: &SwarmStep,
) -> MissionUpdate {
    let Chunk { members, steering, tasks, states: boids, shared: paths } = chunk;
    for (index, row) in members {
        let (Some(Some(boid)), Task::InSwarm(task)) = (boids.get_mut(row), &mut tasks[row]) else {
            continue;
        };
        let member = FlockMember::of(steering, row, boid);
        let danger = step.threats.at(member.position);
        let desired = match step.biases.get(index) {
            Some(bias) => driven_course(bias, danger),
            None => planner.course_of(paths, steering, member, (boid, task)),
        };
        if steering.is_deferred(row) {
            continue;
        }
        if steering.tick(row).is_every(STEPS_PER_FEELER_CAST) {
            boid.swerve = feelers::cast_feelers(steering, member, &desired, boid.swerve);
        }
        let is_leader = leader.is_some_and(|id| id == steering.agents.id(row));
        let force = force_on(member, boid, &desired, danger, is_leader, params, steering);
        let velocity = boid.advance(force, member, &desired, steering);
        let motion = DesiredMotion::at(velocity.truncate());
        steering.desire(row, DesiredMotion { climb: velocity.z as f32, ..motion });
    }
    planner.update
}

impl Boid {
    /// Lets the force act for one step, and returns the desired velocity.
    #[inline]
    fn advance(
        &mut self,
        force: DVec3,
        member: FlockMember,
        desired: &DesiredCourse,
        context: &Context<'_>,
    ) -> DVec3 {
        let (traits, dt) = (context.agents.traits(member.row), context.dt);
        self.force += (force - self.force) * (FORCE_SMOOTHING_PER_SECOND * dt);
        let (direction, speed) =
            traits.accelerate((member.forward, member.speed), self.force * traits.speed, dt);
        self.intended_velocity = if let Some(velocity) = desired.solo {
            velocity.extend(0.0)
        } else if desired.speed_share < STANDING_SPEED_SHARE && !traits.flies() {
            self.intended_velocity.move_towards(DVec3::ZERO, traits.speed * dt)
        } else {
            let min_speed = (MIN_SPEED_SHARE * desired.speed_share * traits.speed)
                .min(member.speed + traits.speed * dt);
            direction * speed.max(min_speed)
        };
        self.intended_velocity
    }
}

/// A driven runner walks until it is afraid, heads for the pen, and comes to a stand there.
fn driven_course(bias: &HerdingBias, danger: Danger) -> DesiredCourse {
    let (weight, speed_share) = if bias.is_in_pen {
        (3.0, CALM_DRIVEN_SPEED_SHARE * (1.0 - bias.depth_share))
    } else {
        (1.0 + plane::ease(3.0 * danger.nearness), CALM_DRIVEN_SPEED_SHARE)
    };
    let direction = bias.direction.extend(0.0);
    DesiredCourse {
        direction,
        weight,
        speed_share,
        is_urgent: true,
        solo: bias.solo,
        ..DesiredCourse::FREE
    }
}

/// The sum of the forces on a member, in cruise speeds per second.
#[inline]
fn force_on(
    member: FlockMember,
    boid: &Boid,
    desired: &DesiredCourse,
    danger: Danger,
    is_leader: bool,
    params: &FlockParams,
    context: &Context<'_>,
) -> DVec3 {
    let (traits, forward, swerve) =
        (context.agents.traits(member.row), member.forward, boid.swerve);
    let fright = plane::ease(2.0 * danger.nearness);
    let mut force = boid.neighbours.force(params, member, traits.speed, is_leader);
    if desired.direction != DVec3::ZERO {
        force += turn_towards(forward, desired.direction)
            * (ORDER_FORCE * desired.weight * (1.0 - 0.7 * fright));
    }
    let mut speed_share = desired.speed_share;
    if fright > 0.0 {
        force += turn_towards(forward, danger.away) * (FLEE_FORCE * fright);
        speed_share += (traits.max_speed / traits.speed - speed_share) * fright;
    }
    let wander_noise =
        Random::smooth_noise(context.agents.seed(member.row), context.time / WANDER_PERIOD_SECONDS)
            * WANDER_FORCE
            + params.wander_noise;
    force += forward.truncate().perp().extend(0.0) * wander_noise.x;
    match params.altitude {
        Some(altitude) if !desired.sets_height => {
            let climb = climb_into(altitude, member.position.z, traits.speed)
                * f64::from(traits.max_climb_sine);
            force.z +=
                ALTITUDE_FORCE * (climb - forward.z) * (1.0 + 2.0 * climb.abs()) + wander_noise.y;
        }
        Some(_) => force.z += wander_noise.y,
        None => force.z = 0.0,
    }
    speed_share *= 1.0 - 0.4 * swerve.urgency * swerve.urgency;
    force += forward * (SPEED_CORRECTION_PER_SECOND * (speed_share - member.speed / traits.speed));
    // Mass does not weaken the swerve: a heavy body turns from a wall as hard as a light one.
    force *= (1.0 - 0.8 * swerve.urgency) / params.mass;
    if swerve.urgency > 0.0 {
        force += turn_towards(forward, swerve.direction) * (SWERVE_FORCE * swerve.urgency);
    }
    force + swerve.repulsion
}

/// The climb that brings a flyer between two altitudes, from -1 for the steepest dive to 1 for the
/// steepest climb. It starts a little inside the bounds.
fn climb_into([low, high]: [f64; 2], z: f64, speed: f64) -> f64 {
    let margin = ((high - low) / 2.0).min(speed / 2.0);
    ((z.min(high - margin).max(low + margin) - z) / (0.7 * speed)).clamp(-1.0, 1.0)
}
