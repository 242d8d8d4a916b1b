//! A terrain's meshes. They follow from its ground and fixtures, so no snapshot holds them, and clones
//! share them until an edit.

use std::sync::Arc;

use muster_geom::Invalid;
use serde::{Deserialize, Serialize};

use crate::fixtures::{Fixture, Fixtures};
use crate::level::Layout;
use crate::{Body, Ground, Mesh};

/// A mesh that no one uses is dropped after this many calls of [`MeshStore::keep_only`].
const SPARE_LIFE_SWEEPS: u8 = 4;
/// The most meshes that are kept without a user, not counting those that were prepared.
const MAX_SPARE_MESHES: usize = 8;

/// Identifies a mesh that walkers use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MeshId(u32);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MeshStore {
    /// By [`MeshId`]; none for an id that is free.
    bodies: Vec<Option<Body>>,
    /// By [`MeshId`]. A free id has an empty mesh.
    #[serde(skip)]
    in_use: Vec<Arc<Mesh>>,
    /// The least recently used is the first. These are rebuilt only when they are asked for.
    #[serde(skip)]
    spare: Vec<SpareMesh>,
    /// The bodies whose meshes are never dropped.
    #[serde(skip)]
    prepared: Vec<Body>,
    /// The last result of [`Self::preview`].
    #[serde(skip)]
    preview: Option<Arc<Mesh>>,
}

#[derive(Clone, Debug)]
struct SpareMesh {
    mesh: Arc<Mesh>,
    idle_sweeps: u8,
}

/// What a new mesh is built from.
pub(crate) type Site<'a> = (&'a Ground, &'a Fixtures, &'a Arc<Layout>);

impl MeshStore {
    #[inline]
    pub fn current(&self, id: MeshId) -> &Arc<Mesh> {
        &self.in_use[id.0 as usize]
    }

    pub fn get(&self, id: MeshId) -> Option<&Mesh> {
        self.bodies.get(id.0 as usize)?.map(|_| &**self.current(id))
    }

    pub fn in_use(&self) -> impl Iterator<Item = &Mesh> {
        self.in_use.iter().map(|mesh| &**mesh)
    }

    /// How many meshes take up memory.
    pub fn count(&self) -> usize {
        self.bodies.iter().flatten().count() + self.spare.len()
    }

    /// Replaces the fixture with this number in every mesh.
    pub fn edit(&mut self, number: u64, fixture: Option<&Fixture<'_>>) {
        let used = self.in_use.iter_mut().zip(&self.bodies).filter(|(_, body)| body.is_some());
        for mesh in used.map(|(mesh, _)| mesh).chain(self.spare.iter_mut().map(|it| &mut it.mesh)) {
            Arc::make_mut(mesh).put(number, fixture);
        }
    }

    /// The bodies of the meshes in use.
    pub fn bodies(&self) -> impl Iterator<Item = Body> {
        self.bodies.iter().flatten().copied()
    }

    /// Brings the meshes in use up to date.
    pub fn rebuild(&mut self, layout: &Arc<Layout>) {
        self.preview = None;
        for mesh in &mut self.in_use {
            follow(mesh, layout);
            rebuild(mesh);
        }
    }

    /// A mesh as it will be with another layout. Nothing that walkers use is changed.
    pub fn preview(&mut self, id: MeshId, layout: &Arc<Layout>) -> &Mesh {
        let current = &self.in_use[id.0 as usize];
        self.preview.take_if(|preview| preview.body() != current.body());
        let preview = self.preview.get_or_insert_with(|| Arc::clone(current));
        follow(preview, layout);
        rebuild(preview);
        preview
    }

    /// The id of a mesh that stays up to date until [`Self::keep_only`] leaves it out.
    pub fn id_for(&mut self, body: Body, site: Site<'_>) -> Result<MeshId, Invalid> {
        let position = |wanted| self.bodies.iter().position(|&it| it == wanted);
        if let Some(index) = position(Some(body)) {
            return Ok(MeshId(index as u32));
        }
        let (index, mesh) = (position(None).unwrap_or(self.bodies.len()), self.take(body, site)?);
        if index == self.bodies.len() {
            self.bodies.push(Some(body));
            self.in_use.push(mesh);
        } else {
            (self.bodies[index], self.in_use[index]) = (Some(body), mesh);
        }
        Ok(MeshId(index as u32))
    }

    /// A mesh for a passing use.
    pub fn lend(&mut self, body: Body, site: Site<'_>) -> Result<&mut Arc<Mesh>, Invalid> {
        if let Some(index) = self.bodies.iter().position(|&it| it == Some(body)) {
            return Ok(&mut self.in_use[index]);
        }
        let mesh = self.take(body, site)?;
        Ok(self.put_aside(mesh))
    }

    pub fn prepare(&mut self, body: Body, site: Site<'_>) -> Result<(), Invalid> {
        self.lend(body, site)?;
        self.prepared.extend((!self.prepared.contains(&body)).then_some(body));
        Ok(())
    }

    /// Frees the ids that are not used, and drops the meshes that have long been spare.
    pub fn keep_only(&mut self, is_used: impl Fn(MeshId) -> bool) {
        for index in (0..self.bodies.len()).filter(|&index| !is_used(MeshId(index as u32))) {
            if self.bodies[index].take().is_some() {
                let mesh = std::mem::replace(&mut self.in_use[index], Arc::new(Mesh::empty()));
                self.put_aside(mesh);
            }
        }
        self.spare.retain_mut(|spare| {
            spare.idle_sweeps = spare.idle_sweeps.saturating_add(1);
            spare.idle_sweeps <= SPARE_LIFE_SWEEPS || self.prepared.contains(&spare.mesh.body())
        });
    }

    /// Gives out the same ids as a store that was read from a snapshot. False if that cannot be.
    pub fn follow(&mut self, stored: &Self, site: Site<'_>) -> bool {
        self.preview = None;
        let used =
            std::mem::take(&mut self.in_use).into_iter().zip(std::mem::take(&mut self.bodies));
        let used = used.filter(|(_, body)| body.is_some());
        self.spare.extend(used.map(|(mesh, _)| SpareMesh { mesh, idle_sweeps: 0 }));
        stored.bodies.iter().all(|&body| {
            let mesh = match body {
                Some(body) => body.is_sound().then(|| self.take(body, site).ok()).flatten(),
                None => Some(Arc::new(Mesh::empty())),
            };
            self.bodies.push(body);
            mesh.map(|mesh| self.in_use.push(mesh)).is_some()
        })
    }

    /// An up-to-date mesh: a spare one, a variant of another, or a new one.
    fn take(&mut self, body: Body, site: Site<'_>) -> Result<Arc<Mesh>, Invalid> {
        let (_, fixtures, layout) = site;
        let mut mesh = match self.spare.iter().position(|spare| spare.mesh.body() == body) {
            Some(index) => self.spare.remove(index).mesh,
            None => {
                let mut all = self.in_use().chain(self.spare.iter().map(|spare| &*spare.mesh));
                let variant = all.find_map(|other| other.variant_for(body, fixtures));
                Arc::new(variant.map_or_else(|| Mesh::new(site, body), Ok)?)
            }
        };
        follow(&mut mesh, layout);
        rebuild(&mut mesh);
        Ok(mesh)
    }

    fn put_aside(&mut self, mesh: Arc<Mesh>) -> &mut Arc<Mesh> {
        let may_go = |spare: &SpareMesh| !self.prepared.contains(&spare.mesh.body());
        if self.spare.iter().filter(|spare| may_go(spare)).count() >= MAX_SPARE_MESHES
            && let Some(oldest) = self.spare.iter().position(may_go)
        {
            self.spare.remove(oldest);
        }
        &mut self.spare.push_mut(SpareMesh { mesh, idle_sweeps: 0 }).mesh
    }
}

fn follow(mesh: &mut Arc<Mesh>, layout: &Arc<Layout>) {
    if mesh.differs_from(layout) {
        Arc::make_mut(mesh).follow(layout);
    }
}

fn rebuild(mesh: &mut Arc<Mesh>) {
    if mesh.is_edited() {
        Arc::make_mut(mesh).rebuild();
    }
}
