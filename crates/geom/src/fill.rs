//! Fills a figure evenly with points: a centroidal Voronoi tessellation, by Lloyd's iteration on a
//! fine grid of samples.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::{Bounds, plane};

const ROUNDS: usize = 60;
/// Going beyond the centroid settles in about half the rounds.
const OVERSHOOT: f64 = 1.7;

/// A fill that can be worked out a little at a time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fill {
    samples: Vec<DVec2>,
    points: Vec<DVec2>,
    /// The side of the square that each point has to itself.
    pitch: f64,
    rounds_left: usize,
    /// The samples of this round that are done, and what they say of each point.
    done: usize,
    cells: Vec<Tally>,
    /// The points in the order of their buckets.
    buckets: Vec<([i32; 2], u32)>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Tally {
    sum: DVec2,
    count: f64,
    /// The sample that is nearest to the point, and the square of its distance.
    nearest: Option<(f64, DVec2)>,
}

impl Fill {
    /// The samples lie evenly in the figure, row by row, and there are many for each point.
    pub fn new(samples: Vec<DVec2>, area: f64, count: usize) -> Self {
        let mut points = Vec::with_capacity(count);
        share_out(&mut samples.clone(), count, &mut points);
        let pitch = (area / count.max(1) as f64).sqrt();
        Self {
            samples,
            points,
            pitch,
            rounds_left: ROUNDS,
            done: 0,
            cells: Vec::new(),
            buckets: Vec::new(),
        }
    }

    /// Looks at about `samples` more samples. Tells whether the fill is finished.
    pub fn run(&mut self, mut samples: usize) -> bool {
        while self.rounds_left > 0 && samples > 0 {
            if self.done == 0 {
                self.cells = vec![Tally::default(); self.points.len()];
                self.buckets =
                    self.points.iter().map(|&point| self.bucket(point)).zip(0..).collect();
                self.buckets.sort_unstable();
            }
            let end = self.samples.len().min(self.done.saturating_add(samples));
            self.tally(self.done..end);
            samples = samples.saturating_sub((end - self.done).max(1));
            self.done = end % self.samples.len().max(1);
            if self.done == 0 {
                self.rounds_left -= 1;
                self.shift();
            }
        }
        self.rounds_left == 0
    }

    /// The points, as far as they have come.
    pub fn points(&self) -> &[DVec2] {
        &self.points
    }

    fn bucket(&self, point: DVec2) -> [i32; 2] {
        (point / (1.3 * self.pitch)).floor().to_array().map(|index| index as i32)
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
            let offers =
                near.iter().map(|&index| (self.points[index].distance_squared(sample), index));
            let Some((distance, index)) = offers.reduce(|a, b| if b.0 < a.0 { b } else { a })
            else {
                continue;
            };
            let cell = &mut self.cells[index];
            (cell.sum, cell.count) = (cell.sum + sample, cell.count + 1.0);
            cell.nearest =
                cell.nearest.filter(|&(least, _)| least <= distance).or(Some((distance, sample)));
        }
    }

    fn shift(&mut self) {
        let outside =
            self.pitch * self.pitch * self.points.len() as f64 / self.samples.len() as f64;
        let gain = if self.rounds_left > 5 { OVERSHOOT } else { 1.0 };
        for (point, cell) in self.points.iter_mut().zip(&self.cells) {
            *point = match cell.nearest {
                // A cell that spans a gap has its centroid in the gap.
                Some((distance, sample)) if distance > outside => sample,
                Some(_) if self.rounds_left > 0 => point.lerp(cell.sum / cell.count, gain),
                _ => *point,
            };
        }
    }
}

/// Halves the samples again and again, so that each part of the figure starts with its due.
fn share_out(samples: &mut [DVec2], count: usize, points: &mut Vec<DVec2>) {
    let along = |axis: usize| {
        move |a: &DVec2, b: &DVec2| {
            a[axis].total_cmp(&b[axis]).then(a[1 - axis].total_cmp(&b[1 - axis]))
        }
    };
    if count < 2 || samples.len() < 2 {
        // The order that a selection leaves may differ between releases of Rust, and so would the sum.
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
    share_out(first, count / 2, points);
    share_out(second, count - count / 2, points);
}
