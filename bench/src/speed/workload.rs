//! The shots that every engine gets.

use muster::Kind;
use muster_geom::{Bounds, DVec2, Random, dvec2};

use super::town::TownMap;

pub const RADIUS_METRES: f64 = 0.3;
/// In m/s.
pub const WALK_SPEED: f64 = 1.5;
pub const STEPS_PER_SECOND: usize = 30;
pub const STEP_SECONDS: f64 = 1.0 / STEPS_PER_SECOND as f64;
pub const SHOT_SECONDS: usize = 60;
/// An agent leaves at this distance from its exit.
pub const LEAVE_METRES: f64 = 2.0;
/// On open ground, goals are so far off that no agent slows down to arrive.
const OPEN_GOAL_METRES: f64 = 1000.0;
const REGIMENT_SIDE: usize = 10;
const RANK_SPACING_METRES: f64 = 1.2;
const DOOR_WIDTH_METRES: f64 = 3.0;

#[derive(Clone)]
pub struct Workload {
    pub name: &'static str,
    pub starts: Vec<DVec2>,
    pub goals: Vec<DVec2>,
    pub orders: Orders,
    pub walls: Vec<Bounds>,
    pub town: Option<TownMap>,
    pub seconds: usize,
    /// Positions are recorded once in this many steps.
    pub steps_per_frame: usize,
}

#[derive(Clone)]
pub enum Orders {
    /// One crowd, in which each agent has its own goal.
    Each,
    /// Groups of this kind and size, each sent to the mean of its members' goals.
    Groups(Kind, usize),
    /// A crowd and a stream, which take the nearest exit.
    Exits(Exits),
}

#[derive(Clone, Default)]
pub struct Exits {
    /// The middle of each door, and the exit beyond it.
    pub doors: Vec<[DVec2; 2]>,
    /// Where the stream's members enter, one after the other.
    pub stream: Vec<DVec2>,
    /// In members a second.
    pub rate: f64,
}

impl Workload {
    fn of(name: &'static str, agents: Vec<[DVec2; 2]>, orders: Orders) -> Self {
        let (starts, goals) = agents.into_iter().map(<(DVec2, DVec2)>::from).unzip();
        let (seconds, steps_per_frame) = (SHOT_SECONDS, SHOT_SECONDS * STEPS_PER_SECOND);
        Self {
            name,
            starts,
            goals,
            orders,
            walls: Vec::new(),
            town: None,
            seconds,
            steps_per_frame,
        }
    }

    /// Two square blocks head on, their fronts 2 m apart.
    pub fn blocks(count: usize) -> Self {
        let block = |side: f64| {
            let starts = lattice(count / 2).into_iter();
            starts.map(move |at| across((at + DVec2::X) * dvec2(side, 1.0), -side))
        };
        Self::of("blocks", shuffled(block(-1.0).chain(block(1.0)).collect()), Orders::Each)
    }

    /// One block, each agent bound east or west at random.
    pub fn mixed(count: usize) -> Self {
        let sides = [1.0, -1.0].into_iter().cycle();
        let agents = lattice(count).into_iter().zip(sides).map(|(at, side)| across(at, side));
        Self::of("mixed", shuffled(agents.collect()), Orders::Each)
    }

    /// One group of this kind, sent to a point 20 m before its front.
    pub fn to_one_point(kind: Kind, count: usize) -> Self {
        let side = (count as f64).sqrt();
        let agents = lattice(count).into_iter().map(|at| [at, dvec2(side + 20.0, side / 2.0)]);
        Self::of("to one point", agents.collect(), Orders::Groups(kind, count))
    }

    /// A full hall with three doors in each of three walls, and a stream that enters along the
    /// fourth about as fast as they let agents out.
    pub fn hall(count: usize) -> Self {
        let (side, thickness) = ((count as f64).sqrt().ceil() + 1.0, 0.5);
        let (mut walls, mut exits) = (Vec::new(), Exits { rate: 30.0, ..Exits::default() });
        for outward in [DVec2::X, DVec2::Y, -DVec2::Y, -DVec2::X] {
            let at = |along: f64, out: f64| {
                DVec2::splat(side / 2.0 - 1.0)
                    + outward.rotate(dvec2(side / 2.0 + 3.0 + out, along))
            };
            let middles = [-0.3 * side, 0.0, 0.3 * side];
            let middles = if outward == -DVec2::X { &[] } else { &middles[..] };
            let posts =
                middles.iter().flat_map(|it| [-0.5, 0.5].map(|end| it + end * DOOR_WIDTH_METRES));
            let corner = side / 2.0 + 3.0 + thickness;
            let ends: Vec<f64> = [-corner].into_iter().chain(posts).chain([corner]).collect();
            walls.extend(
                ends.chunks(2).map(|it| Bounds::of([at(it[0], 0.0), at(it[1], thickness)])),
            );
            exits.doors.extend(middles.iter().map(|&it| [at(it, 0.0), at(it, 10.0)]));
        }
        let entrances = shuffled((0..side as usize).map(|y| dvec2(-2.5, y as f64)).collect());
        exits.stream =
            entrances.into_iter().cycle().take(SHOT_SECONDS * exits.rate as usize).collect();
        let agents = lattice(count).into_iter().map(|at| [at, at]).collect();
        Self { walls, ..Self::of("hall", agents, Orders::Exits(exits)) }
    }

    /// Regiments of a hundred on a grid, which march 120 m past a row of towers.
    pub fn army(count: usize) -> Self {
        let (size, pitch) = (REGIMENT_SIDE * REGIMENT_SIDE, 22.0);
        let files = (count as f64 / size as f64).sqrt().ceil() as usize;
        let on_grid = |k: usize, side: usize| dvec2((k / side) as f64, (k % side) as f64);
        let regiment = |k: usize| {
            let rank = move |member| on_grid(member, REGIMENT_SIDE) * RANK_SPACING_METRES;
            let starts = (0..size).map(move |member| on_grid(k, files) * pitch + rank(member));
            starts.map(|at| [at, at + dvec2(120.0, 0.0)])
        };
        let agents = shuffled((0..count / size).collect()).into_iter().flat_map(regiment);
        let tower =
            |k: usize| Bounds::of([dvec2(files as f64 + 0.5, k as f64 + 0.5) * pitch]).grown(2.0);
        let walls = (0..files).step_by(3).map(tower).collect();
        Self { walls, ..Self::of("army", agents.collect(), Orders::Groups(Kind::Formation, size)) }
    }

    /// Each agent goes from a random tile to a random tile of its own.
    pub fn in_town(town: &TownMap, count: usize) -> Self {
        let mut random = Random::keyed(&[2]);
        let mut pools = [(); 2].map(|()| town.connected_tiles.clone());
        let agent = |_| pools.each_mut().map(|tiles| tiles.swap_remove(random.below(tiles.len())));
        Self {
            town: Some(town.clone()),
            ..Self::of("town", (0..count).map(agent).collect(), Orders::Each)
        }
    }

    pub fn lasting(self, seconds: usize) -> Self {
        Self { seconds, steps_per_frame: seconds * STEPS_PER_SECOND, ..self }
    }
}

fn across(start: DVec2, side: f64) -> [DVec2; 2] {
    [start, start + DVec2::X * side * OPEN_GOAL_METRES]
}

/// A square lattice of 1 m with 0.1 m of jitter, in random order.
fn lattice(count: usize) -> Vec<DVec2> {
    let (mut random, side) = (Random::keyed(&[1]), (count as f64).sqrt().ceil() as usize);
    let jitter = Bounds::of([DVec2::ZERO]).grown(0.1);
    let point = |k: usize| dvec2((k / side) as f64, (k % side) as f64) + random.inside(jitter);
    shuffled((0..count).map(point).collect())
}

/// After a while of any game, agents that are near in space are far apart in memory.
fn shuffled<T>(mut items: Vec<T>) -> Vec<T> {
    let mut random = Random::keyed(&[3, items.len() as u64]);
    (1..items.len()).rev().for_each(|last| items.swap(last, random.below(last + 1)));
    items
}
