//! Measures for how long something has made no progress.

use serde::{Deserialize, Serialize};

/// Only a new least distance counts as progress, so going round in circles does not reset the timer.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct StallTimer {
    /// The least distance to go so far, in metres.
    least_distance: Option<f64>,
    /// The time since that distance was reached.
    pub seconds: f64,
}

impl StallTimer {
    /// Counts a step, and tells whether `distance` beats the least so far by more than `min_gain`.
    pub fn update(&mut self, distance: f64, min_gain: f64, dt: f64) -> bool {
        let has_gained = self.least_distance.is_none_or(|least| distance < least - min_gain);
        if has_gained {
            *self = Self { least_distance: Some(distance), seconds: 0.0 };
        } else {
            self.seconds += dt;
        }
        has_gained
    }
}
