//! What one engine made of a workload.

use muster_geom::Vec2;

use super::workload::{RADIUS, STEP, STEPS_PER_FRAME, Workload};

/// In the open, one has arrived after this many metres towards the goal; in a town, this near to it.
pub const CROSSING: f32 = 40.0;
const NEAR: f32 = 1.0;

pub struct Take {
    /// For each agent and timed step.
    pub nanoseconds: f64,
    pub frames: Vec<Vec<Vec2>>,
}

impl Take {
    /// As a share of two radii.
    pub fn deepest_overlap(&self) -> f32 {
        1.0 - self.frames.iter().map(|frame| least_distance(frame)).fold(2.0 * RADIUS, f32::min)
            / (2.0 * RADIUS)
    }

    /// The seconds after which each arrived, of those who did.
    pub fn arrivals(&self, work: &Workload) -> Vec<f32> {
        let arrival = |(agent, (&start, &goal)): (usize, (&Vec2, &Vec2))| {
            let is_there = |frame: &Vec<Vec2>| match work.town {
                Some(_) => frame[agent].distance(goal) < NEAR,
                None => (frame[agent] - start).dot((goal - start).normalize()) > CROSSING,
            };
            Some(((self.frames.iter().position(is_there)? + 1) * STEPS_PER_FRAME) as f32 * STEP)
        };
        work.starts.iter().zip(&work.goals).enumerate().filter_map(arrival).collect()
    }
}

fn least_distance(frame: &[Vec2]) -> f32 {
    let mut points = frame.to_vec();
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    let nearest = |(k, a): (usize, &Vec2)| {
        let close = points[k + 1..].iter().take_while(|b| b.x - a.x < 2.0 * RADIUS);
        close.map(|b| a.distance(*b)).fold(f32::INFINITY, f32::min)
    };
    points.iter().enumerate().map(nearest).fold(f32::INFINITY, f32::min)
}
