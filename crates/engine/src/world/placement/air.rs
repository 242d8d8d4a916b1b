//! Where a flock's flyers start.

use std::collections::HashMap;

use muster_geom::{Area, DVec3, Invalid, Point, Random, plane};
use muster_nav::internal::Airspace;

/// The distances between centres that are tried, the widest first.
const SPACINGS_DIAMETERS: [f64; 3] = [2.5, 1.5, 1.06];
const MAX_MISSES: usize = 2000;
/// A flock that starts round a point has about this distance between neighbours, or 6 radii if
/// more.
const LOOSE_SPACING_METRES: f64 = 2.2;

/// Finds free points in the air.
pub(super) struct AirPlacer<'a> {
    pub count: usize,
    pub air: &'a Airspace,
    pub radius: f64,
    pub altitude: [f64; 2],
    /// The centre and radius of every agent that is already in the world.
    pub others: Vec<(DVec3, f64)>,
    pub random: Random,
}

impl AirPlacer<'_> {
    /// Gives each point without a z a random altitude, and pushes each out of the solids.
    pub fn at_points(&mut self, points: &[Point]) -> Vec<Point> {
        let [low, high] = self.altitude;
        let mut lift = |point: &Point| point.z().unwrap_or_else(|| self.random.between(low, high));
        let lifted: Vec<DVec3> =
            points.iter().map(|point| point.xy().extend(lift(point))).collect();
        lifted.into_iter().map(|point| self.in_free_air(point)).collect()
    }

    fn in_free_air(&self, point: DVec3) -> Point {
        self.air.pushed_clear(point, self.radius).to_array().into()
    }

    pub fn in_area(&mut self, area: &Area) -> Result<Vec<Point>, Invalid> {
        let found = SPACINGS_DIAMETERS
            .iter()
            .find_map(|distance| self.at_random(area, 2.0 * self.radius * distance));
        found.ok_or_else(|| {
            let cause =
                format!("the air over the area has no free room for {} members", self.count);
            Invalid::new(
                "area",
                cause,
                "lower `count`, or enlarge the area or the range of `altitude`",
            )
        })
    }

    /// In a cylinder that grows until the members fit.
    pub fn around(&mut self, centre: Point) -> Result<Vec<Point>, Invalid> {
        let (spacing, [low, high]) = (LOOSE_SPACING_METRES.max(6.0 * self.radius), self.altitude);
        if self.count == 1 {
            let z = centre.z().unwrap_or(low.midpoint(high));
            return Ok(vec![self.in_free_air(centre.xy().extend(z))]);
        }
        let depth = (spacing * libm::cbrt(self.count as f64)).min(high - low);
        let middle = centre.z().unwrap_or(low.midpoint(high));
        self.altitude = [middle - depth / 2.0, middle + depth / 2.0];
        let radius =
            spacing * (self.count as f64 / (1.0 + depth / spacing) / std::f64::consts::PI).sqrt();
        let mut discs = [1.0, 2.0, 4.0, 8.0].into_iter().map(|k| Area::circle(centre, k * radius));
        discs.find_map(|disc| self.in_area(&disc).ok()).ok_or_else(|| {
            let cause =
                format!("there is no free air for {} members round {}", self.count, centre.xy());
            Invalid::new("at", cause, "lower `count`, or move `at` into the open")
        })
    }

    fn at_random(&mut self, area: &Area, distance: f64) -> Option<Vec<Point>> {
        let (ring, bounds) = (area.ring(), area.bounds());
        let cell = |point: DVec3| (point / distance).floor().to_array().map(|index| index as i64);
        // Only looked up, never iterated.
        let mut cells: HashMap<[i64; 3], Vec<DVec3>> = HashMap::new();
        let (small, large): (Vec<_>, Vec<_>) =
            self.others.iter().partition(|other| other.1 <= self.radius);
        small.iter().for_each(|&(centre, _)| cells.entry(cell(centre)).or_default().push(centre));
        let (mut points, mut misses) = (Vec::new(), 0);
        while points.len() < self.count {
            let point = self
                .random
                .inside(bounds)
                .extend(self.random.between(self.altitude[0], self.altitude[1]));
            let [x, y, z] = cell(point);
            let mut near = (0..27)
                .filter_map(|k| cells.get(&[x + k % 3 - 1, y + k / 3 % 3 - 1, z + k / 9 - 1]))
                .flatten();
            let is_free = plane::encloses(&ring, point.truncate())
                && near.all(|other| other.distance(point) >= distance)
                && large.iter().all(|&(centre, radius): &(DVec3, f64)| {
                    centre.distance(point) >= radius + distance / 2.0
                })
                && self.air.gap(point, distance).distance >= distance / 2.0;
            misses = if is_free { 0 } else { misses + 1 };
            if is_free {
                cells.entry(cell(point)).or_default().push(point);
                points.push(point.to_array().into());
            } else if misses > MAX_MISSES {
                return None;
            }
        }
        Some(points)
    }
}
