//! The parts of a manoeuvre.

use serde::{Deserialize, Serialize};

/// An arc, a straight run or a turn on the spot.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Leg {
    /// In metres; below 0 in reverse.
    pub length: f64,
    /// In radians, anticlockwise.
    pub turn: f64,
}

impl Leg {
    /// Whether both go forwards, both in reverse, or both the same way round on the spot.
    pub fn is_in_gear_of(&self, other: &Self) -> bool {
        self.length * other.length > 0.0
            || ([self.length, other.length] == [0.0; 2] && self.turn * other.turn > 0.0)
    }
}
