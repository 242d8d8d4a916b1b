//! A model's animation as numbered static poses, for renderers that cannot skin a mesh.

use glam::DVec3;

use super::{ActionLayer, AnimationState, Model, MorphMesh, POSES_PER_ACTION};

/// The baked poses in one stride.
pub const BAKED_POSES_PER_STRIDE: u32 = 12;
/// The baked blends from one clip to the next. Each blend has a full stride of poses.
pub const BAKED_BLENDS_PER_CLIP: u32 = 2;
/// The baked poses from the start to the end of an action's clip: a figure's own, and one between.
const BAKED_POSES_PER_ACTION: u32 = 2 * POSES_PER_ACTION as u32 - 1;

impl Model {
    /// The number of baked poses of the gaits. Those of the actions follow them.
    pub fn baked_gait_poses(&self) -> u32 {
        let gaits = self.locomotion.clips.len().saturating_sub(1) as u32;
        (1 + BAKED_BLENDS_PER_CLIP * gaits) * BAKED_POSES_PER_STRIDE
    }

    /// The number of baked poses.
    pub fn baked_pose_count(&self) -> u32 {
        self.baked_gait_poses() + BAKED_POSES_PER_ACTION * self.repertoire.clips.len() as u32
    }

    /// The index of a layer's baked pose, with a fraction between two poses.
    pub fn baked_pose_of(&self, layer: ActionLayer) -> f64 {
        f64::from(self.baked_gait_poses() + BAKED_POSES_PER_ACTION * layer.clip as u32)
            + layer.progress * f64::from(BAKED_POSES_PER_ACTION - 1)
    }

    /// The index of the baked pose nearest to a state. Pose 0 is the rest pose.
    #[inline]
    pub fn nearest_baked_pose(&self, animation: AnimationState) -> u32 {
        if let Some(layer) = self.repertoire.dominant(animation.acting) {
            return self.baked_pose_of(layer).round() as u32;
        }
        let blend = (animation.blend * f64::from(BAKED_BLENDS_PER_CLIP)).round() as u32;
        let phase = (animation.strides * f64::from(BAKED_POSES_PER_STRIDE))
            .round()
            .rem_euclid(BAKED_POSES_PER_STRIDE.into()) as u32;
        if blend == 0 { 0 } else { blend * BAKED_POSES_PER_STRIDE + phase }
    }

    /// The vertices in a baked pose.
    pub fn baked_vertices(&self, index: u32) -> Vec<DVec3> {
        match (&self.character, self.baked_state(index)) {
            (None, _) => self.baked_figure(&self.morph_mesh, index),
            (Some(character), (_, Some(layer))) => {
                character.action_vertices(layer.clip, layer.progress)
            }
            (Some(_), (animation, None)) => self.vertices(animation),
        }
    }

    /// The vertices of `morph_mesh` or `lod_mesh` that stand for a baked pose of the model. A
    /// character and its figure have different clips, so their poses are matched by the action.
    pub fn baked_figure(&self, mesh: &MorphMesh, index: u32) -> Vec<DVec3> {
        let (animation, layer) = self.baked_state(index);
        let layer = layer.and_then(|layer| {
            let mut pairs = self.repertoire.actions.iter().zip(&self.figure_repertoire.actions);
            let (own, figure) = pairs.find(|(own, _)| own.clips.contains(&layer.clip))?;
            let clip = figure.clips.clone().cycle().nth(layer.clip - own.clips.start)?;
            Some(ActionLayer { clip, ..layer })
        });
        mesh.vertices(&mesh.layout.weights(animation, layer.into_iter()))
    }

    fn baked_state(&self, index: u32) -> (AnimationState, Option<ActionLayer>) {
        let Some(index) = index.checked_sub(self.baked_gait_poses()) else {
            let [cycle, beat] =
                [index / BAKED_POSES_PER_STRIDE, index % BAKED_POSES_PER_STRIDE].map(f64::from);
            let animation = AnimationState {
                blend: cycle / f64::from(BAKED_BLENDS_PER_CLIP),
                strides: beat / f64::from(BAKED_POSES_PER_STRIDE),
                ..AnimationState::default()
            };
            return (animation, None);
        };
        let clip = (index / BAKED_POSES_PER_ACTION) as usize;
        let progress =
            f64::from(index % BAKED_POSES_PER_ACTION) / f64::from(BAKED_POSES_PER_ACTION - 1);
        (
            AnimationState::default(),
            Some(ActionLayer { clip, progress, weight: 1.0, is_held: true }),
        )
    }
}
