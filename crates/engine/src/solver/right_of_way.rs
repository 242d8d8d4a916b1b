//! What undoes a jam: one who is held up claims the way, and those with less right step back.
//!
//! Whoever steps back passes the claim on to those behind it, so that a whole knot makes room. This
//! is priority inheritance, as in path finding for many on a grid.

use muster_avoid::{Mover, UNYIELDING_WEIGHT, Walls, map_rows, parallel};
use muster_geom::Vec2;
use serde::{Deserialize, Serialize};

use crate::state::{Agents, Compliance, DesiredMotion, Seniority, State, StepBuffers};

/// Below these shares of the speed that it wants, an agent is held up, and stuck.
const HELD_UP: f32 = 0.5;
const STUCK: f32 = 0.1;
/// One whose manners leave it less than this share of its speed is queueing, and not stuck.
const QUEUEING: f32 = 0.3;
/// Held up for this many seconds it starts to claim the way, and it counts no more than this many.
const CLAIMING: f32 = 1.0;
const LONGEST_WAIT: f32 = 3.0;
/// Stuck for this many seconds, it claims the way even from those with the same order.
const PATIENCE: f32 = 2.0;
/// Stuck for this many, it takes it that the others cannot go back, and gives way for as long.
const STAMINA: f32 = 12.0;
/// In units of two radii: those within this gap ahead step back, and those within this one wait.
const STEPPING_BACK: f32 = 0.5;
const WAITING: f32 = 0.65;
/// One steps back at this share of its pace.
const RETREAT: f32 = 0.5;
/// A claim that is passed on keeps this share of its strength, so that none goes round for ever.
const FADING: f32 = 0.98;
const FAINTEST: f32 = 0.1;
/// How fast an agent enters into its part in a jam and leaves it, as shares a second.
const ONSET: f32 = 4.0;
const RELEASE: f32 = 0.6;
/// Waiting is counted once in this many steps.
const STEPS_PER_COUNT: u64 = 2;

/// An agent's part in a jam.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Precedence {
    /// In seconds.
    stuck: f32,
    dispute: Option<Box<Dispute>>,
}

/// What only the few have who make way, or for whom others do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Dispute {
    /// From 0 to 1: how far another holds back for it.
    pressure: f32,
    /// For how many more seconds it gives way to all.
    defers_for: f32,
    /// The claim that reached it in the last step.
    yields_to: Option<Claim>,
    /// From 0 to 1: how far it holds back.
    restraint: f32,
    /// The way of that claim, eased so that it makes no jolt.
    retreat: Vec2,
}

impl Precedence {
    /// From 0 to 1: how far it holds back for another.
    #[inline]
    pub fn restraint(&self) -> f32 {
        self.dispute.as_ref().map_or(0.0, |dispute| dispute.restraint)
    }

    /// From 0 to 1: how far another holds back for it.
    #[inline]
    pub fn pressure(&self) -> f32 {
        self.dispute.as_ref().map_or(0.0, |dispute| dispute.pressure)
    }

    fn defers(&self) -> bool {
        self.dispute.as_ref().is_some_and(|dispute| dispute.defers_for > 0.0)
    }

    fn yields_to(&self) -> Option<Claim> {
        self.dispute.as_ref()?.yields_to
    }

    /// Counts a while, in which it had this velocity, this wish, and `wanted` without others.
    #[inline]
    fn keep_time(
        &mut self,
        held_up_seconds: &mut f32,
        velocity: Vec2,
        desired: Vec2,
        wanted: Vec2,
        dt: f32,
    ) {
        let (headway, full) = (velocity.dot(wanted), wanted.length_squared());
        let is_queueing = desired.length_squared() < QUEUEING * QUEUEING * full;
        // Shares in place of branches, which a mixed crowd would mispredict.
        let share = |is_so: bool| f32::from(u8::from(is_so));
        let (held_up, stuck) =
            (share(headway < HELD_UP * full), share((headway < STUCK * full) & !is_queueing));
        *held_up_seconds = (*held_up_seconds + (1.5 * held_up - 0.5) * dt).clamp(0.0, LONGEST_WAIT);
        let eased = (self.stuck - dt).clamp(0.0, LONGEST_WAIT - dt);
        self.stuck = stuck * (self.stuck + dt) + (1.0 - stuck) * eased;
        if let Some(dispute) = &mut self.dispute {
            dispute.defers_for = (dispute.defers_for - dt).clamp(0.0, STAMINA);
            dispute.pressure = (dispute.pressure - RELEASE * dt).clamp(0.0, 1.0);
        }
        if self.yields_to().is_some() {
            // Else it would defer just when the other does, and neither would go.
            self.stuck = self.stuck.min(LONGEST_WAIT);
        } else if self.stuck > STAMINA {
            (self.dispute.get_or_insert_default().defers_for, self.stuck) = (STAMINA, 0.0);
        }
    }

    /// Obeys the claim that reached the agent in the last step, and returns it.
    #[inline]
    fn step_back(&mut self, desired: &mut DesiredMotion, mover: &Mover, dt: f32) -> Option<Claim> {
        let own = self.dispute.as_mut()?;
        let claim = own.yields_to.take();
        let (retreat, restraint) = claim.map_or((Vec2::ZERO, 0.0), |claim| {
            (claim.way * claim.strength * claim.nearness, (2.0 * claim.strength).min(1.0))
        });
        own.retreat += (retreat - own.retreat).clamp_length_max(ONSET * dt);
        own.restraint = restraint.clamp(own.restraint - RELEASE * dt, own.restraint + ONSET * dt);
        desired.velocity = desired.velocity * f64::from(1.0 - own.restraint)
            + (own.retreat * RETREAT * mover.params().cruise_speed).as_dvec2();
        self.dispute.take_if(|own| own.restraint + own.pressure + own.defers_for == 0.0);
        // It needs room to go back, even for one who gives way to all the rest.
        claim.map(|claim| Claim { rank: Rank { defers: false, ..claim.rank }, ..claim })
    }
}

/// The least has the best right. One's right only grows as it advances, so two never take turns.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
struct Rank {
    defers: bool,
    avoidance_weight: f32,
    /// A crowd goes through as one, after formations and after crowds with older orders.
    seniority: Seniority,
    distance: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Claim {
    rank: Rank,
    /// The unit vector along which room is wanted.
    way: Vec2,
    /// From 0 to 1: its force, and how near the one is who asks.
    strength: f32,
    nearness: f32,
    scope: Scope,
}

/// Who is asked to make way.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
enum Scope {
    /// In the open, those on the move find their way round each other.
    Idlers,
    Strangers,
    Everyone,
}

pub(super) fn settle(
    state: &mut State,
    precedence: &mut [Precedence],
    buffers: &mut StepBuffers,
    dt: f32,
) {
    // These are the steps without crowd rules, so that all steps cost about the same.
    let is_time_to_count = !state.step_count.is_multiple_of(STEPS_PER_COUNT);
    let mut held_up = std::mem::take(&mut state.agents.held_up_seconds);
    let (agents, StepBuffers { avoidance, movers, desired, walls, active_chunks }) =
        (&state.agents, buffers);
    let crowd = Crowd { agents, movers, walls };
    let claims = map_rows!(precedence, held_up, desired reading [agents.location, crowd.movers] where active_chunks => |rows| {
        let mut claims = Vec::new();
        for (row, own, held_up, desired, location, mover) in rows {
            if is_time_to_count && location.is_active() {
                let (velocity, wanted) = (mover.velocity(), wanted(mover, desired));
                own.keep_time(held_up, velocity, desired.velocity.as_vec2(), wanted, STEPS_PER_COUNT as f32 * dt);
            }
            if (*held_up > CLAIMING || own.dispute.is_some()) && location.is_active() {
                let claim = crowd.own_claim(row, own, *held_up, desired);
                if let Some(claim) = own.step_back(desired, mover, dt).or(claim) {
                    claims.push((row, claim));
                }
            }
        }
        claims
    });
    let demands = parallel::map(claims.iter(), |_, claims| {
        let mut demands = Vec::new();
        for (holder, claim) in claims {
            for other in
                avoidance.neighbours(*holder).filter(|&other| crowd.may_yield(other, claim))
            {
                let demand =
                    crowd.demand([*holder, other], claim, &precedence[other], &desired[other]);
                demands.extend(demand.map(|demand| ([*holder, other], demand)));
            }
        }
        demands
    });
    for ([holder, other], demand) in demands.into_iter().flatten() {
        let is_better = |held: Claim| (demand.rank, -demand.strength) < (held.rank, -held.strength);
        if precedence[other].yields_to().is_none_or(is_better) {
            precedence[other].dispute.get_or_insert_default().yields_to = Some(demand);
            let pressure = &mut precedence[holder].dispute.get_or_insert_default().pressure;
            *pressure = demand.strength.clamp(*pressure, *pressure + ONSET * dt);
        }
    }
    state.agents.held_up_seconds = held_up;
}

struct Crowd<'a> {
    agents: &'a Agents,
    movers: &'a [Mover],
    walls: &'a Walls,
}

impl Crowd<'_> {
    fn rank(&self, row: usize, own: &Precedence, desired: &DesiredMotion) -> Rank {
        let mover = &self.movers[row];
        let (give, distance) = (mover.params().avoidance_weight, mover.course().distance);
        Rank {
            defers: own.defers(),
            avoidance_weight: give,
            seniority: desired.seniority,
            distance,
        }
    }

    fn own_claim(
        &self,
        row: usize,
        own: &Precedence,
        held_up: f32,
        desired: &DesiredMotion,
    ) -> Option<Claim> {
        let strength = ease(held_up - CLAIMING);
        if FADING * strength < FAINTEST || self.is_idle(row, desired) {
            return None;
        }
        let scope = match (own.stuck >= PATIENCE, self.walls.of(row)) {
            (true, _) => Scope::Everyone,
            (false, []) => Scope::Idlers,
            (false, _) => Scope::Strangers,
        };
        let (rank, way) =
            (self.rank(row, own, desired), wanted(&self.movers[row], desired).try_normalize()?);
        Some(Claim { rank, way, strength, nearness: 0.0, scope })
    }

    /// A quick test that spares most of those in the open a closer look.
    #[inline]
    fn may_yield(&self, row: usize, claim: &Claim) -> bool {
        claim.scope > Scope::Idlers
            || self.is_near_its_end(row)
            || self.movers[row].preferred() == Vec2::ZERO
    }

    /// The claim as it reaches another, if that one has to make way.
    fn demand(
        &self,
        [holder, other]: [usize; 2],
        claim: &Claim,
        theirs: &Precedence,
        desired: &DesiredMotion,
    ) -> Option<Claim> {
        let [own, mover] = [holder, other].map(|row| &self.movers[row]);
        let (offset, touching) =
            (mover.position() - own.position(), own.params().radius + mover.params().radius);
        let (away, gap) = (offset.normalize_or_zero(), offset.length() / touching - 1.0);
        let in_the_way =
            [WAITING - gap, 1.1 - claim.way.perp_dot(offset).abs() / touching, away.dot(claim.way)];
        let strength =
            in_the_way.iter().fold(FADING * claim.strength, |all, part| all * ease(4.0 * part));
        if strength < FAINTEST || self.stands_firm([holder, other], theirs, desired, claim) {
            return None;
        }
        // An idler steps aside: one who backed away would return the same way, again and again.
        let aside = claim.way.perp() * claim.way.perp_dot(away).signum();
        let mut way = (away + if self.is_idle(other, desired) { aside } else { claim.way / 2.0 })
            .normalize_or_zero();
        for wall in self.walls.of(other).iter().filter(|wall| wall.distance < touching / 5.0) {
            way = (way - wall.normal * way.dot(wall.normal).min(0.0)).normalize_or_zero();
        }
        let nearness = (1.0 - gap / STEPPING_BACK).clamp(0.0, 1.0);
        Some(Claim { way, strength, nearness, ..*claim })
    }

    fn stands_firm(
        &self,
        [holder, row]: [usize; 2],
        precedence: &Precedence,
        desired: &DesiredMotion,
        claim: &Claim,
    ) -> bool {
        let own = self.rank(row, precedence, desired);
        // Two equals who are stuck head on, as in ranks, would else wait for each other for ever.
        let loses_the_toss = claim.scope == Scope::Everyone
            && own == claim.rank
            && wanted(&self.movers[row], desired).dot(claim.way) < 0.0
            && self.agents.seed[row] > self.agents.seed[holder];
        match desired.compliance {
            _ if own.avoidance_weight == UNYIELDING_WEIGHT
                || self.agents.location[row].is_on_link =>
            {
                true
            }
            Compliance::Scripted => true,
            _ if self.is_idle(row, desired) || loses_the_toss => false,
            _ if own.seniority == claim.rank.seniority => {
                own <= claim.rank || claim.scope < Scope::Everyone
            }
            _ => own <= claim.rank || claim.scope < Scope::Strangers,
        }
    }

    #[inline]
    fn is_near_its_end(&self, row: usize) -> bool {
        self.movers[row].course().distance < 4.0 * self.movers[row].params().radius
    }

    /// Whether it has nowhere to go, but perhaps back to the place that it was pushed from.
    fn is_idle(&self, row: usize, desired: &DesiredMotion) -> bool {
        (self.is_near_its_end(row) && desired.compliance == Compliance::Arrived)
            || desired.is_idle
            || wanted(&self.movers[row], desired) == Vec2::ZERO
    }
}

/// The velocity that an agent would have if it were alone.
#[inline]
fn wanted(mover: &Mover, desired: &DesiredMotion) -> Vec2 {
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
