//! The quadtree whose leaves are the mesh's tiles.
//!
//! Tiles are small where there is detail and vast where there is none. Their layout depends only on
//! the present blocked rings, never on the order of the edits.

use std::sync::Arc;

use muster_geom::{Bounds, DVec2};
use serde::{Deserialize, Serialize};

use super::erode::BlockedRing;
use super::stitch::Leaf;
use super::{Floor, carve, floors, merge, stitch};
use crate::level::Surface;
use crate::mesh::{Polygons, regions};
use crate::soundness::fits_grid;
use crate::{Body, solid};

/// Half the width of the endless plane, which is beyond any accepted coordinate.
const ROOT_HALF_WIDTH_METRES: f64 = 131_072.0;
/// A tile that contains a corner is at most this wide, or its polygons would be long slivers.
const MAX_DETAIL_TILE_METRES: f64 = 64.0;
const MAX_CORNERS_PER_TILE: usize = 128;
const MAX_PATCHES_PER_FLOOR: usize = 96;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MeshTile {
    pub bounds: Bounds,
    pub content: TileContent,
    #[serde(with = "muster_store::shared")]
    blocked_rings: Vec<Arc<BlockedRing>>,
    is_stale: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum TileContent {
    Leaf(Leaf),
    Quarters(Box<[MeshTile; 4]>),
}

/// What a rebuild needs besides the tiles.
pub(crate) struct BuildInputs<'a> {
    pub outline: Option<&'a [DVec2]>,
    pub surface: Option<&'a Surface>,
    pub body: Body,
    pub polygons: &'a mut Polygons,
}

impl MeshTile {
    pub fn root() -> Self {
        Self::new(Bounds::of([DVec2::ZERO]).grown(ROOT_HALF_WIDTH_METRES), &[])
    }

    fn new(bounds: Bounds, nearby: &[Arc<BlockedRing>]) -> Self {
        let blocked_rings =
            nearby.iter().filter(|blocked| blocked.bounds.touches(bounds)).cloned().collect();
        Self { bounds, content: TileContent::Leaf(Leaf::default()), blocked_rings, is_stale: true }
    }

    /// Call this on the root, which has all the blocked rings.
    pub fn is_sound(&self, polygons: &Polygons) -> bool {
        let mut corners = self.blocked_rings.iter().flat_map(|blocked| &blocked.ring);
        corners.all(|&corner| fits_grid(corner))
            && self.is_sound_subtree(Self::root().bounds, polygons)
    }

    fn is_sound_subtree(&self, bounds: Bounds, polygons: &Polygons) -> bool {
        self.bounds == bounds
            && match &self.content {
                TileContent::Leaf(leaf) => leaf.is_sound(polygons),
                TileContent::Quarters(quarters) => {
                    (quarters.iter().zip(bounds.corners())).all(|(tile, corner)| {
                        tile.is_sound_subtree(Bounds::of([corner, bounds.centre()]), polygons)
                    })
                }
            }
    }

    pub fn add(&mut self, blocked: &Arc<BlockedRing>) {
        if blocked.bounds.touches(self.bounds) {
            self.blocked_rings.push(Arc::clone(blocked));
            self.is_stale = true;
            self.quarters_mut().iter_mut().for_each(|quarter| quarter.add(blocked));
        }
    }

    pub fn remove(&mut self, owner: u64) {
        let before = self.blocked_rings.len();
        self.blocked_rings.retain(|blocked| blocked.owner != Some(owner));
        if self.blocked_rings.len() < before {
            self.is_stale = true;
            self.quarters_mut().iter_mut().for_each(|quarter| quarter.remove(owner));
        }
    }

    /// Rebuilds and links the tiles that edits have touched.
    pub fn rebuild(&mut self, inputs: &mut BuildInputs<'_>) {
        let mut rebuilt = Vec::new();
        self.carve_stale(inputs, &mut rebuilt);
        stitch::across_tiles(self, &rebuilt, inputs);
        let mut fresh = Vec::new();
        for area in rebuilt {
            self.leaves(Bounds::of([area.centre()]), &mut |_, leaf| fresh.extend(&leaf.polygons));
        }
        regions::assign(inputs.polygons, &fresh);
    }

    /// Visits the leaves that share a point with `area`.
    pub fn leaves<'a>(&'a self, area: Bounds, visit: &mut impl FnMut(Bounds, &'a Leaf)) {
        if self.bounds.touches(area) {
            match &self.content {
                TileContent::Leaf(leaf) => visit(self.bounds, leaf),
                TileContent::Quarters(quarters) => {
                    quarters.iter().for_each(|q| q.leaves(area, visit))
                }
            }
        }
    }

    fn quarters_mut(&mut self) -> &mut [MeshTile] {
        match &mut self.content {
            TileContent::Quarters(quarters) => &mut quarters[..],
            TileContent::Leaf(_) => &mut [],
        }
    }

    fn carve_stale(&mut self, inputs: &mut BuildInputs<'_>, rebuilt: &mut Vec<Bounds>) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let floors = inputs
            .surface
            .filter(|_| self.bounds.size().x <= MAX_DETAIL_TILE_METRES)
            .map(|surface| floors::within(self.bounds, surface));
        let split = self.has_too_many_corners(inputs.body.radius)
            || inputs.surface.is_some_and(|surface| {
                self.has_complex_floors(surface, floors.as_deref(), inputs.body)
            });
        if !split || self.quarters_mut().is_empty() {
            self.leaves(self.bounds, &mut |_, leaf| inputs.polygons.remove(&leaf.polygons));
            self.content = if split {
                self.quartered()
            } else {
                self.carved(inputs, floors.unwrap_or_default())
            };
            rebuilt.extend((!split).then_some(self.bounds));
        }
        self.quarters_mut().iter_mut().for_each(|quarter| quarter.carve_stale(inputs, rebuilt));
    }

    fn has_too_many_corners(&self, radius: f64) -> bool {
        let width = self.bounds.size().x;
        let allowed = if width > MAX_DETAIL_TILE_METRES { 0 } else { MAX_CORNERS_PER_TILE };
        let corners = self.blocked_rings.iter().flat_map(|blocked| &blocked.ring);
        width > f64::max(1.0, 8.0 * radius)
            && corners.filter(|&&corner| self.bounds.contains(corner)).nth(allowed).is_some()
    }

    /// Whether the tile must be split because a floor has too many patches or lies over itself.
    /// `floors` is `None` for a tile wider than [`MAX_DETAIL_TILE_METRES`].
    fn has_complex_floors(&self, surface: &Surface, floors: Option<&[Floor]>, body: Body) -> bool {
        let Some(floors) = floors else { return !surface.patches_near(self.bounds).is_empty() };
        let is_too_complex = |floor: &Floor| {
            floor.len() > MAX_PATCHES_PER_FLOOR
                || floors::lies_over_itself(floor, surface, body.climb)
        };
        self.bounds.size().x > (body.height / 2.0).max(0.1) && floors.iter().any(is_too_complex)
    }

    fn quartered(&self) -> TileContent {
        let quarter =
            |corner| Self::new(Bounds::of([corner, self.bounds.centre()]), &self.blocked_rings);
        TileContent::Quarters(Box::new(self.bounds.corners().map(quarter)))
    }

    fn carved(&self, inputs: &mut BuildInputs<'_>, floors: Vec<Floor>) -> TileContent {
        let BuildInputs { outline, surface, body, .. } = *inputs;
        let mut carve = |rings: Option<&[&[DVec2]]>, floor: Option<Floor>| {
            let heights = |blocked: &BlockedRing| match surface.zip(floor.as_ref()) {
                Some((surface, floor)) => {
                    surface.heights_in(floor, blocked.bounds.intersection(self.bounds))
                }
                None => [0.0; 2],
            };
            let blocked_rings = self.blocked_rings.iter().map(Arc::as_ref);
            let blocked_rings: Vec<&BlockedRing> = blocked_rings
                .filter(|blocked| solid::blocks(blocked.span, body, heights(blocked)))
                .collect();
            let triangles = carve::triangles(self.bounds, rings, &blocked_rings);
            stitch::within_tile(&merge::convex_polygons(&triangles), floor, inputs.polygons)
        };
        let ids = match surface {
            None => carve(outline.as_ref().map(std::slice::from_ref), None),
            Some(surface) => floors
                .into_iter()
                .flat_map(|floor| {
                    let rings: Vec<&[DVec2]> =
                        floor.iter().map(|&patch| &surface.patch(patch).ring[..]).collect();
                    carve(Some(&rings), Some(floor))
                })
                .collect(),
        };
        TileContent::Leaf(Leaf::new(self.bounds, ids, inputs.polygons))
    }
}
