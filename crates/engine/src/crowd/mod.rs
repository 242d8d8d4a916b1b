//! How agents move who are not in ranks: each after its own task.

mod manners;
mod pursuit;
mod trip;

use muster_geom::DVec2;

use crate::step::Steering;
use crate::task::Task;

pub(crate) fn steer(steering: &mut Steering<'_>) {
    for row in 0..steering.agents.len() {
        let mut task = std::mem::take(&mut steering.agents.task[row]);
        steering.wishes[row].velocity = match &mut task {
            Task::Ranks => DVec2::ZERO,
            Task::Stand => manners::make_way(steering, row),
            Task::Go(trip) => trip::pursue(steering, row, trip),
            Task::Steer(velocity) => *velocity,
            Task::Follow { leader, distance } => pursuit::follow(steering, row, *leader, *distance),
            Task::Track { keys, offset } => pursuit::track(steering, row, keys, *offset),
        };
        let is_abandoned =
            matches!(task, Task::Follow { leader, .. } if steering.agents.row_of(leader).is_err());
        steering.agents.task[row] = if is_abandoned { Task::Stand } else { task };
    }
}
