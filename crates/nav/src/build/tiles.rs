//! The quadtree whose leaves are the mesh's tiles.
//!
//! Tiles are small where there is detail and vast where there is none. Their layout depends only on
//! the present blocked rings, never on the order of the edits.

use std::collections::BTreeSet;
use std::sync::Arc;

use muster_geom::{Bounds, DVec2};

use super::erode::BlockedRing;
use super::stitch::Leaf;
use super::{carve, floors, merge, stitch};
use crate::level::{Floor, Surface};
use crate::mesh::{Polygons, regions};

use crate::{Body, solid};

/// Half the width of the endless plane, which is beyond any accepted coordinate.
pub(crate) const ROOT_HALF_WIDTH_METRES: f64 = 131_072.0;
/// A tile that contains a corner is at most this wide, or its polygons would be long slivers.
const MAX_DETAIL_TILE_METRES: f64 = 64.0;
const MAX_CORNERS_PER_TILE: usize = 128;
const MAX_PATCHES_PER_FLOOR: usize = 96;
/// The quarters run anticlockwise. This picks one by two bits: east of the centre, and north of it.
const QUARTER_BY_SIDES: [usize; 4] = [0, 1, 3, 2];

#[derive(Clone, Debug)]
pub(crate) struct MeshTile {
    pub bounds: Bounds,
    pub content: TileContent,
    /// The rings that touch a leaf; none in a tile that is split.
    blocked_rings: Vec<Arc<BlockedRing>>,
    /// How many corners of blocked rings lie in the tile.
    corner_count: usize,
    is_stale: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum TileContent {
    Leaf(Leaf),
    /// Copies of a mesh share the quarters that no edit has touched.
    Quarters(Arc<[MeshTile; 4]>),
}

/// What a rebuild needs besides the tiles.
pub(crate) struct BuildInputs<'a> {
    pub surface: Option<&'a Surface>,
    pub body: Body,
    pub polygons: &'a mut Polygons,
}

impl MeshTile {
    pub fn root() -> Self {
        Self::new(Bounds::of([DVec2::ZERO]).grown(ROOT_HALF_WIDTH_METRES), &[])
    }

    fn new(bounds: Bounds, nearby: &[Arc<BlockedRing>]) -> Self {
        let content = TileContent::Leaf(Leaf::default());
        let mut tile =
            Self { bounds, content, blocked_rings: Vec::new(), corner_count: 0, is_stale: true };
        nearby.iter().for_each(|blocked| tile.add(blocked));
        tile
    }

    pub fn add(&mut self, blocked: &Arc<BlockedRing>) {
        if blocked.bounds.touches(self.bounds) {
            (self.corner_count, self.is_stale) =
                (self.corner_count + self.corners_of(blocked), true);
            match self.quarters_mut() {
                [] => self.blocked_rings.push(Arc::clone(blocked)),
                quarters => quarters.iter_mut().for_each(|quarter| quarter.add(blocked)),
            }
        }
    }

    /// Removes the rings that are unwanted, all of which lie within `area`.
    pub fn remove(&mut self, area: Bounds, is_unwanted: &impl Fn(&BlockedRing) -> bool) {
        let unwanted = self.rings(area, is_unwanted);
        if !unwanted.is_empty() {
            self.corner_count -=
                unwanted.iter().map(|blocked| self.corners_of(blocked)).sum::<usize>();
            self.is_stale = true;
            self.blocked_rings.retain(|blocked| !is_unwanted(blocked));
            self.quarters_mut().iter_mut().for_each(|quarter| quarter.remove(area, is_unwanted));
        }
    }

    /// Has the leaves that touch `area` rebuilt.
    pub fn spoil(&mut self, area: Bounds) {
        if self.bounds.touches(area) {
            self.is_stale = true;
            self.quarters_mut().iter_mut().for_each(|quarter| quarter.spoil(area));
        }
    }

    /// The wanted rings in the leaves that touch `area`, each once.
    fn rings(
        &self,
        area: Bounds,
        is_wanted: &impl Fn(&BlockedRing) -> bool,
    ) -> Vec<Arc<BlockedRing>> {
        let (mut open, mut seen, mut rings) = (vec![self], BTreeSet::new(), Vec::new());
        while let Some(tile) = open.pop() {
            if tile.bounds.touches(area) {
                let is_new = |it: &&Arc<BlockedRing>| is_wanted(it) && seen.insert(Arc::as_ptr(it));
                rings.extend(tile.blocked_rings.iter().filter(is_new).cloned());
                if let TileContent::Quarters(quarters) = &tile.content {
                    open.extend(quarters.iter());
                }
            }
        }
        rings
    }

    fn corners_of(&self, blocked: &BlockedRing) -> usize {
        blocked.ring.iter().filter(|&&corner| self.bounds.contains(corner)).count()
    }

    /// Rebuilds and links the tiles that edits have touched.
    pub fn rebuild(&mut self, outline: Option<&[DVec2]>, inputs: &mut BuildInputs<'_>) {
        let mut rebuilt = Vec::new();
        self.carve_stale(outline, inputs, &mut rebuilt);
        stitch::across_tiles(self, &rebuilt, inputs);
        let mut fresh = Vec::new();
        for area in rebuilt {
            self.leaves(Bounds::of([area.centre()]), &mut |_, leaf| fresh.extend(&leaf.polygons));
        }
        regions::assign(inputs.polygons, &fresh);
    }

    /// Visits the leaves that share a point with `area`.
    pub fn leaves<'a>(&'a self, area: Bounds, visit: &mut impl FnMut(Bounds, &'a Leaf)) {
        let mut tile = self;
        // Most of the way down, only one quarter matters.
        while let TileContent::Quarters(quarters) = &tile.content {
            let centre = tile.bounds.centre();
            let (is_before, is_beyond) = (area.max.cmplt(centre), area.min.cmpgt(centre));
            if !(is_before | is_beyond).all() {
                return quarters
                    .iter()
                    .filter(|it| it.bounds.touches(area))
                    .for_each(|it| it.leaves(area, visit));
            }
            tile = &quarters[QUARTER_BY_SIDES[is_beyond.bitmask() as usize]];
        }
        if let TileContent::Leaf(leaf) = &tile.content
            && tile.bounds.touches(area)
        {
            visit(tile.bounds, leaf);
        }
    }

    fn quarters_mut(&mut self) -> &mut [MeshTile] {
        match &mut self.content {
            TileContent::Quarters(quarters) => &mut Arc::make_mut(quarters)[..],
            TileContent::Leaf(_) => &mut [],
        }
    }

    fn carve_stale(
        &mut self,
        outline: Option<&[DVec2]>,
        inputs: &mut BuildInputs<'_>,
        rebuilt: &mut Vec<Bounds>,
    ) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        // Each tile hands on only what matters of the outline, or a long coast would take quadratic time.
        let outline = outline.map(|ring| carve::simplified_outside(ring, self.bounds));
        let outline = outline.as_deref();
        let baked = inputs.surface.and_then(|surface| surface.tile_around(self.bounds));
        let floors = baked.map(|baked| floors::within(self.bounds, baked));
        let split = self.has_too_many_corners(inputs.body.radius)
            || inputs.surface.is_some_and(|surface| surface.has_tiles_inside(self.bounds))
            || floors.as_ref().is_some_and(|floors| self.has_complex_floors(floors, inputs.body));
        if !split || self.quarters_mut().is_empty() {
            self.leaves(self.bounds, &mut |_, leaf| inputs.polygons.remove(&leaf.polygons));
            if !self.quarters_mut().is_empty() {
                self.blocked_rings = self.rings(self.bounds, &|_| true);
            }
            self.content =
                if split { self.quartered() } else { self.carved(outline, inputs, floors) };
            rebuilt.extend((!split).then_some(self.bounds));
        }
        self.quarters_mut()
            .iter_mut()
            .for_each(|quarter| quarter.carve_stale(outline, inputs, rebuilt));
    }

    fn has_too_many_corners(&self, radius: f64) -> bool {
        let width = self.bounds.size().x;
        let allowed = if width > MAX_DETAIL_TILE_METRES { 0 } else { MAX_CORNERS_PER_TILE };
        width > f64::max(1.0, 8.0 * radius) && self.corner_count > allowed
    }

    /// Whether the tile must be split because a floor has too many patches or lies over itself.
    fn has_complex_floors(&self, floors: &[Floor], body: Body) -> bool {
        let is_too_complex = |floor: &Floor| {
            floor.patches().len() > MAX_PATCHES_PER_FLOOR
                || floors::lies_over_itself(floor, body.climb)
        };
        self.bounds.size().x > (body.height / 2.0).max(0.1) && floors.iter().any(is_too_complex)
    }

    fn quartered(&mut self) -> TileContent {
        let rings = std::mem::take(&mut self.blocked_rings);
        let quarter = |corner| Self::new(Bounds::of([corner, self.bounds.centre()]), &rings);
        TileContent::Quarters(Arc::new(self.bounds.corners().map(quarter)))
    }

    /// `floors` is none unless the tile lies in a baked tile of a level.
    fn carved(
        &self,
        outline: Option<&[DVec2]>,
        inputs: &mut BuildInputs<'_>,
        floors: Option<Vec<Floor>>,
    ) -> TileContent {
        let BuildInputs { surface, body, .. } = *inputs;
        let mut carve = |rings: Option<&[&[DVec2]]>, floor: Option<&Arc<Floor>>| {
            let heights = |blocked: &BlockedRing| {
                let within = blocked.bounds.intersection(self.bounds);
                match floor {
                    Some(floor) => floor.heights_in(within),
                    None => [surface.and_then(|it| it.top_at(within.centre())).unwrap_or(0.0); 2],
                }
            };
            let blocked_rings = self.blocked_rings.iter().map(Arc::as_ref);
            let blocked_rings: Vec<&BlockedRing> = blocked_rings
                .filter(|blocked| solid::blocks(blocked.span, body, heights(blocked)))
                .collect();
            let triangles = carve::triangles(self.bounds, rings, &blocked_rings);
            let polygons = merge::convex_polygons(&triangles);
            stitch::within_tile(&polygons, floor.cloned(), inputs.polygons)
        };
        let ids = match (surface, floors) {
            (None, _) => carve(outline.as_ref().map(std::slice::from_ref), None),
            (Some(_), Some(floors)) => (floors.into_iter().map(Arc::new))
                .flat_map(|floor| {
                    let rings: Vec<_> = floor.patches().map(|patch| &patch.ring[..]).collect();
                    carve(Some(&rings), Some(&floor))
                })
                .collect(),
            (Some(surface), None) => {
                let outlines = surface.unbaked_outlines(self.bounds);
                let rings: Vec<_> = outlines.iter().map(|ring| &ring[..]).collect();
                if rings.is_empty() { Vec::new() } else { carve(Some(&rings), None) }
            }
        };
        TileContent::Leaf(Leaf::new(self.bounds, ids, inputs.polygons))
    }
}
