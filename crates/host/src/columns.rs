//! The agents' state as flat arrays.

use std::str::FromStr;

use muster::World;
use muster_shot::AgentSample;

use crate::{Axes, Error};

/// A quantity that each agent has. Rows are in the order of the ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// Whole numbers, never used twice.
    Ids,
    /// The id of its group.
    Groups,
    /// Three numbers each, in metres: of its feet, or of a flyer's centre.
    Positions,
    /// Three numbers each, in m/s.
    Velocities,
    /// In degrees from +x about the up axis.
    Headings,
    /// In degrees, positive with the nose up.
    Pitches,
    /// In degrees, positive with the right wing down.
    Rolls,
    /// 0 stand, 1 walk, 2 run, 3 flap, 4 glide.
    Gaits,
    /// From 0 to 1 over a stride or a wing beat.
    Phases,
    /// In metres.
    Radii,
    /// From nose to tail, in metres.
    Lengths,
    /// The positions before the last step. In a scene's frame, which is drawn as it is, they are its positions.
    PreviousPositions,
    /// 0 for none; else the number of the action's name.
    Actions,
    /// The seconds for which it has played its action.
    ActionTimes,
    /// As 0xRRGGBB; -1 for an agent that has been given none. In a scene's frame, each has the colour that it is drawn in.
    Colours,
}

impl Column {
    /// Each column, with its name.
    pub const ALL: [(Self, &str); 15] = [
        (Self::Ids, "ids"),
        (Self::Groups, "groups"),
        (Self::Positions, "positions"),
        (Self::Velocities, "velocities"),
        (Self::Headings, "headings"),
        (Self::Pitches, "pitches"),
        (Self::Rolls, "rolls"),
        (Self::Gaits, "gaits"),
        (Self::Phases, "phases"),
        (Self::Radii, "radii"),
        (Self::Lengths, "lengths"),
        (Self::PreviousPositions, "previous_positions"),
        (Self::Actions, "actions"),
        (Self::ActionTimes, "action_times"),
        (Self::Colours, "colours"),
    ];

    /// How many numbers each agent has in the column.
    pub fn width(self) -> usize {
        if matches!(self, Self::Positions | Self::PreviousPositions | Self::Velocities) {
            3
        } else {
            1
        }
    }
}

/// The agents that the columns show.
#[derive(Clone, Copy)]
pub(crate) enum Rows<'a> {
    World(&'a World),
    /// A scene's frame, which may lie between two steps.
    Frame(&'a [AgentSample]),
}

impl<'a> Rows<'a> {
    pub fn count(self) -> usize {
        match self {
            Self::World(world) => world.ids().len(),
            Self::Frame(samples) => samples.len(),
        }
    }

    /// The world's own slice, if the column needs no conversion.
    pub fn lend(self, column: Column, axes: Axes) -> Option<&'a [f64]> {
        let Self::World(world) = self else { return None };
        match (column, axes) {
            (Column::Positions, Axes::ZUp) => Some(world.positions().as_flattened()),
            (Column::PreviousPositions, Axes::ZUp) => {
                Some(world.previous_positions().as_flattened())
            }
            (Column::Velocities, Axes::ZUp) => Some(world.velocities().as_flattened()),
            (Column::Headings, Axes::ZUp | Axes::YUp) => Some(world.headings()),
            (Column::Pitches, _) => Some(world.pitches()),
            (Column::Rolls, _) => Some(world.rolls()),
            (Column::Phases, _) => Some(world.phases()),
            _ => None,
        }
    }

    /// Replaces what `into` holds, in one pass.
    pub fn copy<T>(self, column: Column, axes: Axes, into: &mut Vec<T>, cast: impl Fn(f64) -> T) {
        into.clear();
        if let Some(numbers) = self.lend(column, axes) {
            return into.extend(numbers.iter().map(|&number| cast(number)));
        }
        let turned = |vector: &[f64; 3]| axes.outward(*vector).map(&cast);
        let heading = |degrees: f64| cast(axes.turn(degrees));
        match self {
            Self::World(world) => match column {
                Column::Ids => into.extend(world.ids().iter().map(|id| cast(id.number() as f64))),
                Column::Groups => {
                    into.extend(world.memberships().iter().map(|id| cast(id.number().into())));
                }
                Column::Positions => into.extend(world.positions().iter().flat_map(turned)),
                Column::Velocities => into.extend(world.velocities().iter().flat_map(turned)),
                Column::Headings => into.extend(world.headings().iter().copied().map(heading)),
                Column::Gaits => {
                    into.extend(world.gaits().iter().map(|&gait| cast((gait as u8).into())));
                }
                Column::Radii => into.extend(world.radii().map(&cast)),
                Column::Lengths => into.extend(world.lengths().map(&cast)),
                Column::PreviousPositions => {
                    into.extend(world.previous_positions().iter().flat_map(turned))
                }
                Column::Actions => into.extend(world.actions().map(|it| cast(it.number().into()))),
                Column::ActionTimes => into.extend(world.action_times().map(&cast)),
                Column::Colours => into
                    .extend(world.colours().map(|it| cast(it.map_or(-1.0, |it| it.rgb().into())))),
                // `lend` always has these.
                Column::Pitches | Column::Rolls | Column::Phases => {}
            },
            Self::Frame(samples) => {
                let all = samples.iter();
                match column {
                    Column::Ids => into.extend(all.map(|agent| cast(agent.id as f64))),
                    Column::Groups => into.extend(all.map(|agent| cast(agent.group.into()))),
                    Column::Positions | Column::PreviousPositions => {
                        into.extend(all.flat_map(|agent| turned(&agent.position)))
                    }
                    Column::Velocities => {
                        into.extend(all.flat_map(|agent| turned(&agent.velocity)))
                    }
                    Column::Headings => into.extend(all.map(|agent| heading(agent.attitude[0]))),
                    Column::Pitches => into.extend(all.map(|agent| cast(agent.attitude[1]))),
                    Column::Rolls => into.extend(all.map(|agent| cast(agent.attitude[2]))),
                    Column::Gaits => into.extend(all.map(|agent| cast((agent.gait as u8).into()))),
                    Column::Phases => into.extend(all.map(|agent| cast(agent.phase))),
                    Column::Radii => into.extend(all.map(|agent| cast(agent.radius))),
                    Column::Colours => {
                        into.extend(all.map(|agent| cast(agent.appearance.colour.into())))
                    }
                    Column::Lengths => into.extend(all.map(|agent| cast(agent.length))),
                    Column::Actions => {
                        into.extend(all.map(|agent| cast(agent.action.number().into())))
                    }
                    Column::ActionTimes => into.extend(all.map(|agent| cast(agent.action_time))),
                }
            }
        }
    }
}

impl FromStr for Column {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|&(_, known)| known == name);
        found.map(|(column, _)| column).ok_or_else(|| {
            let known = Self::ALL.map(|(_, known)| known).join(", ");
            Error::new(format!("there is no column `{name}`"), format!("use one of {known}"))
        })
    }
}
