//! A queue is a cost on its neck: the time that it takes to pass. Those at the back take another way
//! or another exit if that is quicker.

use std::collections::BTreeMap;

use muster_geom::{DVec2, Point, plane};

use super::neck::neck_ahead_of;
use super::steering::Steering;
use super::task::Task;
use super::{impasse, moving};
use crate::path::{Path, PathRequest};

const STEPS_PER_QUEUE_REVIEW: u64 = 32;
/// An agent that has been held up for this long is in a queue.
const QUEUEING_BODY_TIMES: f64 = 4.5;
const MAX_HEAD_SPEED_SHARE: f64 = 0.4;
/// The ground that each body takes up as it passes a neck at its cruise speed.
const PASSING_AREA_SQUARE_RADII: f64 = 11.0;
/// Another way has to take at most this share of the time, so that no one goes back and forth.
const MAX_ALTERNATIVE_SHARE: f64 = 0.85;
/// Each review sends at most this many from one queue another way, as each takes a search.
const MAX_DIVERTED_PER_REVIEW: usize = 12;
/// The head of a shorter queue can walk round whatever holds it up, unless it is beside a wall.
const MIN_OPEN_QUEUE_LENGTH: usize = 8;

struct Queue {
    neck: [DVec2; 2],
    /// Rows, from the head on.
    members: Vec<usize>,
    /// How many pass in a second.
    flow: f64,
    /// For how long no one has passed, in seconds.
    stalled_seconds: f64,
    /// How many are on their way round the neck.
    diverted: usize,
}

impl Queue {
    /// The seconds that an agent waits with this many ahead of it. A neck that has been shut for a
    /// while is expected to stay shut for as long again.
    fn wait(&self, ahead: usize) -> f64 {
        ahead as f64 / self.flow + self.stalled_seconds
    }

    fn is_at(&self, [left, right]: [DVec2; 2]) -> bool {
        let [a, b] = self.neck;
        a.midpoint(b).distance(left.midpoint(right)) < 0.5 * (a.distance(b) + left.distance(right))
    }

    fn is_crossed_by(&self, start: DVec2, path: &Path) -> bool {
        let mut legs = [start].into_iter().chain(path.points()).zip(path.points());
        legs.any(|leg| plane::segments_meet(leg, self.neck.into()))
    }
}

pub(super) fn review(steering: &mut Steering<'_>) {
    if !steering.step.is_multiple_of(STEPS_PER_QUEUE_REVIEW) || !steering.has_courses {
        return;
    }
    let mut queues = find_queues(steering);
    let mut bound_for: Vec<(Point, usize)> = Vec::new();
    for row in 0..steering.agents.len() {
        if let Some(barrier) = steering.path(row).barrier() {
            match queues.iter_mut().find(|queue| queue.is_at(barrier)) {
                Some(queue) => queue.diverted += 1,
                None => steering.clear_path(row),
            }
        }
        if let Task::Go(state) = steering.task(row)
            && !state.order.other_goals.is_empty()
        {
            *count_for(&mut bound_for, state.goal) += 1;
        }
    }
    for queue in &queues {
        let last_first = queue.members.iter().copied().enumerate().rev();
        for (diverted, (ahead, row)) in
            (queue.diverted..).zip(last_first.take(MAX_DIVERTED_PER_REVIEW))
        {
            if !divert(steering, row, (queue, ahead, diverted), &queues, &mut bound_for) {
                break;
            }
        }
    }
}

fn count_for(counts: &mut Vec<(Point, usize)>, goal: Point) -> &mut usize {
    let index = counts.iter().position(|(known, _)| *known == goal).unwrap_or(counts.len());
    counts.extend((index == counts.len()).then_some((goal, 0)));
    &mut counts[index].1
}

/// Also counts this review's time for each agent that is held up.
fn find_queues(steering: &mut Steering<'_>) -> Vec<Queue> {
    let agents = steering.agents;
    let waits = |&row: &usize| {
        matches!(steering.task(row), Task::Go(state) if !state.is_settled
            && (agents.is_held_up_for(row, QUEUEING_BODY_TIMES) || state.is_barred()))
    };
    let mut rows: Vec<usize> = (0..agents.len()).filter(waits).collect();
    let distance = |steering: &Steering<'_>, row: usize| steering.course(row).distance;
    rows.sort_by(|&a, &b| distance(steering, a).total_cmp(&distance(steering, b)));
    // Each agent joins the queue of its neighbour that is nearest to the same goal.
    let (mut head_of, mut by_head) =
        (vec![None; agents.len()], BTreeMap::<usize, Vec<usize>>::new());
    for row in rows {
        let is_ahead = |&other: &usize| {
            head_of[other].is_some() && steering.course(other).goal == steering.course(row).goal
        };
        let first = steering
            .neighbours(row)
            .filter(is_ahead)
            .min_by(|&a, &b| distance(steering, a).total_cmp(&distance(steering, b)));
        let head = first.and_then(|first| head_of[first]).unwrap_or(row);
        head_of[row] = Some(head);
        by_head.entry(head).or_default().push(row);
        impasse::update(steering, row, head, STEPS_PER_QUEUE_REVIEW);
    }
    let mut queues: Vec<Queue> = Vec::new();
    for (first, members) in by_head {
        // The first may be through the neck already, as its clock takes a while to run down.
        let is_slow = |&row: &usize| {
            agents.velocity_xy(row).length() < MAX_HEAD_SPEED_SHARE * agents.traits(row).speed
        };
        let head = members.iter().copied().find(is_slow).unwrap_or(first);
        let is_hemmed_in = members.len() >= MIN_OPEN_QUEUE_LENGTH
            || !steering.walls(head).is_empty()
            || steering.path(head).next_link().is_some();
        let Some(neck) = is_hemmed_in.then(|| neck_ahead_of(steering, head)).flatten() else {
            continue;
        };
        let (traits, Task::Go(state)) = (agents.traits(head), steering.task(head)) else {
            continue;
        };
        let stalled_seconds = state.stall().elapsed() * traits.body_time();
        if let Some(queue) = queues.iter_mut().find(|queue| {
            queue.is_at(neck)
                && steering.course(queue.members[0]).goal == steering.course(head).goal
        }) {
            queue.members.extend(members);
            queue.stalled_seconds = queue.stalled_seconds.min(stalled_seconds);
        } else {
            let flow = neck[0].distance(neck[1]) * traits.speed
                / (PASSING_AREA_SQUARE_RADII * traits.radius * traits.radius);
            queues.push(Queue { neck, members, flow, stalled_seconds, diverted: 0 });
        }
    }
    for queue in &mut queues {
        queue.members.sort_by(|&a, &b| distance(steering, a).total_cmp(&distance(steering, b)));
    }
    queues
}

/// Sends an agent round its queue's neck or to another of its goals, and tells whether either is
/// quicker. Those who have left the queue, or are bound for that goal, are taken to queue as well.
fn divert(
    steering: &mut Steering<'_>,
    row: usize,
    (queue, ahead, diverted): (&Queue, usize, usize),
    queues: &[Queue],
    bound_for: &mut Vec<(Point, usize)>,
) -> bool {
    let Task::Go(state) = &mut steering.tasks[row] else { return false };
    let Some(request) = PathRequest::of(&steering.context, row, state.crowd_at_stop()) else {
        return false;
    };
    let (point, speed) = (request.mesh_point.point, steering.context.agents.traits(row).speed);
    let (path, planner) = (&mut steering.paths.of_agent[row], &mut steering.paths.planner);
    let to_neck = point.distance(queue.neck[0].midpoint(queue.neck[1])) / speed;
    let delay = queue.wait(ahead) - to_neck;
    let distance = path.distance_from(point);
    let mut best_seconds = distance / speed + MAX_ALTERNATIVE_SHARE * delay;
    // One that is nearly there settles for where it is, and a new path would restart that wait.
    if delay <= 0.0 || moving::is_near_end(path, distance, request.radius) {
        return false;
    }
    let other_goals = state
        .order
        .other_goals
        .iter()
        .filter(|&&goal| goal != state.goal && state.is_on_last_leg());
    let round = (state.next_stop(), Some(queue.neck), diverted);
    let options: Vec<_> =
        other_goals.map(|&goal| (goal, None, *count_for(bound_for, goal))).chain([round]).collect();
    let mut best = None;
    for (goal, barrier, rivals) in options {
        let Some(trial) = planner.try_path(&request, goal, barrier, best_seconds * speed) else {
            continue;
        };
        let crossed = queues.iter().filter(|other| other.is_crossed_by(point, &trial));
        let waits = crossed.map(|other| other.wait(other.members.len())).sum::<f64>();
        let walk = trial.distance_from(point) / speed;
        let seconds = walk + (waits.max(rivals as f64 / queue.flow) - 0.5 * walk).max(0.0);
        if seconds < best_seconds && trial.shortfall() <= state.reach(request.radius) {
            (best_seconds, best) = (seconds, Some((goal, trial)));
        }
    }
    let Some((goal, trial)) = best else { return false };
    if trial.barrier().is_none() {
        *count_for(bound_for, state.goal) -= 1;
        *count_for(bound_for, goal) += 1;
        state.turn_to(goal);
    }
    (*path, state.extras_mut().stall) = (trial, Default::default());
    true
}
