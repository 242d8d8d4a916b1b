//! A scene that has been read and checked.

use std::ops::Range;

use muster::{GroupId, Order, World};
use muster_shot::{Prop, Set};

use crate::source::Source;
use crate::{Fault, Resolver, read};

/// A world at its start, and what is to happen in it.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) source: Source,
    pub(crate) world: World,
    pub(crate) duration: f64,
    pub(crate) fps: f64,
    pub(crate) step: f64,
    pub(crate) props: Vec<Prop>,
    pub(crate) casts: Vec<Cast>,
    pub(crate) warnings: Vec<Fault>,
}

/// A group, and its orders as the file lists them.
#[derive(Clone, Debug)]
pub(crate) struct Cast {
    pub name: String,
    pub group: GroupId,
    pub cues: Vec<Cue>,
}

#[derive(Clone, Debug)]
pub(crate) struct Cue {
    pub time: Option<f64>,
    pub order: Order,
    /// Where the file gives it.
    pub bytes: Range<usize>,
}

impl Scene {
    /// Reads the scene with this name, and the files that it names. `seed` replaces its own.
    pub fn read(name: &str, resolver: &dyn Resolver, seed: Option<u64>) -> Result<Self, Fault> {
        let source = Source::open(name, resolver).map_err(|error| {
            let cause = format!("the scene cannot be read: {error}");
            Fault::new(&resolver.describe(name), cause, "check the file's name")
        })?;
        read::scene(&source, resolver, seed)
    }

    /// What can be seen, without playing it, to be unlikely to go as meant.
    pub fn warnings(&self) -> &[Fault] {
        &self.warnings
    }

    /// The world before its first step, without orders.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// What exporters need before the first frame.
    pub fn set(&self) -> Set {
        let rings = self.world.ground().rings().into_iter();
        Set {
            ground: rings.map(|ring| ring.into_iter().map(Into::into).collect()).collect(),
            props: self.props.clone(),
            groups: self.casts.iter().map(|cast| cast.name.clone()).collect(),
            fps: self.fps,
            frames: self.frames(),
        }
    }

    pub(crate) fn frames(&self) -> u64 {
        (self.duration * self.fps).round_ties_even() as u64 + 1
    }
}
