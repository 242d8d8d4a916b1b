//! Formations keep out of each other's way.
//!
//! Where the sweeps of two overlap, one goes first, and the other stays clear of the ground that the
//! first has yet to cover. The waits never close a circle, so some formation always marches. A
//! formation plans round one that stands, or that it cannot wait for.

use std::collections::BTreeMap;

use muster_geom::Bounds;

use super::participant::Participant;
use super::passing::HEAD_ON_COSINE;
use crate::path::Resort;
use crate::types::GroupId;

/// Who goes first is decided once in this many steps, and where the others halt more often.
pub(super) const STEPS_PER_DECISION: u64 = 15;
pub(super) const STEPS_PER_HALT_UPDATE: u64 = 3;
/// A formation waits this far from another's sweep, measured between their outer slots.
const WAITING_GAP_SPACINGS: f64 = 0.95;
/// A formation that is this near to another's sweep is in its way.
const MIN_GAP_SPACINGS: f64 = 0.55;
/// A formation at full pace cannot halt within this time.
const BRAKING_SECONDS: f64 = 0.4;
/// A waiting formation takes the lead only if it is nearer to the overlap by this time.
const MIN_OVERTAKING_SECONDS: f64 = 2.0;
/// Two that are farther apart than this many times their joint size may yet pass side by side.
const MEETING_SIZES: f64 = 1.5;

/// The overlaps of the formations' sweeps. They follow from the sweeps, and so are not stored.
#[derive(Clone, Debug, Default)]
pub(super) struct Traffic {
    overlaps: BTreeMap<[GroupId; 2], Overlap>,
}

/// For each of two formations, the [releases](super::sweep::Sweep::releases) of its outlines by the other.
#[derive(Clone, Debug)]
struct Overlap {
    waiting: [Vec<u16>; 2],
    touching: [Vec<u16>; 2],
}

/// An overlap that both formations have yet to leave.
struct Conflict<'a> {
    pair: [usize; 2],
    overlap: &'a Overlap,
    /// For each, its first outline that the other has not released.
    entries: [usize; 2],
}

/// Who waits for whom, by their indices.
struct Waits(Vec<Vec<usize>>);

impl Waits {
    /// Makes `waiter` wait for `awaited`, unless that would close a circle.
    fn try_add(&mut self, waiter: usize, awaited: usize) -> bool {
        let (mut open, mut is_seen) = (vec![awaited], vec![false; self.0.len()]);
        while let Some(index) = open.pop() {
            open.extend(
                self.0[index].iter().filter(|&&it| !std::mem::replace(&mut is_seen[it], true)),
            );
        }
        self.0[waiter].extend((!is_seen[waiter]).then_some(awaited));
        !is_seen[waiter]
    }
}

impl Traffic {
    /// Sets where each formation has to halt. `all` is in the order of the ids.
    pub fn direct(&mut self, all: &mut [Participant<'_>], is_decision_due: bool) {
        all.iter_mut().for_each(|it| it.formation.halt_clock = None);
        if all.len() < 2 || !all.iter().any(|it| it.is_under_way) {
            return;
        }
        let is_changed = all.iter_mut().map(Participant::renew_sweep).fold(false, |a, b| a | b);
        self.update_overlaps(all);
        let index_of = |id: GroupId| all.binary_search_by_key(&id, |it| it.id).ok();
        let conflicts = self.overlaps.iter().filter_map(|(&[a, b], overlap)| {
            Conflict::of([index_of(a)?, index_of(b)?], overlap, all)
        });
        let conflicts: Vec<Conflict<'_>> = conflicts.collect();
        if is_decision_due || is_changed {
            decide(all, &conflicts);
        }
        for conflict in &conflicts {
            for side in [0, 1] {
                let (other, waiter) =
                    (all[conflict.pair[1 - side]].id, &mut all[conflict.pair[side]]);
                if waiter.formation.awaited.contains(&other) {
                    waiter.halt_before(conflict.entries[side]);
                }
            }
        }
    }

    fn update_overlaps(&mut self, all: &mut [Participant<'_>]) {
        let are_new: Vec<bool> = all.iter_mut().map(Participant::fill_sweep).collect();
        if !are_new.contains(&true) {
            return;
        }
        let is_kept = |id: &GroupId| {
            all.binary_search_by_key(id, |it| it.id).is_ok_and(|index| !are_new[index])
        };
        self.overlaps.retain(|pair, _| pair.iter().all(is_kept));
        let bounds: Vec<Bounds> =
            all.iter().map(|it| it.sweep().map_or(Bounds::EMPTY, |it| it.bounds())).collect();
        for (second, b) in all.iter().enumerate() {
            for (first, a) in all[..second]
                .iter()
                .enumerate()
                .filter(|&(first, _)| are_new[first] || are_new[second])
            {
                let spacing = a.formation.layout.spacing.max(b.formation.layout.spacing);
                let is_near =
                    bounds[first].grown(WAITING_GAP_SPACINGS * spacing).touches(bounds[second]);
                let Some((own, theirs)) = a.sweep().zip(b.sweep()).filter(|_| is_near) else {
                    continue;
                };
                let releases = |gap: f64| {
                    [own.releases(theirs, gap * spacing), theirs.releases(own, gap * spacing)]
                };
                let waiting = releases(WAITING_GAP_SPACINGS);
                if waiting[0].iter().any(|&release| release > 0) {
                    self.overlaps.insert(
                        [a.id, b.id],
                        Overlap { waiting, touching: releases(MIN_GAP_SPACINGS) },
                    );
                }
            }
        }
    }
}

/// Those that are in another's way go first, and of the rest the nearer does.
fn decide(all: &mut [Participant<'_>], conflicts: &[Conflict<'_>]) {
    for conflict in conflicts {
        if let Ok([a, b]) = all.get_disjoint_mut(conflict.pair) {
            a.pass_head_on(b);
        }
    }
    (0..all.len()).for_each(|index| Participant::forget_bypassed(all, index));
    let open = conflicts
        .iter()
        .map(|it| (it, it.are_in_the_way(all)))
        .filter(|(it, in_way)| it.needs_order(all, *in_way));
    let mut open: Vec<_> = open.map(|(it, in_way)| (it, in_way, it.seconds(all))).collect();
    let urgency = |(_, in_way, seconds): &(_, [bool; 2], [f64; 2])| {
        if in_way.contains(&true) { f64::MIN } else { seconds[0].min(seconds[1]) }
    };
    open.sort_by(|a, b| urgency(a).total_cmp(&urgency(b)));
    all.iter_mut().for_each(|it| it.formation.awaited.clear());
    let mut waits = Waits(vec![Vec::new(); all.len()]);
    for (conflict, in_way, seconds) in open {
        conflict.resolve(all, in_way, seconds, &mut waits);
    }
}

/// Each formation's first outline from now on that the other has yet to release.
fn entries(
    pair: [usize; 2],
    releases: &[Vec<u16>; 2],
    all: &[Participant<'_>],
) -> Option<[usize; 2]> {
    let now = pair.map(|index| all[index].outline_now());
    let soon = pair.map(|index| all[index].outline_in(BRAKING_SECONDS * all[index].formation.pace));
    let entry = |side: usize| {
        (now[side]..releases[side].len())
            .find(|&index| usize::from(releases[side][index]) > soon[1 - side])
    };
    Some([entry(0)?, entry(1)?])
}

impl<'a> Conflict<'a> {
    fn of(pair: [usize; 2], overlap: &'a Overlap, all: &[Participant<'_>]) -> Option<Self> {
        let [a, b] = pair.map(|index| &all[index]);
        let is_live = (a.is_under_way || b.is_under_way) && a.shares_storey(b);
        Some(Self {
            pair,
            overlap,
            entries: is_live.then(|| entries(pair, &overlap.waiting, all))??,
        })
    }

    /// For each, the seconds until it enters the overlap. One that has been waiting counts as later.
    fn seconds(&self, all: &[Participant<'_>]) -> [f64; 2] {
        [0, 1].map(|side| {
            let (own, other) = (&all[self.pair[side]], &all[self.pair[1 - side]]);
            let has_waited = own.formation.awaited.contains(&other.id);
            own.seconds_to(self.entries[side])
                + if has_waited { MIN_OVERTAKING_SECONDS } else { 0.0 }
        })
    }

    /// For each, whether it is in the other's sweep or cannot halt before. None if they only come near.
    fn are_in_the_way(&self, all: &[Participant<'_>]) -> [bool; 2] {
        let entries = entries(self.pair, &self.overlap.touching, all);
        [0, 1].map(|side| {
            let own = &all[self.pair[side]];
            entries.is_some_and(|entries| {
                own.seconds_to(entries[side]) <= BRAKING_SECONDS * own.formation.pace
            })
        })
    }

    fn needs_order(&self, all: &[Participant<'_>], in_way: [bool; 2]) -> bool {
        let ([a, b], now) =
            (self.pair.map(|index| &all[index]), self.pair.map(|index| all[index].outline_now()));
        if entries(self.pair, &self.overlap.touching, all).is_none() {
            return false;
        }
        if !(a.is_under_way && b.is_under_way) {
            return true;
        }
        let their_last =
            usize::from(self.overlap.waiting[0][self.entries[0]]).saturating_sub(1).max(now[1]);
        let direction = |it: &Participant<'_>, index: usize| {
            it.velocity_in(it.seconds_to(index)).normalize_or_zero()
        };
        let is_head_on =
            direction(a, self.entries[0]).dot(direction(b, their_last)) < HEAD_ON_COSINE;
        let distance = a.formation.frame.pose.centre.distance(b.formation.frame.pose.centre);
        let may_yet_pass =
            (is_head_on || in_way == [true; 2]) && distance > MEETING_SIZES * (a.size() + b.size());
        let are_passing = a.is_passing(b)
            && !a.formation.is_held
            && !b.formation.is_held
            && !a.will_touch(b, MIN_GAP_SPACINGS);
        !(may_yet_pass || are_passing)
    }

    fn resolve(
        &self,
        all: &mut [Participant<'_>],
        in_way: [bool; 2],
        seconds: [f64; 2],
        waits: &mut Waits,
    ) {
        if let Some(side) = (0..2).find(|&side| !all[self.pair[side]].is_under_way) {
            return Participant::bypass(all, self.pair[1 - side], self.pair[side], false);
        }
        // In a tie the older group goes first.
        let later = usize::from(seconds[1] >= seconds[0] - 1e-6);
        // A patrol that is always in the way has to stand for one that has waited long.
        let is_starved = |side: usize| {
            all[self.pair[side]].formation.wait.calls_for(Resort::SkipStop)
                && all[self.pair[1 - side]].is_endless
        };
        let starved = [later, 1 - later].into_iter().find(|&side| is_starved(side));
        let mut try_wait = |&side: &usize| {
            starved != Some(side) && waits.try_add(self.pair[side], self.pair[1 - side])
        };
        let can_wait =
            [later, 1 - later].into_iter().filter(|&side| !in_way[side]).find(&mut try_wait);
        let Some(side) = can_wait.or_else(|| [later, 1 - later].into_iter().find(try_wait)) else {
            return;
        };
        let (waiter, first) = (self.pair[side], self.pair[1 - side]);
        let awaited = all[first].id;
        all[waiter].formation.awaited.push(awaited);
        if can_wait.is_none() {
            // Each is in the other's way, perhaps by way of others. One stands, and the other goes round.
            Participant::bypass(all, first, waiter, false);
        } else if all[first].sweep().is_some_and(|it| it.is_whole)
            && self.overlap.waiting[1 - side]
                .last()
                .is_some_and(|&release| usize::from(release) > all[waiter].outline_now())
        {
            Participant::bypass(all, waiter, first, true);
        }
    }
}
