//! The members of a group who are yet to enter, at once or in a stream.

use std::sync::Arc;

use muster_geom::Random;
use muster_geom::check::TIME_TOLERANCE_SECONDS;
use serde::{Deserialize, Serialize};

use super::orders::IssuedOrder;
use super::parties::Parties;
use crate::spec::Group;
use crate::types::MOST_AGENTS;

/// Keeps the random numbers for an agent's time of entry apart from its other random numbers.
const ENTRY_TIME_STREAM: u64 = 4;
/// A member of a stream enters late by up to this share of the interval between two members.
const MAX_DELAY_SHARE: f64 = 0.8;
/// The pause after members found no room to enter.
const RETRY_SECONDS: f64 = 0.25;
/// A stream walks like a crowd of as many members as enter in this time.
const CROWD_SECONDS: f64 = 10.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Spawner {
    pub spec: Group,
    /// When the first member is due, in seconds.
    pub start: f64,
    /// No member tries to enter before this time, in seconds.
    pub next_try: f64,
    pub entered: usize,
    /// The last order that the whole group got. Each new member takes it up.
    #[serde(with = "muster_store::shared")]
    pub order: Option<Arc<IssuedOrder>>,
}

impl Spawner {
    /// None if the group enters at once. A time of 0 is the very start, even of a pre-roll.
    pub fn of(spec: &Group, time: f64) -> Option<Box<Self>> {
        let start = spec.from.filter(|&from| from > 0.0).map_or(time, |from| from.max(time));
        (start > time || spec.rate.is_some()).then(|| {
            Box::new(Self { spec: spec.clone(), start, next_try: start, entered: 0, order: None })
        })
    }

    /// Whether a spawner from a snapshot is of a valid group, and has not let in too many.
    pub fn is_sound(&self) -> bool {
        let listed = self.spec.positions.as_ref().map(Vec::len);
        self.spec.check(MOST_AGENTS).is_ok()
            && self.order.iter().all(|order| order.is_sound())
            && self.entered <= self.spec.count.or(listed).unwrap_or(usize::MAX / 2)
            && listed.is_none_or(|listed| listed == self.spec.size())
    }

    /// How many members are yet to enter; none for a stream without a count.
    pub fn remaining(&self) -> Option<usize> {
        let is_counted =
            self.spec.rate.is_none() || self.spec.count.is_some() || self.spec.positions.is_some();
        is_counted.then(|| self.spec.size().saturating_sub(self.entered))
    }

    /// Whether no step that started before this time would have let a member in.
    pub fn starts_after(&self, time: f64) -> bool {
        self.start > time - TIME_TOLERANCE_SECONDS
    }

    pub fn has_ended(&self, time: f64) -> bool {
        self.spec.until.is_some_and(|until| time >= until)
    }

    pub fn retry_after(&mut self, time: f64) {
        self.next_try = time + RETRY_SECONDS;
    }

    /// By how many seconds the next member is overdue.
    pub fn delay(&self, time: f64) -> f64 {
        let turn =
            self.spec.rate.map_or(0.0, |rate| (self.entered as f64 + MAX_DELAY_SHARE) / rate);
        (time - self.start - turn).max(0.0)
    }

    /// The size of the crowd that a stream's members walk like; 0 if the group is no stream.
    pub fn crowd_size(&self) -> usize {
        let total = self.remaining().map_or(usize::MAX, |remaining| remaining + self.entered);
        self.spec.rate.map_or(0, |rate| ((rate * CROWD_SECONDS) as usize).min(total))
    }

    /// How many members should enter now.
    pub fn due(&self, time: f64, first_seed: u64) -> usize {
        if time < self.next_try {
            return 0;
        }
        let Some(rate) = self.spec.rate else { return self.spec.size() };
        let parties = Parties::of(&self.spec.settings, first_seed);
        // A party enters with its first member.
        let first_of = |member: usize| {
            let seeds = parties.map(|parties| parties.seeds_with(first_seed + member as u64));
            seeds.map_or(member, |seeds| (seeds.start - first_seed) as usize)
        };
        let is_due = |&member: &usize| {
            let member = first_of(member);
            let mut random = Random::keyed(&[first_seed + member as u64, ENTRY_TIME_STREAM]);
            self.start + (member as f64 + random.unit() * MAX_DELAY_SHARE) / rate <= time
        };
        // Members who were kept waiting catch up, but not all at once.
        let batch = (rate * RETRY_SECONDS) as usize + 1;
        let in_batch =
            (self.entered..).take_while(|&member| first_of(member) < self.entered + batch);
        in_batch.take(self.remaining().unwrap_or(MOST_AGENTS)).take_while(is_due).count()
    }

    /// The next members, as a group of their own with default settings.
    pub fn next_members(&self, count: usize) -> Group {
        let Group { kind, positions, area, at, facing, shape, perched, .. } = &self.spec;
        Group {
            kind: *kind,
            count: Some(count),
            positions: positions.as_ref().map(|all| all[self.entered..][..count].to_vec()),
            area: area.clone(),
            at: *at,
            facing: *facing,
            shape: shape.clone(),
            perched: *perched,
            ..Group::crowd()
        }
    }
}
