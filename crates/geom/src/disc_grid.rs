//! A spatial hash of discs, for placing more discs between them.

use crate::DVec2;

const NO_DISC: u32 = u32::MAX;

/// A grid that wraps around, so that neighbouring cells are also neighbours in memory.
#[derive(Clone)]
pub struct DiscGrid {
    /// The radius of the discs that are to be placed.
    pub radius: f64,
    /// The number of cells along each axis: a power of two.
    cells_per_side: usize,
    /// By cell, the index of the newest disc in it.
    newest_in_cell: Vec<u32>,
    /// Each disc's centre and radius, and the index of the previous disc in its cell.
    discs: Vec<(DVec2, f64, u32)>,
    /// Discs too large for a cell. Every query checks them all.
    large_discs: Vec<(DVec2, f64)>,
}

impl DiscGrid {
    /// An empty grid, for placing discs of this radius.
    pub fn new(radius: f64) -> Self {
        Self {
            radius,
            cells_per_side: 1,
            newest_in_cell: vec![NO_DISC],
            discs: Vec::new(),
            large_discs: Vec::new(),
        }
    }

    /// Adds a disc of any radius.
    pub fn add(&mut self, centre: DVec2, radius: f64) {
        if radius > 2.0 * self.radius {
            return self.large_discs.push((centre, radius));
        }
        self.discs.push((centre, radius, NO_DISC));
        let mut first_unlisted = self.discs.len() - 1;
        if self.discs.len() > self.newest_in_cell.len() {
            self.cells_per_side *= 2;
            (self.newest_in_cell, first_unlisted) =
                (vec![NO_DISC; self.cells_per_side * self.cells_per_side], 0);
        }
        for index in first_unlisted..self.discs.len() {
            let cell = self.cell(self.discs[index].0, [0, 0]);
            self.discs[index].2 = std::mem::replace(&mut self.newest_in_cell[cell], index as u32);
        }
    }

    /// The least gap between a new disc at `point` and the added discs. A gap wider than the new
    /// disc's radius may be missed.
    pub fn gap(&self, point: DVec2) -> f64 {
        let gap = |centre: DVec2, radius: f64| centre.distance(point) - radius - self.radius;
        let large_discs = self.large_discs.iter().map(|&(centre, radius)| gap(centre, radius));
        let mut min_gap = large_discs.fold(f64::INFINITY, f64::min);
        for k in 0..9 {
            let mut next = self.newest_in_cell[self.cell(point, [k % 3 - 1, k / 3 - 1])];
            while let Some(&(centre, radius, previous)) = self.discs.get(next as usize) {
                (min_gap, next) = (min_gap.min(gap(centre, radius)), previous);
            }
        }
        min_gap
    }

    /// Each wrap shifts the cells by a hash, so that a long thin crowd does not wrap onto itself.
    fn cell(&self, point: DVec2, [east, north]: [i64; 2]) -> usize {
        let [x, y] = (point / (4.0 * self.radius)).floor().to_array().map(|index| index as i64);
        let (x, y, bits) =
            (x.wrapping_add(east), y.wrapping_add(north), self.cells_per_side.ilog2());
        let shift = (x >> bits)
            .wrapping_mul(0x9E37_79B9)
            .wrapping_add((y >> bits).wrapping_mul(0x85EB_CA6B));
        (y << bits).wrapping_add(x).wrapping_add(shift) as usize & (self.newest_in_cell.len() - 1)
    }
}
