//! The limits on a scene and its files. `docs/limits.md` lists these for users.

use muster_geom::check::Quantity;

/// The times that a scene may name.
pub const SCENE_TIME: Quantity = Quantity::new(0.0, 86_400.0, "s");
pub const FRAME_RATE: Quantity = Quantity::new(0.001, 1000.0, "frames a second");

pub const MAX_FILE_MEGABYTES: usize = 256;
/// Parsers of TOML, XML and JSON take tens of bytes of memory for each byte that they read.
pub const MAX_MARKUP_MEGABYTES: usize = 32;
/// A glTF file with the files that it names, and with shared data counted once for each use.
pub const MAX_EXPANDED_GLTF_MEGABYTES: usize = 1024;

/// The entries of one list of a scene, such as its orders.
pub const MAX_LIST_ENTRIES: usize = 100_000;
pub const MAX_GROUPS: usize = 10_000;
pub const MAX_TABLE_ROWS: usize = muster::MOST_AGENTS;

pub const MAX_IMAGE_SIDE_PIXELS: u32 = 8192;
/// The summed area of a drawing's parts, as a multiple of the drawing's area.
pub const MAX_SVG_OVERDRAW: f32 = 1000.0;

/// The nodes of one character.
pub const MAX_BONES: usize = 4096;
/// The vertices of all the meshes of one character.
pub const MAX_VERTICES: usize = 2_000_000;
/// The morph targets of all the meshes of one character.
pub const MAX_MORPH_TARGETS: usize = 4096;
