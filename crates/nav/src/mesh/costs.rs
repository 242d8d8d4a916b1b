//! What a straight leg costs where zones make the ground uneven.

use muster_geom::{Area, Bounds, DVec2, Point, plane};
use serde::{Deserialize, Serialize};

use super::Mesh;
use crate::ZoneId;

/// A way may bend at points of a zone's edge that are this far apart, in metres, or farther if
/// there would be more than this many.
const POST_SPACING: f64 = 1.0;
const MOST_POSTS: f64 = 96.0;
/// They stand this far on the cheaper side of the edge, in metres.
const POST_OFFSET: f64 = 0.005;
const CIRCLE_SIDES: usize = 24;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Costs {
    /// The newest is the last.
    patches: Vec<Patch>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Patch {
    id: ZoneId,
    ring: Vec<DVec2>,
    bounds: Bounds,
    z: Option<f64>,
    cost: f64,
}

impl Costs {
    pub fn add(&mut self, id: ZoneId, area: &Area, cost: f64) {
        let ring = area.as_circle().map_or_else(
            || area.ring(),
            |(centre, radius)| plane::round_circle(centre, radius, CIRCLE_SIDES),
        );
        self.patches.push(Patch {
            id,
            bounds: Bounds::of(ring.iter().copied()),
            ring,
            z: area.z(),
            cost,
        });
    }

    pub fn remove(&mut self, id: ZoneId) {
        self.patches.retain(|patch| patch.id != id);
    }

    /// The points of the zones' edges at which a way may bend, each with the way to the cheaper
    /// side, as long as half the zone's width.
    pub fn posts(&self) -> impl Iterator<Item = (Point, DVec2)> {
        self.patches.iter().flat_map(|patch| {
            let perimeter: f64 = plane::edges(&patch.ring).map(|(a, b)| a.distance(b)).sum();
            let spacing = POST_SPACING.max(perimeter / MOST_POSTS);
            let half_width = plane::signed_area(&patch.ring) / perimeter;
            let offset = if patch.cost < 1.0 { POST_OFFSET } else { -POST_OFFSET };
            let inward = move |(a, b): (DVec2, DVec2)| (b - a).normalize_or_zero().perp() * offset;
            let earlier =
                plane::edges(&patch.ring).last().into_iter().chain(plane::edges(&patch.ring));
            plane::edges(&patch.ring).zip(earlier).flat_map(move |((a, b), before)| {
                let count = (a.distance(b) / spacing).ceil();
                (0..count as u32).map(move |k| {
                    let shift = inward((a, b)) + if k == 0 { inward(before) } else { DVec2::ZERO };
                    (
                        Point::on(a.lerp(b, f64::from(k) / count) + shift, patch.z),
                        shift.normalize_or_zero() * half_width,
                    )
                })
            })
        })
    }
}

#[doc(hidden)]
impl Mesh {
    #[inline]
    pub fn has_uniform_cost(&self) -> bool {
        self.costs.patches.is_empty()
    }

    /// No metre costs less.
    pub fn least_cost(&self) -> f64 {
        self.costs.patches.iter().map(|patch| patch.cost).fold(1.0, f64::min)
    }

    /// The cost of a straight leg, whatever walls it may cross.
    pub fn cost(&self, from: Point, to: Point) -> f64 {
        let (start, leg) = (from.xy(), to.xy() - from.xy());
        let near: Vec<&Patch> =
            self.costs.patches.iter().filter(|patch| patch.bounds.meets(start, to.xy())).collect();
        if near.is_empty() {
            return leg.length();
        }
        let mut shares = vec![0.0, 1.0];
        for (a, b) in near.iter().flat_map(|patch| plane::edges(&patch.ring)) {
            if (leg.perp_dot(a - start) > 0.0) != (leg.perp_dot(b - start) > 0.0) {
                let share = (a - start).perp_dot(b - a) / leg.perp_dot(b - a);
                shares.extend((0.0..1.0).contains(&share).then_some(share));
            }
        }
        shares.sort_by(f64::total_cmp);
        let cost_at = |share: f64| {
            let point = from.xyz().lerp(to.xyz(), share);
            let is_on_storey = |z: f64| !self.is_level() || (z - point.z).abs() < self.body.height;
            let holds = |patch: &&&Patch| {
                patch.z.is_none_or(is_on_storey) && plane::encloses(&patch.ring, point.truncate())
            };
            near.iter().rfind(holds).map_or(1.0, |patch| patch.cost)
        };
        leg.length()
            * shares
                .windows(2)
                .map(|part| (part[1] - part[0]) * cost_at(part[0].midpoint(part[1])))
                .sum::<f64>()
    }
}
