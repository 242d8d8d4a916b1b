//! Path searches from tile to tile.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use muster_geom::{Bounds, DVec2, Point};

use super::{Route, Search};
use crate::TileMap;

/// The four straight steps, and then the four diagonal ones.
const STEPS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
const UNREACHED: u8 = 0;
/// The lengths of a straight and a diagonal step. They are integers, so that equally long paths tie
/// exactly, and their ratio is √2 to eight digits.
const STRAIGHT_LENGTH: u64 = 5741;
const DIAGONAL_LENGTH: u64 = 8119;
/// An entry of the open list is an estimated length, with the tile's index in this many bits below
/// it.
const INDEX_BITS: u32 = 26;

/// How a tile map is searched. No path cuts a blocked tile's corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TileMethod {
    /// Breadth first, over 4 neighbours.
    BreadthFirst,
    /// A* over 8 neighbours.
    AStar(Estimate),
}

/// The heuristic of A*: its estimate of the remaining length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Estimate {
    /// The length of the path if no tile were blocked. Finds a shortest path.
    #[default]
    Octile,
    /// The straight line. Finds a shortest path, and visits more tiles.
    Euclidean,
    /// The columns plus the rows. Visits the fewest tiles, but the path may be longer.
    Manhattan,
}

impl Estimate {
    fn between(self, from: [i32; 2], to: [i32; 2]) -> u64 {
        let [across, up] = [0, 1].map(|axis| u64::from(from[axis].abs_diff(to[axis])));
        match self {
            Self::Octile => {
                across.abs_diff(up) * STRAIGHT_LENGTH + across.min(up) * DIAGONAL_LENGTH
            }
            Self::Euclidean => {
                (((across * across + up * up) as f64).sqrt() * (STRAIGHT_LENGTH as f64 - 0.01))
                    as u64
            }
            Self::Manhattan => (across + up) * STRAIGHT_LENGTH,
        }
    }
}

/// The state of one search.
struct TileSearch<'a> {
    map: &'a TileMap,
    /// By tile, one more than the index of the step that reached it.
    came_by: Vec<u8>,
    visited: Vec<[i32; 2]>,
}

impl TileMap {
    /// A route between two tiles, each given as `[column, row]`, if both are free and connected.
    /// The route's points are the centres of its tiles, in tile widths.
    pub fn route(&self, from: [usize; 2], to: [usize; 2], method: TileMethod) -> Option<Route> {
        TileSearch::over(self).run(from, to, method)
    }

    /// As [`TileMap::route`], with the tiles that were visited.
    pub fn search(&self, from: [usize; 2], to: [usize; 2], method: TileMethod) -> Search {
        let mut search = TileSearch::over(self);
        let route = search.run(from, to, method);
        let square = |tile| Bounds::of([centre(tile)]).grown(0.5).corners().map(Point::from).into();
        Search { route, visited: search.visited.into_iter().map(square).collect() }
    }
}

impl<'a> TileSearch<'a> {
    fn over(map: &'a TileMap) -> Self {
        Self { map, came_by: vec![UNREACHED; map.columns() * map.rows()], visited: Vec::new() }
    }

    fn run(&mut self, from: [usize; 2], to: [usize; 2], method: TileMethod) -> Option<Route> {
        let [start, goal] = [from, to].map(|tile| tile.map(|index| index.try_into().unwrap_or(-1)));
        self.map.free_index(goal)?;
        self.came_by[self.map.free_index(start)?] = 1;
        match method {
            TileMethod::BreadthFirst => self.breadth_first(start, goal),
            TileMethod::AStar(estimate) => self.a_star(start, goal, estimate),
        }?;
        let back = |&tile: &[i32; 2]| {
            let [x, y] = STEPS[usize::from(self.came_by[self.map.free_index(tile)?] - 1)];
            (tile != start).then_some([tile[0] - x, tile[1] - y])
        };
        let mut points: Vec<Point> =
            std::iter::successors(Some(goal), back).map(|tile| centre(tile).into()).collect();
        points.reverse();
        Some(Route::through(points))
    }

    /// The free steps from a tile: each step's index, the tile that it leads to, and that tile's
    /// index.
    #[inline]
    fn steps(
        &self,
        [x, y]: [i32; 2],
        count: usize,
    ) -> impl Iterator<Item = (usize, [i32; 2], usize)> + use<> {
        let free = STEPS.map(|step| self.map.free_index([x + step[0], y + step[1]]));
        let cuts_no_corner = move |step: usize| {
            step < 4 || (free[step - 4].is_some() && free[(step - 3) % 4].is_some())
        };
        (0..count).filter_map(move |step| {
            Some((
                step,
                [x + STEPS[step][0], y + STEPS[step][1]],
                free[step].filter(|_| cuts_no_corner(step))?,
            ))
        })
    }

    fn breadth_first(&mut self, start: [i32; 2], goal: [i32; 2]) -> Option<()> {
        let mut open = VecDeque::from([start]);
        while self.visited.last() != Some(&goal) {
            let tile = open.pop_front()?;
            self.visited.push(tile);
            for (step, next, index) in self.steps(tile, 4) {
                if self.came_by[index] == UNREACHED {
                    self.came_by[index] = step as u8 + 1;
                    open.push_back(next);
                }
            }
        }
        Some(())
    }

    fn a_star(&mut self, start: [i32; 2], goal: [i32; 2], estimate: Estimate) -> Option<()> {
        let (mut lengths, mut is_closed) =
            (vec![0; self.came_by.len()], vec![false; self.came_by.len()]);
        // A tile with the same estimate as the current tile needs no sorting, and goes first.
        let (mut open, mut unsorted) =
            (BinaryHeap::new(), vec![self.map.free_index(start)? as u64]);
        while self.visited.last() != Some(&goal) {
            let entry = unsorted.pop().or_else(|| open.pop().map(|Reverse(entry)| entry))?;
            let (current_total, here) = (entry >> INDEX_BITS, entry as usize % (1 << INDEX_BITS));
            if std::mem::replace(&mut is_closed[here], true) {
                continue;
            }
            let tile =
                [here % self.map.columns(), here / self.map.columns()].map(|index| index as i32);
            self.visited.push(tile);
            for (step, next, index) in self.steps(tile, STEPS.len()) {
                let length =
                    lengths[here] + if step < 4 { STRAIGHT_LENGTH } else { DIAGONAL_LENGTH };
                if !is_closed[index]
                    && (self.came_by[index] == UNREACHED || length < lengths[index])
                {
                    (self.came_by[index], lengths[index]) = (step as u8 + 1, length);
                    let total = length + estimate.between(next, goal);
                    let entry = total << INDEX_BITS | index as u64;
                    if total == current_total {
                        unsorted.push(entry)
                    } else {
                        open.push(Reverse(entry))
                    }
                }
            }
        }
        Some(())
    }
}

fn centre([x, y]: [i32; 2]) -> DVec2 {
    DVec2::new(x.into(), y.into()) + 0.5
}
