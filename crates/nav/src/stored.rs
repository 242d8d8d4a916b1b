//! A terrain in a snapshot's core: its ground, and what stands on that. These types are part of the
//! snapshot format, so their fields keep their names.

use std::borrow::Cow;
use std::collections::BTreeMap;

use muster_store::Bytes;
use serde::{Deserialize, Serialize};

use crate::ground::GroundForm;
use crate::{Ground, Level, Link, LinkId, Obstacle, ObstacleId, Terrain, Zone, ZoneId};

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
    Level {
        fingerprint: u64,
        /// By mesh, the fingerprint of the bake that the mesh was cut from.
        #[serde(serialize_with = "muster_store::unhashed")]
        bakes: Vec<u64>,
        #[serde(borrow, serialize_with = "muster_store::unhashed")]
        bytes: Option<Bytes<'a>>,
    },
}

impl<'a> StoredGround<'a> {
    /// `level` is the result of [`Level::to_bytes`], if the snapshot is to hold the level.
    pub fn of(terrain: &'a Terrain, level: Option<&'a [u8]>) -> Self {
        let surfaces = terrain.meshes.iter().filter_map(|mesh| mesh.surface.as_ref());
        let form = match &terrain.ground.form {
            GroundForm::Level(own) => StoredForm::Level {
                fingerprint: own.fingerprint(),
                bakes: surfaces.map(|surface| surface.fingerprint).collect(),
                bytes: level.map(Bytes),
            },
            flat => StoredForm::Flat(Cow::Borrowed(flat)),
        };
        Self { form, ceiling: terrain.ground.ceiling }
    }

    /// The ground, however its level bakes. None if it is a level that is neither stored nor `at_hand`.
    pub fn ground(&self, at_hand: Option<&Level>) -> Option<Ground> {
        self.candidates(at_hand).next()
    }

    /// Gives a terrain that has just been read its ground. Tells whether that could be done: a level
    /// has to bake just as it did for the terrain's meshes.
    pub fn lay_under(&self, terrain: &mut Terrain, at_hand: Option<&Level>) -> bool {
        self.candidates(at_hand).any(|ground| {
            terrain.ground = ground;
            let (StoredForm::Level { bakes, .. }, Some(level)) =
                (&self.form, terrain.ground.as_level())
            else {
                return true;
            };
            terrain.meshes.iter_mut().zip(bakes).all(|(mesh, &bake)| {
                let body = mesh.body();
                mesh.surface = body.is_sound().then(|| level.surface(body).ok()).flatten();
                mesh.surface.as_ref().is_some_and(|surface| surface.fingerprint == bake)
            })
        })
    }

    /// The level at hand comes before the stored one, as it needs no reading.
    fn candidates(&self, at_hand: Option<&Level>) -> impl Iterator<Item = Ground> {
        let (ready, bytes) = match &self.form {
            StoredForm::Flat(form) => (Some(GroundForm::clone(form)), None),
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

/// The obstacles, zones and links of a terrain, with their ids.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredFixtures<'a> {
    /// The obstacles that stand.
    pub obstacles: Cow<'a, BTreeMap<ObstacleId, Obstacle>>,
    /// The zones that are laid out.
    pub zones: Cow<'a, BTreeMap<ZoneId, Zone>>,
    /// The links that are there.
    pub links: Cow<'a, BTreeMap<LinkId, Link>>,
    /// The number of the next id, of any of the three kinds.
    pub next_number: u64,
}

impl<'a> StoredFixtures<'a> {
    /// Those of a terrain.
    pub fn of(terrain: &'a Terrain) -> Self {
        Self {
            obstacles: Cow::Borrowed(&terrain.obstacles),
            zones: Cow::Borrowed(&terrain.zones),
            links: Cow::Borrowed(&terrain.links),
            next_number: terrain.next_number,
        }
    }

    /// A terrain with these fixtures and no meshes yet; none if they or the ground cannot be used.
    pub fn on(&self, ground: Ground) -> Option<Terrain> {
        let mut terrain = Terrain::new(Ground::endless()).ok()?;
        (terrain.ground, terrain.next_number) = (ground, self.next_number);
        terrain.obstacles.clone_from(&self.obstacles);
        terrain.zones.clone_from(&self.zones);
        terrain.links.clone_from(&self.links);
        terrain.is_sound().then_some(terrain)
    }
}
