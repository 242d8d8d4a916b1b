//! Bounds on how the agents of a block and of the blocks near it move. They show which ranks of
//! neighbours cannot matter in a step, so that ORCA need not load those. They change no result.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use muster_geom::Vec2;

use crate::fetch::MoverRefs;
use crate::grid::BLOCK;
use crate::half_planes::ROUNDING_FACTOR;
use crate::lanes::{WideVec2, vectors};
use crate::neighbours::NeighbourLists;
use crate::{Avoidance, BLOCKS_PER_TASK, Mover, parallel};

/// All numbers are maxima, so that bounds are joined number by number. A rectangle is the maxima of x,
/// -x, y and -y.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MotionBounds {
    /// Since the neighbour search.
    displacements: [f32; 4],
    velocities: [f32; 4],
    /// The top speed; the padding; and the signed radius, which is negative if all follow the crowd rule.
    bodies: [f32; 4],
}

impl MotionBounds {
    const UNKNOWN: Self =
        Self { displacements: [1e18; 4], velocities: [1e18; 4], bodies: [1e18; 4] };

    /// These bounds of a block, joined with those of the blocks near it.
    #[inline(always)]
    pub fn with_near(self, lists: &NeighbourLists, by_block: &[Self]) -> Self {
        let larger = |a: [f32; 4], b: [f32; 4]| {
            std::array::from_fn(|k| if a[k] > b[k] { a[k] } else { b[k] })
        };
        let mut all = self;
        for blocks in &lists.blocks_near {
            for one in &by_block[blocks.clone()] {
                all.displacements = larger(all.displacements, one.displacements);
                all.velocities = larger(all.velocities, one.velocities);
                all.bodies = larger(all.bodies, one.bodies);
            }
        }
        all
    }

    /// How many ranks of the lists could hold a neighbour that can be touched in a step of `dt`.
    #[inline(always)]
    pub fn ranks_in_touch(&self, lists: &NeighbourLists, dt: f32) -> usize {
        let reach = (diagonal(self.displacements) + 2.0 * self.bodies[0] * dt) * ROUNDING_FACTOR;
        lists.gaps.iter().filter(|&&gap| gap < reach).count()
    }

    #[inline(always)]
    pub fn all_follow_crowd_rule(&self) -> bool {
        self.bodies[2] < 0.0
    }

    /// As [`is_out_of_reach`](crate::half_planes::is_out_of_reach), for all neighbours at once.
    #[inline(always)]
    pub fn are_out_of_reach<S: Simd>(
        &self,
        lists: &NeighbourLists,
        horizon: S::f32s,
        change: S::f32s,
    ) -> bool {
        let speed = change * 2.0 + diagonal(self.velocities);
        let reach = speed * horizon + (diagonal(self.displacements) + 2.0 * self.bodies[1]);
        (reach * ROUNDING_FACTOR).simd_lt(lists.gaps[0]).all_true()
    }
}

#[inline(always)]
fn diagonal([east, west, north, south]: [f32; 4]) -> f32 {
    Vec2::new(east + west, north + south).length()
}

impl Avoidance {
    /// By block. The movers must have their intents.
    pub(crate) fn motion_bounds(&self, movers: &[Mover]) -> Vec<MotionBounds> {
        let mut all = vec![MotionBounds::UNKNOWN; self.nearest.len()];
        parallel::for_each_chunk(&mut all, BLOCKS_PER_TASK, |first, chunk| {
            dispatch!(self.lanes.level(), simd => {
                for (block, bounds) in (first..).zip(chunk) {
                    if !self.nearest[block].is_asleep {
                        *bounds = self.bounds_of(simd, block, movers);
                    }
                }
            });
        });
        all
    }

    #[inline(always)]
    fn bounds_of<S: Simd>(&self, simd: S, block: usize, movers: &[Mover]) -> MotionBounds {
        let mut maxima = [S::f32s::splat(simd, f32::MIN); 11];
        for lane in vectors::<S>() {
            let fetched = MoverRefs::new::<S>(movers, &self.grid.agents[block], lane);
            let [x, y, radius, max_speed] = fetched.quad(simd, |mover| &mover.body);
            let [vx, vy, padded_radius, _] = fetched.quad(simd, |mover| &mover.motion);
            let (WideVec2 { x, y }, is_filled) =
                self.grid.displacement(simd, block * BLOCK + lane, WideVec2 { x, y });
            let numbers =
                [x, -x, y, -y, vx, -vx, vy, -vy, max_speed, padded_radius - radius.abs(), radius];
            for (max, number) in maxima.iter_mut().zip(numbers) {
                *max = is_filled.select(max.max(number), *max);
            }
        }
        let mut bounds = MotionBounds::UNKNOWN;
        for k in 0..4 {
            bounds.displacements[k] = maxima[k].reduce_max();
            bounds.velocities[k] = maxima[4 + k].reduce_max();
        }
        for k in 0..3 {
            bounds.bodies[k] = maxima[8 + k].reduce_max();
        }
        bounds
    }
}
