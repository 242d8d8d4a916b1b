//! Fills a figure evenly with points: a centroidal Voronoi tessellation, by Lloyd's iteration on a
//! fine grid of samples.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::moderate::are_moderate;
use crate::{Bounds, plane};

const LLOYD_ROUNDS: usize = 60;
/// Moving past the centroid converges in about half as many rounds.
const OVERSHOOT_FACTOR: f64 = 1.7;

/// A fill that can be computed in slices.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fill {
    samples: Vec<DVec2>,
    points: Vec<DVec2>,
    /// The side of a square with the area that each point gets.
    spacing: f64,
    rounds_left: usize,
    /// How many samples this round has tallied into `cells`.
    samples_done: usize,
    cells: Vec<CellSums>,
    /// Each point's bucket and index, sorted by bucket.
    buckets: Vec<([i32; 2], u32)>,
}

/// The samples in one point's Voronoi cell.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct CellSums {
    sum: DVec2,
    count: f64,
    /// The squared distance of the sample that is nearest to the point, and that sample.
    nearest: Option<(f64, DVec2)>,
}

impl Fill {
    /// Starts a fill with `count` points. The samples must cover the figure evenly, row by row,
    /// with many samples for each point.
    pub fn new(samples: Vec<DVec2>, area: f64, count: usize) -> Self {
        let mut points = Vec::with_capacity(count);
        seed_points(&mut samples.clone(), count, &mut points);
        let spacing = (area / count.max(1) as f64).sqrt();
        Self {
            samples,
            points,
            spacing,
            rounds_left: LLOYD_ROUNDS,
            samples_done: 0,
            cells: Vec::new(),
            buckets: Vec::new(),
        }
    }

    /// Processes about `samples` more samples. Tells whether the fill is finished.
    pub fn run(&mut self, mut samples: usize) -> bool {
        while self.rounds_left > 0 && samples > 0 {
            if self.samples_done == 0 {
                self.cells = vec![CellSums::default(); self.points.len()];
                self.buckets =
                    self.points.iter().map(|&point| self.bucket(point)).zip(0..).collect();
                self.buckets.sort_unstable();
            }
            let end = self.samples.len().min(self.samples_done.saturating_add(samples));
            self.tally(self.samples_done..end);
            samples = samples.saturating_sub((end - self.samples_done).max(1));
            self.samples_done = end % self.samples.len().max(1);
            if self.samples_done == 0 {
                self.rounds_left -= 1;
                self.move_points();
            }
        }
        self.rounds_left == 0
    }

    /// The points as they stand, even if the fill is not finished.
    pub fn points(&self) -> &[DVec2] {
        &self.points
    }

    /// Whether a fill that was read from a snapshot can go on.
    pub fn is_sound(&self) -> bool {
        let is_tallied = |cell: &CellSums| {
            cell.sum.is_finite()
                && cell.count >= f64::from(u8::from(cell.nearest.is_some()))
                && are_moderate(&[&cell.nearest.map(|(_, sample)| sample)])
        };
        let is_round_sound = self.cells.len() == self.points.len()
            && self.cells.iter().all(is_tallied)
            && self.buckets.iter().all(|&(_, point)| (point as usize) < self.points.len());
        are_moderate(&[&self.samples, &self.points, &self.spacing])
            && self.samples.iter().all(|&sample| are_moderate(&[&(sample / self.spacing)]))
            && self.rounds_left <= LLOYD_ROUNDS
            && (self.samples_done == 0
                || (self.samples_done < self.samples.len() && is_round_sound))
    }

    fn bucket(&self, point: DVec2) -> [i32; 2] {
        (point / (1.3 * self.spacing)).floor().to_array().map(|index| index as i32)
    }

    fn tally(&mut self, range: std::ops::Range<usize>) {
        let (mut bucket, mut near) = (None, Vec::new());
        for &sample in &self.samples[range] {
            let [x, y] = self.bucket(sample);
            if bucket.replace([x, y]) != Some([x, y]) {
                near.clear();
                for column in x - 1..=x + 1 {
                    let rest = &self.buckets
                        [self.buckets.partition_point(|entry| entry.0 < [column, y - 1])..];
                    near.extend(
                        rest.iter()
                            .take_while(|entry| entry.0 <= [column, y + 1])
                            .map(|entry| entry.1 as usize),
                    );
                }
            }
            let candidates =
                near.iter().map(|&index| (self.points[index].distance_squared(sample), index));
            let Some((distance, index)) = candidates.reduce(|a, b| if b.0 < a.0 { b } else { a })
            else {
                continue;
            };
            let cell = &mut self.cells[index];
            (cell.sum, cell.count) = (cell.sum + sample, cell.count + 1.0);
            cell.nearest =
                cell.nearest.filter(|&(best, _)| best <= distance).or(Some((distance, sample)));
        }
    }

    fn move_points(&mut self) {
        let max_squared_distance =
            self.spacing * self.spacing * self.points.len() as f64 / self.samples.len() as f64;
        let gain = if self.rounds_left > 5 { OVERSHOOT_FACTOR } else { 1.0 };
        for (point, cell) in self.points.iter_mut().zip(&self.cells) {
            *point = match cell.nearest {
                // A cell that spans a gap in the figure has its centroid in the gap, so the point
                // goes back to the nearest sample.
                Some((distance, sample)) if distance > max_squared_distance => sample,
                Some(_) if self.rounds_left > 0 => point.lerp(cell.sum / cell.count, gain),
                _ => *point,
            };
        }
    }
}

/// Picks the starting points by halving the samples recursively, so that each part of the figure
/// gets points in proportion to its area.
fn seed_points(samples: &mut [DVec2], count: usize, points: &mut Vec<DVec2>) {
    let along = |axis: usize| {
        move |a: &DVec2, b: &DVec2| {
            a[axis].total_cmp(&b[axis]).then(a[1 - axis].total_cmp(&b[1 - axis]))
        }
    };
    if count < 2 || samples.len() < 2 {
        // The order that `select_nth_unstable_by` leaves may differ between releases of Rust, and
        // would change the sum's rounding.
        samples.sort_unstable_by(along(0));
        let middle = plane::mean(samples.iter().copied());
        let nearest = samples
            .iter()
            .min_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));
        return points.extend(std::iter::repeat_n(nearest.unwrap_or(&middle), count));
    }
    let size = Bounds::of(samples.iter().copied()).size();
    let (axis, half) = (usize::from(size.y > size.x), samples.len() * (count / 2) / count);
    samples.select_nth_unstable_by(half, along(axis));
    let (first, second) = samples.split_at_mut(half);
    seed_points(first, count / 2, points);
    seed_points(second, count - count / 2, points);
}
