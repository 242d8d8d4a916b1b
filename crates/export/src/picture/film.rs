//! A GIF: the motion from above.

use std::io::{self, Write};

use muster_shot::{Frame, Set};

use super::canvas::Canvas;
use super::palette::{Palette, UNCHANGED};
use super::reel::Reel;
use super::{painter, scenery};
use crate::{Exporter, Look};

const USUAL_WIDTH: u32 = 960;
/// Browsers do not play a GIF reliably at more frames a second.
const FASTEST_RATE: f64 = 33.0;
const MOST_STILLS: u64 = 1500;
const PALETTE_SAMPLES: usize = 6;
/// The last frame stays for this many hundredths of a second before the GIF starts again.
const HOLD: u16 = 100;

pub(crate) struct Film {
    reel: Reel,
    look: Look,
}

impl Film {
    pub fn new(set: &Set, look: Look) -> Self {
        let playing_time = set.frames as f64 / set.fps / look.playback;
        Self { reel: Reel::new(set, MOST_STILLS.min((playing_time * FASTEST_RATE) as u64)), look }
    }

    fn draw(&self, ground: &Canvas, index: usize) -> Vec<u8> {
        let (still, mut canvas) = (&self.reel.stills[index], ground.clone());
        scenery::props(&mut canvas, &self.reel.set, still.time);
        painter::workings(&mut canvas, still, self.look.overlays);
        painter::agents(&mut canvas, still, 1.0);
        painter::clock(&mut canvas, still.time);
        canvas.pixels.take()
    }

    /// In hundredths of a second, rounded so that the errors do not add up.
    fn delay(&self, index: usize) -> u16 {
        let shown_at = |index: usize| {
            Some((self.reel.stills.get(index)?.time / self.look.playback * 100.0).round())
        };
        shown_at(index + 1)
            .zip(shown_at(index))
            .map_or(HOLD, |(next, now)| (next - now).max(2.0) as u16)
    }
}

impl Exporter for Film {
    fn frame(&mut self, frame: &Frame, _: &mut dyn Write) -> io::Result<()> {
        self.reel.record(frame);
        Ok(())
    }

    fn finish(self: Box<Self>, sink: &mut dyn Write) -> io::Result<()> {
        let (view, count) = (self.reel.view(), self.reel.stills.len());
        let squareness = (view.size().x / view.size().y / 1.3).min(1.0);
        let mut ground = Canvas::new(
            view,
            self.look.width.unwrap_or((f64::from(USUAL_WIDTH) * squareness) as u32),
        )?;
        scenery::ground(&mut ground, &self.reel.set);
        let samples =
            (0..count).step_by(1 + count / PALETTE_SAMPLES).map(|index| self.draw(&ground, index));
        let mut palette = Palette::of(samples.collect::<Vec<_>>().iter().map(Vec::as_slice));
        let (width, height) = (ground.pixels.width() as u16, ground.pixels.height() as u16);
        let mut encoder =
            gif::Encoder::new(sink, width, height, &palette.table()).map_err(as_io)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(as_io)?;
        let mut before = vec![0; ground.pixels.data().len()];
        for index in 0..count {
            let now = self.draw(&ground, index);
            let pixels = now.as_chunks::<4>().0.iter().zip(before.as_chunks::<4>().0);
            let indices =
                pixels.map(
                    |(now, before)| if now == before { UNCHANGED } else { palette.index_of(*now) },
                );
            let mut frame = gif::Frame::from_indexed_pixels(
                width,
                height,
                indices.collect::<Vec<_>>(),
                Some(UNCHANGED),
            );
            (frame.delay, frame.dispose) = (self.delay(index), gif::DisposalMethod::Keep);
            encoder.write_frame(&frame).map_err(as_io)?;
            before = now;
        }
        encoder.into_inner().map(drop).map_err(as_io)
    }
}

fn as_io(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
