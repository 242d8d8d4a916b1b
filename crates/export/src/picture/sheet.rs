//! A PNG: the trails, and five moments from the start to the end of the motion.

use std::io::{self, Write};

use muster_shot::{Frame, ShotInfo};
use tiny_skia::{Color, Pixmap, PixmapPaint, Transform};

use super::canvas::Canvas;
use super::reel::Reel;
use super::{painter, scenery};
use crate::{ExportOptions, Exporter};

const USUAL_WIDTH: u32 = 1600;
const MOST_STILLS: u64 = 400;
const PANELS: u32 = 6;
const GUTTER: u32 = 6;

pub(crate) struct Sheet {
    reel: Reel,
    options: ExportOptions,
}

impl Sheet {
    pub fn new(set: &ShotInfo, options: &ExportOptions) -> Self {
        Self { reel: Reel::new(set, MOST_STILLS), options: options.clone() }
    }

    fn panel(&self, ground: &Canvas, panel: u32) -> Canvas {
        let (Reel { set, stills, .. }, mut canvas) = (&self.reel, ground.clone());
        let at_rest = stills.iter().rposition(|still| still.has_motion).map_or(0, |last| last + 1);
        let moment = |k: u32| {
            stills.get(
                at_rest.min(stills.len().saturating_sub(1)) * k as usize / (PANELS as usize - 2),
            )
        };
        let Some(still) = moment(panel.checked_sub(1).unwrap_or(PANELS - 2)) else { return canvas };
        scenery::props(&mut canvas, set, still.time);
        if panel == 0 {
            painter::trails(
                &mut canvas,
                stills,
                if stills.iter().any(|it| it.dots.len() > 20) { 0.3 } else { 0.9 },
            );
            painter::agents(&mut canvas, &stills[0], 0.3);
        } else {
            painter::workings(&mut canvas, set, still, self.options.overlays);
            painter::clock(&mut canvas, still.time);
        }
        painter::agents(&mut canvas, still, 1.0);
        canvas
    }
}

impl Exporter for Sheet {
    fn frame(&mut self, frame: &Frame, _: &mut dyn Write) -> io::Result<()> {
        self.reel.record(frame);
        Ok(())
    }

    fn finish(self: Box<Self>, sink: &mut dyn Write) -> io::Result<()> {
        let (view, width) = (self.reel.view(), self.options.width.unwrap_or(USUAL_WIDTH));
        let columns = if view.size().x > 1.4 * view.size().y { 2 } else { 3 };
        let mut ground = Canvas::new(view, (width - (columns - 1) * GUTTER) / columns)?;
        scenery::ground(&mut ground, &self.reel.set);
        let pitch = [ground.pixels.width() + GUTTER, ground.pixels.height() + GUTTER];
        let sheet = Pixmap::new(width, PANELS / columns * pitch[1] - GUTTER);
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
