//! A flock takes off in a wave: each flyer goes a moment after those beside it.

use muster_geom::{DVec2, DVec3};

use super::STEPS_PER_CHECK;
use super::perch::Perch;
use crate::goal::{Mission, Steering, Target, Threats};
use crate::state::{Context, Sparse};

/// The wave runs at this many times the flyers' cruise speed, but crosses any flock within these times.
const WAVE_SPEED_FACTOR: f64 = 2.5;
const WAVE_SECONDS: [f64; 2] = [0.8, 2.5];
/// Each flyer reacts within this time.
const MAX_REACTION_SECONDS: f64 = 0.25;
/// A flyer takes off up to this far to the side of the way that it means to go, as a tangent.
const MAX_SCATTER: f64 = 0.5;

/// A threat near any sitting member puts up the whole flock, from that member outwards. Tells whether
/// that has happened now.
pub(crate) fn take_fright(
    perches: &mut Sparse<Perch>,
    rows: &[usize],
    threats: &Threats,
    context: &Context<'_>,
) -> bool {
    if threats.is_empty() {
        return false;
    }
    let stays = |&row: &usize| {
        perches.get(row).is_some_and(|it| it.claim().is_some() && it.departure.is_none())
    };
    let staying = || rows.iter().copied().filter(stays);
    let watchers = staying().filter(|&row| {
        context.tick(row).is_every(STEPS_PER_CHECK) && perches.get(row).is_some_and(Perch::is_down)
    });
    let dangers = watchers.map(|row| context.agents.xyz(row)).map(|at| (at, threats.at(at)));
    let worst = dangers.max_by(|a, b| a.1.nearness.total_cmp(&b.1.nearness));
    let Some((origin, danger)) = worst.filter(|(_, danger)| danger.nearness > 0.0) else {
        return false;
    };
    let (away, rows) = (danger.away.truncate(), staying().collect::<Vec<_>>());
    let way = |at: DVec3| away + (at - origin).truncate().normalize_or_zero();
    time_departures(perches, &rows, origin, way, context);
    true
}

/// Times the departure of the members whose spots are no longer wanted. Those of the flock's own
/// order go in a wave from the one that is nearest to the target, and the others each by itself.
pub(crate) fn send_off(
    perches: &mut Sparse<Perch>,
    rows: &[usize],
    is_wanted: impl Fn(usize, DVec3) -> bool,
    mission: &mut Mission,
    steering: &mut Steering<'_>,
) {
    let context = **steering;
    let send = |perches: &mut Sparse<Perch>, rows: &[usize], mission: &mut Mission| {
        let Some(&first) = rows.first() else { return };
        mission.take_off();
        let way = |at: DVec3| match mission.target(&context, first) {
            Target::Pass(to) | Target::Stay(to, _) | Target::Exit(to, _) => to.xy() - at.truncate(),
            Target::Velocity(velocity) => velocity,
            Target::Nothing | Target::Standstill | Target::Prey(_) => DVec2::ZERO,
        };
        let onward = way(context.agents.mean_xyz(rows)).extend(0.0);
        let points = rows.iter().map(|&row| context.agents.xyz(row));
        let foremost = points.max_by(|a, b| a.dot(onward).total_cmp(&b.dot(onward)));
        time_departures(perches, rows, foremost.unwrap_or_default(), way, &context);
    };
    let mut together = Vec::new();
    for (member, &row) in rows.iter().enumerate() {
        let spot = perches.get(row).filter(|it| it.departure.is_none()).and_then(Perch::claim);
        if spot.is_some_and(|spot| !is_wanted(member, spot)) {
            match steering.own_mission_mut(row) {
                Some(own) => send(perches, &[row], own),
                None => together.push(row),
            }
        }
    }
    send(perches, &together, mission);
}

/// Times the departure of the flyers in these rows by a wave from `origin`. `way` tells which way a
/// flyer at a point goes.
fn time_departures(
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
