//! A spatial hash of discs, for placing more discs between them.

use crate::DVec2;

const NONE: u32 = u32::MAX;

/// A grid that wraps round, so that cells side by side are so in memory too.
#[derive(Clone)]
pub struct DiscGrid {
    /// The radius of the discs that are to be placed.
    pub radius: f64,
    /// The grid has this many cells each way: a power of two.
    side: usize,
    /// By cell, the last of its bodies.
    lasts: Vec<u32>,
    /// Each one's centre and radius, and the one before it in its cell.
    bodies: Vec<(DVec2, f64, u32)>,
    giants: Vec<(DVec2, f64)>,
}

impl DiscGrid {
    /// An empty grid, for placing discs of this radius.
    pub fn new(radius: f64) -> Self {
        Self { radius, side: 1, lasts: vec![NONE], bodies: Vec::new(), giants: Vec::new() }
    }

    /// Adds a disc of any radius.
    pub fn add(&mut self, centre: DVec2, radius: f64) {
        if radius > 2.0 * self.radius {
            return self.giants.push((centre, radius));
        }
        self.bodies.push((centre, radius, NONE));
        let mut first_unlisted = self.bodies.len() - 1;
        if self.bodies.len() > self.lasts.len() {
            self.side *= 2;
            (self.lasts, first_unlisted) = (vec![NONE; self.side * self.side], 0);
        }
        for index in first_unlisted..self.bodies.len() {
            let cell = self.cell(self.bodies[index].0, [0, 0]);
            self.bodies[index].2 = std::mem::replace(&mut self.lasts[cell], index as u32);
        }
    }

    /// The least gap that a body here would leave; any that is wider than its radius may be missed.
    pub fn gap(&self, point: DVec2) -> f64 {
        let gap = |centre: DVec2, radius: f64| centre.distance(point) - radius - self.radius;
        let giants = self.giants.iter().map(|&(centre, radius)| gap(centre, radius));
        let mut least = giants.fold(f64::INFINITY, f64::min);
        for k in 0..9 {
            let mut next = self.lasts[self.cell(point, [k % 3 - 1, k / 3 - 1])];
            while let Some(&(centre, radius, before)) = self.bodies.get(next as usize) {
                (least, next) = (least.min(gap(centre, radius)), before);
            }
        }
        least
    }

    /// A long thin crowd wraps onto other rows and columns each time, and not onto itself.
    fn cell(&self, point: DVec2, [east, north]: [i64; 2]) -> usize {
        let [x, y] = (point / (4.0 * self.radius)).floor().to_array().map(|index| index as i64);
        let (x, y, bits) = (x.wrapping_add(east), y.wrapping_add(north), self.side.ilog2());
        let shift = (x >> bits)
            .wrapping_mul(0x9E37_79B9)
            .wrapping_add((y >> bits).wrapping_mul(0x85EB_CA6B));
        (y << bits).wrapping_add(x).wrapping_add(shift) as usize & (self.lasts.len() - 1)
    }
}
