//! The quadtree whose leaves are the mesh's tiles.
//!
//! Tiles are small where there is detail and vast where there is none. Their layout depends only on
//! the pieces that stand, never on the order of the edits.

use std::sync::Arc;

use muster_geom::{Bounds, DVec2};
use serde::{Deserialize, Serialize};

use super::erode::Piece;
use super::stitch::Leaf;
use super::{Floor, carve, floors, merge, stitch};
use crate::level::Surface;
use crate::mesh::{Polygons, regions};
use crate::soundness::is_in_reach;
use crate::{Body, solid};

/// Half the width of the endless plane, in metres: beyond any coordinate that is accepted.
const REACH: f64 = 131_072.0;
/// A tile with any corner in it is at most this wide, or polygons would be long slivers.
const WIDEST_WITH_DETAIL: f64 = 64.0;
const MOST_CORNERS: usize = 128;
const MOST_PATCHES: usize = 96;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tile {
    pub bounds: Bounds,
    pub content: Content,
    #[serde(with = "muster_store::shared")]
    pieces: Vec<Arc<Piece>>,
    stale: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Content {
    Leaf(Leaf),
    Quarters(Box<[Tile; 4]>),
}

/// What a rebuild needs beside the tiles.
pub(crate) struct Site<'a> {
    pub edge: Option<&'a [DVec2]>,
    pub surface: Option<&'a Surface>,
    pub body: Body,
    pub polygons: &'a mut Polygons,
}

impl Tile {
    pub fn root() -> Self {
        Self::new(Bounds::of([DVec2::ZERO]).grown(REACH), &[])
    }

    fn new(bounds: Bounds, nearby: &[Arc<Piece>]) -> Self {
        let pieces = nearby.iter().filter(|piece| piece.bounds.touches(bounds)).cloned().collect();
        Self { bounds, content: Content::Leaf(Leaf::default()), pieces, stale: true }
    }

    /// Of the root, which has all the pieces.
    pub fn is_sound(&self, polygons: &Polygons) -> bool {
        let mut corners = self.pieces.iter().flat_map(|piece| &piece.ring);
        corners.all(|&corner| is_in_reach(corner)) && self.fills(Self::root().bounds, polygons)
    }

    fn fills(&self, bounds: Bounds, polygons: &Polygons) -> bool {
        self.bounds == bounds
            && match &self.content {
                Content::Leaf(leaf) => leaf.is_sound(polygons),
                Content::Quarters(quarters) => {
                    (quarters.iter().zip(bounds.corners())).all(|(tile, corner)| {
                        tile.fills(Bounds::of([corner, bounds.centre()]), polygons)
                    })
                }
            }
    }

    pub fn add(&mut self, piece: &Arc<Piece>) {
        if piece.bounds.touches(self.bounds) {
            self.pieces.push(Arc::clone(piece));
            self.stale = true;
            self.quarters_mut().iter_mut().for_each(|quarter| quarter.add(piece));
        }
    }

    pub fn remove(&mut self, owner: u64) {
        let before = self.pieces.len();
        self.pieces.retain(|piece| piece.owner != Some(owner));
        if self.pieces.len() < before {
            self.stale = true;
            self.quarters_mut().iter_mut().for_each(|quarter| quarter.remove(owner));
        }
    }

    /// Rebuilds and links the tiles that edits have touched.
    pub fn rebuild(&mut self, site: &mut Site<'_>) {
        let mut rebuilt = Vec::new();
        self.carve_stale(site, &mut rebuilt);
        stitch::across_tiles(self, &rebuilt, site);
        let mut fresh = Vec::new();
        for area in rebuilt {
            self.leaves(Bounds::of([area.centre()]), &mut |_, leaf| fresh.extend(&leaf.polygons));
        }
        regions::number(site.polygons, &fresh);
    }

    /// Visits the leaves that share a point with `area`.
    pub fn leaves<'a>(&'a self, area: Bounds, visit: &mut impl FnMut(Bounds, &'a Leaf)) {
        if self.bounds.touches(area) {
            match &self.content {
                Content::Leaf(leaf) => visit(self.bounds, leaf),
                Content::Quarters(quarters) => quarters.iter().for_each(|q| q.leaves(area, visit)),
            }
        }
    }

    fn quarters_mut(&mut self) -> &mut [Tile] {
        match &mut self.content {
            Content::Quarters(quarters) => &mut quarters[..],
            Content::Leaf(_) => &mut [],
        }
    }

    fn carve_stale(&mut self, site: &mut Site<'_>, rebuilt: &mut Vec<Bounds>) {
        if !std::mem::take(&mut self.stale) {
            return;
        }
        let floors = site
            .surface
            .filter(|_| self.bounds.size().x <= WIDEST_WITH_DETAIL)
            .map(|surface| floors::within(self.bounds, surface));
        let split = self.is_crowded(site.body.radius)
            || site
                .surface
                .is_some_and(|surface| self.is_tangled(surface, floors.as_deref(), site.body));
        if !split || self.quarters_mut().is_empty() {
            self.leaves(self.bounds, &mut |_, leaf| site.polygons.remove(&leaf.polygons));
            self.content = if split {
                self.quartered()
            } else {
                self.carved(site, floors.unwrap_or_default())
            };
            rebuilt.extend((!split).then_some(self.bounds));
        }
        self.quarters_mut().iter_mut().for_each(|quarter| quarter.carve_stale(site, rebuilt));
    }

    fn is_crowded(&self, radius: f64) -> bool {
        let width = self.bounds.size().x;
        let allowed = if width > WIDEST_WITH_DETAIL { 0 } else { MOST_CORNERS };
        let corners = self.pieces.iter().flat_map(|piece| &piece.ring);
        width > f64::max(1.0, 8.0 * radius)
            && corners.filter(|&&corner| self.bounds.contains(corner)).nth(allowed).is_some()
    }

    /// Whether it holds too much of a level. A tile that is too wide for detail has no `floors`.
    fn is_tangled(&self, surface: &Surface, floors: Option<&[Floor]>, body: Body) -> bool {
        let Some(floors) = floors else { return !surface.patches_near(self.bounds).is_empty() };
        let is_tangled = |floor: &Floor| {
            floor.len() > MOST_PATCHES || floors::lies_over_itself(floor, surface, body.climb)
        };
        self.bounds.size().x > (body.height / 2.0).max(0.1) && floors.iter().any(is_tangled)
    }

    fn quartered(&self) -> Content {
        let quarter = |corner| Self::new(Bounds::of([corner, self.bounds.centre()]), &self.pieces);
        Content::Quarters(Box::new(self.bounds.corners().map(quarter)))
    }

    fn carved(&self, site: &mut Site<'_>, floors: Vec<Floor>) -> Content {
        let Site { edge, surface, body, .. } = *site;
        let mut carve = |rings: Option<&[&[DVec2]]>, floor: Option<Floor>| {
            let heights = |piece: &Piece| match surface.zip(floor.as_ref()) {
                Some((surface, floor)) => {
                    surface.heights_in(floor, piece.bounds.intersection(self.bounds))
                }
                None => [0.0; 2],
            };
            let pieces = self.pieces.iter().map(Arc::as_ref);
            let pieces: Vec<&Piece> =
                pieces.filter(|piece| solid::blocks(piece.span, body, heights(piece))).collect();
            let triangles = carve::triangles(self.bounds, rings, &pieces);
            stitch::within_tile(&merge::convex_polygons(&triangles), floor, site.polygons)
        };
        let ids = match surface {
            None => carve(edge.as_ref().map(std::slice::from_ref), None),
            Some(surface) => floors
                .into_iter()
                .flat_map(|floor| {
                    let rings: Vec<&[DVec2]> =
                        floor.iter().map(|&patch| &surface.patch(patch).ring[..]).collect();
                    carve(Some(&rings), Some(floor))
                })
                .collect(),
        };
        Content::Leaf(Leaf::new(self.bounds, ids, site.polygons))
    }
}
