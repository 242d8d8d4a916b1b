//! An agent that is to arrive on the beat sets its pace by the way that it has left.

use muster_avoid::Course;
use muster_geom::plane;

use super::move_order::MoveState;
use super::steering::Steering;
use crate::state::DesiredMotion;

/// The last steps onto a spot are slow, so an agent aims to be there this much sooner.
const SETTLING_SECONDS: f64 = 0.3;

/// An agent goes this much faster than it needs to, and so slower and slower. That leaves time for the
/// jostling at the goal.
const HEAD_START: f64 = 1.3;

/// The course, at the speed that ends the agent's way at the deadline.
pub(super) fn keep(
    steering: &mut Steering<'_>,
    row: usize,
    state: &MoveState,
    course: Course,
    deadline: f64,
) -> Course {
    let (traits, point) = (steering.agents.traits(row), steering.agents.point(row));
    let (stop, end) = (state.next_stop().xy(), state.spot().unwrap_or(state.goal).xy());
    let beyond = match state.order.via.get(state.leg as usize + 1..) {
        Some(via) => {
            let stops = [stop].into_iter().chain(via.iter().map(|it| it.xy())).chain([end]);
            plane::length(&stops.collect::<Vec<_>>())
        }
        None => point.distance(end) - point.distance(stop),
    };
    let way = (f64::from(course.distance) + beyond - state.order.leave.unwrap_or(0.0)).max(0.0);
    let seconds = deadline - steering.time - SETTLING_SECONDS;
    let mut speed = if seconds > 0.0 { HEAD_START * way / seconds } else { traits.max_speed }
        .min(traits.max_speed);
    if state.order.leave.is_none() {
        speed = speed.min(traits.approach_speed(way));
    }
    // At a crawl, the body would not turn to its way by itself.
    let facing = plane::angle_of(course.direction.as_dvec2()).to_degrees();
    steering.desire(row, DesiredMotion::STAND.facing(Some(facing)));
    Course { speed: speed as f32, ..course }
}
