//! A model's motion as numbered stills, for what cannot bend a skeleton.

use super::{Footwork, Pacing};

/// The stills of a stride.
pub const BEATS: u32 = 12;
/// The blends from one clip to the next, each of which has a stride of stills.
pub const BLENDS: u32 = 2;

impl Footwork {
    /// The still that is most like it; 0 is at rest.
    pub fn nearest_still(self) -> u32 {
        let blend = (self.blend * f64::from(BLENDS)).round() as u32;
        let beat = (self.strides * f64::from(BEATS)).round().rem_euclid(BEATS.into()) as u32;
        if blend == 0 { 0 } else { blend * BEATS + beat }
    }

    /// What a still shows.
    pub fn of_still(still: u32) -> Self {
        let blend = f64::from(still / BEATS) / f64::from(BLENDS);
        Self { blend, strides: f64::from(still % BEATS) / f64::from(BEATS), clock: 0.0 }
    }
}

impl Pacing {
    /// How many stills its clips make.
    pub fn stills(&self) -> u32 {
        (1 + BLENDS * self.clips.len().saturating_sub(1) as u32) * BEATS
    }
}
