//! Undoing jams: an agent that is held up claims room, and agents with less right of way step back.
//!
//! An agent that steps back passes the claim on to the agents behind it, so that a whole knot makes
//! room. This is priority inheritance, as in multi-agent path finding on a grid.

use std::hint::select_unpredictable;

use muster_avoid::parallel::{self, CHUNK_ROWS};
use muster_avoid::{Hull, Mover, UNYIELDING_WEIGHT, Wall, Walls, map_rows};
use muster_geom::Vec2;
use serde::{Deserialize, Serialize};

use crate::state::{
    Agents, Compliance, DesiredMotion, Seniority, State, StepBuffers, Traits, per_run,
};

/// Below these shares of its free speed, an agent is held up, and stuck.
const HELD_UP_SPEED_SHARE: f32 = 0.5;
const STUCK_SPEED_SHARE: f32 = 0.1;
/// An agent that the crowd rules slow below this share of its free speed is queueing, not stuck.
const QUEUEING_SPEED_SHARE: f32 = 0.3;
/// An agent that has been held up for this long starts to claim room, and claims it fully after
/// twice as long.
const CLAIM_AFTER_BODY_TIMES: f32 = 4.5;
/// The held-up clock counts beyond this only for an agent that is stuck.
const MAX_SLOW_BODY_TIMES: f32 = 10.0;
/// From here on, an agent claims room from moving agents too.
const CLAIM_FROM_ALL_AFTER_BODY_TIMES: f32 = 30.0;
/// The clock falls back to this as soon as the agent moves or yields.
const MAX_REMEMBERED_BODY_TIMES: f32 = 16.0;
/// An agent that has been stuck for this long assumes that the others cannot go back, and defers to
/// them for as long again.
const DEFER_BODY_TIMES: f32 = 60.0;

/// Two walls face each other if the cosine between their normals is below this.
const FACING_WALLS_COSINE: f32 = -0.7;
/// An agent within this gap ahead of a claimant steps back.
const RETREAT_GAP_RADIUS_SUMS: f32 = 0.5;
/// An agent within this gap ahead of a claimant waits.
const WAIT_GAP_RADIUS_SUMS: f32 = 0.65;
/// An agent steps back at this share of its cruise speed.
const RETREAT_SPEED_SHARE: f32 = 0.8;
/// A claim that is passed on keeps this share of its strength, so that no claim circles for ever.
const INHERITED_STRENGTH_SHARE: f32 = 0.98;
const MIN_CLAIM_STRENGTH: f32 = 0.1;
/// An agent that plays an action makes way only for a claim this strong. Paths do not lead round such
/// agents, so a row of them would else be a trap.
const MIN_UPROOTING_STRENGTH: f32 = 0.9;
/// A claimant does all the avoiding of such an agent, and so halts this much farther from it.
const ROOTED_GAP_RADIUS_SUMS: f32 = 0.5;
/// How fast restraint, retreat and pressure rise, and how fast restraint and pressure fall.
const ONSET_PER_BODY_TIME: f32 = 0.85;
const RELEASE_PER_BODY_TIME: f32 = 0.13;
/// The held-up clock is updated once in this many steps.
const STEPS_PER_CLOCK_UPDATE: u64 = 2;

/// An agent's part in a jam.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct JamState {
    dispute: Option<Box<Dispute>>,
}

/// The state of an agent that yields or is yielded to. Boxed, because few agents have one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Dispute {
    /// From 0 to 1: how far another agent holds back for this one.
    pressure: f32,
    /// For how many more body times the agent yields to all others.
    defer_time: f32,
    /// The claim that reached the agent in the last step.
    yields_to: Option<Claim>,
    /// From 0 to 1: how far the agent holds back.
    restraint: f32,
    /// The direction in which the agent steps back, smoothed so that it makes no jolt.
    retreat: Vec2,
}

impl JamState {
    /// From 0 to 1: how far the agent holds back for another.
    #[inline]
    pub fn restraint(&self) -> f32 {
        self.dispute.as_ref().map_or(0.0, |dispute| dispute.restraint)
    }

    /// From 0 to 1: how far another agent holds back for this one.
    #[inline]
    pub fn pressure(&self) -> f32 {
        self.dispute.as_ref().map_or(0.0, |dispute| dispute.pressure)
    }

    fn defers(&self) -> bool {
        self.dispute.as_ref().is_some_and(|dispute| dispute.defer_time > 0.0)
    }

    fn yields_to(&self) -> Option<Claim> {
        self.dispute.as_ref()?.yields_to
    }

    /// Advances the held-up clock by `dt` body times. `free_velocity` is the velocity that the agent
    /// would have alone.
    #[inline]
    fn update_clock(
        &mut self,
        clock: &mut f32,
        velocity: Vec2,
        desired: Vec2,
        free_velocity: Vec2,
        dt: f32,
    ) {
        let (headway, free_speed_squared) =
            (velocity.dot(free_velocity), free_velocity.length_squared());
        let is_queueing = desired.length_squared()
            < QUEUEING_SPEED_SHARE * QUEUEING_SPEED_SHARE * free_speed_squared;
        let is_slow = headway < HELD_UP_SPEED_SHARE * free_speed_squared;
        // A yielding agent must not defer just when the claimant does, or neither would go.
        let is_stuck = (headway < STUCK_SPEED_SHARE * free_speed_squared)
            & !is_queueing
            & self.yields_to().is_none();
        let rises = is_stuck | (is_slow & (*clock < MAX_SLOW_BODY_TIMES));
        let fallen = (*clock - 0.5 * dt).clamp(0.0, MAX_REMEMBERED_BODY_TIMES);
        *clock =
            f32::from_bits(select_unpredictable(rises, (*clock + dt).to_bits(), fallen.to_bits()));
        if let Some(dispute) = &mut self.dispute {
            dispute.defer_time = (dispute.defer_time - dt).clamp(0.0, DEFER_BODY_TIMES);
            dispute.pressure = (dispute.pressure - RELEASE_PER_BODY_TIME * dt).clamp(0.0, 1.0);
        }
        if *clock > DEFER_BODY_TIMES {
            (self.dispute.get_or_insert_default().defer_time, *clock) =
                (DEFER_BODY_TIMES, MAX_SLOW_BODY_TIMES);
        }
    }

    /// Obeys the claim that reached the agent in the last step, and returns it.
    #[inline]
    fn step_back(&mut self, desired: &mut DesiredMotion, mover: &Mover, dt: f32) -> Option<Claim> {
        let own = self.dispute.as_mut()?;
        let claim = own.yields_to.take();
        let (retreat, restraint) = claim.map_or((Vec2::ZERO, 0.0), |claim| {
            (claim.direction * claim.strength * claim.nearness, (2.0 * claim.strength).min(1.0))
        });
        own.retreat += (retreat - own.retreat).clamp_length_max(ONSET_PER_BODY_TIME * dt);
        own.restraint = restraint.clamp(
            own.restraint - RELEASE_PER_BODY_TIME * dt,
            own.restraint + ONSET_PER_BODY_TIME * dt,
        );
        desired.velocity = desired.velocity * f64::from(1.0 - own.restraint)
            + (own.retreat * RETREAT_SPEED_SHARE * mover.params().cruise_speed).as_dvec2();
        self.dispute.take_if(|own| own.restraint + own.pressure + own.defer_time == 0.0);
        // The agent needs room to step back, even if the claimant defers to all other agents.
        claim.map(|claim| Claim {
            right_of_way: RightOfWay { defers: false, ..claim.right_of_way },
            ..claim
        })
    }
}

/// The lesser value goes first. An agent's right of way only grows as the agent advances, so two
/// agents never take turns.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
struct RightOfWay {
    defers: bool,
    avoidance_weight: f32,
    /// A crowd goes through as one, after formations and after crowds with older orders.
    seniority: Seniority,
    distance: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Claim {
    right_of_way: RightOfWay,
    /// The unit vector along which room is wanted.
    direction: Vec2,
    /// From 0 to 1.
    strength: f32,
    /// From 0 to 1: how near the claimant is.
    nearness: f32,
    scope: ClaimScope,
}

/// Which agents a claim asks to make way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum ClaimScope {
    /// Moving agents mostly get round each other by the crowd rule.
    Idlers,
    /// In the ranks, or between two walls, there is no getting round those who come the other way.
    Oncoming,
    Everyone,
}

pub(super) fn resolve_jams(
    state: &mut State,
    jams: &mut [JamState],
    buffers: &mut StepBuffers,
    dt: f32,
) {
    // These are the steps without crowd rules, so that all steps cost about the same.
    let updates_clocks = !state.step_count.is_multiple_of(STEPS_PER_CLOCK_UPDATE);
    let mut held_up = std::mem::take(&mut state.agents.held_up_time);
    let (agents, StepBuffers { avoidance, movers, desired, walls, active_chunks, .. }) =
        (&state.agents, buffers);
    let context = JamContext { agents, movers, hulls: avoidance.hulls(), walls };
    let body_dt = |traits: &Traits| dt / traits.body_time() as f32;
    let mut may_be_idle = vec![true; agents.len()];
    let chunks = map_rows!(jams, held_up, desired, may_be_idle reading [agents.location, context.movers, agents.traits] where active_chunks => |rows| {
        let (mut claims, mut claimants, mut count) = (Vec::new(), [0; CHUNK_ROWS], 0);
        let mut body_dt = per_run(&agents.traits[0], body_dt);
        for (row, own, held_up, desired, may_be_idle, location, mover, traits) in rows {
            *may_be_idle = stands_or_is_near_goal(mover);
            if !location.is_active() {
                continue;
            }
            if updates_clocks {
                let (velocity, free) = (mover.velocity(), free_velocity(mover, desired));
                let dt = STEPS_PER_CLOCK_UPDATE as f32 * body_dt(traits);
                own.update_clock(held_up, velocity, desired.velocity.as_vec2(), free, dt);
            }
            if own.dispute.is_some() {
                let claim = context.own_claim(row, own, *held_up, desired);
                claims.extend(own.step_back(desired, mover, body_dt(traits)).or(claim).map(|claim| (row, claim)));
            } else {
                claimants[count % CHUNK_ROWS] = row as u32;
                count += usize::from(*held_up > CLAIM_AFTER_BODY_TIMES);
            }
        }
        (claims, claimants[..count].to_vec())
    });
    // Most claims concern only idlers, and a crowd on the move has few.
    let has_idlers = may_be_idle.contains(&true);
    let passed_claims = parallel::map(chunks.iter(), |_, (claims, claimants)| {
        let concerns_anyone = |&row: &usize| {
            context.scope_of(row, held_up[row], &desired[row]) != ClaimScope::Idlers
                || (has_idlers && avoidance.has_neighbour_among(row, &may_be_idle))
        };
        let own_claim = |row: usize| {
            Some((row, context.own_claim(row, &jams[row], held_up[row], &desired[row])?))
        };
        let own_claims =
            claimants.iter().map(|&row| row as usize).filter(concerns_anyone).filter_map(own_claim);
        let mut passed_claims = Vec::new();
        for (claimant, claim) in claims.iter().copied().chain(own_claims) {
            let may_yield =
                |&other: &usize| claim.scope != ClaimScope::Idlers || may_be_idle[other];
            for other in avoidance.neighbours(claimant).filter(may_yield) {
                let passed =
                    context.passed_claim([claimant, other], &claim, &jams[other], &desired[other]);
                passed_claims.extend(passed.map(|passed| ([claimant, other], passed)));
            }
        }
        passed_claims
    });
    for ([claimant, other], passed_claim) in passed_claims.into_iter().flatten() {
        let is_better = |held: Claim| {
            (passed_claim.right_of_way, -passed_claim.strength)
                < (held.right_of_way, -held.strength)
        };
        if jams[other].yields_to().is_none_or(is_better) {
            jams[other].dispute.get_or_insert_default().yields_to = Some(passed_claim);
            let pressure = &mut jams[claimant].dispute.get_or_insert_default().pressure;
            *pressure = passed_claim.strength.clamp(
                *pressure,
                *pressure + ONSET_PER_BODY_TIME * body_dt(&agents.traits[claimant]),
            );
        }
    }
    state.agents.held_up_time = held_up;
}

struct JamContext<'a> {
    agents: &'a Agents,
    movers: &'a [Mover],
    hulls: &'a [Hull],
    walls: &'a Walls,
}

impl JamContext<'_> {
    fn right_of_way(&self, row: usize, own: &JamState, desired: &DesiredMotion) -> RightOfWay {
        let mover = &self.movers[row];
        let (weight, distance) = (mover.params().avoidance_weight, mover.course().distance);
        RightOfWay {
            defers: own.defers(),
            avoidance_weight: weight,
            seniority: desired.seniority,
            distance,
        }
    }

    fn own_claim(
        &self,
        row: usize,
        own: &JamState,
        held_up: f32,
        desired: &DesiredMotion,
    ) -> Option<Claim> {
        let strength = ease(held_up / CLAIM_AFTER_BODY_TIMES - 1.0);
        if INHERITED_STRENGTH_SHARE * strength < MIN_CLAIM_STRENGTH || self.is_idle(row, desired) {
            return None;
        }
        let scope = self.scope_of(row, held_up, desired);
        let (right_of_way, direction) = (
            self.right_of_way(row, own, desired),
            free_velocity(&self.movers[row], desired).try_normalize()?,
        );
        Some(Claim { right_of_way, direction, strength, nearness: 0.0, scope })
    }

    #[inline]
    fn scope_of(&self, row: usize, held_up: f32, desired: &DesiredMotion) -> ClaimScope {
        match held_up < CLAIM_FROM_ALL_AFTER_BODY_TIMES {
            true if self.is_in_the_ranks(row, desired) || self.is_between_walls(row) => {
                ClaimScope::Oncoming
            }
            true => ClaimScope::Idlers,
            false => ClaimScope::Everyone,
        }
    }

    /// Whether the agent follows a slot on open ground, and so has no crowd rule to dodge by.
    #[inline]
    fn is_in_the_ranks(&self, row: usize, desired: &DesiredMotion) -> bool {
        desired.compliance == Compliance::InFormation
            && self.movers[row].course().direction == Vec2::ZERO
            && self.walls.of(row).is_empty()
    }

    /// Whether two facing walls leave no room for a second body beside the agent.
    #[inline]
    fn is_between_walls(&self, row: usize) -> bool {
        let (walls, radius) = (self.walls.of(row), || self.movers[row].params().radius);
        let hems_in = |a: &Wall, b: &Wall| {
            a.normal.dot(b.normal) < FACING_WALLS_COSINE && a.distance + b.distance < 2.0 * radius()
        };
        walls.iter().any(|a| walls.iter().any(|b| hems_in(a, b)))
    }

    /// The claim as it reaches the other agent, if that agent has to make way.
    fn passed_claim(
        &self,
        [claimant, other]: [usize; 2],
        claim: &Claim,
        theirs: &JamState,
        desired: &DesiredMotion,
    ) -> Option<Claim> {
        let [own, mover] = [claimant, other].map(|row| &self.movers[row]);
        let offset =
            Hull::offset_between(self.hulls, [claimant, other], mover.position() - own.position());
        let radius_sum = own.params().radius + mover.params().radius;
        let (away, gap) = (offset.normalize_or_zero(), offset.length() / radius_sum - 1.0);
        let gap = gap
            - if desired.compliance == Compliance::Rooted { ROOTED_GAP_RADIUS_SUMS } else { 0.0 };
        let in_the_way = [
            WAIT_GAP_RADIUS_SUMS - gap,
            1.1 - claim.direction.perp_dot(offset).abs() / radius_sum,
            away.dot(claim.direction),
        ];
        let strength = in_the_way
            .iter()
            .fold(INHERITED_STRENGTH_SHARE * claim.strength, |all, part| all * ease(4.0 * part));
        if strength < MIN_CLAIM_STRENGTH
            || self.keeps_course([claimant, other], theirs, desired, claim)
        {
            return None;
        }
        // An idler steps aside. If it backed away, it would return along the same line, again and
        // again.
        let aside = claim.direction.perp() * claim.direction.perp_dot(away).signum();
        let mut direction = (away
            + if self.is_idle(other, desired) { aside } else { claim.direction / 2.0 })
        .normalize_or_zero();
        for wall in self.walls.of(other).iter().filter(|wall| wall.distance < radius_sum / 5.0) {
            direction =
                (direction - wall.normal * direction.dot(wall.normal).min(0.0)).normalize_or_zero();
        }
        let nearness = (1.0 - gap / RETREAT_GAP_RADIUS_SUMS).clamp(0.0, 1.0);
        Some(Claim { direction, strength, nearness, ..*claim })
    }

    fn keeps_course(
        &self,
        [claimant, row]: [usize; 2],
        jam: &JamState,
        desired: &DesiredMotion,
        claim: &Claim,
    ) -> bool {
        let own = self.right_of_way(row, jam, desired);
        let free = free_velocity(&self.movers[row], desired);
        let is_asked = match claim.scope {
            ClaimScope::Idlers => false,
            ClaimScope::Oncoming => free.dot(claim.direction) < 0.0,
            ClaimScope::Everyone => true,
        };
        // Two equals that are in each other's way, as in formations, would else wait for ever.
        let loses_tie_break = own == claim.right_of_way
            && free.dot(self.movers[claimant].position() - self.movers[row].position()) > 0.0
            && self.agents.seed[row] > self.agents.seed[claimant];
        match desired.compliance {
            _ if own.avoidance_weight == UNYIELDING_WEIGHT
                || self.agents.location[row].is_on_link =>
            {
                true
            }
            Compliance::Scripted | Compliance::Fighting | Compliance::Charging => true,
            Compliance::Rooted => claim.strength < MIN_UPROOTING_STRENGTH,
            _ if self.is_idle(row, desired) => false,
            _ => !is_asked || (own <= claim.right_of_way && !loses_tie_break),
        }
    }

    /// Whether the agent has nowhere to go, except perhaps back to the spot that it was pushed
    /// from.
    fn is_idle(&self, row: usize, desired: &DesiredMotion) -> bool {
        desired.compliance == Compliance::Arrived
            || desired.is_idle
            || free_velocity(&self.movers[row], desired) == Vec2::ZERO
    }
}

#[inline]
fn stands_or_is_near_goal(mover: &Mover) -> bool {
    (mover.course().distance < 4.0 * mover.params().radius) | (mover.preferred() == Vec2::ZERO)
}

/// The velocity that an agent would have if it were alone.
#[inline]
fn free_velocity(mover: &Mover, desired: &DesiredMotion) -> Vec2 {
    if mover.course().direction == Vec2::ZERO {
        desired.velocity.as_vec2()
    } else {
        mover.preferred()
    }
}

/// Rises smoothly from 0 to 1 as `t` does, and is level outside.
#[inline]
fn ease(t: f32) -> f32 {
    muster_geom::plane::ease(t.into()) as f32
}
