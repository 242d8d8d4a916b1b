//! Formations keep out of each other's way.
//!
//! Where the sweeps of two overlap, one goes first, and the other stays clear of the ground that the
//! first has yet to cover. The waits never close a circle, so some formation always marches. A
//! formation plans round one that stands, or that it cannot wait for.

use super::overlaps::{Overlap, Overlaps};
use super::participant::Participant;
use super::passing::HEAD_ON_COSINE;
use super::sweep::{Entry, EntryCursor};
use super::waits::Waits;
use crate::path::Resort;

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

#[derive(Clone, Debug, Default)]
pub(super) struct Traffic {
    overlaps: Overlaps,
    waits: Waits,
}

/// The outline that a formation is at, and the last that it reaches before it can halt.
#[derive(Clone, Copy)]
struct Progress {
    now: usize,
    soon: usize,
}

/// An overlap that both formations have yet to leave.
struct Conflict {
    pair: [usize; 2],
    spacing: f64,
    /// For each, its first outline that the other has not released.
    entries: [Entry; 2],
    /// The same for being in the other's way; only found for a decision.
    touching: Option<[Entry; 2]>,
}

impl Traffic {
    /// Sets where each formation has to halt. `all` is in the order of the ids.
    pub fn direct(&mut self, all: &mut [Participant<'_>], is_decision_due: bool) {
        all.iter_mut().for_each(|it| it.formation.halt_clock = None);
        if all.len() < 2 || !all.iter().any(|it| it.is_under_way) {
            return;
        }
        let is_changed = all.iter_mut().map(Participant::renew_sweep).fold(false, |a, b| a | b);
        let is_deciding = is_decision_due || is_changed;
        self.overlaps.update(all, WAITING_GAP_SPACINGS);
        let progress: Vec<Progress> = all.iter().map(Progress::of).collect();
        let conflicts = (self.overlaps.all.iter_mut())
            .filter_map(|overlap| Conflict::of(overlap, all, &progress, is_deciding));
        let conflicts: Vec<Conflict> = conflicts.collect();
        if is_deciding {
            decide(all, &conflicts, &mut self.waits);
        }
        for conflict in &conflicts {
            for side in [0, 1] {
                let (other, waiter) =
                    (all[conflict.pair[1 - side]].id, &mut all[conflict.pair[side]]);
                if waiter.formation.awaited.contains(&other) {
                    waiter.halt_before(conflict.entries[side].outline);
                }
            }
        }
    }
}

impl Progress {
    fn of(it: &Participant<'_>) -> Self {
        Self { now: it.outline_in(0.0), soon: it.outline_in(BRAKING_SECONDS * it.formation.pace) }
    }
}

/// Those that are in another's way go first, and of the rest the nearer does.
fn decide(all: &mut [Participant<'_>], conflicts: &[Conflict], waits: &mut Waits) {
    for conflict in conflicts {
        if let Ok([a, b]) = all.get_disjoint_mut(conflict.pair) {
            a.pass_head_on(b);
        }
    }
    (0..all.len()).for_each(|index| Participant::forget_bypassed(all, index));
    let open = conflicts
        .iter()
        .filter_map(|it| Some((it, it.are_in_the_way(all)?)))
        .filter(|(it, in_way)| it.needs_order(all, *in_way));
    let mut open: Vec<_> = open.map(|(it, in_way)| (it, in_way, it.seconds(all))).collect();
    let urgency = |(_, in_way, seconds): &(_, [bool; 2], [f64; 2])| {
        if in_way[0] || in_way[1] { f64::MIN } else { seconds[0].min(seconds[1]) }
    };
    open.sort_by(|a, b| urgency(a).total_cmp(&urgency(b)));
    all.iter_mut().for_each(|it| it.formation.awaited.clear());
    waits.clear(all.len());
    for (conflict, in_way, seconds) in open {
        conflict.resolve(all, in_way, seconds, waits);
    }
}

impl Conflict {
    #[inline]
    fn of(
        overlap: &mut Overlap,
        all: &[Participant<'_>],
        progress: &[Progress],
        is_deciding: bool,
    ) -> Option<Self> {
        let Overlap { pair, spacing, ref mut waiting, ref mut touching } = *overlap;
        let (a, b) = (&all[pair[0]], &all[pair[1]]);
        if !((a.is_under_way || b.is_under_way) && a.shares_storey(b)) || a.is_in_battle_with(b) {
            return None;
        }
        let ((own, at), (theirs, their_at)) =
            ((a.sweep()?, progress[pair[0]]), (b.sweep()?, progress[pair[1]]));
        let seek = |cursors: &mut [EntryCursor; 2], gap: f64| {
            Some([
                cursors[0].seek([own, theirs], [at.now, their_at.soon], gap * spacing)?,
                cursors[1].seek([theirs, own], [their_at.now, at.soon], gap * spacing)?,
            ])
        };
        let entries = seek(waiting, WAITING_GAP_SPACINGS)?;
        let touching = if is_deciding { seek(touching, MIN_GAP_SPACINGS) } else { None };
        Some(Self { pair, spacing, entries, touching })
    }

    /// For each, the seconds until it enters the overlap. One that has been waiting counts as later.
    fn seconds(&self, all: &[Participant<'_>]) -> [f64; 2] {
        [0, 1].map(|side| {
            let (own, other) = (&all[self.pair[side]], &all[self.pair[1 - side]]);
            let has_waited = own.formation.awaited.contains(&other.id);
            own.seconds_to(self.entries[side].outline)
                + if has_waited { MIN_OVERTAKING_SECONDS } else { 0.0 }
        })
    }

    /// For each, whether it is in the other's sweep or cannot halt before. None if they only come near.
    fn are_in_the_way(&self, all: &[Participant<'_>]) -> Option<[bool; 2]> {
        let entries = self.touching?;
        let is_in_the_way = |side: usize| {
            let own = &all[self.pair[side]];
            own.seconds_to(entries[side].outline) <= BRAKING_SECONDS * own.formation.pace
        };
        Some([is_in_the_way(0), is_in_the_way(1)])
    }

    fn needs_order(&self, all: &[Participant<'_>], in_way: [bool; 2]) -> bool {
        let (a, b) = (&all[self.pair[0]], &all[self.pair[1]]);
        if !(a.is_under_way && b.is_under_way) {
            return true;
        }
        let direction = |it: &Participant<'_>, index: usize| {
            it.velocity_in(it.seconds_to(index)).normalize_or_zero()
        };
        let Entry { outline, release } = self.entries[0];
        let is_head_on = a.may_oppose(b)
            && direction(a, outline).dot(direction(b, release - 1)) < HEAD_ON_COSINE;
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
        } else if self.ends_in_the_way(&all[first], &all[waiter]) {
            Participant::bypass(all, waiter, first, true);
        }
    }

    /// Whether `first` ends its march near ground that `waiter` has yet to cover.
    fn ends_in_the_way(&self, first: &Participant<'_>, waiter: &Participant<'_>) -> bool {
        first.sweep().filter(|it| it.is_whole).zip(waiter.sweep()).is_some_and(|(own, theirs)| {
            let from = [own.len().saturating_sub(1), waiter.outline_in(0.0)];
            own.entry(theirs, from, WAITING_GAP_SPACINGS * self.spacing).is_some()
        })
    }
}
