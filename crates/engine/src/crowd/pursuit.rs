//! Keeping up with something that moves: another agent, or a track.

use std::sync::Arc;

use muster_geom::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use crate::AgentId;
use crate::spec::FollowTarget;
use crate::step::{Steering, Wish};

/// Nearer than this to where it should be, in metres, an agent stands.
const CLOSE_ENOUGH: f64 = 0.01;
/// With less than this many radii to go, a follower makes way, or many would hem their leader in.
const AT_HEEL: f64 = 10.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pursuit {
    pub quarry: FollowTarget,
    pub distance: f64,
    pub prey: Option<AgentId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Track {
    /// Time, x and y.
    #[serde(with = "muster_store::shared")]
    pub keys: Arc<[[f64; 3]]>,
    pub offset: DVec2,
}

pub(super) fn follow(
    steering: &mut Steering<'_>,
    row: usize,
    leader: usize,
    distance: f64,
) -> Wish {
    let Some(aim) = steering.aim(row, steering.agents.spot(leader), None) else {
        return Wish::default();
    };
    let agents = &*steering.agents;
    let (traits, point) = (&agents.traits[row], agents.point(row));
    let nearest = distance.max(1.2 * (traits.radius + agents.traits[leader].radius));
    let lag = agents.way[row].distance_from(point) + agents.way[row].shortfall() - nearest;
    let ahead = (aim - point).normalize_or_zero();
    let receding = agents.motion(leader).dot(ahead).max(0.0);
    let closing = if lag > 0.0 { traits.approach_speed(lag) } else { 2.0 * lag };
    let speed = (receding + closing).min(traits.speed.max(1.3 * receding));
    let speed = speed.min(traits.approach_speed(agents.way[row].distance_from(point)));
    let velocity = if speed < 4.0 * CLOSE_ENOUGH { DVec2::ZERO } else { ahead * speed };
    Wish { velocity, is_idle: lag < AT_HEEL * traits.radius, ..Wish::default() }
}

pub(super) fn track(
    steering: &mut Steering<'_>,
    row: usize,
    Track { keys, offset }: &Track,
) -> DVec2 {
    let traits = steering.agents.traits[row];
    // Looking ahead by half the time that a stop takes rounds each bend evenly about its key.
    let preview = steering.dt.max(traits.speed / traits.acceleration / 2.0);
    let [now, soon] = [0.0, preview].map(|later| on_track(keys, steering.time + later) + offset);
    let Some(aim) = steering.aim(row, steering.on_own_storey(row, now), None) else {
        return DVec2::ZERO;
    };
    let (way, point) = (&steering.agents.way[row], steering.agents.point(row));
    let lag = way.distance_from(point);
    if lag < CLOSE_ENOUGH && now == soon {
        return DVec2::ZERO;
    }
    let catching_up = (aim - point).normalize_or_zero() * traits.approach_speed(lag);
    if way.is_straight() { catching_up + (soon - now) / preview } else { catching_up }
}

pub(crate) fn on_track(keys: &[[f64; 3]], time: f64) -> DVec2 {
    let next = keys.partition_point(|key| key[0] <= time);
    let ([start, x0, y0], [end, x1, y1]) =
        (keys[next.saturating_sub(1)], keys[next.min(keys.len() - 1)]);
    let share = if end > start { (time - start) / (end - start) } else { 0.0 };
    dvec2(x0, y0) + dvec2(x1 - x0, y1 - y0) * share
}
