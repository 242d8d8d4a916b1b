//! One agent's path and poses as keyframes.

use std::collections::BTreeMap;

use glam::DVec3;
use muster::Level;
use muster_shot::model::{AnimationState, FootLock, Model, POSES_PER_STRIDE, Pose, Transform};
use muster_shot::{AgentSample, Frame, ShotInfo};

use super::{KeyTrack, MODEL_TO_GLTF, POSITION_TOLERANCE_METRES, root_in_gltf_axes};
use crate::CoordinateSystem;

/// The keyframe error allowed in each component of a quaternion: under half a degree in total.
const ROTATION_TOLERANCE: f32 = 0.0015;
/// The error allowed in a morph weight, which moves a foot by about 1 % of the figure's height.
const MORPH_WEIGHT_TOLERANCE: f32 = 0.04;
/// A figure's morph targets share a track in sets of this many: first those of the gaits.
const TARGETS_PER_TRACK: usize = 2 * POSES_PER_STRIDE;
/// The error allowed in each component of a joint's quaternion: at most half a degree in total.
const JOINT_ROTATION_TOLERANCE: f32 = 0.002;
/// The error allowed in a joint's translation, as a fraction of the model's size.
const JOINT_TRANSLATION_TOLERANCE: f64 = 0.001;
const JOINT_SCALE_TOLERANCE: f32 = 0.002;
/// The error allowed in the weight of a character's morph target.
const TARGET_WEIGHT_TOLERANCE: f32 = 0.005;
/// A skeleton is sampled at least this often in a stride, whatever the frame rate.
const SKELETON_SAMPLES_PER_STRIDE: usize = 24;
const MAX_SAMPLES_PER_FRAME: usize = 2000;

pub(crate) struct AgentTracks {
    /// The agent in its first frame.
    pub first_sample: AgentSample,
    /// The agent's first frame, and the first frame after its last.
    pub frames: [u64; 2],
    latest: PoseSample,
    foot_lock: FootLock,
    pub translation: KeyTrack<3>,
    pub rotation: KeyTrack<4>,
    pub weights: Vec<KeyTrack<TARGETS_PER_TRACK>>,
    /// Each colour that the agent takes, and the frame from which it has it.
    colours: Vec<(u64, u32)>,
    /// The last of those, where each frame can compare it without a miss of the cache.
    latest_colour: u32,
    /// Each joint's translation, rotation and scale tracks.
    pub joints: Vec<(KeyTrack<3>, KeyTrack<4>, KeyTrack<3>)>,
    /// The weight of each of a character's morph targets.
    pub target_weights: Vec<KeyTrack<1>>,
}

/// An agent's transform and animation state, at a frame or between two frames.
#[derive(Clone, Copy)]
struct PoseSample {
    time: f64,
    animation: AnimationState,
    body: Transform,
}

impl PoseSample {
    fn new(agent: &AgentSample, frame: &Frame) -> Self {
        Self { time: frame.time, animation: agent.animation, body: agent.body() }
    }

    fn lerp(self, other: Self, fraction: f64) -> Self {
        Self {
            time: self.time + (other.time - self.time) * fraction,
            animation: self.animation.lerp(other.animation, fraction),
            body: self.body.lerp(other.body, fraction),
        }
    }
}

impl AgentTracks {
    pub(super) fn new(agent: &AgentSample, frame: &Frame, model: &Model) -> Self {
        let (mut joints, mut target_weights) = (Vec::new(), Vec::new());
        if let Some(character) = &model.character {
            let idle = &character.clips[0][0];
            target_weights
                .resize(idle.weights.len(), KeyTrack::with_tolerance(TARGET_WEIGHT_TOLERANCE));
            // A joint's translation is in its parent's units, so the tolerance is scaled to those.
            let mut scales: Vec<f64> = Vec::new();
            for (bone, transform) in character.bones.iter().zip(&idle.transforms) {
                let parent = scales.get(bone.parent).copied().unwrap_or(1.0);
                scales.push(parent * transform.scale.abs().max_element());
                let translation =
                    KeyTrack::with_tolerance((JOINT_TRANSLATION_TOLERANCE / parent) as f32);
                joints.push((
                    translation,
                    KeyTrack::with_tolerance(JOINT_ROTATION_TOLERANCE),
                    KeyTrack::with_tolerance(JOINT_SCALE_TOLERANCE),
                ));
            }
        }
        let targets = if joints.is_empty() { model.morph_mesh.poses.len() - 1 } else { 0 };
        let weights = KeyTrack::with_tolerance(MORPH_WEIGHT_TOLERANCE);
        Self {
            first_sample: *agent,
            frames: [frame.index; 2],
            latest: PoseSample::new(agent, frame),
            foot_lock: FootLock::default(),
            translation: KeyTrack::with_tolerance(POSITION_TOLERANCE_METRES),
            rotation: KeyTrack::with_tolerance(ROTATION_TOLERANCE),
            weights: vec![weights; targets.div_ceil(TARGETS_PER_TRACK)],
            colours: vec![(frame.index, agent.appearance.colour)],
            latest_colour: agent.appearance.colour,
            joints,
            target_weights,
        }
    }

    pub(super) fn node_count(&self) -> usize {
        1 + self.joints.len()
    }

    pub(super) fn record(
        &mut self,
        agent: &AgentSample,
        frame: &Frame,
        shot: &ShotInfo,
        origin: DVec3,
    ) {
        let model = &shot.models[agent.appearance.model as usize];
        let now = PoseSample::new(agent, frame);
        self.translation
            .add(frame.time, CoordinateSystem::GLTF.point(now.body.translation - origin).into());
        let rotation =
            CoordinateSystem::GLTF.rotation() * now.body.rotation * MODEL_TO_GLTF.conjugate();
        self.rotation.add_rotation(frame.time, rotation);
        self.frames[1] = frame.index + 1;
        if std::mem::replace(&mut self.latest_colour, agent.appearance.colour)
            != agent.appearance.colour
        {
            self.colours.push((frame.index, agent.appearance.colour));
        }

        // Legs reverse between frames, so the pose is also sampled at fixed phases of the stride.
        let before = std::mem::replace(&mut self.latest, now);
        let count =
            if self.joints.is_empty() { POSES_PER_STRIDE } else { SKELETON_SAMPLES_PER_STRIDE }
                as f64;
        let (from, to) = (before.animation.strides * count, now.animation.strides * count);
        let (sign, span) = ((to - from).signum(), (to - from).abs());
        let to_first = (from * sign).floor() + 1.0 - from * sign;
        let fractions = (0..MAX_SAMPLES_PER_FRAME).map(|k| (to_first + k as f64) / span);
        for fraction in fractions.take_while(|&fraction| fraction < 1.0).chain([1.0]) {
            self.record_pose(before.lerp(now, fraction), model, shot.level.as_ref());
        }
    }

    fn record_pose(&mut self, sample: PoseSample, model: &Model, level: Option<&Level>) {
        let PoseSample { time, animation, body } = sample;
        let Some(Pose { mut transforms, weights }) =
            self.foot_lock.pose(model, animation, body, level)
        else {
            let footing = level.map(|level| model.footing(level, animation, body));
            let weights = model.morph_weights(animation, footing.as_ref());
            for (track, first) in self.weights.iter_mut().zip((1..).step_by(TARGETS_PER_TRACK)) {
                let mut targets = [0.0; TARGETS_PER_TRACK];
                for &(pose, weight) in weights.entries() {
                    if let Some(target) = targets.get_mut((pose as usize).wrapping_sub(first)) {
                        *target += f64::from(weight);
                    }
                }
                track.add(time, targets);
            }
            return;
        };
        transforms[0] = root_in_gltf_axes(transforms[0]);
        for (track, weight) in self.target_weights.iter_mut().zip(weights) {
            track.add(time, [weight]);
        }
        for ((translation, rotation, scale), transform) in self.joints.iter_mut().zip(transforms) {
            translation.add(time, transform.translation.into());
            rotation.add_rotation(time, transform.rotation);
            scale.add(time, transform.scale.into());
        }
    }

    /// As in `army_12`, by the group in which the agent is first seen.
    pub fn name(&self, shot: &ShotInfo) -> String {
        let group = shot.group_name(self.first_sample.group);
        match self.first_sample.mount_id() {
            None => format!("{group}_{}", self.first_sample.id),
            Some(id) => format!("{group}_{id}_rider"),
        }
    }

    /// For each of the agent's colours, the spans of frames `from..until` in which it has it.
    pub fn colour_spans(&self) -> BTreeMap<u32, Vec<[u64; 2]>> {
        let ends = self.colours.iter().skip(1).map(|next| next.0).chain([self.frames[1]]);
        let mut spans = BTreeMap::<u32, Vec<[u64; 2]>>::new();
        for (&(from, colour), until) in self.colours.iter().zip(ends) {
            spans.entry(colour).or_default().push([from, until]);
        }
        spans
    }

    /// The weights of a figure's or a character's morph targets, perhaps with zeros after them.
    pub fn weights_at(&self, time: f32) -> impl Iterator<Item = f32> {
        let of_character = self.target_weights.iter().flat_map(move |track| track.at(time));
        self.weights.iter().flat_map(move |track| track.at(time)).chain(of_character)
    }
}
