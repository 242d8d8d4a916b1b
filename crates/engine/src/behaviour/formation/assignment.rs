//! Assigns slots to members, a little in each step, so that their paths are short and do not cross.

use std::collections::HashMap;

use muster_geom::assignment::{self, Auction};
use muster_geom::{Bounds, DVec2};
use serde::{Deserialize, Serialize};

use crate::spec::Part;

/// A member this near to a slot takes that slot without an auction.
const ON_SLOT_SPACINGS: f64 = 0.2;
/// The cell size of the grid in which such slots are looked up.
const GRID_CELL_SPACINGS: f64 = 0.4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SlotAssignment {
    /// The index of each member's slot: a guess until the auctions end.
    pub slot_of_member: Vec<usize>,
    /// Each role's members, their slots, and their auction.
    auctions: Vec<(Vec<usize>, Vec<usize>, Auction)>,
    /// The next run's bids have been taken already.
    is_ahead: bool,
}

impl SlotAssignment {
    /// `points` are the members' positions. `slots` are in the formation's frame, and `slot_points`
    /// are the same slots in the world.
    pub fn new(
        points: &[DVec2],
        roles: &[Option<Part>],
        [slots, slot_points]: [&[DVec2]; 2],
        spacing: f64,
    ) -> Self {
        let mut assignment =
            Self { slot_of_member: vec![0; points.len()], auctions: Vec::new(), is_ahead: false };
        let mut parts: Vec<Option<Part>> = roles.iter().copied().filter(Option::is_some).collect();
        parts.sort_unstable();
        parts.dedup();
        let (mut free_slots, extent): (Vec<usize>, _) =
            ((0..slots.len()).collect(), Bounds::of(slots.iter().copied()));
        for part in parts.into_iter().chain([None]) {
            let members: Vec<usize> =
                (0..points.len()).filter(|&member| roles[member] == part).collect();
            part.into_iter().for_each(|part| {
                free_slots.sort_by(|&a, &b| {
                    part.rank(slots[a], extent).total_cmp(&part.rank(slots[b], extent))
                })
            });
            let role_slots: Vec<usize> = free_slots.drain(..members.len()).collect();
            let [from, to] = [(&members, points), (&role_slots, slot_points)]
                .map(|(indices, all)| indices.iter().map(|&index| all[index]).collect::<Vec<_>>());
            let trivial = match_coincident(&from, &to, spacing);
            let is_settled = trivial.is_some();
            assignment.record(
                &members,
                &role_slots,
                &trivial.unwrap_or_else(|| assignment::assign_roughly(&from, &to)),
            );
            if !is_settled {
                assignment.auctions.push((
                    members,
                    role_slots,
                    Auction::new(&from, &to, 2e-3 * spacing * spacing),
                ));
            }
        }
        assignment
    }

    /// Runs about this many more bids, and tells whether the assignment is complete.
    pub fn run(&mut self, bids: usize) -> bool {
        if !std::mem::take(&mut self.is_ahead) {
            self.bid(bids);
        }
        self.auctions.is_empty()
    }

    /// Does the work of the next run now.
    pub fn run_ahead(&mut self, bids: usize) {
        if !std::mem::replace(&mut self.is_ahead, true) {
            self.bid(bids);
        }
    }

    fn bid(&mut self, bids: usize) {
        if let Some((members, role_slots, auction)) =
            self.auctions.pop_if(|(.., auction)| auction.run(bids))
        {
            self.record(&members, &role_slots, &auction.assigned_slots());
        }
    }

    fn record(&mut self, members: &[usize], role_slots: &[usize], picks: &[u32]) {
        members
            .iter()
            .zip(picks)
            .for_each(|(&member, &pick)| self.slot_of_member[member] = role_slots[pick as usize]);
    }

    /// Whether an assignment that was read from a snapshot fits this many members and slots.
    pub fn is_sound(&self, member_count: usize, slot_count: usize) -> bool {
        let are_below = |indices: &[usize], count: usize| indices.iter().all(|&it| it < count);
        self.slot_of_member.len() >= member_count
            && are_below(&self.slot_of_member, slot_count)
            && self.auctions.iter().all(|(members, slots, auction)| {
                are_below(members, self.slot_of_member.len())
                    && are_below(slots, slot_count)
                    && auction.is_sound(slots.len())
            })
    }
}

/// Each point's slot, if every point already lies on a slot of its own, as after facing about.
fn match_coincident(points: &[DVec2], slot_points: &[DVec2], spacing: f64) -> Option<Vec<u32>> {
    let is_on =
        |point: DVec2, slot_point: DVec2| point.distance(slot_point) < ON_SLOT_SPACINGS * spacing;
    // Members that stand in the order of the slots need no search.
    if points.iter().zip(slot_points).all(|(&point, &slot_point)| is_on(point, slot_point)) {
        return Some((0..points.len() as u32).collect());
    }
    let cell = |point: DVec2| {
        (point / (GRID_CELL_SPACINGS * spacing)).floor().to_array().map(|index| index as i64)
    };
    let mut free_slots: HashMap<[i64; 2], u32> =
        slot_points.iter().map(|&slot_point| cell(slot_point)).zip(0..).collect();
    let take = |&point: &DVec2| {
        let cells = Bounds::of([point]).grown(ON_SLOT_SPACINGS * spacing).corners().map(cell);
        let is_near = |key: &[i64; 2]| {
            free_slots.get(key).is_some_and(|&index| is_on(point, slot_points[index as usize]))
        };
        let key = cells.into_iter().find(is_near)?;
        free_slots.remove(&key)
    };
    points.iter().map(take).collect()
}

#[cfg(test)]
mod tests {
    use muster_geom::Random;

    use super::*;

    #[test]
    fn bids_taken_ahead_change_no_run() {
        let (mut random, area) = (Random::keyed(&[1]), Bounds::of([DVec2::ZERO]).grown(9.0));
        let [points, slots] = [(); 2].map(|()| [(); 100].map(|()| random.inside(area)));
        let mut plain = SlotAssignment::new(&points, &[None; 100], [&slots, &slots], 1.0);
        let mut early = plain.clone();
        while !plain.run(50) {
            assert!(!early.run(50));
            early.run_ahead(50);
            early.run_ahead(50);
        }
        assert!(early.run(50));
        assert_eq!(early.slot_of_member, plain.slot_of_member);
    }
}
