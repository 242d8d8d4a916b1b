//! An agent that has been pushed from its place waits until the way is clear, and then goes back.

use muster_geom::DVec2;

use super::move_order::MoveState;
use super::steering::Steering;
use super::task::Task;
use crate::path::StallTimer;

/// An agent waits while someone who is under way is within this gap, or someone who waits for one.
const PASSING_GAP_RADIUS_SUMS: f64 = 1.5;
/// The wait is handed on from one agent to the next at most this often.
const MAX_HANDOVERS: u8 = 16;
const TRADE_AFTER_BODY_TIMES: f64 = 2.0;
/// Two idlers that have got no nearer to their homes for this long are in each other's way.
const STANDOFF_BODY_TIMES: f64 = 6.0;

/// The lane ahead of a passing agent, which waiting agents leave.
const LANE_LENGTH_RADIUS_SUMS: f64 = 4.0;
const LANE_HALF_WIDTH_RADIUS_SUMS: f64 = 1.3;
/// The sideways speed for each unit of the passing agents' speed, and its limit.
const SIDESTEP_GAIN: f64 = 2.0;
const MAX_SIDESTEP_SPEED_SHARE: f64 = 0.7;
const COURSE_SPEED_SHARE: f64 = 0.4;

/// Tells whether an agent that is off its place has to wait.
pub(super) fn update(steering: &Steering<'_>, row: usize, state: &mut MoveState) -> bool {
    let agents = steering.agents;
    let is_near = |&other: &usize| {
        let radius_sum = agents.traits(row).radius + agents.traits(other).radius;
        agents.point(row).distance(agents.point(other))
            < (1.0 + PASSING_GAP_RADIUS_SUMS) * radius_sum
    };
    let urgency = |other: usize| match steering.task(other) {
        Task::Go(theirs) if theirs.has_arrived => theirs.way_urgency().saturating_sub(1),
        Task::InFormation | Task::InSquad(_)
            if agents.velocity_xy(other).length() > 0.5 * agents.traits(other).speed =>
        {
            MAX_HANDOVERS
        }
        task if !task.is_done(steering.time) && !agents.location(other).is_resting => MAX_HANDOVERS,
        _ => 0,
    };
    let urgency = steering.neighbours(row).filter(is_near).map(urgency).max().unwrap_or(0);
    if urgency > 0 || state.way_urgency() > 0 {
        (state.extras_mut().way_urgency, state.extras_mut().stall) =
            (urgency, StallTimer::default());
    }
    urgency > 0
}

/// Has an idler that is held up on its way back trade homes with a fellow who is in its way.
pub(super) fn trade_homes(steering: &mut Steering<'_>, row: usize, state: &mut MoveState) {
    let agents = steering.agents;
    let (point, radius) = (agents.point(row), agents.traits(row).radius);
    let fellows = steering
        .avoidance
        .neighbours(row)
        .filter(|&other| agents.group(other) == agents.group(row));
    let is_stalled = |state: &MoveState| state.stall().elapsed() > STANDOFF_BODY_TIMES;
    for other in fellows.filter(|_| agents.is_held_up_for(row, TRADE_AFTER_BODY_TIMES)) {
        if let Task::Go(theirs) = &mut steering.tasks[other]
            && theirs.order.is_return
            && (theirs.is_settled || (is_stalled(state) && is_stalled(theirs)))
            && (agents.point(other) - point).dot(theirs.goal.xy() - state.goal.xy())
                < -4.0 * radius * radius
        {
            let home = state.goal;
            state.turn_to(theirs.goal);
            theirs.turn_to(home);
            steering.paths.of_agent[row].clear();
            steering.paths.of_agent[other].clear();
            return;
        }
    }
}

/// The velocity at which a waiting agent leaves the line of those who come its way. Else they would
/// drive it along before them.
pub(super) fn sidestep(steering: &Steering<'_>, row: usize) -> DVec2 {
    let (agents, traits) = (steering.agents, steering.agents.traits(row));
    let away_from = |other: usize| {
        // The course counts too, as the other may be held up.
        let velocity = agents.velocity_xy(other)
            + steering.course(other).direction.as_dvec2() * COURSE_SPEED_SHARE * traits.speed;
        let direction =
            velocity.try_normalize().filter(|_| !steering.task(other).is_done(steering.time))?;
        let offset = (agents.point(row) - agents.point(other))
            / (traits.radius + agents.traits(other).radius);
        let (ahead, left) = (offset.dot(direction), direction.perp_dot(offset));
        let is_in_lane = ahead > 0.0
            && ahead < LANE_LENGTH_RADIUS_SUMS
            && left.abs() < LANE_HALF_WIDTH_RADIUS_SUMS;
        is_in_lane.then(|| velocity.perp() * left.signum())
    };
    let sum: DVec2 = steering.neighbours(row).filter_map(away_from).sum();
    (sum * SIDESTEP_GAIN).clamp_length_max(MAX_SIDESTEP_SPEED_SHARE * traits.speed)
}
