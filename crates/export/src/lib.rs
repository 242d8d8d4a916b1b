//! Writes Muster shots as tables and pictures.
//!
//! This crate is a part of Muster's insides, and may change in any release.

mod csv;
mod obj;
mod picture;

use std::io::{self, Write};

use muster_shot::{Frame, Overlays, Set};

pub use self::obj::write_obj;
pub use self::picture::Chart;

/// Takes a shot frame by frame, and puts its bytes into a sink.
pub trait Exporter {
    /// Takes the next frame.
    fn frame(&mut self, frame: &Frame, sink: &mut dyn Write) -> io::Result<()>;

    /// Writes whatever had to wait for the last frame.
    fn finish(self: Box<Self>, sink: &mut dyn Write) -> io::Result<()>;
}

/// How pictures are drawn.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// What to draw beside the ground and the agents.
    pub overlays: Overlays,
    /// In pixels; each format has a default.
    pub width: Option<u32>,
    /// How many times faster than life a GIF plays.
    pub playback: f64,
}

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A row for each agent and frame.
    Csv,
    /// The trails, and a few moments.
    Png,
    /// The motion from above.
    Gif,
}

impl Format {
    /// Each format, with its file extension.
    pub const ALL: [(Self, &str); 3] = [(Self::Csv, "csv"), (Self::Png, "png"), (Self::Gif, "gif")];

    /// An exporter for one shot.
    pub fn exporter(self, set: &Set, look: Look) -> Box<dyn Exporter> {
        match self {
            Self::Csv => Box::new(csv::Table::new(set)),
            Self::Png => Box::new(picture::Sheet::new(set, look)),
            Self::Gif => Box::new(picture::Film::new(set, look)),
        }
    }
}
