use std::collections::BTreeMap;

use muster_geom::Invalid;

use crate::solid::Solid;
use crate::{Body, Ground, Mesh, Obstacle, ObstacleId};

/// A ground, the obstacles on it, and a mesh for each size of body that walks there.
#[derive(Clone, Debug)]
pub struct Terrain {
    ground: Ground,
    obstacles: BTreeMap<ObstacleId, Obstacle>,
    next_obstacle: u64,
    meshes: Vec<Mesh>,
}

/// Names one of a terrain's meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MeshId(u32);

impl Terrain {
    /// A terrain without obstacles.
    pub fn new(ground: Ground) -> Result<Self, Invalid> {
        ground.check()?;
        Ok(Self { ground, obstacles: BTreeMap::new(), next_obstacle: 0, meshes: Vec::new() })
    }

    /// The ground that it was made with.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// The obstacles that stand, oldest first.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.obstacles.iter().map(|(&id, obstacle)| (id, obstacle))
    }

    /// Puts up an obstacle. It may overlap others and the ground's edge.
    pub fn add_obstacle(&mut self, obstacle: impl Into<Obstacle>) -> Result<ObstacleId, Invalid> {
        let obstacle = obstacle.into();
        obstacle.check()?;
        let id = ObstacleId(self.next_obstacle);
        self.next_obstacle += 1;
        let solid = Solid::of(&obstacle);
        self.meshes.iter_mut().for_each(|mesh| mesh.add(id, &solid));
        self.obstacles.insert(id, obstacle);
        Ok(id)
    }

    /// Takes an obstacle away and returns it, unless it is gone already.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Option<Obstacle> {
        let obstacle = self.obstacles.remove(&id)?;
        self.meshes.iter_mut().for_each(|mesh| mesh.remove(id));
        Some(obstacle)
    }

    /// The mesh for this body. The first call builds it, and later ones bring it up to date.
    pub fn mesh(&mut self, body: Body) -> &Mesh {
        let id = self.mesh_id(body);
        self.current(id)
    }

    #[doc(hidden)]
    pub fn mesh_id(&mut self, body: Body) -> MeshId {
        let index = self.meshes.iter().position(|mesh| mesh.body() == body).unwrap_or_else(|| {
            let mut mesh = Mesh::new(&self.ground, body);
            self.obstacles().for_each(|(id, obstacle)| mesh.add(id, &Solid::of(obstacle)));
            self.meshes.push(mesh);
            self.meshes.len() - 1
        });
        self.meshes[index].rebuild();
        MeshId(index as u32)
    }

    #[doc(hidden)]
    pub fn rebuild(&mut self) {
        self.meshes.iter_mut().for_each(Mesh::rebuild);
    }

    /// A mesh as it was when it was last brought up to date.
    #[doc(hidden)]
    pub fn current(&self, id: MeshId) -> &Mesh {
        &self.meshes[id.0 as usize]
    }
}
