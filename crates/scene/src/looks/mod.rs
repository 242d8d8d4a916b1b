//! The models that a scene gives its groups. Looks have no effect on the motion.

mod painting;

use std::collections::BTreeSet;
use std::sync::Arc;

use muster::{Colour, Level, Shape};
use muster_geom::Random;
use muster_shot::model::Model;
use muster_shot::{AgentSample, Appearance, default_colour};

pub(crate) use self::painting::Painting;
use crate::retouch::Retouches;

/// The models, and which groups use them.
#[derive(Clone, Debug)]
pub(crate) struct Looks {
    /// The first model is for groups that a program adds.
    pub models: Vec<Arc<Model>>,
    /// One for each `[[group]]`.
    pub groups: Vec<GroupLook>,
    /// The actions that the models have clips for, in lower case and in order.
    pub actions: Vec<String>,
    pub retouches: Retouches,
    /// The colours that orders set.
    pub ordered_colours: Vec<Colour>,
}

#[derive(Clone, Debug)]
pub(crate) struct GroupLook {
    /// Never empty.
    pub choices: Vec<ModelChoice>,
    pub scale: [f64; 2],
    /// Never empty.
    pub colours: Vec<Colour>,
    /// Empty unless the group takes its colours from the drawings that it fills.
    pub shapes: Vec<FilledShape>,
}

/// A shape that a formation takes at some time.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FilledShape {
    /// An index into the group's orders; `None` for the shape that it starts in.
    pub order: Option<usize>,
    /// `None` for a shape that is no picture.
    pub drawing: Option<(Shape, Arc<Painting>)>,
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
    /// A multiple of the body's length.
    Lengths(f64),
}

impl ModelSize {
    pub fn metres(self, [radius, length]: [f64; 2]) -> f64 {
        match self {
            Self::Metres(metres) => metres,
            Self::Radii(radii) => radii * radius,
            Self::Lengths(lengths) => lengths * length,
        }
    }
}

impl Looks {
    /// An action's index in `actions`.
    pub fn action_index(&self, name: &str) -> Option<usize> {
        self.actions.binary_search(&name.to_lowercase()).ok()
    }

    /// The colour that a member has from its group.
    #[inline]
    pub fn colour(&self, Appearance { home_group, member, .. }: Appearance, seed: u64) -> u32 {
        let look = self.groups.get(home_group as usize);
        look.and_then(|look| Colour::dealt(&look.colours, seed, member.into()))
            .map_or_else(|| default_colour(home_group), Colour::rgb)
    }

    /// Every colour that an agent may have, once.
    pub fn palette(&self) -> Vec<u32> {
        let listed = self.groups.iter().flat_map(|look| &look.colours).chain(&self.ordered_colours);
        let drawings = self.groups.iter().flat_map(|look| &look.shapes).flat_map(|it| &it.drawing);
        let drawn = drawings.flat_map(|(_, painting)| painting.palette.iter().copied());
        let all = listed.map(|colour| colour.rgb()).chain(drawn).chain(self.retouches.colours());
        Vec::from_iter(all.collect::<BTreeSet<u32>>())
    }

    /// The riders of those agents that have one.
    pub fn riders(&self, agents: &[AgentSample], level: Option<&Level>) -> Vec<AgentSample> {
        if self.models.iter().all(|model| model.rider.is_none()) {
            return Vec::new();
        }
        let rider = |agent: &AgentSample| {
            self.models.get(agent.appearance.model as usize)?.rider_of(agent, &self.models, level)
        };
        agents.iter().filter_map(rider).collect()
    }

    /// Picks a random model and size for a member of a group, whose `body` has this radius and length.
    pub fn pick(
        &self,
        group: usize,
        member: u32,
        body: [f64; 2],
        random: &mut Random,
    ) -> Appearance {
        let plain = Appearance { home_group: group as u32, member, ..Appearance::default() };
        let (model_draw, scale_draw) = (random.unit(), random.unit());
        let Some(GroupLook { choices, scale: [min, max], .. }) = self.groups.get(group) else {
            return Appearance { size: (6.0 * body[0]) as f32, ..plain };
        };
        let mut left = model_draw * choices.iter().map(|choice| choice.share).sum::<f64>();
        let choice = choices.iter().find(|choice| {
            left -= choice.share;
            left < 0.0
        });
        let ModelChoice { model, size, .. } = *choice.unwrap_or(&choices[0]);
        let size = size.metres(body) * (min + (max - min) * scale_draw);
        Appearance { model, size: size as f32, ..plain }
    }
}
