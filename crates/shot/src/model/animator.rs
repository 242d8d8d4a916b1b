//! Chooses and blends a model's clips by speed, and advances them by the distance walked.

use muster::Gait;

use super::{AnimationState, Locomotion};

/// How fast the blend approaches its target.
const BLEND_RATE_PER_SECOND: f64 = 8.0;
/// A run drops to a walk, and a walk breaks into a run, at these multiples of the speed midway
/// between the two clips. The blend never rests between walk and run, whose foot contacts disagree.
const RUN_HYSTERESIS: [f64; 2] = [0.88, 1.12];
/// A stride is at least this fraction of the walk's stride, or the legs would race at each start.
const MIN_STRIDE_FRACTION: f64 = 0.12;

/// A [`Locomotion`], with the figures that are the same for all agents worked out.
#[derive(Clone, Copy, Debug)]
pub struct Animator<'a> {
    locomotion: &'a Locomotion,
    /// The walk clip's speed in model sizes per second; `None` if there is only an idle clip.
    walk_speed: Option<f64>,
    /// The speeds above which a runner, and a walker, runs.
    run_thresholds: [f64; 2],
    min_stride_length: f64,
}

impl<'a> Animator<'a> {
    /// The animator of one model.
    pub fn new(locomotion: &'a Locomotion) -> Self {
        let [walk_speed, run_speed] = [1, 2].map(|clip| {
            let timing = locomotion.clips.get(clip)?;
            Some(locomotion.stride_length(clip as f64) * timing.strides / timing.duration)
        });
        let midway = walk_speed
            .zip(run_speed)
            .map_or(f64::INFINITY, |(walk, run)| (walk * run).sqrt().max(walk / RUN_HYSTERESIS[0]));
        Self {
            locomotion,
            walk_speed,
            run_thresholds: RUN_HYSTERESIS.map(|factor| factor * midway),
            min_stride_length: MIN_STRIDE_FRACTION * locomotion.stride_length(1.0),
        }
    }

    /// The initial blend for a speed in model sizes per second.
    pub fn blend_for(&self, speed: f64, gait: Gait) -> f64 {
        self.target_blend(0.0, speed, gait)
    }

    #[inline]
    fn target_blend(&self, blend: f64, speed: f64, gait: Gait) -> f64 {
        let Some(walk) = self.walk_speed else { return 0.0 };
        if self.locomotion.flies {
            let is_beating =
                gait == Gait::Flap || (gait == Gait::Glide && !self.locomotion.has_idle_clip);
            f64::from(is_beating)
        } else if gait == Gait::Stand {
            0.0
        } else if speed > self.run_thresholds[usize::from(blend < 1.5)] {
            2.0
        } else {
            // Below the walk clip's speed, stride length and cadence shrink equally.
            (speed / walk).sqrt().min(1.0)
        }
    }

    /// Advances by `dt` seconds. `speed` is in model sizes per second, and negative backwards.
    #[inline]
    pub fn advance(&self, animation: &mut AnimationState, speed: f64, gait: Gait, dt: f64) {
        let change = self.target_blend(animation.blend, speed.abs(), gait) - animation.blend;
        animation.blend += if change.abs() < 1e-3 {
            change
        } else {
            change * (BLEND_RATE_PER_SECOND * dt).min(1.0)
        };
        animation.clock += dt;
        let Some(first_gait) = self.locomotion.clips.get(1) else { return };
        animation.strides += if self.locomotion.flies {
            dt * first_gait.strides / first_gait.duration
        } else {
            speed * dt / self.locomotion.stride_length(animation.blend).max(self.min_stride_length)
        };
    }
}
