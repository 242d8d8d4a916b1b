//! The work that every engine gets.

use std::path::Path;
use std::time::Instant;

use muster::Ground;
use muster_geom::{Random, Vec2, vec2};
use muster_nav::Body;
use muster_scene::{Folder, LevelOptions, Survey};

use super::measurement::Measurement;
use crate::BenchResult;

pub const RADIUS_METRES: f32 = 0.3;
/// In m/s.
pub const WALK_SPEED: f32 = 1.5;
pub const MAX_NEIGHBOURS: usize = 10;
/// Measured from centre to centre.
pub const NEIGHBOUR_RANGE_METRES: f32 = 4.0;
pub const HORIZON_SECONDS: f32 = 2.0;
pub const STEP_SECONDS: f32 = 1.0 / 30.0;
pub const STEPS_PER_FRAME: usize = 6;
/// On open ground, goals are so far off that no agent slows down to arrive.
const OPEN_GOAL_METRES: f32 = 1000.0;

#[derive(Clone, Copy, Debug)]
pub enum OpenLayout {
    /// Two square blocks head on, their fronts 2 m apart.
    Blocks,
    /// One block, each agent bound east or west at random.
    Mixed,
}

impl OpenLayout {
    pub fn name(self) -> &'static str {
        match self {
            Self::Blocks => "blocks",
            Self::Mixed => "mixed",
        }
    }
}

pub struct Workload {
    pub starts: Vec<Vec2>,
    pub goals: Vec<Vec2>,
    pub town: Option<TownMap>,
    pub warm_up: usize,
    pub timed: usize,
    /// How many frames are kept after the timed steps.
    pub frames: usize,
}

/// A map of tiles 1 m wide.
#[derive(Clone)]
pub struct TownMap {
    pub ground: Ground,
    /// The centres of the free tiles.
    pub tiles: Vec<Vec2>,
    /// The centres of the tiles in the largest connected region.
    connected_tiles: Vec<Vec2>,
}

impl TownMap {
    pub fn read(data: &Path, name: &str) -> BenchResult<Self> {
        let mut survey = Survey::read(name, &Folder::new(data), &LevelOptions::default())?;
        let ground = survey.terrain.ground().clone();
        let mesh = survey.terrain.mesh(Body::new(RADIUS_METRES.into(), 1.8)?)?;
        let size = ground.rings().concat().into_iter().fold(Vec2::ZERO, |a, b| a.max(b.as_vec2()));
        let centre =
            |k: usize| vec2((k % size.x as usize) as f32, (k / size.x as usize) as f32) + 0.5;
        let all = (0..size.element_product() as usize).map(centre);
        let tiles: Vec<Vec2> = all.filter(|tile| mesh.contains(tile.as_dvec2())).collect();
        let joined_to = |start: &Vec2| -> Vec<Vec2> {
            let is_joined = |tile: &Vec2| mesh.connected(start.as_dvec2(), tile.as_dvec2());
            tiles.iter().copied().filter(is_joined).collect()
        };
        let regions = tiles.iter().step_by(tiles.len() / 8 + 1).map(joined_to);
        let connected_tiles = regions.max_by_key(Vec::len).ok_or("the map has no free tile")?;
        Ok(Self { ground, tiles, connected_tiles })
    }
}

impl Workload {
    /// Agents on open ground, on a 1 m lattice with 0.1 m of jitter.
    pub fn open(layout: OpenLayout, count: usize) -> Self {
        let mut random = Random::keyed(&[1]);
        let on_lattice = |k: usize, of: usize| {
            let side = (of as f64).sqrt().ceil() as usize;
            vec2((k / side) as f32, (k % side) as f32)
        };
        let agent = |k: usize| {
            let jitter = vec2(random.between(-0.1, 0.1) as f32, random.between(-0.1, 0.1) as f32);
            let (start, direction) = match layout {
                OpenLayout::Blocks => {
                    let direction = if k < count / 2 { 1.0 } else { -1.0 };
                    let in_block = on_lattice(k % (count / 2).max(1), count / 2 + 1);
                    ((in_block + Vec2::X) * vec2(-direction, 1.0), direction)
                }
                OpenLayout::Mixed => {
                    (on_lattice(k, count), if random.unit() < 0.5 { 1.0 } else { -1.0 })
                }
            };
            (start + jitter, start + jitter + Vec2::X * direction * OPEN_GOAL_METRES)
        };
        let (starts, goals) = (0..count).map(agent).unzip();
        Self { starts, goals, town: None, warm_up: 60, timed: 60, frames: 0 }
    }

    /// Each agent goes from a random tile to a random tile of its own. All paths are planned within
    /// the warm-up.
    pub fn in_town(town: &TownMap, count: usize) -> Self {
        let mut random = Random::keyed(&[2]);
        let [starts, goals] = [(); 2].map(|()| {
            let mut tiles = town.connected_tiles.clone();
            (0..count).map(|_| tiles.swap_remove(random.below(tiles.len()))).collect()
        });
        Self { starts, goals, town: Some(town.clone()), warm_up: 180, timed: 60, frames: 0 }
    }

    /// The same workload, untimed, with positions recorded for this many seconds.
    pub fn recorded_for(self, seconds: f32) -> Self {
        let frames = (seconds / STEP_SECONDS).round() as usize / STEPS_PER_FRAME;
        Self { warm_up: 0, timed: 0, frames, ..self }
    }

    /// The velocities straight towards the goals.
    pub fn desired_velocities(&self) -> Vec<Vec2> {
        let desired = |(&start, &goal): (&Vec2, &Vec2)| (goal - start).normalize() * WALK_SPEED;
        self.starts.iter().zip(&self.goals).map(desired).collect()
    }

    /// Runs an engine through the steps.
    pub fn run<E>(
        &self,
        engine: &mut E,
        mut step: impl FnMut(&mut E),
        positions: impl Fn(&E) -> Vec<Vec2>,
    ) -> Measurement {
        (0..self.warm_up).for_each(|_| step(engine));
        let started = Instant::now();
        (0..self.timed).for_each(|_| step(engine));
        let seconds = started.elapsed().as_secs_f64();
        let frame = |_| {
            (0..STEPS_PER_FRAME).for_each(|_| step(engine));
            positions(engine)
        };
        self.measurement(seconds, (0..self.frames).map(frame).collect())
    }

    pub fn measurement(&self, seconds: f64, frames: Vec<Vec<Vec2>>) -> Measurement {
        Measurement { nanoseconds: 1e9 * seconds / (self.starts.len() * self.timed) as f64, frames }
    }
}
