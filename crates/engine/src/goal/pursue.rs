//! The pass over all agents in which their own tasks become courses and desired motion.

use muster_avoid::izip;
use muster_avoid::parallel::{self, CHUNK_ROWS};

use super::move_order::MoveState;
use super::steering::Steering;
use super::task::{Activity, Task};
use super::{gathering, moving, queues, surround};
use crate::path::{Path, Paths};
use crate::state::{Compliance, DesiredMotion};

/// Starts every agent's desired motion afresh. Most agents only walk on, which runs in parallel. The
/// rest decide something that touches other agents, and run in the order of their rows.
pub(crate) fn pursue_tasks(steering: &mut Steering<'_>) {
    for row in walk_on(steering) {
        let mut task = std::mem::take(&mut steering.tasks[row]);
        if matches!(task, Task::Stand) {
            let home = steering.agents.xyz(row) - steering.agents.velocity(row) * steering.dt;
            task = Task::Go(MoveState::returning_to(home.to_array().into()));
        }
        if let Some(activity) = task.activity_mut() {
            if let Some(course) = activity.pursue(steering, row) {
                steering.set_course(row, course);
            }
            let desired = &mut steering.desired[row];
            (desired.seniority, desired.compliance) = activity.priority();
        }
        steering.tasks[row] = task;
    }
    queues::review(steering);
    surround::deal_places(steering);
}

/// Returns the rows of the agents that have something to decide.
fn walk_on(steering: &mut Steering<'_>) -> Vec<usize> {
    let Steering { context, tasks, paths, movers, desired, active_chunks, avoidance, .. } =
        steering;
    let Paths { of_agent: paths, planner, .. } = &mut **paths;
    let (context, tasks, planner) = (&*context, &**tasks, &*planner);
    let surroundings = (context.agents, &**avoidance, tasks);
    let chunks = izip!(
        paths.chunks_mut(CHUNK_ROWS),
        movers.chunks_mut(CHUNK_ROWS),
        desired.chunks_mut(CHUNK_ROWS)
    );
    let chunks = parallel::map(chunks, |chunk, (paths, movers, desired)| {
        let (mut deciding, mut has_courses, first) = (Vec::new(), false, chunk * CHUNK_ROWS);
        if active_chunks[chunk] {
            Path::prefetch(paths);
        }
        for (row, path, mover, desired, task, (location, traits, point, tick)) in
            izip!(first.., paths, movers, desired, &tasks[first..], context.agents_from(first))
        {
            *desired = DesiredMotion::STAND;
            match task {
                Task::Stand if location.has_just_moved && location.polygon.is_some() => {
                    deciding.push(row)
                }
                Task::Stand | Task::InSwarm(_) => {}
                Task::InFormation => desired.compliance = Compliance::InFormation,
                Task::Go(state) if state.is_settled => {
                    (desired.seniority, desired.compliance) = state.priority();
                    if !(location.is_resting && moving::can_sleep(state, path)) {
                        deciding.push(row);
                    }
                }
                Task::Go(state) if location.polygon.is_some() => {
                    (desired.seniority, desired.compliance) = state.priority();
                    match moving::walk_on(
                        (context, planner),
                        (row, tick, traits, point),
                        state,
                        path,
                        || gathering::trading_partner(surroundings, row, state).is_some(),
                    ) {
                        Some(course) => {
                            desired.take_course(mover, course);
                            has_courses = true;
                        }
                        None => deciding.push(row),
                    }
                }
                _ => deciding.push(row),
            }
        }
        (deciding, has_courses)
    });
    steering.has_courses = chunks.iter().any(|(_, has_courses)| *has_courses);
    chunks.into_iter().flat_map(|(deciding, _)| deciding).collect()
}
