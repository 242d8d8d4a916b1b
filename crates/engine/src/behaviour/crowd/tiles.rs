//! Walking from tile to tile: the desired velocity becomes steps along a Bresenham line, from the
//! middle of one tile to the middle of the next.

use muster_geom::{DVec2, Point, Vec2};

use crate::goal::{Steering, Task};
use crate::path::{Resort, StallTimer, Tile, TileStepper, bresenham};

const NEIGHBOURING_TILES: [Tile; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// The length of the line for an agent that has a direction and no goal.
const FREE_LINE_TILES: f64 = 6.0;
/// An agent that is pushed this far from its next tile starts afresh.
const PUSHED_OFF_TILES: f64 = 2.0;
/// An agent that has been held up for this long picks another tile.
const MAX_HELD_UP_BODY_TIMES: f64 = 4.5;
/// To keep in step, an agent changes its speed by up to this share.
const MAX_SPEED_CHANGE: f64 = 0.3;
/// On tiles, this share of the time that a tile takes is added to a body time.
const BODY_TIME_TILES: f64 = 0.1;
/// An agent that has left the tiles returns to them once it is this much nearer to its goal.
const RETURN_GAIN_TILES: f64 = 2.0;

pub(super) fn steer(steering: &mut Steering<'_>, row: usize, stepper: &mut TileStepper) {
    if steering.path(row).next_link().is_some() || walks_freely(steering, row, stepper) {
        stepper.next = None;
    } else {
        walk(steering, row, stepper);
    }
}

/// Whether the agent ignores the tiles for now: they may be too coarse for a gap, or all be taken.
fn walks_freely(steering: &Steering<'_>, row: usize, stepper: &mut TileStepper) -> bool {
    let (course, path_end) = (steering.course(row), steering.path(row).end());
    if course.direction == Vec2::ZERO || stepper.is_in_step {
        return false;
    }
    if stepper.path_end.distance(path_end) > RETURN_GAIN_TILES * stepper.side {
        (stepper.stall, stepper.path_end) = (StallTimer::default(), path_end);
    }
    let min_gain = stepper.side * if stepper.is_off_tiles { RETURN_GAIN_TILES } else { 0.5 };
    let traits = steering.agents.traits(row);
    let body_time = traits.body_time() + BODY_TIME_TILES * stepper.side / traits.speed;
    let has_gained =
        stepper.stall.update(course.distance.into(), min_gain, steering.dt / body_time);
    stepper.is_off_tiles =
        (stepper.is_off_tiles && !has_gained) || stepper.stall.calls_for(Resort::SettleForNear);
    // A swarm's member has a course only when it has broken away.
    stepper.is_off_tiles || matches!(steering.task(row), Task::InSwarm(_))
}

fn walk(steering: &mut Steering<'_>, row: usize, stepper: &mut TileStepper) {
    let (agents, side, desired) = (steering.agents, stepper.side, steering.desired_velocity(row));
    let (point, traits, path) = (agents.point(row), agents.traits(row), steering.path(row));
    let is_near = |&tile: &Tile| stepper.middle(tile).distance(point) < PUSHED_OFF_TILES * side;
    let kept = stepper.next.filter(is_near);
    if kept.is_none() && desired == DVec2::ZERO {
        return;
    }
    let tile = kept.unwrap_or(stepper.tile_of(point));
    stepper.next = Some(tile);
    let has_goal = !matches!(steering.task(row), Task::InSwarm(_) | Task::Steer(_));
    let goal = if has_goal && path.is_planned() {
        path.points().map(|point| stepper.tile_of(point)).find(|&other| other != tile)
    } else {
        let line = desired.normalize_or_zero() * FREE_LINE_TILES * side;
        Some(stepper.tile_of(stepper.middle(tile) + line))
    };
    let full_speed = if stepper.is_in_step {
        traits.speed * speed_share_in_step(steering, row, stepper)
    } else {
        desired.length().max(traits.speed / 2.0)
    };
    // The agent turns just so early that the middle of its bend is the middle of the tile.
    let turning_distance = (0.3 * full_speed * full_speed / traits.acceleration)
        .min(side / 4.0)
        .max(full_speed * steering.dt);
    let is_there = stepper.middle(tile).distance(point) < turning_distance
        || !is_walkable(steering, row, stepper.middle(tile));
    let is_stuck =
        agents.is_held_up_for(row, MAX_HELD_UP_BODY_TIMES) && steering.is_review_step(row);
    let next =
        goal.filter(|_| desired != DVec2::ZERO).and_then(|goal| match (is_there, is_stuck) {
            (true, _) => next_tile(steering, row, stepper, [tile, goal]),
            (false, true) => next_tile(steering, row, stepper, [stepper.tile_of(point), goal]),
            (false, false) => Some(tile),
        });
    if goal.is_none() && matches!(steering.task(row), Task::Go(_)) {
        return;
    }
    let target = stepper.middle(next.unwrap_or(tile));
    stepper.walked += stepper.middle(tile).distance(target);
    stepper.next = next.or(Some(tile));
    let offset = target - point;
    let speed = match next {
        Some(_) => full_speed,
        None => traits.approach_speed(offset.length()).min(full_speed),
    };
    let stands = offset.length() < 0.01 * side;
    steering
        .set_desired_velocity(row, if stands { DVec2::ZERO } else { offset.normalize() * speed });
    steering.drop_course(row);
}

/// The share of its speed at which a formation's member comes level with its neighbours.
fn speed_share_in_step(steering: &Steering<'_>, row: usize, own: &TileStepper) -> f64 {
    let walked = |stepper: &TileStepper, row: usize| {
        Some(stepper.walked - stepper.middle(stepper.next?).distance(steering.agents.point(row)))
    };
    let lag =
        |other: usize| Some(walked(steering.tile_stepper(other)?, other)? - walked(own, row)?);
    let lags = steering.group_neighbours(row).filter_map(lag);
    let (sum, count) = lags.fold((0.0, 0.0), |(sum, count), lag| (sum + lag, count + 1.0));
    1.0 + (sum / f64::max(count, 1.0) / own.side).clamp(-MAX_SPEED_CHANGE, MAX_SPEED_CHANGE)
}

/// The next tile of the agent's line, or else the free neighbouring tile that is nearest to the goal.
fn next_tile(
    steering: &Steering<'_>,
    row: usize,
    stepper: &mut TileStepper,
    [from, goal]: [Tile; 2],
) -> Option<Tile> {
    let ((ends, steps), last) = (stepper.line, stepper.tile_of(steering.path(row).end()));
    let is_on_line = bresenham(ends, steps) == from && from != ends[1];
    let (ends, steps) = if is_on_line && [goal, last].contains(&ends[1]) {
        stepper.line
    } else {
        ([from, goal], 0)
    };
    let is_free = |&tile: &Tile| {
        let middle = stepper.middle(tile);
        is_walkable(steering, row, middle) && !is_taken(steering, row, stepper, middle)
    };
    let straight = Some(bresenham(ends, steps + 1)).filter(is_free);
    let next = straight.or_else(|| {
        let distance = |tile: Tile| stepper.middle(tile).distance(stepper.middle(goal));
        let around =
            NEIGHBOURING_TILES.map(|[x, y]| [from[0].saturating_add(x), from[1].saturating_add(y)]);
        let is_onward = |&tile: &Tile| distance(tile) < distance(from) + stepper.side / 2.0;
        let free = around.into_iter().filter(is_onward).filter(is_free);
        free.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    });
    stepper.line = straight.map_or(([from; 2], 0), |_| (ends, steps + 1));
    next
}

fn is_walkable(steering: &Steering<'_>, row: usize, middle: DVec2) -> bool {
    let start = steering.agents.mesh_point(row);
    start.is_some_and(|start| steering.mesh(row).has_line_of_sight(start, Point::from(middle)))
}

/// Whether another agent is walking to the tile with this middle, or stands on it.
fn is_taken(steering: &Steering<'_>, row: usize, own: &TileStepper, middle: DVec2) -> bool {
    let agents = steering.agents;
    steering.neighbours(row).any(|other| {
        let touching = agents.traits(row).radius + agents.traits(other).radius;
        let is_on_tile = |point: DVec2| point.distance(middle) < touching;
        let Some(theirs) = steering.tile_stepper(other) else {
            return agents.location(other).is_resting && is_on_tile(agents.point(other));
        };
        let is_oncoming = agents.velocity_xy(other).dot(middle - agents.point(row)) <= 0.0;
        !(own.is_in_step && theirs.is_in_step)
            && (theirs.next.is_some_and(|next| is_on_tile(theirs.middle(next)))
                || (is_oncoming && is_on_tile(agents.point(other))))
    })
}
