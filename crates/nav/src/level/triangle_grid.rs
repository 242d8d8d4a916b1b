//! A 2D grid for looking up triangles from above.

use std::ops::Range;

use muster_geom::{Bounds, DVec2, plane};

use super::{Triangle, normal_of};

/// The grid is made coarser until a facet is listed in at most this many cells, on average.
const MAX_CELLS_PER_FACET: usize = 12;

/// A grid that lists the facets over each cell. Building an R-tree instead would take a quarter of
/// a bake's time.
#[derive(Debug)]
pub(super) struct TriangleGrid {
    facets: Vec<Facet>,
    layout: GridLayout,
    /// Where each cell's facets start in `listed`.
    starts: Vec<u32>,
    listed: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct GridLayout {
    bounds: Bounds,
    cells_per_metre: f64,
}

#[derive(Debug)]
pub(super) struct Facet {
    /// The index of the facet's patch; 0 for a triangle of the level itself.
    pub patch: u32,
    pub faces_up: bool,
    pub bounds: Bounds,
    corners: Triangle,
}

impl GridLayout {
    /// The column and row of a point, clamped to the grid.
    fn cell(self, point: DVec2) -> [usize; 2] {
        let index = (point.min(self.bounds.max) - self.bounds.min) * self.cells_per_metre;
        [index.x as usize, index.y as usize]
    }

    /// For each row that the bounds touch, the indices of the touched cells.
    fn rows(self, bounds: Bounds) -> impl Iterator<Item = Range<usize>> {
        let (columns, [west, south], [east, north]) = (
            self.cell(self.bounds.max)[0] + 1,
            self.cell(bounds.min),
            self.cell(bounds.max.max(bounds.min)),
        );
        (south..north + 1).map(move |row| row * columns + west..row * columns + east + 1)
    }
}

impl TriangleGrid {
    pub fn new(facets: impl Iterator<Item = (u32, Triangle)>) -> Self {
        let facet = |(patch, corners @ [a, b, c]): (u32, Triangle)| Facet {
            patch,
            faces_up: normal_of(&corners).z > 0.0,
            bounds: Bounds { min: a.min(b).min(c).truncate(), max: a.max(b).max(c).truncate() },
            corners,
        };
        let facets: Vec<Facet> = facets.map(facet).collect();
        let bounds = facets
            .iter()
            .map(|facet| facet.bounds)
            .reduce(Bounds::union)
            .unwrap_or(Bounds::of([DVec2::ZERO]));
        let mut layout = GridLayout {
            bounds,
            cells_per_metre: (facets.len() as f64).sqrt() / bounds.size().max_element().max(1e-3),
        };
        while facets
            .iter()
            .flat_map(|facet| layout.rows(facet.bounds))
            .map(|row| row.len())
            .sum::<usize>()
            > MAX_CELLS_PER_FACET * facets.len()
        {
            layout.cells_per_metre /= 2.0;
        }
        let mut starts = vec![0; layout.rows(bounds).last().map_or(0, |row| row.end) + 1];
        facets.iter().for_each(|facet| {
            layout.rows(facet.bounds).flatten().for_each(|cell| starts[cell] += 1)
        });
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut listed = vec![0; starts[starts.len() - 1] as usize];
        for (facet, index) in facets.iter().zip(0..) {
            layout.rows(facet.bounds).flatten().for_each(|cell| {
                starts[cell] -= 1;
                listed[starts[cell] as usize] = index;
            });
        }
        Self { facets, layout, starts, listed }
    }

    pub fn of(triangles: Vec<Triangle>) -> Self {
        Self::new(triangles.into_iter().map(|triangle| (0, triangle)))
    }

    pub fn bounds(&self) -> Bounds {
        if self.facets.is_empty() { Bounds::EMPTY } else { self.layout.bounds }
    }

    pub fn triangles(&self) -> impl ExactSizeIterator<Item = &Triangle> {
        self.facets.iter().map(|facet| &facet.corners)
    }

    /// The facets whose bounds touch `bounds`, some more than once.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = &Facet> {
        self.indices_near(bounds).map(|index| &self.facets[index])
    }

    /// The triangles whose bounds touch `bounds`, each once and in the order in which they were given.
    pub fn triangles_near(&self, bounds: Bounds) -> impl Iterator<Item = Triangle> {
        let mut indices: Vec<usize> = self.indices_near(bounds).collect();
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter().map(|index| self.facets[index].corners)
    }

    /// The heights of the facets that face up at a point.
    pub fn heights_at(&self, point: DVec2) -> impl Iterator<Item = f64> {
        self.near(Bounds::of([point]))
            .filter(move |facet| facet.faces_up && facet.distance(point) < 1e-6)
            .map(move |facet| facet.height(point))
    }

    fn indices_near(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let listed = self.layout.rows(bounds).flat_map(|row| {
            &self.listed[self.starts[row.start] as usize..self.starts[row.end] as usize]
        });
        listed.map(|&it| it as usize).filter(move |&it| self.facets[it].bounds.touches(bounds))
    }
}

impl Facet {
    /// The distance from the facet to a point, as seen from above; zero inside.
    pub fn distance(&self, point: DVec2) -> f64 {
        let ring = self.ring();
        let sides = [0, 1, 2].map(|k| (ring[(k + 1) % 3] - ring[k]).perp_dot(point - ring[k]));
        if sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0) {
            return 0.0;
        }
        plane::edges(&ring)
            .map(|(a, b)| plane::nearest_on_segment(point, a, b).distance(point))
            .fold(f64::INFINITY, f64::min)
    }

    /// The height of the facet's plane at a point, clamped to the heights of its corners.
    pub fn height(&self, point: DVec2) -> f64 {
        let (normal, [a, b, c]) = (normal_of(&self.corners), self.corners);
        let on_plane = a.z - normal.truncate().dot(point - a.truncate()) / normal.z;
        on_plane.max(a.z.min(b.z).min(c.z)).min(a.z.max(b.z).max(c.z))
    }

    fn ring(&self) -> [DVec2; 3] {
        self.corners.map(|corner| corner.truncate())
    }
}
