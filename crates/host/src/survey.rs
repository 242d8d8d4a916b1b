//! A copy of the world on which ways are searched. Building a mesh changes a world's state, and a
//! question that only one player of a lockstep game asks must not.

use muster::{Error, Group, GroupId, Mesh, Settings, World};

#[derive(Clone, Debug)]
pub(crate) struct Survey {
    world: Box<World>,
    /// An empty group for each radius that was asked about.
    bodies: Vec<(Option<f64>, GroupId)>,
}

impl Survey {
    pub fn of(world: &World) -> Self {
        Self { world: Box::new(world.clone()), bodies: Vec::new() }
    }

    /// The mesh of the group, or else of a body of this radius or the usual one.
    pub fn mesh(&mut self, group: Option<GroupId>, radius: Option<f64>) -> Result<&Mesh, Error> {
        let known = self.bodies.iter().find(|body| body.0 == radius).map(|body| body.1);
        if let Some(group) = group.or(known) {
            return self.world.mesh(group);
        }
        let body = radius.into_iter().fold(Settings::new(), Settings::radius);
        let group = self.world.add_group(Group::crowd().settings(body))?;
        self.bodies.push((radius, group));
        self.world.mesh(group)
    }
}
