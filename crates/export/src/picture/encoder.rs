//! Pixels into a GIF's frames.

use std::io::{self, Write};

use super::palette::{Palette, UNCHANGED};

/// The last frame stays for this many hundredths of a second before the GIF starts again.
const HOLD: u16 = 100;

/// Writes only the pixels that differ from the frame before.
pub(super) struct Encoder {
    inner: gif::Encoder<Vec<u8>>,
    size: [u16; 2],
    palette: Palette,
    playback: f64,
    before: Vec<u8>,
}

impl Encoder {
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
        Ok(Self { inner, size, palette, playback, before: vec![0; 4 * width * height] })
    }

    /// Shows these pixels from one time of the shot until the next, if there is one.
    pub fn add(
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

    pub fn finish(self, sink: &mut dyn Write) -> io::Result<()> {
        sink.write_all(&self.inner.into_inner().map_err(io::Error::other)?)
    }
}
