//! `[[camera]]`.

use glam::DVec3;
use muster::{Area, GroupId, Point};
use muster_geom::check;
use muster_shot::Camera;

use super::entry::Entry;
use super::names::Names;
use crate::Fault;
use crate::camera_rig::{CameraAnchor, CameraRig};

const KEYS: &[&str] = &["name", "at", "follow", "offset", "look_at", "lens", "aspect", "lag"];
/// From a group's centre to a camera that follows it, in metres.
const USUAL_OFFSET: DVec3 = DVec3::new(0.0, -25.0, 12.0);
/// The z of a camera whose `at` has none.
const EYE_LEVEL: f64 = 1.7;

pub(super) fn read(top: Entry<'_>, groups: &Names<GroupId>) -> Result<Vec<CameraRig>, Fault> {
    let (mut tripods, mut names) = (Vec::new(), Names::of("camera", []));
    let group_tables = top.tables("group")?;
    for (number, table) in (1..).zip(top.tables("camera")?) {
        table.allow("a camera", &[KEYS])?;
        let name = table.optional("name")?.unwrap_or(format!("camera{number}"));
        names.add(table.get("name").unwrap_or(table), name.clone(), ())?;
        let on_group = |entry: Entry<'_>, offset: DVec3| {
            let group = groups.find(entry)?.number() as usize;
            let home = group_tables.get(group).and_then(|&group| home(group));
            Ok::<_, Fault>(CameraAnchor::Group { group, home: home.unwrap_or_default(), offset })
        };
        let fixed = |entry: Entry<'_>| point(entry, EYE_LEVEL).map(CameraAnchor::Point);
        let (eye, subject) = match (table.one_of(&["at", "follow"])?, table.get("offset")) {
            (Some(("at", _)), Some(offset)) => {
                return Err(offset.fault(
                    "only a camera that follows a group has an `offset`",
                    "remove it, or write `follow` for `at`",
                ));
            }
            (Some(("at", at)), None) => (fixed(at)?, table.required("look_at", "[0, 0, 1]")?),
            (Some((_, group)), offset) => {
                let offset = offset.map_or(Ok(USUAL_OFFSET), |offset| point(offset, 0.0))?;
                (on_group(group, offset)?, table.get("look_at").unwrap_or(group))
            }
            (None, _) => {
                return Err(table
                    .fault("the camera has no place", "give it an `at`, or a group to `follow`"));
            }
        };
        let is_group = subject.is_text();
        let target = if is_group { on_group(subject, DVec3::ZERO)? } else { fixed(subject)? };
        if target == eye {
            return Err(subject
                .fault("the camera looks at its own place", "move it away from what it looks at"));
        }
        let camera = Camera {
            name,
            lens: table.number("lens", 4.0..=2000.0, "mm")?.unwrap_or(35.0),
            aspect: table.number("aspect", 0.25..=4.0, "")?.unwrap_or(16.0 / 9.0),
        };
        let lag = table.number("lag", 0.0..=60.0, "s")?.unwrap_or(0.5);
        tripods.push(CameraRig { camera, anchors: [eye, target], lag });
    }
    Ok(tripods)
}

fn point(entry: Entry<'_>, usual_z: f64) -> Result<DVec3, Fault> {
    let point: Point = entry.parse()?;
    check::point("camera", point).map_err(|invalid| entry.blame(invalid))?;
    Ok(point.xy().extend(point.z().unwrap_or(usual_z)))
}

/// Where a group is to start.
fn home(group: Entry<'_>) -> Option<DVec3> {
    let in_area = || Some(group.get("area")?.parse::<Area>().ok()?.bounds().centre().extend(0.0));
    in_area()
        .or_else(|| point(group.get("at").or_else(|| group.get("positions")?.get("0"))?, 0.0).ok())
}
