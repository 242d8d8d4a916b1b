//! A shot's summary: who has arrived, who is blocked or under way, and the worst overlap.

mod json;
mod lines;
mod overlap;

use std::collections::BTreeMap;

use muster::EventKind;
use muster_shot::{AgentSample, Frame, GroupStatus, ShotInfo};

use self::overlap::OverlapGrid;
use crate::agent_index::AgentIndex;

/// Sums up a shot, frame by frame.
pub struct Report {
    shot: ShotInfo,
    agent_index: AgentIndex,
    /// In the order of `agent_index`.
    outcomes: Vec<AgentOutcome>,
    /// The id and group of each agent in the latest frame.
    roster: Vec<(u64, u32)>,
    /// Whether one of them is blocked, so that its position is of interest.
    has_blocked: bool,
    statuses: BTreeMap<u32, GroupStatus>,
    grid: OverlapGrid,
    /// The depth as a fraction of the summed radii, the time, and the two agents.
    worst_overlap: Option<(f64, f64, [AgentSample; 2])>,
}

/// What became of one agent. Each time is that of the latest event of its kind.
#[derive(Clone, Copy, Default)]
struct AgentOutcome {
    id: u64,
    group: u32,
    /// Up to date only for a blocked agent.
    position: [f64; 3],
    arrived_at: Option<f64>,
    has_left: bool,
    blocked_at: Option<f64>,
}

impl Report {
    /// An empty report.
    pub fn new(shot: &ShotInfo) -> Self {
        let (agent_index, outcomes, roster, has_blocked, statuses, grid) = Default::default();
        Self {
            shot: shot.clone(),
            agent_index,
            outcomes,
            roster,
            has_blocked,
            statuses,
            grid,
            worst_overlap: None,
        }
    }

    /// Adds the next frame.
    pub fn record(&mut self, frame: &Frame) {
        for event in &frame.events {
            let outcome = self.outcome(event.id, event.group);
            if event.kind == EventKind::Blocked {
                outcome.blocked_at = Some(event.time);
            } else {
                (outcome.arrived_at, outcome.has_left, outcome.blocked_at) =
                    (Some(event.time), event.kind == EventKind::Left, None);
            }
        }
        // In most frames the outcomes stand, and comparing the roster is cheaper than visiting them.
        let roster = frame.agents.iter().map(|agent| (agent.id, agent.group));
        if self.has_blocked
            || !frame.events.is_empty()
            || !roster.clone().eq(self.roster.iter().copied())
        {
            self.roster = roster.collect();
            self.has_blocked = false;
            for agent in &frame.agents {
                let outcome = self.outcome(agent.id, agent.group);
                outcome.position = agent.position;
                self.has_blocked |= outcome.blocked_at.is_some();
            }
        }
        if !frame.groups.is_empty() {
            self.statuses = frame.groups.iter().map(|&status| (status.group, status)).collect();
            self.forget_former_goals();
        }
        let known = self.worst_overlap.map_or(0.0, |worst| worst.0);
        if let Some((fraction, pair)) = self.grid.deepest_overlap(&frame.agents, &self.shot, known)
        {
            self.worst_overlap = Some((fraction, frame.time, pair));
        }
    }

    /// The number of agents that have appeared in the shot.
    pub fn agents(&self) -> usize {
        self.outcomes.len()
    }

    #[inline]
    fn outcome(&mut self, id: u64, group: u32) -> &mut AgentOutcome {
        let index = self.agent_index.index_of(id);
        if index == self.outcomes.len() {
            self.outcomes.push(AgentOutcome { id, ..AgentOutcome::default() });
        }
        let outcome = &mut self.outcomes[index];
        // An agent that joins another group has that group's goal.
        if std::mem::replace(&mut outcome.group, group) != group {
            outcome.arrived_at = None;
        }
        outcome
    }

    /// Drops the arrivals that came before a group's latest order to move.
    fn forget_former_goals(&mut self) {
        for outcome in self.outcomes.iter_mut().filter(|outcome| !outcome.has_left) {
            let sent_at = self.statuses.get(&outcome.group).and_then(|status| status.sent_at);
            outcome.arrived_at.take_if(|&mut arrived_at| Some(arrived_at) <= sent_at);
        }
    }

    fn status(&self, group: u32) -> GroupStatus {
        self.statuses.get(&group).copied().unwrap_or_default()
    }

    /// The engine sends no event when a path opens again, so the last frame's status decides.
    fn is_blocked(&self, outcome: &AgentOutcome) -> bool {
        outcome.blocked_at.is_some() && self.status(outcome.group).is_cut_off
    }

    /// How many members are still at their order, and have neither arrived nor been blocked.
    fn under_way(&self, group: u32, outcomes: &[&AgentOutcome]) -> usize {
        let is_open = |it: &&&AgentOutcome| it.arrived_at.is_none() && !self.is_blocked(it);
        outcomes.iter().filter(is_open).count().min(self.status(group).busy)
    }

    /// The outcomes by group. An agent counts with the last group that it was in.
    fn groups(&self) -> BTreeMap<u32, Vec<&AgentOutcome>> {
        let mut groups = BTreeMap::<u32, Vec<&AgentOutcome>>::new();
        self.outcomes
            .iter()
            .for_each(|outcome| groups.entry(outcome.group).or_default().push(outcome));
        groups
    }
}

/// The times of the first and the last arrival.
fn arrival_range(outcomes: &[&AgentOutcome]) -> Option<[f64; 2]> {
    let times = outcomes.iter().filter_map(|outcome| outcome.arrived_at);
    Some([times.clone().reduce(f64::min)?, times.reduce(f64::max)?])
}
