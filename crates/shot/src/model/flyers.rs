//! Fits a character that flies to what its figure stands for: a fish's length, or a bird's perch.

use super::{BuiltinFigure, Model, Role};

impl Model {
    /// This model as a flyer. A character that stands for a fish becomes 1 long, and one that sits
    /// ends its clip with its lowest point on the perch.
    #[must_use]
    pub fn fitted_to_flight(mut self, role: Role<'_>) -> Self {
        let Some(character) = &mut self.character else { return self };
        if self.figure == BuiltinFigure::Fish && self.length > 1e-6 {
            let length = std::mem::replace(&mut self.length, 1.0);
            for pose in character.clips.iter_mut().chain(&mut character.action_clips).flatten() {
                pose.transforms[0].translation /= length;
                pose.transforms[0].scale /= length;
            }
        }
        let Some(depth) = role.perch_depth else { return self };
        let sitting = self.repertoire.actions.iter().filter(|action| action.name == "sit");
        for clip in sitting.flat_map(|action| action.clips.clone()) {
            let heights = character.action_vertices(clip, 1.0).into_iter().map(|vertex| vertex.z);
            let drop = heights.reduce(f64::min).map_or(0.0, |lowest| lowest + depth);
            for pose in &mut character.action_clips[clip] {
                pose.transforms[0].translation.z -= drop;
            }
        }
        self
    }
}
