//! One agent's keys, and its nodes.

use glam::{DQuat, DVec3};
use muster_shot::model::{AnimationState, Footholds, Model, POSES, Transform, orientation};
use muster_shot::{AgentSample, Frame, ShotInfo};
use serde_json::{Value, json};

use super::document::Document;
use super::keys::Keys;
use super::wardrobe::Wardrobe;
use super::{FROM_MODEL, POSITION_ERROR, ROTATION_ERROR, presence};
use crate::Space;

/// Of a pose's weight: about 1 % of a figure's height at its feet.
const WEIGHT_ERROR: f32 = 0.04;
/// In each component of a joint's quaternion, which is at most half a degree.
const JOINT_ERROR: f32 = 0.002;
/// In a joint's translation, as a share of the model's size.
const SHIFT_ERROR: f64 = 0.001;
const STRETCH_ERROR: f32 = 0.002;
/// However few the frames, a skeleton is sampled this often in a stride.
const SAMPLES_A_STRIDE: usize = 24;
const MOST_SAMPLES_A_FRAME: usize = 2000;

pub(super) struct Actor {
    /// As it first appeared.
    pub entry: AgentSample,
    /// Its first frame, and the first after its last.
    frames: [u64; 2],
    latest: Moment,
    footholds: Footholds,
    translation: Keys<3>,
    rotation: Keys<4>,
    weights: Keys<{ 2 * POSES }>,
    joints: Vec<(Keys<3>, Keys<4>, Keys<3>)>,
}

/// An agent at a frame, or between two.
#[derive(Clone, Copy)]
struct Moment {
    time: f64,
    animation: AnimationState,
    body: Transform,
}

impl Moment {
    fn new(figure: &AgentSample, frame: &Frame) -> Self {
        let body = Transform {
            translation: figure.position.into(),
            rotation: orientation(figure.attitude),
            scale: DVec3::splat(figure.appearance.size.into()),
        };
        Self { time: frame.time, animation: figure.animation, body }
    }

    fn lerp(self, other: Self, share: f64) -> Self {
        Self {
            time: self.time + (other.time - self.time) * share,
            animation: self.animation.lerp(other.animation, share),
            body: self.body.lerp(other.body, share),
        }
    }
}

impl Actor {
    pub fn new(figure: &AgentSample, frame: &Frame, model: &Model) -> Self {
        let mut joints = Vec::new();
        if let Some(character) = &model.character {
            // A translation is in its parent's units.
            let mut scales: Vec<f64> = Vec::new();
            for (bone, placement) in character.bones.iter().zip(&character.clips[0][0]) {
                let parent = scales.get(bone.parent).copied().unwrap_or(1.0);
                scales.push(parent * placement.scale.abs().max_element());
                let shift = Keys::within((SHIFT_ERROR / parent) as f32);
                joints.push((shift, Keys::within(JOINT_ERROR), Keys::within(STRETCH_ERROR)));
            }
        }
        Self {
            entry: *figure,
            frames: [frame.index; 2],
            latest: Moment::new(figure, frame),
            footholds: Footholds::default(),
            translation: Keys::within(POSITION_ERROR),
            rotation: Keys::within(ROTATION_ERROR),
            weights: Keys::within(WEIGHT_ERROR),
            joints,
        }
    }

    pub fn nodes(&self) -> usize {
        1 + self.joints.len()
    }

    pub fn record(&mut self, figure: &AgentSample, frame: &Frame, model: &Model, origin: DVec3) {
        let now = Moment::new(figure, frame);
        self.translation.add(frame.time, Space::GLTF.point(now.body.translation - origin).into());
        let rotation = Space::GLTF.turn() * now.body.rotation * FROM_MODEL.conjugate();
        self.rotation.add_rotation(frame.time, rotation);
        self.frames[1] = frame.index + 1;

        // Legs turn about between frames, so they are also sampled at set points of a stride.
        let before = std::mem::replace(&mut self.latest, now);
        let count = if self.joints.is_empty() { POSES } else { SAMPLES_A_STRIDE } as f64;
        let (from, to) = (before.animation.strides * count, now.animation.strides * count);
        let (way, span) = ((to - from).signum(), (to - from).abs());
        let to_first = (from * way).floor() + 1.0 - from * way;
        let passed = (0..MOST_SAMPLES_A_FRAME).map(|k| (to_first + k as f64) / span);
        for share in passed.take_while(|&share| share < 1.0).chain([1.0]) {
            self.pose(before.lerp(now, share), model);
        }
    }

    fn pose(&mut self, Moment { time, animation, body }: Moment, model: &Model) {
        let Some(character) = &model.character else {
            let mut weights = [0.0; 1 + 2 * POSES];
            model
                .morph_mesh
                .weights(animation)
                .into_iter()
                .for_each(|(pose, weight)| weights[pose] += weight);
            let [_, targets @ ..] = weights;
            return self.weights.add(time, targets);
        };
        let mut pose = self.footholds.pose(character, &model.locomotion, animation, body);
        pose[0] = turned(FROM_MODEL, pose[0]);
        for ((translation, rotation, scale), placement) in self.joints.iter_mut().zip(pose) {
            translation.add(time, placement.translation.into());
            rotation.add_rotation(time, placement.rotation);
            scale.add(time, placement.scale.into());
        }
    }

    /// Returns its node, and that of its skin, which glTF wants at the top of the scene.
    pub fn write(
        self,
        document: &mut Document,
        wardrobe: &mut Wardrobe,
        set: &ShotInfo,
    ) -> (usize, Option<usize>) {
        let AgentSample { id, group, appearance, .. } = self.entry;
        let (model, name) =
            (&set.models[appearance.model as usize], format!("{}_{id}", set.group_name(group)));
        let (mesh, binds) = wardrobe.mesh(document, set, appearance.model, group);
        let mut node =
            json!({ "name": name, "extras": { "id": id, "group": set.group_name(group) } });
        let mut skin = None;
        if let Some(character) = &model.character {
            // Children are written before their parents, so the bones come in reverse.
            let last = document.next("nodes") + self.joints.len() - 1;
            let mut children = vec![Vec::new(); self.joints.len()];
            for (number, (bone, keys)) in character.bones.iter().zip(&self.joints).enumerate().rev()
            {
                let mut joint = json!({ "name": bone.name });
                if !children[number].is_empty() {
                    joint["children"] = children[number].iter().rev().copied().collect();
                }
                document.place(&mut joint, "translation", &keys.0);
                document.place(&mut joint, "rotation", &keys.1);
                document.place(&mut joint, "scale", &keys.2);
                children[bone.parent].push(document.add("nodes", joint));
            }
            let joints: Value = (0..self.joints.len()).map(|number| last - number).collect();
            let joints = document.add(
                "skins",
                json!({ "name": name, "joints": joints, "inverseBindMatrices": binds }),
            );
            skin = Some(document.add(
                "nodes",
                json!({ "name": format!("{name}_skin"), "mesh": mesh, "skin": joints }),
            ));
            node["children"] = json!([last]);
        } else {
            node["mesh"] = mesh.into();
            document.morph(&mut node, model.morph_mesh.poses.len() - 1, &self.weights);
        }
        document.place(&mut node, "translation", &self.translation);
        document.place(&mut node, "rotation", &self.rotation);
        let at_first = presence(document, set, self.frames, appearance.size);
        // Importers work out a skeleton's rest pose from this, which a size of 0 would ruin.
        node["scale"] = [if skin.is_some() { appearance.size } else { at_first }; 3][..].into();
        (document.add("nodes", node), skin)
    }
}

fn turned(turn: DQuat, placement: Transform) -> Transform {
    Transform {
        translation: turn * placement.translation,
        rotation: turn * placement.rotation,
        ..placement
    }
}
