//! `[[camera]]`.

use glam::DVec3;
use muster::{Area, Ground, Point};
use muster_keys::{Raw, ValueType, keys};
use muster_shot::Camera;
use serde::Deserialize;

use super::camera_keys::{self, CameraKeyframe};
use super::entry::Entry;
use super::names::Names;
use crate::Fault;
use crate::camera_rig::{CameraAnchor, CameraRig};

/// How high above the ground an `at` or a `look_at` without a z is.
const EYE_LEVEL_METRES: f64 = 1.7;

keys! {
    #[derive(Deserialize)]
    pub(super) struct CameraKeys as "a camera" [
        one_of(&["at", "follow"], "the camera has no place", "give it an `at`, `keys`, or a group to `follow`"),
    ] {
        /// For the flag `--camera`.
        name: Option<String> [default_note("camera1, camera2 and so on")];
        /// Where the camera stands. Without a z, it is at eye level.
        at: Option<Point>;
        /// The group that the camera moves with.
        follow: Option<Raw> [written_as(ValueType::Group)];
        /// From that group's centre to the camera.
        offset: Option<Point> [] offset_or_default = [0.0, -25.0, 12.0];
        /// A point or a group.
        look_at: Option<Raw> [
            written_as(ValueType::Either(Box::new([ValueType::Point, ValueType::Group]))),
            default_note("the group that the camera follows"),
        ];
        /// Where it is and what it looks at, at some times between which it moves smoothly.
        keys: Option<Raw> [written_as(ValueType::tables(CameraKeyframe::table())), sufficient()];
        /// The focal length.
        lens: Option<f64> [range(4.0, 2000.0, "mm")] lens_or_default = 35.0;
        /// The picture's width over its height.
        aspect: Option<f64> [range(0.25, 4.0, "")] aspect_or_default = 16.0 / 9.0;
        /// The time by which the camera trails a group.
        lag: Option<f64> [range(0.0, 60.0, "s")] lag_or_default = 0.5;
    }
}

pub(super) fn read(
    root: Entry<'_>,
    group_names: &Names<u32>,
    ground: &Ground,
) -> Result<Vec<CameraRig>, Fault> {
    let (mut rigs, mut names) = (Vec::new(), Names::of("camera", []));
    let group_tables = root.items_of("group");
    let on_group = |name: Entry<'_>, offset: DVec3| {
        let group = group_names.find(name)? as usize;
        let home = group_tables.get(group).and_then(|&table| start_of(table));
        let home = above(ground, home.unwrap_or_default(), 0.0);
        Ok::<_, Fault>(CameraAnchor::Group { group, home, offset })
    };
    let on_point = |point| CameraAnchor::Point(above(ground, point, EYE_LEVEL_METRES));
    for (number, table) in (1..).zip(root.items_of("camera")) {
        let keys: CameraKeys = table.parse()?;
        let name = keys.name.clone().unwrap_or(format!("camera{number}"));
        names.add(table.get("name").unwrap_or(table), &name, ())?;
        let paths = camera_keys::read(table, |point| above(ground, point, EYE_LEVEL_METRES))?;
        let [moves, turns] = paths.each_ref().map(|path| !path.0.is_empty());
        let (follow, origin) = (table.get("follow"), CameraAnchor::Point(DVec3::ZERO));
        let eye = match (follow, table.get("offset")) {
            (Some(group), _) if moves => on_group(group, DVec3::ZERO)?,
            (Some(group), _) => on_group(group, keys.offset_or_default().xyz())?,
            (None, Some(offset)) => {
                return Err(offset.fault(
                    "only a camera that follows a group has an `offset`",
                    "remove it, or write `follow` for `at`",
                ));
            }
            (None, None) if moves => origin,
            (None, None) => on_point(table.required("at", "[0, -20, 5]")?.parse()?),
        };
        let subject = match table.get("look_at").or(follow) {
            _ if turns => None,
            Some(subject) => Some(subject),
            None => Some(table.required("look_at", "[0, 0, 1]")?),
        };
        let target = match subject {
            Some(group) if group.as_text().is_some() => on_group(group, DVec3::ZERO)?,
            Some(point) => on_point(point.parse()?),
            None => origin,
        };
        if let Some(subject) = subject.filter(|_| target == eye && !moves) {
            let remedy = "move it away from what it looks at";
            return Err(subject.fault("the camera looks at its own place", remedy));
        }
        let camera =
            Camera { name, lens: keys.lens_or_default(), aspect: keys.aspect_or_default() };
        rigs.push(CameraRig { camera, anchors: [eye, target], paths, lag: keys.lag_or_default() });
    }
    Ok(rigs)
}

/// A point without a z is this high above the ground.
fn above(ground: &Ground, point: Point, height: f64) -> DVec3 {
    point.xy().extend(point.z().unwrap_or_else(|| ground.height_near(point.xy()) + height))
}

/// Where a group starts, unless a file lists its positions.
fn start_of(group: Entry<'_>) -> Option<Point> {
    if let Some(area) = group.get("area") {
        let area = area.parse::<Area>().ok()?;
        return Some(Point::on(area.bounds().centre(), area.z()));
    }
    group.get("at").or_else(|| group.get("positions")?.get("0"))?.parse().ok()
}
