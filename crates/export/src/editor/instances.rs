//! Each frame's figures as instances. An instance cannot deform, so it switches between prototypes:
//! those poses of its model that the shot needs, about one for each frame of a clip.

use std::collections::BTreeMap;

use muster_shot::model::{AnimationState, BAKED_BLENDS_PER_CLIP, Model};
use muster_shot::{AgentSample, Frame, ShotInfo};

use crate::agent_index::AgentIndex;

const POSES_PER_STRIDE: f64 = 24.0;
const ACTION_POSES_PER_SECOND: f64 = 24.0;
const IDLE_POSES_PER_SECOND: f64 = 12.0;
const MAX_POSES_PER_CLIP: f64 = 48.0;
/// The steps in which an action fades in.
const FADE_STEPS: f64 = 3.0;
/// The prototype of a figure that is not in the scene.
const ABSENT: i32 = -1;

/// An agent, or the rider on it.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// The agent's id.
    pub id: u64,
    /// The group in which the agent spawned.
    pub group: u32,
    /// The agent's number in that group.
    pub member: u32,
}

/// A model in one pose.
#[derive(Clone, Copy, Debug)]
pub struct Prototype {
    /// An index into [`ShotInfo::models`].
    pub model: u32,
    /// The colour of the group that uses it, for views that cannot colour each instance. 0 for a
    /// character whose materials are all its own.
    pub colour: u32,
    /// The pose.
    pub animation: AnimationState,
}

/// What tells the poses of one model apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PoseKey {
    Gait { blend: u32, step: u32 },
    Action { clip: usize, step: u32, fade: u32 },
}

/// Numbers the figures and the prototypes as they first appear.
#[derive(Default)]
pub struct Instances {
    /// In the order of the rows.
    pub figures: Vec<Figure>,
    /// Those that the rows so far have named.
    pub prototypes: Vec<Prototype>,
    figure_index: AgentIndex,
    prototype_indices: BTreeMap<(u32, u32, PoseKey), i32>,
    rows: Vec<[[u8; 4]; 10]>,
}

impl Instances {
    /// A row for each figure that has appeared so far, of ten little-endian words: the position, the
    /// rotation as w, x, y and z, and the size as floats; then the prototype and the colour as
    /// integers. A figure that has left keeps its place, with a prototype of -1.
    pub fn record(&mut self, frame: &Frame, shot: &ShotInfo) -> &[u8] {
        self.rows.iter_mut().for_each(|[.., prototype, _]| *prototype = ABSENT.to_le_bytes());
        for figure in frame.figures() {
            let (index, look) = (self.figure_index.index_of(figure.id), figure.appearance);
            if index == self.rows.len() {
                let id = figure.mount_id().unwrap_or(figure.id);
                let mount = frame.mount_of(figure).appearance;
                self.figures.push(Figure { id, group: mount.home_group, member: mount.member });
                self.rows.push(Default::default());
            }
            let ([x, y, z], turn) = (figure.position, figure.body().rotation);
            let floats = [x, y, z, turn.w, turn.x, turn.y, turn.z, look.size.into()];
            let integers =
                [self.prototype_of(figure, shot).to_le_bytes(), look.colour.to_le_bytes()];
            let words = floats.into_iter().map(|it| (it as f32).to_le_bytes()).chain(integers);
            self.rows[index].iter_mut().zip(words).for_each(|(slot, word)| *slot = word);
        }
        self.rows.as_flattened().as_flattened()
    }

    fn prototype_of(&mut self, figure: &AgentSample, shot: &ShotInfo) -> i32 {
        let (look, next) = (figure.appearance, self.prototypes.len() as i32);
        let model = &shot.models[look.model as usize];
        let is_tinted = (model.character.as_ref())
            .is_none_or(|it| it.primitives.iter().any(|part| part.material.is_none()));
        let colour = if is_tinted { shot.group_colour(look.home_group) } else { 0 };
        let (key, animation) = nearest_pose(model, figure.animation);
        *self.prototype_indices.entry((look.model, colour, key)).or_insert_with(|| {
            self.prototypes.push(Prototype { model: look.model, colour, animation });
            next
        })
    }
}

/// The key of the pose that is nearest to a state, and a state that shows that pose.
fn nearest_pose(model: &Model, animation: AnimationState) -> (PoseKey, AnimationState) {
    let still = AnimationState::default();
    if let Some(layer) = model.repertoire.dominant(animation.acting) {
        let seconds = model.repertoire.clips[layer.clip].duration;
        let steps = (seconds * ACTION_POSES_PER_SECOND).clamp(1.0, MAX_POSES_PER_CLIP).round();
        let [step, fade] =
            [layer.progress * steps, layer.weight * FADE_STEPS].map(|it| it.round() as u32);
        let key = PoseKey::Action { clip: layer.clip, step, fade };
        return (key, AnimationState { acting: animation.acting, ..still });
    }
    let blend = (animation.blend * f64::from(BAKED_BLENDS_PER_CLIP)).round();
    let (step, state) = if blend > 0.0 {
        let step = (animation.strides * POSES_PER_STRIDE).round().rem_euclid(POSES_PER_STRIDE);
        let blend = blend / f64::from(BAKED_BLENDS_PER_CLIP);
        (step, AnimationState { blend, strides: step / POSES_PER_STRIDE, ..still })
    } else if model.character.as_ref().is_some_and(|it| it.clips[0].len() > 1) {
        let seconds = model.locomotion.clips[0].duration;
        let steps = (seconds * IDLE_POSES_PER_SECOND).clamp(1.0, MAX_POSES_PER_CLIP).round();
        let step = (model.locomotion.progress(0, animation) * steps).floor();
        (step, AnimationState { clock: seconds * step / steps, ..still })
    } else {
        (0.0, still)
    };
    (PoseKey::Gait { blend: blend as u32, step: step as u32 }, state)
}
