//! Spacing: an animal drops the part of its velocity that would bring it too near to a neighbour.

use muster_avoid::MAX_NEIGHBOURS;
use muster_geom::order::greater;
use muster_geom::{DVec2, plane};

use crate::state::AgentView;

/// An animal takes at least this long to close the gap to a neighbour.
const TIME_GAP_SECONDS: f64 = 0.5;
/// In full haste, an animal gives up this share of the gap between bodies.
const HASTY_GAP_LOSS_SHARE: f64 = 0.6;
/// In full haste, an animal keeps this share of a blocked velocity, and relies on avoidance.
const HASTY_PUSH_SHARE: f64 = 0.7;
/// An animal may close in faster than its limit by this share of its cruise speed.
const CLOSING_TOLERANCE_SPEED_SHARE: f64 = 0.12;
/// An animal that is too near to another steps away at up to this share of its cruise speed.
const MAX_RETREAT_SPEED_SHARE: f64 = 0.25;

/// One animal's mates have to be dealt with in turn, but this many animals share vectors.
pub(super) const LANES: usize = 8;
/// An animal with few mates gets more this far off, which limit nothing.
const VACANT_METRES: f64 = 1e30;

type Lanes = [f64; LANES];

/// The spacing of some animals, each in a lane. Vectors are stored by axis.
#[derive(Default)]
pub(super) struct Spacing {
    velocity: [Lanes; 2],
    min_distance: Lanes,
    cruise_speed: Lanes,
    /// How much of a mate's speed away from the animal the animal may use.
    following_share: Lanes,
    haste: Lanes,
    /// The nearest first.
    mates: [Mates; MAX_NEIGHBOURS],
}

#[derive(Default)]
struct Mates {
    /// The offset, and after [`Spacing::solve`] the direction.
    towards: [Lanes; 2],
    velocity: [Lanes; 2],
    /// The greatest speed allowed in that direction.
    max_closing: Lanes,
}

#[inline]
fn get(vectors: &[Lanes; 2], lane: usize) -> DVec2 {
    DVec2::new(vectors[0][lane], vectors[1][lane])
}

#[inline]
fn set(vectors: &mut [Lanes; 2], lane: usize, vector: DVec2) {
    (vectors[0][lane], vectors[1][lane]) = (vector.x, vector.y);
}

impl Spacing {
    /// `mates` are the rows of the animal's neighbours in its herd.
    #[inline]
    pub fn fill_lane(
        &mut self,
        lane: usize,
        agents: AgentView<'_>,
        (row, mates): (usize, &[usize]),
        (velocity, haste): (DVec2, f64),
        spacing: f64,
    ) {
        let (point, traits) = (agents.point(row), agents.traits(row));
        set(&mut self.velocity, lane, velocity);
        self.min_distance[lane] =
            spacing - (spacing - 2.0 * traits.radius) * HASTY_GAP_LOSS_SHARE * haste;
        (self.cruise_speed[lane], self.haste[lane]) = (traits.speed, haste);
        self.following_share[lane] = plane::ease(velocity.length() / traits.speed);
        for (rank, entry) in self.mates.iter_mut().enumerate() {
            let (offset, velocity) = match mates.get(rank) {
                Some(&other) => (agents.point(other) - point, agents.velocity_xy(other)),
                None => (DVec2::X * VACANT_METRES, DVec2::ZERO),
            };
            set(&mut entry.towards, lane, offset);
            set(&mut entry.velocity, lane, velocity);
        }
    }

    /// Turns each animal away from its mates.
    #[inline(never)]
    pub fn solve(&mut self) {
        for mate in &mut self.mates {
            for lane in 0..LANES {
                let offset = get(&mate.towards, lane);
                let distance = offset.length();
                let (is_apart, unit) = (distance > 0.0, offset * distance.recip());
                let towards = DVec2::new(
                    if is_apart { unit.x } else { 1.0 },
                    if is_apart { unit.y } else { 0.0 },
                );
                let closing = greater(
                    (distance - self.min_distance[lane]) / TIME_GAP_SECONDS,
                    -MAX_RETREAT_SPEED_SHARE * self.cruise_speed[lane],
                );
                let receding = greater(get(&mate.velocity, lane).dot(towards), 0.0);
                let max_closing = closing + receding * self.following_share[lane];
                let velocity = get(&self.velocity, lane);
                let excess = greater(velocity.dot(towards) - max_closing, 0.0);
                set(&mut self.velocity, lane, velocity - towards * excess);
                set(&mut mate.towards, lane, towards);
                mate.max_closing[lane] = max_closing;
            }
        }
    }

    /// The velocity once solved. Turning away from one mate may have turned the animal towards another.
    #[inline]
    pub fn velocity(&self, lane: usize) -> DVec2 {
        let velocity = get(&self.velocity, lane);
        let tolerance = CLOSING_TOLERANCE_SPEED_SHARE * self.cruise_speed[lane];
        let share = self.mates.iter().fold(1.0, |share: f64, mate| {
            let closing = velocity.dot(get(&mate.towards, lane));
            let max_closing = greater(mate.max_closing[lane] + tolerance, 0.0);
            if closing > max_closing { share.min(max_closing / closing) } else { share }
        });
        velocity * (share + (1.0 - share) * HASTY_PUSH_SHARE * self.haste[lane])
    }
}
