//! A bounding volume hierarchy, for finding the nearest solid.

use muster_geom::{DVec2, DVec3, check};

use super::Gap;
use super::solid::AirSolid;

const SOLIDS_PER_LEAF: usize = 4;

/// A box by its minimum and maximum corners.
pub(super) type Aabb = [DVec3; 2];

/// Each node splits its solids in half. The children of node k are at 2k + 1 and 2k + 2.
#[derive(Clone, Debug, Default)]
pub(super) struct Bvh {
    boxes: Vec<Aabb>,
    solids: Vec<AirSolid>,
}

impl Bvh {
    pub fn of(solids: Vec<AirSolid>) -> Self {
        let mut boxed: Vec<_> = solids.into_iter().map(|solid| (solid.bounds(), solid)).collect();
        let mut boxes = Vec::new();
        if !boxed.is_empty() {
            split(0, &mut boxed, &mut boxes);
        }
        Self { boxes, solids: boxed.into_iter().map(|(_, solid)| solid).collect() }
    }

    /// The box around all solids, if there are any.
    pub fn bounds(&self) -> Option<Aabb> {
        self.boxes.first().copied()
    }

    /// The smaller of `best` and the gap to the nearest solid whose box `is_wanted`. That must also
    /// hold of each box round a wanted one.
    #[inline]
    pub fn nearest(&self, point: DVec3, mut best: Gap, is_wanted: &impl Fn(Aabb) -> bool) -> Gap {
        if !self.solids.is_empty() {
            let root = (0, self.squared_distance(0, point), &self.solids[..]);
            self.descend(root, point, &mut best, is_wanted);
        }
        best
    }

    /// Visits the solids that the vertical through this point may meet.
    pub fn along_vertical(&self, point: DVec2, visit: &mut impl FnMut(&AirSolid)) {
        self.descend_vertically((0, &self.solids), point, visit);
    }

    fn descend_vertically(
        &self,
        (node, solids): (usize, &[AirSolid]),
        point: DVec2,
        visit: &mut impl FnMut(&AirSolid),
    ) {
        let is_over = |[min, max]: &Aabb| point.clamp(min.truncate(), max.truncate()) == point;
        if !self.boxes.get(node).is_some_and(is_over) {
            return;
        }
        if solids.len() <= SOLIDS_PER_LEAF {
            return solids.iter().for_each(|solid| match solid {
                AirSolid::Part(part) => part.along_vertical(point, visit),
                solid => visit(solid),
            });
        }
        let (first, second) = solids.split_at(solids.len() / 2);
        self.descend_vertically((2 * node + 1, first), point, visit);
        self.descend_vertically((2 * node + 2, second), point, visit);
    }

    fn descend(
        &self,
        (node, squared, solids): (usize, f64, &[AirSolid]),
        point: DVec3,
        best: &mut Gap,
        is_wanted: &impl Fn(Aabb) -> bool,
    ) {
        let is_too_far = squared > 0.0 && squared >= best.distance * best.distance.abs();
        if is_too_far || !is_wanted(self.boxes[node]) {
            return;
        }
        if solids.len() <= SOLIDS_PER_LEAF {
            for solid in solids {
                if let AirSolid::Part(part) = solid {
                    *best = part.nearest(point, *best, is_wanted);
                } else if !solid.is_beyond(point, best.distance) && is_wanted(solid.bounds()) {
                    *best = best.nearer(solid.gap(point));
                }
            }
            return;
        }
        let (first, second) = solids.split_at(solids.len() / 2);
        let child = |node: usize, solids| (node, self.squared_distance(node, point), solids);
        let (a, b) = (child(2 * node + 1, first), child(2 * node + 2, second));
        let (near, far) = if a.1 <= b.1 { (a, b) } else { (b, a) };
        self.descend(near, point, best, is_wanted);
        self.descend(far, point, best, is_wanted);
    }

    fn squared_distance(&self, node: usize, point: DVec3) -> f64 {
        let [min, max] = self.boxes[node];
        (min - point).max(point - max).max(DVec3::ZERO).length_squared()
    }
}

fn split(node: usize, boxed: &mut [(Aabb, AirSolid)], boxes: &mut Vec<Aabb>) {
    let union = |[min, max]: Aabb, [low, high]: Aabb| [min.min(low), max.max(high)];
    let nothing = [DVec3::INFINITY, DVec3::NEG_INFINITY];
    boxes.resize(boxes.len().max(node + 1), nothing);
    boxes[node] = boxed.iter().map(|solid| solid.0).fold(nothing, union);
    if boxed.len() > SOLIDS_PER_LEAF {
        // A solid of unlimited height is sorted by its finite end only.
        let finite = |corner: DVec3| {
            corner.with_z(if corner.z.abs() < check::MAX_LENGTH_METRES { corner.z } else { 0.0 })
        };
        let middle = |[min, max]: Aabb| finite(min) + finite(max);
        let [min, max] = boxed.iter().map(|solid| [middle(solid.0); 2]).fold(nothing, union);
        let axis = (max - min).max_position();
        // A stable sort leaves ties the same on every platform.
        boxed.sort_by(|a, b| middle(a.0)[axis].total_cmp(&middle(b.0)[axis]));
        let (first, second) = boxed.split_at_mut(boxed.len() / 2);
        split(2 * node + 1, first, boxes);
        split(2 * node + 2, second, boxes);
    }
}
