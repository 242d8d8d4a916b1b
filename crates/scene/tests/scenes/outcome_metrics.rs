//! The metrics of how a scene turns out: where agents end, how fast they got on, and what is reported.

use std::collections::BTreeMap;

use muster::{Action, EventKind};

use crate::metrics::{Selection, number, vector};
use crate::motion::Sample;
use crate::statistics::{max, mean, percentile};

/// Two bodies with a smaller gap touch.
const TOUCHING_GAP_METRES: f64 = 0.15;

impl Selection<'_> {
    pub fn outcome_metric(&self, name: &str) -> Option<f64> {
        let last = self.steps.end - 1;
        Some(match name {
            "short" => {
                let to = self.last_value("to").unwrap();
                let goal =
                    |agent: &Sample| vector(to).extend(to.get(2).map_or(agent.position.z, number));
                max(self.members(last).map(|agent| agent.position.distance(goal(agent))))
            }
            "moved" => {
                let ends = self.members(self.steps.start).zip(self.members(last));
                mean(ends.map(|(start, end)| start.position.distance(end.position)))
            }
            "touching" => {
                let strangers =
                    self.motion.steps[last].iter().filter(|other| !self.includes(other));
                let touches = |agent: &&Sample| {
                    let gap = |other: &Sample| {
                        agent.position.distance(other.position) - agent.radius - other.radius
                    };
                    strangers.clone().any(|other| gap(other) < TOUCHING_GAP_METRES)
                };
                self.members(last).filter(touches).count() as f64
            }
            "fallen" => self.peak_percent(|agent| agent.action == Action::FALL),
            "fighting" => self.peak_percent(|agent| agent.action == Action::FIGHT),
            "cheering" => self.peak_percent(|agent| agent.action == Action::CHEER),
            "talking" => self.peak_percent(|agent| agent.action == Action::TALK),
            "sitting" => self.peak_percent(|agent| agent.action == Action::SIT),
            "running" => self.peak_percent(|agent| agent.is_running),
            "usual" => percentile(50, self.speeds()),
            "flow" => self.flow(),
            "warnings" => self.motion.warnings as f64,
            "said_arrived" => self.reported(EventKind::Arrived),
            "said_blocked" => self.reported(EventKind::Blocked),
            _ => return None,
        })
    }

    /// The greatest share of the members of whom this holds at one time, in per cent.
    fn peak_percent(&self, holds: impl Fn(&Sample) -> bool) -> f64 {
        let steps = self.steps.clone().filter(|&step| self.members(step).next().is_some());
        100.0 * max(steps.map(|step| mean(self.members(step).map(|agent| f64::from(holds(agent))))))
    }

    /// From the positions, of all agents that are there in two steps running.
    fn speeds(&self) -> impl Iterator<Item = f64> {
        self.steps.clone().skip(1).flat_map(move |step| {
            let before = &self.motion.steps[step - 1];
            self.members(step).filter_map(move |agent| {
                let index = before.binary_search_by_key(&agent.id, |other| other.id).ok()?;
                Some(agent.position.distance(before[index].position) / self.motion.step_seconds)
            })
        })
    }

    /// How many leave in a second, between the first tenth of them and the last.
    fn flow(&self) -> f64 {
        let presences = self
            .steps
            .clone()
            .flat_map(|step| self.members(step).map(move |agent| (agent.id, step)));
        let mut last_steps: Vec<usize> =
            presences.collect::<BTreeMap<_, _>>().into_values().collect();
        last_steps.sort_unstable();
        let (first, last) = (last_steps.len() / 10, last_steps.len() - 1 - last_steps.len() / 10);
        if last_steps[last] == self.steps.end - 1 {
            return 0.0;
        }
        (last - first) as f64
            / ((last_steps[last] - last_steps[first]) as f64 * self.motion.step_seconds)
    }

    fn reported(&self, kind: EventKind) -> f64 {
        let members = self.members(self.steps.end - 1);
        members.filter(|agent| self.motion.reports.get(&agent.id) == Some(&kind)).count() as f64
    }
}
