use std::collections::BTreeMap;

use muster_geom::{Bounds, DVec2, Invalid, check, dvec2};
use serde::{Deserialize, Deserializer, Serialize};

use crate::solid::Solid;

type TileXy = [i32; 2];

/// East, north, west, south: each direction is a left turn from the one before.
const STEPS: [TileXy; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
/// By direction, the corner of a tile at which its edge in that direction starts.
const EDGE_STARTS: [TileXy; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];

/// The corners of a map's walls decide how long its mesh takes to build.
const MAX_WALL_CORNERS: usize = 2_000_000;

/// A grid of free and blocked tiles.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TileMap {
    columns: i32,
    rows: i32,
    /// Row by row. Bit 0 of the first word is set if the first tile is blocked. Snapshots hold these fields.
    blocked: Vec<u64>,
}

impl TileMap {
    /// The most columns, and the most rows.
    pub const LONGEST_SIDE: usize = 8192;

    /// Asks `is_free(column, row)` about each tile. Row 0 is the southmost.
    pub fn new(
        columns: usize,
        rows: usize,
        mut is_free: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, Invalid> {
        let sides = 1.0..=Self::LONGEST_SIDE as f64;
        check::number("width", columns as f64, sides.clone(), "tiles")?;
        check::number("height", rows as f64, sides, "tiles")?;
        let blocked: Vec<bool> =
            (0..columns * rows).map(|k| !is_free(k % columns, k / columns)).collect();
        if corner_count(&blocked, columns) > MAX_WALL_CORNERS {
            let cause = format!("the map's walls have more than {MAX_WALL_CORNERS} corners");
            return Err(Invalid::new("map", cause, "smooth them, or cut the map down"));
        }
        Ok(Self::packed([columns as i32, rows as i32], &blocked))
    }

    fn packed([columns, rows]: [i32; 2], blocked: &[bool]) -> Self {
        let word = |tiles: &[bool]| {
            (0..).zip(tiles).fold(0, |word, (bit, &it)| word | u64::from(it) << bit)
        };
        Self { columns, rows, blocked: blocked.chunks(64).map(word).collect() }
    }

    /// Reads a map that was stored with a `bool` for each tile.
    pub(crate) fn from_unpacked<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Unpacked {
            columns: i32,
            rows: i32,
            blocked: Vec<bool>,
        }
        Unpacked::deserialize(deserializer)
            .map(|it| Self::packed([it.columns, it.rows], &it.blocked))
    }

    pub(crate) fn is_sound(&self) -> bool {
        [self.columns(), self.rows()].iter().all(|side| (1..=Self::LONGEST_SIDE).contains(side))
            && self.blocked.len() == (self.columns() * self.rows()).div_ceil(64)
    }

    #[inline]
    fn is_blocked_at(&self, index: usize) -> bool {
        self.blocked[index / 64] >> (index % 64) & 1 == 1
    }

    /// How many tiles there are from west to east.
    pub fn columns(&self) -> usize {
        self.columns as usize
    }

    /// How many tiles there are from south to north.
    pub fn rows(&self) -> usize {
        self.rows as usize
    }

    #[inline]
    pub(crate) fn free_index(&self, tile: TileXy) -> Option<usize> {
        self.index(tile).filter(|&index| !self.is_blocked_at(index))
    }

    pub(crate) fn size(&self) -> DVec2 {
        corner([self.columns, self.rows])
    }

    /// One solid for each island of blocked tiles.
    pub(crate) fn solids(&self, tile: f64) -> Vec<Solid> {
        let mut unclaimed: Vec<bool> =
            (0..self.columns() * self.rows()).map(|index| self.is_blocked_at(index)).collect();
        let tiles = (0..self.rows).flat_map(|y| (0..self.columns).map(move |x| [x, y]));
        let islands = tiles.filter_map(|seed| self.claim_island(seed, &mut unclaimed));
        let scaled = |rings: Vec<Vec<DVec2>>| -> Vec<Vec<DVec2>> {
            rings.into_iter().map(|ring| ring.into_iter().map(|c| c * tile).collect()).collect()
        };
        islands
            .map(|island| {
                let walls = scaled(self.walls(&island));
                let width = Bounds::of(walls.iter().flatten().copied()).size().length();
                Solid { fills: scaled(rectangles(island)), walls, width, ..Solid::default() }
            })
            .collect()
    }

    fn index(&self, [x, y]: TileXy) -> Option<usize> {
        let inside = (0..self.columns).contains(&x) && (0..self.rows).contains(&y);
        inside.then(|| (y * self.columns + x) as usize)
    }

    fn is_blocked(&self, tile: TileXy) -> bool {
        self.index(tile).is_some_and(|index| self.is_blocked_at(index))
    }

    fn claim_island(&self, seed: TileXy, unclaimed: &mut [bool]) -> Option<Vec<TileXy>> {
        let mut claim = |tile| self.index(tile).is_some_and(|k| std::mem::take(&mut unclaimed[k]));
        let mut island = claim(seed).then(|| vec![seed])?;
        let mut visited = 0;
        while let Some(&tile) = island.get(visited) {
            island.extend(STEPS.map(|step| add(tile, step)).into_iter().filter(|&t| claim(t)));
            visited += 1;
        }
        Some(island)
    }

    /// Traces the island's outlines with the island on the left, and records each turn.
    fn walls(&self, island: &[TileXy]) -> Vec<Vec<DVec2>> {
        let right_of = |tile: TileXy, direction: usize| add(tile, STEPS[(direction + 3) % 4]);
        let mut unwalked: std::collections::BTreeSet<(TileXy, usize)> = island
            .iter()
            .flat_map(|&tile| (0..4).map(move |direction| (tile, direction)))
            .filter(|&(tile, direction)| !self.is_blocked(right_of(tile, direction)))
            .collect();
        let mut rings = Vec::new();
        while let Some(&(mut tile, mut direction)) = unwalked.first() {
            let mut ring = Vec::new();
            while unwalked.remove(&(tile, direction)) {
                let ahead = add(tile, STEPS[direction]);
                if !self.is_blocked(ahead) {
                    direction = (direction + 1) % 4;
                } else if self.is_blocked(right_of(ahead, direction)) {
                    (tile, direction) = (right_of(ahead, direction), (direction + 3) % 4);
                } else {
                    tile = ahead;
                    continue;
                }
                ring.push(corner(add(tile, EDGE_STARTS[direction])));
            }
            rings.push(ring);
        }
        rings
    }
}

fn corner_count(blocked: &[bool], columns: usize) -> usize {
    let rows = blocked.chunks(columns);
    let squares = rows.clone().zip(rows.skip(1)).flat_map(|(a, b)| a.windows(2).zip(b.windows(2)));
    // Where four tiles meet, two blocked tiles that touch only diagonally make a corner each.
    let count = |(a, b): (&[bool], &[bool])| match [a[0] != a[1], b[0] != b[1]] {
        [true, true] => 2 * usize::from(a[0] != b[0]),
        [first, second] => usize::from(first != second),
    };
    squares.map(count).sum()
}

/// Covers the tiles with runs along x, and joins equal runs of successive rows.
fn rectangles(mut tiles: Vec<TileXy>) -> Vec<Vec<DVec2>> {
    tiles.sort_unstable_by_key(|&[x, y]| (y, x));
    let mut south_by_top: BTreeMap<[i32; 3], i32> = BTreeMap::new();
    for run in tiles.chunk_by(|&a, &b| add(a, STEPS[0]) == b) {
        let ([west, y], east) = (run[0], run[0][0] + run.len() as i32);
        let south = south_by_top.remove(&[west, east, y]).unwrap_or(y);
        south_by_top.insert([west, east, y + 1], south);
    }
    let ring = |([west, east, north], south): ([i32; 3], i32)| {
        Bounds { min: corner([west, south]), max: corner([east, north]) }.corners().into()
    };
    south_by_top.into_iter().map(ring).collect()
}

fn add(a: TileXy, b: TileXy) -> TileXy {
    [a[0] + b[0], a[1] + b[1]]
}

fn corner([x, y]: TileXy) -> DVec2 {
    dvec2(x.into(), y.into())
}
