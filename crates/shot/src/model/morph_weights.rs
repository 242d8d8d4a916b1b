//! Which of a model's morph poses to blend.
//!
//! The poses are the rest pose; [`POSES_PER_STRIDE`] for each gait; [`POSES_PER_ACTION`] for each
//! clip of an action; and for a figure on a level: sunk, raised, toes up, toes down, and each foot lifted.

use glam::DVec3;

use super::footing::{MAX_FOOT_LIFT, MAX_FOOT_TILT};
use super::{ActionLayer, AnimationState, Footing, Model, POSES_PER_ACTION, POSES_PER_STRIDE};

/// Four for the gaits, eight for actions, six for the footing, and the rest pose.
const MAX_WEIGHTS: usize = 19;

/// Indices of poses, and weights that add up to 1. A pose may repeat, and the rest pose's weight
/// is negative where other poses are added on top of the walk.
#[derive(Clone, Copy, Debug)]
pub struct MorphWeights {
    entries: [(u32, f32); MAX_WEIGHTS],
    length: usize,
}

impl MorphWeights {
    const NONE: Self = Self { entries: [(0, 0.0); MAX_WEIGHTS], length: 0 };

    /// The walk alone, for a model with this many gait `clips`.
    #[inline]
    pub(super) fn of_gaits(clips: usize, animation: AnimationState) -> Self {
        let phase = (animation.strides - animation.strides.floor()) * POSES_PER_STRIDE as f64;
        let mut weights = Self::NONE;
        for (clip, weight) in animation.weights(clips) {
            if clip == 0 {
                weights.push(0, weight);
                continue;
            }
            for (later, share) in [(0, 1.0 - phase.fract()), (1, phase.fract())] {
                let pose = (phase as usize + later) % POSES_PER_STRIDE;
                weights.push(1 + (clip - 1) * POSES_PER_STRIDE + pose, weight * share);
            }
        }
        weights
    }

    /// Each pose's index and weight.
    #[inline]
    pub fn entries(&self) -> &[(u32, f32)] {
        &self.entries[..self.length]
    }

    /// Blends a point that each pose has.
    pub fn blend(&self, point_of: impl Fn(usize) -> DVec3) -> DVec3 {
        let part = |&(pose, weight): &(u32, f32)| point_of(pose as usize) * f64::from(weight);
        self.entries().iter().map(part).sum()
    }

    #[inline]
    fn push(&mut self, pose: usize, weight: f64) {
        if let Some(entry) = self.entries.get_mut(self.length).filter(|_| weight != 0.0) {
            *entry = (pose as u32, weight as f32);
            self.length += 1;
        }
    }

    /// Gives the rest pose the weight that brings the sum to 1.
    fn balanced(mut self) -> Self {
        self.push(0, 1.0 - self.entries().iter().map(|entry| f64::from(entry.1)).sum::<f64>());
        self
    }
}

/// The poses among which a model's animation is blended.
#[derive(Clone, Copy, Debug)]
pub struct MorphLayout {
    gait_clips: usize,
    action_clips: usize,
}

impl MorphLayout {
    /// The index of the first pose of an action.
    pub fn first_action_pose(self) -> usize {
        1 + self.gait_clips.saturating_sub(1) * POSES_PER_STRIDE
    }

    /// The index of the first pose after those of the actions.
    pub fn first_footing_pose(self) -> usize {
        self.first_action_pose() + self.action_clips * POSES_PER_ACTION
    }

    pub(super) fn new(gait_clips: usize, action_clips: usize) -> Self {
        Self { gait_clips, action_clips }
    }

    /// A held action replaces the walk. Any other is added to it, so that the legs go on stepping.
    #[inline]
    pub(super) fn weights(
        self,
        animation: AnimationState,
        layers: impl Iterator<Item = ActionLayer> + Clone,
    ) -> MorphWeights {
        let mut weights = MorphWeights::of_gaits(self.gait_clips, animation);
        let held: f64 = layers.clone().filter(|it| it.is_held).map(|it| it.weight).sum();
        weights.entries.iter_mut().for_each(|entry| entry.1 *= (1.0 - held).max(0.0) as f32);
        for ActionLayer { clip, progress, weight, .. } in layers {
            let first = self.first_action_pose() + clip * POSES_PER_ACTION;
            let at = progress * (POSES_PER_ACTION - 1) as f64;
            weights.push(first + at as usize, weight * (1.0 - at.fract()));
            weights.push(first + at as usize + 1, weight * at.fract());
        }
        weights
    }
}

impl Model {
    /// The layout of [`Model::morph_poses`].
    pub fn morph_layout(&self) -> MorphLayout {
        MorphLayout::new(self.locomotion.clips.len(), self.repertoire.clips.len())
    }

    /// How to blend [`Model::morph_poses`]. Only a figure has poses for a footing.
    #[inline]
    pub fn morph_weights(
        &self,
        animation: AnimationState,
        footing: Option<&Footing>,
    ) -> MorphWeights {
        let footing = footing.filter(|_| self.character.is_none());
        let footing = footing.zip(self.soles.first().map(Vec::len));
        if !animation.acting.is_active() && footing.is_none() {
            return MorphWeights::of_gaits(self.locomotion.clips.len(), animation);
        }
        let layout = self.morph_layout();
        let mut weights = layout.weights(animation, self.repertoire.layers(animation.acting));
        if let Some((Footing { sink, lifts, tilts }, legs)) = footing {
            let first = layout.first_footing_pose();
            let tilt = tilts[..legs].iter().map(|tilt| tilt / MAX_FOOT_TILT);
            let tilt = tilt.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0);
            weights.push(first + usize::from(*sink < 0.0), sink.abs() / MAX_FOOT_LIFT);
            weights.push(first + if tilt > 0.0 { 2 } else { 3 }, tilt.abs());
            (0..legs).for_each(|leg| weights.push(first + 4 + leg, lifts[leg] / MAX_FOOT_LIFT));
        }
        weights.balanced()
    }

    /// The vertices in each pose that [`Model::morph_weights`] blends.
    pub fn morph_poses(&self) -> Vec<Vec<DVec3>> {
        let Some(character) = &self.character else { return self.morph_mesh.poses.clone() };
        let strides = POSES_PER_STRIDE..self.locomotion.clips.len() * POSES_PER_STRIDE;
        let moving = strides.map(|k| AnimationState {
            blend: (k / POSES_PER_STRIDE) as f64,
            strides: (k % POSES_PER_STRIDE) as f64 / POSES_PER_STRIDE as f64,
            ..AnimationState::default()
        });
        let gaits = [AnimationState::default()].into_iter().chain(moving);
        let actions = (0..self.repertoire.clips.len() * POSES_PER_ACTION).map(|k| {
            let progress = (k % POSES_PER_ACTION) as f64 / (POSES_PER_ACTION - 1) as f64;
            character.action_vertices(k / POSES_PER_ACTION, progress)
        });
        gaits.map(|animation| self.vertices(animation)).chain(actions).collect()
    }
}
