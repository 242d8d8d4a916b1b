//! Reuses the neighbour lists from step to step, for as long as they miss no pair that could touch.
//!
//! An agent that is not on a list was farther away than the last agent on that list. That gap is
//! the list's margin. The lists stay valid until the list's owner and the agent that moved farthest
//! could together have used up the margin.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use serde::{Deserialize, Serialize};

use crate::fetch::MoverRefs;
use crate::grid::BLOCK;
use crate::lanes::{WideVec2, vectors};
use crate::turnover::Turnover;
use crate::{Avoidance, BLOCKS_PER_TASK, Collider, Mover, map_rows, parallel};

/// Older lists would show oncoming agents too late.
const MAX_LIST_AGE_SECONDS: f32 = 0.21;
/// An agent that has risen or sunk by this share of its height may have new neighbours.
const MAX_CLIMB_SHARE: f32 = 0.2;

/// The colliders at the last neighbour search. The lists follow from the colliders, so a snapshot
/// need not hold the lists.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Anchors {
    /// By agent. An agent that came later is anchored where it came.
    pub(crate) colliders: Vec<Collider>,
    /// Who has come and gone since the search, in order.
    pub(crate) turnover: Vec<Turnover>,
    age_seconds: f32,
}

impl Anchors {
    /// Whether there are no lists.
    pub fn is_empty(&self) -> bool {
        self.colliders.is_empty()
    }

    /// Whether anchors read from a snapshot are usable for `count` agents.
    pub fn is_sound(&self, count: usize) -> bool {
        let is_sound = |collider: &Collider| {
            let [x, y] = collider.position.to_array();
            [x, y, collider.span[0], collider.span[1]].iter().all(|length| length.abs() < 1e10)
                && [collider.radius, collider.sight]
                    .iter()
                    .all(|length| (0.0..1e10).contains(length))
        };
        self.colliders.len() <= count
            && self.colliders.iter().all(is_sound)
            && self.searched_colliders().is_some_and(|all| all.iter().all(is_sound))
    }

    /// Invalidates the lists, after agents have changed.
    pub fn clear(&mut self) {
        self.colliders.clear();
        self.turnover.clear();
    }

    /// Ages the lists by `dt`, and tells whether they are young enough for agents that are awake.
    pub fn grow_older(&mut self, dt: f32) -> bool {
        self.age_seconds += dt;
        self.age_seconds <= MAX_LIST_AGE_SECONDS
    }
}

impl Avoidance {
    /// Searches for all agents' neighbours, and records their colliders in `anchors`. A chunk of agents
    /// that is not `stale` has the colliders that it had at the last search.
    pub fn rebuild_lists(
        &mut self,
        anchors: &mut Anchors,
        (count, stale): (usize, &[bool]),
        collider_of: impl Fn(usize) -> Collider + Sync,
    ) {
        anchors.age_seconds = 0.0;
        anchors.turnover.clear();
        let colliders = &mut anchors.colliders;
        colliders.resize(count, Collider::default());
        map_rows!(colliders where stale => |rows| {
            rows.for_each(|(agent, collider)| *collider = collider_of(agent));
        });
        self.find_neighbours(&anchors.colliders);
    }

    /// Whether no agent could use up a margin in a step of `dt`.
    pub fn have_margins_left(&self, movers: &[Mover], dt: f32) -> bool {
        let chunks = parallel::map(self.margins.chunks(BLOCKS_PER_TASK), |chunk, margins| {
            let (mut max_travel, mut min_margin_left) = (0.0_f32, self.grid.min_sight);
            dispatch!(self.lanes.level(), simd => {
                for (block, margin) in (chunk * BLOCKS_PER_TASK..).zip(margins) {
                    if !self.nearest[block].is_asleep {
                        let travel = self.max_travel(simd, block, movers, dt);
                        (max_travel, min_margin_left) = (max_travel.max(travel), min_margin_left.min(margin - travel));
                    }
                }
            });
            (max_travel, min_margin_left)
        });
        let max_travel = chunks.iter().fold(0.0, |max, chunk| chunk.0.max(max));
        chunks.iter().all(|&(_, min_margin_left)| max_travel < min_margin_left)
    }

    /// The farthest that an agent of the block can be from its anchor after a step of `dt`.
    #[inline(always)]
    fn max_travel<S: Simd>(&self, simd: S, block: usize, movers: &[Mover], dt: f32) -> f32 {
        let mut max = S::f32s::splat(simd, 0.0);
        for lane in vectors::<S>() {
            let fetched = MoverRefs::new::<S>(movers, &self.grid.agents[block], lane);
            let [x, y, _, max_speed] = fetched.quad(simd, |mover| &mover.body);
            let (moved, is_filled) =
                self.grid.displacement(simd, block * BLOCK + lane, WideVec2 { x, y });
            max = is_filled.select(max.max(moved.dot(moved).sqrt() + max_speed * dt), max);
        }
        max.reduce_max()
    }

    /// Whether all agents of some block rested at the last search.
    pub fn has_resting_blocks(&self) -> bool {
        self.grid.is_resting.contains(&true)
    }

    /// Whether an agent that is awake may have unlisted neighbours, as it has woken or climbed.
    #[inline]
    pub fn has_outgrown_lists(&self, anchors: &Anchors, agent: usize, now: &Collider) -> bool {
        let anchor = &anchors.colliders[agent];
        let max_climb = MAX_CLIMB_SHARE * (now.span[1] - now.span[0]);
        // The blocks near a resting block may be asleep, without lists.
        let is_in_resting_block =
            || self.grid.is_resting.get(self.grid.slot_of[agent] as usize / BLOCK) == Some(&true);
        (anchor.is_resting && !now.is_resting && is_in_resting_block())
            || [0, 1].iter().any(|&end| (now.span[end] - anchor.span[end]).abs() > max_climb)
    }
}
