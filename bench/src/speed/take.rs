//! One engine's run of a workload: what each second cost, and where the agents went.

use muster_geom::DVec2;

use super::workload::{Orders, STEPS_PER_SECOND, Workload};
use crate::BenchResult;

pub type Engine<'a> = &'a dyn Fn() -> BenchResult<Take>;

pub struct Take {
    /// The seconds that each simulated second took. The first includes the orders.
    pub seconds: Vec<f64>,
    /// The positions of the agents that are in the world.
    pub frames: Vec<Vec<DVec2>>,
}

impl Take {
    /// Runs the engines in turns. Every run does the same work, so each second counts with its
    /// quickest time, which filters out other load on the machine.
    pub fn best_of<const N: usize>(
        rounds: usize,
        engines: [Engine<'_>; N],
    ) -> BenchResult<[Self; N]> {
        let mut best = engines.iter().map(|run| run()).collect::<BenchResult<Vec<Self>>>()?;
        for _ in 1..rounds {
            for (run, best) in engines.iter().zip(&mut best) {
                best.seconds
                    .iter_mut()
                    .zip(run()?.seconds)
                    .for_each(|(best, new)| *best = best.min(new));
            }
        }
        best.try_into().map_err(|_| "an engine was lost".into())
    }

    pub fn total_seconds(&self) -> f64 {
        self.seconds.iter().sum()
    }

    /// For each step, and each agent that is there at the start.
    pub fn nanoseconds(&self, work: &Workload) -> f64 {
        1e9 * self.total_seconds() / (work.starts.len() * work.seconds * STEPS_PER_SECOND) as f64
    }

    pub fn dearest_second_over_mean(&self) -> f64 {
        self.seconds.iter().copied().fold(0.0, f64::max) * self.seconds.len() as f64
            / self.total_seconds()
    }

    /// How many agents have left, or by how much the mean agent has got nearer to its goal.
    pub fn progress(&self, work: &Workload) -> String {
        let ends = self.frames.last().map_or(&[][..], Vec::as_slice);
        if let Orders::Exits(exits) = &work.orders {
            return format!(
                "{} out",
                (work.starts.len() + exits.stream.len()).saturating_sub(ends.len())
            );
        }
        let to_go = |points: &[DVec2]| -> f64 {
            points.iter().zip(&work.goals).map(|(point, &goal)| point.distance(goal)).sum()
        };
        format!("{:.0} m", (to_go(&work.starts) - to_go(ends)) / ends.len() as f64)
    }
}
