//! Orders as a player gives them: after the last one, in formation, or on the lookout.

use muster_geom::Invalid;
use muster_keys::{Keys, keys};
use serde::{Deserialize, Serialize};

use super::{Go, Order, Patrol, Shape, Verb};
use crate::types::GroupId;

keys! {
    /// How a game has an order carried out.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct Tactics as "an order" {
        /// If true, the order waits until the agents are done with their earlier orders.
        queue: Option<bool> [calls_only()] queue_or_default = false;
        /// The agents march in this shape, whatever their groups.
        formation: Option<Shape> [calls_only()];
        /// Each agent stops while a member of another group is near.
        stop_for: Option<StopFor> [calls_only()];
    }
}

keys! {
    /// Whom an agent stops for.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct StopFor as "`stop_for`" {
        /// Their group.
        group: GroupId [required("\"enemy\"")];
        /// How near one has to be, from centre to centre.
        range: f64 [range(0.01, 10_000.0, "m"), required("8")];
    }
}

impl Tactics {
    pub(super) fn check(&self, order: &Order) -> Result<(), Invalid> {
        self.check_keys()?;
        if self.stop_for.is_some() && !order.interrupts() {
            let cause = "only an order that replaces the last has a `stop_for`";
            return Err(Invalid::new("stop_for", cause, "remove it"));
        }
        let is_a_march = matches!(
            order.verb,
            Verb::Go(Go { each: None, .. })
                | Verb::Patrol(Patrol { tiles: false, .. })
                | Verb::Wander(_)
                | Verb::Follow(..)
                | Verb::Steer(_)
                | Verb::Halt(_)
        );
        let starts_together = order.cue.as_ref().is_none_or(|cue| !cue.is_delayed());
        if self.formation.is_some() && !(is_a_march && starts_together) {
            let cause = "agents can only march in formation to one goal, and all at once";
            return Err(Invalid::new("formation", cause, "remove `formation`"));
        }
        Ok(())
    }
}

/// Orders as a player gives them.
impl Order {
    fn with_tactics(mut self, change: impl FnOnce(&mut Tactics)) -> Self {
        change(self.tactics.get_or_insert_default());
        self
    }

    /// The order waits until all of its agents are done with their earlier orders. So each goal in a
    /// queue is a waypoint, with an [`Arrived`](crate::EventKind::Arrived) event of its own. An order that is
    /// not queued, and replaces what the agents do, empties their queue.
    #[must_use]
    pub fn queued(self) -> Self {
        self.with_tactics(|tactics| tactics.queue = Some(true))
    }

    /// The agents on the ground march in this shape, and stand in it at the end. They stay members of
    /// their own groups.
    #[must_use]
    pub fn in_formation(self, shape: Shape) -> Self {
        self.with_tactics(|tactics| tactics.formation = Some(shape))
    }

    /// An attack-move: each agent stops while a member of that group is within `range` metres, and goes on
    /// when none is. The world reports [`Sighted`](crate::EventKind::Sighted). A formation stops as a whole.
    #[must_use]
    pub fn stop_for(self, group: GroupId, range: f64) -> Self {
        self.with_tactics(|tactics| tactics.stop_for = Some(StopFor { group, range }))
    }

    pub(crate) fn formation_shape(&self) -> Option<&Shape> {
        self.tactics.as_ref()?.formation.as_ref()
    }

    pub(crate) fn lookout(&self) -> Option<StopFor> {
        self.tactics.as_ref()?.stop_for
    }

    /// Tells whether the order was to be queued, which it then is no longer.
    pub(crate) fn take_from_queue(&mut self) -> bool {
        self.tactics.as_mut().and_then(|tactics| tactics.queue.take()).unwrap_or(false)
    }
}
