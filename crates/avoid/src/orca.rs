//! Safe velocities for whole blocks: fetches the neighbours, and runs the programs on them.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use muster_geom::Vec2;

use crate::grid::{BLOCK, Grid};
use crate::half_planes::{self, HalfPlane, Movers};
use crate::lanes::{Lanes, Quad, Row, Wide, load, set_bits, store, transposed, vectors};
use crate::neighbours::Nearest;
use crate::program::{self, PLANES};
use crate::{Intent, NEIGHBOURS, WALLS, Wall, parallel};

/// Walls stand still, so agents need look only this share of their horizon ahead for them.
const WALL_HORIZON: f32 = 0.3;
const BLOCKS_PER_TASK: usize = 32;

/// By seat, the numbers that the lanes fetch, in fours.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seen {
    /// Position and velocity.
    motion: Vec<Quad>,
    /// Radius, padded radius, give and top speed.
    build: Vec<Quad>,
    /// Preferred velocity, horizon, and the number of walls.
    wish: Vec<Quad>,
    /// Whether all have one build, so that it need not be fetched.
    is_uniform: bool,
}

impl Seen {
    pub fn fill(&mut self, grid: &Grid, intents: &[Intent]) {
        for column in [&mut self.motion, &mut self.build, &mut self.wish] {
            column.resize(grid.agent_at.len(), [0.0; 4]);
        }
        let vacant = Intent { give: 1.0, horizon: 1.0, ..Intent::default() };
        let columns = self.motion.iter_mut().zip(&mut self.build).zip(&mut self.wish);
        let bodies = grid.agent_at.iter().zip(&grid.x).zip(&grid.y).zip(&grid.radius);
        for (((motion, build), wish), (((&agent, &x), &y), &radius)) in columns.zip(bodies) {
            let intent = intents.get(agent as usize).unwrap_or(&vacant);
            *motion = [x, y, intent.velocity.x, intent.velocity.y];
            *build = [radius, intent.padded_radius, intent.give, intent.max_speed];
            *wish = [intent.preferred.x, intent.preferred.y, intent.horizon, intent.walls.1.into()];
        }
        let build = |intent: &Intent| {
            [intent.padded_radius, intent.give, intent.max_speed].map(f32::to_bits)
        };
        self.is_uniform =
            grid.is_plain && intents.iter().all(|other| build(other) == build(&intents[0]));
    }
}

/// What avoidance found for a block.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    x: Row,
    y: Row,
    /// By rank, the lanes whose neighbour could be touched in this step. Each pair is marked once.
    close: [u16; NEIGHBOURS],
}

impl Outcome {
    #[inline]
    pub fn velocity(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x[lane], self.y[lane])
    }

    /// The rank and lane of each close neighbour.
    pub fn close_neighbours(&self) -> impl Iterator<Item = (usize, usize)> {
        let lanes = |mask: u16| set_bits(mask.into());
        (0..)
            .zip(self.close)
            .flat_map(move |(rank, mask)| lanes(mask).map(move |lane| (rank, lane)))
    }
}

pub(crate) struct Scene<'a> {
    pub grid: &'a Grid,
    pub nearest: &'a [Nearest],
    pub seen: &'a Seen,
    pub intents: &'a [Intent],
    pub walls: &'a [Wall],
    pub dt: f32,
}

pub(crate) fn solve(lanes: Lanes, scene: &Scene<'_>, outcomes: &mut Vec<Outcome>) {
    outcomes.resize_with(scene.grid.blocks(), Outcome::default);
    parallel::for_each_part(outcomes, BLOCKS_PER_TASK, |first, part| {
        dispatch!(lanes.level(), simd => scene.blocks(simd, first, part));
    });
}

impl Scene<'_> {
    #[inline(always)]
    fn blocks<S: Simd>(&self, simd: S, first: usize, part: &mut [Outcome]) {
        let mut cornered = Cornered::default();
        let mut planes = [HalfPlane::open(simd); PLANES];
        let mut motions = [[S::f32s::splat(simd, 0.0); 4]; NEIGHBOURS];
        for offset in 0..part.len() {
            let block = first + offset;
            part[offset].close = [0; NEIGHBOURS];
            for lane in vectors::<S>() {
                let seat = block * BLOCK + lane;
                let [x, y, horizon, wall_count] = in_a_row(simd, &self.seen.wish, seat);
                let own = movers(simd, &self.seen.motion, &self.seen.build, seat);
                let urgency = S::f32s::splat(simd, 1.0) / horizon;
                let walls = wall_count.reduce_max() as usize;
                self.wall_planes(simd, seat, walls, urgency, &mut planes);
                let (buffers, outcome) = ((&mut planes, &mut motions), &mut part[offset]);
                if self.seen.is_uniform {
                    self.neighbour_planes::<S, true>(simd, seat, &own, urgency, buffers, outcome);
                } else {
                    self.neighbour_planes::<S, false>(simd, seat, &own, urgency, buffers, outcome);
                }
                let used = &planes[WALLS - walls..WALLS + self.nearest[block].ranks];
                let (velocity, has_failed) =
                    program::nearest_allowed(simd, used, Wide { x, y }, own.max_speed);
                store::<S>(velocity.x, &mut part[offset].x, lane);
                store::<S>(velocity.y, &mut part[offset].y, lane);
                for failed in set_bits(has_failed.to_bitmask()) {
                    cornered.add(
                        offset * BLOCK + lane + failed,
                        failed,
                        &planes,
                        walls,
                        own.max_speed,
                    );
                    if cornered.count == S::f32s::LEN {
                        cornered.solve(simd, part);
                    }
                }
            }
        }
        cornered.solve(simd, part);
    }

    /// Fills the planes before the neighbours', backwards, so that unused ones can be left off.
    #[inline(always)]
    fn wall_planes<S: Simd>(
        &self,
        simd: S,
        seat: usize,
        count: usize,
        urgency: S::f32s,
        planes: &mut [HalfPlane<S>; PLANES],
    ) {
        planes[..WALLS].fill(HalfPlane::open(simd));
        for rank in 0..count.min(WALLS) {
            let mut quads = [[0.0; 4]; BLOCK];
            for (quad, &agent) in quads.iter_mut().zip(&self.grid.agent_at[seat..][..S::f32s::LEN])
            {
                let (first, count) = self.intents.get(agent as usize).map_or((0, 0), |i| i.walls);
                if rank < count.into() {
                    let wall = self.walls[first as usize + rank];
                    *quad = [wall.normal.x, wall.normal.y, wall.distance, 1.0];
                }
            }
            let [x, y, distance, is_present] = in_a_row(simd, &quads, 0);
            let plane = HalfPlane {
                normal: Wide { x, y },
                offset: distance * urgency * (-1.0 / WALL_HORIZON),
            };
            planes[WALLS - 1 - rank] = plane.only(simd, is_present.simd_gt(0.0));
        }
    }

    #[inline(always)]
    fn neighbour_planes<S: Simd, const IS_UNIFORM: bool>(
        &self,
        simd: S,
        seat: usize,
        own: &Movers<S>,
        urgency: S::f32s,
        (planes, motions): (&mut [HalfPlane<S>; PLANES], &mut [[S::f32s; 4]; NEIGHBOURS]),
        outcome: &mut Outcome,
    ) {
        let (nearest, lane) = (&self.nearest[seat / BLOCK], seat % BLOCK);
        let own_seat = S::u32s::from_fn(simd, |k| (seat + k) as u32);
        let seats_of = |rank: usize| &nearest.seats[rank][lane..lane + S::f32s::LEN];
        // A short loop of its own lets the processor overlap the loads.
        for (rank, motion) in motions.iter_mut().enumerate().take(nearest.ranks) {
            *motion = fetch(simd, &self.seen.motion, seats_of(rank));
        }
        for (rank, &[x, y, vx, vy]) in motions.iter().enumerate().take(nearest.ranks) {
            let seats = seats_of(rank);
            let mut other =
                Movers { position: Wide { x, y }, velocity: Wide { x: vx, y: vy }, ..*own };
            if !IS_UNIFORM {
                [other.radius, other.padded_radius, other.give, other.max_speed] =
                    fetch(simd, &self.seen.build, seats);
            }
            let other_seat = S::u32s::from_slice(simd, seats);
            let is_present = other_seat.simd_ne(nearest.nobody);
            planes[WALLS + rank] =
                half_planes::between(simd, own, &other, urgency, self.dt, is_present);

            let offset = other.position.minus(own.position);
            let reach = own.radius + other.radius + (own.max_speed + other.max_speed) * self.dt;
            let is_close = is_present & offset.dot(offset).simd_lt(reach * reach);
            if is_close.any_true() {
                // A large body may have more neighbours than its list holds, so the smaller marks a pair.
                let is_first = own.radius.simd_lt(other.radius)
                    | (own.radius.simd_eq(other.radius) & own_seat.simd_lt(other_seat));
                outcome.close[rank] |= ((is_close & is_first).to_bitmask() << lane) as u16;
            }
        }
        planes[WALLS + nearest.ranks..].fill(HalfPlane::open(simd));
    }
}

#[inline(always)]
fn movers<S: Simd>(simd: S, motion: &[Quad], build: &[Quad], seat: usize) -> Movers<S> {
    let [x, y, vx, vy] = in_a_row(simd, motion, seat);
    let [radius, padded_radius, give, max_speed] = in_a_row(simd, build, seat);
    let (position, velocity) = (Wide { x, y }, Wide { x: vx, y: vy });
    Movers { position, velocity, radius, padded_radius, give, max_speed }
}

#[inline(always)]
fn in_a_row<S: Simd>(simd: S, column: &[Quad], first: usize) -> [S::f32s; 4] {
    let quads = &column[first..first + S::f32s::LEN];
    transposed(simd, |lane| &quads[lane])
}

#[inline(always)]
fn fetch<S: Simd>(simd: S, column: &[Quad], seats: &[u32]) -> [S::f32s; 4] {
    transposed(simd, |lane| &column[seats[lane] as usize])
}

/// Agents with no allowed velocity. They are few and scattered, and their program is dear, so they
/// wait here until they fill a vector.
#[derive(Default)]
struct Cornered {
    /// Counted from the task's first block.
    seats: [usize; BLOCK],
    planes: [[Row; 3]; PLANES],
    max_speed: Row,
    walls: usize,
    count: usize,
}

impl Cornered {
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        seat: usize,
        lane: usize,
        planes: &[HalfPlane<S>; PLANES],
        walls: usize,
        max_speed: S::f32s,
    ) {
        let free = self.count % BLOCK;
        for ([x, y, offset], plane) in self.planes.iter_mut().zip(planes) {
            x[free] = plane.normal.x.as_slice()[lane];
            y[free] = plane.normal.y.as_slice()[lane];
            offset[free] = plane.offset.as_slice()[lane];
        }
        (self.seats[free], self.max_speed[free]) = (seat, max_speed.as_slice()[lane]);
        self.walls = self.walls.max(walls);
        self.count += 1;
    }

    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, part: &mut [Outcome]) {
        let seats = &self.seats[..std::mem::take(&mut self.count)];
        if seats.is_empty() {
            return;
        }
        let mut planes = [HalfPlane::open(simd); PLANES];
        for (plane, [x, y, offset]) in planes.iter_mut().zip(&self.planes) {
            let normal = Wide { x: load(simd, x, 0), y: load(simd, y, 0) };
            *plane = HalfPlane { normal, offset: load(simd, offset, 0) };
        }
        let (mut x, mut y) = ([0.0; BLOCK], [0.0; BLOCK]);
        for (lane, &seat) in seats.iter().enumerate() {
            [x[lane], y[lane]] = part[seat / BLOCK].velocity(seat % BLOCK).to_array();
        }
        let start = Wide { x: load(simd, &x, 0), y: load(simd, &y, 0) };
        let walls = std::mem::take(&mut self.walls);
        let velocity =
            program::least_bad(simd, &planes, walls, start, load(simd, &self.max_speed, 0));
        for (lane, &seat) in seats.iter().enumerate() {
            part[seat / BLOCK].x[seat % BLOCK] = velocity.x.as_slice()[lane];
            part[seat / BLOCK].y[seat % BLOCK] = velocity.y.as_slice()[lane];
        }
    }
}
