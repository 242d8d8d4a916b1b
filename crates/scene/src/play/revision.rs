//! Carries a run over to an edited scene, so that an edit is recomputed only from its time on.

use std::ops::Deref;

use muster_geom::check::TIME_TOLERANCE_SECONDS;
use muster_shot::Prop;

use super::timeline::{OrderQueue, Timeline};
use super::{FixtureId, Player, out_of_reach};
use crate::scene::{SceneGroup, ScheduledOrder};
use crate::{Fault, Scene};

impl<S: Deref<Target = Scene>> Player<S> {
    /// When each order was given, if it has been: by group, and then in the file's sequence.
    #[doc(hidden)]
    pub fn order_start_times(&self) -> Vec<Vec<Option<f64>>> {
        self.timeline.queues.iter().map(|queue| queue.start_times.clone()).collect()
    }

    /// This player with an edited scene, if the edited scene would have played the same so far.
    #[doc(hidden)]
    pub fn revised(&self, scene: S) -> Option<Self> {
        let old = &*self.scene;
        if (old.step, old.fps, old.first_step) != (scene.step, scene.fps, scene.first_step)
            || self.next_frame_index > scene.end_frame()
            || self.step_index == old.first_step
            || !self.visuals.is_same_in(old, &scene)
        {
            return None;
        }
        let past = (self.step_index - 1).max(0) as f64 * old.step + TIME_TOLERANCE_SECONDS;
        let mut timeline = Timeline::new(&scene);
        timeline.fixture_ids =
            carry_fixtures(&old.props, &scene.props, &self.timeline.fixture_ids, past)?;
        let known = old.groups.iter().zip(&self.timeline.queues);
        for ((old_group, queue), (new_group, fresh)) in
            known.zip(scene.groups.iter().zip(&mut timeline.queues))
        {
            if queue.has_spawned {
                *fresh = carry_queue([old_group, new_group], queue, fresh, past)?;
            }
        }
        let warnings = carry_warnings([old, &scene], [&self.timeline, &timeline], &self.warnings)?;
        self.world.recast(&old.world, &scene.world).map(|world| Self {
            timeline,
            warnings,
            scene,
            world,
            visuals: self.visuals.clone(),
            pending_events: self.pending_events.clone(),
            previous: self.previous.clone(),
            frame: self.frame.clone(),
            ..*self
        })
    }
}

/// The ids of the new props, if both scenes add and remove the same props until `past`.
fn carry_fixtures(
    old: &[Prop],
    new: &[Prop],
    ids: &[Option<FixtureId>],
    past: f64,
) -> Option<Vec<Option<FixtureId>>> {
    // A time on the very edge counts as past.
    let if_past = |time: f64| (time <= past + TIME_TOLERANCE_SECONDS).then_some(time);
    let mut earlier = old.iter().zip(ids).filter(|(prop, _)| if_past(prop.from).is_some());
    let carry = |prop: &Prop| {
        if if_past(prop.from).is_none() {
            return Some(None);
        }
        let (was, id) = earlier.next()?;
        let is_same = (&was.fixture, was.from, if_past(was.until))
            == (&prop.fixture, prop.from, if_past(prop.until));
        is_same.then_some(*id)
    };
    let carried = new.iter().map(carry).collect();
    earlier.next().map_or(carried, |_| None)
}

/// A group's queue for its new orders, if no changed order has had an effect until `past`.
fn carry_queue(
    [old, new]: [&SceneGroup; 2],
    queue: &OrderQueue,
    fresh: &OrderQueue,
    past: f64,
) -> Option<OrderQueue> {
    let is_renamed = old.name != new.name;
    let ([old, new], is_same) =
        ([&old.orders, &new.orders], |(a, b): &(&ScheduledOrder, &ScheduledOrder)| is_same(a, b));
    let head = old.iter().zip(new).take_while(is_same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
    let (dropped, added) = (head..old.len() - tail, head..new.len() - tail);
    let is_past = |order: &ScheduledOrder| order.time.is_some_and(|time| time <= past);
    // An `after` holds an order's index, and may have seen that order skipped.
    let moves_awaited_order = old[head..].iter().chain(&new[head..]).any(|it| it.is_awaited);
    if is_renamed
        || moves_awaited_order
        || queue.start_times[dropped.clone()].iter().any(Option::is_some)
        || new[added.clone()].iter().any(is_past)
    {
        return None;
    }
    let mut start_times = queue.start_times.clone();
    start_times.splice(dropped.clone(), added.clone().map(|_| None));
    let mut ended = queue.ended.clone();
    ended.splice(dropped, added.map(|_| false));
    let mut turns =
        next_in_turn(old, &queue.start_times).into_iter().zip(next_in_turn(new, &start_times));
    if !turns.all(|(old, new)| new.waits_like(old)) {
        return None;
    }
    let moved = |index: usize| if index < head { index } else { index + new.len() - old.len() };
    let last_passed = (0..queue.next)
        .rfind(|&index| old[index].is_in_sequence && queue.start_times[index].is_some());
    Some(OrderQueue {
        has_spawned: queue.has_spawned,
        timed: fresh.timed.iter().copied().filter(|&index| start_times[index].is_none()).collect(),
        next: last_passed.map_or(0, |index| moved(index) + 1),
        current: queue.current.map(moved),
        latest: queue.latest.map(moved),
        start_times,
        ended,
        ready_since: queue.ready_since,
    })
}

/// What a group's sequence comes to at its start, or after an order that was given.
#[derive(Clone, Copy)]
enum Turn<'a> {
    /// Another order that was given.
    Given,
    /// An order that has not come to its `time`, or the end of the list.
    Stop,
    /// An order without a `time`, which has not been given.
    Queued(&'a ScheduledOrder),
}

impl Turn<'_> {
    /// Whether the group would have been held here just as it was by `old`.
    fn waits_like(self, old: Self) -> bool {
        match (old, self) {
            (Self::Given, Self::Given) | (Self::Stop, Self::Stop) => true,
            // Such an order starts as soon as the group is free, so the group has not been free.
            (Self::Queued(old), Self::Queued(_) | Self::Stop)
                if old.wait == 0.0 && old.after.is_none() =>
            {
                true
            }
            (Self::Queued(old), Self::Queued(new)) => {
                (old.wait, old.after) == (new.wait, new.after)
            }
            _ => false,
        }
    }
}

/// The first turn, and then the turn after each order that was given. No other order can have started.
fn next_in_turn<'a>(orders: &'a [ScheduledOrder], start_times: &[Option<f64>]) -> Vec<Turn<'a>> {
    let (mut turns, mut is_reached) = (Vec::new(), true);
    for (order, start) in orders.iter().zip(start_times).filter(|(order, _)| order.is_in_sequence) {
        turns.extend(is_reached.then_some(match (start, order.time) {
            (Some(_), _) => Turn::Given,
            (None, Some(_)) => Turn::Stop,
            (None, None) => Turn::Queued(order),
        }));
        is_reached = start.is_some();
    }
    turns.extend(is_reached.then_some(Turn::Stop));
    turns
}

/// The new scene's warnings, and then those from playing, each at its order's new place in the text.
fn carry_warnings(
    [old, new]: [&Scene; 2],
    [old_timeline, new_timeline]: [&Timeline; 2],
    warnings: &[Fault],
) -> Option<Vec<Fault>> {
    if warnings.is_empty() && new.warnings.is_empty() {
        return Some(Vec::new());
    }
    let given: Vec<_> =
        given_orders(old, old_timeline).zip(given_orders(new, new_timeline)).collect();
    // Playing does not repeat a warning from reading, so it would have warned differently.
    let is_foreseen = |scene: &Scene, (group, order): (&str, &ScheduledOrder)| {
        scene.warnings.contains(&out_of_reach(&scene.source, group, order))
    };
    if given.iter().any(|&(was, is)| is_foreseen(old, was) != is_foreseen(new, is)) {
        return None;
    }
    let relocated = warnings.iter().skip(old.warnings.len()).map(|warning| {
        let at = |scene: &Scene, order: &ScheduledOrder| {
            scene.source.fault(order.bytes.clone(), warning.cause(), warning.remedy())
        };
        given.iter().find(|((_, was), _)| at(old, was) == *warning).map(|(_, (_, is))| at(new, is))
    });
    new.warnings.iter().cloned().map(Some).chain(relocated).collect()
}

/// Each order that has been given, with its group's name.
fn given_orders<'a>(
    scene: &'a Scene,
    timeline: &'a Timeline,
) -> impl Iterator<Item = (&'a str, &'a ScheduledOrder)> {
    scene.groups.iter().zip(&timeline.queues).flat_map(|(group, queue)| {
        let orders = group.orders.iter().zip(&queue.start_times);
        orders.filter_map(|(order, start)| start.map(|_| (group.name.as_str(), order)))
    })
}

fn is_same(a: &ScheduledOrder, b: &ScheduledOrder) -> bool {
    let ScheduledOrder { time, wait, after, is_awaited, is_in_sequence, order, members, bytes: _ } =
        a;
    (time, order, members) == (&b.time, &b.order, &b.members)
        && (*wait, *after) == (b.wait, b.after)
        && (*is_awaited, *is_in_sequence) == (b.is_awaited, b.is_in_sequence)
}
