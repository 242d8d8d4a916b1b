//! Draws a formation in step where the engine has it in step.
//!
//! A model's stride is not the engine's, so its phase cannot be the engine's phase. Instead all
//! members are drawn to the same lead over their phases in the engine.

use muster::{Gait, Kind, World};
use muster_geom::plane::wrapped_phase;

use super::visuals::AgentVisual;

/// The lead is the mean of this many marching members.
const SAMPLED_MEMBERS: f64 = 24.0;
/// A formation is out of step once its phases are this far from one member's, on average.
const MAX_PHASE_SPREAD: f64 = 0.15;
/// A stride is hurried or held back by no more than this.
const MAX_STRIDES_PER_SECOND: f64 = 0.6;

/// One formation's sampled members, relative to the first of them.
#[derive(Clone, Copy, Default)]
struct Sample {
    first_phase: f64,
    first_lead: f64,
    spread_sum: f64,
    lead_sum: f64,
    count: f64,
}

/// `marches` tells for each model whether it keeps step, as bipeds do and horses do not.
pub(super) fn keep_step(agents: &mut [AgentVisual], marches: &[bool], world: &World, dt: f64) {
    let mut samples: Vec<Option<Sample>> = Vec::new();
    for group in world.groups().filter(|&group| world.kind(group) == Ok(Kind::Formation)) {
        samples.resize(samples.len().max(group.number() as usize + 1), None);
        samples[group.number() as usize] = Some(Sample::default());
    }
    if samples.is_empty() {
        return;
    }
    let (groups, gaits, phases) = (world.memberships(), world.gaits(), world.phases());
    let is_biped =
        |agent: &AgentVisual| marches.get(agent.appearance.model as usize) == Some(&true);
    for (row, agent) in agents.iter().enumerate().filter(|&(row, _)| gaits[row] != Gait::Stand) {
        let sample = samples.get_mut(groups[row].number() as usize).and_then(Option::as_mut);
        if let Some(sample) = sample.filter(|it| it.count < SAMPLED_MEMBERS && is_biped(agent)) {
            sample.add(phases[row], agent.animation.strides - phases[row]);
        }
    }
    let leads: Vec<Option<f64>> = samples.into_iter().map(|sample| sample?.lead()).collect();
    let most = MAX_STRIDES_PER_SECOND * dt;
    for ((agent, group), phase) in agents.iter_mut().zip(groups).zip(phases) {
        if let Some(&Some(lead)) = leads.get(group.number() as usize).filter(|_| is_biped(agent)) {
            let strides = &mut agent.animation.strides;
            *strides += wrapped_phase(phase + lead - *strides).clamp(-most, most);
        }
    }
}

impl Sample {
    fn add(&mut self, phase: f64, lead: f64) {
        if self.count == 0.0 {
            (self.first_phase, self.first_lead) = (phase, lead);
        }
        self.spread_sum += wrapped_phase(phase - self.first_phase).abs();
        self.lead_sum += wrapped_phase(lead - self.first_lead);
        self.count += 1.0;
    }

    /// The mean lead, if the members march in step.
    fn lead(self) -> Option<f64> {
        (self.spread_sum < MAX_PHASE_SPREAD * (self.count - 1.0))
            .then(|| self.first_lead + self.lead_sum / self.count)
    }
}
