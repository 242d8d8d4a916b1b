//! One flyer's way down to a spot, its stay there, and its way back into the air.

use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, DVec3, plane};
use muster_nav::internal::Airspace;
use serde::{Deserialize, Serialize};

use crate::state::{Context, DesiredMotion, Flight, GRAVITY, Traits, turn_towards};

/// A flyer comes in this high over its spot, which clears the flyers that sit round it.
const GLIDE_HEIGHT_RADII: f64 = 3.5;
/// The last of the descent is this steep, as a rise over a run.
const FINAL_GRADIENT: f64 = 0.9;
/// How fast a flyer at its cruise speed closes on the direction of its spot. A slower one is quicker.
const AIM_PER_SECOND: f64 = 5.0;
/// A flyer this near to its spot is on it.
const TOUCHDOWN_RADII: f64 = 0.01;
/// A descent that takes this many times as long as it should, and this much longer, is given up.
const DESCENT_ALLOWANCE: (f64, f64) = (3.0, 3.0);
const HOP_HEIGHT_RADII: f64 = 0.45;
/// A hop is no faster than this share of the cruise speed.
const HOP_SPEED_SHARE: f64 = 0.4;
/// Over this time a flyer gains its cruise speed, from the share with which it leaps off.
const RISE_SECONDS: f64 = 0.8;
const LEAP_SPEED_SHARE: f64 = 0.35;
/// A flyer leaps off this steeply, and flattens out to its own steepest climb.
const LEAP_SINE: f64 = 0.85;
/// The turns from the way that it would like to go that a flyer tries, to take off into free air.
const TAKE_OFF_TURNS_DEGREES: [f64; 8] = [0.0, 45.0, -45.0, 90.0, -90.0, 135.0, -135.0, 180.0];

/// The state of a flyer that is to land, or has not yet got back into its flock.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Perch {
    pub phase: Phase,
    /// When the phase began, in seconds.
    pub since: f64,
    /// The spot that the flyer has, or had last.
    pub spot: Option<DVec3>,
    /// The unit vector along which it sits, or takes off.
    pub facing: DVec2,
    /// When it is to leave its spot, and which way.
    pub departure: Option<(f64, DVec2)>,
    /// It had to break off its last descent, and so looks for another spot at once.
    pub has_missed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Phase {
    /// It flies with the flock, and looks for a spot.
    Seeking,
    Descending {
        deadline: f64,
    },
    Sitting,
    Hopping {
        from: DVec3,
    },
    Rising,
}

impl Perch {
    pub fn new(phase: Phase, spot: Option<DVec3>, context: &Context<'_>, row: usize) -> Self {
        let facing = context.agents.forward(row);
        Self { phase, since: context.time, spot, facing, departure: None, has_missed: false }
    }

    /// A flyer that sets out for this spot.
    pub fn descending(spot: DVec3, context: &Context<'_>, row: usize) -> Self {
        let (traits, (factor, extra)) = (context.agents.traits(row), DESCENT_ALLOWANCE);
        let seconds =
            context.agents.xyz(row).distance(spot) / traits.speed + traits.speed / braking(traits);
        let deadline = context.time + factor * seconds + extra;
        Self::new(Phase::Descending { deadline }, Some(spot), context, row)
    }

    /// The spot that no other flyer may take.
    pub fn claim(&self) -> Option<DVec3> {
        self.spot.filter(|_| !matches!(self.phase, Phase::Seeking | Phase::Rising))
    }

    pub fn is_down(&self) -> bool {
        matches!(self.phase, Phase::Sitting | Phase::Hopping { .. })
    }

    pub fn enter(&mut self, phase: Phase, time: f64) {
        (self.phase, self.since) = (phase, time);
    }

    /// Gives up the spot. A flyer that is too slow to fly on beats its way up, towards `away`.
    pub fn leave(&mut self, away: DVec2, air: &Airspace, context: &Context<'_>, row: usize) {
        let (agents, traits) = (context.agents, context.agents.traits(row));
        self.has_missed = self.departure.take().is_none() && !self.is_down();
        self.spot.take_if(|_| self.has_missed);
        if !self.is_down() && agents.velocity(row).length() >= traits.min_speed() {
            return self.enter(Phase::Seeking, context.time);
        }
        let (wanted, length) =
            (away.normalize_or(agents.forward(row)), RISE_SECONDS * traits.speed);
        let room = |facing: DVec2| {
            air.sweep(agents.xyz(row), facing.extend(0.7).normalize(), length, traits.radius)
        };
        let turned =
            TAKE_OFF_TURNS_DEGREES.map(|it| plane::direction(it.to_radians()).rotate(wanted));
        let roomiest = turned
            .into_iter()
            .map(|it| (room(it), it))
            .reduce(|best, next| if next.0 > best.0 { next } else { best });
        self.facing = roomiest.map_or(wanted, |(_, facing)| facing);
        self.enter(Phase::Rising, context.time);
    }

    /// Goes on to the next phase if this one is over. Returns the motion, unless the flock steers.
    pub fn advance(&mut self, context: &Context<'_>, row: usize) -> Option<DesiredMotion> {
        let (agents, age) = (context.agents, (context.time - self.since).max(0.0));
        let (traits, position) = (agents.traits(row), agents.xyz(row));
        let spot = self.spot.unwrap_or(position);
        let is_there = position.distance(spot) <= TOUCHDOWN_RADII * traits.radius;
        let (flight, velocity) = match self.phase {
            Phase::Seeking => return None,
            Phase::Sitting => (Flight::Perch, DVec3::ZERO),
            Phase::Descending { .. } | Phase::Hopping { .. } if is_there => {
                self.enter(Phase::Sitting, context.time);
                (Flight::Perch, DVec3::ZERO)
            }
            Phase::Descending { .. } => (Flight::Hover, descent(spot, context, row)),
            Phase::Hopping { from } => {
                let height = HOP_HEIGHT_RADII * traits.radius;
                let seconds = (8.0 * height / GRAVITY)
                    .sqrt()
                    .max(from.distance(spot) / (HOP_SPEED_SHARE * traits.speed));
                // A hop that something has held up ends on the wing.
                if age > 2.0 * seconds {
                    *self =
                        Self { departure: self.departure, ..Self::descending(spot, context, row) };
                    return self.advance(context, row);
                }
                let share = ((age + context.dt) / seconds).min(1.0);
                let next =
                    from.lerp(spot, share) + DVec3::Z * (4.0 * height * share * (1.0 - share));
                (Flight::Hop, (next - position) / context.dt)
            }
            Phase::Rising if age >= RISE_SECONDS => {
                self.enter(Phase::Seeking, context.time);
                return None;
            }
            Phase::Rising => {
                let share = age / RISE_SECONDS;
                let sine = LEAP_SINE + (f64::from(traits.max_climb_sine) - LEAP_SINE) * share;
                let direction = (self.facing * (1.0 - sine * sine).max(0.0).sqrt()).extend(sine);
                let speed_share = LEAP_SPEED_SHARE + (1.0 - LEAP_SPEED_SHARE) * share;
                (Flight::Hover, direction * (speed_share * traits.speed))
            }
        };
        let facing = self.is_down().then(|| plane::angle_of(self.facing).to_degrees());
        let motion = DesiredMotion::at(velocity.truncate()).facing(facing);
        Some(DesiredMotion { climb: velocity.z as f32, flight, ..motion })
    }

    pub fn is_sound(&self) -> bool {
        let from = if let Phase::Hopping { from } = self.phase { Some(from) } else { None };
        let away = self.departure.map(|(_, away)| away);
        self.since.is_finite() && are_moderate(&[&self.spot, &self.facing, &from, &away])
    }
}

/// The point that a flyer at `position` heads for, on its way to the spot.
pub(super) fn aim(spot: DVec3, position: DVec3, radius: f64) -> DVec3 {
    let run = (spot - position).truncate().length();
    spot + DVec3::Z * (FINAL_GRADIENT * run).min(GLIDE_HEIGHT_RADII * radius)
}

/// In m/s². It is gentle enough that a flyer can always turn within the distance that is left.
fn braking(traits: &Traits) -> f64 {
    traits.speed * traits.speed / (4.0 * traits.turning_radius())
}

/// The velocity of a flyer that banks towards its spot, and slows down so as to stop on it.
fn descent(spot: DVec3, context: &Context<'_>, row: usize) -> DVec3 {
    let (agents, dt) = (context.agents, context.dt);
    let (traits, position) = (agents.traits(row), agents.xyz(row));
    let distance = position.distance(spot);
    let most = (2.0 * braking(traits) * distance).sqrt().min(traits.speed);
    if distance <= most * dt {
        return (spot - position) / dt;
    }
    let wanted = (aim(spot, position, traits.radius) - position).normalize_or_zero();
    let (forward, speed) = agents.velocity(row).normalize_and_length();
    let agility = traits.speed / speed.max(1e-3 * traits.speed);
    if distance < traits.radius || AIM_PER_SECOND * agility * dt >= 1.0 {
        return wanted * most;
    }
    let turn = (turn_towards(forward, wanted) * AIM_PER_SECOND)
        .clamp_length_max(traits.speed / traits.turning_radius());
    (forward + turn * (agility * dt)).normalize() * (most * (0.85 + 0.15 * forward.dot(wanted)))
}
