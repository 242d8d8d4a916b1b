//! Sets one line of text: Unicode's bidirectional algorithm orders its runs, and HarfRust shapes each.

use std::ops::Range;

use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use muster_geom::{DVec2, dvec2};
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};

/// The scripts whose letters stand apart. In others, space between letters would tear their joins.
const UNJOINED_SCRIPTS: [Script; 11] = [
    Script::Common,
    Script::Latin,
    Script::Greek,
    Script::Cyrillic,
    Script::Armenian,
    Script::Georgian,
    Script::Hebrew,
    Script::Han,
    Script::Hiragana,
    Script::Katakana,
    Script::Hangul,
];

/// A line's glyphs from left to right, and its width, in the font's units.
#[derive(Default)]
pub(super) struct Line {
    pub glyphs: Vec<PlacedGlyph>,
    pub width: f64,
}

pub(super) struct PlacedGlyph {
    /// 0 if the font lacks the letter.
    pub id: u32,
    /// The first byte of the glyph's letters in the line.
    pub start: usize,
    pub origin: DVec2,
}

/// `tracking` is added after each letter that stands apart. None if the font cannot shape.
pub(super) fn set_line(text: &str, font: &ShaperFont<'_, '_>, tracking: f64) -> Option<Line> {
    let mut line = Line::default();
    if text.is_empty() {
        return Some(line);
    }
    let (levels, runs) = ParagraphBidiInfo::new(text, None).visual_runs(0..text.len());
    for run in runs {
        let is_right_to_left = levels[run.start].is_rtl();
        let mut parts = script_runs(text, run);
        if is_right_to_left {
            parts.reverse();
        }
        for (script, bytes) in parts {
            let mut buffer = Buffer::new();
            buffer.push_str(&text[bytes.clone()]);
            buffer.set_direction(if is_right_to_left {
                Direction::RightToLeft
            } else {
                Direction::LeftToRight
            });
            buffer.guess_segment_properties();
            harfrust::shape(font, &mut buffer, ShapeOptions::new()).ok()?;
            line.append(
                &buffer,
                bytes.start,
                if UNJOINED_SCRIPTS.contains(&script) { tracking } else { 0.0 },
            );
        }
    }
    Some(line)
}

impl Line {
    fn append(&mut self, shaped: &Buffer, start: usize, tracking: f64) {
        let glyphs = shaped.glyph_infos();
        for (index, (glyph, place)) in glyphs.iter().zip(shaped.glyph_positions()).enumerate() {
            let origin = dvec2(self.width + f64::from(place.x_offset), place.y_offset.into());
            let start = start + glyph.cluster as usize;
            self.glyphs.push(PlacedGlyph { id: glyph.glyph_id, start, origin });
            let ends_letter =
                glyphs.get(index + 1).is_none_or(|next| next.cluster != glyph.cluster);
            self.width += f64::from(place.x_advance) + if ends_letter { tracking } else { 0.0 };
        }
    }
}

/// Splits these bytes where the script changes. Digits, spaces and marks go with the letters beside them.
fn script_runs(text: &str, bytes: Range<usize>) -> Vec<(Script, Range<usize>)> {
    let mut runs = vec![(Script::Common, bytes.clone())];
    for (offset, letter) in text[bytes.clone()].char_indices() {
        let (script, start) = (letter.script(), bytes.start + offset);
        match runs.last_mut() {
            _ if matches!(script, Script::Common | Script::Inherited | Script::Unknown) => {}
            Some((current @ Script::Common, _)) => *current = script,
            Some((current, run)) if *current != script => {
                run.end = start;
                runs.push((script, start..bytes.end));
            }
            _ => {}
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use harfrust::Font;
    use skrifa::{FontRef, MetadataProvider};

    use super::*;

    fn set(text: &str, tracking: f64) -> Line {
        let font = Font::new(dejavu::sans::bold(), 0).unwrap();
        set_line(text, &ShaperFont::new(&font), tracking).unwrap()
    }

    /// The right answers are the letters in the order of display, and Arabic in Unicode's presentation forms.
    #[test]
    fn letters_are_ordered_mirrored_and_joined() {
        let charmap = FontRef::new(dejavu::sans::bold()).unwrap().charmap();
        for (text, shown) in [
            ("\u{5E9}\u{5DC}\u{5D5}\u{5DD}", "\u{5DD}\u{5D5}\u{5DC}\u{5E9}"),
            ("A \u{5D0}\u{5D1} 12 \u{5D2} B", "A \u{5D2} 12 \u{5D1}\u{5D0} B"),
            ("\u{5D0}(\u{5D1})", "(\u{5D1})\u{5D0}"),
            ("\u{633}\u{644}\u{627}\u{645}", "\u{645}\u{FEFC}\u{FEB3}"),
            ("\u{5D0} \u{628}\u{64A}\u{62A}", "\u{FE96}\u{FEF4}\u{FE91} \u{5D0}"),
            ("e\u{301}", "\u{E9}"),
        ] {
            let expected = shown.chars().map(|letter| charmap.map(letter).unwrap().to_u32());
            let found = set(text, 0.0).glyphs.into_iter().map(|glyph| glyph.id);
            assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "{text}");
        }
    }

    #[test]
    fn pairs_are_kerned_and_only_unjoined_letters_are_tracked() {
        assert!(set("AV", 0.0).width < set("A", 0.0).width + set("V", 0.0).width - 100.0);
        let added = |text: &str| set(text, 10.0).width - set(text, 0.0).width;
        assert_eq!([added("AVE"), added("\u{628}\u{64A}\u{62A}")], [30.0, 0.0]);
    }
}
