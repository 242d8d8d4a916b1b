//! A PNG of a navigation mesh, or of a search and its route.

use std::io::{self, Write};

use muster::Point;
use muster_geom::Bounds;
use muster_shot::ShotInfo;

use super::canvas::{Brush, Canvas};
use super::painter::{NAVMESH_LINE, to_xy};
use super::{frame_cache, scenery};

const ROUTE: Brush = Brush(0xC8402B, 1.0);
const START: Brush = Brush(0x13876B, 1.0);
const VISITED: Brush = Brush(0x1F6FB5, 0.25);

/// A navigation mesh and a search, to draw over the ground. Each polygon is a list of corners.
#[derive(Clone, Copy, Debug)]
pub struct NavMeshPlot<'a> {
    /// The ground and its props.
    pub shot: &'a ShotInfo,
    /// The polygons of the navigation mesh.
    pub mesh: &'a [Vec<Point>],
    /// The polygons that the search visited, which are shaded.
    pub visited: &'a [Vec<Point>],
    /// The start, the route's corners if a route was found, and the goal.
    pub route: &'a [Point],
    /// Whether a route was found.
    pub is_found: bool,
}

impl NavMeshPlot<'_> {
    /// Writes a picture that is `width` pixels wide.
    pub fn write(&self, width: u32, sink: &mut dyn Write) -> io::Result<()> {
        let (ground, route) = (scenery::ground_bounds(self.shot), Bounds::of(to_xy(self.route)));
        let agent_bounds = if ground == Bounds::EMPTY { route } else { ground };
        let mut canvas = Canvas::new(frame_cache::fit_view(agent_bounds, self.shot), width)?;
        scenery::draw_ground(&mut canvas, self.shot);
        scenery::draw_props(&mut canvas, self.shot, 0.0);
        self.visited.iter().for_each(|polygon| canvas.fill([to_xy(polygon)], VISITED));
        let line_width = if self.mesh.len() > 5000 { 0.3 } else { 0.8 };
        self.mesh
            .iter()
            .for_each(|polygon| canvas.stroke([to_xy(polygon)], true, line_width, NAVMESH_LINE));
        if self.is_found {
            canvas.stroke([to_xy(self.route)], false, 2.5, ROUTE);
        }
        for (end, brush) in [(self.route.first(), START), (self.route.last(), ROUTE)] {
            end.into_iter().for_each(|end| canvas.disc(end.xy(), 5.0, brush));
        }
        sink.write_all(&canvas.pixels.encode_png().map_err(io::Error::other)?)
    }
}
