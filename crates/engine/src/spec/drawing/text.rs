//! The outlines of text in a font.

use harfrust::{Font, ShaperFont};
use muster_geom::{DVec2, Invalid, check, dvec2};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};

use super::{Drawing, shaping};

const MAX_LETTERS: f64 = 1000.0;
const STEPS_PER_CURVE: u32 = 8;
/// The space that is added between letters.
const TRACKING_EMS: f64 = 0.06;
/// The distance between baselines.
const LEADING_EMS: f64 = 1.15;

/// Each line is centred. Without a `font`, the text is set in DejaVu Sans Bold.
pub(crate) fn text_outlines(text: &str, font: Option<&[u8]>) -> Result<Drawing, Invalid> {
    check::number("text", text.chars().count() as f64, 0.0..=MAX_LETTERS, "letters")?;
    let unreadable =
        || Invalid::new("font", "the font cannot be read", "name a TrueType or OpenType file");
    let shaper = match font {
        Some(bytes) => Font::new(bytes.to_vec(), 0),
        None => Font::new(dejavu::sans::bold(), 0),
    };
    let shaper = shaper.ok_or_else(unreadable)?;
    let font =
        FontRef::from_index(font.unwrap_or(dejavu::sans::bold()), 0).map_err(|_| unreadable())?;
    let (size, location) = (Size::unscaled(), LocationRef::default());
    let em = f64::from(font.metrics(size, location).units_per_em);
    let (shaper, outlines, mut pen) =
        (ShaperFont::new(&shaper), font.outline_glyphs(), GlyphPen::default());
    for (row, text) in text.lines().enumerate() {
        let line = shaping::set_line(text, &shaper, TRACKING_EMS * em).ok_or_else(unreadable)?;
        if let Some(missing) = line.glyphs.iter().find(|glyph| glyph.id == 0) {
            let mut letters = text[missing.start..].chars();
            let letter = letters.find(|&letter| font.charmap().map(letter).is_none());
            let cause =
                format!("the font has no `{}`", letter.unwrap_or(char::REPLACEMENT_CHARACTER));
            return Err(Invalid::new("text", cause, "name a `font` that has it"));
        }
        for glyph in line.glyphs {
            pen.origin = glyph.origin - dvec2(line.width / 2.0, LEADING_EMS * em * row as f64);
            let outline = outlines.get(glyph.id.into()).ok_or_else(unreadable)?;
            outline.draw((size, location), &mut pen).map_err(|_| unreadable())?;
        }
    }
    Ok(Drawing::Rings(pen.rings))
}

#[derive(Default)]
struct GlyphPen {
    origin: DVec2,
    rings: Vec<Vec<DVec2>>,
}

impl GlyphPen {
    /// A Bézier curve from the last point, by de Casteljau's construction.
    fn curve(&mut self, controls: &[[f32; 2]]) {
        let Some(ring) = self.rings.last_mut() else { return };
        let placed =
            controls.iter().map(|control| self.origin + DVec2::from(control.map(f64::from)));
        let controls: Vec<DVec2> = ring.last().copied().into_iter().chain(placed).collect();
        let steps = if controls.len() > 2 { STEPS_PER_CURVE } else { 1 };
        for step in 1..=steps {
            let mut points = controls.clone();
            while points.len() > 1 {
                points = points
                    .windows(2)
                    .map(|pair| pair[0].lerp(pair[1], f64::from(step) / f64::from(steps)))
                    .collect();
            }
            ring.extend(points);
        }
    }
}

impl OutlinePen for GlyphPen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.rings.push(Vec::new());
        self.line_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.curve(&[[x, y]]);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.curve(&[[cx, cy], [x, y]]);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.curve(&[[cx0, cy0], [cx1, cy1], [x, y]]);
    }

    fn close(&mut self) {}
}
