//! A terrain's ground in a snapshot. It is kept apart from the rest, because a level is large and
//! never changes: a snapshot may leave it out, and a restore reuses the one at hand.

use std::borrow::Cow;

use muster_store::Bytes;
use serde::{Deserialize, Serialize};

use crate::ground::GroundForm;
use crate::{Level, Terrain};

/// What a [`Terrain`]'s own serde form leaves out.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredGround<'a> {
    #[serde(borrow)]
    form: Kept<'a>,
    ceiling: Option<f64>,
}

#[derive(Debug, Serialize, Deserialize)]
enum Kept<'a> {
    Flat(Cow<'a, GroundForm>),
    Level {
        fingerprint: u64,
        /// By mesh, the fingerprint of the bake that it was cut from.
        #[serde(serialize_with = "muster_store::unhashed")]
        bakes: Vec<u64>,
        #[serde(borrow, serialize_with = "muster_store::unhashed")]
        bytes: Option<Bytes<'a>>,
    },
}

impl<'a> StoredGround<'a> {
    /// `level` is the result of [`Level::to_bytes`], if the snapshot is to hold it.
    pub fn of(terrain: &'a Terrain, level: Option<&'a [u8]>) -> Self {
        let surfaces = terrain.meshes.iter().filter_map(|mesh| mesh.surface.as_ref());
        let form = match &terrain.ground.form {
            GroundForm::Level(own) => Kept::Level {
                fingerprint: own.fingerprint(),
                bakes: surfaces.map(|surface| surface.fingerprint).collect(),
                bytes: level.map(Bytes),
            },
            flat => Kept::Flat(Cow::Borrowed(flat)),
        };
        Self { form, ceiling: terrain.ground.ceiling }
    }

    /// Gives a terrain that has just been read its ground. Tells whether the level that it needs,
    /// if any, was `at_hand` or stored.
    pub fn lay_under(self, terrain: &mut Terrain, at_hand: Option<&Level>) -> bool {
        terrain.ground.ceiling = self.ceiling;
        match self.form {
            Kept::Flat(form) => {
                terrain.ground.form = form.into_owned();
                true
            }
            Kept::Level { fingerprint, bakes, bytes } => {
                let stored = || Level::from_own_bytes(bytes?.0).ok();
                let mut fits = |level: &Level| stand_on(terrain, level, &bakes);
                at_hand.filter(|level| level.fingerprint() == fingerprint).is_some_and(&mut fits)
                    || stored().as_ref().is_some_and(fits)
            }
        }
    }
}

fn stand_on(terrain: &mut Terrain, level: &Level, bakes: &[u64]) -> bool {
    terrain.ground.form = GroundForm::Level(level.clone());
    terrain.meshes.iter_mut().zip(bakes).all(|(mesh, &bake)| {
        mesh.surface = mesh.body().is_sound().then(|| level.surface(mesh.body()).ok()).flatten();
        mesh.surface.as_ref().is_some_and(|surface| surface.fingerprint == bake)
    })
}
