//! Interpolates the agents for a frame that falls between two steps.

use muster_shot::AgentSample;
use muster_shot::model::AnimationState;

/// The values of an agent that are interpolated, as they were before the latest step.
#[derive(Clone, Copy, Debug)]
pub(super) struct PreviousState {
    pub id: u64,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    pub attitude: [f64; 3],
    pub phase: f64,
    pub animation: AnimationState,
}

impl PreviousState {
    pub fn of(agent: &AgentSample) -> Self {
        let AgentSample { id, position, velocity, attitude, phase, animation, .. } = *agent;
        Self { id, position, velocity, attitude, phase, animation }
    }
}

/// Moves the agents back towards `previous` by a share of a `step`. Both lists are sorted by id.
pub(super) fn rewind(
    agents: &mut [AgentSample],
    previous: &[PreviousState],
    share: f64,
    step: f64,
) {
    let lerp = |now: f64, then: f64| now + (then - now) * share;
    let lerp_periodic = |now: f64, then: f64, period: f64, lowest: f64| {
        let change = (then - now + period / 2.0).rem_euclid(period) - period / 2.0;
        (now + change * share - lowest).rem_euclid(period) + lowest
    };
    let mut previous = previous.iter().peekable();
    for agent in agents {
        while previous.next_if(|then| then.id < agent.id).is_some() {}
        let Some(then) = previous.next_if(|then| then.id == agent.id) else { continue };
        for axis in 0..3 {
            agent.position[axis] = lerp(agent.position[axis], then.position[axis]);
            agent.velocity[axis] = lerp(agent.velocity[axis], then.velocity[axis]);
            agent.attitude[axis] =
                lerp_periodic(agent.attitude[axis], then.attitude[axis], 360.0, -180.0);
        }
        agent.action_time = (agent.action_time - share * step).max(0.0);
        agent.animation = agent.animation.lerp(then.animation, share);
        agent.phase = lerp_periodic(agent.phase, then.phase, 1.0, 0.0);
    }
}
