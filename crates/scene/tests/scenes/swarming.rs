//! The figures of flocks, herds and patrols. They count heights too.

use muster_geom::{DVec2, DVec3, plane};
use toml::Value;

use crate::figures::{Part, most, number, pair};

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

impl Part<'_> {
    pub fn swarm_figure(&self, name: &str) -> f64 {
        let frames = self.first..self.take.frames.len();
        let speeds =
            || frames.clone().skip(1).flat_map(|frame| self.velocities(frame)).map(DVec3::length);
        match name {
            "pace" => mean(speeds()),
            "slowest" => speeds().fold(f64::INFINITY, f64::min),
            "spread" => most(frames.flat_map(|frame| {
                let centre = self.centre(frame);
                self.spots(frame).into_iter().map(move |spot| spot.distance(centre))
            })),
            "jolt" => {
                let changes =
                    |frame| self.velocities(frame).into_iter().zip(self.velocities(frame - 1));
                let mut jolts: Vec<f64> =
                    frames.skip(2).flat_map(changes).map(|(a, b)| a.distance(b)).collect();
                jolts.sort_by(f64::total_cmp);
                jolts[jolts.len() * 99 / 100] * self.take.set.fps
            }
            "aligned" => mean(frames.skip(1).map(|frame| {
                let courses = self.velocities(frame);
                courses.iter().map(|course| course.normalize()).sum::<DVec3>().length()
                    / courses.len() as f64
            })),
            "in_file" => 100.0 * mean(frames.skip(1).map(|frame| self.share_in_file(frame))),
            "astray" => most(frames.map(|frame| self.distance_to_goal(self.centre(frame)))),
            "laps" => {
                let middle = plane::mean(self.pattern().unwrap());
                let angles: Vec<f64> = frames
                    .map(|frame| plane::angle_of(self.centre(frame).truncate() - middle))
                    .collect();
                angles.windows(2).map(|pair| plane::wrapped(pair[1] - pair[0])).sum::<f64>().abs()
                    / std::f64::consts::TAU
            }
            _ => panic!("there is no figure `{name}`"),
        }
    }

    fn spots(&self, frame: usize) -> Vec<DVec3> {
        self.members(frame).map(|figure| figure.position.into()).collect()
    }

    fn centre(&self, frame: usize) -> DVec3 {
        let spots = self.spots(frame);
        spots.iter().sum::<DVec3>() / spots.len() as f64
    }

    /// Since the frame before.
    fn velocities(&self, frame: usize) -> Vec<DVec3> {
        let moves = self.spots(frame).into_iter().zip(self.spots(frame - 1));
        moves.map(|(now, before)| (now - before) * self.take.set.fps).collect()
    }

    fn pattern(&self) -> Option<Vec<DVec2>> {
        Some(self.last("points")?.as_array()?.iter().map(pair).collect())
    }

    fn distance_to_goal(&self, centre: DVec3) -> f64 {
        if let Some(pattern) = self.pattern() {
            return plane::depth(&pattern, centre.truncate()).abs();
        }
        let goal: &Value = self.last("to").unwrap();
        centre.distance(pair(goal).extend(goal.get(2).map_or(centre.z, number)))
    }

    /// Of those whose nearest neighbour is within 30° of straight ahead or behind.
    fn share_in_file(&self, frame: usize) -> f64 {
        let spots = self.spots(frame);
        mean(spots.iter().zip(self.velocities(frame)).map(|(spot, velocity)| {
            let offsets =
                spots.iter().map(|other| other - spot).filter(|&offset| offset != DVec3::ZERO);
            let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
            f64::from(nearest.normalize().dot(velocity.normalize()).abs() > 0.75_f64.sqrt())
        }))
    }
}
