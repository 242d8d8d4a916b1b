//! Meshes for other bodies that are right only within a window. They serve one plan on a map that is too
//! large to build in a frame.

use muster_geom::{Bounds, DVec2, dvec2, plane};

use super::Mesh;
use crate::solid::Solid;
use crate::{Body, TileMap};

/// Building a mesh with this many polygons takes longer than a game's frame.
const MIN_LARGE_MESH_POLYGONS: usize = 2048;
/// A wider body's ground is sampled in square cells, this many to the clearance that it needs.
const CELLS_PER_CLEARANCE: f64 = 3.0;
const MAX_CELLS_PER_SIDE: f64 = 192.0;

#[doc(hidden)]
impl Mesh {
    /// Whether meshes for other bodies should be made only within a window. One grid cannot hold a
    /// level's storeys, so that is done only for a level that is vast.
    pub fn is_large(&self) -> bool {
        self.is_vast() || (self.polygons.count() >= MIN_LARGE_MESH_POLYGONS && !self.is_level())
    }

    /// A copy for a body of the same size, without the obstacles in the window that this body ignores.
    #[must_use]
    pub fn opened_within(&self, window: Bounds, body: Body) -> Self {
        let mut mesh = Self { body, is_edited: true, ..self.clone() };
        mesh.root.remove(window, &|blocked| {
            blocked.width <= body.ignored_width
                && window.contains(blocked.bounds.min)
                && window.contains(blocked.bounds.max)
        });
        mesh.rebuild();
        mesh
    }

    /// A rough mesh of the window for a wider body, without links. Wide bands along every small wall
    /// would each cross dozens of others, so the clearance is read from this mesh instead.
    pub fn narrowed_within(&self, window: Bounds, body: Body) -> Option<Self> {
        let clearance = body.radius - self.body.radius;
        let mut cells = Cells::over(window, clearance / CELLS_PER_CLEARANCE);
        // With less, a thin wall could fall between two cells.
        let (clearance, mut polygons) = (clearance.max(cells.width), Vec::new());
        self.root.leaves(window, &mut |_, leaf| {
            polygons.extend(leaf.polygons.iter().map(|&id| &self.polygons[id]).zip(&leaf.bounds));
        });
        for &(polygon, &bounds) in &polygons {
            cells.visit(bounds, |centre, is_free| *is_free = *is_free || polygon.contains(centre));
        }
        for (edge, to) in polygons
            .iter()
            .flat_map(|(polygon, _)| polygon.sides())
            .filter(|(edge, _)| edge.twin.is_none())
        {
            let is_clear = |centre: DVec2| {
                plane::nearest_on_segment(centre, edge.from, to).distance_squared(centre)
                    >= clearance * clearance
            };
            cells.visit(Bounds::of([edge.from, to]).grown(clearance), |centre, is_free| {
                *is_free = *is_free && is_clear(centre)
            });
        }
        let (outline, costs) = (Some(window.corners().into()), self.costs.clone());
        let mut mesh = Self { body, outline, costs, is_edited: true, ..Self::empty() };
        mesh.add(None, &cells.blocked()?);
        mesh.rebuild();
        Some(mesh)
    }
}

struct Cells {
    origin: DVec2,
    width: f64,
    counts: [usize; 2],
    /// Row by row.
    are_free: Vec<bool>,
}

impl Cells {
    fn over(window: Bounds, width: f64) -> Self {
        let width = width.max(window.size().max_element() / MAX_CELLS_PER_SIDE);
        let counts = (window.size() / width).ceil().to_array().map(|count| count as usize);
        Self { origin: window.min, width, counts, are_free: vec![false; counts[0] * counts[1]] }
    }

    /// Visits the cells whose centres lie within the bounds.
    fn visit(&mut self, bounds: Bounds, mut visit: impl FnMut(DVec2, &mut bool)) {
        let [first, end] = [bounds.min, bounds.max].map(|corner| {
            ((corner - self.origin) / self.width + 0.5).to_array().map(|it| it as usize)
        });
        for y in first[1]..end[1].min(self.counts[1]) {
            for x in first[0]..end[0].min(self.counts[0]) {
                let centre = self.origin + (dvec2(x as f64, y as f64) + 0.5) * self.width;
                visit(centre, &mut self.are_free[y * self.counts[0] + x]);
            }
        }
    }

    /// The solid has no walls, so no band is laid round it.
    fn blocked(&self) -> Option<Solid> {
        let [columns, rows] = self.counts;
        let map = TileMap::new(columns, rows, |x, y| self.are_free[y * columns + x]).ok()?;
        let mut fills: Vec<Vec<DVec2>> =
            map.solids(self.width).into_iter().flat_map(|solid| solid.fills).collect();
        fills.iter_mut().flatten().for_each(|corner| *corner += self.origin);
        Some(Solid { fills, width: f64::INFINITY, ..Solid::default() })
    }
}
