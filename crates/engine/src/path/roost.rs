//! Where in an area flyers can perch. A spot is the centre of a flyer that sits on a surface.

use muster_geom::moderate::{MAX_AMOUNT, are_moderate};
use muster_geom::{Area, Bounds, DVec2, DVec3, Point, Random, plane};
use muster_nav::internal::{Airspace, Surface};
use serde::{Deserialize, Serialize};

/// The distances between spots: the usual one, and the least where room is short.
pub(crate) const PERCH_SPACINGS_RADII: [f64; 2] = [3.4, 2.3];
/// A spot's distance from its surface. The solver keeps flyers 1.01 radii from solids.
const SPOT_HEIGHT_RADII: f64 = 1.02;
/// No flyer sits on a slope above 50°.
const MIN_SLOPE_COSINE: f64 = 0.64;
/// The free air that a flyer needs above its spot, to come and go.
const HEADROOM_RADII: f64 = 2.0;
/// Surfaces that are this much farther from an area's z than the nearest are still on its storey.
const STOREY_METRES: f64 = 1.5;
const SURVEYED_POINTS: usize = 256;
/// Enough to hit a thin area that lies across its bounds.
const MAX_DRAWS_PER_POINT: usize = 200;
/// Birds like a view, so this share of them look for an edge or a ridge of what they land on.
const EDGE_CHANCE: f64 = 0.65;
/// The search for an edge takes this many strides, and then halves the last one this often.
const EDGE_STRIDES: usize = 16;
const EDGE_STRIDE_RADII: f64 = 1.5;
const EDGE_HALVINGS: u32 = 3;
/// A crest counts as an edge after a slope this steep, as a rise over a run.
const MIN_RIDGE_GRADIENT: f64 = 0.3;

/// Which of the surfaces over one point is meant.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Storey {
    /// The highest, or the highest below this z.
    Top(Option<f64>),
    /// The nearest to this z.
    Near(f64),
}

impl Storey {
    /// The spot for a flyer of this radius over the point, if the surface there has room for it.
    pub fn spot(self, air: &Airspace, point: DVec2, radius: f64) -> Option<DVec3> {
        let Surface { point, normal } =
            self.surface(air, point).filter(|it| it.normal.z >= MIN_SLOPE_COSINE)?;
        let spot = point + normal * (SPOT_HEIGHT_RADII * radius);
        let above = spot + DVec3::Z * (HEADROOM_RADII * radius);
        (is_spot(air, spot, radius) && air.is_clear(spot, above, radius)).then_some(spot)
    }

    fn surface(self, air: &Airspace, point: DVec2) -> Option<Surface> {
        let mut best: Option<(f64, Surface)> = None;
        air.surfaces_at(point, |surface| {
            let score = match self {
                Self::Top(Some(limit)) if surface.point.z > limit => return,
                Self::Top(_) => surface.point.z,
                Self::Near(z) => -(surface.point.z - z).abs(),
            };
            best = best.filter(|best| best.0 >= score).or(Some((score, surface)));
        });
        best.map(|(_, surface)| surface)
    }
}

/// Whether a flyer with its centre here rests on something, and reaches into nothing.
pub(crate) fn is_spot(air: &Airspace, spot: DVec3, radius: f64) -> bool {
    let gap = air.gap(spot, 2.0 * radius);
    (gap.distance / radius - SPOT_HEIGHT_RADII).abs() < 0.005 && gap.normal.z >= MIN_SLOPE_COSINE
}

/// The spot for a flyer of this radius, under the spot of a larger one.
pub(crate) fn lowered_onto_surface(air: &Airspace, spot: DVec3, radius: f64) -> DVec3 {
    let gap = air.gap(spot, MAX_AMOUNT);
    spot - gap.normal * (gap.distance - SPOT_HEIGHT_RADII * radius)
}

/// The spot a stride from another, on the same surface or on one that goes on from it.
pub(crate) fn spot_beside(
    air: &Airspace,
    spot: DVec3,
    stride: DVec2,
    radius: f64,
) -> Option<DVec3> {
    let gap = air.gap(spot, 2.0 * radius);
    let foot = spot - gap.normal * gap.distance;
    let next = Storey::Near(foot.z).spot(air, foot.truncate() + stride, radius)?;
    ((next.z - spot.z).abs() <= stride.length() + radius).then_some(next)
}

/// An area, and what a survey has found in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Roost {
    pub area: Area,
    pub bounds: Bounds,
    outline: Vec<DVec2>,
    storey: Storey,
    /// How far from the area's z a spot may be, in metres.
    tolerance: f64,
    /// The middle of the spots, at a height from which nearly all are in sight.
    pub lookout: Point,
    /// The flock was under a roof at the time of the survey.
    pub is_indoors: bool,
}

impl Roost {
    /// Flyers whose altitudes end at `highest` keep to what is lower if they are `indoors`.
    pub fn survey(area: &Area, air: &Airspace, radius: f64, highest: f64, indoors: bool) -> Self {
        let (bounds, limit) = (area.bounds(), indoors.then_some(highest));
        let mut roost = Self {
            area: area.clone(),
            bounds,
            outline: area.ring(),
            storey: area.z().map_or(Storey::Top(limit), Storey::Near),
            tolerance: 0.0,
            is_indoors: indoors,
            lookout: bounds.centre().into(),
        };
        let mut random = Random::keyed(&[]);
        let points = (0..SURVEYED_POINTS).filter_map(|_| roost.draw_point(&mut random));
        let mut spots: Vec<DVec3> =
            points.filter_map(|point| roost.storey.spot(air, point, radius)).collect();
        let nearest = spots.iter().map(|&spot| roost.height_error(spot)).reduce(f64::min);
        roost.tolerance = nearest.unwrap_or(radius) + STOREY_METRES;
        spots.retain(|&spot| roost.height_error(spot) <= roost.tolerance);
        spots.sort_by(|a, b| a.z.total_cmp(&b.z));
        if let Some(median) = spots.get(spots.len() / 2) {
            // One tall tower must not draw the flock up from all the rest.
            let top = spots.iter().rfind(|spot| spot.z <= highest.max(median.z)).unwrap_or(median);
            let middle = plane::mean(spots.iter().map(|spot| spot.truncate()));
            roost.lookout = Point::on(middle, Some(top.z));
        }
        roost
    }

    /// Whether a spot is in the area, and on its storey.
    pub fn holds(&self, spot: DVec3) -> bool {
        self.encloses(spot.truncate()) && self.height_error(spot) <= self.tolerance
    }

    /// The higher of two spots at random, and if it is at an edge, the direction over that.
    pub fn draw(
        &self,
        air: &Airspace,
        radius: f64,
        random: &mut Random,
    ) -> Option<(DVec3, Option<DVec2>)> {
        let [first, second] = [(); 2].map(|()| {
            let spot = self.storey.spot(air, self.draw_point(random)?, radius);
            spot.filter(|&spot| self.holds(spot))
        });
        let is_higher = |spot: &DVec3| first.is_none_or(|first| spot.z > first.z + STOREY_METRES);
        let spot = second.filter(is_higher).or(first)?;
        let outward = plane::direction(random.between(0.0, std::f64::consts::TAU));
        let edge = (random.unit() < EDGE_CHANCE).then(|| edge_from(air, spot, outward, radius));
        let edge = edge.flatten().filter(|&edge| self.holds(edge));
        Some(edge.map_or((spot, None), |edge| (edge, Some(outward))))
    }

    pub fn is_sound(&self) -> bool {
        self.area.check().is_ok()
            && are_moderate(&[&self.bounds, &self.outline, &self.tolerance, &self.lookout])
    }

    fn height_error(&self, spot: DVec3) -> f64 {
        self.area.z().map_or(0.0, |z| (spot.z - z).abs())
    }

    fn encloses(&self, point: DVec2) -> bool {
        match self.area.as_circle() {
            Some((centre, radius)) => centre.distance(point) <= radius,
            None => plane::encloses(&self.outline, point),
        }
    }

    fn draw_point(&self, random: &mut Random) -> Option<DVec2> {
        (0..MAX_DRAWS_PER_POINT).map(|_| random.inside(self.bounds)).find(|&it| self.encloses(it))
    }
}

/// The last spot before the surface drops away in this direction, or the spot on a ridge, if either
/// is nearby.
fn edge_from(air: &Airspace, mut spot: DVec3, outward: DVec2, radius: f64) -> Option<DVec3> {
    let (stride, mut has_climbed) = (outward * (EDGE_STRIDE_RADII * radius), false);
    let halves = || (1..=EDGE_HALVINGS).map(|k| stride / f64::from(1 << k));
    for _ in 0..EDGE_STRIDES {
        let Some(next) = spot_beside(air, spot, stride, radius) else {
            let beyond = air.gap(spot + (2.0 * stride).extend(0.0), 2.0 * radius);
            let creep = |spot, half| spot_beside(air, spot, half, radius).unwrap_or(spot);
            return (beyond.distance > 1.1 * radius).then(|| halves().fold(spot, creep));
        };
        if has_climbed && next.z < spot.z {
            let climb = |spot: DVec3, half: DVec2| {
                let around = [half, -half].map(|it| spot_beside(air, spot, it, radius));
                around.into_iter().flatten().find(|it| it.z > spot.z).unwrap_or(spot)
            };
            return Some(halves().fold(spot, climb));
        }
        has_climbed |= next.z - spot.z > MIN_RIDGE_GRADIENT * stride.length();
        spot = next;
    }
    None
}
