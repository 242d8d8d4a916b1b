//! A GIF's palette.

use std::collections::{BTreeMap, HashMap};

/// The transparent index, which lets the previous frame show through.
pub(super) const UNCHANGED: u8 = 255;

type Rgb = [u8; 3];

/// One palette for all frames, without dithering, so that nothing flickers.
pub(super) struct Palette {
    colours: Vec<Rgb>,
    nearest: HashMap<Rgb, u8>,
}

fn squared_distance(a: Rgb, b: Rgb) -> u64 {
    a.iter().zip(b).map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum()
}

impl Palette {
    /// Greedily picks the sampled colour with the largest error times pixel count, until the
    /// palette is full.
    pub fn of<'a>(rgba_samples: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut counts: BTreeMap<Rgb, u64> = BTreeMap::new();
        for run in rgba_samples.flat_map(|rgba| rgba.as_chunks::<4>().0.chunk_by(|a, b| a == b)) {
            *counts.entry([run[0][0], run[0][1], run[0][2]]).or_default() += run.len() as u64;
        }
        let mut candidates: Vec<_> =
            counts.into_iter().map(|(colour, count)| (colour, count, 1 << 20)).collect();
        let mut colours = Vec::new();
        while colours.len() < UNCHANGED.into() {
            let worst = candidates.iter().max_by_key(|&&(_, count, error)| count * error);
            let Some(&(chosen, _, 1..)) = worst else { break };
            colours.push(chosen);
            candidates.iter_mut().for_each(|(colour, _, error)| {
                *error = squared_distance(*colour, chosen).min(*error)
            });
        }
        Self { colours, nearest: HashMap::new() }
    }

    /// All 256 entries, as red, green and blue.
    pub fn table(&self) -> Vec<u8> {
        self.colours.iter().flatten().copied().chain(std::iter::repeat(0)).take(3 * 256).collect()
    }

    pub fn index_of(&mut self, [red, green, blue, _]: [u8; 4]) -> u8 {
        *self.nearest.entry([red, green, blue]).or_insert_with_key(|&colour| {
            let all = (0..=u8::MAX).zip(&self.colours);
            all.min_by_key(|&(_, &entry)| squared_distance(entry, colour))
                .map_or(0, |(index, _)| index)
        })
    }
}
