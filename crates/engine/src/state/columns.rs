//! The kinds of column that agents are kept in. A step is only as quick as its columns are small.

use std::ops::Index;

use muster_avoid::parallel::Entries;
use serde::{Deserialize, Serialize};

/// For this many, moving the runs between them at once is quicker than going through the column row by row.
const MAX_ROWS_REMOVED_IN_RUNS: usize = 16;

pub(crate) trait ColumnStorage {
    type Entry;

    /// Adds an entry for `row`, which must be the next row.
    fn add_row(&mut self, row: usize, entry: Self::Entry);

    /// Removes the rows, which are sorted, and keeps the order of the rest.
    fn remove_rows(&mut self, rows: &[usize]);

    /// Whether the column fits this many agents.
    fn has_rows(&self, count: usize) -> bool;
}

impl<T> ColumnStorage for Vec<T> {
    type Entry = T;

    fn add_row(&mut self, _: usize, entry: T) {
        self.push(entry);
    }

    fn remove_rows(&mut self, rows: &[usize]) {
        let rows = &rows[..rows.partition_point(|&row| row < self.len())];
        if rows.len() <= MAX_ROWS_REMOVED_IN_RUNS {
            // Each run of kept rows moves once, and the removed rows gather behind it.
            let ends = rows.iter().skip(1).copied().chain([self.len()]);
            for (before, (&row, end)) in rows.iter().zip(ends).enumerate() {
                self[row - before..end].rotate_left(before + 1);
            }
            return self.truncate(self.len() - rows.len());
        }
        let (mut removed, mut row) = (rows.iter().peekable(), 0..);
        self.retain(|_| removed.next_if_eq(&&row.next().unwrap_or(0)).is_none());
    }

    fn has_rows(&self, count: usize) -> bool {
        self.len() == count
    }
}

/// A column that stores a run of equal entries once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Interned<T> {
    entries: Vec<T>,
    of_row: Vec<u32>,
}

impl<T> Default for Interned<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), of_row: Vec::new() }
    }
}

impl<T: Copy + PartialEq> Interned<T> {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> {
        self.of_row.iter().map(|&index| &self.entries[index as usize])
    }

    /// The entries of these rows, leaving out some that repeat the one before.
    pub fn distinct_runs(&self, rows: &[usize]) -> impl Iterator<Item = &T> {
        rows.chunk_by(|&a, &b| self.of_row[a] == self.of_row[b]).map(|run| &self[run[0]])
    }

    pub fn set(&mut self, row: usize, entry: T) {
        self.of_row[row] = self.intern(entry);
        self.drop_unused();
    }

    fn intern(&mut self, entry: T) -> u32 {
        if self.entries.last() != Some(&entry) {
            self.entries.push(entry);
        }
        self.entries.len() as u32 - 1
    }

    fn drop_unused(&mut self) {
        if self.entries.len() > 2 * self.of_row.len() {
            let old = std::mem::take(self);
            old.iter().enumerate().for_each(|(row, &entry)| self.add_row(row, entry));
        }
    }
}

impl<T: Copy + PartialEq> ColumnStorage for Interned<T> {
    type Entry = T;

    fn add_row(&mut self, _: usize, entry: T) {
        let index = self.intern(entry);
        self.of_row.push(index);
    }

    fn remove_rows(&mut self, rows: &[usize]) {
        self.of_row.remove_rows(rows);
        self.drop_unused();
    }

    fn has_rows(&self, count: usize) -> bool {
        self.of_row.len() == count
            && self.of_row.iter().all(|&it| (it as usize) < self.entries.len())
    }
}

impl<T> Entries<T> for Interned<T> {
    #[inline]
    fn starting_at<'a>(&'a self, row: usize) -> impl Iterator<Item = &'a T>
    where
        T: 'a,
    {
        let entries = &self.entries[..];
        self.of_row[row..].iter().map(move |&index| &entries[index as usize])
    }
}

impl<T> Index<usize> for Interned<T> {
    type Output = T;

    #[inline]
    fn index(&self, row: usize) -> &T {
        &self.entries[self.of_row[row] as usize]
    }
}

/// Has a pass over an [`Interned`] column derive a value only once for each run of equal entries.
#[inline(always)]
pub(crate) fn per_run<'a, T, R: Copy>(
    first: &'a T,
    derive: impl Fn(&T) -> R,
) -> impl FnMut(&'a T) -> R {
    let mut last = (first, derive(first));
    #[inline(always)]
    move |entry| {
        if !std::ptr::eq(entry, last.0) {
            last = (entry, derive(entry));
        }
        last.1
    }
}

/// A column for entries that few agents have. It ends after the last row that ever had an entry.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sparse<T>(Vec<Option<Box<T>>>);

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Sparse<T> {
    /// The rows that may have an entry.
    pub fn rows(&self) -> std::ops::Range<usize> {
        0..self.0.len()
    }

    pub fn get(&self, row: usize) -> Option<&T> {
        self.0.get(row)?.as_deref()
    }

    pub fn get_mut(&mut self, row: usize) -> Option<&mut T> {
        self.0.get_mut(row)?.as_deref_mut()
    }

    pub fn entries_mut(&mut self) -> &mut [Option<Box<T>>] {
        &mut self.0
    }

    /// Makes sure that the row has an entry if it should, and none otherwise. Returns the entry.
    pub fn keep_or_insert_if(&mut self, row: usize, should_have: bool) -> Option<&mut T>
    where
        T: Default,
    {
        let old = self.take(row);
        self.set(row, should_have.then(|| old.unwrap_or_default()));
        self.get_mut(row)
    }

    pub fn take(&mut self, row: usize) -> Option<Box<T>> {
        self.0.get_mut(row)?.take()
    }

    pub fn set(&mut self, row: usize, entry: Option<Box<T>>) {
        if entry.is_some() && self.0.len() <= row {
            self.0.resize_with(row + 1, || None);
        }
        if let Some(slot) = self.0.get_mut(row) {
            *slot = entry;
        }
    }
}

impl<T> ColumnStorage for Sparse<T> {
    type Entry = Option<Box<T>>;

    fn add_row(&mut self, row: usize, entry: Self::Entry) {
        self.set(row, entry);
    }

    fn remove_rows(&mut self, rows: &[usize]) {
        self.0.remove_rows(rows);
    }

    fn has_rows(&self, count: usize) -> bool {
        self.0.len() <= count
    }
}

/// A column with an entry for every agent, for layers that do not see the agents' own columns.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PerAgent<T>(Vec<T>);

impl<T: Default> PerAgent<T> {
    /// Gives an agent the default entry. The agent may be the newest, which has no entry yet.
    pub fn reset(&mut self, row: usize) {
        match self.0.get_mut(row) {
            Some(entry) => *entry = T::default(),
            None => self.0.push(T::default()),
        }
    }

    pub fn entries_mut(&mut self) -> &mut [T] {
        &mut self.0
    }

    pub fn remove_rows(&mut self, sorted_rows: &[usize]) {
        self.0.remove_rows(sorted_rows);
    }

    pub fn has_rows(&self, count: usize) -> bool {
        self.0.has_rows(count)
    }
}
