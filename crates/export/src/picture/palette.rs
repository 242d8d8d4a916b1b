//! The few colours of a GIF.

use std::collections::{BTreeMap, HashMap};

/// The index that lets the frame before show through.
pub(super) const UNCHANGED: u8 = 255;

type Colour = [u8; 3];

/// One palette for all frames, without dithering, so that nothing flickers.
pub(super) struct Palette {
    colours: Vec<Colour>,
    nearest: HashMap<Colour, u8>,
}

fn difference(a: Colour, b: Colour) -> u64 {
    a.iter().zip(b).map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum()
}

impl Palette {
    /// Takes, again and again, the colour of the samples that is worst served so far.
    pub fn of<'a>(rgba_samples: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut counts: BTreeMap<Colour, u64> = BTreeMap::new();
        for run in rgba_samples.flat_map(|rgba| rgba.as_chunks::<4>().0.chunk_by(|a, b| a == b)) {
            *counts.entry([run[0][0], run[0][1], run[0][2]]).or_default() += run.len() as u64;
        }
        let mut wanted: Vec<_> =
            counts.into_iter().map(|(colour, count)| (colour, count, 1 << 20)).collect();
        let mut colours = Vec::new();
        while colours.len() < UNCHANGED.into() {
            let worst = wanted.iter().max_by_key(|&&(_, count, error)| count * error);
            let Some(&(chosen, _, 1..)) = worst else { break };
            colours.push(chosen);
            wanted
                .iter_mut()
                .for_each(|(colour, _, error)| *error = difference(*colour, chosen).min(*error));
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
            all.min_by_key(|&(_, &entry)| difference(entry, colour)).map_or(0, |(index, _)| index)
        })
    }
}
