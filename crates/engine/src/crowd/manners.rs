//! What people do before avoidance has to act: keep right, queue, and keep their elbows free.
//!
//! ORCA alone lets a crowd press on from behind until it locks into an arch. Here each keeps a time
//! gap to those who go first, so no pressure builds up, and the first never waits.

use muster_geom::{DVec2, plane};

use crate::step::Steering;

/// Another is oncoming if the cosine between their ways is below this.
const ONCOMING: f64 = -0.5;
/// An agent makes way for the oncoming this many seconds' walk ahead.
const FORESIGHT: f64 = 2.5;
// The next five are in units of two radii.
/// Those within this of its line are oncoming in its lane.
const LANE: f64 = 1.5;
/// It passes on the right, unless the other is farther than this to the right.
const KEEPING_RIGHT: f64 = 0.4;
/// It queues behind those within this of its line.
const FILE: f64 = 0.75;
/// The gap that it leaves in a queue that stands.
const STANDING_GAP: f64 = 0.05;
/// The gap that it likes to have on each side.
const ELBOW_ROOM: f64 = 1.0;
/// In seconds.
const TIME_GAP: f64 = 0.3;
/// The least share of its speed that it wants in a queue, and among people bound elsewhere.
const SHUFFLE: f64 = 0.1;
const WEAVE: f64 = 0.7;
// The tangents of the angles by which it turns aside, at most.
const VEER: f64 = 0.5;
const SWIRL: f64 = 1.0;
const SPREAD: f64 = 0.4;

/// Where an agent is going, as others can tell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bearing {
    /// A unit vector; zero for one who is going nowhere.
    pub ahead: DVec2,
    pub speed: f64,
    /// How far it has left to go, and where that is.
    pub distance: f64,
    pub end: DVec2,
}

/// The velocity for keeping its bearing among others.
pub(crate) fn among_others(steering: &Steering<'_>, row: usize) -> DVec2 {
    let agents = &*steering.agents;
    let (traits, point) = (&agents.traits[row], agents.point(row));
    let Bearing { ahead, speed, distance, end } = steering.bearings[row];
    if traits.give == muster_avoid::UNYIELDING {
        return ahead * speed;
    }
    let (mut rightward, mut crowding, mut pace, mut is_crossed) = (0.0, 0.0, speed, false);
    for other in steering.avoidance.neighbours(row) {
        let theirs = &steering.bearings[other];
        if theirs.ahead == DVec2::ZERO {
            continue;
        }
        let (offset, touching) =
            (agents.point(other) - point, traits.radius + agents.traits[other].radius);
        let (along, left, apart) =
            (offset.dot(ahead), ahead.perp_dot(offset), offset.length().max(1e-9));
        let gap = apart - touching;
        crowding += left / apart * (1.0 - gap / (ELBOW_ROOM * touching)).clamp(0.0, 1.0);
        if along <= 0.0 || along > distance + touching {
            continue;
        }
        let is_fellow = theirs.end.distance_squared(end) < touching * touching;
        if !is_fellow && theirs.ahead.dot(ahead) < ONCOMING {
            if left.abs() < LANE * touching {
                let nearness = (1.0 - along / (FORESIGHT * traits.speed)).max(0.0);
                let share =
                    f64::from(2.0 * traits.give / (traits.give + agents.traits[other].give));
                rightward +=
                    share * if left < -KEEPING_RIGHT * touching { -nearness } else { nearness };
            }
        } else if left.abs() < FILE * touching {
            let goes_first = if is_fellow {
                theirs.distance < distance
            } else {
                offset.dot(ahead + theirs.ahead) > 0.0
            };
            let limit = agents.motion(other).dot(ahead).max(0.0)
                + (gap - STANDING_GAP * touching) / TIME_GAP;
            if goes_first && limit < pace {
                (pace, is_crossed) = (limit, !is_fellow);
            }
        }
    }
    // Held up by those bound elsewhere, all go round to the right, which turns a knot into a whirl.
    let swirl = if is_crossed { SWIRL * (1.0 - pace / speed).min(1.0) } else { 0.0 };
    let freedom = plane::ease(distance / traits.speed);
    let aside = (VEER * f64::clamp(rightward, -1.0, 1.0)
        + swirl
        + SPREAD * f64::clamp(crowding, -1.0, 1.0))
        * freedom;
    (ahead - ahead.perp() * aside).normalize()
        * pace.max(speed * if is_crossed { WEAVE } else { SHUFFLE })
}
