//! The meshes on which one trajectory is planned: the members' own, and those of wider bodies.

use muster_geom::Bounds;
use muster_nav::internal::MeshId;
use muster_nav::{Body, Mesh, Terrain};

use super::participant::Bypassed;

pub(super) struct PlanMeshes<'a> {
    terrain: &'a mut Terrain,
    /// The mesh of the formation's largest member.
    own: MeshId,
    /// If given, the other meshes are built only there, and for this plan alone.
    window: Option<Bounds>,
    /// Within the window, the mesh without small obstacles, and those of wider bodies.
    opened: Option<Mesh>,
    narrowed: Vec<Mesh>,
    /// Copies with the bypassed formations taken out.
    bypassing: Vec<Mesh>,
}

impl<'a> PlanMeshes<'a> {
    pub fn new(terrain: &'a mut Terrain, own: MeshId, window: Option<Bounds>) -> Self {
        Self { terrain, own, window, opened: None, narrowed: Vec::new(), bypassing: Vec::new() }
    }

    pub fn has_window(&self) -> bool {
        self.window.is_some()
    }

    pub fn own_body(&self) -> Body {
        self.terrain.current(self.own).body()
    }

    /// None if no mesh can be built for the body. `bypassed` is empty, or the same in every call.
    pub fn get(&mut self, body: Body, bypassed: &[Bypassed]) -> Option<&Mesh> {
        let own = self.own_body();
        if let Some(window) = self.window.filter(|_| body.radius() > own.radius()) {
            let known = self.narrowed.iter().position(|mesh| mesh.body() == body);
            let index = known.unwrap_or(self.narrowed.len());
            if known.is_none() {
                let mesh = self
                    .get(body.with_radius(own.radius()), bypassed)?
                    .narrowed_within(window, body)?;
                self.narrowed.push(mesh);
            }
            return Some(&self.narrowed[index]);
        }
        let plain = match self.window.filter(|_| body != own) {
            Some(window) => self
                .opened
                .get_or_insert_with(|| self.terrain.current(self.own).opened_within(window, body)),
            None => self.terrain.passing_mesh(body).ok()?,
        };
        if bypassed.is_empty() {
            return Some(plain);
        }
        let known = self.bypassing.iter().position(|mesh| mesh.body() == plain.body());
        let areas = bypassed.iter().flat_map(|it| it.outline.areas().map(|area| (area, it.span)));
        Some(match known {
            Some(index) => &self.bypassing[index],
            None => self.bypassing.push_mut(plain.without(areas)),
        })
    }
}
