//! Encodes RGBA images as a GIF's frames.

use std::io::{self, Write};

use super::palette::{Palette, UNCHANGED};

/// How long the last frame is held before the GIF loops.
const LAST_FRAME_CENTISECONDS: u16 = 100;

/// Writes only the pixels that differ from the frame before.
pub(super) struct GifEncoder {
    inner: gif::Encoder<Vec<u8>>,
    size: [u16; 2],
    palette: Palette,
    playback: f64,
    previous: Vec<u8>,
}

impl GifEncoder {
    pub fn new(
        [width, height]: [usize; 2],
        samples: &[Vec<u8>],
        playback: f64,
    ) -> io::Result<Self> {
        let (palette, size) =
            (Palette::of(samples.iter().map(Vec::as_slice)), [width as u16, height as u16]);
        let mut inner = gif::Encoder::new(Vec::new(), size[0], size[1], &palette.table())
            .map_err(io::Error::other)?;
        inner.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { inner, size, palette, playback, previous: vec![0; 4 * width * height] })
    }

    /// Adds an RGBA frame that shows from `time` until `next`, in shot seconds. `next` is `None`
    /// for the last frame.
    pub fn add(
        &mut self,
        current: Vec<u8>,
        time: f64,
        next: Option<f64>,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        let pixels = current.as_chunks::<4>().0.iter().zip(self.previous.as_chunks::<4>().0);
        let indices = pixels.map(|(current, previous)| {
            if current == previous { UNCHANGED } else { self.palette.index_of(*current) }
        });
        let mut frame = gif::Frame::from_indexed_pixels(
            self.size[0],
            self.size[1],
            indices.collect::<Vec<_>>(),
            Some(UNCHANGED),
        );
        // In hundredths of a second, rounded so that the errors do not add up.
        let shown_at = |time: f64| (time / self.playback * 100.0).round();
        frame.delay = next.map_or(LAST_FRAME_CENTISECONDS, |next| {
            (shown_at(next) - shown_at(time)).max(2.0) as u16
        });
        frame.dispose = gif::DisposalMethod::Keep;
        self.previous = current;
        self.inner.write_frame(&frame).map_err(io::Error::other)?;
        sink.write_all(&std::mem::take(self.inner.get_mut()))
    }

    pub fn finish(self, sink: &mut dyn Write) -> io::Result<()> {
        sink.write_all(&self.inner.into_inner().map_err(io::Error::other)?)
    }
}
