//! A player as bytes, and back.

mod stored;

use std::ops::Deref;

use muster::{Error, SnapshotError};
use muster_nav::internal::counter_has_room;
use muster_shot::Frame;
use muster_store::{Bytes, Format};

use self::stored::{StoredPlayer, load_all, store_all};
use super::timeline::OrderQueue;
use super::{Player, Timeline, Visuals};
use crate::Scene;
use crate::scene::SceneGroup;

const FORMAT: Format = Format { magic: b"MUSTERPLAY", version: 2 };

impl<S: Deref<Target = Scene>> Player<S> {
    /// The world, and how far the scene's orders and frames have come. A level is left out.
    pub fn snapshot(&self) -> Vec<u8> {
        FORMAT.write(&StoredPlayer {
            scene_hash: muster_store::hash(&self.scene.source.text),
            world: Bytes(&self.world.snapshot_without_level()),
            timeline: (&self.timeline).into(),
            visuals: (&self.visuals).into(),
            step_index: self.step_index,
            next_frame_index: self.next_frame_index,
            previous: store_all(&self.previous),
            warnings: store_all(&self.warnings),
        })
    }

    /// Goes back, or on, to a snapshot of any player of the same scene. The next frame is the one
    /// that was next then.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let stored: StoredPlayer<'_> = FORMAT.read(bytes).map_err(SnapshotError::from)?;
        if stored.scene_hash != muster_store::hash(&self.scene.source.text) {
            return Err(SnapshotError::OtherScene.into());
        }
        let (timeline, visuals) = (Timeline::from(stored.timeline), Visuals::from(stored.visuals));
        let is_in_range = counter_has_room(stored.step_index.unsigned_abs())
            && stored.next_frame_index <= self.scene.end_frame();
        if !(is_in_range && timeline_fits(&timeline, &self.scene) && visuals.fits(&self.scene)) {
            let cause = "its progress does not fit the scene";
            return Err(SnapshotError::Unreadable(cause.into()).into());
        }
        self.world.restore(stored.world.0)?;
        (self.timeline, self.visuals) = (timeline, visuals);
        self.visuals.fill_in_home_groups(&self.world);
        (self.step_index, self.next_frame_index) = (stored.step_index, stored.next_frame_index);
        (self.previous, self.warnings) = (load_all(stored.previous), load_all(stored.warnings));
        (self.pending_events, self.frame, self.mesh_is_stale) =
            (Vec::new(), Frame::default(), true);
        Ok(())
    }
}

/// Whether a timeline has one entry for each prop, group and order of the scene, and no bad index.
fn timeline_fits(timeline: &Timeline, scene: &Scene) -> bool {
    let queue_fits = |(queue, group): (&OrderQueue, &SceneGroup)| {
        let OrderQueue { timed, next, current, latest, start_times, ended, .. } = queue;
        let count = group.orders.len();
        [start_times.len(), ended.len()] == [count; 2]
            && *next <= count
            && timed.iter().chain(current).chain(latest).all(|&index| index < count)
    };
    timeline.fixture_ids.len() == scene.props.len()
        && timeline.queues.len() == scene.groups.len()
        && timeline.queues.iter().zip(&scene.groups).all(queue_fits)
}
