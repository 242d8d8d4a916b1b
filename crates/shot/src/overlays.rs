//! What the engine goes by, for overlays.

use std::sync::Arc;

use muster::{FlockView, FormationView, Gaze, Point};
use muster_geom::{DVec2, plane};

/// Which of the engine's workings to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlays {
    /// The navigation mesh.
    pub mesh: bool,
    /// The ways that are yet to go.
    pub routes: bool,
    /// The formations' slots.
    pub slots: bool,
    /// Their members' Voronoi cells.
    pub cells: bool,
    /// Their springs.
    pub springs: bool,
    /// The fields of view in flocks.
    pub views: bool,
    /// Their feelers.
    pub feelers: bool,
}

/// The engine's workings at one moment.
#[derive(Clone, Debug, Default)]
pub struct OverlayGeometry {
    /// The polygons of the first group's navigation mesh.
    pub mesh: Arc<Vec<Vec<Point>>>,
    /// A group, and a way that it or one of its members has yet to go.
    pub routes: Vec<(u32, Vec<Point>)>,
    /// A group, and its slots, cells and springs.
    pub formations: Vec<(u32, FormationView)>,
    /// A flock, and what some of its members see and feel.
    pub flocks: Vec<(u32, FlockView)>,
}

/// The corners of what a member of a flock sees: a level sector, `degrees` wide.
pub fn field_of_view(gaze: &Gaze, degrees: f64) -> Vec<Point> {
    let [x, y, z] = gaze.eye;
    let ahead = DVec2::from_slice(&gaze.ahead).normalize_or(DVec2::X) * gaze.reach;
    let rim = (-12..=12).map(|step| {
        let ray = plane::direction((degrees * f64::from(step) / 24.0).to_radians()).rotate(ahead);
        Point::from([x + ray.x, y + ray.y, z])
    });
    rim.chain([gaze.eye.into()]).collect()
}
