//! What a picture shows, and in which colours.

use muster::Point;
use muster_geom::{DVec2, plane};
use muster_shot::{Overlays, Set};

use super::canvas::{Canvas, Ink};
use super::lettering;
use super::reel::Still;

pub(super) const PAPER: Ink = Ink(0xFFFFFF, 1.0);
const GROUND: Ink = Ink(0xF3EFE6, 1.0);
const BEYOND: Ink = Ink(0xB4B0A8, 1.0);
const OBSTACLE: Ink = Ink(0x6B7078, 1.0);
const LINE: Ink = Ink(0x2B2F36, 1.0);
const MESH: Ink = Ink(0x1B9E9E, 0.55);
/// They stay apart for those who confuse red and green.
const GROUPS: [u32; 8] =
    [0xC8402B, 0x1F6FB5, 0x13876B, 0xD9900A, 0x8552A8, 0x3AA6D0, 0xC8609A, 0x5C5346];
/// Of a large crowd, only about this many leave trails.
const MOST_TRAILS: usize = 400;

fn ink_of(group: u32) -> Ink {
    Ink(GROUPS[group as usize % GROUPS.len()], 1.0)
}

fn flat(points: &[Point]) -> impl Iterator<Item = DVec2> {
    points.iter().map(|point| point.xy())
}

/// The ground, a faint grid, and the scale.
pub(super) fn ground(canvas: &mut Canvas, set: &Set) {
    let rings = || set.ground.iter().map(|ring| ring.iter().map(|&corner| corner.into()));
    canvas.cover(if set.ground.is_empty() { GROUND } else { BEYOND });
    canvas.fill(rings(), GROUND);
    let view = canvas.view;
    let round_lengths = std::iter::successors(Some(0.1), |length| Some(length * 10.0));
    let mut pitches =
        round_lengths.flat_map(|length| [length, 2.0 * length, 5.0 * length]).take(24);
    let pitch = pitches.find(|pitch| pitch * 16.0 > view.size().x).unwrap_or(view.size().x);
    for axis in 0..2 {
        let crossings =
            (view.min[axis] / pitch).ceil() as i64..=(view.max[axis] / pitch).floor() as i64;
        let line = |k: i64| {
            [view.min, view.max].map(|mut end| {
                end[axis] = k as f64 * pitch;
                end
            })
        };
        canvas.stroke(crossings.map(line), false, 1.0, LINE.faded(0.05));
    }
    canvas.stroke(rings(), true, 1.0, LINE.faded(0.5));
    let low = f64::from(canvas.pixels.height()) - 10.0;
    let start = canvas.at_pixel(10.0, low);
    canvas.stroke([[start, start + DVec2::X * pitch]], false, 1.5, LINE.faded(0.6));
    lettering::write(
        canvas,
        &format!("{pitch} m"),
        [17.0 + pitch * canvas.scale, low - 7.0],
        1.1,
        LINE.faded(0.6),
    );
}

/// The obstacles that stand at a time.
pub(super) fn obstacles(canvas: &mut Canvas, set: &Set, time: f64) {
    for prop in set.props.iter().filter(|prop| prop.stands_at(time)) {
        let is_overhead = prop.obstacle.span()[0] > 1.0;
        canvas.fill(
            [prop.obstacle.area().ring()],
            OBSTACLE.faded(if is_overhead { 0.35 } else { 1.0 }),
        );
    }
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
