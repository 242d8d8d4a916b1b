//! Work on the parts of a slice, on threads where the `threads` feature allows.

/// Calls `work` with the start and the items of each part of `size` items.
pub fn for_each_part<T: Send>(items: &mut [T], size: usize, work: impl Fn(usize, &mut [T]) + Sync) {
    // Waking threads costs more than a few parts take.
    #[cfg(feature = "threads")]
    if items.len() > 2 * size && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        return items.par_chunks_mut(size).enumerate().for_each(|(k, part)| work(k * size, part));
    }
    items.chunks_mut(size).enumerate().for_each(|(k, part)| work(k * size, part));
}
