//! Renders a frame from above.

use std::io;

use muster_geom::Bounds;
use muster_shot::{Overlays, ShotInfo};

use super::canvas::Canvas;
use super::frame_cache::TopDownFrame;
use super::{painter, scenery};

pub(super) struct TopDownRenderer {
    ground: Canvas,
    overlays: Overlays,
}

impl TopDownRenderer {
    /// Without a `width`, a tall picture is narrower than `default_width`.
    pub fn new(
        shot: &ShotInfo,
        view: Bounds,
        width: Option<u32>,
        default_width: u32,
        overlays: Overlays,
    ) -> io::Result<Self> {
        let squareness = (view.size().x / view.size().y / 1.3).min(1.0);
        let mut ground =
            Canvas::new(view, width.unwrap_or((f64::from(default_width) * squareness) as u32))?;
        scenery::draw_ground(&mut ground, shot);
        Ok(Self { ground, overlays })
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        [self.ground.pixels.width(), self.ground.pixels.height()].map(|pixels| pixels as usize)
    }

    /// Renders the frame as RGBA.
    pub fn draw(&self, shot: &ShotInfo, frame: &TopDownFrame) -> Vec<u8> {
        let mut canvas = self.ground.clone();
        scenery::draw_props(&mut canvas, shot, frame.time);
        painter::draw_overlays(&mut canvas, shot, frame, self.overlays);
        painter::draw_agents(&mut canvas, frame, 1.0);
        painter::draw_clock(&mut canvas, frame.time);
        canvas.pixels.take()
    }
}
