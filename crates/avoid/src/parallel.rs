//! Work in parts, on threads where the `threads` feature allows.

use std::cell::Cell;

/// How many agents make one part of a pass over all of them.
pub const CHUNK_ROWS: usize = 1024;

thread_local! {
    static IS_ALONE: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on this thread alone, and starts no pool.
pub fn single_threaded<T>(work: impl FnOnce() -> T) -> T {
    let was_alone = IS_ALONE.replace(true);
    let result = work();
    IS_ALONE.set(was_alone);
    result
}

/// Calls `work` with the index of each part and the part, and keeps the order of the results.
pub fn map<T: Send, R: Send>(
    parts: impl ExactSizeIterator<Item = T>,
    work: impl Fn(usize, T) -> R + Sync,
) -> Vec<R> {
    // Waking threads costs more than a few parts take.
    #[cfg(feature = "threads")]
    if parts.len() > 2 && !IS_ALONE.get() && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        let parts: Vec<T> = parts.collect();
        return parts.into_par_iter().enumerate().map(|(k, part)| work(k, part)).collect();
    }
    parts.enumerate().map(|(k, part)| work(k, part)).collect()
}

/// Calls `work` with the start and the items of each part of `size` items.
pub fn for_each_chunk<T: Send>(
    items: &mut [T],
    size: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    map(items.chunks_mut(size), |k, part| work(k * size, part));
}

/// A column that a pass reads row by row.
pub trait Entries<T> {
    /// Those from a row on.
    fn starting_at<'a>(&'a self, row: usize) -> impl Iterator<Item = &'a T>
    where
        T: 'a;
}

impl<T> Entries<T> for [T] {
    #[inline]
    fn starting_at<'a>(&'a self, row: usize) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        self[row..].iter()
    }
}

/// Cuts mutable columns into parts of [`CHUNK_ROWS`] rows. For each part, evaluates the body with `$rows`
/// as an iterator over its rows: the index, and the entry in each column. With `where`, it is empty
/// in the parts whose flag is not set. Columns after `reading` add their entries, which spares the
/// loop their bounds checks.
#[macro_export]
macro_rules! map_rows {
    ($($column:ident),+ $(reading [$($read:expr),+])? $(where $flags:expr)? => |$rows:ident| $body:expr) => {
        $crate::parallel::map(
            $crate::izip!($($column.chunks_mut($crate::parallel::CHUNK_ROWS)),+),
            #[allow(unused_parens)]
            |part, ($($column),+)| {
                #[allow(unused_imports)]
                use $crate::parallel::Entries;
                let first = part * $crate::parallel::CHUNK_ROWS;
                let end = first + $crate::parallel::CHUNK_ROWS $(* usize::from($flags[part]))?;
                let $rows = $crate::izip!(
                    first..end,
                    $($column),+ $($(, $read.starting_at(first))+)?
                );
                $body
            },
        )
    };
}
