//! The flags for the ground and the body, which `muster path` and `muster bake` share.

use std::path::PathBuf;

use clap::Args;
use muster_nav::{Body, Invalid};
use muster_scene::{Fault, LevelOptions, Survey, Up};

use crate::error::flag_fault;
use crate::input::open;
use crate::terminal::warn;

#[derive(Args)]
pub struct GroundArgs {
    /// A scene, a tile map (.map) or a level (.obj, .glb, .gltf, .fbx or .navmesh)
    input: PathBuf,
    /// The body's radius in metres; 0 is a point
    #[arg(long, value_name = "R", default_value_t = 0.3, allow_negative_numbers = true)]
    radius: f64,
    /// The body's height in metres
    #[arg(long, value_name = "H", default_value_t = 1.8, allow_negative_numbers = true)]
    height: f64,
    /// The highest step that it takes in a level, in metres
    #[arg(long, value_name = "H", default_value_t = Body::DEFAULT_CLIMB_METRES, allow_negative_numbers = true)]
    climb: f64,
    /// The steepest ground that it takes in a level, in degrees
    #[arg(long, value_name = "DEGREES", default_value_t = Body::DEFAULT_SLOPE_DEGREES, allow_negative_numbers = true)]
    slope: f64,
    /// The axis that is up in a level: y or z [default: y]
    #[arg(long, value_name = "AXIS")]
    up: Option<Up>,
    /// Metres for each of a level's units [default: 1]
    #[arg(long, value_name = "FACTOR")]
    scale: Option<f64>,
    /// A node, object or group that is no part of the level. May be given more than once
    #[arg(long, value_name = "NAME")]
    leave_out: Vec<String>,
    /// The width of a picture, in pixels
    #[arg(long, value_name = "PIXELS", default_value_t = 1200, value_parser = clap::value_parser!(u32).range(64..=8192))]
    pub width: u32,
}

impl GroundArgs {
    /// The ground, and the files that it was read from.
    pub fn open(&self) -> Result<(Survey, Vec<PathBuf>), Fault> {
        let options =
            LevelOptions { up: self.up, scale: self.scale, leave_out: self.leave_out.clone() };
        let (survey, inputs) =
            open(&self.input, |name, folder| Survey::read(name, folder, &options))?;
        survey.warnings.iter().for_each(warn);
        Ok((survey, inputs))
    }

    pub fn body(&self) -> Result<Body, Fault> {
        let body = Body::new(self.radius, self.height)
            .and_then(|body| body.climbing(self.climb, self.slope));
        body.map_err(flag_fault)
    }

    pub fn fault(&self, cause: &str, remedy: &str) -> Fault {
        Fault::new(&self.input.display().to_string(), cause, remedy)
    }

    pub fn input_fault(&self, invalid: &Invalid) -> Fault {
        self.fault(invalid.cause(), invalid.remedy())
    }
}
