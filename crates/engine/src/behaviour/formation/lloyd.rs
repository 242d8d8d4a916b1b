//! Recovery by Lloyd's iteration: each member makes for the centroid of its Voronoi cell.
//!
//! Plain iteration only spreads members evenly. So the cell is cut down to a disc that lies a little
//! way towards the slot: the member advances where its cell has room, and never leaves the cell, so
//! no two paths cross.

use muster_geom::voronoi::Cell;
use muster_geom::{DVec2, plane};

/// The disc's radius, and how far towards the slot it lies at most, in spacings.
const DISC: f64 = 0.5;
const LEAD: f64 = 1.0 / 3.0;

/// The way from `point` to its centroid. `to_slot` is the way to its slot, and `room` the distance
/// between neighbours in the finished shape.
pub(super) fn step(
    point: DVec2,
    to_slot: DVec2,
    room: f64,
    others: impl Iterator<Item = DVec2>,
) -> DVec2 {
    let lead = plane::cap(to_slot, LEAD * room);
    let mut cell = Cell::disc(lead, DISC * room);
    others.for_each(|other| cell.clip_at_bisector(DVec2::ZERO, other - point));
    plane::centroid(cell.corners()).unwrap_or(DVec2::ZERO)
}
