//! Draws the agents and their workings.

use muster::Point;
use muster_geom::{DVec2, plane};
use muster_shot::Overlays;

use super::canvas::{Canvas, Ink};
use super::lettering;
use super::reel::Still;

pub(super) const PAPER: Ink = Ink(0xFFFFFF, 1.0);
pub(super) const LINE: Ink = Ink(0x2B2F36, 1.0);
pub(super) const MESH: Ink = Ink(0x1B9E9E, 0.55);
/// They stay apart for those who confuse red and green.
const GROUPS: [u32; 8] =
    [0xC8402B, 0x1F6FB5, 0x13876B, 0xD9900A, 0x8552A8, 0x3AA6D0, 0xC8609A, 0x5C5346];
/// Of a large crowd, only about this many leave trails.
const MOST_TRAILS: usize = 400;

pub(super) fn ink_of(group: u32) -> Ink {
    Ink(GROUPS[group as usize % GROUPS.len()], 1.0)
}

pub(super) fn flat(points: &[Point]) -> impl Iterator<Item = DVec2> {
    points.iter().map(|point| point.xy())
}

/// The way that each has gone during these stills.
pub(super) fn trails(canvas: &mut Canvas, stills: &[Still], opacity: f32) {
    let Some(first) = stills.first() else { return };
    for dot in first.dots.iter().step_by(1 + first.dots.len() / MOST_TRAILS) {
        let place = |still: &Still| {
            Some(still.dots[still.dots.binary_search_by_key(&dot.id, |d| d.id).ok()?].at)
        };
        canvas.stroke(
            [stills.iter().map_while(place)],
            false,
            1.0,
            ink_of(dot.group).faded(opacity),
        );
    }
}

pub(super) fn workings(canvas: &mut Canvas, still: &Still, overlays: Overlays) {
    let workings = &still.workings;
    for polygon in workings.mesh.iter().filter(|_| overlays.mesh) {
        canvas.stroke([flat(polygon)], true, 0.8, MESH);
    }
    for (group, route) in workings.routes.iter().filter(|_| overlays.routes) {
        canvas.stroke([flat(route)], false, 1.4, ink_of(*group).faded(0.55));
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

/// Each agent as a disc, with a mark where it faces if it is large enough to show one.
pub(super) fn agents(canvas: &mut Canvas, still: &Still, opacity: f32) {
    for dot in &still.dots {
        let radius = (dot.radius * canvas.scale as f32).max(0.9);
        canvas.disc(dot.at, radius, ink_of(dot.group).faded(opacity));
        if radius >= 3.0 {
            let ahead =
                plane::direction(dot.heading.to_radians().into()) * f64::from(0.5 * dot.radius);
            canvas.disc(dot.at + ahead, 0.3 * radius, PAPER.faded(0.9 * opacity));
        }
    }
}

pub(super) fn clock(canvas: &mut Canvas, time: f64) {
    lettering::write(canvas, &format!("{time:.1} s"), [10.0, 10.0], 1.5, LINE);
}
