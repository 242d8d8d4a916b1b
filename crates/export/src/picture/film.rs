//! A GIF: the motion from above, or through a camera.

use std::io::{self, Write};

use muster_shot::{Frame, ShotInfo};

use super::encoder::Encoder;
use super::perspective::Perspective;
use super::plan::Plan;
use super::reel::Reel;
use crate::{ExportOptions, Exporter};

const USUAL_WIDTH: u32 = 960;
/// Browsers do not play a GIF reliably at more frames a second.
const FASTEST_RATE: f64 = 33.0;
const MOST_STILLS: u64 = 1500;
const PALETTE_SAMPLES: usize = 6;

pub(crate) fn gif(set: &ShotInfo, options: &ExportOptions) -> Box<dyn Exporter> {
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
    options: ExportOptions,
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
    set: ShotInfo,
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
