//! The cost of straight segments through zones.

use muster_geom::{Area, Bounds, DVec2, Point, plane};

use super::Mesh;
use crate::ZoneId;

/// A path may bend at sample points on a zone's edge. The samples are this far apart, or farther if
/// a zone would have more than [`MAX_SAMPLES_PER_ZONE`].
const SAMPLE_SPACING_METRES: f64 = 1.0;
const MAX_SAMPLES_PER_ZONE: f64 = 96.0;
/// The samples lie this far to the cheaper side of the edge.
const SAMPLE_OFFSET_METRES: f64 = 0.005;
const CIRCLE_SIDES: usize = 24;

#[derive(Clone, Debug, Default)]
pub(super) struct Costs {
    /// Oldest first.
    zones: Vec<CostZone>,
}

#[derive(Clone, Debug)]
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
        self.zones.insert(
            self.zones.partition_point(|zone| zone.id < id),
            CostZone { id, bounds: Bounds::of(ring.iter().copied()), ring, z: area.z(), cost },
        );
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

    /// Whether no path between two points can be cheaper than the straight line.
    #[inline]
    pub fn is_cheapest_line(&self, from: Point, to: Point) -> bool {
        self.has_uniform_cost()
            || self.cost(from, to) <= (1.0 + 1e-9) * self.least_cost() * from.xy().distance(to.xy())
    }

    /// The cost of a straight segment, ignoring walls.
    pub fn cost(&self, from: Point, to: Point) -> f64 {
        let (start, segment) = (from.xy(), to.xy() - from.xy());
        let (reach, across) = (Bounds::of([start, to.xy()]), segment.perp());
        let is_near = |zone: &CostZone| {
            zone.bounds.touches(reach)
                && 2.0 * across.dot(zone.bounds.centre() - start).abs()
                    <= across.abs().dot(zone.bounds.size())
        };
        // Each crossing of the whole line with a zone's edge: its share of the segment, and the zone.
        let mut crossings: Vec<(f64, usize)> = Vec::new();
        for (index, zone) in self.costs.zones.iter().enumerate().filter(|(_, zone)| is_near(zone)) {
            let Some(mut a) = zone.ring.last().map(|&last| last - start) else { continue };
            let mut was_left = across.dot(a) > 0.0;
            for b in zone.ring.iter().map(|&corner| corner - start) {
                if (across.dot(b) > 0.0) != was_left {
                    crossings.push((a.perp_dot(b - a) / segment.perp_dot(b - a), index));
                    was_left = !was_left;
                }
                a = b;
            }
        }
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut inside, mut done, mut sum) = (Vec::<usize>::new(), 0.0, 0.0);
        for (share, zone) in crossings {
            let share = share.clamp(0.0, 1.0);
            let z = from.xyz().lerp(to.xyz(), share.midpoint(done)).z;
            let is_on_storey =
                |floor: f64| !self.is_level() || (floor - z).abs() < self.body.height;
            // Where zones overlap, the newest counts.
            let newest =
                inside.iter().filter(|&&it| self.costs.zones[it].z.is_none_or(is_on_storey)).max();
            sum += (share - done) * newest.map_or(1.0, |&it| self.costs.zones[it].cost);
            done = share;
            match inside.iter().position(|&it| it == zone) {
                Some(index) => _ = inside.swap_remove(index),
                None => inside.push(zone),
            }
        }
        segment.length() * (sum + (1.0 - done))
    }
}
