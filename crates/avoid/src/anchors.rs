//! Reuses the neighbour lists from step to step, for as long as they miss no pair that could touch.
//!
//! An agent that is not on a list was farther away than the last agent on that list. That gap is
//! the list's margin. The lists stay valid until the list's owner and the agent that moved farthest
//! could together have used up the margin.

use serde::{Deserialize, Serialize};

use crate::grid::BLOCK;
use crate::parallel::{self, CHUNK_ROWS};
use crate::{Avoidance, Collider};

/// Older lists would show oncoming agents too late.
const MAX_LIST_AGE_SECONDS: f32 = 0.21;
/// An agent that has risen or sunk by this share of its height may have new neighbours.
const MAX_CLIMB_SHARE: f32 = 0.2;

/// The colliders at the last neighbour search. The lists follow from the colliders, so a snapshot
/// need not hold the lists.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Anchors {
    colliders: Vec<Collider>,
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
        self.colliders.len() <= count && self.colliders.iter().all(is_sound)
    }

    /// Invalidates the lists, after agents were removed or changed.
    pub fn clear(&mut self) {
        self.colliders.clear();
    }
}

impl Avoidance {
    /// Searches for all agents' neighbours, and records their colliders in `anchors`.
    pub fn rebuild_lists(
        &mut self,
        anchors: &mut Anchors,
        count: usize,
        collider_of: impl Fn(usize) -> Collider + Sync,
    ) {
        anchors.age_seconds = 0.0;
        anchors.colliders.resize(count, Collider::default());
        parallel::for_each_chunk(&mut anchors.colliders, CHUNK_ROWS, |first, colliders| {
            (first..).zip(colliders).for_each(|(agent, collider)| *collider = collider_of(agent));
        });
        self.find_neighbours(&anchors.colliders);
    }

    /// Recomputes the lists from stored anchors, as after reading a snapshot.
    pub fn restore_lists(&mut self, anchors: &Anchors) {
        self.find_neighbours(&anchors.colliders);
    }

    /// Ages the lists by `dt`, and tells whether they are valid for this step. `active_collider`
    /// gives an agent's collider and top speed, or `None` if the agent is left out or still asleep.
    pub fn lists_are_valid(
        &self,
        anchors: &mut Anchors,
        count: usize,
        dt: f32,
        active_collider: impl Fn(usize) -> Option<(Collider, f32)> + Sync,
    ) -> bool {
        if anchors.colliders.is_empty() || anchors.colliders.len() != count {
            return false;
        }
        anchors.age_seconds += dt;
        if anchors.age_seconds > MAX_LIST_AGE_SECONDS {
            return (0..count).all(|agent| active_collider(agent).is_none());
        }
        let chunks = parallel::map(anchors.colliders.chunks(CHUNK_ROWS), |chunk, anchors| {
            let (mut max_travel, mut min_margin_left, mut is_invalid) =
                (0.0, self.grid.min_sight, false);
            for (agent, anchor) in (chunk * CHUNK_ROWS..).zip(anchors) {
                let Some((collider, max_speed)) = active_collider(agent) else { continue };
                let block = self.grid.slot_of[agent] as usize / BLOCK;
                let travel = collider.position.distance(anchor.position) + max_speed * dt;
                let margin_left = self.margins.get(block).map_or(0.0, |margin| margin - travel);
                (max_travel, min_margin_left) =
                    (larger(travel, max_travel), -larger(-margin_left, -min_margin_left));
                let climbed = [0, 1].map(|end| (collider.span[end] - anchor.span[end]).abs());
                is_invalid |= larger(climbed[0], climbed[1])
                    > MAX_CLIMB_SHARE * (collider.span[1] - collider.span[0]);
                // An agent has woken in a resting block, and the blocks near it may be asleep,
                // without lists.
                is_invalid |= anchor.is_resting
                    && !collider.is_resting
                    && self.grid.is_resting.get(block) == Some(&true);
            }
            (max_travel, if is_invalid { 0.0 } else { min_margin_left })
        });
        let max_travel = chunks.iter().fold(0.0, |max, chunk| larger(chunk.0, max));
        chunks.iter().all(|&(_, min_margin_left)| max_travel < min_margin_left)
    }
}

#[inline]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
