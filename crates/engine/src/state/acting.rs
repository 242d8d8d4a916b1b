//! The actions that agents play.

use muster_geom::check::TIME_TOLERANCE_SECONDS;
use serde::{Deserialize, Serialize};

use crate::spec::Act;
use crate::types::{Action, AgentId, Performance, Playback};

/// How long an action takes to play once. The engine knows no clips, so they are fitted to this.
const ONCE_SECONDS: f64 = 2.0;

/// One agent's action.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Acting {
    pub action: Action,
    pub playback: Playback,
    /// Times of the world, in seconds.
    pub start: f64,
    pub end: Option<f64>,
    /// The agent keeps to its spot, whatever its task.
    pub is_rooted: bool,
    /// The agent has fallen, and no order to its group raises it.
    pub is_for_good: bool,
    /// The agent has fallen and come to rest, so it has no body for others to avoid.
    pub is_down: bool,
    /// The agent is back among its group's members, and gets up as soon as no one stands over it.
    pub is_rising: bool,
    /// One who does stand over it, and has to step off.
    pub under: Option<AgentId>,
}

impl Acting {
    pub fn ordered(action: Action, act: &Act, start: f64) -> Self {
        let (playback, seconds) = match act.duration {
            seconds if act.is_held() => (Playback::Hold, seconds),
            Some(seconds) => (Playback::Loop, Some(seconds)),
            None => (Playback::Once, Some(ONCE_SECONDS)),
        };
        let end = seconds.map(|seconds| start + seconds);
        Self {
            action,
            playback,
            start,
            end,
            is_rooted: true,
            is_for_good: act.for_good,
            is_rising: false,
            under: None,
            is_down: false,
        }
    }

    /// An action that goes with an agent's task, and lasts until the task ends it.
    pub fn looped(action: Action, start: f64) -> Self {
        let playback = Playback::Loop;
        Self {
            action,
            playback,
            start,
            end: None,
            is_rooted: false,
            is_for_good: false,
            is_rising: false,
            under: None,
            is_down: false,
        }
    }

    /// The fall of a casualty.
    pub fn slain(start: f64) -> Self {
        let fall = Self::looped(Action::FALL, start);
        Self { playback: Playback::Hold, is_rooted: true, is_for_good: true, ..fall }
    }

    pub fn is_fall(&self) -> bool {
        self.action == Action::FALL && self.is_rooted && !self.is_rising
    }

    pub fn is_over(&self, time: f64) -> bool {
        self.end.is_some_and(|end| time + TIME_TOLERANCE_SECONDS >= end)
    }

    /// Whether an action that was ordered has played. One that is held has once it reaches its end.
    pub fn has_played(&self, time: f64) -> bool {
        let end = self.end.unwrap_or(self.start + ONCE_SECONDS);
        !self.is_rooted || self.is_for_good || time + TIME_TOLERANCE_SECONDS >= end
    }

    pub fn performance(&self, time: f64) -> Performance {
        let Self { action, playback, start, end, .. } = *self;
        Performance { action, playback, time: time - start, duration: end.map(|end| end - start) }
    }

    pub fn is_sound(&self, names: &ActionNames) -> bool {
        !names.name(self.action).is_empty()
            && self.start.is_finite()
            && self.end.is_none_or(f64::is_finite)
    }
}

/// The names of the actions that are not built in, in the order of their numbers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ActionNames(pub Vec<String>);

impl ActionNames {
    pub fn all(&self) -> impl Iterator<Item = &str> {
        Action::NAMES.into_iter().chain(self.0.iter().map(String::as_str))
    }

    /// Empty for an action of another world.
    pub fn name(&self, action: Action) -> &str {
        self.all().nth(action.0 as usize).unwrap_or_default()
    }

    pub fn intern(&mut self, name: &str) -> Action {
        let known = self.all().position(|known| known == name);
        Action(known.unwrap_or_else(|| {
            self.0.push(name.into());
            Action::NAMES.len() + self.0.len() - 1
        }) as u32)
    }
}
