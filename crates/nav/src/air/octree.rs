//! An octree of the free air. A cube is divided only when a search reaches it, and only if a solid
//! is near, so the tree costs nothing where nothing flies.

use muster_geom::DVec3;

use super::Airspace;
use crate::search::FastMap;

/// A little more than half a unit cube's diagonal.
const HALF_DIAGONAL: f64 = 0.87;

/// A cube's level, which is 0 for the smallest cubes, and its x, y and z among the cubes of that
/// level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cube(u32, u32, u32, u32);

impl Cube {
    fn at(level: u32, [x, y, z]: [u32; 3]) -> Self {
        Self(level, x, y, z)
    }

    fn coordinates(self) -> [u32; 3] {
        [self.1, self.2, self.3]
    }

    fn ancestor(self, level: u32) -> Self {
        Self::at(level, self.coordinates().map(|index| index >> (level - self.0)))
    }
}

pub(super) struct Octree<'a> {
    air: &'a Airspace,
    /// Only cubes that touch this box count.
    bounds: [DVec3; 2],
    /// The side of the smallest cubes, in metres.
    min_side: f64,
    root_level: u32,
    /// The flyer's radius and preferred clearance, in metres.
    radius: f64,
    clearance: f64,
    gaps: FastMap<Cube, f64>,
}

impl<'a> Octree<'a> {
    pub fn new(
        air: &'a Airspace,
        bounds: [DVec3; 2],
        min_side: f64,
        [radius, clearance]: [f64; 2],
    ) -> Self {
        let across = ((bounds[1] - bounds[0]).max_element() / min_side).min(1e9) as u32;
        let root_level = u32::BITS - across.leading_zeros();
        Self { air, bounds, min_side, root_level, radius, clearance, gaps: FastMap::default() }
    }

    pub fn side(&self, cube: Cube) -> f64 {
        self.min_side * f64::from(1_u32 << cube.0)
    }

    pub fn centre(&self, cube: Cube) -> DVec3 {
        self.bounds[0] + (DVec3::from(cube.coordinates().map(f64::from)) + 0.5) * self.side(cube)
    }

    /// The distance from the cube's centre to the nearest solid, capped where it no longer affects
    /// the search.
    pub fn gap(&mut self, cube: Cube) -> f64 {
        let (centre, reach) = (self.centre(cube), self.side(cube) + self.clearance + self.radius);
        *self.gaps.entry(cube).or_insert_with(|| self.air.gap(centre, reach).distance)
    }

    /// Adds the free leaves at and around a point.
    pub fn leaves_around(&mut self, point: DVec3, leaves: &mut Vec<Cube>) {
        let coordinates =
            ((point - self.bounds[0]) / self.min_side).to_array().map(|index| index as u32);
        for k in 0..27_u32 {
            let shift = [k % 3, k / 3 % 3, k / 9];
            let cube = Cube::at(
                0,
                [0, 1, 2].map(|axis| (coordinates[axis] + shift[axis]).saturating_sub(1)),
            );
            self.add_leaves(cube, (0, 0), leaves);
        }
    }

    /// Adds the free leaves that share a face with `leaf`.
    pub fn neighbours(&mut self, leaf: Cube, leaves: &mut Vec<Cube>) {
        for (axis, near_side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
            let mut coordinates = leaf.coordinates();
            if let Some(index) = (coordinates[axis] + 1).checked_sub(2 * near_side) {
                coordinates[axis] = index;
                self.add_leaves(Cube::at(leaf.0, coordinates), (axis, near_side), leaves);
            }
        }
    }

    /// Adds the leaf that contains the cube, or else the cube's leaves on the given face.
    fn add_leaves(&mut self, cube: Cube, face: (usize, u32), leaves: &mut Vec<Cube>) {
        let mut ancestors = (cube.0 + 1..=self.root_level).rev().map(|level| cube.ancestor(level));
        let containing_leaf = ancestors.find(|&ancestor| self.is_leaf(ancestor));
        if self.is_within_bounds(cube) {
            self.add_face(containing_leaf.unwrap_or(cube), face, leaves);
        }
    }

    fn add_face(&mut self, cube: Cube, (axis, side): (usize, u32), leaves: &mut Vec<Cube>) {
        if self.is_leaf(cube) {
            return leaves.extend((self.gap(cube) > self.radius).then_some(cube));
        }
        for corner in (0..8_u32).filter(|corner| corner >> axis & 1 == side) {
            let coordinates =
                [0, 1, 2].map(|axis| 2 * cube.coordinates()[axis] + (corner >> axis & 1));
            let child = Cube::at(cube.0 - 1, coordinates);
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
