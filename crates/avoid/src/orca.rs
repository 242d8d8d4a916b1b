//! Safe velocities for whole blocks: fetches the neighbours, and runs the programs on them.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use muster_geom::Vec2;

use crate::contacts;
use crate::fetch::{Fetched, agents_in, warm_up};
use crate::grid::{BLOCK, Grid};
use crate::half_planes::{self, HalfPlane, Movers};
use crate::lanes::{Row, Wide, load, set_bits, transposed, vectors};
use crate::neighbours::Nearest;
use crate::program::{self, PLANES};
use crate::{Avoidance, BLOCKS_PER_TASK, MAX_NEIGHBOURS, MAX_WALLS, Mover, Walls, parallel};

/// Walls stand still, so agents need look only this share of their horizon ahead for them.
const WALL_HORIZON: f32 = 0.3;

struct Scene<'a> {
    grid: &'a Grid,
    nearest: &'a [Nearest],
    movers: &'a [Mover],
    walls: Option<&'a Walls>,
    dt: f32,
}

impl Avoidance {
    /// Gives each agent the [velocity](Self::velocity) nearest to its preferred one that meets no one
    /// within its horizon, or else the one that comes closest to that; as far as its body can reach it.
    pub fn avoid(&mut self, movers: &[Mover], walls: &Walls, dt: f32) {
        let Self { lanes, grid, nearest, velocities, pairs, .. } = self;
        let scene =
            Scene { grid, nearest, movers, walls: (!walls.is_empty()).then_some(walls), dt };
        *pairs = parallel::map(velocities.chunks_mut(BLOCKS_PER_TASK), |part, velocities| {
            let (first, mut close) =
                (part * BLOCKS_PER_TASK, [[0; MAX_NEIGHBOURS]; BLOCKS_PER_TASK]);
            let close = &mut close[..velocities.len()];
            if nearest[first..][..close.len()].iter().all(|block| block.is_asleep) {
                velocities.fill([Vec2::ZERO; BLOCK]);
                return Vec::new();
            }
            warm_up(movers, &grid.agents[first..][..close.len()], &nearest[first..]);
            dispatch!(lanes.level(), simd => {
                scene.blocks(simd, first, velocities, close);
                scene.limit_to_reach(simd, first, velocities);
            });
            contacts::pairs(grid, nearest, movers, (first, close), dt)
        });
    }
}

impl Scene<'_> {
    /// Marks in `close`, by rank, the lanes whose neighbour could be touched in this step; each pair once.
    #[inline(always)]
    fn blocks<S: Simd>(
        &self,
        simd: S,
        first: usize,
        velocities: &mut [[Vec2; BLOCK]],
        close: &mut [[u16; MAX_NEIGHBOURS]],
    ) {
        let mut cornered = Cornered::default();
        let mut planes = [HalfPlane::open(simd); PLANES];
        let mut fetches = [[[S::f32s::splat(simd, 0.0); 4]; 2]; MAX_NEIGHBOURS];
        for (offset, close) in close.iter_mut().enumerate() {
            let (agents, nearest) =
                (&self.grid.agents[first + offset], &self.nearest[first + offset]);
            if nearest.is_asleep {
                velocities[offset] = [Vec2::ZERO; BLOCK];
                continue;
            }
            for lane in vectors::<S>() {
                let fetched = Fetched::new::<S>(self.movers, agents, lane);
                let [x, y, horizon, _] = fetched.quad(simd, |mover| &mover.wish);
                let (own, own_agent) =
                    (movers::<S>(bodies(simd, &fetched)), agents_in(simd, agents, lane));
                let urgency = S::f32s::splat(simd, 1.0) / horizon;
                let walls = self.wall_planes(simd, &agents[lane..], urgency, &mut planes);
                // Short loops of their own let the processor overlap the loads, and then the roots.
                for (fetch, others) in fetches.iter_mut().zip(nearest.ranks()) {
                    *fetch = bodies(simd, &Fetched::new::<S>(self.movers, others, lane));
                }
                for (rank, (&fetch, others)) in fetches.iter().zip(nearest.ranks()).enumerate() {
                    let other = movers::<S>(fetch);
                    let other_agent = agents_in(simd, others, lane);
                    let is_present = other_agent.simd_ne(own_agent);
                    planes[MAX_WALLS + rank] =
                        half_planes::between(simd, &own, &other, urgency, self.dt, is_present);
                    // A large body may have more neighbours than its list holds, so the smaller marks a pair.
                    let is_first = own.radius.simd_lt(other.radius)
                        | (own.radius.simd_eq(other.radius) & own_agent.simd_lt(other_agent));
                    let is_marked = is_first & could_touch(&own, &other, self.dt);
                    close[rank] |= (is_marked.to_bitmask() << lane) as u16;
                }
                let end = MAX_WALLS + nearest.ranks().len();
                planes[end..].fill(HalfPlane::open(simd));
                let used = &planes[MAX_WALLS - walls..end];
                let (velocity, has_failed) =
                    program::nearest_allowed(simd, used, Wide { x, y }, own.max_speed);
                velocity.store(&mut velocities[offset], lane);
                for failed in set_bits(has_failed.to_bitmask()) {
                    let seat = offset * BLOCK + lane + failed;
                    cornered.add(seat, failed, &planes, walls, own.max_speed);
                    if cornered.count == S::f32s::LEN {
                        cornered.solve(simd, velocities.as_flattened_mut());
                    }
                }
            }
        }
        cornered.solve(simd, velocities.as_flattened_mut());
    }

    /// Limits each change of velocity to what the body can do in one step, short of its walls.
    #[inline(always)]
    fn limit_to_reach<S: Simd>(&self, simd: S, first: usize, velocities: &mut [[Vec2; BLOCK]]) {
        for (block, velocities) in (first..).zip(velocities) {
            if self.nearest[block].is_asleep {
                continue;
            }
            let agents = &self.grid.agents[block];
            for lane in vectors::<S>() {
                let [x, y, most, _] =
                    Fetched::new::<S>(self.movers, agents, lane).quad(simd, |mover| &mover.plan);
                let (before, wanted) = (Wide { x, y }, Wide::load(simd, velocities, lane));
                let change = wanted.minus(before);
                let share = most / change.dot(change).sqrt();
                before
                    .plus(change.times(share))
                    .or(share.simd_lt(1.0), wanted)
                    .store(velocities, lane);
            }
            if let Some(walls) = self.walls {
                for (velocity, &agent) in velocities.iter_mut().zip(agents) {
                    *velocity = walls.short_of(agent as usize, *velocity, self.dt);
                }
            }
        }
    }

    /// Fills the planes before the neighbours', backwards, so that unused ones can be left off.
    /// Returns how many are used.
    #[inline(always)]
    fn wall_planes<S: Simd>(
        &self,
        simd: S,
        agents: &[u32],
        urgency: S::f32s,
        planes: &mut [HalfPlane<S>; PLANES],
    ) -> usize {
        let Some(walls) = self.walls else { return 0 };
        let (mut quads, mut count) = ([[[0.0; 4]; BLOCK]; MAX_WALLS], 0);
        for (lane, &agent) in agents[..S::f32s::LEN].iter().enumerate() {
            let own = walls.of(agent as usize);
            for (quads, wall) in quads.iter_mut().zip(own) {
                quads[lane] = [wall.normal.x, wall.normal.y, wall.distance, 1.0];
            }
            count = count.max(own.len());
        }
        planes[..MAX_WALLS].fill(HalfPlane::open(simd));
        for (plane, quads) in planes[..MAX_WALLS].iter_mut().rev().zip(&quads[..count]) {
            let [x, y, distance, is_present] = transposed(simd, |lane| &quads[lane]);
            let offset = distance * urgency * (-1.0 / WALL_HORIZON);
            *plane =
                HalfPlane { normal: Wide { x, y }, offset }.only(simd, is_present.simd_gt(0.0));
        }
        count
    }
}

#[inline(always)]
fn bodies<S: Simd>(simd: S, fetched: &Fetched<'_>) -> [[S::f32s; 4]; 2] {
    [fetched.quad(simd, |mover| &mover.motion), fetched.quad(simd, |mover| &mover.params)]
}

#[inline(always)]
fn movers<S: Simd>(
    [[x, y, vx, vy], [radius, padded_radius, avoidance_weight, max_speed]]: [[S::f32s; 4]; 2],
) -> Movers<S> {
    let (position, velocity) = (Wide { x, y }, Wide { x: vx, y: vy });
    Movers { position, velocity, radius, padded_radius, avoidance_weight, max_speed }
}

#[inline(always)]
fn could_touch<S: Simd>(own: &Movers<S>, other: &Movers<S>, dt: f32) -> S::mask32s {
    let offset = other.position.minus(own.position);
    let reach = own.radius + other.radius + (own.max_speed + other.max_speed) * dt;
    offset.dot(offset).simd_lt(reach * reach)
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
    fn solve<S: Simd>(&mut self, simd: S, velocities: &mut [Vec2]) {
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
            [x[lane], y[lane]] = velocities[seat].to_array();
        }
        let start = Wide { x: load(simd, &x, 0), y: load(simd, &y, 0) };
        let walls = std::mem::take(&mut self.walls);
        let velocity =
            program::least_bad(simd, &planes, walls, start, load(simd, &self.max_speed, 0));
        for (lane, &seat) in seats.iter().enumerate() {
            velocities[seat] = Vec2::new(velocity.x.as_slice()[lane], velocity.y.as_slice()[lane]);
        }
    }
}
