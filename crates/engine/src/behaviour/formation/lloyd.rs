//! Recovery by Lloyd's iteration: each member makes for the centroid of its Voronoi cell.
//!
//! Plain iteration only spreads members evenly. So the cell is cut down to a disc that is shifted a
//! little towards the slot: the member advances where its cell has room, and never leaves the cell,
//! so no two paths cross.

use muster_geom::voronoi::Cell;
use muster_geom::{DVec2, plane};

/// The radius of the disc that bounds a cell, and the disc's largest shift towards the slot.
const DISC_RADIUS_SPACINGS: f64 = 0.5;
const MAX_DISC_OFFSET_SPACINGS: f64 = 1.0 / 3.0;

/// The offset from a member at `point` to its cell's centroid. `to_slot` is the offset to its slot.
pub(super) fn step(
    point: DVec2,
    to_slot: DVec2,
    spacing: f64,
    others: impl Iterator<Item = DVec2>,
) -> DVec2 {
    let disc_centre = plane::cap(to_slot, MAX_DISC_OFFSET_SPACINGS * spacing);
    let mut cell = Cell::disc(disc_centre, DISC_RADIUS_SPACINGS * spacing);
    for offset in others.map(|other| other - point) {
        // Most bisectors miss the disc. Both sides are scaled by the offset's length.
        let (squared, radius) = (offset.length_squared(), DISC_RADIUS_SPACINGS * spacing);
        let clearance = 0.5 * squared - disc_centre.dot(offset);
        if clearance * clearance.abs() <= 1.001 * radius * radius * squared {
            cell.clip_at_bisector(DVec2::ZERO, offset);
        }
    }
    plane::centroid(cell.corners()).unwrap_or(DVec2::ZERO)
}
