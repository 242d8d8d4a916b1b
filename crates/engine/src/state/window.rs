//! A run of a column's entries, which keep their indices.

use std::ops::{Index, IndexMut};

pub(crate) struct Window<'a, T> {
    first: usize,
    entries: &'a mut [T],
}

impl<'a, T> Window<'a, T> {
    #[inline]
    pub fn whole(entries: &'a mut [T]) -> Self {
        Self { first: 0, entries }
    }

    pub fn reborrow(&mut self) -> Window<'_, T> {
        Window { first: self.first, entries: self.entries }
    }

    /// Hands over the entries before an index, which may lie beyond the column's end.
    pub fn split_before(&mut self, index: usize) -> Self {
        let count = index.saturating_sub(self.first).min(self.entries.len());
        let (entries, rest) = std::mem::take(&mut self.entries).split_at_mut(count);
        let first = self.first;
        (self.first, self.entries) = (first + count, rest);
        Self { first, entries }
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.entries.get_mut(index.wrapping_sub(self.first))
    }
}

impl<T> Index<usize> for Window<'_, T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.entries[index - self.first]
    }
}

impl<T> IndexMut<usize> for Window<'_, T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.entries[index - self.first]
    }
}
