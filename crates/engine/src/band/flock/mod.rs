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

use muster_geom::{DVec3, Random, plane};
use serde::{Deserialize, Serialize};

use self::courses::Guide;
use self::feelers::Swerve;
use self::guidance::Pilot;
use self::rules::{Manners, Urges};
pub(crate) use self::view::view;
pub use self::view::{FlockView, Gaze};
use super::airways::Waypoint;
use super::lean::Lean;
use super::progress::Progress;
use super::threats::Menace;
use super::{Band, Mission, Scratch};

use crate::flight::turn_towards;
use crate::groups::{GroupState, Groups};
use crate::step::{Steering, Wish};
use crate::task::Task;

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

/// What one member keeps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Boid {
    pub progress: Progress,
    /// A flyer's order of its own.
    pub mission: Option<Box<Mission>>,
    /// How far a flyer last had to look for others to dodge, in metres.
    pub lookout: f32,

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

impl Boid {
    pub fn new(is_done: bool, mission: Option<Mission>) -> Box<Self> {
        let progress = Progress::new(is_done);
        Box::new(Self { progress, mission: mission.map(Box::new), ..Self::default() })
    }

    /// Keeps the motion of the one that it replaces, so that a new order makes no jolt.
    pub fn take_over(&mut self, old: &Self) {
        (self.course, self.force, self.urges) = (old.course, old.force, old.urges);
        (self.swerve, self.lookout) = (old.swerve, old.lookout);
    }

    pub fn notice_edits(&mut self) {
        self.mission.iter_mut().for_each(|mission| mission.forget_ways());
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
        let agents = &*steering.agents;
        let (traits, mut velocity) = (&agents.traits[row], DVec3::from(agents.velocity[row]));
        if !traits.flies() {
            velocity = boid.course.lerp(velocity.with_z(0.0), GIVING_IN * steering.dt);
        }
        let (mut ahead, speed) = velocity.normalize_and_length();
        if speed < 1e-3 * traits.speed {
            ahead = plane::direction(agents.heading[row].to_radians()).extend(0.0);
        }
        Self { row, position: agents.xyz(row), ahead, speed }
    }
}

pub(super) fn steer(
    band: &mut Band,
    group: &GroupState,
    groups: &Groups,
    steering: &mut Steering<'_>,
    scratch: &mut Scratch,
) {
    let manners = Manners::of(group, scratch.rows.len(), steering.time);
    rules::look(&manners, &scratch.rows, steering, &mut scratch.fellows);
    let mut pilot = Pilot::new(band, &manners, groups, steering, &scratch.rows);
    for (member, &row) in scratch.rows.iter().enumerate() {
        let Task::Flock(mut boid) = std::mem::take(&mut steering.agents.task[row]) else {
            continue;
        };
        let body = Body::of(steering, row, &boid);
        let (menace, lean) = (scratch.threats.at(body.position), scratch.leans.get(member));
        let guide = match lean {
            Some(lean) => driven(lean, menace),
            None => pilot.guide(band, steering, body, &mut boid),
        };
        if steering.is_half_turn_of(row) {
            boid.swerve = feelers::feel(steering, body, &guide, boid.swerve);
        }
        let is_leader = band.leader == Some(steering.agents.id[row]);
        let force = force_on(body, &boid, &guide, menace, is_leader, &manners, steering);
        boid.force += (force - boid.force) * (EASING * steering.dt);
        let traits = &steering.agents.traits[row];
        let (course, speed) =
            traits.bend((body.ahead, body.speed), boid.force * traits.speed, steering.dt);
        boid.course = if let Some(velocity) = guide.alone {
            velocity.extend(0.0)
        } else if guide.pace < STANDING && !traits.flies() {
            boid.course.move_towards(DVec3::ZERO, traits.speed * steering.dt)
        } else {
            let least =
                (SLOWEST * guide.pace * traits.speed).min(body.speed + traits.speed * steering.dt);
            course * speed.max(least)
        };
        steering.wishes[row] = Wish {
            velocity: boid.course.truncate(),
            climb: boid.course.z as f32,
            ..Wish::default()
        };
        steering.agents.task[row] = Task::Flock(boid);
    }
    pilot.finish(band);
}

/// Under a shepherd, a runner dawdles until it is afraid, leans towards the pen, and comes to stand in it.
fn driven(lean: &Lean, menace: Menace) -> Guide {
    let (weight, pace) = if lean.is_in {
        (3.0, DAWDLING * (1.0 - lean.room))
    } else {
        (1.0 + plane::ease(3.0 * menace.nearness), DAWDLING)
    };
    let wanted = lean.way.extend(0.0);
    Guide { wanted, weight, pace, is_urgent: true, alone: lean.alone, ..Guide::FREE }
}

/// In paces a second.
#[inline]
fn force_on(
    body: Body,
    boid: &Boid,
    guide: &Guide,
    menace: Menace,
    is_leader: bool,
    manners: &Manners,
    steering: &Steering<'_>,
) -> DVec3 {
    let (traits, ahead, swerve) = (&steering.agents.traits[body.row], body.ahead, boid.swerve);
    let fright = plane::ease(2.0 * menace.nearness);
    let mut force = boid.urges.force(manners, body, traits.speed, is_leader);
    force += turn_towards(ahead, guide.wanted) * (GUIDANCE * guide.weight * (1.0 - 0.7 * fright));
    force += turn_towards(ahead, menace.away) * (FLIGHT * fright);
    let whim = Random::smooth_noise(steering.agents.lot[body.row], steering.time / WHIM_LASTS)
        * WHIM
        + manners.whim;
    force += ahead.truncate().perp().extend(0.0) * whim.x;
    match manners.altitude {
        Some(altitude) if !guide.sets_height => {
            let climb =
                climb_into(altitude, body.position.z, traits.speed) * f64::from(traits.steepest);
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
