use serde::{Deserialize, Serialize};

/// Names an action of one world. [`World::action_name`](crate::World::action_name) gives its name.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Action(pub(crate) u32);

impl Action {
    /// The agent only stands or moves.
    pub const NONE: Self = Self(0);
    /// Trading blows.
    pub const FIGHT: Self = Self(1);
    /// Falling, and then lying. Others step over the agent.
    pub const FALL: Self = Self(2);
    /// Cheering.
    pub const CHEER: Self = Self(3);
    /// Waving.
    pub const WAVE: Self = Self(4);
    /// Talking, turned to a neighbour who talks too.
    pub const TALK: Self = Self(5);
    /// Sitting down, and then sitting.
    pub const SIT: Self = Self(6);

    /// The names of the constants, by number.
    pub(crate) const NAMES: [&str; 7] = ["", "fight", "fall", "cheer", "wave", "talk", "sit"];

    /// The constants have the numbers from 0 to 6. Any other action gets the next number when an agent
    /// first plays it.
    pub fn number(self) -> u32 {
        self.0
    }
}

/// How an action's clip is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Playback {
    /// From its start to its end.
    Once,
    /// Again and again.
    Loop,
    /// To its end, which is then held.
    Hold,
}

/// An action as one agent is playing it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Performance {
    /// Which action it is.
    pub action: Action,
    /// The seconds since it began.
    pub time: f64,
    /// How its clip is played.
    pub playback: Playback,
    /// The seconds that it lasts in all, if its end is known.
    pub duration: Option<f64>,
}
