//! Plane geometry and small algorithms for the Muster crowd engine.
//!
//! This crate is internal to Muster. Programs use what `muster-crowd` and `muster-crowd-nav`
//! re-export from it.

mod area;
pub mod assignment;
mod bounds;
pub mod check;
mod disc_grid;
pub mod fill;
pub mod line;
pub mod moderate;
mod optional;
pub mod order;
pub mod plane;
mod point;
mod random;
mod spine;
pub mod voronoi;

pub use area::Area;
pub use bounds::Bounds;
pub use check::Invalid;
pub use disc_grid::DiscGrid;
pub use glam::{DVec2, DVec3, Vec2, Vec3, dvec2, dvec3, vec2};
pub use optional::Optional;
pub use point::Point;
pub use random::Random;
pub use spine::Spine;
