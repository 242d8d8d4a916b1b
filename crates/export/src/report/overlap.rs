//! The deepest overlap of two bodies in a frame.

use muster_geom::{DVec2, DVec3};
use muster_shot::{AgentSample, ShotInfo};

/// A cell's side, in the bodies' root mean square radius. So all of them together cover few cells,
/// however their sizes differ.
const CELL: f64 = 6.0;

/// A hashed grid, kept from frame to frame for its memory.
#[derive(Default)]
pub(super) struct Grid {
    /// By bucket, its latest entry, counted from 1.
    heads: Vec<u32>,
    entries: Vec<Entry>,
}

struct Entry {
    at: DVec2,
    radius: f64,
    figure: u32,
    /// The one before it in its bucket.
    next: u32,
}

impl Grid {
    /// As a share of the two radii together, and the two.
    pub fn deepest(
        &mut self,
        agents: &[AgentSample],
        set: &ShotInfo,
    ) -> Option<(f64, [AgentSample; 2])> {
        let squares: f64 = agents.iter().map(|figure| figure.radius * figure.radius).sum();
        let cells_a_metre = (agents.len() as f64 / squares).sqrt() / CELL;
        self.entries.clear();
        self.heads.clear();
        self.heads.resize((2 * agents.len()).next_power_of_two(), 0);
        let (mut worst, mask) = (None, self.heads.len() - 1);
        for (number, figure) in (0..).zip(agents) {
            let (at, radius) = (DVec2::from_slice(&figure.position), figure.radius);
            // Far from 0, a cast rounds down without the cost of `floor`.
            let cell = |point: DVec2| (point * cells_a_metre + 1e9).to_array().map(|it| it as i64);
            let (low, high) = (cell(at - radius), cell(at + radius));
            for y in low[1]..=high[1] {
                for x in low[0]..=high[0] {
                    let head = &mut self.heads
                        [x.wrapping_add(y.wrapping_mul(0x9E37_79B1)) as usize & mask];
                    let mut next = std::mem::replace(head, self.entries.len() as u32 + 1);
                    self.entries.push(Entry { at, radius, figure: number, next });
                    while let Some(other) = self.entries.get((next as usize).wrapping_sub(1)) {
                        next = other.next;
                        if other.figure != number
                            && at.distance_squared(other.at) < (radius + other.radius).powi(2)
                        {
                            let pair = [&agents[other.figure as usize], figure];
                            let share = overlap(pair, set);
                            if share > worst.map_or(0.0, |(worst, _)| worst) {
                                worst = Some((share, pair));
                            }
                        }
                    }
                }
            }
        }
        worst.map(|(share, pair)| (share, pair.map(|figure| *figure)))
    }
}

/// Flyers are balls, and walkers columns.
fn overlap(pair: [&AgentSample; 2], set: &ShotInfo) -> f64 {
    let [[a_low, a_high], [b_low, b_high]] = pair.map(|figure| {
        let flies = set.models[figure.appearance.model as usize].locomotion.flies;
        let axis =
            if flies { 0.0 } else { (f64::from(figure.appearance.size) - figure.radius).max(0.0) };
        [figure.position[2], figure.position[2] + axis]
    });
    let apart = DVec3::from(pair[0].position) - DVec3::from(pair[1].position);
    let gap = (a_low - b_high).max(b_low - a_high).max(0.0);
    1.0 - apart.with_z(gap).length() / (pair[0].radius + pair[1].radius)
}
