//! Groups that enter later, at once or in a stream.

use muster_geom::Random;
use muster_geom::check::TIME_TOLERANCE_SECONDS;
use serde::{Deserialize, Serialize};

use super::World;
use crate::{Error, Group, MOST_AGENTS, Order};

/// Keeps the draws of when each enters apart from its others.
const TIMING: u64 = 4;
/// Each enters up to this share of the time between two later than by the clock.
const UNEVENNESS: f64 = 0.8;
/// Where there is no room, they try again after this many seconds.
const RETRY: f64 = 0.25;
/// They walk as a crowd of those who enter in this many seconds would.
const COMPANY: f64 = 10.0;
/// A rehearsal lets at most this many of a stream enter.
const REHEARSED: usize = 500;

/// Those of a group who are yet to enter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entrance {
    group: Group,
    /// When the first is due, and the soonest that any tries, in seconds.
    start: f64,
    not_before: f64,
    entered: usize,
    /// The last that the whole group got, and its number among the world's orders.
    pub(super) order: Option<(Order, u64)>,
}

impl Entrance {
    /// None if the group enters at once. A time of 0 is the very start, even of a pre-roll.
    pub(super) fn of(group: &Group, time: f64) -> Option<Box<Self>> {
        let start = group.from.filter(|&from| from > 0.0).map_or(time, |from| from.max(time));
        (start > time || group.rate.is_some()).then(|| {
            Box::new(Self {
                group: group.clone(),
                start,
                not_before: start,
                entered: 0,
                order: None,
            })
        })
    }

    /// Whether one from a snapshot has let in no more than it has.
    pub(super) fn is_sound(&self) -> bool {
        let listed = self.group.positions.as_ref().map(Vec::len);
        self.entered <= self.group.count.or(listed).unwrap_or(usize::MAX / 2)
            && listed.is_none_or(|listed| listed == self.group.size())
    }

    /// How many are yet to enter, if that is known.
    pub(super) fn left(&self) -> Option<usize> {
        let is_counted = self.group.rate.is_none()
            || self.group.count.is_some()
            || self.group.positions.is_some();
        is_counted.then(|| self.group.size() - self.entered)
    }

    /// Whether no step that started before this time would have let anyone in.
    pub(super) fn is_after(&self, time: f64) -> bool {
        self.start > time - TIME_TOLERANCE_SECONDS
    }

    pub(super) fn company(&self) -> usize {
        self.group.rate.map_or(0, |rate| {
            ((rate * COMPANY) as usize)
                .min(self.left().map_or(usize::MAX, |left| left + self.entered))
        })
    }

    fn due(&self, time: f64, first_lot: u64) -> usize {
        let Some(rate) = self.group.rate else { return self.group.size() };
        let is_due = |&member: &usize| {
            let late = Random::keyed(&[first_lot + member as u64, TIMING]).unit() * UNEVENNESS;
            self.start + (member as f64 + late) / rate <= time
        };
        // Those who were kept waiting catch up, but not all at once.
        let most = self.left().unwrap_or(MOST_AGENTS).min((rate * RETRY) as usize + 1);
        (self.entered..).take(most).take_while(is_due).count()
    }

    /// The next of a stream, as a group of their own.
    fn next(&self, count: usize) -> Group {
        let listed = self.group.positions.as_ref().map(|all| all[self.entered..][..count].to_vec());
        let Group { kind, area, at, facing, shape, settings, .. } = &self.group;
        let (area, shape, settings) = (area.clone(), shape.clone(), settings.clone());
        Group {
            kind: *kind,
            count: Some(count),
            positions: listed,
            area,
            at: *at,
            facing: *facing,
            shape,
            settings,
            ..Group::crowd()
        }
    }
}

impl World {
    /// Lets those enter who are due.
    pub(crate) fn admit(&mut self) {
        let time = self.time + TIME_TOLERANCE_SECONDS;
        for index in 0..self.groups.all.len() {
            let group = &mut self.groups.all[index];
            let is_over = |entrance: &mut Box<Entrance>| {
                entrance.group.until.is_some_and(|until| time >= until)
            };
            group.entrance.take_if(is_over);
            let waiting = group.entrance.as_ref().filter(|entrance| time >= entrance.not_before);
            let due = waiting.map_or(0, |entrance| entrance.due(time, group.first_lot));
            if due > 0 && self.let_in(index, due).is_err() {
                self.groups.all[index]
                    .entrance
                    .iter_mut()
                    .for_each(|entrance| entrance.not_before = time + RETRY);
            }
        }
    }

    /// Lets a group enter now, or as many of its stream as fit, to see whether it can.
    #[doc(hidden)]
    pub fn rehearse_entrance(&mut self, group: crate::GroupId) -> Result<(), Error> {
        let index = self.groups.index_of(group)?;
        let Some(entrance) = &self.groups.all[index].entrance else { return Ok(()) };
        let is_stream = entrance.group.rate.is_some();
        let mut count = entrance.left().unwrap_or(REHEARSED).min(if is_stream {
            REHEARSED
        } else {
            MOST_AGENTS
        });
        while is_stream && count > 1 {
            if self.let_in(index, count).is_ok() {
                return Ok(());
            }
            count /= 2;
        }
        self.let_in(index, count)
    }

    fn let_in(&mut self, index: usize, count: usize) -> Result<(), Error> {
        let group = &self.groups.all[index];
        let Some(entrance) = &group.entrance else { return Ok(()) };
        let newcomers = Group { settings: group.settings.clone(), ..entrance.next(count) };
        newcomers.check(MOST_AGENTS - self.agents.len())?;
        let first = self.agents.len();
        self.populate(index, &newcomers)?;
        let group = &mut self.groups.all[index];
        let order = group.entrance.as_mut().and_then(|entrance| {
            entrance.entered += count;
            entrance.order.clone()
        });
        order.into_iter().try_for_each(|order| self.order_newcomers(index, first, order))?;
        self.groups.all[index].entrance.take_if(|entrance| entrance.left() == Some(0));
        Ok(())
    }
}
