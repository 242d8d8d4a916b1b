//! Applies a scene's retouches to its frames, and keeps the recent past of delayed members.

use std::collections::{BTreeMap, VecDeque};

use muster::{Gait, Level};
use muster_geom::check::TIME_TOLERANCE_SECONDS;
use muster_shot::AgentSample;

use super::interpolation::{PreviousState, rewind};
use crate::looks::Looks;

/// By id, the delayed agents that are in the world or have yet to leave the shot.
#[derive(Clone, Debug, Default)]
pub(super) struct Delays(pub BTreeMap<u64, DelayLine>);

#[derive(Clone, Debug)]
pub(super) struct DelayLine {
    /// The agent after each step that is still to be shown, with the step's time.
    pub steps: VecDeque<(f64, AgentSample)>,
    /// An agent that is there from the start waits in its place. Any other enters late.
    pub waits: bool,
}

impl Delays {
    /// Takes note of the agents as they are at this time.
    pub fn record(&mut self, looks: &Looks, agents: &[AgentSample], time: f64, is_start: bool) {
        let delay_of = |agent: &AgentSample| looks.retouches.of(agent.appearance).delay;
        for agent in agents.iter().filter(|agent| delay_of(agent) > 0.0) {
            let fresh = || DelayLine { steps: VecDeque::new(), waits: is_start };
            self.0.entry(agent.id).or_insert_with(fresh).steps.push_back((time, *agent));
        }
        self.0.retain(|_, DelayLine { steps, .. }| {
            let shown = time - steps.front().map_or(0.0, |(_, agent)| delay_of(agent));
            while steps.get(1).is_some_and(|next| next.0 <= shown + TIME_TOLERANCE_SECONDS) {
                steps.pop_front();
            }
            steps.back().is_some_and(|last| last.0 + TIME_TOLERANCE_SECONDS >= shown)
        });
    }

    /// Retouches the agents of this time. They stay sorted by id.
    pub fn retouch(
        &self,
        looks: &Looks,
        agents: &mut Vec<AgentSample>,
        time: f64,
        level: Option<&Level>,
    ) {
        let retouch_of = |agent: &AgentSample| looks.retouches.of(agent.appearance);
        if !self.0.is_empty() {
            agents.retain(|agent| !self.0.contains_key(&agent.id));
            let delayed =
                |line: &DelayLine| line.at(time - retouch_of(&line.steps.front()?.1).delay);
            agents.extend(self.0.values().filter_map(delayed));
            agents.sort_by_key(|agent| agent.id);
        }
        agents.retain_mut(|agent| {
            let (retouch, model) = (retouch_of(agent), agent.appearance.model as usize);
            let flies = looks.models.get(model).is_some_and(|model| model.locomotion.flies);
            retouch.apply(agent, level.filter(|_| !flies));
            !retouch.hides
        });
    }
}

impl DelayLine {
    /// The agent at a time that is before its second step.
    fn at(&self, time: f64) -> Option<AgentSample> {
        let &(start, first) = self.steps.front()?;
        if time < start - TIME_TOLERANCE_SECONDS {
            let gait =
                if matches!(first.gait, Gait::Walk | Gait::Run) { Gait::Stand } else { first.gait };
            return self.waits.then_some(AgentSample { velocity: [0.0; 3], gait, ..first });
        }
        let next = self.steps.get(1).filter(|_| time > start + TIME_TOLERANCE_SECONDS);
        Some(next.map_or(first, |&(end, second)| {
            let (mut between, step) = ([second], end - start);
            rewind(&mut between, &[PreviousState::of(&first)], (end - time) / step, step);
            between[0]
        }))
    }
}
