//! What a game does to one agent beside giving it orders.

use muster_geom::DVec3;
use muster_geom::moderate::are_moderate;
use serde::{Deserialize, Serialize};

use crate::types::{AgentId, GroupId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Control {
    pub is_paused: bool,
    pub is_lifted: bool,
    /// For the next call of `step`.
    pub steering: Option<OwnSteering>,
    /// Where the last step left the agent, if the game has pushed or carried it since.
    pub moved_from: Option<DVec3>,
    pub watch: Option<Watch>,
}

/// A desired velocity that the game has worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct OwnSteering {
    /// In m/s.
    pub velocity: DVec3,
    /// Otherwise it is added to what the agent's order asks for.
    pub replaces: bool,
}

/// The agent stops while a member of `group` is within `range` metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Watch {
    pub group: GroupId,
    pub range: f64,
    /// The member that it has stopped for.
    pub sighted: Option<AgentId>,
}

impl Control {
    /// Whether the agent stays where it is, whatever pushes against it.
    pub fn is_held(&self) -> bool {
        self.is_paused || self.is_lifted
    }

    pub fn sighted(&self) -> Option<AgentId> {
        self.watch?.sighted
    }

    pub fn is_sound(&self) -> bool {
        are_moderate(&[
            &self.moved_from,
            &self.steering.map(|it| it.velocity),
            &self.watch.map(|it| it.range),
        ])
    }
}
