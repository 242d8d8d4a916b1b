//! The deepest overlap of two bodies in a frame.

use std::cmp::Reverse;
use std::ops::Range;

use muster_geom::{DVec2, Spine, plane};
use muster_shot::{AgentSample, ShotInfo};

/// A cell is as wide as the widest agent, but for giants: agents whose radius is more than this
/// multiple of the root mean square. The giants then cover few cells in total.
const GIANT_RADIUS_RATIO: f64 = 2.0;
/// Keeps the cells' numbers in range when the scaled radii vanish.
const MIN_HALF_CELL_METRES: f64 = 1e-3;
/// The buckets from a cell to the cell in the next row: a golden-ratio hash.
const ROW_STRIDE: usize = 0x9E37_79B1;
/// Entries are tested this many at a time, without a branch between them.
const BATCH: usize = 4;

/// A spatial hash, sorted by bucket. Neighbouring cells of a row have neighbouring buckets. It is
/// kept between frames to reuse its allocations.
#[derive(Default)]
pub(super) struct OverlapGrid {
    cells_per_metre: f64,
    /// The number of buckets, less 1.
    mask: usize,
    /// Each bucket's first entry, and then the number of entries.
    starts: Vec<u32>,
    /// In the agents' order.
    discs: Vec<(DVec2, f64)>,
    buckets: Vec<u32>,
    /// The entries' agents and buckets.
    owners: Vec<(u32, u32)>,
    /// The entries' x, y and radius, padded with a batch that touches nothing.
    columns: [Vec<f64>; 3],
}

impl OverlapGrid {
    /// The deepest overlap as a fraction of the summed radii, and the two agents, if it is deeper
    /// than `known`.
    pub fn deepest_overlap(
        &mut self,
        agents: &[AgentSample],
        shot: &ShotInfo,
        known: f64,
    ) -> Option<(f64, [AgentSample; 2])> {
        let common_radius = self.fill(agents, 1.0 - known);
        // Of equal overlaps the first agents' counts, whatever the order of the buckets.
        let mut worst = (known, Reverse([0, 0]));
        let [xs, ys, radii] = &self.columns;
        for (entry, &(agent, bucket)) in self.owners.iter().enumerate() {
            let (at, radius) = (DVec2::new(xs[entry], ys[entry]), radii[entry]);
            let mut visit = |other: usize| {
                let other = self.owners[other].0;
                let (earlier, later) = (agent.min(other) as usize, agent.max(other) as usize);
                let found =
                    (overlap([&agents[earlier], &agents[later]], shot), Reverse([later, earlier]));
                if earlier != later && found > worst {
                    worst = found;
                }
            };
            let bucket = bucket as usize;
            let next_row = bucket.wrapping_add(ROW_STRIDE - 1) & self.mask;
            if radius <= common_radius && bucket.max(next_row) + 2 <= self.mask {
                // The other half of the neighbours find this agent in their turn.
                self.visit_touching(
                    entry + 1..self.starts[bucket + 2] as usize,
                    at,
                    radius,
                    &mut visit,
                );
                self.visit_touching(self.entries(next_row..next_row + 3), at, radius, &mut visit);
            } else {
                self.visit_all_around(at, radius, radius + radius.max(common_radius), &mut visit);
            }
        }
        let (fraction, Reverse([later, earlier])) = worst;
        (fraction > known).then(|| (fraction, [agents[earlier], agents[later]]))
    }

    /// Sorts the agents in, with their radii scaled. Returns the largest radius of a non-giant.
    fn fill(&mut self, agents: &[AgentSample], scale: f64) -> f64 {
        let (mut squares, mut largest) = (0.0, 0.0);
        self.discs.clear();
        self.discs.extend(agents.iter().map(|agent| {
            let radius = agent.radius * scale + half_spine(agent);
            squares += radius * radius;
            largest = if radius > largest { radius } else { largest };
            (DVec2::from_slice(&agent.position), radius)
        }));
        let common_radius =
            largest.min(GIANT_RADIUS_RATIO * (squares / agents.len() as f64).sqrt());
        self.cells_per_metre = 0.5 / common_radius.max(MIN_HALF_CELL_METRES);
        self.mask = (2 * agents.len()).next_power_of_two() - 1;
        let mut starts = std::mem::take(&mut self.starts);
        starts.clear();
        starts.resize(self.mask + 2, 0);
        let mut buckets = std::mem::take(&mut self.buckets);
        buckets.clear();
        buckets.extend(self.discs.iter().map(|&(at, _)| self.bucket(self.cell(at)) as u32));
        buckets.iter().for_each(|&bucket| starts[bucket as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        self.owners.resize(agents.len(), (0, 0));
        let mut columns = std::mem::take(&mut self.columns);
        for column in &mut columns {
            column.resize(agents.len() + BATCH, 0.0);
            column[agents.len()..].fill(f64::NAN);
        }
        let [xs, ys, radii] = &mut columns;
        for (agent, (&(at, radius), &bucket)) in (0..).zip(self.discs.iter().zip(&buckets)) {
            let start = &mut starts[bucket as usize];
            *start -= 1;
            let entry = *start as usize;
            (xs[entry], ys[entry], radii[entry]) = (at.x, at.y, radius);
            self.owners[entry] = (agent, bucket);
        }
        (self.starts, self.buckets, self.columns) = (starts, buckets, columns);
        common_radius
    }

    #[inline]
    fn cell(&self, point: DVec2) -> [i64; 2] {
        // The offset makes the value positive, so the cast rounds down without the cost of `floor`.
        let cell = point * self.cells_per_metre + 1e9;
        [cell.x as i64, cell.y as i64]
    }

    #[inline]
    fn bucket(&self, [x, y]: [i64; 2]) -> usize {
        (x as usize).wrapping_add((y as usize).wrapping_mul(ROW_STRIDE)) & self.mask
    }

    #[inline]
    fn entries(&self, buckets: Range<usize>) -> Range<usize> {
        self.starts[buckets.start] as usize..self.starts[buckets.end] as usize
    }

    /// Visits the entries that touch a disc, in all cells within `reach` of its centre.
    #[cold]
    fn visit_all_around(&self, at: DVec2, radius: f64, reach: f64, visit: &mut impl FnMut(usize)) {
        let (low, high) = (self.cell(at - reach), self.cell(at + reach));
        for cell in (low[1]..=high[1]).flat_map(|y| (low[0]..=high[0]).map(move |x| [x, y])) {
            let bucket = self.bucket(cell);
            self.visit_touching(self.entries(bucket..bucket + 1), at, radius, visit);
        }
    }

    /// Visits those of the entries, and perhaps of the next few, that touch a disc.
    #[inline(always)]
    fn visit_touching(
        &self,
        entries: Range<usize>,
        at: DVec2,
        radius: f64,
        visit: &mut impl FnMut(usize),
    ) {
        let ([xs, ys, radii], mut first) = (&self.columns, entries.start);
        loop {
            let batch = first..first + BATCH;
            let (xs, ys, radii) = (&xs[batch.clone()], &ys[batch.clone()], &radii[batch]);
            let touches = |k: usize| {
                let (x, y, reach) = (xs[k] - at.x, ys[k] - at.y, radii[k] + radius);
                x * x + y * y < reach * reach
            };
            let mut any_touches = false;
            for k in 0..BATCH {
                any_touches |= touches(k);
            }
            if any_touches {
                (0..BATCH).filter(|&k| touches(k)).for_each(|k| visit(first + k));
            }
            first += BATCH;
            if first >= entries.end {
                return;
            }
        }
    }
}

/// The overlap as a fraction of the summed radii. Flyers are spheres, and walkers upright capsules.
/// The fallen are stepped over.
fn overlap(pair: [&AgentSample; 2], shot: &ShotInfo) -> f64 {
    if pair.iter().any(|agent| agent.action == muster::Action::FALL) {
        return f64::NEG_INFINITY;
    }
    let [[a_low, a_high], [b_low, b_high]] = pair.map(|agent| {
        let flies = shot.models[agent.appearance.model as usize].locomotion.flies;
        let axis =
            if flies { 0.0 } else { (f64::from(agent.appearance.size) - agent.radius).max(0.0) };
        [agent.position[2], agent.position[2] + axis]
    });
    let apart = spine(pair[0]).offset_to(&spine(pair[1]));
    let gap = (a_low - b_high).max(b_low - a_high).max(0.0);
    1.0 - apart.extend(gap).length() / (pair[0].radius + pair[1].radius)
}

#[inline]
fn half_spine(agent: &AgentSample) -> f64 {
    (agent.length / 2.0 - agent.radius).max(0.0)
}

/// The line that a body's radius is measured from, seen from above.
#[inline]
fn spine(agent: &AgentSample) -> Spine {
    let half_length = half_spine(agent);
    let forward =
        if half_length > 0.0 { plane::direction(agent.attitude[0].to_radians()) } else { DVec2::X };
    Spine { centre: DVec2::from_slice(&agent.position), forward, half_length }
}

#[cfg(test)]
mod tests {
    use muster_geom::Random;
    use muster_shot::model::{BuiltinFigure, Model};

    use super::*;

    #[test]
    fn the_grid_finds_what_a_test_of_all_pairs_finds() {
        let models = vec![Model::builtin(BuiltinFigure::Walker, Default::default()).into()];
        let shot = ShotInfo { models, ..ShotInfo::default() };
        let (mut random, mut grid) = (Random::keyed(&[1]), OverlapGrid::default());
        for trial in 0..2000 {
            let (count, side) = (trial % 70, random.between(1.0, 25.0));
            let agents = Vec::from_iter((0..count).map(|id| AgentSample {
                id,
                group: 0,
                position: [random.between(-side, side), random.between(-side, side), 0.0],
                velocity: [0.0; 3],
                attitude: [random.between(-180.0, 180.0), 0.0, 0.0],
                gait: muster::Gait::Stand,
                phase: 0.0,
                action: muster::Action::NONE,
                action_time: 0.0,
                radius: random.between(0.2, if trial % 3 == 0 && id < 3 { 6.0 } else { 0.4 }),
                length: if trial % 4 == 0 { random.between(0.0, 4.0) } else { 0.0 },
                appearance: Default::default(),
                animation: Default::default(),
            }));
            let known = [0.0, random.between(0.0, 0.5)][trial as usize % 2];
            let pairs =
                agents.iter().flat_map(|a| agents[..a.id as usize].iter().map(move |b| [b, a]));
            let deepest =
                pairs.map(|pair| overlap(pair, &shot)).filter(|&it| it > known).reduce(f64::max);
            assert_eq!(grid.deepest_overlap(&agents, &shot, known).map(|found| found.0), deepest);
        }
    }
}
