//! Work on the parts of a slice, on threads where the `threads` feature allows.

use std::cell::Cell;

thread_local! {
    static IS_ALONE: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on this thread alone, and starts no pool.
pub fn alone<T>(work: impl FnOnce() -> T) -> T {
    let was_alone = IS_ALONE.replace(true);
    let result = work();
    IS_ALONE.set(was_alone);
    result
}

/// Calls `work` with the start and the items of each part of `size` items.
pub fn for_each_part<T: Send>(items: &mut [T], size: usize, work: impl Fn(usize, &mut [T]) + Sync) {
    // Waking threads costs more than a few parts take.
    #[cfg(feature = "threads")]
    if items.len() > 2 * size && !IS_ALONE.get() && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        return items.par_chunks_mut(size).enumerate().for_each(|(k, part)| work(k * size, part));
    }
    items.chunks_mut(size).enumerate().for_each(|(k, part)| work(k * size, part));
}
