//! The edges of the members' Delaunay triangulation, as springs.
//!
//! A spring holds the offset between two slots, not just their distance. Springs on length alone
//! let a block fold, or hang it on an obstacle. A spring pulls the member that is nearer to its
//! slot: pulling the other would hold that member against whatever it is stepping round.

use muster_geom::voronoi::Cell;
use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

/// Springs connect only members whose slots are within this distance.
const MAX_LENGTH_SPACINGS: f64 = 1.8;
/// A spring starts to weaken at the first strain, and exerts no pull from the second.
const SLIP_STRAIN_SPACINGS: f64 = 0.5;
const RELEASE_STRAIN_SPACINGS: f64 = 1.2;
/// A spring's pull approaches this rate as the stiffness rises. Members' acceleration is limited,
/// so a higher rate would make the formation oscillate.
const MAX_PULL_PER_SECOND: f64 = 2.5;

/// One member's springs. Each member finds its own from its Voronoi cell in its review step, so the
/// triangulation is spread over several steps.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Springs {
    others: [u32; 8],
    count: u8,
    /// The springs were connected with the member near its slot, and need not be connected again.
    pub are_settled: bool,
}

impl Springs {
    /// Each neighbour comes with its index, and its offset in the world and in the shape.
    pub fn connect(neighbours: &[(usize, [DVec2; 2])], spacing: f64, are_settled: bool) -> Self {
        let mut cell = Cell::disc(DVec2::ZERO, spacing);
        neighbours.iter().for_each(|&(_, [offset, _])| cell.clip_at_bisector(DVec2::ZERO, offset));
        let connected = neighbours.iter().filter(|(_, [offset, rest_offset])| {
            cell.borders(DVec2::ZERO, *offset)
                && rest_offset.length() < MAX_LENGTH_SPACINGS * spacing
        });
        let mut springs = Self { are_settled, ..Self::default() };
        for (entry, &(other, _)) in springs.others.iter_mut().zip(connected) {
            (*entry, springs.count) = (other as u32, springs.count + 1);
        }
        springs
    }

    /// The velocity that the springs add to their member's. `slot_errors` holds every member's
    /// offset from its slot.
    #[inline]
    pub fn pull(
        &self,
        member: usize,
        slot_errors: &[DVec2],
        spacing: f64,
        stiffness: f64,
    ) -> DVec2 {
        let own_error = slot_errors[member];
        let pull = |other: usize| {
            let share = slot_errors[other].length_squared()
                / (own_error.length_squared() + slot_errors[other].length_squared() + 1e-12);
            (slot_errors[other] - own_error)
                * grip(slot_errors[other] - own_error, spacing)
                * share
                * share
        };
        self.others().map(pull).sum::<DVec2>()
            * (MAX_PULL_PER_SECOND * stiffness / (1.0 + stiffness))
    }

    /// The neighbours whose springs still pull.
    pub fn engaged(
        &self,
        member: usize,
        slot_errors: &[DVec2],
        spacing: f64,
    ) -> impl Iterator<Item = usize> {
        self.others()
            .filter(move |&other| grip(slot_errors[other] - slot_errors[member], spacing) > 0.0)
    }

    /// Whether springs that were read from a snapshot lead to some of this many members.
    pub fn are_sound(&self, member_count: usize) -> bool {
        usize::from(self.count) <= self.others.len()
            && self.others().all(|other| other < member_count)
    }

    #[inline]
    fn others(&self) -> impl Iterator<Item = usize> {
        self.others[..self.count.into()].iter().map(|&other| other as usize)
    }
}

/// A spring's strength: from 1 under little strain, to 0 once the spring has released.
#[inline]
fn grip(strain: DVec2, spacing: f64) -> f64 {
    let (slip_strain, release_strain) =
        (SLIP_STRAIN_SPACINGS * spacing, RELEASE_STRAIN_SPACINGS * spacing);
    if strain.length_squared() < slip_strain * slip_strain {
        return 1.0;
    }
    1.0 - plane::ease((strain.length() - slip_strain) / (release_strain - slip_strain))
}
