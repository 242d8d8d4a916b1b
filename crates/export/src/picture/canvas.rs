//! A 2D canvas that is drawn on in world coordinates.

use std::io;

use muster_geom::{Bounds, DVec2, dvec2};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

/// A colour as `0xRRGGBB`, and an opacity from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Brush(pub u32, pub f32);

impl Brush {
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self(self.0, opacity)
    }

    pub fn dimmed(self, light: f64) -> Self {
        Self(
            u32::from_be_bytes(
                self.0.to_be_bytes().map(|channel| (f64::from(channel) * light) as u8),
            ),
            self.1,
        )
    }

    fn paint(self) -> Paint<'static> {
        let ([_, red, green, blue], mut paint) = (self.0.to_be_bytes(), Paint::default());
        paint.set_color_rgba8(red, green, blue, (self.1 * 255.0) as u8);
        paint
    }
}

#[derive(Clone)]
pub(super) struct Canvas {
    pub pixels: Pixmap,
    pub view: Bounds,
    pub pixels_per_metre: f64,
}

impl Canvas {
    pub fn new(view: Bounds, width: u32) -> io::Result<Self> {
        let pixels_per_metre = f64::from(width) / view.size().x;
        let height = (view.size().y * pixels_per_metre).round().max(1.0) as u32;
        let pixels = Pixmap::new(width, height)
            .ok_or_else(|| io::Error::other("the picture has no size"))?;
        Ok(Self { pixels, view, pixels_per_metre })
    }

    /// The world position of a pixel, counted from the top left.
    pub fn world_of(&self, x: f64, y: f64) -> DVec2 {
        dvec2(
            self.view.min.x + x / self.pixels_per_metre,
            self.view.max.y - y / self.pixels_per_metre,
        )
    }

    pub fn clear(&mut self, brush: Brush) {
        self.fill([self.view.grown(2.0 / self.pixels_per_metre).corners()], brush);
    }

    /// Fills the rings, even-odd.
    pub fn fill(
        &mut self,
        rings: impl IntoIterator<Item = impl IntoIterator<Item = DVec2>>,
        brush: Brush,
    ) {
        if let Some(path) = self.path(rings, true).finish() {
            self.pixels.fill_path(
                &path,
                &brush.paint(),
                FillRule::EvenOdd,
                Transform::identity(),
                None,
            );
        }
    }

    /// Draws lines `width` pixels wide, closed into rings or not.
    pub fn stroke(
        &mut self,
        lines: impl IntoIterator<Item = impl IntoIterator<Item = DVec2>>,
        closed: bool,
        width: f32,
        brush: Brush,
    ) {
        let stroke = Stroke {
            width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        if let Some(path) = self.path(lines, closed).finish() {
            self.pixels.stroke_path(&path, &brush.paint(), &stroke, Transform::identity(), None);
        }
    }

    /// Fills a disc whose radius is in pixels.
    pub fn disc(&mut self, centre: DVec2, radius: f32, brush: Brush) {
        let [x, y] = self.pixel_of(centre);
        if let Some(path) = PathBuilder::from_circle(x, y, radius) {
            self.pixels.fill_path(
                &path,
                &brush.paint(),
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
    }

    fn pixel_of(&self, point: DVec2) -> [f32; 2] {
        [point.x - self.view.min.x, self.view.max.y - point.y]
            .map(|metres| (metres * self.pixels_per_metre) as f32)
    }

    fn path(
        &self,
        lines: impl IntoIterator<Item = impl IntoIterator<Item = DVec2>>,
        closed: bool,
    ) -> PathBuilder {
        let mut path = PathBuilder::new();
        for line in lines {
            for (index, [x, y]) in line.into_iter().map(|point| self.pixel_of(point)).enumerate() {
                if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
            }
            if closed {
                path.close();
            }
        }
        path
    }
}
