//! Runs work in chunks, on several threads if the `threads` feature is on.

use std::cell::Cell;

/// The number of agents in one chunk of a pass over all agents.
pub const CHUNK_ROWS: usize = 1024;

thread_local! {
    static IS_SINGLE_THREADED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on the calling thread only, and starts no thread pool.
pub fn single_threaded<T>(work: impl FnOnce() -> T) -> T {
    let previous = IS_SINGLE_THREADED.replace(true);
    let result = work();
    IS_SINGLE_THREADED.set(previous);
    result
}

#[cfg(feature = "threads")]
fn has_threads() -> bool {
    !IS_SINGLE_THREADED.get() && rayon::current_num_threads() > 1
}

/// Runs two pieces of work, perhaps at the same time.
pub fn join(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    #[cfg(feature = "threads")]
    if has_threads() {
        rayon::join(first, second);
        return;
    }
    first();
    second();
}

/// Calls `work` with each chunk's index and the chunk. The results keep the chunks' order.
pub fn map<T: Send, R: Send>(
    chunks: impl ExactSizeIterator<Item = T>,
    work: impl Fn(usize, T) -> R + Sync,
) -> Vec<R> {
    // Waking threads takes longer than one or two chunks do.
    #[cfg(feature = "threads")]
    if chunks.len() > 2 && has_threads() {
        use rayon::prelude::*;
        let chunks: Vec<T> = chunks.collect();
        return chunks.into_par_iter().enumerate().map(|(k, chunk)| work(k, chunk)).collect();
    }
    chunks.enumerate().map(|(k, chunk)| work(k, chunk)).collect()
}

/// Calls `work` for each chunk of `size` items, with the index of the chunk's first item.
pub fn for_each_chunk<T: Send>(
    items: &mut [T],
    size: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    map(items.chunks_mut(size), |k, chunk| work(k * size, chunk));
}

/// A column that a pass reads row by row.
pub trait Entries<T> {
    /// The entries from `row` on.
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

/// Cuts mutable columns into chunks of [`CHUNK_ROWS`] rows, and evaluates the body for each chunk.
/// `$rows` iterates over the chunk's rows: the row's index, and its entry in each column.
///
/// Columns after `reading` are read-only, and zipping them in spares the loop their bounds checks.
/// With `where`, `$rows` is empty in each chunk whose flag is false.
#[macro_export]
macro_rules! map_rows {
    ($($column:ident),+ $(reading [$($read:expr),+])? $(where $flags:expr)? => |$rows:ident| $body:expr) => {
        $crate::parallel::map(
            $crate::izip!($($column.chunks_mut($crate::parallel::CHUNK_ROWS)),+),
            #[allow(unused_parens)]
            |chunk, ($($column),+)| {
                #[allow(unused_imports)]
                use $crate::parallel::Entries;
                let first = chunk * $crate::parallel::CHUNK_ROWS;
                let end = first + $crate::parallel::CHUNK_ROWS $(* usize::from($flags[chunk]))?;
                let $rows = $crate::izip!(
                    first..end,
                    $($column),+ $($(, $read.starting_at(first))+)?
                );
                $body
            },
        )
    };
}
