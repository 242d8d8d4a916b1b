//! Sorting agents by the keys of their cells, in time that grows only with their number.

/// Below this many items, comparing them is quicker.
const FEW: usize = 128;
/// A digit has about as many values as there are items, but its counts have to stay in the cache.
const WIDEST_DIGIT: u32 = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct RadixSort<T> {
    spare: Vec<T>,
    starts: Vec<u32>,
}

impl<T: Copy + Default> RadixSort<T> {
    /// Sorts by keys that have this many bits, and keeps the order of equal ones.
    pub fn sort(&mut self, items: &mut Vec<T>, bits: u32, key: impl Fn(T) -> u64) {
        if items.len() < FEW {
            return items.sort_by_key(|&item| key(item));
        }
        let passes = bits.div_ceil((items.len().ilog2() + 2).min(WIDEST_DIGIT));
        let width = bits.div_ceil(passes.max(1));
        self.spare.resize(items.len(), T::default());
        for pass in 0..passes {
            let digit = |item: T| (key(item) >> (pass * width)) as usize & ((1 << width) - 1);
            self.starts.clear();
            self.starts.resize(1 << width, 0);
            let (starts, spare) = (&mut self.starts[..], &mut self.spare[..]);
            items.iter().for_each(|&item| starts[digit(item)] += 1);
            let mut total = 0;
            for start in starts.iter_mut() {
                total += std::mem::replace(start, total);
            }
            for &item in items.iter() {
                let start = &mut starts[digit(item)];
                spare[*start as usize] = item;
                *start += 1;
            }
            std::mem::swap(items, &mut self.spare);
        }
    }
}
