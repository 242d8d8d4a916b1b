//! The last stage: the headings, gaits and phases that an animation needs.

use std::hint::select_unpredictable as pick;

use muster_avoid::izip;
use muster_avoid::parallel::{self, CHUNK_ROWS};
use muster_geom::{Vec2, plane};

use super::Solver;
use crate::state::{Agents, State};
use crate::types::Gait;

/// An agent stands below this share of its cruise speed.
const STANDING_SPEED_SHARE: f32 = 0.04;
/// Below this share of its cruise speed, an agent steps aside or back without turning.
const STRIDING_SPEED_SHARE: f32 = 0.4;
/// People break into a run at about 2.3 m/s. For other sizes, that speed squared goes with height.
const RUN_SPEED_SQUARED_PER_HEIGHT: f32 = 2.3 * 2.3 / 1.8;
/// The length of two steps.
const WALKING_STRIDE_HEIGHTS: f32 = 0.8;
const RUNNING_STRIDE_HEIGHTS: f32 = 1.3;
/// How fast a heading closes on its target. This smooths the jostling out of the heading.
const TURN_SMOOTHING_PER_SECOND: f32 = 8.0;
/// A heading this near to its target snaps to the target.
const SNAP_TURN_DEGREES: f32 = 0.05;
/// An agent that turns by less than this in a step can rest.
const RESTING_TURN_DEGREES: f32 = 1e-3;
/// Walkers are posed this many at a time.
const BATCH_ROWS: usize = 32;

impl Solver {
    pub fn update_poses(&self, state: &mut State, dt: f64) {
        let State { agents, groups, time, .. } = state;
        for row in groups.flyers() {
            super::flyer_pose::update(agents, row, *time, dt);
        }
        let (Agents { heading, gait, phase, location, velocity, traits, .. }, desired) =
            (agents, &self.buffers.desired);
        let chunks = izip!(
            heading.chunks_mut(CHUNK_ROWS),
            gait.chunks_mut(CHUNK_ROWS),
            phase.chunks_mut(CHUNK_ROWS),
            location.chunks_mut(CHUNK_ROWS)
        );
        parallel::map(chunks, |chunk, (heading, gait, phase, location)| {
            let (mut batch, mut members, mut next) = (PoseBatch::default(), [0; BATCH_ROWS], 0);
            while next < heading.len() {
                let mut count = 0;
                while count < BATCH_ROWS && next < heading.len() {
                    let (row, k) = (chunk * CHUNK_ROWS + next, next);
                    next += 1;
                    let (desired, location) = (&desired[row], &location[k]);
                    let facing = desired.facing;
                    if location.flies
                        || (location.is_resting && gait[k] == Gait::Stand && facing.is_nan())
                    {
                        continue;
                    }
                    let (traits, [x, y, _]) = (&traits[row], velocity[row]);
                    let numbers = [
                        x,
                        y,
                        desired.velocity.x,
                        desired.velocity.y,
                        facing.into(),
                        heading[k],
                        traits.speed,
                        traits.turn_rate,
                        traits.height,
                    ];
                    izip!(&mut batch.inputs, numbers)
                        .for_each(|(column, number)| column[count] = number as f32);
                    members[count] = k;
                    count += 1;
                }
                batch.pose(dt as f32);
                for (&k, &new_heading, &turn, &cycles, &gait_index) in izip!(
                    &members[..count],
                    &batch.heading,
                    &batch.turn,
                    &batch.cycles,
                    &batch.gait
                ) {
                    (heading[k], gait[k]) = (
                        new_heading.into(),
                        [Gait::Stand, Gait::Walk, Gait::Run][gait_index as usize],
                    );
                    location[k].is_resting &= turn.abs() < RESTING_TURN_DEGREES;
                    phase[k] += f64::from(cycles);
                    if phase[k] >= 1.0 {
                        phase[k] = phase[k].fract();
                    }
                }
            }
        });
    }
}

/// Walkers as short columns, which the compiler vectorises.
#[derive(Default)]
struct PoseBatch {
    /// Velocity x and y, desired velocity x and y, facing or NaN, heading, cruise speed, turn rate
    /// and height.
    inputs: [[f32; BATCH_ROWS]; 9],
    heading: [f32; BATCH_ROWS],
    turn: [f32; BATCH_ROWS],
    cycles: [f32; BATCH_ROWS],
    /// Stand, walk or run, from 0.
    gait: [u32; BATCH_ROWS],
}

impl PoseBatch {
    #[inline(never)]
    fn pose(&mut self, dt: f32) {
        let [x, y, desired_x, desired_y, facing, heading, cruise_speed, turn_rate, height] =
            &self.inputs;
        for k in 0..BATCH_ROWS {
            let (speed_squared, striding_squared) = (
                x[k] * x[k] + y[k] * y[k],
                STRIDING_SPEED_SHARE * STRIDING_SPEED_SHARE * cruise_speed[k] * cruise_speed[k],
            );
            let is_striding = speed_squared > striding_squared;
            let forward = Vec2::new(
                pick(is_striding, x[k], desired_x[k]),
                pick(is_striding, y[k], desired_y[k]),
            );
            let course = pick(
                forward.length_squared() > striding_squared,
                plane::degrees_of(forward),
                heading[k],
            );
            let target = pick(is_striding | facing[k].is_nan(), course, facing[k]);
            let (turn, max_turn) = (wrap_degrees(target - heading[k]), turn_rate[k] * dt);
            let eased = turn.abs()
                * pick(turn.abs() < SNAP_TURN_DEGREES, 1.0, TURN_SMOOTHING_PER_SECOND * dt);
            self.turn[k] = pick(eased < max_turn, eased, max_turn).copysign(turn);
            self.heading[k] = wrap_degrees(heading[k] + self.turn[k]);

            let (speed, runs) =
                (speed_squared.sqrt(), speed_squared > RUN_SPEED_SQUARED_PER_HEIGHT * height[k]);
            self.gait[k] =
                pick(runs, 2, u32::from(speed >= STANDING_SPEED_SHARE * cruise_speed[k]));
            self.cycles[k] = speed * dt
                / (pick(runs, RUNNING_STRIDE_HEIGHTS, WALKING_STRIDE_HEIGHTS) * height[k]);
        }
    }
}

/// The same direction, from -180 to 180 degrees.
#[inline(always)]
fn wrap_degrees(degrees: f32) -> f32 {
    // Adding this rounds to a whole number, where `round` would be a call.
    const ROUNDER: f32 = (3 << 22) as f32;
    degrees - 360.0 * (degrees * (1.0 / 360.0) + ROUNDER - ROUNDER)
}
