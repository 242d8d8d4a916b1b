//! The edges of the members' Delaunay triangulation, as springs.
//!
//! A spring holds the offset between two slots, not just their distance. Springs on length alone
//! let a block fold, or hang it on an obstacle. It pulls the end that is nearer to its slot:
//! pulling the other would hold a member against whatever it is stepping round.

use muster_geom::voronoi::Cell;
use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

/// Only members whose slots are within this many spacings are tied.
const LONGEST: f64 = 1.8;
/// A spring that is strained by this many spacings starts to slip, and by this many has let go.
const SLIPS: f64 = 0.5;
const LETS_GO: f64 = 1.2;
/// The rate, per second, towards which a spring's pull rises with its stiffness. Members cannot
/// speed up at will, and any more would set the ranks swinging.
const STIFFEST: f64 = 2.5;

/// The members to whom one is tied. Each finds its own from its Voronoi cell, in its turn, so the
/// triangulation is spread over steps.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Springs {
    others: [u32; 8],
    count: u8,
    /// Whether they were tied with the member near its slot, so that they can stay as they are.
    pub are_orderly: bool,
}

impl Springs {
    /// Each neighbour comes with its index, and its offset in the world and in the shape.
    pub fn tied(neighbours: &[(usize, [DVec2; 2])], spacing: f64, are_orderly: bool) -> Self {
        let mut cell = Cell::disc(DVec2::ZERO, spacing);
        neighbours.iter().for_each(|&(_, [offset, _])| cell.clip_at_bisector(DVec2::ZERO, offset));
        let tied = neighbours.iter().filter(|(_, [offset, meant])| {
            cell.borders(DVec2::ZERO, *offset) && meant.length() < LONGEST * spacing
        });
        let mut springs = Self { are_orderly, ..Self::default() };
        for (free, &(other, _)) in springs.others.iter_mut().zip(tied) {
            (*free, springs.count) = (other as u32, springs.count + 1);
        }
        springs
    }

    /// The velocity that they ask of their member. `errors` are all members' offsets from their slots.
    pub fn pull(&self, member: usize, errors: &[DVec2], spacing: f64, stiffness: f64) -> DVec2 {
        let own = errors[member];
        let pull = |other: usize| {
            let share = errors[other].length_squared()
                / (own.length_squared() + errors[other].length_squared() + 1e-12);
            (errors[other] - own) * grip(errors[other] - own, spacing) * share * share
        };
        self.others().map(pull).sum::<DVec2>() * (STIFFEST * stiffness / (1.0 + stiffness))
    }

    /// Those whose springs have not let go.
    pub fn holding(
        &self,
        member: usize,
        errors: &[DVec2],
        spacing: f64,
    ) -> impl Iterator<Item = usize> {
        self.others().filter(move |&other| grip(errors[other] - errors[member], spacing) > 0.0)
    }

    fn others(&self) -> impl Iterator<Item = usize> {
        self.others[..self.count.into()].iter().map(|&other| other as usize)
    }
}

/// From 1 for a spring that fits, to 0 for one that has let go.
fn grip(strain: DVec2, spacing: f64) -> f64 {
    let (slips, lets_go) = (SLIPS * spacing, LETS_GO * spacing);
    if strain.length_squared() < slips * slips {
        return 1.0;
    }
    1.0 - plane::ease((strain.length() - slips) / (lets_go - slips))
}
