//! Tells one who gets nowhere from one who is on its way.

use serde::{Deserialize, Serialize};

/// Only a new best counts, so going round in circles is no headway.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Headway {
    /// The least that was ever left to go, in metres.
    least: Option<f64>,
    /// The seconds since then.
    pub stalled: f64,
}

impl Headway {
    /// Takes in a step after which `left` metres remain. Tells whether that is `gain` better than ever.
    pub fn note(&mut self, left: f64, gain: f64, dt: f64) -> bool {
        let has_gained = self.least.is_none_or(|least| left < least - gain);
        if has_gained {
            *self = Self { least: Some(left), stalled: 0.0 };
        } else {
            self.stalled += dt;
        }
        has_gained
    }
}
