//! The engine's overlays as straight lines.

use muster::Point;
use muster_host::{Error, Session};
use muster_shot::{Overlays, field_of_view};

use crate::scene_info::{floats, player};

const SLOT_CROSS_RADIUS_METRES: f64 = 0.2;
/// Stands for the group of a line that is drawn in no group's colour.
const NO_GROUP: f64 = -1.0;
/// More fields of view would hide each other.
const MAX_VIEWS_PER_FLOCK: usize = 5;

/// Seven 32-bit floats for each line: its group, or -1, and its two ends.
#[derive(Default)]
struct Lines(Vec<u8>);

impl Lines {
    fn polyline(&mut self, group: f64, points: &[Point]) {
        for pair in points.windows(2) {
            let ends = pair.iter().flat_map(|end| [end.x(), end.y(), end.z().unwrap_or(0.0)]);
            self.0.extend(floats(std::iter::once(group).chain(ends)));
        }
    }

    fn polygon(&mut self, group: f64, corners: &[Point]) {
        let closed: Vec<Point> = corners.iter().chain(corners.first()).copied().collect();
        self.polyline(group, &closed);
    }

    fn cross(&mut self, group: f64, at: Point) {
        let beside = |x, y| Point::from([at.x() + x, at.y() + y, at.z().unwrap_or(0.0)]);
        self.polyline(
            group,
            &[beside(-SLOT_CROSS_RADIUS_METRES, 0.0), beside(SLOT_CROSS_RADIUS_METRES, 0.0)],
        );
        self.polyline(
            group,
            &[beside(0.0, -SLOT_CROSS_RADIUS_METRES), beside(0.0, SLOT_CROSS_RADIUS_METRES)],
        );
    }
}

pub fn lines(session: &Session, overlay: &str) -> Result<Vec<u8>, Error> {
    let overlays = Overlays {
        mesh: overlay == "mesh",
        routes: overlay == "routes",
        slots: overlay == "slots",
        cells: overlay == "cells",
        springs: overlay == "springs",
        views: overlay == "views",
        feelers: overlay == "feelers",
    };
    let (geometry, mut lines) = (player(session)?.overlay_geometry(overlays), Lines::default());
    geometry.mesh.iter().for_each(|polygon| lines.polygon(NO_GROUP, polygon));
    for (group, route) in geometry.routes.iter().filter(|_| overlays.routes) {
        lines.polyline((*group).into(), route);
    }
    for (group, view) in &geometry.formations {
        let group = f64::from(*group);
        view.slots.iter().filter(|_| overlays.slots).for_each(|&slot| lines.cross(group, slot));
        view.cells.iter().filter(|_| overlays.cells).for_each(|cell| lines.polygon(NO_GROUP, cell));
        view.springs
            .iter()
            .filter(|_| overlays.springs)
            .for_each(|ends| lines.polyline(group, ends));
    }
    for (group, flock) in &geometry.flocks {
        for boid in flock.boids.iter().filter(|_| overlays.feelers) {
            let colour = if boid.is_swerving { (*group).into() } else { NO_GROUP };
            lines.polyline(colour, &[boid.eye.into(), boid.feeler.into()]);
        }
        let sample = flock.boids.iter().step_by(1 + flock.boids.len() / MAX_VIEWS_PER_FLOCK);
        for boid in sample.filter(|_| overlays.views) {
            lines.polygon((*group).into(), &field_of_view(boid, flock.view));
        }
    }
    Ok(lines.0)
}
