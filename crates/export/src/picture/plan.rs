//! A frame from above.

use std::io;

use muster_geom::Bounds;
use muster_shot::{Overlays, ShotInfo};

use super::canvas::Canvas;
use super::reel::Still;
use super::{painter, scenery};

pub(super) struct Plan {
    ground: Canvas,
    overlays: Overlays,
}

impl Plan {
    /// Unless a `width` is given, a tall picture is narrower than usual.
    pub fn new(
        set: &ShotInfo,
        view: Bounds,
        width: Option<u32>,
        usual_width: u32,
        overlays: Overlays,
    ) -> io::Result<Self> {
        let squareness = (view.size().x / view.size().y / 1.3).min(1.0);
        let mut ground =
            Canvas::new(view, width.unwrap_or((f64::from(usual_width) * squareness) as u32))?;
        scenery::ground(&mut ground, set);
        Ok(Self { ground, overlays })
    }

    /// In pixels.
    pub fn size(&self) -> [usize; 2] {
        [self.ground.pixels.width(), self.ground.pixels.height()].map(|pixels| pixels as usize)
    }

    /// Red, green, blue and 255 for each pixel.
    pub fn draw(&self, set: &ShotInfo, still: &Still) -> Vec<u8> {
        let mut canvas = self.ground.clone();
        scenery::props(&mut canvas, set, still.time);
        painter::workings(&mut canvas, set, still, self.overlays);
        painter::agents(&mut canvas, still, 1.0);
        painter::clock(&mut canvas, still.time);
        canvas.pixels.take()
    }
}
