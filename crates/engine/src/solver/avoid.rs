//! The stage that turns desired velocities into safe ones.

use muster_avoid::{Intent, UNYIELDING_WEIGHT, map_rows};
use muster_geom::Vec2;

use super::Solver;
use crate::state::{Agents, Compliance, StepBuffers, Traits, per_run};

/// Neighbours expect a velocity this far from an agent's present one towards its desired one. With
/// the present one alone, a column that sets off would start one rank at a time.
const ANTICIPATION_SHARE: f32 = 0.6;
/// The room that an agent at cruise speed keeps round itself.
const PADDING_RADII: f32 = 0.15;
/// How far avoidance looks ahead, unless the agent needs longer to stop.
const MIN_HORIZON_SECONDS: f32 = 1.0;
/// The same for an agent that seeks contact with an enemy.
const CONTACT_HORIZON_SECONDS: f32 = 0.15;
/// Scales the avoidance weight of an agent that plays an action on its spot, or charges.
const IMMOVABLE_WEIGHT_FACTOR: f32 = 0.002;
/// Scales the avoidance weight of a marching formation's members, so that other agents make way.
const MARCHING_WEIGHT_FACTOR: f32 = 0.25;
/// The same for an agent that stands firm, and for a follower at its leader's heel.
const FIRM_WEIGHT_FACTOR: f32 = 0.05;
const AT_HEEL_WEIGHT_FACTOR: f32 = 50.0;
/// Scales the avoidance weight of an agent off the mesh, or passers-by could keep it in a wall.
const OFF_MESH_WEIGHT_FACTOR: f32 = 0.02;
/// An agent that yields in a jam adds up to this many times its avoidance weight.
const YIELDING_WEIGHT_GAIN: f32 = 3.0;
/// An agent that others yield to shortens its horizon by up to this share. Between walls, ORCA
/// would else find no velocity that gets past them.
const PRIORITY_HORIZON_CUT_SHARE: f32 = 0.8;

/// The parts of an intent that follow from an agent's traits alone.
#[derive(Clone, Copy)]
struct Handling {
    horizon: f32,
    /// At cruise speed.
    seconds_per_metre: f32,
    max_velocity_change: f32,
    /// 0, or not a number if the heading is to slow nothing.
    heading_offset: f32,
}

impl Handling {
    fn of(traits: &Traits, dt: f32) -> Self {
        let (speed, acceleration) = (traits.speed as f32, traits.acceleration as f32);
        // A hull's driver keeps to these two limits by itself.
        let (max_velocity_change, heading_offset) =
            if traits.has_hull { (f32::INFINITY, f32::NAN) } else { (acceleration * dt, 0.0) };
        let horizon = (2.0 * speed / acceleration).max(MIN_HORIZON_SECONDS);
        Self { horizon, seconds_per_metre: speed.recip(), max_velocity_change, heading_offset }
    }
}

impl Solver {
    pub(super) fn choose_velocities(&mut self, agents: &Agents, dt: f64) {
        let StepBuffers { avoidance, movers, desired, walls, active_chunks, .. } =
            &mut self.buffers;
        let (Agents { location, traits, heading, .. }, jams, dt) = (agents, &self.jams, dt as f32);
        map_rows!(movers reading [location, desired, jams, traits, heading] where active_chunks => |rows| {
        let mut handling_of = per_run(&agents.traits[0], |traits| Handling::of(traits, dt));
        for (_, mover, location, desired, jam, traits, heading) in rows {
            if !location.is_active() {
                continue;
            }
            let (params, velocity) = (mover.params(), mover.velocity());
            let Handling { horizon, seconds_per_metre, max_velocity_change, heading_offset } = handling_of(traits);
            // A resting agent has not looked for walls in this step, so it sets off in the next.
            let preferred = if location.is_resting { Vec2::ZERO } else { desired.velocity.as_vec2() };
            let speed_share = (velocity.length() * seconds_per_metre).min(1.0);
            let (weight_factor, horizon) = match desired.compliance {
                Compliance::Normal | Compliance::Arrived | Compliance::Scripted | Compliance::Fleeing => (1.0, horizon),
                Compliance::InFormation => (if desired.is_idle { 1.0 } else { MARCHING_WEIGHT_FACTOR }, horizon),
                Compliance::Firm => (FIRM_WEIGHT_FACTOR, horizon),
                Compliance::AtHeel => (if traits.yields() { AT_HEEL_WEIGHT_FACTOR } else { 1.0 }, horizon),
                Compliance::Rooted => (IMMOVABLE_WEIGHT_FACTOR, horizon),
                Compliance::Fighting => (1.0, CONTACT_HORIZON_SECONDS),
                Compliance::Charging => (IMMOVABLE_WEIGHT_FACTOR, CONTACT_HORIZON_SECONDS),
            };
            let weight_factor = if location.polygon.is_some() { weight_factor } else { OFF_MESH_WEIGHT_FACTOR };
            let weight = params.avoidance_weight * (1.0 + YIELDING_WEIGHT_GAIN * jam.restraint()) * weight_factor;
            mover.set_intent(Intent {
                velocity: velocity + (preferred - velocity) * ANTICIPATION_SHARE,
                preferred,
                follows_crowd_rule: mover.course().direction != Vec2::ZERO && !traits.has_hull && params.avoidance_weight != UNYIELDING_WEIGHT,
                padded_radius: params.radius * (1.0 + PADDING_RADII * speed_share),
                avoidance_weight: if location.is_on_link { UNYIELDING_WEIGHT } else { weight },
                horizon: horizon * (1.0 - PRIORITY_HORIZON_CUT_SHARE * jam.pressure()),
                max_velocity_change,
                heading: *heading as f32 + heading_offset,
            });
        }});
        avoidance.avoid(movers, walls, dt);
    }
}
