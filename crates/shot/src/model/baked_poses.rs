//! A model's animation as numbered static poses, for renderers that cannot skin a mesh.

use super::{AnimationState, Locomotion};

/// The baked poses in one stride.
pub const BAKED_POSES_PER_STRIDE: u32 = 12;
/// The baked blends from one clip to the next. Each blend has a full stride of poses.
pub const BAKED_BLENDS_PER_CLIP: u32 = 2;

impl AnimationState {
    /// The index of the baked pose nearest to this state. Pose 0 is the rest pose.
    pub fn nearest_baked_pose(self) -> u32 {
        let blend = (self.blend * f64::from(BAKED_BLENDS_PER_CLIP)).round() as u32;
        let phase = (self.strides * f64::from(BAKED_POSES_PER_STRIDE))
            .round()
            .rem_euclid(BAKED_POSES_PER_STRIDE.into()) as u32;
        if blend == 0 { 0 } else { blend * BAKED_POSES_PER_STRIDE + phase }
    }

    /// The state that a baked pose shows.
    pub fn of_baked_pose(index: u32) -> Self {
        let blend = f64::from(index / BAKED_POSES_PER_STRIDE) / f64::from(BAKED_BLENDS_PER_CLIP);
        Self {
            blend,
            strides: f64::from(index % BAKED_POSES_PER_STRIDE) / f64::from(BAKED_POSES_PER_STRIDE),
            clock: 0.0,
        }
    }
}

impl Locomotion {
    /// The number of baked poses for all clips.
    pub fn baked_pose_count(&self) -> u32 {
        (1 + BAKED_BLENDS_PER_CLIP * self.clips.len().saturating_sub(1) as u32)
            * BAKED_POSES_PER_STRIDE
    }
}
