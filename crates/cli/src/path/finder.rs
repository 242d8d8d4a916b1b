//! One way to search, on a mesh or on tiles.

use muster_nav::{Mesh, Method, Point, Route, Search, TileMap, TileMethod};

/// A point is moved onto the mesh by at most this many radii, and in a level this many metres more.
const SNAP_RADII: f64 = 2.0;
const SNAP_IN_A_LEVEL: f64 = 1.0;

pub enum Finder<'a> {
    OnMesh(&'a Mesh, Method),
    OnTiles(&'a TileMap, TileMethod),
}

impl Finder<'_> {
    pub fn route(&self, [from, to]: [Point; 2]) -> Option<Route> {
        match *self {
            Self::OnMesh(mesh, method) => {
                mesh.route(on_mesh(mesh, from)?, on_mesh(mesh, to)?, method)
            }
            Self::OnTiles(map, method) => map.route(tile_at(from)?, tile_at(to)?, method),
        }
    }

    /// None if an end is off the ground.
    pub fn search(&self, [from, to]: [Point; 2]) -> Option<Search> {
        Some(match *self {
            Self::OnMesh(mesh, method) => {
                mesh.search(on_mesh(mesh, from)?, on_mesh(mesh, to)?, method)
            }
            Self::OnTiles(map, method) => map.search(tile_at(from)?, tile_at(to)?, method),
        })
    }
}

fn on_mesh(mesh: &Mesh, point: Point) -> Option<Point> {
    let reach =
        SNAP_RADII * mesh.body().radius() + if mesh.is_level() { SNAP_IN_A_LEVEL } else { 1e-3 };
    mesh.nearest(point).filter(|nearest| nearest.xy().distance(point.xy()) <= reach)
}

/// The tile whose top left corner is at the point, or that holds it.
fn tile_at(point: Point) -> Option<[usize; 2]> {
    let tile = [point.x().floor(), point.y().ceil() - 1.0];
    tile.iter().all(|&index| index >= 0.0).then(|| tile.map(|index| index as usize))
}
