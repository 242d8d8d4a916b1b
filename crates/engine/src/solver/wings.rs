//! A flyer's pose: it points along its course, banks into turns, and flaps or glides.

use muster_geom::{DVec2, Random, plane};

use crate::state::Agents;
use crate::types::Gait;

const GRAVITY: f64 = 9.81;
/// In degrees.
const STEEPEST_BANK: f64 = 65.0;
/// Pitch and roll close on their targets at this rate a second.
const EASING: f64 = 6.0;
/// Wing beats a second for a radius of 1 m. Smaller birds beat faster, with the root of their size.
const BEATS: f64 = 1.9;
/// Each beats faster or slower than that by up to this share.
const QUIRK: f64 = 0.15;
/// A bout of flapping or gliding lasts about this many seconds.
const BOUT: f64 = 1.5;

pub(super) fn follow_flight(agents: &mut Agents, row: usize, time: f64, dt: f64) {
    let (traits, level, rise) =
        (&agents.traits[row], agents.velocity_xy(row), agents.velocity[row][2]);
    let (speed, seed) = (level.length(), agents.seed[row]);
    let course =
        if speed > 0.0 { plane::angle_of(level).to_degrees() } else { agents.heading[row] };
    let most = 1.5 * traits.turn_rate * dt;
    let turn = half_turns(course - agents.heading[row]).clamp(-most, most);
    agents.heading[row] = half_turns(agents.heading[row] + turn);
    let bank = -plane::angle_of(DVec2::new(GRAVITY, speed * turn.to_radians() / dt)).to_degrees();
    let pitch = plane::angle_of(DVec2::new(speed, rise)).to_degrees();
    agents.roll[row] +=
        (bank.clamp(-STEEPEST_BANK, STEEPEST_BANK) - agents.roll[row]) * EASING * dt;
    agents.pitch[row] += (pitch - agents.pitch[row]) * EASING * dt;

    let beats =
        BEATS / traits.radius.sqrt() * (1.0 + Random::keyed(&[seed]).between(-QUIRK, QUIRK));
    let phase = agents.phase[row] + beats * dt;
    // It finishes each beat. It flaps to climb and to hurry, and else now and then.
    if phase >= 1.0 {
        let effort = 5.0 * rise / traits.speed + 3.0 * (speed / traits.speed - 1.0).abs();
        let is_resting = effort + 0.25 + Random::smooth_noise(!seed, time / BOUT).x < 0.0;
        agents.gait[row] = if is_resting { Gait::Glide } else { Gait::Flap };
    }
    agents.phase[row] = phase.fract();
}

/// The same direction, from -180 to 180 degrees.
fn half_turns(degrees: f64) -> f64 {
    degrees - 360.0 * (degrees / 360.0 + 0.5).floor()
}
