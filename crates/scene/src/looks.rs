//! The models that a scene gives its groups. Looks have no effect on the motion.

use std::sync::Arc;

use muster_geom::Random;
use muster_shot::Appearance;
use muster_shot::model::{BuiltinFigure, Model};

/// The models, and which groups use them.
#[derive(Clone, Debug)]
pub(crate) struct Looks {
    /// The first model is for groups that a program adds.
    pub models: Vec<Arc<Model>>,
    /// One for each `[[group]]`.
    pub groups: Vec<GroupLook>,
}

#[derive(Clone, Debug)]
pub(crate) struct GroupLook {
    /// Never empty.
    pub choices: Vec<ModelChoice>,
    pub scale: [f64; 2],
    pub colour: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ModelChoice {
    pub model: u32,
    pub size: ModelSize,
    pub share: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ModelSize {
    Metres(f64),
    Radii(f64),
}

impl Looks {
    pub fn new() -> Self {
        Self {
            models: vec![Arc::new(Model::builtin(BuiltinFigure::Walker, false))],
            groups: Vec::new(),
        }
    }

    /// Picks a random model and size for a member of a group.
    pub fn pick(&self, group: usize, radius: f64, random: &mut Random) -> Appearance {
        let home_group = group as u32;
        let (model_draw, scale_draw) = (random.unit(), random.unit());
        let Some(GroupLook { choices, scale: [min, max], .. }) = self.groups.get(group) else {
            return Appearance { model: 0, size: (6.0 * radius) as f32, home_group };
        };
        let mut left = model_draw * choices.iter().map(|choice| choice.share).sum::<f64>();
        let choice = choices.iter().find(|choice| {
            left -= choice.share;
            left < 0.0
        });
        let ModelChoice { model, size, .. } = *choice.unwrap_or(&choices[0]);
        let metres = match size {
            ModelSize::Metres(metres) => metres,
            ModelSize::Radii(radii) => radii * radius,
        };
        Appearance { model, size: (metres * (min + (max - min) * scale_draw)) as f32, home_group }
    }
}
