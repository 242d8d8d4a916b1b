//! Keeping the lists of neighbours from step to step, for as long as no one who could touch is missed.
//!
//! Whoever is not on an agent's list was farther from it than the last who is. That gap is its
//! leeway, and the lists hold until some agent and the one who went farthest could have used it up.

use serde::{Deserialize, Serialize};

use crate::grid::BLOCK;
use crate::parallel::{self, CHUNK_ROWS};
use crate::{Avoidance, Collider};

/// Older lists, in seconds, would show the oncoming too late.
const OLDEST: f32 = 0.21;
/// One whose feet or head have moved by this share of its height may be among others.
const CLIMB: f32 = 0.2;

/// The bodies for which the lists were found. They decide the lists, so a snapshot needs only them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Anchors {
    bodies: Vec<Collider>,
    /// In seconds.
    age: f32,
}

impl Anchors {
    /// Whether there are no lists.
    pub fn is_empty(&self) -> bool {
        self.bodies.is_empty()
    }

    /// Whether those from a snapshot can be of this many agents.
    pub fn is_sound(&self, count: usize) -> bool {
        let is_sound = |body: &Collider| {
            let [x, y] = body.position.to_array();
            [x, y, body.span[0], body.span[1]].iter().all(|length| length.abs() < 1e10)
                && [body.radius, body.sight].iter().all(|length| (0.0..1e10).contains(length))
        };
        self.bodies.len() <= count && self.bodies.iter().all(is_sound)
    }

    /// The lists hold no longer, as agents were removed or changed.
    pub fn clear(&mut self) {
        self.bodies.clear();
    }
}

impl Avoidance {
    /// Finds the lists anew.
    pub fn rebuild_lists(
        &mut self,
        anchors: &mut Anchors,
        count: usize,
        body_of: impl Fn(usize) -> Collider + Sync,
    ) {
        anchors.age = 0.0;
        anchors.bodies.resize(count, Collider::default());
        parallel::for_each_chunk(&mut anchors.bodies, CHUNK_ROWS, |first, bodies| {
            (first..).zip(bodies).for_each(|(agent, body)| *body = body_of(agent));
        });
        self.find_neighbours(&anchors.bodies);
    }

    /// Finds the lists that these anchors had.
    pub fn restore_lists(&mut self, anchors: &Anchors) {
        self.find_neighbours(&anchors.bodies);
    }

    /// Whether the lists hold for another step of `dt`. `stirring` gives an agent's body and top
    /// speed, unless it takes no part or is still asleep.
    pub fn lists_are_valid(
        &self,
        anchors: &mut Anchors,
        count: usize,
        dt: f32,
        stirring: impl Fn(usize) -> Option<(Collider, f32)> + Sync,
    ) -> bool {
        if anchors.bodies.is_empty() || anchors.bodies.len() != count {
            return false;
        }
        anchors.age += dt;
        if anchors.age > OLDEST {
            return (0..count).all(|agent| stirring(agent).is_none());
        }
        let parts = parallel::map(anchors.bodies.chunks(CHUNK_ROWS), |part, anchors| {
            let (mut farthest, mut least_left, mut is_upset) = (0.0, self.grid.least_sight, false);
            for (agent, anchor) in (part * CHUNK_ROWS..).zip(anchors) {
                let Some((body, max_speed)) = stirring(agent) else { continue };
                let block = self.grid.seat_of[agent] as usize / BLOCK;
                let gone = body.position.distance(anchor.position) + max_speed * dt;
                let left = self.leeways.get(block).map_or(0.0, |leeway| leeway - gone);
                (farthest, least_left) = (larger(gone, farthest), -larger(-left, -least_left));
                let climbed = [0, 1].map(|end| (body.span[end] - anchor.span[end]).abs());
                is_upset |= larger(climbed[0], climbed[1]) > CLIMB * (body.span[1] - body.span[0]);
                // Those near a block that rested may have no lists.
                is_upset |= anchor.is_resting
                    && !body.is_resting
                    && self.grid.rests.get(block) == Some(&true);
            }
            (farthest, if is_upset { 0.0 } else { least_left })
        });
        let farthest = parts.iter().fold(0.0, |most, part| larger(part.0, most));
        parts.iter().all(|&(_, least_left)| farthest < least_left)
    }
}

#[inline]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
