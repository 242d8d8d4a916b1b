//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum, value_parser};
use muster::Lanes;
use muster_export::Look;
use muster_shot::Overlays;

/// Muster directs crowds and formations: from a scene file to a shot.
#[derive(Parser)]
#[command(name = "muster", version)]
pub enum Command {
    /// Simulate a scene and write the shot
    Run(Run),
    /// Read and validate a scene, and simulate nothing
    Check {
        /// The scene file
        scene: PathBuf,
    },
    /// Find ways on a scene, a tile map or a level
    Path(crate::path::Arguments),
    /// Write the navigation mesh of a scene, a tile map or a level
    Bake(crate::bake::Arguments),
}

#[derive(Args)]
pub struct Run {
    /// The scene file
    pub scene: PathBuf,
    /// A file to write: .csv, .png or .gif. May be given more than once
    #[arg(short, long = "output", value_name = "FILE", required = true)]
    pub outputs: Vec<PathBuf>,
    /// Use this seed instead of the scene's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Draw the engine's workings into pictures: all, or those listed, as in --show mesh,routes
    #[arg(long, value_name = "WHAT", value_delimiter = ',', num_args = 0..=1, default_missing_value = "all")]
    show: Vec<Show>,
    /// The width of pictures, in pixels
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(64..=8192))]
    width: Option<u32>,
    /// How many times faster than life a GIF plays
    #[arg(long, value_name = "TIMES", default_value_t = 1.0, value_parser = playback)]
    playback: f64,
    /// The number of threads [default: one for each core]. The shot is the same
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
    /// The most agents in one vector [default: all that the processor can]. The shot is the same
    #[arg(long, value_name = "N")]
    lanes: Option<Width>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Show {
    All,
    /// The navigation mesh
    Mesh,
    /// The ways that are yet to go
    Routes,
    /// The formations' slots
    Slots,
    /// Their members' Voronoi cells
    Cells,
    /// Their springs
    Springs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Width {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
    #[value(name = "16")]
    Sixteen,
}

fn playback(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|times| (0.01..=1000.0).contains(times))
        .ok_or("give a number from 0.01 to 1000")
}

impl Run {
    pub fn look(&self) -> Look {
        let shows = |what| self.show.contains(&what) || self.show.contains(&Show::All);
        let overlays = Overlays {
            mesh: shows(Show::Mesh),
            routes: shows(Show::Routes),
            slots: shows(Show::Slots),
            cells: shows(Show::Cells),
            springs: shows(Show::Springs),
        };
        Look { overlays, width: self.width, playback: self.playback }
    }

    pub fn lanes(&self) -> Lanes {
        match self.lanes {
            Some(Width::Four) => Lanes::Four,
            Some(Width::Eight) => Lanes::Eight,
            Some(Width::Sixteen) | None => Lanes::Widest,
        }
    }
}
