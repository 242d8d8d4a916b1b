//! The models that a scene gives its groups. Looks have no effect on the motion.

use std::sync::Arc;

use muster::Level;
use muster_geom::Random;
use muster_shot::model::Model;
use muster_shot::{AgentSample, Appearance, default_colour};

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
}

#[derive(Clone, Debug)]
pub(crate) struct GroupLook {
    /// Never empty.
    pub choices: Vec<ModelChoice>,
    pub scale: [f64; 2],
    /// Never empty.
    pub colours: Vec<u32>,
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

/// One of a list of colours for a member. Each run of as many members as colours has them all, so
/// that their shares are equal in a group of any size.
#[inline]
pub(crate) fn dealt_colour(colours: &[u32], seed: u64, member: u32) -> Option<u32> {
    let (member, count) = (member as usize, colours.len());
    if count < 2 {
        return colours.first().copied();
    }
    let mut random = Random::keyed(&[seed, colours[0].into(), (member / count) as u64]);
    Some(colours[(member + random.below(count)) % count])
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
        look.and_then(|look| dealt_colour(&look.colours, seed, member))
            .unwrap_or_else(|| default_colour(home_group))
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
