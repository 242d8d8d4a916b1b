//! The plain data that a Muster run hands to an exporter: one [`Set`], and then each [`Frame`].
//!
//! This crate is a part of Muster's insides, and may change in any release.

use std::sync::Arc;

use muster::{FormationView, Gait, Ground, Level, Link, Obstacle, Point, Zone};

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
    /// Frames a second.
    pub fps: f64,
    /// How many frames follow, frame 0 included.
    pub frames: u64,
}

impl Set {
    /// This ground with nothing on it, and no frames.
    pub fn on(ground: &Ground) -> Self {
        let rings =
            ground.rings().into_iter().map(|ring| ring.into_iter().map(Into::into).collect());
        Self { ground: rings.collect(), level: ground.as_level().cloned(), ..Self::default() }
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
    /// From 0.
    pub index: u64,
    /// In seconds.
    pub time: f64,
    /// Those who are in the world, by id.
    pub figures: Vec<Figure>,
    /// Empty unless it was asked for.
    pub workings: Workings,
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
}
