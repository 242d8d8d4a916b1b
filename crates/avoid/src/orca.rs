//! ORCA for whole blocks: loads the neighbours, builds the half-planes, and solves the linear
//! programs.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use muster_geom::Vec2;

use crate::contacts;
use crate::fetch::{MoverRefs, agents_in, prefetch};
use crate::grid::{AgentGrid, BLOCK};
use crate::half_planes::{self, HalfPlane, WideMover};
use crate::lanes::{BlockFloats, WideVec2, load, set_bits, transposed, vectors};
use crate::linear_program::{self, MAX_PLANES};
use crate::neighbours::NeighbourLists;
use crate::{Avoidance, BLOCKS_PER_TASK, MAX_NEIGHBOURS, MAX_WALLS, Mover, Walls, parallel};

/// Walls do not move, so agents avoid them over only this share of their time horizon.
const WALL_HORIZON_SHARE: f32 = 0.3;

struct OrcaPass<'a> {
    grid: &'a AgentGrid,
    nearest: &'a [NeighbourLists],
    movers: &'a [Mover],
    walls: Option<&'a Walls>,
    dt: f32,
}

impl Avoidance {
    /// Gives each agent the [velocity](Self::velocity) nearest to its preferred one that causes no
    /// collision within its horizon. If there is none, the agent gets the velocity that violates
    /// its half-planes least. The result is then limited by the agent's `max_velocity_change`.
    pub fn avoid(&mut self, movers: &[Mover], walls: &Walls, dt: f32) {
        let Self { lanes, grid, nearest, velocities, pairs, .. } = self;
        let pass =
            OrcaPass { grid, nearest, movers, walls: (!walls.is_empty()).then_some(walls), dt };
        *pairs = parallel::map(velocities.chunks_mut(BLOCKS_PER_TASK), |chunk, velocities| {
            let (first, mut close) =
                (chunk * BLOCKS_PER_TASK, [[0; MAX_NEIGHBOURS]; BLOCKS_PER_TASK]);
            let close = &mut close[..velocities.len()];
            if nearest[first..][..close.len()].iter().all(|block| block.is_asleep) {
                velocities.fill([Vec2::ZERO; BLOCK]);
                return Vec::new();
            }
            prefetch(movers, &grid.agents[first..][..close.len()], &nearest[first..]);
            dispatch!(lanes.level(), simd => {
                pass.solve_blocks(simd, first, velocities, close);
                pass.limit_acceleration(simd, first, velocities);
            });
            contacts::pairs(grid, nearest, movers, (first, close), dt)
        });
    }
}

impl OrcaPass<'_> {
    /// Finds the blocks' velocities. Also marks in `close`, by rank, the lanes whose neighbour
    /// could be touched in this step. Each pair is marked once.
    #[inline(always)]
    fn solve_blocks<S: Simd>(
        &self,
        simd: S,
        first: usize,
        velocities: &mut [[Vec2; BLOCK]],
        close: &mut [[u16; MAX_NEIGHBOURS]],
    ) {
        let mut infeasible = InfeasibleBatch::default();
        let mut planes = [HalfPlane::open(simd); MAX_PLANES];
        let mut neighbours = [[[S::f32s::splat(simd, 0.0); 4]; 2]; MAX_NEIGHBOURS];
        for (offset, close) in close.iter_mut().enumerate() {
            let (agents, nearest) =
                (&self.grid.agents[first + offset], &self.nearest[first + offset]);
            if nearest.is_asleep {
                velocities[offset] = [Vec2::ZERO; BLOCK];
                continue;
            }
            for lane in vectors::<S>() {
                let fetched = MoverRefs::new::<S>(self.movers, agents, lane);
                let [x, y, horizon, _] = fetched.quad(simd, |mover| &mover.desired);
                let (own, own_agent) =
                    (unpack::<S>(load_quads(simd, &fetched)), agents_in(simd, agents, lane));
                let inverse_horizon = S::f32s::splat(simd, 1.0) / horizon;
                let walls = self.wall_planes(simd, &agents[lane..], inverse_horizon, &mut planes);
                // Separate short loops let the processor overlap the loads, and then the square
                // roots.
                for (neighbour, others) in neighbours.iter_mut().zip(nearest.ranks()) {
                    *neighbour = load_quads(simd, &MoverRefs::new::<S>(self.movers, others, lane));
                }
                for (rank, (&neighbour, others)) in
                    neighbours.iter().zip(nearest.ranks()).enumerate()
                {
                    let other = unpack::<S>(neighbour);
                    let other_agent = agents_in(simd, others, lane);
                    let is_present = other_agent.simd_ne(own_agent);
                    planes[MAX_WALLS + rank] = half_planes::between(
                        simd,
                        &own,
                        &other,
                        inverse_horizon,
                        self.dt,
                        is_present,
                    );
                    // A large agent may have more neighbours than its list holds, so the smaller
                    // agent marks the pair.
                    let is_first = own.radius.simd_lt(other.radius)
                        | (own.radius.simd_eq(other.radius) & own_agent.simd_lt(other_agent));
                    let is_marked = is_first & could_touch(&own, &other, self.dt);
                    close[rank] |= (is_marked.to_bitmask() << lane) as u16;
                }
                let end = MAX_WALLS + nearest.ranks().len();
                planes[end..].fill(HalfPlane::open(simd));
                let used = &planes[MAX_WALLS - walls..end];
                let (velocity, has_failed) =
                    linear_program::nearest_allowed(simd, used, WideVec2 { x, y }, own.max_speed);
                velocity.store(&mut velocities[offset], lane);
                for failed in set_bits(has_failed.to_bitmask()) {
                    let slot = offset * BLOCK + lane + failed;
                    infeasible.add(slot, failed, &planes, walls, own.max_speed);
                    if infeasible.count == S::f32s::LEN {
                        infeasible.solve(simd, velocities.as_flattened_mut());
                    }
                }
            }
        }
        infeasible.solve(simd, velocities.as_flattened_mut());
    }

    /// Limits each velocity by the agent's `max_velocity_change`, and then by its walls.
    #[inline(always)]
    fn limit_acceleration<S: Simd>(&self, simd: S, first: usize, velocities: &mut [[Vec2; BLOCK]]) {
        for (block, velocities) in (first..).zip(velocities) {
            if self.nearest[block].is_asleep {
                continue;
            }
            let agents = &self.grid.agents[block];
            for lane in vectors::<S>() {
                let [x, y, max_change, _] = MoverRefs::new::<S>(self.movers, agents, lane)
                    .quad(simd, |mover| &mover.course_or_intent);
                let (before, wanted) = (WideVec2 { x, y }, WideVec2::load(simd, velocities, lane));
                let change = wanted.minus(before);
                let share = max_change / change.dot(change).sqrt();
                before
                    .plus(change.times(share))
                    .select(share.simd_lt(1.0), wanted)
                    .store(velocities, lane);
            }
            if let Some(walls) = self.walls {
                for (velocity, &agent) in velocities.iter_mut().zip(agents) {
                    *velocity = walls.limit_velocity(agent as usize, *velocity, self.dt);
                }
            }
        }
    }

    /// Fills the walls' half-planes, which come before the neighbours'. They are filled backwards,
    /// so that the unused ones can be sliced off the front. Returns how many are used.
    #[inline(always)]
    fn wall_planes<S: Simd>(
        &self,
        simd: S,
        agents: &[u32],
        inverse_horizon: S::f32s,
        planes: &mut [HalfPlane<S>; MAX_PLANES],
    ) -> usize {
        let Some(walls) = self.walls else { return 0 };
        let (mut quads, mut count) = ([[[0.0; 4]; BLOCK]; MAX_WALLS], 0);
        for (lane, &agent) in agents[..S::f32s::LEN].iter().enumerate() {
            let own = walls.of(agent as usize);
            for (quads, wall) in quads.iter_mut().zip(own) {
                let distance = wall.distance * self.movers[agent as usize].wall_boldness();
                quads[lane] = [wall.normal.x, wall.normal.y, distance, 1.0];
            }
            count = count.max(own.len());
        }
        planes[..MAX_WALLS].fill(HalfPlane::open(simd));
        for (plane, quads) in planes[..MAX_WALLS].iter_mut().rev().zip(&quads[..count]) {
            let [x, y, distance, is_present] = transposed(simd, |lane| &quads[lane]);
            let offset = distance * inverse_horizon * (-1.0 / WALL_HORIZON_SHARE);
            *plane =
                HalfPlane { normal: WideVec2 { x, y }, offset }.only(simd, is_present.simd_gt(0.0));
        }
        count
    }
}

#[inline(always)]
fn load_quads<S: Simd>(simd: S, fetched: &MoverRefs<'_>) -> [[S::f32s; 4]; 2] {
    [fetched.quad(simd, |mover| &mover.motion), fetched.quad(simd, |mover| &mover.params)]
}

#[inline(always)]
fn unpack<S: Simd>(
    [[x, y, vx, vy], [radius, padded_radius, avoidance_weight, max_speed]]: [[S::f32s; 4]; 2],
) -> WideMover<S> {
    let (position, velocity) = (WideVec2 { x, y }, WideVec2 { x: vx, y: vy });
    let (follows_crowd_rule, padded_radius) = (padded_radius.simd_lt(0.0), padded_radius.abs());
    WideMover {
        position,
        velocity,
        radius,
        padded_radius,
        avoidance_weight,
        max_speed,
        follows_crowd_rule,
    }
}

#[inline(always)]
fn could_touch<S: Simd>(own: &WideMover<S>, other: &WideMover<S>, dt: f32) -> S::mask32s {
    let offset = other.position.minus(own.position);
    let reach = own.radius + other.radius + (own.max_speed + other.max_speed) * dt;
    offset.dot(offset).simd_lt(reach * reach)
}

/// Agents whose linear program is infeasible. They are few and scattered, and the fallback program
/// is slow, so they are collected until they fill a vector.
#[derive(Default)]
struct InfeasibleBatch {
    /// Counted from the first block of the parallel task.
    slots: [usize; BLOCK],
    planes: [[BlockFloats; 3]; MAX_PLANES],
    max_speed: BlockFloats,
    walls: usize,
    count: usize,
}

impl InfeasibleBatch {
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        slot: usize,
        lane: usize,
        planes: &[HalfPlane<S>; MAX_PLANES],
        walls: usize,
        max_speed: S::f32s,
    ) {
        let free = self.count % BLOCK;
        for ([x, y, offset], plane) in self.planes.iter_mut().zip(planes) {
            x[free] = plane.normal.x.as_slice()[lane];
            y[free] = plane.normal.y.as_slice()[lane];
            offset[free] = plane.offset.as_slice()[lane];
        }
        (self.slots[free], self.max_speed[free]) = (slot, max_speed.as_slice()[lane]);
        self.walls = self.walls.max(walls);
        self.count += 1;
    }

    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, velocities: &mut [Vec2]) {
        let slots = &self.slots[..std::mem::take(&mut self.count)];
        if slots.is_empty() {
            return;
        }
        let mut planes = [HalfPlane::open(simd); MAX_PLANES];
        for (plane, [x, y, offset]) in planes.iter_mut().zip(&self.planes) {
            let normal = WideVec2 { x: load(simd, x, 0), y: load(simd, y, 0) };
            *plane = HalfPlane { normal, offset: load(simd, offset, 0) };
        }
        let (mut x, mut y) = ([0.0; BLOCK], [0.0; BLOCK]);
        for (lane, &slot) in slots.iter().enumerate() {
            [x[lane], y[lane]] = velocities[slot].to_array();
        }
        let start = WideVec2 { x: load(simd, &x, 0), y: load(simd, &y, 0) };
        let walls = std::mem::take(&mut self.walls);
        let velocity = linear_program::least_violating(
            simd,
            &planes,
            walls,
            start,
            load(simd, &self.max_speed, 0),
        );
        for (lane, &slot) in slots.iter().enumerate() {
            velocities[slot] = Vec2::new(velocity.x.as_slice()[lane], velocity.y.as_slice()[lane]);
        }
    }
}
