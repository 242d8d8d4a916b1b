//! The plain data that a Muster run hands to an exporter: one [`Set`], and then each [`Frame`].
//!
//! This crate is a part of Muster's insides, and may change in any release.

mod camera;
pub mod model;

use std::sync::Arc;

use muster::{
    EventKind, FlockView, FormationView, Gait, Ground, Level, Link, Obstacle, Point, Zone,
};
use muster_geom::{Bounds, DVec2};
use serde::{Deserialize, Serialize};

pub use self::camera::{Camera, View};
use self::model::{Footwork, Model};

/// They stay apart for those who confuse red and green.
const COLOURS: [u32; 8] =
    [0xC8402B, 0x1F6FB5, 0x13876B, 0xD9900A, 0x8552A8, 0x3AA6D0, 0xC8609A, 0x5C5346];

/// The colour of a group that names none, as `0xRRGGBB`.
pub fn usual_colour(group: u32) -> u32 {
    COLOURS[group as usize % COLOURS.len()]
}

/// What is known of a shot before its first frame.
#[derive(Clone, Debug, Default)]
pub struct Set {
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

impl Set {
    /// This ground with nothing on it, and no frames.
    pub fn on(ground: &Ground) -> Self {
        let rings =
            ground.rings().into_iter().map(|ring| ring.into_iter().map(Into::into).collect());
        Self { ground: rings.collect(), level: ground.as_level().cloned(), ..Self::default() }
    }

    /// A group's name. One that was added while the scene played has none of its own.
    pub fn name_of(&self, group: u32) -> &str {
        self.groups.get(group as usize).map_or("group", String::as_str)
    }

    /// A group's colour, as `0xRRGGBB`.
    pub fn colour_of(&self, group: u32) -> u32 {
        self.colours.get(group as usize).copied().unwrap_or(usual_colour(group))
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

/// One moment of a shot.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// 0 at the scene's start.
    pub index: u64,
    /// In seconds.
    pub time: f64,
    /// Those who are in the world, by id.
    pub figures: Vec<Figure>,
    /// Empty unless it was asked for.
    pub workings: Workings,
    /// One for each of [`Set::cameras`].
    pub views: Vec<View>,
    /// What has happened since the frame before.
    pub news: Vec<News>,
    /// In the last frame, the groups that no way leads to their goal.
    pub cut_off: Vec<u32>,
}

impl Frame {
    /// Holds all bodies, seen from above.
    pub fn bounds(&self) -> Bounds {
        let body = |it: &Figure| Bounds::of([DVec2::from_slice(&it.position)]).grown(it.radius);
        self.figures.iter().map(body).fold(Bounds::EMPTY, Bounds::union)
    }
}

/// An agent has arrived, left or found its way blocked.
#[derive(Clone, Copy, Debug)]
pub struct News {
    /// Which of these.
    pub kind: EventKind,
    /// The agent.
    pub id: u64,
    /// Its group.
    pub group: u32,
    /// In seconds.
    pub time: f64,
}

/// One agent at one moment. Units are metres, seconds and degrees.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Figure {
    /// Never used twice in a shot.
    pub id: u64,
    /// An index into [`Set::groups`].
    pub group: u32,
    /// Of its feet.
    pub position: [f64; 3],
    /// In m/s.
    pub velocity: [f64; 3],
    /// Heading, pitch and roll.
    pub attitude: [f64; 3],
    /// The animation that suits it.
    pub gait: Gait,
    /// From 0 to 1 over a stride.
    pub phase: f64,
    /// Of its body.
    pub radius: f64,
    /// What it looks like.
    pub dress: Dress,
    /// Where it is in its model's clips.
    pub footwork: Footwork,
}

/// What an agent looks like, from its entry to its exit.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Dress {
    /// An index into [`Set::models`].
    pub model: u32,
    /// Its height, or a flyer's wingspan, in metres.
    pub size: f32,
}

/// Which of the engine's workings to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlays {
    /// The navigation mesh.
    pub mesh: bool,
    /// The ways that are yet to go.
    pub routes: bool,
    /// The formations' slots.
    pub slots: bool,
    /// Their members' Voronoi cells.
    pub cells: bool,
    /// Their springs.
    pub springs: bool,
    /// The fields of view in flocks.
    pub views: bool,
    /// Their feelers.
    pub feelers: bool,
}

/// The engine's workings at one moment.
#[derive(Clone, Debug, Default)]
pub struct Workings {
    /// The polygons of the first group's navigation mesh.
    pub mesh: Arc<Vec<Vec<Point>>>,
    /// A group, and a way that it or one of its members has yet to go.
    pub routes: Vec<(u32, Vec<Point>)>,
    /// A group, and its slots, cells and springs.
    pub formations: Vec<(u32, FormationView)>,
    /// A flock, and what some of its members see and feel.
    pub flocks: Vec<(u32, FlockView)>,
}
