//! Chooses and blends a model's clips by speed, and advances them by the distance walked.

use muster::Gait;
use serde::{Deserialize, Serialize};

/// A blend closes on its target at this rate a second.
const EASING: f64 = 8.0;
/// About halfway between their speeds, a run falls to a walk and a walk breaks into a run, at these
/// shares. No one stays in a blend of the two, whose feet would not agree on when to be down.
const BREAKING: [f64; 2] = [0.88, 1.12];
/// Short steps are no shorter than this share of a walk's, or legs would whir at each start.
const SHORTEST: f64 = 0.12;

/// Where an agent is in its model's clips.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct AnimationState {
    /// 0 stands or glides, 1 walks or flaps, 2 runs; what lies between is a blend.
    pub blend: f64,
    /// Strides or wing beats so far, from a start of its own.
    pub strides: f64,
    /// Seconds so far, from a start of its own, for the clip in which it stands or glides.
    pub clock: f64,
}

impl AnimationState {
    /// A share of the way to another.
    #[must_use]
    pub fn lerp(self, other: Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        Self {
            blend: mix(self.blend, other.blend),
            strides: mix(self.strides, other.strides),
            clock: mix(self.clock, other.clock),
        }
    }

    /// The two clips that it blends, of this many, and the weight of each.
    pub fn weights(self, clips: usize) -> [(usize, f64); 2] {
        between(self.blend, clips)
    }
}

/// How a clip lies in time.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipTiming {
    /// As the user's file has it.
    pub name: String,
    /// Of its first key, in seconds.
    pub start: f64,
    /// In seconds.
    pub duration: f64,
    /// How many strides it holds.
    pub strides: f64,
    /// The share of a stride that brings it into step with the clip before it.
    pub lead: f64,
}

impl ClipTiming {
    /// A clip of one stride.
    pub fn new(name: &str, duration: f64) -> Self {
        Self { name: name.into(), start: 0.0, duration, strides: 1.0, lead: 0.0 }
    }
}

/// A model's clips, and how far their feet carry it.
#[derive(Clone, Debug, PartialEq)]
pub struct Locomotion {
    /// At rest, and then the slower and the faster gait if it has them.
    pub clips: Vec<ClipTiming>,
    /// By clip, the length of a stride in the model's size.
    pub strides: Vec<f64>,
    /// Its beat follows time, not distance.
    pub flies: bool,
    /// A flyer without a clip for gliding flaps on.
    pub can_rest: bool,
}

impl Locomotion {
    /// For one that can rest, and does not fly.
    pub(super) fn new(clips: Vec<ClipTiming>, strides: Vec<f64>) -> Self {
        Self { clips, strides, flies: false, can_rest: true }
    }

    /// How far through a clip an agent is, from 0 to 1.
    pub fn progress(&self, clip: usize, animation: AnimationState) -> f64 {
        let timing = &self.clips[clip];
        let plays = match clip {
            0 => animation.clock / timing.duration,
            _ => (animation.strides + timing.lead) / timing.strides,
        };
        plays - plays.floor()
    }

    /// The clip that weighs most, and the time in it.
    pub fn playing(&self, animation: AnimationState) -> (usize, f64) {
        // Short steps are steps still.
        let clip = (animation.blend + if animation.blend < 1.0 { 0.75 } else { 0.5 }) as usize;
        let clip = clip.min(self.clips.len() - 1);
        (clip, self.clips[clip].start + self.clips[clip].duration * self.progress(clip, animation))
    }

    /// The blend for a speed, in sizes a second.
    pub fn blend_for(&self, speed: f64, gait: Gait) -> f64 {
        self.blend_after(0.0, speed, gait)
    }

    fn blend_after(&self, blend: f64, speed: f64, gait: Gait) -> f64 {
        let own_speed = |clip: usize| {
            let timing = self.clips.get(clip)?;
            Some(self.stride(clip as f64) * timing.strides / timing.duration)
        };
        let Some(walk) = own_speed(1) else { return 0.0 };
        if self.flies {
            return if gait == Gait::Glide && self.can_rest { 0.0 } else { 1.0 };
        }
        if gait == Gait::Stand {
            return 0.0;
        }
        let breaking = BREAKING[usize::from(blend < 1.5)];
        match own_speed(2) {
            Some(run) if speed > breaking * (walk * run).sqrt().max(walk / BREAKING[0]) => 2.0,
            // Below a walk's own speed, steps get shorter and slower in equal measure.
            _ => (speed / walk).sqrt().min(1.0),
        }
    }

    /// Goes on for `dt` seconds at a speed in sizes a second, which is negative backwards.
    pub fn advance(&self, animation: &mut AnimationState, speed: f64, gait: Gait, dt: f64) {
        let change = self.blend_after(animation.blend, speed.abs(), gait) - animation.blend;
        animation.blend +=
            if change.abs() < 1e-3 { change } else { change * (EASING * dt).min(1.0) };
        animation.clock += dt;
        let Some(first_gait) = self.clips.get(1) else { return };
        animation.strides += match self.flies {
            true => dt * first_gait.strides / first_gait.duration,
            false => speed * dt / self.stride(animation.blend).max(SHORTEST * self.stride(1.0)),
        };
    }

    /// The length of a stride of this blend.
    pub(super) fn stride(&self, blend: f64) -> f64 {
        between(blend, self.strides.len()).iter().map(|&(k, share)| self.strides[k] * share).sum()
    }
}

/// The two entries, of a list of this many, that a place lies between, and the weight of each.
pub(super) fn between(place: f64, count: usize) -> [(usize, f64); 2] {
    let last = count.saturating_sub(1);
    let place = place.clamp(0.0, last as f64);
    let (lower, share) = (place as usize, place.fract());
    [(lower, 1.0 - share), (last.min(lower + 1), share)]
}
