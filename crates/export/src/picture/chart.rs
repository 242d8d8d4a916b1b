//! A PNG of a navigation mesh, or of a search and its route.

use std::io::{self, Write};

use muster::Point;
use muster_geom::Bounds;
use muster_shot::ShotInfo;

use super::canvas::{Canvas, Ink};
use super::painter::{MESH, flat};
use super::{reel, scenery};

const ROUTE: Ink = Ink(0xC8402B, 1.0);
const START: Ink = Ink(0x13876B, 1.0);
const VISITED: Ink = Ink(0x1F6FB5, 0.25);

/// What to draw over a set's ground. Each polygon is a list of corners.
#[derive(Clone, Copy, Debug)]
pub struct Chart<'a> {
    /// The ground.
    pub set: &'a ShotInfo,
    /// The polygons of the navigation mesh.
    pub mesh: &'a [Vec<Point>],
    /// The polygons to shade.
    pub visited: &'a [Vec<Point>],
    /// The start, the turns if there is a way, and the goal.
    pub route: &'a [Point],
    /// Whether there is a way.
    pub is_found: bool,
}

impl Chart<'_> {
    /// Writes a picture that is `width` pixels wide.
    pub fn write(&self, width: u32, sink: &mut dyn Write) -> io::Result<()> {
        let (ground, route) = (scenery::bounds_of(self.set), Bounds::of(flat(self.route)));
        let action = if ground == Bounds::EMPTY { route } else { ground };
        let mut canvas = Canvas::new(reel::framed(action, self.set), width)?;
        scenery::ground(&mut canvas, self.set);
        scenery::props(&mut canvas, self.set, 0.0);
        self.visited.iter().for_each(|polygon| canvas.fill([flat(polygon)], VISITED));
        let line_width = if self.mesh.len() > 5000 { 0.3 } else { 0.8 };
        self.mesh.iter().for_each(|polygon| canvas.stroke([flat(polygon)], true, line_width, MESH));
        if self.is_found {
            canvas.stroke([flat(self.route)], false, 2.5, ROUTE);
        }
        for (end, ink) in [(self.route.first(), START), (self.route.last(), ROUTE)] {
            end.into_iter().for_each(|end| canvas.disc(end.xy(), 5.0, ink));
        }
        sink.write_all(&canvas.pixels.encode_png().map_err(io::Error::other)?)
    }
}
