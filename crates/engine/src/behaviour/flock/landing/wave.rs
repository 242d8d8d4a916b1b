//! A flock takes off in a wave: each flyer goes a moment after those beside it.

use muster_geom::{DVec2, DVec3};

use super::perch::Perch;
use crate::state::{Context, Sparse};

/// The wave runs at this many times the flyers' cruise speed, but crosses any flock within these times.
const WAVE_SPEED_FACTOR: f64 = 2.5;
const WAVE_SECONDS: [f64; 2] = [0.8, 2.5];
/// Each flyer reacts within this time.
const MAX_REACTION_SECONDS: f64 = 0.25;
/// A flyer takes off up to this far to the side of the way that it means to go, as a tangent.
const MAX_SCATTER: f64 = 0.5;

/// Times the departure of the flyers in these rows by a wave from `origin`. `way` tells which way a
/// flyer at a point goes.
pub(super) fn send(
    perches: &mut Sparse<Perch>,
    rows: &[usize],
    origin: DVec3,
    way: impl Fn(DVec3) -> DVec2,
    context: &Context<'_>,
) {
    let agents = context.agents;
    let distance = |row: usize| agents.xyz(row).distance(origin);
    let is_down = |&&row: &&usize| perches.get(row).is_some_and(Perch::is_down);
    let extent = rows.iter().filter(is_down).map(|&row| distance(row)).fold(1e-9, f64::max);
    for &row in rows {
        let Some(perch) = perches.get_mut(row) else { continue };
        let crossing = (extent / (WAVE_SPEED_FACTOR * agents.traits(row).speed))
            .clamp(WAVE_SECONDS[0], WAVE_SECONDS[1]);
        let mut random = context.random(row);
        let delay = crossing * (distance(row) / extent).min(1.0)
            + random.between(0.0, MAX_REACTION_SECONDS);
        let way = way(agents.xyz(row)).normalize_or(agents.forward(row));
        let way = way + way.perp() * random.between(-MAX_SCATTER, MAX_SCATTER);
        perch.departure = Some((context.time + delay, way));
    }
}
