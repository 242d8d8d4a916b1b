//! How a flyer chooses a spot, from the air or a hop away, and when it gives one up.

use muster_geom::{DVec2, DVec3, Random, plane};
use muster_nav::internal::Airspace;

use super::STEPS_PER_CHECK;
use super::perch::{self, Perch, Phase};
use super::surroundings::Surroundings;
use crate::goal::{Steering, Threats};
use crate::path::{PERCH_SPACINGS_RADII, Roost, is_spot, spot_beside};
use crate::state::{Context, STEPS_PER_REVIEW};

/// Once over the area, each member flies on for up to this long before it looks for a spot.
const MAX_HESITATION_SECONDS: f64 = 3.5;
/// A member that has looked for a spot for this long is reported as blocked. It keeps looking.
const PATIENCE_SECONDS: f64 = 20.0;
/// Keeps the random numbers for a flyer's hesitation apart from its other random numbers.
const HESITATION_STREAM: u64 = u64::from_be_bytes(*b"\0\0\0\0land");
/// A sitting flyer that is moved this far from its spot flies up.
const MAX_SHIFT_RADII: f64 = 0.5;
/// How many spots a flyer considers at each review.
const TRIES_PER_REVIEW: usize = 6;
/// A flyer that has looked for this long takes a tight spot, or one that it has to dive to.
const CHOOSY_SECONDS: f64 = 3.0;
/// The steepest descent that a choosy flyer makes, as a drop over a run.
const MAX_GRADIENT: f64 = 0.8;
const HOPS_PER_SECOND: f64 = 0.1;
const HOP_LENGTH_RADII: [f64; 2] = [1.2, 2.4];
const TURNS_PER_SECOND: f64 = 0.25;
const MAX_TURN_DEGREES: f64 = 70.0;

/// All that decides which spots one flock can have in this step.
pub(crate) struct Chooser<'a> {
    pub context: Context<'a>,
    pub air: &'a Airspace,
    pub threats: &'a Threats,
    pub surroundings: &'a mut Surroundings,
}

impl Chooser<'_> {
    /// Lets a flyer look for a spot while it has a roost at hand, and reports one that finds none.
    pub fn wait_for_spot(
        &mut self,
        perch: &mut Perch,
        row: usize,
        roost: Option<&Roost>,
        steering: &mut Steering<'_>,
    ) {
        let Some(roost) = roost else {
            // The flyer's wait is put off, and not begun anew, as its circle may lead out of range.
            perch.since += steering.dt;
            return;
        };
        if steering.is_review_step(row) {
            let mut random = Random::keyed(&[steering.agents.seed(row), HESITATION_STREAM]);
            let most = if perch.has_missed { 0.0 } else { MAX_HESITATION_SECONDS };
            let seconds = steering.time - perch.since - random.between(0.0, most);
            if seconds > PATIENCE_SECONDS {
                steering.end_landing(row, false);
            }
            if seconds >= 0.0 {
                self.seek(perch, row, roost, seconds);
            }
        }
    }

    /// Has a flyer leave its spot if it is due to, or if it cannot have the spot any longer.
    pub fn keep_or_leave(&mut self, perch: &mut Perch, row: usize, roost: Option<&Roost>) {
        let (context, Some(spot)) = (self.context, perch.claim()) else { return };
        let (radius, is_review) = (context.agents.traits(row).radius, context.is_review_step(row));
        let is_lost = || match perch.phase {
            Phase::Descending { deadline } => {
                context.time > deadline
                    || (is_review
                        && (!self.is_in_sight(spot, row) || self.threats.at(spot).nearness > 0.0))
            }
            // A game may have moved it.
            Phase::Sitting => context.agents.xyz(row).distance(spot) > MAX_SHIFT_RADII * radius,
            _ => context.agents.xyz(row).distance(spot) > 2.0 * HOP_LENGTH_RADII[1] * radius,
        };
        let is_gone =
            || context.tick(row).is_every(STEPS_PER_CHECK) && !is_spot(self.air, spot, radius);
        let due = perch.departure.filter(|&(time, _)| context.time >= time).map(|(_, way)| way);
        let way = due
            .or_else(|| Some(self.surroundings.way_from_walker(spot, radius)?.truncate()))
            .or_else(|| (is_lost() || is_gone()).then_some(DVec2::ZERO));
        match (way, roost) {
            (Some(way), _) => perch.leave(way, self.air, &context, row),
            (None, Some(roost)) if is_review && perch.phase == Phase::Sitting => {
                self.fidget(perch, row, roost);
            }
            _ => {}
        }
    }

    /// Sends a flyer that has looked for this many seconds down to a spot in sight, if it finds one.
    /// While it is choosy, it holds out for the spot that it had last.
    fn seek(&mut self, perch: &mut Perch, row: usize, roost: &Roost, seconds: f64) {
        let (context, is_choosy) = (self.context, seconds < CHOOSY_SECONDS);
        let (radius, position) = (context.agents.traits(row).radius, context.agents.xyz(row));
        let is_in_reach = |spot: DVec3| {
            (!is_choosy
                || position.z - spot.z <= MAX_GRADIENT * (spot - position).truncate().length())
                && self.is_in_sight(spot, row)
        };
        let is_free = |spot, is_tight| self.is_free(spot, row, is_tight);
        let last = perch.spot.filter(|&spot| {
            is_choosy && roost.holds(spot) && is_spot(self.air, spot, radius) && is_free(spot, true)
        });
        let mut random = context.random(row);
        let found = match last {
            Some(spot) => is_in_reach(spot).then_some((spot, Some(perch.facing))),
            None => (0..TRIES_PER_REVIEW)
                .filter_map(|_| roost.draw(self.air, radius, &mut random))
                .find(|&(spot, _)| is_free(spot, !is_choosy) && is_in_reach(spot)),
        };
        if let Some((spot, outward)) = found {
            let facing = outward.unwrap_or((spot - position).truncate().normalize_or(perch.facing));
            *perch = Perch { facing, ..Perch::descending(spot, &context, row) };
            self.surroundings.take(spot, radius);
        }
    }

    /// Now and then, a sitting flyer turns or hops ahead. Call this at its reviews.
    fn fidget(&mut self, perch: &mut Perch, row: usize, roost: &Roost) {
        let (context, mut random) = (self.context, self.context.random(row));
        let (radius, from) = (context.agents.traits(row).radius, context.agents.xyz(row));
        let draw = random.unit() / (STEPS_PER_REVIEW as f64 * context.dt);
        if draw < HOPS_PER_SECOND {
            let length = radius * random.between(HOP_LENGTH_RADII[0], HOP_LENGTH_RADII[1]);
            let spot = spot_beside(self.air, from, context.agents.forward(row) * length, radius);
            if let Some(spot) = spot.filter(|&it| roost.holds(it) && self.is_free(it, row, false)) {
                perch.spot = Some(spot);
                perch.enter(Phase::Hopping { from }, context.time);
                self.surroundings.take(spot, radius);
            }
        } else if draw < HOPS_PER_SECOND + TURNS_PER_SECOND {
            let turn = random.between(-MAX_TURN_DEGREES, MAX_TURN_DEGREES).to_radians();
            perch.facing = plane::direction(turn).rotate(perch.facing);
        }
    }

    fn is_in_sight(&self, spot: DVec3, row: usize) -> bool {
        let (agents, air) = (self.context.agents, self.air);
        let (radius, position) = (agents.traits(row).radius, agents.xyz(row));
        let aim = perch::aim(spot, position, radius);
        air.is_clear(position, aim, radius)
    }

    fn is_free(&self, spot: DVec3, row: usize, is_tight: bool) -> bool {
        let flyer = (row, self.context.agents.traits(row).radius);
        self.threats.at(spot).nearness == 0.0
            && self.surroundings.is_free(spot, flyer, PERCH_SPACINGS_RADII[usize::from(is_tight)])
    }
}
