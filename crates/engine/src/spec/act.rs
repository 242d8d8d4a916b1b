use muster_geom::Invalid;
use muster_keys::keys;
use serde::{Deserialize, Serialize};

use super::quantities::DURATION;

keys! {
    /// An order to play an action on the spot.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Act as "`act`" {
        /// Any name. Muster's figures know `fight`, `fall`, `cheer`, `wave`, `talk` and `sit`.
        action: String [required("\"cheer\"")];
        /// The action is repeated, or held, for this long.
        duration: Option<f64> [quantity(DURATION), default_note("once, or while it is held")];
        /// If true, the action's end is held until the next order.
        hold: Option<bool> [default_note("true for `fall` and `sit`")];
        /// If true, those who fall stay down through later orders, as those who fall in a fight do.
        #[serde(default)]
        for_good: bool [default(false)];
    }
    rules Self::check_action;
}

impl Act {
    /// Play the action of this name once. `fall` and `sit` are held until the next order.
    pub fn new(action: impl Into<String>) -> Self {
        Self { action: action.into(), duration: None, hold: None, for_good: false }
    }

    /// The action is repeated, or held, for this many seconds.
    #[must_use]
    pub fn duration(self, seconds: f64) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// Whether the action's end is held until the next order.
    #[must_use]
    pub fn hold(self, hold: bool) -> Self {
        Self { hold: Some(hold), ..self }
    }

    /// Those who fall stay down through later orders, as those who fall in a fight do.
    #[must_use]
    pub fn for_good(self) -> Self {
        Self { for_good: true, ..self }
    }

    pub(crate) fn is_held(&self) -> bool {
        self.hold.unwrap_or(matches!(self.action.as_str(), "fall" | "sit"))
    }

    /// Whether only another order ends the action.
    pub(crate) fn is_open_ended(&self) -> bool {
        self.is_held() && self.duration.is_none()
    }

    fn check_action(&self) -> Result<(), Invalid> {
        if self.action.trim().is_empty() || self.action.contains(char::is_control) {
            let cause = "an action's name is one line, and not empty";
            return Err(Invalid::new("action", cause, "name one, such as \"cheer\""));
        }
        if self.for_good && !(self.action == "fall" && self.is_open_ended()) {
            let cause = "only a `fall` that is held, without a `duration`, can be `for_good`";
            return Err(Invalid::new("for_good", cause, "remove it"));
        }
        Ok(())
    }
}
