//! A search method, with the mesh or tile map that it searches.

use muster_nav::{Mesh, Method, Point, Route, Search, TileMap, TileMethod};

/// A point snaps to the mesh from at most this many body radii away.
const SNAP_RADII: f64 = 2.0;
/// In a 3D level, a point snaps from this much farther.
const LEVEL_SNAP_METRES: f64 = 1.0;

pub enum Pathfinder<'a> {
    OnMesh(&'a Mesh, Method),
    OnTiles(&'a TileMap, TileMethod),
}

impl Pathfinder<'_> {
    pub fn route(&self, [from, to]: [Point; 2]) -> Option<Route> {
        match *self {
            Self::OnMesh(mesh, method) => {
                mesh.route(snap_to_mesh(mesh, from)?, snap_to_mesh(mesh, to)?, method)
            }
            Self::OnTiles(map, method) => map.route(tile_at(from)?, tile_at(to)?, method),
        }
    }

    /// The route and the visited area, or `None` if an end is off the ground.
    pub fn search(&self, [from, to]: [Point; 2]) -> Option<Search> {
        Some(match *self {
            Self::OnMesh(mesh, method) => {
                mesh.search(snap_to_mesh(mesh, from)?, snap_to_mesh(mesh, to)?, method)
            }
            Self::OnTiles(map, method) => map.search(tile_at(from)?, tile_at(to)?, method),
        })
    }
}

fn snap_to_mesh(mesh: &Mesh, point: Point) -> Option<Point> {
    let max_distance =
        SNAP_RADII * mesh.body().radius() + if mesh.is_level() { LEVEL_SNAP_METRES } else { 1e-3 };
    mesh.nearest(point).filter(|nearest| nearest.xy().distance(point.xy()) <= max_distance)
}

/// The tile whose top left corner is at the point, or that holds it.
fn tile_at(point: Point) -> Option<[usize; 2]> {
    let tile = [point.x().floor(), point.y().ceil() - 1.0];
    tile.iter().all(|&index| index >= 0.0).then(|| tile.map(|index| index as usize))
}
