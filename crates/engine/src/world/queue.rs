//! Orders that wait for the ones before them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Who, World};
use crate::spec::Order;
use crate::state::{IssuedOrder, QueuedOrder};
use crate::types::{AgentId, Error, GroupId};

/// Takes the place of an agent that has left an order, so that each other keeps its own goal.
const NOBODY: AgentId = AgentId(u64::MAX);

impl World {
    /// How many [queued](Order::queued) orders an agent has yet to start.
    pub fn queue_length(&self, agent: AgentId) -> Result<usize, Error> {
        self.state.agents.row_of(agent)?;
        Ok(self.state.queue.iter().filter(|queued| queued.agents.contains(&agent)).count())
    }

    pub(super) fn enqueue(&mut self, rows: &[usize], group: Option<GroupId>, order: Order) {
        let agents = rows.iter().map(|&row| self.state.agents.id[row]).collect();
        let order = Arc::new(IssuedOrder { order, number: 0, group });
        self.state.queue.push(QueuedOrder { order, agents });
    }

    /// These agents have got an order that does not wait, so they drop those that do.
    pub(super) fn leave_queue(&mut self, rows: &[usize]) {
        if self.state.queue.is_empty() {
            return;
        }
        let leavers: BTreeSet<AgentId> =
            rows.iter().map(|&row| self.state.agents.id[row]).collect();
        let listed = self.state.queue.iter_mut().flat_map(|queued| &mut queued.agents);
        listed.filter(|agent| leavers.contains(agent)).for_each(|agent| *agent = NOBODY);
        self.drop_empty_orders();
    }

    /// Whether any of these agents has an order in the queue.
    pub(super) fn has_queued_orders(&self, rows: &[usize]) -> bool {
        let queued: BTreeSet<_> = self.state.queue.iter().flat_map(|it| &it.agents).collect();
        !queued.is_empty() && rows.iter().any(|&row| queued.contains(&self.state.agents.id[row]))
    }

    /// Starts each order whose agents are ready for it. One that has gone stale is dropped.
    pub(super) fn start_queued_orders(&mut self) {
        self.drop_empty_orders();
        let mut index = 0;
        while index < self.state.queue.len() {
            if !self.is_ready(index) {
                index += 1;
                continue;
            }
            let QueuedOrder { order, agents } = self.state.queue.remove(index);
            let who = order.group.map_or(Who::Selection(&agents), Who::Group);
            self.give(who, order.order.clone()).unwrap_or_default();
        }
    }

    /// Those whom the game holds keep no one else waiting.
    fn is_ready(&self, index: usize) -> bool {
        let (agents, listed) = (&self.state.agents, &self.state.queue[index].agents);
        let rows = listed.iter().flat_map(|&agent| agents.row_of(agent));
        let mut free = rows.filter(|&row| !agents.is_held(row)).peekable();
        let is_first = || {
            let listed: BTreeSet<_> = listed.iter().filter(|&&agent| agent != NOBODY).collect();
            let mut earlier = self.state.queue[..index].iter().flat_map(|it| &it.agents);
            !earlier.any(|agent| listed.contains(agent))
        };
        free.peek().is_some()
            && free.all(|row| self.has_finished(row) && !self.awaits_cue(row))
            && is_first()
    }

    fn drop_empty_orders(&mut self) {
        let agents = &self.state.agents;
        self.state.queue.retain(|it| it.agents.iter().any(|&agent| agents.row_of(agent).is_ok()));
    }
}
