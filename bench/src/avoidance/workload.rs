//! The work that every engine gets.

use std::time::Instant;

use muster_geom::{Random, Vec2, vec2};

pub const RADIUS: f32 = 0.3;
pub const SPEED: f32 = 1.5;
pub const NEIGHBOURS: usize = 10;
/// From centre to centre, in metres.
pub const RANGE: f32 = 4.0;
pub const HORIZON: f32 = 2.0;
pub const STEP: f32 = 1.0 / 30.0;
pub const WARM_UP_STEPS: usize = 60;
pub const TIMED_STEPS: usize = 60;

#[derive(Clone, Copy, Debug)]
pub enum Layout {
    /// Two square blocks head on, their fronts 2 m apart.
    Blocks,
    /// One block, each agent bound east or west at random.
    Mixed,
}

pub struct Workload {
    pub starts: Vec<Vec2>,
    pub wishes: Vec<Vec2>,
}

/// What one engine made of it.
pub struct Take {
    pub seconds: f64,
    pub ends: Vec<Vec2>,
}

impl Workload {
    /// On a 1 m lattice, with 0.1 m of jitter.
    pub fn new(layout: Layout, count: usize) -> Self {
        let mut random = Random::keyed(&[1]);
        let on_lattice = |k: usize, of: usize| {
            let side = (of as f64).sqrt().ceil() as usize;
            vec2((k / side) as f32, (k % side) as f32)
        };
        let agent = |k: usize| {
            let jitter = vec2(random.between(-0.1, 0.1) as f32, random.between(-0.1, 0.1) as f32);
            let (start, way) = match layout {
                Layout::Blocks => {
                    let way = if k < count / 2 { 1.0 } else { -1.0 };
                    (
                        (on_lattice(k % (count / 2).max(1), count / 2 + 1) + Vec2::X)
                            * vec2(-way, 1.0),
                        way,
                    )
                }
                Layout::Mixed => {
                    (on_lattice(k, count), if random.unit() < 0.5 { 1.0 } else { -1.0 })
                }
            };
            (start + jitter, Vec2::X * way * SPEED)
        };
        let (starts, wishes) = (0..count).map(agent).unzip();
        Self { starts, wishes }
    }

    pub fn nanoseconds_each(&self, take: &Take) -> f64 {
        1e9 * take.seconds / (self.starts.len() * TIMED_STEPS) as f64
    }

    /// How far the agents got in the direction that they wished, on average.
    pub fn headway(&self, take: &Take) -> f32 {
        let moves = take.ends.iter().zip(&self.starts).map(|(&end, &start)| end - start);
        moves.zip(&self.wishes).map(|(moved, &wish)| moved.dot(wish) / SPEED).sum::<f32>()
            / self.starts.len() as f32
    }
}

impl Take {
    /// At the end, as a share of two radii.
    pub fn deepest_overlap(&self) -> f32 {
        let mut ends = self.ends.clone();
        ends.sort_by(|a, b| a.x.total_cmp(&b.x));
        let nearest = |(k, a): (usize, &Vec2)| {
            let close = ends[k + 1..].iter().take_while(|b| b.x - a.x < 2.0 * RADIUS);
            close.map(|b| a.distance(*b)).fold(2.0 * RADIUS, f32::min)
        };
        1.0 - ends.iter().enumerate().map(nearest).fold(2.0 * RADIUS, f32::min) / (2.0 * RADIUS)
    }
}

/// The seconds that the timed steps take, after the warm-up.
pub fn time(mut step: impl FnMut()) -> f64 {
    (0..WARM_UP_STEPS).for_each(|_| step());
    let started = Instant::now();
    (0..TIMED_STEPS).for_each(|_| step());
    started.elapsed().as_secs_f64()
}
