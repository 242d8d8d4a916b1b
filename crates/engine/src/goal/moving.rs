//! One step of a `go` order: walking to the goal, and knowing when the agent is there.

use muster_avoid::Course;
use muster_geom::{DVec2, Point, Vec2};

use super::move_order::MoveState;
use super::steering::Steering;
use super::task::{Activity, Task};
use super::{curve, gathering, making_way};
use crate::path::{Cruise, Path, PathPlanner, PathRequest, Resort, StallTimer, nearest_reachable};
use crate::state::{Context, DesiredMotion, STEPS_PER_REPLAN};
use crate::types::EventKind;

/// An agent this near to the end of its path has reached it.
const ON_THE_SPOT_RADII: f64 = 0.05;
/// A settled agent that is pushed this far walks back.
const DISPLACED_RADII: f64 = 0.3;
/// An agent settles behind a settled one once their gap is this small.
const SETTLING_GAP_RADII: f64 = 0.6;
/// A held-up agent this near to the end of its path may settle for where it is.
pub(super) const NEAR_RADII: f64 = 6.0;
/// There, getting this much nearer counts as progress.
const MIN_NEAR_GAIN_RADII: f64 = 0.5;
/// An agent that is blocked at a gap too narrow for it waits this far from the gap.
const STANDOFF_RADII: f64 = 3.0;
/// Two walls make a notch if the cosine between their directions is below this.
const NOTCH_COSINE: f64 = 0.9;

/// Whether a settled agent at rest has nothing to reconsider.
#[inline]
pub(super) fn can_sleep(state: &MoveState, path: &Path) -> bool {
    let may_choose_again = state.is_blocked && !state.order.other_goals.is_empty();
    !(may_choose_again || path.is_stale())
}

/// The course of an agent on the mesh that has nothing to decide in this step, and a cruise for the steps
/// to come. This touches no other agent, so it can run on any thread.
#[inline]
pub(super) fn walk_on(
    (context, planner): (&Context<'_>, &PathPlanner),
    row: usize,
    state: &MoveState,
    path: &mut Path,
    wants_to_trade: impl FnOnce() -> bool,
) -> Option<Course> {
    let (order, traits, point) =
        (&*state.order, context.agents.traits(row), context.agents.point(row));
    if state.is_blocked || state.has_arrived || order.width.is_some() || order.is_timed {
        return None;
    }
    if planner.is_review_due(path, context.tick(row), point, traits.radius) {
        let request = PathRequest::of(context, row, crowd_on_path(state))?;
        if (state.has_fanned_out && wants_to_trade())
            || !passes_review(planner, state, path, &request)
        {
            return None;
        }
    }
    let course = path.course(point, path.waypoint(), traits.speed);
    let is_in_crowd = !state.is_on_last_leg() || (order.is_goal_shared && state.extras.is_none());
    let crowd_width = if is_in_crowd { 2.0 * order.crowd_radius } else { 0.0 };
    let exit = order.leave.filter(|_| state.is_on_last_leg());
    let deciding_distance = exit.unwrap_or(crowd_width) + 8.0 * traits.radius;
    let free_distance = (path.end().distance(point) - deciding_distance)
        .min(f64::from(course.distance) - traits.braking_distance());
    (free_distance > 0.0 && path.shortfall() == 0.0).then(|| {
        let cruise = Cruise::new(
            [point, path.waypoint()],
            course,
            [free_distance, traits.radius],
            state.priority().0,
        );
        let has_more_to_do = state.spot().is_some() || path.is_stale();
        path.cruise = if has_more_to_do { cruise.ending_at_every_review() } else { cruise };
        course
    })
}

fn passes_review(
    planner: &PathPlanner,
    state: &MoveState,
    path: &mut Path,
    request: &PathRequest<'_>,
) -> bool {
    // Now and then a held-up agent checks whether the agents ahead have settled.
    if request.is_held_up && request.tick.is_every(STEPS_PER_REPLAN) {
        return false;
    }
    let is_path_good =
        !planner.is_raycast_due(path, request) || planner.repair(path, request, state.next_stop());
    let may_fan_out = state.is_on_last_leg() && !state.has_fanned_out;
    is_path_good && !(may_fan_out && gathering::is_time_to_fan_out(state, path, request))
}

/// The radius of the crowd that shares the agent's path.
fn crowd_on_path(state: &MoveState) -> Option<f64> {
    state.crowd_at_stop().filter(|_| !state.has_fanned_out)
}

/// The agent's course; none while it stands.
pub(super) fn pursue(
    steering: &mut Steering<'_>,
    row: usize,
    state: &mut MoveState,
) -> Option<Course> {
    let (traits, point) = (steering.agents.traits(row), steering.agents.point(row));
    if state.is_on_last_leg() && is_at_exit(steering, row, state) {
        steering.leave(row);
    }
    if state.has_fanned_out && !state.is_settled && steering.is_review_step(row) {
        gathering::trade_spots(steering, row, state);
    }
    if state.order.is_return && !state.is_settled && steering.is_review_step(row) {
        making_way::trade_homes(steering, row, state);
    }
    curve::advance(steering, row, state);
    let waypoint = steering.next_waypoint(row, state.next_stop(), crowd_on_path(state))?;
    let path = steering.path(row);
    let (course, distance) =
        (path.course(point, waypoint, traits.speed), path.distance_from(point));
    if !state.is_on_last_leg() {
        let passing_distance = match state.lane_point() {
            Some(_) => 2.0 * traits.radius,
            None => state.order.crowd_radius + traits.radius,
        };
        if path.is_straight() && distance < passing_distance {
            state.pass_stop();
            steering.clear_path(row);
        }
        return Some(course);
    }
    if !(state.has_fanned_out || state.order.is_return) {
        update_blocked(steering, row, state);
        if steering.is_review_step(row)
            && let Some(request) = PathRequest::of(steering, row, None)
            && gathering::is_time_to_fan_out(state, steering.path(row), &request)
        {
            state.has_fanned_out = true;
            steering.clear_path(row);
        }
    }
    let standoff = state.extras.as_ref().filter(|_| state.is_blocked).map_or(0.0, |it| it.standoff);
    let depth = f64::from(standoff) - distance;
    let distance = (-depth).max(0.0);
    let is_in_the_gap = state.is_settled && depth > DISPLACED_RADII * traits.radius;
    state.extras.iter_mut().for_each(|extras| extras.is_in_the_gap = is_in_the_gap);
    if is_in_the_gap {
        steering.desire(row, DesiredMotion::at(out_of_the_gap(steering, row, course, depth)));
        return None;
    }
    let makes_way =
        state.has_arrived && !state.is_settled && making_way::update(steering, row, state);
    if makes_way || update_settled(steering, row, state, distance, course.direction.as_dvec2()) {
        let aside = if makes_way { making_way::sidestep(steering, row) } else { DVec2::ZERO };
        // A vehicle would have to park anew, which only an order is worth.
        let facing = if traits.turn_radius > 0.0 { state.order.facing } else { state.facing() };
        steering.desire(row, DesiredMotion::at(aside).facing(facing));
        return None;
    }
    let walks_through_exit =
        !state.is_blocked && state.order.leave.is_some_and(|exit| exit > traits.radius);
    let speed = if walks_through_exit {
        traits.speed
    } else {
        traits.approach_speed(distance).min(traits.speed)
    };
    Some(Course { speed: speed as f32, ..course })
}

/// The velocity at which an agent backs out by `depth` metres. Passers-by would else wedge it in.
fn out_of_the_gap(steering: &Steering<'_>, row: usize, course: Course, depth: f64) -> DVec2 {
    let traits = steering.agents.traits(row);
    let off_walls: Vec2 = steering.walls(row).iter().map(|wall| wall.normal).sum();
    let direction = (off_walls - course.direction).normalize_or_zero().as_dvec2();
    direction * traits.approach_speed(depth).min(traits.speed)
}

fn is_at_exit(steering: &Steering<'_>, row: usize, state: &MoveState) -> bool {
    let (agents, path, traits) = (steering.agents, steering.path(row), steering.agents.traits(row));
    let is_on_its_storey =
        || path.end_z().is_some_and(|z| (z - agents.xyz(row).z).abs() < traits.height);
    state.order.leave.is_some_and(|exit| agents.point(row).distance(state.goal.xy()) <= exit)
        && (!steering.mesh(row).is_level()
            || (path.shortfall() <= state.reach(traits.radius) && is_on_its_storey()))
}

fn update_blocked(steering: &mut Steering<'_>, row: usize, state: &mut MoveState) {
    let is_blocked =
        steering.path(row).shortfall() > state.reach(steering.agents.traits(row).radius);
    if is_blocked
        && !state.order.other_goals.is_empty()
        && (!state.is_blocked || steering.is_replan_step(row))
        && takes_another_goal(steering, row, state)
    {
        return;
    }
    if is_blocked != state.is_blocked {
        (state.is_blocked, state.is_settled, state.has_arrived) = (is_blocked, false, false);
        if is_blocked {
            let standoff = if ends_in_a_notch(steering, row) { STANDOFF_RADII } else { 0.0 };
            state.extras_mut().standoff = (standoff * steering.agents.traits(row).radius) as f32;
            steering.report(row, EventKind::Blocked);
        }
    }
}

/// Whether walls close in on the end of the agent's path from both sides, as at a narrow gap.
fn ends_in_a_notch(steering: &Steering<'_>, row: usize) -> bool {
    let (mesh, path) = (steering.mesh(row), steering.path(row));
    let Some(end) = mesh.nearest_mesh_point(Point::on(path.end(), path.end_z()), None) else {
        return false;
    };
    let mut directions = Vec::new();
    mesh.walls_near(end, ON_THE_SPOT_RADII * mesh.body().radius(), |[from, to], _| {
        directions.push((to - from).normalize_or_zero());
    });
    directions.iter().any(|a| directions.iter().any(|b| a.dot(*b) < NOTCH_COSINE))
}

/// Turns to the nearest of the order's goals that is not cut off, if there is one.
fn takes_another_goal(steering: &mut Steering<'_>, row: usize, state: &mut MoveState) -> bool {
    let Some(start) = steering.agents.mesh_point(row) else { return false };
    let (mesh, reach) = (steering.mesh(row), state.reach(steering.agents.traits(row).radius));
    let is_reachable = |&&goal: &&Point| nearest_reachable(mesh, start, goal).1 <= reach;
    let distance = |goal: &Point| goal.xy().distance(start.point);
    let reachable = state.order.other_goals.iter().filter(is_reachable);
    let Some(&goal) = reachable.min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
        return false;
    };
    state.turn_to(goal);
    steering.clear_path(row);
    true
}

/// Tells whether the agent stands at the end of its path, and reports its arrival.
fn update_settled(
    steering: &mut Steering<'_>,
    row: usize,
    state: &mut MoveState,
    distance: f64,
    ahead: DVec2,
) -> bool {
    let (traits, radius) = (steering.agents.traits(row), steering.agents.traits(row).room());
    if state.is_settled {
        // A body that cannot step aside would have to drive off to get back.
        let slack = if traits.sidestep == 0.0 { traits.length } else { DISPLACED_RADII * radius };
        state.is_settled = distance < f64::from(state.settled_distance) + slack;
        return state.is_settled;
    }
    let is_on_spot = distance < ON_THE_SPOT_RADII * radius && steering.path(row).is_straight();
    let is_near = is_near_end(steering.path(row), distance, radius);
    if is_near && steering.agents.is_held_up_for(row, 0.0) {
        state.extras_mut().stall.update(
            distance,
            MIN_NEAR_GAIN_RADII * radius,
            steering.body_dt(row),
        );
    }
    // An agent that has arrived once gives up wherever it is stalled.
    let gives_up = (is_near || state.has_arrived) && state.stall().calls_for(Resort::SettleForNear);
    if !(is_on_spot || gives_up || is_behind_settled_agent(steering, row, state, ahead)) {
        return false;
    }
    (state.is_settled, state.settled_distance) = (true, distance as f32);
    // Else two whose places are taken would push each other in turns for ever.
    if gives_up && state.order.is_return {
        (state.goal, state.settled_distance) = (steering.agents.feet(row), 0.0);
        steering.clear_path(row);
    }
    state.extras.iter_mut().for_each(|extras| extras.stall = StallTimer::default());
    if !state.is_blocked {
        if state.order.leave.is_some() {
            steering.leave(row);
        } else if !std::mem::replace(&mut state.has_arrived, true) {
            steering.report(row, EventKind::Arrived);
        }
    }
    true
}

/// Whether a held-up agent with `distance` metres to go may settle for where it is.
pub(super) fn is_near_end(path: &Path, distance: f64, radius: f64) -> bool {
    distance < NEAR_RADII * radius && path.next_link().is_none()
}

/// Whether an agent whose path has the same end has settled right ahead.
fn is_behind_settled_agent(
    steering: &Steering<'_>,
    row: usize,
    state: &MoveState,
    ahead: DVec2,
) -> bool {
    if state.order.leave.is_some() && !state.is_blocked {
        return false;
    }
    let agents = steering.agents;
    let (point, traits) = (agents.point(row), agents.traits(row));
    steering.neighbours(row).any(|other| {
        if !matches!(steering.task(other), Task::Go(theirs) if theirs.is_settled) {
            return false;
        }
        let (offset, touching) =
            (agents.point(other) - point, traits.radius + agents.traits(other).radius);
        let braking = agents.velocity_xy(row).length_squared() / (2.0 * traits.acceleration);
        steering.path(other).end().distance(steering.path(row).end()) < 0.9 * touching
            && offset.length() < touching + SETTLING_GAP_RADII * traits.radius + braking
            && offset.dot(ahead) > 0.7 * offset.length()
    })
}
