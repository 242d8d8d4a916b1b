//! Navigation meshes that need no parameters, and shortest paths over them.
//!
//! A [`Terrain`] is a [`Ground`] with [`Obstacle`]s, [`Zone`]s and [`Link`]s on it. It keeps one
//! [`Mesh`] for each [`Body`] that is asked for, and an edit rebuilds only the tiles that it touches.
//! The ground is flat, a [`TileMap`] or a 3D [`Level`], to which pieces can be added. With the
//! `threads` feature, a level is baked on the current `rayon` pool. Units are metres and degrees, with z up.
//!
//! ```
//! use muster_nav::{Area, Body, Ground, Method, Obstacle, Terrain};
//!
//! let mut terrain = Terrain::new(Ground::size(64.0, 64.0))?;
//! terrain.add_obstacle(Obstacle::new(Area::circle([0.0, 0.0], 4.0)))?;
//! let mesh = terrain.mesh(Body::new(0.3, 1.8)?)?;
//! let route = mesh.route([-20.0, 0.0], [20.0, 0.0], Method::Shortest).expect("a route exists");
//! assert!((40.9..41.0).contains(&route.length()));
//! # Ok::<(), muster_nav::Invalid>(())
//! ```

mod air;
mod body;
mod build;
mod fixtures;
mod ground;
mod level;
mod link;
mod mesh;
mod mesh_store;
mod obstacle;
mod quantities;
mod search;
mod solid;
mod soundness;
mod stored;
mod terrain;
mod tile_map;
mod walk;
mod zone;

pub use body::Body;
pub use ground::Ground;
pub use level::{Doubt, Level, PieceId};
pub use link::{Link, LinkId};
pub use mesh::{Hit, Mesh, Region};
pub use muster_geom::{Area, Invalid, Point};
pub use obstacle::{Obstacle, ObstacleId};
pub use search::{Estimate, Method, Route, Search, TileMethod, WaypointGraph};
pub use terrain::Terrain;
pub use tile_map::TileMap;
pub use zone::{Zone, ZoneId};

/// What Muster's own crates need beyond the public interface. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::air::{AirPath, Airspace, Flyer, Gap, Surface};
    pub use crate::build::triangulate;
    pub use crate::level::Square;
    pub use crate::mesh::StandingBody;
    pub use crate::mesh::{MeshPoint, PolygonRef};
    pub use crate::mesh_store::MeshId;
    pub use crate::quantities::*;
    pub use crate::search::{
        Corner, CornerChain, FoundPath, GoalSearch, KnownTails, SearchOutcome, SearchProgress,
        SharedSearch,
    };
    pub use crate::soundness::counter_has_room;
    pub use crate::stored::{StoredFixtures, StoredGround};
    pub use crate::walk::Raycast;
}
