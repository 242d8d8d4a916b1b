//! One agent's animation tracks, and its glTF nodes.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};
use muster::Level;
use muster_shot::model::{AnimationState, FootLock, Model, POSES_PER_STRIDE, Pose, Transform};
use muster_shot::{AgentSample, Appearance, Frame, ShotInfo};
use serde_json::{Value, json};

use super::document::GltfBuilder;
use super::mesh_library::MeshLibrary;
use super::track::KeyTrack;
use super::{MODEL_TO_GLTF, POSITION_TOLERANCE_METRES, ROTATION_TOLERANCE, animate_visibility};
use crate::CoordinateSystem;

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

pub(super) struct AnimatedAgent {
    /// The agent in its first frame.
    pub first_sample: AgentSample,
    /// The agent's first frame, and the first frame after its last.
    frames: [u64; 2],
    latest: PoseSample,
    foot_lock: FootLock,
    translation: KeyTrack<3>,
    rotation: KeyTrack<4>,
    weights: Vec<KeyTrack<TARGETS_PER_TRACK>>,
    /// Each colour that the agent takes, and the frame from which it has it.
    colours: Vec<(u64, u32)>,
    /// Each joint's translation, rotation and scale tracks.
    joints: Vec<(KeyTrack<3>, KeyTrack<4>, KeyTrack<3>)>,
    /// The weight of each of a character's morph targets.
    target_weights: Vec<KeyTrack<1>>,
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

impl AnimatedAgent {
    pub fn new(agent: &AgentSample, frame: &Frame, model: &Model) -> Self {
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
            joints,
            target_weights,
        }
    }

    pub fn node_count(&self) -> usize {
        1 + self.joints.len()
    }

    pub fn record(&mut self, agent: &AgentSample, frame: &Frame, shot: &ShotInfo, origin: DVec3) {
        let model = &shot.models[agent.appearance.model as usize];
        let now = PoseSample::new(agent, frame);
        self.translation
            .add(frame.time, CoordinateSystem::GLTF.point(now.body.translation - origin).into());
        let rotation =
            CoordinateSystem::GLTF.rotation() * now.body.rotation * MODEL_TO_GLTF.conjugate();
        self.rotation.add_rotation(frame.time, rotation);
        self.frames[1] = frame.index + 1;
        if self.colours.last().is_some_and(|last| last.1 != agent.appearance.colour) {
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
        transforms[0] = rotated(MODEL_TO_GLTF, transforms[0]);
        for (track, weight) in self.target_weights.iter_mut().zip(weights) {
            track.add(time, [weight]);
        }
        for ((translation, rotation, scale), transform) in self.joints.iter_mut().zip(transforms) {
            translation.add(time, transform.translation.into());
            rotation.add_rotation(time, transform.rotation);
            scale.add(time, transform.scale.into());
        }
    }

    /// Returns the agent's node, and the node of its skinned mesh, which glTF wants at the scene's
    /// root.
    pub fn write(
        self,
        document: &mut GltfBuilder,
        mesh_library: &mut MeshLibrary,
        shot: &ShotInfo,
    ) -> (usize, Option<usize>) {
        let AgentSample { id, group, appearance, .. } = self.first_sample;
        let (model, group) = (&shot.models[appearance.model as usize], shot.group_name(group));
        let (name, extras) = match self.first_sample.mount_id() {
            None => (format!("{group}_{id}"), json!({ "id": id, "group": group })),
            Some(id) => (format!("{group}_{id}_rider"), json!({ "rides": id, "group": group })),
        };
        let (mesh, inverse_binds) = mesh_library.mesh(document, shot, appearance);
        let mut node = json!({ "name": name, "extras": extras });
        let mut skin = None;
        if let Some(character) = &model.character {
            // Children are written before their parents, so the bones come in reverse.
            let last = document.next_index("nodes") + self.joints.len() - 1;
            let mut children = vec![Vec::new(); self.joints.len()];
            for (index, (bone, tracks)) in
                character.bones.iter().zip(&self.joints).enumerate().rev()
            {
                let mut joint = json!({ "name": bone.name });
                if !children[index].is_empty() {
                    joint["children"] = children[index].iter().rev().copied().collect();
                }
                document.add_track(&mut joint, "translation", &tracks.0);
                document.add_track(&mut joint, "rotation", &tracks.1);
                document.add_track(&mut joint, "scale", &tracks.2);
                children[bone.parent].push(document.add("nodes", joint));
            }
            let joints: Value = (0..self.joints.len()).map(|index| last - index).collect();
            let joints = document.add(
                "skins",
                json!({ "name": name, "joints": joints, "inverseBindMatrices": inverse_binds }),
            );
            let mut skin_node =
                json!({ "name": format!("{name}_skin"), "mesh": mesh, "skin": joints });
            document.add_weight_tracks(&mut skin_node, &self.target_weights);
            skin = Some(document.add("nodes", skin_node));
            node["children"] = json!([last]);
        } else if self.colours.len() > 1 {
            node["children"] = self.write_colours(&name, document, mesh_library, shot);
        } else {
            node["mesh"] = mesh.into();
            document.add_byte_weights(&mut node, model.morph_mesh.poses.len() - 1, &self.weights);
        }
        document.add_track(&mut node, "translation", &self.translation);
        document.add_track(&mut node, "rotation", &self.rotation);
        let initial_scale = animate_visibility(document, shot, &[self.frames], appearance.size);
        // Importers derive a skeleton's rest pose from this scale, so it must not be 0 for a skin.
        node["scale"] =
            [if skin.is_some() { appearance.size } else { initial_scale }; 3][..].into();
        (document.add("nodes", node), skin)
    }

    /// glTF cannot animate a colour, so a figure has a child for each, of which one shows at a time.
    fn write_colours(
        &self,
        name: &str,
        document: &mut GltfBuilder,
        mesh_library: &mut MeshLibrary,
        shot: &ShotInfo,
    ) -> Value {
        let ends = self.colours.iter().skip(1).map(|next| next.0).chain([self.frames[1]]);
        let mut spans = BTreeMap::<u32, Vec<[u64; 2]>>::new();
        for (&(from, colour), until) in self.colours.iter().zip(ends) {
            spans.entry(colour).or_default().push([from, until]);
        }
        let child = |(colour, spans): (u32, Vec<[u64; 2]>)| {
            let appearance = Appearance { colour, ..self.first_sample.appearance };
            let (mesh, _) = mesh_library.mesh(document, shot, appearance);
            let mut node = json!({ "name": format!("{name}_{colour:06X}"), "mesh": mesh });
            let targets = shot.models[appearance.model as usize].morph_mesh.poses.len() - 1;
            document.add_byte_weights(&mut node, targets, &self.weights);
            node["scale"] = [animate_visibility(document, shot, &spans, 1.0); 3][..].into();
            document.add("nodes", node)
        };
        spans.into_iter().map(child).collect()
    }
}

fn rotated(rotation: DQuat, transform: Transform) -> Transform {
    Transform {
        translation: rotation * transform.translation,
        rotation: rotation * transform.rotation,
        ..transform
    }
}
