//! A formation's workings, for drawing.

use muster_geom::voronoi::{self, Cell};
use muster_geom::{DVec2, Point};

use super::frame::Formation;
use crate::spec::Shape;

/// What a formation steers by, at one moment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FormationView {
    /// The slot of each member who has not fallen, in the order of [`World::members`](crate::World::members).
    pub slots: Vec<Point>,
    /// Each member's Voronoi cell, cut off at one spacing from the member.
    pub cells: Vec<Vec<Point>>,
    /// The ends of each spring that holds.
    pub springs: Vec<[Point; 2]>,
    /// The path that the formation's centre has yet to follow.
    pub route: Vec<Point>,
}

impl Formation {
    /// As [`World::slots_in_shape`](crate::World::slots_in_shape).
    pub fn slots_in_shape(&self) -> Option<(&Shape, &[DVec2])> {
        let layout = &self.layout;
        (layout.change_left().is_none() || layout.is_changing())
            .then_some((&layout.shape, &layout.slots))
    }

    pub fn view(&self, points: &[DVec2]) -> FormationView {
        let mut cells: Vec<Cell> =
            points.iter().map(|&point| Cell::disc(point, self.layout.spacing)).collect();
        for edge in voronoi::delaunay_edges(points.iter().copied()) {
            let [a, b] = edge.map(|member| member as usize);
            cells[a].clip_at_bisector(points[a], points[b]);
            cells[b].clip_at_bisector(points[b], points[a]);
        }
        let springs = self.springs.iter().enumerate().flat_map(|(member, springs)| {
            springs
                .engaged(member, &self.slot_errors, self.layout.spacing)
                .filter(move |&other| other > member)
                .map(move |other| [member, other])
        });
        let route = self
            .trajectory
            .iter()
            .flat_map(|trajectory| trajectory.frames_ahead())
            .map(|frame| frame.pose.centre);
        FormationView {
            slots: self.slot_points().map(Point::from).collect(),
            cells: cells
                .iter()
                .map(|cell| cell.corners().iter().map(|&c| c.into()).collect())
                .collect(),
            springs: springs.map(|ends| ends.map(|member| points[member].into())).collect(),
            route: std::iter::once(self.frame.pose.centre).chain(route).map(Point::from).collect(),
        }
    }
}
