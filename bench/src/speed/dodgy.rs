//! dodgy_2d's ORCA over a dense cell grid, which is far quicker than its own `Simulator`.

use std::borrow::Cow;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};

use super::measurement::Measurement;
use super::workload::{
    HORIZON_SECONDS, MAX_NEIGHBOURS, NEIGHBOUR_RANGE_METRES, RADIUS_METRES, STEP_SECONDS,
    WALK_SPEED, Workload,
};

/// Ten neighbours nearly always lie within one cell's width.
const CELL_METRES: f32 = NEIGHBOUR_RANGE_METRES / 2.0;

pub fn run(work: &Workload) -> Measurement {
    let agent = |start: &muster_geom::Vec2| Agent {
        position: start.to_array().into(),
        velocity: Vec2::ZERO,
        radius: RADIUS_METRES,
        avoidance_responsibility: 1.0,
    };
    let mut agents: Vec<Agent> = work.starts.iter().map(agent).collect();
    let options = AvoidanceOptions {
        obstacle_margin: RADIUS_METRES,
        time_horizon: HORIZON_SECONDS,
        obstacle_time_horizon: HORIZON_SECONDS,
    };
    let desired_velocities = work.desired_velocities();
    let step = |agents: &mut Vec<Agent>| {
        let grid = NeighbourGrid::of(agents);
        let (mut near, mut neighbours) = (Vec::new(), Vec::new());
        let avoiding = |(index, (agent, desired)): (usize, (&Agent, &muster_geom::Vec2))| {
            grid.nearest(agents, index, &mut near);
            neighbours.clear();
            neighbours.extend(near.iter().map(|&(_, other)| Cow::Borrowed(&agents[other])));
            agent.compute_avoiding_velocity(
                &neighbours,
                &[],
                desired.to_array().into(),
                WALK_SPEED,
                STEP_SECONDS,
                &options,
            )
        };
        let velocities: Vec<Vec2> =
            agents.iter().zip(&desired_velocities).enumerate().map(avoiding).collect();
        for (agent, velocity) in agents.iter_mut().zip(velocities) {
            agent.velocity = velocity;
            agent.position += velocity * STEP_SECONDS;
        }
    };
    let point = |agent: &Agent| agent.position.to_array().into();
    work.run(&mut agents, step, |agents| agents.iter().map(point).collect())
}

struct NeighbourGrid {
    origin: Vec2,
    columns: usize,
    /// Where each cell's agents start in `sorted`.
    starts: Vec<usize>,
    sorted: Vec<usize>,
}

impl NeighbourGrid {
    fn of(agents: &[Agent]) -> Self {
        let positions = agents.iter().map(|agent| agent.position);
        let origin =
            positions.clone().fold(Vec2::INFINITY, Vec2::min) - 1.01 * NEIGHBOUR_RANGE_METRES;
        let size = (positions.clone().fold(Vec2::NEG_INFINITY, Vec2::max)
            + 2.0 * NEIGHBOUR_RANGE_METRES
            - origin)
            / CELL_METRES;
        let (columns, rows) = (size.x as usize + 1, size.y as usize + 1);
        let mut grid = Self {
            origin,
            columns,
            starts: vec![0; columns * rows + 1],
            sorted: vec![0; agents.len()],
        };
        let cells: Vec<usize> = positions.map(|position| grid.cell(position)).collect();
        cells.iter().for_each(|&cell| grid.starts[cell] += 1);
        (1..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
        for (agent, &cell) in cells.iter().enumerate() {
            grid.starts[cell] -= 1;
            grid.sorted[grid.starts[cell]] = agent;
        }
        grid
    }

    fn cell(&self, position: Vec2) -> usize {
        let at = (position - self.origin) / CELL_METRES;
        at.y as usize * self.columns + at.x as usize
    }

    fn nearest(&self, agents: &[Agent], agent: usize, near: &mut Vec<(f32, usize)>) {
        let (position, cell) = (agents[agent].position, self.cell(agents[agent].position));
        for rings in [1, 2] {
            near.clear();
            for middle in
                (0..=2 * rings).map(|row| cell + row * self.columns - rings * self.columns)
            {
                let others =
                    &self.sorted[self.starts[middle - rings]..self.starts[middle + rings + 1]];
                let distances = others
                    .iter()
                    .map(|&other| (agents[other].position.distance_squared(position), other));
                near.extend(distances.filter(|&(squared, other)| {
                    other != agent && squared < (rings as f32 * CELL_METRES).powi(2)
                }));
            }
            if near.len() >= MAX_NEIGHBOURS {
                break;
            }
        }
        near.sort_unstable_by_key(|(squared, _)| squared.to_bits());
        near.truncate(MAX_NEIGHBOURS);
    }
}
