//! A scene that has been read and checked.

use std::ops::{Range, RangeInclusive};

use muster::{Error, GroupId, Invalid, Order, World};
use muster_geom::check;
use muster_shot::{Prop, ShotInfo, default_colour};

use crate::limits::{FRAME_RATES, LARGEST_MARKUP};
use crate::play::Built;
use crate::source::Source;
use crate::staging::{Tripod, Wardrobe};
use crate::{Fault, Resolver, read};

/// A world at its start, and what is to happen in it.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) source: Source,
    pub(crate) world: World,
    pub(crate) duration: f64,
    pub(crate) fps: f64,
    pub(crate) step: f64,
    pub(crate) seed: u64,
    /// Below 0 if there is a pre-roll.
    pub(crate) first_step: i64,
    /// The frames to take, if not all.
    pub(crate) cut: Option<RangeInclusive<u64>>,
    pub(crate) wardrobe: Wardrobe,
    pub(crate) tripods: Vec<Tripod>,
    pub(crate) props: Vec<Prop>,
    /// By prop, what stands of it in the world at the start.
    pub(crate) standing: Vec<Option<Built>>,
    pub(crate) casts: Vec<Cast>,
    pub(crate) warnings: Vec<Fault>,
}

/// A group, and its orders as the file lists them.
#[derive(Clone, Debug)]
pub(crate) struct Cast {
    pub name: String,
    pub group: GroupId,
    pub cues: Vec<Cue>,
}

#[derive(Clone, Debug)]
pub(crate) struct Cue {
    pub time: Option<f64>,
    /// The seconds that it waits once its turn has come.
    pub wait: f64,
    /// The group and the order, by their indices, that must be done before its turn comes.
    pub after: Option<[usize; 2]>,
    /// Whether another comes after it.
    pub is_awaited: bool,
    pub order: Order,
    /// Those of the group's members that it is for, oldest first, if not all.
    pub members: Option<Range<usize>>,
    /// Where the file gives it.
    pub bytes: Range<usize>,
}

impl Cue {
    pub fn give(&self, world: &mut World, group: GroupId, order: Order) -> Result<(), Error> {
        let Some(range) = self.members.clone() else { return world.order(group, order) };
        let members = world.members(group)?;
        let too_many = || {
            Invalid::new(
                "role.count",
                format!("the group has only {} members", members.len()),
                "lower `first` or `count`",
            )
        };
        world.order(members.get(range).ok_or_else(too_many)?, order)
    }
}

impl Scene {
    /// Reads the scene with this name, and the files that it names. `seed` replaces its own.
    pub fn read(name: &str, resolver: &dyn Resolver, seed: Option<u64>) -> Result<Self, Fault> {
        read::scene(&Source::open(name, resolver, LARGEST_MARKUP)?, resolver, seed)
    }

    /// What can be seen, without playing it, to be unlikely to go as meant.
    pub fn warnings(&self) -> &[Fault] {
        &self.warnings
    }

    /// The world before its first step, without orders.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// What agents can look like.
    #[doc(hidden)]
    pub fn models(&self) -> &[std::sync::Arc<muster_shot::model::Model>] {
        &self.wardrobe.models
    }

    /// The length of a step, in seconds.
    pub fn step(&self) -> f64 {
        self.step
    }

    /// What exporters need before the first frame.
    #[doc(hidden)]
    pub fn set(&self) -> ShotInfo {
        let colour = |group: usize| {
            let own = self.wardrobe.looks.get(group).and_then(|look| look.colour);
            own.unwrap_or(default_colour(group as u32))
        };
        ShotInfo {
            props: self.props.clone(),
            groups: self.casts.iter().map(|cast| cast.name.clone()).collect(),
            fps: self.fps,
            colours: (0..self.casts.len()).map(colour).collect(),
            models: self.wardrobe.models.clone(),
            cameras: self.tripods.iter().map(|tripod| tripod.camera.clone()).collect(),
            first_frame: self.first_frame(),
            frames: self.frames() - self.first_frame(),
            ..ShotInfo::on(self.world.ground())
        }
    }

    /// Takes all its frames, at this rate instead of its own.
    #[doc(hidden)]
    pub fn set_fps(&mut self, fps: f64) -> Result<(), Invalid> {
        check::number("fps", fps, FRAME_RATES, "frames a second")?;
        (self.fps, self.cut) = (fps, None);
        Ok(())
    }

    /// Takes only these frames, which keep their numbers and are as in the whole shot.
    #[doc(hidden)]
    pub fn set_frames(&mut self, first: u64, last: Option<u64>) -> Result<(), Invalid> {
        let (end, last) = (self.last_frame(), last.unwrap_or(self.last_frame()));
        if first > last || last > end {
            let cause = format!("the scene has the frames 0 to {end}, and not {first} to {last}");
            return Err(Invalid::new("frames", cause, "give two of those, or raise `duration`"));
        }
        self.cut = Some(first..=last);
        Ok(())
    }

    pub(crate) fn first_frame(&self) -> u64 {
        self.cut.as_ref().map_or(0, |cut| *cut.start())
    }

    /// The index after that of the last frame to take.
    pub(crate) fn frames(&self) -> u64 {
        self.cut.as_ref().map_or(self.last_frame(), |cut| *cut.end()) + 1
    }

    fn last_frame(&self) -> u64 {
        (self.duration * self.fps).round_ties_even() as u64
    }
}
