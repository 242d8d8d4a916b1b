//! A scene that has been read and checked.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use muster::{Error, GroupId, Invalid, Order, World};
use muster_shot::model::Model;
use muster_shot::{Prop, ShotInfo, default_colour};

use crate::camera_rig::CameraRig;
use crate::file_kind::Purpose;
use crate::limits::{FRAME_RATE, MAX_MARKUP_MEGABYTES};
use crate::looks::Looks;
use crate::play::FixtureId;
use crate::resolver::extension_of;
use crate::source::{Source, bytes_of};
use crate::{Fault, Resolver, archive, read};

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
    /// `None` is the whole shot.
    pub(crate) frame_range: Option<RangeInclusive<u64>>,
    pub(crate) looks: Looks,
    pub(crate) cameras: Vec<CameraRig>,
    pub(crate) props: Vec<Prop>,
    /// For each prop, its id in `world`, if the prop exists at the start.
    pub(crate) fixture_ids: Vec<Option<FixtureId>>,
    pub(crate) groups: Vec<SceneGroup>,
    pub(crate) warnings: Vec<Fault>,
}

/// A group, and its orders as the file lists them.
#[derive(Clone, Debug)]
pub(crate) struct SceneGroup {
    pub name: String,
    pub id: GroupId,
    /// The span of its `rate` or `from` in the scene's text, if it enters later.
    pub entrance: Option<Range<usize>>,
    pub orders: Vec<ScheduledOrder>,
}

/// An order of the scene file, and when it is due.
#[derive(Clone, Debug)]
pub(crate) struct ScheduledOrder {
    pub time: Option<f64>,
    /// The delay in seconds, once the order is next and its group is free.
    pub wait: f64,
    /// The indices of a group and of an order of that group, which must end first.
    pub after: Option<[usize; 2]>,
    /// Whether another order's `after` names this order.
    pub is_awaited: bool,
    /// False for a timed `set` or marching `form`, which the orders below it do not wait for.
    pub is_in_sequence: bool,
    pub order: Order,
    /// The members that get the order, counted from the oldest. `None` is the whole group.
    pub members: Option<Range<usize>>,
    /// The order's span in the scene's text.
    pub bytes: Range<usize>,
}

impl ScheduledOrder {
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
    /// Reads the scene with this name, and the files that it names; or a `.zip` that holds them all.
    /// `seed` replaces the scene's own.
    pub fn read(name: &str, resolver: &dyn Resolver, seed: Option<u64>) -> Result<Self, Fault> {
        Self::read_for(Purpose::Scene, name, resolver, seed)
    }

    pub(crate) fn read_for(
        purpose: Purpose,
        name: &str,
        resolver: &dyn Resolver,
        seed: Option<u64>,
    ) -> Result<Self, Fault> {
        if extension_of(name) == "zip" {
            return archive::read_scene(name, resolver, seed);
        }
        let bytes = bytes_of(name, resolver, MAX_MARKUP_MEGABYTES)?;
        Source::read((name, &bytes), resolver, purpose, |source| {
            read::scene(source, resolver, seed)
        })
    }

    /// The likely mistakes that were found in reading the scene.
    pub fn warnings(&self) -> &[Fault] {
        &self.warnings
    }

    /// The world before its first step, without orders.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The length of a step, in seconds.
    pub fn step(&self) -> f64 {
        self.step
    }

    /// The models of [`Scene::shot_info`].
    #[doc(hidden)]
    pub fn models(&self) -> &[Arc<Model>] {
        &self.looks.models
    }

    /// What exporters need before the first frame.
    #[doc(hidden)]
    pub fn shot_info(&self) -> ShotInfo {
        let colour = |group: usize| {
            self.looks
                .groups
                .get(group)
                .map_or(default_colour(group as u32), |it| it.colours[0].rgb())
        };
        ShotInfo {
            props: self.props.clone(),
            groups: self.groups.iter().map(|group| group.name.clone()).collect(),
            fps: self.fps,
            colours: (0..self.groups.len()).map(colour).collect(),
            palette: self.looks.palette(),
            models: self.looks.models.clone(),
            cameras: self.cameras.iter().map(|rig| rig.camera.clone()).collect(),
            first_frame: self.first_frame(),
            frames: self.end_frame() - self.first_frame(),
            ..ShotInfo::on(self.world.ground())
        }
    }

    /// Replaces the scene's frame rate, and selects all frames.
    #[doc(hidden)]
    pub fn set_fps(&mut self, fps: f64) -> Result<(), Invalid> {
        FRAME_RATE.check("fps", fps)?;
        (self.fps, self.frame_range) = (fps, None);
        Ok(())
    }

    /// Selects a range of frames. They keep the numbers and the content that they have in the whole shot.
    #[doc(hidden)]
    pub fn set_frames(&mut self, first: u64, last: Option<u64>) -> Result<(), Invalid> {
        let (end, last) = (self.last_frame(), last.unwrap_or(self.last_frame()));
        if first > last || last > end {
            let cause = format!("the scene has the frames 0 to {end}, and not {first} to {last}");
            return Err(Invalid::new("frames", cause, "give two of those, or raise `duration`"));
        }
        self.frame_range = Some(first..=last);
        Ok(())
    }

    pub(crate) fn first_frame(&self) -> u64 {
        self.frame_range.as_ref().map_or(0, |frame_range| *frame_range.start())
    }

    /// One past the index of the last selected frame.
    pub(crate) fn end_frame(&self) -> u64 {
        self.frame_range.as_ref().map_or(self.last_frame(), |frame_range| *frame_range.end()) + 1
    }

    fn last_frame(&self) -> u64 {
        (self.duration * self.fps).round_ties_even() as u64
    }
}
