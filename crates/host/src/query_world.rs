//! A copy of the world on which paths are searched. Building a mesh changes a world's state, which
//! a query that only one player of a lockstep game makes must not do.

use muster::{Error, Group, GroupId, Mesh, Settings, World};

/// Whose mesh a query uses.
#[derive(Clone, Copy)]
pub(crate) enum MeshUser {
    Member(GroupId),
    /// A body of this radius, or of the default radius.
    Radius(Option<f64>),
}

#[derive(Clone, Debug)]
pub(crate) struct QueryWorld {
    world: Box<World>,
    /// An empty group for each radius that was asked about.
    groups_by_radius: Vec<(Option<f64>, GroupId)>,
}

impl QueryWorld {
    pub fn of(world: &World) -> Self {
        Self { world: Box::new(world.clone()), groups_by_radius: Vec::new() }
    }

    pub fn mesh(&mut self, mesh_user: MeshUser) -> Result<&Mesh, Error> {
        let group = match mesh_user {
            MeshUser::Member(group) => group,
            MeshUser::Radius(radius) => self.group_with(radius)?,
        };
        self.world.mesh(group)
    }

    fn group_with(&mut self, radius: Option<f64>) -> Result<GroupId, Error> {
        if let Some(&(_, group)) = self.groups_by_radius.iter().find(|known| known.0 == radius) {
            return Ok(group);
        }
        let settings = radius.into_iter().fold(Settings::new(), Settings::radius);
        let group = self.world.add_group(Group::crowd().settings(settings))?;
        self.groups_by_radius.push((radius, group));
        Ok(group)
    }
}
