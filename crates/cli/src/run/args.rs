//! The flags of `muster run`.

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use muster::Lanes;
use muster_export::{CoordinateSystem, ExportOptions};
use muster_scene::{Fault, Scene, Up};
use muster_shot::{Overlays, ShotInfo};

use crate::error::flag_fault;

#[derive(Args)]
pub struct RunArgs {
    /// The scene file, or a .zip that holds one
    pub scene: PathBuf,
    /// A file to write: .glb, .usda, .mp4, .gif, .png, .csv or .parquet. May be given more than once
    #[arg(short, long = "output", value_name = "FILE", required = true)]
    pub outputs: Vec<PathBuf>,
    /// Write who arrived when, who is blocked and the worst overlap, as JSON
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Write only these frames, as in 100-250, 100- or 100
    #[arg(long, value_name = "FIRST-LAST", value_parser = parse_frame_range)]
    frames: Option<(u64, Option<u64>)>,
    /// Frames a second instead of the scene's, as in 23.976 or 24000/1001
    #[arg(long, value_name = "RATE", value_parser = parse_fraction)]
    fps: Option<f64>,
    /// The unit of length in USD and tables [default: m]
    #[arg(long, value_name = "UNIT")]
    units: Option<UnitArg>,
    /// The axis that is up in USD and tables: y or z [default: z]
    #[arg(long, value_name = "AXIS")]
    up: Option<Up>,
    /// In USD, give each agent a skeleton, with its character's materials and textures. For Blender, add
    /// --no-instancing
    #[arg(long)]
    pub skeletons: bool,
    /// Do not mark those agents as instances, whose skins Blender's importer cannot bind
    #[arg(long, requires = "skeletons")]
    no_instancing: bool,
    /// See a GIF or a video through this camera [default: the scene's first, if it has one]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["above", "show"])]
    camera: Option<String>,
    /// See a GIF or a video from above, though the scene has a camera
    #[arg(long)]
    above: bool,
    /// Use this seed instead of the scene's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Draw the engine's workings into pictures: all, or those listed, as in --show mesh,routes
    #[arg(long, value_name = "WHAT", value_delimiter = ',', num_args = 0..=1, default_missing_value = "all")]
    show: Vec<OverlayArg>,
    /// The width of pictures, in pixels
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(64..=8192))]
    width: Option<u32>,
    /// How many times faster than life a GIF plays
    #[arg(long, value_name = "TIMES", default_value_t = 1.0, value_parser = parse_playback)]
    playback: f64,
    /// The number of threads [default: one for each core]. The shot is the same
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
    /// The most agents in one vector [default: all that the processor can]. The shot is the same
    #[arg(long, value_name = "N")]
    lanes: Option<LanesArg>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum OverlayArg {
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
    /// The fields of view in flocks
    Views,
    /// Their feelers
    Feelers,
}

#[derive(Clone, Copy, ValueEnum)]
enum LanesArg {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
    #[value(name = "16")]
    Sixteen,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum UnitArg {
    M,
    Cm,
    Mm,
    Ft,
    In,
}

fn parse_frame_range(text: &str) -> Result<(u64, Option<u64>), &'static str> {
    let ends = ["..", "-", ":"].into_iter().find_map(|dash| text.split_once(dash));
    let (first, last) = ends.unwrap_or((text, text));
    let number = |text: &str| text.trim().parse().map_err(|_| "give two frames, as in 100-250");
    Ok((number(first)?, (!last.is_empty()).then(|| number(last)).transpose()?))
}

fn parse_fraction(text: &str) -> Result<f64, &'static str> {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    let number = |text: &str| text.trim().parse::<f64>().map_err(|_| "give a number, as in 23.976");
    Ok(number(numerator)? / number(denominator)?)
}

fn parse_playback(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|times| (0.01..=1000.0).contains(times))
        .ok_or("give a number from 0.01 to 1000")
}

impl RunArgs {
    /// Applies `--fps` and `--frames` to the scene.
    pub fn apply_frame_flags(&self, scene: &mut Scene) -> Result<(), Fault> {
        self.fps.map_or(Ok(()), |fps| scene.set_fps(fps)).map_err(flag_fault)?;
        self.frames
            .map_or(Ok(()), |(first, last)| scene.set_frames(first, last))
            .map_err(flag_fault)
    }

    pub fn options(&self, shot: &ShotInfo) -> Result<ExportOptions, Fault> {
        let metres_per_unit =
            [1.0, 0.01, 0.001, 0.3048, 0.0254][self.units.unwrap_or(UnitArg::M) as usize];
        let space = CoordinateSystem { metres_per_unit, is_y_up: self.up == Some(Up::Y) };
        let (overlays, camera) = (self.overlays(), self.camera(shot)?);
        Ok(ExportOptions {
            space,
            overlays,
            camera,
            width: self.width,
            playback: self.playback,
            skeletons: self.skeletons,
            instancing: !self.no_instancing,
            ..ExportOptions::default()
        })
    }

    pub fn conflicts_with_gltf_axes(&self) -> bool {
        self.up == Some(Up::Z) || self.units.is_some_and(|unit| unit != UnitArg::M)
    }

    fn camera(&self, shot: &ShotInfo) -> Result<Option<usize>, Fault> {
        let Some(name) = &self.camera else {
            return Ok(
                (!shot.cameras.is_empty() && !self.above && self.show.is_empty()).then_some(0)
            );
        };
        let names: Vec<String> =
            shot.cameras.iter().map(|camera| format!("`{}`", camera.name)).collect();
        let remedy = match names.is_empty() {
            true => "add a `[[camera]]` to it".into(),
            false => format!("use one of {}", names.join(", ")),
        };
        let found = shot.cameras.iter().position(|camera| camera.name == *name);
        found.map(Some).ok_or_else(|| {
            Fault::new("--camera", format!("the scene has no camera `{name}`"), remedy)
        })
    }

    pub fn overlays(&self) -> Overlays {
        let shows = |overlay| self.show.contains(&overlay) || self.show.contains(&OverlayArg::All);
        Overlays {
            mesh: shows(OverlayArg::Mesh),
            routes: shows(OverlayArg::Routes),
            slots: shows(OverlayArg::Slots),
            cells: shows(OverlayArg::Cells),
            springs: shows(OverlayArg::Springs),
            views: shows(OverlayArg::Views),
            feelers: shows(OverlayArg::Feelers),
        }
    }

    pub fn lanes(&self) -> Lanes {
        match self.lanes {
            Some(LanesArg::Four) => Lanes::Four,
            Some(LanesArg::Eight) => Lanes::Eight,
            Some(LanesArg::Sixteen) | None => Lanes::Widest,
        }
    }
}
