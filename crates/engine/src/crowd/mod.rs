//! How agents move who are not in ranks: each after its own task.

mod conduct;
mod curve;
mod detour;
pub(crate) mod gathering;
mod impasse;
mod pursuit;
mod rounds;
mod stroll;
pub(crate) mod tiles;
mod trip;

use muster_avoid::parallel::{self, CHUNK_ROWS, Entries};
use muster_avoid::{Course, GoalKey, izip};
use muster_geom::DVec2;

pub(crate) use self::conduct::{Conduct, apply_crowd_rules};
pub(crate) use self::pursuit::{Pursuit, Track, on_track};
pub(crate) use self::rounds::Rounds;
pub(crate) use self::stroll::Stroll;
pub(crate) use self::tiles::Tread;
use crate::groups::Groups;
use crate::routing::Way;
use crate::spec::FollowTarget;
use crate::step::{Steering, Wish};
use crate::task::Task;

/// The bearing of one who is at `point` on a way, and walks towards `aim`.
#[inline]
pub(crate) fn bearing(way: &Way, point: DVec2, aim: DVec2, speed: f64) -> Course {
    let ahead = (aim - point).as_vec2();
    Course {
        // Zero at its aim, without the tests that make `normalize_or_zero` slow.
        direction: ahead / (ahead.length_squared() + 1e-30).sqrt(),
        speed: speed as f32,
        distance: way.distance_from(point) as f32,
        goal: GoalKey::at(way.end()),
    }
}

/// Starts every agent's wish afresh. Most only walk on, which threads can see to; the rest decide
/// something that touches others, and take their turns.
pub(crate) fn steer(groups: &Groups, steering: &mut Steering<'_>) {
    let mut jams = detour::Jams::default();
    for row in walk_on(steering) {
        jams.forget_if_cleared(steering, row);
        let mut task = std::mem::take(&mut steering.agents.task[row]);
        let bearing = carry_out(groups, steering, row, &mut task);
        steering.agents.task[row] = task;
        if let Some(bearing) = bearing {
            steering.set_bearing(row, bearing);
        }
    }
}

/// Returns the rows of those who have something to decide.
fn walk_on(steering: &mut Steering<'_>) -> Vec<usize> {
    let mut ways = std::mem::take(&mut steering.agents.way);
    let Steering { agents, terrain, router, movers, wishes, underway, .. } = steering;
    let (agents, terrain, router) = (&**agents, &**terrain, &**router);
    let parts = izip!(
        ways.chunks_mut(CHUNK_ROWS),
        movers.chunks_mut(CHUNK_ROWS),
        wishes.chunks_mut(CHUNK_ROWS)
    );
    let parts = parallel::map(parts, |part, (ways, movers, wishes)| {
        let (mut deciding, mut has_bearings, first) = (Vec::new(), false, part * CHUNK_ROWS);
        if underway[part] {
            Way::warm_up(ways);
        }
        let standings = izip!(
            &agents.footing[first..],
            agents.traits.starting_at(first),
            &agents.position[first..],
            &agents.lot[first..]
        );
        for (row, way, mover, wish, task, (footing, traits, position, &lot)) in
            izip!(first.., ways, movers, wishes, &agents.task[first..], standings)
        {
            *wish = Wish::default();
            match task {
                Task::Stand | Task::Ranks | Task::Flock(_) | Task::Herd(_) => {}
                Task::Go(trip) if trip.is_settled => {
                    if !(footing.is_resting && trip::is_over(trip, way)) {
                        deciding.push(row);
                    }
                }
                Task::Go(_) if footing.hold.is_none() => deciding.push(row),
                Task::Go(trip) => match trip::walk_on(
                    (agents, terrain, router),
                    (row, lot, traits, DVec2::from_slice(position)),
                    trip,
                    way,
                ) {
                    Some(bearing) => {
                        wish.take_bearing(mover, bearing);
                        has_bearings = true;
                    }
                    None => deciding.push(row),
                },
                _ => deciding.push(row),
            }
        }
        (deciding, has_bearings)
    });
    steering.agents.way = ways;
    steering.has_bearings = parts.iter().any(|part| part.1);
    parts.into_iter().flat_map(|part| part.0).collect()
}

/// Returns the agent's bearing, if its task gives it one and not a wish.
fn carry_out(
    groups: &Groups,
    steering: &mut Steering<'_>,
    row: usize,
    task: &mut Task,
) -> Option<Course> {
    match task {
        Task::Stand | Task::Ranks | Task::Flock(_) | Task::Herd(_) => {}
        Task::Drive(shepherd) => {
            if groups.get(shepherd.herd).map_or(true, |herd| herd.members.is_empty()) {
                shepherd.is_done = true;
            }
        }
        Task::Patrol(rounds) => return rounds.pursue(steering, row),
        Task::Go(trip) => return trip::pursue(steering, row, trip),
        Task::Wander(stroll) => return stroll.pursue(steering, row),
        Task::Steer(velocity) => steering.wishes[row].velocity = **velocity,
        Task::Follow(pursuit) => {
            match pursuit.quarry.find(steering, groups, row, &mut pursuit.prey) {
                Some(leader) if leader != row => {
                    steering.wishes[row] = pursuit::follow(steering, row, leader, pursuit.distance)
                }
                None if matches!(pursuit.quarry, FollowTarget::Agent(_)) => *task = Task::Stand,
                _ => {}
            }
        }
        Task::Track(track) => steering.wishes[row].velocity = pursuit::track(steering, row, track),
    }
    None
}
