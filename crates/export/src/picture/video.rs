//! Every frame uncompressed, as YUV4MPEG2, which is what video encoders read.

use std::io::{self, Write};

use muster_shot::{Frame, ShotInfo};

use super::frame_cache::{TopDownFrame, fit_view};
use super::perspective::PerspectiveRenderer;
use super::top_down::TopDownRenderer;
use super::yuv;
use crate::{ExportOptions, Exporter};

const DEFAULT_WIDTH_PIXELS: u32 = 1280;

pub(crate) struct VideoExporter {
    shot: ShotInfo,
    options: ExportOptions,
    perspective: Option<PerspectiveRenderer>,
    top_down: Option<TopDownRenderer>,
    yuv_planes: Vec<u8>,
}

impl VideoExporter {
    pub fn new(shot: &ShotInfo, options: &ExportOptions) -> Self {
        let through = |camera| {
            PerspectiveRenderer::new(shot, camera, options.width.unwrap_or(DEFAULT_WIDTH_PIXELS))
        };
        Self {
            shot: shot.clone(),
            options: options.clone(),
            perspective: options.camera.map(through),
            top_down: None,
            yuv_planes: Vec::new(),
        }
    }
}

impl Exporter for VideoExporter {
    fn frame(&mut self, frame: &Frame, sink: &mut dyn Write) -> io::Result<()> {
        let Self { shot, options, .. } = self;
        let ([width, height], pixels) = if let Some(perspective) = &mut self.perspective {
            (perspective.size(), perspective.draw(frame))
        } else {
            let top_down = match &mut self.top_down {
                Some(top_down) => top_down,
                none => none.insert(TopDownRenderer::new(
                    shot,
                    fit_view(options.agent_bounds, shot),
                    options.width,
                    DEFAULT_WIDTH_PIXELS,
                    options.overlays,
                )?),
            };
            (top_down.size(), top_down.draw(shot, &TopDownFrame::of(frame, shot)))
        };
        // 4:2:0 chroma subsampling needs an even width and height.
        let [even_width, even_height] = [width, height].map(|pixels| pixels & !1);
        if frame.index == shot.first_frame {
            let [frames, seconds] = frame_rate_fraction(shot.fps);
            writeln!(
                sink,
                "YUV4MPEG2 W{even_width} H{even_height} F{frames}:{seconds} Ip A1:1 C420jpeg"
            )?;
        }
        yuv::convert(&pixels, width, [even_width, even_height], &mut self.yuv_planes);
        writeln!(sink, "FRAME")?;
        sink.write_all(&self.yuv_planes)
    }

    fn finish(self: Box<Self>, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

/// The frame rate as numerator and denominator. NTSC rates such as 23.976 become the exact
/// fractions that editing programs expect.
fn frame_rate_fraction(fps: f64) -> [f64; 2] {
    let whole = (fps * 1.001).round();
    let is_ntsc = fps.fract() != 0.0 && whole > 0.0 && (whole / 1.001 - fps).abs() < 1e-3;
    if is_ntsc { [whole * 1000.0, 1001.0] } else { [(fps * 1e5).round(), 1e5] }
}
