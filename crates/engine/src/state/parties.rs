//! The parties in which a crowd walks. They follow from the members' seeds, so nothing is stored.

use std::ops::Range;

use muster_geom::Random;

use super::context::Context;
use crate::spec::Settings;

/// Keeps the random numbers for a party's size apart from its first member's others.
const SIZE_STREAM: u64 = 24;
/// Members are dealt into parties in runs as long as this many of the largest party.
const PARTIES_PER_RUN: u64 = 6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parties {
    first_seed: u64,
    sizes: [u64; 2],
}

impl Parties {
    /// None for a group whose members walk alone.
    pub fn of(settings: &Settings, first_seed: u64) -> Option<Self> {
        let sizes = settings.party.map(|party| [party.low as u64, party.high as u64])?;
        (sizes[1] > 1).then_some(Self { first_seed, sizes })
    }

    /// The seeds of the party of the member with this seed.
    pub fn seeds_with(self, seed: u64) -> Range<u64> {
        let [low, high] = self.sizes;
        let Some(number) = seed.checked_sub(self.first_seed) else { return seed..seed + 1 };
        let mut start = seed - number % (PARTIES_PER_RUN * high);
        let end = start + PARTIES_PER_RUN * high;
        loop {
            let leaves_whole_parties = |size: &u64| {
                (end - start)
                    .checked_sub(*size)
                    .is_some_and(|rest| rest.div_ceil(high) * low <= rest)
            };
            let drawn = Random::keyed(&[start, SIZE_STREAM]).below((high - low + 1) as usize);
            let sizes = (low + drawn as u64..=high).chain(low..=high);
            let next = start + sizes.into_iter().find(leaves_whole_parties).unwrap_or(1);
            if seed < next {
                return start..next;
            }
            start = next;
        }
    }
}

impl<'a> Context<'a> {
    /// The rows of those who stand in the agent's party; none if it walks alone.
    pub fn party_of(&self, row: usize) -> Option<&'a [usize]> {
        let group = self.groups.get(self.agents.group(row)).ok()?;
        let seeds =
            Parties::of(&group.settings, group.first_seed)?.seeds_with(self.agents.seed(row));
        let (earlier, later) = group.members.split_at(group.members.binary_search(&row).ok()?);
        let is_mate = |&&other: &&usize| seeds.contains(&self.agents.seed(other));
        let first = earlier.len() - earlier.iter().rev().take_while(is_mate).count();
        Some(&group.members[first..earlier.len() + later.iter().take_while(is_mate).count()])
    }
}
