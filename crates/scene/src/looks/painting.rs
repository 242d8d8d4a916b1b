//! The colours of a drawing, for the members of the formation that fills it.

use std::collections::BTreeMap;

use glam::{DVec2, dvec2};
use muster_geom::plane;

/// Each colour costs glTF a mesh, and USD a prototype for each pose.
const MAX_COLOURS: usize = 16;
/// A colour is kept if its share of the ink, times its squared distance from the colours so far,
/// is above this. That leaves out the blends along smoothed edges.
const MIN_GAIN: f64 = 25.0;
/// The ink is sampled on a grid of at most this many cells each way.
const MAX_SIDE_CELLS: usize = 400;
/// A slot beside the ink looks this many cells away for it.
const MAX_SEARCH_CELLS: i64 = 12;

/// A drawing's ink, in a few colours.
#[derive(Debug, PartialEq)]
pub(crate) struct Painting {
    /// As `0xRRGGBB`, the commonest first. Never empty.
    pub palette: Vec<u32>,
    columns: usize,
    /// Row by row from the bottom, an index into `palette` for each cell that has ink.
    cells: Vec<Option<u8>>,
    /// The ink's centroid, and its root mean square distance from that, in cells.
    centre: DVec2,
    radius: f64,
}

impl Painting {
    /// From the colour at each column and row, with row 0 at the top. `None` without any ink.
    pub fn new(
        [width, height]: [usize; 2],
        ink_at: impl Fn(usize, usize) -> Option<[u8; 3]>,
    ) -> Option<Self> {
        let step = width.max(height).div_ceil(MAX_SIDE_CELLS).max(1);
        let [columns, rows] = [width, height].map(|side| side.div_ceil(step));
        let middle = |cell: usize, side: usize| (cell * step + step / 2).min(side - 1);
        let ink_of = |cell: usize| {
            ink_at(middle(cell % columns, width), height - 1 - middle(cell / columns, height))
        };
        let inks: Vec<_> = (0..columns * rows).map(ink_of).collect();
        let palette = palette_of(inks.iter().flatten().copied());
        let nearest = |ink: [u8; 3]| {
            (0..palette.len() as u8).min_by_key(|&k| squared_distance(ink, palette[usize::from(k)]))
        };
        let inked = (0..inks.len()).filter(|&cell| inks[cell].is_some());
        let points =
            inked.map(|cell| dvec2((cell % columns) as f64, (cell / columns) as f64) + 0.5);
        let (centre, radius) = moments(&points.collect::<Vec<_>>());
        (!palette.is_empty()).then(|| Self {
            cells: inks.iter().map(|ink| ink.and_then(nearest)).collect(),
            palette: palette.iter().map(|&[r, g, b]| u32::from_be_bytes([0, r, g, b])).collect(),
            columns,
            centre,
            radius,
        })
    }

    /// The colour at each slot. The slots fill the ink evenly, so their centroid and their spread
    /// are the ink's, whatever the formation's spacing.
    pub fn colours_at(&self, slots: &[DVec2]) -> impl Iterator<Item = u32> {
        let (centre, radius) = moments(slots);
        let scale = if radius > 0.0 { self.radius / radius } else { 0.0 };
        slots.iter().map(move |&slot| self.colour_near(self.centre + (slot - centre) * scale))
    }

    fn colour_near(&self, point: DVec2) -> u32 {
        let [x, y] = point.floor().to_array().map(|it| it as i32 as i64);
        let ink_at = |column: i64, row: i64| {
            let column = usize::try_from(column).ok().filter(|&it| it < self.columns)?;
            *self.cells.get(usize::try_from(row).ok()?.checked_mul(self.columns)? + column)?
        };
        let directions = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
        let found = (0..=MAX_SEARCH_CELLS).find_map(|reach| {
            directions.iter().find_map(|[right, up]| ink_at(x + right * reach, y + up * reach))
        });
        self.palette[usize::from(found.unwrap_or(0))]
    }
}

/// The centroid, and the root mean square distance from it.
fn moments(points: &[DVec2]) -> (DVec2, f64) {
    let centre = plane::mean(points.iter().copied());
    let squares: f64 = points.iter().map(|point| point.distance_squared(centre)).sum();
    (centre, (squares / points.len().max(1) as f64).sqrt())
}

fn squared_distance(a: [u8; 3], b: [u8; 3]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

/// Greedily takes the colour that would mend the largest error. Similar shades count as their
/// commonest, so that a flat colour is kept exactly.
fn palette_of(inks: impl Iterator<Item = [u8; 3]>) -> Vec<[u8; 3]> {
    let mut counts = BTreeMap::<[u8; 3], f64>::new();
    inks.for_each(|ink| *counts.entry(ink).or_default() += 1.0);
    let total: f64 = counts.values().sum();
    // By coarse colour: the commonest shade, its count, and the count of all shades.
    let mut shades = BTreeMap::<[u8; 3], ([u8; 3], f64, f64)>::new();
    for (ink, count) in counts {
        let (commonest, most, all) = shades.entry(ink.map(|it| it / 32)).or_default();
        *all += count;
        if count > *most {
            (*commonest, *most) = (ink, count);
        }
    }
    let mut palette = Vec::new();
    while palette.len() < MAX_COLOURS {
        let gain = |&(ink, _, count): &([u8; 3], f64, f64)| {
            let error = palette.iter().map(|&known| squared_distance(ink, known)).min();
            (count / total * f64::from(error.unwrap_or(u32::MAX)), ink)
        };
        match shades.values().map(gain).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((gain, ink)) if gain > MIN_GAIN => palette.push(ink),
            _ => break,
        }
    }
    palette
}
