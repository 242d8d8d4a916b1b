//! Export options.

use std::io::{self, Read, Seek, Write};
use std::sync::Arc;

use glam::{DQuat, DVec3};
use muster_geom::Bounds;
use muster_shot::Overlays;

/// The options of all formats. Each format ignores the options that it has no use for.
#[derive(Clone)]
pub struct ExportOptions {
    /// The unit and up axis of tables and USD. glTF is always in metres with y up.
    pub space: CoordinateSystem,
    /// The debug overlays to draw in top-down pictures.
    pub overlays: Overlays,
    /// The width of pictures in pixels; `None` for the format's default.
    pub width: Option<u32>,
    /// A GIF's playback speed, as a multiple of real time.
    pub playback: f64,
    /// The index of the camera for a GIF or video; `None` for a top-down view.
    pub camera: Option<usize>,
    /// The bounding box of the agents over the whole shot, which frames a top-down video.
    pub agent_bounds: Bounds,
    /// The relative path from a USD file's folder to the scene's, ending in `/` unless it is empty.
    pub scene_folder: String,
    /// Whether USD has a skeleton for each agent, instead of one point instancer.
    pub skeletons: bool,
    /// Whether those agents are marked as instances, so that a renderer shares their meshes.
    pub instancing: bool,
    /// The name of the folder beside such a USD file that holds its [textures](crate::usd_textures).
    pub texture_folder: String,
    /// Makes the temporary files for USD's time samples; `None` keeps the samples in memory.
    pub spool_factory: Option<SpoolFactory>,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            space: CoordinateSystem::MUSTER,
            overlays: Overlays::default(),
            width: None,
            playback: 1.0,
            camera: None,
            agent_bounds: Bounds::EMPTY,
            scene_folder: String::new(),
            skeletons: false,
            instancing: true,
            texture_folder: String::new(),
            spool_factory: None,
        }
    }
}

/// Temporary storage that is written and then read back.
pub trait Spool: Read + Write + Seek {}

impl<T: Read + Write + Seek> Spool for T {}

/// Makes a new, empty [`Spool`] at each call.
pub type SpoolFactory = Arc<dyn Fn() -> io::Result<Box<dyn Spool>> + Send + Sync>;

/// A unit of length, and the axis that is up. The axes are right-handed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CoordinateSystem {
    /// The length of the unit.
    pub metres_per_unit: f64,
    /// Whether y is up, so that a point (x, y, z) becomes (x, z, -y).
    pub is_y_up: bool,
}

impl CoordinateSystem {
    /// Metres, with z up.
    pub const MUSTER: Self = Self { metres_per_unit: 1.0, is_y_up: false };
    /// Metres, with y up.
    pub const GLTF: Self = Self { metres_per_unit: 1.0, is_y_up: true };

    /// Converts a position or a velocity from Muster's coordinates.
    pub(crate) fn point(self, point: impl Into<DVec3>) -> DVec3 {
        self.direction(point.into()) / self.metres_per_unit
    }

    /// Converts a direction from Muster's axes, without scaling it.
    pub(crate) fn direction(self, vector: DVec3) -> DVec3 {
        if self.is_y_up { DVec3::new(vector.x, vector.z, -vector.y) } else { vector }
    }

    /// The rotation that [`CoordinateSystem::direction`] applies.
    pub(crate) fn rotation(self) -> DQuat {
        let half = std::f64::consts::FRAC_1_SQRT_2;
        if self.is_y_up { DQuat::from_xyzw(-half, 0.0, 0.0, half) } else { DQuat::IDENTITY }
    }
}
