//! The engine's workings as straight lines.

use muster::Point;
use muster_host::{Error, Session};
use muster_shot::{Overlays, field_of_view};

use crate::stage::{floats, player};

/// Half the width of the cross that marks a slot, in metres.
const MARK: f64 = 0.2;
/// Stands for the group of a line that is drawn in no group's colour.
const PLAIN: f64 = -1.0;
/// More fields of view than this, of one flock, would hide each other.
const FIELDS: usize = 5;

/// Seven 32-bit floats for each line: its group, or -1, and its two ends.
#[derive(Default)]
struct Lines(Vec<u8>);

impl Lines {
    fn through(&mut self, group: f64, points: &[Point]) {
        for pair in points.windows(2) {
            let ends = pair.iter().flat_map(|end| [end.x(), end.y(), end.z().unwrap_or(0.0)]);
            self.0.extend(floats(std::iter::once(group).chain(ends)));
        }
    }

    fn round(&mut self, group: f64, corners: &[Point]) {
        let closed: Vec<Point> = corners.iter().chain(corners.first()).copied().collect();
        self.through(group, &closed);
    }

    fn cross(&mut self, group: f64, at: Point) {
        let beside = |x, y| Point::from([at.x() + x, at.y() + y, at.z().unwrap_or(0.0)]);
        self.through(group, &[beside(-MARK, 0.0), beside(MARK, 0.0)]);
        self.through(group, &[beside(0.0, -MARK), beside(0.0, MARK)]);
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
    let (workings, mut lines) = (player(session)?.overlay_geometry(overlays), Lines::default());
    workings.mesh.iter().for_each(|polygon| lines.round(PLAIN, polygon));
    for (group, route) in workings.routes.iter().filter(|_| overlays.routes) {
        lines.through((*group).into(), route);
    }
    for (group, view) in &workings.formations {
        let group = f64::from(*group);
        view.slots.iter().filter(|_| overlays.slots).for_each(|&slot| lines.cross(group, slot));
        view.cells.iter().filter(|_| overlays.cells).for_each(|cell| lines.round(PLAIN, cell));
        view.springs.iter().filter(|_| overlays.springs).for_each(|tie| lines.through(group, tie));
    }
    for (group, flock) in &workings.flocks {
        for boid in flock.boids.iter().filter(|_| overlays.feelers) {
            let colour = if boid.is_swerving { (*group).into() } else { PLAIN };
            lines.through(colour, &[boid.eye.into(), boid.feeler.into()]);
        }
        let some = flock.boids.iter().step_by(1 + flock.boids.len() / FIELDS);
        for boid in some.filter(|_| overlays.views) {
            lines.round((*group).into(), &field_of_view(boid, flock.view));
        }
    }
    Ok(lines.0)
}
