//! A camera's `keys`.

use glam::DVec3;
use muster::Point;
use muster_keys::keys;
use serde::Deserialize;

use super::entry::Entry;
use crate::Fault;
use crate::camera_path::KeyedPath;
use crate::limits::SCENE_TIME;

/// Keys that are this near in time make a cut.
const MIN_KEY_INTERVAL_SECONDS: f64 = 1e-4;

keys! {
    #[derive(Deserialize)]
    pub(super) struct CameraKeyframe as "a camera's key" {
        /// When the camera is there.
        time: f64 [quantity(SCENE_TIME), required("0")];
        /// Where the camera stands. Without a z, it is at eye level.
        at: Option<Point>;
        /// For a camera that follows a group: from the group's centre to the camera.
        offset: Option<Point>;
        /// The point that the camera looks at.
        look_at: Option<Point>;
    }
}

/// The paths of a camera's eye and of its target. `place` gives a point that has no z its height.
pub(super) fn read(
    camera: Entry<'_>,
    place: impl Fn(Point) -> DVec3,
) -> Result<[KeyedPath; 2], Fault> {
    let (mut eye, mut target, mut earlier) = (Vec::new(), Vec::new(), f64::NEG_INFINITY);
    let (own, foreign, noun) = match camera.get("follow") {
        Some(_) => ("offset", "at", "follows a"),
        None => ("at", "offset", "follows no"),
    };
    for table in camera.items_of("keys") {
        let key: CameraKeyframe = table.parse()?;
        if let Some(entry) = table.get(foreign) {
            let cause = format!("a camera that {noun} group has no `{foreign}` in its keys");
            return Err(entry.fault(cause, format!("write `{own}`")));
        }
        if key.time < earlier + MIN_KEY_INTERVAL_SECONDS {
            let time = table.get("time").unwrap_or(table);
            return Err(time.fault("this key is no later than the one before", "list keys by time"));
        }
        earlier = key.time;
        eye.extend(key.at.map(&place).or(key.offset.map(Point::xyz)).map(|at| (key.time, at)));
        target.extend(key.look_at.map(|at| (key.time, place(at))));
    }
    for (path, name) in [(&eye, own), (&target, "look_at")] {
        if let Some(entry) = camera.get(name).filter(|_| !path.is_empty()) {
            let cause = format!("the camera's keys have `{name}` too");
            return Err(entry.fault(cause, "move it into a key, or remove it"));
        }
    }
    Ok([eye, target].map(KeyedPath))
}
