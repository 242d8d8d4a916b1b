//! ORCA for one agent at a time, in f64. It uses geometry and enumeration, and so shares no method
//! with the SIMD kernels.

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

pub fn neighbours(colliders: &[Collider], agent: usize) -> Vec<usize> {
    let own = &colliders[agent];
    let could_touch = |other: &Collider| own.span[0] < other.span[1] && other.span[0] < own.span[1];
    let mut near: Vec<usize> = (0..colliders.len())
        .filter(|&k| {
            k != agent && could_touch(&colliders[k]) && gap(own, &colliders[k]) < own.sight
        })
        .collect();
    near.sort_by(|&a, &b| gap(own, &colliders[a]).total_cmp(&gap(own, &colliders[b])));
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
    let (normal, boundary) = if offset.length() > reach {
        nearest_on_boundary(offset, reach, own.1.horizon.into(), closing)
    } else {
        let overlap = -f64::from(gap(own.0, other.0) / super::DT);
        (-offset.normalize(), -offset.normalize() * overlap.max(4.0 * (reach - offset.length())))
    };
    let change = (boundary - closing).dot(normal);
    let share = if change < 0.0 {
        0.5
    } else {
        own.1.avoidance_weight / (own.1.avoidance_weight + other.1.avoidance_weight)
    };
    Plane { normal, offset: normal.dot(own.1.velocity.as_dvec2()) + f64::from(share) * change }
}

/// The point of the velocity obstacle's boundary that is nearest to `closing`, after the outward
/// normal there.
fn nearest_on_boundary(offset: DVec2, reach: f64, horizon: f64, closing: DVec2) -> (DVec2, DVec2) {
    let (tip, tip_radius) = (offset / horizon, reach / horizon);
    let half_angle = libm::asin(reach / offset.length());
    let leg_start = (tip.length_squared() - tip_radius * tip_radius).sqrt();
    let mut candidates = Vec::new();
    for side in [1.0, -1.0] {
        let leg = plane::direction(plane::angle_of(offset) + side * half_angle);
        candidates.push((leg.perp() * side, leg * closing.dot(leg).max(leg_start)));
    }
    let outward = (closing - tip).normalize();
    if outward.dot(offset) < -reach {
        candidates.push((outward, tip + outward * tip_radius));
    }
    candidates.sort_by(|a, b| a.1.distance(closing).total_cmp(&b.1.distance(closing)));
    candidates[0]
}

pub fn worst_violation(planes: &[Plane], velocity: DVec2) -> f64 {
    planes.iter().map(|p| p.offset - p.normal.dot(velocity)).fold(0.0, f64::max)
}

/// The allowed velocity nearest to `preferred`, found by trying every point at which the optimum
/// can lie.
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

/// By bisection, how far the neighbours' planes must all be moved back before some velocity is
/// allowed.
pub fn least_violation(walls: &[Plane], neighbours: &[Plane], max_speed: f64) -> f64 {
    let (mut low, mut high) = (0.0, 200.0);
    for _ in 0..24 {
        let middle = f64::midpoint(low, high);
        let relaxed = neighbours.iter().map(|p| Plane { offset: p.offset - middle, ..*p });
        let planes: Vec<Plane> = walls.iter().copied().chain(relaxed).collect();
        *if nearest_allowed(&planes, DVec2::ZERO, max_speed).is_some() {
            &mut high
        } else {
            &mut low
        } = middle;
    }
    high
}
