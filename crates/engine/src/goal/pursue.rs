//! The pass over all agents in which their own tasks become courses and desired motion.

use muster_avoid::parallel::{self, CHUNK_ROWS};
use muster_avoid::{Avoidance, Mover, izip};

use super::move_order::MoveState;
use super::steering::Steering;
use super::task::{Activity, Task};
use super::{gathering, moving, party, queues, surround};
use crate::path::{Cruise, Path, PathPlanner, Paths};
use crate::state::{Compliance, Context, DesiredMotion};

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
    party::keep_together(steering);
    queues::review(steering);
    surround::deal_places(steering);
}

/// Returns the rows of the agents that have something to decide.
fn walk_on(steering: &mut Steering<'_>) -> Vec<usize> {
    let Steering {
        context,
        tasks,
        paths,
        movers,
        desired,
        active_chunks,
        busy_chunks,
        avoidance,
        ..
    } = steering;
    let Paths { of_agent: paths, planner, .. } = &mut **paths;
    let pass = WalkingPass { context: *context, tasks, planner, avoidance };
    let chunks = izip!(
        paths.chunks_mut(CHUNK_ROWS),
        movers.chunks_mut(CHUNK_ROWS),
        desired.chunks_mut(CHUNK_ROWS),
        &mut **busy_chunks
    );
    let chunks = parallel::map(chunks, |index, (paths, movers, desired, is_busy)| {
        let mut chunk =
            WalkingChunk { first: index * CHUNK_ROWS, paths, movers, desired, has_courses: false };
        if !*is_busy {
            return (Vec::new(), false);
        }
        let mut rows = pass.cruise(&mut chunk);
        pass.prefetch(&chunk, &rows);
        rows.retain(|&row| !pass.walk_on(&mut chunk, row));
        let mut locations = context.agents.locations()[chunk.first..].iter().take(CHUNK_ROWS);
        *is_busy = active_chunks[index]
            || chunk.has_courses
            || !rows.is_empty()
            || locations.any(|it| !it.is_resting);
        (rows, chunk.has_courses)
    });
    steering.has_courses = chunks.iter().any(|(_, has_courses)| *has_courses);
    chunks.into_iter().flat_map(|(deciding, _)| deciding).collect()
}

struct WalkingPass<'a> {
    context: Context<'a>,
    tasks: &'a [Task],
    planner: &'a PathPlanner,
    avoidance: &'a Avoidance,
}

/// The columns of the rows from `first` on.
struct WalkingChunk<'a> {
    first: usize,
    paths: &'a mut [Path],
    movers: &'a mut [Mover],
    desired: &'a mut [DesiredMotion],
    has_courses: bool,
}

impl WalkingPass<'_> {
    /// Deals with the agents whose tasks need no look, and returns the rows of the others.
    fn cruise(&self, chunk: &mut WalkingChunk<'_>) -> Vec<usize> {
        let (mut others, mut has_courses, first) =
            (Vec::with_capacity(CHUNK_ROWS / 4), false, chunk.first);
        for (row, path, mover, desired, task, (location, traits, point, tick)) in izip!(
            first..,
            &*chunk.paths,
            &mut *chunk.movers,
            &mut *chunk.desired,
            &self.tasks[first..],
            self.context.agents_from(first)
        ) {
            *desired = DesiredMotion::STAND;
            match task {
                Task::Go(_) => match path.cruise.course((point, location), tick, traits.speed) {
                    Some(course) => {
                        (desired.seniority, has_courses) = (path.cruise.seniority, true);
                        desired.take_course(mover, course);
                    }
                    None => others.push(row),
                },
                Task::InFormation | Task::InSquad(_) => {
                    desired.compliance = Compliance::InFormation
                }
                Task::Stand if location.has_just_moved && location.polygon.is_some() => {
                    others.push(row)
                }
                Task::Stand | Task::InSwarm(_) => {}
                _ => others.push(row),
            }
        }
        chunk.has_courses = has_courses;
        others
    }

    /// Orders and corridors are scattered in memory, and a loop this short lets many cache misses overlap.
    fn prefetch(&self, chunk: &WalkingChunk<'_>, rows: &[usize]) {
        let touch = |bits: u64, &row: &usize| match &self.tasks[row] {
            Task::Go(state) => {
                let order = state.goal.x().to_bits() | u64::from(state.is_settled);
                bits | order | chunk.paths[row - chunk.first].touch()
            }
            _ => bits,
        };
        std::hint::black_box(rows.iter().fold(0, touch));
    }

    /// Tells whether the agent walks on or sleeps, and so has nothing to decide.
    fn walk_on(&self, chunk: &mut WalkingChunk<'_>, row: usize) -> bool {
        let Task::Go(state) = &self.tasks[row] else { return false };
        let (index, agents) = (row - chunk.first, self.context.agents);
        let (path, desired, location) =
            (&mut chunk.paths[index], &mut chunk.desired[index], agents.location(row));
        (desired.seniority, desired.compliance) = state.priority();
        path.cruise = Cruise::NONE;
        if state.is_settled {
            return location.is_resting && moving::can_sleep(state, path);
        }
        let wants_to_trade = || {
            gathering::trading_partner((agents, self.avoidance, self.tasks), row, state).is_some()
        };
        let course = location.polygon.and_then(|_| {
            moving::walk_on((&self.context, self.planner), row, state, path, wants_to_trade)
        });
        chunk.has_courses |= course.is_some();
        course.map(|course| desired.take_course(&mut chunk.movers[index], course)).is_some()
    }
}
