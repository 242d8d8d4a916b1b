//! Bodies take turns at a tight gate. If they crowded it, none would have the room to line up.

use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use super::gate::Gate;
use super::planner::planning_range;
use crate::state::{Agents, Traits};

/// After this long the next body takes its turn, whether or not the last has got in.
const MAX_TURN_BODY_TIMES: f64 = 120.0;
/// The next body follows one that has entered once the cosine between that and the gate is above this.
const IN_LINE_COSINE: f64 = 0.98;
/// A waiting body stops this far from the middle of one that waits nearer to the gate.
const QUEUE_SPACING_LENGTHS: f64 = 1.3;
/// A waiting body that has come nearer to the gate than this share of the apron backs off, at up to
/// this share of its cruise speed.
const CLEARED_APRON_SHARE: f64 = 0.8;
const CLEARING_SPEED_SHARE: f64 = 0.4;

/// A body's place in the queue for the gate ahead of it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Ticket {
    pub gate: Gate,
    /// How long it has been the body's turn, in body times. None while the body waits.
    turn_time: Option<f64>,
}

/// A body waits this far from the gate, in metres.
fn apron(traits: &Traits) -> f64 {
    planning_range(traits) - f64::from(traits.turn_radius)
}

/// How far ahead a body looks for a gate, in metres: far enough to stop in time, and to see the gates
/// that its neighbours wait for.
pub(super) fn sighting_range(
    agents: &Agents,
    row: usize,
    awaited: impl Iterator<Item = Gate>,
) -> f64 {
    let traits = &agents.traits[row];
    let distances = awaited.map(|gate| gate.entry.distance(agents.point(row)) + traits.length);
    distances.fold(apron(traits) + traits.braking_distance(), f64::max) + traits.length
}

impl Ticket {
    /// The ticket for a gate that the body sees. It keeps its turn if that is the old gate.
    pub fn renewed(old: Option<Self>, gate: Gate, radius: f64) -> Self {
        let kept = old.filter(|old| old.gate.is_same(&gate, radius));
        Self { gate, turn_time: kept.and_then(|old| old.turn_time) }
    }

    pub fn is_waiting(&self) -> bool {
        self.turn_time.is_none()
    }

    /// What is left of a waiting body's desired velocity, among these others that wait.
    pub fn waiting_velocity(
        &self,
        agents: &Agents,
        row: usize,
        desired: DVec2,
        others: impl Iterator<Item = usize>,
    ) -> DVec2 {
        let (traits, (away, distance)) =
            (&agents.traits[row], (agents.point(row) - self.gate.entry).normalize_and_length());
        let depth = CLEARED_APRON_SHARE * apron(traits) - distance;
        if depth > 0.0 {
            return away * traits.approach_speed(depth).min(CLEARING_SPEED_SHARE * traits.speed);
        }
        let ahead = others
            .map(|other| agents.point(other))
            .filter(|it| it.distance(self.gate.entry) < distance - traits.radius);
        let gaps =
            ahead.map(|it| it.distance(agents.point(row)) - QUEUE_SPACING_LENGTHS * traits.length);
        let room = gaps.fold(distance - apron(traits), f64::min);
        // A desire of zero would let the body rest, and lose its place.
        plane::cap(desired, traits.approach_speed(room.max(1e-6)))
    }

    pub fn is_sound(&self) -> bool {
        self.gate.is_sound() && are_moderate(&[&self.turn_time])
    }
}

/// Gives each free gate to the nearest body. Each ticket comes with its body's row.
pub(super) fn take_turns(tickets: &mut [(usize, Ticket)], agents: &Agents, dt: f64) {
    let distance = |&(row, ticket): &(usize, Ticket)| ticket.gate.entry.distance(agents.point(row));
    tickets.sort_by(|a, b| {
        a.1.is_waiting().cmp(&b.1.is_waiting()).then(distance(a).total_cmp(&distance(b)))
    });
    // The gates that are in use, and whether another body may follow into each.
    let mut in_use: Vec<(Gate, bool)> = Vec::new();
    for (row, ticket) in tickets {
        let (traits, has_entered) = (&agents.traits[*row], ticket.gate.holds(agents, *row));
        let bars = |&(gate, may_follow): &(Gate, bool)| {
            !(may_follow && gate.forward.dot(ticket.gate.forward) > 0.0)
                && gate.is_same(&ticket.gate, traits.radius)
        };
        if ticket.is_waiting() && !has_entered && in_use.iter().any(bars) {
            continue;
        }
        let time = ticket.turn_time.get_or_insert(0.0);
        *time += dt / traits.body_time();
        if *time < MAX_TURN_BODY_TIMES {
            let is_in_line =
                agents.spine(*row).forward.dot(ticket.gate.forward).abs() > IN_LINE_COSINE;
            in_use.push((ticket.gate, has_entered && is_in_line));
        }
    }
}
