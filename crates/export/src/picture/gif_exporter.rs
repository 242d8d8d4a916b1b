//! A GIF: the motion from above, or through a camera.

use std::io::{self, Write};

use muster_shot::{Frame, ShotInfo};

use super::frame_cache::FrameCache;
use super::gif_encoder::GifEncoder;
use super::perspective::PerspectiveRenderer;
use super::top_down::TopDownRenderer;
use crate::{ExportOptions, Exporter};

const DEFAULT_WIDTH_PIXELS: u32 = 960;
/// Browsers do not play a GIF reliably at more frames a second.
const MAX_FPS: f64 = 33.0;
const MAX_FRAMES: u64 = 1500;
const PALETTE_SAMPLE_FRAMES: usize = 6;

pub(crate) fn gif(shot: &ShotInfo, options: &ExportOptions) -> Box<dyn Exporter> {
    let playing_time = shot.frames as f64 / shot.fps / options.playback;
    let max_frames = MAX_FRAMES.min((playing_time * MAX_FPS) as u64).max(4);
    match options.camera {
        Some(camera) => Box::new(CameraGif {
            renderer: PerspectiveRenderer::new(
                shot,
                camera,
                options.width.unwrap_or(DEFAULT_WIDTH_PIXELS),
            ),
            shot: shot.clone(),
            interval: (shot.frames - 1).div_ceil(max_frames).max(1),
            playback: options.playback,
            encoder: None,
        }),
        None => Box::new(TopDownGif {
            frame_cache: FrameCache::new(shot, max_frames),
            options: options.clone(),
        }),
    }
}

/// Caches the frames, since the view must fit the agents' positions in all frames.
struct TopDownGif {
    frame_cache: FrameCache,
    options: ExportOptions,
}

impl Exporter for TopDownGif {
    fn frame(&mut self, frame: &Frame, _: &mut dyn Write) -> io::Result<()> {
        self.frame_cache.record(frame);
        Ok(())
    }

    fn finish(self: Box<Self>, sink: &mut dyn Write) -> io::Result<()> {
        let (FrameCache { shot, frames, .. }, options) = (&self.frame_cache, &self.options);
        let renderer = TopDownRenderer::new(
            shot,
            self.frame_cache.view(),
            options.width,
            DEFAULT_WIDTH_PIXELS,
            options.overlays,
        )?;
        let samples = frames.iter().step_by(1 + frames.len() / PALETTE_SAMPLE_FRAMES);
        let samples: Vec<Vec<u8>> = samples.map(|frame| renderer.draw(shot, frame)).collect();
        let mut encoder = GifEncoder::new(renderer.size(), &samples, options.playback)?;
        for (index, frame) in frames.iter().enumerate() {
            let next = frames.get(index + 1).map(|next| next.time);
            encoder.add(renderer.draw(shot, frame), frame.time, next, sink)?;
        }
        encoder.finish(sink)
    }
}

struct CameraGif {
    shot: ShotInfo,
    renderer: PerspectiveRenderer,
    /// The number of shot frames from one GIF frame to the next.
    interval: u64,
    playback: f64,
    encoder: Option<GifEncoder>,
}

impl Exporter for CameraGif {
    fn frame(&mut self, frame: &Frame, sink: &mut dyn Write) -> io::Result<()> {
        let last = self.shot.last_frame();
        if !(frame.index - self.shot.first_frame).is_multiple_of(self.interval)
            && frame.index < last
        {
            return Ok(());
        }
        let (size, pixels) = (self.renderer.size(), self.renderer.draw(frame));
        let encoder = match &mut self.encoder {
            Some(encoder) => encoder,
            none => none.insert(GifEncoder::new(
                size,
                &[pixels.clone(), self.renderer.palette_samples()],
                self.playback,
            )?),
        };
        let next = (frame.index < last)
            .then(|| last.min(frame.index + self.interval) as f64 / self.shot.fps);
        encoder.add(pixels, frame.time, next, sink)
    }

    fn finish(self: Box<Self>, sink: &mut dyn Write) -> io::Result<()> {
        self.encoder.map_or(Ok(()), |encoder| encoder.finish(sink))
    }
}
