//! Directions, segments and rings. A ring is a closed list of corners.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, dvec2};

use crate::Bounds;

/// The unit vector at an angle in radians, anticlockwise from +x.
pub fn direction(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    dvec2(cos, sin)
}

/// The angle of a vector in radians, anticlockwise from +x.
pub fn angle_of(vector: DVec2) -> f64 {
    libm::atan2(vector.y, vector.x)
}

/// [`angle_of`] in degrees, in a form that vectorises. The error is below 0.0002 degrees, and zero
/// along the axes.
#[inline]
pub fn degrees_of(vector: Vec2) -> f32 {
    // The coefficients of the odd powers in the minimax polynomial for the arctangent from 0 to 1.
    const COEFFICIENTS: [f32; 6] =
        [57.294474, -19.057885, 11.089048, -6.670746, 3.01647, -0.671457];
    let (x, y) = (vector.x.abs(), vector.y.abs());
    let tangent = if x < y { x } else { y } / (if x < y { y } else { x } + f32::MIN_POSITIVE);
    let (square, [a, b, c, d, e, f]) = (tangent * tangent, COEFFICIENTS);
    let fourth = square * square;
    let off_axis =
        tangent * (a + b * square + fourth * (c + d * square + fourth * (e + f * square)));
    // `copysign` replaces branches, which a crowd's mixed headings would mispredict.
    let off_x_axis = 45.0 - (45.0 - off_axis).copysign(x - y);
    (90.0 - (90.0 - off_x_axis).copysign(vector.x)).copysign(vector.y)
}

/// The same direction as `angle`, between -π and π.
pub fn wrapped(angle: f64) -> f64 {
    angle - TAU * (angle / TAU + 0.5).floor()
}

/// The same phase as `cycles`, between -0.5 and 0.5.
#[inline]
pub fn wrapped_phase(cycles: f64) -> f64 {
    // Adding this rounds to a whole number, where `round` would be a call.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    cycles - (cycles + ROUNDER - ROUNDER)
}

/// The vector, shortened to at most `length`.
#[inline]
pub fn cap(vector: DVec2, length: f64) -> DVec2 {
    let squared = vector.length_squared();
    if squared > length * length { vector * (length / squared.sqrt()) } else { vector }
}

/// Smoothstep: rises smoothly from 0 to 1 as `t` does, and is constant outside that range.
#[inline]
pub fn ease(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The point of the segment from `a` to `b` that is nearest to `point`.
#[inline]
pub fn nearest_on_segment(point: DVec2, a: DVec2, b: DVec2) -> DVec2 {
    let along = b - a;
    let reach = (point - a).dot(along);
    if reach <= 0.0 {
        a
    } else if reach >= along.length_squared() {
        b
    } else {
        a + along * (reach / along.length_squared())
    }
}

/// The length of a polyline.
pub fn length(line: &[DVec2]) -> f64 {
    line.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// The mean of the points; the origin if there are none.
pub fn mean(points: impl IntoIterator<Item = DVec2>) -> DVec2 {
    let (sum, count) = points.into_iter().fold((DVec2::ZERO, 0.0), |(s, n), p| (s + p, n + 1.0));
    sum / f64::max(count, 1.0)
}

/// A ring's edges, the closing one last.
pub fn edges(ring: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// A ring's area: positive if it runs anticlockwise.
pub fn signed_area(ring: &[DVec2]) -> f64 {
    edges(ring).map(|(a, b)| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>() / 2.0
}

/// A ring's centre of mass, if it has any area.
pub fn centroid(ring: &[DVec2]) -> Option<DVec2> {
    let origin = *ring.first()?;
    let (mut moment, mut weight) = (DVec2::ZERO, 0.0);
    // The two edges at the origin span no area.
    for (a, b) in ring[1..].windows(2).map(|edge| (edge[0] - origin, edge[1] - origin)) {
        moment += (a + b) * a.perp_dot(b);
        weight += a.perp_dot(b);
    }
    (weight.abs() > 1e-12).then(|| origin + moment / (3.0 * weight))
}

/// Whether a ring of either winding contains the point.
pub fn encloses(ring: &[DVec2], point: DVec2) -> bool {
    edges_enclose(edges(ring), point)
}

/// Whether the ring with these edges contains the point.
pub fn edges_enclose(edges: impl Iterator<Item = (DVec2, DVec2)>, point: DVec2) -> bool {
    let crosses = |&(a, b): &(DVec2, DVec2)| {
        (a.y > point.y) != (b.y > point.y) && (side(a, b, point) > 0.0) == (b.y > a.y)
    };
    edges.filter(crosses).count() % 2 == 1
}

/// The distance from the point to a ring: positive inside, and negative outside.
pub fn depth(ring: &[DVec2], point: DVec2) -> f64 {
    let squares = edges(ring).map(|(a, b)| nearest_on_segment(point, a, b).distance_squared(point));
    let distance = squares.fold(f64::INFINITY, f64::min).sqrt();
    if encloses(ring, point) { distance } else { -distance }
}

/// The side of the line from `a` to `b` on which the point lies: positive on the left. The sign is
/// exact.
pub fn side(a: DVec2, b: DVec2, point: DVec2) -> f64 {
    let coord = |p: DVec2| robust::Coord { x: p.x, y: p.y };
    robust::orient2d(coord(a), coord(b), coord(point))
}

/// Whether two segments share a point.
pub fn segments_meet((a, b): (DVec2, DVec2), (c, d): (DVec2, DVec2)) -> bool {
    let apart = |s: f64, t: f64| (s > 0.0 && t > 0.0) || (s < 0.0 && t < 0.0);
    Bounds::of([a, b]).touches(Bounds::of([c, d]))
        && !apart(side(a, b, c), side(a, b, d))
        && !apart(side(c, d, a), side(c, d, b))
}

/// Two edges of a ring that meet although they are not adjacent, if there are any.
pub fn self_crossing(ring: &[DVec2]) -> Option<[(DVec2, DVec2); 2]> {
    let mut by_west: Vec<_> = edges(ring).enumerate().collect();
    by_west.sort_by(|(_, p), (_, q)| p.0.x.min(p.1.x).total_cmp(&q.0.x.min(q.1.x)));
    by_west.iter().enumerate().find_map(|(rank, &(i, first))| {
        let east = first.0.x.max(first.1.x);
        by_west[rank + 1..]
            .iter()
            .take_while(|(_, (a, b))| a.x.min(b.x) <= east)
            .filter(|(j, _)| ![1, ring.len() - 1].contains(&i.abs_diff(*j)))
            .find(|(_, second)| segments_meet(first, *second))
            .map(|&(_, second)| [first, second])
    })
}

/// The corners as an anticlockwise ring, without consecutive duplicates.
pub fn anticlockwise(corners: impl IntoIterator<Item = DVec2>) -> Vec<DVec2> {
    let mut ring: Vec<DVec2> = corners.into_iter().collect();
    ring.dedup();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
    if signed_area(&ring) < 0.0 {
        ring.reverse();
    }
    ring
}

/// The regular polygon whose sides touch a circle from outside.
pub fn circumscribed_polygon(centre: DVec2, radius: f64, sides: usize) -> Vec<DVec2> {
    let turn = TAU / sides as f64;
    let reach = radius / libm::cos(turn / 2.0);
    (0..sides).map(|k| centre + direction(turn * k as f64) * reach).collect()
}
