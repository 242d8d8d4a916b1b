//! A stroke font with only the glyphs that the clock and the scale bar need.

use muster_geom::DVec2;

use super::canvas::{Brush, Canvas};

/// Strokes on a grid 4 wide and 8 high, y down: two digits for each point.
fn strokes(letter: char) -> &'static [&'static str] {
    match letter {
        '0' => &["10 30 41 47 38 18 07 01 10"],
        '1' => &["12 30 38"],
        '2' => &["01 10 30 41 43 08 48"],
        '3' => &["01 10 30 41 43 34 24", "34 45 47 38 18 07"],
        '4' => &["38 30 06 46"],
        '5' => &["40 00 04 13 33 44 47 38 18 07"],
        '6' => &["30 20 02 07 18 38 47 44 33 13 04"],
        '7' => &["00 40 18"],
        '8' => &["14 03 01 10 30 41 43 34 14 05 07 18 38 47 45 34"],
        '9' => &["18 28 46 41 30 10 01 04 15 35 44"],
        '.' => &["27 28"],
        's' => &["43 13 04 15 36 47 38 08"],
        'm' => &["08 03 13 24 28", "24 33 44 48"],
        _ => &[],
    }
}

/// Draws text with its top left at a pixel. A grid cell is `unit` pixels wide.
pub(super) fn write(
    canvas: &mut Canvas,
    text: &str,
    [left, top]: [f64; 2],
    unit: f64,
    brush: Brush,
) {
    let mut lines: Vec<Vec<DVec2>> = Vec::new();
    for (column, letter) in text.chars().enumerate() {
        let point = |pair: &str| {
            let [x, y] = [0, 1].map(|k| f64::from(pair.as_bytes()[k] - b'0'));
            canvas.world_of(left + (6.0 * column as f64 + x) * unit, top + y * unit)
        };
        lines.extend(strokes(letter).iter().map(|stroke| stroke.split(' ').map(point).collect()));
    }
    canvas.stroke(lines, false, unit as f32, brush);
}
