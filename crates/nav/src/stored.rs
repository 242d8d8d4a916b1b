//! A terrain in a snapshot's core: its ground, and what stands on that. These types are part of the
//! snapshot format, so their fields keep their names.

use std::borrow::Cow;
use std::collections::BTreeMap;

use muster_store::Bytes;
use serde::{Deserialize, Serialize};

use crate::ground::GroundForm;
use crate::level::{LevelChanges, StoredChanges};
use crate::{Ground, Level, Link, LinkId, Obstacle, ObstacleId, Terrain, TileMap, Zone, ZoneId};

/// The ground, which a [`Terrain`]'s own serde form leaves out. A level is large and never changes, so
/// a snapshot may omit it, and a restore reuses the level at hand.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredGround<'a> {
    #[serde(borrow)]
    form: StoredForm<'a>,
    ceiling: Option<f64>,
}

#[derive(Debug, Serialize, Deserialize)]
enum StoredForm<'a> {
    Flat(Cow<'a, GroundForm>),
    /// A tile map, and the width of a tile.
    Tiles(Cow<'a, TileMap>, f64),
    Level {
        fingerprint: u64,
        /// By mesh, the fingerprint of the bake that the mesh was cut from.
        #[serde(serialize_with = "muster_store::unhashed")]
        bakes: Vec<u64>,
        #[serde(borrow, serialize_with = "muster_store::unhashed")]
        bytes: Option<Bytes<'a>>,
        /// The pieces, with their triangles in every snapshot, and what has been visited.
        #[serde(borrow, default)]
        changes: StoredChanges<'a>,
    },
}

impl<'a> StoredGround<'a> {
    /// `level` is the result of [`Level::to_bytes`], if the snapshot is to hold the level.
    pub fn of(terrain: &'a Terrain, level: Option<&'a [u8]>) -> Self {
        let form = match &terrain.ground.form {
            GroundForm::Level(own) => StoredForm::Level {
                fingerprint: own.fingerprint(),
                bakes: bakes_of(terrain),
                bytes: level.map(Bytes),
                changes: StoredChanges::of(&terrain.changes),
            },
            GroundForm::Map(map, tile) => StoredForm::Tiles(Cow::Borrowed(map), *tile),
            flat => StoredForm::Flat(Cow::Borrowed(flat)),
        };
        Self { form, ceiling: terrain.ground.ceiling }
    }

    /// A terrain of the ground and its pieces, however its level bakes. None if that is a level that is
    /// neither stored nor `at_hand`, or has a piece that cannot be used.
    pub fn bare_terrain(&self, at_hand: Option<&Terrain>) -> Option<Terrain> {
        let mut terrain = Terrain::on(self.candidates(at_hand).next()?);
        terrain.changes = self.changes(at_hand)?;
        Some(terrain)
    }

    /// A terrain that has just been read, on this ground and with its meshes. None if that cannot be: a
    /// level has to bake just as it did for the stored terrain.
    pub fn lay_under(&self, mut stored: Terrain, at_hand: Option<&Terrain>) -> Option<Terrain> {
        stored.changes = self.changes(at_hand)?;
        self.candidates(at_hand).find_map(|ground| {
            stored.ground = ground;
            let terrain = stored.is_sound().then(|| stored.with_meshes(at_hand))??;
            let is_same = !matches!(&self.form, StoredForm::Level { bakes, .. } if *bakes != bakes_of(&terrain));
            is_same.then_some(terrain)
        })
    }

    fn changes(&self, at_hand: Option<&Terrain>) -> Option<LevelChanges> {
        match &self.form {
            StoredForm::Level { changes, .. } => changes.restored(at_hand.map(|it| &it.changes)),
            _ => Some(LevelChanges::default()),
        }
    }

    /// The level at hand comes before the stored one, as it needs no reading.
    fn candidates(&self, at_hand: Option<&Terrain>) -> impl Iterator<Item = Ground> {
        let at_hand = at_hand.and_then(|terrain| terrain.ground.as_level());
        let (ready, bytes) = match &self.form {
            StoredForm::Flat(form) => (Some(GroundForm::clone(form)), None),
            StoredForm::Tiles(map, tile) => {
                (Some(GroundForm::Map(TileMap::clone(map), *tile)), None)
            }
            StoredForm::Level { fingerprint, bytes, .. } => {
                let same = at_hand.filter(|level| level.fingerprint() == *fingerprint);
                (same.cloned().map(GroundForm::Level), *bytes)
            }
        };
        let stored = bytes.into_iter().filter_map(|bytes| Level::from_own_bytes(bytes.0).ok());
        let forms = ready.into_iter().chain(stored.map(GroundForm::Level));
        forms.map(|form| Ground { form, ceiling: self.ceiling })
    }
}

fn bakes_of(terrain: &Terrain) -> Vec<u64> {
    terrain.meshes.in_use().filter_map(|mesh| Some(mesh.surface.as_ref()?.fingerprint)).collect()
}

/// The obstacles, zones and links of a terrain, with their ids.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredFixtures<'a> {
    /// The obstacles that stand.
    pub obstacles: Cow<'a, BTreeMap<ObstacleId, Obstacle>>,
    /// The zones that are laid out.
    pub zones: Cow<'a, BTreeMap<ZoneId, Zone>>,
    /// The links that are there.
    pub links: Cow<'a, BTreeMap<LinkId, Link>>,
    /// The number of the next id, of these or of a piece.
    pub next_number: u64,
}

impl<'a> StoredFixtures<'a> {
    /// Those of a terrain.
    pub fn of(terrain: &'a Terrain) -> Self {
        Self {
            obstacles: Cow::Borrowed(&terrain.fixtures.obstacles),
            zones: Cow::Borrowed(&terrain.fixtures.zones),
            links: Cow::Borrowed(&terrain.fixtures.links),
            next_number: terrain.next_number,
        }
    }

    /// A bare terrain with these fixtures on it; none if they or the ground cannot be used.
    pub fn on(&self, mut terrain: Terrain) -> Option<Terrain> {
        terrain.next_number = self.next_number;
        terrain.fixtures.obstacles.clone_from(&self.obstacles);
        terrain.fixtures.zones.clone_from(&self.zones);
        terrain.fixtures.links.clone_from(&self.links);
        terrain.is_sound().then_some(terrain)
    }
}
