//! What goals and behaviours ask the world to change.

use std::sync::Arc;

use crate::state::{Acting, AgentView, IssuedOrder};
use crate::types::{Event, EventKind};

#[derive(Clone, Debug)]
pub(crate) enum Command {
    Report(Event),
    /// Remove the agent in this row at the end of the step.
    Leave(usize),
    /// The agent in this row has a new task, for this order.
    Restart(usize, Arc<IssuedOrder>),
    /// The agent in this row starts an action, or ends the one that it plays.
    Act(usize, Option<Acting>),
}

/// The world applies commands in the order in which they were written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Commands(Vec<Command>);

impl Commands {
    pub(super) fn push(&mut self, command: Command) {
        self.0.push(command);
    }

    /// A change of shape takes this many seconds, more than its order allows.
    pub fn report_late(&mut self, agents: AgentView<'_>, row: usize, seconds: f64) {
        let event = Event { seconds: Some(seconds), ..agents.event(row, EventKind::Late) };
        self.push(Command::Report(event));
    }
}

impl IntoIterator for Commands {
    type Item = Command;
    type IntoIter = std::vec::IntoIter<Command>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
