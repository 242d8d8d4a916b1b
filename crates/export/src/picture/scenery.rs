//! Draws the ground and what stands on it.

use muster::{Level, Point};
use muster_geom::{Bounds, DVec2, DVec3};
use muster_shot::{Fixture, ShotInfo};

use super::canvas::{Canvas, Ink};
use super::lettering;
use super::painter::LINE;

const GROUND: Ink = Ink(0xF3EFE6, 1.0);
const BEYOND: Ink = Ink(0xB4B0A8, 1.0);
const OBSTACLE: Ink = Ink(0x6B7078, 1.0);
const MUD: Ink = Ink(0x8A6238, 0.3);
const ROAD: Ink = Ink(0xE8C95A, 0.4);
const DOOR: Ink = Ink(0x8552A8, 0.3);

/// Holds the ground, unless that is endless.
pub(super) fn bounds_of(set: &ShotInfo) -> Bounds {
    let level = set
        .level
        .iter()
        .flat_map(Level::triangles)
        .flatten()
        .map(|corner| DVec2::from_slice(&corner));
    Bounds::of(set.ground.iter().flatten().map(|&corner| corner.into()).chain(level))
}

/// The ground, a faint grid, and the scale.
pub(super) fn ground(canvas: &mut Canvas, set: &ShotInfo) {
    let rings = || set.ground.iter().map(|ring| ring.iter().map(|&corner| corner.into()));
    canvas.cover(if set.ground.is_empty() && set.level.is_none() { GROUND } else { BEYOND });
    canvas.fill(rings(), GROUND);
    set.level.iter().for_each(|level| from_above(canvas, level));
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

/// A level's floors, the higher ones lighter, and the lines of its walls.
fn from_above(canvas: &mut Canvas, level: &Level) {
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
            let ink = GROUND.dimmed(light.min(1.0));
            canvas.fill([ring], ink);
            canvas.stroke([ring], true, 0.6, ink);
        } else if normal.z > -0.1 {
            canvas.stroke([ring], true, 0.8, OBSTACLE);
        }
    }
}

/// What stands at a time.
pub(super) fn props(canvas: &mut Canvas, set: &ShotInfo, time: f64) {
    let standing = set.props.iter().filter(|prop| prop.stands_at(time));
    for prop in standing
        .clone()
        .filter(|prop| prop.obstacle().is_none())
        .chain(standing.filter(|prop| prop.obstacle().is_some()))
    {
        match &prop.fixture {
            Fixture::Obstacle(obstacle) => {
                let is_overhead = obstacle.span()[0] > 1.0 && set.level.is_none();
                canvas.fill(
                    [obstacle.area().ring()],
                    OBSTACLE.faded(if is_overhead { 0.35 } else { 1.0 }),
                );
            }
            Fixture::Zone(zone) => {
                let ink = if zone.cost_factor() > 1.0 {
                    MUD
                } else if zone.cost_factor() < 1.0 {
                    ROAD
                } else {
                    DOOR
                };
                canvas.fill([zone.area().ring()], ink);
            }
            Fixture::Link(link) => {
                canvas.stroke([link.ends().map(Point::xy)], false, 2.0, DOOR.faded(0.9));
                link.ends().into_iter().for_each(|end| canvas.disc(end.xy(), 3.0, DOOR.faded(0.9)));
            }
        }
    }
}
