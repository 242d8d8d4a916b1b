//! A formation marches in step: its members' strides are drawn to one beat. So in a wheel the outer
//! files take long steps, and the inner ones short steps.

use muster_geom::Random;
use muster_geom::plane::wrapped_phase;

use crate::spec::Kind;
use crate::state::{Agents, Compliance, DesiredMotion, State};
use crate::types::Gait;

/// From this looseness on, each member keeps its own time.
const OUT_OF_STEP_LOOSENESS: f64 = 0.6;
/// A stride is hurried or held back by no more than this.
const MAX_CYCLES_PER_SECOND: f64 = 0.9;
/// The beat is the mean phase of at most this many members.
const SAMPLED_MEMBERS: usize = 24;
/// While the sample is in step to within this, all members are looked at only once in so many steps.
const IN_STEP_CYCLES: f64 = 0.01;
const STEPS_PER_ROLL_CALL: u64 = 8;
/// Keeps the random numbers for how far a member is off the beat apart from its others.
const OFFBEAT_STREAM: u64 = 25;

pub(super) fn keep_step(state: &mut State, desired: &[DesiredMotion], dt: f64) {
    let Agents { phase, gait, seed, .. } = &mut state.agents;
    let is_in_ranks = |&&row: &&usize| desired[row].compliance == Compliance::InFormation;
    for group in state.groups.all.iter().filter(|group| group.kind == Kind::Formation) {
        let slack = group.settings.looseness_or_default() / OUT_OF_STEP_LOOSENESS;
        let offbeat = |row: usize| match slack > 0.0 {
            true => slack * (Random::keyed(&[seed[row], OFFBEAT_STREAM]).unit() - 0.5),
            false => 0.0,
        };
        // Every nth member could be in one file, which keeps step in a wheel by itself.
        let runs = group.members.chunks(group.members.len().div_ceil(SAMPLED_MEMBERS).max(1));
        let sample = runs.enumerate().map(|(index, run)| &run[index % run.len()]);
        let marching = sample.filter(is_in_ranks).filter(|&&row| gait[row] != Gait::Stand);
        let mut beats = marching.map(|&row| phase[row] - offbeat(row));
        let Some(first) = beats.next().filter(|_| slack < 1.0) else { continue };
        let leads = beats.map(|it| wrapped_phase(it - first));
        let (sum, count, worst) = leads.fold((0.0, 1.0, 0.0), |(sum, count, worst), lead| {
            (sum + lead, count + 1.0, lead.abs().max(worst))
        });
        if worst < IN_STEP_CYCLES && !state.step_count.is_multiple_of(STEPS_PER_ROLL_CALL) {
            continue;
        }
        let (beat, most) = (first + sum / count, MAX_CYCLES_PER_SECOND * dt);
        for &row in group.members.iter().filter(is_in_ranks) {
            let drawn =
                phase[row] + wrapped_phase(beat + offbeat(row) - phase[row]).clamp(-most, most);
            let cycled = drawn + f64::from(drawn < 0.0);
            phase[row] = cycled - f64::from(cycled >= 1.0);
        }
    }
}
