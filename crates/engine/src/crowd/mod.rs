//! How agents move who are not in ranks: each after its own task.

mod curve;
mod detour;
pub(crate) mod gathering;
mod manners;
mod pursuit;
mod rounds;
mod stroll;
pub(crate) mod tiles;
mod trip;

use muster_geom::DVec2;

pub(crate) use self::manners::{Bearing, among_others};
pub(crate) use self::pursuit::on_track;
pub(crate) use self::rounds::Rounds;
pub(crate) use self::stroll::Stroll;
pub(crate) use self::tiles::Tread;
use crate::groups::Groups;
use crate::quarry::Quarry;
use crate::step::Steering;
use crate::task::Task;

pub(crate) fn steer(groups: &Groups, steering: &mut Steering<'_>) {
    detour::forget_cleared_jams(steering);
    for row in 0..steering.agents.len() {
        if !matches!(
            steering.agents.task[row],
            Task::Stand | Task::Ranks | Task::Flock(_) | Task::Herd(_)
        ) {
            let task = std::mem::take(&mut steering.agents.task[row]);
            steering.agents.task[row] = carry_out(groups, steering, row, task);
        }
    }
    for row in 0..steering.agents.len() {
        if steering.bearings[row].ahead != DVec2::ZERO {
            steering.wishes[row].velocity = manners::among_others(steering, row);
            detour::consider(steering, row);
        }
    }
}

/// Returns the task that the agent has next.
fn carry_out(groups: &Groups, steering: &mut Steering<'_>, row: usize, mut task: Task) -> Task {
    match &mut task {
        Task::Stand | Task::Ranks | Task::Flock(_) | Task::Herd(_) => {}
        Task::Drive(shepherd) => {
            if groups.get(shepherd.herd).map_or(true, |herd| herd.members.is_empty()) {
                shepherd.is_done = true;
            }
        }
        Task::Patrol(rounds) => {
            steering.bearings[row] = rounds.pursue(steering, row).unwrap_or_default()
        }
        Task::Go(trip) => {
            steering.bearings[row] = trip::pursue(steering, row, trip).unwrap_or_default()
        }
        Task::Wander(stroll) => {
            steering.bearings[row] = stroll.pursue(steering, row).unwrap_or_default()
        }
        Task::Steer(velocity) => steering.wishes[row].velocity = *velocity,
        Task::Follow { quarry, distance, prey } => match quarry.find(steering, groups, row, prey) {
            Some(leader) if leader != row => {
                steering.wishes[row].velocity = pursuit::follow(steering, row, leader, *distance)
            }
            None if matches!(quarry, Quarry::Agent(_)) => return Task::Stand,
            _ => {}
        },
        Task::Track { keys, offset } => {
            steering.wishes[row].velocity = pursuit::track(steering, row, keys, *offset)
        }
    }
    task
}
