//! How agents that follow a path of their own get on among others: by the crowd rules, which the SIMD
//! lanes work out, and in the end by a detour.

mod tiles;

use muster_geom::Vec2;
use serde::{Deserialize, Serialize};

use crate::behaviour::interface::Behaviour;
use crate::goal::{Delay, Steering, consider_detour};
use crate::spec::Kind;
use crate::state::{Context, PerAgent};

/// People take a moment to react, so the crowd rules run only once in this many steps.
const STEPS_PER_REACTION: u64 = 2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CrowdBehaviour {
    pedestrians: PerAgent<Pedestrian>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Pedestrian {
    /// What the crowd rules last made of the agent's course, in shares of the course's speed: along
    /// the course and to its left.
    swerve: Vec2,
    delay: Delay,
}

impl Default for Pedestrian {
    fn default() -> Self {
        Self { swerve: Vec2::X, delay: Delay::default() }
    }
}

impl Behaviour for CrowdBehaviour {
    fn steer_agents(&mut self, steering: &mut Steering<'_>) {
        let (context, dt) = (**steering, steering.dt as f32);
        let reacts = context.step.is_multiple_of(STEPS_PER_REACTION);
        let impatient = steering.adjust_courses(
            &mut self.pedestrians,
            reacts,
            |row, own, mover, velocity, swerve| {
                if let Some(swerve) = swerve {
                    own.swerve = swerve;
                }
                *velocity = own.swerve.rotate(mover.preferred()).as_dvec2();
                own.delay.update(mover, dt) && context.is_replan_step(row)
            },
        );
        for row in impatient {
            consider_detour(steering, row, &mut self.pedestrians.entries_mut()[row].delay);
        }
        steering.for_each_tile_stepper(tiles::steer);
    }

    fn restart(&mut self, row: usize, _: Option<Kind>) {
        self.pedestrians.reset(row);
    }

    fn remove_rows(&mut self, sorted_rows: &[usize]) {
        self.pedestrians.remove_rows(sorted_rows);
    }

    fn is_sound(&self, context: Context<'_>) -> bool {
        self.pedestrians.has_rows(context.agents.len())
    }
}
