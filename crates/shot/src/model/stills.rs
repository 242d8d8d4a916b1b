//! A model's motion as numbered stills, for what cannot bend a skeleton.

use super::{AnimationState, Locomotion};

/// The stills of a stride.
pub const BAKED_POSES_PER_STRIDE: u32 = 12;
/// The blends from one clip to the next, each of which has a stride of stills.
pub const BAKED_BLENDS_PER_CLIP: u32 = 2;

impl AnimationState {
    /// The still that is most like it; 0 is at rest.
    pub fn nearest_baked_pose(self) -> u32 {
        let blend = (self.blend * f64::from(BAKED_BLENDS_PER_CLIP)).round() as u32;
        let beat = (self.strides * f64::from(BAKED_POSES_PER_STRIDE))
            .round()
            .rem_euclid(BAKED_POSES_PER_STRIDE.into()) as u32;
        if blend == 0 { 0 } else { blend * BAKED_POSES_PER_STRIDE + beat }
    }

    /// What a still shows.
    pub fn of_baked_pose(still: u32) -> Self {
        let blend = f64::from(still / BAKED_POSES_PER_STRIDE) / f64::from(BAKED_BLENDS_PER_CLIP);
        Self {
            blend,
            strides: f64::from(still % BAKED_POSES_PER_STRIDE) / f64::from(BAKED_POSES_PER_STRIDE),
            clock: 0.0,
        }
    }
}

impl Locomotion {
    /// How many stills its clips make.
    pub fn baked_pose_count(&self) -> u32 {
        (1 + BAKED_BLENDS_PER_CLIP * self.clips.len().saturating_sub(1) as u32)
            * BAKED_POSES_PER_STRIDE
    }
}
