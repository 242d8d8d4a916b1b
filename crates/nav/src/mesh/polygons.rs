//! The mesh's convex polygons, and their store.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use muster_geom::{DVec2, plane};

use super::Region;
use crate::level::Floor;

/// Copies of a mesh share its polygons in pages of this many, so an edit copies only a few pages.
const PAGE_POLYGONS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PolygonId(pub(super) u32);

impl PolygonId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One edge of one polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EdgeId {
    pub polygon: PolygonId,
    edge: u32,
}

impl EdgeId {
    pub fn new(polygon: PolygonId, edge: usize) -> Self {
        Self { polygon, edge: edge as u32 }
    }

    pub fn edge(self) -> usize {
        self.edge as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub from: DVec2,
    /// The same edge in the neighbouring polygon; `None` for a wall.
    pub twin: Option<EdgeId>,
    /// Whether `from` exists only because a polygon of the neighbouring tile has a corner there.
    pub is_cut: bool,
}

/// Convex and anticlockwise.
#[derive(Clone, Debug, Default)]
pub(crate) struct Polygon {
    pub edges: Vec<Edge>,
    pub region: Region,
    /// The floor of a level that the polygon lies on; none on flat ground, and where a vast level is
    /// not baked.
    pub floor: Option<Arc<Floor>>,
}

impl Polygon {
    #[inline]
    pub fn after(&self, edge: usize) -> usize {
        if edge + 1 == self.edges.len() { 0 } else { edge + 1 }
    }

    #[inline]
    pub fn before(&self, edge: usize) -> usize {
        if edge == 0 { self.edges.len() - 1 } else { edge - 1 }
    }

    #[inline]
    pub fn end_of(&self, edge: usize) -> DVec2 {
        self.edges[self.after(edge)].from
    }

    /// Each edge with the corner at which it ends.
    #[inline]
    pub fn sides(&self) -> impl Iterator<Item = (&Edge, DVec2)> {
        self.edges.iter().enumerate().map(|(index, edge)| (edge, self.end_of(index)))
    }

    #[inline]
    pub fn contains(&self, point: DVec2) -> bool {
        let Some(mut from) = self.edges.last().map(|edge| edge.from) else { return true };
        self.edges.iter().all(|edge| {
            let from = std::mem::replace(&mut from, edge.from);
            (edge.from - from).perp_dot(point - from) >= 0.0
        })
    }

    /// Moves a point on the polygon's boundary slightly inward, so that rounding cannot put it
    /// outside.
    pub fn just_inside(&self, point: DVec2) -> DVec2 {
        let middle = plane::mean(self.edges.iter().map(|edge| edge.from));
        point + plane::cap((middle - point) / 2.0, 1e-5)
    }
}

/// A removed polygon has no edges, and its index is used again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Polygons {
    pages: Vec<Arc<[Polygon; PAGE_POLYGONS]>>,
    index_count: usize,
    vacant: Vec<PolygonId>,
    /// How many region numbers have been given out.
    pub(super) region_count: u64,
}

impl Polygons {
    pub fn insert(&mut self) -> PolygonId {
        self.vacant.pop().unwrap_or_else(|| {
            if self.index_count.is_multiple_of(PAGE_POLYGONS) {
                self.pages.push(Arc::new(std::array::from_fn(|_| Polygon::default())));
            }
            self.index_count += 1;
            PolygonId(self.index_count as u32 - 1)
        })
    }

    pub fn remove(&mut self, ids: &[PolygonId]) {
        ids.iter().for_each(|&id| self[id] = Polygon::default());
        self.vacant.extend(ids);
    }

    pub fn get(&self, id: PolygonId) -> Option<&Polygon> {
        (id.index() < self.index_count)
            .then(|| &self[id])
            .filter(|polygon| !polygon.edges.is_empty())
    }

    /// One more than the highest index.
    pub fn index_count(&self) -> usize {
        self.index_count
    }

    /// How many polygons there are.
    pub fn count(&self) -> usize {
        self.index_count - self.vacant.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = PolygonId> {
        (0..self.index_count as u32).map(PolygonId).filter(|&id| self.get(id).is_some())
    }
}

impl Index<PolygonId> for Polygons {
    type Output = Polygon;

    #[inline]
    fn index(&self, id: PolygonId) -> &Polygon {
        &self.pages[id.index() / PAGE_POLYGONS][id.index() % PAGE_POLYGONS]
    }
}

impl IndexMut<PolygonId> for Polygons {
    fn index_mut(&mut self, id: PolygonId) -> &mut Polygon {
        &mut Arc::make_mut(&mut self.pages[id.index() / PAGE_POLYGONS])[id.index() % PAGE_POLYGONS]
    }
}
