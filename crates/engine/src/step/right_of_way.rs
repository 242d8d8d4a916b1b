//! What undoes a jam: one who is held up claims the way, and those with less right step back.
//!
//! Whoever steps back passes the claim on to those behind it, so that a whole knot makes room. This
//! is priority inheritance, as in path finding for many on a grid.

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use super::Steering;
use crate::task::Task;

/// Below these shares of the speed that it wants, an agent is held up, and stuck.
const HELD_UP: f64 = 0.5;
const STUCK: f64 = 0.1;
/// One whose manners leave it less than this share of its speed is queueing, and not stuck.
const QUEUEING: f64 = 0.3;
/// Held up for a second it starts to claim the way, and it counts no more seconds than this.
const LONGEST_WAIT: f64 = 3.0;
/// Stuck for this many seconds, it claims the way even from those with the same order.
const PATIENCE: f64 = 2.0;
/// Stuck for this many, it takes it that the others cannot go back, and gives way for as long.
const STAMINA: f64 = 12.0;
/// In units of two radii: those within this gap ahead step back, and those within this one wait.
const STEPPING_BACK: f64 = 0.5;
const WAITING: f64 = 0.65;
/// One steps back at this share of its pace.
const RETREAT: f64 = 0.5;
/// A claim that is passed on keeps this share of its strength, so that none goes round for ever.
const FADING: f64 = 0.98;
const FAINTEST: f64 = 0.1;
/// How fast an agent enters into its part in a jam and leaves it, as shares a second.
const ONSET: f64 = 4.0;
const RELEASE: f64 = 0.6;

/// An agent's part in a jam.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Precedence {
    /// From 0 to 1: how far it holds back for another, and how far another does for it.
    pub restraint: f64,
    pub pressure: f64,
    /// In seconds.
    held_up: f64,
    stuck: f64,
    defers_for: f64,
    /// Another's claim, for which it steps back.
    yields_to: Option<Claim>,
    /// The way of that claim, eased so that it makes no jolt.
    retreat: DVec2,
}

impl Precedence {
    pub fn is_held_up(&self) -> bool {
        self.held_up > 0.0
    }

    pub fn is_held_up_for(&self, seconds: f64) -> bool {
        self.held_up > seconds
    }
}

/// The least has the best right. One's right only grows as it advances, so two never take turns.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
struct Rank {
    defers: bool,
    give: f32,
    /// A crowd goes through as one, after formations and after crowds with older orders.
    errand: Option<u64>,
    distance: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Claim {
    rank: Rank,
    /// The unit vector along which room is wanted.
    way: DVec2,
    /// From 0 to 1: its force, and how near the one is who asks.
    strength: f64,
    nearness: f64,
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

/// The claims of one step, each with its holder's row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claims(Vec<(usize, Claim)>);

pub(super) fn settle(steering: &mut Steering<'_>, Claims(claims): &mut Claims) {
    claims.clear();
    for row in 0..steering.agents.len() {
        if steering.agents.traits[row].flies() {
            continue;
        }
        let own = own_claim(steering, row);
        claims.extend(step_back(steering, row).or(own).map(|claim| (row, claim)));
    }
    for &(row, claim) in claims.iter() {
        for other in steering.avoidance.neighbours(row) {
            press(steering, [row, other], claim);
        }
    }
}

/// The velocity that it would have if it were alone.
fn wanted(steering: &Steering<'_>, row: usize) -> DVec2 {
    let bearing = &steering.bearings[row];
    if bearing.ahead == DVec2::ZERO {
        steering.wishes[row].velocity
    } else {
        bearing.ahead * bearing.speed
    }
}

fn rank(steering: &Steering<'_>, row: usize) -> Rank {
    let agents = &*steering.agents;
    let errand =
        if let Task::Go(trip) = &agents.task[row] { Some(trip.errand.issued) } else { None };
    Rank {
        defers: agents.precedence[row].defers_for > 0.0,
        give: agents.traits[row].give,
        errand,
        distance: steering.bearings[row].distance as f32,
    }
}

fn own_claim(steering: &mut Steering<'_>, row: usize) -> Option<Claim> {
    let (wanted, dt) = (wanted(steering, row), steering.dt);
    let (headway, full) = (steering.agents.motion(row).dot(wanted), wanted.length_squared());
    let is_queueing = steering.wishes[row].velocity.length_squared() < QUEUEING * QUEUEING * full;
    let own = &mut steering.agents.precedence[row];
    own.held_up = (own.held_up + if headway < HELD_UP * full { dt } else { -dt / 2.0 })
        .clamp(0.0, LONGEST_WAIT);
    own.stuck = if headway < STUCK * full && !is_queueing {
        own.stuck + dt
    } else {
        (own.stuck.min(LONGEST_WAIT) - dt).max(0.0)
    };
    own.defers_for -= dt;
    if own.stuck > STAMINA && own.yields_to.is_none() {
        (own.defers_for, own.stuck) = (STAMINA, 0.0);
    }
    let (strength, is_stuck) = (plane::ease(own.held_up - 1.0), own.stuck >= PATIENCE);
    let way = (strength > 0.0 && !is_idle(steering, row)).then(|| wanted.try_normalize())??;
    let scope = match (is_stuck, steering.walls(row)) {
        (true, _) => Scope::Everyone,
        (false, []) => Scope::Idlers,
        (false, _) => Scope::Strangers,
    };
    Some(Claim { rank: rank(steering, row), way, strength, nearness: 0.0, scope })
}

/// Obeys the claim that reached the agent in the last step, and returns it.
fn step_back(steering: &mut Steering<'_>, row: usize) -> Option<Claim> {
    let (own, dt) = (&mut steering.agents.precedence[row], steering.dt);
    let claim = own.yields_to.take();
    own.pressure = (own.pressure - RELEASE * dt).max(0.0);
    if claim.is_some() || own.restraint > 0.0 {
        let (retreat, restraint) = claim.map_or((DVec2::ZERO, 0.0), |claim| {
            (claim.way * claim.strength * claim.nearness, (2.0 * claim.strength).min(1.0))
        });
        own.retreat += plane::cap(retreat - own.retreat, ONSET * dt);
        own.restraint = restraint.clamp(own.restraint - RELEASE * dt, own.restraint + ONSET * dt);
        let wish = &mut steering.wishes[row].velocity;
        *wish = *wish * (1.0 - own.restraint)
            + own.retreat * RETREAT * steering.agents.traits[row].speed;
    }
    claim
}

fn press(steering: &mut Steering<'_>, [holder, other]: [usize; 2], claim: Claim) {
    let agents = &*steering.agents;
    let (offset, touching) = (
        agents.point(other) - agents.point(holder),
        agents.traits[holder].radius + agents.traits[other].radius,
    );
    let (away, gap) = (offset.normalize_or_zero(), offset.length() / touching - 1.0);
    let in_the_way =
        [WAITING - gap, 1.1 - claim.way.perp_dot(offset).abs() / touching, away.dot(claim.way)];
    let strength =
        in_the_way.iter().fold(FADING * claim.strength, |all, part| all * plane::ease(4.0 * part));
    let is_better = |held: Claim| (claim.rank, -strength) < (held.rank, -held.strength);
    if strength < FAINTEST
        || !agents.precedence[other].yields_to.is_none_or(is_better)
        || stands_firm(steering, other, claim)
    {
        return;
    }
    // An idler steps aside: one who backed away would return the same way, again and again.
    let aside = claim.way.perp() * claim.way.perp_dot(away).signum();
    let mut way =
        (away + if is_idle(steering, other) { aside } else { claim.way / 2.0 }).normalize_or_zero();
    for wall in
        steering.walls(other).iter().filter(|wall| f64::from(wall.distance) < touching / 5.0)
    {
        let normal = wall.normal.as_dvec2();
        way = (way - normal * way.dot(normal).min(0.0)).normalize_or_zero();
    }
    let nearness = (1.0 - gap / STEPPING_BACK).clamp(0.0, 1.0);
    steering.agents.precedence[other].yields_to = Some(Claim { way, strength, nearness, ..claim });
    let pressure = &mut steering.agents.precedence[holder].pressure;
    *pressure = strength.clamp(*pressure, *pressure + ONSET * steering.dt);
}

fn stands_firm(steering: &Steering<'_>, other: usize, claim: Claim) -> bool {
    let (agents, own) = (&*steering.agents, rank(steering, other));
    match agents.task[other] {
        _ if own.give == muster_avoid::UNYIELDING || agents.footing[other].is_on_link => true,
        Task::Steer(_) | Task::Track { .. } => true,
        _ if is_idle(steering, other) => false,
        _ if own.errand == claim.rank.errand => own <= claim.rank || claim.scope < Scope::Everyone,
        _ => own <= claim.rank || claim.scope < Scope::Strangers,
    }
}

/// Whether it has nowhere to go, but perhaps back to the place that it was pushed from.
fn is_idle(steering: &Steering<'_>, row: usize) -> bool {
    let is_near = || steering.bearings[row].distance < 4.0 * steering.agents.traits[row].radius;
    match &steering.agents.task[row] {
        Task::Go(trip) if trip.has_arrived && is_near() => true,
        _ => steering.wishes[row].is_idle || wanted(steering, row) == DVec2::ZERO,
    }
}
