//! Every frame uncompressed, as YUV4MPEG2, which is what video encoders read.

use std::io::{self, Write};

use muster_shot::{Frame, ShotInfo};

use super::perspective::Perspective;
use super::plan::Plan;
use super::reel::{Still, framed};
use crate::{ExportOptions, Exporter};

const USUAL_WIDTH: u32 = 1280;

type Pixel = [u8; 4];

pub(crate) struct Video {
    set: ShotInfo,
    options: ExportOptions,
    perspective: Option<Perspective>,
    plan: Option<Plan>,
}

impl Video {
    pub fn new(set: &ShotInfo, options: &ExportOptions) -> Self {
        let through = |camera| Perspective::new(set, camera, options.width.unwrap_or(USUAL_WIDTH));
        Self {
            set: set.clone(),
            options: options.clone(),
            perspective: options.camera.map(through),
            plan: None,
        }
    }
}

impl Exporter for Video {
    fn frame(&mut self, frame: &Frame, sink: &mut dyn Write) -> io::Result<()> {
        let Self { set, options, .. } = self;
        let ([width, height], pixels) = if let Some(perspective) = &mut self.perspective {
            (perspective.size(), perspective.draw(frame))
        } else {
            let plan = match &mut self.plan {
                Some(plan) => plan,
                none => none.insert(Plan::new(
                    set,
                    framed(options.action, set),
                    options.width,
                    USUAL_WIDTH,
                    options.overlays,
                )?),
            };
            (plan.size(), plan.draw(set, &Still::of(frame, set)))
        };
        // Video keeps one colour for each two by two pixels.
        let [even_width, even_height] = [width, height].map(|pixels| pixels & !1);
        if frame.index == set.first_frame {
            let [frames, seconds] = rate(set.fps);
            writeln!(
                sink,
                "YUV4MPEG2 W{even_width} H{even_height} F{frames}:{seconds} Ip A1:1 C420jpeg"
            )?;
        }
        let rows = pixels.as_chunks::<4>().0.chunks(width).take(even_height);
        let rows: Vec<&[Pixel]> = rows.map(|row| &row[..even_width]).collect();
        writeln!(sink, "FRAME")?;
        planes(&rows).iter().try_for_each(|plane| sink.write_all(plane))
    }

    fn finish(self: Box<Self>, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

/// As a fraction. 23.976 and its kin stand for exact ones, which editing programs go by.
fn rate(fps: f64) -> [f64; 2] {
    let whole = (fps * 1.001).round();
    let is_ntsc = fps.fract() != 0.0 && whole > 0.0 && (whole / 1.001 - fps).abs() < 1e-3;
    if is_ntsc { [whole * 1000.0, 1001.0] } else { [(fps * 1e5).round(), 1e5] }
}

/// Luma, and the two chromas at half the size, by BT.709 in its limited range.
fn planes(rows: &[&[Pixel]]) -> [Vec<u8>; 3] {
    // In 256ths.
    let weighed = |[r, g, b]: [i32; 3], &[red, green, blue, _]: &Pixel| {
        r * i32::from(red) + g * i32::from(green) + b * i32::from(blue)
    };
    let luma = |pixel| (16 + ((weighed([47, 157, 16], pixel) + 128) >> 8)) as u8;
    let chroma = |weights: [i32; 3]| {
        let pairs = rows.as_chunks::<2>().0.iter();
        let blocks = pairs.flat_map(|[upper, lower]| upper.chunks(2).zip(lower.chunks(2)));
        let sums = blocks.map(|(a, b)| a.iter().chain(b).map(|it| weighed(weights, it)).sum());
        sums.map(|sum: i32| (128 + ((sum + 512) >> 10)) as u8).collect()
    };
    [
        rows.iter().copied().flatten().map(luma).collect(),
        chroma([-26, -86, 112]),
        chroma([112, -102, -10]),
    ]
}
