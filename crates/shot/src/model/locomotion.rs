//! A model's clips as a blend space, and an agent's position in it.

use serde::Serialize;

use super::Acting;

/// An agent's playback position in its model's clips.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct AnimationState {
    /// 0 is the idle or glide clip, 1 the walk or flap, and 2 the run. Values between are blends.
    pub blend: f64,
    /// Strides or wing beats so far, from a random start.
    pub strides: f64,
    /// Seconds so far, from a random start. Drives the idle or glide clip.
    pub clock: f64,
    /// The actions that are laid over the walk.
    pub acting: Acting,
}

impl AnimationState {
    /// Interpolates linearly: 0 gives `self`, and 1 gives `other`.
    #[must_use]
    pub fn lerp(self, other: Self, fraction: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * fraction;
        Self {
            blend: mix(self.blend, other.blend),
            strides: mix(self.strides, other.strides),
            clock: mix(self.clock, other.clock),
            acting: self.acting.lerp(other.acting, fraction),
        }
    }

    /// The indices and weights of the two blended clips, for a model with this many `clips`.
    #[inline]
    pub fn weights(self, clips: usize) -> [(usize, f64); 2] {
        lerp_weights(self.blend, clips)
    }
}

/// A clip's name, time range and stride count.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipTiming {
    /// The clip's name in the user's file.
    pub name: String,
    /// The time of the first key, in seconds.
    pub start: f64,
    /// In seconds.
    pub duration: f64,
    /// The number of strides in the clip.
    pub strides: f64,
    /// The fraction of a stride that synchronises this clip with the previous clip.
    pub phase_offset: f64,
}

impl ClipTiming {
    /// A clip of one stride.
    pub fn new(name: &str, duration: f64) -> Self {
        Self { name: name.into(), start: 0.0, duration, strides: 1.0, phase_offset: 0.0 }
    }
}

/// A one-dimensional blend space: a model's clips, and the stride length of each.
#[derive(Clone, Debug, PartialEq)]
pub struct Locomotion {
    /// The idle clip, and then the slower and the faster gait if the model has them.
    pub clips: Vec<ClipTiming>,
    /// Each clip's stride length, as a multiple of the model's size.
    pub stride_lengths: Vec<f64>,
    /// Whether the model flies. Wing beats advance with time, not with distance.
    pub flies: bool,
    /// Whether the model has an idle or glide clip. A flyer without one keeps flapping.
    pub has_idle_clip: bool,
}

impl Locomotion {
    /// For a walker that has an idle clip.
    pub(super) fn new(clips: Vec<ClipTiming>, stride_lengths: Vec<f64>) -> Self {
        Self { clips, stride_lengths, flies: false, has_idle_clip: true }
    }

    /// How far through a clip an agent is, from 0 to 1.
    pub fn progress(&self, clip: usize, animation: AnimationState) -> f64 {
        let timing = &self.clips[clip];
        let loops = match clip {
            0 => animation.clock / timing.duration,
            _ => (animation.strides + timing.phase_offset) / timing.strides,
        };
        loops - loops.floor()
    }

    /// The dominant clip, and the time in that clip.
    pub fn playing(&self, animation: AnimationState) -> (usize, f64) {
        // A blend of a quarter already looks like walking.
        let clip = (animation.blend + if animation.blend < 1.0 { 0.75 } else { 0.5 }) as usize;
        let clip = clip.min(self.clips.len() - 1);
        (clip, self.clips[clip].start + self.clips[clip].duration * self.progress(clip, animation))
    }

    #[inline]
    pub(super) fn stride_length(&self, blend: f64) -> f64 {
        let [(lower, rest), (upper, fraction)] = lerp_weights(blend, self.stride_lengths.len());
        self.stride_lengths[lower] * rest + self.stride_lengths[upper] * fraction
    }
}

/// The indices and weights of the two entries around `position`, in a list of `count` entries.
#[inline]
pub(super) fn lerp_weights(position: f64, count: usize) -> [(usize, f64); 2] {
    let last = count.saturating_sub(1);
    let position = position.clamp(0.0, f64::from(last as u32));
    // On some processors `fract` is a function call, and a cast is not.
    let (lower, fraction) = (position as u32 as usize, position - f64::from(position as u32));
    [(lower, 1.0 - fraction), (last.min(lower + 1), fraction)]
}
