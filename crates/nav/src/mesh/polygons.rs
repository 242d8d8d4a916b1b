//! The mesh's convex polygons, and their store.

use std::ops::{Index, IndexMut};

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use super::Region;
use crate::build::Floor;
use crate::soundness::{counter_has_room, fits_grid};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct PolygonId(pub(super) u32);

impl PolygonId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One edge of one polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub from: DVec2,
    /// The same edge in the neighbouring polygon; `None` for a wall.
    pub twin: Option<EdgeId>,
    /// Whether `from` exists only because a polygon of the neighbouring tile has a corner there.
    pub is_cut: bool,
}

/// Convex and anticlockwise.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Polygon {
    pub edges: Vec<Edge>,
    pub region: Region,
    /// The floor of a level that the polygon lies on.
    #[serde(with = "muster_store::shared")]
    pub floor: Option<Floor>,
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
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Polygons {
    all: Vec<Polygon>,
    vacant: Vec<PolygonId>,
    /// How many region numbers have been given out.
    pub(super) region_count: u64,
}

impl Polygons {
    pub fn insert(&mut self) -> PolygonId {
        self.vacant.pop().unwrap_or_else(|| {
            self.all.push(Polygon::default());
            PolygonId(self.all.len() as u32 - 1)
        })
    }

    pub fn remove(&mut self, ids: &[PolygonId]) {
        ids.iter().for_each(|&id| self[id] = Polygon::default());
        self.vacant.extend(ids);
    }

    pub fn get(&self, id: PolygonId) -> Option<&Polygon> {
        self.all.get(id.0 as usize).filter(|polygon| !polygon.edges.is_empty())
    }

    /// Whether indexing with this id is safe, even if that polygon has been removed.
    pub fn can_index(&self, id: PolygonId) -> bool {
        id.index() < self.all.len()
    }

    /// `patches` is the number of patches in the level's bake.
    pub fn is_sound(&self, patches: usize) -> bool {
        let exists = |twin: EdgeId| {
            self.get(twin.polygon).is_some_and(|polygon| twin.edge() < polygon.edges.len())
        };
        let is_sound = |Polygon { edges, floor, .. }: &Polygon| {
            edges.iter().all(|edge| fits_grid(edge.from) && edge.twin.is_none_or(exists))
                && floor
                    .iter()
                    .flat_map(|floor| floor.iter())
                    .all(|&patch| (patch as usize) < patches)
        };
        counter_has_room(self.region_count)
            && self.all.iter().all(is_sound)
            && self.vacant.iter().all(|&id| self.can_index(id) && self.get(id).is_none())
    }

    pub fn ids(&self) -> impl Iterator<Item = PolygonId> {
        (0..self.all.len() as u32).map(PolygonId).filter(|&id| self.get(id).is_some())
    }
}

impl Index<PolygonId> for Polygons {
    type Output = Polygon;

    #[inline]
    fn index(&self, id: PolygonId) -> &Polygon {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<PolygonId> for Polygons {
    fn index_mut(&mut self, id: PolygonId) -> &mut Polygon {
        &mut self.all[id.0 as usize]
    }
}
