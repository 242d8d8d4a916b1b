//! Debug overlays: the engine's meshes, routes, slots and senses, for drawing.

use std::sync::Arc;

use muster::{BoidView, FlockView, FormationView, Point};
use muster_geom::{DVec2, plane};

/// Which debug overlays to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlays {
    /// The navigation mesh.
    pub mesh: bool,
    /// The remaining parts of routes.
    pub routes: bool,
    /// The formations' slots.
    pub slots: bool,
    /// The Voronoi cells of formation members.
    pub cells: bool,
    /// The springs between formation members.
    pub springs: bool,
    /// The fields of view in flocks.
    pub views: bool,
    /// The rays with which flock members probe for obstacles.
    pub feelers: bool,
}

/// The geometry of the debug overlays in one frame.
#[derive(Clone, Debug, Default)]
pub struct OverlayGeometry {
    /// The polygons of the first group's navigation mesh.
    pub mesh: Arc<Vec<Vec<Point>>>,
    /// A group's index, and the remaining route of the group or of one member.
    pub routes: Vec<(u32, Vec<Point>)>,
    /// A formation's group index, and its slots, cells and springs.
    pub formations: Vec<(u32, FormationView)>,
    /// A flock's group index, and the fields of view and feelers of some members.
    pub flocks: Vec<(u32, FlockView)>,
}

/// A flock member's field of view as a polygon: a horizontal sector, `degrees` wide.
pub fn field_of_view(boid: &BoidView, degrees: f64) -> Vec<Point> {
    let [x, y, z] = boid.eye;
    let ahead = DVec2::from_slice(&boid.ahead).normalize_or(DVec2::X) * boid.reach;
    let rim = (-12..=12).map(|step| {
        let ray = plane::direction((degrees * f64::from(step) / 24.0).to_radians()).rotate(ahead);
        Point::from([x + ray.x, y + ray.y, z])
    });
    rim.chain([boid.eye.into()]).collect()
}
