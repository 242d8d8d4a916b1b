//! Every frame as a PPM picture, one after the other, which is what video encoders read.

use std::io::{self, Write};

use muster_shot::{Frame, Set};

use super::perspective::Perspective;
use super::plan::Plan;
use super::reel::{Still, framed};
use crate::{Exporter, Options};

const USUAL_WIDTH: u32 = 1280;

pub(crate) struct Video {
    set: Set,
    options: Options,
    perspective: Option<Perspective>,
    plan: Option<Plan>,
}

impl Video {
    pub fn new(set: &Set, options: &Options) -> Self {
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
        write!(sink, "P6\n{even_width} {even_height}\n255\n")?;
        let mut line = vec![[0; 3]; even_width];
        for row in pixels.as_chunks::<4>().0.chunks(width).take(even_height) {
            line.iter_mut()
                .zip(row)
                .for_each(|(rgb, &[red, green, blue, _])| *rgb = [red, green, blue]);
            sink.write_all(line.as_flattened())?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}
