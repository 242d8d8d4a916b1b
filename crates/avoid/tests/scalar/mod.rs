//! ORCA for one agent at a time, in f64, by geometry and enumeration rather than by the lanes' method.

use muster_avoid::{Collider, Intent, MAX_NEIGHBOURS, Wall};
use muster_geom::{DVec2, plane};

/// The velocities v with `normal · v >= offset`.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub normal: DVec2,
    pub offset: f64,
}

pub fn gap(a: &Collider, b: &Collider) -> f32 {
    a.position.distance(b.position) - a.radius - b.radius
}

pub fn neighbours(bodies: &[Collider], agent: usize) -> Vec<usize> {
    let own = &bodies[agent];
    let could_touch = |other: &Collider| own.span[0] < other.span[1] && other.span[0] < own.span[1];
    let mut near: Vec<usize> = (0..bodies.len())
        .filter(|&k| k != agent && could_touch(&bodies[k]) && gap(own, &bodies[k]) < own.sight)
        .collect();
    near.sort_by(|&a, &b| gap(own, &bodies[a]).total_cmp(&gap(own, &bodies[b])));
    near.truncate(MAX_NEIGHBOURS);
    near
}

pub fn wall_plane(wall: &Wall, intent: &Intent) -> Plane {
    Plane {
        normal: wall.normal.as_dvec2().normalize(),
        offset: f64::from(-wall.distance / (0.3 * intent.horizon)),
    }
}

pub fn neighbour_plane(own: (&Collider, &Intent), other: (&Collider, &Intent)) -> Plane {
    let offset = (other.0.position - own.0.position).as_dvec2();
    let closing = (own.1.velocity - other.1.velocity).as_dvec2();
    let reach = f64::from(own.1.padded_radius + other.1.padded_radius);
    let (normal, rim) = if offset.length() > reach {
        nearest_rim(offset, reach, own.1.horizon.into(), closing)
    } else {
        let overlap = -f64::from(gap(own.0, other.0) / super::DT);
        (-offset.normalize(), -offset.normalize() * overlap.max(4.0 * (reach - offset.length())))
    };
    let change = (rim - closing).dot(normal);
    let share = if change < 0.0 {
        0.5
    } else {
        own.1.avoidance_weight / (own.1.avoidance_weight + other.1.avoidance_weight)
    };
    Plane { normal, offset: normal.dot(own.1.velocity.as_dvec2()) + f64::from(share) * change }
}

/// The outward normal and the point of the velocity obstacle's rim that is nearest to `closing`.
fn nearest_rim(offset: DVec2, reach: f64, horizon: f64, closing: DVec2) -> (DVec2, DVec2) {
    let (tip, tip_radius) = (offset / horizon, reach / horizon);
    let half_angle = libm::asin(reach / offset.length());
    let leg_start = (tip.length_squared() - tip_radius * tip_radius).sqrt();
    let mut rims = Vec::new();
    for side in [1.0, -1.0] {
        let leg = plane::direction(plane::angle_of(offset) + side * half_angle);
        rims.push((leg.perp() * side, leg * closing.dot(leg).max(leg_start)));
    }
    let outward = (closing - tip).normalize();
    if outward.dot(offset) < -reach {
        rims.push((outward, tip + outward * tip_radius));
    }
    rims.sort_by(|a, b| a.1.distance(closing).total_cmp(&b.1.distance(closing)));
    rims[0]
}

pub fn worst_violation(planes: &[Plane], velocity: DVec2) -> f64 {
    planes.iter().map(|p| p.offset - p.normal.dot(velocity)).fold(0.0, f64::max)
}

/// Tries every point at which the optimum can lie.
pub fn nearest_allowed(planes: &[Plane], preferred: DVec2, max_speed: f64) -> Option<DVec2> {
    let mut points = vec![plane::cap(preferred, max_speed)];
    for (k, p) in planes.iter().enumerate() {
        let (foot, along) = (p.normal * p.offset, p.normal.perp());
        let half_chord = (max_speed * max_speed - p.offset * p.offset).sqrt();
        points.extend([along.dot(preferred), half_chord, -half_chord].map(|t| foot + along * t));
        let crossing =
            |q: &Plane| foot + along * ((q.offset - q.normal.dot(foot)) / q.normal.dot(along));
        points.extend(planes[..k].iter().map(crossing));
    }
    points.retain(|&v| v.length() <= max_speed + 1e-9 && worst_violation(planes, v) < 1e-9);
    points.into_iter().min_by(|a, b| a.distance(preferred).total_cmp(&b.distance(preferred)))
}

/// By bisection, how far the neighbours' planes must all give way before a velocity is allowed.
pub fn least_violation(walls: &[Plane], neighbours: &[Plane], max_speed: f64) -> f64 {
    let (mut low, mut high) = (0.0, 200.0);
    for _ in 0..24 {
        let middle = f64::midpoint(low, high);
        let eased = neighbours.iter().map(|p| Plane { offset: p.offset - middle, ..*p });
        let planes: Vec<Plane> = walls.iter().copied().chain(eased).collect();
        *if nearest_allowed(&planes, DVec2::ZERO, max_speed).is_some() {
            &mut high
        } else {
            &mut low
        } = middle;
    }
    high
}
