//! Draws the agents and their workings.

use muster::Point;
use muster_geom::DVec2;
use muster_shot::{Overlays, ShotInfo, field_of_view};

use super::canvas::{Canvas, Ink};
use super::reel::{Dot, Still};
use super::{lettering, outline};

pub(super) const PAPER: Ink = Ink(0xFFFFFF, 1.0);
pub(super) const LINE: Ink = Ink(0x2B2F36, 1.0);
pub(super) const MESH: Ink = Ink(0x1B9E9E, 0.55);
/// Of a large crowd, only about this many leave trails.
const MOST_TRAILS: usize = 400;

pub(super) fn flat(points: &[Point]) -> impl Iterator<Item = DVec2> {
    points.iter().map(|point| point.xy())
}

/// The way that each has gone during these stills.
pub(super) fn trails(canvas: &mut Canvas, stills: &[Still], opacity: f32) {
    let mut entries: Vec<(usize, &Dot)> = Vec::new();
    for (index, still) in stills.iter().enumerate() {
        let known = still
            .dots
            .partition_point(|dot| entries.last().is_some_and(|last| dot.id <= last.1.id));
        entries.extend(still.dots[known..].iter().map(|dot| (index, dot)));
    }
    for &(first, dot) in entries.iter().step_by(1 + entries.len() / MOST_TRAILS) {
        let place = |still: &Still| {
            Some(still.dots[still.dots.binary_search_by_key(&dot.id, |d| d.id).ok()?].at)
        };
        canvas.stroke(
            [stills[first..].iter().map_while(place)],
            false,
            1.0,
            Ink(dot.colour, opacity),
        );
    }
}

pub(super) fn workings(canvas: &mut Canvas, set: &ShotInfo, still: &Still, overlays: Overlays) {
    let ink_of = |group: u32| Ink(set.group_colour(group), 1.0);
    let workings = &still.workings;
    for polygon in workings.mesh.iter().filter(|_| overlays.mesh) {
        canvas.stroke([flat(polygon)], true, 0.8, MESH);
    }
    for (group, route) in workings.routes.iter().filter(|_| overlays.routes) {
        canvas.stroke([flat(route)], false, 1.4, ink_of(*group).faded(0.55));
    }
    for (group, flock) in &workings.flocks {
        for gaze in &flock.gazes {
            let [eye, tip] = [gaze.eye, gaze.feeler].map(|[x, y, _]| DVec2::new(x, y));
            if overlays.views {
                let fan = field_of_view(gaze, flock.view);
                canvas.fill([flat(&fan)], ink_of(*group).faded(0.04));
                canvas.stroke([flat(&fan)], true, 0.6, ink_of(*group).faded(0.3));
            }
            if overlays.feelers {
                canvas.stroke(
                    [[eye, tip]],
                    false,
                    0.9,
                    LINE.faded(if gaze.is_swerving { 0.9 } else { 0.3 }),
                );
            }
        }
    }
    for (group, view) in &workings.formations {
        for cell in view.cells.iter().filter(|_| overlays.cells) {
            canvas.fill([flat(cell)], ink_of(*group).faded(0.1));
            canvas.stroke([flat(cell)], true, 0.7, ink_of(*group).faded(0.4));
        }
        for spring in view.springs.iter().filter(|_| overlays.springs) {
            canvas.stroke([flat(spring)], false, 0.9, LINE.faded(0.6));
        }
        for slot in view.slots.iter().filter(|_| overlays.slots) {
            let arm = |way: DVec2| {
                [1.0, -1.0].map(|sign| slot.xy() + way * sign * (3.5 / canvas.scale).max(0.35))
            };
            canvas.stroke([arm(DVec2::X), arm(DVec2::Y)], false, 1.0, LINE.faded(0.7));
        }
    }
}

pub(super) fn agents(canvas: &mut Canvas, still: &Still, opacity: f32) {
    still.dots.iter().for_each(|dot| outline::draw(canvas, dot, opacity));
}

pub(super) fn clock(canvas: &mut Canvas, time: f64) {
    lettering::write(canvas, &format!("{time:.1} s"), [10.0, 10.0], 1.5, LINE);
}
