//! The navigation mesh, and keeping it up to date.

mod costs;
mod locate;
mod passages;
mod polygons;
mod queries;
mod ranks;
pub(crate) mod regions;
mod standing;
mod vast;
mod window;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use muster_geom::{Bounds, DVec2, Invalid};

use self::costs::Costs;
pub use self::locate::{MeshPoint, PolygonRef};
use self::passages::Passages;
pub(crate) use self::passages::ViaPoint;
pub(crate) use self::polygons::{Edge, EdgeId, PolygonId, Polygons};
pub use self::queries::Hit;
use self::ranks::Ranks;
pub use self::regions::Region;
pub use self::standing::StandingBody;
use crate::build::tiles::{BuildInputs, MeshTile};
use crate::fixtures::{Fixture, Fixtures};
use crate::level::{Layout, Surface};
use crate::mesh_store::Site;
use crate::search::CornerGraph;
use crate::solid::Solid;
use crate::{Body, LinkId, Zone, ZoneId, build};

/// The navigation mesh of one [`Body`]: convex polygons that cover every point at which the body's
/// centre keeps its radius from the walls.
///
/// In a level, a point's z picks the storey. A point without a z is on the lowest storey.
#[derive(Clone, Debug)]
pub struct Mesh {
    body: Body,
    outline: Option<Vec<DVec2>>,
    pub(crate) surface: Option<Arc<Surface>>,
    root: MeshTile,
    costs: Costs,
    standing: BTreeMap<u64, StandingBody>,
    /// By fixture, the bounds of the ground that it blocks.
    owned: BTreeMap<u64, Bounds>,
    is_edited: bool,
    pub(crate) polygons: Polygons,
    pub(crate) passages: Arc<Passages>,
    ranks: Arc<OnceLock<Ranks>>,
    pub(crate) corner_graph: Option<Arc<CornerGraph>>,
}

impl Mesh {
    /// The body that the mesh is built for.
    pub fn body(&self) -> Body {
        self.body
    }

    /// A mesh without any ground.
    pub(crate) fn empty() -> Self {
        let (outline, surface, costs, standing, owned, polygons, passages, ranks, corner_graph) =
            Default::default();
        let (body, root) = (Body::NONE, MeshTile::root());
        Self {
            body,
            outline,
            surface,
            root,
            costs,
            standing,
            owned,
            is_edited: false,
            polygons,
            passages,
            ranks,
            corner_graph,
        }
    }

    /// A mesh that has yet to be built by `rebuild`.
    pub(crate) fn new((ground, fixtures, layout): Site<'_>, body: Body) -> Result<Self, Invalid> {
        let surface =
            ground.as_level().map(|level| Surface::new(level, layout, body).map(Arc::new));
        let surface = surface.transpose()?;
        let mut mesh = Self {
            body,
            outline: ground.outline_ring(),
            surface,
            is_edited: true,
            ..Self::empty()
        };
        ground.solids().iter().for_each(|solid| mesh.add(None, solid));
        fixtures.iter().for_each(|(number, fixture)| mesh.put(number, Some(&fixture)));
        Ok(mesh)
    }

    /// The mesh of a body of the same size, if a few edits turn this one into it.
    pub(crate) fn variant_for(&self, body: Body, fixtures: &Fixtures) -> Option<Self> {
        let size = |body: Body| [body.radius, body.height, body.climb, body.slope];
        if size(body) != size(self.body) || body.ignored_width < self.body.ignored_width {
            return None;
        }
        let mut mesh = Self { body, is_edited: true, ..self.clone() };
        if body.ignored_width > self.body.ignored_width {
            mesh.root.remove(mesh.root.bounds, &|blocked| blocked.width <= body.ignored_width);
        }
        let differs = |(_, fixture): &(u64, Fixture<'_>)| match fixture {
            Fixture::Zone(_) => body.party != self.body.party,
            Fixture::Standing(_) => {
                body.ignores_standing_bodies != self.body.ignores_standing_bodies
            }
            _ => false,
        };
        fixtures
            .iter()
            .filter(differs)
            .for_each(|(number, fixture)| mesh.put(number, Some(&fixture)));
        Some(mesh)
    }

    /// Adds, replaces or removes the fixture with this number.
    pub(crate) fn put(&mut self, number: u64, fixture: Option<&Fixture<'_>>) {
        self.remove(number);
        match fixture {
            Some(Fixture::Obstacle(obstacle)) => self.add(Some(number), &Solid::of(obstacle)),
            Some(Fixture::Zone(zone)) => self.add_zone(ZoneId(number), zone),
            Some(Fixture::Link(link)) => {
                Arc::make_mut(&mut self.passages).add_link(LinkId(number), link)
            }
            Some(&Fixture::Standing(body)) => self.add_standing(number, body),
            None => {}
        }
    }

    fn add(&mut self, owner: Option<u64>, solid: &Solid) {
        if solid.width > self.body.ignored_width {
            for blocked in build::blocked_rings(owner, solid, self.body.radius) {
                if let Some(owner) = owner {
                    let bounds = self.owned.entry(owner).or_insert(blocked.bounds);
                    *bounds = bounds.union(blocked.bounds);
                }
                self.root.add(&Arc::new(blocked));
            }
        }
    }

    fn add_zone(&mut self, id: ZoneId, zone: &Zone) {
        if self.body.party.is_some_and(|party| zone.closed_to.contains(&party)) {
            let span = zone.area.z().map(|z| [z, z + self.body.height / 2.0]);
            self.add(Some(id.0), &Solid::on(&zone.area, span));
        } else if let Some(cost) = zone.cost {
            self.costs.add(id, &zone.area, cost);
        }
    }

    fn remove(&mut self, number: u64) {
        self.is_edited = true;
        if let Some(bounds) = self.owned.remove(&number) {
            self.root.remove(bounds, &|blocked| blocked.owner == Some(number));
        }
        self.standing.remove(&number);
        self.costs.remove(ZoneId(number));
        if self.passages.links.iter().any(|(id, _)| id.0 == number) {
            Arc::make_mut(&mut self.passages).links.retain(|(id, _)| id.0 != number);
        }
    }

    /// Whether the mesh is of a level that is laid out in another way.
    pub(crate) fn differs_from(&self, layout: &Arc<Layout>) -> bool {
        self.surface.as_ref().is_some_and(|surface| !surface.has_layout(layout))
    }

    /// Bakes the tiles in which the layout differs, for the next rebuild.
    pub(crate) fn follow(&mut self, layout: &Arc<Layout>) {
        let Some(surface) = &mut self.surface else { return };
        // The leaves next to a changed tile touch it too. So the openings between rebuilt and
        // unchanged leaves stay the same, on which the regions rely.
        Arc::make_mut(surface).follow(layout).into_iter().for_each(|area| self.root.spoil(area));
        self.is_edited = true;
    }

    pub(crate) fn is_edited(&self) -> bool {
        self.is_edited
    }

    pub(crate) fn rebuild(&mut self) {
        if std::mem::take(&mut self.is_edited) {
            let (outline, surface) = (self.outline.as_deref(), self.surface.as_deref());
            self.root.rebuild(
                outline,
                &mut BuildInputs { surface, body: self.body, polygons: &mut self.polygons },
            );
            (self.passages, self.corner_graph) = (Arc::new(self.passages.located_on(self)), None);
            self.ranks = Arc::default();
        }
    }

    pub(crate) fn lacks_corner_graph(&self) -> bool {
        self.corner_graph.is_none() && self.has_no_costs_or_links()
    }

    pub(crate) fn build_corner_graph(&mut self) {
        self.corner_graph = Some(Arc::new(CornerGraph::of(self)));
    }

    /// Whether the mesh has neither zone costs nor links.
    pub(crate) fn has_no_costs_or_links(&self) -> bool {
        self.has_uniform_cost() && self.passages.links.is_empty()
    }
}
