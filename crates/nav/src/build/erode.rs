//! The ground that a solid denies to a body's centre: the solid itself, and a band around it as
//! wide as the body's radius.

use std::f64::consts::{FRAC_PI_4, PI};

use muster_geom::{Bounds, DVec2, plane};

use super::snap;
use crate::solid::Solid;

/// How far a polygon may stand out from the circle that it approximates.
const CIRCLE_TOLERANCE_METRES: f64 = 0.02;

/// An anticlockwise ring that is not walkable.
#[derive(Clone, Debug)]
pub(crate) struct BlockedRing {
    /// The number of the obstacle or zone that the ring belongs to.
    pub owner: Option<u64>,
    pub span: Option<[f64; 2]>,
    /// The width of the whole solid.
    pub width: f64,
    pub ring: Vec<DVec2>,
    pub bounds: Bounds,
}

pub(crate) fn blocked_rings(owner: Option<u64>, solid: &Solid, radius: f64) -> Vec<BlockedRing> {
    let mut rings = solid.fills.clone();
    rings.extend(solid.circle.map(|(centre, own_radius)| circle_ring(centre, own_radius + radius)));
    if radius > 0.0 {
        for wall in &solid.walls {
            let corner = |k: usize| wall[k % wall.len()];
            rings.extend((0..wall.len()).map(|k| band([k, k + 1, k + 2].map(corner), radius)));
        }
    }
    let blocked = |ring: Vec<DVec2>| {
        let ring: Vec<DVec2> = ring.into_iter().map(snap).collect();
        BlockedRing {
            owner,
            span: solid.span,
            width: solid.width,
            bounds: Bounds::of(ring.iter().copied()),
            ring,
        }
    };
    rings.into_iter().map(blocked).collect()
}

fn circle_ring(centre: DVec2, radius: f64) -> Vec<DVec2> {
    let sides = PI * (radius / (2.0 * CIRCLE_TOLERANCE_METRES)).sqrt();
    plane::circumscribed_polygon(centre, radius, (sides.ceil() as usize).clamp(8, 64))
}

/// The band beside the edge from `a` to `b`, and around `b` if that corner is convex. The band ends
/// on exactly the points at which the next edge's band starts, so that no sliver opens between
/// them.
fn band([a, b, c]: [DVec2; 3], radius: f64) -> Vec<DVec2> {
    let outward = |from: DVec2, to: DVec2| -(to - from).normalize_or_zero().perp() * radius;
    let (here, next) = (outward(a, b), outward(b, c));
    let mut ring = vec![b, a, a + here];
    let turn = plane::angle_of(DVec2::new(here.dot(next), here.perp_dot(next)));
    if turn > 0.0 {
        let chamfers = (turn / FRAC_PI_4 - 1e-6).ceil().max(1.0);
        let half = turn / chamfers / 2.0;
        let spoke = |k: u32| plane::direction(half * f64::from(2 * k + 1)).rotate(here);
        ring.extend((0..chamfers as u32).map(|k| b + spoke(k) / plane::direction(half).x));
        ring.push(b + next);
    } else {
        ring.push(b + here);
    }
    ring
}
