//! The last stage: the headings, gaits and phases that an animation needs.

use std::hint::select_unpredictable as pick;

use muster_avoid::izip;
use muster_avoid::parallel::{self, CHUNK_ROWS, Entries};
use muster_geom::{DVec2, Vec2, plane};

use super::Solver;
use crate::state::{
    Agents, Compliance, SNAP_TURN_DEGREES, STRIDING_SPEED_SHARE, State, StepBuffers,
    TURN_SMOOTHING_PER_SECOND,
};
use crate::types::Gait;

/// An agent stands below this share of its cruise speed.
const STANDING_SPEED_SHARE: f32 = 0.04;
/// People break into a run at about 2.3 m/s. For other sizes, that speed squared goes with height.
const RUN_SPEED_SQUARED_PER_HEIGHT: f32 = 2.3 * 2.3 / 1.8;
/// One who flees runs from this share of its cruise speed on.
const HURRYING_SPEED_SHARE: f32 = 1.2;
/// The length of two steps.
const WALKING_STRIDE_HEIGHTS: f32 = 0.8;
const RUNNING_STRIDE_HEIGHTS: f32 = 1.3;
/// An agent that turns by less than this in a step can rest.
const RESTING_TURN_DEGREES: f32 = 1e-3;
/// Walkers are posed this many at a time.
const BATCH_ROWS: usize = 32;

impl Solver {
    pub fn update_poses(&self, state: &mut State, dt: f64) {
        let State { agents, groups, time, .. } = state;
        for row in groups.flyers() {
            if !agents.is_held(row) {
                super::flyer_pose::update(agents, row, &self.buffers.desired[row], *time, dt);
            }
        }
        let Agents { heading, gait, phase, location, velocity, traits, .. } = agents;
        let StepBuffers { avoidance, desired, busy_chunks, .. } = &self.buffers;
        let chunks = izip!(
            heading.chunks_mut(CHUNK_ROWS),
            gait.chunks_mut(CHUNK_ROWS),
            phase.chunks_mut(CHUNK_ROWS),
            location.chunks_mut(CHUNK_ROWS)
        );
        parallel::map(chunks, |chunk, (heading, gait, phase, location)| {
            if !busy_chunks[chunk] {
                return;
            }
            let (first, mut batch) = (chunk * CHUNK_ROWS, PoseBatch::default());
            let mut traits = traits.starting_at(first);
            let batches = izip!(
                heading.chunks_mut(BATCH_ROWS),
                gait.chunks_mut(BATCH_ROWS),
                phase.chunks_mut(BATCH_ROWS),
                location.chunks_mut(BATCH_ROWS),
                velocity[first..].chunks(BATCH_ROWS),
                desired[first..].chunks(BATCH_ROWS)
            );
            for (heading, gait, phase, location, velocity, desired) in batches {
                for (k, &heading, &[x, y, _], desired, traits) in
                    izip!(0..BATCH_ROWS, &*heading, velocity, desired, &mut traits)
                {
                    let DVec2 { x: desired_x, y: desired_y } = desired.velocity;
                    let numbers = [
                        x,
                        y,
                        desired_x,
                        desired_y,
                        desired.facing.into(),
                        heading,
                        traits.speed,
                        // A body with a hull has turned already.
                        if traits.has_hull { 0.0 } else { traits.turn_rate },
                        traits.height,
                    ];
                    izip!(&mut batch.inputs, numbers)
                        .for_each(|(column, number)| column[k] = number as f32);
                }
                avoidance.lanes().vectorise(
                    #[inline(always)]
                    || batch.pose(dt as f32),
                );
                for (k, heading, gait, phase, location, desired) in
                    izip!(0..BATCH_ROWS, heading, gait, phase, location, desired)
                {
                    if location.flies
                        || (location.is_resting && *gait == Gait::Stand && desired.facing.is_nan())
                    {
                        continue;
                    }
                    *heading = batch.heading[k].into();
                    *gait =
                        [Gait::Stand, Gait::Walk, Gait::Run, Gait::Run][batch.gait[k] as usize % 4];
                    if desired.compliance == Compliance::Fleeing && batch.is_hurrying(k) {
                        *gait = Gait::Run;
                    }
                    location.is_resting &= batch.turn[k].abs() < RESTING_TURN_DEGREES;
                    *phase += f64::from(batch.cycles[k]);
                    if *phase >= 1.0 {
                        *phase = phase.fract();
                    }
                }
            }
        });
        super::cadence::keep_step(state, desired, dt);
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
    fn is_hurrying(&self, k: usize) -> bool {
        let [x, y, .., cruise_speed, _, _] = &self.inputs;
        Vec2::new(x[k], y[k]).length() > HURRYING_SPEED_SHARE * cruise_speed[k]
    }

    #[inline(always)]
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
