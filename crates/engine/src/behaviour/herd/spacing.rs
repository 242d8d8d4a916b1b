//! Spacing: an animal drops the part of its velocity that would bring it too near to a neighbour.

use muster_geom::{DVec2, plane};

use crate::goal::Steering;

/// An animal takes at least this long to close the gap to a neighbour.
const TIME_GAP_SECONDS: f64 = 0.5;
/// In full haste, an animal gives up this share of the gap between bodies.
const HASTY_GAP_LOSS_SHARE: f64 = 0.6;
/// In full haste, an animal keeps this share of a blocked velocity, and relies on avoidance.
const HASTY_PUSH_SHARE: f64 = 0.7;
/// An animal may close in faster than its limit by this share of its cruise speed.
const CLOSING_TOLERANCE_SPEED_SHARE: f64 = 0.12;
/// An animal that is too near to another steps away at up to this share of its cruise speed.
const MAX_RETREAT_SPEED_SHARE: f64 = 0.25;

pub(super) fn keep_spacing(
    mut velocity: DVec2,
    steering: &Steering<'_>,
    row: usize,
    spacing: f64,
    haste: f64,
) -> DVec2 {
    let agents = steering.agents;
    let (point, traits, speed) = (agents.point(row), agents.traits(row), velocity.length());
    let min_distance = spacing - (spacing - 2.0 * traits.radius) * HASTY_GAP_LOSS_SHARE * haste;
    // The direction to each neighbour in the herd, and the greatest speed allowed in that
    // direction.
    let limits = || {
        let neighbours = steering.group_neighbours(row);
        neighbours.map(|other| {
            let (towards, distance) = (agents.point(other) - point).normalize_and_length();
            let closing = ((distance - min_distance) / TIME_GAP_SECONDS)
                .max(-MAX_RETREAT_SPEED_SHARE * traits.speed);
            (
                towards,
                closing
                    + agents.velocity_xy(other).dot(towards).max(0.0)
                        * plane::ease(speed / traits.speed),
            )
        })
    };
    for (towards, max_closing) in limits() {
        velocity -= towards * (velocity.dot(towards) - max_closing).max(0.0);
    }
    // Turning away from one neighbour may have turned the animal towards another.
    let share = limits().fold(1.0, |share: f64, (towards, max_closing)| {
        let (closing, max_closing) = (
            velocity.dot(towards),
            (max_closing + CLOSING_TOLERANCE_SPEED_SHARE * traits.speed).max(0.0),
        );
        if closing > max_closing { share.min(max_closing / closing) } else { share }
    });
    velocity * (share + (1.0 - share) * HASTY_PUSH_SHARE * haste)
}
