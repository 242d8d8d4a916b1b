//! The metrics of flocks, herds and patrols. Their distances and speeds include height.

use muster_geom::{DVec2, DVec3, plane};

use crate::metrics::{Selection, number, vector};
use crate::statistics::{max, mean, min, percentile};

impl Selection<'_> {
    pub fn swarm_metric(&self, name: &str) -> f64 {
        let steps = self.steps.clone();
        let speeds =
            || steps.clone().skip(1).flat_map(|step| self.velocities(step)).map(DVec3::length);
        match name {
            "pace" => mean(speeds()),
            "slowest" => min(speeds()),
            "spread" => max(steps.flat_map(|step| {
                let centroid = self.centroid(step);
                self.members(step).map(move |agent| agent.position.distance(centroid))
            })),
            "jolt" => {
                let changes =
                    |step| self.velocities(step).into_iter().zip(self.velocities(step - 1));
                let changes =
                    steps.skip(2).flat_map(changes).map(|(now, before)| now.distance(before));
                percentile(99, changes) / self.motion.step_seconds
            }
            "aligned" => mean(steps.skip(1).map(|step| {
                let velocities = self.velocities(step);
                velocities.iter().map(|velocity| velocity.normalize()).sum::<DVec3>().length()
                    / velocities.len() as f64
            })),
            "in_file" => 100.0 * mean(steps.skip(1).map(|step| self.share_in_file(step))),
            "astray" => max(steps.map(|step| self.distance_to_goal(self.centroid(step)))),
            "laps" => {
                let middle = plane::mean(self.patrol_points().unwrap());
                let angle = |step| plane::angle_of(self.centroid(step).truncate() - middle);
                let angles: Vec<f64> = steps.map(angle).collect();
                angles.windows(2).map(|pair| plane::wrapped(pair[1] - pair[0])).sum::<f64>().abs()
                    / std::f64::consts::TAU
            }
            _ => panic!("there is no metric `{name}`"),
        }
    }

    fn positions(&self, step: usize) -> Vec<DVec3> {
        self.members(step).map(|agent| agent.position).collect()
    }

    fn centroid(&self, step: usize) -> DVec3 {
        let positions = self.positions(step);
        DVec3::from([0, 1, 2].map(|axis| mean(positions.iter().map(|position| position[axis]))))
    }

    /// Taken from the positions, so that a wrong reported velocity cannot hide a fault.
    fn velocities(&self, step: usize) -> Vec<DVec3> {
        let ids = |step| self.members(step).map(|agent| agent.id);
        assert!(ids(step).eq(ids(step - 1)), "the members change at step {step}");
        let moves = self.members(step).zip(self.members(step - 1));
        moves
            .map(|(now, before)| (now.position - before.position) / self.motion.step_seconds)
            .collect()
    }

    fn patrol_points(&self) -> Option<Vec<DVec2>> {
        Some(self.last_value("points")?.as_array()?.iter().map(vector).collect())
    }

    fn distance_to_goal(&self, centroid: DVec3) -> f64 {
        if let Some(points) = self.patrol_points() {
            return plane::depth(&points, centroid.truncate()).abs();
        }
        let goal = self.last_value("to").unwrap();
        centroid.distance(vector(goal).extend(goal.get(2).map_or(centroid.z, number)))
    }

    /// The share of members whose nearest neighbour is within 30° of straight ahead or behind.
    fn share_in_file(&self, step: usize) -> f64 {
        let positions = self.positions(step);
        mean(positions.iter().zip(self.velocities(step)).map(|(position, velocity)| {
            let offsets = positions
                .iter()
                .map(|other| other - position)
                .filter(|&offset| offset != DVec3::ZERO);
            let nearest = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            let cosine = nearest.unwrap().normalize().dot(velocity.normalize_or_zero());
            f64::from(cosine.abs() > 0.75_f64.sqrt())
        }))
    }
}
