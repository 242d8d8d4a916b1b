//! A flyer's pose: it points along its course, banks into turns, and flaps, glides or sits.

use muster_geom::{DVec2, Random, plane};

use crate::state::{Agents, DesiredMotion, Flight, GRAVITY};
use crate::types::Gait;

const MAX_BANK_DEGREES: f64 = 65.0;
/// How fast pitch and roll close on their targets.
const TILT_SMOOTHING_PER_SECOND: f64 = 6.0;
/// For a radius of 1 m. Smaller birds beat faster, with the root of their size.
const WING_BEATS_PER_SECOND: f64 = 1.9;
/// Each flyer beats faster or slower than usual by up to this share.
const BEAT_VARIATION_SHARE: f64 = 0.15;
/// A bout of flapping or gliding lasts about this long.
const FLAP_OR_GLIDE_SECONDS: f64 = 1.5;
/// A flyer that hovers rears up by this much, and beats its wings faster by this share.
const HOVER_PITCH_DEGREES: f64 = 45.0;
const HOVER_BEAT_SHARE: f64 = 0.5;
/// A flyer hovers fully below the first share of its cruise speed, and not at all above the second.
const HOVER_SPEED_SHARES: [f64; 2] = [0.35, 0.85];
/// How fast a flyer that sits turns to where it is to face, and comes level.
const SETTLING_PER_SECOND: f64 = 9.0;

pub(super) fn update(agents: &mut Agents, row: usize, desired: &DesiredMotion, time: f64, dt: f64) {
    if matches!(desired.flight, Flight::Perch | Flight::Hop) {
        return sit(agents, row, desired, dt);
    }
    let (traits, horizontal, rise) =
        (&agents.traits[row], agents.velocity_xy(row), agents.velocity[row][2]);
    let (speed, seed) = (horizontal.length(), agents.seed[row]);
    let [slow, fast] = HOVER_SPEED_SHARES.map(|share| share * traits.speed);
    let hovering = match desired.flight {
        Flight::Hover => plane::ease((fast - DVec2::new(speed, rise).length()) / (fast - slow)),
        _ => 0.0,
    };
    let course = if speed > 0.2 * hovering * slow {
        plane::angle_of(horizontal).to_degrees()
    } else {
        agents.heading[row]
    };
    let max_turn = (1.5 + 3.0 * hovering) * traits.turn_rate * dt;
    let turn = wrap_degrees(course - agents.heading[row]).clamp(-max_turn, max_turn);
    agents.heading[row] = wrap_degrees(agents.heading[row] + turn);
    let bank = -plane::angle_of(DVec2::new(GRAVITY, speed * turn.to_radians() / dt)).to_degrees();
    let pitch = plane::angle_of(DVec2::new(speed, rise)).to_degrees();
    let (pitch, bank) = (pitch + (HOVER_PITCH_DEGREES - pitch) * hovering, bank * (1.0 - hovering));
    agents.roll[row] += (bank.clamp(-MAX_BANK_DEGREES, MAX_BANK_DEGREES) - agents.roll[row])
        * TILT_SMOOTHING_PER_SECOND
        * dt;
    agents.pitch[row] += (pitch - agents.pitch[row]) * TILT_SMOOTHING_PER_SECOND * dt;

    let beats = WING_BEATS_PER_SECOND / traits.radius.sqrt()
        * (1.0 + Random::keyed(&[seed]).between(-BEAT_VARIATION_SHARE, BEAT_VARIATION_SHARE));
    let phase = agents.phase[row] + beats * dt * (1.0 + HOVER_BEAT_SHARE * hovering);
    // A flyer finishes each beat. It flaps to climb and to hurry, and otherwise now and then.
    if hovering > 0.0 || !matches!(agents.gait[row], Gait::Flap | Gait::Glide) {
        agents.gait[row] = Gait::Flap;
    } else if phase >= 1.0 {
        let effort = 5.0 * rise / traits.speed + 3.0 * (speed / traits.speed - 1.0).abs();
        let is_resting =
            effort + 0.25 + Random::smooth_noise(!seed, time / FLAP_OR_GLIDE_SECONDS).x < 0.0;
        agents.gait[row] = if is_resting { Gait::Glide } else { Gait::Flap };
    }
    agents.phase[row] = phase.fract();
}

fn sit(agents: &mut Agents, row: usize, desired: &DesiredMotion, dt: f64) {
    let share = SETTLING_PER_SECOND * dt;
    let facing = if desired.facing.is_nan() { agents.heading[row] } else { desired.facing.into() };
    let turn = wrap_degrees(facing - agents.heading[row]);
    agents.heading[row] = wrap_degrees(agents.heading[row] + turn * share);
    for tilt in [&mut agents.pitch[row], &mut agents.roll[row]] {
        *tilt = if tilt.abs() < 0.01 { 0.0 } else { *tilt * (1.0 - share) };
    }
    agents.gait[row] = if desired.flight == Flight::Hop { Gait::Walk } else { Gait::Stand };
}

/// The same direction, from -180 to 180 degrees.
fn wrap_degrees(degrees: f64) -> f64 {
    degrees - 360.0 * (degrees / 360.0 + 0.5).floor()
}
