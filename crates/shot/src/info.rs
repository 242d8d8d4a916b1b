//! The parts of a shot that are known before its first frame.

use std::sync::Arc;

use muster::{Ground, Level, Link, Obstacle, Zone};

use crate::Camera;
use crate::model::Model;

/// A palette that viewers with red-green colour blindness can tell apart.
const DEFAULT_COLOURS: [u32; 8] =
    [0xC8402B, 0x1F6FB5, 0x13876B, 0xD9900A, 0x8552A8, 0x3AA6D0, 0xC8609A, 0x5C5346];

/// The colour of a group that names none, as `0xRRGGBB`.
pub fn default_colour(group: u32) -> u32 {
    DEFAULT_COLOURS[group as usize % DEFAULT_COLOURS.len()]
}

/// A shot's ground, props, groups, models, cameras and frame range.
#[derive(Clone, Debug, Default)]
pub struct ShotInfo {
    /// Rings whose even-odd fill is the ground. Empty for an endless ground or a 3D level.
    pub ground: Vec<Vec<[f64; 2]>>,
    /// The ground, if it is a 3D level.
    pub level: Option<Level>,
    /// Every obstacle, zone and link that exists at some time in the shot.
    pub props: Vec<Prop>,
    /// The groups' names.
    pub groups: Vec<String>,
    /// Each group's first colour, as `0xRRGGBB`.
    pub colours: Vec<u32>,
    /// Every colour that an agent may have.
    pub palette: Vec<u32>,
    /// The models that agents use.
    pub models: Vec<Arc<Model>>,
    /// The scene's cameras.
    pub cameras: Vec<Camera>,
    /// Frames a second.
    pub fps: f64,
    /// The index of the first frame.
    pub first_frame: u64,
    /// The number of frames.
    pub frames: u64,
}

impl ShotInfo {
    /// A shot of this ground with no props and no frames.
    pub fn on(ground: &Ground) -> Self {
        let rings =
            ground.rings().into_iter().map(|ring| ring.into_iter().map(Into::into).collect());
        Self { ground: rings.collect(), level: ground.as_level().cloned(), ..Self::default() }
    }

    /// A group's name. A group that was added during play is called "group".
    pub fn group_name(&self, group: u32) -> &str {
        self.groups.get(group as usize).map_or("group", String::as_str)
    }

    /// A group's colour, as `0xRRGGBB`.
    pub fn group_colour(&self, group: u32) -> u32 {
        self.colours.get(group as usize).copied().unwrap_or(default_colour(group))
    }

    /// The index of the last frame.
    pub fn last_frame(&self) -> u64 {
        self.first_frame + self.frames.saturating_sub(1)
    }
}

/// An obstacle, zone or link.
#[derive(Clone, Debug, PartialEq)]
pub enum Fixture {
    /// Something solid.
    Obstacle(Obstacle),
    /// Mud, a road or a door.
    Zone(Zone),
    /// A ladder or a jump.
    Link(Link),
}

/// A fixture with its name and lifetime.
#[derive(Clone, Debug)]
pub struct Prop {
    /// The name in the scene file.
    pub name: Option<String>,
    /// The obstacle, zone or link.
    pub fixture: Fixture,
    /// When the prop is added, in seconds.
    pub from: f64,
    /// When the prop is removed, in seconds; infinite if never.
    pub until: f64,
}

impl Prop {
    /// The prop's obstacle, or `None` for a zone or link.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        if let Fixture::Obstacle(obstacle) = &self.fixture { Some(obstacle) } else { None }
    }

    /// Whether the prop exists at this time.
    pub fn stands_at(&self, time: f64) -> bool {
        (self.from..self.until).contains(&(time + 1e-9))
    }
}
