//! The deepest overlap of two bodies in a frame.

use muster_geom::{DVec2, DVec3};
use muster_shot::{AgentSample, ShotInfo};

/// A cell's side, in units of the agents' root mean square radius. The agents then cover few cells
/// in total, however their sizes differ.
const CELL_SIZE_RADII: f64 = 6.0;

/// A spatial hash, kept between frames to reuse its allocations.
#[derive(Default)]
pub(super) struct OverlapGrid {
    /// For each bucket, the index of its latest entry plus 1, or 0 if the bucket is empty.
    heads: Vec<u32>,
    entries: Vec<OverlapEntry>,
}

struct OverlapEntry {
    position: DVec2,
    radius: f64,
    agent: u32,
    /// The previous entry in the same bucket, encoded as in `heads`.
    next: u32,
}

impl OverlapGrid {
    /// The deepest overlap as a fraction of the summed radii, and the two agents.
    pub fn deepest_overlap(
        &mut self,
        agents: &[AgentSample],
        shot: &ShotInfo,
    ) -> Option<(f64, [AgentSample; 2])> {
        let squares: f64 = agents.iter().map(|agent| agent.radius * agent.radius).sum();
        let cells_per_metre = (agents.len() as f64 / squares).sqrt() / CELL_SIZE_RADII;
        self.entries.clear();
        self.heads.clear();
        self.heads.resize((2 * agents.len()).next_power_of_two(), 0);
        let (mut worst, mask) = (None, self.heads.len() - 1);
        for (index, agent) in (0..).zip(agents) {
            let (position, radius) = (DVec2::from_slice(&agent.position), agent.radius);
            // The offset makes the value positive, so the cast rounds down without the cost of
            // `floor`.
            let cell = |point: DVec2| {
                (point * cells_per_metre + 1e9).to_array().map(|coordinate| coordinate as i64)
            };
            let (low, high) = (cell(position - radius), cell(position + radius));
            for y in low[1]..=high[1] {
                for x in low[0]..=high[0] {
                    let head = &mut self.heads
                        [x.wrapping_add(y.wrapping_mul(0x9E37_79B1)) as usize & mask];
                    let mut next = std::mem::replace(head, self.entries.len() as u32 + 1);
                    self.entries.push(OverlapEntry { position, radius, agent: index, next });
                    while let Some(other) = self.entries.get((next as usize).wrapping_sub(1)) {
                        next = other.next;
                        if other.agent != index
                            && position.distance_squared(other.position)
                                < (radius + other.radius).powi(2)
                        {
                            let pair = [&agents[other.agent as usize], agent];
                            let fraction = overlap(pair, shot);
                            if fraction > worst.map_or(0.0, |(worst, _)| worst) {
                                worst = Some((fraction, pair));
                            }
                        }
                    }
                }
            }
        }
        worst.map(|(fraction, pair)| (fraction, pair.map(|agent| *agent)))
    }
}

/// The overlap as a fraction of the summed radii. Flyers are spheres, and walkers upright capsules.
fn overlap(pair: [&AgentSample; 2], shot: &ShotInfo) -> f64 {
    let [[a_low, a_high], [b_low, b_high]] = pair.map(|agent| {
        let flies = shot.models[agent.appearance.model as usize].locomotion.flies;
        let axis =
            if flies { 0.0 } else { (f64::from(agent.appearance.size) - agent.radius).max(0.0) };
        [agent.position[2], agent.position[2] + axis]
    });
    let apart = DVec3::from(pair[0].position) - DVec3::from(pair[1].position);
    let gap = (a_low - b_high).max(b_low - a_high).max(0.0);
    1.0 - apart.with_z(gap).length() / (pair[0].radius + pair[1].radius)
}
