//! ORCA for whole blocks: loads the neighbours, builds the half-planes, and solves the linear
//! programs.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use itertools::izip;
use muster_geom::Vec2;

use crate::contacts;
use crate::fetch::{MoverRefs, agents_in, prefetch};
use crate::grid::{AgentGrid, BLOCK};
use crate::half_planes::{self, HalfPlane, WideMover};
use crate::hulls::{Hull, WideSpine, slowed_by_heading};
use crate::lanes::{
    BlockFloats, WideVec2, bits_of_vector, load, set_bits, store, transposed, vectors,
};
use crate::linear_program::{self, MAX_PLANES};
use crate::motion_bounds::MotionBounds;
use crate::neighbours::NeighbourLists;
use crate::{Avoidance, BLOCKS_PER_TASK, MAX_NEIGHBOURS, MAX_WALLS, Mover, Walls, parallel};

/// Walls do not move, so agents avoid them over only this share of their time horizon.
const WALL_HORIZON_SHARE: f32 = 0.3;

struct OrcaPass<'a> {
    grid: &'a AgentGrid,
    nearest: &'a [NeighbourLists],
    movers: &'a [Mover],
    hulls: &'a [Hull],
    walls: &'a Walls,
    /// By block, the lanes whose agents may have walls.
    lanes_by_walls: &'a [u16],
    /// By block.
    bounds: Vec<MotionBounds>,
    dt: f32,
}

/// The neighbours that the agents of one vector have to avoid, and the lanes in which they have to.
struct Obstacles<S: Simd> {
    list: [(WideMover<S>, S::mask32s); MAX_NEIGHBOURS],
    count: usize,
}

impl Avoidance {
    /// Gives each agent the [velocity](Self::velocity) nearest to its preferred one that causes no
    /// collision within its horizon. If there is none, the agent gets the velocity that violates
    /// its half-planes least. The result is then limited by the agent's `max_velocity_change`.
    pub fn avoid(&mut self, movers: &[Mover], walls: &Walls, dt: f32) {
        let bounds = self.motion_bounds(movers);
        self.lanes_by_walls = walls.lanes_in(&self.grid);
        let Self { lanes, grid, nearest, velocities, pairs, hulls, lanes_by_walls, .. } = self;
        let pass = OrcaPass { grid, nearest, movers, hulls, walls, lanes_by_walls, bounds, dt };
        *pairs = parallel::map(velocities.chunks_mut(BLOCKS_PER_TASK), |chunk, velocities| {
            let (first, mut close) =
                (chunk * BLOCKS_PER_TASK, [[0; MAX_NEIGHBOURS]; BLOCKS_PER_TASK]);
            let close = &mut close[..velocities.len()];
            if nearest[first..][..close.len()].iter().all(|block| block.is_asleep) {
                velocities.fill([Vec2::ZERO; BLOCK]);
                return Vec::new();
            }
            prefetch(movers, &grid.agents[first..][..close.len()], &nearest[first..]);
            dispatch!(lanes.level(), simd => pass.solve_blocks(simd, first, velocities, close));
            contacts::pairs(grid, nearest, (movers, hulls), (first, close), dt)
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
        let zeros = [S::f32s::splat(simd, 0.0); 4];
        let nobody = (unpack::<S>(zeros, zeros), S::mask32s::splat(simd, false));
        let mut obstacles = Obstacles { list: [nobody; MAX_NEIGHBOURS], count: 0 };
        let mut inertia = [[[0.0; BLOCK]; 5]; BLOCKS_PER_TASK];
        for (offset, (close, inertia)) in close.iter_mut().zip(&mut inertia).enumerate() {
            let block = first + offset;
            if self.nearest[block].is_asleep {
                velocities[offset] = [Vec2::ZERO; BLOCK];
                continue;
            }
            let (lists, bounds) = (
                &self.nearest[block],
                self.bounds[block].with_near(&self.nearest[block], &self.bounds),
            );
            let ranks_in_touch = bounds.ranks_in_touch(lists, self.dt);
            for lane in vectors::<S>() {
                let fetched = MoverRefs::new::<S>(self.movers, &self.grid.agents[block], lane);
                let body = fetched.quad(simd, |mover| &mover.body);
                let (own, max_speed) =
                    (unpack::<S>(body, fetched.quad(simd, |mover| &mover.motion)), body[3]);
                let [x, y, horizon, cruise_speed] = fetched.quad(simd, |mover| &mover.desired);
                store::<S>(cruise_speed, &mut inertia[4], lane);
                for (kept, numbers) in
                    inertia.iter_mut().zip(fetched.quad(simd, |mover| &mover.course_or_intent))
                {
                    store::<S>(numbers, kept, lane);
                }
                let preferred = WideVec2 { x, y };
                let free_velocity = linear_program::capped(preferred, max_speed);
                let change = free_velocity.minus(own.velocity).length_bound();
                let by_walls = bits_of_vector::<S>(self.lanes_by_walls[block], lane);
                let is_clear =
                    by_walls == 0 && bounds.are_out_of_reach::<S>(lists, horizon, change);
                let ranks = if is_clear || bounds.all_follow_crowd_rule() {
                    ranks_in_touch
                } else {
                    MAX_NEIGHBOURS
                };
                let close = &mut close[..ranks];
                if self.hulls.is_empty() {
                    self.find_obstacles::<S, false>(
                        simd,
                        (block, lane),
                        body,
                        &mut obstacles,
                        close,
                    );
                } else {
                    self.find_obstacles::<S, true>(
                        simd,
                        (block, lane),
                        body,
                        &mut obstacles,
                        close,
                    );
                }
                let obstacles = &obstacles.list[..obstacles.count];
                let mut is_hindered = S::mask32s::splat(simd, false);
                for (other, is_avoided) in obstacles.iter().filter(|_| !is_clear) {
                    is_hindered |=
                        *is_avoided & !half_planes::is_out_of_reach(&own, other, horizon, change);
                }
                if by_walls == 0 && !is_hindered.any_true() {
                    free_velocity.store(&mut velocities[offset], lane);
                    continue;
                }
                let inverse_horizon = S::f32s::splat(simd, 1.0) / horizon;
                let walls = self.wall_planes(
                    simd,
                    (&self.grid.agents[block][lane..], by_walls),
                    inverse_horizon,
                    &mut planes,
                );
                for (plane, (other, is_avoided)) in planes[MAX_WALLS..].iter_mut().zip(obstacles) {
                    *plane = half_planes::between(
                        simd,
                        &own,
                        other,
                        inverse_horizon,
                        self.dt,
                        *is_avoided,
                    );
                }
                let end = MAX_WALLS + obstacles.len();
                let used = &planes[MAX_WALLS - walls..end];
                let (velocity, has_failed) = linear_program::nearest_allowed(
                    simd,
                    used,
                    [preferred, free_velocity],
                    max_speed,
                );
                velocity.store(&mut velocities[offset], lane);
                if has_failed.any_true() {
                    planes[end..].fill(HalfPlane::open(simd));
                }
                for failed in set_bits(has_failed.to_bitmask()) {
                    let slot = offset * BLOCK + lane + failed;
                    infeasible.add(slot, failed, &planes, walls, max_speed);
                    if infeasible.count == S::f32s::LEN {
                        infeasible.solve(simd, velocities.as_flattened_mut());
                    }
                }
            }
        }
        infeasible.solve(simd, velocities.as_flattened_mut());
        for (block, velocities, inertia) in izip!(first.., velocities, &inertia) {
            if !self.nearest[block].is_asleep {
                self.limit_acceleration(simd, block, inertia, velocities);
            }
        }
    }

    /// Goes through as many ranks as `close` has. Two agents that follow the crowd rule leave each other to that rule, and to the contact solver.
    /// Of two long bodies, each sees the other as a disc where their spines are nearest.
    #[inline(always)]
    fn find_obstacles<S: Simd, const HAS_HULLS: bool>(
        &self,
        simd: S,
        (block, lane): (usize, usize),
        own: [S::f32s; 4],
        obstacles: &mut Obstacles<S>,
        close: &mut [u16],
    ) {
        let (own_agent, mut count) = (agents_in(simd, &self.grid.agents[block], lane), 0);
        let own_spine = if HAS_HULLS {
            Some(WideSpine::load(simd, self.hulls, &self.grid.agents[block], lane))
        } else {
            None
        };
        for (close, others) in close.iter_mut().zip(self.nearest[block].ranks()) {
            let fetched = MoverRefs::new::<S>(self.movers, others, lane);
            let (mut other, other_agent) =
                (fetched.quad(simd, |mover| &mover.body), agents_in(simd, others, lane));
            // A large agent may have more neighbours than its list holds, so the smaller agent marks the pair.
            let [mut own_radius, mut other_radius] = [own[2].abs(), other[2].abs()];
            let mut reach = own_radius + other_radius + (own[3] + other[3]) * self.dt;
            let mut is_lanky = S::mask32s::splat(simd, false);
            if let Some(own_spine) = &own_spine {
                // The middles of such bodies tell little of who is nearest, so either may miss the other.
                is_lanky =
                    own_spine.half_length.simd_gt(own_radius) & other_agent.simd_ne(own_agent);
                let theirs = WideSpine::load(simd, self.hulls, others, lane);
                let offset = WideVec2 { x: other[0] - own[0], y: other[1] - own[1] };
                let offset = own_spine.offset_to(&theirs, offset);
                (other[0], other[1]) = (own[0] + offset.x, own[1] + offset.y);
                own_radius += own_spine.half_length;
                other_radius += theirs.half_length;
                reach += own_spine.swing + theirs.swing;
            }
            let offset = WideVec2::<S> { x: other[0] - own[0], y: other[1] - own[1] };
            let could_touch = offset.dot(offset).simd_lt(reach * reach);
            let is_first = is_lanky
                | own_radius.simd_lt(other_radius)
                | (own_radius.simd_eq(other_radius) & own_agent.simd_lt(other_agent));
            *close |= ((is_first & could_touch).to_bitmask() << lane) as u16;
            let is_avoided = other_agent.simd_ne(own_agent) & own[2].max(other[2]).simd_gt(0.0);
            if is_avoided.any_true() {
                obstacles.list[count] =
                    (unpack::<S>(other, fetched.quad(simd, |mover| &mover.motion)), is_avoided);
                count += 1;
            }
        }
        obstacles.count = count;
    }

    /// Limits each velocity by the agent's heading, its `max_velocity_change` and then its walls. `inertia`
    /// holds the x and y of the true velocities, those changes, the headings and the cruise speeds.
    #[inline(always)]
    fn limit_acceleration<S: Simd>(
        &self,
        simd: S,
        block: usize,
        [x, y, max_change, heading, cruise_speed]: &[BlockFloats; 5],
        velocities: &mut [Vec2; BLOCK],
    ) {
        for lane in vectors::<S>() {
            let before = WideVec2 { x: load(simd, x, lane), y: load(simd, y, lane) };
            let wanted = WideVec2::load(simd, velocities, lane);
            let wanted = slowed_by_heading(
                wanted,
                load(simd, heading, lane),
                load(simd, cruise_speed, lane),
            );
            let change = wanted.minus(before);
            let share = load(simd, max_change, lane) / change.dot(change).sqrt();
            before
                .plus(change.times(share))
                .select(share.simd_lt(1.0), wanted)
                .store(velocities, lane);
        }
        for lane in set_bits(self.lanes_by_walls[block].into()) {
            let agent = self.grid.agents[block][lane] as usize;
            velocities[lane] = self.walls.limit_velocity(agent, velocities[lane], self.dt);
        }
    }

    /// Fills the walls' half-planes, which come before the neighbours'. They are filled backwards,
    /// so that the unused ones can be sliced off the front. Returns how many are used.
    #[inline(always)]
    fn wall_planes<S: Simd>(
        &self,
        simd: S,
        (agents, by_walls): (&[u32], u64),
        inverse_horizon: S::f32s,
        planes: &mut [HalfPlane<S>; MAX_PLANES],
    ) -> usize {
        let (mut quads, mut count) = ([[[0.0; 4]; BLOCK]; MAX_WALLS], 0);
        for lane in set_bits(by_walls) {
            let agent = agents[lane] as usize;
            let (own, boldness) = (self.walls.of(agent), self.movers[agent].wall_boldness());
            for (quads, wall) in quads.iter_mut().zip(own) {
                quads[lane] = [wall.normal.x, wall.normal.y, wall.distance * boldness, 1.0];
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
fn unpack<S: Simd>(
    [x, y, radius, _]: [S::f32s; 4],
    [vx, vy, padded_radius, avoidance_weight]: [S::f32s; 4],
) -> WideMover<S> {
    let (position, velocity) = (WideVec2 { x, y }, WideVec2 { x: vx, y: vy });
    WideMover { position, velocity, radius: radius.abs(), padded_radius, avoidance_weight }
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
