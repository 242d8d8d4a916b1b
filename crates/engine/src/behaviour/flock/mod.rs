//! Flocks, on the ground and in the air, after Reynolds's boids.
//!
//! The three rules, the group's order, fear and the feelers each give a force. Their sum bends the
//! course of a body that has a mass and cannot turn on the spot.

mod aim;
mod courses;
mod feelers;
mod guidance;
mod leader;
mod rules;
mod view;

use std::collections::BTreeMap;

use muster_avoid::ParticleGrid;
use muster_geom::{DVec3, Random, plane};
use serde::{Deserialize, Serialize};

use self::courses::Guide;
use self::feelers::Swerve;
use self::guidance::Pilot;
use self::rules::{Manners, Urges};
pub use self::view::{FlockView, Gaze};
use crate::behaviour::interface::{Behaviour, Change};
use crate::goal::{Danger, Goals, GroupGoal, HerdingBias, Steering, SwarmGoal, Task};
use crate::path::{AirPaths, RouteBuilder, Waypoint};
use crate::spec::Kind;
use crate::state::{AgentView, Column, Context, DesiredMotion, GroupState, Sparse, turn_towards};
use crate::types::{AgentId, GroupId};

// Forces are in paces a second, on a mass of 1.
const GUIDANCE: f64 = 1.1;
const FLIGHT: f64 = 3.0;
const SWERVING: f64 = 3.0;
/// The pull back to its pace, for each pace that it is off.
const CRUISING: f64 = 1.9;
/// Asked for less than this share of its pace, a runner stands. Else no rule slows it below the next.
const STANDING: f64 = 0.02;
const SLOWEST: f64 = 0.5;
/// A driven runner that is not afraid keeps this share of its pace.
const DAWDLING: f64 = 0.25;
/// The pull towards the climb that its heights ask for.
const LEVELLING: f64 = 0.8;
/// Each one's whim, which keeps a flock from freezing, and the seconds after which it has another.
const WHIM: f64 = 0.11;
const WHIM_LASTS: f64 = 2.5;
/// The force follows what is asked of it at this rate a second, which smooths the looks out of it.
const EASING: f64 = 7.0;
/// A runner's course gives in to where others and walls have really taken it at this rate a second.
const GIVING_IN: f64 = 3.0;
/// A member uses its feelers once in this many steps.
const STEPS_PER_FEEL: u64 = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FlockBehaviour {
    flocks: BTreeMap<GroupId, Flock>,
    /// For the agents that a flock steers.
    boids: Sparse<Boid>,
    #[serde(skip)]
    grid: ParticleGrid,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Flock {
    leader: Option<AgentId>,
    /// The paths by which the members find their leader.
    trail: AirPaths,
}

/// What one member keeps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Boid {
    is_going_about: bool,
    /// Its way leads to its leader, and not to the target.
    is_following: bool,
    /// The velocity that a runner means to have.
    course: DVec3,
    force: DVec3,
    urges: Urges,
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
            self.boids.get_mut(row).into_iter().for_each(|boid| boid.course = agents.velocity(row));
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
            self.steer(steering, group, goal);
        }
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
            Change::GroundEdited(_) => {
                self.flocks.get_mut(&group.id).into_iter().for_each(|flock| flock.trail.clear())
            }
            _ => {}
        }
    }

    fn restart(&mut self, row: usize, swarm: Option<Kind>) {
        // A member keeps its course and its forces, so that a new order makes no jolt.
        if let Some(boid) = self.boids.keep_or_insert_if(row, swarm == Some(Kind::Flock)) {
            (boid.is_going_about, boid.is_following, boid.waypoint) = (false, false, None);
        }
    }

    fn remove_rows(&mut self, sorted_rows: &[usize]) {
        self.boids.remove_rows(sorted_rows);
    }

    /// Adds the turns that a flyer has yet to take.
    fn extend_route(
        &self,
        context: Context<'_>,
        goals: &Goals,
        row: usize,
        route: &mut RouteBuilder<'_>,
    ) {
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
            None if is_follower => &flock.trail,
            None => &goal.mission.air_paths,
        };
        air_paths.points_from(waypoint).for_each(|point| route.add_point(point.to_array()));
    }

    fn is_sound(&self, context: Context<'_>) -> bool {
        self.boids.has_rows(context.agents.len())
    }
}

/// One member, as this step finds it.
#[derive(Clone, Copy)]
struct Body {
    row: usize,
    position: DVec3,
    /// A unit vector.
    ahead: DVec3,
    speed: f64,
}

impl Body {
    #[inline]
    fn of(steering: &Steering<'_>, row: usize, boid: &Boid) -> Self {
        let agents = steering.agents;
        let (traits, mut velocity) = (agents.traits(row), agents.velocity(row));
        if !traits.flies() {
            velocity = boid.course.lerp(velocity.with_z(0.0), GIVING_IN * steering.dt);
        }
        let (mut ahead, speed) = velocity.normalize_and_length();
        if speed < 1e-3 * traits.speed {
            ahead = agents.forward(row).extend(0.0);
        }
        Self { row, position: agents.xyz(row), ahead, speed }
    }
}

impl FlockBehaviour {
    fn steer(&mut self, steering: &mut Steering<'_>, group: &GroupState, goal: &mut SwarmGoal) {
        let SwarmGoal { mission, step, .. } = goal;
        let Some(flock) = self.flocks.get_mut(&group.id).filter(|_| !step.rows.is_empty()) else {
            return;
        };
        let manners = Manners::of(group, step.rows.len(), steering.time);
        rules::look(&manners, &step.rows, steering, &mut self.boids, &mut self.grid);
        let mut pilot = Pilot::new(flock, mission, &manners, steering, &step.rows);
        for (member, &row) in step.rows.iter().enumerate() {
            let Some(boid) = self.boids.get_mut(row) else { continue };
            let body = Body::of(steering, row, boid);
            let danger = step.threats.at(body.position);
            let mut guide = Guide::FREE;
            match step.biases.get(member) {
                Some(bias) => guide = driven(bias, danger),
                None => steering.with_swarm_task(row, |steering, task| {
                    guide = pilot.guide(flock, mission, steering, body, (boid, task));
                }),
            }
            if steering.tick(row).is_every(STEPS_PER_FEEL) {
                boid.swerve = feelers::feel(steering, body, &guide, boid.swerve);
            }
            let is_leader = flock.leader == Some(steering.agents.id(row));
            let force = force_on(body, boid, &guide, danger, is_leader, &manners, steering);
            let course = boid.advance(force, body, &guide, steering);
            steering.desire(
                row,
                DesiredMotion { climb: course.z as f32, ..DesiredMotion::at(course.truncate()) },
            );
        }
        if pilot.has_passed {
            mission.pass_stop();
        }
    }
}

impl Boid {
    /// Lets the force act for one step, and returns the desired velocity.
    #[inline]
    fn advance(&mut self, force: DVec3, body: Body, guide: &Guide, context: &Context<'_>) -> DVec3 {
        let (traits, dt) = (context.agents.traits(body.row), context.dt);
        self.force += (force - self.force) * (EASING * dt);
        let (direction, speed) =
            traits.bend((body.ahead, body.speed), self.force * traits.speed, dt);
        self.course = if let Some(velocity) = guide.alone {
            velocity.extend(0.0)
        } else if guide.pace < STANDING && !traits.flies() {
            self.course.move_towards(DVec3::ZERO, traits.speed * dt)
        } else {
            let least = (SLOWEST * guide.pace * traits.speed).min(body.speed + traits.speed * dt);
            direction * speed.max(least)
        };
        self.course
    }
}

/// Under a shepherd, a runner dawdles until it is afraid, leans towards the pen, and comes to stand in it.
fn driven(bias: &HerdingBias, danger: Danger) -> Guide {
    let (weight, pace) = if bias.is_in {
        (3.0, DAWDLING * (1.0 - bias.room))
    } else {
        (1.0 + plane::ease(3.0 * danger.nearness), DAWDLING)
    };
    let wanted = bias.way.extend(0.0);
    Guide { wanted, weight, pace, is_urgent: true, alone: bias.alone, ..Guide::FREE }
}

/// In paces a second.
#[inline]
fn force_on(
    body: Body,
    boid: &Boid,
    guide: &Guide,
    danger: Danger,
    is_leader: bool,
    manners: &Manners,
    steering: &Steering<'_>,
) -> DVec3 {
    let (traits, ahead, swerve) = (steering.agents.traits(body.row), body.ahead, boid.swerve);
    let fright = plane::ease(2.0 * danger.nearness);
    let mut force = boid.urges.force(manners, body, traits.speed, is_leader);
    force += turn_towards(ahead, guide.wanted) * (GUIDANCE * guide.weight * (1.0 - 0.7 * fright));
    force += turn_towards(ahead, danger.away) * (FLIGHT * fright);
    let whim = Random::smooth_noise(steering.agents.seed(body.row), steering.time / WHIM_LASTS)
        * WHIM
        + manners.whim;
    force += ahead.truncate().perp().extend(0.0) * whim.x;
    match manners.altitude {
        Some(altitude) if !guide.sets_height => {
            let climb = climb_into(altitude, body.position.z, traits.speed)
                * f64::from(traits.max_climb_sine);
            force.z += LEVELLING * (climb - ahead.z) * (1.0 + 2.0 * climb.abs()) + whim.y;
        }
        Some(_) => force.z += whim.y,
        None => force.z = 0.0,
    }
    let pace = (guide.pace + (traits.max_speed / traits.speed - guide.pace) * fright)
        * (1.0 - 0.4 * swerve.urgency * swerve.urgency);
    force += ahead * (CRUISING * (pace - body.speed / traits.speed));
    // However heavy it is, a body turns from a wall as hard as it can.
    force * ((1.0 - 0.8 * swerve.urgency) / manners.mass)
        + turn_towards(ahead, swerve.way) * (SWERVING * swerve.urgency)
        + swerve.cushion
}

/// From -1 for the steepest dive to 1 for the steepest climb. It sets in a little short of the bounds.
fn climb_into([low, high]: [f64; 2], z: f64, speed: f64) -> f64 {
    let margin = ((high - low) / 2.0).min(speed / 2.0);
    ((z.min(high - margin).max(low + margin) - z) / (0.7 * speed)).clamp(-1.0, 1.0)
}
