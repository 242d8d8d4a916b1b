//! The least distance: an animal gives up as much of a move as would break it.

use muster_geom::{DVec2, plane};

use crate::goal::Steering;

/// It would close its gap in no less than this many seconds.
const TIME_GAP: f64 = 0.5;
/// In full haste it gives up this share of the room between bodies.
const BUNCHING: f64 = 0.6;
/// In full haste it gives up this much less of a move that others bar, and leaves them to avoidance.
const PUSHING: f64 = 0.7;
/// It puts up with closing in faster than it should by this share of its pace.
const SLACK: f64 = 0.12;
/// One who is too near steps off at up to this share of its pace.
const STEPPING_OFF: f64 = 0.25;

pub(super) fn mindful(
    mut velocity: DVec2,
    steering: &Steering<'_>,
    row: usize,
    spacing: f64,
    haste: f64,
) -> DVec2 {
    let agents = steering.agents;
    let (point, traits, speed) = (agents.point(row), agents.traits(row), velocity.length());
    let least = spacing - (spacing - 2.0 * traits.radius) * BUNCHING * haste;
    // The way to each fellow, and the speed at which it may go there.
    let limits = || {
        let fellows = steering.group_neighbours(row);
        fellows.map(|other| {
            let (towards, apart) = (agents.point(other) - point).normalize_and_length();
            let closing = ((apart - least) / TIME_GAP).max(-STEPPING_OFF * traits.speed);
            (
                towards,
                closing
                    + agents.velocity_xy(other).dot(towards).max(0.0)
                        * plane::ease(speed / traits.speed),
            )
        })
    };
    for (towards, most) in limits() {
        velocity -= towards * (velocity.dot(towards) - most).max(0.0);
    }
    // Going round one may have turned it into another.
    let share = limits().fold(1.0, |share: f64, (towards, most)| {
        let (closing, most) = (velocity.dot(towards), (most + SLACK * traits.speed).max(0.0));
        if closing > most { share.min(most / closing) } else { share }
    });
    velocity * (share + (1.0 - share) * PUSHING * haste)
}
