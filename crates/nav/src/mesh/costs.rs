//! The cost of straight segments through zones.

use muster_geom::{Area, Bounds, DVec2, Point, plane};
use serde::{Deserialize, Serialize};

use super::Mesh;
use crate::ZoneId;

/// A path may bend at sample points on a zone's edge. The samples are this far apart, or farther if
/// a zone would have more than [`MAX_SAMPLES_PER_ZONE`].
const SAMPLE_SPACING_METRES: f64 = 1.0;
const MAX_SAMPLES_PER_ZONE: f64 = 96.0;
/// The samples lie this far to the cheaper side of the edge.
const SAMPLE_OFFSET_METRES: f64 = 0.005;
const CIRCLE_SIDES: usize = 24;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Costs {
    /// Oldest first.
    zones: Vec<CostZone>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct CostZone {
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
            |(centre, radius)| plane::circumscribed_polygon(centre, radius, CIRCLE_SIDES),
        );
        self.zones.push(CostZone {
            id,
            bounds: Bounds::of(ring.iter().copied()),
            ring,
            z: area.z(),
            cost,
        });
    }

    pub fn remove(&mut self, id: ZoneId) {
        self.zones.retain(|zone| zone.id != id);
    }

    /// The sample points on the zones' edges at which a path may bend. Each comes with a vector
    /// towards the cheaper side, half as long as the zone is wide.
    pub fn via_points(&self) -> impl Iterator<Item = (Point, DVec2)> {
        self.zones.iter().flat_map(|zone| {
            let perimeter: f64 = plane::edges(&zone.ring).map(|(a, b)| a.distance(b)).sum();
            let spacing = SAMPLE_SPACING_METRES.max(perimeter / MAX_SAMPLES_PER_ZONE);
            let half_width = plane::signed_area(&zone.ring) / perimeter;
            let offset = if zone.cost < 1.0 { SAMPLE_OFFSET_METRES } else { -SAMPLE_OFFSET_METRES };
            let inward = move |(a, b): (DVec2, DVec2)| (b - a).normalize_or_zero().perp() * offset;
            let earlier =
                plane::edges(&zone.ring).last().into_iter().chain(plane::edges(&zone.ring));
            plane::edges(&zone.ring).zip(earlier).flat_map(move |((a, b), before)| {
                let count = (a.distance(b) / spacing).ceil();
                (0..count as u32).map(move |k| {
                    let shift = inward((a, b)) + if k == 0 { inward(before) } else { DVec2::ZERO };
                    (
                        Point::on(a.lerp(b, f64::from(k) / count) + shift, zone.z),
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
        self.costs.zones.is_empty()
    }

    /// A lower bound on the cost of a metre.
    pub fn least_cost(&self) -> f64 {
        self.costs.zones.iter().map(|zone| zone.cost).fold(1.0, f64::min)
    }

    /// The cost of a straight segment, ignoring walls.
    pub fn cost(&self, from: Point, to: Point) -> f64 {
        let (start, segment) = (from.xy(), to.xy() - from.xy());
        let near: Vec<&CostZone> =
            self.costs.zones.iter().filter(|zone| zone.bounds.meets(start, to.xy())).collect();
        if near.is_empty() {
            return segment.length();
        }
        let mut shares = vec![0.0, 1.0];
        for (a, b) in near.iter().flat_map(|zone| plane::edges(&zone.ring)) {
            if (segment.perp_dot(a - start) > 0.0) != (segment.perp_dot(b - start) > 0.0) {
                let share = (a - start).perp_dot(b - a) / segment.perp_dot(b - a);
                shares.extend((0.0..1.0).contains(&share).then_some(share));
            }
        }
        shares.sort_by(f64::total_cmp);
        let cost_at = |share: f64| {
            let point = from.xyz().lerp(to.xyz(), share);
            let is_on_storey = |z: f64| !self.is_level() || (z - point.z).abs() < self.body.height;
            let covers = |zone: &&&CostZone| {
                zone.z.is_none_or(is_on_storey) && plane::encloses(&zone.ring, point.truncate())
            };
            near.iter().rfind(covers).map_or(1.0, |zone| zone.cost)
        };
        segment.length()
            * shares
                .windows(2)
                .map(|part| (part[1] - part[0]) * cost_at(part[0].midpoint(part[1])))
                .sum::<f64>()
    }
}
