//! Where the members of a group on the ground start.

use std::f64::consts::TAU;

use muster_geom::{Area, Bounds, DVec2, DiscGrid, Invalid, Point, Random, Spine, dvec2, plane};
use muster_nav::internal::MeshPoint;
use muster_nav::{Mesh, Region};

/// The gaps between bodies that are tried, the widest first.
const GAPS_RADII: [f64; 2] = [0.7, 0.05];
const MAX_MISSES: usize = 400;
/// After this many tries beside its party, a member starts anywhere.
const MAX_MISSES_BESIDE: usize = 40;
/// Caps the lattice that is laid over an area in which random placement has failed.
const MAX_LATTICE_POINTS: f64 = 2e7;
/// The share of the ground that a crowd covers when it starts round a point.
const LOOSE_COVER_SHARE: f64 = 0.25;

/// The parts of an area are weighed by this many points on open ground, out of at most so many tries.
const REGION_SAMPLES: usize = 64;
const MAX_REGION_TRIES: usize = 2000;

/// A long body is placed as a row of discs that are this far apart.
pub(super) const DISC_GAP_RADII: f64 = 0.6;

/// Finds free spots for a group.
pub(super) struct GroundPlacer<'a> {
    pub count: usize,
    pub mesh: &'a Mesh,
    /// Picks the storey.
    pub z: Option<f64>,
    /// The members' spine, were they at the origin.
    pub spine: Spine,
    pub occupied: DiscGrid,
    pub random: Random,
    /// Whether the member with this index is in one party with the member before it.
    pub joins_party: &'a dyn Fn(usize) -> bool,
}

impl GroundPlacer<'_> {
    /// In the area's largest connected part. Only a group that this part cannot hold spreads over all parts.
    pub fn in_area(&mut self, area: &Area) -> Result<Vec<DVec2>, Invalid> {
        let ring = area.ring();
        let bounds = Bounds::of(ring.iter().copied());
        let is_inside = |point: DVec2| match area.as_circle() {
            Some((centre, radius)) => centre.distance(point) <= radius,
            None => plane::encloses(&ring, point),
        };
        let (mesh, z) = (self.mesh, self.z);
        let region_at =
            |point: DVec2| is_inside(point).then(|| mesh.region(Point::on(point, z)))?;
        let regions = regions_by_size(bounds, region_at);
        let (main, is_whole) = (regions.first().copied(), regions.len() < 2);
        let is_connected = |point: DVec2| {
            region_at(point).is_some_and(|region| main.is_none_or(|main| mesh.leads(region, main)))
        };
        let mut spots = self.scatter(bounds, is_connected);
        if spots.len() < self.count && !is_whole {
            spots = self.scatter(bounds, |point| region_at(point).is_some());
        }
        if spots.len() < self.count {
            let cause =
                format!("the area has free room for {} of the {} members", spots.len(), self.count);
            let remedy = "lower `count`, or enlarge the area, or move it onto open ground";
            return Err(Invalid::new("area", cause, remedy));
        }
        Ok(spots)
    }

    /// The discs that are tried round a point, the widest last.
    pub fn discs(centre: DVec2, count: usize, radius: f64) -> [Area; 5] {
        let min_radius = radius * (count as f64 / LOOSE_COVER_SHARE).sqrt();
        [1.0, 1.5, 2.5, 4.0, 8.0].map(|k| Area::circle(centre, k * min_radius))
    }

    /// In a disc that grows until the members fit.
    pub fn around(&mut self, centre: DVec2) -> Result<Vec<DVec2>, Invalid> {
        let mut discs =
            Self::discs(centre, self.count, self.occupied.radius + self.spine.half_length)
                .into_iter();
        discs.find_map(|disc| self.in_area(&disc).ok()).ok_or_else(|| no_room(self.count, centre))
    }

    /// Like `around`, for some of a group of this `size`, and only where the centre can be reached.
    pub fn on_floor_round(
        &mut self,
        centre: MeshPoint,
        size: usize,
    ) -> Result<Vec<DVec2>, Invalid> {
        let (mesh, z, floor) = (self.mesh, self.z, self.mesh.region_of(centre));
        let is_open =
            |point| mesh.region(Point::on(point, z)).is_some_and(|it| mesh.leads(it, floor));
        let mut discs = Self::discs(centre.point, size, self.occupied.radius).into_iter();
        let fill = |disc: Area| {
            Some(self.scatter(disc.bounds(), is_open)).filter(|it| it.len() == self.count)
        };
        discs.find_map(fill).ok_or_else(|| no_room(size, centre.point))
    }

    /// At random where there is room for that, and on a lattice where there is not.
    fn scatter(&mut self, bounds: Bounds, is_open: impl Fn(DVec2) -> bool + Copy) -> Vec<DVec2> {
        let scattered = GAPS_RADII.iter().find_map(|gap| self.at_random(bounds, is_open, *gap));
        scattered.unwrap_or_else(|| self.on_lattice(bounds, is_open))
    }

    fn at_random(
        &mut self,
        bounds: Bounds,
        is_open: impl Fn(DVec2) -> bool,
        gap: f64,
    ) -> Option<Vec<DVec2>> {
        let (mut occupied, mut spots) = (self.occupied.clone(), Vec::new());
        let (mut crowded, mut outside) = (0, 0);
        while spots.len() < self.count {
            let is_beside =
                crowded + outside < MAX_MISSES_BESIDE && (self.joins_party)(spots.len());
            let spot = match spots.last().filter(|_| is_beside) {
                Some(&mate) => {
                    let distance = (2.05 + gap) * occupied.radius + 2.0 * self.spine.half_length;
                    mate + plane::direction(self.random.between(0.0, TAU)) * distance
                }
                None => self.random.inside(bounds),
            };
            if !is_open(spot) || !self.is_clear_of_walls(spot) {
                outside += 1;
            } else if !self.take(&mut occupied, spot, gap) {
                crowded += 1;
            } else {
                spots.push(spot);
                (crowded, outside) = (0, 0);
            }
            if crowded > MAX_MISSES || outside > 100 * MAX_MISSES {
                return None;
            }
        }
        Some(spots)
    }

    fn is_clear_of_walls(&self, centre: DVec2) -> bool {
        let is_clear = |end: &DVec2| {
            self.mesh
                .locate(Point::on(centre, self.z))
                .is_some_and(|at| self.mesh.raycast_from(at, *end).is_clear())
        };
        self.spine.half_length == 0.0 || Spine { centre, ..self.spine }.ends().iter().all(is_clear)
    }

    pub fn has_room_at(&self, centre: DVec2) -> bool {
        self.discs_at(centre).all(|disc| self.occupied.gap(disc) >= 0.0)
    }

    fn discs_at(&self, centre: DVec2) -> impl Iterator<Item = DVec2> + Clone {
        Spine { centre, ..self.spine }.points(DISC_GAP_RADII * self.occupied.radius)
    }

    /// Adds a body at this spot if it has so many radii to spare, and tells whether it has.
    fn take(&self, occupied: &mut DiscGrid, centre: DVec2, gap: f64) -> bool {
        let (radius, discs) = (occupied.radius, self.discs_at(centre));
        let is_free = discs.clone().all(|disc| occupied.gap(disc) >= gap * radius);
        discs.filter(|_| is_free).for_each(|disc| occupied.add(disc, radius));
        is_free
    }

    /// In staggered rows, which run along the spines of long bodies.
    fn on_lattice(&mut self, bounds: Bounds, is_open: impl Fn(DVec2) -> bool) -> Vec<DVec2> {
        let Spine { forward, half_length, .. } = self.spine;
        let along = if half_length > 0.0 { forward } else { DVec2::X };
        let Bounds { min, max } = bounds;
        let corners = [min, max, min.with_x(max.x), min.with_y(max.y)];
        let bounds = Bounds::of(corners.map(|it| dvec2(along.dot(it), along.perp_dot(it))));
        let coarsest = (bounds.size().element_product() / MAX_LATTICE_POINTS).sqrt();
        let width = coarsest.max(2.02 * self.occupied.radius);
        // A row sinks into the notches of the next, as far as they are wider than a spine.
        let notch_widths = (0.5 - half_length / width).max(0.0);
        let pitch =
            dvec2(width + 2.0 * half_length, width * (1.0 - notch_widths * notch_widths).sqrt());
        let [columns, rows] = (bounds.size() / pitch).ceil().to_array().map(|n| n as u32);
        let spot = |column: u32, row: u32| {
            let stagger = f64::from(row % 2) / 2.0;
            along.rotate(bounds.min + 1e-6 + dvec2(f64::from(column) + stagger, row.into()) * pitch)
        };
        let mut occupied = self.occupied.clone();
        let mut spots: Vec<DVec2> = (0..rows)
            .flat_map(|row| (0..columns).map(move |column| spot(column, row)))
            .filter(|&spot| {
                is_open(spot) && self.is_clear_of_walls(spot) && self.take(&mut occupied, spot, 0.0)
            })
            .collect();
        while spots.len() > self.count {
            spots.swap_remove(self.random.below(spots.len()));
        }
        spots
    }
}

fn no_room(count: usize, centre: DVec2) -> Invalid {
    let cause = format!("there is no free room for {count} members round {centre}");
    Invalid::new("at", cause, "lower `count`, or move `at` onto open ground")
}

/// The regions that `region_at` finds within the bounds, the largest first. The samples depend on no
/// seed, so all members of a stream enter the same region.
fn regions_by_size(bounds: Bounds, region_at: impl Fn(DVec2) -> Option<Region>) -> Vec<Region> {
    let (mut random, mut counts) = (Random::keyed(&[0]), Vec::<(Region, usize)>::new());
    let samples = (0..MAX_REGION_TRIES).filter_map(|_| region_at(random.inside(bounds)));
    for region in samples.take(REGION_SAMPLES) {
        match counts.iter_mut().find(|(known, _)| *known == region) {
            Some((_, count)) => *count += 1,
            None => counts.push((region, 1)),
        }
    }
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.into_iter().map(|(region, _)| region).collect()
}
