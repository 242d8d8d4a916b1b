//! What stands on a ground, as one kind of thing, so that every edit takes the same way into the meshes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::mesh::StandingBody;
use crate::{Link, LinkId, Obstacle, ObstacleId, Zone, ZoneId};

/// Keeps the numbers of standing bodies apart from those of obstacles, zones and links.
pub(crate) const STANDING_BIT: u64 = 1 << 63;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Fixture<'a> {
    Obstacle(Cow<'a, Obstacle>),
    Zone(Cow<'a, Zone>),
    Link(Cow<'a, Link>),
    Standing(StandingBody),
}

impl Fixture<'_> {
    /// Whether a fixture that was read from a snapshot is safe to build.
    pub fn is_sound(&self) -> bool {
        match self {
            Self::Obstacle(it) => it.check().is_ok(),
            Self::Zone(it) => it.check().is_ok(),
            Self::Link(it) => it.check().is_ok(),
            Self::Standing(it) => it.is_sound(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fixtures {
    pub obstacles: BTreeMap<ObstacleId, Obstacle>,
    pub zones: BTreeMap<ZoneId, Zone>,
    pub links: BTreeMap<LinkId, Link>,
    /// By number, without the [`STANDING_BIT`].
    pub standing: BTreeMap<u64, StandingBody>,
}

impl Fixtures {
    /// Each with its number.
    pub fn iter(&self) -> impl Iterator<Item = (u64, Fixture<'_>)> {
        let Self { obstacles, zones, links, standing } = self;
        (obstacles.iter().map(|(id, it)| (id.0, Fixture::Obstacle(Cow::Borrowed(it)))))
            .chain(zones.iter().map(|(id, it)| (id.0, Fixture::Zone(Cow::Borrowed(it)))))
            .chain(links.iter().map(|(id, it)| (id.0, Fixture::Link(Cow::Borrowed(it)))))
            .chain(standing.iter().map(|(id, &it)| (id | STANDING_BIT, Fixture::Standing(it))))
    }

    pub fn insert(&mut self, number: u64, fixture: Fixture<'_>) {
        match fixture {
            Fixture::Obstacle(it) => {
                drop(self.obstacles.insert(ObstacleId(number), it.into_owned()))
            }
            Fixture::Zone(it) => drop(self.zones.insert(ZoneId(number), it.into_owned())),
            Fixture::Link(it) => drop(self.links.insert(LinkId(number), it.into_owned())),
            Fixture::Standing(it) => self.standing.extend([(number & !STANDING_BIT, it)]),
        }
    }

    pub fn remove(&mut self, number: u64) -> Option<Fixture<'static>> {
        if number & STANDING_BIT != 0 {
            return self.standing.remove(&(number & !STANDING_BIT)).map(Fixture::Standing);
        }
        (self.obstacles.remove(&ObstacleId(number)).map(|it| Fixture::Obstacle(Cow::Owned(it))))
            .or_else(|| self.zones.remove(&ZoneId(number)).map(|it| Fixture::Zone(Cow::Owned(it))))
            .or_else(|| self.links.remove(&LinkId(number)).map(|it| Fixture::Link(Cow::Owned(it))))
    }
}
