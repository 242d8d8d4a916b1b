//! How the figures' legs step and their limbs bend.

use std::f64::consts::PI;

use glam::{DVec3, dvec3};

use crate::model::POSES_PER_STRIDE;

/// The leg motion of one gait. Lengths are fractions of the figure's height.
#[derive(Clone, Copy)]
pub(super) struct WalkCycle {
    pub stride_length: f64,
    pub seconds: f64,
    /// For how many of a stride's poses a foot stays down.
    pub planted_poses: usize,
    pub lift: f64,
    /// 0 for a walk, 1 for a run.
    pub effort: f64,
}

pub(super) const IDLE_CYCLE: WalkCycle = WalkCycle {
    stride_length: 0.0,
    seconds: 1.0,
    planted_poses: POSES_PER_STRIDE,
    lift: 0.0,
    effort: 0.0,
};

/// The rest pose, and then each pose of the walk and of the run.
pub(super) fn gait_poses(cycles: [WalkCycle; 2]) -> impl Iterator<Item = (WalkCycle, usize)> {
    let moving =
        cycles.into_iter().flat_map(|cycle| (0..POSES_PER_STRIDE).map(move |k| (cycle, k)));
    [(IDLE_CYCLE, 0)].into_iter().chain(moving)
}

impl WalkCycle {
    /// A foot's offset from its rest position. The foot touches down at pose 0.
    pub fn foot(self, pose: usize) -> DVec3 {
        let (pose, step) = (pose % POSES_PER_STRIDE, self.stride_length / POSES_PER_STRIDE as f64);
        let reach = step * self.planted_poses as f64 / 2.0;
        if pose <= self.planted_poses {
            return DVec3::X * (reach - step * pose as f64);
        }
        let swing =
            (pose - self.planted_poses) as f64 / (POSES_PER_STRIDE - self.planted_poses) as f64;
        let (sine, cosine) = libm::sincos(PI * swing);
        let trailing = reach * cosine * (1.0 + 0.6 * self.effort);
        dvec3(-trailing, 0.0, self.lift * (sine + 0.35 * cosine))
    }
}

/// The middle joint of a limb of two equal bones, bent forwards if `bend` is 1 and back if -1.
pub(super) fn knee(hip: DVec3, ankle: DVec3, bone: f64, bend: f64) -> DVec3 {
    let half = (ankle - hip) / 2.0;
    let out = (bone * bone - half.length_squared()).max(0.0).sqrt();
    hip + half + half.cross(DVec3::Y).normalize() * out * bend
}

/// A limb segment in the xz plane, swung forwards by `angle` from straight down.
pub(super) fn pendulum(length: f64, angle: f64) -> DVec3 {
    dvec3(libm::sin(angle), 0.0, -libm::cos(angle)) * length
}
