//! What is solid in a scene, as its maker knows it. None of this asks the engine.

use muster_geom::{Bounds, DVec2, DVec3};

/// Every walker is at least this tall, in metres.
pub const SHORTEST: f64 = 1.4;
/// A level's deck is this far above its floor.
pub const STOREY: f64 = 3.0;
/// What lies lower than this above the feet is the ground itself.
const ANKLE: f64 = 0.4;

/// A polygon, or a disc round a single corner.
#[derive(Clone, Debug)]
pub struct Patch {
    pub corners: Vec<DVec2>,
    pub radius: f64,
    pub bounds: Bounds,
}

impl Patch {
    pub fn new(corners: Vec<DVec2>, radius: f64) -> Self {
        Self { bounds: Bounds::of(corners.iter().copied()).grown(radius), corners, radius }
    }

    /// Negative inside.
    pub fn distance(&self, point: DVec2) -> f64 {
        let (mut least, mut is_inside) = (f64::INFINITY, false);
        for (&a, &b) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            let (side, offset) = (b - a, point - a);
            let share = (offset.dot(side) / side.length_squared().max(1e-18)).clamp(0.0, 1.0);
            least = least.min(offset.distance_squared(side * share));
            is_inside ^= (a.y > point.y) != (b.y > point.y) && side.perp_dot(offset) * side.y > 0.0;
        }
        least.sqrt() * if is_inside { -1.0 } else { 1.0 } - self.radius
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stuff {
    Exact,
    /// A part of a level, which walkers know from its voxels.
    Baked,
    /// A zone that is closed to the group with this number.
    ClosedTo(u32),
}

#[derive(Clone, Debug)]
pub struct Solid {
    pub patch: Patch,
    pub stuff: Stuff,
    /// The z of its foot and its top.
    pub span: [f64; 2],
    /// When it is built and removed.
    pub life: [f64; 2],
}

pub const ALWAYS: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

impl Solid {
    pub fn stands_at(&self, time: f64) -> bool {
        self.life[0] <= time && time < self.life[1]
    }

    /// Whether it is in the way of that group's walkers whose feet are at `z`.
    pub fn bars(&self, group: u32, z: f64) -> bool {
        !matches!(self.stuff, Stuff::ClosedTo(other) if other != group)
            && self.span[0] < z + SHORTEST
            && self.span[1] > z + ANKLE
    }
}

/// A level's upper storey.
#[derive(Clone, Debug)]
pub struct Deck {
    pub top: Patch,
    /// It runs between railings from the floor to the top, and belongs to both storeys.
    pub ramp: Option<Patch>,
    /// Of the top and the ramp together.
    pub outline: Patch,
}

#[derive(Clone, Debug, Default)]
pub struct Site {
    /// Holds all that can be in anyone's way.
    pub stage: Vec<DVec2>,
    pub edge: Option<Patch>,
    pub floor: f64,
    pub ceiling: Option<f64>,
    pub deck: Option<Deck>,
    /// The width of a map's tiles.
    pub tile: Option<f64>,
    pub solids: Vec<Solid>,
    /// Each way that a link leads once all edits are made.
    pub hops: Vec<[DVec3; 2]>,
}

impl Site {
    pub fn storey_of(&self, z: f64) -> usize {
        usize::from(self.deck.is_some() && z > self.floor + STOREY / 2.0)
    }

    pub fn edge_of(&self, storey: usize) -> Option<&Patch> {
        self.deck.as_ref().filter(|_| storey == 1).map(|deck| &deck.outline).or(self.edge.as_ref())
    }

    /// How far a walker's centre is from the nearest wall, or `most`. The level's own walls count as
    /// `slack` farther off.
    pub fn room(&self, feet: DVec3, group: u32, time: f64, [most, slack]: [f64; 2]) -> f64 {
        let (point, edge) = (feet.truncate(), self.edge_of(self.storey_of(feet.z)));
        let edge_slack = if self.deck.is_some() { slack } else { 0.0 };
        let inside = edge.map_or(most, |edge| most.min(edge_slack - edge.distance(point)));
        let near = self.solids.iter().filter(|it| it.patch.bounds.grown(most).contains(point));
        near.filter(|solid| solid.stands_at(time) && solid.bars(group, feet.z))
            .map(|it| it.patch.distance(point) + if it.stuff == Stuff::Baked { slack } else { 0.0 })
            .fold(inside, f64::min)
    }

    /// The same for a flyer, whom a level's edge does not hold.
    pub fn air(&self, centre: DVec3, time: f64, most: f64) -> f64 {
        let (point, edge) = (centre.truncate(), self.edge.as_ref().filter(|_| self.deck.is_none()));
        let inside = edge.map_or(most, |edge| most.min(-edge.distance(point)));
        let headroom = (centre.z - self.floor).min(self.ceiling.map_or(most, |z| z - centre.z));
        let near = self.solids.iter().filter(|it| it.patch.bounds.grown(most).contains(point));
        let gap = |solid: &Solid| {
            let above = (solid.span[0] - centre.z).max(centre.z - solid.span[1]);
            let gaps = DVec2::new(solid.patch.distance(point), above);
            gaps.max(DVec2::ZERO).length() + gaps.max_element().min(0.0)
        };
        near.filter(|solid| solid.stands_at(time) && !matches!(solid.stuff, Stuff::ClosedTo(_)))
            .map(gap)
            .fold(inside.min(headroom), f64::min)
    }
}
