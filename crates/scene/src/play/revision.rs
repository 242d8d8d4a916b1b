//! Carries a run over to an edited scene, so that an edit is recomputed only from its time on.

use std::ops::Deref;

use muster_geom::check::TIME_TOLERANCE_SECONDS;
use muster_shot::Prop;

use super::timeline::{OrderQueue, Timeline};
use super::{FixtureId, Player};
use crate::Scene;
use crate::scene::{SceneGroup, ScheduledOrder};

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
        if (old.step, old.fps) != (scene.step, scene.fps)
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
        self.world.recast(&old.world, &scene.world).map(|world| Self {
            timeline,
            warnings: scene.warnings.clone(),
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
    let OrderQueue {
        has_spawned,
        timed: _,
        next,
        current,
        latest,
        start_times,
        ended,
        ready_since,
    } = queue;
    let ([old, new], is_same) =
        ([&old.orders, &new.orders], |(a, b): &(&ScheduledOrder, &ScheduledOrder)| is_same(a, b));
    let head = old.iter().zip(new).take_while(is_same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
    let (dropped, added) = (head..old.len() - tail, head..new.len() - tail);
    let is_chained =
        |orders: &[ScheduledOrder]| orders.get(head).is_some_and(|order| order.time.is_none());
    // An order without a time may be due as soon as the previous order has been given.
    let might_be_due = is_chained(old) != is_chained(new)
        && head.checked_sub(1).is_none_or(|before| start_times[before].is_some());
    let is_past = |order: &ScheduledOrder| order.time.is_some_and(|time| time <= past);
    let was_held_back = *next == head
        && old.get(head).is_some_and(|order| order.wait > 0.0 || order.after.is_some());
    if might_be_due
        || was_held_back
        || start_times[dropped.clone()].iter().any(Option::is_some)
        || new[added.clone()].iter().any(is_past)
        || (dropped.len() != added.len() && is_chained(old) && dropped.is_empty())
        || (head + 1..=dropped.end).contains(next)
    {
        return None;
    }
    let moved = |index: usize| if index < head { index } else { index + new.len() - old.len() };
    let mut start_times = start_times.clone();
    start_times.splice(dropped.clone(), added.clone().map(|_| None));
    let mut ended = ended.clone();
    ended.splice(dropped, added.map(|_| false));
    Some(OrderQueue {
        has_spawned: *has_spawned,
        timed: fresh.timed.iter().copied().filter(|&index| start_times[index].is_none()).collect(),
        next: if *next == head { head } else { moved(*next) },
        current: current.map(moved),
        latest: latest.map(moved),
        start_times,
        ended,
        ready_since: *ready_since,
    })
}

fn is_same(a: &ScheduledOrder, b: &ScheduledOrder) -> bool {
    let ScheduledOrder { time, wait, after, is_awaited, order, members, bytes: _ } = a;
    (time, order, members) == (&b.time, &b.order, &b.members)
        && (*wait, *after, *is_awaited) == (b.wait, b.after, b.is_awaited)
}
