//! How agents that follow a path of their own get on among others: they give way to formations, and
//! pass each other by the crowd rule, which the SIMD lanes work out.

mod giving_way;
mod tiles;

use muster_avoid::Reaction;
use muster_geom::Vec2;
use serde::{Deserialize, Serialize};

use self::giving_way::GivingWay;
use crate::behaviour::interface::Behaviour;
use crate::goal::Steering;
use crate::spec::Kind;
use crate::state::{Context, PerAgent};

/// People take a moment to react, so the crowd rules run only once in this many steps.
const STEPS_PER_REACTION: u64 = 2;
/// An agent follows a change in what the rule asks of it within about this time.
const REACTION_BODY_TIMES: f32 = 0.7;
const MAX_REACTION_SECONDS: f32 = 0.15;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CrowdBehaviour {
    pedestrians: PerAgent<Pedestrian>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Pedestrian {
    /// What the crowd rules last made of the agent's course, in shares of the course's speed: along
    /// the course and to its left.
    swerve: Vec2,
    wariness: f32,
    giving_way: GivingWay,
}

impl Default for Pedestrian {
    fn default() -> Self {
        Self { swerve: Vec2::X, wariness: 0.0, giving_way: GivingWay::No }
    }
}

impl Behaviour for CrowdBehaviour {
    fn steer_agents(&mut self, steering: &mut Steering<'_>) {
        if !steering.footprints.is_empty() && steering.has_courses() {
            for (row, own) in self.pedestrians.entries_mut().iter_mut().enumerate() {
                if steering.course(row).direction == Vec2::ZERO
                    || !steering.agents.traits(row).yields()
                    || !steering.agents.location(row).is_active()
                {
                    continue;
                }
                if steering.is_review_step(row) {
                    own.giving_way = GivingWay::choose(steering, row);
                }
                own.giving_way.apply(steering, row);
            }
        }
        let reacts = steering.step.is_multiple_of(STEPS_PER_REACTION);
        let interval = STEPS_PER_REACTION as f32 * steering.dt as f32;
        if reacts {
            steering.apply_crowd_rule(&mut self.pedestrians, |own| own.wariness);
        }
        steering.adjust_courses(&mut self.pedestrians, reacts, |own, mover, velocity, reaction| {
            if let Some(Reaction { swerve, wariness }) = reaction {
                own.wariness = wariness;
                let body_time = mover.params().radius / mover.params().cruise_speed;
                let reaction = (REACTION_BODY_TIMES * body_time).min(MAX_REACTION_SECONDS);
                own.swerve += (swerve - own.swerve) * (interval / reaction).min(1.0);
            }
            *velocity = own.swerve.rotate(mover.preferred()).as_dvec2();
        });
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
