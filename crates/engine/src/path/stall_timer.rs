//! The one measure of progress, and the one ladder of what to do without any.

use serde::{Deserialize, Serialize};

/// What an agent or a group resorts to. Each value is the time without progress from which it does,
/// in [body times](crate::state::Traits::body_time).
#[derive(Clone, Copy, Debug)]
pub(crate) enum Resort {
    /// Takes a stop or a slot that is near as reached.
    SettleForNear = 18,
    /// Leaves its group's rules and goes by itself, or turns back on a link.
    BreakAway = 36,
    /// Gives up on a stop that is not the last.
    SkipStop = 100,
    /// Is reported as blocked, and goes on trying.
    Report = 240,
}

/// Only a new least distance counts as progress, so going round in circles does not reset the timer.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct StallTimer {
    /// The least distance to go so far, in metres.
    least_distance: Option<f64>,
    /// The body times since that distance was reached.
    elapsed: f64,
}

impl StallTimer {
    /// Counts `body_times`, and tells whether `distance` beats the least so far by more than
    /// `min_gain`.
    pub fn update(&mut self, distance: f64, min_gain: f64, body_times: f64) -> bool {
        let has_gained = self.least_distance.is_none_or(|least| distance < least - min_gain);
        if has_gained {
            *self = Self { least_distance: Some(distance), elapsed: 0.0 };
        } else {
            self.elapsed += body_times;
        }
        has_gained
    }

    #[inline]
    pub fn calls_for(&self, resort: Resort) -> bool {
        self.elapsed > f64::from(resort as u8)
    }

    /// The time without progress, in body times.
    pub fn elapsed(&self) -> f64 {
        self.elapsed
    }
}
