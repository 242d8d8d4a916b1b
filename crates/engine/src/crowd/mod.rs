//! How agents move who are not in ranks: each after its own task.

mod detour;
pub(crate) mod gathering;
mod manners;
mod pursuit;
mod trip;

use muster_geom::DVec2;

pub(crate) use self::manners::Bearing;
use crate::step::Steering;
use crate::task::Task;

pub(crate) fn steer(steering: &mut Steering<'_>) {
    for row in 0..steering.agents.len() {
        if !matches!(steering.agents.task[row], Task::Stand | Task::Ranks) {
            let task = std::mem::take(&mut steering.agents.task[row]);
            steering.agents.task[row] = carry_out(steering, row, task);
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
fn carry_out(steering: &mut Steering<'_>, row: usize, mut task: Task) -> Task {
    match &mut task {
        Task::Stand | Task::Ranks => {}
        Task::Go(trip) => {
            steering.bearings[row] = trip::pursue(steering, row, trip).unwrap_or_default()
        }
        Task::Steer(velocity) => steering.wishes[row].velocity = *velocity,
        Task::Follow { leader, distance } => {
            let Ok(leader) = steering.agents.row_of(*leader) else { return Task::Stand };
            steering.wishes[row].velocity = pursuit::follow(steering, row, leader, *distance);
        }
        Task::Track { keys, offset } => {
            steering.wishes[row].velocity = pursuit::track(steering, row, keys, *offset)
        }
    }
    task
}
