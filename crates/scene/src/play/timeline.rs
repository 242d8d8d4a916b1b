//! Gives each order, and adds or removes each fixture, when it is due.

use muster::World;
use muster_geom::check::TIME_TOLERANCE_SECONDS;

use super::FixtureId;
use crate::scene::{SceneGroup, ScheduledOrder};
use crate::{Fault, Scene};

#[derive(Clone, Debug)]
pub(super) struct Timeline {
    /// For each prop, its id while the prop is in the world.
    pub fixture_ids: Vec<Option<FixtureId>>,
    /// One queue for each group of the scene.
    pub queues: Vec<OrderQueue>,
}

/// How far a group is through its orders. Each `usize` indexes [`SceneGroup::orders`].
#[derive(Clone, Debug)]
pub(super) struct OrderQueue {
    /// Whether the group has ever had members. No order is given before then.
    pub has_spawned: bool,
    /// The orders with a `time` that have not been given, latest first.
    pub timed: Vec<usize>,
    /// The order that is next in the file's sequence.
    pub next: usize,
    /// The order that the group is carrying out.
    pub current: Option<usize>,
    /// The order given last, even if it left `current` running, as `set` does.
    pub latest: Option<usize>,
    /// For each order, when it was given.
    pub start_times: Vec<Option<f64>>,
    /// For each order, whether it is done, replaced or skipped. Only awaited orders are tracked.
    pub ended: Vec<bool>,
    /// When the `wait` of the next order began.
    pub ready_since: Option<f64>,
}

impl Timeline {
    pub fn new(scene: &Scene) -> Self {
        Self {
            fixture_ids: scene.fixture_ids.clone(),
            queues: scene.groups.iter().map(OrderQueue::new).collect(),
        }
    }

    /// The order that a group is carrying out.
    pub fn current<'a>(&self, scene: &'a Scene, group: usize) -> Option<&'a ScheduledOrder> {
        scene.groups.get(group)?.orders.get(self.queues[group].current?)
    }

    /// The order that a group got last.
    pub fn latest<'a>(&self, scene: &'a Scene, group: usize) -> Option<&'a ScheduledOrder> {
        scene.groups.get(group)?.orders.get(self.queues[group].latest?)
    }

    /// When a group last got an order that set it moving.
    pub fn last_sent_at(&self, scene: &Scene, group: usize) -> Option<f64> {
        let given = scene.groups.get(group)?.orders.iter().zip(&self.queues[group].start_times);
        given.filter_map(|(it, &time)| it.order.activity().and(time)).reduce(f64::max)
    }

    /// Adds and removes the fixtures that are due. Returns whether the ground changed.
    pub fn update_fixtures(&mut self, scene: &Scene, world: &mut World, time: f64) -> bool {
        let mut has_changed = false;
        for (prop, id) in scene.props.iter().zip(&mut self.fixture_ids) {
            if prop.stands_at(time + TIME_TOLERANCE_SECONDS) != id.is_some() {
                has_changed = true;
                *id = match *id {
                    Some(id) => id.remove(world).ok().and(None),
                    None => FixtureId::add(&prop.fixture, world).ok(),
                };
            }
        }
        has_changed
    }

    pub fn give_due_orders(
        &mut self,
        scene: &Scene,
        world: &mut World,
        time: f64,
    ) -> Result<(), Fault> {
        for (group, queue) in scene.groups.iter().zip(&mut self.queues) {
            queue.mark_ended(group, world);
        }
        for (number, group) in scene.groups.iter().enumerate() {
            while let Some(index) =
                self.pop_due(number, group, world, time + TIME_TOLERANCE_SECONDS)
            {
                let (scheduled, queue) = (&group.orders[index], &mut self.queues[number]);
                scheduled.give(world, group.id, scheduled.order.clone()).map_err(|error| {
                    let cause = format!("at {time:.1} s this order cannot be carried out: {error}");
                    scene.source.fault(
                        scheduled.bytes.clone(),
                        cause,
                        "check it against the orders before it",
                    )
                })?;
                (queue.latest, queue.start_times[index]) = (Some(index), Some(time));
                if scheduled.order.interrupts() {
                    (queue.current, queue.next) = (Some(index), index + 1);
                    queue.ready_since = None;
                }
            }
        }
        Ok(())
    }

    /// Takes an order that is due from a group's queue, and returns the order's index.
    fn pop_due(
        &mut self,
        number: usize,
        group: &SceneGroup,
        world: &World,
        time: f64,
    ) -> Option<usize> {
        let queue = &mut self.queues[number];
        queue.has_spawned =
            queue.has_spawned || !world.members(group.id).is_ok_and(|members| members.is_empty());
        let queue = Some(&self.queues[number]).filter(|queue| queue.has_spawned)?;
        let orders = &group.orders;
        let is_waiting =
            |&index: &usize| orders[index].is_in_sequence && queue.start_times[index].is_none();
        let next = (queue.next..orders.len()).find(is_waiting).unwrap_or(orders.len());
        let ready = orders.get(next).filter(|order| {
            order.time.is_none()
                && order.after.is_none_or(|[other, index]| self.queues[other].ended[index])
                && (queue.ready_since.is_some()
                    || queue.current.is_none_or(|it| {
                        order.order.has_trigger() && orders[it].order.is_endless()
                    })
                    || world.is_done(group.id) == Ok(true))
        });
        let queue = &mut self.queues[number];
        queue.next = next;
        if ready.is_some_and(|order| {
            time + TIME_TOLERANCE_SECONDS >= *queue.ready_since.get_or_insert(time) + order.wait
        }) {
            (queue.next, queue.ready_since) = (next + 1, None);
            return Some(next);
        }
        queue.timed.pop_if(|&mut index| orders[index].time <= Some(time.max(0.0)))
    }
}

impl OrderQueue {
    fn new(group: &SceneGroup) -> Self {
        let mut timed: Vec<_> = (0..)
            .zip(&group.orders)
            .filter_map(|(index, order)| Some((order.time?, index)))
            .collect();
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self {
            has_spawned: false,
            timed: timed.into_iter().rev().map(|(_, index)| index).collect(),
            next: 0,
            current: None,
            latest: None,
            start_times: vec![None; group.orders.len()],
            ended: vec![false; group.orders.len()],
            ready_since: None,
        }
    }

    fn mark_ended(&mut self, group: &SceneGroup, world: &World) {
        for (index, _) in group.orders.iter().enumerate().filter(|(_, order)| order.is_awaited) {
            let was_given_or_skipped = self.start_times[index].is_some()
                || (index < self.next && !self.timed.contains(&index));
            self.ended[index] = self.ended[index]
                || (was_given_or_skipped
                    && (self.current != Some(index) || world.is_done(group.id) == Ok(true)));
        }
    }
}
