//! The agents' state as flat arrays.

use std::str::FromStr;

use muster_shot::Figure;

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
}

impl Column {
    /// Each column, with its name.
    pub const ALL: [(Self, &str); 10] = [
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
    ];

    /// How many numbers each agent has in it.
    pub fn width(self) -> usize {
        if matches!(self, Self::Positions | Self::Velocities) { 3 } else { 1 }
    }

    pub(crate) fn fill(self, numbers: &mut Vec<f64>, figures: &[Figure], axes: Axes) {
        numbers.clear();
        let all = figures.iter();
        match self {
            Self::Ids => numbers.extend(all.map(|one| one.id as f64)),
            Self::Groups => numbers.extend(all.map(|one| f64::from(one.group))),
            Self::Positions => numbers.extend(all.flat_map(|one| axes.outward(one.position))),
            Self::Velocities => numbers.extend(all.flat_map(|one| axes.outward(one.velocity))),
            Self::Headings => numbers.extend(all.map(|one| axes.turn(one.attitude[0]))),
            Self::Pitches => numbers.extend(all.map(|one| one.attitude[1])),
            Self::Rolls => numbers.extend(all.map(|one| one.attitude[2])),
            Self::Gaits => numbers.extend(all.map(|one| f64::from(one.gait as u8))),
            Self::Phases => numbers.extend(all.map(|one| one.phase)),
            Self::Radii => numbers.extend(all.map(|one| one.radius)),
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
