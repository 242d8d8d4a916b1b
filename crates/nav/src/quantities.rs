//! The ranges and defaults that this crate checks and applies, and that the scene's keys declare.

use muster_geom::check::{MAX_LENGTH_METRES, Quantity};

/// The highest step that a body takes.
pub const CLIMB: Quantity = Quantity::new(0.0, 1000.0, "m");
/// The steepest ground that a body takes.
pub const SLOPE: Quantity = Quantity::new(1.0, 85.0, "degrees");
/// The width of a map's tiles.
pub const TILE_WIDTH: Quantity = Quantity::new(0.01, MAX_LENGTH_METRES, "m");
/// What each metre in a zone counts as.
pub const ZONE_COST: Quantity = Quantity::new(0.01, 1000.0, "");
/// What each metre of a link counts as.
pub const LINK_COST: Quantity = Quantity::new(1.0, 1000.0, "");

/// The cost of a zone or a link that is given none.
pub const DEFAULT_COST: f64 = 1.0;
/// The height of an obstacle that is given none.
pub const DEFAULT_OBSTACLE_HEIGHT_METRES: f64 = 3.0;
