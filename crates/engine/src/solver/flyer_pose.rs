//! A flyer's pose: it points along its course, banks into turns, and flaps or glides.

use muster_geom::{DVec2, Random, plane};

use crate::state::Agents;
use crate::types::Gait;

const GRAVITY_METRES_PER_SECOND_SQUARED: f64 = 9.81;
const MAX_BANK_DEGREES: f64 = 65.0;
/// How fast pitch and roll close on their targets.
const TILT_SMOOTHING_PER_SECOND: f64 = 6.0;
/// For a radius of 1 m. Smaller birds beat faster, with the root of their size.
const WING_BEATS_PER_SECOND: f64 = 1.9;
/// Each flyer beats faster or slower than usual by up to this share.
const BEAT_VARIATION_SHARE: f64 = 0.15;
/// A bout of flapping or gliding lasts about this long.
const FLAP_OR_GLIDE_SECONDS: f64 = 1.5;

pub(super) fn update(agents: &mut Agents, row: usize, time: f64, dt: f64) {
    let (traits, horizontal, rise) =
        (&agents.traits[row], agents.velocity_xy(row), agents.velocity[row][2]);
    let (speed, seed) = (horizontal.length(), agents.seed[row]);
    let course =
        if speed > 0.0 { plane::angle_of(horizontal).to_degrees() } else { agents.heading[row] };
    let max_turn = 1.5 * traits.turn_rate * dt;
    let turn = wrap_degrees(course - agents.heading[row]).clamp(-max_turn, max_turn);
    agents.heading[row] = wrap_degrees(agents.heading[row] + turn);
    let bank = -plane::angle_of(DVec2::new(
        GRAVITY_METRES_PER_SECOND_SQUARED,
        speed * turn.to_radians() / dt,
    ))
    .to_degrees();
    let pitch = plane::angle_of(DVec2::new(speed, rise)).to_degrees();
    agents.roll[row] += (bank.clamp(-MAX_BANK_DEGREES, MAX_BANK_DEGREES) - agents.roll[row])
        * TILT_SMOOTHING_PER_SECOND
        * dt;
    agents.pitch[row] += (pitch - agents.pitch[row]) * TILT_SMOOTHING_PER_SECOND * dt;

    let beats = WING_BEATS_PER_SECOND / traits.radius.sqrt()
        * (1.0 + Random::keyed(&[seed]).between(-BEAT_VARIATION_SHARE, BEAT_VARIATION_SHARE));
    let phase = agents.phase[row] + beats * dt;
    // A flyer finishes each beat. It flaps to climb and to hurry, and otherwise now and then.
    if phase >= 1.0 {
        let effort = 5.0 * rise / traits.speed + 3.0 * (speed / traits.speed - 1.0).abs();
        let is_resting =
            effort + 0.25 + Random::smooth_noise(!seed, time / FLAP_OR_GLIDE_SECONDS).x < 0.0;
        agents.gait[row] = if is_resting { Gait::Glide } else { Gait::Flap };
    }
    agents.phase[row] = phase.fract();
}

/// The same direction, from -180 to 180 degrees.
fn wrap_degrees(degrees: f64) -> f64 {
    degrees - 360.0 * (degrees / 360.0 + 0.5).floor()
}
