//! The passes over all bodies that cannot step aside: who drives, who waits at a gate, and who may plan.

use muster_geom::DVec2;

use super::HullSolver;
use super::gate_queue::{self, Ticket, sighting_range};
use super::manoeuvre::{Manoeuvre, Stride};
use super::vehicle::Vehicle;
use crate::path::Path;
use crate::state::{Agents, State, StepBuffers};

/// A plan can take much of a frame.
const MAX_PLANS_PER_STEP: usize = 2;
/// With a desire of zero, a body that turns on the spot or waits to park would rest, and drop its manoeuvre.
const WAKEFUL_METRES_PER_SECOND: f64 = 1e-6;

impl HullSolver {
    /// Starts and drops manoeuvres, and has each body that is in one desire what its plan says.
    pub(super) fn plan_manoeuvres(
        &mut self,
        state: &State,
        buffers: &mut StepBuffers,
        paths: &[Path],
        dt: f64,
    ) {
        let groups = state.groups.all.iter().filter(|group| group.has_hulls);
        let members = groups.flat_map(|group| group.members.iter().copied());
        let rows: Vec<usize> = members
            .filter(|&row| self.look_ahead(state, buffers, (row, &paths[row]), dt))
            .collect();
        self.queue_at_gates(&state.agents, buffers, &rows, dt);
        let mut plans_left = MAX_PLANS_PER_STEP;
        for row in rows {
            let has_plan =
                |other: usize| self.manoeuvres.get(other).is_some_and(Manoeuvre::has_plan);
            let Some(vehicle) = self.vehicle(state, buffers, row, &paths[row]) else { continue };
            let is_askew = vehicle.parking_place().is_some();
            let is_undisturbed = is_askew && !buffers.avoidance.neighbours(row).any(has_plan);
            let Some(own) = self.manoeuvres.get_mut(row) else { continue };
            own.drop_hopeless_plan();
            if plans_left > 0 && own.plan_if_needed(&vehicle, is_undisturbed) {
                plans_left -= 1;
            }
            let speed = own.speed(&state.agents.traits[row]);
            if let Some(speed) = speed.or((is_askew && own.may_park()).then_some(0.0)) {
                let forward = buffers.avoidance.hulls()[row].forward().as_dvec2();
                buffers.desired[row].velocity = forward * (speed + WAKEFUL_METRES_PER_SECOND);
            }
        }
    }

    /// Call this once the bodies have moved and turned.
    pub(super) fn follow_manoeuvres(
        &mut self,
        agents: &mut Agents,
        buffers: &StepBuffers,
        dt: f64,
    ) {
        for row in self.manoeuvres.rows() {
            let Some(own) = self.manoeuvres.get_mut(row) else { continue };
            let forward = buffers.avoidance.hulls()[row].forward().as_dvec2();
            let stride = Stride {
                heading: agents.heading[row],
                speed: agents.velocity_xy(row).dot(forward),
                desired_speed: buffers.desired[row].velocity.length(),
                distance: self.bearings[row].distance.map(f64::from),
                is_trying: self.bearings[row].is_trying,
            };
            if own.record(stride, &agents.traits[row], dt) {
                agents.held_up_time[row] = 0.0;
            }
        }
    }

    /// Tells whether the body drives, and if so brings its ticket up to date.
    fn look_ahead(
        &mut self,
        state: &State,
        buffers: &StepBuffers,
        (row, path): (usize, &Path),
        dt: f64,
    ) -> bool {
        let (agents, bearings, before) =
            (&state.agents, self.bearings[row], self.manoeuvres.take(row));
        if !(buffers.avoidance.hulls()[row].is_on_rails() && agents.location[row].is_active()) {
            return false;
        }
        let drives = |vehicle: &Vehicle<'_>| {
            buffers.desired[row].velocity != DVec2::ZERO
                || before.as_deref().is_some_and(Manoeuvre::is_parking)
                || vehicle.parking_place().is_some()
        };
        let Some(vehicle) = self.vehicle(state, buffers, row, path).filter(drives) else {
            return false;
        };
        let mut own = before.unwrap_or_else(|| Box::new(Manoeuvre::new(agents.heading[row])));
        if state.context(dt).is_review_step(row) && !bearings.is_yielding {
            let awaited = self.waiting_neighbours(buffers, row).map(|(_, ticket)| ticket.gate);
            let gate = bearings
                .distance
                .and_then(|_| vehicle.gate_within(sighting_range(agents, row, awaited)));
            own.ticket =
                gate.map(|gate| Ticket::renewed(own.ticket, gate, agents.traits[row].radius));
        }
        self.manoeuvres.set(row, Some(own));
        true
    }

    fn queue_at_gates(
        &mut self,
        agents: &Agents,
        buffers: &mut StepBuffers,
        rows: &[usize],
        dt: f64,
    ) {
        let ticket = |&row: &usize| Some((row, self.manoeuvres.get(row)?.ticket?));
        let mut tickets: Vec<_> = rows.iter().filter_map(ticket).collect();
        gate_queue::take_turns(&mut tickets, agents, dt);
        for (row, ticket) in tickets {
            if ticket.is_waiting() && !self.bearings[row].is_yielding {
                let others = self.waiting_neighbours(buffers, row).map(|(other, _)| other);
                let desired = buffers.desired[row].velocity;
                buffers.desired[row].velocity =
                    ticket.waiting_velocity(agents, row, desired, others);
                self.bearings[row].distance = None;
            }
            if let Some(own) = self.manoeuvres.get_mut(row) {
                own.ticket = Some(ticket);
            }
        }
    }

    fn waiting_neighbours(
        &self,
        buffers: &StepBuffers,
        row: usize,
    ) -> impl Iterator<Item = (usize, Ticket)> {
        let ticket = |other: usize| {
            Some((other, self.manoeuvres.get(other)?.ticket.filter(Ticket::is_waiting)?))
        };
        buffers.avoidance.neighbours(row).filter_map(ticket)
    }

    fn vehicle<'a>(
        &self,
        state: &'a State,
        buffers: &'a StepBuffers,
        row: usize,
        path: &'a Path,
    ) -> Option<Vehicle<'a>> {
        Vehicle::new(state, buffers, row, self.bearings[row].distance.map(|it| (path, it.into())))
    }
}
