//! The solids that bound the air.

use muster_geom::{Bounds, DVec2, DVec3, plane};

use super::Gap;
use crate::Obstacle;

#[derive(Clone, Debug)]
pub(super) enum Piece {
    /// Of a level. Both its sides are solid.
    Triangle([DVec3; 3]),
    /// Of any height.
    Wall([DVec2; 2]),
    /// Each with the z of its foot and top.
    Cylinder(DVec2, f64, [f64; 2]),
    Prism(Vec<DVec2>, [f64; 2]),
}

impl Piece {
    /// An obstacle that reaches the floor or the ceiling goes on for ever, so that no one who is
    /// inside it looks for a way out there.
    pub fn of(obstacle: &Obstacle, [floor, ceiling]: [f64; 2]) -> Self {
        let [foot, top] = obstacle.span();
        let span = [
            if foot <= floor { f64::NEG_INFINITY } else { foot },
            if top >= ceiling { f64::INFINITY } else { top },
        ];
        match obstacle.area().as_circle() {
            Some((centre, radius)) => Self::Cylinder(centre, radius, span),
            None => Self::Prism(obstacle.area().ring(), span),
        }
    }

    /// Its least and its greatest corner.
    pub fn bounds(&self) -> [DVec3; 2] {
        let (flat, [foot, top]) = match self {
            &Self::Triangle([a, b, c]) => return [a.min(b).min(c), a.max(b).max(c)],
            Self::Wall(ends) => (Bounds::of(*ends), [f64::NEG_INFINITY, f64::INFINITY]),
            &Self::Cylinder(centre, radius, span) => (Bounds::of([centre]).grown(radius), span),
            Self::Prism(ring, span) => (Bounds::of(ring.iter().copied()), *span),
        };
        [flat.min.extend(foot), flat.max.extend(top)]
    }

    pub fn gap(&self, point: DVec3) -> Gap {
        let flat = point.truncate();
        match self {
            &Self::Triangle(corners) => between(nearest_on_triangle(point, corners), point),
            &Self::Wall([from, to]) => {
                between(plane::nearest_on_segment(flat, from, to).extend(point.z), point)
            }
            &Self::Cylinder(centre, radius, span) => {
                let axis = between(centre.extend(point.z), point);
                with_lids(Gap { distance: axis.distance - radius, ..axis }, span, point.z)
            }
            Self::Prism(ring, span) => {
                let feet = plane::edges(ring).map(|(a, b)| plane::nearest_on_segment(flat, a, b));
                let nearest = feet
                    .min_by(|a, b| a.distance_squared(flat).total_cmp(&b.distance_squared(flat)));
                let Gap { distance, normal } =
                    between(nearest.unwrap_or(flat).extend(point.z), point);
                let sign = if plane::encloses(ring, flat) { -1.0 } else { 1.0 };
                with_lids(Gap { distance: sign * distance, normal: sign * normal }, *span, point.z)
            }
        }
    }
}

fn between(solid: DVec3, point: DVec3) -> Gap {
    let (normal, distance) = (point - solid).normalize_and_length();
    Gap { distance, normal }
}

/// The gap to an upright solid, from the gap to its side.
fn with_lids(side: Gap, [foot, top]: [f64; 2], z: f64) -> Gap {
    let lid = if z - top > foot - z {
        Gap { distance: z - top, normal: DVec3::Z }
    } else {
        Gap { distance: foot - z, normal: DVec3::NEG_Z }
    };
    if side.distance > 0.0 && lid.distance > 0.0 {
        between(DVec3::ZERO, side.normal * side.distance + lid.normal * lid.distance)
    } else if side.distance > lid.distance {
        side
    } else {
        lid
    }
}

fn nearest_on_triangle(point: DVec3, [a, b, c]: [DVec3; 3]) -> DVec3 {
    let normal = (b - a).cross(c - a);
    let beyond = [(a, b), (b, c), (c, a)]
        .into_iter()
        .filter(|&(from, to)| (to - from).cross(point - from).dot(normal) < 0.0);
    let on_edge = |(from, to): (DVec3, DVec3)| {
        from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
    };
    beyond
        .map(on_edge)
        .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
        .unwrap_or_else(|| point - (point - a).project_onto(normal))
}
