//! An octree of the free air. A cube is divided only when a search gets to it, and only if a solid
//! is near it, so the tree costs nothing where no one flies.

use muster_geom::DVec3;

use super::Airspace;
use crate::search::Table;

/// A little more than half a unit cube's diagonal.
const HALF_DIAGONAL: f64 = 0.87;

/// A cube's level, which is 0 for the smallest, and its place among those of that level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cube(u32, u32, u32, u32);

impl Cube {
    fn at(level: u32, [x, y, z]: [u32; 3]) -> Self {
        Self(level, x, y, z)
    }

    fn place(self) -> [u32; 3] {
        [self.1, self.2, self.3]
    }

    fn ancestor(self, level: u32) -> Self {
        Self::at(level, self.place().map(|index| index >> (level - self.0)))
    }
}

pub(super) struct Octree<'a> {
    air: &'a Airspace,
    /// Only cubes that touch this box count.
    bounds: [DVec3; 2],
    /// The side of the smallest cubes, and the level of the root.
    finest: f64,
    top: u32,
    /// The flyer's radius, and the widest gap that it cares for.
    radius: f64,
    clearance: f64,
    gaps: Table<Cube, f64>,
}

impl<'a> Octree<'a> {
    pub fn new(
        air: &'a Airspace,
        bounds: [DVec3; 2],
        finest: f64,
        [radius, clearance]: [f64; 2],
    ) -> Self {
        let across = ((bounds[1] - bounds[0]).max_element() / finest).min(1e9) as u32;
        let top = u32::BITS - across.leading_zeros();
        Self { air, bounds, finest, top, radius, clearance, gaps: Table::default() }
    }

    pub fn side(&self, cube: Cube) -> f64 {
        self.finest * f64::from(1_u32 << cube.0)
    }

    pub fn centre(&self, cube: Cube) -> DVec3 {
        self.bounds[0] + (DVec3::from(cube.place().map(f64::from)) + 0.5) * self.side(cube)
    }

    /// From its centre to the nearest solid, as far as that matters.
    pub fn gap(&mut self, cube: Cube) -> f64 {
        let (centre, reach) = (self.centre(cube), self.side(cube) + self.clearance + self.radius);
        *self.gaps.entry(cube).or_insert_with(|| self.air.gap(centre, reach).distance)
    }

    /// Adds the free leaves at a point and round it.
    pub fn leaves_round(&mut self, point: DVec3, leaves: &mut Vec<Cube>) {
        let place = ((point - self.bounds[0]) / self.finest).to_array().map(|index| index as u32);
        for k in 0..27_u32 {
            let shift = [k % 3, k / 3 % 3, k / 9];
            let cube =
                Cube::at(0, [0, 1, 2].map(|axis| (place[axis] + shift[axis]).saturating_sub(1)));
            self.add_leaves(cube, (0, 0), leaves);
        }
    }

    /// Adds the free leaves that share a face with this one.
    pub fn neighbours(&mut self, leaf: Cube, leaves: &mut Vec<Cube>) {
        for (axis, near_side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
            let mut place = leaf.place();
            if let Some(index) = (place[axis] + 1).checked_sub(2 * near_side) {
                place[axis] = index;
                self.add_leaves(Cube::at(leaf.0, place), (axis, near_side), leaves);
            }
        }
    }

    /// Adds the leaf that holds the cube, or else those on one of its faces.
    fn add_leaves(&mut self, cube: Cube, face: (usize, u32), leaves: &mut Vec<Cube>) {
        let mut ancestors = (cube.0 + 1..=self.top).rev().map(|level| cube.ancestor(level));
        let holder = ancestors.find(|&ancestor| self.is_leaf(ancestor));
        if self.is_within_bounds(cube) {
            self.add_face(holder.unwrap_or(cube), face, leaves);
        }
    }

    fn add_face(&mut self, cube: Cube, (axis, side): (usize, u32), leaves: &mut Vec<Cube>) {
        if self.is_leaf(cube) {
            return leaves.extend((self.gap(cube) > self.radius).then_some(cube));
        }
        for corner in (0..8_u32).filter(|corner| corner >> axis & 1 == side) {
            let place = [0, 1, 2].map(|axis| 2 * cube.place()[axis] + (corner >> axis & 1));
            let child = Cube::at(cube.0 - 1, place);
            if self.is_within_bounds(child) {
                self.add_face(child, (axis, side), leaves);
            }
        }
    }

    fn is_leaf(&mut self, cube: Cube) -> bool {
        cube.0 == 0 || self.gap(cube).abs() >= HALF_DIAGONAL * self.side(cube) + self.radius
    }

    fn is_within_bounds(&self, cube: Cube) -> bool {
        (self.centre(cube) - self.side(cube) / 2.0).cmplt(self.bounds[1]).all()
    }
}
