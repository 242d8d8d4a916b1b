mod pieces;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use muster_geom::Invalid;
use serde::{Deserialize, Serialize};

use crate::air::Airspace;
use crate::fixtures::{Fixture, Fixtures, STANDING_BIT};
use crate::ground::GroundForm;
use crate::level::LevelChanges;
use crate::mesh::StandingBody;
use crate::mesh_store::{MeshId, MeshStore, Site};
use crate::soundness::counter_has_room;
use crate::{Body, Ground, Link, LinkId, Mesh, Obstacle, ObstacleId, Zone, ZoneId};

/// A ground, the obstacles, zones and links on it, and a mesh for each body that walks there.
///
/// Edits are recorded at once. A mesh applies all pending edits together when it is next asked for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terrain {
    #[serde(skip)]
    pub(crate) ground: Ground,
    /// A snapshot holds these with the ground.
    #[serde(skip)]
    pub(crate) changes: LevelChanges,
    /// The meshes have yet to follow the level's layout.
    #[serde(skip)]
    is_layout_new: bool,
    pub(crate) fixtures: Fixtures,
    /// For each fixture that was edited since the last rebuild, its form in the meshes.
    #[serde(serialize_with = "muster_store::unhashed")]
    as_built: BTreeMap<u64, Option<Fixture<'static>>>,
    /// Obstacles, zones, links and pieces are numbered in one series.
    pub(crate) next_number: u64,
    #[serde(serialize_with = "muster_store::unhashed")]
    pub(crate) meshes: MeshStore,
    /// Built on first use.
    #[serde(skip)]
    air: Option<Airspace>,
    #[serde(skip)]
    is_air_current: bool,
}

/// Endless ground with nothing on it.
impl Default for Terrain {
    fn default() -> Self {
        Self::on(Ground::endless())
    }
}

impl Terrain {
    /// A terrain with nothing on it.
    pub fn new(ground: Ground) -> Result<Self, Invalid> {
        ground.check()?;
        Ok(Self::on(ground))
    }

    pub(crate) fn on(ground: Ground) -> Self {
        let (fixtures, as_built, meshes) = Default::default();
        Self {
            ground,
            changes: LevelChanges::default(),
            is_layout_new: false,
            fixtures,
            as_built,
            next_number: 0,
            meshes,
            air: None,
            is_air_current: false,
        }
    }

    /// The ground that the terrain was made with.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// The obstacles, oldest first.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.fixtures.obstacles.iter().map(|(&id, obstacle)| (id, obstacle))
    }

    /// Adds an obstacle. It may overlap other obstacles and the ground's edge.
    pub fn add_obstacle(&mut self, obstacle: impl Into<Obstacle>) -> Result<ObstacleId, Invalid> {
        let obstacle = obstacle.into();
        obstacle.check()?;
        let obstacle = obstacle.set_in(self.latest_geometry());
        Ok(ObstacleId(self.add(Fixture::Obstacle(Cow::Owned(obstacle)))))
    }

    /// Moves, turns or resizes an obstacle, and returns its previous form. Changes nothing if the
    /// obstacle has been removed.
    pub fn replace_obstacle(
        &mut self,
        id: ObstacleId,
        obstacle: impl Into<Obstacle>,
    ) -> Result<Option<Obstacle>, Invalid> {
        let obstacle = obstacle.into();
        obstacle.check()?;
        let (old, obstacle) =
            (self.fixtures.obstacles.get(&id).cloned(), obstacle.set_in(self.latest_geometry()));
        Ok(old.inspect(|_| self.put(id.0, Some(Fixture::Obstacle(Cow::Owned(obstacle))))))
    }

    /// Removes an obstacle and returns it, unless it has been removed already.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Option<Obstacle> {
        self.fixtures.obstacles.get(&id).cloned().inspect(|_| self.put(id.0, None))
    }

    /// Adds a zone.
    pub fn add_zone(&mut self, zone: Zone) -> Result<ZoneId, Invalid> {
        zone.check()?;
        Ok(ZoneId(self.add(Fixture::Zone(Cow::Owned(zone)))))
    }

    /// Removes a zone and returns it, unless it has been removed already.
    pub fn remove_zone(&mut self, id: ZoneId) -> Option<Zone> {
        self.fixtures.zones.get(&id).cloned().inspect(|_| self.put(id.0, None))
    }

    /// Adds a link between two points.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, Invalid> {
        link.check()?;
        Ok(LinkId(self.add(Fixture::Link(Cow::Owned(link)))))
    }

    /// Removes a link and returns it, unless it has been removed already.
    pub fn remove_link(&mut self, id: LinkId) -> Option<Link> {
        self.fixtures.links.get(&id).cloned().inspect(|_| self.put(id.0, None))
    }

    /// The mesh for this body. The first call builds the mesh, and later calls bring it up to date.
    /// Fails only for a level that cannot be baked.
    pub fn mesh(&mut self, body: Body) -> Result<&Mesh, Invalid> {
        self.finish_baking();
        let id = self.mesh_id(body)?;
        Ok(self.current(id))
    }

    /// As [`Terrain::mesh`], with landmarks and a graph of corners that make long shortest paths many
    /// times quicker to find. They cost about as much as a few hundred such searches, and last until
    /// the next edit. A mesh with costs or links gets no landmarks.
    pub fn mesh_with_landmarks(&mut self, body: Body) -> Result<&Mesh, Invalid> {
        self.mesh(body)?;
        let (body, (meshes, site)) = (self.plainest(body), self.meshes_and_site());
        let mesh = meshes.lend(body, site)?;
        if mesh.lacks_corner_graph() {
            Arc::make_mut(mesh).build_corner_graph();
        }
        Ok(mesh)
    }

    /// Bodies that differ only in ways that this terrain ignores share one mesh.
    fn plainest(&self, mut body: Body) -> Body {
        let is_shut_out =
            |party: &u32| self.fixtures.zones.values().any(|zone| zone.closed_to.contains(party));
        body.party = body.party.filter(is_shut_out);
        if self.ground.as_level().is_none() {
            (body.climb, body.slope) = (Body::DEFAULT_CLIMB_METRES, Body::DEFAULT_SLOPE_DEGREES);
        }
        body
    }

    fn meshes_and_site(&mut self) -> (&mut MeshStore, Site<'_>) {
        (&mut self.meshes, (&self.ground, &self.fixtures, self.changes.built()))
    }

    fn add(&mut self, fixture: Fixture<'_>) -> u64 {
        self.put(self.next_number, Some(fixture));
        self.next_number += 1;
        self.next_number - 1
    }

    /// Adds, replaces or removes the fixture with this number.
    fn put(&mut self, number: u64, fixture: Option<Fixture<'_>>) {
        let old = self.fixtures.remove(number);
        self.is_air_current &=
            ![&old, &fixture].iter().any(|it| matches!(it, Some(Fixture::Obstacle(_))));
        self.meshes.edit(number, fixture.as_ref());
        self.as_built.entry(number).or_insert(old);
        fixture.into_iter().for_each(|fixture| self.fixtures.insert(number, fixture));
    }

    /// Makes the edits after which these are all the fixtures.
    fn become_site_of(&mut self, mut wanted: BTreeMap<u64, Fixture<'_>>) {
        let differs = |(number, fixture): &(u64, Fixture<'_>)| {
            let is_same = wanted.get(number) == Some(fixture);
            !(is_same && wanted.remove(number).is_some())
        };
        let gone: Vec<u64> =
            self.fixtures.iter().filter(differs).map(|(number, _)| number).collect();
        gone.into_iter().for_each(|number| self.put(number, None));
        wanted.into_iter().for_each(|(number, fixture)| self.put(number, Some(fixture)));
    }

    /// The terrain that was stored as this one, with its meshes as they were built then. Those of
    /// `at_hand` are edited if it has the same ground, which is far quicker than building them.
    pub(crate) fn with_meshes(&self, at_hand: Option<&Self>) -> Option<Self> {
        let same = at_hand.filter(|other| other.ground == self.ground);
        let mut terrain = same.cloned().unwrap_or_else(|| Self::on(self.ground.clone()));
        let mut built: BTreeMap<u64, Fixture<'_>> = self.fixtures.iter().collect();
        built.retain(|number, _| !self.as_built.contains_key(number));
        built
            .extend(self.as_built.iter().filter_map(|(&number, old)| Some((number, old.clone()?))));
        terrain.become_site_of(built);
        terrain.as_built.clear();
        terrain.is_air_current &= terrain.changes.built().pieces == self.changes.built().pieces;
        terrain.changes = self.changes.clone();
        let (meshes, site) = terrain.meshes_and_site();
        if !meshes.follow(&self.meshes, site) {
            return None;
        }
        terrain.become_site_of(self.fixtures.iter().collect());
        Some(Self { next_number: self.next_number, ..terrain })
    }
}

#[doc(hidden)]
impl Terrain {
    /// The bodies that paths lead round, by their numbers.
    pub fn standing_bodies(&self) -> &BTreeMap<u64, StandingBody> {
        &self.fixtures.standing
    }

    /// Puts up, moves or removes the standing body with this number.
    pub fn set_standing(&mut self, number: u64, body: Option<StandingBody>) {
        self.put(number | STANDING_BIT, body.map(Fixture::Standing));
    }

    /// The id of the body's mesh, which is valid until [`Self::keep_meshes`] leaves it out.
    pub fn mesh_id(&mut self, body: Body) -> Result<MeshId, Invalid> {
        self.rebuild();
        let (body, (meshes, site)) = (self.plainest(body), self.meshes_and_site());
        meshes.id_for(body, site)
    }

    /// As [`Terrain::mesh`], for one plan. The mesh is dropped when it has not been used for a while.
    pub fn passing_mesh(&mut self, body: Body) -> Result<&Mesh, Invalid> {
        self.rebuild();
        let (body, (meshes, site)) = (self.plainest(body), self.meshes_and_site());
        Ok(meshes.lend(body, site)?)
    }

    /// Builds the body's mesh, and keeps it even while no one uses it.
    pub fn prepare_mesh(&mut self, body: Body) -> Result<(), Invalid> {
        self.rebuild();
        let (body, (meshes, site)) = (self.plainest(body), self.meshes_and_site());
        meshes.prepare(body, site)
    }

    /// Frees the other ids. Their meshes are dropped after a few more calls.
    pub fn keep_meshes(&mut self, is_used: impl Fn(MeshId) -> bool) {
        self.meshes.keep_only(is_used);
    }

    /// How many meshes take up memory.
    pub fn mesh_count(&self) -> usize {
        self.meshes.count()
    }

    pub fn has_links(&self) -> bool {
        !self.fixtures.links.is_empty()
    }

    pub fn rebuild(&mut self) {
        if std::mem::take(&mut self.is_layout_new) || !self.as_built.is_empty() {
            self.as_built.clear();
            self.meshes.rebuild(self.changes.built());
        }
    }

    /// A mesh as of the last rebuild, without the pending edits.
    #[inline]
    pub fn current(&self, id: MeshId) -> &Mesh {
        self.meshes.current(id)
    }

    /// As [`Terrain::current`], for an id that may be of another terrain.
    pub fn get(&self, id: MeshId) -> Option<&Mesh> {
        self.meshes.get(id)
    }

    /// The airspace, with all edits applied.
    pub fn updated_air(&mut self) -> &Airspace {
        let air = self.air.get_or_insert_with(|| Airspace::over(&self.ground));
        if !std::mem::replace(&mut self.is_air_current, true) {
            air.set_pieces(&self.changes.built().pieces);
            air.set_obstacles(self.fixtures.obstacles.values());
        }
        air
    }

    /// The airspace as of the last `updated_air`, if there was such a call.
    pub fn air(&self) -> Option<&Airspace> {
        self.air.as_ref()
    }

    /// Whether a terrain read from a snapshot is safe to build meshes for.
    pub fn is_sound(&self) -> bool {
        !matches!(&self.ground.form, GroundForm::Map(map, _) if !map.is_sound())
            && self.ground.check().is_ok()
            && self.fixtures.iter().all(|(_, fixture)| fixture.is_sound())
            && self.as_built.values().flatten().all(Fixture::is_sound)
            && self.changes.ids_are_below(self.next_number)
            && counter_has_room(self.next_number)
    }
}
