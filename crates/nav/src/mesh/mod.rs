//! The navigation mesh, and keeping it up to date.

mod costs;
mod locate;
mod passages;
mod polygons;
mod queries;
pub(crate) mod regions;
mod standing;

use std::collections::BTreeMap;
use std::sync::Arc;

use muster_geom::{DVec2, Invalid};
use serde::{Deserialize, Serialize};

use self::costs::Costs;
pub use self::locate::{MeshPoint, PolygonRef};
use self::passages::Passages;
pub(crate) use self::passages::ViaPoint;
pub(crate) use self::polygons::{Edge, EdgeId, PolygonId, Polygons};
pub use self::queries::Hit;
pub use self::regions::Region;
pub use self::standing::StandingBody;
use crate::build::tiles::{BuildInputs, MeshTile};
use crate::level::Surface;
use crate::search::Landmarks;
use crate::solid::Solid;
use crate::soundness::fits_grid;
use crate::{Body, Ground, Link, LinkId, Zone, ZoneId, build};

/// The navigation mesh of one [`Body`]: convex polygons that cover every point at which the body's
/// centre keeps its radius from the walls.
///
/// In a level, a point's z picks the storey. A point without a z is on the lowest storey.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mesh {
    body: Body,
    outline: Option<Vec<DVec2>>,
    #[serde(skip)]
    pub(crate) surface: Option<Arc<Surface>>,
    root: MeshTile,
    costs: Costs,
    standing: BTreeMap<u64, StandingBody>,
    is_edited: bool,
    pub(crate) polygons: Polygons,
    pub(crate) passages: Passages,
    #[serde(with = "muster_store::shared")]
    pub(crate) landmarks: Option<Arc<Landmarks>>,
}

impl Mesh {
    /// The body that the mesh is built for.
    pub fn body(&self) -> Body {
        self.body
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.body.is_sound()
            && self.outline.iter().flatten().all(|&corner| fits_grid(corner))
            && self
                .polygons
                .is_sound(self.surface.as_ref().map_or(0, |surface| surface.patches.len()))
            && self.root.is_sound(&self.polygons)
            && self.passages.is_sound(self)
    }

    /// Whether the point's polygon index is within this mesh, even if that polygon has been
    /// removed.
    #[doc(hidden)]
    pub fn can_index(&self, mesh_point: MeshPoint) -> bool {
        self.polygons.can_index(mesh_point.polygon)
    }

    /// A mesh that has yet to be built by `rebuild`.
    pub(crate) fn new(ground: &Ground, body: Body) -> Result<Self, Invalid> {
        let mut mesh = Self {
            body,
            outline: ground.outline_ring(),
            surface: ground.as_level().map(|level| level.surface(body)).transpose()?,
            root: MeshTile::root(),
            costs: Costs::default(),
            standing: BTreeMap::new(),
            is_edited: true,
            polygons: Polygons::default(),
            passages: Passages::default(),
            landmarks: None,
        };
        ground.solids().iter().for_each(|solid| mesh.add(None, solid));
        Ok(mesh)
    }

    pub(crate) fn add(&mut self, owner: Option<u64>, solid: &Solid) {
        if solid.width > self.body.ignored_width {
            self.is_edited = true;
            for blocked in build::blocked_rings(owner, solid, self.body.radius) {
                self.root.add(&Arc::new(blocked));
            }
        }
    }

    pub(crate) fn add_zone(&mut self, id: ZoneId, zone: &Zone) {
        if self.body.party.is_some_and(|party| zone.closed_to.contains(&party)) {
            let span = zone.area.z().map(|z| [z, z + self.body.height / 2.0]);
            self.add(Some(id.0), &Solid::on(&zone.area, span));
        } else if let Some(cost) = zone.cost {
            self.is_edited = true;
            self.costs.add(id, &zone.area, cost);
        }
    }

    pub(crate) fn add_link(&mut self, id: LinkId, link: &Link) {
        self.is_edited = true;
        self.passages.links.push((id, link.clone()));
    }

    /// Removes the obstacle, zone or link with this number.
    pub(crate) fn remove(&mut self, number: u64) {
        self.is_edited = true;
        self.root.remove(number);
        self.costs.remove(ZoneId(number));
        self.passages.links.retain(|(id, _)| id.0 != number);
    }

    pub(crate) fn rebuild(&mut self) {
        if std::mem::take(&mut self.is_edited) {
            let (outline, surface) = (self.outline.as_deref(), self.surface.as_deref());
            self.root.rebuild(&mut BuildInputs {
                outline,
                surface,
                body: self.body,
                polygons: &mut self.polygons,
            });
            (self.passages, self.landmarks) = (self.passages.located_on(self), None);
        }
    }

    pub(crate) fn set_landmarks(&mut self) {
        if self.landmarks.is_none() && self.has_no_costs_or_links() {
            self.landmarks = Some(Arc::new(Landmarks::of(self)));
        }
    }

    /// Whether the mesh has neither zone costs nor links.
    pub(crate) fn has_no_costs_or_links(&self) -> bool {
        self.has_uniform_cost() && self.passages.links.is_empty()
    }
}
