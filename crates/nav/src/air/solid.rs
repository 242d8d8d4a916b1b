//! The solids that bound the air.

use std::sync::Arc;

use muster_geom::{Bounds, DVec2, DVec3, plane};

use super::Gap;
use super::bvh::Bvh;
use crate::Obstacle;

#[derive(Clone, Debug)]
pub(super) enum AirSolid {
    /// A level's triangle, which blocks from both sides.
    Triangle([DVec3; 3]),
    /// A wall of unlimited height.
    Wall([DVec2; 2]),
    /// A centre, a radius, and the z of the foot and the top.
    Cylinder(DVec2, f64, [f64; 2]),
    /// An outline, and the z of the foot and the top.
    Prism(Vec<DVec2>, [f64; 2]),
    /// A level's own triangles or those of a piece, whose hierarchy outlasts a change of other pieces.
    Part(Arc<Bvh>),
}

impl AirSolid {
    /// An obstacle that reaches the floor or the ceiling is extended without limit, so that a flyer
    /// inside it is never pushed out in that direction.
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

    /// The minimum and maximum corners of the bounding box.
    pub fn bounds(&self) -> [DVec3; 2] {
        let (flat, [foot, top]) = match self {
            &Self::Triangle([a, b, c]) => return [a.min(b).min(c), a.max(b).max(c)],
            Self::Part(part) => return part.bounds().unwrap_or_default(),
            Self::Wall(ends) => (Bounds::of(*ends), [f64::NEG_INFINITY, f64::INFINITY]),
            &Self::Cylinder(centre, radius, span) => (Bounds::of([centre]).grown(radius), span),
            Self::Prism(ring, span) => (Bounds::of(ring.iter().copied()), *span),
        };
        [flat.min.extend(foot), flat.max.extend(top)]
    }

    /// A quick test that spares most triangles [`Self::gap`]. True only if the gap exceeds `distance`.
    #[inline]
    pub fn is_beyond(&self, point: DVec3, distance: f64) -> bool {
        let &Self::Triangle([a, b, c]) = self else { return false };
        let squared = 1.000_001 * distance * distance;
        let to_box = (a.min(b).min(c) - point).max(point - a.max(b).max(c)).max(DVec3::ZERO);
        to_box.length_squared() > squared || {
            let normal = (b - a).cross(c - a);
            let height = (point - a).dot(normal);
            height * height > squared * normal.length_squared()
        }
    }

    pub fn gap(&self, point: DVec3) -> Gap {
        let flat = point.truncate();
        match self {
            &Self::Triangle(corners) => between(nearest_on_triangle(point, corners), point),
            Self::Part(part) => {
                part.nearest(point, Gap { distance: f64::INFINITY, normal: DVec3::ZERO }, &|_| true)
            }
            &Self::Wall([from, to]) => {
                between(plane::nearest_on_segment(flat, from, to).extend(point.z), point)
            }
            &Self::Cylinder(centre, radius, span) => {
                let axis = between(centre.extend(point.z), point);
                with_caps(Gap { distance: axis.distance - radius, ..axis }, span, point.z)
            }
            Self::Prism(ring, span) => {
                let on_edges =
                    plane::edges(ring).map(|(a, b)| plane::nearest_on_segment(flat, a, b));
                let nearest = on_edges
                    .min_by(|a, b| a.distance_squared(flat).total_cmp(&b.distance_squared(flat)));
                let Gap { distance, normal } =
                    between(nearest.unwrap_or(flat).extend(point.z), point);
                let sign = if plane::encloses(ring, flat) { -1.0 } else { 1.0 };
                with_caps(Gap { distance: sign * distance, normal: sign * normal }, *span, point.z)
            }
        }
    }
}

fn between(solid: DVec3, point: DVec3) -> Gap {
    let (normal, distance) = (point - solid).normalize_and_length();
    Gap { distance, normal }
}

/// The gap to an upright solid, from the gap to its side.
fn with_caps(side: Gap, [foot, top]: [f64; 2], z: f64) -> Gap {
    // From inside, the way out is never down: in a level, the floor is there.
    let is_inside = side.distance < 0.0 && z > foot;
    let cap = if is_inside || z - top > foot - z {
        Gap { distance: z - top, normal: DVec3::Z }
    } else {
        Gap { distance: foot - z, normal: DVec3::NEG_Z }
    };
    if side.distance > 0.0 && cap.distance > 0.0 {
        between(DVec3::ZERO, side.normal * side.distance + cap.normal * cap.distance)
    } else if side.distance > cap.distance {
        side
    } else {
        cap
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
