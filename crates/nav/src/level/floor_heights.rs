//! The height of a level's floors, for what stands on them and is no agent.

use muster_geom::{Area, Bounds, DVec2, Point, dvec2, plane};

use super::{Geometry, Level};
use crate::Body;

/// A face with another this near above it is no floor, as under a doorstep or a thin hill.
const HEADROOM_METRES: f64 = 1.8;
/// The floor under an area is sampled this densely, with at most so many samples along a side.
const SAMPLE_SPACING_METRES: f64 = 0.5;
const MAX_SAMPLES_PER_SIDE: f64 = 64.0;

impl Level {
    /// The z of the floor that the point's z picks, or else of the lowest; none beside the level.
    #[doc(hidden)]
    pub fn floor_at(&self, point: Point) -> Option<f64> {
        Geometry::of(self).floor_at(point)
    }
}

impl Geometry<'_> {
    /// The z of the floor that the point's z picks, or else of the lowest; none beside the level.
    pub fn floor_at(self, point: Point) -> Option<f64> {
        let mut heights: Vec<f64> = self.heights_at(point.xy()).collect();
        heights.sort_by(f64::total_cmp);
        let storeys = heights.chunk_by(|lower, upper| upper - lower < HEADROOM_METRES);
        let mut floors = storeys.filter_map(|faces| faces.last().copied());
        match point.z() {
            Some(z) => floors.min_by(|a, b| (a - z).abs().total_cmp(&(b - z).abs())),
            None => floors.next(),
        }
    }

    /// The z of the lowest floor at a point, or beside the level of the nearest floor.
    pub fn floor_near(self, point: DVec2) -> Option<f64> {
        let nearest_within = |reach: f64| {
            let bounds = Bounds::of([point]).grown(reach);
            let near =
                self.grids(bounds).flat_map(|grid| grid.near(bounds)).filter(|it| it.faces_up);
            let found = near.map(|facet| (facet.distance(point), facet.height(point)));
            found.reduce(|a, b| if b < a { b } else { a }).map(|(_, height)| height)
        };
        let mut reaches = (0..20).map(|doublings| f64::from(1 << doublings));
        self.floor_at(point.into()).or_else(|| reaches.find_map(nearest_within))
    }

    /// The lowest and the highest z of the floor under an area. The top of a wall or the bottom of a
    /// pit that the area reaches over is no part of that floor.
    pub fn floor_under(self, area: &Area) -> Option<[f64; 2]> {
        let spacing =
            SAMPLE_SPACING_METRES.max(area.bounds().size().max_element() / MAX_SAMPLES_PER_SIDE);
        let samples = samples_of(area, spacing).into_iter();
        let mut heights: Vec<f64> =
            samples.filter_map(|point| self.floor_at(Point::on(point, area.z()))).collect();
        heights.sort_by(f64::total_cmp);
        let slopes = heights.chunk_by(|a, b| b - a <= spacing + Body::DEFAULT_CLIMB_METRES);
        let slope = match area.z() {
            Some(z) => slopes.min_by(|a, b| gap_to(a, z).total_cmp(&gap_to(b, z))),
            None => slopes.rev().max_by_key(|slope| slope.len()),
        }?;
        Some([*slope.first()?, *slope.last()?])
    }
}

fn gap_to(heights: &[f64], z: f64) -> f64 {
    heights.iter().map(|height| (height - z).abs()).fold(f64::INFINITY, f64::min)
}

/// Points along an area's outline, and on a grid inside it.
fn samples_of(area: &Area, spacing: f64) -> Vec<DVec2> {
    let (ring, bounds) = (area.ring(), area.bounds());
    let steps = |length: f64| (0..=(length / spacing) as u32).map(|k| f64::from(k) * spacing);
    let outline = plane::edges(&ring)
        .flat_map(|(a, b)| steps(a.distance(b)).map(move |along| a.move_towards(b, along)));
    let grid =
        steps(bounds.size().x).flat_map(|x| steps(bounds.size().y).map(move |y| dvec2(x, y)));
    let inside = grid.map(|offset| bounds.min + offset).filter(|&it| plane::encloses(&ring, it));
    outline.chain(inside).collect()
}
