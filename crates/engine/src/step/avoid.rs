//! The stage that turns wishes into safe velocities.

use muster_avoid::{Intent, UNYIELDING};
use muster_geom::{DVec2, plane};

use crate::World;
use crate::task::Task;

/// Others reckon with a velocity this far from an agent's own towards its wish. With its own alone,
/// a column that sets off would start one rank at a time.
const INTENT: f64 = 0.6;
/// The room that one at full pace keeps round itself, in radii.
const PADDING: f64 = 0.15;
/// How far it looks ahead, in seconds, unless it needs longer to stop.
const HORIZON: f64 = 1.0;
/// Ranks on the move give this share of the way that others would.
const MARCHING_GIVE: f64 = 0.25;
/// In a jam, one who holds back gives this many times more of the way.
const DEFERENCE: f64 = 3.0;
/// One for whom it does looks ahead less by this share: between walls, ORCA sees no way past.
const BOLDNESS: f64 = 0.8;

pub(super) fn choose_velocities(world: &mut World, dt: f64) {
    let World { agents, scratch, .. } = world;
    for (row, (intent, wish)) in scratch.intents.iter_mut().zip(&scratch.wishes).enumerate() {
        let (traits, velocity) = (&agents.traits[row], agents.motion(row));
        if traits.flies() {
            continue;
        }
        // One who rested has not looked round in this step, so it sets off in the next.
        let preferred = if agents.footing[row].is_resting { DVec2::ZERO } else { wish.velocity };
        let pace = (velocity.length() / traits.speed).min(1.0);
        let (jam, horizon) =
            (&agents.precedence[row], HORIZON.max(2.0 * traits.speed / traits.acceleration));
        let is_marching = !wish.is_idle && matches!(agents.task[row], Task::Ranks);
        *intent = Intent {
            velocity: (velocity + (preferred - velocity) * INTENT).as_vec2(),
            preferred: preferred.as_vec2(),
            max_speed: traits.max_speed as f32,
            padded_radius: (traits.radius * (1.0 + PADDING * pace)) as f32,
            give: if agents.footing[row].is_on_link {
                UNYIELDING
            } else {
                traits.give
                    * ((1.0 + DEFERENCE * jam.restraint)
                        * if is_marching { MARCHING_GIVE } else { 1.0 })
                        as f32
            },
            horizon: (horizon * (1.0 - BOLDNESS * jam.pressure)) as f32,
            walls: intent.walls,
        };
    }
    scratch.avoidance.avoid(&scratch.intents, &scratch.walls, dt as f32, &mut scratch.velocities);
    for (row, safe) in scratch.velocities.iter_mut().enumerate() {
        let (before, most) = (agents.motion(row), agents.traits[row].acceleration * dt);
        *safe = (before + plane::cap(safe.as_dvec2() - before, most)).as_vec2();
    }
}
