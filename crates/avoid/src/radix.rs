//! A radix sort, which orders agents by cell in linear time.

/// A comparison sort is quicker for fewer items.
const MIN_RADIX_ITEMS: usize = 128;
/// A digit has about as many values as there are items, but its counters must fit in the cache.
const MAX_DIGIT_BITS: u32 = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct RadixSort<T> {
    buffer: Vec<T>,
    starts: Vec<u32>,
}

impl<T: Copy + Default> RadixSort<T> {
    /// A stable sort by keys that are `bits` wide.
    pub fn sort(&mut self, items: &mut Vec<T>, bits: u32, key: impl Fn(T) -> u64) {
        if items.len() < MIN_RADIX_ITEMS {
            return items.sort_by_key(|&item| key(item));
        }
        let passes = bits.div_ceil((items.len().ilog2() + 2).min(MAX_DIGIT_BITS));
        let width = bits.div_ceil(passes.max(1));
        self.buffer.resize(items.len(), T::default());
        for pass in 0..passes {
            let digit = |item: T| (key(item) >> (pass * width)) as usize & ((1 << width) - 1);
            self.starts.clear();
            self.starts.resize(1 << width, 0);
            let (starts, buffer) = (&mut self.starts[..], &mut self.buffer[..]);
            items.iter().for_each(|&item| starts[digit(item)] += 1);
            let mut total = 0;
            for start in starts.iter_mut() {
                total += std::mem::replace(start, total);
            }
            for &item in items.iter() {
                let start = &mut starts[digit(item)];
                buffer[*start as usize] = item;
                *start += 1;
            }
            std::mem::swap(items, &mut self.buffer);
        }
    }
}
