//! Draws the ground and its props from above.

use muster::{Level, Point};
use muster_geom::{Bounds, DVec2, DVec3};
use muster_shot::{Fixture, ShotInfo};

use super::canvas::{Brush, Canvas};
use super::font;
use super::painter::DARK_LINE;

const GROUND: Brush = Brush(0xF3EFE6, 1.0);
const OUTSIDE_GROUND: Brush = Brush(0xB4B0A8, 1.0);
const OBSTACLE: Brush = Brush(0x6B7078, 1.0);
const MUD: Brush = Brush(0x8A6238, 0.3);
const ROAD: Brush = Brush(0xE8C95A, 0.4);
const DOOR: Brush = Brush(0x8552A8, 0.3);

/// The ground's bounding box, which is empty for an endless ground.
pub(super) fn ground_bounds(shot: &ShotInfo) -> Bounds {
    let level = shot
        .level
        .iter()
        .flat_map(Level::triangles)
        .flatten()
        .map(|corner| DVec2::from_slice(&corner));
    Bounds::of(shot.ground.iter().flatten().map(|&corner| corner.into()).chain(level))
}

/// Draws the ground, a faint grid and the scale bar.
pub(super) fn draw_ground(canvas: &mut Canvas, shot: &ShotInfo) {
    let rings = || shot.ground.iter().map(|ring| ring.iter().map(|&corner| corner.into()));
    canvas.clear(if shot.ground.is_empty() && shot.level.is_none() {
        GROUND
    } else {
        OUTSIDE_GROUND
    });
    canvas.fill(rings(), GROUND);
    shot.level.iter().for_each(|level| draw_level(canvas, level));
    let view = canvas.view;
    let round_lengths = std::iter::successors(Some(0.1), |length| Some(length * 10.0));
    let mut pitches =
        round_lengths.flat_map(|length| [length, 2.0 * length, 5.0 * length]).take(24);
    let pitch = pitches.find(|pitch| pitch * 16.0 > view.size().x).unwrap_or(view.size().x);
    for axis in 0..2 {
        let grid_lines =
            (view.min[axis] / pitch).ceil() as i64..=(view.max[axis] / pitch).floor() as i64;
        let line = |k: i64| {
            [view.min, view.max].map(|mut end| {
                end[axis] = k as f64 * pitch;
                end
            })
        };
        canvas.stroke(grid_lines.map(line), false, 1.0, DARK_LINE.with_opacity(0.05));
    }
    canvas.stroke(rings(), true, 1.0, DARK_LINE.with_opacity(0.5));
    let low = f64::from(canvas.pixels.height()) - 10.0;
    let start = canvas.world_of(10.0, low);
    canvas.stroke([[start, start + DVec2::X * pitch]], false, 1.5, DARK_LINE.with_opacity(0.6));
    font::write(
        canvas,
        &format!("{pitch} m"),
        [17.0 + pitch * canvas.pixels_per_metre, low - 7.0],
        1.1,
        DARK_LINE.with_opacity(0.6),
    );
}

/// Draws a level's floors, the higher ones lighter, and the outlines of its walls.
fn draw_level(canvas: &mut Canvas, level: &Level) {
    let mut triangles: Vec<[DVec3; 3]> =
        level.triangles().map(|triangle| triangle.map(DVec3::from)).collect();
    let top =
        |triangle: &[DVec3; 3]| triangle.iter().map(|corner| corner.z).fold(f64::MIN, f64::max);
    triangles.sort_by(|a, b| top(a).total_cmp(&top(b)));
    let [lowest, highest] =
        [triangles.first(), triangles.last()].map(|triangle| triangle.map_or(0.0, top));
    for triangle @ [a, b, c] in &triangles {
        let (normal, ring) =
            ((*b - *a).cross(*c - *a).normalize_or_zero(), triangle.map(DVec3::truncate));
        if normal.z > 0.1 {
            let light = 0.86 + 0.14 * (top(triangle) - lowest) / (highest - lowest).max(1e-3)
                - 0.25 * (1.0 - normal.z)
                - 0.05 * normal.x;
            let brush = GROUND.dimmed(light.min(1.0));
            canvas.fill([ring], brush);
            canvas.stroke([ring], true, 0.6, brush);
        } else if normal.z > -0.1 {
            canvas.stroke([ring], true, 0.8, OBSTACLE);
        }
    }
}

/// Draws the props that exist at `time`, with obstacles on top.
pub(super) fn draw_props(canvas: &mut Canvas, shot: &ShotInfo, time: f64) {
    let existing = shot.props.iter().filter(|prop| prop.stands_at(time));
    for prop in existing
        .clone()
        .filter(|prop| prop.obstacle().is_none())
        .chain(existing.filter(|prop| prop.obstacle().is_some()))
    {
        match &prop.fixture {
            Fixture::Obstacle(obstacle) => {
                let is_overhead = obstacle.span()[0] > 1.0 && shot.level.is_none();
                canvas.fill(
                    [obstacle.area().ring()],
                    OBSTACLE.with_opacity(if is_overhead { 0.35 } else { 1.0 }),
                );
            }
            Fixture::Zone(zone) => {
                let brush = if zone.cost_factor() > 1.0 {
                    MUD
                } else if zone.cost_factor() < 1.0 {
                    ROAD
                } else {
                    DOOR
                };
                canvas.fill([zone.area().ring()], brush);
            }
            Fixture::Link(link) => {
                canvas.stroke([link.ends().map(Point::xy)], false, 2.0, DOOR.with_opacity(0.9));
                link.ends()
                    .into_iter()
                    .for_each(|end| canvas.disc(end.xy(), 3.0, DOOR.with_opacity(0.9)));
            }
        }
    }
}
