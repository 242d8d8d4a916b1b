//! A PNG contact sheet: the agents' trails, and five frames from the start to the end of the
//! motion.

use std::io::{self, Write};

use muster_shot::{Frame, ShotInfo};
use tiny_skia::{Color, Pixmap, PixmapPaint, Transform};

use super::canvas::Canvas;
use super::frame_cache::FrameCache;
use super::{painter, scenery};
use crate::{ExportOptions, Exporter};

const DEFAULT_WIDTH_PIXELS: u32 = 1600;
const MAX_FRAMES: u64 = 400;
const PANELS: u32 = 6;
const GUTTER_PIXELS: u32 = 6;

pub(crate) struct ContactSheet {
    frame_cache: FrameCache,
    options: ExportOptions,
}

impl ContactSheet {
    pub fn new(shot: &ShotInfo, options: &ExportOptions) -> Self {
        Self { frame_cache: FrameCache::new(shot, MAX_FRAMES), options: options.clone() }
    }

    fn panel(&self, ground: &Canvas, panel: u32) -> Canvas {
        let (FrameCache { shot, frames, .. }, mut canvas) = (&self.frame_cache, ground.clone());
        let at_rest = frames.iter().rposition(|frame| frame.has_motion).map_or(0, |last| last + 1);
        let frame_of_panel = |k: u32| {
            frames.get(
                at_rest.min(frames.len().saturating_sub(1)) * k as usize / (PANELS as usize - 2),
            )
        };
        let Some(frame) = frame_of_panel(panel.checked_sub(1).unwrap_or(PANELS - 2)) else {
            return canvas;
        };
        scenery::draw_props(&mut canvas, shot, frame.time);
        if panel == 0 {
            painter::draw_trails(
                &mut canvas,
                frames,
                if frames.iter().any(|cached| cached.markers.len() > 20) { 0.3 } else { 0.9 },
            );
            painter::draw_agents(&mut canvas, &frames[0], 0.3);
        } else {
            painter::draw_overlays(&mut canvas, shot, frame, self.options.overlays);
            painter::draw_clock(&mut canvas, frame.time);
        }
        painter::draw_agents(&mut canvas, frame, 1.0);
        canvas
    }
}

impl Exporter for ContactSheet {
    fn frame(&mut self, frame: &Frame, _: &mut dyn Write) -> io::Result<()> {
        self.frame_cache.record(frame);
        Ok(())
    }

    fn finish(self: Box<Self>, sink: &mut dyn Write) -> io::Result<()> {
        let (view, width) =
            (self.frame_cache.view(), self.options.width.unwrap_or(DEFAULT_WIDTH_PIXELS));
        let columns = if view.size().x > 1.4 * view.size().y { 2 } else { 3 };
        let mut ground = Canvas::new(view, (width - (columns - 1) * GUTTER_PIXELS) / columns)?;
        scenery::draw_ground(&mut ground, &self.frame_cache.shot);
        let pitch = [ground.pixels.width() + GUTTER_PIXELS, ground.pixels.height() + GUTTER_PIXELS];
        let sheet = Pixmap::new(width, PANELS / columns * pitch[1] - GUTTER_PIXELS);
        let mut sheet = sheet.ok_or_else(|| io::Error::other("the picture has no size"))?;
        sheet.fill(Color::WHITE);
        for panel in 0..PANELS {
            let [x, y] =
                [panel % columns * pitch[0], panel / columns * pitch[1]].map(|pixel| pixel as i32);
            let pixels = self.panel(&ground, panel).pixels;
            sheet.draw_pixmap(
                x,
                y,
                pixels.as_ref(),
                &PixmapPaint::default(),
                Transform::identity(),
                None,
            );
        }
        sink.write_all(&sheet.encode_png().map_err(io::Error::other)?)
    }
}
