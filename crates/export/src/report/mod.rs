//! A shot's summary: the arrival times, the blocked agents and the worst overlap.

mod json;
mod lines;
mod overlap;

use std::collections::BTreeMap;

use muster::EventKind;
use muster_shot::{AgentSample, Frame, ShotInfo};

use self::overlap::OverlapGrid;
use crate::agent_index::AgentIndex;

/// Sums up a shot, frame by frame.
pub struct Report {
    shot: ShotInfo,
    agent_index: AgentIndex,
    /// In the order of `agent_index`.
    outcomes: Vec<AgentOutcome>,
    cut_off: Vec<u32>,
    grid: OverlapGrid,
    /// The depth as a fraction of the summed radii, the time, and the two agents.
    worst_overlap: Option<(f64, f64, [AgentSample; 2])>,
}

/// What became of one agent. Each time is that of the latest event of its kind.
#[derive(Clone, Copy, Default)]
struct AgentOutcome {
    id: u64,
    group: u32,
    position: [f64; 3],
    arrived_at: Option<f64>,
    has_left: bool,
    blocked_at: Option<f64>,
}

impl Report {
    /// An empty report.
    pub fn new(shot: &ShotInfo) -> Self {
        let (agent_index, outcomes, cut_off, grid) = Default::default();
        Self { shot: shot.clone(), agent_index, outcomes, cut_off, grid, worst_overlap: None }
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
        frame
            .agents
            .iter()
            .for_each(|agent| self.outcome(agent.id, agent.group).position = agent.position);
        self.cut_off.clone_from(&frame.cut_off);
        let deepest_overlap = self.grid.deepest_overlap(&frame.agents, &self.shot);
        if let Some((fraction, pair)) =
            deepest_overlap.filter(|now| self.worst_overlap.is_none_or(|worst| now.0 > worst.0))
        {
            self.worst_overlap = Some((fraction, frame.time, pair));
        }
    }

    /// The number of agents that have appeared in the shot.
    pub fn agents(&self) -> usize {
        self.outcomes.len()
    }

    fn outcome(&mut self, id: u64, group: u32) -> &mut AgentOutcome {
        let index = self.agent_index.index_of(id);
        self.outcomes.extend(
            (index == self.outcomes.len()).then(|| AgentOutcome { id, ..AgentOutcome::default() }),
        );
        self.outcomes[index].group = group;
        &mut self.outcomes[index]
    }

    /// The engine sends no event when a path opens again, so the last frame's `cut_off` decides.
    fn is_blocked(&self, outcome: &AgentOutcome) -> bool {
        outcome.blocked_at.is_some() && self.cut_off.contains(&outcome.group)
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
