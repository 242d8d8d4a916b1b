//! Navigation meshes that need no parameters, and shortest ways over them.
//!
//! A [`Terrain`] is a [`Ground`] and the [`Obstacle`]s on it. It keeps one [`Mesh`] for each size
//! of [`Body`] that is asked for, and an edit rebuilds only the tiles that it touches.
//!
//! ```
//! use muster_nav::{Area, Body, Ground, Method, Obstacle, Terrain};
//!
//! let mut terrain = Terrain::new(Ground::size(64.0, 64.0))?;
//! terrain.add_obstacle(Obstacle::new(Area::circle([0.0, 0.0], 4.0)))?;
//! let mesh = terrain.mesh(Body::new(0.3, 1.8)?);
//! let route = mesh.route([-20.0, 0.0], [20.0, 0.0], Method::Shortest).expect("an open way");
//! assert!((40.9..41.0).contains(&route.length()));
//! # Ok::<(), muster_nav::Invalid>(())
//! ```

mod body;
mod build;
mod ground;
mod mesh;
mod obstacle;
mod search;
mod solid;
mod terrain;
mod tile_map;
mod walk;

pub use body::Body;
pub use ground::Ground;
pub use mesh::Mesh;
pub use muster_geom::{Area, Invalid, Point};
pub use obstacle::{Obstacle, ObstacleId};
pub use search::{Method, Route};
pub use terrain::Terrain;
pub use tile_map::TileMap;

/// What the crowd engine needs beyond the manual's interface. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::mesh::{Place, Region};
    pub use crate::search::{Corner, SharedSearch};
    pub use crate::terrain::MeshId;
    pub use crate::walk::Sight;
}
