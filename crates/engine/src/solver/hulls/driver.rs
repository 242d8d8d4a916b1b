//! Turns a safe velocity, which may point anywhere, into a turn and a velocity that the body can take.

use muster_avoid::{Hull, map_rows};
use muster_geom::{Vec2, plane};

use super::manoeuvre::Manoeuvre;
use super::{HullSolver, max_turn, wishes};
use crate::path::Path;
use crate::state::{
    Agents, Compliance, SNAP_TURN_DEGREES, STRIDING_SPEED_SHARE, State, StepBuffers,
    TURN_SMOOTHING_PER_SECOND, Traits,
};

/// A body that cannot step aside turns towards a velocity of this share of its cruise speed. If it
/// has somewhere to face, it takes the second share.
const MIN_TURNING_SPEED_SHARE: f32 = 0.01;
const MIN_UNFACING_SPEED_SHARE: f32 = 0.15;
/// A body backs towards what lies more than this far off its heading, if that is near or slow.
const BEHIND_DEGREES: f32 = 120.0;
const MAX_BACKING_SPEED_SHARE: f32 = 0.5;
/// While it turns, a body drifts off its line by no more than its size, or this share of its path.
const MAX_DRIFT_PATH_SHARE: f32 = 0.2;
/// A body that holds back by more than this share makes way.
const MIN_YIELDING_RESTRAINT: f32 = 0.5;
/// Two walls make a passage if both are within this gap, and the cosine between their normals is below this.
const PASSAGE_GAP_RADII: f32 = 0.6;
const MAX_PASSAGE_COSINE: f32 = 0.2;

/// What a driver has to go by.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bearings {
    /// The length of the path that is left, in metres; none without a path.
    pub distance: Option<f32>,
    /// The body makes way for another, and has left its path for now.
    pub is_yielding: bool,
    /// Set by the driver: it wants to move or to turn.
    pub is_trying: bool,
}

/// How far a body backs to its goal, where it would turn round for a farther one.
pub(super) fn backing_range(traits: &Traits) -> f64 {
    if traits.reverse > 0.0 { traits.length + f64::from(traits.turn_radius) } else { 0.0 }
}

impl HullSolver {
    /// Call this before avoidance, which overwrites the courses. `restraints` tells by row how much
    /// each agent holds back for others.
    pub fn aim(
        &mut self,
        state: &State,
        buffers: &mut StepBuffers,
        paths: &[Path],
        restraints: impl Iterator<Item = f32>,
        dt: f64,
    ) {
        let StepBuffers { avoidance, movers, .. } = &*buffers;
        if avoidance.hulls().is_empty() {
            return;
        }
        let bearings = movers.iter().zip(restraints).map(|(mover, restraint)| {
            let (course, is_yielding) = (mover.course(), restraint > MIN_YIELDING_RESTRAINT);
            let has_path = course.direction != Vec2::ZERO && !is_yielding;
            Bearings {
                distance: has_path.then_some(course.distance),
                is_yielding,
                is_trying: false,
            }
        });
        self.bearings.clear();
        self.bearings.extend(bearings);
        wishes::adjust(state, buffers);
        self.plan_manoeuvres(state, buffers, paths, dt);
    }

    /// Replaces the safe velocities of bodies with hulls, and sets the turns that they would take.
    pub fn drive(&mut self, agents: &Agents, buffers: &mut StepBuffers, dt: f64) {
        let Self { bearings, manoeuvres } = self;
        if buffers.avoidance.hulls().is_empty() {
            return;
        }
        let (Agents { location, traits, .. }, hulls) = (agents, buffers.avoidance.hulls());
        let moves = map_rows!(bearings reading [hulls, location, traits] where buffers.active_chunks => |rows| {
            let mut moves = Vec::new();
            for (row, bearings, hull, location, traits) in rows {
                if traits.has_hull && location.is_active() {
                    let driver = Driver { agents, buffers, row, hull, traits, dt: dt as f32 };
                    let (velocity, turn) = match manoeuvres.get(row).and_then(|it| Some((it, it.speed(traits)?))) {
                        Some((manoeuvre, speed)) => driver.follow(manoeuvre, speed),
                        None => driver.pursue(bearings),
                    };
                    moves.push((row, velocity, turn));
                }
            }
            moves
        });
        for (row, velocity, turn) in moves.into_iter().flatten() {
            buffers.avoidance.set_velocity(row, velocity);
            buffers.avoidance.hulls_mut()[row].turn = turn;
        }
    }
}

struct Driver<'a> {
    agents: &'a Agents,
    buffers: &'a StepBuffers,
    row: usize,
    hull: &'a Hull,
    traits: &'a Traits,
    dt: f32,
}

impl Driver<'_> {
    /// The velocity, and the turn in radians, with which the body takes up its safe velocity.
    fn pursue(&self, bearings: &mut Bearings) -> (Vec2, f32) {
        let Self { buffers, row, hull, traits, .. } = *self;
        let (safe, desired) = (buffers.avoidance.velocity(row), &buffers.desired[row]);
        let (cruise_speed, forward) = (traits.speed as f32, hull.forward());
        let angle_to =
            |it: Vec2| plane::degrees_of(Vec2::new(forward.dot(it), forward.perp_dot(it)));
        let facing = (!desired.facing.is_nan()).then(|| {
            plane::wrapped((f64::from(desired.facing) - self.agents.heading[row]).to_radians())
                .to_degrees() as f32
        });
        let least_share =
            if facing.is_some() { MIN_UNFACING_SPEED_SHARE } else { MIN_TURNING_SPEED_SHARE };
        let turning_speed = hull
            .max_sidestep
            .clamp(least_share * cruise_speed, STRIDING_SPEED_SHARE * cruise_speed);
        let is_fast = |it: &Vec2| it.length_squared() > turning_speed * turning_speed;
        let wish = desired.velocity.as_vec2();
        let course =
            Some(safe).filter(is_fast).or(Some(wish).filter(|it| is_fast(it) && facing.is_none()));
        let course = Some(wish).filter(is_fast).and_then(|it| self.along_passage(it)).or(course);
        let mut error = course.map(angle_to).or(facing).unwrap_or(0.0);
        bearings.is_trying = course.is_some();

        let velocity = if hull.is_on_rails() {
            let is_near = match bearings.distance {
                Some(distance) => f64::from(distance) < backing_range(traits),
                None => {
                    let is_slow = safe.length() <= MAX_BACKING_SPEED_SHARE * cruise_speed;
                    (is_slow || bearings.is_yielding) && traits.reverse > 0.0
                }
            };
            let backs = course.is_some()
                && error.abs() > if bearings.is_yielding { 90.0 } else { BEHIND_DEGREES }
                && is_near
                && facing.is_none_or(|facing| facing.abs() < 90.0);
            if backs {
                error -= 180_f32.copysign(error);
            }
            let speed = match course {
                Some(_) => self.speed_in_turn(safe.length(), error.to_radians().abs(), bearings),
                None => safe.dot(forward),
            };
            self.along_heading(if backs { -speed } else { speed })
        } else if self.agents.location[row].is_on_link {
            safe
        } else {
            let velocity = self.accelerated(safe * hull.allowed_share(safe));
            buffers.walls.limit_velocity(row, hull.limit(velocity), self.dt)
        };
        let easing =
            if error.abs() < SNAP_TURN_DEGREES { 1.0 } else { TURN_SMOOTHING_PER_SECOND * self.dt };
        (velocity, self.limit_turn((error * easing).to_radians()))
    }

    /// The line of the passage, for a long body that can step aside and has a wall on either hand. Its
    /// path hugs one gatepost, and would wedge its nose against the other.
    fn along_passage(&self, wish: Vec2) -> Option<Vec2> {
        let [one, other, ..] = self.buffers.walls.of(self.row) else { return None };
        let is_pinched = other.distance < PASSAGE_GAP_RADII * self.traits.radius as f32
            && one.normal.dot(other.normal) < MAX_PASSAGE_COSINE;
        let line = (one.normal - other.normal).perp();
        let onward = self.hull.forward() + wish.normalize_or_zero() / 2.0;
        (is_pinched && self.traits.is_long() && !self.hull.is_on_rails())
            .then(|| line * line.dot(onward).signum())
    }

    /// The velocity and the turn for a manoeuvre.
    fn follow(&self, manoeuvre: &Manoeuvre, speed: f64) -> (Vec2, f32) {
        let velocity = self.along_heading(speed as f32);
        let driven = velocity.dot(self.hull.forward()) * self.dt;
        (velocity, self.limit_turn(manoeuvre.turn_over(driven.into()) as f32))
    }

    /// How fast to drive while the heading is `error` radians off.
    fn speed_in_turn(&self, speed: f32, error: f32, bearings: &Bearings) -> f32 {
        let (traits, turn_rate) =
            (self.traits, max_turn(self.traits, self.dt.into()) as f32 / self.dt);
        let drift = (traits.radius.max(traits.half_spine()) as f32)
            .min(MAX_DRIFT_PATH_SHARE * bearings.distance.unwrap_or(f32::INFINITY));
        let ahead = plane::direction(error.into()).x.max(0.0) as f32;
        // Slower than this, the turn would be no tighter, and only take longer.
        let at_full_lock = (turn_rate * traits.turn_radius)
            .min((traits.acceleration as f32 * traits.turn_radius / 2.0).sqrt());
        (speed * ahead)
            .min(2.0 * turn_rate * drift / (error * error + 1e-9))
            .max(at_full_lock.min(speed))
    }

    /// The velocity nearest to this speed from which the body can brake for what lies in its way.
    /// Avoidance has not seen to that, as it chose another direction.
    fn along_heading(&self, speed: f32) -> Vec2 {
        let Self { buffers: StepBuffers { avoidance, movers, walls, .. }, row, hull, .. } = *self;
        let direction = hull.forward() * speed.signum();
        let mut speed = speed.abs();
        let mut brake_for = |towards: Vec2, gap: f32, receding: f32| {
            let allowed =
                (self.traits.acceleration as f32 * gap.max(0.0)).sqrt() + receding.max(0.0);
            if speed * direction.dot(towards) > allowed + 1e-3 {
                speed = allowed / direction.dot(towards);
            }
        };
        walls.of(row).iter().for_each(|wall| brake_for(-wall.normal, wall.distance, 0.0));
        let spine = |row: usize| avoidance.hulls()[row].spine_at(movers[row].position());
        let charges = self.buffers.desired[row].compliance == Compliance::Charging;
        let is_ridden_down =
            |other: usize| charges && self.agents.traits[other].length < self.traits.length;
        for other in avoidance.neighbours(row).filter(|&other| !is_ridden_down(other)) {
            let (towards, distance) =
                spine(row).offset_to(&spine(other)).as_vec2().normalize_and_length();
            let gap = distance - movers[row].params().radius - movers[other].params().radius;
            brake_for(towards, gap, movers[other].velocity().dot(towards));
        }
        let velocity = hull.limit(self.accelerated(hull.limit(direction * speed)));
        walls.slow_velocity(row, velocity, self.dt)
    }

    fn accelerated(&self, wanted: Vec2) -> Vec2 {
        let (mut velocity, forward) =
            (self.agents.velocity_xy(self.row).as_vec2(), self.hull.forward());
        if self.hull.is_on_rails() {
            // The last turn has taken the velocity round with it.
            velocity = forward * velocity.length().copysign(velocity.dot(forward));
        }
        velocity + (wanted - velocity).clamp_length_max(self.traits.acceleration as f32 * self.dt)
    }

    fn limit_turn(&self, turn: f32) -> f32 {
        turn.abs().min(max_turn(self.traits, self.dt.into()) as f32).copysign(turn)
    }
}
