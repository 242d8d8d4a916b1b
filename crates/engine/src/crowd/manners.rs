//! What people do before avoidance has to act: keep right, queue, and step aside.

use muster_geom::{DVec2, plane};

use crate::knob;
use crate::step::Steering;

/// The velocity for walking `ahead` at `speed` among others, with `distance` left to go.
pub(super) fn among_others(
    steering: &Steering<'_>,
    row: usize,
    ahead: DVec2,
    speed: f64,
    distance: f64,
) -> DVec2 {
    let agents = &*steering.agents;
    let (traits, point) = (&agents.traits[row], agents.point(row));
    if traits.give == muster_avoid::UNYIELDING {
        return ahead * speed;
    }
    let mut veer: f64 = 0.0;
    let mut pace = speed;
    for other in steering.avoidance.neighbours(row) {
        let (offset, touching) =
            (agents.point(other) - point, traits.radius + agents.traits[other].radius);
        let (along, across) = (offset.dot(ahead), ahead.perp_dot(offset));
        if along <= 0.0 || along > distance + touching {
            continue;
        }
        let theirs = agents.motion(other).dot(ahead);
        let wanted = steering.wishes[other].velocity;
        let _ = wanted;
        let facing = plane::direction(agents.heading[other].to_radians()).dot(ahead);
        let is_going = !agents.task[other].is_done(steering.time);
        if is_going && facing < -knob("OPP", 0.5) && across.abs() < knob("WIDE", 1.5) * touching {
            let near = (1.0 - along / (knob("LOOK", 2.5) * traits.speed)).max(0.0);
            let side = if across < -knob("SIDE", 0.4) * touching { -1.0 } else { 1.0 };
            veer += side * near;
        } else if is_going && facing > 0.5 && across.abs() < touching * knob("QW", 0.8) {
            let gap = offset.length() - touching;
            pace = pace.min(
                (theirs.max(0.0) * knob("QV", 1.0) + gap / knob("GAP", 0.3))
                    .max(knob("QMIN", 1.0) * speed),
            );
        }
    }
    (ahead - ahead.perp() * knob("VEER", 0.5) * veer.clamp(-1.0, 1.0)).normalize_or_zero() * pace
}

/// The velocity with which one who stands steps out of a passer-by's way.
pub(super) fn make_way(_steering: &Steering<'_>, _row: usize) -> DVec2 {
    DVec2::ZERO
}
