//! Adds obstacles, zones and links to a world, and removes them.

use muster::{Error, LinkId, ObstacleId, World, ZoneId};
use muster_shot::Fixture;

/// The id of a fixture that is in a world.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FixtureId {
    Obstacle(ObstacleId),
    Zone(ZoneId),
    Link(LinkId),
}

impl FixtureId {
    pub fn add(fixture: &Fixture, world: &mut World) -> Result<Self, Error> {
        match fixture.clone() {
            Fixture::Obstacle(obstacle) => world.add_obstacle(obstacle).map(Self::Obstacle),
            Fixture::Zone(zone) => world.add_zone(zone).map(Self::Zone),
            Fixture::Link(link) => world.add_link(link).map(Self::Link),
        }
    }

    pub fn remove(self, world: &mut World) -> Result<(), Error> {
        match self {
            Self::Obstacle(id) => world.remove_obstacle(id),
            Self::Zone(id) => world.remove_zone(id),
            Self::Link(id) => world.remove_link(id),
        }
    }
}
