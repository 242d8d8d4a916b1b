//! The end of a march: when a formation stands, which members have arrived, and which are cut off.

use std::sync::Arc;

use muster_geom::{DVec2, Point};
use serde::{Deserialize, Serialize};

use super::commands::Command;
use super::formation::FormationGoal;
use super::move_order::{self, MoveOrder, MoveState};
use super::steering::Steering;
use super::task::Task;
use crate::path::{Resort, StallTimer, nearest_reachable};
use crate::spec::Go;
use crate::state::{GroupState, IssuedOrder, OrderProgress};
use crate::types::{AgentId, EventKind};

/// Getting this much nearer to the slots counts as progress.
const MIN_GAIN_SPACINGS: f64 = 0.2;

/// How far a formation's members are from their slots.
#[derive(Clone, Copy)]
pub(crate) struct SlotErrors<'a> {
    pub group: &'a GroupState,
    /// By member, the offset from its slot; zero for a member that is away on its own order.
    pub errors: &'a [DVec2],
    pub spacing: f64,
}

impl SlotErrors<'_> {
    /// A member this near to its slot is in place.
    pub const IN_PLACE_SPACINGS: f64 = 0.05;
    /// A member with no more than this to go is with the formation.
    pub const PRESENT_SPACINGS: f64 = 2.5;

    /// How far a member has yet to walk to its slot.
    fn distance_left(&self, steering: &Steering<'_>, member: usize) -> f64 {
        let (row, error) = (self.group.members[member], self.errors[member].length());
        let path = steering.path(row);
        let is_on_path = path.is_planned() && error > 0.0;
        error.max(if is_on_path { path.distance_from(steering.agents.point(row)) } else { 0.0 })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct ArrivalTracker {
    /// Measures the joint progress of the members towards their slots.
    stall: StallTimer,
    /// The members that have not reached `goal` though the formation has, in the order of their ids.
    stragglers: Vec<Straggler>,
    pub goal: Point,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Straggler {
    id: AgentId,
    is_blocked: bool,
    stall: StallTimer,
}

impl ArrivalTracker {
    pub fn restart_timers(&mut self) {
        self.stall = StallTimer::default();
    }

    /// Whether a member that is not cut off is still to come.
    pub fn is_waiting(&self) -> bool {
        self.stragglers.iter().any(|straggler| !straggler.is_blocked)
    }

    fn has_come_to_rest(&mut self, steering: &Steering<'_>, slots: SlotErrors<'_>) -> bool {
        let SlotErrors { group: GroupState { members, .. }, errors, spacing } = slots;
        let Some(&first) = members.first() else { return true };
        let left = (0..members.len()).map(|member| slots.distance_left(steering, member)).sum();
        self.stall.update(left, MIN_GAIN_SPACINGS * spacing, steering.body_dt(first));
        self.stall.calls_for(Resort::SettleForNear)
            || errors.iter().all(|error| error.length() < SlotErrors::IN_PLACE_SPACINGS * spacing)
    }
}

impl Straggler {
    /// Reports a straggler that arrives or is cut off, and tells whether it is still to come.
    fn update(&mut self, steering: &mut Steering<'_>, slots: SlotErrors<'_>, goal: Point) -> bool {
        let agents = steering.agents;
        let Ok(row) = agents.row_of(self.id) else { return false };
        let member = slots.group.members.binary_search(&row).ok();
        let Some(member) = member.filter(|_| steering.task(row).is_in_ranks(slots.group.is_squad))
        else {
            return false;
        };
        if agents.mesh_point(row).is_none() || (self.is_blocked && !steering.is_replan_step(row)) {
            return true;
        }
        let reach = FormationGoal::reach(agents.traits(row).radius, slots.spacing);
        let is_blocked = !can_reach(steering, row, goal, reach);
        if !std::mem::replace(&mut self.is_blocked, is_blocked) && is_blocked {
            steering.report(row, EventKind::Blocked);
        }
        let left = slots.distance_left(steering, member);
        if is_blocked {
            self.stall = StallTimer::default();
        } else if left < SlotErrors::PRESENT_SPACINGS * slots.spacing {
            steering.report(row, EventKind::Arrived);
            return false;
        }
        self.stall.update(left, MIN_GAIN_SPACINGS * slots.spacing, steering.body_dt(row));
        if self.stall.calls_for(Resort::BreakAway) {
            send_off(steering, (&[row], slots.group), goal, None);
        }
        true
    }
}

impl FormationGoal {
    /// Near an exit, the members walk up to it and leave. Tells whether they have now set off.
    /// `front` is how far ahead of `centre` the formation reaches.
    pub fn file_out(
        &self,
        steering: &mut Steering<'_>,
        group: &GroupState,
        (centre, front): (DVec2, f64),
        has_march: bool,
    ) -> bool {
        let Some(destination) = self.destination.as_ref().filter(|_| !self.is_blocked) else {
            return false;
        };
        let (&[goal], Some(exit)) = (&destination.stops[..], destination.leave) else {
            return false;
        };
        let is_there = !has_march || centre.distance(goal.xy()) <= exit + front;
        if is_there {
            send_off(steering, (&group.members, group), goal, Some(exit));
        }
        is_there
    }

    /// Notices when the formation has come to rest, and reports its members. `is_standing` means that
    /// the slots neither march nor change.
    pub fn track_arrival(
        &mut self,
        steering: &mut Steering<'_>,
        slots: SlotErrors<'_>,
        is_standing: bool,
    ) {
        if is_standing && !self.is_formed {
            self.is_formed = self.arrival.has_come_to_rest(steering, slots);
            if self.is_done() {
                self.end_order(steering, slots.group);
            }
        }
        let ArrivalTracker { stragglers, goal, .. } = &mut self.arrival;
        stragglers.retain_mut(|straggler| straggler.update(steering, slots, *goal));
    }

    fn end_order(&mut self, steering: &mut Steering<'_>, group: &GroupState) {
        let Some(destination) = &self.destination else { return };
        let Some(&goal) = destination.stops.last() else { return };
        let agents = steering.agents;
        let present = group
            .members
            .iter()
            .copied()
            .filter(|&row| steering.task(row).is_in_ranks(group.is_squad));
        if self.is_blocked {
            // Members that are beyond the obstacle go on without the rest.
            let is_beyond = |&row: &usize| {
                can_reach(steering, row, goal, move_order::reach(agents.traits(row).radius, None))
            };
            let beyond: Vec<usize> = present.filter(is_beyond).collect();
            return send_off(steering, (&beyond, group), goal, destination.leave);
        }
        let straggler =
            |row| Straggler { id: agents.id(row), is_blocked: false, stall: StallTimer::default() };
        self.arrival.stragglers = present.map(straggler).collect();
        (self.arrival.goal, self.destination) = (goal, None);
    }

    /// A member is done unless it is a straggler.
    pub(super) fn member_progress(&self, id: AgentId) -> OrderProgress {
        let stragglers = &self.arrival.stragglers;
        let index = stragglers.binary_search_by_key(&id, |straggler| straggler.id).ok();
        let is_blocked = index.is_some_and(|index| stragglers[index].is_blocked);
        OrderProgress { is_done: index.is_none(), is_blocked, ..OrderProgress::default() }
    }

    pub(super) fn resume_member(&mut self, id: AgentId, progress: &OrderProgress) {
        if !progress.is_done {
            let (is_blocked, stall) = (progress.is_blocked, StallTimer::default());
            self.arrival.stragglers.push(Straggler { id, is_blocked, stall });
        }
    }
}

/// Whether the agent has a path that ends within `reach` metres of the goal.
fn can_reach(steering: &Steering<'_>, row: usize, goal: Point, reach: f64) -> bool {
    let start = steering.agents.mesh_point(row);
    start.is_some_and(|start| nearest_reachable(steering.mesh(row), start, goal).1 <= reach)
}

/// Each of these agents that is in the formation goes to the goal by itself.
fn send_off(
    steering: &mut Steering<'_>,
    (rows, group): (&[usize], &GroupState),
    goal: Point,
    leave: Option<f64>,
) {
    let order = Go { leave, ..Go::to(goal) }.into();
    let issued = Arc::new(IssuedOrder { order, number: 0, group: None });
    let shared = Arc::new(MoveOrder { leave, is_goal_shared: true, ..MoveOrder::default() });
    for &row in rows {
        if steering.task(row).is_in_ranks(group.is_squad) {
            steering.tasks[row] = Task::Go(MoveState::new(&shared, goal));
            steering.paths.restart(row, steering.context.agents.traits(row));
            let desired = &mut steering.desired[row];
            (desired.seniority, desired.compliance) = steering.tasks[row].priority();
            steering.commands.push(Command::Restart(row, Arc::clone(&issued)));
        }
    }
}
