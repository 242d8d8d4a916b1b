//! What a scene says of looks and cameras. None of it bears on the motion.

use std::sync::Arc;

use glam::DVec3;
use muster_geom::Random;
use muster_shot::model::{BuiltinFigure, Model};
use muster_shot::{Appearance, Camera};

/// The models, and which groups wear them.
#[derive(Clone, Debug)]
pub(crate) struct Wardrobe {
    /// The first is for those who have no look.
    pub models: Vec<Arc<Model>>,
    /// One for each `[[group]]`.
    pub looks: Vec<Look>,
}

#[derive(Clone, Debug)]
pub(crate) struct Look {
    /// At least one.
    pub choices: Vec<Choice>,
    pub scale: [f64; 2],
    pub colour: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Choice {
    pub model: u32,
    pub size: Size,
    pub share: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Size {
    Metres(f64),
    Radii(f64),
}

/// A camera, and how it is placed.
#[derive(Clone, Debug)]
pub(crate) struct Tripod {
    pub camera: Camera,
    /// Where it stands, and what it looks at.
    pub anchors: [Anchor; 2],
    /// By how many seconds it trails a group, which smooths its way.
    pub lag: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Anchor {
    Point(DVec3),
    /// Beside a group's centre, which is at `home` until the group has members.
    Group {
        group: usize,
        home: DVec3,
        offset: DVec3,
    },
}

impl Wardrobe {
    pub fn new() -> Self {
        Self {
            models: vec![Arc::new(Model::builtin(BuiltinFigure::Walker, false))],
            looks: Vec::new(),
        }
    }

    /// Draws a model and a size for a member of a group.
    pub fn dress(&self, group: usize, radius: f64, random: &mut Random) -> Appearance {
        let (pick, stature) = (random.unit(), random.unit());
        let Some(Look { choices, scale: [least, most], .. }) = self.looks.get(group) else {
            return Appearance { model: 0, size: (6.0 * radius) as f32 };
        };
        let mut left = pick * choices.iter().map(|choice| choice.share).sum::<f64>();
        let choice = choices.iter().find(|choice| {
            left -= choice.share;
            left < 0.0
        });
        let Choice { model, size, .. } = *choice.unwrap_or(&choices[0]);
        let metres = match size {
            Size::Metres(metres) => metres,
            Size::Radii(radii) => radii * radius,
        };
        Appearance { model, size: (metres * (least + (most - least) * stature)) as f32 }
    }
}
