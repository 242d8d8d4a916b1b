//! A run of a scene as bytes, and back.

use std::borrow::Cow;
use std::ops::Deref;

use muster::{Error, SnapshotError};
use muster_nav::internal::counter_has_room;
use muster_shot::{AgentSample, Frame};
use muster_store::{Bytes, Format};
use serde::{Deserialize, Serialize};

use super::timeline::Progress;
use super::{Player, Staging, Timeline};
use crate::scene::Cast;
use crate::{Fault, Scene};

const FORMAT: Format = Format { magic: b"MUSTERPLAY", version: 1 };

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    /// The hash of the scene's text.
    scene: u64,
    #[serde(borrow)]
    world: Bytes<'a>,
    timeline: Cow<'a, Timeline>,
    staging: Cow<'a, Staging>,
    steps: i64,
    frames: u64,
    before: Cow<'a, [AgentSample]>,
    warnings: Cow<'a, [Fault]>,
}

impl<S: Deref<Target = Scene>> Player<S> {
    /// The world, and how far the scene's orders and frames have come. A level is left out.
    pub fn snapshot(&self) -> Vec<u8> {
        FORMAT.write(&Stored {
            scene: muster_store::hash(&self.scene.source.text),
            world: Bytes(&self.world.snapshot_without_level()),
            timeline: Cow::Borrowed(&self.timeline),
            staging: Cow::Borrowed(&self.staging),
            steps: self.steps,
            frames: self.frames,
            before: Cow::Borrowed(&self.before),
            warnings: Cow::Borrowed(&self.warnings),
        })
    }

    /// Goes back, or on, to a snapshot of any player of the same scene. The next frame is the one
    /// that was next then.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let Stored { scene, world, timeline, staging, steps, frames, before, warnings } =
            FORMAT.read(bytes).map_err(SnapshotError::from)?;
        if scene != muster_store::hash(&self.scene.source.text) {
            return Err(SnapshotError::OtherScene.into());
        }
        let is_within = counter_has_room(steps.unsigned_abs()) && frames <= self.scene.frames();
        if !(is_within && fits(&timeline, &self.scene) && staging.fits(&self.scene)) {
            let cause = "its progress does not fit the scene";
            return Err(SnapshotError::Unreadable(cause.into()).into());
        }
        self.world.restore(world.0)?;
        (self.timeline, self.steps, self.frames) = (timeline.into_owned(), steps, frames);
        (self.before, self.warnings) = (before.into_owned(), warnings.into_owned());
        (self.staging, self.news) = (staging.into_owned(), Vec::new());
        (self.frame, self.mesh_is_stale) = (Frame::default(), true);
        Ok(())
    }
}

/// Whether it has an entry for each of the scene's props, groups and orders, and names no others.
fn fits(timeline: &Timeline, scene: &Scene) -> bool {
    let fits = |(progress, cast): (&Progress, &Cast)| {
        let Progress { timed, next, current, latest, started, ended, .. } = progress;
        let count = cast.cues.len();
        [started.len(), ended.len()] == [count; 2]
            && *next <= count
            && timed.iter().chain(current).chain(latest).all(|&index| index < count)
    };
    timeline.standing.len() == scene.props.len()
        && timeline.progress.len() == scene.casts.len()
        && timeline.progress.iter().zip(&scene.casts).all(fits)
}
