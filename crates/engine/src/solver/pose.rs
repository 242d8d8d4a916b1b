//! The last stage: the headings, gaits and phases that an animation needs.

use std::hint::select_unpredictable as pick;

use muster_avoid::izip;
use muster_avoid::parallel::{self, CHUNK_ROWS};
use muster_geom::{Vec2, plane};

use super::Solver;
use crate::state::{Agents, State};
use crate::types::Gait;

/// Slower than this share of its pace, an agent stands.
const STANDING: f32 = 0.04;
/// Slower than this share of its pace, it steps aside or back without turning to do so.
const STRIDING: f32 = 0.4;
/// People break into a run at about 2.2 m/s. For other sizes, the square of that goes with height.
const RUNNING_SQUARED_PER_HEIGHT: f32 = 2.3 * 2.3 / 1.8;
/// The length of two steps, in heights.
const WALKING_STRIDE: f32 = 0.8;
const RUNNING_STRIDE: f32 = 1.3;
/// A heading closes on its target at this rate a second, which smooths the jostling out of it.
const TURN_EASING: f32 = 8.0;
/// Within the first of these, in degrees, a heading snaps to its target; within the second it is there.
const LAST_TURN: f32 = 0.05;
const NO_TURN: f32 = 1e-3;
/// Walkers are posed this many at a time.
const BATCH: usize = 32;

impl Solver {
    pub fn update_poses(&self, state: &mut State, dt: f64) {
        let State { agents, groups, time, .. } = state;
        for row in groups.flyers() {
            super::wings::follow_flight(agents, row, *time, dt);
        }
        let (Agents { heading, gait, phase, location, velocity, traits, .. }, desired) =
            (agents, &self.buffers.desired);
        let parts = izip!(
            heading.chunks_mut(CHUNK_ROWS),
            gait.chunks_mut(CHUNK_ROWS),
            phase.chunks_mut(CHUNK_ROWS),
            location.chunks_mut(CHUNK_ROWS)
        );
        parallel::map(parts, |part, (heading, gait, phase, location)| {
            let (mut batch, mut members, mut next) = (Batch::default(), [0; BATCH], 0);
            while next < heading.len() {
                let mut count = 0;
                while count < BATCH && next < heading.len() {
                    let (row, k) = (part * CHUNK_ROWS + next, next);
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
                    izip!(&mut batch.given, numbers)
                        .for_each(|(column, number)| column[count] = number as f32);
                    members[count] = k;
                    count += 1;
                }
                batch.pose(dt as f32);
                for (&k, &new, &turn, &cycles, &speed) in izip!(
                    &members[..count],
                    &batch.heading,
                    &batch.turn,
                    &batch.cycles,
                    &batch.gait
                ) {
                    (heading[k], gait[k]) =
                        (new.into(), [Gait::Stand, Gait::Walk, Gait::Run][speed as usize]);
                    location[k].is_resting &= turn.abs() < NO_TURN;
                    phase[k] += f64::from(cycles);
                    if phase[k] >= 1.0 {
                        phase[k] = phase[k].fract();
                    }
                }
            }
        });
    }
}

/// Walkers as short columns, on which the compiler uses vectors.
#[derive(Default)]
struct Batch {
    /// Velocity, wish, facing or NaN, heading, pace, turn rate and height.
    given: [[f32; BATCH]; 9],
    heading: [f32; BATCH],
    turn: [f32; BATCH],
    cycles: [f32; BATCH],
    /// Stand, walk or run, from 0.
    gait: [u32; BATCH],
}

impl Batch {
    #[inline(never)]
    fn pose(&mut self, dt: f32) {
        let [x, y, wish_x, wish_y, facing, heading, pace, turn_rate, height] = &self.given;
        for k in 0..BATCH {
            let (square, striding) =
                (x[k] * x[k] + y[k] * y[k], STRIDING * STRIDING * pace[k] * pace[k]);
            let is_striding = square > striding;
            let ahead =
                Vec2::new(pick(is_striding, x[k], wish_x[k]), pick(is_striding, y[k], wish_y[k]));
            let course =
                pick(ahead.length_squared() > striding, plane::degrees_of(ahead), heading[k]);
            let target = pick(is_striding | facing[k].is_nan(), course, facing[k]);
            let (turn, most) = (wrapped(target - heading[k]), turn_rate[k] * dt);
            let eased = turn.abs() * pick(turn.abs() < LAST_TURN, 1.0, TURN_EASING * dt);
            self.turn[k] = pick(eased < most, eased, most).copysign(turn);
            self.heading[k] = wrapped(heading[k] + self.turn[k]);

            let (speed, runs) = (square.sqrt(), square > RUNNING_SQUARED_PER_HEIGHT * height[k]);
            self.gait[k] = pick(runs, 2, u32::from(speed >= STANDING * pace[k]));
            self.cycles[k] = speed * dt / (pick(runs, RUNNING_STRIDE, WALKING_STRIDE) * height[k]);
        }
    }
}

/// The same direction, from -180 to 180 degrees.
#[inline(always)]
fn wrapped(degrees: f32) -> f32 {
    // Adding this rounds to a whole number, where `round` would be a call.
    const ROUNDER: f32 = (3 << 22) as f32;
    degrees - 360.0 * (degrees * (1.0 / 360.0) + ROUNDER - ROUNDER)
}
