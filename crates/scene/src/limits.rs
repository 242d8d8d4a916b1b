//! The most that a scene and its files may hold. `docs/limits.md` lists these for users.

use std::ops::RangeInclusive;

/// No time in a scene may be later, in seconds.
pub const LATEST: f64 = 86_400.0;
pub const FRAME_RATES: RangeInclusive<f64> = 0.001..=1000.0;

/// The size of any file, in megabytes.
pub const LARGEST_FILE: usize = 256;
/// That of TOML, XML and JSON, whose parsers take tens of bytes of memory for each that they read.
pub const LARGEST_MARKUP: usize = 32;
/// What a glTF file may come to, in megabytes, with all that it names or uses more than once.
pub const LARGEST_UNFOLDED: usize = 1024;

/// The entries of one list of a scene, such as its orders.
pub const MOST_TABLES: usize = 100_000;
pub const MOST_GROUPS: usize = 10_000;
pub const MOST_ROWS: usize = muster::MOST_AGENTS;

/// The pixels along each side of an image.
pub const LARGEST_IMAGE: u32 = 8192;
/// How many times over the parts of a drawing may cover it.
pub const MOST_COATS: f32 = 1000.0;

/// The nodes of a character, and the vertices of all its meshes.
pub const MOST_BONES: usize = 4096;
pub const MOST_VERTICES: usize = 2_000_000;
