//! Writes Muster shots for other programs, as tables and as pictures.
//!
//! This crate is a part of Muster's insides, and may change in any release.

mod action;
mod colours;
mod csv;
mod digits;
mod gltf;
mod obj;
mod options;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "pictures")]
mod picture;
mod report;
mod roll;
mod solids;
mod usd;

use std::io::{self, Write};

use muster_shot::{Frame, ShotInfo};

pub use self::obj::write_obj;
pub use self::options::{ExportOptions, Scratch, ScratchMaker, Space};
#[cfg(feature = "pictures")]
pub use self::picture::Chart;
pub use self::report::Report;

/// Takes a shot frame by frame, and puts its bytes into a sink.
pub trait Exporter {
    /// Takes the next frame.
    fn frame(&mut self, frame: &Frame, sink: &mut dyn Write) -> io::Result<()>;

    /// Writes whatever had to wait for the last frame.
    fn finish(self: Box<Self>, sink: &mut dyn Write) -> io::Result<()>;

    /// A cause and a remedy, if the frames so far do not suit the format.
    fn warning(&self) -> Option<(String, &'static str)> {
        None
    }
}

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// Binary glTF: a node for each agent.
    Glb,
    /// USD as text: one point instancer.
    Usda,
    /// A row for each agent and frame.
    Csv,
    /// The same, in compressed columns.
    #[cfg(feature = "parquet")]
    Parquet,
    /// The trails, and a few moments.
    #[cfg(feature = "pictures")]
    Png,
    /// The motion from above, or through a camera.
    #[cfg(feature = "pictures")]
    Gif,
    /// The same, uncompressed as YUV4MPEG2, for a video encoder to take.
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

    /// An exporter for one shot.
    pub fn exporter(self, set: &ShotInfo, options: &ExportOptions) -> Box<dyn Exporter> {
        match self {
            Self::Glb => Box::new(gltf::Glb::new(set)),
            Self::Usda => Box::new(usd::Stage::new(set, options)),
            Self::Csv => Box::new(csv::Table::new(set, options.space)),
            #[cfg(feature = "parquet")]
            Self::Parquet => Box::new(parquet::Columns::new(set, options.space)),
            #[cfg(feature = "pictures")]
            Self::Png => Box::new(picture::Sheet::new(set, options)),
            #[cfg(feature = "pictures")]
            Self::Gif => picture::gif(set, options),
            #[cfg(feature = "pictures")]
            Self::Video => Box::new(picture::Video::new(set, options)),
        }
    }
}
