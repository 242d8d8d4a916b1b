//! The walkable surface of a level for one body, before obstacles, and the height of the ground on
//! it.

use std::sync::Arc;

use muster_geom::{Bounds, DVec2};
use serde::Serialize;

use super::Triangle;
use super::bake::BakeParams;
use super::triangle_grid::{Facet, TriangleGrid};

/// Carving moves an edge of the surface by less than this.
const EDGE_SLACK_METRES: f64 = 0.01;

/// One convex polygon of a bake.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Patch {
    /// Anticlockwise, on the mesh's grid.
    pub ring: Vec<DVec2>,
    /// By corner, its height.
    pub heights: Vec<f64>,
    /// By corner, the patch across the edge that starts there.
    pub beyond: Vec<Option<u32>>,
    pub(super) detail: Vec<Triangle>,
}

#[derive(Debug)]
pub(crate) struct Surface {
    pub patches: Vec<Patch>,
    detail: TriangleGrid,
    upward_faces: Arc<TriangleGrid>,
    /// How far the detail mesh may be from the level's own triangles, in metres.
    max_detail_error: f64,
    /// A hash of the patches, which identifies the bake.
    pub fingerprint: u64,
}

impl Surface {
    pub(super) fn new(
        patches: Vec<Patch>,
        upward_faces: &Arc<TriangleGrid>,
        params: BakeParams,
    ) -> Self {
        let detail = (0..)
            .zip(&patches)
            .flat_map(|(index, patch)| patch.detail.iter().map(move |&triangle| (index, triangle)));
        Self {
            detail: TriangleGrid::new(detail),
            fingerprint: muster_store::hash(&patches),
            patches,
            upward_faces: Arc::clone(upward_faces),
            max_detail_error: params.height / 2.0,
        }
    }

    pub fn patch(&self, index: u32) -> &Patch {
        &self.patches[index as usize]
    }

    /// The sorted indices of the patches near the bounds.
    pub fn patches_near(&self, bounds: Bounds) -> Vec<u32> {
        let mut near: Vec<u32> =
            self.detail.near(bounds.grown(EDGE_SLACK_METRES)).map(|facet| facet.patch).collect();
        near.sort_unstable();
        near.dedup();
        near
    }

    /// The height of the level's own triangle under a point of a floor.
    pub fn height(&self, floor: &[u32], point: DVec2) -> f64 {
        let rough = self.rough_height(floor, point);
        let under = self
            .upward_faces
            .near(Bounds::of([point]))
            .filter(|facet| facet.distance(point) < 1e-6);
        let heights = under
            .map(|facet| facet.height(point))
            .filter(|height| (height - rough).abs() < self.max_detail_error);
        heights.reduce(f64::max).unwrap_or(rough)
    }

    /// The height of the bake's detail mesh at a point of a floor.
    pub fn rough_height(&self, floor: &[u32], point: DVec2) -> f64 {
        let near = self
            .facets_of(floor, Bounds::of([point]))
            .map(|facet| (facet.distance(point), facet.height(point)));
        let nearest = near.reduce(|a, b| if b < a { b } else { a });
        nearest.map_or_else(
            || floor.first().map_or(0.0, |&patch| self.patch(patch).heights[0]),
            |(_, height)| height,
        )
    }

    /// The lowest and the highest point of a floor within these bounds, roughly.
    pub fn heights_in(&self, floor: &[u32], bounds: Bounds) -> [f64; 2] {
        let heights = self.facets_of(floor, bounds).flat_map(|facet| {
            facet.bounds.intersection(bounds).corners().map(|corner| facet.height(corner))
        });
        heights.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], z| [low.min(z), high.max(z)])
    }

    fn facets_of<'a>(
        &'a self,
        floor: &'a [u32],
        bounds: Bounds,
    ) -> impl Iterator<Item = &'a Facet> {
        self.detail
            .near(bounds.grown(EDGE_SLACK_METRES))
            .filter(|facet| floor.binary_search(&facet.patch).is_ok())
    }
}
