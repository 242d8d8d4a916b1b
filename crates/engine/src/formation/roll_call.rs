//! The end of a march: when a formation stands, who has arrived with it, and who is cut off.

use std::sync::Arc;

use muster_geom::Point;
use serde::{Deserialize, Serialize};

use super::Formation;
use super::drill::IN_PLACE;
use crate::headway::Headway;
use crate::routing::end_of_way;
use crate::step::Steering;
use crate::task::{Errand, Task, Trip};
use crate::{AgentId, EventKind};

/// The shape is as good as it will get if no one has moved for this many seconds, or if for this many
/// the members together have come no nearer to their slots by this many spacings.
const STUCK: f64 = 2.0;
const JOSTLED: f64 = 6.0;
const GAIN: f64 = 0.2;
/// A member with no more than this many spacings left to go is with the formation.
const PRESENT: f64 = 2.5;
/// One who has come no nearer for this many seconds goes on by itself.
const PATIENCE: f64 = 10.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct RollCall {
    /// For how long no member has moved to speak of, in seconds.
    still_for: f64,
    headway: Headway,
    /// Those who were not there when the formation arrived, and the goal.
    missing: Vec<Straggler>,
    goal: Point,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Straggler {
    id: AgentId,
    is_blocked: bool,
    headway: Headway,
}

impl RollCall {
    pub fn start_over(&mut self) {
        (self.still_for, self.headway) = (0.0, Headway::default());
    }

    /// Whether someone who has a way is still to come.
    pub fn is_waiting(&self) -> bool {
        self.missing.iter().any(|straggler| !straggler.is_blocked)
    }
}

impl Formation {
    /// Near an exit, the members walk up to it and leave.
    pub(super) fn file_out(&mut self, steering: &mut Steering<'_>, members: &[usize]) {
        let Some(destination) = self.destination.as_ref().filter(|_| !self.is_blocked) else {
            return;
        };
        let (&[goal], Some(distance)) = (&destination.stops[..], destination.leave) else { return };
        let front = self.ranks.extent.max.x.max(0.0) + self.ranks.spacing;
        if self.march.is_none() || self.stance.pose.centre.distance(goal.xy()) <= distance + front {
            send_off(steering, members, goal, Some(distance));
            self.dismiss();
        }
    }

    /// Slows the march for those who lag, and notices when the shape stands.
    pub(super) fn take_stock(&mut self, steering: &mut Steering<'_>, members: &[usize]) {
        // It does not wait for those who are cut off.
        let far = PRESENT * self.ranks.spacing;
        let errors = self.errors.iter().map(|error| error.length()).zip(members);
        let lags = errors
            .filter(|&(error, &row)| error < far || steering.agents.way[row].shortfall() < far);
        let lag = lags.map(|(error, _)| error).sum::<f64>() / self.errors.len().max(1) as f64;
        self.bearable_pace = (1.5 - lag / self.ranks.spacing).clamp(0.25, 1.0);
        let is_marching = self.march.is_some() && (self.destination.is_some() || self.pace > 0.0);
        if !is_marching && !self.ranks.is_busy() && !self.is_formed {
            self.is_formed = self.has_come_to_rest(steering, members);
            if self.is_formed() {
                self.end_order(steering, members);
            }
        }
        let mut missing = std::mem::take(&mut self.roll_call.missing);
        missing.retain_mut(|straggler| self.is_missing(straggler, steering, members));
        self.roll_call.missing = missing;
    }

    fn has_come_to_rest(&mut self, steering: &Steering<'_>, members: &[usize]) -> bool {
        let (agents, spacing) = (&*steering.agents, self.ranks.spacing);
        let is_still = |&row: &usize| {
            agents.motion(row).length() < 0.1 * agents.traits[row].speed
                || !is_in_ranks(steering, row)
        };
        let left = (0..members.len()).map(|member| self.left(steering, members, member)).sum();
        let RollCall { still_for, headway, .. } = &mut self.roll_call;
        *still_for = if members.iter().all(is_still) { *still_for + steering.dt } else { 0.0 };
        headway.note(left, GAIN * spacing, steering.dt);
        *still_for > STUCK
            || headway.stalled > JOSTLED
            || self.errors.iter().all(|error| error.length() < IN_PLACE * spacing)
    }

    /// How far a member has yet to go to its slot.
    fn left(&self, steering: &Steering<'_>, members: &[usize], member: usize) -> f64 {
        let (row, error) = (members[member], self.errors[member].length());
        let way = &steering.agents.way[row];
        let is_on_a_way = way.is_planned() && error > 0.0;
        error.max(if is_on_a_way { way.distance_from(steering.agents.point(row)) } else { 0.0 })
    }

    fn end_order(&mut self, steering: &mut Steering<'_>, members: &[usize]) {
        let Some(destination) = &self.destination else { return };
        let Some(&goal) = destination.stops.last() else { return };
        let ranks: Vec<usize> =
            members.iter().copied().filter(|&row| is_in_ranks(steering, row)).collect();
        if self.is_blocked {
            // Those beyond what bars the rest go on without them.
            let leads_there = |&row: &usize| {
                leads_to(goal, steering, row, 1.25 * steering.agents.traits[row].radius)
            };
            let beyond: Vec<usize> = ranks.into_iter().filter(leads_there).collect();
            return send_off(steering, &beyond, goal, destination.leave);
        }
        let straggler = |row: usize| Straggler {
            id: steering.agents.id[row],
            is_blocked: false,
            headway: Headway::default(),
        };
        self.roll_call.missing = ranks.into_iter().map(straggler).collect();
        (self.roll_call.goal, self.destination) = (goal, None);
    }

    /// Reports one who arrives or is cut off, and tells whether it is still to come.
    fn is_missing(
        &self,
        own: &mut Straggler,
        steering: &mut Steering<'_>,
        members: &[usize],
    ) -> bool {
        let row = steering.agents.row_of(own.id).ok().filter(|&row| is_in_ranks(steering, row));
        let Some((row, member)) =
            row.and_then(|row| Some((row, members.binary_search(&row).ok()?)))
        else {
            return false;
        };
        if steering.agents.place(row).is_none()
            || (own.is_blocked && !steering.is_time_to_plan(row))
        {
            return true;
        }
        let (goal, spacing) = (self.roll_call.goal, self.ranks.spacing);
        let reach = super::course::reach(steering.agents.traits[row].radius, spacing);
        let is_blocked = !leads_to(goal, steering, row, reach);
        if is_blocked != std::mem::replace(&mut own.is_blocked, is_blocked) && is_blocked {
            steering.report(row, EventKind::Blocked);
        }
        let left = self.left(steering, members, member);
        if is_blocked {
            own.headway = Headway::default();
        } else if left < PRESENT * spacing {
            steering.report(row, EventKind::Arrived);
            return false;
        }
        own.headway.note(left, GAIN * spacing, steering.dt);
        if own.headway.stalled > PATIENCE {
            send_off(steering, &[row], goal, None);
        }
        true
    }
}

fn is_in_ranks(steering: &Steering<'_>, row: usize) -> bool {
    matches!(steering.agents.task[row], Task::Ranks)
}

/// Whether an agent has a way that ends within `reach` metres of the goal.
fn leads_to(goal: Point, steering: &Steering<'_>, row: usize, reach: f64) -> bool {
    let place = steering.agents.place(row);
    place.is_some_and(|place| end_of_way(steering.mesh(row), place, goal).1 <= reach)
}

/// Those of the rows who are in the ranks go to the goal each by itself.
fn send_off(steering: &mut Steering<'_>, rows: &[usize], goal: Point, leave: Option<f64>) {
    let errand = Arc::new(Errand { leave, is_common: true, ..Errand::default() });
    for &row in rows {
        if is_in_ranks(steering, row) {
            steering.agents.assign(row, Task::Go(Trip::new(&errand, goal, None)));
        }
    }
}
