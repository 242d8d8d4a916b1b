use std::collections::BTreeMap;

use muster_geom::Invalid;
use serde::{Deserialize, Serialize};

use crate::air::Airspace;
use crate::ground::GroundForm;
use crate::mesh::StandingBody;
use crate::solid::Solid;
use crate::soundness::counter_has_room;
use crate::{Body, Ground, Link, LinkId, Mesh, Obstacle, ObstacleId, Zone, ZoneId};

/// A ground, the obstacles, zones and links on it, and a mesh for each body that walks there.
///
/// Edits are recorded at once. A mesh applies all pending edits together when it is next asked for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terrain {
    #[serde(skip)]
    pub(crate) ground: Ground,
    pub(crate) obstacles: BTreeMap<ObstacleId, Obstacle>,
    pub(crate) zones: BTreeMap<ZoneId, Zone>,
    pub(crate) links: BTreeMap<LinkId, Link>,
    standing: BTreeMap<u64, StandingBody>,
    /// Obstacles, zones and links are numbered in one series.
    pub(crate) next_number: u64,
    #[serde(serialize_with = "muster_store::unhashed")]
    pub(crate) meshes: Vec<Mesh>,
    /// Built on first use.
    #[serde(skip)]
    air: Option<Airspace>,
    #[serde(skip)]
    is_air_current: bool,
}

/// Identifies one of a terrain's meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MeshId(u32);

impl Terrain {
    /// A terrain with nothing on it.
    pub fn new(ground: Ground) -> Result<Self, Invalid> {
        ground.check()?;
        let (obstacles, zones, links, standing) = Default::default();
        Ok(Self {
            ground,
            obstacles,
            zones,
            links,
            standing,
            next_number: 0,
            meshes: Vec::new(),
            air: None,
            is_air_current: false,
        })
    }

    /// The ground that the terrain was made with.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// The obstacles, oldest first.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.obstacles.iter().map(|(&id, obstacle)| (id, obstacle))
    }

    /// Adds an obstacle. It may overlap other obstacles and the ground's edge.
    pub fn add_obstacle(&mut self, obstacle: impl Into<Obstacle>) -> Result<ObstacleId, Invalid> {
        let obstacle = obstacle.into();
        obstacle.check()?;
        let id = ObstacleId(self.new_number());
        self.put_up(id, obstacle);
        Ok(id)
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
        Ok(self.remove_obstacle(id).inspect(|_| self.put_up(id, obstacle)))
    }

    /// Removes an obstacle and returns it, unless it has been removed already.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Option<Obstacle> {
        let obstacle = self.obstacles.remove(&id)?;
        self.is_air_current = false;
        self.meshes.iter_mut().for_each(|mesh| mesh.remove(id.0));
        Some(obstacle)
    }

    /// Adds a zone.
    pub fn add_zone(&mut self, zone: Zone) -> Result<ZoneId, Invalid> {
        zone.check()?;
        let id = ZoneId(self.new_number());
        self.meshes.iter_mut().for_each(|mesh| mesh.add_zone(id, &zone));
        self.zones.insert(id, zone);
        Ok(id)
    }

    /// Removes a zone and returns it, unless it has been removed already.
    pub fn remove_zone(&mut self, id: ZoneId) -> Option<Zone> {
        let zone = self.zones.remove(&id)?;
        self.meshes.iter_mut().for_each(|mesh| mesh.remove(id.0));
        Some(zone)
    }

    /// Adds a link between two points.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, Invalid> {
        link.check()?;
        let id = LinkId(self.new_number());
        self.meshes.iter_mut().for_each(|mesh| mesh.add_link(id, &link));
        self.links.insert(id, link);
        Ok(id)
    }

    /// Removes a link and returns it, unless it has been removed already.
    pub fn remove_link(&mut self, id: LinkId) -> Option<Link> {
        let link = self.links.remove(&id)?;
        self.meshes.iter_mut().for_each(|mesh| mesh.remove(id.0));
        Some(link)
    }

    /// The bodies that paths lead round, by their numbers.
    #[doc(hidden)]
    pub fn standing_bodies(&self) -> &BTreeMap<u64, StandingBody> {
        &self.standing
    }

    /// Puts up, moves or removes the standing body with this number.
    #[doc(hidden)]
    pub fn set_standing(&mut self, number: u64, body: Option<StandingBody>) {
        self.meshes.iter_mut().for_each(|mesh| mesh.set_standing(number, body));
        self.standing.remove(&number);
        self.standing.extend(body.map(|body| (number, body)));
    }

    /// The mesh for this body. The first call builds the mesh, and later calls bring it up to date.
    /// Fails only for a level that cannot be baked.
    pub fn mesh(&mut self, body: Body) -> Result<&Mesh, Invalid> {
        let id = self.mesh_id(body)?;
        Ok(self.current(id))
    }

    /// As [`Terrain::mesh`], with landmarks that make long shortest paths several times quicker to
    /// find. The landmarks cost about as much as a few hundred such searches, and last until the
    /// next edit. A mesh with costs or links gets no landmarks.
    pub fn mesh_with_landmarks(&mut self, body: Body) -> Result<&Mesh, Invalid> {
        let id = self.mesh_id(body)?;
        self.meshes[id.0 as usize].set_landmarks();
        Ok(self.current(id))
    }

    #[doc(hidden)]
    pub fn mesh_id(&mut self, mut body: Body) -> Result<MeshId, Invalid> {
        // Bodies that differ only in ways that this terrain ignores share one mesh.
        body.party = body
            .party
            .filter(|party| self.zones.values().any(|zone| zone.closed_to.contains(party)));
        if self.ground.as_level().is_none() {
            (body.climb, body.slope) = (Body::DEFAULT_CLIMB_METRES, Body::DEFAULT_SLOPE_DEGREES);
        }
        let index =
            self.meshes.iter().position(|mesh| mesh.body() == body).unwrap_or(self.meshes.len());
        if index == self.meshes.len() {
            let mut mesh = Mesh::new(&self.ground, body)?;
            self.obstacles().for_each(|(id, obstacle)| mesh.add(Some(id.0), &Solid::of(obstacle)));
            self.zones.iter().for_each(|(&id, zone)| mesh.add_zone(id, zone));
            self.links.iter().for_each(|(&id, link)| mesh.add_link(id, link));
            self.standing.iter().for_each(|(&number, &it)| mesh.set_standing(number, Some(it)));
            self.meshes.push(mesh);
        }
        self.meshes[index].rebuild();
        Ok(MeshId(index as u32))
    }

    #[doc(hidden)]
    pub fn has_links(&self) -> bool {
        !self.links.is_empty()
    }

    #[doc(hidden)]
    pub fn rebuild(&mut self) {
        self.meshes.iter_mut().for_each(Mesh::rebuild);
    }

    /// A mesh as of its last rebuild, without the pending edits.
    #[doc(hidden)]
    #[inline]
    pub fn current(&self, id: MeshId) -> &Mesh {
        &self.meshes[id.0 as usize]
    }

    /// The airspace, with all edits applied.
    #[doc(hidden)]
    pub fn updated_air(&mut self) -> &Airspace {
        let air = self.air.get_or_insert_with(|| Airspace::over(&self.ground));
        if !std::mem::replace(&mut self.is_air_current, true) {
            air.set_obstacles(self.obstacles.values());
        }
        air
    }

    /// The airspace as of the last `updated_air`, if there was such a call.
    #[doc(hidden)]
    pub fn air(&self) -> Option<&Airspace> {
        self.air.as_ref()
    }

    /// Takes over another terrain's airspace if the ground is the same, which saves building it.
    #[doc(hidden)]
    pub fn reuse_air(&mut self, other: &mut Self) {
        (self.air, self.is_air_current) =
            (other.air.take().filter(|_| self.ground == other.ground), false);
    }

    /// Whether a terrain read from a snapshot is safe to use.
    #[doc(hidden)]
    pub fn is_sound(&self) -> bool {
        !matches!(&self.ground.form, GroundForm::Map(map, _) if !map.is_sound())
            && self.ground.check().is_ok()
            && self.obstacles.values().all(|obstacle| obstacle.check().is_ok())
            && self.zones.values().all(|zone| zone.check().is_ok())
            && self.links.values().all(|link| link.check().is_ok())
            && counter_has_room(self.next_number)
            && self.meshes.iter().all(Mesh::is_sound)
    }

    /// As [`Terrain::current`], for an id that may be of another terrain.
    #[doc(hidden)]
    pub fn get(&self, id: MeshId) -> Option<&Mesh> {
        self.meshes.get(id.0 as usize)
    }

    fn new_number(&mut self) -> u64 {
        self.next_number += 1;
        self.next_number - 1
    }

    fn put_up(&mut self, id: ObstacleId, obstacle: Obstacle) {
        let solid = Solid::of(&obstacle);
        self.meshes.iter_mut().for_each(|mesh| mesh.add(Some(id.0), &solid));
        self.obstacles.insert(id, obstacle);
        self.is_air_current = false;
    }
}
