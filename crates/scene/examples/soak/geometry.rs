//! A scene's solids as the generator made them, so that the checks need not trust the engine.

use muster_geom::{Bounds, DVec2, DVec3};

/// Every walker is at least this tall.
pub const MIN_WALKER_HEIGHT_METRES: f64 = 1.4;
/// A level's deck is this far above its floor.
pub const STOREY_HEIGHT_METRES: f64 = 3.0;
/// A solid that rises less than this above the feet counts as floor.
const MAX_FLOOR_RISE_METRES: f64 = 0.4;

/// A polygon, or a disc round a single corner.
#[derive(Clone, Debug)]
pub struct Footprint {
    pub corners: Vec<DVec2>,
    pub radius: f64,
    pub bounds: Bounds,
}

impl Footprint {
    pub fn new(corners: Vec<DVec2>, radius: f64) -> Self {
        Self { bounds: Bounds::of(corners.iter().copied()).grown(radius), corners, radius }
    }

    pub fn perimeter(&self) -> f64 {
        let sides = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        sides.map(|(a, b)| a.distance(*b)).sum::<f64>() + std::f64::consts::TAU * self.radius
    }

    /// The signed distance to the outline, negative inside.
    pub fn distance(&self, point: DVec2) -> f64 {
        let (mut nearest_squared, mut is_inside) = (f64::INFINITY, false);
        for (&a, &b) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            let (side, offset) = (b - a, point - a);
            let share = (offset.dot(side) / side.length_squared().max(1e-18)).clamp(0.0, 1.0);
            nearest_squared = nearest_squared.min(offset.distance_squared(side * share));
            is_inside ^= (a.y > point.y) != (b.y > point.y) && side.perp_dot(offset) * side.y > 0.0;
        }
        nearest_squared.sqrt() * if is_inside { -1.0 } else { 1.0 } - self.radius
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PrismKind {
    Exact,
    /// A part of a level, which walkers know from its voxels.
    Baked,
    /// A zone that is closed to the group with this number.
    ClosedTo(u32),
}

#[derive(Clone, Debug)]
pub struct Prism {
    pub footprint: Footprint,
    pub kind: PrismKind,
    /// The z of the bottom and of the top.
    pub span: [f64; 2],
    /// The times at which the solid is added and removed.
    pub lifetime: [f64; 2],
}

pub const ALWAYS: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

impl Prism {
    pub fn stands_at(&self, time: f64) -> bool {
        self.lifetime[0] <= time && time < self.lifetime[1]
    }

    /// Whether the solid blocks a walker of this group whose feet are at `z`.
    pub fn blocks(&self, group: u32, z: f64) -> bool {
        !matches!(self.kind, PrismKind::ClosedTo(other) if other != group)
            && self.span[0] < z + MIN_WALKER_HEIGHT_METRES
            && self.span[1] > z + MAX_FLOOR_RISE_METRES
    }
}

/// A level's upper storey.
#[derive(Clone, Debug)]
pub struct Deck {
    pub top: Footprint,
    /// The ramp runs between railings from the floor to the top, and belongs to both storeys.
    pub ramp: Option<Footprint>,
    /// The outline of the top and the ramp together.
    pub outline: Footprint,
}

#[derive(Clone, Debug, Default)]
pub struct Geometry {
    /// The corners of the rectangle in which solids and agents are placed.
    pub layout: Vec<DVec2>,
    pub edge: Option<Footprint>,
    pub floor: f64,
    pub ceiling: Option<f64>,
    pub deck: Option<Deck>,
    /// The width of a map's tiles.
    pub tile: Option<f64>,
    pub solids: Vec<Prism>,
    pub gate_widths: Vec<f64>,
    /// The start and the end of each link after the last edit, once for each direction.
    pub link_ends: Vec<[DVec3; 2]>,
}

impl Geometry {
    pub fn storey_of(&self, z: f64) -> usize {
        usize::from(self.deck.is_some() && z > self.floor + STOREY_HEIGHT_METRES / 2.0)
    }

    pub fn edge_of(&self, storey: usize) -> Option<&Footprint> {
        self.deck.as_ref().filter(|_| storey == 1).map(|deck| &deck.outline).or(self.edge.as_ref())
    }

    /// How far a walker's centre is from the nearest wall, or `limit`. The level's own walls count as
    /// `slack` farther off.
    pub fn clearance(&self, feet: DVec3, group: u32, time: f64, [limit, slack]: [f64; 2]) -> f64 {
        let (point, edge) = (feet.truncate(), self.edge_of(self.storey_of(feet.z)));
        let edge_slack = if self.deck.is_some() { slack } else { 0.0 };
        let inside = edge.map_or(limit, |edge| limit.min(edge_slack - edge.distance(point)));
        let near =
            self.solids.iter().filter(|solid| solid.footprint.bounds.grown(limit).contains(point));
        near.filter(|solid| solid.stands_at(time) && solid.blocks(group, feet.z))
            .map(|solid| {
                solid.footprint.distance(point)
                    + if solid.kind == PrismKind::Baked { slack } else { 0.0 }
            })
            .fold(inside, f64::min)
    }

    /// The clearance of a flyer, which may fly beyond a level's edge.
    pub fn air_clearance(&self, centre: DVec3, time: f64, limit: f64) -> f64 {
        let (point, edge) = (centre.truncate(), self.edge.as_ref().filter(|_| self.deck.is_none()));
        let inside = edge.map_or(limit, |edge| limit.min(-edge.distance(point)));
        let headroom = (centre.z - self.floor).min(self.ceiling.map_or(limit, |z| z - centre.z));
        let near =
            self.solids.iter().filter(|solid| solid.footprint.bounds.grown(limit).contains(point));
        let gap = |solid: &Prism| {
            let above = (solid.span[0] - centre.z).max(centre.z - solid.span[1]);
            let gaps = DVec2::new(solid.footprint.distance(point), above);
            gaps.max(DVec2::ZERO).length() + gaps.max_element().min(0.0)
        };
        near.filter(|solid| solid.stands_at(time) && !matches!(solid.kind, PrismKind::ClosedTo(_)))
            .map(gap)
            .fold(inside.min(headroom), f64::min)
    }
}
