//! Writes Muster shots for other programs, as tables and as pictures.
//!
//! This crate is a part of Muster's insides, and may change in any release.

mod agent_index;
mod bounds;
mod colours;
mod csv;
mod digits;
pub mod editor;
mod gltf;
mod obj;
mod options;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "pictures")]
mod picture;
mod report;
mod scenery_meshes;
mod tracks;
mod usd;

use std::io::{self, Write};

use muster_shot::{Frame, ShotInfo};

pub use self::obj::write_obj;
pub use self::options::{CoordinateSystem, ExportOptions, Spool, SpoolFactory};
#[cfg(feature = "pictures")]
pub use self::picture::NavMeshPlot;
pub use self::report::Report;
pub use self::usd::usd_textures;

/// Takes a shot frame by frame, and puts its bytes into a sink.
pub trait Exporter {
    /// Writes or buffers the next frame.
    fn frame(&mut self, frame: &Frame, sink: &mut dyn Write) -> io::Result<()>;

    /// Writes whatever had to wait for the last frame.
    fn finish(self: Box<Self>, sink: &mut dyn Write) -> io::Result<()>;

    /// A cause and a remedy, if the frames so far do not suit the format.
    fn warning(&self) -> Option<(String, &'static str)> {
        None
    }
}

/// A file format that a shot can be exported to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// Binary glTF: a node for each agent.
    Glb,
    /// USD as text: one point instancer, or a skeleton for each agent.
    Usda,
    /// CSV: a row for each agent and frame.
    Csv,
    /// Parquet, with the CSV's columns.
    #[cfg(feature = "parquet")]
    Parquet,
    /// A contact sheet: the agents' trails, and five frames.
    #[cfg(feature = "pictures")]
    Png,
    /// An animated GIF, from above or through a camera.
    #[cfg(feature = "pictures")]
    Gif,
    /// Uncompressed YUV4MPEG2 for a video encoder, from above or through a camera.
    #[cfg(feature = "pictures")]
    Video,
}

impl ExportFormat {
    /// Each format, with its file extension.
    pub const ALL: &[(Self, &str)] = &[
        (Self::Glb, "glb"),
        (Self::Usda, "usda"),
        (Self::Csv, "csv"),
        #[cfg(feature = "parquet")]
        (Self::Parquet, "parquet"),
        #[cfg(feature = "pictures")]
        (Self::Png, "png"),
        #[cfg(feature = "pictures")]
        (Self::Gif, "gif"),
        #[cfg(feature = "pictures")]
        (Self::Video, "mp4"),
    ];

    /// Whether the format shows the agents' animation states. Tables do not.
    pub fn shows_animation(self) -> bool {
        match self {
            Self::Csv => false,
            #[cfg(feature = "parquet")]
            Self::Parquet => false,
            _ => true,
        }
    }

    /// An exporter for one shot.
    pub fn exporter(self, shot: &ShotInfo, options: &ExportOptions) -> Box<dyn Exporter> {
        match self {
            Self::Glb => Box::new(gltf::GlbExporter::new(shot)),
            Self::Usda => Box::new(usd::UsdExporter::new(shot, options)),
            Self::Csv => Box::new(csv::CsvExporter::new(shot, options.space)),
            #[cfg(feature = "parquet")]
            Self::Parquet => Box::new(parquet::ParquetExporter::new(shot, options.space)),
            #[cfg(feature = "pictures")]
            Self::Png => Box::new(picture::ContactSheet::new(shot, options)),
            #[cfg(feature = "pictures")]
            Self::Gif => picture::gif(shot, options),
            #[cfg(feature = "pictures")]
            Self::Video => Box::new(picture::VideoExporter::new(shot, options)),
        }
    }
}
