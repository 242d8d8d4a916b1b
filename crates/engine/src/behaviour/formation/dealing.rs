//! Deals slots out to members, a little in each step, so that their paths are short and do not cross.

use std::collections::HashMap;

use muster_geom::assignment::{self, Auction};
use muster_geom::{Bounds, DVec2};
use serde::{Deserialize, Serialize};

use crate::spec::Part;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Dealing {
    /// By member, the index of its slot: a guess at first.
    pub dealt: Vec<usize>,
    /// Each role's members, their slots, and their auction.
    auctions: Vec<(Vec<usize>, Vec<usize>, Auction)>,
}

impl Dealing {
    /// Members are at `points`, and the `slots` of the formation's frame lie at `places`.
    pub fn new(
        points: &[DVec2],
        roles: &[Option<Part>],
        [slots, places]: [&[DVec2]; 2],
        spacing: f64,
    ) -> Self {
        let mut dealing = Self { dealt: vec![0; points.len()], auctions: Vec::new() };
        let mut parts: Vec<Option<Part>> = roles.iter().copied().filter(Option::is_some).collect();
        parts.sort_unstable();
        parts.dedup();
        let (mut free, extent): (Vec<usize>, _) =
            ((0..slots.len()).collect(), Bounds::of(slots.iter().copied()));
        for part in parts.into_iter().chain([None]) {
            let members: Vec<usize> =
                (0..points.len()).filter(|&member| roles[member] == part).collect();
            part.into_iter().for_each(|part| {
                free.sort_by(|&a, &b| {
                    part.rank(slots[a], extent).total_cmp(&part.rank(slots[b], extent))
                })
            });
            let own: Vec<usize> = free.drain(..members.len()).collect();
            let [from, to] = [(&members, points), (&own, places)]
                .map(|(indices, all)| indices.iter().map(|&index| all[index]).collect::<Vec<_>>());
            let obvious = each_to_its_own(&from, &to, spacing);
            let is_settled = obvious.is_some();
            dealing.note(
                &members,
                &own,
                &obvious.unwrap_or_else(|| assignment::assign_roughly(&from, &to)),
            );
            if !is_settled {
                dealing.auctions.push((
                    members,
                    own,
                    Auction::new(&from, &to, 2e-3 * spacing * spacing),
                ));
            }
        }
        dealing
    }

    /// Takes at most about this many more bids. Tells whether all is dealt.
    pub fn run(&mut self, bids: usize) -> bool {
        if let Some((members, own, auction)) =
            self.auctions.pop_if(|(.., auction)| auction.run(bids))
        {
            self.note(&members, &own, &auction.assigned_slots());
        }
        self.auctions.is_empty()
    }

    fn note(&mut self, members: &[usize], own: &[usize], picks: &[u32]) {
        members
            .iter()
            .zip(picks)
            .for_each(|(&member, &pick)| self.dealt[member] = own[pick as usize]);
    }
}

/// For each point its place, if each is all but on one of its own, as after facing about.
fn each_to_its_own(points: &[DVec2], places: &[DVec2], spacing: f64) -> Option<Vec<u32>> {
    let is_on = |point: DVec2, place: DVec2| point.distance(place) < 0.2 * spacing;
    // Ranks that stand as they were laid out need no search.
    if points.iter().zip(places).all(|(&point, &place)| is_on(point, place)) {
        return Some((0..points.len() as u32).collect());
    }
    let cell =
        |point: DVec2| (point / (0.4 * spacing)).floor().to_array().map(|index| index as i64);
    let mut free: HashMap<[i64; 2], u32> =
        places.iter().map(|&place| cell(place)).zip(0..).collect();
    let take = |&point: &DVec2| {
        let cells = Bounds::of([point]).grown(0.2 * spacing).corners().map(cell);
        let is_near = |key: &[i64; 2]| {
            free.get(key).is_some_and(|&index| is_on(point, places[index as usize]))
        };
        let key = cells.into_iter().find(is_near)?;
        free.remove(&key)
    };
    points.iter().map(take).collect()
}
