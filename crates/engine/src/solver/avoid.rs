//! The stage that turns wishes into safe velocities.

use muster_avoid::{Intent, UNYIELDING_WEIGHT, map_rows};
use muster_geom::Vec2;

use super::Solver;
use crate::state::{Agents, Compliance, StepBuffers};

/// Others reckon with a velocity this far from an agent's own towards its wish. With its own alone,
/// a column that sets off would start one rank at a time.
const INTENT: f32 = 0.6;
/// The room that one at full pace keeps round itself, in radii.
const PADDING: f32 = 0.15;
/// How far it looks ahead, in seconds, unless it needs longer to stop.
const HORIZON: f32 = 1.0;
/// Ranks on the move give this share of the way that others would.
const MARCHING_GIVE: f32 = 0.25;
/// One who was built over gives this share, or passers-by could keep it in the wall.
const STRAYING_GIVE: f32 = 0.02;
/// In a jam, one who holds back gives this many times more of the way.
const DEFERENCE: f32 = 3.0;
/// One for whom it does looks ahead less by this share: between walls, ORCA sees no way past.
const BOLDNESS: f32 = 0.8;

impl Solver {
    pub(super) fn choose_velocities(&mut self, agents: &Agents, dt: f64) {
        let StepBuffers { avoidance, movers, desired, walls, active_chunks } = &mut self.buffers;
        let (Agents { location, traits, .. }, precedence, dt) =
            (agents, &self.precedence, dt as f32);
        map_rows!(movers reading [location, desired, precedence, traits] where active_chunks => |rows|
        for (_, mover, location, desired, jam, traits) in rows {
            if !location.is_active() {
                continue;
            }
            let (build, velocity) = (mover.params(), mover.velocity());
            let acceleration = traits.acceleration as f32;
            // One who rested has not looked round in this step, so it sets off in the next.
            let preferred = if location.is_resting { Vec2::ZERO } else { desired.velocity.as_vec2() };
            let pace = (velocity.length() * build.cruise_speed.recip()).min(1.0);
            let horizon = (2.0 * build.cruise_speed / acceleration).max(HORIZON);
            let is_marching = !desired.is_idle && desired.compliance == Compliance::InFormation;
            let firmness = match location.polygon {
                None => STRAYING_GIVE,
                Some(_) if is_marching => MARCHING_GIVE,
                Some(_) => 1.0,
            };
            let give = build.avoidance_weight * (1.0 + DEFERENCE * jam.restraint()) * firmness;
            mover.set_intent(Intent {
                velocity: velocity + (preferred - velocity) * INTENT,
                preferred,
                padded_radius: build.radius * (1.0 + PADDING * pace),
                avoidance_weight: if location.is_on_link { UNYIELDING_WEIGHT } else { give },
                horizon: horizon * (1.0 - BOLDNESS * jam.pressure()),
                max_velocity_change: acceleration * dt,
            });
        });
        avoidance.avoid(movers, walls, dt);
    }
}
