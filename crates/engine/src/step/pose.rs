//! The last stage: what an animation needs, and who has left.

use muster_geom::plane;

use crate::{EventKind, Gait, World};

/// Slower than this share of its pace, an agent stands.
const STANDING: f64 = 0.04;
/// Slower than this share of its pace, it steps aside or back without turning to do so.
const STRIDING: f64 = 0.4;
/// People break into a run at about 2.2 m/s. For other sizes, the square of that goes with height.
const RUNNING_SQUARED_PER_HEIGHT: f64 = 2.3 * 2.3 / 1.8;
/// The length of two steps, in heights.
const WALKING_STRIDE: f64 = 0.8;
const RUNNING_STRIDE: f64 = 1.3;
/// A heading closes on its target at this rate a second, which smooths the jostling out of it.
const TURN_EASING: f64 = 8.0;

pub(super) fn follow_motion(world: &mut World, dt: f64) {
    let agents = &mut world.agents;
    for (row, wish) in world.scratch.wishes.iter().enumerate() {
        if agents.traits[row].flies() {
            super::wings::follow_flight(agents, row, world.time, dt);
            continue;
        }
        let (traits, velocity) = (&agents.traits[row], agents.motion(row));
        let speed = velocity.length();
        let is_striding = speed > STRIDING * traits.speed;
        let ahead = if is_striding { velocity } else { wish.velocity };
        let is_going =
            is_striding || (wish.facing.is_none() && ahead.length() > STRIDING * traits.speed);
        let target = if is_going { Some(plane::angle_of(ahead).to_degrees()) } else { wish.facing };
        if let Some(target) = target {
            let (turn, most) = (half_turns(target - agents.heading[row]), traits.turn_rate * dt);
            let eased = if turn.abs() < 0.05 { turn } else { turn * TURN_EASING * dt };
            agents.heading[row] = half_turns(agents.heading[row] + eased.clamp(-most, most));
        }
        let (gait, stride) = if speed * speed > RUNNING_SQUARED_PER_HEIGHT * traits.height {
            (Gait::Run, RUNNING_STRIDE)
        } else {
            (if speed < STANDING * traits.speed { Gait::Stand } else { Gait::Walk }, WALKING_STRIDE)
        };
        agents.gait[row] = gait;
        agents.phase[row] = (agents.phase[row] + speed * dt / (stride * traits.height)).fract();
    }
}

pub(super) fn see_off_leavers(world: &mut World) {
    let mut rows = std::mem::take(&mut world.scratch.leavers);
    rows.sort_unstable();
    rows.dedup();
    world.events.extend(rows.iter().map(|&row| world.agents.event(row, EventKind::Left)));
    world.remove_rows(&rows);
    rows.clear();
    world.scratch.leavers = rows;
}

/// The same direction, from -180 to 180 degrees.
pub(super) fn half_turns(degrees: f64) -> f64 {
    degrees - 360.0 * (degrees / 360.0 + 0.5).floor()
}
