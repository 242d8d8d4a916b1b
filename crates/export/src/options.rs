//! What a user can choose about a shot's files.

use std::io::{self, Read, Seek, Write};
use std::sync::Arc;

use glam::{DQuat, DVec3};
use muster_geom::Bounds;
use muster_shot::Overlays;

/// Each format takes those that concern it.
#[derive(Clone)]
pub struct ExportOptions {
    /// For tables and USD. glTF is always in metres with y up.
    pub space: Space,
    /// What to draw from above, beside the ground and the agents.
    pub overlays: Overlays,
    /// Of pictures, in pixels; each format has a default.
    pub width: Option<u32>,
    /// How many times faster than life a GIF plays.
    pub playback: f64,
    /// The index of the camera that a GIF or a video is seen through; without one, from above.
    pub camera: Option<usize>,
    /// Where all the agents go, which a video from above must know before its first frame.
    pub action: Bounds,
    /// The way from a USD file's folder to the scene's, ending in `/` unless it is empty.
    pub scene_folder: String,
    /// Where USD keeps its frames until the last; without it, in memory.
    pub scratch: Option<ScratchMaker>,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            space: Space::MUSTER,
            overlays: Overlays::default(),
            width: None,
            playback: 1.0,
            camera: None,
            action: Bounds::EMPTY,
            scene_folder: String::new(),
            scratch: None,
        }
    }
}

/// Room to write into, and to read back from.
pub trait Scratch: Read + Write + Seek {}

impl<T: Read + Write + Seek> Scratch for T {}

/// Gives new, empty room at each call.
pub type ScratchMaker = Arc<dyn Fn() -> io::Result<Box<dyn Scratch>> + Send + Sync>;

/// A unit of length, and the axis that is up. The axes are right-handed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    /// How long the unit is.
    pub metres_per_unit: f64,
    /// If so, a point (x, y, z) becomes (x, z, -y).
    pub is_y_up: bool,
}

impl Space {
    /// Metres, with z up.
    pub const MUSTER: Self = Self { metres_per_unit: 1.0, is_y_up: false };
    /// Metres, with y up.
    pub const GLTF: Self = Self { metres_per_unit: 1.0, is_y_up: true };

    /// A position or a velocity in this space.
    pub(crate) fn point(self, point: impl Into<DVec3>) -> DVec3 {
        self.way(point.into()) / self.metres_per_unit
    }

    /// A direction in this space.
    pub(crate) fn way(self, way: DVec3) -> DVec3 {
        if self.is_y_up { DVec3::new(way.x, way.z, -way.y) } else { way }
    }

    /// What [`Space::way`] does.
    pub(crate) fn turn(self) -> DQuat {
        let half = std::f64::consts::FRAC_1_SQRT_2;
        if self.is_y_up { DQuat::from_xyzw(-half, 0.0, 0.0, half) } else { DQuat::IDENTITY }
    }
}
