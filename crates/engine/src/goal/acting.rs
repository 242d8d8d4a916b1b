//! Agents that act keep to their spots, whatever their tasks ask for meanwhile.

use muster_geom::plane;

use super::steering::Steering;
use crate::state::{Compliance, DesiredMotion};
use crate::types::Action;

/// An agent that talks turns to those who talk within this distance.
const CONVERSATION_RADII: f64 = 7.0;

/// One who stands over another who is to get up steps off at this share of its speed.
const STEPPING_OFF_SPEED_SHARE: f64 = 0.6;

/// Call this after all other steering.
pub(crate) fn root_actors(steering: &mut Steering<'_>) {
    let agents = steering.agents;
    for (row, acting) in agents.actors() {
        let (location, talks) = (agents.location(row), acting.action == Action::TALK);
        if location.flies || !(acting.is_rooted || talks) {
            continue;
        }
        if acting.is_rooted {
            steering.desired[row] =
                DesiredMotion { compliance: Compliance::Rooted, ..DesiredMotion::STAND };
            steering.drop_course(row);
        }
        if let Some(facing) = talks.then(|| towards_listeners(steering, row)).flatten() {
            steering.desire(row, steering.desired[row].facing(Some(facing)));
        }
    }
    for (row, other) in
        agents.actors().filter_map(|(row, it)| Some((row, agents.row_of(it.under?).ok()?)))
    {
        let away = (agents.point(other) - agents.point(row)).normalize_or(agents.forward(other));
        steering.drop_course(other);
        steering.desire(
            other,
            DesiredMotion::at(away * STEPPING_OFF_SPEED_SHARE * agents.traits(other).speed),
        );
    }
}

/// In degrees. The nearest count most, so that two who stand in a throng face each other.
fn towards_listeners(steering: &Steering<'_>, row: usize) -> Option<f64> {
    let (agents, reach) =
        (steering.agents, CONVERSATION_RADII * steering.agents.traits(row).radius);
    let listeners = steering.neighbours(row).filter(|&other| agents.action(other) == Action::TALK);
    let offsets = listeners.map(|other| agents.point(other) - agents.point(row));
    let pulls =
        offsets.map(|offset| offset.normalize_or_zero() * (reach - offset.length()).max(0.0));
    pulls.sum::<muster_geom::DVec2>().try_normalize().map(|it| plane::angle_of(it).to_degrees())
}
