//! What is known of a shot before its first frame.

use std::sync::Arc;

use muster::{Ground, Level, Link, Obstacle, Zone};

use crate::Camera;
use crate::model::Model;

/// They stay apart for those who confuse red and green.
const COLOURS: [u32; 8] =
    [0xC8402B, 0x1F6FB5, 0x13876B, 0xD9900A, 0x8552A8, 0x3AA6D0, 0xC8609A, 0x5C5346];

/// The colour of a group that names none, as `0xRRGGBB`.
pub fn default_colour(group: u32) -> u32 {
    COLOURS[group as usize % COLOURS.len()]
}

/// What is known of a shot before its first frame.
#[derive(Clone, Debug, Default)]
pub struct ShotInfo {
    /// Rings whose even-odd fill is the ground; none if it is endless or a level.
    pub ground: Vec<Vec<[f64; 2]>>,
    /// The ground, if it is a 3D level.
    pub level: Option<Level>,
    /// All that ever stands on the ground.
    pub props: Vec<Prop>,
    /// The groups' names.
    pub groups: Vec<String>,
    /// The groups' colours, as `0xRRGGBB`.
    pub colours: Vec<u32>,
    /// What agents can look like.
    pub models: Vec<Arc<Model>>,
    /// The scene's cameras.
    pub cameras: Vec<Camera>,
    /// Frames a second.
    pub fps: f64,
    /// The index of the first frame that follows.
    pub first_frame: u64,
    /// How many frames follow.
    pub frames: u64,
}

impl ShotInfo {
    /// This ground with nothing on it, and no frames.
    pub fn on(ground: &Ground) -> Self {
        let rings =
            ground.rings().into_iter().map(|ring| ring.into_iter().map(Into::into).collect());
        Self { ground: rings.collect(), level: ground.as_level().cloned(), ..Self::default() }
    }

    /// A group's name. One that was added while the scene played has none of its own.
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

/// What can stand on the ground.
#[derive(Clone, Debug, PartialEq)]
pub enum Fixture {
    /// Something solid.
    Obstacle(Obstacle),
    /// Mud, a road or a door.
    Zone(Zone),
    /// A ladder or a jump.
    Link(Link),
}

/// A fixture, and when it stands.
#[derive(Clone, Debug)]
pub struct Prop {
    /// What the user calls it.
    pub name: Option<String>,
    /// What it is, and where.
    pub fixture: Fixture,
    /// When it is built, in seconds.
    pub from: f64,
    /// When it is removed, in seconds; infinite if never.
    pub until: f64,
}

impl Prop {
    /// The obstacle, if it is one.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        if let Fixture::Obstacle(obstacle) = &self.fixture { Some(obstacle) } else { None }
    }

    /// Whether it stands at this time.
    pub fn stands_at(&self, time: f64) -> bool {
        (self.from..self.until).contains(&(time + 1e-9))
    }
}
