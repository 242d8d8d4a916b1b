//! Draws the agents, their trails and the debug overlays from above.

use muster::Point;
use muster_geom::DVec2;
use muster_shot::{Overlays, ShotInfo, field_of_view};

use super::canvas::{Brush, Canvas};
use super::frame_cache::{Marker, TopDownFrame};
use super::{font, silhouette};

pub(super) const WHITE: Brush = Brush(0xFFFFFF, 1.0);
pub(super) const DARK_LINE: Brush = Brush(0x2B2F36, 1.0);
pub(super) const NAVMESH_LINE: Brush = Brush(0x1B9E9E, 0.55);
/// In a large crowd, only about this many agents leave trails.
const MAX_TRAILS: usize = 400;

pub(super) fn to_xy(points: &[Point]) -> impl Iterator<Item = DVec2> {
    points.iter().map(|point| point.xy())
}

/// Draws each agent's trajectory through these frames.
pub(super) fn draw_trails(canvas: &mut Canvas, frames: &[TopDownFrame], opacity: f32) {
    let mut spawns: Vec<(usize, &Marker)> = Vec::new();
    for (index, frame) in frames.iter().enumerate() {
        let known = frame
            .markers
            .partition_point(|marker| spawns.last().is_some_and(|last| marker.id <= last.1.id));
        spawns.extend(frame.markers[known..].iter().map(|marker| (index, marker)));
    }
    for &(first, marker) in spawns.iter().step_by(1 + spawns.len() / MAX_TRAILS) {
        let position = |frame: &TopDownFrame| {
            let index = frame.markers.binary_search_by_key(&marker.id, |other| other.id).ok()?;
            Some(frame.markers[index].at)
        };
        canvas.stroke(
            [frames[first..].iter().map_while(position)],
            false,
            1.0,
            Brush(marker.colour, opacity),
        );
    }
}

pub(super) fn draw_overlays(
    canvas: &mut Canvas,
    shot: &ShotInfo,
    frame: &TopDownFrame,
    overlays: Overlays,
) {
    let brush_of = |group: u32| Brush(shot.group_colour(group), 1.0);
    let geometry = &frame.overlay_geometry;
    for polygon in geometry.mesh.iter().filter(|_| overlays.mesh) {
        canvas.stroke([to_xy(polygon)], true, 0.8, NAVMESH_LINE);
    }
    for (group, route) in geometry.routes.iter().filter(|_| overlays.routes) {
        canvas.stroke([to_xy(route)], false, 1.4, brush_of(*group).with_opacity(0.55));
    }
    for (group, flock) in &geometry.flocks {
        for boid in &flock.boids {
            let [eye, tip] = [boid.eye, boid.feeler].map(|[x, y, _]| DVec2::new(x, y));
            if overlays.views {
                let fan = field_of_view(boid, flock.view);
                canvas.fill([to_xy(&fan)], brush_of(*group).with_opacity(0.04));
                canvas.stroke([to_xy(&fan)], true, 0.6, brush_of(*group).with_opacity(0.3));
            }
            if overlays.feelers {
                canvas.stroke(
                    [[eye, tip]],
                    false,
                    0.9,
                    DARK_LINE.with_opacity(if boid.is_swerving { 0.9 } else { 0.3 }),
                );
            }
        }
    }
    for (group, view) in &geometry.formations {
        for cell in view.cells.iter().filter(|_| overlays.cells) {
            canvas.fill([to_xy(cell)], brush_of(*group).with_opacity(0.1));
            canvas.stroke([to_xy(cell)], true, 0.7, brush_of(*group).with_opacity(0.4));
        }
        for spring in view.springs.iter().filter(|_| overlays.springs) {
            canvas.stroke([to_xy(spring)], false, 0.9, DARK_LINE.with_opacity(0.6));
        }
        for slot in view.slots.iter().filter(|_| overlays.slots) {
            let arm = |axis: DVec2| {
                [1.0, -1.0]
                    .map(|sign| slot.xy() + axis * sign * (3.5 / canvas.pixels_per_metre).max(0.35))
            };
            canvas.stroke([arm(DVec2::X), arm(DVec2::Y)], false, 1.0, DARK_LINE.with_opacity(0.7));
        }
    }
}

pub(super) fn draw_agents(canvas: &mut Canvas, frame: &TopDownFrame, opacity: f32) {
    frame.markers.iter().for_each(|marker| silhouette::draw(canvas, marker, opacity));
}

pub(super) fn draw_clock(canvas: &mut Canvas, time: f64) {
    font::write(canvas, &format!("{time:.1} s"), [10.0, 10.0], 1.5, DARK_LINE);
}
