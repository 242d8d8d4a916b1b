//! One engine's timing and trajectories on a workload.

use muster_geom::Vec2;

use super::workload::{RADIUS_METRES, STEP_SECONDS, STEPS_PER_FRAME, Workload};

/// On open ground, an agent counts as arrived after this distance towards its goal.
pub const CROSSING_METRES: f32 = 40.0;
/// In a town, an agent counts as arrived within this distance of its goal.
const ARRIVAL_RADIUS_METRES: f32 = 1.0;

pub struct Measurement {
    /// The cost per agent and timed step.
    pub nanoseconds: f64,
    pub frames: Vec<Vec<Vec2>>,
}

impl Measurement {
    /// The deepest overlap, as a fraction of two radii.
    pub fn deepest_overlap(&self) -> f32 {
        1.0 - self
            .frames
            .iter()
            .map(|frame| min_distance(frame))
            .fold(2.0 * RADIUS_METRES, f32::min)
            / (2.0 * RADIUS_METRES)
    }

    /// The arrival time in seconds of each agent that arrived.
    pub fn arrivals(&self, work: &Workload) -> Vec<f32> {
        let arrival = |(agent, (&start, &goal)): (usize, (&Vec2, &Vec2))| {
            let has_arrived = |frame: &Vec<Vec2>| match work.town {
                Some(_) => frame[agent].distance(goal) < ARRIVAL_RADIUS_METRES,
                None => (frame[agent] - start).dot((goal - start).normalize()) > CROSSING_METRES,
            };
            Some(
                ((self.frames.iter().position(has_arrived)? + 1) * STEPS_PER_FRAME) as f32
                    * STEP_SECONDS,
            )
        };
        work.starts.iter().zip(&work.goals).enumerate().filter_map(arrival).collect()
    }
}

fn min_distance(frame: &[Vec2]) -> f32 {
    let mut points = frame.to_vec();
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    let nearest = |(k, a): (usize, &Vec2)| {
        let close = points[k + 1..].iter().take_while(|b| b.x - a.x < 2.0 * RADIUS_METRES);
        close.map(|b| a.distance(*b)).fold(f32::INFINITY, f32::min)
    };
    points.iter().enumerate().map(nearest).fold(f32::INFINITY, f32::min)
}
