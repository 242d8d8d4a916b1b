//! A GIF: the motion from above, or through a camera.

use std::io::{self, Write};

use muster_shot::{Frame, Set};

use super::palette::{Palette, UNCHANGED};
use super::perspective::Perspective;
use super::plan::Plan;
use super::reel::Reel;
use crate::{Exporter, Options};

const USUAL_WIDTH: u32 = 960;
/// Browsers do not play a GIF reliably at more frames a second.
const FASTEST_RATE: f64 = 33.0;
const MOST_STILLS: u64 = 1500;
const PALETTE_SAMPLES: usize = 6;
/// The last frame stays for this many hundredths of a second before the GIF starts again.
const HOLD: u16 = 100;

pub(crate) fn gif(set: &Set, options: &Options) -> Box<dyn Exporter> {
    let playing_time = set.frames as f64 / set.fps / options.playback;
    let most_stills = MOST_STILLS.min((playing_time * FASTEST_RATE) as u64).max(4);
    match options.camera {
        Some(camera) => Box::new(ThroughCamera {
            perspective: Perspective::new(set, camera, options.width.unwrap_or(USUAL_WIDTH)),
            set: set.clone(),
            interval: (set.frames - 1).div_ceil(most_stills).max(1),
            playback: options.playback,
            encoder: None,
        }),
        None => Box::new(FromAbove { reel: Reel::new(set, most_stills), options: options.clone() }),
    }
}

/// It cannot be framed before the last frame is known.
struct FromAbove {
    reel: Reel,
    options: Options,
}

impl Exporter for FromAbove {
    fn frame(&mut self, frame: &Frame, _: &mut dyn Write) -> io::Result<()> {
        self.reel.record(frame);
        Ok(())
    }

    fn finish(self: Box<Self>, sink: &mut dyn Write) -> io::Result<()> {
        let (Reel { set, stills, .. }, options) = (&self.reel, &self.options);
        let plan = Plan::new(set, self.reel.view(), options.width, USUAL_WIDTH, options.overlays)?;
        let samples = stills.iter().step_by(1 + stills.len() / PALETTE_SAMPLES);
        let samples: Vec<Vec<u8>> = samples.map(|still| plan.draw(set, still)).collect();
        let mut encoder = Encoder::new(plan.size(), &samples, options.playback)?;
        for (index, still) in stills.iter().enumerate() {
            let next = stills.get(index + 1).map(|next| next.time);
            encoder.add(plan.draw(set, still), still.time, next, sink)?;
        }
        encoder.finish(sink)
    }
}

struct ThroughCamera {
    set: Set,
    perspective: Perspective,
    /// In frames, from one still to the next.
    interval: u64,
    playback: f64,
    encoder: Option<Encoder>,
}

impl Exporter for ThroughCamera {
    fn frame(&mut self, frame: &Frame, sink: &mut dyn Write) -> io::Result<()> {
        let last = self.set.last_frame();
        if !(frame.index - self.set.first_frame).is_multiple_of(self.interval) && frame.index < last
        {
            return Ok(());
        }
        let (size, pixels) = (self.perspective.size(), self.perspective.draw(frame));
        let encoder = match &mut self.encoder {
            Some(encoder) => encoder,
            none => none.insert(Encoder::new(
                size,
                &[pixels.clone(), self.perspective.swatches()],
                self.playback,
            )?),
        };
        let next = (frame.index < last)
            .then(|| last.min(frame.index + self.interval) as f64 / self.set.fps);
        encoder.add(pixels, frame.time, next, sink)
    }

    fn finish(self: Box<Self>, sink: &mut dyn Write) -> io::Result<()> {
        self.encoder.map_or(Ok(()), |encoder| encoder.finish(sink))
    }
}

/// Writes only the pixels that differ from the frame before.
struct Encoder {
    inner: gif::Encoder<Vec<u8>>,
    size: [u16; 2],
    palette: Palette,
    playback: f64,
    before: Vec<u8>,
}

impl Encoder {
    fn new([width, height]: [usize; 2], samples: &[Vec<u8>], playback: f64) -> io::Result<Self> {
        let (palette, size) =
            (Palette::of(samples.iter().map(Vec::as_slice)), [width as u16, height as u16]);
        let mut inner = gif::Encoder::new(Vec::new(), size[0], size[1], &palette.table())
            .map_err(io::Error::other)?;
        inner.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { inner, size, palette, playback, before: vec![0; 4 * width * height] })
    }

    /// Shows these pixels from one time of the shot until the next, if there is one.
    fn add(
        &mut self,
        now: Vec<u8>,
        time: f64,
        next: Option<f64>,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        let pixels = now.as_chunks::<4>().0.iter().zip(self.before.as_chunks::<4>().0);
        let indices =
            pixels.map(
                |(now, before)| if now == before { UNCHANGED } else { self.palette.index_of(*now) },
            );
        let mut frame = gif::Frame::from_indexed_pixels(
            self.size[0],
            self.size[1],
            indices.collect::<Vec<_>>(),
            Some(UNCHANGED),
        );
        // In hundredths of a second, rounded so that the errors do not add up.
        let shown_at = |time: f64| (time / self.playback * 100.0).round();
        frame.delay = next.map_or(HOLD, |next| (shown_at(next) - shown_at(time)).max(2.0) as u16);
        frame.dispose = gif::DisposalMethod::Keep;
        self.before = now;
        self.inner.write_frame(&frame).map_err(io::Error::other)?;
        sink.write_all(&std::mem::take(self.inner.get_mut()))
    }

    fn finish(self, sink: &mut dyn Write) -> io::Result<()> {
        sink.write_all(&self.inner.into_inner().map_err(io::Error::other)?)
    }
}
